"""Plain, varied points that meet some hypotheses."""

from collections.abc import Iterable, Iterator
from copy import copy
from dataclasses import dataclass
from functools import lru_cache
from itertools import count, islice, tee
from random import Random

import sympy as sp
from flint import fmpq_mat
from sympy.core.function import AppliedUndef

from sgdtheory.balls.numbers import to_sympy
from sgdtheory.conditions import conjuncts, relation
from sgdtheory.hypotheses import ForAll, PositiveDefinite, PositiveSemidefinite, Setting, Symmetric
from sgdtheory.linear.instances import matrix_hypothesis_holds
from sgdtheory.linear.notation import Fixed, MatrixMean, Term, has_matrices
from sgdtheory.notation import Mean, Named, unfold
from sgdtheory.proofs import Goal
from sgdtheory.region import Region, holds_at
from sgdtheory.statements import Asymptotic
from sgdtheory.symbols import DIMENSION, Point

WHOLES = [sp.Integer(n) for n in (1, 2, 3, 5, 4, 0, 8, -1, 13, -2)]
FRACTIONS = [sp.Rational(text) for text in ("1/2", "3/2", "3/4", "1/3", "5/2", "1/10", "9/10")]
PLAIN = [*WHOLES, *FRACTIONS, *map(sp.Rational, ("2/3", "1/4", "-1/2", "-3/2", "1/100"))]
_DRAWS = 12


@dataclass(frozen=True)
class Space:
    """The unknowns of a goal, and those of its hypotheses that can be tested at a point."""

    unknowns: tuple[sp.Basic, ...]
    conditions: tuple[sp.Basic, ...]

    @staticmethod
    def of(goal: Goal) -> "Space":
        statement = goal.statement
        running = {statement.index} if isinstance(statement, Asymptotic) else set()
        conditions = tuple(
            each
            for each in conjuncts(goal.given)
            if not each.has(Setting, AppliedUndef, Term) and not each.free_symbols & running
        )
        unknowns = statement.free_symbols.union(*(each.free_symbols for each in conditions))
        if any(unknown.is_Matrix for unknown in unknowns):
            unknowns -= {DIMENSION}
        elif DIMENSION in unknowns:
            conditions = (relation(DIMENSION, ">"), *conditions)
        return Space(tuple(sorted(unknowns, key=str)), conditions)

    @property
    def scalars(self) -> list[sp.Symbol]:
        return [unknown for unknown in self.unknowns if unknown.is_Symbol]

    def contains(self, point: Point) -> bool:
        whole = all(point[name].is_Integer for name in self.scalars if name.is_integer)
        rows = {point[x].rows for x in self.unknowns if x.is_Matrix and x.rows == DIMENSION}
        fits = DIMENSION not in point or all(point[DIMENSION] == each for each in rows)
        return whole and fits and all(truth_at(each, point) for each in self.conditions)


def truth_at(condition: sp.Basic, point: Point) -> bool | None:
    """Whether a hypothesis of any kind is met. It is not where it is undefined."""
    if isinstance(condition, Fixed):
        return True
    names = _unknowns(condition)
    # Terms and means have values too, and a matrix that is not named may fix the dimension.
    read = point.items() if names is None else ((x, point[x]) for x in names if x in point)
    return _truth(condition, frozenset(read))


@lru_cache(maxsize=1000)
def _unknowns(condition: sp.Basic) -> set[sp.Basic] | None:
    """The symbols whose values alone decide the condition, if they do."""
    names = condition.free_symbols
    sized = DIMENSION in names or has_matrices(condition)
    unsized = sized and not any(name.is_Matrix and name.rows == DIMENSION for name in names)
    return None if unsized or condition.has(AppliedUndef, Term, Mean, MatrixMean, Named) else names


@lru_cache(maxsize=20_000)
def _truth(condition: sp.Basic, values: frozenset[tuple[sp.Basic, sp.Basic]]) -> bool | None:
    if isinstance(condition, ForAll) or has_matrices(condition):
        return matrix_hypothesis_holds(condition, dict(values))
    return holds_at(condition, dict(values))


def admissible_points(goal: Goal, most: int) -> list[Point]:
    """Up to ``most`` distinct points, the same on every call.

    Hypotheses in words or on sequences cannot be tested at a point, and are left aside.
    """
    return list(points_of(Space.of(goal), most))


@lru_cache(maxsize=1000)
def points_of(space: Space, most: int) -> tuple[Point, ...]:
    draws = islice(copy(_shared_walk(space)), _DRAWS * most)
    return tuple(islice(distinct(point for point in draws if point is not None), most))


@lru_cache(maxsize=200)
def _shared_walk(space: Space) -> Iterator[Point | None]:
    """A copy of this replays the steps taken so far, and then takes more."""
    return tee(_walk(space), 1)[0]


def completed(space: Space, hint: Point) -> Point | None:
    """The hint, with admissible values for any unknowns that it lacks."""
    sizes = {value.rows for value in hint.values() if isinstance(value, sp.MatrixBase)}
    random = Random(0)
    for base in (hint,) if set(space.unknowns) <= set(hint) else points_of(space, 6):
        missing = [each for each in space.unknowns if each not in hint and not each.is_Symbol]
        resized = {each: _matrix(each, space, min(sizes), random) for each in missing if sizes}
        if space.contains(point := {**base, **resized, **hint}):
            return point
    return None


