"""One integral on one region of its parameters, and the ways in which work on it can end."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import sympy as sp

from sgdtheory import rates
from sgdtheory.conditions import relation
from sgdtheory.proofs import NoMethod, Step
from sgdtheory.region import Region
from sgdtheory.statements import Equal


class Split(Exception):
    """The answer differs between these alternatives, which together cover the region."""

    def __init__(self, alternatives: Sequence[Sequence[sp.Basic]]) -> None:
        self.alternatives = alternatives


class NoValue(Exception):
    """The integral diverges, or its integrand is undefined on an interval, all over the region."""


class Solution(NamedTuple):
    value: sp.Expr
    steps: tuple[Step, ...] = ()


def sign_on(region: Region, expression: sp.Expr) -> int:
    """The sign throughout the region. Where it varies, the region is split."""
    if expression.is_Rational or expression in (sp.oo, -sp.oo):
        return int(sp.sign(expression))
    return only(region, [rates.Case(part, sign) for sign, part in region.cases(expression)])


def only(region: Region, cases: Sequence[rates.Case]) -> Any:
    """The value that the cases agree on. If they do not, the region is split."""
    if not cases:
        raise NoMethod("the hypotheses have no solution")
    if len({case.value for case in cases}) == 1:
        return cases[0].value
    raise Split([[c for c in case.region.given if c not in region.given] for case in cases])


@dataclass(frozen=True)
class Problem:
    """The integral of ``f`` over low < x < high."""

    f: sp.Expr
    x: sp.Symbol
    low: sp.Expr
    high: sp.Expr
    region: Region

    @property
    def integral(self) -> sp.Integral:
        return sp.Integral(self.f, (self.x, self.low, self.high))

    @property
    def inside(self) -> Region:
        ends = ((">", self.low), ("<", self.high))
        return self.region.where(*(relation(self.x, op, e) for op, e in ends if not e.is_infinite))

    def sign(self, constant: sp.Expr) -> int:
        return sign_on(self.region, constant)

    def require_positive(self, *constants: sp.Expr) -> None:
        if any(self.sign(constant) <= 0 for constant in constants):
            raise NoMethod("a condition of the formula fails")

    def solved(self, value: sp.Expr, reason: str, *before: Step) -> Solution:
        return Solution(value, (*before, Step(reason, Equal(self.integral, value))))

    def check_ends(self) -> None:
        """Raise NoValue unless the integral converges at both ends."""
        for end, side in ((self.low, 1), (self.high, -1)):
            if not only(self.region, rates.integrable(self.f, self.x, self.region, end, side)):
                raise NoValue(f"it diverges at {self.x.name} = {end}")

    def positive(self) -> "Problem":
        """The same problem in a variable that SymPy knows to be positive, as the caller does."""
        x = sp.Dummy(self.x.name, positive=True)
        return replace(self, f=self.f.xreplace({self.x: x}), x=x)
