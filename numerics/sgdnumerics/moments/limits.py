"""Limits of a historical model's moments, by extrapolation in the powers that they expand in."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache
from operator import attrgetter

import numpy as np

from sgdnumerics.estimates import Estimate, NotMeasurable, Value
from sgdnumerics.extrapolation import extrapolate, horizons_up_to, power_ladder
from sgdnumerics.models import HistoricalModel
from sgdnumerics.moments.historical import (
    PLAIN,
    HistoricalMoments,
    Variant,
    historical_moments,
    stream_historical_moments,
)

FIRST_FIT, LONGEST = 2**16, 2**22
MOST_PAIR_STEPS = 4 * 10**7
TARGET = 2e-7
WINDOW = 20
ROUNDING = 2.0**-50
"""The kernel's compensated sums leave little more than the rounding of the result."""


def model_limit(
    model: HistoricalModel,
    read: Callable[[HistoricalMoments], Value],
    powers: Sequence[Fraction] | None,
    variant: Variant = PLAIN,
) -> Estimate:
    """The limit of what ``read`` takes from the moments; without ``powers`` they are fitted.

    The horizon grows until the relative bar meets `TARGET` or the work gets too long.
    """
    pairs = model.dimension * (model.dimension + 1) // 2
    doublings = horizons_up_to(min(LONGEST, max(2**12, MOST_PAIR_STEPS // pairs)))
    if powers is None:
        moments = historical_moments(model, doublings, variant=variant)
        return extrapolate(doublings, [read(each) for each in moments])
    horizons = sorted({*doublings, *(round(each / math.sqrt(2)) for each in doublings)})
    trace = []
    for each in stream_historical_moments(model, horizons, variant=variant):
        trace.append((each.steps, read(each)))
        if each.steps in doublings and each.steps >= min(FIRST_FIT, doublings[-1]):
            steps, values = zip(*trace[-WINDOW:], strict=True)
            errors = [ROUNDING * np.max(abs(value)) for value in values]
            estimate = extrapolate(steps, values, powers, errors)
            if np.max(estimate.error) <= TARGET * np.max(abs(estimate.value)):
                break
    return replace(estimate, trace=tuple(pair for pair in trace if pair[0] in doublings))


@lru_cache(maxsize=256)
def average_limit(model: HistoricalModel) -> Estimate:
    """The limit of T · E[ē ēᵀ]."""
    return model_limit(model, attrgetter("average"), average_powers(model))


@lru_cache(maxsize=256)
def last_iterate_limit(model: HistoricalModel) -> Estimate:
    """The limit of T^α E[e_T e_Tᵀ]."""
    return model_limit(model, attrgetter("last"), last_iterate_powers(model))


def average_powers(model: HistoricalModel) -> list[Fraction]:
    """The powers of 1/T by which T · E[ē ēᵀ] approaches its limit."""
    steps, rates = _time_scales(model)
    return _ladder(steps, [0, *rates, *_pair_sums(rates, -1)])


def last_iterate_powers(model: HistoricalModel) -> list[Fraction]:
    """The powers of 1/T by which T^α E[e_T e_Tᵀ] approaches its limit."""
    steps, rates = _time_scales(model)
    alpha, (_, scale, rho) = model.step.alpha, model.history.power_law
    if scale and rho < alpha:
        raise NotMeasurable("the history outweighs the gradient noise")
    beside = [rho - alpha] if scale and rho != 1 and rho != alpha else []
    return _ladder([*steps, *beside, alpha], [0, *_pair_sums(rates, -alpha)])


def _time_scales(model: HistoricalModel) -> tuple[list[Fraction], list[Fraction]]:
    """The ratios of the model's memories to T, as powers, and the powers at which it forgets.

    A step or gain t^−p with p < 1 has a memory of T^p steps, and forgets its start faster than any
    power. One of c/t forgets as T^−c.
    """
    alpha, (_, scale, rho) = model.step.alpha, model.history.power_law
    curvatures = np.linalg.eigvals(np.array(model.H, dtype=float))
    if not (0 < alpha <= 1 and 0 < rho <= 1 and scale >= 0) or curvatures.real.min() <= 0:
        raise NotMeasurable("the model has no expansion in powers of T")
    steps, rates = [Fraction(1)], []
    if alpha < 1:
        steps.append(1 - alpha)
    else:
        if curvatures.imag.any():
            raise NotMeasurable("the model's transients oscillate")
        rates += [_rounded(rate) for rate in float(model.step.scale) * curvatures.real]
    if scale and rho < 1:
        steps.append(1 - rho)
    elif scale:
        rates.append(scale)
    return steps, rates


def _rounded(rate: float) -> Fraction:
    """An eigenvalue that is rational must show as such, or a resonance would be missed."""
    return Fraction(rate).limit_denominator(10**7)


def _pair_sums(rates: list[Fraction], shift: Fraction | int) -> list[Fraction]:
    return [a + b + shift for index, a in enumerate(rates) for b in rates[index:]]


def _ladder(steps: list[Fraction], starts: list[Fraction | int]) -> list[Fraction]:
    if any(start <= 0 for start in starts[1:]):
        raise NotMeasurable("a transient does not decay")
    return power_ladder(steps, starts)
