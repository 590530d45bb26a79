"""Bounds on the solutions of recursions, by comparison with simpler sequences."""

from sgdtheory.proofs import Goal, Outcome
from sgdtheory.provers.asymptotics import by_rates
from sgdtheory.provers.induction import by_induction
from sgdtheory.statements import Asymptotic


def by_comparison(goal: Goal) -> Outcome:
    """A rate follows from Chung's lemma, and an explicit bound from being a supersolution.

    The sequence may be a Recursion, a sum of products, or opaque with a universal hypothesis or a
    lemma of the form u(t + 1) <= p(t) u(t) + q(t). For a rate, it must be known not to be negative.
    """
    return by_rates(goal) if isinstance(goal.statement, Asymptotic) else by_induction(goal)
