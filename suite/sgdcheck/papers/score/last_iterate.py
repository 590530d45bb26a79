"""The limit laws of the last iterate: its linear representation, remainders and weights."""

import sympy as sp

from sgdcheck.claims import Claim, Stated
from sgdcheck.grids import grid, point
from sgdcheck.papers.score import limit_measures, preparation, theorems
from sgdcheck.papers.score import weight_measures as measures
from sgdcheck.papers.score.descent import N
from sgdcheck.papers.score.linearisation import (
    CRITICAL,
    CRITICAL_POINT,
    DECAY,
    HARMONIC,
    LAW_POINTS,
    ORDERED,
    RECURSION,
    SLOW,
    SLOW_POINT,
    STEEP_POINT,
    STEPS,
    C_nu,
    P,
    e,
    eigenvalue_of_P,
    elapsed,
    h,
    harmonic_step,
    j,
    kappa,
    n,
    nu,
    r,
    step_size,
    u,
    v,
    xi,
)
from sgdcheck.papers.score.notation import HALF, H, S, alpha, c, s, t
from sgdcheck.papers.score.preparation import a, x
from sgdcheck.papers.score.weight_measures import at_horizon, exponent_of, limit_of
from sgdtheory.hypotheses import ForAll, Symmetric
from sgdtheory.linear.notation import (
    IDENTITY,
    Lyapunov,
    MatrixIntegral,
    MatrixSum,
    matrix_exp,
    matrix_power,
)
from sgdtheory.notation import Norm, define, named
from sgdtheory.provers.asymptotics import by_rates
from sgdtheory.provers.integration import by_integration
from sgdtheory.provers.invariants import by_invariant
from sgdtheory.provers.matrices import by_matrix_algebra
from sgdtheory.provers.solver import by_solver
from sgdtheory.provers.spectral import by_spectral_theorem
from sgdtheory.provers.termwise import by_termwise_bound, from_common_start
from sgdtheory.statements import AtMost, BigO, Equal, LittleO, TendsTo

THEOREM = theorems.LAST_ITERATE
PLACE = "Last-iterate fluctuations"

representation = Claim(
    "score.linrep",
    "The error is a weighted sum of the noises and the remainders",
    says=Equal(
        e(t),
        P(N, t - 1) * e(N)
        - MatrixSum(step_size(s) * P(s + 1, t - 1) * xi(s), (s, N, t - 1))
        - MatrixSum(step_size(s) * P(s + 1, t - 1) * r(s), (s, N, t - 1)),
    ),
    given=[RECURSION, Symmetric(H), STEPS, t >= N],
    proof=by_matrix_algebra,
    measure=limit_measures.short_path,
    at=grid({**SLOW_POINT, "N": 2}, alpha=["0.75", 1], t=[5]),
    source=Stated(PLACE, "eq:linear_representation"),
)

# α < 1
by_eigenvalues = by_spectral_theorem(H, by_rates)
SLOW_POINTS = grid(SLOW_POINT, {**SLOW_POINT, **point(alpha="0.75", c=2, gamma=7)})
WINDOW_POINTS = grid({**SLOW_POINT, **point(alpha="2/3", c=1, gamma=3)}, v=[1, 2])
_damping = sp.exp(-h * elapsed(s + 1, t - 1))
_scaled_step = t ** (alpha / 2) * step_size(s)
_window = t - sp.floor(v * t**alpha)


def _covariance(weight: sp.MatrixExpr, last: sp.Expr = t - 1) -> MatrixSum:
    return MatrixSum(weight * S * weight.T, (s, N, last))


