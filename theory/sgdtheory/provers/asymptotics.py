"""Limits and rates, by asymptotic expansion in each case of the parameters."""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial

import sympy as sp
from sympy.core.function import AppliedUndef

from sgdtheory.balls import Undefined
from sgdtheory.integrals.algebra import is_identity
from sgdtheory.notation import Largest, substitute, unfold
from sgdtheory.proofs import Disproof, Goal, NoMethod, Open, Outcome, Proof, Step
from sgdtheory.rates.expansions import VANISHING, Error, Expansion
from sgdtheory.rates.formulas import constant, eventually, expand
from sgdtheory.rates.indexed import POSITION, Solution
from sgdtheory.rates.knowledge import holds_late, regime_of
from sgdtheory.rates.limits import UNBOUNDED, destination, named_values
from sgdtheory.rates.oscillations import cluster_values, steady_sign
from sgdtheory.rates.regimes import WHOLE, Regime, SignVaries, Unknown, explore
from sgdtheory.rates.scales import ONE, is_zero, trend
from sgdtheory.rates.separation import separated_form
from sgdtheory.region import Region
from sgdtheory.smt.instances import at_value
from sgdtheory.statements import (
    Asymptotic,
    BigO,
    Comparison,
    Equal,
    LittleO,
    Rate,
    Statement,
    TendsTo,
)
from sgdtheory.sums.normal_form import INDEXED, outermost
from sgdtheory.sums.quotients import tidy
from sgdtheory.sums.ranges import Range
from sgdtheory.symbols import Point
from sgdtheory.text import to_text

_MAX_LISTED = 5
_MAX_OBSTACLES = 3
"""After so many undecided cases, the search for one that refutes the statement ends."""


@dataclass(frozen=True)
class Finding:
    """The quantity's expansion in one case, and whether the statement holds there."""

    expansion: Expansion
    holds: bool
    reason: str


def by_rates(goal: Goal) -> Outcome:
    """Prove or refute a limit, or a bound of the kind O, o or Θ."""
    return _case_by_case(goal, refutes=True)


def by_rates_alone(goal: Goal) -> Outcome:
    """The same proofs, with no search for a disproof: for a goal that is only sufficient."""
    return _case_by_case(goal, refutes=False)


def _case_by_case(goal: Goal, refutes: bool) -> Outcome:
    statement = goal.statement
    if not isinstance(statement, TendsTo | Rate) or statement.quantity.is_Matrix:
        return Open("the statement is not a limit or a rate of a scalar")
    start = regime_of(goal, statement.index)
    moved = statement.map(lambda side: substitute(unfold(side), {statement.index: start.index}))
    findings, obstacles = [], []
    for regime, answer in explore(partial(_judge, moved), start):
        if isinstance(answer, Undefined):
            answer = Finding(Expansion(regime), False, f"the statement is undefined: {answer}")
        if isinstance(answer, NoMethod):
            obstacles.append(str(answer))
        elif answer.holds:
            findings.append(answer)
        elif not refutes:
            obstacles.append(answer.reason)
        elif (witness := _witness(goal, statement.index, start, regime)) is not None:
            ending = Step(f"{answer.reason.capitalize()}, so the statement fails.")
            return Disproof((*_case_steps(goal, start, [answer]), ending), witness)
        else:
            obstacles.append(f"{answer.reason}, in a case that was not shown to occur")
        if len(obstacles) > _MAX_OBSTACLES * refutes:
            break
    if obstacles or not findings:
        return Open(obstacles[0] if obstacles else "no point meets the hypotheses")
    return Proof(_derivation(goal, start, findings))


def failure_at_infinity(goal: Goal) -> Disproof | None:
    """Refute a comparison that fails for all large values of one of its integers."""
    statement = goal.statement.map(unfold)
    assert isinstance(statement, Comparison)
    for index in (name for name in sp.ordered(statement.free_symbols) if name.is_integer):
        condition = at_value(statement.as_condition(), index, WHOLE)
        start = regime_of(goal, index)
        for regime, holds in explore(partial(eventually, condition), start):
            if holds is False and (witness := _witness(goal, index, start, regime)) is not None:
                gap = _brief(expand(condition.lhs - condition.rhs, regime), index)
                steps = (
                    Step(f"For large {index},", Equal(statement.quantity - statement.claimed, gap)),
                    Step(f"So the statement fails for every {index} that is large enough."),
                )
                return Disproof(steps, witness)
    return None


