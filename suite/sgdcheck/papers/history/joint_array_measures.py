"""Histories with matrix weights, singular innovations and noise that is not Gaussian."""

from dataclasses import replace
from functools import cache
from operator import attrgetter
from typing import Any

import numpy as np
import sympy as sp

import sgdnumerics
from sgdcheck import point
from sgdcheck.papers.history import averaging_notation as said
from sgdcheck.papers.history.linearisation_measures import rounded, sum_in
from sgdcheck.papers.history.notation import t as time
from sgdnumerics import Estimate, StatisticalTest
from sgdnumerics.models import HistoricalModel, History, StepSize, exact_matrix

NOISE = {"S": [[2, 0], [0, 1]], "Q": [[1, 2], [2, 4]], "C_0": [[1, 2], [0, 0]]}
MATRIX_GAIN = point(
    **NOISE,
    forgetting=[["3/2", 0], [0, "5/2"]],
    mixing=[["3/2", 3], [0, "5/2"]],
    K=[[1, 2], [0, 1]],
    Gamma=[["75/2", "40/3"], ["40/3", 5]],
)
"""b_t = (I − forgetting/t) b_{t−1} + mixing ε_t/t, with the limits K and Γ of its weights."""


def _floats(*matrices: Any) -> list[np.ndarray]:
    return [np.array(each, dtype=float) for each in matrices]


def exchanged_sums(T: int, seed: int) -> dict:
    random = np.random.default_rng(seed)
    weights = random.normal(size=(T, T, 2, 2)) * np.tri(T)[:, :, None, None]
    innovations, drifts = random.normal(size=(2, T, 2, 1))
    sums = {
        said.cumulative_history: (weights @ innovations).sum(axis=1) + drifts,
        said.weighted_innovations: weights.sum(axis=0) @ innovations,
        said.normalised_sum(said.delta(time)): drifts,
    }
    return {sum_in(term): rounded(rows.sum(axis=0)) for term, rows in sums.items()}


def forgotten_start(c: Any) -> Estimate:
    """With no innovations, the recursive average is what remains of b_0 = 1."""
    model = HistoricalModel(1, 0, step=StepSize(1, 1), history=History("recursive", c=c))
    moments = sgdnumerics.moments
    variant = moments.Variant(initial_history=1, sums=True)
    horizons = sgdnumerics.extrapolation.horizons_up_to(2**14)
    found = moments.historical_moments(model, horizons, variant=variant)
    sizes = [np.sqrt(each.history_sum.item()) for each in found]
    return sgdnumerics.extrapolation.extrapolate(horizons, sizes)


def _array(S: Any, Q: Any, C_0: Any, forgetting: Any, mixing: Any) -> tuple[HistoricalModel, Any]:
    model = HistoricalModel(
        np.eye(2), S, Q, C0=C_0, step=StepSize(1, 1), history=History("running")
    )
    variant = sgdnumerics.moments.Variant(
        forgetting=exact_matrix(forgetting), mixing=exact_matrix(mixing), sums=True
    )
    return replace(model, noise="laplace"), variant


def array_covariance(S: Any, Q: Any, C_0: Any, forgetting: Any, mixing: Any, T: int) -> dict:
    """The covariance from the forward recursion, and the kernels from the backward one."""
    model, variant = _array(S, Q, C_0, forgetting, mixing)
    (moments,) = sgdnumerics.moments.historical_moments(model, [T], variant=variant)
    forgets, mixes, innovations = _floats(forgetting, mixing, Q)
    kept, kernels = np.zeros((2, 2)), []
    for s in range(T, 0, -1):
        kept = np.eye(2) + kept @ (np.eye(2) - forgets / (s + 1))
        kernels.append(kept @ mixes / s)
    return {
        said.total_covariance: rounded(moments.noise_and_history_sums),
        sum_in(said.mean_kernel): rounded(sum(kernels)),
        sum_in(said.mean_kernel_square): rounded(sum(k @ innovations @ k.T for k in kernels)),
    }


def array_limit(S: Any, Q: Any, C_0: Any, forgetting: Any, mixing: Any) -> Estimate:
    return _array_limit(*_array(S, Q, C_0, forgetting, mixing))


@cache
def _array_limit(model: HistoricalModel, variant: Any) -> Estimate:
    rates = np.diag(variant.forgetting)
    starts = [0, *rates, *{a + b - 1 for a in rates for b in rates}]
    powers = sgdnumerics.extrapolation.power_ladder([1], starts)
    read = attrgetter("noise_and_history_sums")
    return sgdnumerics.moments.model_limit(model, read, powers, variant)


