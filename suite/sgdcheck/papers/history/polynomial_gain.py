"""The weights of the gain a·t^−ρ, and the size of the error that it leaves in one step."""

import sympy as sp

from sgdcheck import Added, Claim, Guessed, Role, Stated, grid, point
from sgdcheck.papers.history import attainability_measures as measures
from sgdcheck.papers.history.averaging_notation import b, epsilon, mean_square
from sgdcheck.papers.history.notation import HALF, Q, s, t
from sgdcheck.papers.history.theorems import ATTAINABILITY
from sgdcheck.papers.history.weight_notation import (
    FIRST_GAIN,
    GAIN,
    POLYNOMIAL,
    RANGE,
    SMALL_GAIN,
    WHITE,
    a,
    gamma,
    j,
    power_gain,
    rho,
    variance,
)
from sgdtheory import (
    AtLeast,
    AtMost,
    BigO,
    Equal,
    LittleO,
    TendsTo,
    Theta,
    after_rewriting,
    by_induction,
    by_inequalities,
    by_matrix_algebra,
    by_rates,
    by_rates_alone,
    by_recurrence,
    by_solver,
    define,
    reals,
)

THEOREM = ATTAINABILITY
WEIGHTS, PLACE = "Proof of attainability", "Single-step error"

v, C, x = reals("v C x")
GAINS = [point(a=1, rho="0.75"), point(a="0.5", rho="0.51")]
_TIMES = grid(*GAINS, t=[1, 9])

expansion = Claim(
    "history.poly-w.expansion",
    "These weights solve the recursion of the history",
    says=Equal(GAIN.weighted(t), (1 - gamma(t)) * GAIN.weighted(t - 1) + gamma(t) * epsilon(t)),
    given=[t >= 1],
    proof=by_matrix_algebra,
    measure=measures.last_step,
    at=_TIMES[:2],
    source=Stated(WEIGHTS, "app:attainability+1", "app:attainability+2"),
)
signs = Claim(
    "history.poly-w.sign",
    "No weight is negative",
    says=AtLeast(GAIN.w(t, s), 0),
    given=[*POLYNOMIAL, SMALL_GAIN, s >= 1, t >= s],
    proof=by_solver,
    measure=measures.one_weight,
    at=grid(GAINS[0], point(a="1.68", rho="0.75"), t=[2, 9], s=[1]),
    source=Guessed(WEIGHTS),
)
rows = Claim(
    "history.poly-w.rows",
    "Each row of weights adds up to one",
    says=Equal(GAIN.row_sum, 1),
    given=[FIRST_GAIN, t >= 1],
    proof=by_recurrence(t),
    measure=measures.row,
    at=_TIMES,
    source=Stated(WEIGHTS),
)
recursion = Claim(
    "history.poly-rec.recursion",
    "The squared weights follow a recursion",
    says=Equal(GAIN.row_squares, variance(t)),
    given=[*POLYNOMIAL, t >= 1],
    proof=by_recurrence(t),
    measure=measures.row,
    at=_TIMES,
    source=Stated(PLACE, "eq:polynomial_variance_recursion"),
)
_relaxed = (1 - power_gain(t)) * v + a**2 * t ** (-2 * rho)
relaxation = Claim(
    "history.poly-rec.bound",
    "One factor of the recursion may be dropped",
    says=AtMost((1 - power_gain(t)) ** 2 * v + power_gain(t) ** 2, _relaxed),
    given=[RANGE, SMALL_GAIN, t >= 2, v >= 0],
    proof=by_solver,
    at=grid(*GAINS, t=[2, 1000], v=[0, 1]),
    source=Stated(PLACE, "eq:polynomial_variance_recursion"),
)
_BIG_GAIN = Added("A hypothesis that the appendix does not display")
negative_weight = Claim(
    "history.control.big-gain.weight",
    "The weight w₂,₁ when a may exceed 2^ρ",
    says=AtLeast(1 - power_gain(sp.Integer(2)), 0),
    given=[RANGE],
    proof=by_solver,
    at=[point(a=2, rho="0.75")],
    source=_BIG_GAIN,
    role=Role.CONTROL,
    finding="The hypothesis a ≤ 2^ρ is needed. At a = 2 and ρ = 3/4 the weight w₂,₁ is −0.18921, "
    "and v₂ = 1.45001 exceeds its bound of 1.22501. The limits hold for every a > 0 all the same.",
)
large_variance = Claim(
    "history.control.big-gain.variance",
    "The bound on the recursion when a may exceed 2^ρ",
    says=relaxation.says,
    given=[RANGE, t >= 2, v >= 0],
    proof=by_solver,
    at=[point(a=2, rho="0.75", t=2, v=1)],
    source=_BIG_GAIN,
    role=Role.CONTROL,
)

