"""Positivity on a box by ball arithmetic, and the cutting of a range into pieces that suit it."""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from itertools import pairwise
from typing import TypeAlias

import sympy as sp
from flint import arb, ctx

from sgdtheory.calculus.derivatives import anchors
from sgdtheory.calculus.intervals import interval
from sgdtheory.calculus.samples import value_at
from sgdtheory.calculus.smoothness import analyticity
from sgdtheory.calculus.tasks import Plan, Task
from sgdtheory.conditions import relation
from sgdtheory.proofs import NoMethod
from sgdtheory.region import holds_at
from sgdtheory.text import to_text

Box: TypeAlias = dict[sp.Symbol, arb]

_MAX_BOXES = 1200
_MAX_SYMBOLS = 3
_MAX_HALVINGS = 36
_CUTS = ((sp.Rational(1, 2), 4), (sp.Rational(1, 16), 64))
"""How far pieces reach from a zero, and where a tail starts."""
_FIRST_INTEGERS = (3, 12, 64)


def covered(task: Task) -> Iterator[Plan]:
    if len(task.symbols) > _MAX_SYMBOLS or not task.symbols:
        return
    with ctx.workprec(128):
        box = {x: _hull(task, x) for x in task.symbols}
        count = _boxes_needed(task, box) if all(ball.is_finite() for ball in box.values()) else None
    if count is not None:
        yield Plan(f"Ball arithmetic on {count} piece{'s' * (count > 1)} of the range")


def _hull(task: Task, x: sp.Symbol) -> arb:
    if not isinstance(x, sp.Symbol):
        return arb("nan")
    low, high = (interval(task.region, x).numeric_end(side) for side in (-1, 1))
    return value_at(low, {}).union(value_at(high, {}))


def _boxes_needed(task: Task, whole: Box) -> int | None:
    limits = [each for each in task.region.given if each.is_Relational]
    pending, done = [(whole, 0)], 0
    for _ in range(_MAX_BOXES):
        box, depth = pending.pop()
        outside = len(box) > 1 and any(holds_at(each, box) is False for each in limits)
        if outside or value_at(task.gap, box) > 0 or _by_taylor(task.gap, box) > 0:
            done += 1
            if not pending:
                return done
            continue
        if depth > _MAX_HALVINGS or (len(box) == 1 and not value_at(task.gap, _centre(box)) > 0):
            return None
        x = task.symbols[depth % len(box)]
        halves = (box[x].mid().union(end) for end in (box[x].lower(), box[x].upper()))
        pending += [({**box, x: half}, depth + 1) for half in halves]
    return None


def _centre(box: Box) -> Box:
    return {x: ball.mid() for x, ball in box.items()}


def _by_taylor(function: sp.Expr, box: Box) -> arb:
    try:
        smooth = all(holds_at(each, box) for x in box for each in _analytic(function, x))
    except NoMethod:
        smooth = False
    return _mean_value(function, box, 3 if len(box) == 1 else 1) if smooth else arb("nan")


_analytic = lru_cache(maxsize=500)(analyticity)
_slope = lru_cache(maxsize=500)(sp.diff)


def _mean_value(function: sp.Expr, box: Box, order: int) -> arb:
    if order == 0:
        return value_at(function, box)
    changes = (
        _mean_value(_slope(function, x), box, order - 1) * (box[x] - box[x].mid()) for x in box
    )
    return sum(changes, value_at(function, _centre(box)))


def first_integers(task: Task) -> Iterator[Plan]:
    """Check the first few values of an integer, where its real neighbours may fail."""
    for n in (x for x in task.symbols if x.is_integer and not task.piece):
        first = interval(task.region, n).numeric_end(-1)
        for count in (
            _FIRST_INTEGERS[: 3 if len(task.symbols) == 1 else 1] if first.is_finite else ()
        ):
            start = int(first) - 1
            cases = [relation(n, "==", start + step) for step in range(count + 1)]
            cases += [relation(n, "<", start), relation(n, ">=", start + count + 1)]
            yield _pieces(
                f"The first values of {to_text(n)} are taken one by one",
                task,
                [[each] for each in cases],
            )


def cut(task: Task) -> Iterator[Plan]:
    """Set apart the tails and the surroundings of zeros, where balls cannot decide."""
    if task.piece or len(task.symbols) != 1 or not isinstance(x := task.symbols[0], sp.Symbol):
        return
    span = interval(task.region, x)
    numbers = (at for at in anchors(task.gap, x, span) if at.is_number)
    zeros = [at for at in numbers if not value_at(task.gap, {x: at}) > 0]
    for reach, tail in _CUTS:
        middles = [sp.Rational(round(float(zero) * 64), 64) for zero in zeros]
        cuts = {middle + side * reach for middle in middles for side in (-1, 1)}
        far = max(map(abs, middles), default=0) // 1 + tail
        cuts |= {side * far for side in (-1, 1) if span.numeric_end(side).is_infinite}
        low, high = (float(span.numeric_end(side)) for side in (-1, 1))
        if marks := sorted(mark for mark in cuts if low < mark < high):
            inner = [[relation(x, ">=", a), relation(x, "<=", b)] for a, b in pairwise(marks)]
            ranges = [[relation(x, "<=", marks[0])], *inner, [relation(x, ">=", marks[-1])]]
            yield _pieces(f"The range is cut at {', '.join(map(to_text, marks))}", task, ranges)


def _pieces(reason: str, task: Task, ranges: list[list[sp.Basic]]) -> Plan:
    parts = (replace(task, piece=True).where(*each) for each in ranges)
    return Plan(reason, tuple(part for part in parts if not part.region.implies(sp.false)))