def distinct(points: Iterable[Point]) -> Iterator[Point]:
    seen = set()
    for point in points:
        if (key := frozenset(point.items())) not in seen:
            seen.add(key)
            yield point


def _walk(space: Space) -> Iterator[Point | None]:
    """Move each coordinate in turn, which explores even a thin region. None is a rejected draw."""
    random = Random(0)
    plain = [each for each in space.conditions if not has_matrices(each) and not each.has(ForAll)]
    scalar_space = Space(tuple(space.scalars), tuple(plain))
    scalars = _start(scalar_space)
    if scalars is None:
        return
    forms = ((each, _form(each, space, 2)[2]) for each in space.unknowns if each.is_Matrix)
    built_in = [kind(each) for each, kind in forms if kind is not None]
    tested = Space(space.unknowns, tuple(c for c in space.conditions if c not in built_in))
    for step in count() if space.unknowns else [0]:
        size = 2 + (step % 4 == 3)
        matrices = {
            each: _matrix(each, space, size, random) for each in space.unknowns if each.is_Matrix
        }
        yield point if tested.contains(point := {**scalars, **matrices}) else None
        scalars = _moved(scalar_space, scalars, random)


@lru_cache(maxsize=1000)
def _start(space: Space) -> Point | None:
    """A point with no coordinate at 0, if there is one, since 0 hides most errors."""
    point: dict[sp.Basic, sp.Basic] = {}
    for name in space.scalars:
        known = {*point, name}
        tests = [each for each in space.conditions if name in each.free_symbols <= known]
        values = (value for value in _pool(name) if value != 0)
        fitting = (v for v in values if all(holds_at(each, point | {name: v}) for each in tests))
        point[name] = next(fitting, sp.S.Zero)
    if space.contains(point):
        return point
    region = Region(space.conditions)
    example = region.example(*(relation(name, "!=") for name in space.scalars)) or region.example()
    return None if example is None else {**point, **example}


def _pool(name: sp.Symbol) -> list[sp.Rational]:
    return WHOLES if name.is_integer else PLAIN


def _moved(space: Space, point: Point, random: Random) -> Point:
    ties = [each for each in space.conditions if isinstance(each, sp.Eq)]
    for name in space.scalars:
        if name.is_integer:
            nearby = [point[name] + shift for shift in (1, 2, -1)]
        else:
            nearby = [point[name] * (1 + sp.Rational(random.choice((1, -1)), q)) for q in (4, 50)]
        for value in [*random.sample(_pool(name), 5), *nearby]:
            if any(name in tie.free_symbols for tie in ties):
                candidate = retied({**point, name: value}, name, ties)
            else:
                candidate = {**point, name: value}
            if value != point[name] and space.contains(candidate):
                point = candidate
                break
    return point


def retied(point: Point, moved: sp.Symbol, ties: list[sp.Eq]) -> Point:
    """Restore each equation by moving another symbol, where one occurs in it linearly."""
    fixed = {moved}
    for tie in ties:
        gap = tie.lhs - tie.rhs
        for name in sorted(gap.free_symbols - fixed, key=str):
            if line := _line(gap, name):
                slope, level = (each.xreplace(point) for each in line)
                if slope.is_Rational and slope != 0 and level.is_finite and level.is_real:
                    point = {**point, name: -level / slope}
                    break
        fixed |= gap.free_symbols
    return point


@lru_cache(maxsize=1000)
def _line(gap: sp.Expr, name: sp.Symbol) -> list[sp.Expr]:
    """The slope and the level, or nothing if the gap is not linear in the symbol."""
    line = unfold(gap).as_poly(name)
    return line.all_coeffs() if line is not None and line.degree() == 1 else []


def _matrix(symbol: sp.MatrixSymbol, space: Space, size: int, random: Random) -> sp.Basic:
    rows, columns, kind = _form(symbol, space, size)
    entries = tuple(random.choice((-2, -1, 0, 1, 1, 2, 3)) for _ in range(rows * columns))
    return _built(rows, entries, random.choice((1, 1, 2, 8)), kind)


@lru_cache(maxsize=5000)
def _form(symbol: sp.MatrixSymbol, space: Space, size: int) -> tuple[int, int, type | None]:
    rows, columns = (int(length.xreplace({DIMENSION: sp.Integer(size)})) for length in symbol.shape)
    kinds = (PositiveDefinite, PositiveSemidefinite, Symmetric)
    return rows, columns, next((kind for kind in kinds if kind(symbol) in space.conditions), None)


@lru_cache(maxsize=5000)
def _built(rows: int, entries: tuple[int, ...], divisor: int, kind: type | None) -> sp.Basic:
    matrix = fmpq_mat(rows, len(entries) // rows, entries)
    if kind is Symmetric:
        matrix += matrix.transpose()
    elif kind is not None:
        matrix *= matrix.transpose()
        for row in range(rows if kind is PositiveDefinite else 0):
            matrix[row, row] += 1
    values = [to_sympy(entry / divisor) for entry in matrix.entries()]
    return sp.ImmutableMatrix(rows, matrix.ncols(), values)
