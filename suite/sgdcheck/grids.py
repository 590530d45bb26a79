"""The exact parameter values at which a claim is measured."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from itertools import product
from typing import Any, TypeAlias

GridPoint: TypeAlias = Mapping[str, Any]
"""Values by symbol name: int, Fraction, nested lists of them, or a word for a measure."""


def exact(value: Any) -> Any:
    """Read ``"0.51"``, ``"1/3"`` and 0.51 as the fractions that they spell, inside lists too."""
    if isinstance(value, list | tuple):
        return [exact(entry) for entry in value]
    if isinstance(value, str) and value[:1].isalpha():
        return value
    number = Fraction(str(value))
    return number.numerator if number.denominator == 1 else number


def point(**values: Any) -> GridPoint:
    """One point. A vector is a list, and a matrix is a list of rows."""
    return {name: exact(value) for name, value in values.items()}


def grid(*bases: GridPoint, **axes: Sequence[Any]) -> list[GridPoint]:
    """Every combination of the axes' values, joined to each of the ``bases`` if there are any."""
    combinations = [dict(zip(axes, values, strict=True)) for values in product(*axes.values())]
    return [point(**{**base, **each}) for base in bases or ({},) for each in combinations]
