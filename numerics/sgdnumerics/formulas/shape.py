"""What the form of an expression says about where sampling it could mislead."""

from collections.abc import Iterator
from functools import lru_cache
from itertools import combinations

import numpy as np
import sympy as sp

from sgdnumerics.estimates import NotMeasurable

HIGHEST_DEGREE = 24
FAR_OUT = sp.Integer(1009)
_REGULAR = (
    *(sp.Add, sp.Mul, sp.Symbol, sp.Tuple, sp.Lambda, sp.Sum, sp.Integral, sp.exp, sp.log, sp.atan),
    *(sp.sinh, sp.cosh, sp.tanh, sp.asinh, sp.erf, sp.erfc, sp.harmonic, sp.zeta),
)


@lru_cache(maxsize=4096)
def free_symbols(node: sp.Basic) -> tuple[sp.Symbol, ...]:
    return tuple(sorted(node.free_symbols, key=sp.default_sort_key))


def is_recursion(node: sp.Basic) -> bool:
    return type(node).__name__ == "Recursion"


def is_discrete(expression: sp.Basic) -> bool:
    """Whether it holds a sum, a product or a recursion whose length varies."""
    return any(
        any(end.free_symbols for end in _ends(node)) for node in sp.preorder_traversal(expression)
    )


def _ends(node: sp.Basic) -> list[sp.Basic]:
    if isinstance(node, sp.Sum | sp.Product):
        return [end for limit in node.limits for end in limit[1:]]
    return [node.args[1], node.args[3]] if is_recursion(node) else []


@lru_cache(maxsize=1024)
def is_regular(node: sp.Basic) -> bool:
    """Whether it is free of the jumps, waves and sign changes that a few samples can miss."""
    if not node.has(sp.Symbol):
        return True
    if isinstance(node, sp.Pow):
        signs = [node.base] if node.exp.has(sp.Symbol) else []
    elif isinstance(node, sp.gamma | sp.factorial | sp.loggamma | sp.Product):
        signs = [node.args[0]]
    elif isinstance(node, sp.binomial):
        signs = [node.args[1], node.args[0] - node.args[1]]
    elif is_recursion(node):
        slope = node.args[0].expr.diff(node.args[0].variables[1])
        signs = [sp.S.NegativeOne if slope.has(node.args[0].variables[1]) else slope]
    elif isinstance(node, _REGULAR):
        signs = []
    else:
        return False
    return (
        not node.has(sp.I) and all(map(_ends_positive, signs)) and all(map(is_regular, node.args))
    )


def is_smooth(term: sp.Basic) -> bool:
    """Whether a sum of it may be compared with an integral."""
    return is_regular(term) and not is_discrete(term)


def reaches_far(expression: sp.Basic) -> bool:
    """Whether it can be evaluated at a huge index: all its long ranges are over smooth terms."""
    ranges = [
        node for node in sp.preorder_traversal(expression) if is_discrete(node) and _ends(node)
    ]
    return all(not is_recursion(node) and is_smooth(node.function) for node in ranges)


def _ends_positive(expression: sp.Expr) -> bool:
    if expression.has(sp.Sum, sp.Product, sp.Integral) or is_discrete(expression):
        return False
    return bool(expression.xreplace(dict.fromkeys(expression.free_symbols, FAR_OUT)).is_nonnegative)


def _polynomials(expression: sp.Basic) -> Iterator[sp.Poly]:
    """Its polynomials in one symbol, and those that decide between its branches."""
    parts = set(expression.atoms(sp.Add, sp.Symbol))
    parts |= {node.lhs - node.rhs for node in expression.atoms(sp.core.relational.Relational)}
    for node in expression.atoms(sp.Max, sp.Min):
        parts |= {first - second for first, second in combinations(node.args, 2)}
    for part in parts:
        if len(part.free_symbols) == 1 and _degree(part) <= HIGHEST_DEGREE:
            numerator = sp.Poly(part.as_numer_denom()[0], *part.free_symbols)
            if numerator.degree() > 0:
                yield numerator


def _degree(node: sp.Basic) -> float:
    """A bound on the degree of a rational function, found without expanding it."""
    if node.is_Symbol or not node.has(sp.Symbol):
        return int(node.is_Symbol)
    if node.is_Add or node.is_Mul:
        return sum(map(_degree, node.args))
    if node.is_Pow and node.exp.is_Integer:
        return _degree(node.base) * abs(int(node.exp))
    return np.inf


@lru_cache(maxsize=256)
def breakpoints(expression: sp.Basic, variable: sp.Symbol) -> list[sp.Expr]:
    """Where poles, kinks and narrow peaks are likely: zeros and turning points of polynomials."""
    points: set[sp.Expr] = set()
    for polynomial in _polynomials(expression):
        if polynomial.gen == variable:
            for each in (polynomial, polynomial.diff()):
                rational = each.domain.is_QQ or each.domain.is_ZZ
                points.update(each.real_roots() if rational else sp.roots(each, filter="R"))
    return sorted(points, key=lambda point: point.evalf(60))


@lru_cache(maxsize=256)
def transient_length(expression: sp.Basic) -> float:
    """The largest root of its polynomials, before which its asymptotic form need not show."""
    largest = 0.0
    for polynomial in _polynomials(expression):
        coefficients = np.array([complex(each) for each in polynomial.monic().all_coeffs()])
        if not np.isfinite(coefficients).all():
            raise NotMeasurable("the formula's constants are too far apart")
        largest = max(largest, abs(np.roots(coefficients)).max())
    return largest
