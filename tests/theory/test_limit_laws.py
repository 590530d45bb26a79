import pytest
import sympy as sp

from sgdtheory.hypotheses import Holds
from sgdtheory.linear.notation import IDENTITY, MatrixSum, matrix_sequences, vector_sequences
from sgdtheory.notation import Mean, Norm
from sgdtheory.proofs import Goal, Proof, attempt
from sgdtheory.provers.limit_laws import by_closedness, by_continuity, by_slutsky, by_theorem
from sgdtheory.provers.triangle import by_minkowski
from sgdtheory.statements import AtLeast, BigO, Equal, TendsInLaw, TendsTo
from sgdtheory.symbols import integers, matrices, reals, sequences

t, T = integers("t T")
(beta,), (scale,) = reals("beta"), sequences("scale")
A, B, S = matrices("A B S")
M, N = matrix_sequences("M N")
x, r = vector_sequences("x r")


def proves(prover, statement, given=(), lemmas=()):
    return isinstance(attempt(prover, Goal(statement, tuple(given), tuple(lemmas))), Proof)


def size(vector):
    return Mean(Norm(vector) ** 2)


@pytest.mark.parametrize(
    ("factor_limit", "limit", "proved"),
    [(2, 2 * A * B, True), (2, 2 * B * A, False), (sp.oo, 2 * A * B, False)],
)
def test_a_limit_of_products_keeps_their_order(factor_limit, limit, proved):
    given = [Holds(TendsTo(M(T), A, T)), Holds(TendsTo(scale(T), factor_limit, T))]
    form = Goal(Equal(N(T), scale(T) * M(T) * B))
    assert proves(by_continuity, TendsTo(N(T), limit, T), given, [form]) is proved


@pytest.mark.parametrize(
    ("lemma_holds", "order", "proved"),
    [(T >= 1, AtLeast(A, B), True), (T >= 1, AtLeast(B, A), False), (T <= 5, AtLeast(A, B), False)],
)
def test_an_order_passes_to_the_limit_if_it_holds_far_out(lemma_holds, order, proved):
    finite = Goal(AtLeast(M(T), B), (lemma_holds,))
    assert proves(by_closedness(T), order, [Holds(TendsTo(M(T), A, T))], [finite]) is proved


@pytest.mark.parametrize(
    ("rest", "covariance", "proved"),
    [(0, A * S * A.T, True), (0, A.T * S * A, False), (1, A * S * A.T, False)],
)
def test_slutsky_needs_the_rest_to_vanish(rest, covariance, proved):
    given = [Holds(TendsInLaw(x(T), S, T)), Holds(TendsTo(size(r(T)), rest, T))]
    statement = TendsInLaw(A * x(T) + r(T), covariance, T)
    assert proves(by_slutsky({x(T): A, r(T): IDENTITY}), statement, given) is proved


@pytest.mark.parametrize(("given", "proved"), [([beta > 0], True), ([beta >= 0], False)])
def test_a_theorem_applies_only_where_its_limits_hold(given, proved):
    law = TendsInLaw(x(T), S, T)
    theorem = Goal(law, (Holds(TendsTo(T**-beta, 0, T)),))
    assert proves(by_theorem, law, given, [theorem]) is proved


@pytest.mark.parametrize("sign", [1, (-1) ** t])
@pytest.mark.parametrize(("least", "proved"), [(beta > 1, True), (beta >= 1, False)])
def test_minkowski_adds_up_root_mean_squares(sign, least, proved):
    total = MatrixSum(sign * x(t), (t, 1, T)) / sp.sqrt(T)
    given = [Holds(BigO(size(x(t)), t**-beta, t)), least]
    assert proves(by_minkowski, TendsTo(size(total), 0, T), given) is proved
