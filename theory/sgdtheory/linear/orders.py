"""Certificates that a matrix is positive semidefinite in every dimension."""

from collections import defaultdict

import sympy as sp

from sgdtheory.conditions import relation
from sgdtheory.hypotheses import PositiveDefinite, PositiveSemidefinite
from sgdtheory.linear import explicit, words
from sgdtheory.linear.algebra import Algebra
from sgdtheory.linear.definitions import Equation, learn_equation
from sgdtheory.linear.notation import MatrixIntegral, MatrixMean, MatrixSum, is_matrix
from sgdtheory.linear.words import Polynomial, Word, eigenvalue
from sgdtheory.notation import substitute, unfold
from sgdtheory.proofs import Goal, Step
from sgdtheory.region import Region, usable_lemmas
from sgdtheory.statements import AtLeast, AtMost


def known_semidefinite(goal: Goal, algebra: Algebra) -> dict[sp.MatrixExpr, sp.MatrixExpr]:
    """Letters for the matrices known to be semidefinite, each with what it stands for.

    The algebra learns a new letter for each such matrix that is not a letter already.
    """
    known = [
        fact.args[0]
        for fact in algebra.region.given
        if isinstance(fact, PositiveDefinite | PositiveSemidefinite)
    ]
    for lemma in usable_lemmas(goal):
        if isinstance(lemma, AtLeast | AtMost) and is_matrix(lemma.quantity):
            gap = lemma.quantity - lemma.claimed
            known.append(gap if isinstance(lemma, AtLeast) else -gap)
    letters = {}
    for number, matrix in enumerate(map(unfold, known)):
        if not any(word for _, word in algebra.expand(matrix)):
            continue
        if isinstance(matrix, sp.MatrixSymbol):
            letters[matrix] = matrix
            continue
        letter = sp.MatrixSymbol(f"slack {number}", *matrix.shape)
        algebra.symmetric.add(letter)
        learn_equation(algebra, Equation(matrix, letter))
        letters[letter] = matrix
    return letters


def _is_core(letter: sp.MatrixExpr, known: dict[sp.MatrixExpr, sp.MatrixExpr]) -> bool:
    return letter in known or (isinstance(letter, sp.Inverse) and letter.arg in known)


