"""The deterministic weights of the limit laws, computed for real matrices and long horizons."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import lru_cache
from math import ceil
from typing import Any, TypeAlias

import mpmath as mp
import numpy as np

import sgdnumerics
from sgdcheck import GridPoint, Measure, Panel, Series
from sgdcheck.papers.score.objectives import step_at
from sgdnumerics import Estimate
from sgdnumerics.models import exact_matrix
from sgdnumerics.weights import Weights, norms, tail_sums

Reading: TypeAlias = Callable[[Weights, GridPoint], Any]

_HORIZONS = tuple(2**power for power in range(5, 17))
_CUBES = tuple(root**3 for root in (4, 6, 8, 11, 16, 23, 32, 45))
"""GridPoint α = 2/3 and whole v, a window of length v·t^α has whole ends."""

_ROUNDING = 1e-11

_weights = lru_cache(maxsize=128)(Weights)


def weights_at(at: GridPoint, horizon: int, first: int | None = None) -> Weights:
    return _weights(exact_matrix(at["H"]), step_at(at), first or at["N"], horizon)


def exponent_of(read: Reading, first: int | None = None) -> Measure:
    def measure(**at: Any) -> Estimate:
        values = [read(weights_at(at, horizon, first), at) for horizon in _HORIZONS]
        errors = [_ROUNDING * abs(value) for value in values]
        return sgdnumerics.extrapolation.growth_exponent(_HORIZONS, values, errors)

    return measure


def limit_of(read: Reading) -> Measure:
    def measure(**at: Any) -> Estimate:
        return _limit(_HORIZONS, [float(read(weights_at(at, T), at)) for T in _HORIZONS])

    return measure


def window_limit(read: Callable[[Weights, int, GridPoint], Any]) -> Measure:
    """The limit of a reading at the row of s = t − v·t^α."""

    def measure(**at: Any) -> Estimate:
        rows = (t - int(at["v"] * round(t ** float(at["alpha"]))) - at["N"] for t in _CUBES)
        values = [read(weights_at(at, t), row, at) for t, row in zip(_CUBES, rows, strict=True)]
        return _limit(_CUBES, values, sgdnumerics.extrapolation.power_ladder([1 - at["alpha"]]))

    return measure


def _limit(
    horizons: Sequence[int], values: list[Any], powers: list[Fraction] | None = None
) -> Estimate:
    errors = [_ROUNDING * np.abs(value) for value in values]
    return sgdnumerics.extrapolation.extrapolate(horizons, values, powers, errors)


def _fractions(weights: Weights) -> np.ndarray:
    """s/T in each row."""
    return weights.times / weights.horizon


def _shifted_fractions(weights: Weights, at: GridPoint) -> np.ndarray:
    return (weights.times + float(at["gamma"])) / float(weights.horizon + at["gamma"])


def _over_envelope(rows: np.ndarray, weights: Weights, at: GridPoint) -> float:
    return norms(rows / _fractions(weights) ** float(at["nu"] - 1)).max()


def _largest_head(squares: np.ndarray, weights: Weights, at: GridPoint) -> float:
    """The largest sum up to n, over (n/T)^(2ν−1)."""
    return np.max(np.cumsum(squares) / _fractions(weights)[:, 0] ** float(2 * at["nu"] - 1))


def _largest_late(rows: np.ndarray, weights: Weights, at: GridPoint) -> float:
    return norms(rows[ceil(at["epsilon"] * weights.horizon) - weights.first :]).max()


def product_and_time(at: GridPoint) -> tuple[Estimate, Estimate]:
    """The norm of the product over s < j < t, and the sum of its steps."""
    weights, row = weights_at(at, at["t"]), at["s"] - at["N"]
    norm, time = norms(weights.products[row]), weights.step_sizes[row + 1 :].sum()
    method = "the products, multiplied out"
    return Estimate(norm, _ROUNDING * norm, method), Estimate(time, _ROUNDING * time, method)


def products_over_power(weights: Weights, at: GridPoint) -> float:
    return norms(weights.products / _shifted_fractions(weights, at) ** float(at["nu"])).max()


def power_gap(weights: Weights, at: GridPoint) -> float:
    power = _shifted_fractions(weights, at) ** (float(at["c"]) * weights.curvatures)
    return norms(weights.times * (weights.products - power)).max()


def initial_norm(weights: Weights, at: GridPoint) -> Any:
    return weights.horizon ** (float(at["alpha"]) / 2) * mp.exp(weights.log_initial.max())


def damped_remainders(weights: Weights, at: GridPoint) -> float:
    """The sum over s of t^(α/2) η_s exp(−h Σ_{s<j<t} η_j) s^−α."""
    alpha, steps = float(at["alpha"]), weights.step_sizes
    damping = np.exp(-float(at["h"]) * (tail_sums(steps) - steps))
    return weights.horizon ** (alpha / 2) * np.sum(steps * damping * weights.times**-alpha)


def largest_weight(weights: Weights, at: GridPoint) -> float:
    return norms(weights.last).max()


def squared_weights(weights: Weights, at: GridPoint) -> float:
    return np.sum(norms(weights.last) ** 2)


def weights_over_envelope(weights: Weights, at: GridPoint) -> float:
    return _over_envelope(weights.last, weights, at)


def weighted_remainders(weights: Weights, at: GridPoint) -> float:
    return np.sum(norms(weights.last / weights.times))


def early_weights(weights: Weights, at: GridPoint) -> float:
    return _largest_head(norms(weights.last) ** 2, weights, at)


def profile_gap(weights: Weights, at: GridPoint) -> float:
    c = float(at["c"])
    profile = c * _fractions(weights) ** (c * weights.curvatures - 1)
    return _largest_late(weights.horizon**0.5 * weights.last - profile, weights, at)


def window_step(weights: Weights, row: int, at: GridPoint) -> float:
    return weights.horizon ** float(at["alpha"]) * weights.step_sizes[row, 0]


def window_product(weights: Weights, row: int, at: GridPoint) -> np.ndarray:
    return weights.matrix(weights.products[row])


def early_covariance(weights: Weights, row: int, at: GridPoint) -> np.ndarray:
    return weights.covariance(weights.last[: row + 1], np.array(at["S"], dtype=float))


def summed_over_envelope(weights: Weights, at: GridPoint) -> float:
    return _over_envelope(weights.summed, weights, at)


def summed_remainders(weights: Weights, at: GridPoint) -> float:
    return np.sum(norms(weights.summed / weights.times)) / weights.horizon**0.5


def kernel_norm(**at: Any) -> Estimate:
    value = norms(weights_at(at, at["T"], 1).kernel[int(at["u"] * at["T"]) - 1])
    return Estimate(value, _ROUNDING * value, "Gauss–Legendre quadrature of the inner integral")


def kernel_covariance(at: GridPoint) -> Estimate:
    """A Riemann sum of a function like u^p near 0 errs by T^(−1−p) as well as by whole powers."""
    every = [weights_at(at, horizon, 1) for horizon in _HORIZONS]
    noise = np.array(at["S"], dtype=float)
    values = [each.covariance(each.kernel, noise) / each.horizon for each in every]
    rates = every[0].curvatures * float(at["c"])
    slow, fast = (Fraction(rate).limit_denominator(1000) for rate in rates)
    starts = [0, slow, fast, 2 * slow - 1, slow + fast - 1, 2 * fast - 1]
    return _limit(_HORIZONS, values, sgdnumerics.extrapolation.power_ladder([1], starts))


def summed_initial(weights: Weights, at: GridPoint) -> float:
    """The norm of the sum of P_{N,t−1} over N ≤ t ≤ T, over √T."""
    step = weights.step_sizes[0]
    later = weights.summed[0] / step * (1 - step * weights.curvatures)
    return norms(1 + later) / weights.horizon**0.5


def early_summed(weights: Weights, at: GridPoint) -> float:
    squares = norms(weights.summed) ** 2 + norms(weights.kernel) ** 2
    return _largest_head(squares / weights.horizon, weights, at)


def kernel_gap(weights: Weights, at: GridPoint) -> float:
    return _largest_late(weights.summed - weights.kernel, weights, at)


def mean_square_gap(weights: Weights, at: GridPoint) -> float:
    return np.sum(norms(weights.summed - weights.kernel) ** 2) / weights.horizon


def largest_kernel(weights: Weights, at: GridPoint) -> float:
    return norms(weights.kernel).max() / weights.horizon**0.5


def kernel_squares(weights: Weights, at: GridPoint) -> float:
    return np.sum(norms(weights.kernel) ** 2) / weights.horizon


def kernel_panel(title: str, at: GridPoint) -> Panel:
    """In the direction of least curvature."""
    fine = weights_at(at, 200, 1)
    series = [Series("K_c(u)", list(_fractions(fine)[:, 0]), list(fine.kernel[:, 0]))]
    for horizon in (25, 400):
        weights, rows = weights_at(at, horizon), slice(None, None, horizon // 25)
        times, sizes = (list(each[rows, 0]) for each in (_fractions(weights), weights.summed))
        series.append(Series(f"B at T = {horizon}", times, sizes, "points"))
    return Panel("u = s/T", "weight of the noise at step s", series, title)
