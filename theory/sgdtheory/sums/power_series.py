"""Named power series and Fourier series, each with the range in which it holds."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace
from math import factorial
from typing import TYPE_CHECKING

import sympy as sp

from sgdtheory.conditions import relation
from sgdtheory.region import Region
from sgdtheory.sums.normal_form import MAX_WRITTEN_OUT
from sgdtheory.sums.ranges import Range

if TYPE_CHECKING:
    from sgdtheory.rates.regimes import Regime

_Z, _ROOT = sp.Dummy("z", real=True), sp.Dummy("r", positive=True)
_SHIFTS = (0, 1, -1, 2, -2, 3)


@dataclass(frozen=True)
class _Named:
    """The sum over k >= first of coefficient(k) z^k, in z, or in √|z| for z > 0 and for z < 0."""

    coefficient: Callable[[sp.Expr], sp.Expr]
    value: sp.Expr | tuple[sp.Expr, sp.Expr]
    first: int = 0
    radius: sp.Expr = sp.oo


_TABLE = (
    _Named(lambda k: sp.S.One, 1 / (1 - _Z), radius=sp.S.One),
    _Named(lambda k: 1 / k, -sp.log(1 - _Z), first=1, radius=sp.S.One),
    _Named(
        lambda k: 1 / (2 * k + 1),
        (sp.atanh(_ROOT) / _ROOT, sp.atan(_ROOT) / _ROOT),
        radius=sp.S.One,
    ),
    _Named(lambda k: 1 / sp.factorial(k), sp.exp(_Z)),
    _Named(lambda k: 1 / sp.factorial(2 * k), (sp.cosh(_ROOT), sp.cos(_ROOT))),
    _Named(lambda k: 1 / sp.factorial(2 * k + 1), (sp.sinh(_ROOT) / _ROOT, sp.sin(_ROOT) / _ROOT)),
    _Named(lambda k: sp.binomial(2 * k, k), 1 / sp.sqrt(1 - 4 * _Z), radius=sp.Rational(1, 4)),
    _Named(sp.harmonic, -sp.log(1 - _Z) / (1 - _Z), radius=sp.S.One),
)


def split_geometric(body: sp.Expr, k: sp.Symbol) -> tuple[sp.Expr, sp.Expr]:
    """r and g in body = r^k g(k), wherever r is not 0."""
    ratio = rest = sp.S.One
    for factor in sp.Mul.make_args(body):
        base, exponent = factor.as_base_exp()
        slope = exponent.diff(k)
        if base.has(k) or slope == 0 or not exponent.is_polynomial(k) or slope.has(k):
            rest *= factor
        else:
            ratio, rest = ratio * base**slope, rest * base ** exponent.subs(k, 0)
    return ratio, rest


def _from(series: Range, start: int, total: sp.Expr) -> sp.Expr | None:
    """The series, given its total from another start."""
    first = series.first
    if not (first.is_Integer and abs(first - start) <= MAX_WRITTEN_OUT):
        return None
    missing = sum(series.term(sp.Integer(j)) for j in range(first, start))
    return total + missing - sum(series.term(sp.Integer(j)) for j in range(start, first))


def power_series(series: Range, regime: Regime) -> sp.Expr | None:
    """A polynomial times a named coefficient: each power of k is one use of z d/dz."""
    if not series.first.is_Integer:
        moved = replace(series, body=series.term(series.index + series.first), first=sp.S.Zero)
        return power_series(moved, regime)
    k = series.index
    ratio, rest = split_geometric(series.body, k)
    if _is_beyond_the_table(rest, k):
        return None
    for entry, shift in ((entry, shift) for shift in _SHIFTS for entry in _TABLE):
        weight = _quotient(rest.subs(k, k - shift), entry.coefficient(k))
        if not weight.is_polynomial(k):
            continue
        if regime.sign(ratio) == 0:
            return _at_zero(series, regime)
        if entry.radius != sp.oo and regime.sign(ratio**2 - entry.radius**2) >= 0:
            return None
        total = _weighted(entry, sp.Poly(weight, k), ratio, regime) / ratio**shift
        formal = replace(series, body=(weight * entry.coefficient(k)).subs(k, k + shift) * ratio**k)
        start = max(entry.first - shift, series.first)
        total = _from(replace(formal, first=sp.Integer(start)), entry.first - shift, total)
        return None if total is None else _from(series, start, total)
    return None


def _is_beyond_the_table(term: sp.Expr, k: sp.Symbol) -> bool:
    """No entry has a root or a logarithm of k, or a parameter in a factorial."""
    if any(x.has(k) for x in term.atoms(sp.log)):
        return True
    roots = (x.base.has(k) and not x.exp.is_Integer for x in term.atoms(sp.Pow))
    return any(roots) or any(x.free_symbols > {k} for x in term.atoms(sp.gamma, sp.factorial))


def _quotient(term: sp.Expr, coefficient: sp.Expr) -> sp.Expr:
    quotient = term / coefficient
    if quotient.has(sp.factorial, sp.binomial, sp.gamma):
        quotient = sp.gammasimp(quotient.rewrite(sp.gamma))
    return sp.cancel(quotient)


def _at_zero(series: Range, regime: Regime) -> sp.Expr | None:
    """With a ratio of 0 the terms are 0 from some point on."""
    for count in range(4):
        tail = replace(series, first=series.first + count)
        if tail.inside(regime.region).implies(relation(series.body, "==")):
            return sp.Add(*series.trimmed(count, 0)[1])
    return None


def _weighted(entry: _Named, weight: sp.Poly, ratio: sp.Expr, regime: Regime) -> sp.Expr:
    if isinstance(entry.value, tuple):
        side = regime.sign(ratio)
        value, variable, scale = entry.value[side < 0], _ROOT, sp.S.Half
        at = sp.sqrt(side * ratio)
        if at.is_Mul or isinstance(at, sp.Abs):
            # Each formula is even in the root, so the root may take either sign.
            at = at.replace(sp.Abs, lambda x: x)
    else:
        value, variable, scale, at = entry.value, _Z, sp.S.One, ratio
    return _applied(weight, value, variable, scale).xreplace({variable: at})


def _applied(weight: sp.Poly, value: sp.Expr, variable: sp.Symbol, scale: sp.Expr) -> sp.Expr:
    total = sp.S.Zero
    for coefficient in reversed(weight.all_coeffs()):
        total += coefficient * value
        value = scale * variable * value.diff(variable)
    return total


def fourier_series(series: Range, regime: Regime) -> sp.Expr | None:
    """r^k cos(kx) and r^k sin(kx), and cos(kx) or sin(kx) over a power of k."""
    k = series.index
    ratio, rest = split_geometric(series.body, k)
    waves = [
        each for each in sp.Mul.make_args(rest) if each.func in (sp.sin, sp.cos) and each.has(k)
    ]
    if len(waves) != 1 or (angle := sp.cancel(waves[0].args[0] / k)).has(k):
        return None
    constant, power = (rest / waves[0]).as_coeff_exponent(k)
    is_sine = waves[0].func is sp.sin
    if constant.has(k):
        return None
    if power == 0 and regime.sign(ratio**2 - 1) < 0:
        top = ratio * sp.sin(angle) if is_sine else 1 - ratio * sp.cos(angle)
        return _from(series, 0, constant * top / (1 - 2 * ratio * sp.cos(angle) + ratio**2))
    if ratio not in (1, -1) or not (power.is_Integer and power < 0):
        return None
    total = _bernoulli(-int(power), is_sine, angle + (sp.pi if ratio == -1 else 0), regime)
    return None if total is None else _from(series, 1, constant * total)


def _bernoulli(order: int, is_sine: bool, angle: sp.Expr, regime: Regime) -> sp.Expr | None:
    if not angle.free_symbols:
        angle -= 2 * sp.pi * sp.floor(angle / (2 * sp.pi))
    sides = (regime.sign(angle), regime.sign(2 * sp.pi - angle))
    if -1 in sides:
        return None
    if order == 1 and 0 in sides:
        return sp.S.Zero if is_sine else None
    if order == 1 and not is_sine:
        return -sp.log(2 * sp.sin(angle / 2))
    if order % 2 != is_sine:
        return None
    size = (-1) ** (order // 2 + 1) * (2 * sp.pi) ** order / (2 * factorial(order))
    return sp.expand(size * sp.bernoulli(order, _Z).xreplace({_Z: angle / (2 * sp.pi)}))


def binomial_sum(span: Range, region: Region) -> sp.Expr | None:
    """The binomial theorem, with a polynomial weight, and Vandermonde's sum of squares."""
    k, n = span.index, span.last
    if span.first not in (0, 1) or not region.implies(relation(n, ">=", span.first)):
        return None
    if span.body == sp.binomial(n, k) ** 2:
        return _from(span, 0, sp.binomial(2 * n, n))
    up, down, weight = sp.S.One, sp.S.One, sp.S.One
    for factor in sp.Mul.make_args(span.body / sp.binomial(n, k)):
        base, exponent = factor.as_base_exp()
        rising, falling = sp.cancel(exponent / k), sp.cancel(exponent / (n - k))
        if factor.has(k) and not base.has(k) and not rising.has(k):
            up *= base**rising
        elif factor.has(k) and not base.has(k) and not falling.has(k):
            down *= base**falling
        else:
            weight *= factor
    if not weight.is_polynomial(k):
        return None
    # The falling powers k(k - 1)… have one term each; the weight's differences are their factors.
    total = sp.S.Zero
    for j in range(sp.degree(weight, k) + 1):
        size = sp.Mul(*(n - i for i in range(j))) / factorial(j)
        total += weight.subs(k, 0) * size * up**j * sp.expand(up + down) ** (n - j)
        weight = sp.expand(weight.subs(k, k + 1) - weight)
    return _from(span, 0, total)
