"""Exact linear algebra on matrices whose entries are written out."""

from functools import lru_cache, reduce
from itertools import combinations
from operator import mul

import sympy as sp
from sympy.polys.matrices import DomainMatrix
from sympy.polys.matrices.exceptions import DMNonInvertibleMatrixError

from sgdtheory.proofs import NoMethod


class SingularMatrix(NoMethod):
    """An inverse, or the solution of a matrix equation, does not exist."""


def _over_a_field(*matrices: sp.MatrixBase) -> list[DomainMatrix]:
    """Rational matrices come out backed by FLINT; symbols get a field of fractions."""
    converted = [DomainMatrix.from_Matrix(sp.Matrix(matrix)) for matrix in matrices]
    return [matrix.to_field().to_dense() for matrix in DomainMatrix.unify(*converted)]


def _inverted(matrix: DomainMatrix, failure: str) -> DomainMatrix:
    try:
        return matrix.inv()
    except DMNonInvertibleMatrixError as error:
        raise SingularMatrix(failure) from error


def inverse(matrix: sp.MatrixBase) -> sp.ImmutableMatrix:
    """The exact inverse."""
    (entries,) = _over_a_field(matrix)
    return sp.ImmutableMatrix(_inverted(entries, "the matrix is singular").to_Matrix())


def sandwich(matrix: sp.MatrixBase, middle: sp.MatrixBase) -> sp.ImmutableMatrix:
    """The exact A⁻¹MA⁻ᵀ."""
    outer, inner = _over_a_field(matrix, middle)
    outer = _inverted(outer, "the matrix is singular")
    return sp.ImmutableMatrix((outer * inner * outer.transpose()).to_Matrix())


def solve_lyapunov(drift: sp.MatrixBase, source: sp.MatrixBase) -> sp.ImmutableMatrix:
    """The exact X with AX + XAᵀ = C, for A = ``drift`` and C = ``source``.

    With χ the characteristic polynomial of A and B = −Aᵀ, χ(A)X − Xχ(B) is a polynomial in A,
    B and AX − XB = C, and χ(A) = 0. That costs O(n) products where the n² unknowns cost O(n⁶).
    """
    left, constant = _over_a_field(drift, source)
    right = -left.transpose()
    identity = DomainMatrix.eye(left.shape[0], left.domain).to_dense()
    polynomial, difference = identity, constant - constant
    for coefficient in left.charpoly()[1:]:
        difference = left * difference + constant * polynomial
        polynomial = polynomial * right + identity * coefficient
    failure = "two eigenvalues sum to zero, so the Lyapunov equation has no unique solution"
    return sp.ImmutableMatrix((-difference * _inverted(polynomial, failure)).to_Matrix())


def eigenvalue_sums(matrix: sp.MatrixBase) -> list[sp.Expr]:
    """The elementary symmetric functions of the eigenvalues.

    A symmetric matrix is positive (semi)definite exactly when all of them are positive (or zero).
    """
    (entries,) = _over_a_field(matrix)
    coefficients = [entries.domain.to_sympy(each) for each in entries.charpoly()]
    return [(-1) ** order * each for order, each in enumerate(coefficients)][1:]


@lru_cache(maxsize=256)
def eigenvalues(matrix: sp.ImmutableMatrix) -> tuple[sp.Expr, ...]:
    """The distinct eigenvalues of a symmetric matrix."""
    if all(entry.is_Rational for entry in matrix):
        return tuple(dict.fromkeys(matrix.charpoly().all_roots()))
    if matrix.is_diagonal():
        return tuple(dict.fromkeys(matrix.diagonal()))
    if matrix.rows == 2:
        (top, corner), (_, bottom) = matrix.tolist()
        gap = sp.sqrt((top - bottom) ** 2 + 4 * corner**2)
        return (top + bottom - gap) / 2, (top + bottom + gap) / 2
    raise NoMethod("the eigenvalues of a large matrix need rational entries")


def operator_norm(matrix: sp.ImmutableMatrix) -> sp.Expr:
    """The largest singular value; for a vector, its length."""
    if matrix.cols == 1:
        return sp.sqrt(sum(entry**2 for entry in matrix))
    if matrix.shape == (2, 2) and not all(entry.is_Rational for entry in matrix):
        # SymPy takes seconds over the signs of nested radicals, so these roots stay unevaluated.
        a, b, c, d = matrix
        pairs = [(a + d, b - c), (a - d, b + c)]
        squares = (sp.Add(*(sp.Pow(x, 2, evaluate=False) for x in each)) for each in pairs)
        return sp.Add(*(sp.sqrt(each, evaluate=False) for each in squares), evaluate=False) / 2
    values = eigenvalues(matrix.T * matrix)
    # An unevaluated maximum leaves irrational numbers to be compared in ball arithmetic.
    return sp.sqrt(sp.Max(*values, evaluate=all(value.is_Rational for value in values)))


def spectral_projections(matrix: sp.ImmutableMatrix) -> dict[sp.Expr, sp.ImmutableMatrix]:
    """Each distinct eigenvalue of a symmetric matrix, with the projection on its eigenspace."""
    if matrix != matrix.T:
        raise NoMethod("functions of a matrix are defined here only for a symmetric one")
    values, identity = eigenvalues(matrix), sp.ImmutableMatrix.eye(matrix.rows)
    if matrix.is_diagonal():
        return {
            value: sp.ImmutableMatrix.diag(*(int(each == value) for each in matrix.diagonal()))
            for value in values
        }
    if any((first - second).free_symbols for first, second in combinations(values, 2)):
        # The projections of a + bH are those of H, which may be free of the symbols.
        corner = next(entry for entry in matrix - sp.diag(*matrix.diagonal()) if entry != 0)
        shape = ((matrix - matrix[0, 0] * identity) / corner).applyfunc(sp.cancel)
        if shape.free_symbols:
            raise NoMethod("the eigenvectors of this matrix depend on a symbol")
        return {
            sp.expand(matrix[0, 0] + corner * value): projection
            for value, projection in spectral_projections(shape).items()
        }
    return {
        value: reduce(
            mul,
            ((matrix - other * identity) / (value - other) for other in values if other != value),
            identity,
        ).expand()
        for value in values
    }
