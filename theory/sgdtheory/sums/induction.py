"""Induction on the end of a range. What the step leaves over is proved in the same way."""

from contextlib import suppress
from dataclasses import replace
from functools import lru_cache

import sympy as sp
from sympy.core.function import AppliedUndef

from sgdtheory.conditions import conjuncts, relation
from sgdtheory.integrals import integrate
from sgdtheory.notation import substitute
from sgdtheory.proofs import NoMethod, Proof, Step, attempt
from sgdtheory.provers.inequalities import by_inequalities
from sgdtheory.rates import limit
from sgdtheory.region import Region
from sgdtheory.smt.instances import at_value
from sgdtheory.statements import COMPARISONS
from sgdtheory.sums import stepping
from sgdtheory.sums.normal_form import INDEXED, normal_form, outermost
from sgdtheory.sums.quotients import tidy
from sgdtheory.sums.ranges import Range
from sgdtheory.sums.tasks import Steps, Task, slope_in
from sgdtheory.text import to_text

MAX_NESTING = 5
_EXTRA_BASE_CASES = (0, 3)


@lru_cache(maxsize=2000)
def derive(task: Task) -> Steps | None:
    """A derivation, or None if none was found."""
    task = replace(task, gap=normal_form(task.gap, task.region))
    if task.operator != ">" and tidy(task.gap) == 0:
        return ()
    if task.region.implies(task.condition):
        return ()
    if task.nesting > MAX_NESTING:
        return None
    if not task.gap.has(*INDEXED, AppliedUndef, sp.gamma) and task.nesting:
        return _by_calculus(task)
    # An identity rarely holds term by term without the normal form showing it.
    direct = (_by_induction, _termwise) if task.operator == "==" else (_termwise, _by_induction)
    for method in (*direct, _from_infinity, _by_integral):
        with suppress(NoMethod):
            if (steps := method(task)) is not None:
                return steps
    return None


def _by_calculus(task: Task) -> Steps | None:
    statement = COMPARISONS[task.operator](task.gap, sp.S.Zero)
    outcome = attempt(by_inequalities, task.context.saying(statement))
    return outcome.steps[:-1] if isinstance(outcome, Proof) else None


def _termwise(task: Task) -> Steps | None:
    """Sums over one range are compared term by term."""
    sums = [node for node in outermost(task.gap) if isinstance(node, sp.Sum)]
    spans = [Range.of(node) for node in sums]
    if len({(span.first, span.last) for span in spans}) != 1:
        return None
    span, weights = spans[0].fresh(), [slope_in(task.gap, node) for node in sums]
    if any(weight.has(*sums) for weight in weights) or not span.has_terms(0, task.region):
        return None
    body = sp.Add(*(w * each.term(span.index) for w, each in zip(weights, spans, strict=True)))
    rest = task.gap.xreplace(dict.fromkeys(sums, sp.S.Zero))
    weak = task.operator.replace(">=", ">").replace(">", ">=")
    count = span.last - span.first + 1
    if span.last != sp.oo and task.region.defines(share := tidy(rest / count)):
        body, rest = body + share, sp.S.Zero
    strict_terms = task.operator == ">" and rest == 0 and span.has_terms(1, task.region)
    if not task.region.implies(relation(rest, weak if strict_terms else task.operator)):
        return None
    inside = span.inside(Region()).given
    terms = task.showing(body, ">" if strict_terms else weak, *inside)
    if not terms.region.defines(body) or (steps := derive(terms)) is None:
        return None
    return (Step("Compare the sums term by term: it is enough that", terms.condition), *steps)


def _by_induction(task: Task) -> Steps | None:
    for n in stepping.variables(task.gap):
        if (start := stepping.least_value(n, task)) is None:
            continue
        whole = stepping.from_start(task, n, start)
        widened = not set(conjuncts(task.context.given)) <= set(whole.context.given)
        if (widened and task.gap.has(sp.oo)) or not whole.region.defines(whole.gap):
            continue
        for extra in _EXTRA_BASE_CASES if task.nesting == 0 and task.operator != "==" else (0,):
            cases = [start + j for j in range(extra + 1)]
            if not all(_holds_at(whole, n, case) for case in cases):
                break
            if (steps := _step(whole, n, cases[-1])) is not None:
                text = f"Induct on {n}. For {n} = {', '.join(map(str, cases))} it is checked that"
                return (Step(text, task.condition), *steps)
    return None


