"""Building and rewriting conditions without letting SymPy judge them in floating point."""

from collections.abc import Callable, Iterable, Iterator

import sympy as sp
from sympy.core.relational import Relational
from sympy.logic.boolalg import BooleanFunction

from sgdtheory.hypotheses import ForAll


def relation(left: sp.Expr, operator: str, right: sp.Expr | int = 0) -> Relational:
    """A comparison that stays unevaluated."""
    return sp.Rel(left, right, operator, evaluate=False)


def map_sides(condition: sp.Basic, change: Callable[[sp.Basic], sp.Basic]) -> sp.Basic:
    """The condition with ``change`` applied to both sides of each comparison in it."""
    if isinstance(condition, Relational):
        return relation(change(condition.lhs), condition.rel_op, change(condition.rhs))
    if isinstance(condition, BooleanFunction | ForAll):
        return condition.func(*(map_sides(part, change) for part in condition.args))
    return condition


def conjuncts(conditions: Iterable[sp.Basic]) -> Iterator[sp.Basic]:
    """The conditions, with each And taken apart."""
    for condition in conditions:
        if isinstance(condition, sp.And):
            yield from conjuncts(condition.args)
        elif condition is not sp.true and condition is not True:
            yield sp.sympify(condition, strict=True)
