"""Signs that two sides could agree to many digits and still differ."""

from collections.abc import Iterator
from contextlib import suppress

import sympy as sp

from sgdtheory import balls
from sgdtheory.operators import OPERATORS, opened
from sgdtheory.proofs import Goal, NoMethod
from sgdtheory.symbols import Point

LARGEST_PLAIN_CONSTANT = 50
FAINT = 1e-12

_SATURATING = (sp.tanh, sp.coth, sp.erf)


def is_deceptive(goal: Goal, point: Point) -> bool:
    sides = sp.Tuple(goal.statement.quantity, goal.statement.claimed)
    operators = sides.atoms(*OPERATORS)
    return (
        has_large_constant(sp.Tuple(*(operators or sides), *goal.given))
        or any(node.has(sp.floor, sp.ceiling) for node in operators)
        or any(map(_falls_fast, sides.atoms(sp.Sum)))
        or any(_is_faint(part, at) for part, at in _hiding_places(sides, point))
    )


def has_large_constant(formula: sp.Basic) -> bool:
    return any(max(abs(r.p), r.q) > LARGEST_PLAIN_CONSTANT for r in formula.atoms(sp.Rational))


def _falls_fast(series: sp.Sum) -> bool:
    """The terms fall faster than geometrically, as a theta function's do."""
    index = series.variables[0]
    exponents = (node.as_base_exp()[1] for node in series.function.atoms(sp.exp, sp.Pow))
    return any(exponent.diff(index).has(index) for exponent in exponents)


def _hiding_places(node: sp.Basic, point: Point) -> Iterator[tuple[sp.Expr, Point]]:
    """Terms of a sum, what a function lacks of its limit, and the terms where a range is cut."""
    if isinstance(node, sp.Add):
        yield from ((term, point) for term in node.args if not term.has(*OPERATORS))
    if isinstance(node, _SATURATING):
        yield 1 - node**2, point
    if isinstance(node, sp.Sum | sp.Product | sp.Integral):
        binder, body = opened(node)
        for end in (end for end in binder.ends if not end.is_infinite):
            term = body - 1 if isinstance(node, sp.Product) else body
            yield term, {**point, binder.variable: end.xreplace(point)}
        yield from _hiding_places(body, {**point, binder.variable: sp.S.One})
    elif not isinstance(node, sp.Limit):
        for part in node.args:
            yield from _hiding_places(part, point)


def _is_faint(part: sp.Expr, point: Point) -> bool:
    with suppress(NoMethod):
        return bool(abs(balls.enclose(part, point)) < FAINT) and balls.sign(part, point) != 0
    return False
