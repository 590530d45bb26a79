"""The limit law under the recursive average, and how slowly it is reached."""

import sympy as sp

from sgdcheck import Added, Claim, Inferred, Role, grid, point
from sgdcheck.papers.history import limit_law, recursive_kernel, recursive_weights, single_step
from sgdcheck.papers.history import moment_measures as measures
from sgdcheck.papers.history.averaging_notation import STEP_EXPONENT, scaled_average
from sgdcheck.papers.history.examples_notation import (
    AWKWARD_GAINS,
    CUMULATIVE,
    LARGE_GAIN,
    RECURSIVE,
    SINGLE_STEP,
    c,
)
from sgdcheck.papers.history.notation import C_0, D, Q, S, T, alpha
from sgdcheck.papers.history.scalar_weights import limit_law_at
from sgdcheck.papers.history.theorems import EXAMPLES
from sgdtheory import ZERO_MATRIX, Setting, TendsInLaw, TendsTo, Theta, reals, sequences, unproved

THEOREM = EXAMPLES
PLACE = "Evaluation of the covariance integrals"

_MODEL = point(H=[[2, 1], [1, 3]], S=[[2, -1], [-1, 1]], Q=[[1, 2], [2, 5]], C_0=[[0, 0], [0, 0]])
covariance = Claim(
    "history.rec-pr",
    "The limit law under the recursive average",
    says=TendsInLaw(scaled_average, limit_law.sandwich(S + CUMULATIVE * Q), T),
    given=[*RECURSIVE.model, LARGE_GAIN, sp.Eq(C_0, ZERO_MATRIX)],
    proof=RECURSIVE.by_limit_law(),
    rests_on=[
        limit_law_at(factor=CUMULATIVE, exponent=1),
        recursive_weights.representation,
        recursive_weights.no_drift,
        single_step.bounded,
        recursive_kernel.mean,
        recursive_kernel.mean_square,
        recursive_kernel.spread,
    ],
    measure=measures.average_covariance,
    at=grid(*({**_MODEL, **each} for each in AWKWARD_GAINS), D=["0.5"], alpha=["0.6"]),
    slips={
        "the single-step constant": limit_law.sandwich(S + SINGLE_STEP * Q),
        "independent errors": limit_law.sandwich(S + Q),
    },
    source=Inferred(PLACE),
)

# In one dimension, the matrices' letters name numbers.
h, noise, innovations, cross, settled = reals("h S Q C_0 V_infty")
(scaled_variance,) = sequences("V")
gap = scaled_variance(T) - settled

_SCALAR = [
    Setting("in one dimension, V(T) is T times the variance of the average, and tends to V_infty"),
    *STEP_EXPONENT,
    h > 0,
    D > 0,
    LARGE_GAIN,
]
_NUMBERS = point(h=2, S=1, Q=3, C_0="0.5", D="0.7")
_NO_REMAINDER = unproved("the expansion is formal: a proof needs a bound on its remainder")

first_correction = Claim(
    "history.sharper.first-correction.step",
    "The first correction to the limit, which comes from the step size",
    says=TendsTo(
        T ** (1 - alpha) * gap,
        (noise / 2 + 2 * (innovations * SINGLE_STEP + cross * c) / (alpha + c - 1)) / (h**3 * D),
        T,
    ),
    given=[*_SCALAR, c > 1 - alpha / 2],
    proof=_NO_REMAINDER,
    measure=measures.first_correction,
    at=[point(**_NUMBERS, alpha="0.7", c="1.5"), point(**_NUMBERS, alpha="0.8", c="0.85")],
    source=Added(PLACE),
    role=Role.SHARPER,
    finding="T·Var of the average misses its limit by a multiple of T^(α−1), or of T^(1−2c) when "
    "c < 1 − α/2. Near α = 1 or c = ½, no feasible T comes close to the limit.",
)
slow_gain = Claim(
    "history.sharper.first-correction.gain",
    "A small gain comes first",
    says=Theta(gap, T ** (1 - 2 * c), T),
    given=[*_SCALAR, c < 1 - alpha / 2, innovations > 0],
    proof=_NO_REMAINDER,
    measure=measures.approach_rate,
    at=[point(**_NUMBERS, alpha="0.55", c="0.51")],
    source=Added(PLACE),
    role=Role.SHARPER,
)
