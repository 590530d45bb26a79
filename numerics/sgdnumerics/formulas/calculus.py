"""Integrals, derivatives, and sums and products too long to write out."""

from collections.abc import Callable, Mapping
from fractions import Fraction
from functools import cache, partial
from itertools import pairwise
from typing import Any, TypeAlias

import sympy as sp
from mpmath import mp

from sgdnumerics import quadrature
from sgdnumerics.estimates import Estimate, NotMeasurable
from sgdnumerics.formulas import arithmetic
from sgdnumerics.formulas.arithmetic import EXACT, inexact
from sgdnumerics.formulas.shape import breakpoints, free_symbols, is_smooth, transient_length

Evaluate: TypeAlias = Callable[[sp.Basic, Mapping[sp.Symbol, Any]], Any]

HEAD_TERMS = 128
GREGORY_ORDER = 12


def with_values(node: sp.Basic, scope: Mapping[sp.Symbol, Any]) -> sp.Basic:
    """The formula with the exact values of the scope written into it."""

    def rational(number: Any) -> sp.Rational:
        if type(number) in EXACT:
            return sp.Rational(number.numerator, number.denominator)
        arithmetic.require_moderate(number, 1 / number if number else 0)
        return int(mp.sign(number)) * int(number.man) * sp.Integer(2) ** int(number.exp)

    point = {name: rational(scope[name]) for name in free_symbols(node) if name in scope}
    if any(abs(value) > 1000 or value.q > 1000 for value in point.values()):
        # SymPy would write out a power or a factorial of a large number in full.
        risky = [part.exp for part in node.atoms(sp.Pow)] + [*node.atoms(sp.Function)]
        if any(_explodes(part, point) for part in risky):
            with sp.evaluate(False):
                return node.xreplace(point)
    return node.subs(point, simultaneous=True)


def _explodes(part: sp.Basic, point: Mapping[sp.Symbol, Any]) -> bool:
    harmless = isinstance(part, sp.exp | sp.log | sp.Abs | sp.floor | sp.sin | sp.cos)
    return not harmless and part.has(*point)


def integral(
    evaluate: Evaluate, body: sp.Expr, variable: sp.Symbol, lower: sp.Expr, upper: sp.Expr
) -> Estimate:
    def number(point: sp.Expr) -> Any:
        return inexact(evaluate(point, {}))

    if lower == upper:
        return Estimate(mp.zero, mp.zero, "an empty integral")
    if number(lower) > number(upper):
        forwards = integral(evaluate, body, variable, upper, lower)
        return Estimate(-forwards.value, forwards.error, forwards.method)
    inside = [x for x in breakpoints(body, variable) if number(lower) < number(x) < number(upper)]
    pieces = [
        quadrature.integrate(
            lambda x: inexact(evaluate(body, {variable: x})),
            partial(number, start),
            partial(number, end),
        )
        for start, end in pairwise([lower, *inside, upper])
    ]
    return _total(pieces)


def _total(pieces: list[Estimate]) -> Estimate:
    value, error = (mp.fsum(getattr(each, part) for each in pieces) for part in ("value", "error"))
    return Estimate(value, error, pieces[0].method)


def derivative(function: Callable[[Any], Any], point: Any, order: int) -> Any:
    """By differences from each side, which must agree."""
    bits = mp.prec
    with mp.workprec((bits + 16) * (order + 1)):
        centre = inexact(point)
        step = mp.ldexp(abs(centre) or 1, -bits)
        left, right = (mp.diff(function, centre, order, h=step, direction=side) for side in (-1, 1))
    if abs(left - right) > mp.ldexp(1 + abs(left), -bits // 2):
        raise NotMeasurable("the derivatives from the left and the right differ")
    return (left + right) / 2 + (right - left)


def long_sum(
    evaluate: Evaluate, term: sp.Expr, variable: sp.Symbol, first: sp.Expr, last: sp.Expr
) -> Estimate:
    """The first terms one by one, and the others by Gregory's formula: an integral, corrected."""
    if first == -sp.oo:
        cut = sp.Integer(0) if last == sp.oo else last
        pieces = [long_sum(evaluate, term.subs(variable, -variable), variable, -cut, sp.oo)]
        if last == sp.oo:
            pieces.append(long_sum(evaluate, term, variable, cut + 1, last))
        return _total(pieces)
    if not is_smooth(term):
        return _limit_of_partial(sp.Sum, term, variable, first)
    cut = _cut(evaluate, term, first, last)
    head = inexact(evaluate(sp.Sum(term, (variable, first, cut - 1)), {}))
    pieces = [integral(evaluate, term, variable, cut, last), Estimate(head, _rounding(head), "")]
    for end, inwards in ((cut, 1), (last, -1)):
        if end != sp.oo:
            at = evaluate(end, {})
            terms = [evaluate(term, {variable: at + inwards * k}) for k in range(GREGORY_ORDER + 1)]
            pieces.append(_end_correction([inexact(each) for each in terms]))
    return _total(pieces)


def long_product(
    evaluate: Evaluate, factor: sp.Expr, variable: sp.Symbol, first: sp.Expr, last: sp.Expr
) -> Estimate:
    if not is_smooth(factor):
        return _limit_of_partial(sp.Product, factor, variable, first)
    cut = _cut(evaluate, factor, first, last)
    head = inexact(evaluate(sp.Product(factor, (variable, first, cut - 1)), {}))
    logarithm = long_sum(evaluate, sp.log(factor, evaluate=False), variable, cut, last)
    arithmetic.require_moderate(logarithm.value if mp.isfinite(logarithm.value) else 0)
    value = head * mp.exp(logarithm.value)
    error = abs(value) * mp.expm1(logarithm.error) + _rounding(value)
    return Estimate(value, error if mp.isfinite(value) else mp.zero, logarithm.method)


def _rounding(value: Any) -> Any:
    return mp.ldexp(abs(value), 32 - quadrature.BITS)


def _cut(evaluate: Evaluate, term: sp.Expr, first: sp.Expr, last: sp.Expr) -> sp.Integer:
    """An index past the term's poles and peaks, from which it varies slowly."""
    if first == -sp.oo:
        raise NotMeasurable("the range has no first index")
    start = evaluate(first, {})
    cut = max(start, int(2 * transient_length(term))) + HEAD_TERMS
    if cut - start > 4000 or (last != sp.oo and cut + 2 * GREGORY_ORDER > evaluate(last, {})):
        raise NotMeasurable("the terms settle too late to be compared with an integral")
    return sp.Integer(cut)


def _end_correction(terms: list[Any]) -> Estimate:
    corrections = []
    for order in range(1, len(terms) + 1):
        corrections.append(inexact(_gregory(order)) * terms[0])
        terms = [later - earlier for earlier, later in pairwise(terms)]
    return Estimate(mp.fsum(corrections), 10 * mp.fsum(corrections[-2:], absolute=True), "")


@cache
def _gregory(order: int) -> Fraction:
    """The coefficients of x / log(1 + x)."""
    earlier = (_gregory(order - k) * Fraction((-1) ** (k + 1), k + 1) for k in range(1, order + 1))
    return sum(earlier, Fraction(order == 0))


def _limit_of_partial(kind: type, term: sp.Expr, variable: sp.Symbol, first: sp.Expr) -> Estimate:
    from sgdnumerics.formulas.limits import limit  # Limits evaluate sums, and sums are limits.

    last = sp.Dummy("last", integer=True)
    return limit(kind(term, (variable, first, last)), last)
