"""True facts about the terms that stand for functions, where their arguments are finite."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise

import sympy as sp

from sgdtheory.smt.terms import TRUE, Formula, Term, all_of, any_of, negation, same_sign, when


@dataclass(frozen=True, eq=False)
class Application:
    """``value`` stands for ``function(*arguments)``, and is arbitrary where that is undefined."""

    function: object
    arguments: tuple[Term, ...]
    value: Term
    parts: tuple[Term, ...] = ()
    """Further terms that must be finite for the value to be right."""

    @property
    def finite(self) -> Formula:
        return all_of(*(term.finite for term in (*self.arguments, *self.parts, self.value)))


_ODD_INCREASING = (sp.atan, sp.asin, sp.erf)
_MAX_SHIFT = 8
_TOWER = (Fraction(1), Fraction("2.72"), Fraction("15.2"))
"""Each exceeds the exponential of the one before, so that nested logarithms have signs."""


def basic(term: Application) -> Iterator[Formula]:
    """Signs and ranges."""
    function, value, x = term.function, term.value, term.arguments[0]
    if function is sp.Pow:
        power = term.arguments[1]
        yield when(x > 0, value > 0, same_sign(value - 1, x - 1, power))
        yield when(x > 0, same_sign(value - x, x - 1, power - 1))
        yield when(all_of(x.equals(0), power > 0), value.equals(0))
        yield when(power.equals(0), value.equals(1))
    elif function is sp.exp:
        yield all_of(value > 0, same_sign(value - 1, x))
    elif function is sp.log:
        yield when(x > 0, same_sign(value, x - 1))
    elif function in _ODD_INCREASING:
        yield same_sign(value, x)
    elif function is sp.gamma:
        yield when(x > 0, value > 0, same_sign(value - 1, x - 1, x - 2))
    elif function is sp.harmonic and len(term.arguments) == 1:
        yield when(x > -1, same_sign(value, x), same_sign(value - 1, x - 1))
    if function is sp.erf:
        yield all_of(value > -1, value < 1)


def whole_power(base: Term, power: Term, value: Term) -> Iterator[Formula]:
    """What an integer exponent adds, for a base of any sign."""
    yield when(negation(base.equals(0)), same_sign(value**2 - 1, base**2 - 1, power), value**2 > 0)
    yield when(power.equals(1), value.equals(base))


def paired(one: Application, other: Application) -> Iterator[Formula]:
    """Congruence and monotonicity, for two applications of one function."""
    gaps = [x - y for x, y in zip(one.arguments, other.arguments, strict=True)]
    x, y, rise = one.arguments[0], other.arguments[0], one.value - other.value
    if one.function is sp.Pow and gaps[0].number == 0:
        yield when(x > 0, same_sign(rise, x - 1, gaps[1]))
    elif one.function is sp.Pow and gaps[1].number == 0:
        yield when(all_of(x > 0, y > 0), same_sign(rise, gaps[0], one.arguments[1]))
    elif one.function is sp.Pow and (one.arguments[1] * other.arguments[1]).number == 1:
        # Each of the two powers undoes the other.
        signs = same_sign(one.value - y, x - other.value, one.arguments[1])
        yield when(all_of(x > 0, y > 0), signs)
    elif one.function is sp.log:
        yield when(all_of(x > 0, y > 0), same_sign(rise, gaps[0]))
    elif one.function is sp.exp or one.function in _ODD_INCREASING:
        yield same_sign(rise, gaps[0])
    elif one.function in (sp.gamma, sp.harmonic) and len(gaps) == 1 and _is_shift(gaps[0].number):
        yield from _recurrence(*((one, other) if (gaps[0] > 0) == TRUE else (other, one)))
    elif one.function is not sp.Pow:
        yield when(all_of(*(gap.equals(0) for gap in gaps)), rise.equals(0))


def _is_shift(gap: Fraction | None) -> bool:
    return gap is not None and gap.denominator == 1 and abs(gap) <= _MAX_SHIFT


def _recurrence(high: Application, low: Application) -> Iterator[Formula]:
    """Gamma, or the harmonic number, at two arguments an integer apart."""
    x, value = low.arguments[0], low.value
    for step in range(int((high.arguments[0] - x).number or 0)):
        value = value * (x + step) if low.function is sp.gamma else value + (x + step + 1) ** -1
    yield when(x > (0 if low.function is sp.gamma else -1), high.value.equals(value))


def tangents(term: Application) -> Iterator[Formula]:
    """The standard inequalities: a convex function lies above its tangent at 0 or 1."""
    function, value, x = term.function, term.value, term.arguments[0]
    if function is sp.Pow:
        power = term.arguments[1]
        yield when(x > 0, same_sign(value - 1 - power * (x - 1), power, power - 1, x - 1, x - 1))
    elif function is sp.exp:
        yield same_sign(value - 1 - x, x, x)
        yield value * (1 - x) <= 1
    elif function is sp.log:
        gaps = (x - 1 - value, x * value - x + 1)
        yield when(x > 0, *(same_sign(gap, x - 1, x - 1) for gap in gaps))
        yield from (when(x >= high, value > low) for low, high in pairwise(_TOWER))
    elif function in (sp.sin, sp.atan):
        yield same_sign(x - value, x)
    elif function is sp.cos:
        yield value >= 1 - x**2 * Fraction(1, 2)


def paired_tangents(one: Application, other: Application) -> Iterator[Formula]:
    """The tangent at one application, seen from the other."""
    x, y, rise = one.arguments[0], other.arguments[0], one.value - other.value
    positive = all_of(x > 0, y > 0)
    if one.function is sp.exp:
        yield rise >= other.value * (x - y)
    elif one.function is sp.log:
        yield when(positive, y * rise <= x - y)
    elif one.function is sp.Pow and ((power := one.arguments[1]) - other.arguments[1]).number == 0:
        gap = y * rise - power * other.value * (x - y)
        yield when(all_of(positive, any_of(power <= 0, power >= 1)), gap >= 0)
        yield when(all_of(positive, power >= 0, power <= 1), gap <= 0)
    elif one.function in (sp.sin, sp.cos, sp.atan):
        yield rise**2 <= (x - y) ** 2
