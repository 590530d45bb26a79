"""The nonlinear remainder, and its size on the paths that stay near θ*."""

from dataclasses import replace

import sympy as sp

from sgdcheck import Added, Cited, Claim, Stated, grid, point
from sgdcheck.papers.score import limit_measures, nonlinear_measures, strongly_convex, theorems
from sgdcheck.papers.score.descent import N, e, g, in_expectation, next_distance
from sgdcheck.papers.score.descent import u as mean_square
from sgdcheck.papers.score.linearisation import MATRICES, epsilon, h, v
from sgdcheck.papers.score.nonlinear_measures import gradient_at, localised_exponent
from sgdcheck.papers.score.notation import H, L, alpha, c, gamma, mu, rho, sigma, t
from sgdtheory import (
    AtLeast,
    AtMost,
    BigO,
    ForAll,
    Inner,
    Norm,
    Setting,
    TendsTo,
    by_gram,
    by_minkowski,
    by_rates,
    by_solver,
    matrix_sequences,
    reals,
    sequences,
)

THEOREM = theorems.LAST_ITERATE
PLACE = "Preparatory estimates for the central limit theorems"

M, m = reals("M m")
(hessian_change,) = matrix_sequences("Delta")
local_square, next_square, local_remainder, exit_probability = sequences("v v^+ w p")
r = g - H * e

BALL = Setting("‖e‖ ≤ ε, g = ∇F(θ* + e), and Δ_v = ∇²F(θ* + ve) − H")
LIPSCHITZ = ForAll(v, sp.And(v >= 0, v <= 1), Norm(hessian_change(v)) <= M * v * Norm(e))
"""The Hessian is M-Lipschitz in that ball."""

LOCAL = Setting(
    "v_t, v⁺_t and w_t are the means of ‖e_t‖², ‖e_{t+1}‖² and ‖r(e_t)‖ times the indicator of "
    "τ_N > t, where τ_N is the first time from N on with ‖e_t‖ > ε"
)
CURVED = Setting(
    "⟨∇F(θ* + e), e⟩ ≥ m‖e‖² on that ball, F is L-smooth, and the noise conditions hold"
)

# F′(x) = x + ½(1 − cos x). At α = 1 this c meets ch > ½ but not 2μc > 1.
# In both runs some paths do leave the ball.
LINE = point(mu="0.5", L="1.5", rho=0, sigma=1, M="0.5", gamma=0, epsilon=1)
CRITICAL_RUN = {**LINE, **point(alpha=1, c="0.9", m="0.75", N=4, gamma=1)}
SLOW_RUN = {**LINE, **point(alpha="0.6", c=2, N=1, epsilon=3, gamma=1)}

_BENT = point(M="0.5", h=1)
SMALL_BALL = {**_BENT, **point(H=[[1, 0], [0, 2]], m="0.95", epsilon="0.2", error=["-0.2", 0])}
LARGE_BALL = {**_BENT, **MATRICES, **point(m="0.5", epsilon=2, error=[1, "-1.5"])}

quadratic_remainder = Claim(
    "score.rem.local",
    "Near θ* the remainder is quadratic",
    says=AtMost(Norm(r), M * Norm(e) ** 2 / 2),
    given=[BALL, LIPSCHITZ, M >= 0],
    proof=by_minkowski,
    rests_on=[
        Cited(
            "Taylor's formula with the remainder as an integral",
            "Nesterov, Lectures on Convex Optimization (2018)",
            AtMost(Norm(r), sp.Integral(Norm(hessian_change(v)) * Norm(e), (v, 0, 1))),
            [BALL],
        ),
    ],
    measure=gradient_at,
    at=grid(MATRICES, M=["0.5"], error=[["0.1", 0], [2, -1]]),
    source=Stated(PLACE),
)
linear_remainder = Claim(
    "score.rem.global",
    "Everywhere the remainder is at most linear",
    says=AtMost(Norm(r), (L + Norm(H)) * Norm(e)),
    given=[Norm(g) <= L * Norm(e)],
    proof=by_gram,
    measure=gradient_at,
    at=[
        {**MATRICES, **point(L="2.75", error=[2, -1])},
        point(H=[["0.01", 0], [0, "0.01"]], L="0.38", error=["2.33", 0]),
    ],
    source=Stated(PLACE),
)
rare_exits = Claim(
    "score.loc.exit",
    "The probability p_N of leaving the ball after time N vanishes",
    says=TendsTo(exit_probability(N), 0, N),
    given=[strongly_convex.MODEL, epsilon > 0],
    proof=Cited(
        "Almost-sure convergence, in terms of the supremum of the tail",
        "Shiryaev, Probability (1996)",
    ),
    rests_on=[strongly_convex.almost_surely],
    measure=nonlinear_measures.exit_probability,
    at=[
        point(alpha=1, c="0.9", gamma=1, epsilon=1),
        point(alpha="0.6", c="0.8", gamma=0, epsilon=2),
    ],
    source=Stated(PLACE, "eq:localization_probability"),
)
predictable = Claim(
    "score.loc.predictable",
    "Whether τ_N > t is known before step t is taken",
    says=None,
    proof=Cited(
        "The time at which an adapted process first enters a set is a stopping time",
        "Williams, Probability with Martingales (1991)",
    ),
    source=Stated(PLACE),
)
curvature_loss = Claim(
    "score.locrec.loss",
    "The remainder takes at most its own size from the curvature",
    says=AtLeast(Inner(g, e), Inner(H * e, e) - Norm(r) * Norm(e)),
    proof=by_gram,
    measure=gradient_at,
    at=[SMALL_BALL, LARGE_BALL],
    source=Added(PLACE),
)
local_curvature = Claim(
    "score.locrec.curvature",
    "For any m < h, the curvature is at least m on a small enough ball",
    says=AtLeast(Inner(g, e), m * Norm(e) ** 2),
    given=[
        Inner(H * e, e) >= h * Norm(e) ** 2,
        *quadratic_remainder.given,
        sp.And(m > 0, Norm(e) <= epsilon, M * epsilon / 2 <= h - m),
    ],
    proof=by_solver,
    rests_on=[curvature_loss, quadratic_remainder],
    measure=gradient_at,
    at=[SMALL_BALL, LARGE_BALL],
    source=Stated(PLACE),
)

