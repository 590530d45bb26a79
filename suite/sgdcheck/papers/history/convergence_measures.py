"""The true mean square of SGD under the running average, to set beside its bounds."""

import math
from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cache
from typing import Any

import numpy as np
import sympy as sp

import sgdnumerics
from sgdcheck import GridPoint, Panel, Series
from sgdnumerics import Estimate, HistoricalModel, History, StepSize

_ROUNDING = 1e-11
_TURN = np.array([[3, -4], [4, 3]]) * Fraction(1, 5)
_HORIZONS = [round(2 ** (half / 2)) for half in range(2, 41)]
_PATHS = 1000


def running_model(point: GridPoint) -> HistoricalModel:
    """On the line F = μx²/2. In the plane the curvatures are μ and L, and nothing commutes.

    The noise has variance σ², E‖b_t‖² = B/t, and ‖e_1‖ = start.
    """
    mu, L, variance, B = point["mu"], point["L"], point["sigma"] ** 2, point["B"]
    schedule: dict[str, Any] = {
        "step": StepSize(point["D"], point["alpha"]),
        "history": History("running"),
    }
    if point["shape"] == "line":
        return HistoricalModel(mu, variance, B, start=[point["start"]], **schedule)
    hessian = _TURN @ np.diag([mu, L]) @ _TURN.T
    noise = np.diag([1, 3]) * Fraction(variance, 4)
    innovation = np.ones((2, 2), dtype=int) * Fraction(B, 2)
    return HistoricalModel(hessian, noise, innovation, start=[point["start"], 0], **schedule)


def mean_square(time: int, point: GridPoint) -> Estimate:
    """a_time, for SGD, or for the largest sequence that one of the two recursions allows."""
    if point["shape"] in ("line", "plane"):
        return _of_sgd(running_model(point), time)
    value = float(point["start"]) ** 2
    for t in range(1 if point["shape"] == "crude" else point["n"], time):
        value = _largest_next(value, t, point)
    return Estimate(value, _ROUNDING * value, "the recursion, with equality at every step")


def _largest_next(value: float, t: int, point: GridPoint) -> float:
    if point["shape"] == "crude":
        D, noise = point["D"], point["sigma"] ** 2 + point["B"]
        return float(3 * (1 + D * point["L"]) ** 2 * value + 3 * D**2 * noise)
    fall = t ** -float(point["alpha"])
    return float(value + fall * (point["q"] * fall + point["h"] / t - point["c"] * value))


@cache
def _of_sgd(model: HistoricalModel, time: int) -> Estimate:
    (moments,) = sgdnumerics.moments.historical_moments(model, [time])
    return Estimate(moments.mse, _ROUNDING * moments.mse, "exact moments of SGD")


def mean_square_limit(**point: Any) -> Estimate:
    horizons = sgdnumerics.extrapolation.horizons_up_to(2**18)
    moments = sgdnumerics.moments.historical_moments(running_model(point), horizons)
    return sgdnumerics.extrapolation.extrapolate(horizons, [each.mse for each in moments])


def _scaled_limit(model: HistoricalModel, power: Fraction, **variant: Any) -> Estimate:
    """The limit of t^power · a_t."""
    engine, fits = sgdnumerics.moments, sgdnumerics.extrapolation
    horizons = fits.horizons_up_to(2**18)
    moments = engine.historical_moments(model, horizons, variant=engine.Variant(**variant))
    values = [each.steps ** float(power) * each.mse for each in moments]
    alpha = model.step.alpha
    return fits.extrapolate(horizons, values, fits.power_ladder([1 - alpha, alpha]))


def noise_constant(mu: Any, D: Any, alpha: Any, sigma: Any) -> Estimate:
    return _scaled_limit(HistoricalModel(mu, sigma**2, step=StepSize(D, alpha)), alpha)


def history_constant(mu: Any, D: Any, alpha: Any, B: Any) -> Estimate:
    model, size = HistoricalModel(mu, 0, step=StepSize(D, alpha)), Fraction(math.sqrt(B))
    return _scaled_limit(model, Fraction(1), drift=(size,), drift_exponent=Fraction(1, 2))


def expected_remainders(**point: Any) -> Estimate:
    """The sum of E u_t from n to T, with the history's exact second moments."""
    total, model = 0.0, running_model(point)
    for moments in sgdnumerics.moments.historical_moments(model, range(point["n"], point["T"] + 1)):
        eta = point["D"] * moments.steps ** -float(point["alpha"])
        total += 3 * eta / point["mu"] * np.trace(moments.history) + (eta * point["sigma"]) ** 2
    return Estimate(total, _ROUNDING * total, "exact moments of the history")


@cache
def _distances(seed: int) -> np.ndarray:
    """‖e_t‖² by horizon and path, for F′(x) = x + tanh x with Laplace noise."""
    model = HistoricalModel(
        1, 1, 1, step=StepSize(1, "0.75"), history=History("running"), start=[3], noise="laplace"
    )
    simulation = sgdnumerics.simulation
    process = simulation.process_of(model, gradient=lambda e: [e[0] + sp.tanh(e[0])])
    run = simulation.simulate(process, _HORIZONS[:29], _PATHS, seed, keep=True)
    return np.array([each.last.samples[:, 0] ** 2 for each in run.snapshots])


def farthest_path(seed: int) -> Estimate:
    distances = _distances(seed)
    method = f"the largest V_t among {_PATHS} paths at t = {_HORIZONS[len(distances) - 1]}"
    return Estimate(distances[-1].max(), 0, method)


def paths_panel(seed: int) -> list[Panel]:
    distances = _distances(seed)
    times = _HORIZONS[: len(distances)]
    later = np.maximum.accumulate(distances[::-1])[::-1]
    series = [Series(f"the worst of {_PATHS} paths", times, later.max(axis=1).tolist())]
    series += [Series(f"path {k + 1}", times, later[:, k].tolist()) for k in range(3)]
    return [Panel("step t", "largest V seen from t on", series, log_x=True, log_y=True)]


def bounds_panels(
    model: HistoricalModel, first: int, bounds: dict[str, Callable[[int], float]]
) -> list[Panel]:
    """``bounds`` give decimal logarithms, since one of them is beyond floating point."""
    times = [first, *(each for each in _HORIZONS if each > first)]
    later: Sequence[int] = [*times, *(2**power for power in range(21, 39))]
    moments = sgdnumerics.moments.historical_moments(model, times)
    truth = Series("the true a_t", times, [math.log10(each.mse) for each in moments], "points")
    far = [Series(label, later, list(map(bound, later))) for label, bound in bounds.items()]
    near = [Series(each.label, times, each.y[: len(times)]) for each in far[1:]]
    return [
        Panel("step t", "log₁₀ of the mean square", [*series, truth], title, log_x=True)
        for title, series in (("With the explicit C_init", [far[0]]), ("With the true a_n", near))
    ]
