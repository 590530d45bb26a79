"""The limit law of the average at α = 1, where the noises keep unequal weights K_c(s/T)."""

import sympy as sp

from sgdcheck.claims import Added, Cited, Claim, Stated
from sgdcheck.grids import grid, point
from sgdcheck.papers.score import (
    last_iterate,
    limit_measures,
    localisation,
    preparation,
    theorems,
)
from sgdcheck.papers.score import weight_measures as measures
from sgdcheck.papers.score.average import PLACE, scaled_average
from sgdcheck.papers.score.descent import N
from sgdcheck.papers.score.last_iterate import CRITICAL_POINTS
from sgdcheck.papers.score.linearisation import (
    ASSUMPTIONS,
    CRITICAL,
    CRITICAL_POINT,
    CURVATURE,
    DECAY,
    HARMONIC,
    LAW_POINTS,
    ORDERED,
    RECURSION,
    SLUTSKY,
    STEEP_POINT,
    STEPS,
    B,
    C_nu,
    K,
    P,
    e,
    eigenvalue_of_P,
    epsilon,
    h,
    harmonic_step,
    kappa,
    n,
    nu,
    r,
    step_size,
    u,
    v,
    xi,
)
from sgdcheck.papers.score.notation import HALF, H, S, T, c, gamma, s, t
from sgdcheck.papers.score.preparation import a, x, y
from sgdcheck.papers.score.weight_measures import at_horizon, exponent_of, limit_of
from sgdcheck.plots import Figure
from sgdtheory.hypotheses import Setting, Symmetric
from sgdtheory.linear.notation import MatrixIntegral, MatrixSum, matrix_power
from sgdtheory.linear.words import eigenvalue
from sgdtheory.notation import Norm, define, named
from sgdtheory.proofs import unproved
from sgdtheory.provers.asymptotics import by_rates
from sgdtheory.provers.inequalities import by_inequalities
from sgdtheory.provers.integration import by_integration
from sgdtheory.provers.invariants import by_invariant
from sgdtheory.provers.matrices import by_matrix_algebra
from sgdtheory.provers.solver import by_solver
from sgdtheory.provers.spectral import by_spectral_theorem
from sgdtheory.provers.termwise import by_evaluating, by_termwise_bound, from_common_start
from sgdtheory.statements import AtMost, BigO, Equal, TendsInLaw, TendsTo
from sgdtheory.symbols import sequences

THEOREM = theorems.AVERAGE

(largest_gap,) = sequences("G")
size_of_B = define(r"\lVert B_{#1,#2}\rVert", (T, s), Norm(B(T, s)))
size_of_K = define(r"\lVert K_c(#1)\rVert", (u,), Norm(K(u)))
gap = define(r"\lVert B_{#1,#2} - K_c(#2/#1)\rVert", (T, s), Norm(B(T, s) - K(s / T)))
C_B = named("C_B", c * C_nu * kappa ** (nu - 1) / (1 - nu))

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
    measure=limit_measures.short_path,
    at=grid(CRITICAL_POINT, T=[5]),
    source=Stated(PLACE, "eq:averaging_weight_bound-1"),
)
weight_bound = Claim(
    "score.b-bound.weight",
    "Each weight in the sum of the errors",
    says=AtMost(size_of_B(T, s), C_B * (s / T) ** (nu - 1)),
    given=[*CRITICAL, sp.And(s >= N, s <= T)],
    proof=by_termwise_bound(C_nu * ((s + gamma) / (t + gamma)) ** nu, by_solver),
    rests_on=[
        preparation.power_decay,
        preparation.power_sum.where({a: 1 - nu, x: gamma, N: s + 1, n: T}),
        preparation.shifted_power.where({t: T}),
    ],
    measure=at_horizon("T", measures.summed_norm),
    at=[*grid({**CRITICAL_POINT, "N": 20}, s=[20], T=[200_000]), *grid(STEEP_POINT, s=[8], T=[12])],
    source=Stated(PLACE, "eq:averaging_weight_bound"),
)
initial = Claim(
    "score.b-bound.start",
    "The propagated initial value vanishes",
    says=BigO(
        Norm(MatrixSum(P(N, t - 1, harmonic_step), (t, N + 1, T)) / sp.sqrt(T)), T ** (HALF - nu), T
    ),
    given=CRITICAL,
    proof=by_spectral_theorem(H, by_rates),
    measure=exponent_of(measures.summed_initial),
    at=CRITICAL_POINTS,
    source=Stated(PLACE, "eq:averaging_weight_bound"),
)
nonlinear = Claim(
    "score.b-bound.nonlinear",
    "The localised nonlinear sum vanishes",
    says=BigO(sp.Sum((s / T) ** (nu - 1) / s, (s, N, T - 1)) / sp.sqrt(T), T ** (HALF - nu), T),
    given=[N >= 1, DECAY],
    proof=by_rates,
    at=grid(N=[2], nu=["0.51", "0.75"]),
    source=Stated(PLACE, "eq:averaging_weight_bound+1"),
)
_rate = c * eigenvalue(0)
kernel_bound = Claim(
    "score.b-bound.kernel",
    "The kernel obeys the same bound",
    says=AtMost(size_of_K(u), c * u ** (nu - 1) / (1 - nu)),
    given=[c > 0, *CURVATURE, DECAY, nu <= c * h, sp.And(u > 0, u <= 1)],
    proof=by_spectral_theorem(H, by_termwise_bound(u ** (nu - _rate) * v**-nu, by_evaluating)),
    rests_on=[preparation.falling_power.where({a: _rate - nu, x: u, y: v})],
    measure=at_horizon("T", measures.kernel_norm, first=1),
    at=grid(*CRITICAL_POINTS, u=["1/8192", "1/2"], T=[8192]),
    source=Stated(PLACE),
)

