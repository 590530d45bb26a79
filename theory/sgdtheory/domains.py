"""Where an expression is a finite real number."""

from collections.abc import Callable, Iterator
from functools import lru_cache

import sympy as sp
from sympy.core.function import AppliedUndef
from sympy.core.relational import Relational

from sgdtheory.conditions import relation
from sgdtheory.notation import Inner, Mean, Norm, Recursion


class Exists(sp.logic.boolalg.Boolean):
    """The term is finite. Only a hypothesis or a lemma that speaks of the term can show it."""


def _is_whole(x: sp.Expr) -> sp.Basic:
    return sp.true if x.is_integer else relation(sp.floor(x, evaluate=False), "==", x)


def _no_pole(x: sp.Expr) -> sp.Basic:
    """Gamma is finite at x."""
    return sp.Or(relation(x, ">"), relation(sp.floor(x, evaluate=False), "!=", x))


_TOTAL = (
    *(sp.Add, sp.Mul, sp.exp, sp.sin, sp.cos, sp.sinh, sp.cosh, sp.tanh, sp.sech, sp.atan),
    *(sp.asinh, sp.acot, sp.erf, sp.erfc, sp.Abs, sp.sign, sp.Min, sp.Max, sp.floor, sp.ceiling),
    *(AppliedUndef, Norm, Inner, Mean, Relational, sp.And, sp.Or, sp.Not, sp.Implies),
    *(sp.Trace, sp.Transpose, sp.Determinant, sp.KroneckerDelta),
)
_DOMAINS: dict[type, Callable[..., sp.Basic]] = {
    sp.log: lambda x: relation(x, ">"),
    sp.tan: lambda x: relation(sp.cos(x), "!="),
    sp.sec: lambda x: relation(sp.cos(x), "!="),
    sp.cot: lambda x: relation(sp.sin(x), "!="),
    sp.csc: lambda x: relation(sp.sin(x), "!="),
    sp.coth: lambda x: relation(x, "!="),
    sp.csch: lambda x: relation(x, "!="),
    sp.asin: lambda x: relation(x**2, "<=", 1),
    sp.acos: lambda x: relation(x**2, "<=", 1),
    sp.atanh: lambda x: relation(x**2, "<", 1),
    sp.acosh: lambda x: relation(x, ">=", 1),
    sp.gamma: _no_pole,
    sp.factorial: lambda x: _no_pole(x + 1),
    sp.harmonic: lambda x, order=1: _no_pole(x + 1) if order == 1 else relation(x, ">="),
    sp.binomial: lambda n, k: sp.Or(_is_whole(k), _no_pole(n + 1)),
    sp.polygamma: lambda order, x: relation(x, ">"),
    sp.loggamma: lambda x: relation(x, ">"),
    sp.zeta: lambda x, shift=sp.S.One: sp.And(relation(x, "!=", 1), relation(shift, ">")),
}


@lru_cache(maxsize=20_000)
def domain(expression: sp.Basic) -> tuple[sp.Basic, ...]:
    """Conditions, innermost first, that together make the expression defined.

    A condition under a sum has a fresh Dummy for the index, and must hold for all its values.
    """
    return tuple(each for each in dict.fromkeys(_conditions(expression)) if each is not sp.true)


def _conditions(node: sp.Basic) -> Iterator[sp.Basic]:
    if node in (sp.oo, -sp.oo, sp.zoo, sp.nan, sp.I):
        yield sp.false
    elif node.is_Atom or isinstance(node, sp.MatrixSymbol | sp.Identity | sp.ZeroMatrix):
        return
    elif isinstance(node, sp.Piecewise):
        yield from _branch_conditions(node)
    elif isinstance(node, sp.Sum | sp.Product | Recursion):
        yield from _indexed_conditions(node)
    elif isinstance(node, sp.MatPow) and node.exp.is_Integer and node.exp >= 0:
        yield from domain(node.base)
    elif node.is_Pow or isinstance(node, _TOTAL) or node.func in _DOMAINS:
        for part in node.args:
            yield from domain(part)
        if node.is_Pow:
            yield _power_condition(node.base, node.exp)
        elif node.func in _DOMAINS:
            yield _DOMAINS[node.func](*node.args)
    else:
        yield Exists(node)


def _power_condition(base: sp.Expr, exponent: sp.Expr) -> sp.Basic:
    """0^0 is 1, and a negative base takes only integer exponents."""
    if exponent.is_Integer:
        return sp.true if exponent >= 0 else relation(base, "!=")
    if exponent.is_Rational:
        return relation(base, ">=" if exponent > 0 else ">")
    real = sp.Or(relation(base, ">="), _is_whole(exponent))
    return sp.And(real, sp.Or(relation(base, "!="), relation(exponent, ">=")))


def _branch_conditions(node: sp.Piecewise) -> Iterator[sp.Basic]:
    earlier: list[sp.Basic] = []
    for value, test in node.args:
        yield from (sp.Or(*earlier, each) for each in domain(test))
        yield from (sp.Or(*earlier, sp.Not(test), each) for each in domain(value))
        earlier.append(test)
    yield sp.Or(*earlier)


def _indexed_conditions(node: sp.Expr) -> Iterator[sp.Basic]:
    if isinstance(node, Recursion):
        step, first, initial, last = node.args
        (variable, _), body, first = step.variables, step.expr, first + 1
        yield from domain(initial)
    else:
        variable, first, last = node.limits[-1]
        body = node.func(node.function, *node.limits[:-1]) if node.limits[:-1] else node.function
    if first.has(sp.oo, -sp.oo) or last.has(sp.oo, -sp.oo):
        yield Exists(node)
        return
    yield from (*domain(first), *domain(last), _is_whole(first), _is_whole(last))
    yield relation(last, ">=", first - 1)
    index = sp.Dummy(variable.name, integer=True)
    fresh = {name: sp.Dummy(real=True) for name in body.free_symbols - node.free_symbols}
    outside = (relation(index, "<", first), relation(index, ">", last))
    for condition in domain(body.xreplace({**fresh, variable: index})):
        yield Exists(node) if condition.has(Exists) else sp.Or(*outside, condition)