def linear_tests(process: Any, subject: str, seed: int) -> tuple[StatisticalTest, ...]:
    """The average of a linear process with Laplace noise has its exact moments, and is normal."""
    horizons, statistics = sgdnumerics.links.HORIZONS, sgdnumerics.statistics
    run = sgdnumerics.simulation.simulate(process, horizons, 2**14, seed, keep=True)
    *_, earlier, final = (each.average.samples for each in run.snapshots)
    exact = sgdnumerics.exact.exact_moments(process, horizons)[-1].average
    subject = f"{subject} at T = {horizons[-1]}"
    return (
        statistics.second_moment_test(final, exact, 6, subject),
        statistics.normality_test(final, earlier, subject),
    )


def _array_process(model: HistoricalModel, variant: Any, observed: np.ndarray) -> Any:
    """The state is (ξ_t, b_t), and ``observed`` is a matrix to apply to it."""
    simulation, forgets, mixes = (
        sgdnumerics.simulation,
        *_floats(variant.forgetting, variant.mixing),
    )
    state, draws = np.array(sp.symbols("x:4")), np.array(sp.symbols("w:4"))
    xi, epsilon = np.split(
        simulation.algorithms.covariance_factor(model.joint_covariance) @ draws, 2
    )
    history = state[2:] + (mixes @ epsilon - forgets @ state[2:]) / (simulation.TIME + 1)
    return simulation.Process(
        dict(zip(state, [*xi, *history], strict=True)),
        dict.fromkeys(draws, model.noise),
        dict(zip(state, [*xi, *(mixes @ epsilon)], strict=True)),
        observed @ state,
    )


def _image_law(observed: np.ndarray, subject: str, seed: int, *matrices: Any) -> Estimate:
    array = _array(*matrices)
    limit = _array_limit(*array)
    return Estimate(
        observed @ limit.value @ observed.T,
        observed @ limit.error @ observed.T,
        f"exact moments, then {limit.method}",
        tests=linear_tests(_array_process(*array, observed), subject, seed),
    )


def joint_law(S: Any, Q: Any, C_0: Any, forgetting: Any, mixing: Any, seed: int) -> Estimate:
    return _image_law(np.eye(4), "the pair of sums", seed, S, Q, C_0, forgetting, mixing)


def noise_law(S: Any, Q: Any, C_0: Any, forgetting: Any, mixing: Any, seed: int) -> Estimate:
    added = np.tile(np.eye(2), 2)
    return _image_law(added, "the summed noise", seed, S, Q, C_0, forgetting, mixing)


def _draws(factor: Any) -> np.ndarray:
    """All outcomes of factor · (two independent signs), one in each column."""
    return np.array(factor, dtype=float) @ [[1, 1, -1, -1], [1, -1, 1, -1]]


def outside_range(P: Any, G: Any) -> Estimate:
    factor, inverse = _floats(P, G)
    return rounded(((_draws(P) - factor @ inverse @ _draws(P)) ** 2).sum(axis=0).mean())


def coordinates_covariance(P: Any, G: Any) -> Estimate:
    coordinates = np.array(G, dtype=float) @ _draws(P)
    return rounded(coordinates @ coordinates.T / 4)


def loadings(T: int, seed: int) -> tuple[Estimate, list[Estimate]]:
    """Σ E‖A_s U_s‖², and the random matrices A_s."""
    matrices = np.random.default_rng(seed).normal(size=(T, 2, 2))
    return rounded((_draws(matrices) ** 2).sum() / 4), [*map(rounded, matrices)]


def lindeberg_sum(epsilon: Any) -> Estimate:
    """For the running average and ξ = ε = U, with density ∝ |u|⁻⁴ beyond 1/√3: no third moment."""
    horizons, values = sgdnumerics.extrapolation.horizons_up_to(2**17), []
    for T in horizons:
        kernels = np.cumsum(1 / np.arange(T, 0, -1))
        sizes = np.sqrt((1 + kernels**2) / T)
        values.append(float(sizes**2 @ np.minimum(1, sizes / (np.sqrt(3) * float(epsilon)))))
    return sgdnumerics.extrapolation.extrapolate(horizons, values, ["1/2", *["3/2"] * 4])
