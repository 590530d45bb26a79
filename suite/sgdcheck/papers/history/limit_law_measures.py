"""The averaged iterate under a history, on quadratics and beyond, and three that break its law."""

from dataclasses import replace
from fractions import Fraction
from operator import attrgetter
from statistics import NormalDist
from typing import Any

import numpy as np
import sympy as sp

import sgdnumerics
from sgdcheck import Panel, Series, point
from sgdcheck.papers.history.joint_array_measures import NOISE, linear_tests
from sgdcheck.papers.history.linearisation_measures import (
    FAR_APART,
    bent_gradient,
    settled_mean,
)
from sgdnumerics import Estimate, HistoricalModel, History, StepSize

_SHEAR = [[1, "1/2"], [0, "-1/2"]]
_MIXED = point(**NOISE, H=[[2, 1], [1, 3]], mixing=_SHEAR, K=_SHEAR)
MIXED_MODELS = [
    point(**_MIXED, D="0.5", alpha="0.7", beta=1, c="1.5", Gamma=[[6, -3], [-3, "3/2"]]),
    point(**_MIXED, D="0.5", alpha="0.6", beta=1, c="0.75", Gamma=[[12, -6], [-6, 3]]),
    point(**_MIXED, D=1, alpha="0.9", beta=1, c="2.5", Gamma=[[5, "-5/2"], ["-5/2", "5/4"]]),
]
"""The recursive average of mixing · ε_t."""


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
    bent, straight = (_averages(model, x, FAR_APART, int(1024 * effort), seed) for x in (L_H, 0))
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


def _faded(model: HistoricalModel, size: Fraction, beta: Any, seed: int) -> Estimate:
    """The second moment about θ*, with the history b_t = size · (1, …, 1) t^(−β/2)."""
    moments, rate = sgdnumerics.moments, Fraction(beta) / 2
    starts = {0, 2 * rate - 1, rate}
    powers = sgdnumerics.extrapolation.power_ladder([1 - model.step.alpha, 1], sorted(starts))
    variant = moments.Variant(drift=(size,) * model.dimension, drift_exponent=rate)
    limit = moments.model_limit(model, attrgetter("average"), powers, variant)
    hessian, drift = np.array(model.H), size * sgdnumerics.simulation.TIME ** sp.Rational(-rate)
    process = sgdnumerics.simulation.process_of(model, lambda error: hessian @ error + drift)
    return replace(limit, tests=linear_tests(process, "the averaged iterate", seed))


def fading_covariance(H: Any, S: Any, D: Any, alpha: Any, beta: Any, seed: int) -> Estimate:
    model = HistoricalModel(H, S, step=StepSize(D, alpha), noise="laplace")
    return _faded(model, Fraction(1, 4), beta, seed)


def drifting_moment(H: Any, S: Any, D: Any, alpha: Any, beta: Any, seed: int) -> Estimate:
    """The average is Gaussian at every T, so its law converges just when its moments do."""
    return _faded(HistoricalModel(H, S, step=StepSize(D, alpha)), Fraction(1), beta, seed)


def plain_covariance(H: Any, S: Any, D: Any, alpha: Any) -> Estimate:
    """With no history. The powers are fitted, since the variance may diverge."""
    model = HistoricalModel(H, S, step=StepSize(D, alpha))
    horizons = sgdnumerics.extrapolation.horizons_up_to(2**16)
    values = [each.average for each in sgdnumerics.moments.historical_moments(model, horizons)]
    return sgdnumerics.extrapolation.extrapolate(horizons, values)


def edge_process(alpha: Any) -> Any:
    """With g = t^−α, x sums the innovations and y averages x, both forgetting at the rate g.

    The history is the increment of 2√(t g) y_t, and the objective is e²/2 with no other noise.
    """
    t, (x, y, b, e, draw) = sgdnumerics.simulation.TIME, sp.symbols("x y b e draw")
    step, gain = (each ** sp.Rational(-alpha) for each in (t, t + 1))
    next_x = (1 - gain) * x + draw
    next_y = (1 - gain) * y + gain * next_x
    next_b = 2 * sp.sqrt((t + 1) * gain) * next_y - 2 * sp.sqrt(t * step) * y
    update = {x: next_x, y: next_y, b: next_b, e: e - step * (e + b)}
    start = {x: draw, y: draw, b: 2 * draw}
    return sgdnumerics.simulation.Process(update, {draw: "gaussian"}, start, [e])


def edge_covariance(alpha: Any, seed: int) -> Estimate:
    process, horizons = edge_process(alpha), sgdnumerics.extrapolation.horizons_up_to(2**17)
    values = [x.steps * x.average for x in sgdnumerics.exact.exact_moments(process, horizons)]
    powers = sgdnumerics.extrapolation.power_ladder([1 - alpha, 1])
    limit = sgdnumerics.extrapolation.extrapolate(horizons, values, powers)
    return replace(limit, tests=linear_tests(process, "the averaged iterate", seed))


def _approach(alpha: str, c: str) -> list[Series]:
    horizons = sgdnumerics.extrapolation.horizons_up_to(2**20)
    model = HistoricalModel(1, 1, 1, step=StepSize(1, alpha), history=History("recursive", c=c))
    values = [x.average.item() for x in sgdnumerics.moments.historical_moments(model, horizons)]
    powers = sgdnumerics.moments.limits.average_powers(model)
    fits = [
        sgdnumerics.extrapolation.extrapolate(horizons[:count], values[:count], powers)
        for count in range(17, len(horizons) + 1, 2)
    ]
    limits, bars = [x.value for x in fits], [x.error for x in fits]
    return [
        Series(f"exact, α = {alpha}", horizons[4:], values[4:]),
        Series(f"extrapolated, α = {alpha}", horizons[16::2], limits, "points", bars),
    ]


def approach_panels() -> list[Panel]:
    running = [series for alpha in ("0.6", "0.75", "0.9") for series in _approach(alpha, "1")]
    axes = "T", "T × variance of the average"
    return [
        Panel(*axes, running, "the running average", log_x=True),
        Panel(*axes, _approach("0.75", "0.51"), "the gain 0.51/t", log_x=True),
    ]


def quantile_panels(seed: int) -> list[Panel]:
    horizons, levels = [2, 16, 1024], np.linspace(-3, 3, 25)
    shares, series = [NormalDist().cdf(level) for level in levels], []
    samples = _averages(_model_at(dict(MIXED_MODELS[0])), "0.3", horizons, 2**14, seed)
    for horizon, each in zip(horizons, samples, strict=True):
        standard = (each[:, 0] - each[:, 0].mean()) / each[:, 0].std()
        series.append(Series(f"T = {horizon}", list(levels), list(np.quantile(standard, shares))))
    normal = Series("normal", list(levels), list(levels), "points")
    return [Panel("normal quantile", "quantile of the first coordinate", [*series, normal])]
