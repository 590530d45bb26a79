"""A region widened so that, with the other symbols fixed, one symbol runs over an interval."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import product

import sympy as sp

from sgdtheory.conditions import relation
from sgdtheory.region import Region


@dataclass(frozen=True)
class Bound:
    """The symbol is above ``value`` when ``side`` is -1, and below it when ``side`` is 1."""

    value: sp.Expr
    side: int
    strict: bool

    def on(self, x: sp.Expr, strict: bool = False) -> sp.Rel:
        operator = ("<" if self.side > 0 else ">") + ("" if strict or self.strict else "=")
        return relation(x, operator, self.value)


@dataclass(frozen=True)
class Interval:
    """``base`` holds the other symbols, and the bounds do not depend on the one that moves."""

    base: Region
    bounds: tuple[Bound, ...]

    def ends(self, side: int) -> list[Bound]:
        return [bound for bound in self.bounds if bound.side == side]

    def numeric_end(self, side: int) -> sp.Expr:
        """The tightest bound that is a number, or an infinity."""
        numbers = [bound.value for bound in self.ends(side) if bound.value.is_number]
        return min(numbers, key=lambda value: side * float(value), default=side * sp.oo)


@lru_cache(maxsize=2000)
def interval(region: Region, x: sp.Symbol) -> Interval:
    """Roots of the hypotheses propose the bounds, and the solver confirms them."""
    moving = [each for each in region.given if x in each.free_symbols]
    sides = (each.lhs - each.rhs for each in moving if each.is_Relational)
    values = dict.fromkeys([*(root for side in sides for root in roots(side, x)), sp.S.Zero])
    bounds: list[Bound] = []
    for value, side in product(values, (-1, 1)):
        options = (Bound(value, side, strict) for strict in (False, True))
        bounds += [bound for bound in options if region.implies(bound.on(x))][-1:]
    base = Region(
        (each for each in region.given if x not in each.free_symbols),
        (each for each in region.facts if x not in each.free_symbols),
    )
    order = [
        high.on(low.value, low.strict)
        for low, high in product(bounds, bounds)
        if low.side < high.side and (low.value - high.value).free_symbols
    ]
    base = base.where(*(each for each in order if not base.implies(each)))
    return Interval(base, tuple(_tightest(bounds, base)))


def _tightest(bounds: list[Bound], base: Region) -> list[Bound]:
    kept = list(bounds)
    for loose in bounds:
        others = [bound for bound in kept if bound is not loose and bound.side == loose.side]
        if any(base.implies(loose.on(bound.value)) for bound in others):
            kept.remove(loose)
    return kept


def roots(expression: sp.Expr, x: sp.Symbol) -> list[sp.Expr]:
    """Guesses at where an expression vanishes. They need not be right, and may miss some."""
    found = dict.fromkeys(_preimages(expression, sp.S.Zero, x))
    return [root for root in found if not root.has(sp.I, sp.zoo, sp.nan, sp.oo, -sp.oo)]


_INVERSES = {
    sp.exp: lambda y: [sp.log(y)],
    sp.log: lambda y: [sp.exp(y)],
    sp.Abs: lambda y: [y, -y],
    sp.sin: lambda y: [sp.asin(y)],
    sp.cos: lambda y: [sp.acos(y)],
}


def _preimages(node: sp.Expr, value: sp.Expr, x: sp.Symbol) -> Iterator[sp.Expr]:
    if node == x:
        yield value
    elif x not in node.free_symbols:
        return
    elif node.is_Add or node.is_Mul:
        fixed, moving = node.as_independent(x, as_Add=node.is_Add)
        if moving != node:
            yield from _preimages(moving, value - fixed if node.is_Add else value / fixed, x)
        elif node.is_Mul and value == 0:
            for factor in node.args:
                yield from _preimages(factor, value, x)
        else:
            yield from _polynomial_roots(node - value, x)
    elif node.is_Pow and x not in node.exp.free_symbols:
        for side in (1, -1) if node.exp.is_even else (1,):
            yield from _preimages(node.base, side * value ** (1 / node.exp), x)
    elif node.is_Pow and x not in node.base.free_symbols:
        yield from _preimages(node.exp, sp.log(value) / sp.log(node.base), x)
    elif node.func in _INVERSES:
        for inner in _INVERSES[node.func](value):
            yield from _preimages(node.args[0], inner, x)


def _polynomial_roots(expression: sp.Expr, x: sp.Symbol) -> list[sp.Expr]:
    top = sp.numer(sp.together(expression))
    if not top.is_polynomial(x) or sp.count_ops(top) > 40:
        return []
    found = []
    for factor, _ in sp.Poly(top, x).factor_list()[1]:
        if factor.degree() == 1:
            found.append(-factor.nth(0) / factor.nth(1))
        elif factor.degree() == 2:
            a, b, c = factor.all_coeffs()
            found += [(side * sp.sqrt(b**2 - 4 * a * c) - b) / (2 * a) for side in (-1, 1)]
    return found
