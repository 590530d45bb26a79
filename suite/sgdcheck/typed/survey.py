"""The numerical evidence on a typed claim that no prover settled."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

import sympy as sp
from flint import ctx
from mpmath import mp
from sympy.functions.elementary.trigonometric import TrigonometricFunction

import sgdnumerics
from sgdcheck.typed.blind_spots import blind_spots
from sgdcheck.typed.near_misses import is_deceptive
from sgdcheck.verdicts import Numerical
from sgdnumerics.estimates import Estimate, NotMeasurable
from sgdtheory import balls
from sgdtheory.notation import substitute
from sgdtheory.proofs import Goal, NoMethod
from sgdtheory.provers.extremes import Extreme
from sgdtheory.region import holds_at
from sgdtheory.statements import Comparison
from sgdtheory.symbols import Point
from sgdtheory.text import to_text
from sgdtheory.witnesses import admissible_points, special_points
from sgdtheory.witnesses.points import Space, distinct
from sgdtheory.witnesses.suspects import along_axes

DIGITS = 18
LIMIT_DIGITS = 8
BITS = 192
MOST_SPECIAL_POINTS = 40


@dataclass(frozen=True)
class Survey:
    numerical: Numerical
    reason: str
    witness: dict[str, str] | None = None


def witness_text(point: Point | None) -> dict[str, str] | None:
    return {str(name): to_text(value) for name, value in point.items()} if point else None


def survey(goal: Goal, ends: Sequence[Extreme] = ()) -> Survey:
    """Agreement needs every plain point, edge and far value; one clear disagreement is enough."""
    statement = goal.statement
    assert isinstance(statement, Comparison)
    points = list(islice(distinct(_points(goal, ends)), MOST_SPECIAL_POINTS + 40))
    doubt = None if points else "no point was found that meets the assumptions"
    for point in points:
        place = ", ".join(f"{name} = {value}" for name, value in point.items())
        place = f" at {place}" if place else ""
        numerical, detail = _at(statement, point, is_deceptive(goal, point), point is points[0])
        if numerical is Numerical.DISAGREES:
            return Survey(numerical, f"{detail}{place}", witness_text(point))
        if numerical is Numerical.INCONCLUSIVE:
            doubt = doubt or f"{detail}{place}"
    if doubt := doubt or next(blind_spots(goal, points, ends), None):
        return Survey(Numerical.INCONCLUSIVE, doubt)
    if not points[0]:
        return Survey(Numerical.AGREES, f"no proof, but {detail}")
    return Survey(Numerical.AGREES, f"no proof, but it holds at all {len(points)} points measured")


def _points(goal: Goal, ends: Sequence[Extreme]) -> Iterator[Point]:
    plain = admissible_points(goal, 5)
    yield from plain
    yield from islice(special_points(goal), MOST_SPECIAL_POINTS)
    # An inequality can turn round far out, and an identity between analytic sides cannot.
    is_identity = getattr(goal.statement, "relation", "") == "=="
    far = [sp.Integer(10) ** power for power in ((1,) if is_identity else (2, -2, 6, -6, 12))]
    for base in plain[:1]:
        points = along_axes(Space.of(goal), base, [*far, *(-value for value in far)])
        # A sum of a million terms may be out of reach, and is not needed beside its expansion.
        expanded = [e.symbol for e in ends if e.holds and e.end is sp.oo and e.symbol.is_integer]
        yield from (p for p in points if all(p[n] < 10**6 or p[n] == base[n] for n in expanded))


def _at(statement: Comparison, point: Point, deceptive: bool, first: bool) -> tuple[Numerical, str]:
    close = "=" in statement.relation and _balls_agree(statement, point)
    # Sides that are equal take balls to their highest precision, which is too slow for each point.
    if first or deceptive or not close:
        if holds := holds_at(statement.as_condition(), point):
            return Numerical.AGREES, "it holds in ball arithmetic"
        if holds is False:
            return Numerical.DISAGREES, "it fails in ball arithmetic"
    if close:
        return _agreement(DIGITS, deceptive)
    limits = statement.quantity.has(sp.Limit) or statement.claimed.has(sp.Limit)
    if limits and (deceptive or _may_oscillate(statement)):
        return Numerical.INCONCLUSIVE, "the limit may oscillate, or be reached too late to measure"
    try:
        left, right = (_estimate(side, point) for side in (statement.quantity, statement.claimed))
    except NotMeasurable as obstacle:
        return Numerical.INCONCLUSIVE, str(obstacle)
    digits = LIMIT_DIGITS if limits else DIGITS
    with mp.workprec(BITS):
        return _compared(left, statement.relation, right, digits) or _agreement(digits, deceptive)


def _agreement(digits: int, deceptive: bool) -> tuple[Numerical, str]:
    """A sum of exp(-k^2/1000) matches its integral to 4000 digits, so no count of them is safe."""
    found = f"the two sides agree to {digits} digits"
    if deceptive:
        return Numerical.INCONCLUSIVE, f"{found}, but a formula like this can do so and be false"
    return Numerical.AGREES, found


def _may_oscillate(statement: Comparison) -> bool:
    """Samples can miss the points at which a wave peaks."""
    sides = sp.Tuple(statement.quantity, statement.claimed)
    running = [limit.args[1] for limit in sides.atoms(sp.Limit)]
    return any(wave.has(*running) for wave in sides.atoms(TrigonometricFunction))


def _balls_agree(statement: Comparison, point: Point) -> bool:
    try:
        sides = [balls.enclose(s, point, BITS) for s in (statement.quantity, statement.claimed)]
    except NoMethod:
        return False
    with ctx.workprec(BITS):
        gap = sides[0] - sides[1]
        scale = 1 if sides[0] == 0 or sides[1] == 0 else abs(sides[1]).upper()
        return bool(gap.is_finite() and 0 in gap and gap.rad() * 10**DIGITS < scale)


def _estimate(side: sp.Expr, point: Point) -> Estimate:
    if side in (sp.oo, -sp.oo):
        return Estimate(mp.inf if side is sp.oo else mp.ninf, 0, "as typed")
    if any(node.has(*point) for node in side.atoms(sp.Derivative)):
        raise NotMeasurable("a derivative cannot be measured here")
    if not isinstance(side, sp.Limit):
        if side.has(sp.Limit):
            raise NotMeasurable("a limit inside a formula is not measured")
        estimate = sgdnumerics.formulas.evaluate(substitute(side, dict(point)))
        if mp.isinf(estimate.value):
            raise NotMeasurable("a side seems to diverge")
        return estimate
    body, variable, target, direction = substitute(side, dict(point)).args
    if direction.name == "+-":
        raise NotMeasurable("a two-sided limit is not measured")
    outwards = -1 if target is -sp.oo or (direction.name == "-" and target is not sp.oo) else 1
    path = outwards * variable if target.is_infinite else target + outwards / variable
    return sgdnumerics.formulas.limit(substitute(body, {variable: path}), variable)


def _compared(
    left: Estimate, sign: str, right: Estimate, digits: int
) -> tuple[Numerical, str] | None:
    """None if the sides may be equal, and agree to that many digits."""
    shown = f"the sides measure {mp.nstr(left.value, 10)} and {mp.nstr(right.value, 10)}"
    if mp.isinf(left.value) or mp.isinf(right.value):
        return Numerical.INCONCLUSIVE, f"{shown}, and no measurement shows an infinity"
    gap, error = left.value - right.value, left.error + right.error
    scale = max(abs(left.value), abs(right.value)) if left.value and right.value else 1
    # An error bar is an estimate, so a difference must dwarf it.
    if abs(gap) > 1000 * error and abs(gap) > scale * 1e-9:
        holds = (gap < 0 and "<" in sign) or (gap > 0 and ">" in sign)
        return Numerical.AGREES if holds else Numerical.DISAGREES, shown
    if "=" in sign and abs(gap) <= error <= scale * mp.mpf(10) ** -digits:
        return None
    return Numerical.INCONCLUSIVE, f"{shown}, which is not exact enough to rely on"
