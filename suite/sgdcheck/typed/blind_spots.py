"""Reasons why a claim that holds at every point measured could fail between or beyond them."""

from collections.abc import Iterator, Sequence
from contextlib import suppress

import sympy as sp

from sgdcheck.typed.near_misses import has_large_constant
from sgdtheory import balls
from sgdtheory.calculus.samples import signs
from sgdtheory.conditions import relation
from sgdtheory.proofs import Goal, NoMethod
from sgdtheory.provers.extremes import Extreme
from sgdtheory.region import Region
from sgdtheory.singularities import critical_factors
from sgdtheory.statements import Comparison
from sgdtheory.symbols import Point
from sgdtheory.text import to_text
from sgdtheory.witnesses.suspects import is_erratic

_SLOW = (sp.log, sp.harmonic, sp.asinh, sp.acosh)


def blind_spots(goal: Goal, points: Sequence[Point], ends: Sequence[Extreme]) -> Iterator[str]:
    assert isinstance(goal.statement, Comparison)
    sides, sign = sp.Tuple(goal.statement.quantity, goal.statement.claimed), goal.statement.relation
    jumps = sides.has(sp.floor, sp.ceiling) or sign != "=="
    if sides.free_symbols and jumps and is_erratic(sides):
        yield "the claim could fail between the points that were measured"
    if sides.has(*_SLOW) or has_large_constant(sides):
        yield from (f"the sides could cross {end}" for end in ends if not end.holds)
    region = Region(goal.given)
    for part in _delicate_parts(sides, strict="=" not in sign):
        if region.implies(relation(part, "!=")):
            continue
        measured = {_sign(part, point) for point in points}
        if 0 not in measured and {-1, 1} <= measured | signs(part, region):
            yield f"the claim was not measured where {to_text(part)} is 0"
        elif _is_diophantine(part) and not any(
            region.implies(relation(part, side)) for side in ("<=", ">=")
        ):
            yield f"how near {to_text(part)} comes to 0 is a question of number theory"


def _delicate_parts(sides: sp.Tuple, strict: bool) -> list[sp.Expr]:
    """Where one vanishes there is a pole or a kink, or a square that may spoil a strict bound."""
    parts = [part for x in sp.ordered(sides.free_symbols) for part in critical_factors(sides, x)]
    parts += [power.base for power in sp.ordered(sides.atoms(sp.Pow)) if strict]
    free = (part for part in dict.fromkeys(parts) if part.free_symbols <= sides.free_symbols)
    return [part for part in free if not part.has(sp.Limit)]


def _is_diophantine(part: sp.Expr) -> bool:
    wholes = [name for name in part.free_symbols if name.is_integer]
    return len(wholes) > 1 and not all(part.diff(name).is_Rational for name in wholes)


def _sign(part: sp.Expr, point: Point) -> int | None:
    with suppress(NoMethod):
        return balls.sign(part, point)
    return None