_tower = in_expectation(
    strongly_convex.single_step,
    CURVED,
    {
        mu: m,
        strongly_convex.eta: c / (t + gamma),
        next_distance: next_square(t),
        Norm(e) ** 2: local_square(t),
    },
)
SIGNS = sp.And(c > 0, gamma > -1, rho >= 0, m > 0)
eta = c / (t + gamma)
SQUARES = ForAll(t, t >= 1, local_square(t) >= 0)


def dropping_paths(fewer: sp.Expr, more: sp.Expr) -> Cited:
    return Cited(
        "Monotonicity of the mean",
        "Williams, Probability with Martingales (1991)",
        AtMost(fewer, more),
        [LOCAL, t >= 1],
    )


local_recursion = Claim(
    "score.locrec.step",
    "The recursion for the localised mean square, at α = 1",
    says=AtMost(
        local_square(t + 1),
        (1 - 2 * m * eta + (1 + rho) * L**2 * eta**2) * local_square(t) + sigma**2 * eta**2,
    ),
    given=[LOCAL, CURVED, SIGNS, SQUARES, t >= 1],
    proof=by_solver,
    rests_on=[
        strongly_convex.single_step,
        local_curvature,
        predictable,
        _tower,
        dropping_paths(local_square(t + 1), next_square(t)),
    ],
    measure=limit_measures.local_squares,
    at=grid(
        {**strongly_convex.REGRESSION, **point(m="1/4", alpha=1)}, c=[3], gamma=["0.5"], t=[1, 40]
    ),
    source=Stated(PLACE, "eq:localization_probability+2"),
)
CRITICAL_MODEL = [LOCAL, CURVED, SIGNS, 2 * m * c > 1, SQUARES]
local_rate = Claim(
    "score.locrec.square",
    "The localised mean square at α = 1",
    says=BigO(local_square(t), 1 / t, t),
    given=CRITICAL_MODEL,
    proof=by_rates,
    rests_on=[local_recursion],
    measure=localised_exponent("square"),
    at=[CRITICAL_RUN],
    source=Stated(PLACE, "eq:localized_remainder"),
)


SMOOTH_HESSIAN = Setting("the Hessian is M-Lipschitz for ‖e‖ ≤ ε")
_in_the_mean = in_expectation(
    replace(quadratic_remainder, given=[SMOOTH_HESSIAN]),
    LOCAL,
    {Norm(r): local_remainder(t), Norm(e) ** 2: local_square(t)},
)
REMAINDERS = ForAll(t, t >= 1, local_remainder(t) >= 0)
critical_remainder = Claim(
    "score.locrec.remainder",
    "The localised remainder at α = 1",
    says=BigO(local_remainder(t), 1 / t, t),
    given=[*CRITICAL_MODEL, SMOOTH_HESSIAN, REMAINDERS],
    proof=by_rates,
    rests_on=[local_rate, quadratic_remainder, _in_the_mean],
    measure=localised_exponent("remainder"),
    at=[CRITICAL_RUN],
    source=Stated(PLACE, "eq:localized_remainder"),
)
SLOW_MODEL = [LOCAL, SMOOTH_HESSIAN, *strongly_convex.power_rate.given, REMAINDERS, SQUARES]
slow_remainder = Claim(
    "score.locrec.slow",
    "The localised remainder when α < 1",
    says=BigO(local_remainder(t), t**-alpha, t),
    given=SLOW_MODEL,
    proof=by_rates,
    rests_on=[
        strongly_convex.power_rate,
        dropping_paths(local_square(t), mean_square(t)),
        quadratic_remainder,
        _in_the_mean,
    ],
    measure=localised_exponent("remainder"),
    at=[SLOW_RUN],
    source=Stated(PLACE, "eq:localization_probability+1"),
)
