import math
from dataclasses import replace
from fractions import Fraction
from itertools import product

import numpy as np
import pytest
import sympy as sp

from sgdnumerics import regression
from sgdnumerics.estimates import NotMeasurable
from sgdnumerics.models import Component, RegressionModel, StepSize
from sgdnumerics.updates import corrected_score, descend

z = sp.Symbol("z", real=True)
MIXTURE = [Component(-1, 1, "0.4"), Component("1.5", "0.75", "0.6")]


def stand_in(m="0", s2="0.7225", Omega="0.09", gamma="100", latent=None, **_):
    return RegressionModel(
        (sp.sin(z), sp.cos(7 * z / 10), z**2),
        [1, "-0.5", "0.25"],
        measurement_sd=math.sqrt(float(Omega)),
        response_sd="0.5",
        latent=MIXTURE if latent else [Component(m, math.sqrt(float(s2)))],
        step=StepSize("2.6", 1, gamma),
    )


def assert_covers(estimate, entry):
    expected = np.array(entry["value"], dtype=float)
    assert np.all(np.abs(estimate.value - expected) <= estimate.error)
    assert np.abs(estimate.value - expected).max() <= 1e-12 * np.abs(expected).max()


@pytest.mark.parametrize(
    ("name", "moment"),
    [
        ("H_085", regression.hessian),
        ("Sstar_0.09", regression.noise_covariance),
        ("Sstar_0.25", regression.noise_covariance),
        ("Sstar_shift", regression.noise_covariance),
        ("EA2", regression.design_square),
    ],
)
def test_reference_moments(reference, name, moment):
    assert_covers(moment(stand_in(**reference[name]["params"])), reference[name])


@pytest.mark.parametrize("name", ["mu_085", "mu_std", "mu_shift", "mu_mix"])
def test_reference_smallest_eigenvalue(reference, name):
    hessian = regression.hessian(stand_in(**reference[name]["params"])).value
    assert np.linalg.eigvalsh(hessian)[0] == pytest.approx(float(reference[name]["value"]), 1e-12)


@pytest.mark.parametrize("name", ["naive_0.09", "naive_0.25", "overcorrected"])
def test_reference_roots(reference, name):
    params = reference[name]["params"]
    root = regression.mean_field_root(stand_in(**params), Fraction(params["Omega_assumed"]))
    assert_covers(root, reference[name])


@pytest.mark.parametrize("name", ["mse_g0", "mse_g10", "mse_g100"])
def test_reference_mse(reference, name):
    (moments,) = regression.exact_moments(stand_in(**reference[name]["params"]), [1000])
    assert moments.mse == pytest.approx(float(reference[name]["value"]), rel=1e-12)


@pytest.mark.parametrize(("gamma", "cv"), [(0, 3e37), (10, 5e25), (20, 4e14), (100, 0.544)])
def test_variation_tells_when_an_error_bar_lies(gamma, cv):
    (found,) = regression.log10_variation(stand_in(gamma=gamma), [1000])
    assert found == pytest.approx(math.log10(cv), abs=0.08 if cv > 1 else 1e-3)
    assert regression.error_bar_is_trustworthy(found, 40_000) == (cv < 1)


@pytest.mark.parametrize("corrected", [True, False])
def test_recursions_agree_with_every_path_of_a_discrete_model(corrected):
    """Z takes two values, ε is ±1, and five nodes integrate U and V exactly for one feature z."""
    latent = [Component(-1, 0, "0.25"), Component(2, 0, "0.75")]
    model = RegressionModel(
        (z, sp.S.One),
        [1, -2],
        measurement_sd="0.5",
        response_sd=1,
        latent=latent,
        step=StepSize("0.3", "0.75", 1),
        start=[3, 1],
        noise="rademacher",
        corrected=corrected,
    )
    nodes, weights = np.polynomial.hermite_e.hermegauss(5)
    normal = list(zip(nodes / 2, weights / weights.sum(), strict=True))
    draws = product([(-1, 0.25), (2, 0.75)], normal, normal, [(-1, 0.5), (1, 0.5)])
    (x, u, v, noise), chances = np.array(list(draws)).transpose(2, 1, 0)
    real, imaginary = np.c_[x + u, 1 + 0 * x], np.c_[v * corrected, 0 * x]
    chances = chances.prod(axis=0)

    def successors(theta, t):
        scores = (
            corrected_score(theta, *each)
            for each in zip(real, imaginary, x - 2 + noise, strict=True)
        )
        return np.array([descend(theta, 0.3 * (t + 1) ** -0.75, score) for score in scores])

    start, truth = np.array([3.0, 1]), np.array([1, -2])
    second = successors(start, 1)
    third = np.array([successors(each, 2) for each in second])
    last, average = third - truth, (start + second[:, None] + third) / 3 - truth
    (exact,) = regression.exact_moments(model, [3])
    for errors, moment in [(last, exact.last), (average, exact.average)]:
        assert np.einsum("a,b,abi,abj", chances, chances, errors, errors) == pytest.approx(moment)
    square, quartic = (chances @ (last**2).sum(axis=2) ** power @ chances for power in (1, 2))
    (variation,) = regression.log10_variation(model, [3])
    assert 10**variation == pytest.approx(math.sqrt(quartic / square**2 - 1))


def test_variation_survives_moments_beyond_floating_point():
    model = replace(
        stand_in(), features=(z,), theta=[0], start=[1], response_sd=0, measurement_sd=0
    )
    model = replace(model, latent=[Component(0, 1)], step=StepSize(400, 1))
    eta = 400 / np.arange(1, 200_000)
    second = np.log10(1 - 2 * eta + 3 * eta**2).cumsum()
    fourth = np.log10(1 - 4 * eta + 18 * eta**2 - 60 * eta**3 + 105 * eta**4).cumsum()
    assert second.max() > 310
    horizons = [500, 2000]
    expected = [fourth[t - 2] / 2 - second[t - 2] for t in horizons]
    assert regression.log10_variation(model, horizons) == pytest.approx(expected, rel=1e-9)
    early, late = regression.exact_moments(model, horizons)
    assert early.mse == math.inf
    assert math.log10(late.mse) == pytest.approx(second[1998], abs=1e-6)


def test_safe_offset_is_the_least_that_never_expands():
    model = stand_in()
    offset = regression.safe_offset(model)
    hessian, square = regression.hessian(model).value, regression.design_square(model).value

    def expansion(gamma):
        return np.linalg.eigvalsh(2.6 / (1 + gamma) * square - 2 * hessian).max()

    assert expansion(offset) <= 0 < expansion(offset - 1)


def test_infinite_moments_are_not_measured():
    with pytest.raises(NotMeasurable):
        regression.hessian(replace(stand_in(), features=(sp.exp(z**2), z, z**2)))
