"""From one step to the explicit mean-square bound."""

import sympy as sp

from sgdcheck import Claim, Inferred, Stated, grid, point
from sgdcheck.papers.history import convergence_measures as measures
from sgdcheck.papers.history import one_step
from sgdcheck.papers.history.convergence_notation import (
    BURN_IN,
    LATE,
    MODELS,
    PARAMETERS,
    PLANE,
    RATES,
    SCALAR_POINTS,
    SCALARS,
    SGD,
    STEP_AT_TIME_T,
    UNIT,
    C_b,
    C_xi,
    a,
    c,
    decay,
    j,
    n,
    next_bound,
    on_sgd,
    p,
    product,
    step_size,
    supersolution_at,
)
from sgdcheck.papers.history.notation import HALF, D, L, alpha, mu, t
from sgdcheck.papers.history.theorems import CONVERGENCE
from sgdtheory import (
    AtLeast,
    AtMost,
    Equal,
    ForAll,
    TendsTo,
    by_gram,
    by_induction,
    by_inequalities,
    by_rates,
    by_solver,
)

THEOREM = CONVERGENCE

_MEAN_SQUARE = "Explicit mean-square bound"

steps_are_small = Claim(
    "history.scalar-rec.small-steps",
    "Past the first threshold in n, the steps are at most 1/L",
    says=AtMost(step_size(t), 1 / L),
    given=[PARAMETERS, t >= 1, t >= (D * L) ** (1 / alpha)],
    proof=by_solver,
    at=grid(point(mu=8, L=8, D=1, t=32), point(mu="1/8", L="1/8", D=8, t=1), alpha=["0.6"]),
    source=Inferred(_MEAN_SQUARE),
)
time_is_late = Claim(
    "history.scalar-rec.late-times",
    "Past the second threshold in n, t^(1−α) is at least 2/c",
    says=AtLeast(t ** (1 - alpha), 2 / RATES[c]),
    given=[PARAMETERS, t >= 1, t >= (4 / (mu * D)) ** (1 / (1 - alpha))],
    proof=by_solver,
    at=grid(mu=[1], L=[1], D=[1], alpha=["0.6", "0.75"], t=[256]),
    source=Inferred(_MEAN_SQUARE),
)
scalar_recursion = Claim(
    "history.scalar-rec.recursion",
    "The recursion of the mean square",
    says=AtMost(a(t + 1), next_bound(a(t)).xreplace(RATES)),
    given=[*SGD, *BURN_IN[:2], t >= n],
    proof=by_gram,
    rests_on=[one_step.noiseless.where(STEP_AT_TIME_T), one_step.history_moment],
    measure=on_sgd,
    at=MODELS,
    source=Stated(_MEAN_SQUARE, "eq:scalar_recursion"),
)
tangent = Claim(
    "history.tangent.convexity",
    "A power lies above its tangent",
    says=AtLeast((t + 1) ** -p, t**-p * (1 - p / t)),
    given=[p > 0, t >= 1],
    proof=by_inequalities,
    at=grid(p=["0.51", 1], t=[1, 1000]),
    source=Stated(_MEAN_SQUARE, "eq:scalar_recursion+1"),
)
slow_fall = Claim(
    "history.tangent.late",
    "At late times a power falls more slowly than the contraction",
    says=AtLeast((t + 1) ** -p, t**-p * (1 - c / 2 * t**-alpha)),
    given=[p > 0, t >= 1, c > 0, t ** (1 - alpha) >= 2 * p / c],
    proof=by_solver,
    rests_on=[tangent],
    at=grid(*SCALAR_POINTS, p=["0.75", 1]),
    source=Stated(_MEAN_SQUARE, "eq:scalar_recursion+1", "eq:covariance_rates+4"),
)
constants = Claim(
    "history.supersol.constants",
    "The constants of the bound",
    says=Equal(supersolution_at(t).xreplace(RATES), C_xi * t**-alpha + C_b / t),
    given=[PARAMETERS, t >= 1],
    proof=by_solver,
    at=MODELS[1:3],
    source=Stated(_MEAN_SQUARE, "eq:scalar_recursion+2"),
)
supersolution = Claim(
    "history.supersol.inequality",
    "f is a supersolution",
    says=AtLeast(supersolution_at(t + 1), next_bound(supersolution_at(t))),
    given=[SCALARS, t >= 1, t ** (1 - alpha) >= 2 / c],
    proof=by_solver,
    rests_on=[slow_fall.where({p: alpha}), slow_fall.where({p: 1})],
    at=grid(*SCALAR_POINTS, q=[0, 1], h=[3]),
    source=Stated(_MEAN_SQUARE, "eq:scalar_recursion+3"),
)
_factor = 1 - RATES[c] * t**-alpha
_FACTOR_POINTS = grid(mu=[8], L=[8], D=[1], alpha=["0.75"], t=[16, 10**6])
factor_floor = Claim(
    "history.factors.lower",
    "The factors are at least 1/2",
    says=AtLeast(_factor, HALF),
    given=[PARAMETERS, t >= 1, step_size(t) <= 1 / L],
    proof=by_solver,
    at=_FACTOR_POINTS,
    source=Stated(_MEAN_SQUARE),
)
factor_ceiling = Claim(
    "history.factors.upper",
    "The factors are at most 1",
    says=AtMost(_factor, 1),
    given=[PARAMETERS, t >= 1],
    proof=by_solver,
    at=_FACTOR_POINTS,
    source=Stated(_MEAN_SQUARE),
)

