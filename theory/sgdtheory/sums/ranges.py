"""A sum or a product, seen one variable at a time."""

from dataclasses import dataclass, replace

import sympy as sp

from sgdtheory.conditions import relation
from sgdtheory.notation import substitute
from sgdtheory.region import Region


@dataclass(frozen=True)
class Range:
    """``kind`` (Sum, Product or Integral) of ``body`` over ``index`` from ``first`` to ``last``."""

    kind: type
    body: sp.Expr
    index: sp.Symbol
    first: sp.Expr
    last: sp.Expr

    @staticmethod
    def of(node: sp.Expr) -> "Range":
        """The outermost range of a node."""
        *inner, (index, first, last) = node.limits
        body = node.func(node.function, *inner) if inner else node.function
        return Range(node.func, body, index, first, last)

    def as_expr(self) -> sp.Expr:
        return self.kind(self.body, (self.index, self.first, self.last))

    def term(self, position: sp.Expr) -> sp.Expr:
        return substitute(self.body, {self.index: position})

    def over(self, index: sp.Symbol) -> "Range":
        """The same range with another name for its variable."""
        return replace(self, body=self.term(index), index=index)

    def fresh(self) -> "Range":
        """The same range with a variable that nothing else uses."""
        taken = {symbol.name for symbol in self.as_expr().atoms(sp.Symbol) - {self.index}}
        name = self.index.name
        while name in taken:
            name += "'"
        return self.over(sp.Dummy(name, integer=True))

    def join(self, *parts: sp.Expr) -> sp.Expr:
        return sp.Mul(*parts) if self.kind is sp.Product else sp.Add(*parts)

    def inside(self, region: Region) -> Region:
        """The region with the variable in its range. The variable must be fresh."""
        ends = [(">=", self.first), ("<=", self.last)]
        return region.where(
            *(relation(self.index, side, end) for side, end in ends if not end.is_infinite)
        )

    def has_terms(self, count: int, region: Region) -> bool:
        """Whether the range is proved to hold at least ``count`` terms."""
        if self.last == sp.oo:
            return True
        spare = sp.expand(self.last - self.first + 1 - count)
        return bool(spare.is_nonnegative) or region.implies(relation(spare, ">="))

    def trimmed(self, front: int, back: int) -> tuple["Range", list[sp.Expr]]:
        """The range without some of its first and last terms, and those terms."""
        positions = [self.first + i for i in range(front)] + [self.last - i for i in range(back)]
        core = replace(self, first=self.first + front, last=self.last - back)
        return core, [self.term(position) for position in positions]


def as_sums(expression: sp.Basic) -> sp.Basic:
    """Write harmonic numbers at integers as the sums that they are."""

    def spelt(last: sp.Expr, order: sp.Expr = sp.S.One) -> sp.Expr:
        if not last.is_integer:
            return sp.harmonic(last, order)
        return sp.Sum(_HARMONIC_INDEX**-order, (_HARMONIC_INDEX, 1, last))

    return expression.replace(sp.harmonic, spelt)


_HARMONIC_INDEX = sp.Dummy("k", integer=True)
