"""The average's two limit laws, assembled from their steps and tested on real runs."""

from sgdcheck.claims import Cited, Claim, Stated
from sgdcheck.papers.score import (
    average,
    covariances,
    limit_measures,
    localisation,
    preparation,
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
from sgdcheck.papers.score.notation import T
from sgdcheck.plots import Figure
from sgdtheory.statements import TendsInLaw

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
        kernel.bounded_noise,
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
