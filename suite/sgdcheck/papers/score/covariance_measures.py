"""The limit covariances as integrals of matrix exponentials, and as limits of real runs."""

import math
from collections.abc import Callable
from fractions import Fraction
from typing import Any

import numpy as np

import sgdnumerics
from sgdcheck import GridPoint, Measure, Panel, Series
from sgdnumerics import Estimate, HistoricalModel, History, StepSize
from sgdnumerics.updates import remember

_PANELS = np.concatenate([[0], 2.0 ** np.arange(-6, 13)])
"""The slowest integrand on the grids, e^(−v/50), is below 1e-35 at the last edge."""

_TERMS = 30


def _matrices(at: GridPoint) -> tuple[np.ndarray, np.ndarray, float]:
    return np.array(at["H"], dtype=float), np.array(at["S"], dtype=float), float(at["c"])


def _exponentials(rate: np.ndarray, times: np.ndarray) -> np.ndarray:
    """exp(−v·rate) on each panel: a series on the first two, then squares of the panel before."""
    powers = [np.linalg.matrix_power(-rate, n) / math.factorial(n) for n in range(_TERMS)]
    panels = list(np.tensordot(times[:2, :, None] ** np.arange(_TERMS), powers, 1))
    for _ in times[2:]:
        panels.append(panels[-1] @ panels[-1])
    return np.concatenate(panels)


def _gram_integral(weights: Callable[[np.ndarray], np.ndarray], S: np.ndarray) -> Estimate:
    """∫ W(v) S W(v)ᵀ over v > 0."""

    def rule(count: int) -> np.ndarray:
        nodes, masses = np.polynomial.legendre.leggauss(count)
        radii = np.diff(_PANELS)[:, None] / 2
        W = weights(_PANELS[:-1, None] + radii * (1 + nodes))
        return np.einsum("v,vij,jk,vlk->il", (radii * masses).ravel(), W, S, W)

    return sgdnumerics.gaussians.refined(rule, (12, 16, 24), tolerance=1e-10)


def slow_integral(**at: Any) -> Estimate:
    H, S, c = _matrices(at)
    return _gram_integral(lambda v: _exponentials(H, v), c * S)


def critical_integral(**at: Any) -> Estimate:
    """GridPoint u = e^−v, the weight c·u^(cH − I) times the root of the Jacobian u."""
    H, S, c = _matrices(at)
    return _gram_integral(lambda v: c * _exponentials(c * H - np.eye(len(H)) / 2, v), S)


def kernel_integral(**at: Any) -> Estimate:
    """The kernel's inner integral is a corner of a block exponential, also where ch = 1."""
    H, S, c = _matrices(at)
    size, identity = len(H), np.eye(len(H))
    rate = np.block([[c * H - identity / 2, -identity], [0 * identity, identity / 2]])
    return _gram_integral(lambda v: c * _exponentials(rate, v)[:, :size, size:], S)


def additive_model(at: GridPoint) -> HistoricalModel:
    step = StepSize(at["c"], at.get("alpha", 1), at.get("gamma", 0))
    return HistoricalModel(at["H"], at["S"], step=step, noise="laplace")


def last_iterate(seed: int, effort: float, **at: Any) -> Estimate:
    return sgdnumerics.links.last_iterate_covariance(additive_model(at), seed, effort)


def average(seed: int, effort: float, **at: Any) -> Estimate:
    return sgdnumerics.links.average_covariance(additive_model(at), seed, effort)


def entry(of: Callable[..., Estimate], between: str = "xy") -> Measure:
    """A measured matrix between two of the grid's vectors."""

    def measure(**at: Any) -> Estimate:
        matrix, (x, y) = of(**at), (np.array(at[name], dtype=float) for name in between)
        return Estimate(x @ matrix.value @ y, abs(x) @ matrix.error @ abs(y), matrix.method)

    return measure


def remembered(c: Fraction, t: int, b: Fraction, epsilon: Fraction) -> Estimate:
    return Estimate(remember(b, Fraction(c, t), epsilon), 0, "the simulator's own update")


def _history_limit(c: Fraction, read: Callable[[Any], np.ndarray]) -> Estimate:
    """The history forgets its start like T^−c, whatever the steps of θ."""
    model = HistoricalModel(1, 0, 1, step=StepSize(1, "3/4"), history=History("recursive", c))
    powers = sgdnumerics.extrapolation.power_ladder([1], [0, c, 2 * c - 1])
    moments = sgdnumerics.moments
    return moments.model_limit(model, read, powers, moments.Variant(sums=True))


def history_variance(c: Fraction) -> Estimate:
    return _history_limit(c, lambda moments: moments.steps * moments.history)


def history_sum_variance(c: Fraction) -> Estimate:
    return _history_limit(c, lambda moments: moments.history_sum)


def scaled_variance(c: Fraction, h: Fraction, s: Fraction) -> Estimate:
    """The limit of t·E e_t² on the line. No expansion is assumed, as there may be no limit."""
    horizons = sgdnumerics.extrapolation.horizons_up_to(2**16, 4)
    model = additive_model({"H": h, "S": s, "c": c})
    found = sgdnumerics.exact.exact_moments(model, horizons)
    return sgdnumerics.extrapolation.extrapolate(horizons, [x.steps * x.mse for x in found])


def ellipses(at: GridPoint) -> Panel:
    circle = np.exp(2j * np.pi * np.linspace(0, 1, 81))
    critical, slow = additive_model(at), additive_model({**at, "alpha": "2/3", "c": 1})
    series, limit_of = [], sgdnumerics.links.extrapolated_limit
    for label, limit in [
        ("last iterate, α = 1", limit_of(critical, "last")),
        ("average, α = 1", limit_of(critical, "average")),
        ("average, α < 1", limit_of(slow, "average")),
    ]:
        x, y = np.linalg.cholesky(np.array(limit.value, dtype=float)) @ [circle.real, circle.imag]
        series.append(Series(label, x, y))
    title = f"c = {float(at['c']):g}"
    return Panel("first coordinate", "second coordinate", series, title, equal_axes=True)
