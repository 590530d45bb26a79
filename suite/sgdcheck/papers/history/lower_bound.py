"""Weights whose rows add up to one leave at least the covariance of a single innovation."""

import sympy as sp

from sgdcheck import Added, Claim, Inferred, Role, Stated, grid, point
from sgdcheck.papers.history import attainability_measures
from sgdcheck.papers.history import lower_bound_measures as measures
from sgdcheck.papers.history.averaging_notation import Gamma, b, epsilon, weight
from sgdcheck.papers.history.limit_law import sandwich
from sgdcheck.papers.history.notation import HALF, H, Q, S, T, s, t
from sgdcheck.papers.history.theorems import LOWER_BOUND
from sgdcheck.papers.history.weight_notation import (
    ANY,
    WHITE,
    cumulative_covariance,
    matrix_flatness,
    sum_by_rows,
)
from sgdtheory import (
    IDENTITY,
    ZERO_MATRIX,
    AtLeast,
    Equal,
    ForAll,
    Holds,
    MatrixSum,
    PositiveDefinite,
    PositiveSemidefinite,
    TendsTo,
    after_rewriting,
    by_closedness,
    by_continuity,
    by_matrix_algebra,
    by_multiplying_out,
    by_recurrence,
    by_solver,
    histories,
    reals,
)

THEOREM = LOWER_BOUND
PLACE = "Proof of the lower bound"

ROW_SUMS = ForAll(t, t >= 1, sp.Eq(ANY.row_sum, 1))
NORMALISED = [*WHITE, ANY.history, ROW_SUMS]
excess = cumulative_covariance - Q

_SINGULAR = [[1, 2], [2, 4]]
_TABLES = grid(Q=[[[2, 1], [1, 3]], _SINGULAR], T=[1, 7])
_FLAT = [point(Q=_SINGULAR, a=1, rho="0.75")]

