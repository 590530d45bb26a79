"""What every measurement returns."""

from dataclasses import dataclass
from typing import Any, TypeAlias

Value: TypeAlias = Any
"""A number (float, Fraction or mpf), or a NumPy array of them."""


class NotMeasurable(Exception):
    """The quantity cannot be measured here. The message says why."""


@dataclass(frozen=True)
class StatisticalTest:
    """A test whose p-value is at most p with probability at most p, if its subject holds."""

    subject: str
    p_value: float
    detail: str


@dataclass(frozen=True)
class Estimate:
    """A measured value. The truth lies within ``error`` of it, entry by entry.

    ``error`` is a whole bar, not one standard error. ``value`` is infinite where the quantity
    was seen to diverge. ``trace`` holds the (horizon, value) pairs behind a limit or a rate.
    """

    value: Value
    error: Value
    method: str
    trace: tuple[tuple[int, Value], ...] = ()
    tests: tuple[StatisticalTest, ...] = ()