def _holds_at(task: Task, n: sp.Symbol, value: sp.Expr) -> bool:
    case = task.showing(substitute(task.gap, {n: value}), task.operator, relation(n, "==", value))
    return derive(case) is not None


def _step(task: Task, n: sp.Symbol, start: sp.Expr) -> Steps | None:
    step, before = stepping.successive(task, n, start)
    after, used = stepping.with_rules(step, before)
    hardest = stepping.hardest_terms(before, n)
    for factor in stepping.factors(after, before, hardest, n):
        operator = stepping.operator_left(task.operator, factor, step.region)
        if operator is None or not step.region.defines(factor):
            continue
        rest = tidy(after - factor * before)
        rest = stepping.essential_factor(rest) if operator == "==" else rest
        # A further induction is worth trying only on something simpler.
        nesting = MAX_NESTING + 1 if rest.has(*hardest[:1]) else step.nesting
        if (steps := derive(Task(rest, operator, step.context, nesting))) is None:
            continue
        text = f"From {n} to {n} + 1 this difference is multiplied by {to_text(sp.factor(factor))}"
        if rest == 0:
            return (*used, Step(f"{text}, and nothing is added."))
        return (*used, Step(f"{text}. What is added satisfies", relation(rest, operator)), *steps)
    if step.region.knowing(relation(before, task.operator)).implies(step.condition, thorough=True):
        return (Step(f"The claim at {n} implies it at {n} + 1 (decided by z3):", step.condition),)
    return None


def _from_infinity(task: Task) -> Steps | None:
    """A gap that decreases in n stays above its limit."""
    starts = [Range.of(node).first for node in outermost(task.gap, (sp.Sum,))]
    candidates = [
        *stepping.variables(task.gap),
        *(x for end in starts for x in sp.ordered(end.free_symbols)),
    ]
    for n in candidates[:1] if task.nesting == 0 else []:
        on_n = [h for h in conjuncts(task.context.given) if n in h.free_symbols]
        if not all(task.region.implies(at_value(h, n, n + 1)) for h in on_n):
            continue
        step, before = stepping.successive(task, n, n)
        fall = replace(step, gap=tidy(before - step.gap))
        if (steps := derive(fall)) is not None and _ends_above(task, n):
            text = f"As {n} grows, the difference of the two sides falls by"
            ending = (
                f"Its limit as {n} grows is {'0' if task.operator == '==' else 'at least 0'}, so"
            )
            return (Step(text, fall.condition), *steps, Step(ending, task.condition))
    return None


def _ends_above(task: Task, n: sp.Symbol) -> bool:
    region = Region(h for h in task.region.given if n not in h.free_symbols)
    operator = "==" if task.operator == "==" else ">="
    cases = limit(task.gap, n, region)
    return all(c.value is not None and c.region.implies(relation(c.value, operator)) for c in cases)


def _by_integral(task: Task) -> Steps | None:
    """A series with falling terms exceeds its integral by at most its first term."""
    nodes, region = outermost(task.gap), task.region
    if len(nodes) != 1 or not isinstance(nodes[0], sp.Sum) or task.operator == "==":
        return None
    series, side = Range.of(nodes[0]), region.sign(slope_in(task.gap, nodes[0]))
    if series.last != sp.oo or not side or slope_in(task.gap, nodes[0]).has(nodes[0]):
        return None
    area = replace(series.over(sp.Dummy("x", real=True)), kind=sp.Integral)
    slope = task.showing(-sp.Derivative(area.body, area.index), ">=", *area.inside(Region()).given)
    if area.body.has(*INDEXED, AppliedUndef) or _by_calculus(slope) is None:
        return None
    excess = series.term(series.first) if side < 0 else sp.S.Zero
    steps = [
        Step(
            "The terms fall, so",
            relation(nodes[0], "<=" if side < 0 else ">=", excess + area.as_expr()),
        )
    ]
    for case in integrate(area.as_expr(), Region(region.given)):
        if case.value is None:
            return None
        gap = task.gap.xreplace({nodes[0]: excess + case.value})
        if (rest := derive(task.showing(gap, task.operator, *case.region.given))) is None:
            return None
        steps += [*case.steps, *rest]
    return tuple(steps)