covariance = Claim(
    "history.lb-id.covariance",
    "The cumulative covariance, for any scalar weights",
    says=Equal(cumulative_covariance, ANY.mean_of_squares * Q),
    given=[*WHITE, ANY.history, T >= 1],
    proof=by_matrix_algebra,
    measure=measures.random_weights,
    at=_TABLES,
    source=Stated(PLACE, "app:lower_bound+1"),
)
exchange = Claim(
    "history.lb-id.exchange",
    "The weights, added by columns and by rows",
    says=Equal(ANY.total, sum_by_rows),
    given=[T >= 1],
    proof=by_recurrence(T),
    measure=measures.random_weights,
    at=_TABLES[:2],
    source=Stated(PLACE, "app:lower_bound+2"),
)
total = Claim(
    "history.lb-id.total",
    "The cumulative weights add up to T",
    says=Equal(ANY.total, T),
    given=[ROW_SUMS, T >= 1],
    proof=after_rewriting(by_multiplying_out),
    rests_on=[exchange],
    measure=measures.random_weights,
    at=_TABLES[:2],
    source=Stated(PLACE, "app:lower_bound+2"),
)
flatness = Claim(
    "history.lb-id.flatness",
    "So the mean of their squares exceeds 1 by their distance from 1",
    says=Equal(ANY.flatness, ANY.mean_of_squares - 1),
    given=total.given,
    proof=after_rewriting(by_multiplying_out),
    rests_on=[total],
    measure=measures.random_weights,
    at=_TABLES[:2],
    source=Stated(PLACE, "app:lower_bound+3"),
)
identity = Claim(
    "history.lb-id.identity",
    "The excess of the cumulative covariance over Q",
    says=Equal(excess, ANY.flatness * Q),
    given=[*NORMALISED, T >= 1],
    proof=after_rewriting(by_matrix_algebra),
    rests_on=[covariance, flatness],
    measure=measures.random_weights,
    at=_TABLES,
    source=Inferred(PLACE),
)
sufficient = Claim(
    "history.lb-iff.sufficient",
    "Flat weights attain the bound",
    says=TendsTo(excess, ZERO_MATRIX, T),
    given=[*NORMALISED, Holds(TendsTo(ANY.flatness, 0, T))],
    proof=by_continuity,
    rests_on=[identity],
    measure=measures.excess_limit,
    at=_FLAT,
    source=Inferred(PLACE),
)
traces = Claim(
    "history.lb-iff.trace",
    "The flatness from the trace of the excess, when Q is not zero",
    says=Equal(ANY.flatness, sp.Trace(excess) / sp.Trace(Q)),
    given=[*identity.given, sp.Trace(Q) > 0],
    proof=after_rewriting(by_matrix_algebra),
    rests_on=[identity],
    measure=measures.random_weights,
    at=_TABLES,
    source=Stated(PLACE, "app:lower_bound+4"),
)
necessary = Claim(
    "history.lb-iff.necessary",
    "Only flat weights attain the bound, when Q is not zero",
    says=TendsTo(ANY.flatness, 0, T),
    given=[*NORMALISED, sp.Trace(Q) > 0, Holds(sufficient.says)],
    proof=by_continuity,
    rests_on=[traces],
    measure=attainability_measures.flatness_limit,
    at=_FLAT,
    source=Inferred(PLACE),
)
at_least = Claim(
    "history.lb-psd.finite",
    "The cumulative covariance is at least Q",
    says=AtLeast(excess, ZERO_MATRIX),
    given=identity.given,
    proof=after_rewriting(by_matrix_algebra),
    rests_on=[identity],
    measure=measures.random_weights,
    at=_TABLES,
    source=Inferred(PLACE),
)
_CONVERGENT = [*NORMALISED, Holds(TendsTo(cumulative_covariance, Gamma, T))]
_RECURSIVE = grid(
    point(H=[[2, 1], [1, 1]], S=_SINGULAR), Q=[[[2, 1], [1, 3]], _SINGULAR], a=[1, 20]
)
in_the_limit = Claim(
    "history.lb-psd.limit",
    "So is its limit",
    says=AtLeast(Gamma - Q, ZERO_MATRIX),
    given=_CONVERGENT,
    proof=by_closedness(T),
    rests_on=[at_least],
    measure=measures.limit_covariance,
    at=_RECURSIVE,
    source=Stated(PLACE),
)
downstream = Claim(
    "history.lb-psd.average",
    "The lower bound on the covariance of the averaged iterate",
    says=AtLeast(sandwich(S + Gamma), sandwich(S + Q)),
    given=[*_CONVERGENT, PositiveDefinite(H), PositiveSemidefinite(S)],
    proof=by_matrix_algebra,
    rests_on=[in_the_limit],
    measure=measures.limit_covariance,
    at=_RECURSIVE,
    source=Inferred(PLACE),
)

(c,) = reals("c")
row_sums = Claim(
    "history.control.row-sums",
    "The lower bound for the gain c/t, whose rows do not add up to one",
    says=AtLeast(sp.Sum(histories.total_weight(T, s) ** 2, (s, 1, T)) / T, 1),
    given=[c > HALF, T >= 1],
    proof=by_solver,
    at=[point(c="0.51", T=1)],
    source=Added("A hypothesis that the appendix does not display"),
    role=Role.CONTROL,
    finding="The rows of weights must add up to one. Those of the gain c/t do not, and at c = 0.51 "
    "its Γ₁ is 0.2601 Q, which is below Q.",
)
matrix_bound = Claim(
    "history.sharper.matrix-bound",
    "The same identity for matrix weights whose rows add up to I",
    says=Equal(excess, matrix_flatness),
    given=[
        *WHITE,
        ForAll(t, t >= 1, sp.Eq(b(t), MatrixSum(weight(t, s) * epsilon(s), (s, 1, t)))),
        ForAll(t, t >= 1, sp.Eq(MatrixSum(weight(t, s), (s, 1, t)), IDENTITY)),
        T >= 1,
    ],
    proof=by_matrix_algebra,
    measure=measures.random_matrix_weights,
    at=_TABLES,
    source=Added(PLACE),
    role=Role.SHARPER,
    finding="The lower bound does not need scalar weights. For matrix weights whose rows add up to "
    "I, Γ_T − Q is the mean of (K − I) Q (K − I)ᵀ, and so is positive semidefinite.",
)
