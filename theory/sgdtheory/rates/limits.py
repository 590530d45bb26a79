"""Limits, leading terms and convergence, in cases that cover a region of the parameters."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import sympy as sp

from sgdtheory.notation import substitute, unfold
from sgdtheory.proofs import NoMethod
from sgdtheory.rates import formulas
from sgdtheory.rates.accumulation import antiderivative, antidifference
from sgdtheory.rates.expansions import Expansion
from sgdtheory.rates.oscillations import cluster_values, steady_sign
from sgdtheory.rates.regimes import REAL, WHOLE, Regime, Unknown, explore
from sgdtheory.rates.scales import is_zero
from sgdtheory.region import Region
from sgdtheory.sums.quotients import tidy

UNBOUNDED = sp.zoo
"""The destination of a function that is unbounded, and may or may not tend to an infinity."""


@dataclass(frozen=True)
class Case:
    """The answer in one part of the region."""

    region: Region
    value: Any


def destination(x: Expansion) -> sp.Expr | None:
    """The limit, UNBOUNDED, or None if there is provably no limit."""
    regime = x.regime
    large, centre, _ = x.parts()
    top, _ = large.dominant()
    if top is not None:
        try:
            return steady_sign(top[1], regime) * sp.oo
        except NoMethod:
            signs = {regime.sign(value) for value in cluster_values(top[1], regime)}
        if signs == {0}:
            raise NoMethod(f"{top[1]} may be zero")
        return None if {-1, 1} <= signs else UNBOUNDED
    if not centre.has(regime.index):
        return centre
    first, *others = cluster_values(centre, regime)
    if any(not is_zero(tidy(other - first), regime) for other in others):
        return None
    raise NoMethod(f"{centre} was not shown to oscillate")


def named_values(value: sp.Expr, regime: Regime) -> sp.Expr:
    """A limit, with the closed forms of the series in it."""
    return formulas.constant(value, regime) if value.has(sp.Sum) else value


def is_finite(x: Expansion) -> bool:
    value = destination(x)
    return value is not None and value not in (sp.oo, -sp.oo, UNBOUNDED)


def _cases(
    formula: sp.Expr, index: sp.Symbol, region: Region, read: Callable[[Expansion], Any]
) -> list[Case]:
    cases = []
    for regime, answer in explore(
        lambda at: read(formulas.expand(formula, at)), Regime(region, index)
    ):
        if isinstance(answer, NoMethod):
            raise answer
        cases.append(Case(regime.region, answer))
    return [Case(region, cases[0].value)] if len({case.value for case in cases}) == 1 else cases


def _approach(variable: sp.Symbol, point: sp.Expr, side: int) -> tuple[sp.Symbol, sp.Expr]:
    """An index that tends to infinity, and the variable in terms of it."""
    if point in (sp.oo, -sp.oo):
        index = WHOLE if variable.is_integer else REAL
        return index, sp.sign(point) * index
    return REAL, point + side / REAL


def _determined(value: sp.Expr) -> sp.Expr:
    if value == UNBOUNDED or value.has(Unknown):
        raise NoMethod("the value of the limit was not worked out")
    return value


def limit(
    formula: sp.Expr, variable: sp.Symbol, region: Region, point: sp.Expr = sp.oo, side: int = 1
) -> list[Case]:
    """The limit, which is None where there is none. A finite point is approached from ``side``."""

    def read(x: Expansion) -> sp.Expr | None:
        value = destination(x)
        return None if value is None else _determined(named_values(value, x.regime))

    index, path = _approach(variable, point, side)
    return _cases(substitute(unfold(formula), {variable: path}), index, region, read)


def leading_term(
    formula: sp.Expr, variable: sp.Symbol, region: Region, point: sp.Expr = sp.oo, side: int = 1
) -> list[Case]:
    """One term whose ratio to the formula tends to 1, or 0 where the formula is 0 throughout."""
    index, path = _approach(variable, point, side)
    back = sp.sign(point) * variable if point.is_infinite else side / (variable - point)

    def read(x: Expansion) -> sp.Expr:
        top, _ = x.dominant()
        if top is None:
            return sp.S.Zero
        steady_sign(top[1], x.regime)
        return _determined(Expansion(x.regime, (top,)).at(back))

    return _cases(substitute(unfold(formula), {variable: path}), index, region, read)


def integrable(
    formula: sp.Expr, variable: sp.Symbol, region: Region, point: sp.Expr = sp.oo, side: int = 1
) -> list[Case]:
    """Whether the improper integral converges at this end, if only conditionally."""
    index, path = _approach(sp.Dummy(real=True), point, side)
    integrand = substitute(unfold(formula), {variable: path}) * path.diff(index)
    return _cases(integrand, index, region, lambda x: is_finite(antiderivative(x)))


def converges(summand: sp.Expr, index: sp.Symbol, region: Region) -> list[Case]:
    """Whether the series converges from some index on."""
    terms = substitute(unfold(summand), {index: WHOLE})
    return _cases(terms, WHOLE, region, lambda x: is_finite(antidifference(x)))
