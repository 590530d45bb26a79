"""Monotonicity from a point or a limit, and concavity between two ends."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cache
from itertools import product

import sympy as sp

from sgdtheory import rates
from sgdtheory.calculus.intervals import Bound, Interval, interval, roots
from sgdtheory.calculus.samples import signs
from sgdtheory.calculus.smoothness import analyticity, continuity
from sgdtheory.calculus.tasks import Plan, Task
from sgdtheory.conditions import conjuncts, relation
from sgdtheory.notation import substitute
from sgdtheory.proofs import NoMethod
from sgdtheory.region import Region
from sgdtheory.text import to_text

_MAX_ANCHORS = 7
_REAL = sp.Symbol("x", real=True).assumptions0


def as_tasks(task: Task, conditions: list[sp.Basic], region: Region) -> list[Task]:
    """Tasks for the conditions that the solver cannot settle, each defined by those before it."""
    needs = []
    for condition in conjuncts(conditions):
        if region.implies(condition):
            continue
        if not condition.is_Relational or condition.rel_op == "==":
            raise NoMethod(f"{condition} was not shown")
        gap = condition.lhs - condition.rhs
        if "<" in condition.rel_op or (condition.rel_op == "!=" and -1 in signs(gap, region)):
            gap = -gap
        seen, strict = signs(gap, region), condition.rel_op in ("<", ">", "!=")
        if -1 in seen or (strict and 0 in seen):
            raise NoMethod(f"{condition} is false")
        needs.append(task.showing(gap, strict, region))
        region = region.knowing(needs[-1].condition)
    return needs


@dataclass(frozen=True)
class _Line:
    """The gap as a function of one real variable."""

    task: Task
    symbol: sp.Symbol
    x: sp.Symbol
    function: sp.Expr
    range: Interval

    def between(self, *bounds: Bound, strict: bool = False) -> Region:
        return self.range.base.where(*(bound.on(self.x, strict) for bound in bounds))

    def regular(self, *bounds: Bound) -> list[Task]:
        """The function is continuous up to the bounds, and analytic between them."""
        whole, inside = self.between(*bounds), self.between(*bounds, strict=True)
        return [
            *as_tasks(self.task, continuity(self.function, self.x), whole),
            *as_tasks(self.task, analyticity(self.function, self.x), inside),
        ]

    def edge(self, at: sp.Expr, side: int) -> tuple[list[Task], list[Bound]]:
        """Tasks for the value or the limit at a point that bounds x on ``side``, and that bound."""
        base = self.range.base
        if not at.is_infinite:
            there = base.where(relation(self.x, "==", at))
            if all(map(there.implies, continuity(self.function, self.x))):
                value = substitute(self.function, {self.x: at})
                return [self.task.showing(value, False, base)], [Bound(at, side, strict=False)]
            if not self.task.region.implies(relation(self.symbol, "!=", at)):
                raise NoMethod("the function may jump at a point of the region")
        cases = rates.limit(self.function, self.x, base, at, -side)
        if any(case.value is None or case.value.is_infinite for case in cases):
            raise NoMethod("the limit is not finite")
        limits = [self.task.showing(case.value, False, case.region) for case in cases]
        return limits, [] if at.is_infinite else [Bound(at, side, strict=True)]


def _lines(task: Task) -> Iterator[_Line]:
    for symbol in task.symbols:
        if not isinstance(symbol, sp.Symbol):
            continue
        x = symbol if symbol.assumptions0 == _REAL else _relaxed(symbol)
        function = task.gap.xreplace({symbol: x})
        with suppress(NoMethod):
            analyticity(function, x)
            yield _Line(task, symbol, x, function, interval(task.region, symbol))


@cache
def _relaxed(symbol: sp.Symbol) -> sp.Symbol:
    """A real variable in place of an integer."""
    return sp.Dummy(symbol.name, real=True)


def anchors(function: sp.Expr, x: sp.Symbol, span: Interval) -> list[sp.Expr]:
    """Points at which the function may well be least: edges, and where its parts are trivial."""
    special = [node.args[0] - 1 for node in function.atoms(sp.log)]
    special += [node.args[0] for node in function.atoms(sp.exp, sp.sin, sp.cos, sp.tanh)]
    for node in function.atoms(sp.Pow):
        special += [] if node.exp.is_Integer else [node.base - 1, node.exp - 1, node.exp]
    special = [sp.powsimp(function.diff(x)), *sorted(special, key=sp.default_sort_key)]
    others = sorted(function.free_symbols - {x}, key=str)
    points = [bound.value for bound in span.bounds]
    others += [(low.value + high.value) / 2 for low in span.ends(-1) for high in span.ends(1)]
    points += [*(root for each in special for root in roots(each, x)), sp.S.Zero, sp.S.One, *others]
    inside = (
        point
        for point in dict.fromkeys(points)
        if span.base.defines(point)
        and not any(
            span.base.implies(sp.Not(Bound(b.value, b.side, False).on(point))) for b in span.bounds
        )
    )
    return list(inside)[:_MAX_ANCHORS]


def monotone(task: Task) -> Iterator[Plan]:
    """The gap is least at some point, or in some limit, because it grows away from there."""
    for line in _lines(task):
        slope = line.function.diff(line.x)
        endless = [side * sp.oo for side in (1, -1) if not line.range.ends(side)]
        points = anchors(line.function, line.x, line.range)
        seen = {at: signs(line.function.subs(line.x, at), line.range.base) for at in points}
        # The gap can grow away from a point where it is positive only if it has no zero.
        points = [at for at in points if seen[at] <= {0}] + [
            at for at in points if seen[at] - {0} == {1} and {0} not in seen.values()
        ]
        for anchor in [*points, *endless]:
            with suppress(NoMethod):
                yield from _growing_from(line, slope, anchor)


def _growing_from(line: _Line, slope: sp.Expr, anchor: sp.Expr) -> Iterator[Plan]:
    task = line.task
    if anchor.is_infinite:
        directions = [-1 if anchor > 0 else 1]
    else:
        tests = {1: "<=", -1: ">="}
        directions = [
            way
            for way, name in tests.items()
            if not task.region.implies(relation(line.symbol, name, anchor))
        ]
    start = {way: [] if anchor.is_infinite else [Bound(anchor, -way, True)] for way in directions}
    insides = {
        way: line.between(*start[way], *line.range.ends(way), strict=True) for way in directions
    }
    if not directions or any(-way in signs(slope, inside) for way, inside in insides.items()):
        return
    values, regular = [], []
    for way in directions:
        starts, bounds = line.edge(anchor, -way)
        values += starts
        regular += line.regular(*bounds, *line.range.ends(way))
    away = anchor.is_infinite or task.region.implies(relation(line.symbol, "!=", anchor))
    # Where the start is not attained, a strict slope serves as well as a strict start.
    options = [(task.strict, False), (False, not _has_isolated_zeros(slope, insides))]
    for strict_start, strict_slope in options[: 1 + (task.strict and away)]:
        starts = [replace(value, strict=strict_start) for value in values]
        slopes = [
            task.showing(way * slope, strict_slope, inside) for way, inside in insides.items()
        ]
        reason = (
            f"Its derivative in {to_text(line.symbol)} shows that it grows away from "
            f"{to_text(line.symbol)} = {to_text(anchor)}"
        )
        yield Plan(reason, tuple(dict.fromkeys([*starts, *regular, *slopes])))


def _has_isolated_zeros(slope: sp.Expr, insides: dict[int, Region]) -> bool:
    """An analytic function of one symbol that is not zero everywhere."""
    alone = all(
        len(sp.Tuple(slope, *inside.given).free_symbols) == 1 for inside in insides.values()
    )
    return alone and all(signs(slope, inside) - {0} for inside in insides.values())


def concave(task: Task) -> Iterator[Plan]:
    """A concave function is least at an end."""
    for line in _lines(task):
        for ends in product(line.range.ends(-1), line.range.ends(1)):
            bend, inside = (
                -line.function.diff(line.x).diff(line.x),
                line.between(*ends, strict=True),
            )
            if -1 in signs(bend, inside):
                continue
            with suppress(NoMethod):
                edges = [line.edge(end.value, end.side) for end in ends]
                regular = line.regular(*(bound for _, bounds in edges for bound in bounds))
                by_bend = task.strict and all(end.strict for end in ends)
                starts = [
                    replace(n, strict=task.strict > by_bend) for each, _ in edges for n in each
                ]
                needs = (*starts, *regular, task.showing(bend, by_bend, inside))
                yield Plan(f"It is concave in {to_text(line.symbol)}, so least at an end", needs)
