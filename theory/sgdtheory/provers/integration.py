"""Statements about definite integrals."""

from dataclasses import replace
from functools import partial

import sympy as sp

from sgdtheory import balls
from sgdtheory.calculus.samples import signs
from sgdtheory.conditions import relation
from sgdtheory.integrals import Case, integrate
from sgdtheory.integrals.algebra import is_identity
from sgdtheory.integrals.cases import pinned
from sgdtheory.notation import unfold
from sgdtheory.proofs import Disproof, Goal, NoMethod, Open, Outcome, Proof, Step, attempt
from sgdtheory.provers.asymptotics import by_rates
from sgdtheory.provers.inequalities import compare
from sgdtheory.provers.majorants import by_pointwise_bound
from sgdtheory.provers.solver import refutation
from sgdtheory.rates.knowledge import holds_in_the_end
from sgdtheory.region import Region
from sgdtheory.statements import Asymptotic, Comparison, Equal


def by_integration(goal: Goal) -> Outcome:
    """Evaluate the integrals case by case and compare; failing that, enclose or bound them."""
    statement = goal.statement.map(unfold)
    if not sp.Tuple(statement.quantity, statement.claimed).has(sp.Integral):
        raise NoMethod("the statement has no integral")
    if not Region.of(goal).has_points():
        raise NoMethod("no point was found that meets the hypotheses")
    outcome = attempt(_in_closed_form, goal)
    for fallback in (by_enclosure, by_pointwise_bound):
        if isinstance(outcome, Open) and not isinstance(other := attempt(fallback, goal), Open):
            return other
    return outcome


def _in_closed_form(goal: Goal) -> Outcome:
    statement, whole = goal.statement, Region.of(goal)
    late = _late(statement) if isinstance(statement, Asymptotic) else ()
    whole = whole.where(*late)
    pairs = [
        (left, right)
        for left in integrate(statement.quantity, whole)
        for right in integrate(statement.claimed, left.region)
    ]
    steps: list[Step] = []
    undecided = None
    for left, right in pairs:
        conditions = [each for each in right.region.given if each not in whole.given]
        if isinstance(statement, Asymptotic):
            moving = [each for each in conditions if each.has(statement.index)]
            if any(holds_in_the_end(sp.Not(x), statement.index, goal.given) for x in moving):
                continue  # Such as a range that is empty only at first.
            if moving:
                raise NoMethod("the integral changes its form as the index grows")
        outcome = attempt(partial(_settle, left=left, right=right), goal.assuming(*conditions))
        heading = [Step("In the case", sp.And(*conditions, evaluate=False))] if conditions else []
        if isinstance(outcome, Open):
            undecided = outcome
        elif isinstance(outcome, Disproof):
            return replace(outcome, steps=(*heading, *left.steps, *right.steps, *outcome.steps))
        else:
            steps += [*heading, *left.steps, *right.steps, *outcome.steps]
    return undecided or Proof(tuple(steps))


def _late(statement: Asymptotic) -> tuple[sp.Basic, ...]:
    """A limit sees only indices beyond any bound that the parameters set."""
    names = sorted(statement.free_symbols, key=sp.default_sort_key)
    return (relation(statement.index, ">", 1000 * (1 + sum(name**2 for name in names))),)


def _settle(goal: Goal, left: Case, right: Case) -> Outcome:
    region = Region.of(goal)
    if left.value is None or right.value is None:
        witness = region.example(*(relation(n, "==", n) for n in goal.statement.free_symbols))
        return Open("no point of the case was found") if witness is None else Disproof((), witness)
    derived = pinned(left.value, region)
    claimed = right.value if right.steps else goal.statement.claimed
    goal = goal.saying(goal.statement.claiming(claimed))
    if isinstance(goal.statement, Asymptotic):
        return by_rates(goal.saying(replace(goal.statement, quantity=derived)))
    if not region.defines(derived):
        return Open("the value of the integral was not shown to be defined")
    special = sp.Tuple(derived, claimed).has(sp.Function) and region.defines(claimed)
    if (
        special
        and derived != claimed
        and not signs(derived - unfold(claimed), region) - {0}  # Simplifying is slow to give up.
        and is_identity(derived, pinned(unfold(claimed), region), region)
    ):
        return compare(goal, claimed, [Step("This simplifies:", Equal(derived, claimed))])
    return compare(goal, derived)


def by_enclosure(goal: Goal) -> Outcome:
    """Compare two constants by rigorous quadrature."""
    statement = goal.statement
    if statement.free_symbols or not isinstance(statement, Comparison):
        raise NoMethod("the statement has parameters")
    try:
        verdict = balls.holds(statement.as_condition())
    except balls.Undefined as reason:
        return Disproof((Step(f"A side has no value: {reason}."),))
    if verdict is None:
        raise NoMethod("the enclosures of the two sides overlap")
    if not verdict:
        return refutation(goal, {})
    left, right = (balls.enclose(side).str(12) for side in (statement.quantity, statement.claimed))
    return Proof(
        (Step(f"Rigorous quadrature puts the sides in {left} and {right}, so", statement),)
    )
