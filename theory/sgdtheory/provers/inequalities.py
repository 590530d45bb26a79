"""Closed-form scalar comparisons, and the shared ending of other provers."""

from collections.abc import Sequence
from dataclasses import replace

import sympy as sp

from sgdtheory.calculus.derivatives import as_tasks
from sgdtheory.calculus.search import Search
from sgdtheory.calculus.smoothness import without_derivatives
from sgdtheory.calculus.tasks import Task
from sgdtheory.conditions import relation
from sgdtheory.domains import domain
from sgdtheory.proofs import Disproof, Goal, NoMethod, Open, Outcome, Proof, Step, attempt
from sgdtheory.provers.solver import posed, refutation, solver_steps, why_open
from sgdtheory.region import Region, holds_at
from sgdtheory.statements import Equal, TendsTo
from sgdtheory.witnesses import find_witness

_HUNT_EFFORT = 4
_SIDES = {">": (1,), ">=": (1,), "<": (-1,), "<=": (-1,), "==": (1, -1)}


def by_inequalities(goal: Goal) -> Outcome:
    """Settle an identity or an inequality between closed forms: by algebra, then by calculus."""
    stated, region = posed(goal)
    if (outcome := _between_constants(goal, stated, region)) is not None:
        return outcome
    (left, before), (right, after) = map(without_derivatives, stated.args)
    condition = relation(left, stated.rel_op, right)
    needs = [*before, *after, *domain(condition)]
    taken = (Step("Take the derivatives:", condition),) if condition != stated else ()
    if all(map(region.implies, needs)) and region.implies(condition):
        return Proof((*taken, *solver_steps(goal)))
    if (disproof := _by_witness(goal, region, [condition, *needs])) is not None:
        return disproof
    if (steps := _by_calculus(condition, needs, region)) is not None:
        return Proof((*taken, *steps, Step("That is,", goal.statement)))
    if all(map(region.implies, needs)) and region.implies(condition, thorough=True):
        return Proof((*taken, *solver_steps(goal)))
    return Open(why_open(condition, region))


def _between_constants(goal: Goal, stated: sp.Rel, region: Region) -> Outcome | None:
    """Balls order two numbers at once, where z3 would take each logarithm for an unknown."""
    if stated.free_symbols or stated.rel_op == "==" or goal.lemmas:
        return None
    if holds := holds_at(stated, {}):
        return Proof(solver_steps(goal))
    point = None if holds is None else region.example()
    return None if point is None else refutation(goal, point)


def _by_witness(goal: Goal, region: Region, doubtful: list[sp.Basic]) -> Disproof | None:
    stated = posed(goal)[0]
    for condition in dict.fromkeys(doubtful):
        point = None if region.implies(condition) else region.counterexample(condition)
        if point is not None and region.admits_examples(stated):
            point = {**dict.fromkeys(stated.free_symbols, sp.S.One), **point}
            if region.contains(point) and holds_at(stated, point) is False:
                return refutation(goal, point)
    return find_witness(goal, effort=_HUNT_EFFORT)


def _by_calculus(condition: sp.Rel, needs: list[sp.Basic], region: Region) -> list[Step] | None:
    whole = Task(condition.lhs - condition.rhs, condition.rel_op in ("<", ">"), region)
    try:
        tasks = as_tasks(whole, needs, region)
    except NoMethod:
        return None
    known = region.knowing(*(task.condition for task in tasks))
    tasks += [whole.showing(s * whole.gap, whole.strict, known) for s in _SIDES[condition.rel_op]]
    search = Search()
    steps: list[Step] = []
    for task in tasks:
        if (derivation := search.derive(task)) is None:
            return None
        steps += derivation.steps(region)
    return list(dict.fromkeys(steps))


def compare(goal: Goal, derived: sp.Expr, steps: Sequence[Step] = ()) -> Outcome:
    """Settle a goal whose quantity (or finite limit) ``steps`` have shown to equal ``derived``."""
    statement = replace(goal.statement, quantity=derived)
    if isinstance(statement, TendsTo):
        statement = Equal(derived, statement.claimed)
    outcome = attempt(by_inequalities, goal.saying(statement))
    if isinstance(outcome, Open):
        return outcome
    return replace(outcome, steps=(*steps, *outcome.steps))
