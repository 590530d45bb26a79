"""The cumulative weights of the polynomial gain flatten to 1."""

from functools import partial

import sympy as sp

from sgdcheck import Added, Claim, Figure, Role, Stated, grid
from sgdcheck.papers.history import attainability_measures as measures
from sgdcheck.papers.history import lower_bound_measures, polynomial_gain
from sgdcheck.papers.history import weight_notation as said
from sgdcheck.papers.history.averaging_notation import b, epsilon
from sgdcheck.papers.history.classification import MINKOWSKI
from sgdcheck.papers.history.notation import Q, T, t
from sgdcheck.papers.history.polynomial_gain import GAINS
from sgdcheck.papers.history.theorems import ATTAINABILITY
from sgdcheck.papers.history.weight_notation import (
    FIRST_GAIN,
    GAIN,
    POLYNOMIAL,
    WHITE,
    a,
    delay,
    gamma,
    rho,
)
from sgdtheory import (
    BigO,
    Equal,
    ForAll,
    TendsTo,
    after_rewriting,
    by_matrix_algebra,
    by_minkowski,
    by_multiplying_out,
    by_rates_alone,
    by_recurrence,
)

THEOREM = ATTAINABILITY
PLACE = "Cumulative weights approach one"

RECURSION = [
    ForAll(t, t >= 1, sp.Eq(b(t), (1 - gamma(t)) * b(t - 1) + gamma(t) * epsilon(t))),
    ForAll(t, t >= 1, gamma(t) > 0),
]
_HORIZONS = grid(GAINS[0], Q=[[[1, 2], [2, 4]]], T=[1, 9])

rearranged = Claim(
    "history.abel-2.rearranged",
    "The innovation in terms of the history",
    says=Equal(epsilon(t), b(t) + delay(t) * (b(t) - b(t - 1))),
    given=[*RECURSION, t >= 1],
    proof=by_matrix_algebra,
    measure=measures.last_step,
    at=grid(GAINS[0], t=[1, 9]),
    source=Stated(PLACE, "eq:polynomial_variance_recursion+5"),
)
by_parts = Claim(
    "history.abel-2.sum",
    "Summation by parts",
    says=Equal(said.lag, -delay(T) * b(T) + said.lag_increments),
    given=[*RECURSION, FIRST_GAIN, T >= 1],
    proof=by_matrix_algebra,
    rests_on=[rearranged],
    measure=measures.path_sums,
    at=_HORIZONS,
    source=Stated(PLACE, "eq:polynomial_abel_identity"),
)
lag_rate = Claim(
    "history.poly-flat.minkowski",
    "The summed history keeps close to the summed innovations",
    says=BigO(said.lag_size, T ** (rho - 1), T),
    given=[sp.And(*WHITE), sp.And(GAIN.history, *RECURSION), sp.And(*POLYNOMIAL)],
    proof=by_minkowski,
    rests_on=[MINKOWSKI, by_parts, polynomial_gain.history_rate],
    measure=measures.flatness_growth,
    at=GAINS,
    source=Stated(PLACE, "eq:polynomial_abel_identity+1"),
)
exchange = Claim(
    "history.poly-flat.exchange",
    "The same difference, innovation by innovation",
    says=Equal(said.lag, said.lag_by_source),
    given=[GAIN.history, T >= 1],
    proof=by_matrix_algebra,
    measure=measures.path_sums,
    at=_HORIZONS,
    source=Stated(PLACE, "eq:polynomial_abel_identity+2"),
)
lag_size = Claim(
    "history.poly-flat.variance",
    "Its mean square is the flatness, for any numbers k",
    says=Equal(said.any_lag_size, sp.Trace(Q) * said.any_flatness),
    given=[*WHITE, T >= 1],
    proof=by_matrix_algebra,
    measure=measures.lag_size,
    at=_HORIZONS,
    source=Stated(PLACE, "eq:polynomial_flatness_rate"),
)


def _weight_sum(part: str, title: str, says: Equal, *lemmas: Claim) -> Claim:
    return Claim(
        f"history.poly-flat.{part}",
        title,
        says=says,
        given=[*POLYNOMIAL, T >= 1],
        proof=by_recurrence(T),
        rests_on=lemmas,
        measure=measures.columns,
        at=_HORIZONS,
        source=Added(PLACE),
    )


