"""The terms of the convex, strongly convex and nonconvex bounds, measured on real runs."""

from collections.abc import Mapping, Sequence
from dataclasses import fields
from fractions import Fraction
from functools import cache
from math import isqrt
from typing import Any, TypeAlias

import numpy as np
import sympy as sp

import sgdnumerics
from sgdcheck import GridPoint, Panel, Series
from sgdcheck.papers.score import descent
from sgdcheck.papers.score.notation import T, t
from sgdcheck.papers.score.objectives import (
    MEASUREMENT_SD,
    OBSERVED_SD,
    Problem,
    computed,
    runs,
    step_at,
)
from sgdnumerics import Component, Estimate, RegressionModel
from sgdtheory import enclose, unfold

Terms: TypeAlias = dict[sp.Basic, Estimate]

_FIGURE_HORIZONS = tuple(2**power for power in range(13))
_SIMULATED = (descent.average_gap, descent.weighted_gradients)


def _problem(at: GridPoint) -> Problem:
    return Problem(*(at[each.name] for each in fields(Problem)))


def one_step(**at: Any) -> Terms:
    problem = _problem(at)
    return {
        **dict(zip((descent.e, descent.g, descent.gap), problem.here(), strict=True)),
        descent.next_distance: problem.distance_after(at["eta"]),
        descent.next_gap: problem.value_after(at["eta"]),
    }


def noise_at_point(**at: Any) -> Terms:
    problem = _problem(at)
    error, gradient, _ = problem.here()
    return {descent.e: error, descent.g: gradient, descent.noise_variance: problem.noise_variance()}


def whole_run(**at: Any) -> Terms:
    return _terms_of_runs(at, (at["T"],))[0]


def farthest_path(**at: Any) -> Estimate:
    return runs(_problem(at), step_at(at), (at["T"],), at["seed"])[0].farthest


def _terms_of_runs(at: GridPoint, horizons: tuple[int, ...]) -> list[Terms]:
    problem = _problem(at)
    start, _, first_gap = problem.here()
    return [
        {
            **_step_sums(at, horizon),
            descent.u(1): computed(start.value @ start.value),
            descent.f(1): first_gap,
            descent.u(T + 1): run.distance,
            descent.f(T + 1): run.value,
            descent.weighted_gaps: run.gaps,
            descent.weighted_gradients: run.gradients,
            descent.average_gap: run.average_gap,
        }
        for horizon, run in zip(
            horizons, runs(problem, step_at(at), horizons, at["seed"]), strict=True
        )
    ]


def _step_sums(at: GridPoint, horizon: int) -> Terms:
    times = np.arange(1, horizon + 1) + float(at["gamma"])
    sizes = float(at["c"]) * times ** -float(at["alpha"])
    totals = {descent.steps: sizes.sum(), descent.squared_steps: sizes @ sizes}
    return {term: computed(total, "the sums of the steps") for term, total in totals.items()}


def bound_exponent(bound: sp.Expr, start: sp.Expr, **at: Any) -> Estimate:
    """Of a bound in the sums of the steps, whose term ``start`` has the grid's value."""
    horizons = [2**power for power in range(4, 18)]
    sums = ({x: each.value for x, each in _step_sums(at, n).items()} for n in horizons)
    values = [_evaluated(bound, {**each, start: at[f"{start.func}_1"]}, at) for each in sums]
    errors = [1e-13 * each for each in values]
    return sgdnumerics.extrapolation.growth_exponent(horizons, values, errors)


def against_bound(title: str, y_label: str, sides: Sequence[sp.Expr], **at: Any) -> Panel:
    """Both sides of a bound along one run. The first is proportional to a simulated term."""
    simulated = next(term for term in _SIMULATED if sides[0].has(term))
    truth, errors, bounds = [], [], []
    for terms in _terms_of_runs(at, _FIGURE_HORIZONS):
        values = {term: each.value for term, each in terms.items()}
        truth.append(_evaluated(sides[0], values, at))
        errors.append(truth[-1] * terms[simulated].error / terms[simulated].value)
        bounds.append(_evaluated(sides[1], values, at))
    series = [
        Series("the bound", _FIGURE_HORIZONS, bounds),
        Series("simulated", _FIGURE_HORIZONS, truth, "points", errors),
    ]
    return Panel("steps T", y_label, series, title, log_x=True, log_y=True)


def _evaluated(side: sp.Expr, terms: Mapping[sp.Basic, float], at: GridPoint) -> float:
    filled = unfold(side.xreplace({key: sp.Rational(float(x)) for key, x in terms.items()}))
    return float(
        enclose(filled, {name: sp.Rational(at[name.name]) for name in filled.free_symbols})
    )


def _scalar_regression(at: GridPoint, start: Fraction) -> RegressionModel:
    """The feature z, with curvature μ = L, which must be the square of a fraction."""
    spread = Fraction(isqrt(at["mu"].numerator), isqrt(at["mu"].denominator))
    if spread**2 != at["mu"]:
        raise ValueError(f"{at['mu']} is not the square of a fraction")
    return RegressionModel(
        [sp.Symbol("z", real=True)],
        [0],
        measurement_sd=MEASUREMENT_SD * spread,
        response_sd=at["sigma"] / (OBSERVED_SD * spread),
        latent=[Component(0, spread)],
        step=step_at(at),
        start=[start],
    )


@cache
def _mean_squares(model: RegressionModel, horizons: tuple[int, ...]) -> list[float]:
    return [each.mse for each in sgdnumerics.regression.exact_moments(model, horizons)]


def mean_squares(**at: Any) -> Terms:
    """u_t, u_{t+1} and u_N of the regression, started at x."""
    times = {t: at["t"], t + 1: at["t"] + 1, descent.N: at.get("N", 1)}
    horizons = tuple(sorted(set(times.values())))
    values = _mean_squares(_scalar_regression(at, at["x"]), horizons)
    method = "exact moments of a corrected regression"
    return {descent.u(x): computed(values[horizons.index(n)], method) for x, n in times.items()}


def noise_exponent(**at: Any) -> Estimate:
    """Of E‖ξ_t‖² in the regression: what a step adds to the mean square, over the step squared."""
    horizons = tuple(2**power for power in range(3, 13))
    pairs = tuple(horizon + later for horizon in horizons for later in (0, 1))
    now, after = np.reshape(_mean_squares(_scalar_regression(at, at["x"]), pairs), (-1, 2)).T
    sizes = float(at["c"]) * (np.array(horizons) + float(at["gamma"])) ** -float(at["alpha"])
    added = after - (1 - sizes * float(at["mu"])) ** 2 * now
    return sgdnumerics.extrapolation.growth_exponent(
        horizons, list(added / sizes**2), list(1e-13 * now / sizes**2)
    )


def mean_square_exponent(**at: Any) -> Estimate:
    horizons = tuple(sgdnumerics.extrapolation.horizons_up_to(2**18))
    values = _mean_squares(_scalar_regression(at, at["x"]), horizons)
    return sgdnumerics.extrapolation.growth_exponent(horizons, values)
