"""The numbers that the documented closed forms accept."""

from fractions import Fraction
from typing import TypeAlias

import sympy as sp

from sgdtheory import balls

Number: TypeAlias = int | Fraction | str | sp.Expr


def exact_number(value: Number) -> sp.Expr:
    """A SymPy expression as it is, and any other number as it is written: 0.1 is one tenth."""
    if isinstance(value, sp.Expr) and not value.has(sp.Float, sp.nan, sp.zoo, sp.oo, -sp.oo):
        return value
    try:
        return sp.Rational(Fraction(str(value)))
    except (ValueError, ZeroDivisionError):
        raise ValueError(f"{value!r} is not an exact number") from None


def known_sign(value: sp.Expr) -> int | None:
    """The exact sign of a constant, and None if there is a symbol in it."""
    return None if value.free_symbols else balls.sign(value)


def positive(name: str, value: Number, or_zero: bool = False) -> sp.Expr:
    """The exact number, unless it is known to be out of range."""
    number = exact_number(value)
    if known_sign(number) in ((-1,) if or_zero else (-1, 0)):
        raise ValueError(f"{name} must be positive{' or zero' * or_zero}, not {number}")
    return number
