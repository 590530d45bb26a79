"""Statements that mix sums, products, integrals, limits and derivatives, one operator at a time."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import chain, islice

import sympy as sp

from sgdtheory.conditions import map_sides, relation
from sgdtheory.domains import Exists, domain
from sgdtheory.integrals import Case
from sgdtheory.notation import unfold
from sgdtheory.operators import OPERATORS, Binder, opened
from sgdtheory.proofs import Disproof, Goal, NoMethod, Open, Outcome, Proof, Prover, Step, attempt
from sgdtheory.reduction import values_of
from sgdtheory.reduction.limits import dominated_limit
from sgdtheory.region import Region
from sgdtheory.statements import Comparison
from sgdtheory.sums.normal_form import outermost
from sgdtheory.witnesses import admissible_points, special_points
from sgdtheory.witnesses.points import distinct

_INSTANCES = 8
_INFINITIES = (sp.oo, -sp.oo)


def by_reduction(goal: Goal, prover: Prover) -> Outcome:
    """Replace the outermost operator that has a known value, and give each case to ``prover``."""
    statement, region = goal.statement.map(unfold), Region.of(goal)
    if not region.has_points():
        raise NoMethod("no point was found that meets the hypotheses")
    cases = next(_rewritings(sp.Tuple(statement.quantity, statement.claimed), region), None)
    if cases is None:
        raise NoMethod("no sum, integral, limit or derivative in the claim could be evaluated")
    return _case_by_case(goal, cases, prover)


def by_signs(goal: Goal, prover: Prover) -> Outcome:
    """Split on the sign of a parameter that stands in a kink, and give each case to ``prover``."""
    statement, region = goal.statement.map(unfold), Region.of(goal)
    sides = sp.Tuple(statement.quantity, statement.claimed)
    kinks = sp.Tuple(*sides.atoms(sp.Abs, sp.Min, sp.Max, sp.sign))
    for name in sp.ordered(kinks.free_symbols & sides.free_symbols):
        if region.has_points() and len(parts := region.cases(name)) > 1:
            return _case_by_case(goal, [Case(part, sides, ()) for _, part in parts], prover)
    raise NoMethod("no parameter has a sign to split on")


def _case_by_case(goal: Goal, cases: list[Case], prover: Prover) -> Outcome:
    region, undecided = Region.of(goal), None
    steps: list[Step] = []
    for case in cases:
        conditions = _added(case.region, region)
        heading = [Step("In the case", sp.And(*conditions, evaluate=False))] if conditions else []
        outcome = _settle(goal.assuming(*conditions), case.value, prover)
        if isinstance(outcome, Open):
            undecided = outcome
        elif isinstance(outcome, Disproof):
            return _confirmed(goal, case, replace(outcome, steps=(*case.steps, *outcome.steps)))
        else:
            steps += [*heading, *case.steps, *outcome.steps]
    return undecided or Proof(tuple(steps))


def by_instances(goal: Goal, prover: Prover) -> Outcome:
    """Refute a statement at one point of its parameters, where ``prover`` has less to do."""
    sides = sp.Tuple(goal.statement.quantity, goal.statement.claimed)
    if goal.lemmas or not sides.free_symbols or sides.has(sp.Derivative):
        raise NoMethod("the statement has no parameters to choose")
    points = distinct(chain(admissible_points(goal, 2), special_points(goal, 1)))
    for point in filter(Region(goal.given).contains, islice(points, _INSTANCES)):
        statement = goal.instance(point).statement
        sides = sp.Tuple(statement.quantity, statement.claimed)
        if not sides.has(sp.zoo, sp.nan, sp.I):
            outcome = attempt(prover, Goal(statement))
            if isinstance(outcome, Disproof):
                return Disproof(outcome.steps, point)
    raise NoMethod("the statement was not seen to fail at any special point")


def _added(part: Region, whole: Region) -> list[sp.Basic]:
    return [condition for condition in part.given if condition not in whole.given]


def _confirmed(goal: Goal, case: Case, disproof: Disproof) -> Outcome:
    """Complete the witness with the symbols that dropped out."""
    names = goal.statement.free_symbols - set(disproof.witness)
    pins = [relation(name, "==", value) for name, value in disproof.witness.items()]
    rest = Region(case.region.given).example(*pins, *(relation(x, "==", x) for x in names))
    sides = sp.Tuple() if case.value is None else case.value
    left_over = sides.free_symbols - set(disproof.witness)
    if rest is None or (left_over and not any(side in _INFINITIES for side in sides)):
        return disproof
    return replace(disproof, witness={**rest, **disproof.witness})


def _settle(goal: Goal, sides: sp.Tuple | None, prover: Prover) -> Outcome:
    if sides is not None and not any(side in _INFINITIES for side in sides):
        rewritten = replace(goal.statement, quantity=sides[0], claimed=sides[1])
        return attempt(prover, goal.saying(rewritten))
    outcome = Disproof(()) if sides is None else _at_infinity(goal, sides, prover)
    if isinstance(outcome, Disproof) and Region(goal.given).example() is None:
        return Open("the claim fails in a case that was not shown to occur")
    return outcome


def _at_infinity(goal: Goal, sides: sp.Tuple, prover: Prover) -> Outcome:
    """An infinite limit counts as a value only beside a typed infinity."""
    assert isinstance(goal.statement, Comparison)
    sign = goal.statement.relation
    signs = [sp.sign(side) if side in _INFINITIES else sp.S.Zero for side in sides]
    rewritten = replace(goal.statement, quantity=sides[0], claimed=sides[1])
    if any(isinstance(side, sp.Limit) for side in sides):
        typed = goal.statement.quantity in _INFINITIES or goal.statement.claimed in _INFINITIES
        return attempt(prover, goal.saying(rewritten)) if typed else Open("a limit is infinite")
    if not sp.Rel(*signs, sign):
        return Disproof((Step("So the claim would say that", rewritten),))
    typed_sides = (goal.statement.quantity, goal.statement.claimed)
    if not any(side in _INFINITIES for side in typed_sides):
        return Open("a limit is infinite, and whether that counts as a value is a convention")
    finite = [side for side in sides if side not in _INFINITIES]
    if any(side.has(*OPERATORS) for side in finite):
        return attempt(prover, goal.saying(rewritten))
    defined = all(map(Region.of(goal).defines, finite))
    return Proof(()) if defined else Open("a side was not shown to be defined")


def _rewritings(formula: sp.Basic, region: Region) -> Iterator[list[Case]]:
    """Ways to remove one operator, each as cases that cover the region."""
    nodes = outermost(formula, OPERATORS)
    for rewrite in (_as_a_whole, _within, _under_the_integral):
        for node in nodes:
            for cases in rewrite(node, region):
                with suppress(NoMethod):
                    yield [_put(formula, node, case) for case in cases]


def _as_a_whole(node: sp.Expr, region: Region) -> Iterator[list[Case]]:
    with suppress(NoMethod):
        yield values_of(node, region)


def _under_the_integral(node: sp.Expr, region: Region) -> Iterator[list[Case]]:
    """This comes last, since the search for a bound is slow to give up."""
    if isinstance(node, sp.Limit):
        with suppress(NoMethod):
            yield [dominated_limit(node, region)]


def _within(node: sp.Expr, region: Region) -> Iterator[list[Case]]:
    binder, body = opened(node)
    if not body.has(*OPERATORS):
        return
    inside = _inside(binder, node, region)
    for cases in _rewritings(body, inside):
        conditions = [_added(case.region, inside) for case in cases]
        if sp.Tuple(*chain(*conditions)).has(binder.variable):
            continue
        if binder.operator is not sp.Limit and any(case.value is None for case in cases):
            continue
        lifted = [
            Case(region.where(*more), None if c.value is None else binder.around(c.value), c.steps)
            for c, more in zip(cases, conditions, strict=True)
        ]
        yield lifted + (_empty_range(binder, region) if any(conditions) else [])


def _empty_range(binder: Binder, region: Region) -> list[Case]:
    """Cases that were found inside a range cover only the parameters at which it has points."""
    part = region.where(binder.emptiness())
    steps = (Step("The range is empty, so the terms do not matter."),)
    return [] if part.implies(sp.false) else [Case(part, binder.around(sp.S.One), steps)]


def _inside(binder: Binder, node: sp.Expr, region: Region) -> Region:
    """Where the body must be known: a derivative needs a whole neighbourhood of its point."""
    x = binder.variable
    if binder.operator is sp.Derivative:
        return Region(each for each in region.given if not each.has(x) or _is_open(each, x))
    others = Region(each for each in region.given if not each.has(x))
    return others.where(*binder.interior(), *binder.approach(node.free_symbols))


def _is_open(condition: sp.Basic, x: sp.Symbol) -> bool:
    strict = isinstance(condition, sp.Lt | sp.Gt | sp.Ne)
    return strict and bool((condition.lhs - condition.rhs).is_rational_function(x))


def _put(formula: sp.Basic, node: sp.Expr, case: Case) -> Case:
    """The formula with the node's value in it, unless that would cancel a doubt about it."""
    if case.value is None:
        return case
    others = {other: other for other in outermost(formula, OPERATORS) if other != node}
    if case.value in _INFINITIES:
        if not isinstance(formula, sp.Tuple) or any(x.has(node) and x != node for x in formula):
            raise NoMethod("an infinite limit stands inside a formula")
        return replace(case, value=formula.xreplace({**others, node: case.value}))
    mask = sp.Dummy(real=True)
    masked = formula.xreplace({**others, node: mask})
    parts = masked if isinstance(masked, sp.Tuple) else [masked]
    result = masked.xreplace({mask: case.value})
    if result.has(sp.zoo, sp.nan) or not all(result.has(other) for other in others):
        raise NoMethod("the value cancels another part of the formula")
    for part in (part for part in parts if part.has(mask) and part != mask):
        needs = (each for each in domain(part) if not each.has(Exists))
        known = case.region.knowing(*map(Exists, outermost(case.value, OPERATORS)))
        filled = (map_sides(need, lambda x: x.xreplace({mask: case.value})) for need in needs)
        if not all(map(known.implies, filled)):
            raise NoMethod("the formula was not shown to be defined at the value")
    return replace(case, value=result)
