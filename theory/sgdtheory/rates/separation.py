"""Sums and maxima over s of terms f(t, s), by writing f as a sum of products g(t) h(s).

That form holds uniformly once s is large. The finitely many earlier s are bounded one at a time.
"""

from collections import defaultdict
from dataclasses import replace
from functools import lru_cache, reduce
from itertools import product
from operator import mul
from typing import TypeAlias

import sympy as sp

from sgdtheory.balls import Undefined
from sgdtheory.conditions import relation
from sgdtheory.notation import substitute
from sgdtheory.proofs import NoMethod
from sgdtheory.rates import accumulation, formulas, indexed
from sgdtheory.rates.expansions import Error, Expansion
from sgdtheory.rates.regimes import ORDERS, WHOLE, Regime, SignVaries
from sgdtheory.rates.scales import ONE, Scale
from sgdtheory.sums.quotients import tidy
from sgdtheory.sums.ranges import Range

EARLIER = sp.Dummy("s", integer=True, positive=True)
_HIGHEST_POWER = 4

Pairs: TypeAlias = tuple[tuple[Expansion, Expansion], ...]
"""The (g, h) of each product. Both are expanded in WHOLE, which in h stands for s."""


def expand_sum(span: Range, regime: Regime) -> Expansion:
    """For a sum that is defined, and whose last end tends to infinity."""
    if span.first.has(WHOLE):
        parts = ((g, _between(h, span, regime)) for g, h in _terms(span, regime))
    else:
        parts = ((g, h) for g, h in _from_the_start(span, regime))
    return sum((g * h for g, h in parts), Expansion(regime))


def expand_largest(span: Range, regime: Regime) -> Expansion:
    """A bound on the largest |term|. More terms are taken only if an error term sets that bound."""
    known, rest = _peaks(span, replace(regime, order=ORDERS[0]))
    if not all(any(e.is_within(x, regime) for x in known.errors) for e in rest.errors):
        known, rest = _peaks(span, replace(regime, order=min(regime.order, ORDERS[1])))
    return replace(known + rest, regime=regime)


@lru_cache(maxsize=256)
def _peaks(span: Range, regime: Regime) -> tuple[Expansion, Expansion]:
    """Bounds on the known terms and on the rest. A scale is monotone, so it peaks at an end."""
    moving = span.first.has(WHOLE)

    def peak(g: Expansion, h: Expansion) -> Expansion:
        size = Expansion.of(regime, errors=(Error(each.scale) for each in h.sizes()))
        start = indexed.at_end(size, span.first, regime) if moving else _bounded(regime)
        return g * (start + indexed.at_end(size, span.last, regime))

    known, rest = (
        sum((peak(g, h) for g, h in part if not (g.is_zero or h.is_zero)), Expansion(regime))
        for part in _gathered(_terms(span, regime), regime)
    )
    return known, rest if moving else rest + _early_size(span, regime)


def separated_form(span: Range, regime: Regime, t: sp.Symbol) -> sp.Expr:
    """The terms as a sum of products, for a reader."""
    pairs = _terms(span, replace(regime, order=ORDERS[0]))
    return sp.Add(*(g.at(t) * h.at(span.index) for g, h in pairs), evaluate=False)


def _terms(span: Range, regime: Regime) -> Pairs:
    if regime.index != WHOLE or span.body.has(EARLIER):
        raise NoMethod("the terms have more than two indices, or one that is not whole")
    try:
        return _separated(span.term(EARLIER), regime)
    except Undefined as reason:  # Of one factor, which says nothing of the product.
        raise NoMethod(str(reason)) from None


def _bounded(regime: Regime, scale: Scale = ONE) -> Expansion:
    return Expansion(regime, errors=(Error(scale),))


def _between(terms: Expansion, span: Range, regime: Regime) -> Expansion:
    total = accumulation.antidifference(terms)
    return indexed.at_end(total, span.last, regime) - indexed.at_end(total, span.first - 1, regime)


def _from_the_start(span: Range, regime: Regime) -> Pairs:
    """A sum from a fixed first index, with its last end put into each h."""
    totals = ((g, accumulation.antidifference(h)) for g, h in _terms(span, regime))
    late = ((g, indexed.at_end(h, span.last, regime) + _bounded(regime)) for g, h in totals)
    return ((_early_size(span, regime), _bounded(regime)), *late)


@lru_cache(maxsize=2000)
def _separated(node: sp.Expr, regime: Regime) -> Pairs:
    one = Expansion.single(regime, 1)
    if EARLIER not in node.free_symbols:
        return ((formulas.expand(node, regime), one),)
    if WHOLE not in node.free_symbols:
        return ((one, formulas.expand(substitute(node, {EARLIER: WHOLE}), regime)),)
    if node.is_Add:
        return tuple(pair for part in node.args for pair in _separated(part, regime))
    if factors := _factors(node):
        return reduce(_times, (_separated(factor, regime) for factor in factors))
    if isinstance(node, sp.Sum | sp.Product):
        return _over_range(Range.of(node), regime)
    if isinstance(node, sp.Piecewise) and not any(test.has(EARLIER) for _, test in node.args):
        for value, test in node.args:
            if formulas.eventually(test, regime):
                return _separated(value, regime)
    if isinstance(node, sp.log) or (node.is_Pow and not node.exp.has(WHOLE, EARLIER)):
        (g, h), *others = _separated(node.args[0], regime)
        if not others and node.is_Pow:
            return ((g.power(regime.constant(node.exp)), h.power(regime.constant(node.exp))),)
        if not others:
            return ((g.log(), one), (one, h.log()))
    raise NoMethod(f"the two indices of {node} do not separate")