# These exact sums give the flatness with no auxiliary variables, and its expansion too.
total = _weight_sum(
    "total", "The cumulative weights add up to T", Equal(GAIN.total, T), polynomial_gain.rows
)
overlap = _weight_sum(
    "overlap",
    "Their products with the latest weights follow a recursion",
    Equal(said.weight_overlap, said.overlap(T)),
    polynomial_gain.recursion,
)
squares = _weight_sum(
    "squares",
    "The sum of their squares, exactly",
    Equal(GAIN.squares, sp.Sum(2 * said.overlap(t) - said.variance(t), (t, 1, T))),
    polynomial_gain.recursion,
    overlap,
)
identity = Claim(
    "history.poly-flat.identity",
    "The flatness is what the mean of the squares exceeds 1 by",
    says=Equal(GAIN.flatness, GAIN.mean_of_squares - 1),
    given=total.given,
    proof=after_rewriting(by_multiplying_out),
    rests_on=[total],
    measure=measures.columns,
    at=_HORIZONS,
    source=Stated(PLACE),
)
from_exact_sums = partial(Claim, given=POLYNOMIAL, proof=after_rewriting(by_rates_alone), at=GAINS)
rate = from_exact_sums(
    "history.poly-flat.rate",
    "The cumulative weights flatten",
    says=BigO(GAIN.flatness, T ** (rho - 1), T),
    rests_on=[identity, squares],
    measure=measures.flatness_growth,
    source=Stated(PLACE, "eq:polynomial_flatness_rate"),
)
attained = Claim(
    "history.poly-flat.excess",
    "Γ_T exceeds Q by the flatness, so it is Q[1 + O(T^(ρ−1))]",
    says=Equal(said.cumulative_covariance, (1 + GAIN.flatness) * Q),
    given=[sp.And(*WHITE), GAIN.history, sp.And(*POLYNOMIAL), T >= 1],
    proof=after_rewriting(by_matrix_algebra),
    rests_on=[identity],
    measure=lower_bound_measures.polynomial_weights,
    at=_HORIZONS,
    source=Stated(PLACE, "eq:polynomial_flatness_rate+1"),
)
in_the_limit = from_exact_sums(
    "history.poly-flat.limit",
    "The mean of the squares, which is Γ_T as a multiple of Q, tends to 1",
    says=TendsTo(GAIN.mean_of_squares, 1, T),
    rests_on=[squares],
    measure=measures.mean_of_squares_limit,
    source=Stated(PLACE, "eq:polynomial_flatness_rate+1"),
)
leading_term = from_exact_sums(
    "history.sharper.poly-flat.leading",
    "The constant in the flatness",
    says=TendsTo(GAIN.flatness / T ** (rho - 1), 1 / (2 * a), T),
    rests_on=[total, squares],
    measure=measures.flatness_constant,
    source=Added(PLACE),
    role=Role.SHARPER,
    finding="The rate of the flatness is exact, and slow: Φ_T = T^(ρ−1)/(2a) + "
    "ρ(3−2ρ)/(4a²(2ρ−1)) T^(2ρ−2) + o(T^(2ρ−2)). At a = 1 and ρ = 3/4, Γ_T is still 11% above Q "
    "at T = 1,000.",
)
second_term = from_exact_sums(
    "history.sharper.poly-flat.second",
    "The next term of the flatness",
    says=TendsTo(
        (GAIN.flatness - T ** (rho - 1) / (2 * a)) / T ** (2 * rho - 2),
        rho * (3 - 2 * rho) / (4 * a**2 * (2 * rho - 1)),
        T,
    ),
    rests_on=rate.rests_on,
    measure=measures.flatness_correction,
    source=Added(PLACE),
    role=Role.SHARPER,
)

flattening = Figure(
    "history-flatness",
    "With the gain t^−ρ the cumulative weights flatten to 1, more slowly as ρ nears 1. Those of "
    "the running average keep their shape, and their flatness tends to 1.",
    measures.flatness_panels,
)
