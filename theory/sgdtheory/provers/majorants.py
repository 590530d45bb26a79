"""Bounds on an integral from bounds on its integrand."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

import sympy as sp

from sgdtheory import rates
from sgdtheory.conditions import relation
from sgdtheory.integrals.antiderivatives import increment
from sgdtheory.integrals.pieces import check_integrand, is_continuous
from sgdtheory.integrals.problems import NoValue, Problem, Split
from sgdtheory.integrals.strategy import evaluate, posed
from sgdtheory.notation import unfold
from sgdtheory.proofs import Goal, NoMethod, Outcome, Proof, Step, attempt
from sgdtheory.provers.inequalities import by_inequalities
from sgdtheory.region import Region
from sgdtheory.statements import COMPARISONS, Comparison, Equal

_MIRRORED = {"<=": ">=", "<": ">", ">=": "<=", ">": "<", "==": "=="}


def by_pointwise_bound(goal: Goal) -> Outcome:
    """Compare the integrand with a function whose integral is known, and that with the claim."""
    statement, region = goal.statement.map(unfold), Region.of(goal)
    if not isinstance(statement, Comparison) or statement.relation == "==":
        raise NoMethod("the statement is not an inequality")
    side, claimed, operator = statement.quantity, statement.claimed, statement.relation
    if not side.has(sp.Integral):
        side, claimed, operator = claimed, side, _MIRRORED[operator]
    weight, integral = side.as_independent(sp.Integral, as_Add=False)
    if not isinstance(integral, sp.Integral) or not region.defines(weight):
        raise NoMethod("no side is a single integral")
    problem = posed(integral, region)
    problem = replace(problem, f=weight * problem.f)
    try:
        _check_exists(problem)
    except (Split, NoValue):
        raise NoMethod("the integral was not shown to converge") from None
    with suppress(Split, NoValue):
        for bound, total, reason in _bounds(problem, claimed):
            steps = _chain(goal, problem, bound, total, claimed, operator)
            if steps:
                known = Step(reason, Equal(replace(problem, f=bound).integral, total))
                return Proof((steps[0], known, *steps[1:], Step("Hence", goal.statement)))
    raise NoMethod("no bound on the integrand was found")


def _check_exists(problem: Problem) -> None:
    ends = (problem.low, problem.high)
    if not any(e.is_infinite for e in ends) and not problem.region.implies(
        relation(ends[0], "<=", ends[1])
    ):
        raise NoMethod("the ends of the range may be in either order")
    if ends[0] == sp.oo or ends[1] == -sp.oo:
        raise NoMethod("the range is reversed")
    check_integrand(problem)
    problem.check_ends()


def _chain(
    goal: Goal, problem: Problem, bound: sp.Expr, total: sp.Expr, claimed: sp.Expr, operator: str
) -> tuple[Step, ...]:
    """f ≤ bound inside and total ≤ claimed. If the claim is strict, so must one of them be."""
    weak = operator.rstrip("=") + "="
    proper = (
        problem.low.is_infinite
        or problem.high.is_infinite
        or problem.region.sign(problem.high - problem.low) == 1
    )
    for inner, outer in dict.fromkeys(
        [(weak, operator), (operator if proper else weak, weak if proper else operator)]
    ):
        ending = COMPARISONS[outer](total, claimed)
        if not ((total == claimed and outer == weak) or _proved(goal.saying(ending))):
            continue
        pointwise = COMPARISONS[inner](problem.f, bound)
        if _proved(Goal(pointwise, problem.inside.given, goal.lemmas)):
            last = () if total == claimed else (Step("And", ending),)
            return (Step("The integral converges, and inside its range", pointwise), *last)
    return ()


def _proved(goal: Goal) -> bool:
    return isinstance(attempt(by_inequalities, goal), Proof)


def _bounds(problem: Problem, claimed: sp.Expr) -> Iterator[tuple[sp.Expr, sp.Expr, str]]:
    """Candidates for the bound, each with its integral and the reason for that."""
    x, low, high = problem.x, problem.low, problem.high
    weight, integral = claimed.as_independent(sp.Integral, as_Add=False)
    if isinstance(integral, sp.Integral) and problem.region.defines(weight):
        other = posed(integral, problem.region)
        if (other.low, other.high) == (low, high):
            _check_exists(other)
            yield weight * other.f.xreplace({other.x: x}), claimed, "The other side converges:"
    if claimed.has(sp.Integral) or not problem.region.defines(claimed):
        return
    for end, side in ((high, 1), (low, -1)):
        primitive = side * claimed.xreplace({end: x})
        with suppress(NoMethod, NoValue, Split):
            smooth = end.is_Symbol and not primitive.has(sp.Abs, sp.Min, sp.Max)
            if smooth and is_continuous(primitive, problem):
                total = increment(primitive, problem)
                yield primitive.diff(x), total, "The bound is the derivative of the claimed side:"
    if not (low.is_infinite or high.is_infinite) and problem.region.sign(high - low) == 1:
        yield claimed / (high - low), claimed, "The bound is constant:"
    for bound in dict.fromkeys(_simpler(problem)):
        with suppress(NoMethod, NoValue, Split):
            total = evaluate(replace(problem, f=bound).integral, problem.region).value
            yield bound, total, "The bound integrates in closed form:"


def _simpler(problem: Problem) -> Iterator[sp.Expr]:
    """The integrand with a factor, or a term of a factor, left out; and its leading terms."""
    factors = sp.Mul.make_args(problem.f)
    for factor in (each for each in factors if each.has(problem.x)):
        yield problem.f / factor
        base, power = factor.as_base_exp()
        if base.is_Add:
            yield from (problem.f / factor * (base - term) ** power for term in base.args)
    for end, side in ((problem.low, 1), (problem.high, -1)):
        with suppress(NoMethod):
            yield from (
                c.value for c in rates.leading_term(problem.f, problem.x, problem.region, end, side)
            )
