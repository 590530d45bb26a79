"""Hypotheses that are not plain comparisons. Comparisons are SymPy's own: ``c > 1 / 2``."""

import sympy as sp
from sympy.core.symbol import Str
from sympy.logic.boolalg import Boolean


class Symmetric(Boolean):
    """The matrix equals its transpose."""


class PositiveSemidefinite(Boolean):
    """The matrix is symmetric with no negative eigenvalue."""


class PositiveDefinite(Boolean):
    """The matrix is symmetric with positive eigenvalues."""


class ForAll(Boolean):
    """Args: a variable, its range, and a condition that holds throughout that range."""

    @property
    def bound_symbols(self) -> tuple[sp.Symbol, ...]:
        return (self.args[0],)

    @property
    def free_symbols(self) -> set[sp.Basic]:
        return set(super().free_symbols) - {self.args[0]}


class Setting(Boolean):
    """A hypothesis in words. Provers cannot use it, except to meet the same one in a lemma."""

    def __new__(cls, text: str | Str) -> "Setting":
        return sp.Basic.__new__(cls, Str(str(text)))

    @property
    def text(self) -> str:
        return str(self.args[0].name)
