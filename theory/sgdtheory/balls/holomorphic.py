"""Complex enclosures, which bound the error of Gauss quadrature. Finite means holomorphic."""

import functools
import math
from collections.abc import Callable
from typing import TYPE_CHECKING, TypeAlias

import sympy as sp
from flint import acb

from sgdtheory.balls.functions import DEFINITIONS
from sgdtheory.balls.numbers import as_integer
from sgdtheory.proofs import NoMethod

if TYPE_CHECKING:
    from sgdtheory.balls.evaluation import Scope

Extension: TypeAlias = Callable[[acb], acb]

_MEROMORPHIC = ("exp", "sin", "cos", "sinh", "cosh", "tanh", "erf", "erfc", "erfi", "sinc", "gamma")


def _log(z: acb) -> acb:
    return z.log(analytic=True)


def _asin(z: acb) -> acb:
    return z.asin() if abs(z.real) < 1 else acb("nan")


def _atan(z: acb) -> acb:
    return z.atan() if abs(z.imag) < 1 or z.real != 0 else acb("nan")


def _fold(name: str) -> Callable[..., acb]:
    return lambda *values: functools.reduce(lambda z, w: getattr(z, name)(w, True), values)


_FUNCTIONS: dict[type, Callable[..., acb]] = {
    **{getattr(sp, name): getattr(acb, name) for name in _MEROMORPHIC},
    sp.Add: lambda *terms: sum(terms),
    sp.Mul: lambda *factors: math.prod(factors),
    sp.Pow: lambda base, exponent: (exponent * _log(base)).exp(),
    sp.log: lambda z, base=None: _log(z) if base is None else _log(z) / _log(base),
    sp.asin: _asin,
    sp.acos: lambda z: acb.pi() / 2 - _asin(z),
    sp.atan: _atan,
    sp.acot: lambda z: _atan(1 / z),
    sp.asinh: lambda z: z.asinh() if _atan(z).is_finite() else acb("nan"),
    sp.acosh: lambda z: z.acosh() if z.real > 1 else acb("nan"),
    sp.atanh: lambda z: (_log(1 + z) - _log(1 - z)) / 2,
    sp.factorial: lambda z: (z + 1).gamma(),
    sp.harmonic: lambda z, order=1: (z + 1).digamma() + _euler(order),
    sp.zeta: lambda z, shift=1: z.zeta() if shift == 1 else acb("nan"),
    sp.Abs: lambda z: z.real_abs(analytic=True),
    sp.sign: lambda z: z.real_sgn(analytic=True),
    sp.floor: lambda z: z.real_floor(analytic=True),
    sp.ceiling: lambda z: z.real_ceil(analytic=True),
    sp.Min: _fold("real_min"),
    sp.Max: _fold("real_max"),
}


def _euler(order: acb | int) -> acb:
    return -acb(1).digamma() if order == 1 else acb("nan")


def extension(node: sp.Expr, variable: sp.Basic, scope: "Scope") -> Extension:
    """The expression as a function of a complex ball that stands for ``variable``."""
    if node == variable:
        return lambda z: z
    if not node.has(variable):
        constant = acb(scope.value(node))
        return lambda z: constant
    if type(node) in DEFINITIONS:
        return extension(DEFINITIONS[type(node)](*node.args), variable, scope)
    if type(node) not in _FUNCTIONS:
        raise NoMethod(f"{type(node).__name__} has no complex enclosure")
    parts = [extension(argument, variable, scope) for argument in node.args]
    if node.is_Pow and not node.exp.has(variable):
        whole = as_integer(scope.value(node.exp))
        if whole is not None:
            return _composed(lambda base: base**whole, parts[:1])
    return _composed(_FUNCTIONS[type(node)], parts)


def _composed(function: Callable[..., acb], parts: list[Extension]) -> Extension:
    def composition(z: acb) -> acb:
        values = [part(z) for part in parts]
        return function(*values) if all(map(acb.is_finite, values)) else acb("nan")

    return composition
