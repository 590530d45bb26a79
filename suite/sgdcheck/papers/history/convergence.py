"""From one step to the explicit mean-square bound, and to almost-sure convergence."""

import sympy as sp

from sgdcheck.claims import Cited, Claim, Inferred, Stated
from sgdcheck.grids import grid, point
from sgdcheck.papers.history import convergence_measures as measures
from sgdcheck.papers.history import one_step
from sgdcheck.papers.history.notation import HALF, B, D, L, T, alpha, mu, sigma, t
from sgdcheck.papers.history.theorems import CONVERGENCE
from sgdcheck.plots import Figure
from sgdtheory.hypotheses import ForAll, Setting
from sgdtheory.initial_interval import burn_in, initial_bound
from sgdtheory.linear.notation import vector_sequences
from sgdtheory.notation import Inner, Mean, Norm, define, named
from sgdtheory.provers.asymptotics import by_rates
from sgdtheory.provers.induction import by_induction
from sgdtheory.provers.inequalities import by_inequalities
from sgdtheory.provers.solver import by_solver
from sgdtheory.provers.summation import by_summation
from sgdtheory.provers.vectors import by_gram
from sgdtheory.statements import AtLeast, AtMost, Below, Equal, TendsTo
from sgdtheory.symbols import integers, reals, sequences

THEOREM = CONVERGENCE

c, q, h, p = reals("c q h p")
j, n = integers("j n")
a, m = sequences("a m")
e, g, b, xi = vector_sequences("e g b xi")
step_size = define(r"\eta_{#1}", (t,), D * t**-alpha)
supersolution_at = define("f_{#1}", (t,), 2 * q / c * t**-alpha + 2 * h / c / t)
product = define("P_{#1,#2}", (n, t), sp.Product(1 - c * j**-alpha, (j, n, t - 1)))
RATES = {c: named("c", mu * D / 2), q: named("q", D**2 * sigma**2), h: named("h", 3 * D * B / mu)}
C_xi, C_b = named(r"C_\xi", 4 * D * sigma**2 / mu), named("C_b", 12 * B / mu**2)

PARAMETERS = sp.And(*one_step.CURVATURES, D > 0, alpha > HALF, alpha < 1)
_AT_TIME_T = {one_step.e: e(t), one_step.g: g(t)}
_MOVE = g(t) + xi(t + 1) + b(t)
SGD = [
    ForAll(t, t >= 1, sp.Eq(e(t + 1), e(t) - step_size(t) * _MOVE)),
    ForAll(t, t >= 1, sp.Eq(a(t), Mean(Norm(e(t)) ** 2))),
    ForAll(t, t >= 1, sp.And(*one_step.CONVEXITY).xreplace(_AT_TIME_T)),
    # A martingale difference is orthogonal to all that the past determines.
    ForAll(t, t >= 1, sp.And(*(sp.Eq(Mean(Inner(xi(t + 1), x(t))), 0) for x in (e, g, b)))),
    ForAll(t, t >= 1, Mean(Norm(xi(t + 1)) ** 2) <= sigma**2),
    ForAll(t, t >= 1, Mean(Norm(b(t)) ** 2) <= B / t),
    sp.And(PARAMETERS, B >= 0),
]
LATE = ForAll(t, t >= n, t ** (1 - alpha) >= 2 / c)
BURN_IN = [n >= 1, ForAll(t, t >= n, step_size(t) <= 1 / L), LATE.xreplace(RATES)]
SCALARS = sp.And(c > 0, q >= 0, h >= 0, alpha > 0, alpha < 1)


def on_sgd(**values: object) -> dict:
    """The true a_1, a_n, a_t and a_{t+1}, as far as the point gives n and t."""
    times = {a(1): 1}
    if "n" in values:
        times[a(n)] = values["n"]
    if "t" in values:
        times |= {a(t): values["t"], a(t + 1): values["t"] + 1}
    return {term: measures.mean_square(time, values) for term, time in times.items()}


