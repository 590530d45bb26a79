"""Corrected-score SGD on real objectives in the plane.

The score is g(θ; z) = (1 + κ(z² − 1))∇F(θ) + λzv, with Z standard normal and Ω = 9/16.
κ and λ make the noise of the corrected score exactly σ² + ρ‖∇F‖².
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

import numpy as np
import sympy as sp
from numpy.polynomial.hermite_e import hermegauss

import sgdnumerics
from sgdcheck import GridPoint
from sgdnumerics import Estimate, NotMeasurable, StepSize
from sgdnumerics.updates import descend

_X, _Y, _Z, _U, _V, _T = sp.symbols("x y z u v t", real=True)
_SHAPES = {
    "quadratic": _X**2 / 2 + _Y**2 / 8,
    "softened": (_X**2 + _Y**2) / 8 + 3 * (sp.sqrt(1 + _X**2) - 1) / 4,
    "robust": sp.sqrt(1 + _X**2) + sp.sqrt(1 + (_Y / 2) ** 2) - 2,
    "wavy": 1 - sp.cos(_X) + sp.log(1 + _Y**2) / 2,
}
"""All are 1-smooth, and least at 0, where they vanish. The first two are ¼-strongly convex, the
third is only convex, and the last is not convex."""

MEASUREMENT_SD, OBSERVED_SD = Fraction(3, 4), Fraction(5, 4)
SQUARE_VARIANCE = 2 * OBSERVED_SD**4 + 2 * MEASUREMENT_SD**4
"""The variance of Re (Z + U + iV)², which is also the ρ of the scalar regression."""

_PATHS = 4096
_ROUNDING = 1e-12
_NEGLIGIBLE = sp.Rational(1, 10**30)
"""A first weight that keeps the average of no iterates from being 0/0."""


def step_at(at: GridPoint) -> StepSize:
    return StepSize(at["c"], at["alpha"], at["gamma"])


def computed(value: float | np.ndarray, method: str = "the objective at the point") -> Estimate:
    return Estimate(value, _ROUNDING * np.abs(value), method)


@dataclass(frozen=True)
class Problem:
    """L times one of the shapes, started at (x, y)."""

    objective: str
    L: Fraction
    rho: Fraction
    sigma: Fraction
    x: Fraction
    y: Fraction

    @cached_property
    def function(self) -> sp.Expr:
        return sp.Rational(self.L) * _SHAPES[self.objective]

    @cached_property
    def gradient(self) -> np.ndarray:
        return np.array([self.function.diff(_X), self.function.diff(_Y)])

    @cached_property
    def score(self) -> np.ndarray:
        corrupted = _Z + sp.Rational(MEASUREMENT_SD) * (_U + sp.I * _V)
        relative = sp.sqrt(sp.Rational(self.rho / SQUARE_VARIANCE)) * (sp.re(corrupted**2) - 1)
        direction = np.array([3, 4]) * sp.Rational(self.sigma / OBSERVED_SD / 5)
        return self.gradient * (1 + relative) + direction * sp.re(corrupted)

    @property
    def start(self) -> np.ndarray:
        return np.array([self.x, self.y], dtype=float)

    def at(self, formula: sp.Expr, place: Sequence[float] | np.ndarray) -> np.ndarray:
        values = dict(zip((_X, _Y), place, strict=True))
        return sgdnumerics.arrays.evaluate_on_arrays(formula, values)

    def here(self) -> tuple[Estimate, Estimate, Estimate]:
        """θ − θ*, ∇F(θ) and F(θ) − F*, at the start."""
        slope = np.array([self.at(each, self.start) for each in self.gradient])
        return computed(self.start), computed(slope), computed(self.at(self.function, self.start))

    def distance_after(self, eta: Fraction) -> Estimate:
        return self._mean_after(eta, lambda place: (place**2).sum(axis=0))

    def value_after(self, eta: Fraction) -> Estimate:
        return self._mean_after(eta, lambda place: self.at(self.function, place))

    def noise_variance(self) -> Estimate:
        """E‖G − ∇F‖², as the spread of a step of length 1."""
        centre = (self.start - self.here()[1].value).reshape(2, 1, 1, 1)
        return self._mean_after(Fraction(1), lambda place: ((place - centre) ** 2).sum(axis=0))

    def _mean_after(self, eta: Fraction, read: Callable[[np.ndarray], np.ndarray]) -> Estimate:
        """The mean after one step, with the change between two rules as its error."""
        means = []
        for order in (24, 40):
            nodes, weights = hermegauss(order)
            grids = np.meshgrid(nodes, nodes, nodes, indexing="ij")
            values = dict(zip((_X, _Y, _Z, _U, _V), (*self.start, *grids), strict=True))
            score = np.array([sgdnumerics.arrays.evaluate_on_arrays(x, values) for x in self.score])
            place = descend(self.start.reshape(2, 1, 1, 1), float(eta), score)
            means.append(read(place) @ weights @ weights @ weights / weights.sum() ** 3)
        error = 4 * abs(means[1] - means[0]) + _ROUNDING * abs(means[1])
        return Estimate(means[1], error, "Gauss–Hermite quadrature of one corrected step")


@dataclass(frozen=True)
class Run:
    """Means after T steps. The sums run over t ≤ T, with the weights η_t."""

    distance: Estimate
    """E‖e_{T+1}‖²"""
    value: Estimate
    """E F(θ_{T+1}) − F*"""
    gaps: Estimate
    """Σ η_t (E F(θ_t) − F*)"""
    gradients: Estimate
    """Σ η_t E‖∇F(θ_t)‖²"""
    average_gap: Estimate
    """E F(θ̃_T) − F*"""
    farthest: Estimate
    """The largest ‖e_{T+1}‖ among the paths."""


def runs(problem: Problem, step: StepSize, horizons: tuple[int, ...], seed: int) -> list[Run]:
    eta = sgdnumerics.simulation.step_formula(step, _T)
    theta, squared_gradient = np.array([_X, _Y]), problem.gradient @ problem.gradient
    totals = sp.symbols("weight gaps gradients x_total y_total", real=True)
    weight, gaps, gradients, x_total, y_total = totals
    terms = (1, problem.function, squared_gradient, _X, _Y)
    update = dict(zip(theta, descend(theta, eta, problem.score), strict=True))
    update |= {total: total + eta * term for total, term in zip(totals, terms, strict=True)}
    averaged = problem.function.xreplace({_X: x_total / weight, _Y: y_total / weight})
    process = sgdnumerics.simulation.Process(
        update=update,
        noise=dict.fromkeys((_Z, _U, _V), "gaussian"),
        start={_X: sp.Rational(problem.x), _Y: sp.Rational(problem.y), weight: _NEGLIGIBLE},
        observed=[theta @ theta, problem.function, gaps, gradients, averaged],
    )
    iterates = [horizon + 1 for horizon in horizons]
    paths = sgdnumerics.simulation.simulate(process, iterates, _PATHS, seed, keep=True)
    columns = (each.last.samples.T for each in paths.snapshots)
    method = f"the largest error among {_PATHS:,} paths"
    rows = ([*map(_mean, each), computed(each[0].max() ** 0.5, method)] for each in columns)
    return [Run(*row) for row in rows]


def _mean(samples: np.ndarray) -> Estimate:
    if np.ptp(samples) == 0:
        return computed(samples[0], "a step without noise")
    try:
        mean = sgdnumerics.statistics.sample_mean(samples)
    except NotMeasurable as reason:
        # Only the claims that use this mean are left unmeasured.
        return Estimate(samples.mean(), np.inf, str(reason))
    return Estimate(mean.value, mean.error + _ROUNDING * abs(mean.value), mean.method)