_fall = (t - 1) ** -rho - t**-rho
fall = Claim(
    "history.poly-ind.fall",
    "A power falls slowly",
    says=BigO(_fall, t ** (-rho - 1), t),
    proof=by_rates,
    at=GAINS[:1],
    source=Stated(PLACE, "eq:polynomial_variance_recursion+1"),
)
negligible_fall = Claim(
    "history.poly-ind.late",
    "That fall is negligible beside the squared gain",
    says=LittleO(t ** (-rho - 1), t ** (-2 * rho), t),
    given=[rho < 1],
    proof=by_rates,
    at=grid(rho=["0.75", "0.995"]),
    source=Stated(PLACE, "eq:polynomial_variance_recursion+1"),
)
_propagated = C * t**-rho + (a**2 - C * a / 2) * t ** (-2 * rho)
_LATE = sp.And(t >= 2, power_gain(t) <= 1, _fall <= a / 2 * t ** (-2 * rho))
step = Claim(
    "history.poly-ind.step",
    "One step of the induction",
    says=AtMost(_relaxed, _propagated),
    given=[RANGE, _LATE, C >= 0, v <= C * (t - 1) ** -rho],
    proof=by_solver,
    at=[point(a=1, rho="0.75", t=17, C=8, v=1), point(a=1, rho="0.75", t=17, C=0, v=0)],
    source=Stated(PLACE, "eq:polynomial_variance_recursion+2"),
)
closing = Claim(
    "history.poly-ind.constant",
    "The bound propagates when C ≥ 2a",
    says=AtMost(_propagated, C * t**-rho),
    given=[a > 0, t >= 2, 2 * a <= C],
    proof=by_solver,
    at=grid(GAINS[0], t=[17], C=[2, 5]),
    source=Stated(PLACE, "eq:polynomial_variance_recursion+2"),
)
history_size = Claim(
    "history.poly-ind.size",
    "The mean square of the history",
    says=Equal(mean_square(b(t)), sp.Trace(Q) * GAIN.row_squares),
    given=[*WHITE, GAIN.history, t >= 1],
    proof=by_matrix_algebra,
    measure=measures.history_size,
    at=grid(*_TIMES[:2], Q=[[[1, 2], [2, 4]]]),
    source=Stated(PLACE, "eq:polynomial_variance_recursion+3"),
)
history_rate = Claim(
    "history.poly-ind.rate",
    "The history meets the bound with β = ρ",
    says=BigO(mean_square(b(t)), t**-rho, t),
    given=[*WHITE, GAIN.history, *POLYNOMIAL],
    proof=after_rewriting(by_rates_alone),
    rests_on=[history_size, recursion],
    measure=measures.variance_growth,
    at=GAINS,
    source=Stated(PLACE, "eq:polynomial_variance_recursion+3"),
)

exponential = Claim(
    "history.poly-low.factor",
    "A factor against an exponential",
    says=AtLeast(1 - x, sp.exp(-2 * x)),
    given=[x >= 0, x <= HALF],
    proof=by_inequalities,
    at=grid(x=[0, "0.01", "0.5"]),
    source=Stated(PLACE, "eq:polynomial_variance_recursion+4"),
)
_summed_gain = define("G_{#1,#2}", (t, s), sp.Sum(power_gain(j), (j, s + 1, t)))
product = Claim(
    "history.poly-low.product",
    "The product against the exponential of a sum",
    says=AtLeast(
        sp.Product(1 - power_gain(j), (j, s + 1, t)),
        sp.exp(-2 * _summed_gain(t, s)),
    ),
    given=[RANGE, s >= 1, t >= s, power_gain(s + 1) <= HALF],
    proof=by_induction,
    rests_on=[exponential.where({x: power_gain(t + 1)})],
    at=grid(*GAINS, s=[20], t=[20, 30]),
    slips={"the factor 2 forgotten": sp.exp(-_summed_gain(t, s))},
    source=Stated(PLACE, "eq:polynomial_variance_recursion+4"),
)
window = Claim(
    "history.poly-low.window",
    "The last t^ρ gains have a bounded sum, so their product stays away from 0",
    says=TendsTo(sp.Sum(power_gain(j), (j, t - sp.floor(t**rho) + 1, t)), a, t),
    given=[RANGE],
    proof=by_rates,
    measure=measures.window_sum,
    at=[point(a="1.5", rho="2/3")],
    source=Stated(PLACE, "eq:polynomial_variance_recursion+4"),
)
order = Claim(
    "history.poly-low.order",
    "The squared weights are exactly of the order t^−ρ",
    says=Theta(GAIN.row_squares, t**-rho, t),
    given=POLYNOMIAL,
    proof=after_rewriting(by_rates_alone),
    rests_on=[recursion],
    measure=measures.variance_growth,
    at=GAINS,
    source=Stated(PLACE),
)
constant = Claim(
    "history.sharper.poly-step",
    "The constant of that order",
    says=TendsTo(t**rho * GAIN.row_squares, a / 2, t),
    given=POLYNOMIAL,
    proof=after_rewriting(by_rates_alone),
    rests_on=[recursion],
    measure=measures.variance_constant,
    at=[*GAINS, point(a=2, rho="0.75")],
    source=Added(PLACE),
    role=Role.SHARPER,
    finding="The appendix finds only the order of the polynomial gain's variance. Its constant is "
    "a/2: t^ρ v_t → a/2.",
)
