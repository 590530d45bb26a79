import pytest
import sympy as sp

from sgdtheory.hypotheses import ForAll, PositiveDefinite, PositiveSemidefinite, Symmetric
from sgdtheory.linear.notation import (
    IDENTITY,
    ZERO_MATRIX,
    Lyapunov,
    MatrixMean,
    MatrixProduct,
    MatrixSum,
    matrix_sequences,
    vector_sequences,
)
from sgdtheory.notation import Inner, Mean, Norm
from sgdtheory.proofs import Disproof, Goal, Proof, attempt
from sgdtheory.provers.matrices import by_matrix_algebra
from sgdtheory.statements import AtLeast, AtMost, Equal
from sgdtheory.symbols import integers, matrices, reals, sequences, vectors

A, B, C, G, H, Q, S, X = matrices("A B C G H Q S X")
c, d, h, k = reals("c d h k")
j, s, t, u, N, T = integers("j s t u N T")
e, xi, r, eps = vector_sequences("e xi r epsilon")
(W,), (eta,), (x, y) = matrix_sequences("W"), sequences("eta"), vectors("x y")
I = IDENTITY


def K(horizon, source):
    return MatrixSum(W(t, source), (t, source, horizon))


def P(first, last):
    return MatrixProduct(I - eta(j) * H, (j, first, last))


def averaged(gain):
    return H.I * S * H.I + H.I * Lyapunov(gain * H - I / 2, S) * H.I


positive_steps = ForAll(t, t >= 1, eta(t) > 0)
recursion = ForAll(t, t >= 1, sp.Eq(e(t + 1), e(t) - eta(t) * (H * e(t) + xi(t) + r(t))))
white = (
    ForAll(s, s >= 1, sp.Eq(MatrixMean(eps(s) * eps(s).T), Q)),
    ForAll(
        s,
        s >= 1,
        ForAll(u, (u >= 1) & sp.Ne(u, s), sp.Eq(MatrixMean(eps(s) * eps(u).T), ZERO_MATRIX)),
    ),
)
stable = (PositiveDefinite(H), PositiveDefinite(c * H - I / 2), PositiveSemidefinite(S), c > 0)
unrolled = Goal(
    Equal(
        e(t),
        P(N, t - 1) * e(N) - MatrixSum(eta(s) * P(s + 1, t - 1) * (xi(s) + r(s)), (s, N, t - 1)),
    ),
    (recursion, positive_steps, Symmetric(H), N >= 1, t >= N),
)
excess = Goal(
    Equal(
        MatrixSum(K(T, s) * Q * K(T, s).T, (s, 1, T)) / T - Q,
        MatrixSum((K(T, s) - I) * Q * (K(T, s) - I).T, (s, 1, T)) / T,
    ),
    (ForAll(t, t >= 1, sp.Eq(MatrixSum(W(t, s), (s, 1, t)), I)), T >= 1),
)
stack = sp.BlockMatrix([[I, I]])

