"""What the hypotheses and lemmas of a goal say about large indices."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache

import sympy as sp
from sympy.core.function import AppliedUndef
from sympy.core.relational import Relational

from sgdtheory.conditions import conjuncts, map_sides, relation
from sgdtheory.hypotheses import ForAll, Holds
from sgdtheory.notation import Inner, Mean, Norm, substitute, unfold
from sgdtheory.proofs import Goal, NoMethod
from sgdtheory.rates.expansions import Bounded, Negligible
from sgdtheory.rates.formulas import eventually
from sgdtheory.rates.indexed import POSITION, Solution, affine_parts
from sgdtheory.rates.regimes import REAL, WHOLE, Regime, SignVaries
from sgdtheory.region import Region, usable_lemmas
from sgdtheory.smt.instances import at_value
from sgdtheory.statements import BigO, LittleO, Statement, TendsTo, Theta
from sgdtheory.sums.normal_form import INDEXED, outermost

OPAQUE = (AppliedUndef, Norm, Inner, Mean, sp.Trace)
_SHARPEST_FIRST = (LittleO, TendsTo, Theta, BigO)


@lru_cache(maxsize=2000)
def starting_regime(goal_without_statement: Goal, index: sp.Symbol) -> Regime:
    """Hypotheses on the index itself are left out: only large values of it matter."""
    every = conjuncts(goal_without_statement.given)
    given = tuple(each for each in every if index not in each.free_symbols)
    goal = replace(goal_without_statement, given=given)
    regime = Regime(Region.of(goal), WHOLE if index.is_integer else REAL)
    for equation in (each for each in regime.region.given if isinstance(each, sp.Eq)):
        regime = regime.knowing_zero(equation.lhs - equation.rhs)
    late = tuple(late_conditions(regime))
    regime = replace(regime, late=late)
    lemmas = [*usable_lemmas(goal), *(each.statement for each in given if isinstance(each, Holds))]
    ranked = [lemma for kind in _SHARPEST_FIRST for lemma in lemmas if isinstance(lemma, kind)]
    known = (
        *_from_rates(ranked),
        *_from_recursions(regime),
        *_from_bounds(regime),
    )
    return replace(regime, known=known)


def regime_of(goal: Goal, index: sp.Symbol) -> Regime:
    """The same for every claimed value, so that mutants share the work."""
    return starting_regime(goal.context(), index)


def holds_late(condition: sp.Basic, regime: Regime) -> bool:
    """True only if the condition holds for all large WHOLE, throughout the regime."""
    with suppress(NoMethod, SignVaries):
        return eventually(condition, replace(regime, index=WHOLE))
    return False


def holds_in_the_end(condition: sp.Basic, index: sp.Symbol, given: Sequence[sp.Basic]) -> bool:
    """True only if the condition holds for large ``index``, by the hypotheses on other symbols."""
    region = Region(each for each in conjuncts(given) if index not in each.free_symbols)
    return holds_late(at_value(map_sides(condition, unfold), index, WHOLE), Regime(region))


def late_conditions(regime: Regime) -> Iterator[sp.Basic]:
    """The conclusions, at WHOLE, of the universal hypotheses that cover all large indices."""
    for rule in (*regime.region.given, *regime.region.facts):
        if isinstance(rule, ForAll):
            scope, conclusion = (at_value(part, rule.args[0], WHOLE) for part in rule.args[1:])
            if holds_late(scope, regime):
                yield from conjuncts([conclusion])


def _from_rates(lemmas: Sequence[Statement]) -> Iterator[tuple[sp.Expr, sp.Expr]]:
    for lemma in lemmas:
        assert isinstance(lemma, _SHARPEST_FIRST)
        quantity, claimed = (
            substitute(unfold(side), {lemma.index: WHOLE})
            for side in (lemma.quantity, lemma.claimed)
        )
        if quantity.is_Matrix or claimed.is_infinite:
            continue
        if isinstance(lemma, TendsTo):
            description = claimed + Negligible(sp.S.One)
        else:
            description = (Negligible if isinstance(lemma, LittleO) else Bounded)(claimed)
        yield from _solved(quantity, description)


def _solved(quantity: sp.Expr, description: sp.Expr) -> Iterator[tuple[sp.Expr, sp.Expr]]:
    """If quantity = p · term + q for one opaque term, what the description says of that term."""
    terms = [term for term in outermost(quantity, (*OPAQUE, *INDEXED)) if term.has(WHOLE)]
    if len(terms) != 1 or description.has(terms[0]):
        return
    (term,) = terms
    if isinstance(quantity, sp.Abs) and isinstance(description, Bounded):
        quantity = quantity.args[0]
    with suppress(NoMethod):
        factor, rest = affine_parts(quantity, term)
        yield term, (description - rest) / factor


def _from_recursions(regime: Regime) -> Iterator[tuple[sp.Expr, sp.Expr]]:
    """If 0 <= u_t <= p u_(t-1) + q with p >= 0, then u is below a solution of the equation."""
    for rule in (
        each for each in regime.late if isinstance(each, Relational) and each.rel_op != "!="
    ):
        gap = rule.gts - rule.lts if _orders(rule) else rule.rhs - rule.lhs
        terms = outermost(gap, OPAQUE)
        for term in terms:
            earlier = substitute(term, {WHOLE: WHOLE - 1})
            if earlier == term or earlier not in terms:
                continue
            with suppress(NoMethod):
                slope, rest = affine_parts(gap, term)
                factor, forcing = affine_parts(-rest / slope, earlier)
                steps = (substitute(part, {WHOLE: POSITION}) for part in (factor, forcing))
                solution = Solution(*steps, substitute(term, {WHOLE: POSITION}), WHOLE)
                if sp.Tuple(slope, factor, forcing).has(term.func if term.is_Function else term):
                    continue
                if not _orders(rule) and holds_late(relation(slope, "!="), regime):
                    yield term, solution
                elif holds_late(sp.And(relation(slope, "<"), relation(factor, ">=")), regime) and (
                    regime.is_nonnegative(term)
                ):
                    yield term, Bounded(solution)


def _from_bounds(regime: Regime) -> Iterator[tuple[sp.Expr, sp.Expr]]:
    """A term between two formulas is the lower one, plus O of the gap."""
    pairs = [
        each.args for each in regime.late if isinstance(each, sp.Eq) and not each.lhs.is_Matrix
    ]
    pairs += [pair[::-1] for pair in pairs]
    pairs += [
        (each.lts, each.gts)
        for each in regime.late
        if isinstance(each, Relational) and _orders(each)
    ]
    for term, upper in pairs:
        if not term.has(*OPAQUE):
            continue
        if upper.has(*OPAQUE):
            # Lemmas may describe the other terms in turn.
            if isinstance(term, OPAQUE) and regime.is_nonnegative(term):
                yield from _solved(term, Bounded(upper))
            continue
        lowers = [low for low, high in pairs if high == term and not low.has(*OPAQUE)]
        if lowers:
            yield from _solved(term, lowers[0] + Bounded(upper - lowers[0]))
        elif regime.is_nonnegative(term):
            yield from _solved(term, Bounded(upper))


def _orders(comparison: Relational) -> bool:
    return comparison.rel_op not in ("==", "!=")
