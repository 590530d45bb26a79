"""Asymptotic expansions whose remainders have explicit constants, valid for every y ≥ cut."""

import functools
import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import sympy as sp
from flint import acb, arb, fmpq

from sgdtheory.balls.numbers import sign_of
from sgdtheory.balls.tails.monomials import ONE, Exponent, Level, Monomial
from sgdtheory.proofs import NoMethod

if TYPE_CHECKING:
    from sgdtheory.balls.evaluation import Scope

TERMS = 8


class CutTooLow(NoMethod):
    """The leading term does not dominate yet; it may beyond a later cut."""


@dataclass(frozen=True)
class Expansion:
    """A function within ``error`` times ``order`` of the sum of ``terms``, largest first.

    Coefficients are exact constants, so that they cancel exactly. They are complex where
    monomials oscillate.
    """

    terms: Mapping[Monomial, sp.Expr] = field(default_factory=dict)
    error: arb = field(default_factory=arb)
    order: Monomial = ONE

    @property
    def errors(self) -> list[tuple[Monomial, arb]]:
        return [] if self.error == 0 else [(self.order, self.error)]


@dataclass(frozen=True)
class Beyond:
    """The arithmetic of expansions on y ≥ cut, with constants evaluated in ``scope``."""

    cut: int
    scope: "Scope"

    def sign(self, constant: sp.Expr) -> int:
        side = sign_of(self.scope.value(constant))
        if side is None:
            raise NoMethod(f"the sign of {constant} is undecided")
        return side

    def ball(self, coefficient: sp.Expr) -> acb:
        parts = coefficient.as_independent(sp.I, as_Add=True)
        return acb(self.scope.value(parts[0]), self.scope.value(sp.expand_mul(parts[1] / sp.I)))

    def significant(self, exponent: Exponent) -> Exponent:
        return tuple((level, weight) for level, weight in exponent if self.sign(weight))

    def trend(self, monomial: Monomial) -> int:
        """1 if its modulus tends to infinity, -1 if to zero, and 0 if it is constant."""
        return next(filter(None, (self.sign(weight) for _, weight in monomial.growth)), 0)

    def _compare(self, first: Monomial, second: Monomial) -> int:
        return self.trend(first / second)

    def supremum(self, monomial: Monomial) -> arb:
        """A bound on the modulus of a monomial that does not grow."""
        growth = self.significant(monomial.growth)
        if not growth:
            return arb(1)
        (top, weight), *others = growth
        rate = arb(self.scope.value(weight))
        for level, other in others:
            if self.sign(other) > 0:
                ratio = (level[0] - top[0], level[1] - top[1], level[2] - top[2])
                rate += self.scope.value(other) * self._falling(ratio)
        if not rate < 0:
            raise CutTooLow("a term has not begun to decay")
        self._falling((-top[0], -top[1], -top[2]))
        return (rate * self._at_cut(top)).exp().upper()

    def _at_cut(self, level: Level) -> arb:
        y = arb(self.cut)
        logs = (y, y.log(), y.log().log())
        powers = (arb(fmpq(power.numerator, power.denominator)) for power in level)
        return math.prod(base**power for base, power in zip(logs, powers, strict=True))

    def _falling(self, level: Level) -> arb:
        """The value at the cut of a level that is checked to decrease from there on."""
        p, q, r = (fmpq(power.numerator, power.denominator) for power in level)
        log = arb(self.cut).log()
        slope = q + max(r, fmpq(0)) / log.log()
        if not (p + slope.max(arb(0)) / log if p else slope) <= 0:
            raise CutTooLow("a term has not begun to decay")
        return self._at_cut(level)

    def relative_bound(self, function: Expansion, size: Monomial = ONE) -> arb:
        """A bound on |function| / size."""
        return self._absorb(self.moduli(function), size)

    def moduli(self, function: Expansion) -> list[tuple[Monomial, arb]]:
        return [(m.size, abs(self.ball(c))) for m, c in function.terms.items()] + function.errors

    def _absorb(self, bounds: Iterable[tuple[Monomial, arb]], size: Monomial) -> arb:
        return sum((bound * self.supremum(m / size) for m, bound in bounds), arb(0)).upper()

    def collect(
        self,
        terms: Iterable[tuple[Monomial, sp.Expr]],
        errors: Iterable[tuple[Monomial, arb]] = (),
    ) -> Expansion:
        """Add like terms, keep the largest few, and fold the others into the remainder."""
        totals: dict[Monomial, sp.Expr] = {}
        for monomial, coefficient in terms:
            totals[monomial] = totals.get(monomial, sp.S.Zero) + coefficient
        exact = {m: c if c.is_Rational else sp.expand_mul(c) for m, c in totals.items()}
        by_size = functools.cmp_to_key(self._compare)
        kept = sorted((m for m in exact if not self.ball(exact[m]).is_zero()), key=by_size)
        bounds = [(m, bound) for m, bound in errors if not bound.is_zero()]
        order = max((m for m, _ in bounds), key=by_size, default=None)
        while len(kept) > TERMS or (kept and order and self.trend(kept[0] / order) < 0):
            dropped = kept.pop(0)
            bounds.append((dropped.size, abs(self.ball(exact[dropped]))))
            order = max(order or dropped.size, dropped.size, key=by_size)
        ordered = {m: exact[m] for m in reversed(kept)}
        if order is None:
            return Expansion(ordered)
        return Expansion(ordered, self._absorb(bounds, order), order)

    def add(self, *parts: Expansion) -> Expansion:
        terms = [term for part in parts for term in part.terms.items()]
        return self.collect(terms, [error for part in parts for error in part.errors])

    def multiply(self, f: Expansion, g: Expansion) -> Expansion:
        terms = [(m * n, c * d) for m, c in f.terms.items() for n, d in g.terms.items()]
        pairs = ((f.errors, g), (g.errors, Expansion(f.terms)))
        errors = [(m * n, a * b) for own, h in pairs for m, a in own for n, b in self.moduli(h)]
        return self.collect(terms, errors)

    def scale(self, f: Expansion, factor: sp.Expr, monomial: Monomial = ONE) -> Expansion:
        return self.multiply(f, Expansion({monomial: sp.sympify(factor)}))

    def leading(self, f: Expansion) -> tuple[sp.Expr, Monomial, Expansion]:
        """c, m and ε with f = c·m·(1 + ε) and |ε| < 1, for a monomial that does not oscillate."""
        steady = [m for m in f.terms if not m.phase]
        if not steady or any(self.trend(m / steady[0]) > 0 for m, _ in self.moduli(f)):
            raise NoMethod("no term dominates")
        monomial, coefficient = steady[0], f.terms[steady[0]]
        others = Expansion({m: c for m, c in f.terms.items() if m != monomial}, f.error, f.order)
        rest = self.scale(others, 1 / coefficient, monomial**-1)
        if coefficient.has(sp.I) or not self.relative_bound(rest) < 1:
            raise CutTooLow("the leading term does not dominate")
        return coefficient, monomial, rest

    def split(self, f: Expansion) -> tuple[dict[Monomial, sp.Expr], sp.Expr, Expansion]:
        """The terms that grow, the constant term and the bounded rest."""
        if f.errors and self.trend(f.order) > 0:
            raise NoMethod("the remainder of an argument is not bounded")
        large = {m: c for m, c in f.terms.items() if self.trend(m) > 0}
        small = {m: c for m, c in f.terms.items() if m not in large and m != ONE}
        return large, f.terms.get(ONE, sp.S.Zero), Expansion(small, f.error, f.order)

    def taylor(self, formula: sp.Expr, centre: sp.Expr, step: Expansion) -> Expansion:
        """A smooth formula in ARGUMENT at centre + step, by Lagrange's form of the remainder."""
        moduli = self.moduli(step)
        reach = arb(self.scope.value(centre)) + arb(0, self.relative_bound(step))
        near = self.scope.at({ARGUMENT: reach})
        *coefficients, last = _taylor_coefficients(formula, TERMS if moduli else 1)
        remainder = abs(arb(near.value(last)))
        if not (arb(near.value(formula)).is_finite() and remainder.is_finite()):
            raise CutTooLow("an argument comes too near a singular point")
        total, term = Expansion(), Expansion({ONE: sp.S.One})
        for coefficient in coefficients:
            total = self.add(total, self.scale(term, coefficient.xreplace({ARGUMENT: centre})))
            term = self.multiply(term, step)
        return self.add(total, self.collect([], [(m, remainder * b) for m, b in self.moduli(term)]))


ARGUMENT = sp.Dummy("argument", real=True)


@functools.lru_cache(maxsize=256)
def _taylor_coefficients(formula: sp.Expr, degree: int) -> tuple[sp.Expr, ...]:
    coefficients = [formula]
    for n in range(1, degree + 1):
        coefficients.append(sp.expand_mul(coefficients[-1].diff(ARGUMENT) / n))
    return tuple(coefficients)
