"""The last iterate as a weighted sum of noises, and its remainders and weights when α < 1."""

import sympy as sp

from sgdcheck import Claim, Stated, grid, point
from sgdcheck.papers.score import covariances, limit_measures, nonlinear_measures, theorems
from sgdcheck.papers.score import weight_measures as measures
from sgdcheck.papers.score.descent import N
from sgdcheck.papers.score.linearisation import (
    LAW_POINTS,
    RECURSION,
    SLOW,
    SLOW_POINT,
    SLOW_STEPS,
    STEPS,
    P,
    by_eigenvalues,
    by_integrals,
    e,
    h,
    j,
    r,
    step_size,
    v,
    xi,
)
from sgdcheck.papers.score.notation import H, S, alpha, c, s, t
from sgdcheck.papers.score.weight_measures import exponent_of, window_limit
from sgdtheory import (
    BigO,
    Equal,
    ForAll,
    Holds,
    Largest,
    Lyapunov,
    MatrixSum,
    Norm,
    Symmetric,
    TendsTo,
    by_matrix_algebra,
    by_rates,
    define,
    matrix_exp,
)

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
    measure=nonlinear_measures.short_path,
    at=grid({**SLOW_POINT, "N": 2}, alpha=["0.75", 1], t=[5]),
    source=Stated(PLACE, "eq:linear_representation"),
)

POINTS = [SLOW_POINT, {**SLOW_POINT, **point(alpha="0.75", c=2, gamma=7)}]
D = t ** (alpha / 2) * step_size(s) * P(s + 1, t - 1)
size = define(r"\lVert D_{#1,#2}\rVert", (t, s), Norm(D))(t, s)
damping = sp.exp(-h * sp.Sum(step_size(j), (j, s + 1, t - 1)))

start = Claim(
    "score.last-rem.start",
    "The scaled initial term vanishes when α < 1",
    says=TendsTo(Norm(t ** (alpha / 2) * P(N, t - 1)), 0, t),
    given=SLOW,
    proof=by_eigenvalues,
    measure=measures.limit_of(measures.initial_norm),
    at=POINTS,
    source=Stated(PLACE),
)
remainder = Claim(
    "score.last-rem.slow",
    "The scaled nonlinear term vanishes when α < 1",
    says=BigO(
        t ** (alpha / 2) * sp.Sum(step_size(s) * damping * s**-alpha, (s, N, t - 1)),
        t ** (-alpha / 2),
        t,
    ),
    given=[SLOW_STEPS, h > 0],
    proof=by_rates,
    measure=exponent_of(measures.damped_remainders),
    at=POINTS,
    source=Stated(PLACE, "eq:linear_representation+1"),
)
largest = Claim(
    "score.last-w.largest",
    "The largest weight vanishes when α < 1",
    says=BigO(Largest(size, (s, N, t - 1)), t ** (-alpha / 2), t),
    given=SLOW,
    proof=by_eigenvalues,
    measure=exponent_of(measures.largest_weight),
    at=POINTS,
    source=Stated(PLACE),
)
squares = Claim(
    "score.last-w.squares",
    "The squared weights have a bounded sum when α < 1",
    says=BigO(sp.Sum(size**2, (s, N, t - 1)), 1, t),
    given=SLOW,
    proof=by_eigenvalues,
    measure=exponent_of(measures.squared_weights),
    at=POINTS,
    source=Stated(PLACE),
)

# A limit along every sequence w_t with w_t/t^α → v is uniform on bounded intervals of v.
lag = sp.Function("w", integer=True)(t)
WINDOW = [Holds(TendsTo(lag / t**alpha, v, t)), v >= 0]
WINDOW_POINTS = grid({**SLOW_POINT, **point(alpha="2/3", c=1, gamma=3)}, v=[1, 2])
_decay = matrix_exp(-c * v * H)

steps = Claim(
    "score.last-sub.steps",
    "Throughout a window of length O(1/η_t), the steps are c·t^−α to first order",
    says=TendsTo(t**alpha * step_size(t - lag), c, t),
    given=[SLOW_STEPS, *WINDOW],
    proof=by_rates,
    measure=window_limit(measures.window_step),
    at=WINDOW_POINTS,
    source=Stated(PLACE),
)
window = Claim(
    "score.last-sub.window",
    "Throughout such a window the product is exp(−Hη_t w_t), to first order",
    says=TendsTo(P(t - lag + 1, t - 1), _decay, t),
    given=[*SLOW, *WINDOW, ForAll(t, t >= 1, lag >= 1)],
    proof=by_eigenvalues,
    measure=window_limit(measures.window_product),
    at=WINDOW_POINTS,
    source=Stated(PLACE),
)
tail = Claim(
    "score.last-w.tail",
    "The terms before a window are exponentially small in its length",
    says=TendsTo(
        MatrixSum(D * S * D.T, (s, N, t - sp.floor(v * t**alpha))),
        _decay * Lyapunov(H, c * S) * _decay,
        t,
    ),
    given=[*SLOW, v > 0],
    proof=by_eigenvalues,
    measure=window_limit(measures.early_covariance),
    at=WINDOW_POINTS,
    source=Stated(PLACE),
)
covariance = Claim(
    "score.last-sub.limit",
    "The covariance of the weighted noises when α < 1",
    says=TendsTo(MatrixSum(D * S * D.T, (s, N, t - 1)), covariances.slow, t),
    given=SLOW,
    proof=by_integrals,
    measure=limit_measures.last_iterate,
    at=LAW_POINTS["slow"][:1],
    slips={"as if H and S commuted": c * H**-1 * S / 2, "without the gain c": Lyapunov(H, S)},
    source=Stated(PLACE, "eq:linear_representation+2"),
)
