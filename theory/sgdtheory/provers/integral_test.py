"""Bounds on sums by integrals and on products by sums, and the convergence of integrals."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain
from operator import methodcaller

import sympy as sp

from sgdtheory.conditions import relation
from sgdtheory.notation import unfold
from sgdtheory.operators import OPERATORS, opened
from sgdtheory.proofs import Disproof, Goal, NoMethod, Outcome, Proof, Prover, Step, attempt
from sgdtheory.reduction.cases import is_integrable, is_proved
from sgdtheory.region import Region
from sgdtheory.statements import COMPARISONS, AtLeast, AtMost, Below, Comparison
from sgdtheory.sums.normal_form import outermost
from sgdtheory.sums.ranges import Range, as_sums

_DENIALS = {"<": ">=", "<=": ">", ">": "<=", ">=": "<"}
_HEAD = 12
"""How many terms of a series are added as they stand: they may be neither small nor falling."""


def by_integral_test(goal: Goal, prover: Prover) -> Outcome:
    """Put a bound in the place of a sum or a product, and give what is left to ``prover``."""
    statement, region = goal.statement.map(lambda side: as_sums(unfold(side))), Region.of(goal)
    if not isinstance(statement, Comparison) or statement.relation == "==":
        raise NoMethod("the statement is not an inequality")
    bounds = chain(_product_bounds(statement, region), _sum_bounds(statement, region))
    for reason, stronger in bounds:
        if isinstance(outcome := attempt(prover, goal.saying(stronger)), Proof):
            return Proof((reason, *outcome.steps, Step("Hence", goal.statement)))
    if not statement.free_symbols and region.has_points():
        denial = COMPARISONS[_DENIALS[statement.relation]](statement.quantity, statement.claimed)
        for reason, stronger in _sum_bounds(denial, region):
            if isinstance(outcome := attempt(prover, goal.saying(stronger)), Proof):
                return Disproof((reason, *outcome.steps, Step("Hence", denial)))
    raise NoMethod("no comparison with an integral or a sum was close enough")


def by_integrability(goal: Goal) -> Outcome:
    """Prove that an integral is finite, from the size of its integrand at the two ends."""
    statement, region = goal.statement.map(unfold), Region.of(goal)
    if not (
        isinstance(statement.quantity, sp.Integral)
        and statement == Below(statement.quantity, sp.oo)
    ):
        raise NoMethod("the statement does not say that one integral is finite")
    binder, integrand = opened(statement.quantity)
    if not (region.has_points() and is_integrable(integrand, binder, region)):
        raise NoMethod("the integral was not shown to converge")
    reason = (
        "The integrand is continuous inside the range, and its expansion at each end is integrable:"
    )
    return Proof((Step(reason, goal.statement),))


def _sum_bounds(statement: Comparison, region: Region) -> Iterator[tuple[Step, Comparison]]:
    mask = sp.Dummy(real=True)
    for node in outermost(sp.Tuple(statement.quantity, statement.claimed), OPERATORS)[:1]:
        masked = statement.map(methodcaller("xreplace", {node: mask}))
        sides = sp.Tuple(masked.quantity, masked.claimed)
        slope = (masked.quantity - masked.claimed).diff(mask)
        linear = all(side.is_polynomial(mask) for side in sides) and not slope.has(mask)
        if not (isinstance(node, sp.Sum) and linear) or sides.has(*OPERATORS, sp.oo, -sp.oo):
            return
        # The slope's own domain is checked here, since the bound could cancel against it.
        weight = -slope if ">" in statement.relation else slope
        upper = region.implies(relation(weight, ">="))
        if not (upper or region.implies(relation(weight, "<="))):
            return
        if not all(map(region.defines, sides)):
            return
        for how, bound in _bounds_past_a_head(Range.of(node), upper, region):
            step = Step(f"The terms are {how}, so", (AtMost if upper else AtLeast)(node, bound))
            yield step, masked.map(methodcaller("xreplace", {mask: bound}))


def _bounds_past_a_head(span: Range, upper: bool, region: Region) -> Iterator[tuple[str, sp.Expr]]:
    yield from _integral_bounds(span, upper, region)
    if span.last is sp.oo and span.first.is_Integer:
        tail, head = span.trimmed(_HEAD, 0)
        if region.defines(replace(span, last=tail.first - 1).as_expr()):
            for how, bound in _integral_bounds(tail, upper, region):
                yield f"{how} from {span.index.name} = {tail.first} on", sp.Add(*head, bound)


def _integral_bounds(span: Range, upper: bool, region: Region) -> Iterator[tuple[str, sp.Expr]]:
    """For a series, the convergence of the integral, which the prover checks, gives its own."""
    whole = span.first.is_integer and (span.last is sp.oo or span.last.is_integer)
    if span.body.has(*OPERATORS) or not whole or not span.has_terms(1, region):
        return
    x = sp.Dummy("x", real=True)
    f, endless = span.term(x), span.last is sp.oo

    def has(order: int, sign: str, margin: sp.Expr) -> bool:
        ends = [relation(x, ">=", span.first - margin)]
        ends += [] if endless else [relation(x, "<=", span.last + margin)]
        return is_proved(sp.Derivative(f, (x, order)), sign, 0, region.where(*ends))

    def area(margin: sp.Expr) -> sp.Expr:
        return sp.Integral(f, (x, span.first - margin, span.last + margin))

    first, last = span.term(span.first), sp.S.Zero if endless else span.term(span.last)
    if has(1, "<=", sp.S.Zero):
        if upper and span.first.free_symbols and has(1, "<=", sp.S.One):
            yield "decreasing", sp.Integral(f, (x, span.first - 1, span.last))
        yield "decreasing", area(sp.S.Zero) + (first if upper else last)
    elif has(1, ">=", sp.S.Zero):
        yield "increasing", area(sp.S.Zero) + (last if upper else first)
    elif endless:
        return
    if has(2, "<=" if upper else ">=", sp.S.Zero):
        yield "concave" if upper else "convex", area(sp.S.Zero) + (first + last) / 2
    elif has(2, ">=" if upper else "<=", sp.S.Half):
        yield "convex" if upper else "concave", area(sp.S.Half)


def _product_bounds(statement: Comparison, region: Region) -> Iterator[tuple[Step, Comparison]]:
    product, other, sign = statement.quantity, statement.claimed, statement.relation
    if not isinstance(product, sp.Product):
        product, other, sign = other, product, sign.translate(str.maketrans("<>", "><"))
    if not isinstance(product, sp.Product) or other.has(sp.oo) or product.has(sp.oo, -sp.oo):
        return
    span, kind = Range.of(product).fresh(), COMPARISONS[sign]
    inside, f = span.inside(region), span.body
    excess = replace(span, kind=sp.Sum, body=f - 1).as_expr()
    if not (region.defines(product) and inside.implies(relation(f, ">="))):
        return
    if ">" in sign and any(inside.implies(relation(f, side, 1)) for side in ("<=", ">=")):
        yield (
            Step("By Weierstrass's inequality,", AtLeast(product, 1 + excess)),
            kind(1 + excess, other),
        )
    if other.has(*OPERATORS) and not isinstance(other, sp.exp):
        return
    if not (isinstance(other, sp.exp) or region.implies(relation(other, ">"))):
        return
    logarithm = other.args[0] if isinstance(other, sp.exp) else sp.log(other)
    if "<" in sign:
        yield (
            Step("Since x ≤ exp(x − 1),", AtMost(product, sp.exp(excess))),
            kind(excess, logarithm),
        )
