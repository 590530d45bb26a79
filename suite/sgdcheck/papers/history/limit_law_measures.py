"""Histories with matrix weights, singular innovations and noise that is not Gaussian."""

from dataclasses import replace
from fractions import Fraction
from functools import cache
from operator import attrgetter
from statistics import NormalDist
from typing import Any

import numpy as np
import sympy as sp

import sgdnumerics
from sgdcheck.grids import point
from sgdcheck.papers.history import averaging_notation as said
from sgdcheck.papers.history.linearisation_measures import (
    FAR_APART,
    bent_gradient,
    rounded,
    settled_mean,
)
from sgdcheck.papers.history.notation import t as time
from sgdcheck.plots import Panel, Series
from sgdnumerics.estimates import Estimate, StatisticalTest
from sgdnumerics.models import HistoricalModel, History, StepSize, exact_matrix
from sgdtheory.linear.notation import MatrixSum

_NOISE = {"S": [[2, 0], [0, 1]], "Q": [[1, 2], [2, 4]], "C_0": [[1, 2], [0, 0]]}
MATRIX_GAIN = point(
    **_NOISE,
    forgetting=[["3/2", 0], [0, "5/2"]],
    mixing=[["3/2", 3], [0, "5/2"]],
    K=[[1, 2], [0, 1]],
    Gamma=[["75/2", "40/3"], ["40/3", 5]],
)
"""b_t = (I − forgetting/t) b_{t−1} + mixing ε_t/t, with the limits K and Γ of its weights."""

_SHEAR = [[1, "1/2"], [0, "-1/2"]]
_MIXED = point(**_NOISE, H=[[2, 1], [1, 3]], D="0.5", mixing=_SHEAR, K=_SHEAR)
MIXED_MODELS = [
    point(**_MIXED, alpha="0.7", beta=1, c="1.5", Gamma=[[6, -3], [-3, "3/2"]]),
    point(**_MIXED, alpha="0.6", beta=1, c="0.75", Gamma=[[12, -6], [-6, 3]]),
    point(**_MIXED, alpha="0.9", beta=1, c="2.5", Gamma=[[5, "-5/2"], ["-5/2", "5/4"]]),
]
"""The recursive average of mixing · ε_t."""


def _floats(*matrices: Any) -> list[np.ndarray]:
    return [np.array(each, dtype=float) for each in matrices]


def _sum_in(expression: sp.Basic) -> sp.Basic:
    return expression.atoms(MatrixSum).pop()


def exchanged_sums(T: int, seed: int) -> dict:
    random = np.random.default_rng(seed)
    weights = random.normal(size=(T, T, 2, 2)) * np.tri(T)[:, :, None, None]
    innovations, drifts = random.normal(size=(2, T, 2, 1))
    sums = {
        said.cumulative_history: (weights @ innovations).sum(axis=1) + drifts,
        said.weighted_innovations: weights.sum(axis=0) @ innovations,
        said.normalised_sum(said.delta(time)): drifts,
    }
    return {_sum_in(term): rounded(rows.sum(axis=0)) for term, rows in sums.items()}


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
        _sum_in(said.mean_kernel): rounded(sum(kernels)),
        _sum_in(said.mean_kernel_square): rounded(sum(k @ innovations @ k.T for k in kernels)),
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


def _linear_tests(process: Any, subject: str, seed: int) -> tuple[StatisticalTest, ...]:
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
        tests=_linear_tests(_array_process(*array, observed), subject, seed),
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


def loadings(T: int, seed: int) -> tuple[Estimate, Estimate]:
    """Σ E‖A_s U_s‖² and Σ ‖A_s‖_F², for random matrices A_s."""
    matrices = np.random.default_rng(seed).normal(size=(T, 2, 2))
    return rounded((_draws(matrices) ** 2).sum() / 4), rounded((matrices**2).sum())


def lindeberg_sum(epsilon: Any) -> Estimate:
    """For the running average and ξ = ε = U, with density ∝ |u|⁻⁴ beyond 1/√3: no third moment."""
    horizons, values = sgdnumerics.extrapolation.horizons_up_to(2**17), []
    for T in horizons:
        kernels = np.cumsum(1 / np.arange(T, 0, -1))
        sizes = np.sqrt((1 + kernels**2) / T)
        values.append(float(sizes**2 @ np.minimum(1, sizes / (np.sqrt(3) * float(epsilon)))))
    return sgdnumerics.extrapolation.extrapolate(horizons, values, ["1/2", *["3/2"] * 4])


def _mixed_model(H: Any, S: Any, Q: Any, C_0: Any, D: Any, alpha: Any, c: Any, mixing: Any) -> Any:
    mixes = np.array(mixing, dtype=object)
    return HistoricalModel(
        H,
        S,
        mixes @ Q @ mixes.T,
        C0=C_0 @ mixes.T,
        step=StepSize(D, alpha),
        history=History("recursive", c=c),
        start=["1/2", "-1/4"],
        noise="laplace",
    )


