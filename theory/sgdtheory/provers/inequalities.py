"""Closed-form scalar comparisons, and the shared ending of other provers."""

from collections.abc import Sequence
from dataclasses import replace

import sympy as sp

from sgdtheory.proofs import Goal, Open, Outcome, Step, attempt
from sgdtheory.provers.solver import by_solver
from sgdtheory.statements import Equal, TendsTo


def by_inequalities(goal: Goal) -> Outcome:
    """Settle an identity or an inequality between closed forms."""
    return by_solver(goal)


def compare(goal: Goal, derived: sp.Expr, steps: Sequence[Step] = ()) -> Outcome:
    """Settle a goal whose quantity (or finite limit) ``steps`` have shown to equal ``derived``."""
    statement = replace(goal.statement, quantity=derived)
    if isinstance(statement, TendsTo):
        statement = Equal(derived, statement.claimed)
    outcome = attempt(by_inequalities, goal.saying(statement))
    if isinstance(outcome, Open):
        return outcome
    return replace(outcome, steps=(*steps, *outcome.steps))
