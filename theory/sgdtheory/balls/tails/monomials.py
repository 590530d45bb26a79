"""Scales of growth and oscillation: y^a log(y)^b, exp(-y²), exp(i y) and their products."""

from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction
from typing import TypeAlias

import sympy as sp

from sgdtheory.proofs import NoMethod

Level: TypeAlias = tuple[Fraction | int, Fraction | int, Fraction | int]
"""The powers of y, log y and log log y in a function that tends to infinity."""

Exponent: TypeAlias = tuple[tuple[Level, sp.Expr], ...]
"""A combination of levels with real coefficients, the fastest first."""

LINEAR: Level = (1, 0, 0)
LOG: Level = (0, 1, 0)
LOG_LOG: Level = (0, 0, 1)


def combine(pairs: Iterable[tuple[Level, sp.Expr]]) -> Exponent:
    totals: dict[Level, sp.Expr] = {}
    for level, weight in pairs:
        totals[level] = totals.get(level, sp.S.Zero) + weight
    return tuple(
        (level, totals[level]) for level in sorted(totals, reverse=True) if totals[level] != 0
    )


@dataclass(frozen=True)
class Monomial:
    """exp(growth + i·phase)."""

    growth: Exponent = ()
    phase: Exponent = ()

    def __mul__(self, other: "Monomial") -> "Monomial":
        return Monomial(combine(self.growth + other.growth), combine(self.phase + other.phase))

    def __pow__(self, exponent: sp.Expr | int) -> "Monomial":
        growth, phase = (
            combine((level, weight * exponent) for level, weight in part)
            for part in (self.growth, self.phase)
        )
        return Monomial(growth, phase)

    def __truediv__(self, other: "Monomial") -> "Monomial":
        return self * other**-1

    @property
    def size(self) -> "Monomial":
        return Monomial(self.growth)

    def as_level(self) -> Level:
        """The level y^p log(y)^q that this monomial equals."""
        powers = dict(self.growth)
        p, q = powers.pop(LOG, sp.S.Zero), powers.pop(LOG_LOG, sp.S.Zero)
        if powers or self.phase or not (p.is_Rational and q.is_Rational):
            raise NoMethod("an exponent grows too fast or too irregularly to be expanded")
        return Fraction(p.p, p.q), Fraction(q.p, q.q), 0


def power_log(power: Fraction | int, log_power: Fraction | int = 0) -> Monomial:
    return Monomial(combine([(LOG, sp.Rational(power)), (LOG_LOG, sp.Rational(log_power))]))


ONE = Monomial()
