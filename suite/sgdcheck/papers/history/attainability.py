"""With the polynomial gain, the averaged iterate attains the lower bound."""

import sympy as sp

from sgdcheck.claims import Claim, Inferred, Stated
from sgdcheck.grids import grid, point
from sgdcheck.papers.history import attainability_measures as measures
from sgdcheck.papers.history import flatness, limit_law, polynomial_gain
from sgdcheck.papers.history import weight_notation as said
from sgdcheck.papers.history.averaging_notation import scaled_average
from sgdcheck.papers.history.examples_notation import history_is
from sgdcheck.papers.history.notation import C_0, Q, S, T, alpha, s, t
from sgdcheck.papers.history.theorems import ATTAINABILITY
from sgdcheck.papers.history.weight_notation import (
    GAIN,
    POLYNOMIAL,
    WHITE,
    n,
    rho,
)
from sgdtheory.linear.notation import ZERO_MATRIX, ZERO_VECTOR
from sgdtheory.provers.limit_laws import by_theorem
from sgdtheory.provers.solver import by_solver
from sgdtheory.provers.termwise import by_one_term
from sgdtheory.statements import AtMost, TendsInLaw, TendsTo

THEOREM = ATTAINABILITY
PLACE = "Downstream PR limit"

_PEAKS = grid(numbers=[[1, 5, 1], [2, -3, "1/2"]], T=[3], n=[2])
one_term = Claim(
    "history.poly-max.term",
    "One square is at most the sum of all, for any numbers k",
    says=AtMost((said.any_kernel(n) - 1) ** 2, T * said.any_flatness),
    given=[n >= 1, n <= T],
    proof=by_one_term(n),
    measure=measures.any_numbers,
    at=_PEAKS,
    source=Inferred(PLACE),
)
each_weight = Claim(
    "history.poly-max.bound",
    "Each of them, and so the largest, is bounded through the flatness",
    says=AtMost(abs(said.any_kernel(n)) / sp.sqrt(T), 1 / sp.sqrt(T) + sp.sqrt(said.any_flatness)),
    given=one_term.given,
    proof=by_solver,
    rests_on=[one_term],
    measure=measures.any_numbers,
    at=_PEAKS,
    source=Stated(PLACE, "eq:polynomial_flatness_rate+2"),
)
_peak_bound = 1 / sp.sqrt(T) + sp.sqrt(GAIN.flatness)
spread = flatness.from_exact_sums(
    "history.poly-max.limit",
    "That bound vanishes",
    says=TendsTo(_peak_bound, 0, T),
    rests_on=flatness.rate.rests_on,
    measure=measures.peak_bound_limit,
    source=Stated(PLACE, "eq:polynomial_flatness_rate+2"),
)
_MODEL = point(H=[[2, 1], [1, 3]], S=[[2, -1], [-1, 1]], Q=[[1, 2], [2, 4]], D="0.5", a=1)
optimal = Claim(
    "history.poly-pr",
    "The averaged iterate attains the lower bound",
    says=TendsInLaw(scaled_average, limit_law.sandwich(S + Q), T),
    given=[
        *limit_law.MODEL,
        sp.And(*history_is(GAIN.w(t, s), ZERO_VECTOR), GAIN.history, *POLYNOMIAL),
        sp.And(*(each for each in WHITE if each not in limit_law.MODEL)),
        sp.Eq(C_0, ZERO_MATRIX),
        rho > 2 * alpha - 1,
    ],
    proof=by_theorem,
    rests_on=[
        limit_law.for_scalar_weights(
            mean=GAIN.total / T,
            mean_of_squares=GAIN.mean_of_squares,
            factor=sp.S.One,
            largest=sp.sqrt(T) * _peak_bound,
            exponent=rho,
        ),
        polynomial_gain.history_rate,
        flatness.total,
        flatness.in_the_limit,
        each_weight,
        spread,
    ],
    measure=measures.average_covariance,
    at=[point(**_MODEL, alpha="0.7", rho="0.7"), point(**_MODEL, alpha="0.6", rho="0.8")],
    slips={"the running average's 2Q": limit_law.sandwich(S + 2 * Q)},
    source=Inferred(PLACE),
)
