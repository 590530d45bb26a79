"""The parts of an induction that need no search: its variable, its start, and one step."""

from collections.abc import Iterator
from dataclasses import replace

import sympy as sp
from sympy.core.function import AppliedUndef

from sgdtheory.conditions import conjuncts, relation
from sgdtheory.hypotheses import ForAll
from sgdtheory.notation import Recursion, substitute
from sgdtheory.proofs import Step
from sgdtheory.region import Region
from sgdtheory.smt.instances import at_value, instances
from sgdtheory.sums.normal_form import INDEXED, depth, normal_form, outermost, step_back
from sgdtheory.sums.quotients import tidy
from sgdtheory.sums.ranges import Range
from sgdtheory.sums.tasks import Steps, Task, slope_in


def variables(gap: sp.Expr) -> list[sp.Symbol]:
    """Integers to induct on: the ends of ranges first, then indices and exponents."""
    ends = [
        node.args[3] if isinstance(node, Recursion) else Range.of(node).last
        for node in sorted(outermost(gap), key=depth, reverse=True)
    ]
    ends += sp.ordered(outermost(gap, (AppliedUndef, sp.gamma)))
    ends += sp.ordered(power.exp for power in gap.atoms(sp.Pow) if not ends)
    names = (name for end in ends for name in sp.ordered(end.free_symbols & gap.free_symbols))
    return [name for name in dict.fromkeys(names) if name.is_integer][:2]


def least_value(n: sp.Symbol, task: Task) -> sp.Expr | None:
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


def from_start(task: Task, n: sp.Symbol, start: sp.Expr) -> Task:
    """The task without the hypotheses on n that might fail between the start and n."""
    given = [*conjuncts(task.context.given), relation(n, ">=", start)]
    while True:
        later = Region(given).where(relation(n, ">", start))
        kept = [h for h in given if n not in h.free_symbols or later.implies(at_value(h, n, n - 1))]
        if kept == given:
            return replace(task, context=replace(task.context, given=tuple(kept)))
        given = kept


def successive(task: Task, n: sp.Symbol, start: sp.Expr) -> tuple[Task, sp.Expr]:
    """The task at n + 1 and the gap at n, in the same terms, where both are admissible."""
    ahead = [at_value(h, n, n + 1) for h in task.context.given if n in h.free_symbols]
    step = task.showing(task.gap, task.operator, relation(n, ">=", start), *ahead)
    marker = sp.Dummy(real=True)
    after = step_back(substitute(task.gap, {n: n + 1}), n, step.region)
    both = normal_form(after + marker * task.gap, step.region)
    return replace(step, gap=both.xreplace({marker: sp.S.Zero})), slope_in(both, marker)


def with_rules(step: Task, before: sp.Expr) -> tuple[sp.Expr, Steps]:
    """A lower bound on the gap, in which a universal hypothesis replaces each newest term."""
    region, after, used = step.region, step.gap, []
    for term in (each for each in outermost(after, (AppliedUndef,)) if not before.has(each)):
        for bound in _bounds_on(term, region):
            spare = bound.lhs - bound.rhs if bound.rel_op == "==" else bound.gts - bound.lts
            links_back = any(before.has(each) for each in spare.atoms(term.func))
            if not (links_back and after.has(term)) or slope_in(spare, term) == 0:
                continue
            weight = slope_in(after, term) / slope_in(spare, term)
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


def hardest_terms(gap: sp.Expr, n: sp.Symbol) -> list[sp.Expr]:
    terms = [each for each in outermost(gap, (*INDEXED, AppliedUndef, sp.gamma)) if each.has(n)]
    return sorted(terms, key=lambda term: (depth(term), sp.count_ops(term)), reverse=True)[:2]


def factors(after: sp.Expr, before: sp.Expr, terms: list[sp.Expr], n: sp.Symbol) -> list[sp.Expr]:
    """Multiples of the old gap that remove one of these terms, or a power, from the new one."""
    slopes = [(slope_in(after, term), slope_in(before, term)) for term in terms]
    found = [tidy(new / old) for new, old in slopes if old != 0]
    powers = [] if terms else [p for p in sp.ordered(before.atoms(sp.Pow)) if p.exp.has(n)]
    found += [power.base ** power.exp.diff(n) for power in powers]
    return [each for each in dict.fromkeys((*found, sp.S.One)) if not each.has(*INDEXED)]


def operator_left(operator: str, factor: sp.Expr, region: Region) -> str | None:
    """What must be shown of the rest, given the sign of the factor."""
    if operator == "==":
        return operator
    if operator == ">" and region.implies(relation(factor, ">")):
        return ">="
    return operator if region.implies(relation(factor, ">=")) else None


def essential_factor(rest: sp.Expr) -> sp.Expr:
    """The factor that holds the sums. If it is zero, so is the whole."""
    masks = {node: sp.Dummy() for node in outermost(rest)}
    top = sp.numer(sp.together(rest.xreplace(masks)))
    if not masks or not top.is_polynomial(*masks.values()):
        return rest
    _, primitive = sp.Poly(top, *masks.values()).primitive()
    return primitive.as_expr().xreplace({mask: node for node, mask in masks.items()})
