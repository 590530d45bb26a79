"""A pattern search for the point at which an inequality has least room."""

from collections.abc import Callable, Iterator
from fractions import Fraction

import sympy as sp

from sgdtheory.symbols import Point
from sgdtheory.witnesses.points import Space

_ROUNDS = 60
_SMALLEST_STEP = Fraction(1, 2**26)


def descend(start: Point, space: Space, margin: Callable[[Point], float]) -> Iterator[Point]:
    """Yield the lowest point reached, then its roundings, where a strict bound may touch."""
    names = [name for name in space.scalars if start[name].is_Rational]
    point, lowest = start, margin(start)
    steps = {name: _first_step(name, start[name]) for name in names}
    for _ in range(_ROUNDS):
        for name in [name for name in names if steps[name] >= _least_step(name)]:
            step = sp.Rational(steps[name])
            moves = ({**point, name: point[name] + side * step} for side in (1, -1))
            tried = ((margin(move), move) for move in moves if space.contains(move))
            better = next((each for each in tried if each[0] < lowest), None)
            steps[name] *= Fraction(1, 4) if better is None else 2
            lowest, point = better or (lowest, point)
        if lowest <= 0:
            break
    yield point
    for largest in (12, 1000):
        rounded = {name: point[name].limit_denominator(largest) for name in names}
        if space.contains(candidate := {**point, **rounded}):
            yield candidate


def _least_step(name: sp.Symbol) -> Fraction:
    return Fraction(1) if name.is_integer else _SMALLEST_STEP


def _first_step(name: sp.Symbol, value: sp.Rational) -> Fraction:
    size = Fraction(2) ** (abs(value.p).bit_length() - value.q.bit_length() - 2)
    return max(size, Fraction(4) if name.is_integer else _SMALLEST_STEP)
