"""What a claim says: a quantity, which can be measured blind, set against a claimed value.

These are not SymPy relations, which collapse to a bool on construction.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import ClassVar, Self

import sympy as sp


@dataclass(frozen=True)
class Statement:
    """The two sides. A statement is asserted wherever its hypotheses hold."""

    quantity: sp.Basic
    claimed: sp.Basic

    def __post_init__(self) -> None:
        for side in ("quantity", "claimed"):
            value = sp.sympify(getattr(self, side), strict=True)
            if value.has(sp.Float):
                raise ValueError(f"{value} holds a float; write it exactly, as Rational(1, 2)")
            object.__setattr__(self, side, value)

    def claiming(self, claimed: sp.Basic) -> Self:
        """The same statement with another claimed value."""
        return replace(self, claimed=claimed)

    def map(self, change: Callable[[sp.Basic], sp.Basic]) -> Self:
        """The statement with ``change`` applied to both sides."""
        return replace(self, quantity=change(self.quantity), claimed=change(self.claimed))

    @property
    def free_symbols(self) -> set[sp.Basic]:
        return set(self.quantity.free_symbols | self.claimed.free_symbols)


class Comparison(Statement):
    """A relation at each point. Between matrices, an inequality is the semidefinite order."""

    relation: ClassVar[str]

    def as_condition(self) -> sp.Rel:
        """The unevaluated SymPy relation, for scalar sides."""
        return sp.Rel(self.quantity, self.claimed, self.relation, evaluate=False)


class Equal(Comparison):
    relation = "=="


class AtMost(Comparison):
    relation = "<="


class Below(Comparison):
    relation = "<"


class AtLeast(Comparison):
    relation = ">="


class Above(Comparison):
    relation = ">"


COMPARISONS = {kind.relation: kind for kind in (Equal, AtMost, Below, AtLeast, Above)}


@dataclass(frozen=True)
class Asymptotic(Statement):
    """A relation as ``index`` tends to infinity, with every other symbol held fixed."""

    index: sp.Symbol

    @property
    def free_symbols(self) -> set[sp.Basic]:
        return super().free_symbols - {self.index}


class TendsTo(Asymptotic):
    """The quantity converges to the claimed value, which may be infinite."""


class TendsInLaw(Asymptotic):
    """The quantity converges in law to a centred Gaussian whose covariance is the claimed value."""


class Rate(Asymptotic):
    """A bound on the size of the quantity, up to a constant that may depend on the parameters."""


class BigO(Rate):
    """|quantity| / claimed is bounded."""


class LittleO(Rate):
    """quantity / claimed tends to 0."""


class Theta(Rate):
    """|quantity| / claimed is bounded, and bounded away from 0."""
