"""Putting the equations of hypotheses and lemmas into a statement, at whichever index they fit."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import replace
from functools import partial

import sympy as sp
from sympy.core.function import AppliedUndef

from sgdtheory.conditions import conjuncts, relation
from sgdtheory.linear.notation import MatrixMean, Term, is_matrix
from sgdtheory.notation import Mean, Norm, Recursion, substitute, unfold
from sgdtheory.proofs import Goal, NoMethod, Open, Outcome, Proof, Prover, Step, attempt
from sgdtheory.provers.large_indices import far_out
from sgdtheory.provers.rules import Rule, inside, require_values, rules_of
from sgdtheory.region import Region
from sgdtheory.statements import Equal, Statement
from sgdtheory.sums.normal_form import normal_form, step_back
from sgdtheory.sums.quotients import tidy
from sgdtheory.sums.ranges import Range
from sgdtheory.symbols import stands_for

_ARITHMETIC = (sp.Add, sp.Mul, sp.Pow, sp.Trace, sp.Transpose)
_REWRITABLE = (sp.Sum, sp.Function, Recursion, Mean, MatrixMean, Norm)


def after_rewriting(finish: Prover) -> Prover:
    """Replace the left side of each known equation by its right, then call ``finish``.

    Every lemma that is an equation must find a use.
    """

    def prover(goal: Goal) -> Outcome:
        region = _inhabited(far_out(goal).given)
        require_values(goal.statement, region)
        rewriter = _Rewriter(rules_of(goal, region))
        statement = goal.statement.map(lambda side: rewriter.thoroughly(unfold(side), region))
        rest = tuple(each for each in goal.lemmas if each.statement not in rewriter.used)
        if any(isinstance(each.statement, Equal) for each in rest):
            return Open("a lemma's equation was not shown to apply")
        outcome = attempt(finish, Goal(statement, _relevant(goal.given, statement), rest))
        if not isinstance(outcome, Proof):
            # Values that break what is left need not meet the equations that were spent.
            return outcome if isinstance(outcome, Open) else Open("the rewritten statement fails")
        return Proof((*rewriter.steps(), *outcome.steps, Step("That is,", goal.statement)))

    return prover


def by_recurrence(index: sp.Symbol) -> Prover:
    """Prove an identity for every index ≥ 1, where one more term and the lemmas give the next case.

    The left side is one sum. The right holds recursions and sums that end at the index.
    """

    def prover(goal: Goal) -> Outcome:
        statement, onward = goal.statement.map(unfold), relation(index, ">=", 1)
        if not isinstance(statement, Equal) or is_matrix(statement.quantity):
            raise NoMethod("the statement is no identity of numbers")
        region = _inhabited([*(x for x in goal.given if index not in x.free_symbols), onward])
        gap = statement.quantity - statement.claimed
        if not (index.is_integer and Region(goal.given).implies(onward)):
            raise NoMethod(f"{index} is not known to be a positive integer")
        if not stands_for(index, sp.Dummy(integer=True, positive=True)):
            raise NoMethod(f"{index} does not stand for every positive integer")
        require_values(statement, region)
        first = normal_form(substitute(gap, {index: sp.S.One}), region)
        if not region.implies(relation(first, "==")):
            return Open(f"the identity was not shown at {index} = 1")
        known = [
            each for each in rules_of(goal, region) if each.says.quantity != statement.quantity
        ]
        form = partial(normal_form, region=region)
        rewriter = _Rewriter([Rule(statement, goal.statement), *known], form)
        later = form(step_back(substitute(gap, {index: index + 1}), index, region))
        if tidy(form(rewriter.rewritten(tidy(later), region))) != 0:
            return Open("one more term was not shown to keep the identity")
        text = (
            f"Induct on {index}. At {index} = 1 the sides agree. At {index} + 1, take the last "
            "term off every sum, product and recursion, and multiply out."
        )
        ending = Step("The two sides are then the same. So", goal.statement)
        return Proof((Step(text), *rewriter.steps(), ending))

    return prover


def by_multiplying_out(goal: Goal) -> Outcome:
    """An identity whose sides agree once their sums are distributed: a quick ``finish``."""
    statement, region = goal.statement.map(unfold), _inhabited(goal.given)
    if not isinstance(statement, Equal) or is_matrix(statement.quantity):
        raise NoMethod("the statement is no identity of numbers")
    require_values(statement, region)
    if tidy(normal_form(statement.quantity - statement.claimed, region)) != 0:
        return Open("the two sides have different normal forms")
    return Proof((Step("With the sums distributed, the two sides are the same:", statement),))


def _relevant(given: Iterable[sp.Basic], statement: Statement) -> tuple[sp.Basic, ...]:
    """Once no sequence is left, the hypotheses on sequences would only slow the solver down."""
    sequences = (Term, AppliedUndef)
    keeps_all = sp.Tuple(statement.quantity, statement.claimed).has(*sequences)
    return tuple(each for each in conjuncts(given) if keeps_all or not each.has(*sequences))


def _inhabited(given: Iterable[sp.Basic]) -> Region:
    region = Region(given)
    if not region.has_points():
        raise NoMethod("no point was found that meets the hypotheses")
    return region


class _Rewriter:
    """Each equation is used once along a branch, so that the work ends."""

    def __init__(
        self, rules: Iterable[Rule], form: Callable[[sp.Basic], sp.Basic] = lambda x: x
    ) -> None:
        self.rules, self.form = [x for x in rules if isinstance(x.says, Equal)], form
        self.used: dict[object, None] = {}

    def steps(self) -> list[Step]:
        return [Step("Put in", source) for source in self.used]

    def thoroughly(self, side: sp.Basic, region: Region) -> sp.Basic:
        """If no equation fits a sum as it is written, one may fit once it is multiplied out."""
        plain = self.rewritten(side, region)
        if plain != side or is_matrix(side) or not side.has(sp.Sum):
            return plain
        spread = _Rewriter(self.rules, partial(normal_form, region=region))
        before = normal_form(side, region)
        after = spread.rewritten(before, region)
        self.used |= spread.used
        return side if after == before else after

    def rewritten(self, node: sp.Basic, region: Region, spent: tuple[Rule, ...] = ()) -> sp.Basic:
        for rule in (each for each in self.rules if each not in spent):
            if isinstance(node, _REWRITABLE) or node.func is rule.says.quantity.func:
                value = rule.applied(node, region, self.form)
                if value is not None:
                    self.used[rule.source] = None
                    return self.rewritten(value, region, (*spent, rule))
        if isinstance(node, _ARITHMETIC):
            return node.func(*(self.rewritten(part, region, spent) for part in node.args))
        if isinstance(node, sp.Sum):
            with suppress(NoMethod):
                span = Range.of(node)
                within = inside(replace(span, body=sp.S.One).as_expr(), region)
                return replace(span, body=self.rewritten(span.body, within, spent)).as_expr()
        return node
