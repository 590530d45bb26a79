"""The scalar recursion u⁺ = (1 − A/h + B/h²)u + D/h², multiplied out with equality."""

from typing import Any

import numpy as np

import sgdnumerics
from sgdcheck import GridPoint
from sgdnumerics import Estimate

_HORIZONS = [2**power for power in range(5, 18)]


def _products(at: GridPoint) -> tuple[np.ndarray, np.ndarray]:
    """h_t, and the product of the q_j over N ≤ j < t, from t = N on."""
    h = np.arange(at["N"], _HORIZONS[-1] + 1) + float(at["gamma"])
    factors = 1 - float(at["A"]) / h + float(at["B"]) / h**2
    return h, np.cumprod(np.concatenate([[1], factors[:-1]]))


def _exponent(values: np.ndarray, at: GridPoint) -> Estimate:
    seen = [values[horizon - at["N"]] for horizon in _HORIZONS]
    errors = [1e-11 * each for each in seen]
    return sgdnumerics.extrapolation.growth_exponent(_HORIZONS, seen, errors)


def product_over_power(**at: Any) -> Estimate:
    h, products = _products(at)
    scaled = products * h ** float(at["A"])
    return _exponent(scaled / np.minimum.accumulate(scaled), at)


def solution_over_bound(**at: Any) -> Estimate:
    """From u_N = 1. The bound's sum is empty at t = N."""
    (h, products), A = _products(at), float(at["A"])
    solution = products[1:] * (1 + np.cumsum(float(at["D"]) / h[:-1] ** 2 / products[1:]))
    ratios = solution * h[1:] ** A / np.cumsum(h[:-1] ** (A - 2))
    return _exponent(np.concatenate([[np.nan], ratios]), at)
