"""The last iterate's two limit laws, assembled from their steps and tested on real runs."""

import sympy as sp

from sgdcheck import Claim, Figure, Stated
from sgdcheck.papers.score import covariances, limit_measures, localisation, preparation, theorems
from sgdcheck.papers.score import last_iterate as steps
from sgdcheck.papers.score import last_iterate_critical as critical
from sgdcheck.papers.score.linearisation import (
    ASSUMPTIONS,
    LAW_POINTS,
    SLOW,
    SLUTSKY,
    STABLE,
    e,
)
from sgdcheck.papers.score.notation import H, S, alpha, c, t
from sgdtheory import IDENTITY, Lyapunov, TendsInLaw

THEOREM = theorems.LAST_ITERATE

slow_law = Claim(
    "score.normal.last-sub",
    "The last iterate is asymptotically Gaussian when α < 1",
    says=TendsInLaw(t ** (alpha / 2) * e(t), Lyapunov(H, c * S), t),
    given=[ASSUMPTIONS, *SLOW],
    proof=SLUTSKY,
    rests_on=[
        steps.representation,
        localisation.rare_exits,
        preparation.martingale_limit,
        covariances.unique,
        steps.start,
        localisation.slow_remainder,
        preparation.exponential_decay,
        steps.remainder,
        steps.largest,
        steps.squares,
        steps.covariance,
        covariances.slow_equation,
    ],
    measure=limit_measures.last_iterate,
    at=LAW_POINTS["slow"],
    source=Stated(steps.PLACE),
)
critical_law = Claim(
    "score.normal.last-one",
    "The last iterate is asymptotically Gaussian at α = 1",
    says=TendsInLaw(sp.sqrt(t) * e(t), Lyapunov(c * H - IDENTITY / 2, c**2 * S), t),
    given=[ASSUMPTIONS, *STABLE],
    proof=SLUTSKY,
    rests_on=[
        steps.representation,
        localisation.rare_exits,
        preparation.martingale_limit,
        covariances.unique,
        critical.start,
        localisation.critical_remainder,
        critical.remainder,
        critical.largest,
        critical.tail,
        critical.covariance,
        covariances.critical_solution,
    ],
    measure=limit_measures.last_iterate,
    at=LAW_POINTS["critical"],
    source=Stated(steps.PLACE),
)

approach = Figure(
    "score-last-iterate-approach",
    "The last iterate's scaled covariance approaches its limit slowly when α is near 1, or ch near "
    "½. So simulations are compared with exact moments at the same T, and those are extrapolated.",
    lambda: limit_measures.approach_panels("last"),
)
