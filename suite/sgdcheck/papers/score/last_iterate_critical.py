"""The remainders and the weights of the last iterate at α = 1."""

import sympy as sp

from sgdcheck import Claim, Stated, grid
from sgdcheck.papers.score import covariances, limit_measures, preparation, theorems
from sgdcheck.papers.score import weight_measures as measures
from sgdcheck.papers.score.descent import N
from sgdcheck.papers.score.last_iterate import PLACE
from sgdcheck.papers.score.linearisation import (
    CRITICAL,
    CRITICAL_POINTS,
    FRACTION,
    LAW_POINTS,
    STABLE,
    STEPS,
    P,
    by_eigenvalues,
    by_integrals,
    epsilon,
    harmonic_step,
    n,
    nu,
)
from sgdcheck.papers.score.notation import HALF, H, S, c, s, t
from sgdcheck.papers.score.weight_measures import exponent_of
from sgdtheory import (
    IDENTITY,
    BigO,
    Largest,
    Lyapunov,
    MatrixSum,
    Norm,
    Symmetric,
    TendsTo,
    by_norm_bounds,
    define,
    matrix_power,
)

THEOREM = theorems.LAST_ITERATE

D = sp.sqrt(t) * harmonic_step(s) * P(s + 1, t - 1, harmonic_step)
size = define(r"\lVert D_{#1,#2}\rVert", (t, s), Norm(D))(t, s)

start = Claim(
    "score.last-rem.start-one",
    "The scaled initial term vanishes at α = 1",
    says=BigO(Norm(sp.sqrt(t) * P(N, t - 1, harmonic_step)), t ** (HALF - nu), t),
    given=CRITICAL,
    proof=by_eigenvalues,
    measure=exponent_of(measures.initial_norm),
    at=CRITICAL_POINTS,
    source=Stated(PLACE),
)
envelope = Claim(
    "score.last-w.envelope",
    "At α = 1 each weight is at most C(s/t)^(ν−1)/√t",
    says=BigO(Largest(size * (s / t) ** (1 - nu), (s, N, t - 1)), t**-HALF, t),
    given=CRITICAL,
    proof=by_norm_bounds,
    rests_on=[preparation.power_decay],
    measure=exponent_of(measures.weights_over_envelope),
    at=CRITICAL_POINTS,
    source=Stated(PLACE),
)
remainder = Claim(
    "score.last-rem.one",
    "With remainders of O(1/s), the scaled nonlinear term vanishes",
    says=BigO(sp.Sum(size / s, (s, N, t - 1)), t ** (HALF - nu), t),
    given=CRITICAL,
    proof=by_norm_bounds,
    rests_on=[envelope],
    measure=exponent_of(measures.weighted_remainders),
    at=CRITICAL_POINTS,
    source=Stated(PLACE, "eq:linear_representation+3"),
)
largest = Claim(
    "score.last-w.largest-one",
    "The largest weight vanishes at α = 1",
    says=BigO(Largest(size, (s, N, t - 1)), t ** (HALF - nu), t),
    given=CRITICAL,
    proof=by_norm_bounds,
    rests_on=[envelope],
    measure=exponent_of(measures.largest_weight),
    at=CRITICAL_POINTS,
    source=Stated(PLACE),
)
tail = Claim(
    "score.last-w.tail-one",
    "The squared weights up to n = εt sum to at most Cε^(2ν−1), and so all of them to O(1)",
    says=BigO(Largest(sp.Sum(size**2, (s, N, n)) * (n / t) ** (1 - 2 * nu), (n, N, t - 1)), 1, t),
    given=CRITICAL,
    proof=by_norm_bounds,
    rests_on=[envelope],
    measure=exponent_of(measures.early_weights),
    at=CRITICAL_POINTS,
    source=Stated(PLACE),
)
_gap = Norm(sp.sqrt(t) * D - c * matrix_power(s / t, c * H - IDENTITY))
profile = Claim(
    "score.last-one.profile",
    "The scaled weight at s = ut tends to c·u^(cH−I), uniformly away from u = 0",
    says=BigO(Largest(_gap, (s, sp.ceiling(epsilon * t), t - 1)), 1 / t, t),
    given=[STEPS, Symmetric(H), FRACTION],
    proof=by_eigenvalues,
    measure=exponent_of(measures.profile_gap),
    at=grid(*CRITICAL_POINTS, epsilon=["1/4"]),
    source=Stated(PLACE, "eq:linear_representation+4"),
)
covariance = Claim(
    "score.last-one.limit",
    "The covariance of the weighted noises at α = 1",
    says=TendsTo(MatrixSum(D * S * D.T, (s, N, t - 1)), covariances.critical, t),
    given=STABLE,
    proof=by_integrals,
    measure=limit_measures.last_iterate,
    at=LAW_POINTS["critical"][:2],
    slips={
        "cH − I for cH − I/2": Lyapunov(c * H - IDENTITY, c**2 * S),
        "the limit for α < 1": Lyapunov(H, c * S),
    },
    source=Stated(PLACE, "eq:linear_representation+5"),
)
