"""The positive functions that sizes are measured in, and their order."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import TypeAlias

import sympy as sp

from sgdtheory.proofs import NoMethod
from sgdtheory.rates.regimes import Regime, SignVaries
from sgdtheory.sums.quotients import tidy

_ZERO = sp.S.Zero


@dataclass(frozen=True)
class Scale:
    """t^a log(t)^b log(log t)^c exp(E), where ``exponent`` holds the unbounded terms of E."""

    powers: tuple[sp.Expr, ...] = (_ZERO, _ZERO, _ZERO)
    exponent: tuple["Term", ...] = ()

    def __mul__(self, other: "Scale") -> "Scale":
        powers = tuple(a + b for a, b in zip(self.powers, other.powers, strict=True))
        exponent = gathered(self.exponent + other.exponent)
        return Scale(powers, tuple(sorted(exponent, key=str)))

    def __pow__(self, power: sp.Expr | int) -> "Scale":
        powers = tuple(sp.expand(a * power) for a in self.powers)
        return Scale(powers, gathered((scale, tidy(c * power)) for scale, c in self.exponent))

    def __truediv__(self, other: "Scale") -> "Scale":
        return self * other**-1

    def at(self, t: sp.Expr) -> sp.Expr:
        bases = (t, sp.log(t), sp.log(sp.log(t)))
        slow = sp.Mul(*(base**power for base, power in zip(bases, self.powers, strict=True)))
        return slow * sp.exp(sp.Add(*(c * scale.at(t) for scale, c in self.exponent)))

    def logarithm(self) -> tuple["Term", ...]:
        if self.powers[2] != 0:
            raise NoMethod("logarithms nest more than two deep")
        return gathered((*self.exponent, (LOG, self.powers[0]), (LOG_LOG, self.powers[1])))

    def growth_rate(self) -> tuple["Term", ...]:
        """The derivative of the logarithm."""
        slow = zip((T**-1, (T * LOG) ** -1, (T * LOG * LOG_LOG) ** -1), self.powers, strict=True)
        fast = [(scale * s, c * d) for scale, c in self.exponent for s, d in scale.growth_rate()]
        return gathered((*slow, *fast))


Term: TypeAlias = tuple[Scale, sp.Expr]
"""A scale and its coefficient, which is a constant or a bounded oscillation."""

ONE = Scale()
T, LOG, LOG_LOG = (Scale(tuple(sp.Integer(i == j) for j in range(3))) for i in range(3))


def exponential_of(terms: Iterable[Term]) -> Scale:
    """The exponential of unbounded terms with constant coefficients."""
    parts = dict(terms)
    powers = (sp.expand(parts.pop(LOG, _ZERO)), sp.expand(parts.pop(LOG_LOG, _ZERO)), _ZERO)
    return Scale(powers) * Scale(exponent=tuple(parts.items()))


def gathered(terms: Iterable[Term]) -> tuple[Term, ...]:
    """Add the coefficients of equal scales, and drop zeros."""
    groups = defaultdict(list)
    for scale, coefficient in terms:
        groups[scale].append(coefficient)
    sums = ((s, tidy(sp.Add(*c)) if len(c) > 1 else c[0]) for s, c in groups.items())
    return tuple((scale, coefficient) for scale, coefficient in sums if coefficient != 0)


def trend(scale: Scale, regime: Regime) -> int:
    """1 if the scale tends to infinity, -1 if it tends to 0, and 0 if it is constant."""
    if scale.exponent:
        logarithm = Scale((*scale.powers[:2], _ZERO), scale.exponent).logarithm()
        top, _ = largest(logarithm, regime)
        return regime.sign(top[1] if top else scale.powers[2])
    return next((sign for power in scale.powers if (sign := regime.sign(power))), 0)


@lru_cache(maxsize=100_000)
def highest_trend(scale: Scale, regime: Regime) -> int:
    """An upper bound on the trend throughout the regime, found without splitting it."""
    if not scale.exponent:
        highest = map(regime.highest_sign, scale.powers)
        return next((sign for sign in highest if sign), 0)
    try:
        return trend(scale, regime)
    except (SignVaries, NoMethod):
        return 1


def largest(terms: Sequence[Term], regime: Regime) -> tuple[Term | None, list[Term]]:
    """The one largest term, if any is not zero, and the terms that are negligible beside it."""
    terms = list(terms)
    while terms:
        top = terms[0][0]
        for scale, _ in terms:
            top = scale if highest_trend(top / scale, regime) < 0 else top
        for scale, _ in terms:
            top = scale if trend(scale / top, regime) > 0 else top
        level = [term for term in terms if trend(term[0] / top, regime) == 0]
        terms = [term for term in terms if term not in level]
        coefficient = tidy(sp.Add(*(c for _, c in level)))
        if coefficient.has(regime.index) or not is_zero(coefficient, regime):
            return (top, coefficient), terms
    return None, []


def is_zero(constant: sp.Expr, regime: Regime) -> bool:
    return 0 in regime.signs(constant) and regime.sign(constant) == 0
