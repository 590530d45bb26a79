"""The three kinds of number that moments can be computed in."""

from fractions import Fraction
from typing import Any, Literal, TypeAlias

import numpy as np
from mpmath import mp

from sgdnumerics.extrapolation.samples import as_mpf
from sgdnumerics.models import exact

Arithmetic: TypeAlias = Literal["float", "multiprecision", "exact"]

MULTIPRECISION_BITS = 200


def numbers(values: Any, arithmetic: Arithmetic) -> np.ndarray:
    """An array of floats, of mpf or of fractions."""
    if arithmetic == "float":
        return np.array(values, dtype=float)
    convert = {"multiprecision": as_mpf, "exact": exact}[arithmetic]
    with mp.workprec(max(mp.prec, MULTIPRECISION_BITS)):
        return np.array(np.frompyfunc(convert, 1, 1)(np.array(values, dtype=object)), dtype=object)


def power(bases: np.ndarray, exponent: Fraction, arithmetic: Arithmetic) -> np.ndarray:
    if exponent.denominator == 1:
        return bases ** int(exponent)
    if arithmetic == "exact":
        raise ValueError(f"the power {exponent} is irrational: use multiprecision arithmetic")
    with mp.workprec(max(mp.prec, MULTIPRECISION_BITS)):
        return bases ** numbers(exponent, arithmetic)[()]
