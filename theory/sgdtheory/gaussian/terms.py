"""Formulas as sums of terms  coefficient · x^powers · exp(rates · (x, 1)).

The form is canonical, since such terms are linearly independent. Numbers are elements of a SymPy
polynomial domain, whose arithmetic is far quicker than that of expressions.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import reduce
from operator import add
from typing import Any, TypeAlias

import sympy as sp

from sgdtheory.proofs import NoMethod

Key: TypeAlias = tuple[tuple[int, ...], tuple[Any, ...]]
"""The powers of the variables, then their rates with the constant exponent last."""
Terms: TypeAlias = dict[Key, Any]

MAX_PRODUCTS = 40_000
"""The most pairs of terms that one multiplication may form."""
MAX_POWER = 64

EXPONENTIAL_SUMS = (sp.sin, sp.cos, sp.sinh, sp.cosh)


def collect(terms: Iterable[tuple[Any, Any]]) -> dict[Any, Any]:
    """Add up the values of equal keys, and drop those that cancel."""
    groups = defaultdict(list)
    for key, value in terms:
        groups[key].append(value)
    sums = ((key, reduce(add, values)) for key, values in groups.items())
    return {key: value for key, value in sums if value}


def multiply(left: Terms, right: Terms) -> Terms:
    """The product of two sums."""
    if len(left) * len(right) > MAX_PRODUCTS:
        raise NoMethod(f"the formula expands to more than {MAX_PRODUCTS} terms")
    return collect(
        ((tuple(map(add, powers, others)), tuple(map(add, rates, other_rates))), value * factor)
        for (powers, rates), value in left.items()
        for (others, other_rates), factor in right.items()
    )


def convert(terms: Terms, number: Callable[[Any], Any]) -> Terms:
    """Apply ``number`` to every rate and coefficient."""
    return collect(
        ((powers, tuple(map(number, rates))), number(value))
        for (powers, rates), value in terms.items()
    )


def numbers_of(terms: Terms) -> set[Any]:
    """Every rate and coefficient."""
    return {number for (_, rates), value in terms.items() for number in (*rates, value)}


def decompose(formula: sp.Expr, variables: Sequence[sp.Symbol]) -> Terms:
    """The terms of a formula, with expressions for numbers. Raises NoMethod if it has none."""
    return convert(_decompose(formula, tuple(variables)), sp.expand)


def _decompose(formula: sp.Expr, variables: tuple[sp.Symbol, ...]) -> Terms:
    flat, still = (0,) * len(variables), (sp.S.Zero,) * (len(variables) + 1)
    if formula in variables:
        return {(tuple(int(formula == each) for each in variables), still): sp.S.One}
    if isinstance(formula, EXPONENTIAL_SUMS):
        return _decompose(_as_exponentials(formula), variables)
    if isinstance(formula, sp.exp):
        return {(flat, _rates(formula.exp, variables)): sp.S.One}
    if formula.is_Add:
        return collect(term for part in formula.args for term in decompose(part, variables).items())
    if formula.is_Mul:
        return reduce(multiply, (decompose(part, variables) for part in formula.args))
    if formula.is_Pow and formula.exp.is_Integer and formula.exp > 0:
        return _power(decompose(formula.base, variables), int(formula.exp), len(variables))
    if not formula.has(*variables):
        return collect([((flat, still), formula)])
    if formula.is_Pow and formula.base.is_positive and not formula.base.has(*variables):
        return {(flat, _rates(formula.exp * sp.log(formula.base), variables)): sp.S.One}
    if isinstance(formula, sp.re | sp.im | sp.conjugate):
        return _complex_part(formula, variables)
    raise NoMethod(f"{formula} is not a polynomial times an exponential")


def _as_exponentials(formula: sp.Expr) -> sp.Expr:
    unit = sp.I if isinstance(formula, sp.sin | sp.cos) else sp.S.One
    up, down = (sp.exp(sign * unit * formula.args[0], evaluate=False) for sign in (1, -1))
    odd = isinstance(formula, sp.sin | sp.sinh)
    return up / (2 * unit) - down / (2 * unit) if odd else up / 2 + down / 2


def _rates(exponent: sp.Expr, variables: tuple[sp.Symbol, ...]) -> tuple[sp.Expr, ...]:
    rates = [sp.expand(exponent.diff(each)) for each in variables]
    if any(rate.has(*variables) for rate in rates) or not exponent.is_polynomial(*variables):
        raise NoMethod(f"the exponent {exponent} is not linear")
    return (*rates, sp.expand(exponent.xreplace(dict.fromkeys(variables, sp.S.Zero))))


def _power(base: Terms, exponent: int, size: int) -> Terms:
    if exponent > MAX_POWER:
        raise NoMethod(f"a power is above {MAX_POWER}")
    product: Terms = {((0,) * size, (sp.S.Zero,) * (size + 1)): sp.S.One}
    for _ in range(exponent):
        product = convert(multiply(product, base), sp.expand)
    return product


def _complex_part(formula: sp.Expr, variables: tuple[sp.Symbol, ...]) -> Terms:
    if not all(each.is_real for each in variables if formula.has(each)):
        raise NoMethod(f"{formula} is not analytic")
    weights = {
        sp.re: (sp.S.Half, sp.S.Half),
        sp.im: (-sp.I / 2, sp.I / 2),
        sp.conjugate: (sp.S.Zero, sp.S.One),
    }[formula.func]
    terms = decompose(formula.args[0], variables)
    return collect(
        (key, weight * value)
        for weight, half in zip(weights, (terms, convert(terms, sp.conjugate)), strict=True)
        for key, value in half.items()
    )


def is_identically_zero(formula: sp.Expr) -> bool:
    """True only when the terms of a formula cancel, whatever values its symbols take."""
    try:
        return not decompose(formula, ())
    except NoMethod:
        return False