def next_bound(term: sp.Expr) -> sp.Expr:
    return (1 - c * t**-alpha) * term + q * t ** (-2 * alpha) + h * t ** (-alpha - 1)


def decay(rate: sp.Expr) -> sp.Expr:
    return sp.exp(-rate * (t ** (1 - alpha) - n ** (1 - alpha)) / (1 - alpha))


UNIT = point(shape="line", mu=1, L=1, D=1, alpha="0.75", sigma=1, B=1, start=1, n=256)
PLANE = point(shape="plane", mu=2, L=3, D=1, alpha="0.6", sigma=2, B=3, start=5, n=7)
MODELS = [
    *grid(UNIT, t=[256, 10**5]),
    *grid(PLANE, {**PLANE, "sigma": 0, "start": 0}, {**PLANE, "sigma": 0, "B": 0}, t=[7, 1000]),
]
SCALAR_POINTS = grid(
    point(c="0.5", alpha="0.75", n=256), point(c=1, alpha="0.6", n=6), t=[256, 999]
)
_MEAN_SQUARE = "Explicit mean-square bound"

_AS_SEQUENCE = {one_step.next_distance: a(t + 1), Mean(one_step.V): a(t)}
_crude_step = one_step.crude.goal.statement.map(lambda side: side.xreplace(_AS_SEQUENCE))
initial_interval = Claim(
    "history.c-init",
    "The explicit bound on the initial interval",
    says=AtMost(a(n), initial_bound(one_step.A, D, sigma**2, B, a(1), n)),
    given=[ForAll(t, t >= 1, _crude_step.quantity <= _crude_step.claimed), D > 0, L > 0, n >= 1],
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
    finding="The explicit C_init is true but vacuous. At μ = L = D = σ² = B = a₁ = 1 and α = 3/4 it "
    "is 10^275 where the true a_n is 0.013, and at μ = 0.1 it is 10^2,762,703 against 0.00013. "
    "When DL ≤ 1 the sharper recursion gives a_t ≤ max{a₁, B/μ² + Dσ²/μ} for every t, which is 2 "
    "in the first case.",
)

