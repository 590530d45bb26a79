"""The running average of the innovations, whose weights have exact sums at every T."""

import sympy as sp

from sgdcheck import Added, Claim, Inferred, Stated, grid, point
from sgdcheck.papers.history import limit_law, moment_measures, weight_measures
from sgdcheck.papers.history.averaging_notation import b, scaled_average
from sgdcheck.papers.history.notation import C_0, Q, S, T, t
from sgdcheck.papers.history.scalar_weights import ScalarHistory, limit_law_at
from sgdcheck.papers.history.theorems import EXAMPLES
from sgdcheck.papers.history.weight_notation import WHITE, ScalarWeights
from sgdtheory import (
    Equal,
    MatrixMean,
    TendsInLaw,
    TendsTo,
    by_induction,
    by_matrix_algebra,
    by_rates,
    integers,
)

THEOREM = EXAMPLES
PLACE = "Running average"

(u,) = integers("u")
_WEIGHTS = ScalarWeights(lambda time, _: 1 / time)
_HISTORY = ScalarHistory(_WEIGHTS)
k, totals, squares = _WEIGHTS.k, _WEIGHTS.total, _WEIGHTS.squares
_HORIZONS = grid(T=[1, 2, 10])

variance = Claim(
    "history.run-id.variance",
    "The covariance of the running average",
    says=Equal(MatrixMean(b(t) * b(t).T), Q / t),
    given=[*WHITE, _WEIGHTS.history, t >= 1],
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
    says=TendsTo(_WEIGHTS.largest / sp.sqrt(T), 0, T),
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
    given=_HISTORY.model,
    proof=_HISTORY.by_limit_law(_HISTORY.size),
    rests_on=[limit_law_at(factor=2, exponent=1), total, total_square, spread],
    measure=moment_measures.average_covariance,
    at=grid(_MODEL, D=["0.5"], alpha=["0.6"]),
    slips={
        "C₀ not transposed": limit_law.sandwich(S + 2 * Q + 2 * C_0),
        "no cross terms": limit_law.sandwich(S + 2 * Q),
        "one cross term": limit_law.sandwich(S + 2 * Q + C_0),
        "independent errors": limit_law.sandwich(_MIDDLE - Q),
    },
    source=Inferred(PLACE),
)
