"""Points proposed by z3, and their simplification. Whether a point will do is the caller's test."""

from collections.abc import Callable, Iterator, Sequence
from fractions import Fraction
from random import Random

import sympy as sp

from sgdtheory.smt.decide import BRIEF
from sgdtheory.smt.encoding import Encoding
from sgdtheory.smt.terms import Formula
from sgdtheory.symbols import Point

_SIMPLE = [sp.Rational(text) for text in ("0", "1", "-1", "2", "1/2", "-2", "-1/2", "3")]
_VARIED = [*_SIMPLE, *map(sp.Rational, ("3/4", "1/4", "1/10", "9/10", "3/2", "5", "30", "1/100"))]
_ATTEMPTS = 5
_LATE = sp.Integer(10**12)


def proposals(encoding: Encoding, unknowns: Sequence[sp.Expr]) -> Iterator[Point]:
    """Models of the abstraction: z3's own, then some with unknowns pinned to plain values."""
    names = {unknown: str(encoding.term(unknown)) for unknown in unknowns}
    random = Random(0)
    for attempt in range(_ATTEMPTS):
        answer = encoding.solve(work=BRIEF)
        if answer.satisfiable is False:
            return
        pins: list[Formula] = []
        for unknown in random.sample(unknowns, len(unknowns)) if attempt else ():
            value = random.choice(_VARIED)
            pin = encoding.term(unknown).equals(Fraction(value.p, value.q))
            pinned = encoding.solve(*pins, pin, work=BRIEF)
            # While z3 gives up, each pin leaves it a smaller problem.
            if pinned.satisfiable or pinned.satisfiable is answer.satisfiable:
                answer, pins = pinned, [*pins, pin]
        if answer.satisfiable:
            yield {unknown: answer.model.get(name, sp.S.One) for unknown, name in names.items()}
        if attempt == 0:
            encoding.learn_tangents()


def with_late_times(points: Iterator[Point]) -> Iterator[Point]:
    """Each point, then with one integer made large: z3 misjudges a threshold that is a power."""
    for point in points:
        yield point
        yield from ({**point, name: _LATE} for name in point if name.is_integer)


def simplest(point: Point, accepts: Callable[[Point], bool]) -> Point:
    """Replace the values, one at a time, by the plainest that keep the point acceptable."""
    point = dict(point)
    for _ in range(2):
        before = dict(point)
        for unknown, value in before.items():
            for plainer in _plainer(value):
                typed = plainer.is_Integer or not unknown.is_integer
                if typed and accepts({**point, unknown: plainer}):
                    point[unknown] = plainer
                    break
        if point == before:
            break
    return point


def _height(value: sp.Expr) -> Fraction | float:
    return (
        max(abs(value.p), value.q) + Fraction(value.q > 1, 2) if value.is_Rational else float("inf")
    )


def _plainer(value: sp.Expr) -> list[sp.Rational]:
    near = Fraction(str(value if value.is_Rational else value.evalf(40)))
    rounded = [sp.Rational(near.limit_denominator(10**digits)) for digits in (0, 1, 2, 3, 6, 12)]
    options = dict.fromkeys([*_VARIED, sp.Rational(-3, 2), *rounded])
    return sorted((option for option in options if _height(option) < _height(value)), key=_height)
