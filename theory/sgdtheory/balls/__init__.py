"""Rigorous values of expressions at a point, in exact rational or ball arithmetic."""

from sgdtheory.balls.decisions import enclose, holds, rational_value, sign
from sgdtheory.balls.numbers import Undefined

__all__ = ["Undefined", "enclose", "holds", "rational_value", "sign"]
