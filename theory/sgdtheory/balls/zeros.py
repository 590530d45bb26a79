"""Exact zeros. No ball shows that sqrt(8) - 2 sqrt(2) vanishes, however narrow it is."""

import functools
import math
from collections.abc import Mapping

import sympy as sp
from flint import arb, fmpq
from sympy.polys.polyerrors import NotAlgebraic

from sgdtheory.balls.numbers import as_rational, to_sympy
from sgdtheory.notation import Named
from sgdtheory.proofs import NoMethod

LARGEST_ARGUMENT = 300
LARGEST_BITS = 2000
MOST_OPERATIONS = 150
MOST_TERMS = 24
LARGEST_DEGREE = 32
_GROWING = (sp.gamma, sp.factorial, sp.binomial, sp.harmonic, sp.zeta, sp.polygamma, sp.beta)


def vanishes(expression: sp.Expr, point: Mapping[sp.Basic, object]) -> bool:
    """Whether an expression that is known to be defined at the point is shown to be exactly 0."""
    if any(isinstance(point.get(name), arb) for name in expression.free_symbols):
        return False
    try:
        return _is_zero(_exact_form(expression, point))
    except NoMethod:
        return False


def _exact_form(node: sp.Basic, point: Mapping[sp.Basic, object]) -> sp.Expr:
    """Substitute from the leaves up, refusing any step at which SymPy builds a huge number."""
    if node in point:
        value = point[node]
        if isinstance(value, sp.Basic):
            return _exact_form(value, {})
        rational = as_rational(value) if isinstance(value, fmpq | arb) else None
        if rational is None:
            raise NoMethod("not exact")
        return _exact_form(to_sympy(rational), {})
    if isinstance(node, Named):
        return _exact_form(node.definition, point)
    if node.is_Atom or isinstance(node, sp.CRootOf):
        if _bits(node) > LARGEST_BITS:
            raise NoMethod("too large")
        return node
    if isinstance(node, sp.Sum | sp.Product):
        return _written_out(node, point)
    # SymPy settles these by comparing floats.
    by_floats = isinstance(node, sp.Abs | sp.sign | sp.floor | sp.ceiling | sp.Piecewise)
    if not isinstance(node, sp.Add | sp.Mul | sp.Pow | sp.Function) or by_floats:
        raise NoMethod("no exact form")
    arguments = [_exact_form(argument, point) for argument in node.args]
    _refuse_growth(node, arguments)
    return node.func(*arguments)


def _bits(node: sp.Basic) -> int:
    return max((max(abs(r.p), r.q).bit_length() for r in node.atoms(sp.Rational)), default=1)


def _refuse_growth(node: sp.Basic, arguments: list[sp.Expr]) -> None:
    sizes = arguments[-1:] if isinstance(node, sp.Pow | sp.exp) else arguments
    if not isinstance(node, (sp.Pow, sp.exp, sp.RisingFactorial, sp.FallingFactorial, *_GROWING)):
        return
    largest = max((max(abs(r.p), r.q) for x in sizes for r in x.atoms(sp.Rational)), default=1)
    if largest > LARGEST_ARGUMENT or largest * _bits(arguments[0]) > LARGEST_BITS:
        raise NoMethod("too large")


def _written_out(node: sp.Sum | sp.Product, point: Mapping[sp.Basic, object]) -> sp.Expr:
    *inner, (index, *ends) = node.limits
    first, last = (_exact_form(end, point) for end in ends)
    if not (first.is_Integer and last.is_Integer and -1 <= last - first < MOST_TERMS):
        raise NoMethod("too many terms")
    term = node.func(node.function, *inner) if inner else node.function
    terms = [_exact_form(term, {**point, index: fmpq(k)}) for k in range(first, last + 1)]
    return sp.Add(*terms) if isinstance(node, sp.Sum) else sp.Mul(*terms)


@functools.lru_cache(maxsize=4096)
def _is_zero(number: sp.Expr) -> bool:
    if number == 0:
        return True
    if sp.count_ops(number) > MOST_OPERATIONS:
        return False
    number = number.replace(lambda node: node.func is sp.log, _over_primes)
    top = sp.expand(sp.numer(sp.together(sp.expand_func(number))))
    if top == 0 or sp.expand(sp.numer(sp.together(top.rewrite(sp.exp)))) == 0:
        return True
    roots = [node.exp.q for node in top.atoms(sp.Pow) if node.exp.is_Rational]
    roots += [node.poly.degree() for node in top.atoms(sp.CRootOf)]
    if top.has(sp.Function, sp.NumberSymbol) or math.prod(roots) > LARGEST_DEGREE:
        return False
    try:
        return bool(sp.minimal_polynomial(top).is_Symbol)
    except NotAlgebraic:
        return False


def _over_primes(logarithm: sp.log) -> sp.Expr:
    argument = logarithm.args[0]
    if not argument.is_Rational:
        return logarithm
    return sp.Add(*(n * sp.log(p) for p, n in sp.factorrat(argument, limit=1000).items()))
