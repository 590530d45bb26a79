"""The hunt for a point at which a comparison fails. Balls screen; exact arithmetic confirms."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import islice

import sympy as sp
from flint import arb, ctx, fmpq
from sympy.core.function import AppliedUndef

from sgdtheory import balls
from sgdtheory.balls.evaluation import MOST_STEPS
from sgdtheory.balls.numbers import Foreign
from sgdtheory.balls.series import LONG
from sgdtheory.conditions import conjuncts, relation
from sgdtheory.linear.instances import at_point, matrix_condition
from sgdtheory.linear.notation import MatrixIntegral, MatrixMean, Term, has_matrices
from sgdtheory.notation import Mean, Recursion, unfold
from sgdtheory.proofs import Disproof, Goal, NoMethod, Step
from sgdtheory.provers.solver import refutation
from sgdtheory.region import Region, holds_at
from sgdtheory.smt.examples import simplest
from sgdtheory.statements import Comparison
from sgdtheory.symbols import DIMENSION, Point
from sgdtheory.witnesses.descent import descend
from sgdtheory.witnesses.points import Space, completed, distinct, points_of, truth_at
from sgdtheory.witnesses.suspects import (
    along_axes,
    corners,
    is_erratic,
    ordinary_values,
    special_points,
)

WORK = 6000
"""What one unit of effort buys, counted in expression nodes evaluated."""

THOROUGH = 20

_BITS = 192
_LOOPS = (sp.Sum, sp.Product, Recursion)
_OPAQUE = (AppliedUndef, Term, Mean, MatrixMean)
_FAR = [sp.Integer(10) ** power for power in (2, -3, 3, -6, 6, -12, 12, -40, 40, 400)]


def find_witness(goal: Goal, hints: Sequence[Point] = (), effort: int = 1) -> Disproof | None:
    """The plainest confirmed counterexample that was found, trying the hints first.

    An effort above 1 also goes far out and downhill from the tightest points, and a THOROUGH
    one scans each axis and the corners.
    """
    if not _is_testable(goal):
        return None
    hunt = Hunt(goal, Space.of(goal), WORK * effort)
    for point in distinct(_candidates(hunt, hints, effort)):
        if hunt.looks_false(point) and hunt.fails(point):
            return _disproof(goal, _plainest(point, hunt.fails))
        if hunt.work <= 0:
            break
    return None


def _is_testable(goal: Goal) -> bool:
    """Every hypothesis can be tested at a point, and no lemma describes an unknown term."""
    sides = sp.Tuple(unfold(goal.statement.quantity), unfold(goal.statement.claimed))
    return (
        isinstance(goal.statement, Comparison)
        and len(Space.of(goal).conditions) == len(list(conjuncts(goal.given)))
        and not sides.has(AppliedUndef, Term, sp.Limit)
        and not (goal.lemmas and sides.has(*_OPAQUE))
    )


@dataclass
class Hunt:
    goal: Goal
    space: Space
    work: float
    margins: list[tuple[float, Point]] = field(default_factory=list)

    def __post_init__(self) -> None:
        assert isinstance(self.goal.statement, Comparison)
        self.statement: Comparison = self.goal.statement.map(unfold)
        self.sides = sp.Tuple(self.statement.quantity, self.statement.claimed)
        self.linear = has_matrices(self.sides) or self.sides.has(sp.MatrixBase)

    def fails(self, point: Point) -> bool:
        """True only when the point is admissible, and the statement false or undefined there."""
        return (
            self.space.contains(point)
            and _truth(self.statement, point) is False
            and not _excluded_by_lemmas(self.goal, point)
        )

    def looks_false(self, point: Point) -> bool:
        if self.linear:
            self.work -= 12 * _cost(self.sides, point)
            return True
        margin = self.margin(point)
        self.margins.append((margin, point))
        return margin < 0 or (margin == 0 and "=" not in self.statement.relation)

    def margin(self, point: Point) -> float:
        """The relative room by which the statement holds: 0 if too near to tell, inf if unknown."""
        cost = _cost(self.sides, point)
        if cost > max(self.work, 0) / 3 + WORK / 4 and self.margins:
            self.work -= 10
            return math.inf
        self.work -= cost
        with ctx.workprec(_BITS):
            # Balls in place of rationals spare the search for exact zeros.
            rough = {name: _as_ball(name, value) for name, value in point.items()}
            try:
                left, right = (_enclosed(side, rough) for side in self.sides)
            except balls.Undefined:
                return -1
            except Foreign:
                self.work = 0
                return math.inf
            except NoMethod:
                return math.inf
            return _relative_room(left, right, self.statement.relation)


def _as_ball(name: sp.Basic, value: sp.Basic) -> arb | sp.Basic:
    return arb(fmpq(value.p, value.q)) if value.is_Rational and not name.is_integer else value


def _enclosed(side: sp.Expr, point: Point) -> arb:
    return (
        arb(1 if side is sp.oo else -1) * arb(2) ** 10**9
        if side.is_infinite
        else (balls.enclose(side, point, _BITS))
    )


def _relative_room(left: arb, right: arb, sign: str) -> float:
    gap = right - left if "<" in sign else left - right
    if not gap.is_finite():
        return -1
    if 0 in gap:
        return 0
    size = max(float((abs(gap) / (abs(left) + abs(right))).mid()), 1e-300)
    return size if gap > 0 and sign != "==" else -size


def _cost(node: sp.Basic, point: Point) -> float:
    inside = 1 + sum(_cost(part, point) for part in node.args if isinstance(part, sp.Basic))
    if isinstance(node, sp.binomial | sp.gamma | sp.factorial | sp.harmonic):
        return 10 + inside
    if isinstance(node, sp.Integral | MatrixIntegral):
        return 200 * inside
    if not isinstance(node, _LOOPS):
        return inside
    ranges = [node.args[1::2]] if isinstance(node, Recursion) else [e[1:] for e in node.limits]
    for ends in (sp.Tuple(*pair) for pair in ranges):
        if ends.has(sp.oo, -sp.oo):
            inside *= 400
        else:
            wholes = [value for name, value in point.items() if name.is_integer]
            longest = max(map(abs, (*ends.atoms(sp.Integer), *wholes)), default=1)
            # Terms that hold the end of their range have no tail, and are added one by one.
            tailless = bool(node.args[0].free_symbols & ends.free_symbols) and longest <= MOST_STEPS
            inside *= 1 + float(longest) if longest <= LONG or tailless else 800
    return inside


def _candidates(hunt: Hunt, hints: Sequence[Point], effort: int) -> Iterator[Point]:
    goal, space, deep = hunt.goal, hunt.space, effort > 1
    yield from (point for hint in hints if (point := completed(space, hint)) is not None)
    yield from points_of(space, 3)
    if not space.scalars:
        yield from points_of(space, 12)
        return
    yield from islice(special_points(goal, 1, (3,)), 200 if deep else 25)
    yield from points_of(space, 12)
    bases = points_of(space, 3 if deep else 1)
    for base in bases[:1]:
        far = _FAR[:5] if deep else _FAR[:4]
        yield from along_axes(space, base, [*far, *ordinary_values(goal)])
    if deep:
        yield from _deep_candidates(hunt, bases)
    if effort >= THOROUGH:
        yield from _thorough_candidates(hunt, bases)


def _deep_candidates(hunt: Hunt, bases: Sequence[Point]) -> Iterator[Point]:
    goal, space = hunt.goal, hunt.space
    far = [*_FAR, *(-value for value in _FAR)]
    for base in bases:
        yield from along_axes(space, base, far)
    yield from islice(special_points(goal, 4, (1, 2, 6, 15)), 300)
    yield from _downhill(hunt)


def _thorough_candidates(hunt: Hunt, bases: Sequence[Point]) -> Iterator[Point]:
    goal, space = hunt.goal, hunt.space
    for base in bases:
        yield from along_axes(space, base, [*ordinary_values(goal), *map(sp.Integer, range(129))])
        yield from along_axes(space, base, [sp.Rational(step, 16) for step in range(-80, 81)])
    yield from islice(corners(goal, 20), 400)
    yield from points_of(space, 60)
    yield from _downhill(hunt)
    if is_erratic(hunt.sides):
        wholes = [sp.Integer(n) for n in range(129, 2000)]
        yield from (point for base in bases[:1] for point in along_axes(space, base, wholes))


def _downhill(hunt: Hunt) -> Iterator[Point]:
    if hunt.statement.relation == "==":
        return
    ranked = sorted((each for each in hunt.margins if 1e-9 < each[0] < 1), key=lambda e: e[0])
    for _, start in ranked[:2] + ranked[len(ranked) // 8 :][:1]:
        yield from descend(start, hunt.space, hunt.margin)


def _truth(statement: Comparison, point: Point) -> bool | None:
    sides = sp.Tuple(statement.quantity, statement.claimed)
    if not has_matrices(sides) and not sides.has(sp.MatrixBase):
        return holds_at(statement.as_condition(), point)
    if sides.has(MatrixIntegral):  # Too slow for a hunt. The matrix provers try a few instances.
        return None
    try:
        left, right = (at_point(side, point) for side in sides)
    except NoMethod:
        return None
    if not left.is_Matrix and not right.is_Matrix:
        return holds_at(relation(left, statement.relation, right), {})
    if not (left.is_Matrix and right.is_Matrix and left.shape == right.shape):
        return None
    if (left - right).has(sp.nan, sp.zoo):
        return False
    return holds_at(matrix_condition(left - right, statement.relation), {})


def _excluded_by_lemmas(goal: Goal, point: Point) -> bool:
    """A cited lemma may restrict the symbols, as a hypothesis does."""
    for lemma in goal.lemmas:
        if not isinstance(lemma.statement, Comparison):
            continue
        unknowns = lemma.statement.free_symbols - {DIMENSION}
        applies = unknowns <= set(point) and all(truth_at(each, point) for each in lemma.given)
        if applies and _truth(lemma.statement.map(unfold), point) is False:
            return True
    pins = [relation(name, "==", value) for name, value in point.items() if name.is_Symbol]
    return bool(goal.lemmas) and Region.of(goal).where(*pins).implies(sp.false)


def _plainest(point: Point, fails: Callable[[Point], bool]) -> Point:
    fixed = {name: value for name, value in point.items() if not name.is_Symbol}

    def accepts(scalars: Point) -> bool:
        return fails({**scalars, **fixed})

    scalars = {name: value for name, value in point.items() if name not in fixed}
    scalars = dict(simplest(scalars, accepts))
    for name, value in scalars.items():
        if value.is_Integer and 3 < abs(value) <= 10**12:
            scalars[name] = _nearest_failure(value, partial(_with, accepts, scalars, name))
    return {**scalars, **fixed}


def _with(test: Callable[[Point], bool], point: Point, name: sp.Symbol, value: int) -> bool:
    return test({**point, name: sp.Integer(value)})


def _nearest_failure(value: sp.Integer, fails: Callable[[int], bool]) -> sp.Integer:
    """Bisect towards 0. This finds the first failure when all later ones fail too."""
    holding, failing = 0, int(value)
    while abs(failing - holding) > 1:
        middle = (holding + failing) // 2
        holding, failing = (holding, middle) if fails(middle) else (middle, failing)
    return sp.Integer(failing)


def _disproof(goal: Goal, witness: Point) -> Disproof:
    sides = sp.Tuple(unfold(goal.statement.quantity), unfold(goal.statement.claimed))
    if not has_matrices(sides) and not sides.has(sp.MatrixBase):
        return refutation(goal, witness)
    there = goal.statement.map(lambda side: at_point(side, witness))
    text = "At the witness, which meets every hypothesis, the claim reads as follows, and is false:"
    return Disproof((Step(text, there),), witness)
