"""The limit covariances: integrals that solve Lyapunov equations, and the average's at α = 1."""

import sympy as sp

from sgdcheck import Claim, Stated, grid, point
from sgdcheck.papers.score import covariance_measures as measures
from sgdcheck.papers.score import theorems
from sgdcheck.papers.score.linearisation import MATRICES, K, u, v
from sgdcheck.papers.score.notation import H, S, c
from sgdtheory import (
    IDENTITY,
    ZERO_MATRIX,
    AtLeast,
    Equal,
    Lyapunov,
    MatrixIntegral,
    PositiveDefinite,
    PositiveSemidefinite,
    by_integration,
    by_matrix_algebra,
    by_spectral_theorem,
    matrices,
    matrix_exp,
    matrix_power,
)

THEOREM = theorems.COVARIANCES
PLACE = Stated("Last-iterate fluctuations")

A, X, C = matrices("A X C")
drift = c * H - IDENTITY / 2
POSITIVE = [c > 0, PositiveDefinite(H)]
STABLE = [c > 0, PositiveDefinite(drift)]
by_integrals = by_spectral_theorem(H, by_integration)

# λ_min(H) = 1, so c is also cλ_min.
GAINS = grid(MATRICES, c=["0.51", 1, "1.000000001", 2, "7.5"])
SINGULAR = point(H=[[1, 0], [0, 3]], S=[[1, 1], [1, 1]], c=1, h=1)


def decay_integral(rate: sp.MatrixExpr) -> MatrixIntegral:
    return MatrixIntegral(matrix_exp(-v * rate) * S * matrix_exp(-v * rate), (v, 0, sp.oo))


_profile = matrix_power(u, c * H - IDENTITY)
slow = c * decay_integral(H)
critical = c**2 * MatrixIntegral(_profile * S * _profile, (u, 0, 1))
averaged = MatrixIntegral(K(u) * S * K(u).T, (u, 0, 1))

slow_equation = Claim(
    "score.lyap.slow",
    "The integral for α < 1 solves HΣ + ΣH = cS",
    says=Equal(H * slow + slow * H, c * S),
    given=POSITIVE,
    proof=by_integrals,
    measure=lambda **at: {decay_integral(H): measures.slow_integral(**{**at, "c": 1})},
    at=[GAINS[0], SINGULAR],
    source=PLACE,
)
substitution = Claim(
    "score.lyap.substitution",
    "The integral for α = 1, after the substitution u = exp(−v)",
    says=Equal(critical, c**2 * decay_integral(drift)),
    given=STABLE,
    proof=by_integrals,
    measure=measures.critical_integral,
    at=GAINS[3:4],
    slips={"the limit for α < 1": Lyapunov(H, c * S)},
    source=PLACE,
)
critical_solution = Claim(
    "score.lyap.critical",
    "The integral for α = 1 is the solution of (cH − I/2)Σ + Σ(cH − I/2) = c²S",
    says=Equal(critical, Lyapunov(drift, c**2 * S)),
    given=STABLE,
    proof=by_integrals,
    measure=measures.last_iterate,
    at=GAINS,
    slips={"cH − I for cH − I/2": Lyapunov(c * H - IDENTITY, c**2 * S)},
    source=PLACE,
)
unique = Claim(
    "score.lyap.unique",
    "With a positive definite A, which is H or cH − I/2, the equation has no other solution",
    says=Equal(X, Lyapunov(A, C)),
    given=[PositiveDefinite(A), sp.Eq(A * X + X * A, C)],
    proof=by_matrix_algebra,
    at=[point(A=[[2, 1], [1, 3]], X=[[1, 2], [0, -1]], C=[[6, 10], [0, -4]])],
    source=PLACE,
)
semidefinite = Claim(
    "score.lyap.semidefinite",
    "And that solution is positive semidefinite",
    says=AtLeast(Lyapunov(A, C), ZERO_MATRIX),
    given=[PositiveDefinite(A), PositiveSemidefinite(C)],
    proof=by_matrix_algebra,
    measure=lambda A, C: measures.slow_integral(H=A, S=C, c=1),
    at=[point(A=SINGULAR["H"], C=SINGULAR["S"]), point(A=MATRICES["H"], C=MATRICES["S"])],
    source=PLACE,
)


def last_covariance(gain: sp.Expr = c) -> sp.MatrixExpr:
    return Lyapunov(gain * H - IDENTITY / 2, gain**2 * S)


def average_covariance(gain: sp.Expr = c) -> sp.MatrixExpr:
    return H.I * S * H.I + H.I * last_covariance(gain) * H.I / gain**2


average = Claim(
    "score.avg-cov",
    "The average's covariance at α = 1, the kernel's integral, in terms of the last iterate's",
    says=Equal(averaged, average_covariance()),
    given=STABLE,
    proof=by_integrals,
    measure=measures.average,
    at=GAINS,
    slips={"the limit for α < 1": H.I * S * H.I},
    source=Stated("Polyak–Ruppert averaging"),
)