slow_start = Claim(
    "score.last-rem.start",
    "The scaled initial term vanishes when α < 1",
    says=LittleO(Norm(t ** (alpha / 2) * P(N, t - 1)), 1, t),
    given=SLOW,
    proof=by_eigenvalues,
    measure=exponent_of(measures.initial_norm),
    at=SLOW_POINTS,
    source=Stated(PLACE),
)
slow_remainder = Claim(
    "score.last-rem.slow",
    "The scaled nonlinear term vanishes when α < 1",
    says=BigO(
        t ** (alpha / 2) * sp.Sum(step_size(s) * _damping * s**-alpha, (s, N, t - 1)),
        t ** (-alpha / 2),
        t,
    ),
    given=SLOW[:2],
    proof=by_rates,
    measure=exponent_of(measures.damped_remainders),
    at=SLOW_POINTS,
    source=Stated(PLACE, "eq:linear_representation+1"),
)
_product = eigenvalue_of_P(step_size)
latest_is_largest = Claim(
    "score.last-w.largest",
    "Once 1/η grows by less than h a step, the latest weight is the largest",
    says=AtMost(Norm(_scaled_step * P(s + 1, t - 1)), t ** (alpha / 2) * step_size(t - 1)),
    given=[*SLOW, ForAll(j, j >= N, 1 / step_size(j + 1) - 1 / step_size(j) <= h), ORDERED],
    proof=by_spectral_theorem(
        H, by_invariant(t, s + 1, _product >= 0, step_size(s) * _product <= step_size(t - 1))
    ),
    measure=at_horizon("t", measures.last_norm),
    at=grid({**SLOW_POINT, "N": 2}, s=[2, 8], t=[9]),
    source=Stated(PLACE),
)
slow_largest = Claim(
    "score.last-w.vanishing",
    "So the largest weight vanishes when α < 1",
    says=BigO(t ** (alpha / 2) * step_size(t - 1), t ** (-alpha / 2), t),
    given=SLOW[:1],
    proof=by_rates,
    at=SLOW_POINTS,
    source=Stated(PLACE),
)
slow_size = define(r"\lVert D_{#1,#2}\rVert", (t, s), _scaled_step * Norm(P(s + 1, t - 1)))
slow_squares = Claim(
    "score.last-w.squares",
    "The squared weights have a bounded sum when α < 1",
    says=BigO(sp.Sum(slow_size(t, s) ** 2, (s, N, t - 1)), 1, t),
    given=SLOW,
    proof=by_termwise_bound((_scaled_step * _damping) ** 2, by_rates),
    rests_on=[preparation.exponential_decay],
    measure=exponent_of(measures.last_squares),
    at=SLOW_POINTS,
    source=Stated(PLACE),
)
by_windows = by_spectral_theorem(H, from_common_start(N, by_rates))
window = Claim(
    "score.last-sub.window",
    "Over the last v·t^α steps the product is a matrix exponential",
    says=TendsTo(P(_window + 1, t - 1), matrix_exp(-c * v * H), t),
    given=[*SLOW, v > 0],
    proof=by_windows,
    measure=measures.window_limit(measures.window_product),
    at=WINDOW_POINTS,
    source=Stated(PLACE),
)
slow_tail = Claim(
    "score.last-sub.tail",
    "What comes before that window is exponentially small in v",
    says=TendsTo(
        _covariance(_scaled_step * P(s + 1, t - 1), _window),
        matrix_exp(-c * v * H) * Lyapunov(H, c * S) * matrix_exp(-c * v * H),
        t,
    ),
    given=[*SLOW, v > 0],
    proof=by_windows,
    measure=measures.window_limit(measures.early_covariance),
    at=WINDOW_POINTS,
    source=Stated(PLACE),
)
by_integrals = by_spectral_theorem(H, by_integration)
slow_covariance = Claim(
    "score.last-sub.limit",
    "The covariance of the weighted noises when α < 1",
    says=TendsTo(
        _covariance(_scaled_step * P(s + 1, t - 1)),
        c * MatrixIntegral(matrix_exp(-v * H) * S * matrix_exp(-v * H), (v, 0, sp.oo)),
        t,
    ),
    given=SLOW,
    proof=by_integrals,
    measure=limit_measures.last_iterate(),
    at=LAW_POINTS["slow"][:1],
    slips={"as if H and S commuted": c * H**-1 * S / 2},
    source=Stated(PLACE, "eq:linear_representation+2"),
)

