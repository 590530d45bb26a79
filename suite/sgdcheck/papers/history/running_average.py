"""The running average of the innovations, whose weights have exact sums at every T."""

import sympy as sp

from sgdcheck.claims import Added, Claim, Stated
from sgdcheck.grids import grid, point
from sgdcheck.papers.history import limit_law, moment_measures, one_step, weight_measures
from sgdcheck.papers.history.averaging_notation import scaled_average
from sgdcheck.papers.history.examples_notation import history_is
from sgdcheck.papers.history.notation import C_0, Q, S, T, s, t
from sgdcheck.papers.history.theorems import EXAMPLES
from sgdtheory.linear.notation import ZERO_VECTOR, MatrixMean, MatrixSum
from sgdtheory.notation import Largest, define
from sgdtheory.provers.asymptotics import by_rates
from sgdtheory.provers.induction import by_induction
from sgdtheory.provers.limit_laws import by_theorem
from sgdtheory.provers.matrices import by_matrix_algebra
from sgdtheory.statements import Equal, TendsInLaw, TendsTo
from sgdtheory.symbols import integers

THEOREM = EXAMPLES
PLACE = "Running average"

(u,) = integers("u")
k = define("k_{#1,#2}", (T, s), sp.Sum(1 / t, (t, s, T)))
b = MatrixSum(one_step.epsilon(s), (s, 1, t)) / t
totals, squares = sp.Sum(k(T, s), (s, 1, T)), sp.Sum(k(T, s) ** 2, (s, 1, T))
largest = Largest(k(T, s), (s, 1, T))
_HORIZONS = grid(T=[1, 2, 10])

variance = Claim(
    "history.run-id.variance",
    "The covariance of the running average",
    says=Equal(MatrixMean(b * b.T), Q / t),
    given=one_step.INNOVATIONS,
    proof=by_matrix_algebra,
    measure=moment_measures.history_moment,
    at=grid(Q=[[[2, 1], [1, 3]], [[1, 2], [2, 4]]], t=[1, 7]),
    source=Stated(PLACE),
)
total = Claim(
    "history.run-id.sum",
    "The total weights add up to T",
    says=Equal(totals, T),
    given=[T >= 1],
    proof=by_induction,
    at=_HORIZONS,
    source=Stated(PLACE, "app:examples+1"),
)
pairs = Claim(
    "history.run-id.pairs",
    "Two times t and u share min(t, u) innovations",
    says=Equal(squares, sp.Sum(sp.Min(t, u) / (t * u), (u, 1, T), (t, 1, T))),
    given=[T >= 1],
    proof=by_induction,
    at=_HORIZONS,
    source=Stated(PLACE, "app:examples+2"),
)
total_square = Claim(
    "history.run-id.squares",
    "The sum of their squares",
    says=Equal(squares, 2 * T - sp.harmonic(T)),
    given=[T >= 1],
    proof=by_induction,
    at=_HORIZONS,
    source=Stated(PLACE, "app:examples+2"),
)
cross_factor = Claim(
    "history.run-id.cross",
    "Cov(Σ ξ_{t+1}, Σ b_t)/T as a multiple of C₀: the update never meets ξ_1",
    says=Equal((totals - k(T, 1)) / T, 1 - sp.harmonic(T) / T),
    given=[T >= 1],
    proof=by_induction,
    measure=moment_measures.cross_factor,
    at=_HORIZONS,
    slips={"ξ_t in the update": sp.S.One},
    source=Added(PLACE),
)
spread = Claim(
    "history.run-pr.spread",
    "No innovation dominates",
    says=TendsTo(largest / sp.sqrt(T), 0, T),
    proof=by_rates,
    measure=weight_measures.spread,
    source=Stated(PLACE),
)

_MIDDLE = S + 2 * Q + C_0 + C_0.T
_MODEL = point(H=[[2, 1], [1, 3]], S=[[2, 0], [0, 1]], Q=[[1, 2], [2, 4]], C_0=[[1, 2], [0, 0]])
covariance = Claim(
    "history.run-pr.covariance",
    "The limit law under the running average",
    says=TendsInLaw(scaled_average, limit_law.sandwich(_MIDDLE), T),
    given=[*limit_law.MODEL, *history_is(1 / t, ZERO_VECTOR)],
    proof=by_theorem,
    rests_on=[
        limit_law.for_scalar_weights(
            mean=totals / T,
            mean_of_squares=squares / T,
            factor=sp.Integer(2),
            largest=largest,
            variance=1 / t,
        ),
        variance,
        total,
        total_square,
        spread,
    ],
    measure=moment_measures.average_covariance,
    at=grid(_MODEL, D=["0.5"], alpha=["0.6"]),
    slips={
        "C₀ not transposed": limit_law.sandwich(S + 2 * Q + 2 * C_0),
        "no cross terms": limit_law.sandwich(S + 2 * Q),
        "one cross term": limit_law.sandwich(S + 2 * Q + C_0),
        "independent errors": limit_law.sandwich(_MIDDLE - Q),
    },
    source=Stated(PLACE),
)
