"""Almost-sure convergence and the mean-square rates on a strongly convex objective."""

import sympy as sp

from sgdcheck import Cited, Claim, Stated, grid, point
from sgdcheck.papers.score import noise, theorems
from sgdcheck.papers.score.descent import (
    NOISE,
    SCHEDULE,
    e,
    eta,
    g,
    in_expectation,
    next_distance,
    on_schedule,
    squared_steps,
    step_size,
    steps,
    u,
)
from sgdcheck.papers.score.descent_measures import (
    farthest_path,
    mean_square_exponent,
    mean_squares,
    one_step,
)
from sgdcheck.papers.score.notation import HALF, L, T, alpha, c, gamma, mu, rho, sigma, t
from sgdcheck.papers.score.objectives import SQUARE_VARIANCE
from sgdtheory import (
    AtMost,
    BigO,
    ForAll,
    Inner,
    Norm,
    Setting,
    TendsTo,
    by_comparison,
    by_gram,
    by_inequalities,
    by_rates,
    by_solver,
    define,
    named,
    reals,
)

THEOREM = theorems.STRONGLY_CONVEX
PLACE = "Strong convexity and MSE"

(M,) = reals("M")
A = named("A", 2 * mu * c)
B = named("B", (1 + rho) * L**2 * c**2)
D = named("D", sigma**2 * c**2)
h = define("h_{#1}", (t,), t + gamma)

MODEL = Setting("F is μ-strongly convex and L-smooth, the noise conditions hold, and u_t = E‖e_t‖²")
CONSTANTS = [mu > 0, L > 0, rho >= 0, c > 0, gamma > -1]
SQUARES = ForAll(t, t >= 1, u(t) >= 0)

# A scalar regression has μ = L, and there the recursion is an equality.
REGRESSION = point(mu="1/4", L="1/4", rho=SQUARE_VARIANCE, sigma=2, x="0.5")

single_step = Claim(
    "score.sc-step.conditional",
    "The squared distance after one step",
    says=AtMost(
        next_distance,
        (1 - 2 * mu * eta + (1 + rho) * L**2 * eta**2) * Norm(e) ** 2 + sigma**2 * eta**2,
    ),
    given=[Inner(g, e) >= mu * Norm(e) ** 2, Norm(g) <= L * Norm(e), *NOISE, rho >= 0, eta >= 0],
    proof=by_gram,
    rests_on=[noise.second_moment],
    measure=one_step,
    at=[
        point(objective="quadratic", L=2, mu=2, rho=1, sigma="0.5", eta="0.3", x="1.5", y=0),
        point(objective="softened", L=3, mu="0.75", rho="5.5", sigma=1, eta="0.05", x=2, y=-3),
    ],
    source=Stated(PLACE, "eq:strong_recursion"),
)
means = {eta: on_schedule(step_size(t)), next_distance: u(t + 1), Norm(e) ** 2: u(t)}
coefficient = 1 - A * h(t) ** -alpha + B * h(t) ** (-2 * alpha)
recursion = Claim(
    "score.sc-step.scalar",
    "The recursion for the mean square",
    says=AtMost(u(t + 1), coefficient * u(t) + D * h(t) ** (-2 * alpha)),
    given=[MODEL, *CONSTANTS, t >= 1],
    proof=by_solver,
    rests_on=[single_step, in_expectation(single_step, MODEL, means)],
    measure=mean_squares,
    at=grid(REGRESSION, c=["1.5"], gamma=["0.5"], alpha=["0.6", 1], t=[1, 40]),
    source=Stated(PLACE, "eq:mse_scalar"),
)

SCHEDULES = grid(c=["0.5"], gamma=["-0.5"], alpha=["0.75", 1])
summable = Claim(
    "score.sc-as.summable",
    "The squared steps are summable",
    says=BigO(on_schedule(squared_steps), 1, T),
    given=SCHEDULE,
    proof=by_rates,
    at=SCHEDULES,
    source=Stated(PLACE),
)
divergent = Claim(
    "score.sc-as.divergent",
    "The steps are not summable",
    says=TendsTo(on_schedule(steps), sp.oo, T),
    given=SCHEDULE,
    proof=by_rates,
    at=SCHEDULES,
    source=Stated(PLACE),
)
almost_surely = Claim(
    "score.sc-as.limit",
    "The error tends to 0 almost surely (shown: the farthest of many paths)",
    says=None,
    given=[MODEL, *SCHEDULE],
    proof=Cited(
        "The Robbins–Siegmund theorem",
        "Robbins and Siegmund, A convergence theorem for non negative almost supermartingales and "
        "some applications (1971)",
    ),
    rests_on=[single_step, summable, divergent],
    measure=farthest_path,
    at=grid(
        point(objective="softened", L=2, rho=1, sigma=1, c=2, gamma=10, alpha="0.8", x=2, y=-3),
        T=[10, 300, 3000],
    ),
    source=Stated(PLACE),
)

LATE = [coefficient >= 0, coefficient <= 1 - A * h(t) ** -alpha / 2]
envelope = M * h(t) ** -alpha - A * M * h(t) ** (-2 * alpha) / 4
induction_step = Claim(
    "score.ind1",
    "One step from under the envelope",
    says=AtMost(u(t + 1), envelope),
    given=[*recursion.given, *LATE, M >= 4 * D / A, u(t) >= 0, u(t) <= M * h(t) ** -alpha],
    proof=by_solver,
    rests_on=[recursion],
    measure=mean_squares,
    at=grid({**REGRESSION, "x": "4.374"}, c=[2], gamma=[4], alpha=["0.75"], M=[64], t=[1, 50]),
    source=Stated(PLACE, "eq:mse_scalar+1"),
)
tangent = Claim(
    "score.tangent",
    "A negative power lies above its tangent",
    says=AtMost(h(t) ** -alpha - (h(t) + 1) ** -alpha, alpha * h(t) ** (-alpha - 1)),
    given=[h(t) > 0, alpha > 0],
    proof=by_inequalities,
    at=grid(gamma=["-0.9"], t=[1, 1000], alpha=["0.51", 1]),
    source=Stated(PLACE),
)
closes = Claim(
    "score.ind2.closes",
    "The step lands under the envelope again",
    says=AtMost(envelope, M * (h(t) + 1) ** -alpha),
    given=[mu > 0, c > 0, M >= 0, h(t) > 0, alpha > 0, h(t) ** (1 - alpha) >= 4 * alpha / A],
    proof=by_solver,
    rests_on=[tangent],
    at=grid(point(mu="1/4", c=2, gamma=80, alpha="0.75", M=108), t=[1, 10**4]),
    source=Stated(PLACE, "eq:mse_scalar+1"),
)
power_rate = Claim(
    "score.ind2.rate",
    "The mean-square rate when α < 1",
    says=BigO(u(t), t**-alpha, t),
    given=[MODEL, *CONSTANTS, alpha > HALF, alpha < 1, SQUARES],
    proof=by_comparison,
    rests_on=[recursion, induction_step, closes],
    measure=mean_square_exponent,
    at=grid(REGRESSION, c=[2], gamma=[10], alpha=["0.6", "0.75"]),
    source=Stated(PLACE),
)
