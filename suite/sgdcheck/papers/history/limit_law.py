"""The limit law of the averaged iterate, and what becomes of it without a hypothesis."""

from dataclasses import replace
from typing import Any

import sympy as sp

from sgdcheck import Added, Cited, Claim, Figure, Inferred, Role, Stated, grid, point
from sgdcheck.papers.history import classification, joint_array, linearisation
from sgdcheck.papers.history import limit_law_measures as measures
from sgdcheck.papers.history.averaging_notation import (
    COVARIANCES,
    FAST_DECAY,
    INDEPENDENCE,
    NO_DRIFT,
    NOISE_COVARIANCE,
    REPRESENTATION,
    SGD,
    SMALL_HISTORY,
    SMOOTH,
    SPREAD_WEIGHTS,
    WEIGHT_LIMITS,
    Gamma,
    K,
    cumulative_history,
    gradient_noise,
    index_shift,
    scaled_average,
    total_noise,
)
from sgdcheck.papers.history.notation import C_0, H, S, T, alpha, beta
from sgdcheck.papers.history.theorems import AVERAGING
from sgdtheory import IDENTITY, TendsInLaw, by_slutsky, by_theorem, conjuncts

THEOREM = AVERAGING
PLACE = joint_array.PLACE

middle = joint_array.middle
MODEL = [*SGD, *SMOOTH, *COVARIANCES, *REPRESENTATION]
"""What a history must be set in, whatever its weights."""


def sandwich(inside: sp.MatrixExpr) -> sp.MatrixExpr:
    return H**-1 * inside * (H**-1).T


_LINEAR = {total_noise: -(H**-1), scaled_average + H**-1 * total_noise: IDENTITY}
covariance = Claim(
    "history.pr-cov",
    "The limit law of the averaged iterate",
    says=TendsInLaw(scaled_average, sandwich(middle), T),
    given=[*MODEL, SMALL_HISTORY, *FAST_DECAY, *WEIGHT_LIMITS, SPREAD_WEIGHTS, NO_DRIFT],
    proof=by_slutsky(_LINEAR),
    rests_on=[linearisation.linear_form, joint_array.noise_law],
    measure=measures.average_covariance,
    at=measures.MIXED_MODELS,
    slips={
        "C₀ transposed": sandwich(middle.xreplace({C_0: C_0.T})),
        "no cross terms": sandwich(S + Gamma),
        "one cross term": sandwich(S + Gamma + C_0 * K.T),
        "H⁻² on one side": H**-2 * middle,
    },
    source=Inferred(PLACE),
)
beyond_quadratics = Claim(
    "history.pr-normal.bent",
    "The same law, tried on an objective that is not quadratic",
    says=covariance.says,
    given=covariance.given,
    proof=by_theorem,
    rests_on=[covariance],
    measure=measures.bent_covariance,
    at=[point(**measures.MIXED_MODELS[0], L_H="0.3")],
    source=Inferred(PLACE),
)

CENTRAL_LIMIT = Cited(
    "The central limit theorem",
    "van der Vaart, Asymptotic Statistics (1998)",
    TendsInLaw(gradient_noise, S, T),
    [INDEPENDENCE, NOISE_COVARIANCE],
)
fast_history = Claim(
    "history.beta-big",
    "For β > 1 the history leaves no trace",
    says=TendsInLaw(scaled_average, sandwich(S), T),
    given=[*SGD, *SMOOTH, NOISE_COVARIANCE, SMALL_HISTORY, beta > 1],
    proof=by_slutsky(
        {
            **dict.fromkeys((gradient_noise, index_shift, cumulative_history), -(H**-1)),
            scaled_average + H**-1 * total_noise: IDENTITY,
        }
    ),
    rests_on=[
        CENTRAL_LIMIT,
        linearisation.linear_form,
        linearisation.shift,
        classification.vanishing,
    ],
    measure=measures.fading_covariance,
    at=grid(point(H=[[2, 1], [1, 3]], S=[[2, -1], [-1, 1]], D="0.5", alpha="0.7"), beta=["1.2", 3]),
    source=Stated(PLACE),
)


def _without(claim: Claim, dropped: sp.Basic, name: str, title: str, **fields: Any) -> Claim:
    given = [each for each in conjuncts(claim.given) if each != dropped]
    source = Added("A hypothesis that the appendix does not display")
    return replace(
        claim,
        id=f"history.control.{name}",
        title=title,
        given=given,
        slips={},
        source=source,
        role=Role.CONTROL,
        **fields,
    )


_LINE = point(H=[[1]], C_0=[[0]], K=[[0]], D=1)
drift = _without(
    covariance,
    NO_DRIFT,
    "drift",
    "The limit law when the remainders δ_t need not average out",
    measure=measures.drifting_moment,
    at=[point(**_LINE, S=[[1]], Q=[[0]], Gamma=[[0]], alpha="0.7", beta=1)],
    finding="The hypothesis T^(−1/2) Σ δ_t → 0 is needed. With no weights and δ_t = t^(−1/2), all "
    "the others hold and the limit law is centred at −2: its second moment is 5, not 1.",
)
alpha_one = _without(
    fast_history,
    alpha < 1,
    "alpha-one",
    "The limit law when α may be 1",
    measure=measures.plain_covariance,
    at=grid(point(H=[[1]], S=[[1]], alpha=1, beta=2), D=[1, 2, "1/4"]),
    finding="The hypothesis α < 1 is needed. At α = 1, with no history and S = H = 1, T times the "
    "variance of the average tends to 2 at D = 1, to 4/3 at D = 2 and to ∞ at D = 1/4, not to 1.",
)
beta_edge = _without(
    covariance,
    beta > 2 * alpha - 1,
    "beta-edge",
    "The limit law when β may equal 2α − 1",
    measure=measures.edge_covariance,
    at=[point(**_LINE, S=[[0]], Q=[[1]], Gamma=[[1]], alpha="0.8", beta="0.6")],
    finding="The inequality β > 2α − 1 must be strict. At α = 0.8 and β = 0.6, a history that "
    "turns on the time scale of the iterates gives the limit 3/4 where the formula gives 1.",
)


slow_approach = Figure(
    "history-slow-approach",
    "Exact moments approach the limit so slowly that no simulation could reach it, while "
    "extrapolation from the same horizons does. Here H = S = Q = D = 1.",
    measures.approach_panels,
)
quantiles = Figure(
    "history-quantiles",
    "Quantiles of the averaged iterate on the objective that is not quadratic, with Laplace noise. "
    "They straighten to those of a normal law as T grows.",
    measures.quantile_panels,
)
