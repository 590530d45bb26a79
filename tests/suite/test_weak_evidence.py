"""Measurements that fit a false claim as well as a true one support neither."""

import numpy as np
import pytest
import sympy as sp

from sgdcheck.claims import Claim
from sgdcheck.evidence.numerical import measure
from sgdcheck.grids import grid
from sgdcheck.settings import Settings
from sgdnumerics.estimates import Estimate
from sgdtheory.linear.notation import matrix_sequences
from sgdtheory.statements import AtLeast, AtMost, Below, Equal, LittleO
from sgdtheory.symbols import integers, matrices, reals, sequences

(c,) = reals("c")
(T,) = integers("T")
(a,) = sequences("a")
(H,) = matrices("H")
(W,) = matrix_sequences("W")


def outcome(**declaration):
    evidence, _ = measure(Claim("claim", **declaration), Settings(), with_mutants=False)
    return evidence.outcome


@pytest.mark.parametrize(
    ("statement", "value"),
    [(LittleO(a(T), 1 / T, T), lambda c: -c), (Below(a(c), 1), lambda c: 1 / c)],
)
@pytest.mark.parametrize(("values", "expected"), [([2, 3], "agrees"), ([1, 2], "inconclusive")])
def test_a_tie_at_one_point_withholds_support_from_a_strict_claim(
    statement, value, values, expected
):
    found = outcome(
        says=statement, at=grid(c=values), measure=lambda c: Estimate(value(c), 1e-6, "exact")
    )
    assert found == expected


@pytest.mark.parametrize(("skew", "expected"), [(0, "agrees"), (5, "disagrees")])
def test_the_semidefinite_order_needs_symmetry(skew, expected):
    matrix = Estimate(np.array([[2.0, skew], [-skew, 2.0]]), 1e-9, "exact")
    assert (
        outcome(says=AtLeast(W(1), H), at=grid(H=[[[1, 0], [0, 1]]]), measure=lambda: matrix)
        == expected
    )


@pytest.mark.parametrize(("error", "expected"), [(1e-3, "agrees"), (10, "inconclusive")])
def test_the_errors_of_two_entries_do_not_cancel(error, expected):
    terms = {W(1): Estimate(np.diag([2.0, 1.0]), error, "simulated")}
    at = grid(H=[[[1, 0], [0, -1]]])
    assert outcome(says=Equal(sp.Trace(W(1) * H), 1), at=at, measure=lambda: terms) == expected


@pytest.mark.parametrize(("error", "expected"), [(0.1, "agrees"), (2, "inconclusive")])
def test_both_ends_of_an_error_bar_count(error, expected):
    terms = {a(1): Estimate(-1.0, error, "simulated")}
    assert outcome(says=AtMost(a(1) ** 2, 2), measure=lambda: terms) == expected


def test_a_bar_may_reach_outside_the_domain():
    terms = {a(1): Estimate(0.0, 1e-6, "simulated")}
    assert outcome(says=AtMost(1, 2 + sp.sqrt(a(1))), measure=lambda: terms) == "agrees"
