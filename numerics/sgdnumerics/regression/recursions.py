"""Exact moments of SGD on the regression, whose noise multiplies the error.

Early steps can carry a moment far beyond the floating-point range before it returns, so the
moments of each degree in e and in its sum carry their own power of two.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import product

import numpy as np

from sgdnumerics.compiling import jit
from sgdnumerics.error_moments import ExactMoments
from sgdnumerics.estimates import NotMeasurable
from sgdnumerics.models import RegressionModel
from sgdnumerics.regression.operators import StepOperator, step_operator

MOST_FEATURES_FOR_VARIATION = 8
MOST_WORK = 2 * 10**11
"""Multiplications in one run, which is a few minutes."""

_MOST_WORK_FOR_VARIATION = MOST_WORK // 10
_RANGE = 2.0**200


def exact_moments(model: RegressionModel, horizons: Sequence[int]) -> list[ExactMoments]:
    """The first two moments of the last and the averaged error at each horizon."""
    operator = step_operator(model, 2, with_sum=True)
    size = model.dimension
    variables = range(2 * size + 1)
    places = [[operator.position[min(i, j), max(i, j)] for j in variables] for i in variables]
    # The sum s stops short of the current error.
    total = np.hstack([np.eye(size), np.zeros((size, 1)), np.eye(size)])
    found = {}
    for steps, values, exponents in _propagate(model, operator, horizons):
        top = exponents.max()
        average = total @ np.ldexp(values, exponents - top)[places] @ total.T / float(steps) ** 2
        with np.errstate(over="ignore"):
            joint, average = np.ldexp(values, exponents)[places], np.ldexp(average, top)
        found[steps] = ExactMoments(steps, joint[:size, size], joint[:size, :size], average)
    return [found[steps] for steps in horizons]


@dataclass(frozen=True)
class _Quartics:
    """E‖x‖² is second · 2^second_exponent, and the tensor E[x⊗x⊗x⊗x] is fourth · 2^exponent."""

    second: float
    second_exponent: int
    fourth: np.ndarray
    exponent: int


@lru_cache(maxsize=16)
def _quartics(model: RegressionModel, horizons: tuple[int, ...], summed: bool) -> list[_Quartics]:
    size = model.dimension
    if size > MOST_FEATURES_FOR_VARIATION:
        raise NotMeasurable(f"fourth moments need at most {MOST_FEATURES_FOR_VARIATION} features")
    operator = step_operator(model, 4, with_sum=summed)
    if max(horizons) > (most := _MOST_WORK_FOR_VARIATION // operator.matrix.nnz):
        raise NotMeasurable(f"fourth moments stop at {most:,} steps at this size")
    variables = range(size + 1, 2 * size + 1) if summed else range(size)
    squares = [operator.position[tuple(sorted((i, i, size, size)))] for i in variables]
    quartics = [operator.position[tuple(sorted(each))] for each in product(variables, repeat=4)]
    # The sum s stops short of the current error, so it is read one step later.
    times = [steps + summed for steps in horizons]
    found = {
        time: _Quartics(
            values[squares].sum(),
            int(exponents[squares[0]]),
            values[quartics].reshape((size,) * 4),
            int(exponents[quartics[0]]),
        )
        for time, values, exponents in _propagate(model, operator, times)
    }
    return [found[time] for time in times]


def fourth_moments(
    model: RegressionModel, horizons: Sequence[int], average: bool = False
) -> list[np.ndarray]:
    """The tensor E[x⊗x⊗x⊗x] for x = e_T or ē_T. It is not finite on overflow."""
    found = zip(horizons, _quartics(model, tuple(horizons), average), strict=True)
    with np.errstate(over="ignore"):
        return [np.ldexp(x.fourth / float(t) ** (4 * average), x.exponent) for t, x in found]


def log10_variation(
    model: RegressionModel, horizons: Sequence[int], average: bool = False
) -> list[float]:
    """log10 of the coefficient of variation of ‖e_T‖² or ‖ē_T‖², or −inf where it does not vary."""
    found = []
    for steps, each in zip(horizons, _quartics(model, tuple(horizons), average), strict=True):
        fourth, excess = np.einsum("iijj", each.fourth), 0.0
        if steps > 1 and each.second > 0 and fourth > 0:
            excess = math.log(fourth) - 2 * math.log(each.second)
            excess += (each.exponent - 2 * each.second_exponent) * math.log(2)
        log_variance = excess + math.log(-math.expm1(-excess)) if excess > 0 else -math.inf
        found.append(log_variance / math.log(100))
    return found


def error_bar_is_trustworthy(log10_cv: float, replicates: int) -> bool:
    """Whether the true standard error of a sample's MSE is within a quarter of the MSE.

    Beyond that, paths too rare for the sample carry the variance, and its own error bar omits them.
    """
    return log10_cv <= math.log10(math.sqrt(replicates) / 4)


def _propagate(
    model: RegressionModel, operator: StepOperator, horizons: Sequence[int]
) -> Iterator[tuple[int, np.ndarray, np.ndarray]]:
    """At each horizon, the mean of every monomial as value · 2^exponent."""
    if min(horizons) < 1:
        raise ValueError("a horizon must be at least 1")
    matrix, size = operator.matrix, model.dimension
    if matrix.nnz * max(horizons) > MOST_WORK:
        raise NotMeasurable(f"exact moments stop at {MOST_WORK // matrix.nnz:,} steps at this size")
    error = [float(start - truth) for start, truth in zip(model.start, model.theta, strict=True)]
    monomials = np.array(list(operator.position))
    values = np.array([*error, 1.0, *[0.0] * size])[monomials].prod(axis=1)
    degrees = np.c_[(monomials < size).sum(axis=1), (monomials > size).sum(axis=1)]
    blocks = [(degrees == each).all(axis=1) for each in np.unique(degrees, axis=0) if each.any()]
    exponents = np.zeros(len(values), dtype=np.int64)
    rows = np.repeat(np.arange(len(values)), np.diff(matrix.indptr))
    layout = matrix.indptr.astype(np.uint32), matrix.indices.astype(np.uint32)
    step = float(model.step.scale), float(model.step.alpha), float(model.step.offset)
    time = 1
    for horizon in sorted(set(horizons)):
        while time < horizon:
            weights = np.ldexp(
                matrix.data, exponents[matrix.indices % len(values)] - exponents[rows]
            )
            # Scaled values fall again, and are looked at often enough not to underflow.
            stop = min(horizon, time + 256) if exponents.max() > 200 else horizon
            time = _advance(*layout, weights, values, monomials.shape[1], step, time, stop)
            _rescale(values, exponents, blocks)
        yield horizon, values, exponents


def _rescale(values: np.ndarray, exponents: np.ndarray, blocks: list[np.ndarray]) -> None:
    if not np.isfinite(values).all():
        raise NotMeasurable("a single step overflows the exact moments")
    for block in blocks:
        shift = max(math.frexp(np.abs(values[block]).max())[1], -exponents[block][0])
        values[block] = np.ldexp(values[block], -shift)
        exponents[block] += shift


@jit(fastmath={"contract", "reassoc"})
def _advance(
    starts: np.ndarray,
    columns: np.ndarray,
    weights: np.ndarray,
    values: np.ndarray,
    order: int,
    step: tuple[float, float, float],
    time: int,
    horizon: int,
) -> int:
    """Step until the horizon, or until a value is too large. Returns the time reached."""
    scale, alpha, offset = step
    size = len(values)
    stacked = np.empty((order + 1) * size)
    while time < horizon:
        eta = scale / (time + offset) if alpha == 1 else scale * (time + offset) ** -alpha
        factor = 1.0
        for power in range(order + 1):
            for index in range(size):
                stacked[power * size + index] = factor * values[index]
            factor *= eta
        largest = 0.0
        for row in range(size):
            change = 0.0
            for entry in range(starts[row], starts[row + 1]):
                change += weights[entry] * stacked[columns[entry]]
            values[row] += change
            largest = max(largest, abs(values[row]))
        time += 1
        if largest > _RANGE:
            break
    return time
