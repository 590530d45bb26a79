"""Polynomials in matrices that do not commute.

A polynomial maps (ranges, word) to a scalar coefficient, and stands for the sum of coefficient ×
word over the ranges. One symmetric matrix may be diagonal: it then leaves the words, and the
coefficient depends on ``eigenvalue(k)``, its eigenvalue in the gap after the k-th letter.
"""

from collections.abc import Callable, Iterable
from functools import cache
from typing import TypeAlias

import sympy as sp
from sympy.logic.boolalg import Boolean

from sgdtheory.linear.notation import MatrixSum
from sgdtheory.proofs import NoMethod

MOST_WORDS = 2000

Word: TypeAlias = tuple[sp.MatrixExpr, ...]
Ranges: TypeAlias = tuple[tuple[sp.Symbol, sp.Expr, sp.Expr], ...]
Polynomial: TypeAlias = dict[tuple[Ranges, Word], sp.Expr]


class Indicator(sp.Expr):
    """1 where a condition on indices holds, and 0 elsewhere."""

    is_commutative = True

    def __new__(cls, condition: Boolean) -> sp.Expr:
        if condition in (sp.true, sp.false):
            return sp.Integer(bool(condition))
        return super().__new__(cls, condition)


class Eigenvalue(sp.Symbol):
    """An eigenvalue of the diagonalised matrix."""

    @property
    def gap(self) -> int:
        return int(self.name.split("_")[1]) - 1


@cache
def eigenvalue(gap: int) -> Eigenvalue:
    return Eigenvalue(f"lambda_{gap + 1}", real=True)


def moved(coefficient: sp.Expr, new_gap: Callable[[int], int]) -> sp.Expr:
    """The coefficient with its eigenvalues renumbered."""
    names = coefficient.atoms(Eigenvalue)
    return coefficient.xreplace({name: eigenvalue(new_gap(name.gap)) for name in names})


def monomial(*word: sp.MatrixExpr, coefficient: sp.Expr = sp.S.One) -> Polynomial:
    return {((), word): coefficient}


def added(polynomials: Iterable[Polynomial]) -> Polynomial:
    total: Polynomial = {}
    for polynomial in polynomials:
        for key, coefficient in polynomial.items():
            total[key] = total.get(key, 0) + coefficient
    if len(total) > MOST_WORDS:
        raise NoMethod(f"the expansion has more than {MOST_WORDS} terms")
    return {key: coefficient for key, coefficient in total.items() if coefficient != 0}


def scaled(factor: sp.Expr | int, polynomial: Polynomial) -> Polynomial:
    return {key: factor * each for key, each in polynomial.items()} if factor != 0 else {}


def minus(left: Polynomial, right: Polynomial) -> Polynomial:
    return added([left, scaled(-1, right)])


def spliced(
    key: tuple[Ranges, Word], coefficient: sp.Expr, start: int, end: int, middle: Polynomial
) -> Polynomial:
    """One term with the letters from ``start`` to before ``end`` replaced by a polynomial."""
    ranges, word = key

    def term(more: Ranges, new: Word, factor: sp.Expr) -> Polynomial:
        growth = len(new) - (end - start)
        outer = moved(coefficient, lambda gap: gap if gap <= start else gap + growth)
        inner = moved(factor, lambda gap: gap + start)
        return {(ranges + more, word[:start] + new + word[end:]): outer * inner}

    return added(term(more, new, factor) for (more, new), factor in middle.items())


def times(left: Polynomial, right: Polynomial) -> Polynomial:
    return added(spliced(key, each, len(key[1]), len(key[1]), right) for key, each in left.items())


def constant(polynomial: Polynomial) -> sp.Expr | None:
    """The coefficient, if the polynomial has no letter."""
    return polynomial.get(((), ()), sp.S.Zero) if set(polynomial) <= {((), ())} else None


def word_order(word: Word) -> tuple[int, list[str]]:
    """Longer words come later, which makes rewriting end."""
    return len(word), [_spelling(letter) for letter in word]


@cache
def _spelling(letter: sp.MatrixExpr) -> str:
    return str(sp.srepr(letter))


def product_of(word: Word, size: sp.Expr) -> sp.MatrixExpr:
    return sp.MatMul(*word) if len(word) > 1 else next(iter(word), sp.Identity(size))


def as_expression(polynomial: Polynomial, shape: tuple[sp.Expr, sp.Expr]) -> sp.MatrixExpr:
    """A polynomial without eigenvalues, as the matrix that it stands for."""
    terms = []
    for ranges, word in sorted(polynomial, key=lambda key: word_order(key[1])):
        term, coefficient = product_of(word, shape[0]), polynomial[ranges, word]
        if coefficient != 1:
            term = sp.MatMul(coefficient, *(word or (term,)))
        for limits in ranges:
            term = MatrixSum(term, limits)
        terms.append(term)
    return sp.MatAdd(*terms) if len(terms) > 1 else next(iter(terms), sp.ZeroMatrix(*shape))


def is_column(letter: sp.MatrixExpr) -> bool:
    return bool(letter.cols == 1 and letter.rows != 1)


def is_row(letter: sp.MatrixExpr) -> bool:
    return bool(letter.rows == 1 and letter.cols != 1)
