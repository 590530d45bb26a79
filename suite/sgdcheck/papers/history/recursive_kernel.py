"""The total weight of each innovation in the sum of the recursive averages."""

from functools import partial

import sympy as sp

from sgdcheck import Added, Claim, Inferred, Role, Stated, grid, point
from sgdcheck.papers.history import moment_measures
from sgdcheck.papers.history import weight_measures as measures
from sgdcheck.papers.history.examples_notation import (
    AWKWARD_GAINS,
    CUMULATIVE,
    EARLY_RATE,
    FRACTION,
    KERNEL,
    LARGE_GAIN,
    LOG_KERNEL,
    PLAIN_GAINS,
    POWER_KERNEL,
    c,
    epsilon,
    largest_total,
    mean_square_total,
    mean_total,
    n,
    x,
)
from sgdcheck.papers.history.notation import T, s, t
from sgdcheck.papers.history.theorems import EXAMPLES
from sgdtheory import (
    AtMost,
    BigO,
    Equal,
    Goal,
    Largest,
    TendsTo,
    after_rewriting,
    after_showing,
    by_induction,
    by_integral_test,
    by_integration,
    by_rates,
    by_rates_alone,
)
from sgdtheory.histories import limit_weight, retained, total_weight, variance, weight

THEOREM = EXAMPLES
PLACE = "Cumulative kernel and boundary control"

k = total_weight(T, s)
_IN_RANGE = [s >= 1, s <= T]
_UNIT_GAIN = [point(c=1, s=1, T=1), *grid(c=[1], s=[1, 3], T=[12])]

power_form = Claim(
    "history.rec-kernel.power",
    "The kernel from its definition, for c ≠ 1",
    says=Equal(limit_weight(x), POWER_KERNEL),
    given=[LARGE_GAIN, sp.Ne(c, 1), x > 0, x <= 1],
    proof=by_integration,
    at=grid(c=["0.51", "1.000000001", 2, "7.5"], x=["0.3"]),
    source=Inferred(PLACE, "eq:recursive_product_asymptotics+7"),
)
log_form = Claim(
    "history.rec-kernel.log",
    "The kernel from its definition, for c = 1",
    says=Equal(limit_weight(x), LOG_KERNEL),
    given=[sp.Eq(c, 1), x > 0, x <= 1],
    proof=by_integration,
    at=grid(c=[1], x=["0.001", "0.3"]),
    source=Inferred(PLACE, "eq:recursive_product_asymptotics+7"),
)
convergence = Claim(
    "history.rec-kernel.uniform",
    "The total weights tend to the kernel, uniformly away from the start",
    says=TendsTo(Largest(k - KERNEL.subs(x, s / T), (s, sp.ceiling(epsilon * T), T)), 0, T),
    given=[LARGE_GAIN, *FRACTION],
    proof=by_rates,
    rests_on=[power_form, log_form],
    measure=measures.kernel_gap,
    at=grid(*AWKWARD_GAINS, epsilon=["1/4"]),
    source=Stated(PLACE, "eq:recursive_product_asymptotics+7"),
)
power_envelope = Claim(
    "history.rec-env.power",
    "For c < 1 they are at most C (T/s)^(1−c)",
    says=BigO(Largest(s ** (1 - c) * k, (s, 1, T)), T ** (1 - c), T),
    given=[LARGE_GAIN, c < 1],
    proof=by_rates_alone,
    measure=measures.scaled_total,
    at=grid(c=["0.51", "0.75"]),
    source=Stated(PLACE, "eq:recursive_kernel_envelope"),
)
unit_gain = Claim(
    "history.rec-env.running",
    "At c = 1 the weights are those of the running average",
    says=Equal(weight(T, s), 1 / T),
    given=[sp.Eq(c, 1), *_IN_RANGE],
    proof=by_induction,
    at=_UNIT_GAIN,
    source=Stated(PLACE),
)
log_envelope = Claim(
    "history.rec-env.log",
    "So the total weights are positive, and their envelope has the constant 1",
    says=AtMost(k, 1 + sp.log(T / s)),
    given=unit_gain.given,
    proof=after_rewriting(partial(by_integral_test, prover=by_integration)),
    rests_on=[unit_gain],
    at=_UNIT_GAIN,
    source=Stated(PLACE, "eq:recursive_kernel_envelope"),
)
flat_envelope = Claim(
    "history.rec-env.bounded",
    "For c > 1 they are bounded",
    says=BigO(largest_total, 1, T),
    given=[c > 1],
    proof=by_rates_alone,
    measure=measures.largest_total,
    at=grid(c=[2, "7.5"]),
    source=Stated(PLACE, "eq:recursive_kernel_envelope"),
)
_EARLY_POWER = sp.Min(1, 2 * c - 1)
early_power = Claim(
    "history.rec-mom.early",
    "For c ≠ 1, the first n add at most C·(n/T)^min(1, 2c − 1) to the mean square",
    says=BigO(
        Largest(sp.Sum(k**2, (s, 1, n)) / n**_EARLY_POWER, (n, 1, T)), T ** (1 - _EARLY_POWER), T
    ),
    given=[LARGE_GAIN, sp.Ne(c, 1)],
    proof=by_rates_alone,
    measure=measures.early_totals,
    at=grid(c=["0.75", "2.5"]),
    source=Stated(PLACE),
)
early_log = Claim(
    "history.rec-mom.early-log",
    "For c = 1, what the first εT add vanishes with ε",
    says=TendsTo(
        sp.Sum(k**2, (s, 1, sp.floor(epsilon * T))) / T,
        epsilon * (1 + (1 - sp.log(epsilon)) ** 2),
        T,
    ),
    given=[sp.Eq(c, 1), *FRACTION],
    proof=after_rewriting(by_rates_alone),
    rests_on=[unit_gain],
    measure=measures.early_running_totals,
    at=grid(c=[1], epsilon=["1/4", "1/16"]),
    source=Stated(PLACE),
)

