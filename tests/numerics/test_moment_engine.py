from dataclasses import replace
from fractions import Fraction

import numpy as np
import pytest
from mpmath import mp

from sgdnumerics.estimates import NotMeasurable
from sgdnumerics.models import HistoricalModel, History, StepSize
from sgdnumerics.moments import (
    CONSTANT,
    LinearRecursion,
    PowerLaw,
    Variant,
    average_limit,
    historical_moments,
    last_iterate_limit,
    propagate,
)

TANGLED = HistoricalModel(
    [[2, 1], [1, 3]],
    [[2, 0], [0, 1]],
    [[1, 2], [2, 4]],
    C0=[[1, 2], [0, 0]],
    step=StepSize("1/2", 1, offset=2),
    history=History("recursive", c="3/2"),
    start=[1, -2],
    theta=[0, 1],
)


def reference_model(params):
    constants = dict(pair.split("=") for pair in params["gain"].split(","))
    return HistoricalModel(
        *(params[name] for name in "HSQ"),
        C0=params["C0"],
        step=StepSize(params["D"], params["alpha"]),
        history=History("recursive" if "c" in constants else "polynomial", **constants),
    )


@pytest.mark.parametrize("arithmetic", ["float", "multiprecision"])
@pytest.mark.parametrize("name", ["pr_1", "pr_2", "pr_3", "pr_4", "pr_5", "pr_2d"])
def test_average_matches_the_reference(reference, name, arithmetic):
    params, value = reference[name]["params"], reference[name]["value"]
    (moments,) = historical_moments(reference_model(params), [params["T"]], arithmetic)
    with mp.workdps(30):
        error = abs(moments.average[0, -1] / mp.mpf(value) - 1)
    assert error < (1e-12 if arithmetic == "float" else 1e-19)


@pytest.mark.parametrize(("name", "moment"), [("finite_half", "last"), ("finite_avg", "average")])
def test_plain_sgd_matches_the_reference(reference, name, moment):
    model = HistoricalModel(1, 1, step=StepSize(reference[name]["params"]["c"], 1))
    (moments,) = historical_moments(model, [1000])
    assert getattr(moments, moment) == pytest.approx(float(reference[name]["value"]), rel=1e-13)


def unrolled(model, variant, steps):
    """Each variable as a matrix of weights on (1, ξ_1, ε_1, ξ_2, ε_2, …)."""
    basis = np.eye(1 + 4 * steps, dtype=object)
    xi = {t: basis[4 * t - 3 : 4 * t - 1] for t in range(1, steps + 1)}
    epsilon = {t: basis[4 * t - 1 : 4 * t + 1] for t in range(1, steps + 1)}
    covariance = basis.copy()
    covariance[1:, 1:] = np.kron(np.eye(steps, dtype=object), model.joint_covariance)
    forgetting = np.eye(2, dtype=int) if variant.forgetting is None else variant.forgetting
    errors = [np.outer(np.subtract(model.start, model.theta), basis[0])]
    histories = [np.outer(variant.initial_history, basis[0])]
    for t in range(1, steps + 1):
        pull = np.dot(variant.mixing, epsilon[t]) - np.dot(forgetting, histories[-1])
        histories.append(histories[-1] + model.history.c / t * pull)
        if t < steps:
            noise = xi[t + 1 if variant.timing == "next" else t]
            drift = np.outer(variant.drift, basis[0]) * Fraction(1, t * t)
            gradient = np.dot(model.H, errors[-1]) + noise + histories[-1] + drift
            errors.append(errors[-1] - model.step.scale / (t + model.step.offset) * gradient)
    sums = np.vstack([sum(xi.values()), sum(histories[1:])])
    return errors, sums, lambda weights: weights @ covariance @ weights.T


@pytest.mark.parametrize("timing", ["next", "same"])
@pytest.mark.parametrize("forgetting", [None, ((1, 1), (0, 2))])
def test_every_variant_matches_the_unrolled_updates(timing, forgetting):
    variant = Variant(timing, forgetting, ((1, 2), (-1, 0)), (3, 1), (1, -1), 2, sums=True)
    errors, sums, second = unrolled(TANGLED, variant, 6)
    expected = {
        "last": 6 * second(errors[-1]),
        "average": second(sum(errors)) / 6,
        "mean": errors[-1][:, 0],
        "noise_and_history_sums": second(sums) / 6,
    }
    exact, rounded = (
        historical_moments(TANGLED, [2, 6], kind, variant)[1] for kind in ("exact", "float")
    )
    for name, value in expected.items():
        assert (getattr(exact, name) == value).all(), name
        assert getattr(rounded, name) == pytest.approx(value.astype(float), abs=1e-12), name


def test_a_million_steps_lose_no_digits():
    """With the step 1/t on x²/2, the iterate is minus the mean of the noise so far."""
    steps = 10**6
    (moments,) = historical_moments(HistoricalModel(1, 1, step=StepSize(1, 1)), [steps])
    expected = (2 * (steps - 1) - float(mp.harmonic(steps - 1))) / steps
    assert moments.mse == pytest.approx(1 / (steps - 1), rel=1e-14)
    assert moments.average[0, 0] == pytest.approx(expected, rel=1e-14)


def test_momentum_reaches_its_stationary_variance():
    step, momentum = 0.1, 0.8
    heavy_ball = LinearRecursion(
        change={CONSTANT: [[momentum - step, -momentum], [1, -1]]},
        loading={lambda times: step + 0 * times: [[1], [0]]},
        noise_covariance=[[1]],
        start=[1, 1],
    )
    (moments,) = propagate(heavy_ball, [2000])
    variance = step * (1 + momentum) / ((1 - momentum) * (2 + 2 * momentum - step))
    assert moments.second[0, 0] == pytest.approx(variance, rel=1e-12)
    assert moments.mean == pytest.approx([0, 0], abs=1e-12)


def test_limits_are_fine_at_ordinary_parameters_and_wide_at_hard_ones():
    model = replace(TANGLED, step=StepSize("1/2", "0.7"))
    H, S, Q, C0 = (np.array(each, dtype=float) for each in (model.H, model.S, model.Q, model.C0))
    average, last = average_limit(model), last_iterate_limit(model)
    assert H @ average.value @ H == pytest.approx(S + 1.5 * Q + C0 + C0.T, abs=1e-6)
    assert H @ last.value + last.value @ H == pytest.approx(S / 2, abs=1e-6)
    assert max(average.error.max(), last.error.max()) < 1e-6
    slow = HistoricalModel(1, 1, 1, step=StepSize(1, "0.9"), history=History("recursive", c="0.51"))
    hard = average_limit(slow)
    assert abs(hard.value - 52) <= hard.error > 1e-3


def test_what_cannot_be_computed_is_refused():
    with pytest.raises(NotMeasurable, match="does not decay"):
        last_iterate_limit(HistoricalModel(1, 1, step=StepSize("0.4", 1)))
    with pytest.raises(NotMeasurable, match="overflow"):
        historical_moments(HistoricalModel(1, 1, step=StepSize(1000, "0.6")), [10**4])
    with pytest.raises(ValueError, match="irrational"):
        historical_moments(HistoricalModel(1, 1, step=StepSize(1, "0.6")), [3], "exact")
    with pytest.raises(ValueError, match="must increase"):
        list(propagate(LinearRecursion({}, {PowerLaw(1): [[1]]}, [[1]], [0]), [5, 2]))
    with pytest.raises(ValueError, match="S must be a 1×1"):
        HistoricalModel(1, [[1, 0]], step=StepSize(1, 1))