first_step = named("n", burn_in(mu, L, D, alpha))
steps_are_small = Claim(
    "history.scalar-rec.small-steps",
    "From n on, the steps are at most 1/L",
    says=AtMost(step_size(t), 1 / L),
    given=[PARAMETERS, t >= first_step],
    proof=by_inequalities,
    at=grid(mu=[8], L=[8], D=[1], alpha=["0.6", "0.75"], t=[32]),
    source=Inferred(_MEAN_SQUARE),
)
time_is_late = Claim(
    "history.scalar-rec.late-times",
    "From n on, t^(1−α) is at least 2/c",
    says=AtLeast(t ** (1 - alpha), 2 / RATES[c]),
    given=[PARAMETERS, t >= first_step],
    proof=by_inequalities,
    at=grid(mu=[1], L=[1], D=[1], alpha=["0.6", "0.75"], t=[256]),
    source=Inferred(_MEAN_SQUARE),
)
scalar_recursion = Claim(
    "history.scalar-rec.recursion",
    "The recursion of the mean square",
    says=AtMost(a(t + 1), next_bound(a(t)).xreplace(RATES)),
    given=[*SGD, *BURN_IN[:2], t >= n],
    proof=by_gram,
    rests_on=[one_step.conditional_recursion, one_step.history_moment],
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
    source=Stated(_MEAN_SQUARE, "eq:scalar_recursion+1"),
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

_NONNEGATIVE_FACTORS = [n >= 1, c * n**-alpha <= 1, t >= n]
comparison = Claim(
    "history.mse.comparison",
    "Comparison with the supersolution",
    says=AtMost(a(t), a(n) * product(n, t) + supersolution_at(t)),
    given=[
        ForAll(t, t >= n, a(t + 1) <= next_bound(a(t))),
        SCALARS,
        *_NONNEGATIVE_FACTORS,
        LATE,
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
    given=[c > 0, alpha > 0, *_NONNEGATIVE_FACTORS],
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
_x, _y = reals("x y")
INCREASING = Cited(
    "The exponential function is increasing",
    "Rudin, Principles of Mathematical Analysis (1976)",
    AtMost(sp.exp(_x), sp.exp(_y)),
    [_x <= _y],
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
        INCREASING.where({_x: -c * power_sum, _y: decay(c).exp}),
    ],
    at=SCALAR_POINTS,
    source=Stated(_MEAN_SQUARE, "eq:scalar_recursion+5"),
)
mean_square_bound = Claim(
    "history.mse.bound",
    "The explicit mean-square bound",
    says=AtMost(a(t), a(n) * decay(mu * D / 2) + C_xi * t**-alpha + C_b / t),
    given=[*SGD, *BURN_IN, t >= n],
    proof=by_solver,
    rests_on=[
        factor_floor.where({t: n}),
        product_decay.where({c: RATES[c]}),
        scalar_recursion,
        comparison.where(RATES),
    ],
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

_ALMOST_SURE = "Almost-sure convergence"
_history = define(r"\mathbb{E}\lVert b_{#1}\rVert^2", (t,), m(t))
remainder = define(
    r"\mathbb{E}u_{#1}", (t,), 3 * step_size(t) / mu * _history(t) + sigma**2 * step_size(t) ** 2
)


def _majorant(last: sp.Expr) -> sp.Expr:
    history, noise = (sp.Sum(t**power, (t, n, last)) for power in (-alpha - 1, -2 * alpha))
    return 3 * D * B / mu * history + D**2 * sigma**2 * noise


remainders = Claim(
    "history.summable.partial",
    "Every partial sum of the mean remainders",
    says=AtMost(sp.Sum(remainder(t), (t, n, T)), _majorant(T)),
    given=[ForAll(t, t >= 1, _history(t) <= B / t), PARAMETERS, n >= 1, n <= T],
    proof=by_induction,
    measure=measures.expected_remainders,
    at=grid(UNIT, PLANE, T=[300]),
    source=Stated(_ALMOST_SURE, "eq:scalar_recursion+6", "eq:scalar_recursion+7"),
)
summable = Claim(
    "history.summable.finite",
    "Their majorant is finite",
    says=Below(_majorant(sp.oo), sp.oo),
    given=[PARAMETERS, n >= 1],
    proof=by_summation,
    at=[UNIT, {**PLANE, **point(alpha="0.51")}],
    source=Stated(_ALMOST_SURE, "eq:scalar_recursion+7"),
)
divergent_steps = Claim(
    "history.as-conv.steps",
    "The steps have an infinite sum",
    says=TendsTo(sp.Sum(step_size(t), (t, 1, T)), sp.oo, T),
    given=[D > 0, alpha < 1],
    proof=by_rates,
    at=[UNIT, PLANE],
    source=Stated(_ALMOST_SURE),
)
almost_sure = Claim(
    "history.as-conv.paths",
    "Almost surely, Σ η_t V_t is finite and V_t tends to 0",
    says=None,
    given=[one_step.OBJECTIVE, *SGD[-3:], Setting("the noise is a martingale difference")],
    proof=Cited(
        "Tonelli's theorem, and the Robbins–Siegmund theorem on almost supermartingales",
        "Robbins and Siegmund, A convergence theorem for non negative almost supermartingales (1971)",
    ),
    rests_on=[one_step.conditional_recursion, remainders, summable, divergent_steps],
    measure=measures.farthest_path,
    source=Stated(_ALMOST_SURE, "eq:scalar_recursion+8"),
)
paths = Figure(
    "history-paths",
    "Single paths converge: F′(x) = x + tanh x with Laplace noise, the running average and α = 3/4.",
    measures.paths_panel,
)
