"""The covariance of one term of the recursive average."""

import sympy as sp

from sgdcheck import Added, Claim, Inferred, Role, Stated, grid
from sgdcheck.papers.history import moment_measures, weight_measures
from sgdcheck.papers.history.averaging_notation import b, mean_square
from sgdcheck.papers.history.examples_notation import (
    AWKWARD_GAINS,
    FRACTION,
    LARGE_GAIN,
    PLAIN_GAINS,
    RECURSIVE,
    SINGLE_STEP,
    c,
    epsilon,
    n,
)
from sgdcheck.papers.history.notation import Q, s, t
from sgdcheck.papers.history.scalar_weights import b_0
from sgdcheck.papers.history.theorems import EXAMPLES
from sgdtheory import (
    BigO,
    Equal,
    Largest,
    MatrixMean,
    TendsTo,
    after_rewriting,
    after_showing,
    by_continuity,
    by_induction,
    by_matrix_algebra,
    by_rates,
    by_rates_alone,
    named,
)
from sgdtheory.histories import retained, variance, weight

THEOREM = EXAMPLES
PLACE = "Single-step covariance"

second_moment = MatrixMean(b(t) * b(t).T)
_STARTS = grid(c=["0.51", "2.5"], Q=[[[2, 1], [1, 3]]], b_0=[[1, -2]])

moment = Claim(
    "history.rec-step.moment",
    "The second moment of the recursive average",
    says=Equal(second_moment, variance(t) * Q + retained(t, 0) ** 2 * b_0 * b_0.T),
    given=[*RECURSIVE.given, t >= 1],
    proof=by_matrix_algebra,
    measure=moment_measures.history_moment,
    at=grid(*_STARTS, t=[4]),
    source=Stated(PLACE, "eq:recursive_product_asymptotics+2"),
)
late_part = Claim(
    "history.rec-step.late",
    "The late innovations give a Riemann sum",
    says=TendsTo(
        t * sp.Sum(weight(t, s) ** 2, (s, sp.ceiling(epsilon * t), t)),
        SINGLE_STEP * (1 - epsilon ** (2 * c - 1)),
        t,
    ),
    given=[LARGE_GAIN, *FRACTION],
    proof=by_rates,
    measure=weight_measures.late_variance,
    at=grid(*PLAIN_GAINS, epsilon=["1/4"]),
    source=Stated(PLACE, "eq:recursive_product_asymptotics+3"),
)
early_part = Claim(
    "history.rec-tail",
    "The first n innovations give at most C (n/t)^(2c−1) of t·v_t, for every n",
    says=BigO(
        Largest(n ** (1 - 2 * c) * sp.Sum(weight(t, s) ** 2, (s, 1, n)), (n, 1, t)),
        t ** (-2 * c),
        t,
    ),
    given=[LARGE_GAIN],
    proof=by_rates_alone,
    measure=weight_measures.early_variance,
    at=PLAIN_GAINS,
    source=Stated(PLACE, "eq:recursive_product_asymptotics+4"),
)
constant = Claim(
    "history.rec-step.constant",
    "The single-step constant",
    says=TendsTo(t * variance(t), SINGLE_STEP, t),
    given=[LARGE_GAIN],
    proof=by_rates,
    measure=moment_measures.single_step,
    at=AWKWARD_GAINS,
    source=Stated(PLACE, "eq:recursive_product_asymptotics+5"),
)
faded_start = Claim(
    "history.rec-step.start",
    "The start does not count: t‖δ_t‖², as a multiple of ‖b_0‖², vanishes",
    says=TendsTo(t * retained(t, 0) ** 2, 0, t),
    given=[LARGE_GAIN],
    proof=by_rates,
    measure=weight_measures.start_left_squared,
    at=grid(c=["0.51", "2.5"]),
    source=Stated(PLACE),
)
covariance = Claim(
    "history.rec-step.covariance",
    "The limit of t·E[b_t b_tᵀ]",
    says=TendsTo(t * second_moment, SINGLE_STEP * Q, t),
    given=[*RECURSIVE.given, LARGE_GAIN],
    proof=by_continuity,
    rests_on=[moment, constant, faded_start],
    measure=moment_measures.single_step_covariance,
    at=_STARTS,
    source=Inferred(PLACE),
)
bounded = Claim(
    "history.rec-step.bounded",
    "So the error condition holds with β = 1",
    says=BigO(mean_square(b(t)), 1 / t, t),
    given=covariance.given,
    proof=after_showing(RECURSIVE.size, finish=after_rewriting(by_rates_alone)),
    rests_on=[constant, faded_start],
    measure=moment_measures.single_step_rate,
    at=_STARTS,
    source=Stated(PLACE, "eq:recursive_product_asymptotics+6"),
)
small_gain = Claim(
    "history.control.small-c",
    "The single-step constant without c > ½",
    says=constant.says,
    given=[c > 0],
    proof=by_rates,
    measure=moment_measures.single_step,
    at=grid(c=["0.25", "0.4"]),
    source=Added(PLACE),
    role=Role.CONTROL,
    finding="The hypothesis c > ½ is needed. Without it t·v_t diverges, while c²/(2c − 1) is "
    "negative or undefined.",
)

# Each term is s^(2c−2) and a rest that can be summed.
_LEADING = s ** (2 * c - 2)
_REST = sp.gamma(s) ** 2 / sp.gamma(s + 1 - c) ** 2 - _LEADING
_KAPPA = c**2 * (sp.zeta(2 - 2 * c) + sp.Sum(_REST, (s, 1, sp.oo)))
_VARIANCE = named(
    "v_t",
    (c * sp.gamma(t + 1 - c) / sp.gamma(t + 1)) ** 2
    * (sp.Sum(_LEADING, (s, 1, t)) + sp.Sum(_REST, (s, 1, t))),
)
_SLOW, _SLOW_GAINS = [LARGE_GAIN, c < 1], grid(c=["0.51", "0.75"])

in_gammas = Claim(
    "history.sharper.slow-c.exact",
    "v_t in gamma functions, the form in which the next two steps take it",
    says=Equal(variance(t), _VARIANCE.definition),
    given=[*_SLOW, t >= 1],
    proof=by_induction,
    at=grid(*_SLOW_GAINS, t=[5]),
    source=Added(PLACE),
    role=Role.SHARPER,
)
slow_constant = Claim(
    "history.sharper.slow-c.constant",
    "For c < 1 the first correction is κ·t^(1−2c)",
    says=TendsTo(t ** (2 * c - 1) * (t * _VARIANCE - SINGLE_STEP), _KAPPA, t),
    given=_SLOW,
    proof=by_rates,
    rests_on=[in_gammas],
    measure=moment_measures.slow_constant,
    at=_SLOW_GAINS,
    source=Added(PLACE),
    role=Role.SHARPER,
    finding="For c < 1, t·v_t misses its limit by κ·t^(1−2c), where κ is given by a series. Near "
    "c = ½ that term hardly decays.",
)
slow_remainder = Claim(
    "history.sharper.slow-c.remainder",
    "With that κ, the rest is of order 1/t",
    says=BigO(t * _VARIANCE - SINGLE_STEP - named(r"\kappa", _KAPPA) * t ** (1 - 2 * c), 1 / t, t),
    given=_SLOW,
    proof=by_rates,
    rests_on=[in_gammas],
    measure=moment_measures.slow_remainder,
    at=_SLOW_GAINS,
    source=Added(PLACE),
    role=Role.SHARPER,
)
