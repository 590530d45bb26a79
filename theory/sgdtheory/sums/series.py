"""The values of series, from a table of named series and by telescoping.

A formula is used only in a regime where it is valid. Asking the regime for a sign splits off the
special points.
"""

from collections.abc import Iterator
from dataclasses import replace

import sympy as sp

from sgdtheory.conditions import relation
from sgdtheory.proofs import NoMethod
from sgdtheory.rates import formulas, indexed, limits
from sgdtheory.rates.regimes import WHOLE, Regime, Unknown
from sgdtheory.rates.scales import is_zero
from sgdtheory.sums.normal_form import MAX_WRITTEN_OUT, outermost, separate
from sgdtheory.sums.power_series import binomial_sum, fourier_series, power_series, split_geometric
from sgdtheory.sums.quotients import tidy
from sgdtheory.sums.ranges import Range

_SHIFTS = (0, 1, -1, 2, -2, 3, -3, 4, -4)


def evaluate(span: Range, regime: Regime) -> sp.Expr | None:
    """None if it diverges, and the series itself if it converges to something unnamed."""
    original, span = span.as_expr(), span.fresh()
    if span.first == -sp.oo:
        return _two_sided(span, regime)
    if not span.last.is_infinite:
        value = binomial_sum(span, regime.region) if span.kind is sp.Sum else None
        if value is None or not regime.region.defines(sp.Add(value, original, evaluate=False)):
            raise NoMethod(f"no closed form is known for {original}")
        return value
    if span.kind is sp.Sum and not limits.is_finite(indexed.growth(span, regime)):
        return None
    if not (span.first.is_integer and span.inside(regime.region).defines(span.body)):
        raise NoMethod(f"{span.body} was not shown to be defined from {span.first} on")
    if span.kind is sp.Product:
        value = limits.destination(formulas.expand(replace(span, last=WHOLE).as_expr(), regime))
        if value is not None and value.has(Unknown):
            raise NoMethod(f"the value of {original} was not worked out")
        return None if value is None or value.is_infinite else value
    try:
        return closed_form(replace(span, body=regime.pin(span.body)), regime)
    except NoMethod:
        return original


def _two_sided(span: Range, regime: Regime) -> sp.Expr | None:
    cut = sp.S.Zero if span.last.is_infinite else span.last
    halves = [replace(span, body=span.term(-span.index), first=-cut, last=sp.oo)]
    halves += [replace(span, first=sp.S.One)] if span.last.is_infinite else []
    values = [evaluate(half, regime) for half in halves]
    return None if None in values else span.join(*values)


def closed_form(series: Range, regime: Regime) -> sp.Expr:
    """The sum of a convergent series whose terms are all defined."""
    series = series.fresh()
    for method in (_telescoped, _tabulated, _term_by_term):
        value = method(series, regime)
        if value is not None and regime.region.defines(value):
            return value
    raise NoMethod(f"no closed form is known for {series.as_expr()}")


def _term_by_term(series: Range, regime: Regime) -> sp.Expr | None:
    """Each entry of the table vouches for its own convergence."""
    body = series.body
    ratio, rest = split_geometric(body, series.index)
    if (
        ratio != 1
        and rest.is_rational_function(series.index)
        and rest.free_symbols == {series.index}
    ):
        body = sp.apart(rest, series.index) * ratio**series.index
    parts = separate(body, series.index, series.inside(regime.region)).items()
    values = [(_tabulated(replace(series, body=part), regime), factor) for part, factor in parts]
    if any(value is None for value, _ in values):
        return None
    return sp.Add(*(value * factor for value, factor in values))


def _tabulated(series: Range, regime: Regime) -> sp.Expr | None:
    k = series.index
    nested = any(node.has(k) for node in outermost(series.body))
    if nested or not series.inside(regime.region).defines(series.body):
        return None
    ratio, rest = split_geometric(series.body, k)
    if ratio == 1 and rest.is_rational_function(k):
        return _rational(series, regime)
    if ratio == -1 and rest.is_rational_function(k):
        return _alternating(replace(series, body=rest), regime)
    if ratio in (1, -1) and (value := _zeta(replace(series, body=rest), ratio, regime)) is not None:
        return value
    value = fourier_series(series, regime)
    return power_series(series, regime) if value is None else value


def _alternating(sizes: Range, regime: Regime) -> sp.Expr | None:
    """Terms that tend to 0 may be added in pairs."""
    k, first = sizes.index, sizes.first
    top, bottom = (sp.degree(part, k) for part in sp.fraction(sp.together(sizes.body)))
    pair = sizes.term(first + 2 * k) - sizes.term(first + 2 * k + 1)
    value = _rational(replace(sizes, body=pair, first=sp.S.Zero), regime) if top < bottom else None
    return None if value is None else (-1) ** first * value