def _times(left: Pairs, right: Pairs) -> Pairs:
    return tuple((g * other_g, h * other_h) for (g, h), (other_g, other_h) in product(left, right))


def _over_range(span: Range, regime: Regime) -> Pairs:
    """A range from s to t is a difference or a quotient of two that have one moving end."""
    first, last = (end.xreplace({EARLIER: WHOLE}) for end in (span.first, span.last))
    inside = span.body.free_symbols - {span.index}
    if span.kind is sp.Sum and EARLIER not in inside and not first.has(WHOLE):
        if span.last.has(WHOLE):
            raise NoMethod("a range ends at both indices")
        return _from_the_start(replace(span, last=last), regime)
    if span.first.has(WHOLE) or span.last.has(EARLIER) or WHOLE in inside:
        raise NoMethod("a range does not run from the earlier index to the later")
    one, pairs = Expansion.single(regime, 1), []
    if span.kind is sp.Sum:
        for g, h in _separated(span.term(WHOLE), regime):
            total = accumulation.antidifference(g)
            before = indexed.at_end(total, first - 1, regime)
            pairs += [(indexed.at_end(total, last, regime), h), (one, h * before * -1)]
        return tuple(pairs)
    if EARLIER in inside or (factor := formulas.expand(span.term(WHOLE), regime)).sign() <= 0:
        raise NoMethod("the factors depend on an end, or are not positive in the end")
    size, _ = accumulation.homogeneous(factor)
    return ((indexed.at_end(size, last, regime), one / indexed.at_end(size, first - 1, regime)),)


def _gathered(pairs: Pairs, regime: Regime) -> tuple[Pairs, Pairs]:
    """Bounds on the known terms that do not cancel, and on the products that hold an error."""
    coefficients, rest = defaultdict(list), []
    for g, h in pairs:
        for (scale, a), (other, b) in product(g.terms, h.terms):
            # An oscillating coefficient of h is in s, though it is written like one of g.
            coefficients[scale, other].append(a * b.xreplace({WHOLE: EARLIER}))
        rest += [(replace(g, terms=()), h), (g.envelope(), replace(h, terms=()))]
    known = (
        (_bounded(regime, scale), _bounded(regime, other))
        for (scale, other), parts in coefficients.items()
        if tidy(sp.Add(*parts)) != 0
    )
    return tuple(known), tuple(rest)


def _early_size(span: Range, regime: Regime) -> Expansion:
    """A bound in t that holds at each fixed s, and so for any finite number of them."""
    s, parameters = sp.Dummy("s", integer=True), span.as_expr().free_symbols
    fixed = replace(regime, region=regime.region.where(relation(s, ">=", span.first)))
    try:
        sizes = _size(span.term(s), fixed).sizes()
    except SignVaries as split:
        if split.expression.free_symbols <= parameters:
            raise
        raise NoMethod("the form of an early term depends on its index") from None
    except Undefined as reason:
        raise NoMethod(str(reason)) from None
    if not all(each.scale.at(WHOLE).free_symbols <= {WHOLE, *parameters} for each in sizes):
        raise NoMethod("the order of an early term depends on its index")
    return Expansion.of(regime, errors=sizes)


def _size(node: sp.Expr, regime: Regime) -> Expansion:
    """O of a defined formula. The constants of its sums and products need not be worked out."""
    if WHOLE not in node.free_symbols:
        return _bounded(regime)
    if factors := _factors(node):
        return reduce(mul, (_size(factor, regime) for factor in factors))
    if isinstance(node, sp.Sum | sp.Product) and not node.limits[-1].has(sp.oo, -sp.oo):
        span = Range.of(node).fresh()
        if span.kind is sp.Sum and not sp.Tuple(span.first, span.last).has(WHOLE):
            return _size(span.body, replace(regime, region=span.inside(regime.region)))
        if span.last == WHOLE and not sp.Tuple(span.first, span.body).has(WHOLE):
            if span.kind is sp.Sum:
                terms = _size(span.term(WHOLE), regime)
                return accumulation.antidifference(terms) + _bounded(regime)
            if (factor := formulas.expand(span.term(WHOLE), regime)).sign():
                return accumulation.homogeneous(factor)[0].envelope()
    return formulas.expand(node, regime).envelope()


def _factors(node: sp.Expr) -> list[sp.Expr]:
    if node.is_Pow and node.exp.is_Integer and 0 < node.exp <= _HIGHEST_POWER:
        return [node.base] * node.exp
    return list(node.args) if node.is_Mul else []
