"""The polynomial gain, from its table of weights at short horizons and exact moments at long."""

from fractions import Fraction
from functools import cache
from typing import Any

import numpy as np

import sgdnumerics
from sgdcheck import Panel, Series
from sgdcheck.papers.history import weight_notation as said
from sgdcheck.papers.history.averaging_notation import b, epsilon, mean_square
from sgdcheck.papers.history.linearisation_measures import rounded
from sgdcheck.papers.history.notation import T as horizon
from sgdcheck.papers.history.notation import t as time
from sgdnumerics import Estimate, HistoricalModel, History, StepSize
from sgdnumerics.history_weights import gains, total_weights, weights

LONGEST = 2**19


def _gain(a: Any, rho: Any) -> History:
    return History("polynomial", a=a, rho=rho)


def weight_table(history: History, T: int) -> np.ndarray:
    """Row t holds the weights of b_t, found by running the recursion on unit innovations."""
    uptake = gains(history, T)
    rows = np.diag(uptake)
    for t in range(1, T):
        rows[t] += (1 - uptake[t]) * rows[t - 1]
    return rows


def one_weight(a: Any, rho: Any, t: int, s: int) -> Estimate:
    return rounded(weight_table(_gain(a, rho), t)[-1, s - 1])


def row(a: Any, rho: Any, t: int) -> dict:
    last = weight_table(_gain(a, rho), t)[-1]
    return {said.GAIN.row_sum: rounded(last.sum()), said.GAIN.row_squares: rounded(last @ last)}


def columns(a: Any, rho: Any, T: int) -> dict:
    table = weight_table(_gain(a, rho), T)
    totals = table.sum(axis=0)
    return {
        said.GAIN.largest: rounded(np.abs(totals).max()),
        said.GAIN.total: rounded(totals.sum()),
        said.GAIN.squares: rounded(totals @ totals),
        said.weight_overlap: rounded(totals @ table[-1]),
        said.GAIN.mean_of_squares: rounded(np.mean(totals**2)),
        said.GAIN.flatness: rounded(np.mean((totals - 1) ** 2)),
    }


