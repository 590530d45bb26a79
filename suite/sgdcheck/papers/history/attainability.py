"""With the polynomial gain, the averaged iterate attains the lower bound."""

import sympy as sp

from sgdcheck import Claim, Inferred, Stated, grid, point
from sgdcheck.papers.history import attainability_measures as measures
from sgdcheck.papers.history import flatness, limit_law, polynomial_gain
from sgdcheck.papers.history.averaging_notation import scaled_average
from sgdcheck.papers.history.notation import C_0, Q, S, T, alpha
from sgdcheck.papers.history.scalar_weights import ScalarHistory, limit_law_at
from sgdcheck.papers.history.theorems import ATTAINABILITY
from sgdcheck.papers.history.weight_notation import GAIN, POLYNOMIAL, n, rho
from sgdtheory import (
    ZERO_MATRIX,
    AtMost,
    Goal,
    TendsInLaw,
    TendsTo,
    after_rewriting,
    after_showing,
    by_each_term,
    by_one_term,
    by_rates_alone,
    by_solver,
    by_squeezing,
)

THEOREM = ATTAINABILITY
PLACE = "Downstream PR limit"

_ONE_TERM = Goal(AtMost((GAIN.k(T, n) - 1) ** 2, T * GAIN.flatness), (n >= 1, n <= T))
peak = Claim(
    "history.poly-max.bound",
    "The largest cumulative weight is bounded through the flatness",
    says=AtMost(GAIN.largest / sp.sqrt(T), 1 / sp.sqrt(T) + sp.sqrt(GAIN.flatness)),
    given=[T >= 1],
    proof=by_each_term(n, after_showing((_ONE_TERM, by_one_term(n)), finish=by_solver)),
    measure=measures.columns,
    at=grid(polynomial_gain.GAINS[1], T=[1, 2, 9]),
    source=Stated(PLACE, "eq:polynomial_flatness_rate+2"),
)
spread = flatness.from_exact_sums(
    "history.poly-max.limit",
    "No innovation dominates",
    says=TendsTo(GAIN.largest / sp.sqrt(T), 0, T),
    proof=by_squeezing(after_rewriting(by_rates_alone)),
    rests_on=[peak, *flatness.rate.rests_on],
    measure=measures.peak_limit,
    source=Stated(PLACE, "eq:polynomial_flatness_rate+2"),
)
_HISTORY = ScalarHistory(GAIN)
_MODEL = point(H=[[2, 1], [1, 3]], S=[[2, -1], [-1, 1]], Q=[[1, 2], [2, 4]], D="0.5", a=1)
optimal = Claim(
    "history.poly-pr",
    "The averaged iterate attains the lower bound",
    says=TendsInLaw(scaled_average, limit_law.sandwich(S + Q), T),
    given=[
        *_HISTORY.model,
        sp.And(*POLYNOMIAL),
        sp.Eq(C_0, ZERO_MATRIX),
        rho > 2 * alpha - 1,
    ],
    proof=_HISTORY.by_limit_law(_HISTORY.size),
    rests_on=[
        limit_law_at(factor=1, exponent=rho),
        polynomial_gain.recursion,
        flatness.total,
        flatness.in_the_limit,
        spread,
    ],
    measure=measures.average_covariance,
    at=[point(**_MODEL, alpha="0.7", rho="0.7"), point(**_MODEL, alpha="0.6", rho="0.8")],
    slips={"the running average's 2Q": limit_law.sandwich(S + 2 * Q)},
    source=Inferred(PLACE),
)
