"""The average at α = 1, where the noises keep unequal weights K_c(s/T)."""

import sympy as sp

from sgdcheck import Added, Cited, Claim, Figure, Stated, grid, point
from sgdcheck.papers.score import (
    covariance_measures,
    covariances,
    last_iterate,
    nonlinear_measures,
    preparation,
    theorems,
)
from sgdcheck.papers.score import weight_measures as measures
from sgdcheck.papers.score.average import PLACE
from sgdcheck.papers.score.descent import N
from sgdcheck.papers.score.linearisation import (
    CRITICAL,
    CRITICAL_POINT,
    CRITICAL_POINTS,
    DECAY,
    FRACTION,
    RECURSION,
    STABLE,
    STEEP_POINT,
    STEPS,
    B,
    K,
    P,
    by_eigenvalues,
    by_integrals,
    e,
    epsilon,
    harmonic_step,
    n,
    nu,
    r,
    step_size,
    u,
    v,
    xi,
)
from sgdcheck.papers.score.notation import HALF, H, S, T, c, gamma, s, t
from sgdcheck.papers.score.weight_measures import exponent_of
from sgdtheory import (
    AtMost,
    BigO,
    Equal,
    Largest,
    LittleO,
    MatrixSum,
    Norm,
    PositiveDefinite,
    Symmetric,
    TendsTo,
    by_evaluating,
    by_matrix_algebra,
    by_norm_bounds,
    by_solver,
    by_spectral_theorem,
    by_termwise_bound,
    define,
    eigenvalue,
    matrix_power,
    reals,
)

THEOREM = theorems.AVERAGE

(a,) = reals("a")
size_of_B = define(r"\lVert B_{#1,#2}\rVert", (T, s), Norm(B(T, s)))(T, s)
size_of_K = define(r"\lVert K_c(#2/#1)\rVert", (T, s), Norm(K(s / T)))(T, s)
gap = define(r"\lVert B_{#1,#2} - K_c(#2/#1)\rVert", (T, s), Norm(B(T, s) - K(s / T)))(T, s)
KERNEL = [c > 0, *DECAY]
"""The kernel depends on neither the offset nor N."""

