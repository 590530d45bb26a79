"""Statements about series and infinite products, and sums that have a named closed form."""

from dataclasses import dataclass, replace
from functools import lru_cache, partial

import sympy as sp

from sgdtheory import balls
from sgdtheory.conditions import relation
from sgdtheory.domains import Exists
from sgdtheory.proofs import Disproof, Goal, NoMethod, Open, Outcome, Proof, Step, attempt
from sgdtheory.provers.induction import by_induction, induction_proof
from sgdtheory.provers.inequalities import by_inequalities
from sgdtheory.provers.solver import posed, refutation
from sgdtheory.rates.knowledge import regime_of
from sgdtheory.rates.regimes import Regime, explore
from sgdtheory.region import Region
from sgdtheory.statements import Below, Equal
from sgdtheory.sums.normal_form import INDEXED, normal_form, outermost
from sgdtheory.sums.ranges import Range
from sgdtheory.sums.series import evaluate
from sgdtheory.text import to_text
from sgdtheory.witnesses import find_witness


def by_summation(goal: Goal) -> Outcome:
    """Settle convergence, put in the closed forms that are known, and compare what is left.

    ``Below(series, oo)`` says that a series converges.
    """
    condition, _ = posed(goal)
    nodes = [node for node in outermost(condition, (sp.Sum, sp.Product)) if _is_special(node)]
    if not nodes:
        return by_induction(goal)
    start = regime_of(goal, _HORIZON)
    steps, obstacle = [], None
    for regime, answer in explore(partial(_values, tuple(nodes)), start):
        case = regime.region.given[len(start.region.given) :]
        outcome = _settle(goal.assuming(*case), condition, regime, answer)
        if isinstance(outcome, Disproof):
            return outcome
        if isinstance(outcome, Open):
            obstacle = outcome
        else:
            heading = [Step(f"Suppose that {' and '.join(map(to_text, case))}.")] if case else []
            steps += [*heading, *outcome.steps]
    if obstacle is not None or not steps:
        return find_witness(goal) or obstacle or Open("no point meets the hypotheses")
    return Proof(tuple(steps))


_HORIZON = sp.Dummy("N", integer=True)


def _is_special(node: sp.Expr) -> bool:
    span = Range.of(node)
    moving_binomial = any(each.args[0] == span.last for each in span.body.atoms(sp.binomial))
    return bool(span.last.is_infinite or span.first.is_infinite or moving_binomial)


@dataclass(frozen=True)
class Diverges:
    node: sp.Expr


@lru_cache(maxsize=2000)
def _values(nodes: tuple[sp.Expr, ...], regime: Regime) -> dict[sp.Expr, sp.Expr] | Diverges:
    """The value of each node, which is the node itself if it converges to something unnamed."""
    values = {}
    for node in nodes:
        if (value := evaluate(Range.of(node), regime)) is None:
            return Diverges(node)
        values[node] = value
    return values


def _settle(
    case: Goal,
    condition: sp.Rel,
    regime: Regime,
    values: dict[sp.Expr, sp.Expr] | Diverges | NoMethod,
) -> Outcome:
    if isinstance(values, NoMethod):
        return Open(str(values))
    if isinstance(values, Diverges):
        witness = Region(case.given).example()
        if witness is None:
            return Open("a series diverges, in a case that was not shown to occur")
        return Disproof(
            (Step("The expansion of the terms shows that this diverges:", values.node),), witness
        )
    steps = [
        Step("The expansion of the terms shows that this converges:", node)
        if node == value
        else Step(
            "By telescoping or from a named series, whose conditions hold,", Equal(node, value)
        )
        for node, value in values.items()
    ]
    series = [
        node for node in outermost(sp.Tuple(*values.values()), (sp.Sum,)) if _is_special(node)
    ]
    region = Region.of(case).knowing(*map(Exists, (*values, *series)))
    if (
        isinstance(case.statement, Below)
        and condition.rhs == sp.oo
        and region.defines(condition.lhs)
    ):
        return Proof(tuple(steps))
    sides = [side.xreplace(values) for side in condition.args]
    left, right = map(regime.pin, sides) if region.defines(condition) else sides
    closed = case.saying(replace(case.statement, quantity=left, claimed=right))
    outcome = attempt(partial(_compare, region=region), closed)
    if not isinstance(outcome, Open):
        return replace(outcome, steps=(*steps, *outcome.steps))
    # A bound may be easier to see on the series than on its closed form.
    if region.defines(condition) and (proof := induction_proof(case, condition)) is not None:
        return Proof(
            (Step("The expansion of the terms shows that each series converges."), *proof.steps)
        )
    return outcome


def _compare(goal: Goal, region: Region) -> Outcome:
    condition, _ = posed(goal)
    if not condition.has(*INDEXED):
        gap = normal_form(condition.lhs - condition.rhs, region)
        reduced = gap != condition.lhs - condition.rhs and region.defines(condition)
        if reduced and region.implies(relation(gap, condition.rel_op)):
            return Proof((Step("By the recurrences of the special functions,", goal.statement),))
        return by_inequalities(goal)
    if not condition.free_symbols and (holds := balls.holds(condition)) is not None:
        return (
            Proof((Step("Ball arithmetic gives", goal.statement),))
            if holds
            else refutation(goal, {})
        )
    proof = induction_proof(goal, condition) if region.defines(condition) else None
    return proof or Open("the series has no closed form that is known")
