"""Values with error bars, scalar or matrix, in multiprecision."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import mpmath as mp
import numpy as np
import sympy as sp

from sgdnumerics.estimates import Estimate, Value
from sgdtheory.balls import enclose

BITS = 256
MOST_DIGITS = 12


@dataclass(frozen=True)
class Interval:
    """Two arrays of mpf with two axes each; a scalar is 1 by 1."""

    middle: np.ndarray
    radius: np.ndarray

    @classmethod
    def of(cls, value: Value, error: Value = 0) -> "Interval":
        middle = _table(value)
        return cls(middle, np.broadcast_to(_table(error), middle.shape))

    @classmethod
    def measured(cls, estimate: Estimate) -> "Interval":
        return cls.of(estimate.value, estimate.error)

    @classmethod
    def enclosing(cls, value: sp.Basic, point: Any = None) -> "Interval":
        """The Arb enclosure of an exact scalar or explicit matrix."""
        if value in (sp.oo, -sp.oo):
            return cls.of(float(value))
        rows = value.tolist() if value.is_Matrix else [[value]]
        balls = [[enclose(entry, point or {}, BITS) for entry in row] for row in rows]
        middle = [[ball.mid() for ball in row] for row in balls]
        return cls(_table(middle), _table([[ball.rad() for ball in row] for row in balls]))

    @property
    def is_finite(self) -> bool:
        return all(map(mp.isfinite, self.middle.flat))

    @property
    def size(self) -> mp.mpf:
        return np.abs(self.middle).max()

    @property
    def known_digits(self) -> int:
        """The significant digits that the bar leaves, and one more."""
        bar = self.radius.max()
        if not (self.is_finite and self.size and 0 < bar < mp.inf):
            return MOST_DIGITS
        return max(2, min(MOST_DIGITS, int(mp.log10(self.size / bar)) + 2))

    def __sub__(self, other: "Interval") -> "Interval":
        if self.middle.shape != other.middle.shape:
            raise ValueError(f"shape {self.middle.shape} is set against {other.middle.shape}")
        rounding = (np.abs(self.middle) + np.abs(other.middle)) * mp.ldexp(1, 8 - BITS)
        return Interval(self.middle - other.middle, self.radius + other.radius + rounding)


def _table(value: Any) -> np.ndarray:
    entries = np.array(value.tolist() if isinstance(value, mp.matrix) else value, dtype=object)
    table = entries.reshape(len(entries) if entries.ndim else 1, -1)
    return np.array([[_number(entry) for entry in row] for row in table], dtype=object)


def _number(value: Any) -> mp.mpf:
    if isinstance(value, Fraction):
        return mp.mpf(value.numerator) / value.denominator
    return mp.mpf(value.item() if isinstance(value, np.generic) else value)


def digits(table: np.ndarray, count: int = MOST_DIGITS) -> str:
    """A scalar, or a list of rows."""
    rows = [", ".join(mp.nstr(entry, count).removesuffix(".0") for entry in row) for row in table]
    return rows[0] if table.size == 1 else f"[{', '.join(f'[{row}]' for row in rows)}]"
