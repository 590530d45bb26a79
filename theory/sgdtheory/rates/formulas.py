"""The expansion of a formula."""

from dataclasses import replace
from functools import lru_cache

import sympy as sp
from sympy.core.relational import Relational

from sgdtheory.balls import Undefined
from sgdtheory.domains import Exists
from sgdtheory.notation import Largest, Recursion, substitute
from sgdtheory.proofs import NoMethod
from sgdtheory.rates import arrays, functions, indexed
from sgdtheory.rates.expansions import Bounded, Error, Expansion, Negligible
from sgdtheory.rates.oscillations import wave
from sgdtheory.rates.regimes import WHOLE, Regime, TooCoarse
from sgdtheory.rates.scales import ONE, T
from sgdtheory.sums import series
from sgdtheory.sums.normal_form import outermost
from sgdtheory.sums.ranges import Range

_SIGNS = {"<": {-1}, "<=": {-1, 0}, "==": {0}, "!=": {-1, 1}, ">=": {0, 1}, ">": {1}}


@lru_cache(maxsize=20_000)
def expand(node: sp.Expr, regime: Regime) -> Expansion:
    """The expansion of a formula in ``regime.index``, which it also shows defined for large t."""
    if not isinstance(node, sp.Expr) or node.is_Matrix:
        raise NoMethod(f"{node} is not a scalar")
    if isinstance(node, Bounded):
        return expand(node.args[0], regime).envelope(little=isinstance(node, Negligible))
    if node == regime.index:
        return Expansion.single(regime, 1, T)
    if node.is_Add:
        return sum((expand(part, regime) for part in node.args), Expansion(regime))
    if node.is_Mul:
        return sp.prod((expand(part, regime) for part in node.args), Expansion.single(regime, 1))
    if regime.index not in node.free_symbols and not node.has(Bounded):
        return Expansion.single(regime, constant(node, regime))
    described = _described(node, regime)
    try:
        return _computed(node, regime)
    except NoMethod:
        if described is None:
            raise
        # Without this lemma, so that two lemmas cannot send the search round in a circle.
        lemma, description = described
        others = replace(regime, known=tuple(each for each in regime.known if each != lemma))
        return replace(expand(description, others), regime=regime)


def constant(node: sp.Expr, regime: Regime) -> sp.Expr:
    """A constant that is shown to be defined, with each series in closed form if one is known."""
    # The limits of partial sums use this index, and equal series must look alike to cancel.
    free = [each for each in _series_in(node) if not each.has(indexed.POSITION)]
    node = node.xreplace({each: Range.of(each).over(indexed.POSITION).as_expr() for each in free})
    nodes = _series_in(node)
    values = {each: series.evaluate(Range.of(each), regime) for each in nodes}
    if None in values.values():
        raise Undefined(f"a series in {node} diverges")
    convergent = replace(regime, region=regime.region.knowing(*map(Exists, nodes)))
    return convergent.constant(node.xreplace(values))


def _series_in(node: sp.Expr) -> list[sp.Expr]:
    return [each for each in outermost(node, (sp.Sum, sp.Product)) if each.limits[-1].has(sp.oo)]


def _computed(node: sp.Expr, regime: Regime) -> Expansion:
    if node.is_Pow:
        return _power(node.base, node.exp, regime)
    if isinstance(node, sp.Sum | sp.Product | sp.Integral | Recursion | indexed.Solution):
        return indexed.expand_indexed(node, regime)
    if isinstance(node, Largest):
        return arrays.expand_largest(Range.of(node), regime)
    if isinstance(node, sp.Piecewise):
        return _branch(node, regime)
    if node.func in functions.REWRITES:
        return expand(functions.REWRITES[node.func](*node.args), regime)
    if node.func in functions.OF_ONE_ARGUMENT and len(node.args) == 1:
        return functions.OF_ONE_ARGUMENT[node.func](expand(node.args[0], regime))
    if node.func is sp.floor:
        return functions.floor(expand(node.args[0], regime), node.args[0])
    if node.func is sp.frac:
        return expand(node.args[0] - sp.floor(node.args[0]), regime)
    if node.func is sp.harmonic and not any(order.has(regime.index) for order in node.args[1:]):
        return functions.harmonic(
            expand(node.args[0], regime), *map(regime.constant, node.args[1:])
        )
    raise NoMethod(f"the growth of {node} is not known")


def _described(node: sp.Expr, regime: Regime) -> tuple[tuple[sp.Expr, sp.Expr], sp.Expr] | None:
    """What a lemma says of this term, perhaps at another index that also tends to infinity."""
    t = regime.index
    indices = [part for part in node.args if part.is_integer and part.has(t)]
    places = [index + shift for index in (t, *indices) for shift in (0, -1, 1)]
    for term, description in regime.known:
        for place in places:
            if place.is_integer and substitute(term, {WHOLE: place}) == node:
                moved = substitute(description, {WHOLE: place})
                return ((term, description), moved) if is_large(place, regime) else None
    return None


def is_large(formula: sp.Expr, regime: Regime) -> bool:
    """Whether the formula tends to +oo."""
    return expand(formula, regime).parts()[0].sign() > 0


def _power(base: sp.Expr, exponent: sp.Expr, regime: Regime) -> Expansion:
    x = expand(base, regime)
    if regime.index not in exponent.free_symbols:
        return _constant_power(base, x, regime.constant(exponent))
    y, sign = expand(exponent, regime), x.sign()
    if sign == 0:
        return x.power(sp.Integer(y.sign()))
    if sign < 0 and not exponent.is_integer:
        raise NoMethod("a negative number is raised to a power that may not be an integer")
    size = ((x * sign).log() * y).exp()
    return size if sign > 0 else size * _parity(exponent, regime)


def _parity(exponent: sp.Expr, regime: Regime) -> Expansion:
    """(-1)^exponent."""
    offset, slope = exponent.subs(regime.index, 0), exponent.diff(regime.index)
    if not (slope.is_Integer and offset.is_integer):
        return Expansion(regime, errors=(Error(ONE),))
    alternation = wave(sp.cos, sp.pi * regime.index) if slope % 2 else 1
    return Expansion.single(regime, (-1) ** offset * alternation)


def _constant_power(base: sp.Expr, x: Expansion, exponent: sp.Expr) -> Expansion:
    """A positive power of a bound is a bound, if the base is known not to be negative."""
    try:
        return x.power(exponent)
    except NoMethod:
        regime = x.regime
        if regime.signs(exponent) != {1} or not regime.is_nonnegative(base):
            raise
        if x.terms and x.errors and regime.order == 1:
            raise TooCoarse from None
        errors = (Error(size.scale**exponent, size.little) for size in x.sizes())
        return Expansion.of(regime, errors=errors)


def _branch(node: sp.Piecewise, regime: Regime) -> Expansion:
    for value, condition in node.args:
        if eventually(condition, regime):
            return expand(value, regime)
    raise NoMethod(f"no branch of {node} applies")


def eventually(condition: sp.Basic, regime: Regime) -> bool:
    """True if the condition holds for all large t, and False if it fails for all large t."""
    if isinstance(condition, Relational):
        return expand(condition.lhs - condition.rhs, regime).sign() in _SIGNS[condition.rel_op]
    if isinstance(condition, sp.And | sp.Or):
        join = all if isinstance(condition, sp.And) else any
        return join(eventually(part, regime) for part in condition.args)
    if condition in (sp.true, sp.false):
        return bool(condition)
    raise NoMethod(f"{condition} is not a comparison")
