"""Sums, products, integrals, limits and derivatives, taken apart in one way."""

from collections.abc import Iterable
from dataclasses import dataclass

import sympy as sp

from sgdtheory.conditions import relation

OPERATORS = (sp.Sum, sp.Product, sp.Integral, sp.Limit, sp.Derivative)
_FAR = 10**6


@dataclass(frozen=True)
class Binder:
    """An operator without its body.

    ``ends`` are the two bounds, or a limit's point and direction, or nothing for a derivative.
    """

    operator: type
    variable: sp.Symbol
    ends: tuple[sp.Basic, ...] = ()

    def interior(self) -> list[sp.Basic]:
        """The conditions that put the variable among the terms, or strictly between the ends."""
        if self.operator in (sp.Limit, sp.Derivative):
            return []
        low, high = self.ends
        if self.operator is not sp.Integral:
            return self._between(low, high, "<=")
        if low is sp.oo or high is -sp.oo:
            return self._between(high, low, "<")
        if low is -sp.oo or high is sp.oo:
            return self._between(low, high, "<")
        return [sp.And(*self._between(low, high, "<")) | sp.And(*self._between(high, low, "<"))]

    def emptiness(self) -> sp.Basic:
        """The condition under which the variable takes no value."""
        if self.operator in (sp.Limit, sp.Derivative) or any(e.is_infinite for e in self.ends):
            return sp.false
        low, high = self.ends
        return relation(high, "==" if self.operator is sp.Integral else "<", low)

    def approach(self, parameters: Iterable[sp.Symbol] = ()) -> list[sp.Basic]:
        """Conditions that a limit's variable meets in the end, for any values of the parameters."""
        if self.operator is not sp.Limit:
            return []
        (point, side), far = self.ends, _FAR * (1 + sum(name**2 for name in parameters))
        if point.is_infinite:
            return [relation(self.variable * sp.sign(point), ">", far)]
        step = self.variable - point
        towards = relation(step, {"+": ">", "-": "<", "+-": "!="}[side.name])
        return [towards, relation(step * far, "<", 1), relation(step * far, ">", -1)]

    def _between(self, low: sp.Expr, high: sp.Expr, sign: str) -> list[sp.Basic]:
        pairs = ((low, self.variable), (self.variable, high))
        return [relation(a, sign, b) for a, b in pairs if not {a, b} & {sp.oo, -sp.oo}]

    def around(self, body: sp.Expr) -> sp.Expr:
        if self.operator is sp.Derivative:
            return sp.Derivative(body, self.variable)
        if self.operator is sp.Limit:
            return sp.Limit(body, self.variable, self.ends[0], self.ends[1].name)
        return self.operator(body, (self.variable, *self.ends))


def opened(node: sp.Expr) -> tuple[Binder, sp.Expr]:
    """The outermost binder of an operator, and what it applies to."""
    if isinstance(node, sp.Limit):
        return Binder(sp.Limit, node.args[1], node.args[2:]), node.args[0]
    if isinstance(node, sp.Derivative):
        *inner, variable = node.variables
        return Binder(sp.Derivative, variable), node.func(node.expr, *inner) if inner else node.expr
    *inner, (variable, *ends) = node.limits
    body = node.func(node.function, *inner) if inner else node.function
    return Binder(type(node), variable, tuple(ends)), body
