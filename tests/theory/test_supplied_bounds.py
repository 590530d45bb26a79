"""Provers to which the author supplies an invariant or a bound on the terms must check it."""

import pytest
from sympy import Integral, Product, Sum

from sgdtheory.proofs import Goal, Proof, attempt
from sgdtheory.provers.asymptotics import by_rates
from sgdtheory.provers.invariants import by_invariant
from sgdtheory.provers.termwise import by_evaluating, by_termwise_bound
from sgdtheory.statements import AtMost, BigO
from sgdtheory.symbols import integers, reals

k, n = integers("k n")
a, x = reals("a x")
SQUARES = Sum(1 / (k + 1) ** 2, (k, 1, n))
DECAY = Product(1 - a / (k + 1), (k, 1, n))
FRACTION = Integral(x / (1 + x**4), (x, 0, a))


@pytest.mark.parametrize(
    ("invariant", "statement", "proved"),
    [
        (1 - 1 / (n + 1) >= SQUARES, AtMost(SQUARES, 1), True),
        (SQUARES <= 1, AtMost(SQUARES, 1), False),  # True, but one more term need not keep it.
        (-1 / (n + 1) >= SQUARES, AtMost(SQUARES, 0), False),  # Each step keeps it; no start.
        (1 - 1 / (n + 1) >= SQUARES, AtMost(2 * SQUARES, 1), False),
        (DECAY >= 0, AtMost(-DECAY, 0), False),  # A factor is negative when a > 2.
    ],
)
def test_an_invariant_must_start_persist_and_suffice(invariant, statement, proved):
    outcome = attempt(by_invariant(n, 0, invariant), Goal(statement, (n >= 0, a > 0)))
    assert isinstance(outcome, Proof) == proved


@pytest.mark.parametrize(
    ("bound", "finish", "statement", "given", "proved"),
    [
        (x, by_evaluating, AtMost(FRACTION, a**2 / 2), (a > 0,), True),
        (x / 2, by_evaluating, AtMost(FRACTION, a**2 / 4), (a > 0,), False),
        (x, by_evaluating, AtMost(FRACTION, a**2 / 4), (a > 0,), False),
        (-x, by_evaluating, AtMost(FRACTION, -(a**2) / 2), (a < 0,), False),
        (k**-2, by_rates, BigO(SQUARES, 1, n), (), True),
        (k**-2, by_rates, BigO(Sum(-k, (k, 1, n)), 1, n), (), False),
    ],
)
def test_a_bound_on_the_terms_must_hold_and_suffice(bound, finish, statement, given, proved):
    outcome = attempt(by_termwise_bound(bound, finish), Goal(statement, given))
    assert isinstance(outcome, Proof) == proved