# α = 1
CRITICAL_POINTS = [CRITICAL_POINT, STEEP_POINT]
_weight = sp.sqrt(t) * harmonic_step(s) * P(s + 1, t - 1, harmonic_step)
_time = sp.floor(u * t)

critical_start = Claim(
    "score.last-rem.start-one",
    "The scaled initial term vanishes at α = 1",
    says=BigO(Norm(sp.sqrt(t) * P(N, t - 1, harmonic_step)), t ** (HALF - nu), t),
    given=CRITICAL,
    proof=by_eigenvalues,
    measure=exponent_of(measures.initial_norm),
    at=CRITICAL_POINTS,
    source=Stated(PLACE),
)
critical_remainder = Claim(
    "score.last-rem.one",
    "The scaled nonlinear term vanishes at α = 1",
    says=BigO(t ** (HALF - nu) * sp.Sum(s ** (nu - 2), (s, N, t - 1)), t ** (HALF - nu), t),
    given=[N >= 1, DECAY],
    proof=by_rates,
    at=grid(N=[2], nu=["0.51", "0.75"]),
    source=Stated(PLACE, "eq:linear_representation+3"),
)
critical_size = define(
    r"\lVert D_{#1,#2}\rVert",
    (t, s),
    sp.sqrt(t) * harmonic_step(s) * Norm(P(s + 1, t - 1, harmonic_step)),
)
C_D = named("C_D", c * C_nu * kappa ** (nu - 2))
_envelope = C_D * (s / t) ** (nu - 1) / sp.sqrt(t)
critical_weight = Claim(
    "score.last-w.bound",
    "Each weight at α = 1",
    says=AtMost(critical_size(t, s), _envelope),
    given=[*CRITICAL, ORDERED],
    proof=by_solver,
    rests_on=[preparation.power_decay, preparation.shifted_power],
    measure=at_horizon("t", measures.last_norm),
    at=[*grid(CRITICAL_POINT, s=[2], t=[3, 9]), *grid(STEEP_POINT, s=[8], t=[12])],
    source=Stated(PLACE),
)
critical_tail = Claim(
    "score.last-w.tail",
    "The squared weights up to n = εt sum to O(ε^(2ν−1)), and all of them to O(1)",
    says=AtMost(
        sp.Sum(critical_size(t, s) ** 2, (s, N, n)), C_D**2 * (n / t) ** (2 * nu - 1) / (2 * nu - 1)
    ),
    given=[*CRITICAL, sp.And(n >= N, t > n)],
    proof=by_termwise_bound(_envelope**2, by_solver),
    rests_on=[critical_weight, preparation.power_sum.where({a: 2 * nu - 1, x: 0})],
    measure=at_horizon("t", measures.last_squares),
    at=grid({**CRITICAL_POINT, **point(c="0.95", nu="0.95", N=100)}, n=[1000, 29_999], t=[30_000]),
    source=Stated(PLACE),
)
critical_profile = Claim(
    "score.last-one.profile",
    "The weight of the step at s = ut",
    says=TendsTo(
        t * harmonic_step(_time) * P(_time + 1, t - 1, harmonic_step),
        c * matrix_power(u, c * H - IDENTITY),
        t,
    ),
    given=[*HARMONIC, sp.And(u > 0, u < 1)],
    proof=by_eigenvalues,
    measure=limit_of(measures.scaled_last_weight, measures.whole_powers),
    at=grid(*CRITICAL_POINTS, u=["1/4", "7/8"]),
    source=Stated(PLACE, "eq:linear_representation+4"),
)
_profile = matrix_power(u, c * H - IDENTITY)
critical_covariance = Claim(
    "score.last-one.limit",
    "The covariance of the weighted noises at α = 1",
    says=TendsTo(
        _covariance(_weight), c**2 * MatrixIntegral(_profile * S * _profile, (u, 0, 1)), t
    ),
    given=[*HARMONIC, c * h > HALF],
    proof=by_integrals,
    measure=limit_measures.last_iterate(),
    at=LAW_POINTS["critical"][:2],
    slips={"the limit for α < 1": Lyapunov(H, c * S)},
    source=Stated(PLACE, "eq:linear_representation+5"),
)
