"""What must exist for a statement about matrices to have a meaning."""

from collections.abc import Callable

import sympy as sp

from sgdtheory.conditions import relation
from sgdtheory.hypotheses import PositiveDefinite, PositiveSemidefinite
from sgdtheory.linear import words
from sgdtheory.linear.algebra import Algebra
from sgdtheory.linear.notation import (
    Lyapunov,
    MatrixFunction,
    MatrixIntegral,
    Term,
    has_matrices,
    is_matrix,
)
from sgdtheory.notation import Inner, Mean, Norm, substitute, unfold
from sgdtheory.proofs import NoMethod
from sgdtheory.region import Region

_GAPS = 4
_TOTAL = (sp.Add, sp.Mul, sp.Trace, sp.Determinant, sp.Abs, Norm, Inner, Mean)


def spectrum(algebra: Algebra) -> Region:
    """The region with what its hypotheses say of each eigenvalue of the diagonalised matrix."""
    if algebra.diagonal is None:
        return algebra.region
    first = words.eigenvalue(0)
    facts = [relation(abs(first), "<=", Norm(algebra.diagonal))] if _has_norm(algebra) else []
    for fact in algebra.region.given:
        if isinstance(fact, PositiveDefinite | PositiveSemidefinite):
            value = words.constant(algebra.expand(unfold(fact.args[0])))
            if value is not None:
                facts.append(relation(value, ">" if isinstance(fact, PositiveDefinite) else ">="))
        elif fact == sp.Ne(sp.Determinant(algebra.diagonal), 0):
            facts.append(relation(first, "!="))
    gaps = map(words.eigenvalue, range(_GAPS))
    return algebra.region.where(*(each.xreplace({first: name}) for name in gaps for each in facts))


def _has_norm(algebra: Algebra) -> bool:
    return any(each.has(Norm(algebra.diagonal)) for each in algebra.region.given)


def require_defined(
    node: sp.Basic, algebra: Algebra, region: Region, scalar: Callable[[sp.Expr], sp.Expr]
) -> None:
    """Raise NoMethod unless every part exists. Convergence of integrals is left to the caller.

    ``scalar`` turns a scalar that holds matrices into one that ``region`` can read.
    """
    if isinstance(node, sp.MatrixSymbol | Term | sp.Identity | sp.ZeroMatrix):
        return
    parts, need = node.args, sp.S.One
    if not has_matrices(node):
        parts, need = (), node
    elif hasattr(node, "limits"):
        parts, region = _inside(node, region)
    elif isinstance(node, sp.BlockMatrix):
        parts = tuple(node.blocks)
    elif isinstance(node, MatrixFunction):
        parts, need = node.args[1:], algebra.function_of_diagonal(node)
    elif isinstance(node, Lyapunov):
        need = _lyapunov_need(node.args[0], algebra)
    elif isinstance(node, sp.MatPow) and not (node.exp.is_Integer and node.exp >= 0):
        parts, need = (node.base,), _power_need(node, algebra)
    elif node.is_Pow and node.exp.is_Integer and node.exp > 0:
        parts = (node.base,)
    elif not (is_matrix(node) or isinstance(node, _TOTAL)):
        need = node.func(*map(scalar, node.args), evaluate=False)
    if not region.defines(need):
        raise NoMethod(f"{node} is not known to be defined")
    for part in parts:
        require_defined(part, algebra, region, scalar)


def _inside(node: sp.Basic, region: Region) -> tuple[tuple[sp.Basic, ...], Region]:
    *inner, (variable, first, last) = node.limits
    body = node.func(node.function, *inner) if inner else node.function
    fresh = sp.Symbol(f"{variable.name} {len(region.given)}", **variable.assumptions0)
    if isinstance(node, MatrixIntegral | sp.Integral):
        order, proper = "<", last is sp.oo or region.implies(relation(first, "<=", last))
    else:
        order, proper = "<=", region.implies(relation(first - 1, "<=", last))
        proper = proper and bool(first.is_integer and last.is_integer)
    if not proper:
        raise NoMethod(f"the range from {first} to {last} may run backwards")
    ends = [relation(low, order, high) for low, high in ((first, fresh), (fresh, last))]
    finite = [each for each in ends if not each.has(sp.oo)]
    return (substitute(body, {variable: fresh}),), region.where(*finite)


def _declared(kind: type[sp.Basic], matrix: sp.MatrixExpr, algebra: Algebra) -> bool:
    return any(
        isinstance(fact, kind) and unfold(fact.args[0]) == matrix for fact in algebra.region.given
    )


def _power_need(power: sp.MatPow, algebra: Algebra) -> sp.Expr:
    if not (power.exp.is_integer or _declared(PositiveDefinite, power.base, algebra)):
        raise NoMethod(f"{power} is not known to be real")
    return _inverse_need(power.base, algebra)


def _inverse_need(matrix: sp.MatrixExpr, algebra: Algebra) -> sp.Expr:
    """A scalar that is defined only if the matrix is invertible."""
    nonsingular = sp.Ne(sp.Determinant(matrix), 0) in algebra.region.given
    if nonsingular or _declared(PositiveDefinite, matrix, algebra) or matrix.is_Identity:
        return sp.S.One
    if isinstance(matrix, sp.Transpose | sp.MatPow):
        return _inverse_need(matrix.args[0], algebra)
    if isinstance(matrix, sp.MatMul) and all(f.is_square for f in matrix.args if is_matrix(f)):
        needs = (_inverse_need(f, algebra) if is_matrix(f) else 1 / f for f in matrix.args)
        return sp.Add(*needs, evaluate=False)
    if isinstance(matrix, sp.MatAdd) and _sum_is_definite(matrix, algebra):
        return sp.S.One
    if algebra.diagonal is None:
        raise NoMethod(f"{matrix} is not known to be invertible")
    return 1 / algebra.function_of_diagonal(matrix)


def _sum_is_definite(matrix: sp.MatAdd, algebra: Algebra) -> bool:
    terms = matrix.args
    definite = [each.is_Identity or _declared(PositiveDefinite, each, algebra) for each in terms]
    return any(definite) and all(
        known or _declared(PositiveSemidefinite, each, algebra)
        for known, each in zip(definite, terms, strict=True)
    )


def _lyapunov_need(drift: sp.MatrixExpr, algebra: Algebra) -> sp.Expr:
    """The solution is unique when no two eigenvalues of the drift sum to zero."""
    if _declared(PositiveDefinite, drift, algebra):
        return sp.S.One
    rate = algebra.function_of_diagonal(drift)
    return 1 / (rate + words.moved(rate, lambda _: 1))
