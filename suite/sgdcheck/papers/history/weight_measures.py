"""The weights of the recursive average, computed one by one from its gains."""

from collections.abc import Callable
from fractions import Fraction
from functools import cache
from typing import Any

import numpy as np
from numpy.polynomial.legendre import leggauss

from sgdnumerics import Estimate, History, history_weights
from sgdnumerics.extrapolation import extrapolate, growth_exponent, horizons_up_to, power_ladder

HORIZONS = horizons_up_to(2**14, first=2**5)
_FINEST_PANEL = 16
_DEEPEST = 2**13
"""Of log(1/x). At c = 0.51 the square of the kernel still has weight at x = e^−1000."""


@cache
def retained(c: Any, t: int) -> np.ndarray:
    return history_weights.retained(History("recursive", c=c), t)


@cache
def weights(c: Any, t: int) -> np.ndarray:
    return history_weights.weights(History("recursive", c=c), t)


@cache
def totals(c: Any, T: int) -> np.ndarray:
    return history_weights.total_weights(History("recursive", c=c), T)


def sources(t: int) -> np.ndarray:
    return np.arange(1.0, t + 1)


def _rounding(values: list[float]) -> list[float]:
    """The errors of the factors of a long product add up like a random walk."""
    return [2.0**-50 * T**0.5 * abs(value) for T, value in zip(HORIZONS, values, strict=True)]


def exponent_of(terms: Callable[[int], Any]) -> Estimate:
    """The growth in the horizon of the largest |term|."""
    values = [float(np.max(np.abs(terms(T)))) for T in HORIZONS]
    return growth_exponent(HORIZONS, values, _rounding(values))


def limit_of(value: Callable[[int], float], *starts: Any) -> Estimate:
    """The limit of a sequence that expands in the powers start, start + 1, … of 1/T."""
    values = [float(value(T)) for T in HORIZONS]
    return extrapolate(HORIZONS, values, power_ladder([1], starts), _rounding(values))


def product_ratios(c: Any, m: int, t: int) -> np.ndarray:
    """P_{t,s} (t/s)^c for s = m … t."""
    return retained(c, t)[m:] * (t / sources(t)[m - 1 :]) ** float(c)


def logarithm_error(c: Any, m: int) -> Estimate:
    return exponent_of(lambda t: sources(t)[m - 1 :] * np.log(product_ratios(c, m, t)))


def product_error(c: Any, m: int) -> Estimate:
    return exponent_of(lambda t: sources(t)[m - 1 :] * (product_ratios(c, m, t) - 1))


def scaled_weight(c: Any) -> Estimate:
    return exponent_of(lambda t: sources(t) ** float(1 - c) * weights(c, t))


def start_left(c: Any) -> Estimate:
    return exponent_of(lambda t: retained(c, t)[0])


def start_left_squared(c: Any) -> Estimate:
    return limit_of(lambda t: t * retained(c, t)[0] ** 2, 2 * c - 1)


def _start_summed(c: Any, T: int) -> float:
    return float(np.cumprod(1 - float(c) / sources(T)).sum() / T**0.5)


def start_sum_rate(c: Any) -> Estimate:
    return exponent_of(lambda T: _start_summed(c, T))


def start_sum_squared(c: Any) -> Estimate:
    return limit_of(lambda T: _start_summed(c, T) ** 2, 1, c, 2 * c - 1)


def late_variance(c: Any, epsilon: Any) -> Estimate:
    return limit_of(lambda t: t * (weights(c, t)[int(epsilon * t) - 1 :] ** 2).sum(), 0)


def early_variance(c: Any) -> Estimate:
    return exponent_of(lambda t: np.cumsum(weights(c, t) ** 2) * sources(t) ** float(1 - 2 * c))


def scaled_total(c: Any) -> Estimate:
    return exponent_of(lambda T: sources(T) ** float(1 - c) * totals(c, T))


def largest_total(c: Any) -> Estimate:
    return exponent_of(lambda T: totals(c, T))


def spread_rate(c: Any) -> Estimate:
    return exponent_of(lambda T: totals(c, T) / T**0.5)


def spread(c: Any = 1) -> Estimate:
    half = Fraction(1, 2)
    return limit_of(lambda T: np.abs(totals(c, T)).max() / T**0.5, half, c - half)


def kernel_gap(c: Any, epsilon: Any) -> Estimate:
    """The largest gap to the limit kernel over s ≥ εT."""

    def gap(T: int) -> float:
        first = int(epsilon * T)
        late = sources(T)[first - 1 :]
        # The integral over [s/T, 1], added up cell by cell from the right.
        nodes, shares = leggauss(8)
        cells = (late[:-1, None] + (nodes + 1) / 2) ** -float(c) @ shares / 2
        kernel = float(c) * late ** float(c - 1) * np.append(np.cumsum(cells[::-1])[::-1], 0)
        return float(np.abs(totals(c, T)[first - 1 :] - kernel).max())

    return limit_of(gap, 0)


def early_totals(c: Any) -> Estimate:
    power = float(min(1, 2 * c - 1))
    return exponent_of(lambda T: np.cumsum(totals(c, T) ** 2) / sources(T) ** power)


def early_running_totals(epsilon: Any) -> Estimate:
    """The powers are repeated, for their products with logarithms."""
    return limit_of(lambda T: (totals(1, T)[: int(epsilon * T)] ** 2).sum() / T, 0, 0)


def mean_total(c: Any) -> Estimate:
    return limit_of(lambda T: totals(c, T).mean(), 0, c)


def mean_square_total(c: Any) -> Estimate:
    return limit_of(lambda T: (totals(c, T) ** 2).mean(), 0, c, 2 * c - 1)


def _unit_rule(order: int) -> tuple[np.ndarray, np.ndarray]:
    """Gauss's rule on [0, 1], in panels that halve towards both ends."""
    near = 2.0 ** np.arange(-_FINEST_PANEL, 0)
    edges = np.concatenate([[0], near, 1 - near[-2::-1], [1]])
    nodes, shares = leggauss(order)
    widths = np.diff(edges)[:, None]
    return (edges[:-1, None] + widths * (nodes + 1) / 2).ravel(), (widths * shares / 2).ravel()


def _kernel(c: Any, depths: np.ndarray, damping: float, order: int) -> np.ndarray:
    """x^damping · c·x^(c−1) ∫_x^1 v^−c dv at x = e^−depth, by quadrature in log(v/x)."""
    nodes, shares = _unit_rule(order)
    return float(c) * depths * (np.exp(np.outer(depths, float(1 - c) * nodes - damping)) @ shares)


def kernel_moment(c: Any, power: int) -> Estimate:
    """The integral of a power of the limit kernel, by quadrature in log(1/x)."""

    def parts(order: int) -> np.ndarray:
        nodes, shares = _unit_rule(order)
        return _DEEPEST * shares * _kernel(c, _DEEPEST * nodes, 1 / power, order) ** power

    coarse, fine = parts(12), parts(16)
    value, far_half = fine.sum(), fine[len(fine) // 2 :].sum()
    error = abs(value - coarse.sum()) + far_half + 2.0**-44 * value
    return Estimate(value, error, "nested Gauss quadrature, checked against a lower order")