_NONNEGATIVE_FACTORS = [n >= 1, ForAll(t, t >= n, c * t**-alpha <= 1), t >= n]
comparison = Claim(
    "history.mse.comparison",
    "Comparison with the supersolution",
    says=AtMost(a(t), a(n) * product(n, t) + supersolution_at(t)),
    given=[
        ForAll(t, t >= n, a(t + 1) <= next_bound(a(t))),
        SCALARS,
        *_NONNEGATIVE_FACTORS,
        LATE,
        a(n) >= 0,
    ],
    proof=by_induction,
    rests_on=[supersolution],
    measure=on_sgd,
    at=grid(*SCALAR_POINTS, shape=["largest"], q=[0, 1], h=[3], start=[0, 9]),
    source=Stated(_MEAN_SQUARE, "eq:scalar_recursion+4"),
)
power_sum = sp.Sum(j**-alpha, (j, n, t - 1))
product_by_sum = Claim(
    "history.prod-exp.sum",
    "The product against the exponential of a sum",
    says=AtMost(product(n, t), sp.exp(-c * power_sum)),
    given=[c > 0, alpha > 0, n >= 1, c * n**-alpha <= 1, t >= n],
    proof=by_induction,
    at=SCALAR_POINTS,
    source=Stated(_MEAN_SQUARE, "eq:scalar_recursion+5"),
)
sum_by_integral = Claim(
    "history.prod-exp.integral",
    "The sum against its integral",
    says=AtLeast(power_sum, (t ** (1 - alpha) - n ** (1 - alpha)) / (1 - alpha)),
    given=[alpha > 0, alpha < 1, n >= 1, t >= n],
    proof=by_induction,
    at=SCALAR_POINTS,
    source=Stated(_MEAN_SQUARE, "eq:scalar_recursion+5"),
)
product_decay = Claim(
    "history.prod-exp.bound",
    "The product decays faster than any power",
    says=AtMost(product(n, t), decay(c)),
    given=[*product_by_sum.given, alpha < 1],
    proof=by_solver,
    rests_on=[
        product_by_sum,
        sum_by_integral,
    ],
    at=SCALAR_POINTS,
    source=Stated(_MEAN_SQUARE, "eq:scalar_recursion+5"),
)
scalar_bound = Claim(
    "history.mse.scalar",
    "The bound for any sequence that meets the recursion",
    says=AtMost(a(t), a(n) * decay(c) + supersolution_at(t)),
    given=comparison.given,
    proof=by_solver,
    rests_on=[comparison, product_decay],
    measure=on_sgd,
    at=comparison.at,
    source=Stated(_MEAN_SQUARE),
)
mean_square_bound = Claim(
    "history.mse.bound",
    "The explicit mean-square bound",
    says=AtMost(a(t), a(n) * decay(mu * D / 2) + C_xi * t**-alpha + C_b / t),
    given=[*SGD, *BURN_IN, t >= n],
    proof=by_solver,
    rests_on=[steps_are_small, time_is_late, scalar_recursion, scalar_bound.where(RATES)],
    measure=on_sgd,
    at=MODELS,
    source=Inferred(_MEAN_SQUARE),
)
mean_square_limit = Claim(
    "history.mse.limit",
    "Convergence in mean square",
    says=TendsTo(a(t), 0, t),
    given=[*SGD, *BURN_IN],
    proof=by_rates,
    rests_on=[mean_square_bound],
    measure=measures.mean_square_limit,
    at=[UNIT, PLANE],
    source=Stated(_MEAN_SQUARE),
)
