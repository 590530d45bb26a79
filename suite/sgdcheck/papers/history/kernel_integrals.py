"""The two integrals of the limit kernel, taken from its definition."""

from functools import partial

import sympy as sp

from sgdcheck import Claim, Stated
from sgdcheck.papers.history.examples_notation import (
    AWKWARD_GAINS,
    CUMULATIVE,
    LARGE_GAIN,
    x,
)
from sgdcheck.papers.history.theorems import EXAMPLES
from sgdcheck.papers.history.weight_measures import kernel_moment
from sgdtheory import Equal, by_integration
from sgdtheory.histories import limit_weight

THEOREM = EXAMPLES
PLACE = "Evaluation of the covariance integrals"

mass = Claim(
    "history.rec-int.mean",
    "The kernel integrates to 1",
    says=Equal(sp.Integral(limit_weight(x), (x, 0, 1)), 1),
    given=[LARGE_GAIN],
    proof=by_integration,
    measure=partial(kernel_moment, power=1),
    at=AWKWARD_GAINS,
    source=Stated(PLACE, "eq:recursive_kernel_envelope+3"),
)
square = Claim(
    "history.rec-int.square",
    "The integral of its square",
    says=Equal(sp.Integral(limit_weight(x) ** 2, (x, 0, 1)), CUMULATIVE),
    given=[LARGE_GAIN],
    proof=by_integration,
    measure=partial(kernel_moment, power=2),
    at=AWKWARD_GAINS,
    source=Stated(PLACE, "eq:recursive_kernel_envelope+4"),
)