def _model_at(point: dict[str, Any]) -> HistoricalModel:
    return _mixed_model(
        *(point[name] for name in ("H", "S", "Q", "C_0", "D", "alpha", "c", "mixing"))
    )


def average_covariance(seed: int, effort: float, **point: Any) -> Estimate:
    normal = point["alpha"] < Fraction(4, 5)
    return sgdnumerics.links.average_covariance(_model_at(point), seed, effort, normal)


def _averages(model: HistoricalModel, L_H: Any, horizons: list[int], paths: int, seed: int) -> Any:
    """√T ē on the bent objective. The same seed gives the same noise, whatever the bend."""
    process = sgdnumerics.simulation.process_of(model, bent_gradient(model.H, L_H, sp.cos))
    run = sgdnumerics.simulation.simulate(process, horizons, paths, seed, keep=True)
    return [each.average.samples * np.sqrt(each.steps) for each in run.snapshots]


def _centred_squares(samples: np.ndarray) -> np.ndarray:
    deviations = samples - samples.mean(axis=0)
    return deviations[:, :, None] * deviations[:, None]


def bent_covariance(L_H: Any, seed: int, effort: float, **point: Any) -> Estimate:
    """The quadratic's limit, plus that of the gap between paths that share their noise."""
    model = _model_at(point)
    bent, straight = (_averages(model, x, FAR_APART, int(2048 * effort), seed) for x in (L_H, 0))
    pairs = zip(bent, straight, strict=True)
    gap = settled_mean(*(_centred_squares(a) - _centred_squares(b) for a, b in pairs))
    limit = sgdnumerics.moments.average_limit(model)
    subject = f"the averaged iterate at T = {FAR_APART[-1]}"
    return Estimate(
        limit.value + gap.value,
        limit.error + gap.error,
        "the limit on the quadratic, plus that of the gap between coupled paths",
        tests=(sgdnumerics.statistics.normality_test(bent[1], bent[0], subject),),
    )


def fading_covariance(H: Any, S: Any, D: Any, alpha: Any, beta: Any, seed: int) -> Estimate:
    """With the history b_t = (1, 1) t^(−β/2) / 4."""
    model = HistoricalModel(H, S, step=StepSize(D, alpha), noise="laplace")
    moments, rate, size = sgdnumerics.moments, Fraction(beta) / 2, Fraction(1, 4)
    powers = sgdnumerics.extrapolation.power_ladder([1 - alpha, 1], [0, 2 * rate - 1, rate])
    variant = moments.Variant(drift=(size, size), drift_exponent=rate)
    limit = moments.model_limit(model, attrgetter("average"), powers, variant)
    drift = size * sgdnumerics.simulation.TIME ** sp.Rational(-rate)
    process = sgdnumerics.simulation.process_of(model, lambda error: np.array(H) @ error + drift)
    return replace(limit, tests=_linear_tests(process, "the averaged iterate", seed))


def approach_panels() -> list[Panel]:
    horizons = sgdnumerics.extrapolation.horizons_up_to(2**20)
    exact, extrapolated = [], []
    for alpha in ("0.6", "0.75", "0.9"):
        model = HistoricalModel(1, 1, 1, step=StepSize(1, alpha), history=History("running"))
        values = [x.average.item() for x in sgdnumerics.moments.historical_moments(model, horizons)]
        powers = sgdnumerics.moments.limits.average_powers(model)
        fits = [
            sgdnumerics.extrapolation.extrapolate(horizons[:count], values[:count], powers)
            for count in range(13, len(horizons) + 1, 2)
        ]
        exact.append(Series(f"exact, α = {alpha}", horizons[4:], values[4:]))
        limits, bars = [x.value for x in fits], [x.error for x in fits]
        extrapolated.append(
            Series(f"extrapolated, α = {alpha}", horizons[12::2], limits, "points", bars)
        )
    return [Panel("T", "T × variance of the average", [*exact, *extrapolated], log_x=True)]


def quantile_panels(seed: int) -> list[Panel]:
    horizons, levels = [2, 16, 1024], np.linspace(-3, 3, 25)
    shares, series = [NormalDist().cdf(level) for level in levels], []
    samples = _averages(_model_at(dict(MIXED_MODELS[0])), "0.3", horizons, 2**14, seed)
    for horizon, each in zip(horizons, samples, strict=True):
        standard = (each[:, 0] - each[:, 0].mean()) / each[:, 0].std()
        series.append(Series(f"T = {horizon}", list(levels), list(np.quantile(standard, shares))))
    normal = Series("normal", list(levels), list(levels), "points")
    return [Panel("normal quantile", "quantile of the first coordinate", [*series, normal])]
