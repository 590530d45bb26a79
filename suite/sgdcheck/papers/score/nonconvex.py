"""The bound on the weighted mean of the squared gradient, without convexity."""

import sympy as sp

from sgdcheck import Claim, Figure, Inferred, Stated, grid, point
from sgdcheck.papers.score import noise, theorems
from sgdcheck.papers.score.descent import (
    NOISE,
    SHORT_STEPS,
    G,
    eta,
    f,
    g,
    gap,
    in_expectation,
    next_gap,
    on_schedule,
    squared_gradient,
    squared_steps,
    step_size,
    steps,
    weighted_gradients,
)
from sgdcheck.papers.score.descent_measures import (
    against_bound,
    bound_exponent,
    one_step,
    whole_run,
)
from sgdcheck.papers.score.notation import HALF, L, T, alpha, c, gamma, rho, sigma, t
from sgdtheory import (
    AtMost,
    BigO,
    ForAll,
    Inner,
    Mean,
    Norm,
    Setting,
    by_gram,
    by_induction,
    by_rates,
    by_solver,
)

THEOREM = theorems.NONCONVEX
PLACE = "Nonconvex stationarity"

# The definition of smoothness, read at θ − ηG and averaged over G. Here f is F − F_inf.
SMOOTH = [L > 0, next_gap <= gap + Mean(Inner(g, -eta * G) + L * Norm(eta * G) ** 2 / 2)]
MODEL = Setting(
    "F is L-smooth, the noise conditions hold, f_t = E F(θ_t) − F_inf and q_t = E‖∇F(θ_t)‖²"
)
RUN = [MODEL, *SHORT_STEPS, ForAll(t, t >= 1, f(t) >= 0), T >= 1]

ONE_STEP = [
    point(objective="quadratic", L=2, rho=1, sigma="0.5", eta="1/4", x="1.5", y=0),
    point(objective="wavy", L="0.5", rho=0, sigma="0.3", eta=2, x="0.1", y=0),
    point(objective="wavy", L=3, rho="5.5", sigma=1, eta="0.05", x=2, y=-3),
]
NOISY = point(objective="wavy", L=1, rho=1, sigma=2, c="0.5", gamma=0, alpha="0.6", x="0.2", y=0)
FAR = point(objective="wavy", L=3, rho="5.5", sigma=1, c="0.5", gamma=9, alpha=1, x=2, y=-3)
RUNS = [
    point(objective="quadratic", L=2, rho=0, sigma="0.1", c="0.5", gamma=0, alpha=1, x=3, y=0, T=1),
    point(objective="quadratic", L=2, rho=0, sigma=0, c="0.1", gamma=0, alpha=1, x=3, y=0, T=1),
    *grid(NOISY, FAR, T=[100]),
]

noise_cost = L * sigma**2 * eta**2 / 2
expanded_step = Claim(
    "score.nc-step.expanded",
    "The objective after one step",
    says=AtMost(next_gap, gap - eta * (1 - L * (1 + rho) * eta / 2) * Norm(g) ** 2 + noise_cost),
    given=[*SMOOTH, *NOISE],
    proof=by_gram,
    rests_on=[noise.second_moment],
    measure=one_step,
    at=ONE_STEP,
    source=Stated(PLACE, "eq:kernel_l2+3"),
)
short_step = Claim(
    "score.nc-step.short",
    "A short step keeps half of the descent",
    says=AtMost(next_gap, gap - eta * Norm(g) ** 2 / 2 + noise_cost),
    given=[*SMOOTH, *NOISE, rho >= 0, eta >= 0, eta <= 1 / ((1 + rho) * L)],
    proof=by_solver,
    rests_on=[expanded_step],
    measure=one_step,
    at=ONE_STEP,
    source=Stated(PLACE),
)

means = {eta: step_size(t), next_gap: f(t + 1), gap: f(t), Norm(g) ** 2: squared_gradient(t)}
telescoped = Claim(
    "score.nc-rate.sum",
    "The steps telescope",
    says=AtMost(weighted_gradients, 2 * (f(1) - f(T + 1)) + L * sigma**2 * squared_steps),
    given=RUN,
    proof=by_induction,
    rests_on=[short_step, in_expectation(short_step, MODEL, means)],
    measure=whole_run,
    at=RUNS,
    source=Stated(PLACE),
)
mean_gradient = weighted_gradients / steps
bound = (2 * f(1) + L * sigma**2 * squared_steps) / steps
gradient_bound = Claim(
    "score.nc-rate.bound",
    "The weighted mean of the squared gradient",
    says=AtMost(mean_gradient, bound),
    given=RUN,
    proof=by_solver,
    rests_on=[telescoped],
    measure=whole_run,
    at=RUNS,
    source=Inferred(PLACE),
)
bound_from_start = on_schedule(bound).xreplace({f(1): sp.Symbol("f_1", real=True)})
power_rate = Claim(
    "score.nc-rate.power",
    "The rate of the bound when α < 1",
    says=BigO(bound_from_start, T ** (alpha - 1), T),
    given=[c > 0, gamma > -1, alpha > HALF, alpha < 1],
    proof=by_rates,
    measure=lambda **at: bound_exponent(bound, f(1), **at),
    at=[point(f_1=2, L=3, sigma=1, c="0.5", gamma="-0.5", alpha="0.75")],
    source=Inferred(PLACE),
)
logarithmic_rate = Claim(
    "score.nc-rate.log",
    "The rate of the bound when α = 1",
    says=BigO(bound_from_start, 1 / sp.log(T), T),
    given=[c > 0, gamma > -1, sp.Eq(alpha, 1)],
    proof=by_rates,
    at=[point(f_1=2, L=3, sigma=1, c="0.5", gamma=0, alpha=1)],
    source=Inferred(PLACE),
)

bound_against_truth = Figure(
    "score-nonconvex-bound",
    "The nonconvex bound beside corrected-score SGD on 1 − cos x + ½ log(1 + y²).",
    lambda seed: [
        against_bound(title, "weighted mean of ‖∇F‖²", (mean_gradient, bound), seed=seed, **at)
        for title, at in (("α = 0.6, near a minimiser", NOISY), ("α = 1, far from one", FAR))
    ],
)
