"""The last iterate's two limit laws, assembled from their steps and tested on real runs."""

import sympy as sp

from sgdcheck.claims import Claim, Stated
from sgdcheck.papers.score import last_iterate as steps
from sgdcheck.papers.score import limit_measures, localisation, preparation, theorems
from sgdcheck.papers.score.linearisation import (
    ASSUMPTIONS,
    CURVATURE,
    LAW_POINTS,
    SLOW_STEPS,
    SLUTSKY,
    e,
    h,
)
from sgdcheck.papers.score.notation import HALF, H, S, alpha, c, t
from sgdcheck.plots import Figure
from sgdtheory.linear.notation import IDENTITY, Lyapunov
from sgdtheory.statements import TendsInLaw

THEOREM = theorems.LAST_ITERATE

_COMMON = [steps.representation, localisation.rare_exits, preparation.martingale_limit]

slow_law = Claim(
    "score.normal.last-sub",
    "The last iterate is asymptotically Gaussian when α < 1",
    says=TendsInLaw(t ** (alpha / 2) * e(t), Lyapunov(H, c * S), t),
    given=[ASSUMPTIONS, SLOW_STEPS, *CURVATURE],
    proof=SLUTSKY,
    rests_on=[
        *_COMMON,
        steps.slow_start,
        localisation.slow_remainder,
        steps.slow_remainder,
        steps.latest_is_largest,
        steps.slow_largest,
        steps.slow_squares,
        steps.slow_covariance,
    ],
    measure=limit_measures.last_iterate(normal=True),
    at=LAW_POINTS["slow"],
    slips={"as if H and S commuted": c * H**-1 * S / 2},
    source=Stated(steps.PLACE),
)
critical_law = Claim(
    "score.normal.last-one",
    "The last iterate is asymptotically Gaussian at α = 1",
    says=TendsInLaw(sp.sqrt(t) * e(t), Lyapunov(c * H - IDENTITY / 2, c**2 * S), t),
    given=[ASSUMPTIONS, *CURVATURE, c * h > HALF],
    proof=SLUTSKY,
    rests_on=[
        *_COMMON,
        steps.critical_start,
        localisation.critical_remainder,
        steps.critical_remainder,
        steps.critical_weight,
        steps.critical_tail,
        steps.critical_covariance,
    ],
    measure=limit_measures.last_iterate(normal=True),
    at=LAW_POINTS["critical"],
    slips={"the limit for α < 1": Lyapunov(H, c * S)},
    source=Stated(steps.PLACE),
)

approach = Figure(
    "score-last-iterate-approach",
    "The last iterate's scaled covariance approaches its limit slowly when α is near 1, or ch near "
    "½. So simulations are compared with exact moments at the same T, and those are extrapolated.",
    lambda: [
        limit_measures.approach_panel("α = 0.9", "last", {**LAW_POINTS["slow"][0], "alpha": "0.9"}),
        limit_measures.approach_panel("α = 1, ch = 0.6", "last", LAW_POINTS["critical"][0]),
    ],
)
