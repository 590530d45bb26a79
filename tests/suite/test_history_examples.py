from dataclasses import replace
from fractions import Fraction

import pytest
import sympy as sp

from sgdcheck import Settings
from sgdcheck.evidence.numerical import measure
from sgdcheck.evidence.symbolic import prove
from sgdcheck.papers.history import (
    kernel_integrals,
    moment_measures,
    recursive_covariance,
    recursive_kernel,
    single_step,
    weight_measures,
)
from sgdcheck.papers.history.examples_notation import CUMULATIVE, c
from sgdcheck.papers.history.limit_law import sandwich
from sgdcheck.papers.history.notation import Q, S, t
from sgdcheck.verdicts import Numerical, Symbolic
from sgdnumerics.formulas import evaluate
from sgdtheory import balls
from sgdtheory.histories import retained
from sgdtheory.notation import unfold

GAINS = ["0.51", "1", "1.000000001", "2", "7.5"]
SLIGHTLY_OFF = CUMULATIVE + sp.Rational(1, 10**5)


def close_to(entry):
    return pytest.approx(float(Fraction(entry["value"])), rel=1e-12, abs=0)


@pytest.mark.parametrize("gain", GAINS)
def test_the_weights_meet_the_reference(gain, reference):
    weights, totals = (
        f(Fraction(gain), 1000) for f in (weight_measures.weights, weight_measures.totals)
    )
    assert 1000 * (weights**2).sum() == close_to(reference[f"tv_c{gain}"])
    assert (totals**2).mean() == close_to(reference[f"Gamma_c{gain}"])


@pytest.mark.parametrize("gain", GAINS)
def test_the_quadrature_meets_the_reference(gain, reference):
    found, expected = weight_measures.kernel_moment(Fraction(gain), 2), reference[f"intk2_c{gain}"]
    assert found.value == close_to(expected)
    assert abs(found.value - Fraction(expected["value"])) <= found.error


@pytest.mark.parametrize("gain", ["0.51", "0.75"])
def test_the_slow_constant_meets_the_reference(gain, reference):
    expected = reference[f"kappa_c{gain}"]
    claimed = balls.enclose(single_step.slow_constant.says.claimed, {c: sp.Rational(gain)})
    assert float(claimed) == close_to(expected)
    found = moment_measures.slow_constant(Fraction(gain))
    assert abs(found.value - float(expected["value"])) <= found.error < 1e-8


def test_the_exact_formulas_meet_the_reference(reference):
    start_sum = unfold(sp.Sum(retained(t, 0), (t, 1, 10))).subs(c, sp.Rational("7.5"))
    assert float(evaluate(start_sum).value) == close_to(reference["delta_sum"])
    assert moment_measures.cross_factor(10).value == Fraction(reference["cross_run"]["value"])


def off(claim, claimed):
    return replace(claim, says=claim.says.claiming(claimed))


@pytest.mark.parametrize("claim", [kernel_integrals.square, recursive_kernel.mean_square])
def test_a_slip_of_1e_5_fails_the_symbolic_side(claim):
    assert prove(off(claim, SLIGHTLY_OFF)).outcome is Symbolic.DISPROOF


def test_a_slip_of_1e_5_loses_the_proof_of_the_limit_law():
    claim = recursive_covariance.covariance
    assert prove(claim).outcome is Symbolic.PROOF
    assert prove(off(claim, sandwich(S + SLIGHTLY_OFF * Q))).outcome is not Symbolic.PROOF


@pytest.mark.parametrize(
    ("claim", "claimed"),
    [
        (kernel_integrals.square, SLIGHTLY_OFF),
        (recursive_kernel.mean_square, SLIGHTLY_OFF),
        (recursive_covariance.covariance, sandwich(S + SLIGHTLY_OFF * Q)),
    ],
    ids=["rec-int", "rec-mom", "rec-pr"],
)
def test_a_slip_of_1e_5_fails_the_numerical_side(claim, claimed):
    right, wrong = (measure(x, Settings(), False)[0] for x in (claim, off(claim, claimed)))
    assert [reading.outcome for reading in right.readings] == [Numerical.AGREES] * len(GAINS)
    assert wrong.outcome is Numerical.DISAGREES
    # At c = 0.51 the slip is 2e-7 of the value, which the limit law's extrapolation cannot resolve.
    assert {reading.outcome for reading in wrong.readings[1:]} == {Numerical.DISAGREES}