def _path(history: History, steps: int, seed: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """ε_1 … ε_steps and b_0 … b_steps along one path, as columns, with d_1 … d_steps."""
    draws = np.random.default_rng(seed).laplace(size=(steps, 2))
    histories = np.vstack([np.zeros(2), weight_table(history, steps) @ draws])
    return draws[..., None], histories[..., None], 1 / gains(history, steps) - 1


def last_step(a: Any, rho: Any, t: int, seed: int) -> dict:
    draws, histories, delays = _path(_gain(a, rho), t, seed)
    values = {
        said.GAIN.weighted(time): np.tensordot(weights(_gain(a, rho), t), draws, 1),
        said.GAIN.weighted(time - 1): histories[-2],
        b(time): histories[-1],
        b(time - 1): histories[-2],
        epsilon(time): draws[-1],
        said.gamma(time): gains(_gain(a, rho), t)[-1],
        said.delay(time): delays[-1],
    }
    return {term: rounded(value) for term, value in values.items()}


def path_sums(a: Any, rho: Any, T: int, seed: int) -> dict:
    draws, histories, delays = _path(_gain(a, rho), T, seed)
    values = {
        said.lag: (histories[1:] - draws).sum(axis=0),
        said.lag_increments: np.tensordot(np.diff(delays), histories[1:-1], 1),
        said.lag_by_source: np.tensordot(total_weights(_gain(a, rho), T) - 1, draws, 1),
        b(horizon): histories[-1],
        said.delay(horizon): delays[-1],
    }
    return {term: rounded(value) for term, value in values.items()}


def history_size(Q: Any, a: Any, rho: Any, t: int) -> dict:
    one = np.eye(len(Q))
    model = HistoricalModel(one, one, Q, step=StepSize(1, 1), history=_gain(a, rho))
    (found,) = sgdnumerics.moments.historical_moments(model, [t])
    return {mean_square(b(time)): rounded(np.trace(found.history))} | row(a, rho, t)


def lag_size(Q: Any, a: Any, rho: Any, T: int) -> dict:
    """E‖Σ (b_t − ε_t)‖²/T, from the covariances of all pairs of its terms."""
    lags = weight_table(_gain(a, rho), T) - np.eye(T)
    size = (lags @ lags.T).sum() * float(np.trace(Q)) / T
    flatness = np.mean((total_weights(_gain(a, rho), T) - 1) ** 2)
    return {said.any_lag_size: rounded(size), said.any_flatness: rounded(flatness)}


@cache
def moments(a: Any, rho: Fraction, last: int = LONGEST) -> tuple[list[int], Any, Any]:
    """Horizons, with v and Φ at each. Φ is the variance of Σ (b_t − ε_t), so nothing cancels."""
    engine = sgdnumerics.moments
    gain = engine.PowerLaw(rho, 1)
    # The state is (b_t, Σ_{s≤t} (b_s − ε_s)).
    recursion = engine.LinearRecursion(
        change={gain: [[-a, 0], [-a, 0]], engine.CONSTANT: [[0, 0], [1, 0]]},
        loading={gain: [[a], [a]], engine.CONSTANT: [[0], [-1]]},
        noise_covariance=[[1]],
        start=[0, 0],
        start_covariance=[[1, 0], [0, 0]],
    )
    horizons = [last >> halvings for halvings in range(last.bit_length() - 1)][::-1]
    found = [each.second for each in engine.propagate(recursion, horizons)]
    variances, lags = np.array([np.diag(each) for each in found]).T
    return horizons, variances, lags / horizons


def variance_growth(a: Any, rho: Any) -> Estimate:
    horizons, variances, _ = moments(a, rho)
    return sgdnumerics.extrapolation.growth_exponent(horizons, list(variances))


def flatness_growth(a: Any, rho: Any) -> Estimate:
    horizons, _, flatness = moments(a, rho)
    return sgdnumerics.extrapolation.growth_exponent(horizons, list(flatness))


def _limit(horizons: list[int], values: np.ndarray, rho: Fraction, *starts: Any) -> Estimate:
    powers = sgdnumerics.extrapolation.power_ladder([1 - rho, rho], [0, *starts])
    return sgdnumerics.extrapolation.extrapolate(horizons, list(values), powers)


def variance_constant(a: Any, rho: Any) -> Estimate:
    horizons, variances, _ = moments(a, rho)
    return _limit(horizons, variances * np.power(horizons, float(rho)), rho)


def flatness_limit(a: Any, rho: Any) -> Estimate:
    horizons, _, flatness = moments(a, rho)
    return _limit(horizons, flatness, rho, 1)


@cache
def mean_of_squares_limit(a: Any, rho: Any) -> Estimate:
    horizons = sgdnumerics.extrapolation.horizons_up_to(2**16)
    means = [np.mean(total_weights(_gain(a, rho), T) ** 2) for T in horizons]
    return _limit(horizons, np.array(means), rho, 1)


def flatness_constant(a: Any, rho: Any) -> Estimate:
    horizons, _, flatness = moments(a, rho)
    return _limit(horizons, flatness * np.power(horizons, float(1 - rho)), rho, rho)


def flatness_correction(a: Any, rho: Any) -> Estimate:
    """The coefficient of T^(2ρ−2) in Φ. Differences remove the first term, whatever its size."""
    horizons, _, flatness = moments(a, rho)
    scales = np.power(horizons, float(rho - 1))
    quotients = np.diff(flatness / scales) / np.diff(scales)
    return _limit(horizons[1:], quotients, rho, 2 * rho - 1)


def peak_limit(a: Any, rho: Any) -> Estimate:
    horizons = sgdnumerics.extrapolation.horizons_up_to(2**14)
    values = [np.abs(total_weights(_gain(a, rho), T)).max() / T**0.5 for T in horizons]
    return sgdnumerics.extrapolation.extrapolate(horizons, values)


def average_covariance(
    H: Any, S: Any, Q: Any, D: Any, alpha: Any, a: Any, rho: Any, seed: int, effort: float
) -> Estimate:
    model = HistoricalModel(
        H, S, Q, step=StepSize(D, alpha), history=_gain(a, rho), noise="laplace"
    )
    return sgdnumerics.links.average_covariance(model, seed, effort, normal=True)


def flatness_panels() -> list[Panel]:
    curves, shapes, steps = [], [], 10**4
    places = list(np.arange(50, steps + 1, 50) / steps)
    for rho in ("0.51", "0.75", "0.9", "1"):
        name = "running average" if rho == "1" else f"ρ = {rho}"
        horizons, _, flatness = moments(1, Fraction(rho))
        curves.append(Series(name, horizons, list(flatness)))
        shapes.append(Series(name, places, list(total_weights(_gain(1, rho), steps)[49::50])))
    return [
        Panel("T", "flatness Φ", curves, log_x=True, log_y=True),
        Panel(f"s/T, at T = {steps:,}", "cumulative weight k", shapes),
    ]


def window_sum(a: Any, rho: Fraction) -> Estimate:
    """At horizons where t^ρ is whole, so that its rounding adds no ripple."""
    roots = sgdnumerics.extrapolation.horizons_up_to(2**9)
    ends = [(root**rho.denominator, root**rho.numerator) for root in roots]
    sums = [
        float(a) * np.sum((t - np.arange(length, dtype=float)) ** -float(rho)) for t, length in ends
    ]
    return _limit([t for t, _ in ends], np.array(sums), rho)
