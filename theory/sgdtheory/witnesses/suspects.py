"""Where counterexamples hide: at edges, at roots of denominators and exponents, and far out."""

from collections.abc import Iterator, Sequence
from itertools import product

import sympy as sp

from sgdtheory import balls
from sgdtheory.linear.notation import has_matrices
from sgdtheory.notation import unfold
from sgdtheory.operators import OPERATORS
from sgdtheory.proofs import Goal, NoMethod
from sgdtheory.singularities import proposed_zeros
from sgdtheory.symbols import Point
from sgdtheory.witnesses.points import PLAIN, Space, distinct, points_of

_CIRCULAR = (sp.sin, sp.cos, sp.tan, sp.cot, sp.sec, sp.csc)
_KINKED = (sp.Abs, sp.sign, sp.floor, sp.ceiling, sp.log, sp.acot)
_POLES = (sp.gamma, sp.factorial, sp.harmonic, sp.zeta, sp.asin, sp.acos, sp.atanh, sp.acosh)


def special_points(goal: Goal, bases: int = 2, nearness: Sequence[int] = ()) -> Iterator[Point]:
    """Admissible points at which an edge or a critical part vanishes, or 10^-nearness from it."""
    space = Space.of(goal)
    critical = critical_parts(goal, space)
    for point in distinct(
        each
        for base in points_of(space, bases)
        for each in _on_roots(base, critical, space, nearness)
    ):
        if space.contains(point):
            yield point


def corners(goal: Goal, most: int) -> Iterator[Point]:
    """Admissible points that are special, or nearly so, in two coordinates."""
    space = Space.of(goal)
    critical = critical_parts(goal, space)
    firsts = list(zip(special_points(goal, 1, (6,)), range(most), strict=False))
    seconds = (each for base, _ in firsts for each in _on_roots(base, critical, space, (3, 9)))
    return filter(space.contains, distinct(seconds))


def along_axes(space: Space, base: Point, values: Sequence[sp.Expr]) -> Iterator[Point]:
    """The base with one coordinate changed."""
    moved = ({**base, name: value} for value, name in product(values, space.scalars))
    return filter(space.contains, moved)


def ordinary_values(goal: Goal) -> list[sp.Expr]:
    """Plain numbers, the goal's own constants, and the irrationals that its functions favour."""
    sides = sp.Tuple(unfold(goal.statement.quantity), unfold(goal.statement.claimed))
    values = [*PLAIN, *map(sp.Integer, (*range(6, 33), -3, -5, -10))]
    if sides.has(sp.exp, sp.log, sp.E):
        values += [sp.E, 1 / sp.E, sp.log(2), sp.E**2]
    if sides.has(*_CIRCULAR):
        values += [sp.pi * sp.Rational(part, 12) for part in (12, 6, 3, 4, 2, 18, 24, -6, -12)]
    own = sorted(sides.atoms(sp.Rational))
    values += [each for value in own if abs(value) < 1000 for each in (value, -value, value + 1)]
    return list(dict.fromkeys(values))


def is_erratic(formula: sp.Basic) -> bool:
    """Whether it jumps, or samples a wave at the integers, so that no point speaks for the next."""
    return any(node.free_symbols for node in formula.atoms(sp.floor, sp.ceiling)) or any(
        name.is_integer for node in formula.atoms(*_CIRCULAR) for name in node.free_symbols
    )


def critical_parts(goal: Goal, space: Space) -> list[sp.Expr]:
    """Expressions in the unknowns whose vanishing changes the nature of the goal."""
    edges = [rel.lhs - rel.rhs for each in space.conditions for rel in _comparisons(each)]
    sides = (unfold(goal.statement.quantity), unfold(goal.statement.claimed))
    parts = [part for side in sides for node in sp.preorder_traversal(side) for part in _of(node)]
    unknowns = set(space.scalars)
    pieces = (
        piece
        for part in (*edges, *parts)
        if not has_matrices(part) and not part.has(sp.oo, -sp.oo)
        for piece in _free_of_bound(part, unknowns)
    )
    return [piece for piece in dict.fromkeys(pieces) if piece.free_symbols]


def _comparisons(condition: sp.Basic) -> list[sp.Rel]:
    found = sorted(condition.atoms(sp.Rel), key=str)
    return [each for each in found if not has_matrices(each)]


def _of(node: sp.Basic) -> list[sp.Expr]:
    if has_matrices(node):
        return []
    if isinstance(node, sp.Pow) and node.exp.is_Integer:
        return [node.base]
    if isinstance(node, sp.Pow):
        return [node.base, node.base - 1, node.base + 1, node.exp, node.exp - 1, node.exp + 1]
    if isinstance(node, (*_KINKED, *_POLES, sp.exp)):
        return [node.args[0], node.args[0] - 1, node.args[0] + 1]
    if isinstance(node, _CIRCULAR):
        return [node.args[0] - turn * sp.pi / 2 for turn in range(3)]
    if isinstance(node, sp.Min | sp.Max):
        return [node.args[0] - node.args[1]]
    if isinstance(node, sp.Sum | sp.Product | sp.Integral):
        return [limit[2] - limit[1] for limit in node.limits if len(limit) == 3]
    return []


def _free_of_bound(part: sp.Expr, unknowns: set[sp.Symbol]) -> list[sp.Expr]:
    """A part in a bound variable gives its coefficients, and its values at 0, 1 and 2."""
    bound = sorted(part.free_symbols - unknowns, key=str)
    if not bound:
        return [part]
    if part.has(*OPERATORS):
        return []
    terms = [term.as_independent(*bound, as_Add=False) for term in sp.Add.make_args(part)]
    values = [part.xreplace(dict.fromkeys(bound, sp.Integer(at))) for at in range(3)]
    pieces = [*(coefficient for coefficient, _ in terms), *values]
    return [piece for piece in pieces if not piece.has(sp.zoo, sp.nan, sp.I)]


def _on_roots(
    base: Point, critical: Sequence[sp.Expr], space: Space, nearness: Sequence[int]
) -> Iterator[Point]:
    for part, name in product(critical, space.scalars):
        if name not in part.free_symbols:
            continue
        others = {each: base[each] for each in space.scalars if each != name}
        for root in _roots(part, name, others):
            for value in _around(root, name, nearness):
                yield {**base, name: value}


def _around(root: sp.Expr, name: sp.Symbol, nearness: Sequence[int]) -> list[sp.Expr]:
    if root.has(sp.I):
        return []
    try:
        near = root if root.is_Rational else sp.Rational(balls.enclose(root).str(20, radius=False))
    except (NoMethod, TypeError):
        return []
    if name.is_integer:
        return [sp.floor(near) + shift for shift in (0, 1, -1)] if abs(near) < 100 else []
    return [
        root,
        *(near + sp.Rational(side, 10**digits) for digits in nearness for side in (1, -1)),
    ]


def _roots(part: sp.Expr, name: sp.Symbol, others: Point) -> list[sp.Expr]:
    """Proposed real roots in one symbol, unless substituting would build a huge number."""
    if part.has(*OPERATORS):
        return []
    exponents = [node.exp for node in part.atoms(sp.Pow)]
    arguments = [argument for node in part.atoms(sp.Function) for argument in node.args]
    used = sp.Tuple(*exponents, *arguments).free_symbols - {name}
    numbers = sp.Tuple(*exponents, *(others[each] for each in used)).atoms(sp.Rational)
    if any(max(abs(number.p), number.q) > 1000 for number in numbers):
        return []
    line = part.xreplace(others)
    return [] if line.has(sp.zoo, sp.nan, sp.I) else proposed_zeros(line, name)