_LAG = T + 1 - c
exact_total = Claim(
    "history.sharper.kernel.weight",
    "The total weight at every T, from the last weight alone",
    says=Equal(k, (c - _LAG * weight(T, s)) / (c - 1)),
    given=[sp.Ne(c, 1), *_IN_RANGE],
    proof=by_induction,
    at=grid(c=["0.51", 2, "7.5"], s=[1, 3], T=[9]),
    source=Added(PLACE),
    role=Role.SHARPER,
    finding="For c ≠ 1 the total weights and Γ_T have closed forms at every T, so their limits "
    "need no Riemann sum.",
)
exact_covariance = Claim(
    "history.sharper.kernel.covariance",
    "Γ_T/Q at every T",
    says=Equal(
        mean_square_total,
        (c**2 * T - 2 * c * _LAG * (1 - retained(T, 0)) + _LAG**2 * variance(T))
        / ((c - 1) ** 2 * T),
    ),
    given=[sp.Ne(c, 1), T >= 1],
    proof=by_induction,
    measure=moment_measures.cumulative_variance,
    at=grid(c=["0.51", 2, "7.5"], T=[9]),
    source=Added(PLACE),
    role=Role.SHARPER,
)

_TOTAL = Goal(Equal(sp.Sum(k, (s, 1, T)), T - sp.Sum(retained(t, 0), (t, 1, T))), (T >= 1,))
mean = Claim(
    "history.rec-mom.mean",
    "Their mean tends to the value of the kernel's integral",
    says=TendsTo(mean_total, 1, T),
    given=[LARGE_GAIN],
    proof=after_showing((_TOTAL, by_induction), finish=after_rewriting(by_rates_alone)),
    measure=measures.mean_total,
    at=AWKWARD_GAINS,
    source=Stated(PLACE, "eq:recursive_kernel_envelope+1"),
)
mean_square = Claim(
    "history.rec-mom.square",
    "Their mean square tends to the value of the integral of its square",
    says=TendsTo(mean_square_total, CUMULATIVE, T),
    given=[LARGE_GAIN],
    proof=by_rates,
    measure=measures.mean_square_total,
    at=AWKWARD_GAINS,
    source=Stated(PLACE, "eq:recursive_kernel_envelope+1"),
)
spread_rate = Claim(
    "history.rec-max.rate",
    "The largest of them, in three cases",
    says=BigO(largest_total / sp.sqrt(T), EARLY_RATE, T),
    given=[LARGE_GAIN],
    proof=by_rates_alone,
    measure=measures.spread_rate,
    at=PLAIN_GAINS,
    source=Stated(PLACE, "eq:recursive_kernel_envelope+2"),
)
spread = Claim(
    "history.rec-max.limit",
    "No innovation dominates",
    says=TendsTo(largest_total / sp.sqrt(T), 0, T),
    given=[LARGE_GAIN],
    proof=by_rates,
    measure=measures.spread,
    at=PLAIN_GAINS,
    source=Stated(PLACE, "eq:recursive_kernel_envelope+2"),
)