factor_gap = Claim(
    "score.p-asym.factor",
    "The ratio that bounds a factor exceeds it only to second order",
    says=AtMost((x / (x + 1)) ** a - (1 - a / x), a * (a + 1) / (2 * x**2)),
    given=[sp.And(a > 0, x > 0)],
    proof=by_inequalities,
    at=grid(a=["0.6", "5.85"], x=["0.5", 1000]),
    source=Added(PLACE),
)
_product, _power = eigenvalue_of_P(harmonic_step), ((s + 1 + gamma) / (t + gamma)) ** _rate
_drift = _rate * (_rate + 1) / 2 * (1 / (s + gamma) - 1 / (t - 1 + gamma))
_steepest = c * Norm(H)
product_expansion = Claim(
    "score.p-asym.bound",
    "A product is a matrix power up to O(1/s), and so to O(1/T) when s ≥ εT",
    says=AtMost(
        Norm(P(s + 1, t - 1, harmonic_step) - matrix_power((s + gamma) / (t + gamma), c * H)),
        _steepest * sp.Max(1, (_steepest + 1) / 2) / (s + gamma),
    ),
    given=[*HARMONIC, ORDERED],
    proof=by_spectral_theorem(
        H,
        by_invariant(
            t, s + 1, _product >= 0, _product <= _power, _power <= 1, _power - _product <= _drift
        ),
    ),
    rests_on=[
        preparation.one_factor.where({a: _rate, x: t + gamma}),
        preparation.one_factor.where({a: _rate, x: s + gamma}),
        factor_gap.where({a: _rate, x: t + gamma}),
    ],
    measure=at_horizon("t", measures.power_gap),
    at=[
        *grid({**CRITICAL_POINT, **point(c="0.4")}, s=[100], t=[101, 110]),
        *grid(STEEP_POINT, s=[8], t=[12]),
    ],
    source=Stated(PLACE, "eq:averaging_weight_bound+2"),
)
kernel_limit = Claim(
    "score.kernel.limit",
    "The weight of the step at s = uT tends to the kernel",
    says=TendsTo(B(T, sp.floor(u * T)), K(u), T),
    given=[*HARMONIC, sp.And(u > 0, u < 1)],
    proof=by_spectral_theorem(H, from_common_start(N, by_integration)),
    measure=limit_of(measures.summed_weight, measures.whole_powers),
    at=grid(*CRITICAL_POINTS, {**CRITICAL_POINT, **point(c=1, N=3)}, u=["1/4"]),
    source=Stated(PLACE, "eq:averaging_weight_bound+3"),
)
kernel_uniform = Claim(
    "score.kernel.uniform",
    "The convergence is uniform away from u = 0",
    says=BigO(largest_gap(T), 1 / T, T),
    given=[
        Setting("G_T is the largest ‖B_{T,s} − K_c(s/T)‖ over εT ≤ s < T"),
        *HARMONIC,
        epsilon > 0,
    ],
    proof=unproved("a proof would need the error of the Riemann sum, uniformly in s"),
    measure=exponent_of(measures.largest_gap),
    at=grid(*CRITICAL_POINTS, epsilon=["1/4"]),
    source=Stated(PLACE, "eq:averaging_weight_bound+3"),
)
_constant = C_B**2 + (c / (1 - nu)) ** 2
tail = Claim(
    "score.kernel.tail",
    "The squared weights and kernel up to n = εT average to O(ε^(2ν−1))",
    says=AtMost(
        sp.Sum(size_of_B(T, s) ** 2 + size_of_K(s / T) ** 2, (s, N, n)) / T,
        _constant * (n / T) ** (2 * nu - 1) / (2 * nu - 1),
    ),
    given=[*CRITICAL, sp.And(n >= N, n <= T)],
    proof=by_termwise_bound(_constant * (s / T) ** (2 * nu - 2), by_solver),
    rests_on=[
        weight_bound,
        kernel_bound.where({u: s / T}),
        preparation.power_sum.where({a: 2 * nu - 1, x: 0}),
    ],
    measure=at_horizon("T", measures.early_squares),
    at=grid(*CRITICAL_POINTS, n=[500], T=[8192]),
    source=Stated(PLACE, "eq:averaging_weight_bound+4"),
)

