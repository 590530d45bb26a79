"""The value of an expression when its vectors and matrices are written out."""

from collections import ChainMap
from functools import lru_cache, reduce
from operator import add, mul
from typing import Any, TypeAlias

import sympy as sp
from sympy.core.function import AppliedUndef
from sympy.logic.boolalg import Boolean

from sgdtheory.hypotheses import ForAll, PositiveDefinite, PositiveSemidefinite, Symmetric
from sgdtheory.linear import explicit
from sgdtheory.linear.notation import (
    Fixed,
    Lyapunov,
    MatrixFunction,
    MatrixIntegral,
    MatrixMean,
    MatrixProduct,
    MatrixSum,
    Term,
    has_matrices,
    is_matrix,
)
from sgdtheory.notation import Inner, Mean, Named, Norm, substitute
from sgdtheory.proofs import NoMethod
from sgdtheory.symbols import DIMENSION, Point

LONGEST_RANGE = 2000
"""The most terms that a sum or product of matrices is written out to."""

Values: TypeAlias = ChainMap[sp.Basic, sp.Basic]

_has_matrices = lru_cache(maxsize=20_000)(has_matrices)


def at_point(expression: sp.Basic, point: Point) -> sp.Basic:
    """Put the point's values in, and carry out the linear algebra.

    The result is an ImmutableMatrix, or a scalar in which sums and integrals stay inert. The
    point may give a value to any subexpression, such as ``e(3)`` or a ``Mean``. A mean without
    one is taken under the law that puts all its mass on the point. Raises NoMethod if a vector
    or matrix has no value, and its subclass SingularMatrix if an inverse does not exist.
    """
    values = {key: _explicit(value) for key, value in point.items()}
    sizes = [value.rows for key, value in values.items() if is_matrix(key) and is_matrix(value)]
    if sizes:
        values.setdefault(DIMENSION, sp.Integer(min(sizes)))
    # The point stays behind, since it may draw the values that it lacks on request.
    return _value(expression, ChainMap(values, point))  # type: ignore[arg-type]


def _explicit(value: sp.Basic) -> sp.Basic:
    if isinstance(value, sp.MatrixBase | list) and not isinstance(value, sp.ImmutableMatrix):
        return sp.ImmutableMatrix(value)
    return sp.sympify(value, strict=True)


def _value(node: sp.Basic, point: Values) -> sp.Basic:
    if node in point:
        return point[node]
    if isinstance(node, Named):
        return _value(node.definition, point)
    if not _has_matrices(node):
        return _scalar(node, point)
    if isinstance(node, Term | sp.MatrixSymbol):
        return _looked_up(node, point)
    if hasattr(node, "limits"):
        return _over_range(node, point)
    if isinstance(node, sp.BlockMatrix):
        rows = [[_value(block, point) for block in row] for row in node.blocks.tolist()]
        return sp.ImmutableMatrix.vstack(*(sp.ImmutableMatrix.hstack(*row) for row in rows))
    if isinstance(node, sp.MatrixBase):
        return node.applyfunc(lambda entry: _value(entry, point))
    if isinstance(node, Boolean):
        return _condition(node, point)
    return _applied(node.func, *(_value(argument, point) for argument in node.args))


@lru_cache(maxsize=20_000)
def _applied(kind: type, *arguments: sp.Basic) -> sp.Basic:
    """Remembered, since a search meets the same few small matrices again and again."""
    return _OPERATIONS.get(kind, kind)(*arguments)


def _scalar(node: sp.Basic, point: Values) -> sp.Basic:
    if node.is_Atom:
        return node
    value = substitute(
        node, {key: point[key] for key in sp.preorder_traversal(node) if key in point}
    )
    return value.xreplace({key: point[key] for key in value.atoms(AppliedUndef) if key in point})


def _looked_up(node: sp.Basic, point: Values) -> sp.Basic:
    if isinstance(node, Term):
        node = Term(*node.args[:2], *(_value(index, point) for index in node.indices))
    try:
        return point[node]
    except KeyError:
        raise NoMethod(f"{node} has no value at this point") from None


def _integers(first: sp.Basic, last: sp.Basic) -> range:
    if not (first.is_Integer and last.is_Integer and -1 <= last - first < LONGEST_RANGE):
        raise NoMethod(f"the range from {first} to {last} cannot be written out")
    return range(first, last + 1)


def _over_range(node: sp.Basic, point: Values) -> sp.Basic:
    *inner, (variable, first, last) = node.limits
    body = node.func(node.function, *inner) if inner else node.function
    first, last = _value(first, point), _value(last, point)
    if isinstance(node, MatrixIntegral | sp.Integral):
        name = sp.Dummy(variable.name, real=True)
        integrand = _value(body, point.new_child({variable: name}))
        if not is_matrix(integrand):
            return sp.Integral(integrand, (name, first, last))
        return integrand.applyfunc(lambda entry: sp.Integral(entry, (name, first, last)))
    terms = [
        _value(body, point.new_child({variable: sp.Integer(at)})) for at in _integers(first, last)
    ]
    if isinstance(node, MatrixSum):
        return reduce(add, terms, _value(sp.ZeroMatrix(*node.shape), point))
    if isinstance(node, MatrixProduct):
        return reduce(mul, reversed(terms), _value(sp.Identity(node.rows), point))
    return sp.Add(*terms) if isinstance(node, sp.Sum) else sp.Mul(*terms)