def _judge(statement: TendsTo | Rate, regime: Regime) -> Finding:
    """The statement is in terms of the regime's variable."""
    quantity = expand(statement.quantity, regime)
    if isinstance(statement, TendsTo):
        return Finding(quantity, *_limit_holds(quantity, statement.claimed))
    rate = expand(statement.claimed, quantity.regime)
    top, _ = rate.dominant()
    if top is None or rate.sign() < 0:
        raise NoMethod("the claimed rate is not positive")
    ratio = quantity * Expansion.single(quantity.regime, 1, top[0] ** -1)
    return Finding(quantity, *_rate_holds(statement, ratio))


def _limit_holds(quantity: Expansion, claimed: sp.Expr) -> tuple[bool, str]:
    regime = quantity.regime
    if regime.index in claimed.free_symbols:
        raise NoMethod("a limit cannot depend on its variable")
    value = sp.S.Zero if quantity.is_within(VANISHING) else destination(quantity)
    if value is None:
        return False, "the quantity oscillates, and has no limit"
    if claimed in (sp.oo, -sp.oo):
        if value == UNBOUNDED:
            raise NoMethod("the quantity is unbounded, but may not tend to an infinity")
        return value == claimed, "the leading term gives the limit"
    if value in (sp.oo, -sp.oo, UNBOUNDED):
        return False, "the quantity is unbounded"
    gap = tidy(named_values(value, regime) - constant(claimed, regime))
    doubtful = gap.has(sp.Function) and not gap.has(*INDEXED) and regime.signs(gap) > {0}
    equal = (doubtful and is_identity(gap, sp.S.Zero, regime.region)) or is_zero(gap, regime)
    return equal, "the constant term is the limit"


def _rate_holds(statement: Rate, ratio: Expansion) -> tuple[bool, str]:
    regime = ratio.regime
    if isinstance(statement, LittleO):
        if ratio.is_within(VANISHING) or _vanishes(ratio):
            return True, "every term is negligible beside the rate"
        return False, "the leading term is not negligible beside the rate"
    if isinstance(statement, BigO):
        if ratio.is_within(Error(ONE)) or _is_bounded(ratio):
            return True, "no term outgrows the rate"
        return False, "the leading term outgrows the rate"
    top, _ = ratio.dominant()
    if top is None or trend(top[0], regime) != 0:
        if top is not None and trend(top[0], regime) > 0:
            _require_recurrent(top[1], regime)
        return False, "the leading term is of another order than the rate"
    try:
        steady_sign(top[1], regime)
    except NoMethod:
        if any(is_zero(value, regime) for value in cluster_values(top[1], regime)):
            return False, "the leading coefficient keeps returning to 0"
        raise
    return True, "the leading term is of the order of the rate"


def _vanishes(ratio: Expansion) -> bool:
    large, centre, _ = ratio.parts()
    return _is_nothing(large + centre)


def _is_bounded(ratio: Expansion) -> bool:
    large, _, _ = ratio.parts()
    growing = tuple(error for error in large.errors if trend(error.scale, ratio.regime) > 0)
    return _is_nothing(replace(large, errors=growing))


def _is_nothing(x: Expansion) -> bool:
    top, _ = x.dominant()
    if top is not None:
        _require_recurrent(top[1], x.regime)
    return top is None


def _require_recurrent(coefficient: sp.Expr, regime: Regime) -> None:
    """An oscillating coefficient must be shown not to die away."""
    with suppress(NoMethod):
        if steady_sign(coefficient, regime):
            return
    if all(is_zero(value, regime) for value in cluster_values(coefficient, regime)):
        raise NoMethod(f"{coefficient} may be zero")


def _witness(goal: Goal, index: sp.Symbol, start: Regime, case: Regime) -> Point | None:
    """A point of the case that meets every hypothesis for all large values of the index.

    Where the case is the whole region, no point need be named.
    """
    on_index = [each for each in goal.given if index in each.free_symbols]
    if not all(holds_late(at_value(each, index, WHOLE), case) for each in on_index):
        return None
    plain = Region(case.region.given)
    if (witness := plain.example()) is not None:
        return witness
    return {} if case.region.given == start.region.given and plain.has_points() else None


def _derivation(goal: Goal, start: Regime, findings: list[Finding]) -> tuple[Step, ...]:
    reasons = " or ".join(dict.fromkeys(finding.reason for finding in findings))
    lead = (
        f"In each of the {len(findings)} cases {reasons}" if findings[1:] else reasons.capitalize()
    )
    steps = (*_premises(goal.statement, start), *_case_steps(goal, start, findings))
    return (*steps, Step(f"{lead}.", goal.statement))


