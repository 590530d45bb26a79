"""Identities and inequalities for every n, on sums, products and recursions."""

import sympy as sp

from sgdtheory.conditions import relation
from sgdtheory.notation import substitute
from sgdtheory.proofs import Disproof, Goal, Open, Outcome, Proof, Step
from sgdtheory.provers.asymptotics import failure_at_infinity
from sgdtheory.provers.solver import posed, refutation, why_open
from sgdtheory.region import Region
from sgdtheory.sums.induction import derive
from sgdtheory.sums.normal_form import normal_form
from sgdtheory.sums.ranges import as_sums
from sgdtheory.sums.tasks import Task
from sgdtheory.witnesses import find_witness

_SMALL_VALUES = (1, 2, 3, 4)


def by_induction(goal: Goal) -> Outcome:
    """Settle a comparison that holds, or fails, for every value of some integers."""
    condition, region = posed(goal)
    if (disproof := find_witness(goal)) is not None:
        return disproof
    if region.defines(condition) and (proof := induction_proof(goal, condition)) is not None:
        return proof
    disproof = _small_counterexample(goal, condition, region) or failure_at_infinity(goal)
    return disproof or Open(why_open(condition, region))


def induction_proof(goal: Goal, condition: sp.Rel) -> Proof | None:
    """For a comparison whose sides are known to be defined."""
    gap = (
        condition.lhs - condition.rhs
        if "<" not in condition.rel_op
        else condition.rhs - condition.lhs
    )
    steps = derive(Task(as_sums(gap), condition.rel_op.replace("<", ">"), goal.context()))
    if steps is None:
        return None
    opening = (
        () if steps else (Step("Distribute the sums, and bring their ranges to the same ends."),)
    )
    return Proof((*opening, *steps, Step("That is,", goal.statement)))


def _small_counterexample(goal: Goal, condition: sp.Rel, region: Region) -> Disproof | None:
    """With short ranges written out, a statement is one of algebra, even on arbitrary sequences."""
    integers = [name for name in sp.ordered(condition.free_symbols) if name.is_integer]
    if not integers:
        return None
    for size in _SMALL_VALUES:
        point = region.example(
            *(relation(name, "<=", size) for name in integers), relation(sum(integers), ">=", size)
        )
        values = {name: point[name] for name in integers} if point else {}
        if values:
            case = region.where(*(relation(name, "==", value) for name, value in values.items()))
            left, right = (
                normal_form(substitute(as_sums(x), values), case) for x in condition.args
            )
            witness = case.counterexample(relation(left, condition.rel_op, right))
            if witness is not None:
                written = goal.saying(type(goal.statement)(left, right))
                return refutation(written, witness)
    return None
