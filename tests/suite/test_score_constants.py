"""The constants of the corrected-score catalogue, against values computed elsewhere."""

from fractions import Fraction

import numpy as np
import pytest
import sympy as sp

from sgdcheck.papers.score import (
    correction_controls,
    regression_measures,
    regression_sharper,
    score_measures,
    stand_in,
)
from sgdcheck.papers.score.notation import H, L, S, mu, rho
from sgdnumerics import formulas, links
from sgdtheory import averaged_covariance, last_iterate_covariance
from sgdtheory.notation import unfold


@pytest.mark.parametrize("name", ["logistic_bias_1", "logistic_bias_2"])
def test_the_logistic_bias_by_its_poles_and_by_quadrature(reference, name):
    params, bias = reference[name]["params"], float(reference[name]["value"])
    at = {"theta": Fraction(params["theta"]), "z": Fraction(params["z"]), "y": 0, "omega": 1}
    claimed = unfold(correction_controls.logistic_bias.says.claimed)
    values = {each: sp.Rational(at[each.name]) for each in claimed.free_symbols}
    clean = correction_controls.logistic_score.subs(values)
    series = formulas.evaluate(claimed.subs(values) - clean)
    assert float(series.value) == pytest.approx(bias, rel=1e-13)
    assert score_measures.logistic_mean(**at).value == pytest.approx(float(clean) + bias, rel=1e-12)


def test_the_constant_of_the_correction(reference):
    found = score_measures.correction_constant(2, Fraction("0.85"), Fraction("0.5"))
    assert found.value == pytest.approx(float(reference["K_a"]["value"]), rel=1e-12)


@pytest.mark.parametrize(
    ("name", "iterate", "covariance"),
    [("reg_last", "last", last_iterate_covariance), ("reg_avg", "average", averaged_covariance)],
)
def test_the_limit_covariances_of_the_regression(reference, name, iterate, covariance):
    expected, exact = np.array(reference[name]["value"], dtype=float), stand_in.exact_moments()
    rounded = (exact[each].evalf(30).applyfunc(sp.Rational) for each in (H, S))
    derived = np.array(covariance(*rounded, stand_in.GAIN, 1), dtype=float)
    assert derived == pytest.approx(expected, rel=1e-13)
    measured = links.extrapolated_limit(regression_measures.limit_model(), iterate)
    assert (abs(measured.value - expected) <= measured.error).all()
    assert np.max(measured.error) < 1e-6 * expected.max()


def test_the_vacuous_bound_has_the_constants_of_the_stand_in():
    least, *_, largest = np.linalg.eigvalsh(regression_measures.hessian().value)
    measured = {
        mu: least,
        L: largest,
        rho: 2 * regression_measures.design_spread("stand-in").value / least**2,
        regression_sharper.variance: 2 * regression_measures.noise_variance("stand-in").value,
    }
    typed = {name: float(value) for name, value in regression_sharper.CONSTANTS.items()}
    assert typed == pytest.approx(measured, rel=5e-4)
