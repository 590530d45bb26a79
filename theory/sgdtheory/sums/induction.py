"""Induction on the end of a range. What the step leaves over is proved in the same way."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import TypeAlias

import sympy as sp
from sympy.core.function import AppliedUndef

from sgdtheory.conditions import conjuncts, relation
from sgdtheory.domains import Exists
from sgdtheory.hypotheses import ForAll
from sgdtheory.integrals import integrate
from sgdtheory.notation import Recursion, substitute
from sgdtheory.proofs import Goal, NoMethod, Proof, Step, attempt
from sgdtheory.provers.inequalities import by_inequalities
from sgdtheory.rates import limit
from sgdtheory.region import Region
from sgdtheory.smt.instances import at_value, instances
from sgdtheory.statements import COMPARISONS, Equal
from sgdtheory.sums.normal_form import INDEXED, depth, normal_form, outermost, step_back
from sgdtheory.sums.quotients import tidy
from sgdtheory.sums.ranges import Range
from sgdtheory.text import to_text

Steps: TypeAlias = tuple[Step, ...]

MAX_NESTING = 5
_EXTRA_BASE_CASES = (0, 3)


@dataclass(frozen=True)
class Task:
    """To show ``gap`` "==", ">=" or ">" zero under a goal's hypotheses, where it is defined."""

    gap: sp.Expr
    operator: str
    context: Goal
    nesting: int = 0

    @property
    def region(self) -> Region:
        """An infinite sum gets here only once it is known to converge."""
        series = [node for node in outermost(self.gap, (sp.Sum,)) if Range.of(node).last == sp.oo]
        return Region.of(self.context).knowing(*map(Exists, series))

    @property
    def condition(self) -> sp.Rel:
        return relation(self.gap, self.operator)

    def showing(self, gap: sp.Expr, operator: str, *conditions: sp.Basic) -> "Task":
        return Task(gap, operator, self.context.assuming(*conditions), self.nesting + 1)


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
    span, weights = spans[0].fresh(), [_slope(task.gap, node) for node in sums]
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


def _slope(expression: sp.Expr, term: sp.Expr) -> sp.Expr:
    """The derivative in a term. It holds that term again unless the dependence is linear."""
    others = {node: sp.Dummy(real=True) for node in (*outermost(expression), term)}
    slope = expression.xreplace(others).diff(others[term])
    return slope.xreplace({mask: node for node, mask in others.items()})


def _variables(gap: sp.Expr) -> list[sp.Symbol]:
    """Integers to induct on: the ends of ranges first, then indices and exponents."""
    ends = [
        node.args[3] if isinstance(node, Recursion) else Range.of(node).last
        for node in sorted(outermost(gap), key=depth, reverse=True)
    ]
    ends += sp.ordered(outermost(gap, (AppliedUndef, sp.gamma)))
    ends += sp.ordered(power.exp for power in gap.atoms(sp.Pow) if not ends)
    names = (name for end in ends for name in sp.ordered(end.free_symbols & gap.free_symbols))
    return [name for name in dict.fromkeys(names) if name.is_integer][:2]


def _start(n: sp.Symbol, task: Task) -> sp.Expr | None:
    """The least value of n that the hypotheses allow, as far as they show it."""
    candidates = [sp.S.Zero, sp.S.One]
    for condition in (each for each in task.region.given if each.is_Relational and each.has(n)):
        gap = sp.expand(condition.lhs - condition.rhs)
        if gap.is_polynomial(n) and (slope := gap.diff(n)).is_Rational and slope:
            edge = sp.ceiling(sp.expand(n - gap / slope))
            candidates += [edge, edge + 1]
    bounds = [x for x in dict.fromkeys(candidates) if task.region.implies(relation(n, ">=", x))]
    best = None
    for bound in bounds:
        if best is None or _is_later(bound, best, n, task):
            best = bound
    return best


def _is_later(bound: sp.Expr, other: sp.Expr, n: sp.Symbol, task: Task) -> bool:
    ranges = (Range.of(node) for node in outermost(task.gap, (sp.Sum, sp.Product)))
    is_first_end = any(
        (span.first - bound).is_Integer for span in ranges if span.first.free_symbols
    )
    plain = not bound.has(sp.ceiling, sp.floor)
    return is_first_end or (plain and task.region.implies(relation(bound, ">=", other)))


def _from_start(task: Task, n: sp.Symbol, start: sp.Expr) -> Task:
    """The task without the hypotheses on n that might fail between the start and n."""
    given = [*conjuncts(task.context.given), relation(n, ">=", start)]
    while True:
        later = Region(given).where(relation(n, ">", start))
        kept = [h for h in given if n not in h.free_symbols or later.implies(at_value(h, n, n - 1))]
        if kept == given:
            return replace(task, context=replace(task.context, given=tuple(kept)))
        given = kept


def _by_induction(task: Task) -> Steps | None:
    for n in _variables(task.gap):
        if (start := _start(n, task)) is None:
            continue
        whole = _from_start(task, n, start)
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


