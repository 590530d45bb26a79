import pytest
import sympy as sp

from sgdtheory.hypotheses import ForAll, Holds
from sgdtheory.linear.notation import IDENTITY, MatrixSum, matrix_sequences, vector_sequences
from sgdtheory.notation import Largest, Mean, Norm
from sgdtheory.proofs import Goal
from sgdtheory.provers.asymptotics import by_rates
from sgdtheory.provers.auxiliary import after_showing
from sgdtheory.provers.limit_laws import by_closedness, by_continuity, by_slutsky, by_theorem
from sgdtheory.provers.matrices import by_matrix_algebra
from sgdtheory.provers.maxima import by_each_term, by_scalar_matrices, by_squeezing
from sgdtheory.provers.solver import by_solver
from sgdtheory.provers.triangle import by_minkowski
from sgdtheory.statements import AtLeast, AtMost, BigO, Equal, TendsInLaw, TendsTo
from sgdtheory.symbols import integers, matrices, reals, sequences

t, T = integers("t T")
(beta,), (scale,) = reals("beta"), sequences("scale")
A, B, S = matrices("A B S")
M, N = matrix_sequences("M N")
x, r = vector_sequences("x r")


def size(vector):
    return Mean(Norm(vector) ** 2)


@pytest.mark.parametrize(
    ("factor_limit", "limit", "proved"),
    [(2, 2 * A * B, True), (2, 2 * B * A, False), (sp.oo, 2 * A * B, False)],
)
def test_a_limit_of_products_keeps_their_order(proves, factor_limit, limit, proved):
    given = [Holds(TendsTo(M(T), A, T)), Holds(TendsTo(scale(T), factor_limit, T))]
    form = Goal(Equal(N(T), scale(T) * M(T) * B))
    assert proves(by_continuity, TendsTo(N(T), limit, T), given, [form]) is proved


@pytest.mark.parametrize(
    ("lemma_holds", "order", "proved"),
    [(T >= 1, AtLeast(A, B), True), (T >= 1, AtLeast(B, A), False), (T <= 5, AtLeast(A, B), False)],
)
def test_an_order_passes_to_the_limit_if_it_holds_far_out(proves, lemma_holds, order, proved):
    finite = Goal(AtLeast(M(T), B), (lemma_holds,))
    assert proves(by_closedness(T), order, [Holds(TendsTo(M(T), A, T))], [finite]) is proved


@pytest.mark.parametrize(
    ("rest", "covariance", "proved"),
    [(0, A * S * A.T, True), (0, A.T * S * A, False), (1, A * S * A.T, False)],
)
def test_slutsky_needs_the_rest_to_vanish(proves, rest, covariance, proved):
    given = [Holds(TendsInLaw(x(T), S, T)), Holds(TendsTo(size(r(T)), rest, T))]
    statement = TendsInLaw(A * x(T) + r(T), covariance, T)
    assert proves(by_slutsky({x(T): A, r(T): IDENTITY}), statement, given) is proved


@pytest.mark.parametrize(("given", "proved"), [([beta > 0], True), ([beta >= 0], False)])
def test_a_theorem_applies_only_where_its_limits_hold(proves, given, proved):
    law = TendsInLaw(x(T), S, T)
    theorem = Goal(law, (Holds(TendsTo(T**-beta, 0, T)),))
    assert proves(by_theorem, law, given, [theorem]) is proved


@pytest.mark.parametrize("sign", [1, (-1) ** t])
@pytest.mark.parametrize(("least", "proved"), [(beta > 1, True), (beta >= 1, False)])
def test_minkowski_adds_up_root_mean_squares(proves, sign, least, proved):
    total = MatrixSum(sign * x(t), (t, 1, T)) / sp.sqrt(T)
    given = [Holds(BigO(size(x(t)), t**-beta, t)), least]
    assert proves(by_minkowski, TendsTo(size(total), 0, T), given) is proved


@pytest.mark.parametrize(("factor", "proved"), [(2 + 1 / T, True), (3 + 1 / T, False)])
def test_a_theorem_on_matrices_is_met_through_a_lemma_proved_on_the_way(proves, factor, proved):
    law, scalar = TendsInLaw(x(T), S, T), sp.Eq(M(T), (2 + 1 / T) * IDENTITY)
    given = (ForAll(T, T >= 1, scalar),)
    lemma = Goal(Equal(M(T) * A, factor * A), (*given, T >= 1)), by_matrix_algebra
    theorem = Goal(law, (Holds(TendsTo(M(T) * A, sp.limit(factor, T, sp.oo) * A, T)),))
    prover = after_showing(lemma, finish=by_theorem)
    assert proves(prover, law, given, [theorem]) is proved
    assert not proves(prover, law, (), [theorem])


@pytest.mark.parametrize(("number", "proved"), [(t, True), (2 * t, False)])
def test_the_norm_of_a_scalar_matrix(proves, number, proved):
    given = [ForAll(t, t >= 1, sp.Eq(M(t), t * IDENTITY)), T >= 1]
    statement = Equal(Largest(Norm(M(t)), (t, 1, T)), Largest(number, (t, 1, T)))
    assert proves(by_scalar_matrices, statement, given) is proved


@pytest.mark.parametrize(("term", "proved"), [(t, True), (-t, True), (-2 * t, False)])
def test_a_maximum_is_bounded_by_the_absolute_value_of_each_term(proves, term, proved):
    statement = AtMost(Largest(term, (t, 1, T)), T)
    assert proves(by_each_term(*integers("n"), by_solver), statement, [T >= 1]) is proved


@pytest.mark.parametrize(
    ("sign", "bound", "proved"), [(1, 1 / T, True), (-1, 1 / T, False), (1, 1 + 1 / T, False)]
)
def test_squeezing_needs_a_sign_and_a_bound_that_vanishes(proves, sign, bound, proved):
    peak = sign * Largest(scale(t), (t, 1, T)) / T
    lemmas = [Goal(AtMost(peak, bound), (T >= 1,))]
    assert proves(by_squeezing(by_rates), TendsTo(peak, 0, T), (), lemmas) is proved
