"""The values that an extrapolation starts from, in multiprecision."""

from collections.abc import Sequence
from itertools import pairwise
from typing import Any

import numpy as np
from mpmath import mp

from sgdnumerics.estimates import NotMeasurable, Value

BITS = 256
FEWEST_HORIZONS = 5
FLOAT_ROUNDING = 2.0**-48
MULTIPRECISION_ROUNDING = 2.0**-90


def as_mpf(number: Any) -> Any:
    if hasattr(number, "denominator"):
        return mp.mpf(int(number.numerator)) / int(number.denominator)
    return mp.mpf(number)


def samples(
    horizons: Sequence[int], values: Sequence[Value], errors: Sequence[Value] | None
) -> tuple[np.ndarray, np.ndarray]:
    """Values and their errors, with the horizon as first axis: floats, or else mpf objects."""
    if len(horizons) != len(values) or any(a >= b for a, b in pairwise(horizons)):
        raise ValueError("horizons must increase, and each must have one value")
    if len(horizons) < FEWEST_HORIZONS:
        raise NotMeasurable(f"extrapolation needs at least {FEWEST_HORIZONS} horizons")
    table = np.array(values)
    if table.dtype == float:
        finite, rounding = np.isfinite(table).all(), FLOAT_ROUNDING
    else:
        table = np.frompyfunc(as_mpf, 1, 1)(table)
        finite, rounding = all(map(mp.isfinite, table.flat)), MULTIPRECISION_ROUNDING
    if not finite:
        raise NotMeasurable("a value overflowed or is undefined")
    if errors is not None:
        noise = [error + 0 * value for error, value in zip(errors, table, strict=True)]
        return table, np.array(noise, dtype=table.dtype)
    # An entry of a matrix inherits the rounding of the largest.
    largest = np.abs(table).max(axis=tuple(range(1, table.ndim)), keepdims=True)
    return table, rounding * largest + 0 * table


def common_ratio(horizons: Sequence[int]) -> float | None:
    """The ratio of each horizon to the one before, if they all have the same."""
    first, second = horizons[:2]
    constant = all(later * first == earlier * second for earlier, later in pairwise(horizons))
    return second / first if constant else None
