"""The real functions that claims may call, each with its domain."""

import functools
from collections.abc import Callable

import sympy as sp
from flint import arb, fmpq, fmpz

from sgdtheory.balls.numbers import (
    UNKNOWN,
    Number,
    Undefined,
    as_integer,
    bounded,
    exact_bits,
    is_integer,
    power,
    sign_of,
)
from sgdtheory.proofs import NoMethod

_ONE = fmpq(1)
EXACT_TERMS = 2000
"""Factorials, binomials and harmonic numbers are exact up to this argument."""

LARGEST_ZETA_ORDER = 2000
"""Arb's time grows with the order, and nothing interrupts it."""


def _on_domain(
    name: str, outside: Callable[[Number], bool] = lambda x: False
) -> Callable[[Number], Number]:
    def function(x: Number) -> Number:
        if outside(x):
            raise Undefined(f"the argument of {name} is outside its domain")
        return getattr(arb(x), name)()

    return function


def _is_pole(x: Number) -> bool:
    return bool(is_integer(x) and x <= 0)


def _small(x: Number) -> int | None:
    whole = as_integer(x)
    return whole if whole is not None and 0 <= whole <= EXACT_TERMS else None


def _gamma(x: Number) -> Number:
    whole = _small(x - 1)
    return _on_domain("gamma", _is_pole)(x) if whole is None else fmpq(fmpz.fac_ui(whole))


def _rising(x: Number, count: Number) -> Number:
    whole = _small(count)
    if whole is None:
        return arb(x).rising(arb(count))
    return functools.reduce(lambda total, k: bounded(total * (x + k)), range(whole), fmpq(1))


def _binomial(n: Number, k: Number) -> Number:
    if is_integer(k) and k < 0:
        return fmpq(0)
    top, bottom = as_integer(n), as_integer(k)
    if top is not None and bottom is not None and 0 <= top <= exact_bits():
        return fmpq(fmpz.bin_uiui(top, bottom)) if bottom <= top else fmpq(0)
    if _small(k) is not None:
        return _rising(n - k + 1, k) / _gamma(k + 1)
    if is_integer(k) and n < 0:
        return power(fmpq(-1), k) * _binomial(k - n - 1, k)
    return _gamma(n + 1) * arb(k + 1).rgamma() * arb(n - k + 1).rgamma()


def _zeta(s: Number, shift: Number = _ONE) -> Number:
    if s == 1:
        raise Undefined("zeta has a pole at 1")
    whole = _small(-s)
    if whole is not None and shift == 1:
        return (-1) ** whole * fmpq.bernoulli(whole + 1) / (whole + 1)
    if not shift > 0:
        return UNKNOWN
    if abs(s) < LARGEST_ZETA_ORDER:
        return arb(s).zeta(arb(shift))
    if not s > 1:
        raise NoMethod("the order of zeta is too large")
    # After the first term, the series exceeds its integral by at most the second.
    order, second = arb(s), arb(shift) + 1
    area = second ** (1 - order) / (order - 1)
    return arb(shift) ** -order + area.union(area + second**-order)


def _harmonic(n: Number, order: Number = _ONE) -> Number:
    whole = _small(n)
    if whole is not None and order == 1:
        return fmpq.harmonic(whole)
    if whole is not None:
        terms = (power(fmpq(k), -order) for k in range(1, whole + 1))
        return functools.reduce(lambda total, term: bounded(total + term), terms, fmpq(0))
    if order == 1:
        return _on_domain("digamma", _is_pole)(n + 1) + arb.const_euler()
    return _zeta(order) - _zeta(order, n + 1)


def _polygamma(order: Number, x: Number) -> Number:
    whole = _small(order)
    if whole is None:
        raise NoMethod("polygamma needs a small whole order")
    if whole == 0 or _is_pole(x):
        return _on_domain("digamma", _is_pole)(x)
    return (-1) ** (whole + 1) * _gamma(order + 1) * _zeta(order + 1, x)


def _log(x: Number, base: Number | None = None) -> Number:
    value = _on_domain("log", lambda x: x <= 0)(x)
    return value if base is None else value * power(_log(base), fmpq(-1))


def _sign(x: Number) -> Number:
    side = sign_of(x)
    return arb(0, 1) if side is None else fmpq(side)


