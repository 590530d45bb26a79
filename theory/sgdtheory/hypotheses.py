"""Hypotheses that are not plain comparisons. Comparisons are SymPy's own: ``c > 1 / 2``."""

from typing import Any

import sympy as sp
from sympy.core.symbol import Str
from sympy.logic.boolalg import Boolean

from sgdtheory import statements
from sgdtheory.text import to_text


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


class Holds(Setting):
    """A limit or a rate as a hypothesis: ``Holds(TendsTo(K(T), K, T))``.

    Provers of limit laws read it. To the others it is a hypothesis in words.
    """

    def __new__(cls, *parts: Any) -> "Holds":
        if len(parts) == 1:
            (said,) = parts
            parts = (Str(type(said).__name__), said.quantity, said.claimed, said.index)
        return sp.Basic.__new__(cls, *parts)

    @property
    def statement(self) -> statements.Asymptotic:
        return getattr(statements, self.args[0].name)(*self.args[1:])

    @property
    def bound_symbols(self) -> tuple[sp.Symbol]:
        return (self.statement.index,)

    @property
    def free_symbols(self) -> set[sp.Basic]:
        return self.statement.free_symbols

    def _latex(self, printer: Any) -> str:
        return str(printer.statement(self.statement))

    def _sympystr(self, _: Any) -> str:
        return to_text(self.statement)