TRUE = {
    "square": Goal(Equal((A + B) ** 2, A * A + A * B + B * A + B * B)),
    "commuting": Goal(Equal((A + B) ** 2, A * A + 2 * A * B + B * B), (sp.Eq(A * B, B * A),)),
    "resolvent": Goal(
        Equal(A.I - B.I, A.I * (B - A) * B.I), (PositiveDefinite(A), sp.Ne(sp.Determinant(B), 0))
    ),
    "inverse of a sum": Goal(
        Equal((A + B).I * A, I - (A + B).I * B), (PositiveDefinite(A), PositiveSemidefinite(B))
    ),
    "trace": Goal(Equal(sp.Trace(A * B * C.T), sp.Trace(B.T * A.T * C))),
    "outer product": Goal(Equal(sp.Trace(A * x * y.T), Inner(y, A * x))),
    "blocks": Goal(
        Equal(
            stack * sp.BlockMatrix([[S, C * A.T], [A * C.T, G]]) * stack.T,
            S + G + C * A.T + A * C.T,
        )
    ),
    "congruence": Goal(
        AtLeast(H.I * (S + G) * H.I.T, H.I * (S + Q) * H.I.T),
        (PositiveSemidefinite(G - Q), sp.Ne(sp.Determinant(H), 0)),
    ),
    "cross terms": Goal(
        AtMost(A * Q * B.T + B * Q * A.T, A * Q * A.T + B * Q * B.T), (PositiveSemidefinite(Q),)
    ),
    "Lyapunov equation": Goal(Equal(H * Lyapunov(H, S) + Lyapunov(H, S) * H, S), stable),
    "Lyapunov uniqueness": Goal(
        Equal(X, Lyapunov(H, S)), (sp.Eq(H * X + X * H, S), PositiveDefinite(H))
    ),
    "domination": Goal(AtLeast(averaged(c), H.I * S * H.I), stable),
    "monotone in the gain": Goal(AtMost(averaged(d), averaged(c)), (*stable, d >= c)),
    "eigenvectors": Goal(
        Equal(Inner(x, Lyapunov(H, S) * y), Inner(x, S * y) / (h + k)),
        (PositiveDefinite(H), sp.Eq(H * x, h * x), sp.Eq(H * y, k * y), h > 0, k > 0),
    ),
    "summed recursion": Goal(
        Equal(
            H * MatrixSum(e(t), (t, 1, T)),
            MatrixSum((e(t) - e(t + 1)) / eta(t), (t, 1, T)) - MatrixSum(xi(t) + r(t), (t, 1, T)),
        ),
        (recursion, positive_steps, T >= 1),
    ),
    "summation by parts": Goal(
        Equal(
            MatrixSum((e(t) - e(t + 1)) / eta(t), (t, N, T)),
            e(N) / eta(N)
            - e(T + 1) / eta(T)
            + MatrixSum((1 / eta(t) - 1 / eta(t - 1)) * e(t), (t, N + 1, T)),
        ),
        (positive_steps, N >= 1, T >= N),
    ),
    "exchange": Goal(
        Equal(
            MatrixSum(MatrixSum(W(t, s) * eps(s), (s, 1, t)), (t, 1, T)),
            MatrixSum(K(T, s) * eps(s), (s, 1, T)),
        ),
        (T >= 1,),
    ),
    "variance of a sum": Goal(
        Equal(
            Mean(Norm(MatrixSum(W(t, s) * eps(s), (s, 1, t))) ** 2),
            sp.Sum(sp.Trace(W(t, s) * Q * W(t, s).T), (s, 1, t)),
        ),
        (*white, t >= 1, PositiveSemidefinite(Q)),
    ),
    "unrolled recursion": unrolled,
    "summed unrolled recursion": Goal(
        Equal(
            MatrixSum(e(t), (t, N, T)),
            MatrixSum(P(N, t - 1), (t, N, T)) * e(N)
            - MatrixSum(
                eta(s) * MatrixSum(P(s + 1, t - 1), (t, s + 1, T)) * (xi(s) + r(s)), (s, N, T - 1)
            ),
        ),
        (*unrolled.given[:-1], T >= N),
        (unrolled,),
    ),
    "row sums": excess,
    "sum of congruences": Goal(
        AtLeast(MatrixSum(K(T, s) * Q * K(T, s).T, (s, 1, T)) / T, Q),
        (*excess.given, PositiveSemidefinite(Q)),
        (excess,),
    ),
}
# Their hypotheses ask for commuting matrices, eigenvectors or a random vector, which are not drawn.
NO_INSTANCES = ("commuting", "eigenvectors", "variance of a sum")


@pytest.mark.parametrize("name", TRUE)
def test_true_statements_are_proved(name):
    outcome = attempt(by_matrix_algebra, TRUE[name])
    assert isinstance(outcome, Proof), outcome


@pytest.mark.parametrize("name", TRUE)
def test_a_wrong_factor_is_refuted(name):
    goal = TRUE[name]
    factor = sp.Rational(1, 20) if isinstance(goal.statement, AtMost) else 20
    wrong = goal.statement.claiming(factor * goal.statement.claimed)
    outcome = attempt(by_matrix_algebra, goal.saying(wrong))
    assert not isinstance(outcome, Proof)
    assert isinstance(outcome, Disproof) or name in NO_INSTANCES


@pytest.mark.parametrize(
    "goal",
    [
        Goal(Equal((A + B) ** 2, A * A + 2 * A * B + B * B)),
        Goal(Equal(A * B, B * A), (PositiveDefinite(A), PositiveDefinite(B))),
        Goal(Equal(sp.Trace(A * B * C), sp.Trace(A * C * B))),
        Goal(Equal(H.I * S * H.I, H.I * S * H.I.T), (sp.Ne(sp.Determinant(H), 0),)),
        Goal(AtLeast(H * S + S * H, ZERO_MATRIX), (PositiveDefinite(H), PositiveSemidefinite(S))),
        Goal(AtLeast(A * S * A.T, ZERO_MATRIX), (Symmetric(S),)),
        Goal(Equal(A.I * (A + B), I + A.I * B), (PositiveSemidefinite(A),)),
        Goal(Equal(MatrixSum(e(t + 1), (t, 1, T)), MatrixSum(e(t), (t, 1, T))), (T >= 1,)),
        Goal(excess.statement, (T >= 1,)),
    ],
)
def test_tempting_statements_are_refuted(goal):
    assert isinstance(attempt(by_matrix_algebra, goal), Disproof)


@pytest.mark.parametrize(
    "goal",
    [
        Goal(TRUE["summation by parts"].statement, (positive_steps, N >= 1, T >= N - 1)),
        Goal(TRUE["summation by parts"].statement, (N >= 1, T >= N)),
        Goal(TRUE["variance of a sum"].statement, (white[0], t >= 1)),
        Goal(unrolled.statement, (recursion, positive_steps, Symmetric(H), N >= 0, t >= N)),
        Goal(TRUE["domination"].statement, (stable[0], *stable[2:])),
        Goal(TRUE["monotone in the gain"].statement, stable),
        Goal(Equal(A, A + B), (c > 1, c < 0)),
    ],
)
def test_no_proof_without_the_hypothesis(goal):
    assert not isinstance(attempt(by_matrix_algebra, goal), Proof)