def _zeta(series: Range, ratio: sp.Expr, regime: Regime) -> sp.Expr | None:
    k = series.index
    constant, power = sp.powsimp(series.body).as_independent(k, as_Add=False)
    base, exponent = power.as_base_exp()
    slope = base.diff(k)
    if exponent.has(k) or not (slope.is_Rational and slope > 0):
        return None
    start, order = sp.expand(base / slope).subs(k, series.first), -exponent
    if regime.sign(start) <= 0 or regime.sign(order - int(ratio == 1)) <= 0:
        return None
    if ratio == 1:
        return constant * slope**exponent * hurwitz(order, start)
    if regime.sign(order - 1) == 0:
        return _alternating(replace(series, body=constant / base), regime)
    halves = hurwitz(order, start / 2) - hurwitz(order, (start + 1) / 2)
    return constant * (-1) ** series.first * (2 * slope) ** exponent * halves


def hurwitz(order: sp.Expr, start: sp.Expr) -> sp.Expr:
    """The sum of (start + k)^-order over k >= 0; for order 1, less that of 1/(k + 1)."""
    if start.is_Rational and 1 < start <= 10 * MAX_WRITTEN_OUT:
        return hurwitz(order, start - 1) - (start - 1) ** -order
    if order == 1:
        if start.is_Rational and start.q <= 6:
            return -sp.expand_func(sp.digamma(start)) - sp.EulerGamma
        return -sp.harmonic(start - 1)
    if start == sp.S.Half:
        return (2**order - 1) * sp.zeta(order)
    return sp.zeta(order) if start == 1 else sp.zeta(order, start)


def _rational(series: Range, regime: Regime) -> sp.Expr | None:
    """Partial fractions: digamma and zeta values, and coth for a pole off the real line."""
    k = series.index
    body = sp.cancel(series.body)
    top, bottom = (sp.Poly(part, k) for part in sp.fraction(body))
    factors = [factor for factor, _ in bottom.factor_list()[1] if factor.degree() > 0]
    if top.degree() + 2 > bottom.degree() or any(factor.degree() > 2 for factor in factors):
        return None
    # Partial fractions change their form where two poles meet.
    meetings = [f.resultant(g).as_expr() for i, f in enumerate(factors) for g in factors[:i]]
    if any(is_zero(each, regime) for each in (bottom.LC(), *meetings)):
        return None
    values = [
        _fraction(replace(series, body=f), regime) for f in sp.Add.make_args(sp.apart(body, k))
    ]
    return None if None in values else sp.Add(*values)


def _fraction(series: Range, regime: Regime) -> sp.Expr | None:
    k = series.index
    constant, power = sp.factor(series.body).as_independent(k, as_Add=False)
    base, exponent = power.as_base_exp()
    if not (exponent.is_negative and base.is_polynomial(k)):
        return None
    lead, *lower = sp.Poly(base, k).all_coeffs()
    if len(lower) == 2:
        value = _cotangent(series.first, lower[1] / lead, regime)
        return None if lower[0] != 0 or exponent != -1 or value is None else constant * value / lead
    start, skipped = series.first + lower[0] / lead, sp.S.Zero
    while start.is_Rational and -MAX_WRITTEN_OUT < start < 0:
        start, skipped = start + 1, skipped + start**exponent
    if regime.signs(start) != {1} and (exponent != -1 or start.is_integer):
        return None
    return constant * lead**exponent * (skipped + hurwitz(-exponent, start))


def _cotangent(first: sp.Expr, square: sp.Expr, regime: Regime) -> sp.Expr | None:
    """The sum of 1/(k² + square) from ``first`` on."""
    if not (first.is_Integer and 0 <= first <= MAX_WRITTEN_OUT) or regime.sign(square) <= 0:
        return None
    root = sp.pi * sp.sqrt(square)
    whole = (root * sp.coth(root) + 1) / (2 * square)
    return whole - sum(1 / (j**2 + square) for j in range(first))


def _telescoped(series: Range, regime: Regime) -> sp.Expr | None:
    """Terms that are shifts of a few functions, with weights that cancel."""
    k, inside = series.index, series.inside(regime.region)
    body = series.body.replace(sp.log, lambda x: _split_logarithm(x, series, regime))
    parts = separate(body, k, inside)
    if len(parts) < 2 or not all(map(inside.defines, parts)):
        return None
    ends = sp.S.Zero
    while parts:
        pattern = replace(series, body=next(iter(parts)))
        family = [(shift, parts.pop(part)) for shift, part in _shifts(pattern, list(parts))]
        if tidy(sp.Add(*(weight for _, weight in family))) != 0:
            return None
        least = min(shift for shift, _ in family)
        for shift, weight in family:
            for j in range(least, shift):
                ends += weight * (pattern.term(WHOLE + j + 1) - pattern.term(series.first + j))
    large, value, _ = formulas.expand(ends, replace(regime, index=WHOLE)).parts()
    return None if large.sign() or value.has(WHOLE, Unknown) else value


def _shifts(pattern: Range, parts: list[sp.Expr]) -> Iterator[tuple[int, sp.Expr]]:
    for shift in _SHIFTS:
        if (moved := pattern.term(pattern.index + shift)) in parts:
            parts.remove(moved)
            yield shift, moved


def _split_logarithm(argument: sp.Expr, series: Range, regime: Regime) -> sp.Expr:
    factors = [factor.as_base_exp() for factor in sp.Mul.make_args(sp.factor(argument))]
    inside = series.inside(regime.region)
    if all(inside.implies(relation(base, ">")) for base, _ in factors):
        return sp.Add(*(power * sp.log(base) for base, power in factors))
    return sp.log(argument)
