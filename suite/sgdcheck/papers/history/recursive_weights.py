"""The weights of the recursive average, their products, and what is left of its start."""

import sympy as sp

from sgdcheck import Claim, Guessed, Stated, grid, point
from sgdcheck.papers.history import weight_measures as measures
from sgdcheck.papers.history.examples_notation import EARLY_RATE, LARGE_GAIN, c
from sgdcheck.papers.history.notation import T, s, t
from sgdcheck.papers.history.theorems import EXAMPLES
from sgdtheory import (
    BigO,
    Equal,
    Largest,
    Recursion,
    TendsTo,
    by_induction,
    by_rates,
    by_rates_alone,
    integers,
    reals,
    sequences,
)
from sgdtheory.histories import retained, weight

THEOREM = EXAMPLES
PLACE = "Recursive representation and product estimates"

(j, m), (b, b_0), (innovation,) = integers("j m"), reals("b b_0"), sequences("varepsilon")
average = Recursion(sp.Lambda((j, b), (1 - c / j) * b + c / j * innovation(j)), 0, b_0, t)
start_sum = sp.Sum(retained(t, 0), (t, 1, T)) / sp.sqrt(T)

_PAST_THE_ZEROS = [LARGE_GAIN, m > 2 * c + 1]
_GAINS = grid(c=["0.51", "2.5", "7.5"])
_LATE = [point(c="0.51", m=3), point(c=2, m=6)]

representation = Claim(
    "history.rec-w",
    "Each coordinate of the recursive average, unrolled",
    says=Equal(average, sp.Sum(weight(t, s) * innovation(s), (s, 1, t)) + retained(t, 0) * b_0),
    given=[t >= 0],
    proof=by_induction,
    at=grid(c=["0.51", 2, "7.5"], t=[1, 5], b_0=[3]),
    source=Guessed(PLACE),
)
logarithm = Claim(
    "history.rec-prod.log",
    "The logarithm of a product, uniformly in s",
    says=BigO(Largest(s * (sp.log(retained(t, s)) + c * sp.log(t / s)), (s, m, t)), 1, t),
    given=_PAST_THE_ZEROS,
    proof=by_rates_alone,
    measure=measures.logarithm_error,
    at=_LATE,
    source=Stated(PLACE, "app:examples+3"),
)
product = Claim(
    "history.rec-prod.product",
    "A product is (s/t)^c, with a relative error of order 1/s",
    says=BigO(Largest(s * (retained(t, s) * (t / s) ** c - 1), (s, m, t)), 1, t),
    given=_PAST_THE_ZEROS,
    proof=by_rates_alone,
    measure=measures.product_error,
    at=_LATE,
    source=Stated(PLACE, "eq:recursive_product_asymptotics"),
)
weight_bound = Claim(
    "history.rec-prod.weight",
    "One bound for all the weights, the early ones too",
    says=BigO(Largest(s ** (1 - c) * weight(t, s), (s, 1, t)), t**-c, t),
    given=[LARGE_GAIN],
    proof=by_rates_alone,
    measure=measures.scaled_weight,
    at=_GAINS,
    source=Stated(PLACE, "eq:recursive_product_asymptotics"),
)
start_left = Claim(
    "history.rec-delta.size",
    "δ_t, as a multiple of b_0",
    says=BigO(retained(t, 0), t**-c, t),
    given=[LARGE_GAIN],
    proof=by_rates,
    measure=measures.start_left,
    at=_GAINS,
    source=Stated(PLACE),
)
start_rate = Claim(
    "history.rec-delta.sum",
    "Its normalised sum, in three cases",
    says=BigO(start_sum, EARLY_RATE, T),
    given=[LARGE_GAIN],
    proof=by_rates,
    measure=measures.start_sum_rate,
    at=_GAINS,
    source=Stated(PLACE, "eq:recursive_product_asymptotics+1"),
)
no_drift = Claim(
    "history.rec-delta.limit",
    "The start leaves no drift",
    says=TendsTo(start_sum**2, 0, T),
    given=[LARGE_GAIN],
    proof=by_rates,
    measure=measures.start_sum_squared,
    at=_GAINS,
    source=Stated(PLACE),
)
