"""The second moments of the recursive average, and of SGD under it, from exact recursions."""

from collections.abc import Sequence
from fractions import Fraction
from functools import cache
from itertools import pairwise
from typing import Any

import numpy as np

import sgdnumerics
from sgdnumerics import Estimate, HistoricalModel, History, StepSize
from sgdnumerics.extrapolation import extrapolate, growth_exponent, horizons_up_to, power_ladder

_HORIZONS = horizons_up_to(2**20, first=2**6)
_CLEAR_OF_ROUNDING = 8
_EXACT = "the moment recursion, in fractions"


def model_with(c: Any, H: Any, S: Any, Q: Any, C_0: Any, D: Any, alpha: Any) -> HistoricalModel:
    history, step = History("recursive", c=c), StepSize(D, alpha)
    return HistoricalModel(H, S, Q, C0=C_0, step=step, history=history, noise="laplace")


def _history_alone(c: Any, Q: Any) -> HistoricalModel:
    zero = 0 * np.array(Q, dtype=object)
    return model_with(c, zero, zero, Q, zero, D=1, alpha=0)


def history_moment(Q: Any, t: int, c: Any = 1, b_0: Any = None) -> Estimate:
    """E[b_t b_tᵀ]."""
    variant = sgdnumerics.moments.Variant(initial_history=b_0)
    (found,) = sgdnumerics.moments.historical_moments(_history_alone(c, Q), [t], "exact", variant)
    return Estimate(found.history, 0 * found.history, _EXACT)


def cumulative_variance(T: int, c: Any = 1) -> Estimate:
    """Var(b_1 + … + b_T)/T."""
    variant = sgdnumerics.moments.Variant(sums=True)
    (found,) = sgdnumerics.moments.historical_moments(_history_alone(c, 1), [T], "exact", variant)
    return Estimate(found.history_sum.item(), 0, _EXACT)


def cross_factor(T: int) -> Estimate:
    """With H = 0 and unit steps, e_{T+1} is minus the sum of all the noise."""
    models = (model_with(1, H=0, S=1, Q=1, C_0=C_0, D=1, alpha=0) for C_0 in (1, 0))
    tied, free = (sgdnumerics.moments.historical_moments(x, [T + 1], "exact")[0] for x in models)
    return Estimate((tied.mse - free.mse) / (2 * T), 0, _EXACT)


@cache
def _scaled_moments(model: HistoricalModel, start: tuple[Any, ...] | None) -> list[np.ndarray]:
    """t·E[b_t b_tᵀ] at each horizon."""
    variant = sgdnumerics.moments.Variant(initial_history=start)
    found = sgdnumerics.moments.historical_moments(model, _HORIZONS, variant=variant)
    return [each.steps * each.history for each in found]


def _scaled_variances(c: Any) -> list[float]:
    return [each.item() for each in _scaled_moments(_history_alone(c, 1), None)]


def _settled(values: Sequence[Any], c: Any) -> Estimate:
    return extrapolate(_HORIZONS, values, power_ladder([1], [0, 2 * c - 1]) if 2 * c > 1 else None)


def single_step(c: Any) -> Estimate:
    return _settled(_scaled_variances(c), c)


def single_step_covariance(c: Any, Q: Any, b_0: Any) -> Estimate:
    return _settled(_scaled_moments(_history_alone(c, Q), tuple(b_0)), c)


def single_step_rate(c: Any, Q: Any, b_0: Any) -> Estimate:
    scaled = zip(_HORIZONS, _scaled_moments(_history_alone(c, Q), tuple(b_0)), strict=True)
    return growth_exponent(_HORIZONS, [np.trace(each) / t for t, each in scaled])


def _coefficient(values: Sequence[float], power: Fraction, powers: Sequence[Fraction]) -> Estimate:
    """The factor of the leading power of 1/T. Differences remove the limit without knowing it."""
    scales = [T ** float(power) / (2 ** -float(power) - 1) for T in _HORIZONS[:-1]]
    changes = [scale * (b - a) for scale, (a, b) in zip(scales, pairwise(values), strict=True)]
    errors = [2.0**-49 * abs(scale) * max(values) for scale in scales]
    return extrapolate(_HORIZONS[:-1], changes, [x - power for x in powers if x > power], errors)


def slow_constant(c: Any) -> Estimate:
    return _coefficient(_scaled_variances(c), 2 * c - 1, power_ladder([1], [0, 2 * c - 1]))


def slow_remainder(c: Any) -> Estimate:
    """The order of what is left once differences have removed 1, t^(1−2c) and t^−2c."""
    rest = np.array(_scaled_variances(c))
    for power in (0, 2 * c - 1, 2 * c):
        rest = rest[1:] - 2 ** -float(power) * rest[:-1]
    horizons = _HORIZONS[:_CLEAR_OF_ROUNDING]
    return growth_exponent(horizons, list(rest[: len(horizons)]), [2.0**-46] * len(horizons))


@cache
def average_variances(model: HistoricalModel) -> list[float]:
    found = sgdnumerics.moments.historical_moments(model, _HORIZONS)
    return [each.average.item() for each in found]


def first_correction(c: Any, h: Any, S: Any, Q: Any, C_0: Any, D: Any, alpha: Any) -> Estimate:
    model = model_with(c, h, S, Q, C_0, D, alpha)
    powers = sgdnumerics.moments.limits.average_powers(model)
    return _coefficient(average_variances(model), 1 - alpha, powers)


def approach_rate(c: Any, h: Any, S: Any, Q: Any, C_0: Any, D: Any, alpha: Any) -> Estimate:
    """The order of the gap to the limit is that of its change when T doubles."""
    values = average_variances(model_with(c, h, S, Q, C_0, D, alpha))
    return growth_exponent(_HORIZONS[:-1], list(np.diff(values)))


def average_covariance(
    H: Any, S: Any, Q: Any, C_0: Any, D: Any, alpha: Any, seed: int, effort: float, c: Any = 1
) -> Estimate:
    model = model_with(c, H, S, Q, C_0, D, alpha)
    return sgdnumerics.links.average_covariance(model, seed, effort)
