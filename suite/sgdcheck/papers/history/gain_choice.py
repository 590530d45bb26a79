"""The gain that is best for one step is not the best for the average of the iterates."""

import sympy as sp

from sgdcheck import Cited, Claim, Stated, grid, point
from sgdcheck.papers.history.examples_notation import CUMULATIVE, LARGE_GAIN, SINGLE_STEP, c
from sgdcheck.papers.history.limit_law import sandwich
from sgdcheck.papers.history.notation import H, Q, S
from sgdcheck.papers.history.theorems import EXAMPLES
from sgdtheory import (
    ZERO_MATRIX,
    Above,
    AtMost,
    Below,
    Equal,
    Goal,
    PositiveDefinite,
    PositiveSemidefinite,
    Prover,
    after_showing,
    by_inequalities,
    by_matrix_algebra,
    by_solver,
    reals,
)

THEOREM = EXAMPLES
PLACE = "Evaluation of the covariance integrals"

(larger,) = reals("c'")
TWO_GAINS = [LARGE_GAIN, larger > c]
_PAIRS = [point(**{"c": a, "c'": b}) for a, b in (("0.51", 1), (1, "1.000000001"), (2, "7.5"))]
_HESSIANS = [[[2, 1], [1, 3]], [["0.2", "0.1"], ["0.1", "0.3"]]]
_MATRICES = grid(*_PAIRS, H=_HESSIANS, S=[[[2, -1], [-1, 1]]], Q=[[[1, 2], [2, 4]]])


def _covariance(gain: sp.Symbol) -> sp.MatrixExpr:
    return sandwich(S + CUMULATIVE.subs(c, gain) * Q)


def _split_trace(gain: sp.Symbol) -> tuple[Goal, Prover]:
    parts = sp.Trace(sandwich(S)) + CUMULATIVE.subs(c, gain) * sp.Trace(sandwich(Q))
    split = Equal(sp.Trace(_covariance(gain)), parts)
    return Goal(split, (2 * gain > 1, PositiveDefinite(H))), by_matrix_algebra


decreasing = Claim(
    "history.gain.cumulative",
    "A larger gain lowers the cumulative constant",
    says=Below(CUMULATIVE.subs(c, larger), CUMULATIVE),
    given=TWO_GAINS,
    proof=by_inequalities,
    at=_PAIRS,
    source=Stated(PLACE),
)
least = Claim(
    "history.gain.single-step",
    "The single-step constant is least at c = 1 alone",
    says=Above(SINGLE_STEP, SINGLE_STEP.subs(c, 1)),
    given=[LARGE_GAIN, sp.Ne(c, 1)],
    proof=by_inequalities,
    at=grid(c=["0.51", "1.000000001", 2, "7.5"]),
    source=Stated(PLACE),
)
ordered = Claim(
    "history.gain.order",
    "A larger gain lowers the limit covariance",
    says=AtMost(_covariance(larger), _covariance(c)),
    given=[*TWO_GAINS, PositiveDefinite(H), PositiveSemidefinite(S), PositiveSemidefinite(Q)],
    proof=by_matrix_algebra,
    at=_MATRICES,
    source=Stated(PLACE),
)
INERTIA = Cited(
    "Sylvester's law of inertia",
    "Horn and Johnson, Matrix Analysis (2013)",
    Above(sp.Trace(sandwich(Q)), 0),
    [PositiveDefinite(H), PositiveSemidefinite(Q), sp.Ne(Q, ZERO_MATRIX)],
)
trace = Claim(
    "history.gain.trace",
    "It lowers the trace strictly, unless Q = 0",
    says=Below(sp.Trace(_covariance(larger)), sp.Trace(_covariance(c))),
    given=[*ordered.given, sp.Ne(Q, ZERO_MATRIX)],
    proof=after_showing(_split_trace(c), _split_trace(larger), finish=by_solver),
    rests_on=[INERTIA],
    at=_MATRICES,
    source=Stated(PLACE),
)