def sum_of_congruences(
    matrix: Polynomial, known: dict[sp.MatrixExpr, sp.MatrixExpr], algebra: Algebra, region: Region
) -> list[Step] | None:
    """Write a symmetric matrix as Σ c_uv · u M vᵀ with M and (c_uv) semidefinite."""
    halves: dict[Word, list[Word]] = defaultdict(list)
    for _, word in matrix:
        half, core = word[: len(word) // 2], word[len(word) // 2 : (len(word) + 1) // 2]
        if word == half + core + algebra.flipped(half) and all(_is_core(m, known) for m in core):
            halves[core].append(half)
    left = {key: algebra.scalar(each) for key, each in matrix.items()}
    steps = []
    for core, sides in halves.items():
        spelled = [[u + core + algebra.flipped(v) for v in sides] for u in sides]
        weights = sp.Matrix([[left.pop(((), word), 0) for word in row] for row in spelled])
        minors = explicit.eigenvalue_sums((weights + weights.T) / 2)
        if not all(region.implies(relation(each, ">=")) for each in minors):
            return None
        middle = words.product_of(core, next(iter(known), sp.Identity(1)).rows).xreplace(known)
        text = "Some terms are u M vᵀ, with semidefinite weights on the pairs (u, v), for M ⪰ 0:"
        steps.append(Step(text, middle))
    return None if left else steps


def schur_products(
    matrix: Polynomial, known: dict[sp.MatrixExpr, sp.MatrixExpr], region: Region
) -> list[Step] | None:
    """In the eigenbasis, each term is a semidefinite matrix times a semidefinite kernel."""
    steps = []
    for (ranges, word), coefficient in matrix.items():
        kernel = sp.factor(coefficient)
        if ranges or len(word) > 1 or not all(_is_core(letter, known) for letter in word):
            return None
        if not (_is_kernel(kernel, region) if word else region.implies(relation(kernel, ">="))):
            return None
        text = (
            f"The entries of {word[0].xreplace(known)} are multiplied by a product of semidefinite "
            "kernels (g(λ₁)g(λ₂), and Cauchy's 1/(a(λ₁) + a(λ₂)) with a > 0), which keeps it "
            "semidefinite by Schur's product theorem:"
            if word
            else "One term is diagonal, with the nonnegative entries"
        )
        steps.append(Step(text, kernel))
    return steps


def _is_kernel(kernel: sp.Expr, region: Region) -> bool:
    first, second = eigenvalue(0), eigenvalue(1)
    above: list[sp.Expr] = []
    below: list[sp.Expr] = []
    separable = sp.S.One
    for factor in sp.Mul.make_args(kernel):
        base, power = factor.as_base_exp()
        if not (factor.has(first) and factor.has(second)):
            separable *= factor
        elif power.is_Integer and (sign := _sign_as_sum(base, region)):
            (above if power > 0 else below).extend([sign * base] * abs(power))
            separable *= sign**power
        else:
            return False
    factor, rest = separable.as_independent(first, second, as_Add=False)
    one, other = rest.as_independent(second, as_Add=False)
    twin = sp.cancel(other.xreplace({second: first}) / one)
    if twin.has(first):
        return False
    # A sum above the line is p + q/b times a sum b below it, and p + q/b is a kernel if p, q ≥ 0.
    for top in above:
        partner = next((each for each in below if _dominates(top, each, region)), None)
        if partner is None:
            return False
        below.remove(partner)
    return bool(region.implies(relation(factor * twin, ">=")))


def _sign_as_sum(base: sp.Expr, region: Region) -> int | None:
    """The constant sign of a, if the base is a(λ₁) + a(λ₂)."""
    half = base.xreplace({eigenvalue(1): eigenvalue(0)}) / 2
    is_sum = sp.expand(base - half - words.moved(half, lambda _: 1)) == 0
    return region.sign(half) if is_sum else None


def _dominates(top: sp.Expr, bottom: sp.Expr, region: Region) -> bool:
    slope = sp.cancel(top.diff(eigenvalue(0)) / bottom.diff(eigenvalue(0)))
    parts = (slope, sp.cancel(top - slope * bottom))
    return all(
        not part.has(words.Eigenvalue) and region.implies(relation(part, ">=")) for part in parts
    )


def semidefinite_by_shape(
    matrix: sp.MatrixExpr,
    known: dict[sp.MatrixExpr, sp.MatrixExpr],
    algebra: Algebra,
    region: Region,
) -> bool:
    """Sums, integrals, means, nonnegative multiples and congruences keep semidefiniteness."""

    def keeps(part: sp.MatrixExpr, inside: Region = region) -> bool:
        return semidefinite_by_shape(part, known, algebra, inside)

    if matrix in known.values() or matrix.is_Identity or matrix.is_ZeroMatrix:
        return True
    if isinstance(matrix, sp.MatAdd | MatrixMean):
        return all(map(keeps, matrix.args))
    if isinstance(matrix, MatrixSum | MatrixIntegral):
        variable, first, last = matrix.limits[0]
        spare = int(isinstance(matrix, MatrixSum))
        if last is not sp.oo and not region.implies(relation(first, "<=", last + spare)):
            return False
        fresh = sp.Dummy(variable.name, **variable.assumptions0)
        ends = [relation(*each) for each in ((fresh, ">=", first), (fresh, "<=", last))]
        within = region.where(*(each for each in ends if not each.has(sp.oo)))
        return keeps(substitute(matrix.function, {variable: fresh}), within)
    if not isinstance(matrix, sp.MatMul):
        return False
    factor, factors = matrix.as_coeff_matrices()
    half = len(factors) // 2
    mirrored = all(_mirror(factors[at], factors[-1 - at], algebra) for at in range(half))
    middle = factors[half : len(factors) - half]
    return mirrored and all(map(keeps, middle)) and region.implies(relation(factor, ">="))


def _mirror(left: sp.MatrixExpr, right: sp.MatrixExpr, algebra: Algebra) -> bool:
    if right in (left.T, sp.Transpose(left)):
        return True
    return not words.minus(algebra.transposed(algebra.expand(left)), algebra.expand(right))
