"""Statements about functions of one symmetric matrix, reduced to statements about numbers."""

from collections.abc import Iterator
from dataclasses import replace

import sympy as sp

from sgdtheory.conditions import map_sides, relation
from sgdtheory.linear.algebra import Algebra
from sgdtheory.linear.counterexamples import matrix_counterexample
from sgdtheory.linear.definitions import algebra_of
from sgdtheory.linear.notation import MatrixIntegral, has_matrices, is_matrix
from sgdtheory.linear.obligations import require_defined, spectrum
from sgdtheory.linear.words import Eigenvalue
from sgdtheory.notation import Largest, Norm, unfold
from sgdtheory.proofs import Goal, NoMethod, Open, Outcome, Proof, Prover, Step, attempt
from sgdtheory.provers.matrices import eigenbasis_step
from sgdtheory.statements import (
    Asymptotic,
    AtMost,
    Below,
    BigO,
    Equal,
    LittleO,
    Statement,
    TendsTo,
)


def by_spectral_theorem(matrix: sp.MatrixSymbol, scalar_prover: Prover) -> Prover:
    """Diagonalise a symmetric ``matrix``, and put what remains to ``scalar_prover``.

    It takes identities and limits of matrices, entry by entry, and upper bounds and rates for
    ``Norm(f(matrix))``, eigenvalue by eigenvalue. A rate, or the limit 0, may also be of a
    maximum of such norms, or of a sum of their squares. Scalar lemmas reach the scalar prover, and
    may speak of ``eigenvalue(0)`` and ``eigenvalue(1)``.
    """

    def prover(goal: Goal) -> Outcome:
        algebra = replace(algebra_of(goal), diagonal=matrix)
        steps = [eigenbasis_step(algebra)]
        try:
            if matrix not in algebra.symmetric:
                raise NoMethod(f"{matrix} is not known to be symmetric")
            for text, statement in _scalar_statements(goal.statement.map(unfold), algebra):
                outcome = attempt(scalar_prover, _scalar_goal(goal, statement, algebra))
                if not isinstance(outcome, Proof):
                    raise NoMethod(getattr(outcome, "reason", "it fails for some eigenvalues"))
                steps += [Step(text, statement), *outcome.steps]
        except NoMethod as obstacle:
            # An exact integral of matrices can take minutes, even in dimension 2.
            costly = unfold(goal.statement.quantity).has(MatrixIntegral)
            return (None if costly else matrix_counterexample(goal)) or Open(str(obstacle))
        return Proof((*steps, Step("So in every dimension", goal.statement)))

    return prover


def _scalar_statements(statement: Statement, algebra: Algebra) -> Iterator[tuple[str, Statement]]:
    quantity, claimed, region = statement.quantity, statement.claimed, spectrum(algebra)
    if not isinstance(statement, Asymptotic):
        for side in (quantity, claimed):
            require_defined(side, algebra, region, algebra.scalar)
    if isinstance(statement, Equal | TendsTo) and is_matrix(quantity) and is_matrix(claimed):
        left, right = algebra.expand(quantity), algebra.expand(claimed)
        for ranges, word in left | right:
            if ranges or sp.Tuple(*word).has(getattr(statement, "index", sp.Dummy())):
                raise NoMethod("a sequence of matrices is no function of one matrix")
            sides = (side.get((ranges, word), sp.S.Zero) for side in (left, right))
            name = " ".join(map(str, word)) or "the identity"
            text = f"Compare the factors on {name}. It is enough that"
            yield text, replace(statement, **dict(zip(("quantity", "claimed"), sides, strict=True)))
    elif isinstance(statement, BigO | LittleO) or (isinstance(statement, TendsTo) and claimed == 0):
        text = "A norm is the largest of finitely many |f(λ)|, so it is enough that for each λ"
        yield text, replace(statement, quantity=_at_eigenvalue(quantity, algebra))
    elif isinstance(statement, AtMost | Below) and isinstance(quantity, Norm):
        size = sp.Abs(algebra.function_of_diagonal(quantity.args[0]), evaluate=False)
        signed = region.implies(relation(size.args[0], ">="))
        text = "The norm is the largest of finitely many |f(λ)|, so it is enough that"
        yield text, replace(statement, quantity=size.args[0] if signed else size)
    else:
        raise NoMethod("the spectral theorem does not reduce a statement of this form")


def _at_eigenvalue(node: sp.Expr, algebra: Algebra) -> sp.Expr:
    """Some g(λ) such that |node| is at most the sum of |g(λ)| over the eigenvalues."""
    if isinstance(node, Norm):
        return algebra.function_of_diagonal(node.args[0])
    if isinstance(node, Largest):
        return Largest(_at_eigenvalue(node.function, algebra), node.limits[0])
    factors = [each for each in sp.Mul.make_args(node) if has_matrices(each)]
    if node.is_Mul and len(factors) == 1:
        return node / factors[0] * _at_eigenvalue(factors[0], algebra)
    return _squares_at_eigenvalue(node, algebra)


def _squares_at_eigenvalue(node: sp.Expr, algebra: Algebra) -> sp.Expr:
    """Under a sum the terms must be squares, or their signs could cancel."""
    if node.is_Pow and node.exp == 2 and isinstance(node.base, Norm):
        return algebra.function_of_diagonal(node.base.args[0]) ** 2
    if node.is_Add:
        return sp.Add(*(_squares_at_eigenvalue(each, algebra) for each in node.args))
    if isinstance(node, sp.Sum):
        return sp.Sum(_squares_at_eigenvalue(node.function, algebra), *node.limits)
    raise NoMethod(f"{node} is no norm, maximum of norms or sum of their squares")


def _scalar_goal(goal: Goal, statement: Statement, algebra: Algebra) -> Goal:
    """The hypotheses on numbers and on the eigenvalues that occur; the norm becomes a symbol."""
    norm = {Norm(algebra.diagonal): sp.Symbol(f"norm_{algebra.diagonal}", real=True)}
    statement = statement.map(lambda side: _plain_names(side.xreplace(norm)))
    used = sp.Tuple(statement.quantity, statement.claimed).atoms(Eigenvalue)
    given = [map_sides(each, lambda side: side.xreplace(norm)) for each in spectrum(algebra).given]
    scalar = [each for each in given if not has_matrices(each) and each.atoms(Eigenvalue) <= used]
    lemmas = [each for each in goal.lemmas if not has_matrices(each.statement.quantity)]
    return Goal(statement, tuple(scalar), tuple(lemmas))


def _plain_names(node: sp.Basic) -> sp.Basic:
    """Bound variables under their own names again, so that equal quantities are equal keys."""
    taken = {each.name for each in node.atoms(sp.Symbol) if not each.is_Dummy}
    names = {}
    for dummy in sorted(node.atoms(sp.Dummy), key=lambda each: each.dummy_index):
        name = dummy.name
        while name in taken:
            name += "'"
        taken.add(name)
        names[dummy] = sp.Symbol(name, **dummy.assumptions0)
    return node.xreplace(names)
