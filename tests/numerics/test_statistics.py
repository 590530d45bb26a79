import math
import runpy
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import scipy.linalg
import scipy.stats

from sgdnumerics import links, regression
from sgdnumerics.estimates import NotMeasurable
from sgdnumerics.models import StepSize
from sgdnumerics.statistics import (
    mean_test,
    normality_test,
    sample_mean,
    second_moment_test,
    square_p_value,
)

BENCHMARK = runpy.run_path(str(Path(__file__).parents[2] / "benchmarks" / "false_alarms.py"))
HISTORICAL, REGRESSION = BENCHMARK["HISTORICAL"], BENCHMARK["REGRESSION"]


@pytest.fixture
def rng():
    return np.random.default_rng(0)


@pytest.mark.parametrize("count", [10, 300, 30_000])
@pytest.mark.parametrize("chance", [1 / 3, 1 / 6, 1 / 1000])
@pytest.mark.parametrize("level", [1e-3, 1e-9, 1e-15])
def test_the_exact_rate_of_false_alarms_for_the_most_skewed_squares(count, chance, level):
    # Y is 1/chance or 0, so the sample is a binomial count and the rate can be summed.
    law = scipy.stats.binom(count, chance)
    hits = np.flatnonzero(law.pmf(np.arange(count + 1)) > 1e-30)
    means = hits / count / chance
    p_values = np.array([square_p_value(count, mean, mean / chance, 1 / chance) for mean in means])
    assert law.pmf(hits[p_values <= level]).sum() <= level


def test_calibration_on_simulated_models():
    rows = {row[:2]: row[2:] for row in BENCHMARK["rows"](seeds=30)}
    valid = {key: BENCHMARK["is_calibrated"](*counts) for key, counts in rows.items()}
    assert all(valid[key] for key in rows if key[1] != "z-test")
    assert rows["regression", "last"][0] == rows["regression", "average"][0] == 30
    for heavy in ("regression, very heavy tails", "heavy steps that the last iterate forgets"):
        assert not valid[heavy, "z-test"]
        assert rows[heavy, "average"][0] == 0


def test_a_direction_that_rare_paths_carry_raises_no_alarm():
    # The norm hardly varies, and half of E y² comes from one path in a million.
    samples = np.column_stack([np.ones(2**15), np.resize([1e-3, -1e-3], 2**15)])
    fourth = np.zeros((2,) * 4)
    for index in np.ndindex(fourth.shape):
        fourth[index] = {0: 1, 2: 2e-6, 4: 1e-6}.get(sum(index), 0)
    assert second_moment_test(samples, np.diag([1, 2e-6]), fourth).p_value == 1
    assert second_moment_test(samples, np.diag([1.1, 2e-6]), fourth).p_value < 1e-9


@pytest.mark.parametrize(
    "claimed", [[[1.07, 0], [0, 1]], [[1, 0], [0, 0.93]], [[1, 0.07], [0.07, 1]], [[1, 0], [0, 0]]]
)
def test_a_wrong_second_moment_is_rejected_at_any_scale(rng, claimed):
    scales = np.array([1e-9, 1e6])
    samples, units = rng.normal(size=(2**16, 2)) * scales, np.outer(scales, scales)
    assert second_moment_test(samples, np.eye(2) * units, 3).p_value > 0.01
    assert second_moment_test(samples, claimed * units, 3).p_value < 1e-9


def test_a_wrong_mean_is_rejected(rng):
    samples = rng.laplace(size=2**15) + 1
    assert mean_test(samples, 1, 3).p_value > 0.01
    assert mean_test(samples, 1.08, 2 + 1.08**2).p_value < 1e-9


@pytest.mark.parametrize("law", ["laplace", "uniform", "exponential"])
def test_a_law_that_stays_non_normal_does_not_pass(rng, law):
    earlier, later = getattr(rng, law)(size=(2, 2**17))
    assert normality_test(later).p_value < 1e-9
    assert normality_test(later, earlier).p_value < 1e-9


def test_cumulants_that_fade_are_allowed_for(rng):
    earlier, later = (rng.gamma(shape, size=2**18) for shape in (4, 64))
    assert normality_test(later).p_value < 1e-9
    assert normality_test(later, earlier).p_value > 0.01


def test_a_wide_allowance_gives_no_pass(rng):
    with pytest.raises(NotMeasurable, match="too far from normal"):
        normality_test(*rng.lognormal(size=(2, 2**14)))


def test_normal_coordinates_are_not_enough(rng):
    first = rng.normal(size=2**15)
    pairs = np.column_stack([first, first * rng.choice([-1, 1], size=2**15)])
    assert normality_test(pairs).p_value < 1e-9


def test_a_sample_means_bar(rng):
    estimate = sample_mean(rng.normal(size=10_000) ** 2)
    assert abs(estimate.value - 1) < estimate.error
    assert 6.5 < estimate.error / math.sqrt(2 / 10_000) < 7.5
    with pytest.raises(NotMeasurable, match="few paths"):
        sample_mean(rng.standard_cauchy(size=10_000))


def assert_measures(estimate, truth):
    assert (abs(estimate.value - truth) <= estimate.error).all()
    assert np.max(estimate.error) < 1e-3
    assert estimate.trace
    assert min(test.p_value for test in estimate.tests) > 1e-3
    assert estimate.tests[-1].subject.endswith("is normal")


def test_three_links_with_historical_errors():
    model = replace(HISTORICAL, noise="laplace")
    H, S, Q, C0 = (np.array(m, dtype=float) for m in (model.H, model.S, model.Q, model.C0))
    last = scipy.linalg.solve_continuous_lyapunov(H, S / 2)
    assert_measures(links.last_iterate_covariance(model, seed=0, normal=True), last)
    average = np.linalg.inv(H) @ (S + 1.5 * Q + C0 + C0.T) @ np.linalg.inv(H)
    assert_measures(links.average_covariance(model, seed=0, normal=True), average)


def test_three_links_in_the_regression():
    H, S = regression.hessian(REGRESSION).value, regression.noise_covariance(REGRESSION).value
    last = scipy.linalg.solve_continuous_lyapunov(2.6 * H - np.eye(3) / 2, 2.6**2 * S)
    assert_measures(links.last_iterate_covariance(REGRESSION, seed=0, normal=True), last)
    average = np.linalg.inv(H) @ (S + last / 2.6**2) @ np.linalg.inv(H)
    assert_measures(links.average_covariance(REGRESSION, seed=0, normal=True), average)


def test_heavy_tails_break_the_first_link():
    with pytest.raises(NotMeasurable, match="rare paths"):
        links.simulation_tests(replace(REGRESSION, step=StepSize(2.6, 1, 20)), "last", 0, 0.01)
