"""Lowest terms for a rational function of arbitrary subexpressions, by FLINT."""

from fractions import Fraction
from functools import lru_cache
from math import prod
from typing import Any

import sympy as sp

from sgdtheory.smt.terms import MAX_DEGREE, Term


@lru_cache(maxsize=50_000)
def tidy(expression: sp.Expr) -> sp.Expr:
    """A form in which most zeros show. Functions, roots and sums inside are left as they are."""
    if expression.is_Atom:
        return expression
    letters: dict[sp.Expr, int] = {}

    def read(node: sp.Expr) -> Term:
        if node.is_Rational:
            return Term.of(Fraction(node.p, node.q))
        if node.is_Add:
            return sum(map(read, node.args), Term.of(0))
        if node.is_Mul:
            return prod(map(read, node.args), start=Term.of(1))
        if node.is_Pow and node.exp.is_Integer and abs(node.exp) <= MAX_DEGREE:
            return read(node.base) ** int(node.exp)
        return Term.variable(letters.setdefault(node, len(letters)))

    def written(polynomial: Any) -> sp.Expr:
        return sp.Add(
            *(
                sp.Mul(sp.Rational(int(c.p), int(c.q)), *map(pow, letters, map(int, powers)))
                for powers, c in polynomial.terms()
            )
        )

    quotient = read(expression)
    return written(quotient.top) / written(quotient.bottom)
