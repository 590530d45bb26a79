"""Bounds on differences of a score, from a bound on its derivative."""

from collections.abc import Iterator

import sympy as sp

from sgdtheory.conditions import relation
from sgdtheory.gaussian.scores import RealPart, Score, SlopeAtMost
from sgdtheory.linear.notation import ZERO_VECTOR, MatrixMean
from sgdtheory.notation import Mean, Norm, unfold
from sgdtheory.proofs import Goal, NoMethod, Open, Outcome, Proof, Step
from sgdtheory.provers.domination import with_constants_outside, with_signs_of_means
from sgdtheory.region import Region
from sgdtheory.statements import AtMost

_RADIUS = sp.Symbol("radius", real=True)


def by_mean_value(goal: Goal) -> Outcome:
    """Bound ‖X − Y‖, where each is a value of the score, its real part or its mean.

    A hypothesis bounds ‖∂g(w)‖ for all w by a nondecreasing function of ‖w‖.
    """
    statement, region = goal.statement.map(unfold), Region.of(goal)
    if not (isinstance(statement, AtMost) and isinstance(statement.quantity, Norm)):
        raise NoMethod("the statement is no upper bound on a norm")
    if not region.has_points():
        raise NoMethod("no point was found that meets the hypotheses")
    steps = [*_derivation(statement.quantity, _envelope(region), region)]
    derived = steps[-1].formula
    assert isinstance(derived, AtMost)
    bound = derived.claimed
    if not with_signs_of_means(region, bound).implies(relation(bound, "<=", statement.claimed)):
        return Open("the bound from the mean-value inequality is not below the claimed one")
    return Proof((*steps, Step("Therefore", goal.statement)))


def _envelope(region: Region) -> sp.Lambda:
    for rule in (each for each in region.given if isinstance(each, SlopeAtMost)):
        point, bound = rule.args[0], rule.args[1].xreplace({Norm(rule.args[0]): _RADIUS})
        rising = relation(bound.diff(_RADIUS), ">=")
        # The derivative does not show a jump.
        if not bound.has(point, sp.Piecewise) and region.where(_RADIUS >= 0).implies(rising):
            return sp.Lambda(_RADIUS, bound)
    raise NoMethod("no hypothesis bounds the derivative by a nondecreasing function of the norm")


def _derivation(norm: Norm, envelope: sp.Lambda, region: Region) -> Iterator[Step]:
    difference = sp.MatAdd.make_args(norm.args[0])
    first = next((each for each in difference if _peeled(each)), None)
    second = next((-each for each in difference if _peeled(-each)), None)
    if len(difference) != 2 or first is None or second is None:
        raise NoMethod("the vector is not a difference of two values of the score")
    (*outer, end), (*other, start) = _peeled(first), _peeled(second)
    base = ZERO_VECTOR if other or MatrixMean in outer else start
    if RealPart in (*outer, *other):
        if relation(RealPart(Score(base)), "==", Score(base)) not in region.given:
            raise NoMethod(f"{Score(base)} is not known to be real")
        yield Step("Taking a real part shortens a vector, and leaves this one alone:", Score(base))
    total = sp.S.Zero
    for operators, point in ((outer, end), (other, start)):
        if point != base:
            step = Norm((point - base).doit())
            bound = step * envelope(step if base.is_ZeroMatrix else Norm(base) + step)
            text = "Integrating the derivative along the segment, where its bound rises with ‖w‖,"
            yield Step(text, AtMost(Norm(Score(point) - Score(base)), bound))
            total += with_constants_outside(Mean(bound)) if MatrixMean in operators else bound
    if other or outer:
        text = "Subtract that value from both terms. By the triangle inequality and ‖E x‖ ≤ E‖x‖,"
        yield Step(text if other else "So", AtMost(norm, total))


def _peeled(vector: sp.MatrixExpr) -> list[sp.Basic]:
    """The operators around a value of the score, then its argument; empty if it is not one."""
    if isinstance(vector, RealPart | MatrixMean) and (inner := _peeled(vector.args[0])):
        return [vector.func, *inner]
    return [vector.args[0]] if isinstance(vector, Score) else []
