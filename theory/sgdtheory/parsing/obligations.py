"""What must hold for a typed formula to have a value."""

from collections.abc import Callable
from dataclasses import dataclass

import sympy as sp

from sgdtheory.operators import Binder


@dataclass(frozen=True)
class Obligation:
    """The part typed as ``text`` has a value throughout ``scope``, listed from the outside in.

    ``needs`` is a condition, or else a Sum, Product, Integral, Limit or Derivative that must exist.
    Where an obligation that is not ``necessary`` fails, the value is a matter of convention.
    """

    text: str
    needs: sp.Basic
    scope: tuple[Binder, ...] = ()
    necessary: bool = True


def relation(left: sp.Expr, sign: str, right: sp.Expr | int) -> sp.Basic:
    """A comparison that is evaluated only between rationals, where SymPy is exact."""
    right = sp.sympify(right, strict=True)
    return sp.Rel(left, right, sign, evaluate=bool(left.is_Rational and right.is_Rational))


def is_whole(value: sp.Expr) -> sp.Basic:
    if value.is_Rational or (value.free_symbols and value.is_integer):
        return sp.true if value.is_integer else sp.false
    return relation(sp.floor(value, evaluate=False), "==", value)


def domain_of(function: type, *arguments: sp.Expr) -> sp.Basic:
    """The condition under which a power or a function of real arguments has a real value."""
    return _DOMAINS.get(function, lambda *_: sp.true)(*arguments)


def _power(base: sp.Expr, exponent: sp.Expr) -> sp.Basic:
    if base is sp.E:
        return sp.true
    if is_whole(exponent) is sp.true:
        return relation(base, "!=", 0) | relation(exponent, ">=", 0)
    if exponent.is_Rational:
        return relation(base, ">=" if exponent > 0 else ">", 0)
    return sp.Or(
        relation(base, ">", 0),
        relation(base, ">=", 0) & relation(exponent, ">=", 0),
        relation(base, "!=", 0) & is_whole(exponent),
    )


def _off_poles(x: sp.Expr) -> sp.Basic:
    """x is none of 0, -1, -2…"""
    if is_whole(x) in (sp.true, sp.false):
        return relation(x, ">", 0) | ~is_whole(x)
    return relation(x, ">", 0) | relation(sp.floor(x, evaluate=False), "!=", x)


_DOMAINS: dict[type, Callable[..., sp.Basic]] = {
    sp.Pow: _power,
    sp.log: lambda x: relation(x, ">", 0),
    sp.gamma: _off_poles,
    sp.factorial: lambda x: _off_poles(x + 1),
    sp.harmonic: lambda x, *_: _off_poles(x + 1),
    sp.binomial: lambda n, k: is_whole(k) | _off_poles(n + 1),
    sp.zeta: lambda s, a=sp.S.One: relation(s, "!=", 1) & _off_poles(a),
    sp.acosh: lambda x: relation(x, ">=", 1),
    sp.atanh: lambda x: relation(x, ">", -1) & relation(x, "<", 1),
    sp.acoth: lambda x: relation(x**2, ">", 1),
    sp.asech: lambda x: relation(x, ">", 0) & relation(x, "<=", 1),
    **dict.fromkeys((sp.tan, sp.sec), lambda x: relation(sp.cos(x), "!=", 0)),
    **dict.fromkeys((sp.cot, sp.csc), lambda x: relation(sp.sin(x), "!=", 0)),
    **dict.fromkeys((sp.coth, sp.csch, sp.acsch), lambda x: relation(x, "!=", 0)),
    **dict.fromkeys((sp.asin, sp.acos), lambda x: relation(x, ">=", -1) & relation(x, "<=", 1)),
    **dict.fromkeys((sp.asec, sp.acsc), lambda x: relation(x**2, ">=", 1)),
}
