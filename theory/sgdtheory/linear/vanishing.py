"""Whether a polynomial with sums in it is zero for every length of those sums.

Each term of a sequence is collected: its coefficient is a sum of scalars, each present on a set
of indices, and must vanish on every cell that those sets cut out. Shifts of an index, telescoping,
summation by parts and exchanges of sums all come down to this.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import product

import sympy as sp
from sympy.logic.boolalg import Boolean

from sgdtheory.conditions import conjuncts, relation
from sgdtheory.hypotheses import ForAll
from sgdtheory.linear.algebra import Algebra
from sgdtheory.linear.definitions import slot, with_slots
from sgdtheory.linear.notation import Term, is_matrix
from sgdtheory.linear.words import Indicator, Polynomial, Ranges, Word
from sgdtheory.notation import substitute
from sgdtheory.region import Region


@dataclass(frozen=True)
class _Piece:
    """The sum of scalar × word over all values of ``variables`` that meet ``conditions``."""

    scalar: sp.Expr = sp.S.One
    word: Word = ()
    variables: tuple[sp.Symbol, ...] = ()
    conditions: tuple[Boolean, ...] = ()

    def __mul__(self, other: "_Piece") -> "_Piece":
        return _Piece(
            self.scalar * other.scalar,
            self.word + other.word,
            self.variables + other.variables,
            self.conditions + other.conditions,
        )

    def at(self, values: dict[sp.Basic, sp.Basic]) -> "_Piece":
        return _Piece(
            self.scalar.xreplace(values),
            tuple(letter.xreplace(values) for letter in self.word),
            tuple(name for name in self.variables if name not in values),
            tuple(conjuncts(each.xreplace(values) for each in self.conditions)),
        )


def vanishes(polynomial: Polynomial, algebra: Algebra, region: Region) -> bool:
    """True only when the polynomial is proved zero. Its terms must be known to be defined."""
    # The algebra has already used the rules on vectors, which only slow each cell down.
    on_numbers = (x for x in region.given if not (isinstance(x, ForAll) and x.has(Term)))
    region = Region(on_numbers, region.facts)
    terms = algebra.reduced(polynomial)
    terms = {key: each for key, each in terms.items() if key[0] or not _cancels(each)}
    indexed = any(ranges for ranges, _ in terms)
    pieces = [
        _resolved(_over(ranges) * piece * _Piece(word=word), indexed)
        for (ranges, word), coefficient in terms.items()
        for piece in _pieces(coefficient)
    ]
    left = _not_cancelled(pieces, algebra, region)
    counted = [_counted(piece, region) for piece in left]
    return not left or (counted != left and not _not_cancelled(counted, algebra, region))


def _cancels(scalar: sp.Expr) -> bool:
    """Zero as a rational function of its symbols and of its other parts, each taken whole."""
    names: dict[sp.Basic, sp.Dummy] = defaultdict(sp.Dummy)

    def skeleton(node: sp.Expr) -> sp.Expr:
        if node.is_Add or node.is_Mul or (node.is_Pow and node.exp.is_Integer):
            return node.func(*map(skeleton, node.args))
        return node if node.is_Atom else names[node]

    return bool(sp.expand(sp.numer(sp.together(skeleton(scalar)))) == 0)


def _over(ranges: Ranges) -> _Piece:
    ends = [
        (relation(name, ">=", first), relation(name, "<=", last)) for name, first, last in ranges
    ]
    return _Piece(variables=tuple(each[0] for each in ranges), conditions=sum(ends, ()))


def _pieces(scalar: sp.Expr) -> list[_Piece]:
    """A scalar with its finite sums and indicators brought to the front."""
    if isinstance(scalar, Indicator):
        return [_Piece(conditions=tuple(conjuncts(scalar.args)))]
    if not scalar.has(sp.Sum, Indicator):
        return [_Piece(scalar)]
    if scalar.is_Add:
        return [piece for term in scalar.args for piece in _pieces(term)]
    if isinstance(scalar, sp.Sum) and not sp.Tuple(*scalar.limits).has(sp.oo, -sp.oo):
        *inner, (variable, first, last) = scalar.limits
        fresh = sp.Dummy(variable.name, integer=True)
        body = sp.Sum(scalar.function, *inner) if inner else scalar.function
        outer = _over(((fresh, first, last),))
        return [outer * piece for piece in _pieces(substitute(body, {variable: fresh}))]
    if scalar.is_Mul or (scalar.is_Pow and scalar.exp in (2, 3, 4)):
        factors = scalar.args if scalar.is_Mul else [scalar.base] * scalar.exp
        pieces = [_Piece()]
        for factor in factors:
            pieces = [one * other for one, other in product(pieces, _pieces(factor))]
        return pieces
    return [_Piece(scalar)]


def _bounds(name: sp.Symbol, conditions: tuple[Boolean, ...], op: str) -> Iterator[sp.Expr]:
    """The values v for which some condition reads ``name op v``."""
    for condition in conditions:
        if isinstance(condition, sp.Rel) and not is_matrix(condition.lhs):
            for side in (condition, condition.reversed):
                rest = sp.expand(name - side.lhs + side.rhs)
                if side.rel_op == op and not rest.has(name) and rest.is_integer:
                    yield rest


def _resolved(piece: _Piece, indexed: bool) -> _Piece:
    """Name the indices of the word, and remove the variables that equations determine."""
    if indexed:
        word, indices = with_slots(*piece.word)
        equations = (relation(slot(at), "==", index) for at, index in enumerate(indices))
        piece = replace(piece, word=word, conditions=(*equations, *piece.conditions))
    for name in piece.variables:
        value = next(_bounds(name, piece.conditions, "=="), None)
        if value is not None:
            piece = piece.at({name: value})
    return _renamed(piece)


def _renamed(piece: _Piece) -> _Piece:
    ordered = sorted(piece.variables, key=lambda name: name.name)
    names = {old: sp.Symbol(f"summed {at}", integer=True) for at, old in enumerate(ordered)}
    return replace(piece.at(names), variables=tuple(names.values()))


def _counted(piece: _Piece, region: Region) -> _Piece:
    """Sum over a variable on which nothing but its own range depends."""
    for name in piece.variables:
        if sp.Tuple(piece.scalar, *piece.word).has(name):
            continue
        others = tuple(each for each in piece.conditions if not each.has(name))
        ends = (_bounds(name, piece.conditions, op) for op in (">=", "<="))
        for first, last in product(*ends):
            within = region.where(*others, *_over(((name, first, last),)).conditions)
            proper = region.where(*others).implies(relation(last, ">=", first - 1))
            if proper and within.implies(sp.And(*piece.conditions)):
                rest = tuple(each for each in piece.variables if each != name)
                counted = _Piece(piece.scalar * (last - first + 1), piece.word, rest, others)
                return _counted(_renamed(counted), region)
    return piece


def _not_cancelled(pieces: list[_Piece], algebra: Algebra, region: Region) -> list[_Piece]:
    groups = defaultdict(list)
    for piece in pieces:
        groups[piece.word, piece.variables].append(piece)
    left = []
    for group in groups.values():
        totals: dict[Boolean, sp.Expr] = defaultdict(int)
        for piece in group:
            totals[sp.And(*piece.conditions)] += piece.scalar
        parts = [(where, each) for where, each in totals.items() if not _cancels(each)]
        if not _zero_on_cells(parts, sp.S.Zero, algebra, region):
            left += group
    return left


def _zero_on_cells(
    parts: list[tuple[Boolean, sp.Expr]], total: sp.Expr, algebra: Algebra, region: Region
) -> bool:
    if not parts:
        return _is_zero(total, algebra, region)
    (where, scalar), *rest = parts
    cells = ((where, total + scalar), (~where, total))
    return all(
        _zero_on_cells(rest, subtotal, algebra, region.where(condition))
        for condition, subtotal in cells
        if condition is not sp.false and (rest or not _cancels(subtotal))
        if condition is sp.true or not region.where(condition).implies(sp.false)
    )


def _is_zero(scalar: sp.Expr, algebra: Algebra, region: Region) -> bool:
    if _cancels(scalar):
        return True
    for name in sorted((each for each in scalar.free_symbols if each.is_integer), key=str):
        values = (each for op in ("==", ">=", "<=") for each in _bounds(name, region.given, op))
        value = next((v for v in values if region.implies(relation(name, "==", v))), None)
        if value is not None:
            scalar = scalar.xreplace({name: value})
    scalar = _aligned(algebra.scalar(scalar), region)
    return _cancels(scalar) or region.implies(relation(scalar, "=="))


def _aligned(scalar: sp.Expr, region: Region) -> sp.Expr:
    """Take factors off products of one sequence until their ranges agree."""
    index = sp.Symbol("factor index", integer=True)
    spans = {
        node: (node.function.xreplace({node.variables[0]: index}), *node.limits[0][1:])
        for node in scalar.atoms(sp.Product)
        if len(node.limits) == 1 and not node.function.has(sp.Product, index)
    }

    def shortened(factor: sp.Expr, first: sp.Expr, last: sp.Expr) -> sp.Expr:
        if region.implies(relation(last, "==", first - 1)):
            return sp.S.One
        for (_, start, end), step in product(spans.values(), (1, 0)):
            excess = start - first if step else last - end
            if excess.is_Integer and excess > 0 and region.implies(relation(last, ">=", first)):
                taken = factor.xreplace({index: first if step else last})
                return taken * shortened(factor, first + step, last - 1 + step)
        return sp.Product(factor, (index, first, last))

    return scalar.xreplace({node: shortened(*span) for node, span in spans.items()})
