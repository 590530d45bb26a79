"""The letters of a statement.

A symbol knows only its type. Its range is a hypothesis, so that it can be printed and dropped.
"""

from collections.abc import Mapping
from typing import TypeAlias

import sympy as sp

Point: TypeAlias = Mapping[sp.Basic, sp.Basic]
"""Exact values for symbols; a matrix symbol takes an explicit matrix."""

DIMENSION = sp.Symbol("dim", integer=True, positive=True)
"""The size of every vector and matrix. No prover may assume a value for it."""

_REAL = sp.Dummy(real=True)
ANY_INTEGER = sp.Dummy(integer=True)


def stands_for(symbol: sp.Basic, value: sp.Basic) -> bool:
    """Whether a real value has all that the symbol declares beyond being real."""
    declared = symbol.assumptions0.items() - _REAL.assumptions0.items()
    return all(getattr(value, f"is_{name}") is holds for name, holds in declared)


def reals(names: str) -> tuple[sp.Symbol, ...]:
    """Declare real numbers: ``c, alpha = reals("c alpha")``."""
    return tuple(sp.Symbol(name, real=True) for name in names.split())


def integers(names: str) -> tuple[sp.Symbol, ...]:
    """Declare integers."""
    return tuple(sp.Symbol(name, integer=True) for name in names.split())


def vectors(names: str) -> tuple[sp.MatrixSymbol, ...]:
    """Declare real column vectors of any dimension."""
    return tuple(sp.MatrixSymbol(name, DIMENSION, 1) for name in names.split())


def matrices(names: str) -> tuple[sp.MatrixSymbol, ...]:
    """Declare real square matrices of any dimension."""
    return tuple(sp.MatrixSymbol(name, DIMENSION, DIMENSION) for name in names.split())


def sequences(names: str) -> tuple[sp.FunctionClass, ...]:
    """Declare real sequences that only hypotheses and lemmas describe; ``a(t)`` prints as a_t."""
    return tuple(sp.Function(name, real=True) for name in names.split())
