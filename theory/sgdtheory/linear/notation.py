"""Inert vector- and matrix-valued expressions: sequences, sums, integrals and functions."""

from collections.abc import Callable
from typing import Self

import sympy as sp
from sympy.core.symbol import Str
from sympy.logic.boolalg import Boolean

from sgdtheory.notation import Mean, Ranged
from sgdtheory.symbols import DIMENSION

IDENTITY = sp.Identity(DIMENSION)
ZERO_MATRIX = sp.ZeroMatrix(DIMENSION, DIMENSION)
ZERO_VECTOR = sp.ZeroMatrix(DIMENSION, 1)
_ANY_INDEX = sp.Dummy("any", integer=True)


class InertMatrix(sp.MatrixExpr):
    """A matrix expression that SymPy leaves as it is written."""

    def doit(self, **hints: bool) -> Self:
        return self


class Term(InertMatrix):
    """One term of a sequence of vectors or matrices. Args: name, columns, then its indices."""

    @property
    def name(self) -> str:
        return str(self.args[0].name)

    @property
    def shape(self) -> tuple[sp.Expr, sp.Expr]:
        return DIMENSION, self.args[1]

    @property
    def indices(self) -> tuple[sp.Expr, ...]:
        return tuple(self.args[2:])


def _sequence(name: str, columns: sp.Expr) -> Callable[..., Term]:
    return lambda *indices: Term(Str(name), columns, *indices)


def vector_sequences(names: str) -> tuple[Callable[..., Term], ...]:
    """Declare sequences of vectors; ``e(t)`` prints as e_t."""
    return tuple(_sequence(name, sp.S.One) for name in names.split())


def matrix_sequences(names: str) -> tuple[Callable[..., Term], ...]:
    """Declare sequences of square matrices, with any number of indices: ``W(t, s)``."""
    return tuple(_sequence(name, DIMENSION) for name in names.split())


class OverRange(Ranged, InertMatrix):
    """Args: a vector or matrix, and one range ``(variable, first, last)``."""

    @property
    def shape(self) -> tuple[sp.Expr, sp.Expr]:
        return tuple(self.function.shape)


class MatrixSum(OverRange):
    """A finite sum. The range may be empty (last = first − 1), but not shorter than that."""


class MatrixProduct(OverRange):
    """A finite product with the later factors on the left; the identity over an empty range."""


class MatrixIntegral(OverRange):
    """An integral, entry by entry."""


class MatrixFunction(InertMatrix):
    """f(H) for a symmetric H, through its eigenvalues. Args: a Lambda, and the matrix."""

    @property
    def shape(self) -> tuple[sp.Expr, sp.Expr]:
        return tuple(self.args[1].shape)


EIGENVALUE = sp.Symbol("lambda", real=True)
_OTHER_EIGENVALUE = sp.Dummy("mu", real=True)


def matrix_exp(exponent: sp.MatrixExpr) -> MatrixFunction:
    """The exponential of a symmetric matrix."""
    return MatrixFunction(sp.Lambda(EIGENVALUE, sp.exp(EIGENVALUE)), exponent)


def matrix_power(base: sp.Expr, exponent: sp.MatrixExpr) -> MatrixFunction:
    """A positive number raised to a symmetric matrix: ``matrix_power(u, c * H - IDENTITY)``."""
    taken = sp.sympify(base, strict=True).has(EIGENVALUE)
    name = _OTHER_EIGENVALUE if taken else EIGENVALUE
    return MatrixFunction(sp.Lambda(name, base**name), exponent)


class Lyapunov(InertMatrix):
    """The only X with AX + XAᵀ = C. Args: A, then C."""

    @property
    def shape(self) -> tuple[sp.Expr, sp.Expr]:
        return tuple(self.args[1].shape)


class RandomMatrix(sp.MatrixSymbol):
    """A matrix that, unlike a plain one, does not come out of an expectation."""


def random_matrices(names: str) -> tuple[RandomMatrix, ...]:
    """Declare random square matrices of any dimension."""
    return tuple(RandomMatrix(name, DIMENSION, DIMENSION) for name in names.split())


class MatrixMean(InertMatrix):
    """The expectation of a vector or matrix. As in ``Mean``, vectors inside it are random."""

    @property
    def shape(self) -> tuple[sp.Expr, sp.Expr]:
        return tuple(self.args[0].shape)


class Fixed(Boolean):
    """These vectors are not random, as the past is not under a conditional expectation."""


def is_matrix(expression: sp.Basic) -> bool:
    """Whether the value is a vector or a matrix, symbolic or explicit."""
    return isinstance(expression, sp.MatrixExpr | sp.MatrixBase)


def scale_and_factors(matrix: sp.MatrixExpr) -> tuple[sp.Expr, list[sp.MatrixExpr]]:
    """A number and the matrices whose product it multiplies."""
    return matrix.as_coeff_matrices() if isinstance(matrix, sp.MatMul) else (sp.S.One, [matrix])


def has_matrices(expression: sp.Basic) -> bool:
    """Whether a vector or a matrix occurs anywhere in the expression."""
    return any(is_matrix(node) for node in sp.preorder_traversal(expression))


def random_parts(expression: sp.Basic) -> set[sp.MatrixExpr]:
    """The vectors and random matrices that occur outside every expectation."""
    if isinstance(expression, Mean | MatrixMean):
        return set()
    if isinstance(expression, sp.MatrixSymbol | Term):
        is_random = expression.cols == 1 or isinstance(expression, RandomMatrix)
        return {expression} if is_random else set()
    # Under a sum, e_t is not the e_t that a hypothesis may call fixed.
    bound = dict.fromkeys(getattr(expression, "bound_symbols", ()), _ANY_INDEX)
    return {part.xreplace(bound) for each in expression.args for part in random_parts(each)}
