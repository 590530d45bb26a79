"""The mean square before the steps are small."""

import sympy as sp

from sgdcheck import Claim, Stated, point
from sgdcheck.papers.history import one_step
from sgdcheck.papers.history.convergence_notation import (
    AS_SEQUENCE,
    PLANE,
    UNIT,
    a,
    n,
    on_sgd,
)
from sgdcheck.papers.history.notation import B, D, L, sigma, t
from sgdcheck.papers.history.theorems import CONVERGENCE
from sgdtheory import AtMost, ForAll, by_induction, initial_bound

THEOREM = CONVERGENCE

_crude_step = one_step.crude.goal.statement.map(lambda side: side.xreplace(AS_SEQUENCE))
explicit_bound = Claim(
    "history.c-init",
    "The explicit bound on the initial interval, for any sequence that meets the crude recursion",
    says=AtMost(a(n), initial_bound(one_step.A, D, sigma**2, B, a(1), n)),
    given=[
        ForAll(t, t >= 1, _crude_step.quantity <= _crude_step.claimed),
        sp.And(D > 0, L > 0, B >= 0, a(1) >= 0),
        n >= 1,
    ],
    proof=by_induction,
    rests_on=[one_step.crude],
    measure=on_sgd,
    at=[
        UNIT,
        {**UNIT, **point(alpha="0.6", n=32)},
        {**UNIT, **point(mu="0.1", n=2_560_000)},
        PLANE,
        {**PLANE, "shape": "crude"},
    ],
    source=Stated("Conditional contraction", "eq:initial_bound"),
    finding="The explicit C_init is true but vacuous. At μ = L = D = σ² = B = a₁ = 1 and α = 3/4 "
    "it is 10^275.4 where the true a_n is 0.013, and at μ = 0.1 it is 10^2,762,703 against "
    "0.00013.",
)