representation = Claim(
    "score.b-rep",
    "The sum of the errors, with one weight for each step",
    says=Equal(
        MatrixSum(e(t), (t, N, T)),
        MatrixSum(P(N, t - 1), (t, N, T)) * e(N)
        - MatrixSum(B(T, s, step_size) * xi(s), (s, N, T - 1))
        - MatrixSum(B(T, s, step_size) * r(s), (s, N, T - 1)),
    ),
    given=[RECURSION, Symmetric(H), STEPS, T >= N],
    proof=by_matrix_algebra,
    rests_on=[last_iterate.representation],
    measure=nonlinear_measures.short_path,
    at=grid(CRITICAL_POINT, T=[5]),
    source=Stated(PLACE, "eq:averaging_weight_bound-1"),
)
weight_bound = Claim(
    "score.b-bound.weight",
    "Each weight is at most C(s/T)^(ν−1)",
    says=BigO(Largest(size_of_B * (s / T) ** (1 - nu), (s, N, T - 1)), 1, T),
    given=CRITICAL,
    proof=by_norm_bounds,
    rests_on=[preparation.power_decay],
    measure=exponent_of(measures.summed_over_envelope),
    at=CRITICAL_POINTS,
    source=Stated(PLACE, "eq:averaging_weight_bound"),
)
monotone = Claim(
    "score.b-bound.monotone",
    "A power that is not negative keeps the order of its bases",
    says=AtMost(u**a, v**a),
    given=[sp.And(a >= 0, u > 0), u <= v],
    proof=by_solver,
    at=grid(a=["0.4"], u=["0.5", 2], v=[2]),
    source=Added(PLACE),
)
_room = c * eigenvalue(0) - nu
kernel_bound = Claim(
    "score.b-bound.kernel",
    "The kernel has the same envelope",
    says=AtMost(Norm(K(u)), c * u ** (nu - 1) / (1 - nu)),
    given=[*KERNEL, sp.And(u > 0, u <= 1)],
    proof=by_spectral_theorem(H, by_termwise_bound(u**-_room * v**-nu, by_evaluating)),
    rests_on=[monotone.where({a: _room})],
    measure=measures.kernel_norm,
    at=grid(*CRITICAL_POINTS, u=["1/8192", "1/2"], T=[8192]),
    source=Stated(PLACE),
)
_at_steps = kernel_bound.where({u: s / T})
initial = Claim(
    "score.b-bound.start",
    "The propagated initial value vanishes",
    says=BigO(
        Norm(MatrixSum(P(N, t - 1, harmonic_step), (t, N, T)) / sp.sqrt(T)), T ** (HALF - nu), T
    ),
    given=CRITICAL,
    proof=by_eigenvalues,
    measure=exponent_of(measures.summed_initial),
    at=CRITICAL_POINTS,
    source=Stated(PLACE, "eq:averaging_weight_bound"),
)
nonlinear = Claim(
    "score.b-bound.nonlinear",
    "With those weights and remainders of O(1/s), the localised nonlinear sum vanishes",
    says=BigO(sp.Sum(size_of_B / s, (s, N, T - 1)) / sp.sqrt(T), T ** (HALF - nu), T),
    given=CRITICAL,
    proof=by_norm_bounds,
    rests_on=[weight_bound],
    measure=exponent_of(measures.summed_remainders),
    at=CRITICAL_POINTS,
    source=Stated(PLACE, "eq:averaging_weight_bound+1"),
)
_excess = P(s + 1, t - 1, harmonic_step) - matrix_power((s + gamma) / (t + gamma), c * H)
product_expansion = Claim(
    "score.p-asym",
    "A product is a matrix power up to O(1/s), and so to O(1/T) when s ≥ εT",
    says=BigO(Largest(s * Norm(_excess), (s, N, t - 1)), 1, t),
    given=[STEPS, PositiveDefinite(H)],
    proof=by_eigenvalues,
    measure=exponent_of(measures.power_gap),
    at=CRITICAL_POINTS,
    source=Stated(PLACE, "eq:averaging_weight_bound+2"),
)
kernel_limit = Claim(
    "score.kernel.uniform",
    "The weight at s = uT tends to the kernel, uniformly away from u = 0",
    says=TendsTo(Largest(gap, (s, sp.ceiling(epsilon * T), T - 1)), 0, T),
    given=[sp.And(STEPS, FRACTION), PositiveDefinite(H)],
    proof=by_integrals,
    measure=measures.limit_of(measures.kernel_gap),
    at=grid(*CRITICAL_POINTS, {**CRITICAL_POINT, **point(c=1, N=3)}, epsilon=["1/4"]),
    source=Stated(PLACE, "eq:averaging_weight_bound+3"),
)
_early = sp.Sum(size_of_B**2 + size_of_K**2, (s, N, n)) / T
tail = Claim(
    "score.kernel.tail",
    "The squared weights and kernel up to n = εT average to at most Cε^(2ν−1)",
    says=BigO(Largest(_early * (n / T) ** (1 - 2 * nu), (n, N, T - 1)), 1, T),
    given=CRITICAL,
    proof=by_norm_bounds,
    rests_on=[weight_bound, _at_steps],
    measure=exponent_of(measures.early_summed),
    at=[{**CRITICAL_POINT, **point(c="0.75", nu="0.6")}, STEEP_POINT],
    source=Stated(PLACE, "eq:averaging_weight_bound+4"),
)
DOMINATED = Cited(
    "The dominated convergence theorem", "Williams, Probability with Martingales (1991)"
)
mean_square_limit = Claim(
    "score.kernel.mean-square",
    "The weights tend to the kernel in mean square",
    says=LittleO(sp.Sum(gap**2, (s, N, T - 1)) / T, 1, T),
    given=STABLE,
    proof=DOMINATED,
    rests_on=[kernel_limit, weight_bound, kernel_bound, tail],
    measure=exponent_of(measures.mean_square_gap),
    at=CRITICAL_POINTS,
    source=Stated(PLACE, "eq:kernel_l2"),
)
largest = Claim(
    "score.kernel.largest",
    "The largest of the weights K_c(s/T)/√T vanishes, and with it any finitely many terms",
    says=BigO(Largest(size_of_K / sp.sqrt(T), (s, 1, T - 1)), T ** (HALF - nu), T),
    given=KERNEL,
    proof=by_norm_bounds,
    rests_on=[_at_steps],
    measure=exponent_of(measures.largest_kernel, first=1),
    at=CRITICAL_POINTS,
    source=Stated(PLACE),
)
squares = Claim(
    "score.kernel.squares",
    "The squares of those weights have a bounded sum",
    says=BigO(sp.Sum(size_of_K**2, (s, 1, T - 1)) / T, 1, T),
    given=KERNEL,
    proof=by_norm_bounds,
    rests_on=[_at_steps],
    measure=exponent_of(measures.kernel_squares, first=1),
    at=[STEEP_POINT],
    source=Stated(PLACE),
)
_riemann_sum = MatrixSum(K(s / T) * S * K(s / T).T, (s, 1, T - 1)) / T
covariance = Claim(
    "score.kernel.covariance",
    "The covariance of the noises under those weights",
    says=TendsTo(_riemann_sum, covariances.averaged, T),
    given=covariances.STABLE,
    proof=DOMINATED,
    rests_on=[kernel_bound],
    measure=lambda **at: {
        _riemann_sum: measures.kernel_covariance(at),
        covariances.averaged: covariance_measures.kernel_integral(**at),
    },
    at=CRITICAL_POINTS,
    source=Stated(PLACE, "eq:kernel_l2+2"),
)

kernel_figure = Figure(
    "score-average-kernel",
    "The weights B at two horizons against their limit K_c, in the direction of least curvature h. "
    "When ch < 1 the kernel is unbounded, and the first steps weigh most.",
    lambda: [
        measures.kernel_panel("ch = 0.6", CRITICAL_POINT),
        measures.kernel_panel("ch = 2.6", STEEP_POINT),
    ],
)