def _premises(statement: Statement, start: Regime) -> Iterator[Step]:
    """What is known of the quantity's sequences and of theirs in turn, and the rule for maxima."""
    assert isinstance(statement, TendsTo | Rate)
    quantity, index = unfold(statement.quantity), statement.index
    names = sorted({term.func for term in quantity.atoms(AppliedUndef)}, key=str)
    for name in names:
        known = next((each for each in start.known if each[0].func == name), None)
        if known is None:
            continue
        term, description = (substitute(part, {WHOLE: index}) for part in known)
        for solution in description.atoms(Solution):
            factor, forcing = (substitute(part, {POSITION: index}) for part in solution.args[:2])
            x = sp.Function("x")
            text = "Let x solve, with equality, the recursion that is known:"
            yield Step(text, Equal(x(index), factor * x(index - 1) + forcing))
            description = description.xreplace({solution: x(index)})
        yield Step("By the hypotheses and the earlier steps,", Equal(term, description))
        further = {each.func for each in known[1].atoms(AppliedUndef)} - set(names)
        names += sorted(further, key=str)
    if quantity.has(Largest):
        yield Step(
            "Under a maximum, expand the term as a sum of products with one factor for each index. "
            "What does not cancel is monotone in the end, and so is largest at an end of the range."
        )


def _case_steps(goal: Goal, start: Regime, findings: list[Finding]) -> list[Step]:
    """The expansions of the parts that need summing, then of the whole, case by case."""
    assert isinstance(goal.statement, Asymptotic)
    index, quantity = goal.statement.index, goal.statement.quantity
    groups = defaultdict(list)
    for finding in findings:
        if finding.holds or not finding.expansion.is_zero:
            groups[_brief(finding.expansion, index)].append(finding.expansion.regime)
    steps = _parts(quantity, index, findings[0].expansion.regime) if len(groups) == 1 else []
    for formula, regimes in list(groups.items())[:_MAX_LISTED]:
        cases = [each.region.given[len(start.region.given) :] for each in regimes]
        case = " or ".join(" and ".join(map(to_text, conditions)) for conditions in cases)
        covers_all = len(regimes) == len(findings) and findings[0].holds
        text = (
            "Expand the quantity" if covers_all or not case else f"If {case}, expand the quantity"
        )
        steps += _separations(quantity, index, regimes[0], "" if covers_all else case)
        steps.append(Step(f"{text} for large {index}.", Equal(quantity, formula)))
    return steps


def _separations(quantity: sp.Expr, index: sp.Symbol, regime: Regime, case: str) -> Iterator[Step]:
    """The terms of each maximum, in the first of the cases that are named."""
    opening = f"If {case.partition(' or ')[0]}, then uniformly" if case else "Uniformly"
    for node in sp.ordered(quantity.atoms(Largest)):
        span = Range.of(substitute(unfold(node), {index: regime.index}))
        text = f"{opening} for large {span.index} (the first terms are bounded one by one),"
        with suppress(NoMethod, SignVaries):
            yield Step(text, Equal(node.function, separated_form(span, regime, index)))


_HOW = {
    sp.Sum: "Sum the expansion of the terms, by Euler–Maclaurin or as a linear recursion.",
    sp.Product: "Sum the expansion of the logarithms of the factors.",
}


def _parts(quantity: sp.Expr, index: sp.Symbol, regime: Regime) -> list[Step]:
    steps = []
    for part in outermost(unfold(quantity), INDEXED)[:2]:
        if part != unfold(quantity) and index in part.free_symbols:
            with suppress(NoMethod, SignVaries):
                expansion = expand(substitute(part, {index: regime.index}), regime)
                how = _HOW.get(part.func, "Solve the recursion, by Chung's lemma or by summation.")
                steps.append(Step(how, Equal(part, _brief(expansion, index))))
    return steps


def _brief(x: Expansion, index: sp.Symbol) -> sp.Expr:
    """The leading term and the order of the rest, where one term surely leads."""
    with suppress(NoMethod, SignVaries):
        top, rest = x.dominant()
        x = Expansion(x.regime, (top,) if top else (), rest.envelope().errors)
    x = replace(x, terms=tuple((scale, _factored(c)) for scale, c in x.terms))
    formula = x.at(index)
    return formula.xreplace({name: sp.Symbol("C", real=True) for name in formula.atoms(Unknown)})


def _factored(coefficient: sp.Expr) -> sp.Expr:
    return sp.factor(coefficient) if coefficient.is_rational_function() else coefficient
