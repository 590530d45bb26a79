"""Grid points, in the two forms that the two sides read."""

from collections.abc import Iterable
from decimal import Decimal
from fractions import Fraction
from typing import Any

import sympy as sp

from sgdcheck.claims import Claim
from sgdcheck.grids import GridPoint
from sgdtheory.balls import holds
from sgdtheory.linear.instances import matrix_hypothesis_holds
from sgdtheory.proofs import NoMethod
from sgdtheory.symbols import Point
from sgdtheory.text import to_text
from sgdtheory.witnesses import admissible_points

CHOSEN_POINTS = 6


def grid_of(claim: Claim) -> list[GridPoint]:
    """The claim's own grid, or else admissible points."""
    if claim.at or claim.says is None or not claim.says.free_symbols:
        return list(claim.at) or [{}]
    chosen = admissible_points(claim.goal, CHOSEN_POINTS)
    rational = [{symbol.name: _plain(value) for symbol, value in each.items()} for each in chosen]
    return [each for each in rational if None not in each.values()]


def _plain(value: sp.Basic) -> Any:
    if not value.is_Rational:
        return None
    return int(value) if value.is_Integer else Fraction(value.p, value.q)


def exact_point(claim: Claim, point: GridPoint) -> Point:
    """The point's values, for those symbols of the claim that it names."""
    parts = [*claim.given, *claim.slips.values(), *filter(None, [claim.says])]
    symbols = set().union(*(getattr(part, "free_symbols", ()) for part in parts))
    exact = {each: _exact(point[each.name]) for each in symbols if each.name in point}
    for symbol, value in exact.items():
        if symbol.is_integer and not value.is_integer:
            raise ValueError(f"the grid gives the integer {symbol} the value {value}")
    return exact


def _exact(value: Any) -> sp.Basic:
    return sp.ImmutableMatrix(value) if isinstance(value, list) else sp.Rational(value)


def broken_hypothesis(given: Iterable[sp.Basic], point: Point) -> sp.Basic | None:
    """A hypothesis that surely fails at the point."""
    return next((each for each in given if _holds(each, point) is False), None)


def _holds(condition: sp.Basic, point: Point) -> bool | None:
    try:
        if condition.has(sp.MatrixSymbol):
            return matrix_hypothesis_holds(condition, point)
        return holds(condition, point)
    except NoMethod:
        return None


def spelled(point: GridPoint | Point) -> dict[str, str]:
    """A point as text, in the order of its names."""
    return dict(sorted((str(name), _spell(value)) for name, value in point.items()))


def _spell(value: Any) -> str:
    if isinstance(value, list):
        return f"[{', '.join(map(_spell, value))}]"
    if isinstance(value, Fraction) and 10**15 % value.denominator == 0:
        return f"{Decimal(value.numerator) / value.denominator:f}"
    return to_text(value) if isinstance(value, sp.Basic) else str(value)