DOMINATED = Cited(
    "The dominated convergence theorem", "Williams, Probability with Martingales (1991)"
)
STABLE = [*HARMONIC, c * h > HALF]
mean_square = Claim(
    "score.kernel.mean-square",
    "The weights tend to the kernel in mean square",
    says=TendsTo(sp.Sum(gap(T, s) ** 2, (s, N, T - 1)) / T, 0, T),
    given=STABLE,
    proof=DOMINATED,
    rests_on=[kernel_limit, weight_bound, kernel_bound, tail],
    measure=limit_of(measures.mean_square_gap),
    at=CRITICAL_POINTS,
    source=Stated(PLACE, "eq:kernel_l2"),
)
noise_sum = Claim(
    "score.kernel.representation",
    "The scaled average is −Σ K_c(s/T) ξ_s / √T, up to a term that vanishes in probability",
    says=None,
    given=[ASSUMPTIONS, c * h > HALF],
    proof=Cited(
        "Orthogonality of martingale differences, and Markov's inequality",
        "Williams, Probability with Martingales (1991)",
    ),
    rests_on=[
        representation,
        initial,
        nonlinear,
        mean_square,
        localisation.critical_remainder,
        localisation.rare_exits,
    ],
    source=Stated(PLACE, "eq:kernel_l2+1"),
)
kernel_integral = MatrixIntegral(K(u) * S * K(u).T, (u, 0, 1))
covariance = Claim(
    "score.kernel.covariance",
    "The covariance of that sum",
    says=TendsTo(MatrixSum(K(s / T) * S * K(s / T).T, (s, 1, T - 1)) / T, kernel_integral, T),
    given=[*CURVATURE, c * h > HALF],
    proof=DOMINATED,
    rests_on=[kernel_bound],
    measure=limit_of(measures.kernel_covariance, measures.kernel_powers, first=1),
    at=CRITICAL_POINTS,
    source=Stated(PLACE, "eq:kernel_l2+2"),
)
law = Claim(
    "score.normal.average-one",
    "The average is asymptotically Gaussian at α = 1",
    says=TendsInLaw(scaled_average, kernel_integral, T),
    given=[ASSUMPTIONS, *CURVATURE, c * h > HALF],
    proof=SLUTSKY,
    rests_on=[noise_sum, covariance, preparation.martingale_limit],
    measure=limit_measures.average,
    at=LAW_POINTS["critical"],
    slips={"the limit for α < 1": H**-1 * S * H**-1},
    source=Stated(PLACE),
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
approach = Figure(
    "score-average-approach",
    "The average's scaled covariance against its extrapolated limit. At α = 0.9 it is still far "
    "from the limit at the longest horizon.",
    lambda: [
        limit_measures.approach_panel(
            "α = 0.9", "average", {**LAW_POINTS["slow"][0], "alpha": "0.9"}
        ),
        limit_measures.approach_panel("α = 1, ch = 0.6", "average", LAW_POINTS["critical"][0]),
    ],
)
