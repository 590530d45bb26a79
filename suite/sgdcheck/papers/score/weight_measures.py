"""The deterministic weights of the limit laws, computed for real matrices and long horizons."""

from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from functools import lru_cache
from math import floor
from typing import Any, TypeAlias

import mpmath as mp
import numpy as np

import sgdnumerics
from sgdcheck.claims import Measure
from sgdcheck.plots import Panel, Series
from sgdnumerics.estimates import Estimate
from sgdnumerics.models import StepSize, exact_matrix
from sgdnumerics.weights import Weights, norms, tail_sums

At: TypeAlias = Mapping[str, Any]
Reading: TypeAlias = Callable[[Weights, At], Any]

_HORIZONS = tuple(2**power for power in range(5, 17))
_CUBES = tuple(root**3 for root in (4, 6, 8, 11, 16, 23, 32, 45))
"""At α = 2/3 and whole c, a window of whole length in the rescaled time has whole ends."""

_ROUNDING = 1e-11

_weights = lru_cache(maxsize=64)(Weights)


def weights_at(at: At, horizon: int, first: int | None = None) -> Weights:
    step = StepSize(at["c"], at["alpha"], at["gamma"])
    return _weights(exact_matrix(at["H"]), step, first or at["N"], horizon)


def at_horizon(name: str, read: Reading, first: int | None = None) -> Measure:
    """A reading of the weights, at the horizon that the grid calls ``name``."""

    def measure(**at: Any) -> Estimate:
        value = read(weights_at(at, at[name], first), at)
        return Estimate(value, _ROUNDING * np.abs(value), "the products, multiplied out")

    return measure


def exponent_of(read: Reading) -> Measure:
    def measure(**at: Any) -> Estimate:
        values = [read(weights_at(at, horizon), at) for horizon in _HORIZONS]
        errors = [_ROUNDING * abs(value) for value in values]
        return sgdnumerics.extrapolation.growth_exponent(_HORIZONS, values, errors)

    return measure


def limit_of(
    read: Reading,
    powers: Callable[[At], Sequence[Fraction]] | None = None,
    horizons: Sequence[int] = _HORIZONS,
    first: int | None = None,
) -> Measure:
    def measure(**at: Any) -> Estimate:
        values = [read(weights_at(at, horizon, first), at) for horizon in horizons]
        errors = [_ROUNDING * np.abs(value) for value in values]
        return sgdnumerics.extrapolation.extrapolate(
            horizons, values, powers and powers(at), errors
        )

    return measure


def window_limit(read: Reading) -> Measure:
    return limit_of(read, lambda at: _ladder([1 - at["alpha"]]), _CUBES)


def whole_powers(at: At) -> list[Fraction]:
    return _ladder([1])


def kernel_powers(at: At) -> list[Fraction]:
    """A Riemann sum of a function like u^p near 0 errs by T^(−1−p) as well as by whole powers."""
    slow, fast = (
        Fraction(x).limit_denominator(1000) for x in weights_at(at, 64).curvatures * float(at["c"])
    )
    return _ladder([1], [0, slow, fast, 2 * slow - 1, slow + fast - 1, 2 * fast - 1])


def _ladder(*arguments: Any) -> list[Fraction]:
    return sgdnumerics.extrapolation.power_ladder(*arguments)


def _row(weights: Weights, time: Any) -> int:
    return floor(time) - weights.first


def _window_start(weights: Weights, length: Fraction) -> int:
    return weights.horizon - floor(length * round(weights.horizon ** (1 / 3)) ** 2)


def product_norm(weights: Weights, at: At) -> float:
    return norms(weights.products[_row(weights, at["s"])])


def power_gap(weights: Weights, at: At) -> float:
    ratio = float((at["s"] + at["gamma"]) / Fraction(weights.horizon + at["gamma"]))
    power = ratio ** (float(at["c"]) * weights.curvatures)
    return norms(weights.products[_row(weights, at["s"])] - power)


def initial_norm(weights: Weights, at: At) -> Any:
    return weights.horizon ** (float(at["alpha"]) / 2) * mp.exp(weights.log_initial.max())


def damped_remainders(weights: Weights, at: At) -> float:
    """The sum over s of t^(α/2) η_s exp(−h Σ_{s<j<t} η_j) s^−α."""
    alpha, steps = float(at["alpha"]), weights.step_sizes
    damping = np.exp(-float(at["h"]) * (tail_sums(steps) - steps))
    return weights.horizon ** (alpha / 2) * np.sum(steps * damping * weights.times**-alpha)


def last_norm(weights: Weights, at: At) -> float:
    return norms(weights.last[_row(weights, at["s"])])


def last_squares(weights: Weights, at: At) -> float:
    return np.sum(norms(weights.last[: _row(weights, at.get("n", weights.horizon)) + 1]) ** 2)


def window_product(weights: Weights, at: At) -> np.ndarray:
    return weights.matrix(weights.products[_row(weights, _window_start(weights, at["v"]))])


def early_covariance(weights: Weights, at: At) -> np.ndarray:
    early = weights.last[: _row(weights, _window_start(weights, at["v"])) + 1]
    return weights.covariance(early, np.array(at["S"], dtype=float))


def scaled_last_weight(weights: Weights, at: At) -> np.ndarray:
    row = weights.last[_row(weights, at["u"] * weights.horizon)]
    return weights.horizon**0.5 * weights.matrix(row)


def summed_weight(weights: Weights, at: At) -> np.ndarray:
    return weights.matrix(weights.summed[_row(weights, at["u"] * weights.horizon)])


def summed_norm(weights: Weights, at: At) -> float:
    return norms(weights.summed[_row(weights, at["s"])])


def kernel_norm(weights: Weights, at: At) -> float:
    return norms(weights.kernel[_row(weights, at["u"] * weights.horizon)])


def summed_initial(weights: Weights, at: At) -> float:
    """The norm of the sum of P_{N,t−1} over N < t ≤ T, over √T."""
    steps = weights.step_sizes[0]
    return (
        norms(weights.summed[0] / steps * (1 - steps * weights.curvatures)) / weights.horizon**0.5
    )


def early_squares(weights: Weights, at: At) -> float:
    rows = slice(_row(weights, at["n"]) + 1)
    return (
        np.sum(norms(weights.summed[rows]) ** 2 + norms(weights.kernel[rows]) ** 2)
        / weights.horizon
    )


def kernel_squares(weights: Weights, at: At) -> float:
    return np.sum(norms(weights.kernel) ** 2) / weights.horizon


def largest_gap(weights: Weights, at: At) -> float:
    late = _row(weights, at["epsilon"] * weights.horizon)
    return norms(weights.summed - weights.kernel)[late:].max()


def mean_square_gap(weights: Weights, at: At) -> float:
    return np.sum(norms(weights.summed - weights.kernel) ** 2) / weights.horizon


def kernel_covariance(weights: Weights, at: At) -> np.ndarray:
    return weights.covariance(weights.kernel, np.array(at["S"], dtype=float)) / weights.horizon


def kernel_panel(title: str, at: At) -> Panel:
    """In the direction of least curvature."""
    fine = weights_at(at, 200, 1)
    series = [Series("K_c(u)", fine.times[:, 0] / fine.horizon, fine.kernel[:, 0])]
    for horizon in (25, 400):
        weights, rows = weights_at(at, horizon), slice(None, None, horizon // 25)
        times = weights.times[rows, 0] / horizon
        series.append(Series(f"B at T = {horizon}", times, weights.summed[rows, 0], "points"))
    return Panel("u = s/T", "weight of the noise at step s", series, title)
