"""The choice of a prover from the shape of the statement."""

from sgdtheory.proofs import Goal, Open, Outcome, attempt
from sgdtheory.provers.inequalities import by_inequalities
from sgdtheory.witnesses import find_witness


def by_any_method(goal: Goal) -> Outcome:
    """Try each prover that fits the statement, then hunt for a witness."""
    outcome = attempt(by_inequalities, goal)
    return (find_witness(goal) or outcome) if isinstance(outcome, Open) else outcome
