"""Points spread over a region. They prune the subgoals that are false."""

from functools import lru_cache
from random import Random

import sympy as sp
from flint import arb

from sgdtheory import balls
from sgdtheory.proofs import NoMethod
from sgdtheory.region import Region
from sgdtheory.symbols import Point

_SIZES = ("1", "2", "1/2", "3", "1/10", "3/2", "4/5", "1/3", "5", "12", "1/100", "100", "10000")
_TARGETS = [sp.S.Zero, *(side * sp.Rational(size) for size in _SIZES for side in (1, -1))]
_MOVES = 30
_HALVINGS = 9


@lru_cache(maxsize=2000)
def samples(region: Region, symbols: tuple[sp.Symbol, ...]) -> tuple[Point, ...]:
    """A walk over the evaluable hypotheses that moves one symbol at a time, up to the edges."""
    plain = region.evaluable()
    start = plain.example()
    if start is None:
        return ()
    points: list[Point] = [{**dict.fromkeys(symbols, sp.S.One), **start}]
    names, random = sorted(points[0], key=str), Random(0)
    if len(names) == 1:
        moves = [(names[0], target) for target in _TARGETS]
    else:
        moves = [(name, random.choice(_TARGETS)) for name in (names * _MOVES)[:_MOVES]]
    for move, (name, target) in enumerate(moves):
        point = _toward(plain, points[-1], name, target, patient=move % 4 == 3)
        if point not in points:
            points.append(point)
    return tuple(points)


def _toward(region: Region, point: Point, name: sp.Symbol, target: sp.Expr, patient: bool) -> Point:
    """The point moved to the target, or by bisection as far that way as the region allows."""
    trial = target
    for _ in range(_HALVINGS if patient else 3):
        moved = {**point, name: trial // 1 if name.is_integer else trial}
        if not region.contains(moved):
            target = trial
        elif trial == target:
            return moved
        else:
            point = moved
        if not point[name].is_Rational:
            break
        trial = _between(point[name], target)
    return point


def _between(inside: sp.Rational, outside: sp.Rational) -> sp.Rational:
    step = outside - inside
    return inside + (step / 2 if abs(step) <= 4 else step / 8)


def value_at(expression: sp.Expr, point: Point) -> arb:
    """A ball for the value; nan if there is none to be had."""
    try:
        return balls.enclose(expression, point)
    except NoMethod:
        return arb("nan")


@lru_cache(maxsize=5000)
def signs(expression: sp.Expr, region: Region) -> frozenset[int]:
    """The signs that the expression certainly takes at the samples."""
    symbols = tuple(sorted(expression.free_symbols, key=str))
    values = [value_at(expression, point) for point in samples(region, symbols)]
    tests = ((1, arb.__gt__), (-1, arb.__lt__), (0, arb.__eq__))
    return frozenset(sign for sign, test in tests if any(test(value, 0) for value in values))
