"""Sums and products: short ones term by term, long and infinite ones as a head and a tail."""

import operator
from collections.abc import Callable
from typing import TYPE_CHECKING

import sympy as sp
from flint import arb, ctx, fmpq

from sgdtheory.balls.numbers import Number, Undefined, bounded, is_known
from sgdtheory.balls.tails import totals
from sgdtheory.balls.tails.expanding import Expander
from sgdtheory.balls.tails.expansions import Beyond, CutTooLow, Expansion
from sgdtheory.balls.tails.monomials import power_log
from sgdtheory.notation import substitute, unfold
from sgdtheory.proofs import NoMethod

if TYPE_CHECKING:
    from sgdtheory.balls.evaluation import Scope

HEADS = (64, 512, 2048, 16_384, 131_072)
LONG = 2048
"""Past this many terms a sum goes by its tail, and a head grows only if it is still inaccurate."""


def accumulate(node: sp.Sum | sp.Product, scope: "Scope") -> Number:
    *inner, (index, first, last) = node.limits
    term = node.func(node.function, *inner) if inner else node.function
    if first == -sp.oo:
        return _from_minus_infinity(node.func, term, index, last, scope)
    start = scope.whole(first)
    stop = None if last == sp.oo else scope.whole(last) + 1
    if stop is not None and stop < start:
        raise NoMethod("conventions differ on a sum or product whose limits are reversed")
    if stop is not None and stop - start <= LONG:
        return _term_by_term(node.func, term, index, range(start, stop), scope)
    affordable = stop is not None and stop - start <= scope.budget.steps
    try:
        # Only term by term can a sum be exact, which is what a high precision is asked for.
        if not affordable or ctx.prec <= 256:
            return _head_and_tail(node.func, unfold(term), index, start, stop, scope)
    except NoMethod:
        if not affordable:
            raise
    return _term_by_term(node.func, term, index, range(start, stop or 0), scope)


def _from_minus_infinity(
    kind: type, term: sp.Expr, index: sp.Symbol, last: sp.Expr, scope: "Scope"
) -> Number:
    with sp.evaluate(False):
        mirrored = substitute(term, {index: -index})
    middle = sp.S.Zero if last == sp.oo else last
    left = accumulate(kind(mirrored, (index, -middle, sp.oo)), scope)
    return _join(kind)(left, accumulate(kind(term, (index, middle + 1, last)), scope))


def _join(kind: type) -> Callable[[Number, Number], Number]:
    return operator.add if kind is sp.Sum else operator.mul


def _term_by_term(
    kind: type, term: sp.Expr, index: sp.Symbol, indices: range, scope: "Scope", number: type = fmpq
) -> Number:
    """``number`` is arb where an exact total would be of no use."""
    scope.budget.spend(indices.stop - indices.start)
    join, total = _join(kind), number(0 if kind is sp.Sum else 1)
    for k in indices:
        total = bounded(join(total, scope.at({index: fmpq(k)}).value(term)))
    return total


def _head_and_tail(
    kind: type, term: sp.Expr, index: sp.Symbol, start: int, stop: int | None, scope: "Scope"
) -> Number:
    head, done, value = fmpq(0 if kind is sp.Sum else 1), start, None
    for length in HEADS:
        cut = max(start, 0) + length
        if stop is not None and cut >= stop:
            break
        try:
            tail = _tail(kind, term, index, stop, Beyond(cut, scope))
        except CutTooLow:
            continue
        head = _join(kind)(head, _term_by_term(kind, term, index, range(done, cut), scope, arb))
        done, value = cut, _join(kind)(head, tail)
        wanted = ctx.prec - 24 if length < LONG else 8
        tiny = length >= LONG and value.rad() < 2**-40
        if not is_known(head) or value.rel_accuracy_bits() >= wanted or tiny:
            break
    if value is None:
        raise NoMethod("the terms settle too late for their tail to be bounded")
    return value


def _tail(kind: type, term: sp.Expr, index: sp.Symbol, stop: int | None, algebra: Beyond) -> arb:
    addend = term if kind is sp.Sum else sp.log(term, evaluate=False)
    position = Expansion({power_log(1): sp.S.One})
    expansion = Expander(algebra, {index: position}, frozenset([index])).expand(addend)
    expansion = totals.on_integers(algebra, expansion)
    if stop is not None:
        value = totals.partial_sum(algebra, expansion, stop)
        return value if kind is sp.Sum else value.exp()
    try:
        value = totals.total(algebra, expansion, totals.monomial_sum)
    except Undefined:
        if kind is sp.Sum:
            raise Undefined("the series diverges") from None
        raise NoMethod("the product tends to zero or has no limit") from None
    return value if kind is sp.Sum else value.exp()
