"""The mean-square error when the history is only known to be O(t^−β) in mean square."""

import sympy as sp

from sgdcheck.claims import Cited, Claim, Stated
from sgdcheck.grids import grid, point
from sgdcheck.papers.history import linearisation_measures as measures
from sgdcheck.papers.history import one_step
from sgdcheck.papers.history.averaging_notation import (
    FAST_DECAY,
    NOISE_COVARIANCE,
    SGD,
    SMALL_HISTORY,
    STEP_EXPONENT,
    b,
    e,
    eta,
    mean_square,
)
from sgdcheck.papers.history.notation import B, D, L, S, alpha, beta, mu, t
from sgdcheck.papers.history.theorems import AVERAGING
from sgdtheory.notation import named
from sgdtheory.provers.comparison import by_comparison
from sgdtheory.provers.inequalities import by_inequalities
from sgdtheory.provers.mean_squares import on_mean_squares
from sgdtheory.provers.solver import by_solver
from sgdtheory.statements import Above, AtLeast, AtMost, BigO
from sgdtheory.symbols import reals

THEOREM = AVERAGING
PLACE = "Mean-square control for a general exponent"

c, q, h, p = reals("c q h p")
CONDITIONS = [*SGD, NOISE_COVARIANCE, SMALL_HISTORY, *STEP_EXPONENT]
LATE = [t >= 1, eta(t) <= 1 / L]

TOWER = Cited(
    "The tower property of conditional expectation",
    "Williams, Probability with Martingales (1991)",
    AtMost(
        mean_square(e(t + 1)),
        (1 - mu * eta(t) / 2) * mean_square(e(t))
        + 3 * eta(t) / mu * mean_square(b(t))
        + sp.Trace(S) * eta(t) ** 2,
    ),
    [*SGD, NOISE_COVARIANCE, *LATE],
)


def _step(previous: sp.Expr, c: sp.Expr, q: sp.Expr, h: sp.Expr) -> sp.Expr:
    return (1 - c * t**-alpha) * previous + q * t ** (-2 * alpha) + h * t ** (-alpha - beta)


_RATES = named("c", mu * D / 2), named("q", D**2 * sp.Trace(S)), named("h", 3 * D * B / mu)
recursion = Claim(
    "history.mse-beta.recursion",
    "The recursion of the mean square, for a general β",
    says=AtMost(mean_square(e(t + 1)), _step(mean_square(e(t)), *_RATES)),
    given=[*TOWER.given, mean_square(b(t)) <= B * t**-beta],
    proof=on_mean_squares(by_solver),
    rests_on=[one_step.conditional_recursion, TOWER],
    measure=measures.two_mean_squares,
    at=grid(
        point(**measures.QUADRATIC, mu=1, L=3, D="1/3", alpha="0.7", B=2),
        beta=["0.3", 2],
        t=[1, 4, 500],
    ),
    source=Stated(PLACE, "eq:covariance_rates+3"),
)


tangent = Claim(
    "history.mse-beta.tangent",
    "A power falls slowly, once t is large",
    says=AtLeast((t + 1) ** -p, t**-p * (1 - c / 2 * t**-alpha)),
    given=[t >= 1, p > 0, c > 0, t ** (1 - alpha) >= 2 * p / c],
    proof=by_inequalities,
    at=[
        point(t=10_000, p="0.6", c="0.12", alpha="0.75"),
        point(t=1, p=3, c=6, alpha="0.6"),
        point(t=1, p="1/4", c="1/2", alpha="0.9"),
    ],
    source=Stated(PLACE, "eq:covariance_rates+4"),
)
error_rate = Claim(
    "history.mse-beta.rate",
    "The mean-square error for a general β",
    says=BigO(mean_square(e(t)), t**-alpha + t**-beta, t),
    given=[*CONDITIONS, beta > 0],
    proof=on_mean_squares(by_comparison),
    rests_on=[one_step.conditional_recursion, TOWER],
    measure=measures.mean_square_growth,
    at=grid(point(**measures.QUADRATIC, D=1, alpha="0.6"), beta=["0.2", 2]),
    source=Stated(PLACE, "eq:general_beta_mse"),
)
exponent_sum = Claim(
    "history.exp-sum",
    "The remainders stay summable, so the iterates converge almost surely",
    says=Above(alpha + beta, 1),
    given=[*STEP_EXPONENT, *FAST_DECAY],
    proof=by_solver,
    at=[point(alpha="0.501", beta="0.501"), point(alpha="0.9", beta="0.81")],
    source=Stated(PLACE),
)
