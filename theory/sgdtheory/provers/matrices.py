"""Identities and semidefinite orders between matrices of any dimension."""

from collections.abc import Iterator
from dataclasses import replace

import sympy as sp

from sgdtheory.linear import orders, words
from sgdtheory.linear.algebra import Algebra
from sgdtheory.linear.blocks import block_pairs
from sgdtheory.linear.counterexamples import matrix_counterexample
from sgdtheory.linear.definitions import algebra_of
from sgdtheory.linear.notation import (
    Lyapunov,
    MatrixFunction,
    MatrixIntegral,
    MatrixProduct,
    MatrixSum,
    has_matrices,
    is_matrix,
)
from sgdtheory.linear.obligations import require_defined, spectrum
from sgdtheory.linear.vanishing import vanishes
from sgdtheory.notation import unfold
from sgdtheory.proofs import Goal, NoMethod, Open, Outcome, Proof, Step
from sgdtheory.region import Region, usable_lemmas
from sgdtheory.statements import AtLeast, AtMost, Equal, Statement

_SPECTRAL = (Lyapunov, MatrixFunction, MatrixProduct)


def by_matrix_algebra(goal: Goal) -> Outcome:
    """Prove by normal forms, or refute at small matrices that do not commute.

    Equations among the hypotheses and lemmas are used, as are sums over an index of any length.
    Every inverse must be shown to exist. Integrals need ``by_spectral_theorem``.
    """
    statement = goal.statement.map(unfold)
    sides = sp.Tuple(statement.quantity, statement.claimed)
    if not has_matrices(sides):
        raise NoMethod("the statement has no vector or matrix")
    reason = "no normal form settles the statement"
    for algebra in _algebras(goal, sides):
        try:
            return Proof(tuple(_derivation(goal, statement, algebra)))
        except NoMethod as obstacle:
            reason = str(obstacle)
    return matrix_counterexample(goal) or Open(reason)


def _algebras(goal: Goal, sides: sp.Tuple) -> Iterator[Algebra]:
    """The plain algebra, and the eigenbasis of each symmetric matrix under a function."""
    plain = algebra_of(goal)
    if not plain.region.has_points():
        raise NoMethod("no point was found that meets the hypotheses")
    defined = sp.Tuple(sides, *(each.value for each in plain.definitions))
    arguments = sp.Tuple(
        *(each.args[isinstance(each, MatrixFunction)] for each in defined.atoms(*_SPECTRAL)),
        *(each.base for each in sides.atoms(sp.MatPow)),
    )
    candidates = sorted(plain.symmetric & sides.atoms(sp.MatrixSymbol), key=str)
    diagonal = [replace(plain.copy(), diagonal=each) for each in candidates if arguments.has(each)]
    yield from [*diagonal, plain] if sides.has(*_SPECTRAL) else [plain, *diagonal]


def eigenbasis_step(algebra: Algebra) -> Step:
    name = algebra.diagonal
    return Step(
        f"Work in an orthonormal eigenbasis of the symmetric matrix {name}. There f({name}) X "
        f"g({name}) multiplies the entry of X between eigenvalues λ₁ and λ₂ by f(λ₁)g(λ₂)."
    )


def _derivation(goal: Goal, statement: Statement, algebra: Algebra) -> Iterator[Step]:
    region = spectrum(algebra)
    for side in (statement.quantity, statement.claimed):
        require_defined(side, algebra, region, algebra.scalar)
        if side.has(MatrixIntegral, sp.Integral):
            raise NoMethod("an integral is not known to converge")
    for definition in algebra.definitions:
        source = "An earlier step gives" if definition.source.is_lemma else "The hypotheses give"
        yield Step(source, Equal(definition.letter, definition.value))
    if algebra.diagonal is not None:
        yield eigenbasis_step(algebra)
    if isinstance(statement, Equal):
        yield from _identity(statement, algebra, region)
    elif isinstance(statement, AtLeast | AtMost) and is_matrix(statement.quantity):
        yield from _order(goal, statement, algebra, region)
    else:
        raise NoMethod("the statement is neither an identity nor a semidefinite order")
    yield Step("No step used the dimension, so in every dimension", goal.statement)


def _identity(statement: Equal, algebra: Algebra, region: Region) -> Iterator[Step]:
    pairs = [(statement.quantity, statement.claimed)]
    if is_matrix(statement.quantity) != is_matrix(statement.claimed):
        raise NoMethod("one side is a matrix and the other a number")
    if is_matrix(statement.quantity):
        pairs = block_pairs(statement.quantity, statement.claimed)
    for left, right in pairs:
        if not vanishes(words.minus(algebra.expand(left), algebra.expand(right)), algebra, region):
            raise NoMethod("the two sides have different normal forms")
    left = pairs[0][0]
    if len(pairs) > 1:
        yield Step(f"Multiply out the blocks, and compare each of the {len(pairs)} in turn.")
    if sp.Tuple(*pairs).has(MatrixSum, sp.Sum):
        yield Step(
            "Bring every sum to the front and collect each term of each sequence. On every range "
            "of its indices, ends included, the term has the same coefficient on both sides."
        )
    elif algebra.diagonal is not None:
        for (_, word), coefficient in algebra.expand(left).items():
            name = " ".join(map(str, word)) or "the identity"
            yield Step(f"On both sides, the factor on {name} is", sp.factor(coefficient))
    else:
        normal = algebra.expand(left)
        shown = words.as_expression(normal, left.shape) if is_matrix(left) else algebra.scalar(left)
        yield Step("Multiplied out with the order of factors kept, both sides become", shown)


def _order(goal: Goal, statement: Statement, algebra: Algebra, region: Region) -> Iterator[Step]:
    larger, smaller = statement.quantity, statement.claimed
    if isinstance(statement, AtMost):
        larger, smaller = smaller, larger
    known = orders.known_semidefinite(goal, algebra)
    gap = algebra.reduced(words.minus(algebra.expand(larger), algebra.expand(smaller)))
    identities = [lemma for lemma in usable_lemmas(goal) if isinstance(lemma, Equal)]
    shapes = [larger, *(unfold(lemma.claimed) for lemma in identities)]
    for shape in (each for each in shapes if is_matrix(each) and each.shape == larger.shape):
        if orders.semidefinite_by_shape(shape, known, algebra, region) and vanishes(
            words.minus(gap, algebra.expand(shape)), algebra, region
        ):
            text = "The difference is built from congruences X M Xᵀ of semidefinite M. It equals"
            yield Step(text, shape)
            return
    gap = words.added([{key: sp.factor(each) for key, each in gap.items()}])
    if algebra.diagonal is not None:
        steps = orders.schur_products(gap, known, region)
    elif vanishes(words.minus(gap, algebra.transposed(gap)), algebra, region):
        shown = words.as_expression(gap, larger.shape).xreplace(known)
        yield Step("The larger side less the smaller is the symmetric matrix", shown)
        steps = orders.sum_of_congruences(gap, known, algebra, region)
    else:
        steps = None
    if steps is None:
        raise NoMethod("the difference was not written as a sum of semidefinite matrices")
    yield from steps
