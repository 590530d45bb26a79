"""Cumulative errors of histories that repeat one innovation, and of the running average."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import sympy as sp

import sgdnumerics
from sgdcheck import Panel, Series
from sgdcheck.papers.history.notation import T, t
from sgdnumerics import Estimate, HistoricalModel, History, StepSize

LONGEST = 2**18


def _variances(weight: Callable[[np.ndarray], np.ndarray], horizons: Sequence[int]) -> list[float]:
    """Var B_T for b_t = weight(t) · U."""
    weights = weight(np.arange(1.0, horizons[-1] + 1))
    return [float(weights[:horizon].sum() ** 2 / horizon) for horizon in horizons]


def _power(beta: Any) -> Callable[[np.ndarray], np.ndarray]:
    return lambda times: times ** (-float(beta) / 2)


def _wavy(times: np.ndarray) -> np.ndarray:
    return (1 + np.sin(np.log(times))) / np.sqrt(times)


def _wave(horizon: Any) -> Any:
    return (horizon**1j / (0.5 + 1j)).imag


def _doubling(weight: Callable[[np.ndarray], np.ndarray]) -> tuple[list[int], list[float]]:
    horizons = sgdnumerics.extrapolation.horizons_up_to(LONGEST)
    return horizons, _variances(weight, horizons)


def root_mean_square(history: str, B: Any, beta: Any, T: int) -> Estimate:
    if history == "running":
        innovations = np.array([[1, 2], [2, 4]], dtype=object) * B / 5
        model = HistoricalModel(
            np.eye(2), np.eye(2), innovations, step=StepSize(1, 1), history=History("running")
        )
        variant = sgdnumerics.moments.Variant(sums=True)
        (moments,) = sgdnumerics.moments.historical_moments(model, [T], variant=variant)
        variance = np.trace(moments.history_sum)
    else:
        variance = float(B) * _variances(_power(beta), [T])[0]
    return Estimate(np.sqrt(variance), 1e-12 * np.sqrt(variance), "exact moments")


def covariance_growth(beta: Any) -> Estimate:
    if beta != 2:
        return sgdnumerics.extrapolation.growth_exponent(*_doubling(_power(beta)))
    # The squared logarithm hides the exponent until far beyond any horizon that can be added up.
    return sgdnumerics.formulas.growth(sp.Sum(1 / t, (t, 1, T)) ** 2 / T, T)


def variance_limit(beta: Any) -> Estimate:
    return sgdnumerics.extrapolation.extrapolate(*_doubling(_power(beta)))


def wavy_centre() -> Estimate:
    """The limit of the normalised sum less Im(T^i / (1/2 + i))."""
    horizons, variances = _doubling(_wavy)
    waves = _wave(np.array(horizons))
    return sgdnumerics.extrapolation.extrapolate(horizons, list(np.sqrt(variances) - waves))


def wavy_swing() -> Estimate:
    """Rounding a horizon moves the wave by less than its inverse."""
    troughs, crests = _wave(np.floor(np.exp(np.pi * np.arange(4, 8)))).reshape(2, 2).T
    before, last = crests - troughs
    return Estimate(last, abs(last - before) + np.exp(-6 * np.pi), "complex powers, at k = 2 and 3")


def wavy_growth() -> Estimate:
    """Twice the exponent of the variance's root, which has fewer waves to fit."""
    horizons, variances = _doubling(_wavy)
    root = sgdnumerics.extrapolation.growth_exponent(horizons, list(np.sqrt(variances)))
    return Estimate(2 * root.value, 2 * root.error, root.method)


def classification_panels() -> list[Panel]:
    horizons = sorted({round(each) for each in np.geomspace(1, 10**6, 120)})
    weights = {
        "β = 0.7: diverges": _power(0.7),
        "β = 1: tends to 4": _power(1),
        "β = 1: oscillates": _wavy,
        "β = 1.5: vanishes": _power(1.5),
    }
    series = [Series(name, horizons, _variances(each, horizons)) for name, each in weights.items()]
    return [Panel("T", "variance of the cumulative error", series, log_x=True, log_y=True)]