def _size(size: sp.Expr) -> int:
    if not size.is_Integer:
        raise NoMethod("the point does not fix the dimension")
    return int(size)


def _power(base: sp.Basic, exponent: sp.Expr) -> sp.Basic:
    if not exponent.is_Integer:
        raise NoMethod("only whole powers of a matrix are written out")
    return (explicit.inverse(base) if exponent < 0 else base) ** abs(exponent)


def _function(function: sp.Lambda, matrix: sp.ImmutableMatrix) -> sp.ImmutableMatrix:
    projections = explicit.spectral_projections(matrix)
    return reduce(add, (function(value) * each for value, each in projections.items()))


_OPERATIONS: dict[type, Any] = {
    sp.MatAdd: lambda *terms: reduce(add, terms),
    sp.MatMul: lambda *factors: reduce(mul, factors),
    sp.MatPow: _power,
    sp.Inverse: lambda matrix, *_: explicit.inverse(matrix),
    sp.Transpose: lambda matrix: matrix.T,
    sp.Trace: lambda matrix: matrix.trace(),
    sp.Determinant: lambda matrix: matrix.det(),
    sp.Identity: lambda size: sp.ImmutableMatrix.eye(_size(size)),
    sp.ZeroMatrix: lambda rows, columns: sp.ImmutableMatrix.zeros(_size(rows), _size(columns)),
    Norm: explicit.operator_norm,
    Inner: lambda left, right: left.dot(right),
    Mean: lambda value: value,
    MatrixMean: lambda value: value,
    MatrixFunction: _function,
    Lyapunov: explicit.solve_lyapunov,
}


def _related(left: sp.Basic, right: sp.Basic, relation: str) -> Boolean:
    """Only rational numbers are compared here; SymPy would compare others as floats."""
    return sp.Rel(left, right, relation, evaluate=bool(left.is_Rational and right.is_Rational))


def _vanishes(matrix: sp.ImmutableMatrix) -> Boolean:
    if matrix.has(sp.Integral):
        # SymPy would expand and evaluate the integrals, which can take minutes.
        return sp.And(*(_related(entry, sp.S.Zero, "==") for entry in matrix), evaluate=False)
    return sp.And(*(_related(sp.expand(entry), sp.S.Zero, "==") for entry in matrix))


@lru_cache(maxsize=5000)
def matrix_condition(difference: sp.ImmutableMatrix, relation: str) -> Boolean:
    """The scalar conditions for ``difference`` to stand in ``relation`` to the zero matrix."""
    if relation == "==":
        return _vanishes(difference)
    if relation == "!=":
        return ~_vanishes(difference)
    if relation.startswith("<"):
        return matrix_condition(-difference, relation.replace("<", ">"))
    signs = (_related(each, sp.S.Zero, relation) for each in explicit.eigenvalue_sums(difference))
    return sp.And(_vanishes(difference - difference.T), *signs)


def _condition(node: Boolean, point: Values) -> Boolean:
    if isinstance(node, Fixed):
        return sp.true
    if isinstance(node, ForAll):
        variable, inside, condition = node.args
        members = index_range(variable, _value(inside, point.new_child({variable: variable})))
        return sp.And(*(_value(condition, point.new_child({variable: each})) for each in members))
    values = [_value(argument, point) for argument in node.args]
    if isinstance(node, Symmetric):
        return _vanishes(values[0] - values[0].T)
    if isinstance(node, PositiveSemidefinite | PositiveDefinite):
        return matrix_condition(values[0], ">" if isinstance(node, PositiveDefinite) else ">=")
    if not isinstance(node, sp.Rel):
        return node.func(*values)
    if is_matrix(values[0]):
        return matrix_condition(values[0] - values[1], node.rel_op)
    return _related(values[0], values[1], node.rel_op)


def index_range(variable: sp.Symbol, inside: Boolean) -> list[sp.Integer]:
    """The integers that a range such as ``(t >= 1) & (t <= 3)`` holds."""
    if inside == sp.false:
        return []
    if variable.is_integer and inside.free_symbols == {variable}:
        members = inside.as_set() & sp.S.Integers
        if members.is_finite_set and len(members) <= LONGEST_RANGE:
            return sorted(members)
    raise NoMethod(f"the range {inside} cannot be written out")


def matrix_hypothesis_holds(condition: Boolean, point: Point) -> bool | None:
    """Whether a hypothesis on vectors and matrices holds at the point; None if unknown."""
    try:
        scalar = at_point(condition, point)
    except explicit.SingularMatrix:
        return False
    except NoMethod:
        return None
    if scalar in (sp.true, sp.false):
        return bool(scalar)
    from sgdtheory.balls import holds

    return holds(scalar)