def _extreme(name: str, exact: Callable[..., Number]) -> Callable[..., Number]:
    def pick(x: Number, y: Number) -> Number:
        return exact(x, y) if x <= y or x >= y else getattr(arb(x), name)(arb(y))

    return lambda *values: functools.reduce(pick, values)


def _acot(x: Number) -> Number:
    return arb.pi() / 2 if x == 0 else arb(1 / x).atan()


_ENTIRE = ("exp", "sin", "cos", "atan", "sinh", "cosh", "tanh", "asinh", "erf", "erfc", "erfi")

FUNCTIONS: dict[type, Callable[..., Number]] = {
    **{getattr(sp, name): _on_domain(name) for name in (*_ENTIRE, "sinc")},
    sp.log: _log,
    sp.asin: _on_domain("asin", lambda x: abs(x) > 1),
    sp.acos: _on_domain("acos", lambda x: abs(x) > 1),
    sp.acosh: _on_domain("acosh", lambda x: x < 1),
    sp.atanh: _on_domain("atanh", lambda x: abs(x) >= 1),
    sp.acot: _acot,
    sp.atan2: lambda y, x: UNKNOWN if x == 0 == y else arb.atan2(arb(y), arb(x)),
    sp.Abs: abs,
    sp.sign: _sign,
    sp.Min: _extreme("min", min),
    sp.Max: _extreme("max", max),
    sp.gamma: _gamma,
    sp.loggamma: _on_domain("lgamma", _is_pole),
    sp.factorial: lambda n: _gamma(n + 1),
    sp.RisingFactorial: _rising,
    sp.FallingFactorial: lambda x, count: _rising(x - count + 1, count),
    sp.binomial: _binomial,
    sp.beta: lambda x, y: _gamma(x) * _gamma(y) * arb(x + y).rgamma(),
    sp.harmonic: _harmonic,
    sp.zeta: _zeta,
    sp.polygamma: _polygamma,
    sp.Si: _on_domain("si"),
    sp.Ci: _on_domain("ci", lambda x: x <= 0),
    sp.Ei: _on_domain("ei", lambda x: x == 0),
    sp.fresnels: _on_domain("fresnel_s"),
    sp.fresnelc: _on_domain("fresnel_c"),
    sp.uppergamma: lambda s, x: arb(x).gamma_upper(arb(s)),
    sp.lowergamma: lambda s, x: arb(x).gamma_lower(arb(s)),
}


def _quotient(top: sp.Expr, bottom: sp.Expr) -> sp.Expr:
    return sp.Mul(top, sp.Pow(bottom, -1, evaluate=False), evaluate=False)


def _ratio(top: type | None, bottom: type) -> Callable[[sp.Expr], sp.Expr]:
    return lambda x: _quotient(
        top(x, evaluate=False) if top else sp.S.One, bottom(x, evaluate=False)
    )


def _at_reciprocal(function: type) -> Callable[[sp.Expr], sp.Expr]:
    return lambda x: function(sp.Pow(x, -1, evaluate=False), evaluate=False)


DEFINITIONS: dict[type, Callable[[sp.Expr], sp.Expr]] = {
    sp.tan: _ratio(sp.sin, sp.cos),
    sp.cot: _ratio(sp.cos, sp.sin),
    sp.sec: _ratio(None, sp.cos),
    sp.csc: _ratio(None, sp.sin),
    sp.coth: _ratio(None, sp.tanh),
    sp.sech: _ratio(None, sp.cosh),
    sp.csch: _ratio(None, sp.sinh),
    sp.asec: _at_reciprocal(sp.acos),
    sp.acsc: _at_reciprocal(sp.asin),
    sp.acoth: _at_reciprocal(sp.atanh),
    sp.asech: _at_reciprocal(sp.acosh),
    sp.acsch: _at_reciprocal(sp.asinh),
}
"""Functions given by others, so that their poles show as divisions by zero."""

CONSTANTS: dict[sp.Basic, Callable[[], arb]] = {
    sp.pi: arb.pi,
    sp.E: arb.const_e,
    sp.EulerGamma: arb.const_euler,
    sp.Catalan: arb.const_catalan,
    sp.GoldenRatio: lambda: (1 + arb(5).sqrt()) / 2,
}