def _successive(task: Task, n: sp.Symbol, start: sp.Expr) -> tuple[Task, sp.Expr]:
    """The task at n + 1 and the gap at n, in the same terms, where both are admissible."""
    ahead = [at_value(h, n, n + 1) for h in task.context.given if n in h.free_symbols]
    step = task.showing(task.gap, task.operator, relation(n, ">=", start), *ahead)
    marker = sp.Dummy(real=True)
    after = step_back(substitute(task.gap, {n: n + 1}), n, step.region)
    both = normal_form(after + marker * task.gap, step.region)
    return replace(step, gap=both.xreplace({marker: sp.S.Zero})), _slope(both, marker)


def _step(task: Task, n: sp.Symbol, start: sp.Expr) -> Steps | None:
    step, before = _successive(task, n, start)
    after, used = _with_rules(step, before)
    hardest = _hardest_terms(before, n)
    for factor in _factors(after, before, hardest, n):
        operator = _operator_left(task.operator, factor, step.region)
        if operator is None or not step.region.defines(factor):
            continue
        rest = tidy(after - factor * before)
        rest = _essential_factor(rest) if operator == "==" else rest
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


def _with_rules(step: Task, before: sp.Expr) -> tuple[sp.Expr, Steps]:
    """A lower bound on the gap, in which a universal hypothesis replaces each newest term."""
    region, after, used = step.region, step.gap, []
    for term in (each for each in outermost(after, (AppliedUndef,)) if not before.has(each)):
        for bound in _bounds_on(term, region):
            spare = bound.lhs - bound.rhs if bound.rel_op == "==" else bound.gts - bound.lts
            links_back = any(before.has(each) for each in spare.atoms(term.func))
            if not (links_back and after.has(term)) or _slope(spare, term) == 0:
                continue
            weight = _slope(after, term) / _slope(spare, term)
            if bound.rel_op == "==":
                valid = region.defines(weight)
            else:
                valid = step.operator != "==" and region.implies(relation(weight, ">="))
            if valid:
                after = tidy(after - weight * spare)
                used.append(Step("By hypothesis,", bound))
    return after, tuple(used)


def _bounds_on(term: sp.Expr, region: Region) -> Iterator[sp.Rel]:
    for rule in (each for each in (*region.given, *region.facts) if isinstance(each, ForAll)):
        for scope, conclusion in instances(rule, [term]):
            bounds = [b for b in conjuncts([conclusion]) if b.is_Relational and b.rel_op != "!="]
            yield from bounds if region.implies(scope) else ()


def _hardest_terms(gap: sp.Expr, n: sp.Symbol) -> list[sp.Expr]:
    terms = [each for each in outermost(gap, (*INDEXED, AppliedUndef, sp.gamma)) if each.has(n)]
    return sorted(terms, key=lambda term: (depth(term), sp.count_ops(term)), reverse=True)[:2]


def _factors(after: sp.Expr, before: sp.Expr, terms: list[sp.Expr], n: sp.Symbol) -> list[sp.Expr]:
    """Multiples of the old gap that remove one of these terms, or a power, from the new one."""
    slopes = [(_slope(after, term), _slope(before, term)) for term in terms]
    found = [tidy(new / old) for new, old in slopes if old != 0]
    powers = [] if terms else [p for p in sp.ordered(before.atoms(sp.Pow)) if p.exp.has(n)]
    found += [power.base ** power.exp.diff(n) for power in powers]
    return [each for each in dict.fromkeys((*found, sp.S.One)) if not each.has(*INDEXED)]


def _operator_left(operator: str, factor: sp.Expr, region: Region) -> str | None:
    """What must be shown of the rest, given the sign of the factor."""
    if operator == "==":
        return operator
    if operator == ">" and region.implies(relation(factor, ">")):
        return ">="
    return operator if region.implies(relation(factor, ">=")) else None


def _essential_factor(rest: sp.Expr) -> sp.Expr:
    """The factor that holds the sums. If it is zero, so is the whole."""
    masks = {node: sp.Dummy() for node in outermost(rest)}
    top = sp.numer(sp.together(rest.xreplace(masks)))
    if not masks or not top.is_polynomial(*masks.values()):
        return rest
    _, primitive = sp.Poly(top, *masks.values()).primitive()
    return primitive.as_expr().xreplace({mask: node for node, mask in masks.items()})


def _from_infinity(task: Task) -> Steps | None:
    """A gap that decreases in n stays above its limit."""
    starts = [Range.of(node).first for node in outermost(task.gap, (sp.Sum,))]
    candidates = [
        *_variables(task.gap),
        *(x for end in starts for x in sp.ordered(end.free_symbols)),
    ]
    for n in candidates[:1] if task.nesting == 0 else []:
        on_n = [h for h in conjuncts(task.context.given) if n in h.free_symbols]
        if not all(task.region.implies(at_value(h, n, n + 1)) for h in on_n):
            continue
        step, before = _successive(task, n, n)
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
    series, side = Range.of(nodes[0]), region.sign(_slope(task.gap, nodes[0]))
    if series.last != sp.oo or not side or _slope(task.gap, nodes[0]).has(nodes[0]):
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


def context_of(goal: Goal) -> Goal:
    """The hypotheses and lemmas alone, so that the work is shared between statements."""
    return goal.saying(Equal(sp.S.Zero, sp.S.Zero))
