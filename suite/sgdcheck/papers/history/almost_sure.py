"""Almost-sure convergence, by the Robbins–Siegmund theorem."""

import sympy as sp

from sgdcheck import Cited, Claim, Figure, Stated, grid, point
from sgdcheck.papers.history import convergence_measures as measures
from sgdcheck.papers.history import one_step
from sgdcheck.papers.history.convergence_notation import (
    PARAMETERS,
    PLANE,
    RESCALED,
    SGD,
    UNIT,
    m,
    n,
    step_size,
)
from sgdcheck.papers.history.notation import B, D, T, alpha, mu, sigma, t
from sgdcheck.papers.history.theorems import CONVERGENCE
from sgdtheory import (
    AtMost,
    Below,
    ForAll,
    Setting,
    TendsTo,
    by_induction,
    by_rates,
    by_summation,
    define,
)

THEOREM = CONVERGENCE

_ALMOST_SURE = "Almost-sure convergence"
_history = define(r"\mathbb{E}\lVert b_{#1}\rVert^2", (t,), m(t))
remainder = define(
    r"\mathbb{E}u_{#1}", (t,), 3 * step_size(t) / mu * _history(t) + sigma**2 * step_size(t) ** 2
)


def _majorant(last: sp.Expr) -> sp.Expr:
    history, noise = (sp.Sum(t**power, (t, n, last)) for power in (-alpha - 1, -2 * alpha))
    return 3 * D * B / mu * history + D**2 * sigma**2 * noise


remainders = Claim(
    "history.summable.partial",
    "Every partial sum of the mean remainders",
    says=AtMost(sp.Sum(remainder(t), (t, n, T)), _majorant(T)),
    given=[ForAll(t, t >= 1, _history(t) <= B / t), PARAMETERS, B >= 0, n >= 1, n <= T],
    proof=by_induction,
    measure=measures.expected_remainders,
    at=grid(UNIT, PLANE, *RESCALED, T=[300]),
    source=Stated(_ALMOST_SURE, "eq:scalar_recursion+6", "eq:scalar_recursion+7"),
)
summable = Claim(
    "history.summable.finite",
    "Their majorant is finite",
    says=Below(_majorant(sp.oo), sp.oo),
    given=[PARAMETERS, n >= 1],
    proof=by_summation,
    at=[UNIT, {**PLANE, **point(alpha="0.51")}],
    source=Stated(_ALMOST_SURE, "eq:scalar_recursion+7"),
)
divergent_steps = Claim(
    "history.as-conv.steps",
    "The steps have an infinite sum",
    says=TendsTo(sp.Sum(step_size(t), (t, 1, T)), sp.oo, T),
    given=[D > 0, alpha < 1],
    proof=by_rates,
    at=[UNIT, PLANE],
    source=Stated(_ALMOST_SURE),
)
ROBBINS_SIEGMUND = Cited(
    "Tonelli's theorem, and the Robbins–Siegmund theorem on almost supermartingales",
    "Robbins and Siegmund, A convergence theorem for non negative almost supermartingales and "
    "some applications (1971)",
)
almost_sure = Claim(
    "history.as-conv.paths",
    "Almost surely, Σ η_t V_t is finite and V_t tends to 0",
    says=None,
    given=[one_step.OBJECTIVE, *SGD[-3:], Setting("the noise is a martingale difference")],
    proof=ROBBINS_SIEGMUND,
    rests_on=[one_step.conditional_recursion, remainders, summable, divergent_steps],
    measure=measures.farthest_path,
    source=Stated(_ALMOST_SURE, "eq:scalar_recursion+8"),
)
paths = Figure(
    "history-paths",
    "Single paths converge: F′(x) = x + tanh x, Laplace noise, the running average and α = 3/4.",
    measures.paths_panel,
)
