"""The average's two limit laws, assembled from their steps and tested on real runs."""

import sympy as sp

from sgdcheck import Cited, Claim, Figure, Stated, grid
from sgdcheck.papers.score import (
    average,
    covariances,
    descent,
    descent_measures,
    limit_measures,
    localisation,
    noise,
    preparation,
    strongly_convex,
    theorems,
)
from sgdcheck.papers.score import averaging_kernel as kernel
from sgdcheck.papers.score.average import PLACE, sandwich, scaled_average
from sgdcheck.papers.score.linearisation import (
    ASSUMPTIONS,
    LAW_POINTS,
    SLOW,
    SLUTSKY,
    STABLE,
)
from sgdcheck.papers.score.notation import L, T, alpha, rho, sigma, t
from sgdtheory import AtMost, BigO, ForAll, Norm, TendsInLaw, by_gram, by_rates, define, sequences

THEOREM = theorems.AVERAGE

slow_law = Claim(
    "score.normal.average-sub",
    "The average is asymptotically Gaussian when α < 1",
    says=TendsInLaw(scaled_average, sandwich, T),
    given=[ASSUMPTIONS, *SLOW],
    proof=SLUTSKY,
    rests_on=[average.representation, average.covariance, preparation.martingale_limit],
    measure=limit_measures.average,
    at=LAW_POINTS["slow"],
    source=Stated(PLACE),
)
_distance = Norm(descent.e)
noise_bound = Claim(
    "score.kernel.noise-step",
    "Smoothness turns the relative variance bound into one by the error",
    says=AtMost(descent.noise_variance, sigma**2 + rho * L**2 * _distance**2),
    given=[*descent.NOISE, Norm(descent.g) <= L * _distance, rho >= 0],
    proof=by_gram,
    rests_on=[noise.second_moment],
    measure=descent_measures.noise_at_point,
    at=strongly_convex.single_step.at,
    source=Stated(PLACE),
)
_noise = define(r"\mathbb E\lVert \xi_{#1}\rVert^2", (t,), sequences("n")[0](t))(t)
bounded_noise = Claim(
    "score.kernel.noise",
    "The noise's mean square stays bounded",
    says=BigO(_noise, 1, t),
    given=[
        strongly_convex.MODEL,
        *strongly_convex.CONSTANTS,
        strongly_convex.SQUARES,
        ForAll(t, t >= 1, _noise >= 0),
        sp.Eq(alpha, 1),
    ],
    proof=by_rates,
    rests_on=[
        strongly_convex.recursion,
        noise_bound,
        descent.in_expectation(
            noise_bound,
            strongly_convex.MODEL,
            {descent.noise_variance: _noise, _distance**2: descent.u(t)},
        ),
    ],
    measure=descent_measures.noise_exponent,
    at=grid(strongly_convex.REGRESSION, c=[3], gamma=[2], alpha=[1]),
    source=Stated(PLACE),
)
noise_sum = Claim(
    "score.normal.noises-one",
    "The scaled average is −Σ K_c(s/T) ξ_s / √T, up to a term that vanishes in probability",
    says=None,
    given=[ASSUMPTIONS, *STABLE],
    proof=Cited(
        "Orthogonality of martingale differences, and Markov's inequality",
        "Williams, Probability with Martingales (1991)",
    ),
    rests_on=[
        kernel.representation,
        kernel.initial,
        kernel.nonlinear,
        kernel.mean_square_limit,
        bounded_noise,
        kernel.largest,
        localisation.critical_remainder,
        localisation.rare_exits,
    ],
    source=Stated(PLACE, "eq:kernel_l2+1"),
)
critical_law = Claim(
    "score.normal.average-one",
    "The average is asymptotically Gaussian at α = 1, with covariance ∫ K S Kᵀ",
    says=TendsInLaw(scaled_average, covariances.average_covariance(), T),
    given=[ASSUMPTIONS, *STABLE],
    proof=SLUTSKY,
    rests_on=[
        noise_sum,
        kernel.largest,
        kernel.squares,
        kernel.covariance,
        covariances.average,
        preparation.martingale_limit,
    ],
    measure=limit_measures.average,
    at=LAW_POINTS["critical"],
    source=Stated(PLACE),
)

approach = Figure(
    "score-average-approach",
    "The average's scaled covariance against its extrapolated limit. At α = 0.9 it is still far "
    "from the limit at the longest horizon.",
    lambda: limit_measures.approach_panels("average"),
)
