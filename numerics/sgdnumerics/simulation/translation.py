"""SymPy formulas as arithmetic, on the nodes of a program."""

import operator
from collections.abc import Callable
from functools import reduce
from typing import Any

import numpy as np
import sympy

from sgdnumerics.simulation.elementary import VECTORISED
from sgdnumerics.simulation.program import Node

_FROM_C_LIBRARY = {"asin", "acos", "atan", "atan2", "asinh", "acosh", "atanh", "erf", "erfc", "pow"}
_INSTRUCTIONS = {"sqrt": "sqrt", "Abs": "abs", "floor": "floor"}
_REWRITTEN: dict[Any, Callable[..., Any]] = {
    sympy.sign: lambda x: sympy.Piecewise((-1, x < 0), (1, x > 0), (0, True)),
    sympy.Heaviside: lambda x, middle: sympy.Piecewise((0, x < 0), (1, x > 0), (middle, True)),
    sympy.ceiling: lambda x: -sympy.floor(-x, evaluate=False),
    sympy.cot: lambda x: sympy.cos(x) / sympy.sin(x),
    sympy.sec: lambda x: 1 / sympy.cos(x),
    sympy.csc: lambda x: 1 / sympy.sin(x),
    sympy.coth: lambda x: 1 / sympy.tanh(x),
    sympy.sech: lambda x: 1 / sympy.cosh(x),
    sympy.csch: lambda x: 1 / sympy.sinh(x),
}
_FOLDED: dict[Any, Callable[[Any, Any], Any]] = {
    sympy.And: operator.and_,
    sympy.Or: operator.or_,
    sympy.Lt: operator.lt,
    sympy.Le: operator.le,
    sympy.Gt: lambda left, right: right < left,
    sympy.Ge: lambda left, right: right <= left,
}
_LARGEST_UNROLLED_POWER = 64


def real_number(formula: sympy.Expr) -> float:
    number = complex(formula)
    if number.imag or not np.isfinite(number.real):
        raise ValueError(f"{sympy.N(formula, 6)} is not a finite real number in float64")
    return number.real


class Translator:
    """Evaluates formulas, each shared part once. ``leaf`` gives the value of a part, or None."""

    def __init__(self, leaf: Callable[[sympy.Basic], Node | None]) -> None:
        self._leaf = leaf
        self._values: dict[sympy.Basic, Node] = {}

    def __call__(self, formula: sympy.Basic) -> Node:
        if formula not in self._values:
            value = self._leaf(formula)
            self._values[formula] = self._compound(formula) if value is None else value
        return self._values[formula]

    def _compound(self, formula: sympy.Basic) -> Node:
        kind, parts = formula.func, formula.args
        if formula.is_Add:
            return self._sum(parts)
        if formula.is_Mul:
            return reduce(operator.mul, map(self, parts))
        if formula.is_Pow:
            return self._power(*parts)
        if kind in _FOLDED:
            return reduce(_FOLDED[kind], map(self, parts))
        if kind in _REWRITTEN:
            return self(_REWRITTEN[kind](*parts))
        if kind in (sympy.Min, sympy.Max):
            return reduce(_smaller if kind is sympy.Min else _larger, map(self, parts))
        if kind is sympy.Eq:
            return self(parts[0] <= parts[1]) & self(parts[1] <= parts[0])
        if kind is sympy.Piecewise:
            return self._cases(parts)
        return _call(kind.__name__, *map(self, parts if formula.is_Function else ()))

    def _sum(self, terms: tuple[sympy.Expr, ...]) -> Node:
        total = self(terms[0])
        for term in terms[1:]:
            negated = term.is_Mul and term.args[0] is sympy.S.NegativeOne
            total = total - self(-term) if negated else total + self(term)
        return total

    def _power(self, base: sympy.Expr, exponent: sympy.Expr) -> Node:
        if base.is_number and base.is_positive:
            return self(sympy.exp(exponent * sympy.log(base), evaluate=False))
        if not (2 * exponent).is_Integer or abs(exponent) > _LARGEST_UNROLLED_POWER:
            return _call("pow", self(base), self(exponent))
        factor = self(base) if exponent.is_Integer else _call("sqrt", self(base))
        power = reduce(operator.mul, [factor] * abs(exponent.p))
        return power if exponent > 0 else 1 / power

    def _cases(self, cases: tuple[Any, ...]) -> Node:
        if cases[-1].cond is not sympy.true:
            raise ValueError("a Piecewise formula must end with the condition True")
        value = self(cases[-1].expr)
        for formula, condition in reversed(cases[:-1]):
            value = self(condition).choose(self(formula), value)
        return value


def _keeping_nan(value: Node, left: Node, right: Node) -> Node:
    """A comparison with NaN is false, so choosing alone would hide a path that has failed."""
    return ((left <= left) & (right <= right)).choose(value, left + right)


def _smaller(left: Node, right: Node) -> Node:
    return _keeping_nan((left < right).choose(left, right), left, right)


def _larger(left: Node, right: Node) -> Node:
    return _keeping_nan((left < right).choose(right, left), left, right)


def _call(name: str, *arguments: Node) -> Node:
    if not arguments or name not in {*VECTORISED, *_INSTRUCTIONS, *_FROM_C_LIBRARY}:
        raise ValueError(f"{name} cannot be simulated")
    first, *others = arguments
    if name in VECTORISED:
        return VECTORISED[name](first)
    if name in _INSTRUCTIONS:
        return first.apply(_INSTRUCTIONS[name])
    return first.apply("library", *others, detail=name)
