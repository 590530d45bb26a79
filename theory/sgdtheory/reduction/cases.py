"""What the methods for each operator share."""

from contextlib import suppress

import sympy as sp

from sgdtheory import rates
from sgdtheory.calculus.smoothness import continuity
from sgdtheory.conditions import relation
from sgdtheory.integrals import Case
from sgdtheory.operators import Binder
from sgdtheory.proofs import Goal, NoMethod, Proof, Step, attempt
from sgdtheory.provers.inequalities import by_inequalities
from sgdtheory.region import Region
from sgdtheory.statements import COMPARISONS, Equal


def case(region: Region, node: sp.Expr, value: sp.Expr | None, how: str) -> Case:
    if value is None:
        return Case(region, None, (Step(f"{how} this has no value:", node),))
    return Case(region, value, (Step(how, Equal(node, value)),))


def is_integrable(integrand: sp.Expr, binder: Binder, region: Region) -> bool:
    """Whether it is shown to be continuous inside a rising range, and integrable at both ends."""
    x, (low, high) = binder.variable, binder.ends
    if not (low == -sp.oo or high == sp.oo or region.implies(relation(low, "<", high))):
        return False
    if low == high or not all(end.is_infinite or region.defines(end) for end in binder.ends):
        return False
    with suppress(NoMethod):
        inside = region.where(*binder.interior())
        return all(map(inside.implies, continuity(integrand, x))) and all(
            each.value
            for end, side in ((low, 1), (high, -1))
            for each in rates.integrable(integrand, x, region, end, side)
        )
    return False


def is_proved(left: sp.Expr, sign: str, right: sp.Expr | int, region: Region) -> bool:
    goal = Goal(COMPARISONS[sign](left, right), region.given)
    return isinstance(attempt(by_inequalities, goal), Proof)
