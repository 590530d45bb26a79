"""The bound for the weighted average on a convex objective."""

import sympy as sp

from sgdcheck import Cited, Claim, Figure, Inferred, Stated, grid, point
from sgdcheck.papers.score import noise, theorems
from sgdcheck.papers.score.descent import (
    NOISE,
    SHORT_STEPS,
    average_gap,
    e,
    eta,
    f,
    g,
    gap,
    in_expectation,
    initial,
    next_distance,
    on_schedule,
    squared_steps,
    step_size,
    steps,
    u,
    weighted_gaps,
)
from sgdcheck.papers.score.descent_measures import (
    against_bound,
    bound_exponent,
    one_step,
    whole_run,
)
from sgdcheck.papers.score.notation import HALF, L, T, alpha, c, gamma, rho, sigma, t
from sgdtheory import (
    AtLeast,
    AtMost,
    BigO,
    ForAll,
    Inner,
    Norm,
    Setting,
    by_gram,
    by_induction,
    by_rates,
    by_solver,
    named,
)

THEOREM = theorems.CONVEX
PLACE = "Convex convergence"

probe = named(r"F(\theta^* + g/L) - F^*", sp.Symbol("f_probe", real=True))
# The definitions of convexity (at θ) and of smoothness (at θ*), both read at θ* + g/L.
CONVEX_AND_SMOOTH = [L > 0, probe >= gap + Inner(g, g / L - e), probe <= Norm(g) ** 2 / (2 * L)]
MODEL = Setting(
    "F is convex and L-smooth, the noise conditions hold, u_t = E‖e_t‖² and f_t = E F(θ_t) − F*"
)
RUN = [MODEL, *SHORT_STEPS, T >= 1]

ONE_STEP = [
    point(objective="quadratic", L=2, rho=1, sigma="0.5", eta="1/4", x="1.5", y=0),
    point(objective="quadratic", L="0.5", rho=0, sigma=3, eta=2, x="0.1", y=0),
    point(objective="robust", L=3, rho="5.5", sigma=1, eta="0.05", x=2, y=-3),
    point(objective="softened", L="0.7", rho="0.3", sigma="0.2", eta=1, x="-0.4", y=1),
]
NOISY = point(objective="robust", L=1, rho=1, sigma=2, c="0.5", gamma=0, alpha="0.6", x="0.2", y=0)
FAR = point(objective="robust", L=3, rho="5.5", sigma=1, c="0.5", gamma=9, alpha=1, x=2, y=-3)
RUNS = [
    point(objective="quadratic", L=2, rho=0, sigma="0.1", c="0.5", gamma=0, alpha=1, x=3, y=0, T=1),
    *grid(NOISY, FAR, T=[100]),
]

gradient_inequality = Claim(
    "score.cvx-ineq",
    "The gradient of a smooth convex function points away from the minimiser",
    says=AtLeast(Inner(g, e), gap + Norm(g) ** 2 / (2 * L)),
    given=CONVEX_AND_SMOOTH,
    proof=by_gram,
    measure=one_step,
    at=ONE_STEP,
    slips={"1/L for 1/(2L)": gap + Norm(g) ** 2 / L},
    source=Stated(PLACE, "eq:higher_noise_moments+2"),
)
descent = Norm(e) ** 2 - 2 * eta * gap + sigma**2 * eta**2
expanded_step = Claim(
    "score.cvx-step.expanded",
    "The squared distance after one step",
    says=AtMost(next_distance, descent + ((1 + rho) * eta**2 - eta / L) * Norm(g) ** 2),
    given=[*CONVEX_AND_SMOOTH, *NOISE, eta >= 0],
    proof=by_gram,
    rests_on=[gradient_inequality, noise.second_moment],
    measure=one_step,
    at=ONE_STEP,
    source=Stated(PLACE, "eq:higher_noise_moments+3"),
)
short_step = Claim(
    "score.cvx-step.short",
    "A short step makes the gradient term nonpositive",
    says=AtMost(next_distance, descent),
    given=[*CONVEX_AND_SMOOTH, *NOISE, rho >= 0, eta >= 0, eta <= 1 / ((1 + rho) * L)],
    proof=by_solver,
    rests_on=[expanded_step],
    measure=one_step,
    at=ONE_STEP,
    source=Stated(PLACE),
)

means = {eta: step_size(t), next_distance: u(t + 1), Norm(e) ** 2: u(t), gap: f(t)}
telescoped = Claim(
    "score.cvx-rate.sum",
    "The steps telescope",
    says=AtMost(weighted_gaps, (u(1) - u(T + 1) + sigma**2 * squared_steps) / 2),
    given=RUN,
    proof=by_induction,
    rests_on=[short_step, in_expectation(short_step, MODEL, means)],
    measure=whole_run,
    at=RUNS,
    source=Stated(PLACE),
)
jensen = Cited(
    "Jensen's inequality",
    "Jensen, Sur les fonctions convexes et les inégalités entre les valeurs moyennes (1906)",
    says=AtMost(average_gap, weighted_gaps / steps),
    given=RUN,
)
bound = (u(1) + sigma**2 * squared_steps) / (2 * steps)
average_bound = Claim(
    "score.cvx-rate.bound",
    "The excess risk of the weighted average",
    says=AtMost(average_gap, bound),
    given=[*RUN, ForAll(t, t >= 1, u(t) >= 0)],
    proof=by_solver,
    rests_on=[telescoped, jensen],
    measure=whole_run,
    at=RUNS,
    source=Inferred(PLACE),
)
power_rate = Claim(
    "score.cvx-rate.power",
    "The rate of the bound when α < 1",
    says=BigO(on_schedule(bound).xreplace({u(1): initial}), T ** (alpha - 1), T),
    given=[c > 0, gamma > -1, alpha > HALF, alpha < 1],
    proof=by_rates,
    measure=lambda **at: bound_exponent(bound, u(1), **at),
    at=grid(point(u_1=2, sigma=1, c="0.5", gamma="-0.5"), alpha=["0.8"]),
    source=Inferred(PLACE),
)
logarithmic_rate = Claim(
    "score.cvx-rate.log",
    "The rate of the bound when α = 1",
    says=BigO(power_rate.goal.statement.quantity, 1 / sp.log(T), T),
    given=[c > 0, gamma > -1, sp.Eq(alpha, 1)],
    proof=by_rates,
    at=[point(u_1=2, sigma=1, c="0.5", gamma=0, alpha=1)],
    source=Inferred(PLACE),
)

bound_against_truth = Figure(
    "score-convex-bound",
    "The convex bound beside corrected-score SGD on √(1 + x²) + √(1 + y²/4), which is not strongly "
    "convex.",
    lambda seed: [
        against_bound(title, "excess risk of the average", (average_gap, bound), seed=seed, **at)
        for title, at in (("α = 0.6, near the minimiser", NOISY), ("α = 1, far from it", FAR))
    ],
)
