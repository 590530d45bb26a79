"""The mean-square error when the history is only known to be O(t^−β) in mean square."""

import sympy as sp

from sgdcheck import Cited, Claim, Stated, grid, point
from sgdcheck.papers.history import almost_sure, one_step
from sgdcheck.papers.history import linearisation_measures as measures
from sgdcheck.papers.history.averaging_notation import (
    FAST_DECAY,
    INDEPENDENCE,
    NOISE_COVARIANCE,
    OBJECTIVE,
    SGD,
    SMALL_HISTORY,
    STEP_EXPONENT,
    b,
    e,
    eta,
    g,
    mean_square,
    xi,
)
from sgdcheck.papers.history.notation import B, D, L, S, alpha, beta, mu, t
from sgdcheck.papers.history.theorems import AVERAGING
from sgdtheory import (
    Above,
    AtLeast,
    AtMost,
    Below,
    BigO,
    Equal,
    Inner,
    Mean,
    Norm,
    by_comparison,
    by_gram,
    by_matrix_algebra,
    by_solver,
    by_summation,
    named,
    on_mean_squares,
)

THEOREM = AVERAGING
PLACE = "Mean-square control for a general exponent"

CONDITIONS = [*SGD, NOISE_COVARIANCE, SMALL_HISTORY]
LATE = [t >= 1, eta(t) <= 1 / L]

CONVEXITY = [
    Cited(
        "Cocoercivity of a convex smooth function's gradient",
        one_step.NESTEROV,
        AtMost(Norm(g(t)) ** 2, L * Inner(e(t), g(t))),
        [OBJECTIVE, t >= 1],
    ),
    Cited(
        "Strong monotonicity of a strongly convex function's gradient",
        one_step.NESTEROV,
        AtLeast(Inner(e(t), g(t)), mu * Norm(e(t)) ** 2),
        [OBJECTIVE, t >= 1],
    ),
]
ORTHOGONALITY = Cited(
    "A centred variable is orthogonal to all that it is independent of",
    "Williams, Probability with Martingales (1991)",
    Equal(Mean(Inner(xi(t + 1), e(t) - eta(t) * (g(t) + b(t)))), 0),
    [INDEPENDENCE, t >= 1],
)
_DRIFTS = grid(
    point(**measures.QUADRATIC, mu=1, L=3, D="1/3", alpha="0.7", B=2),
    beta=["0.3", 2],
    t=[1, 4, 500],
)

noise_size = Claim(
    "history.mse-beta.noise",
    "The mean square of the gradient noise",
    says=Equal(mean_square(xi(t)), sp.Trace(S)),
    given=[t >= 1, NOISE_COVARIANCE],
    proof=by_matrix_algebra,
    measure=measures.noise_mean_square,
    at=[point(**measures.QUADRATIC)],
    source=Stated(PLACE),
)
contraction = Claim(
    "history.mse-beta.contraction",
    "The conditional recursion in the mean, for any adapted history",
    says=AtMost(
        mean_square(e(t + 1)),
        (1 - mu * eta(t) / 2) * mean_square(e(t))
        + 3 * eta(t) / mu * mean_square(b(t))
        + sp.Trace(S) * eta(t) ** 2,
    ),
    given=[*SGD, NOISE_COVARIANCE, *LATE],
    proof=by_gram,
    rests_on=[*CONVEXITY, ORTHOGONALITY, noise_size.where({t: t + 1})],
    measure=measures.two_mean_squares,
    at=_DRIFTS,
    source=Stated(PLACE),
)


c, q, h = named("c", mu * D / 2), named("q", D**2 * sp.Trace(S)), named("h", 3 * D * B / mu)
recursion = Claim(
    "history.mse-beta.recursion",
    "The recursion of the mean square, for a general β",
    says=AtMost(
        mean_square(e(t + 1)),
        (1 - c * t**-alpha) * mean_square(e(t)) + q * t ** (-2 * alpha) + h * t ** (-alpha - beta),
    ),
    given=[*contraction.given, sp.Trace(S) >= 0, mean_square(b(t)) <= B * t**-beta],
    proof=on_mean_squares(by_solver),
    rests_on=[contraction],
    measure=measures.two_mean_squares,
    at=_DRIFTS,
    source=Stated(PLACE, "eq:covariance_rates+3"),
)


error_rate = Claim(
    "history.mse-beta.rate",
    "The mean-square error for a general β",
    says=BigO(mean_square(e(t)), t**-alpha + t**-beta, t),
    given=[*CONDITIONS, beta > 0],
    proof=on_mean_squares(by_comparison),
    rests_on=[contraction],
    measure=measures.mean_square_growth,
    at=grid(point(**measures.QUADRATIC, D=1, alpha="0.6"), beta=["0.2", 2]),
    source=Stated(PLACE, "eq:general_beta_mse"),
)
exponent_sum = Claim(
    "history.exp-sum",
    "The two exponents add up to more than 1",
    says=Above(alpha + beta, 1),
    given=[*STEP_EXPONENT, *FAST_DECAY],
    proof=by_solver,
    at=[point(alpha="0.501", beta="0.501"), point(alpha="0.9", beta="0.81")],
    source=Stated(PLACE),
)
summable = Claim(
    "history.summable.general",
    "So the mean remainders stay summable",
    says=Below(sp.Sum(t ** (-alpha - beta) + t ** (-2 * alpha), (t, 1, sp.oo)), sp.oo),
    given=exponent_sum.given,
    proof=by_summation,
    at=exponent_sum.at,
    source=Stated(PLACE),
)
paths = Claim(
    "history.as-conv.general",
    "And the iterates converge almost surely for a general β too",
    says=None,
    given=[*CONDITIONS, *FAST_DECAY],
    proof=almost_sure.ROBBINS_SIEGMUND,
    rests_on=[one_step.conditional_recursion, summable, almost_sure.divergent_steps],
    source=Stated(PLACE),
)
