"""Conditions under which a formula is continuous, or analytic, in one of its symbols."""

from collections.abc import Iterator

import sympy as sp

from sgdtheory.conditions import relation
from sgdtheory.domains import domain
from sgdtheory.proofs import NoMethod

MAX_ORDER = 8
JUMPS = (sp.floor, sp.ceiling, sp.sign, sp.acot)

_ANALYTIC_WHERE_DEFINED = (
    *(sp.Add, sp.Mul, sp.exp, sp.log, sp.sin, sp.cos, sp.tan, sp.cot, sp.sec, sp.csc, sp.sinh),
    *(sp.cosh, sp.tanh, sp.coth, sp.sech, sp.csch, sp.atan, sp.asinh, sp.atanh, sp.erf, sp.erfc),
    *(sp.gamma, sp.loggamma, sp.factorial),
)
_BRANCH_POINTS = {
    sp.asin: lambda x: 1 - x**2,
    sp.acos: lambda x: 1 - x**2,
    sp.acosh: lambda x: x - 1,
    sp.Abs: lambda x: x**2,
}


def continuity(function: sp.Expr, x: sp.Symbol) -> list[sp.Basic]:
    """Conditions that make the function continuous in x on a set where they all hold."""
    return [*domain(function), *_beyond_domain(function, x, analytic=False)]


def analyticity(function: sp.Expr, x: sp.Symbol) -> list[sp.Basic]:
    """Conditions that make the function analytic in x, with the derivatives that SymPy writes."""
    return [*domain(function), *_beyond_domain(function, x, analytic=True)]


def jumps_over_a_pole(function: sp.Expr, x: sp.Symbol) -> bool:
    """Whether a jump helps to keep the function defined, so that it may still be unbounded."""
    jumps = (node for node in function.atoms(*JUMPS, sp.Piecewise) if node.has(x))
    return bool(sp.Tuple(*domain(function)).has(*jumps))


def _beyond_domain(node: sp.Basic, x: sp.Symbol, analytic: bool) -> Iterator[sp.Basic]:
    if node == x or x not in node.free_symbols:
        return
    if node.is_Pow:
        if x in node.exp.free_symbols:
            yield relation(node.base, ">")
        elif analytic and not node.exp.is_Integer:
            yield relation(node.base, "!=" if node.exp.is_integer else ">")
    elif node.func in _BRANCH_POINTS:
        if analytic:
            yield relation(_BRANCH_POINTS[node.func](*node.args), ">")
    elif node.func is sp.polygamma and node.args[0].is_Integer:
        pass
    elif not isinstance(node, _ANALYTIC_WHERE_DEFINED):
        raise NoMethod(f"{node} is not known to be smooth in {x}")
    for part in node.args:
        yield from _beyond_domain(part, x, analytic)


def without_derivatives(expression: sp.Expr) -> tuple[sp.Expr, list[sp.Basic]]:
    """The expression with its derivatives taken, and the conditions under which that is right."""
    needs: list[sp.Basic] = []

    def taken(node: sp.Derivative) -> sp.Expr:
        function = node.expr
        for x, order in node.variable_count:
            if not order.is_Integer or order > MAX_ORDER:
                raise NoMethod(f"the order of a derivative is not a number up to {MAX_ORDER}")
            needs.extend(analyticity(function, x))
            for _ in range(order):
                function = function.diff(x)
        return function

    for node in expression.atoms(sp.Sum, sp.Product, sp.Integral, sp.Lambda):
        if node.has(sp.Derivative):
            raise NoMethod("a derivative stands under a sum or an integral")
    return expression.replace(lambda node: isinstance(node, sp.Derivative), taken), needs
