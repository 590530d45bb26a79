"""Induction on a stronger statement that the author supplies, with each step decided by z3."""

from dataclasses import replace
from functools import lru_cache

import sympy as sp

from sgdtheory.conditions import map_sides, relation
from sgdtheory.hypotheses import ForAll
from sgdtheory.notation import substitute, unfold
from sgdtheory.proofs import Goal, NoMethod, Open, Outcome, Proof, Prover, Step
from sgdtheory.provers.solver import posed
from sgdtheory.region import Region, usable_lemmas
from sgdtheory.smt.instances import at_value


def by_invariant(index: sp.Symbol, start: sp.Expr | int, *invariants: sp.Basic) -> Prover:
    """Show that the invariants hold from ``start`` on, and that they imply the statement.

    Their sums and products must be empty at the start and gain one term at each step. Lemmas and
    universal hypotheses are used at the step from ``index`` to ``index`` + 1.
    """
    start = sp.sympify(start, strict=True)
    plain = tuple(map_sides(each, unfold) for each in invariants)

    def prover(goal: Goal) -> Outcome:
        if not (index.is_integer and start.is_integer) or start.has(index):
            raise NoMethod(f"steps of 1 from {start} may not reach every value of {index}")
        condition, region = posed(goal)
        given = [each for each in region.given if index not in each.free_symbols]
        context = replace(goal.context(), given=(*given, relation(index, ">=", start)))
        if not (region.implies(context.given[-1]) and _is_inductive(context, index, start, plain)):
            return Open("the invariant was not shown to hold at every index")
        if not region.knowing(*plain).implies(condition):
            return Open("the invariant was not shown to imply the statement")
        steps = [Step("From an earlier step:", lemma) for lemma in usable_lemmas(context)]
        text = (
            f"Induct on {index} from {start}, where the ranges are empty. Given the facts above, "
            "z3 confirms that one more term preserves"
        )
        induction = Step(text, sp.And(*invariants, evaluate=False))
        return Proof((*steps, induction, Step("This implies", goal.statement)))

    return prover


@lru_cache(maxsize=256)
def _is_inductive(
    context: Goal, index: sp.Symbol, start: sp.Expr, invariants: tuple[sp.Basic, ...]
) -> bool:
    region = Region.of(context)
    ranges = sp.Tuple(*invariants).atoms(sp.Sum, sp.Product)
    empty, longer = {}, {}
    for node in ranges:
        ((variable, first, last),) = node.limits
        if index in node.function.free_symbols | first.free_symbols | (last - index).free_symbols:
            return False
        if last.xreplace({index: start}) != first - 1:
            return False
        term, is_sum = substitute(node.function, {variable: last + 1}), isinstance(node, sp.Sum)
        empty[node] = sp.S.Zero if is_sum else sp.S.One
        longer[substitute(node, {index: index + 1})] = node + term if is_sum else node * term
    first_case = region.where(relation(index, "==", start))
    step = region.knowing(*invariants, *_rules_near(index, region))
    return all(
        first_case.implies(at_value(_replaced(each, empty), index, start))
        and step.implies(_replaced(at_value(each, index, index + 1), longer), thorough=True)
        for each in invariants
    )


def _replaced(condition: sp.Basic, parts: dict[sp.Basic, sp.Basic]) -> sp.Basic:
    return map_sides(condition, lambda side: side.xreplace(parts))


def _rules_near(index: sp.Symbol, region: Region) -> list[sp.Basic]:
    return [
        at_value(rule.args[2], rule.args[0], place)
        for rule in region.given
        if isinstance(rule, ForAll)
        for place in (index - 1, index)
        if region.implies(at_value(rule.args[1], rule.args[0], place))
    ]
