"""A model's limit covariances, measured in links: simulation, exact moments, extrapolation.

A simulation is never set against a limit. Its bias at any horizon within reach would need a
tolerance that also passes wrong formulas.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache
from itertools import combinations_with_replacement

import numpy as np

from sgdnumerics import moments, regression
from sgdnumerics.error_moments import ExactMoments
from sgdnumerics.estimates import Estimate, NotMeasurable, StatisticalTest
from sgdnumerics.exact import Iterate, exact_moments
from sgdnumerics.extrapolation import extrapolate, horizons_up_to, power_ladder
from sgdnumerics.models import Model, RegressionModel
from sgdnumerics.moments.limits import average_powers, last_iterate_powers
from sgdnumerics.simulation import Process, Simulation, Snapshot, process_of, simulate
from sgdnumerics.statistics import mean_test, normality_test, second_moment_test
from sgdnumerics.tails import light_tailed, tails_at

PATHS = 2**15
HORIZONS = (4, 32, 512)
"""A slip in an index shows at the first. The second sets the allowance in the test of normality."""

_LONGEST = 2**20
_NAMES = {"last": "the last iterate", "average": "the averaged iterate"}


def last_iterate_covariance(
    model: Model, seed: int, effort: float = 1, normal: bool = False
) -> Estimate:
    """The limit of T^α E[e_T e_Tᵀ]. ``normal`` adds a test of the limit law."""
    return _linked(model, "last", seed, effort, normal)


def average_covariance(
    model: Model, seed: int, effort: float = 1, normal: bool = False
) -> Estimate:
    """The limit of T · E[ē ēᵀ]. ``normal`` adds a test of the limit law."""
    return _linked(model, "average", seed, effort, normal)


def process_limit(process: Process, seed: int, effort: float = 1) -> Estimate:
    """The limit of E[x xᵀ], for the observed part x of any linear update."""
    horizons = horizons_up_to(_LONGEST)
    limit = extrapolate(horizons, [each.last for each in exact_moments(process, horizons)])
    simulated = simulate(process, HORIZONS, int(PATHS * effort), seed, keep=True).snapshots
    tests = compare(process, "last", simulated, exact_moments(process, HORIZONS))
    return replace(limit, method=f"exact moments, then {limit.method}", tests=tests)


def _linked(model: Model, iterate: Iterate, seed: int, effort: float, normal: bool) -> Estimate:
    limit = extrapolated_limit(model, iterate)
    tests = simulation_tests(model, iterate, seed, effort)
    if normal:
        *_, earlier, final = (getattr(x, iterate) for x in paths(model, seed, effort).snapshots)
        subject = f"{_NAMES[iterate]} at T = {HORIZONS[-1]}"
        tests += (normality_test(final.samples, earlier.samples, subject),)
    return replace(limit, method=f"exact moments, then {limit.method}", tests=tests)


@lru_cache(maxsize=8)
def paths(model: Model, seed: int, effort: float = 1) -> Simulation:
    """The simulation behind a measurement, with every path's values."""
    return simulate(process_of(model), HORIZONS, int(PATHS * effort), seed, keep=True)


def simulation_tests(
    model: Model, iterate: Iterate, seed: int, effort: float = 1
) -> tuple[StatisticalTest, ...]:
    """The first link: simulated moments against exact ones at the same horizons."""
    snapshots = paths(model, seed, effort).snapshots
    return compare(model, iterate, snapshots, exact_moments(model, HORIZONS))


def compare(
    model: Model | Process,
    iterate: Iterate,
    snapshots: Sequence[Snapshot],
    exact: Sequence[ExactMoments],
) -> tuple[StatisticalTest, ...]:
    """Tests at each horizon where the tails are light enough, which the last must be."""
    tests, horizons = [], tuple(each.steps for each in exact)
    light, tails = light_tailed(model, iterate, horizons), tails_at(model, iterate, horizons)
    if not light[-1]:
        raise NotMeasurable("rare paths carry the moments, so a simulation cannot test them")
    for snapshot, truth, testable, tail in zip(snapshots, exact, light, tails, strict=True):
        samples = getattr(snapshot, iterate).samples
        subject = f"{_NAMES[iterate]} at T = {snapshot.steps}"
        if testable:
            tests.append(second_moment_test(samples, getattr(truth, iterate), tail, subject))
    if iterate == "last":
        tests.append(mean_test(samples, truth.mean, truth.last, subject))
    return tuple(tests)


def extrapolated_limit(model: Model, iterate: Iterate) -> Estimate:
    """The second link: the limit of the exact moments, with their trace."""
    if isinstance(model, RegressionModel):
        return _regression_limits(model)[iterate]
    return (
        moments.average_limit(model) if iterate == "average" else moments.last_iterate_limit(model)
    )


@lru_cache(maxsize=64)
def _regression_limits(model: RegressionModel) -> dict[Iterate, Estimate]:
    """Expanded in T + offset, since the coefficients in T grow like powers of the offset."""
    doublings, alpha = horizons_up_to(_LONGEST), float(model.step.alpha)
    horizons = sorted({*doublings, *(round(each / math.sqrt(2)) for each in doublings)})
    exact, shift = exact_moments(model, horizons), max(0, round(model.step.offset))

    def limit(scaled: Callable[[ExactMoments, int], np.ndarray]) -> Estimate:
        times = [each + shift for each in horizons]
        found = extrapolate(times, list(map(scaled, exact, times)), _powers(model))
        trace = ((each.steps, scaled(each, each.steps)) for each in exact)
        return replace(found, trace=tuple(pair for pair in trace if pair[0] in doublings))

    return {
        "last": limit(lambda moments, time: time**alpha * moments.last),
        "average": limit(lambda moments, time: moments.steps**2 / time * moments.average),
    }


def correction_powers(model: Model, iterate: Iterate) -> list[Fraction]:
    """The powers of 1/T by which the scaled second moment approaches its limit."""
    if isinstance(model, RegressionModel):
        return _powers(model)
    return average_powers(model) if iterate == "average" else last_iterate_powers(model)


def _powers(model: RegressionModel) -> list[Fraction]:
    """Those of additive noise, and the step size's own, as the noise grows with the error."""
    alpha = model.step.alpha
    curvatures = np.linalg.eigvalsh(regression.hessian(model).value)
    if not (model.corrected and 0 < alpha <= 1 and curvatures[0] > 0):
        raise NotMeasurable("the model has no expansion in powers of T")
    if alpha < 1:
        return power_ladder([alpha, 1 - alpha])
    rates = [
        Fraction(rate).limit_denominator(10**7) for rate in curvatures * float(model.step.scale)
    ]
    if 2 * rates[0] <= 1:
        raise NotMeasurable("a transient does not decay")
    sums = [a + b - 1 for a, b in combinations_with_replacement(rates, 2)]
    return power_ladder([1], [0, *rates, *sums])
