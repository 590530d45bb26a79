"""The historical error's second moment, and what one step does to the distance from θ*."""

import sympy as sp

from sgdcheck import Cited, Claim, Stated, grid, point
from sgdcheck.papers.history import one_step_measures as measures
from sgdcheck.papers.history.averaging_notation import epsilon
from sgdcheck.papers.history.averaging_notation import weight as W
from sgdcheck.papers.history.notation import B, D, L, Q, mu, s, sigma, t
from sgdcheck.papers.history.theorems import CONVERGENCE
from sgdcheck.papers.history.weight_notation import WHITE
from sgdtheory import (
    ZERO_VECTOR,
    AtLeast,
    AtMost,
    Equal,
    Fixed,
    Inner,
    MatrixMean,
    MatrixSum,
    Mean,
    Norm,
    Setting,
    by_gram,
    by_matrix_algebra,
    growth_factor,
    named,
    reals,
    vectors,
)

THEOREM = CONVERGENCE

eta, B_W, B_delta = reals("eta B_W B_delta")
e, g, b, x, xi, delta = vectors("e g b x xi delta")
V = Norm(e) ** 2
A = named("A", growth_factor(D, L))

weighted = MatrixSum(W(t, s) * epsilon(s), (s, 1, t))
weight_size = sp.Sum(sp.Trace(W(t, s) * Q * W(t, s).T), (s, 1, t))
noiseless_distance = Norm(e - eta * (g + b)) ** 2
next_distance = Mean(Norm(e - eta * (g + xi + b)) ** 2)

INNOVATIONS = [*WHITE, t >= 1]
OBJECTIVE = Setting("F is mu-strongly convex and L-smooth")
GRADIENT = Setting("g is the gradient of F at distance e from its minimum")
CURVATURES = [mu > 0, mu <= L]
SMALL_STEP = [*CURVATURES, eta > 0, eta <= 1 / L]
CONVEXITY = [Norm(g) ** 2 <= L * Inner(e, g), Inner(e, g) >= mu * V]
NOISE = [Fixed(e, g, b), sp.Eq(MatrixMean(xi), ZERO_VECTOR), Mean(Norm(xi) ** 2) <= sigma**2]

_COVARIANCES = grid(Q=[[[2, 1], [1, 3]], [[1, 2], [2, 4]]], t=[1, 4])
_PLACES = [[1, 0], [0, 1], [3, -2]]
PLACES = [*grid(mu=["0.1"], L=[1], e=_PLACES), point(mu=2, L=2, e=[1, 1])]
STEPS = grid(*PLACES, eta=["0.01", "0.5"])
NOISY_STEPS = [
    *grid(*STEPS[:2], STEPS[-1], sigma=[1], b=[[0, 0], [-1, 2]]),
    point(mu="0.1", L=1, eta="0.001", sigma=0, e=[0, 1], b=[0, "-0.1"]),
    *grid(point(mu=1, L=1, sigma=2, e=[0, 0], b=[0, 0]), eta=["0.5", 1]),
]


def at_gradient(mu: sp.Rational, L: sp.Rational, e: list[sp.Rational]) -> dict:
    return {g: measures.gradient(mu, L, e)}


def _with_weights(Q: list, t: int) -> dict:
    mean_square, weights = measures.matrix_history(Q, t)
    row = {W(t, source): each for source, each in enumerate(weights, start=1)}
    return {Mean(Norm(weighted) ** 2): mean_square, **row}


history_variance = Claim(
    "history.hist-var",
    "The variance of the weighted innovations",
    says=Equal(Mean(Norm(weighted) ** 2), weight_size),
    given=INNOVATIONS,
    proof=by_matrix_algebra,
    measure=_with_weights,
    at=_COVARIANCES,
    slips={"Wᵀ for W": sp.Sum(sp.Trace(W(t, s).T * Q * W(t, s)), (s, 1, t))},
    source=Stated("Historical error", "app:convergence+1"),
)
history_moment = Claim(
    "history.b-moment.general",
    "The second moment of the historical error",
    says=AtMost(Mean(Norm(weighted + delta) ** 2), 2 * (B_W + B_delta) / t),
    given=[*INNOVATIONS, weight_size <= B_W / t, Mean(Norm(delta) ** 2) <= B_delta / t],
    proof=by_gram,
    rests_on=[history_variance],
    # The remainder δ_t is a multiple of the running average itself, which makes the bound tight.
    measure=lambda Q, t, multiple: measures.history_mean_square(Q, t, mixing=[[1 + multiple]]),
    at=grid(point(multiple=1, B_delta=2), point(multiple=3, B_delta=18), Q=[[[2]]], B_W=[2], t=[5]),
    source=Stated("Historical error", "eq:b_second_moment"),
)
history_moment_without_remainder = Claim(
    "history.b-moment.no-remainder",
    "Without a remainder the constant is B_W",
    says=AtMost(Mean(Norm(weighted) ** 2), B_W / t),
    given=[*INNOVATIONS, weight_size <= B_W / t],
    proof=by_gram,
    rests_on=[history_variance],
    measure=lambda Q, t: measures.history_mean_square(Q, t),
    at=grid(*_COVARIANCES, B_W=[5]),
    source=Stated("Historical error"),
)

NESTEROV = "Nesterov, Lectures on Convex Optimization (2018)"
cocoercive = Claim(
    "history.cocoercive.smooth",
    "The gradient is cocoercive",
    says=AtMost(Norm(g) ** 2, L * Inner(e, g)),
    given=[OBJECTIVE, GRADIENT, *CURVATURES],
    proof=Cited("Cocoercivity of a convex smooth function's gradient", NESTEROV),
    measure=at_gradient,
    at=PLACES,
    source=Stated("Conditional contraction", "eq:b_second_moment+1"),
)
strongly_monotone = Claim(
    "history.cocoercive.strong",
    "The gradient is strongly monotone",
    says=AtLeast(Inner(e, g), mu * V),
    given=[OBJECTIVE, GRADIENT, *CURVATURES],
    proof=Cited("Strong monotonicity of a strongly convex function's gradient", NESTEROV),
    measure=at_gradient,
    at=PLACES,
    source=Stated("Conditional contraction", "eq:b_second_moment+1"),
)
expansion = Claim(
    "history.contract.expansion",
    "Cocoercivity removes the squared gradient",
    says=AtMost(Norm(e - eta * g) ** 2, V - (2 * eta - L * eta**2) * Inner(e, g)),
    given=CONVEXITY[:1],
    proof=by_gram,
    rests_on=[cocoercive],
    measure=at_gradient,
    at=STEPS,
    source=Stated("Conditional contraction", "eq:gradient_contraction"),
)
contract = Claim(
    "history.contract.factor",
    "A gradient step contracts",
    says=AtMost(Norm(e - eta * g) ** 2, (1 - mu * eta) * V),
    given=[*CONVEXITY, *SMALL_STEP],
    proof=by_gram,
    rests_on=[expansion, strongly_monotone],
    measure=at_gradient,
    at=STEPS,
    slips={"2μη for μη": (1 - 2 * mu * eta) * V},
    source=Stated("Conditional contraction", "eq:gradient_contraction"),
)
young = Claim(
    "history.young",
    "The cross term with the historical error",
    says=AtMost(
        2 * eta * abs(Inner(e - eta * g, b)), mu * eta / 2 * V + 2 * eta / mu * Norm(b) ** 2
    ),
    given=[*CONVEXITY, *SMALL_STEP],
    proof=by_gram,
    rests_on=[contract],
    measure=at_gradient,
    at=grid(*STEPS, b=[[0, "0.05"]]),
    source=Stated("Conditional contraction", "eq:gradient_contraction+1"),
)
noiseless = Claim(
    "history.cond-rec.noiseless",
    "The squared update without its noise, at every outcome",
    says=AtMost(noiseless_distance, (1 - mu * eta / 2) * V + 3 * eta / mu * Norm(b) ** 2),
    given=[*CONVEXITY, *SMALL_STEP],
    proof=by_gram,
    rests_on=[contract, young],
    measure=at_gradient,
    at=NOISY_STEPS,
    source=Stated("Conditional contraction", "eq:conditional_recursion"),
)


def _recursion(history_weight: sp.Expr) -> AtMost:
    bound = (1 - mu * eta / 2) * V + history_weight * Norm(b) ** 2 + sigma**2 * eta**2
    return AtMost(next_distance, bound)


conditioned = Claim(
    "history.cond-rec.conditioned",
    "The squared update, conditioned on the past",
    says=_recursion(2 * eta / mu + eta**2),
    given=[*CONVEXITY, *SMALL_STEP, *NOISE],
    proof=by_gram,
    rests_on=[contract, young],
    measure=measures.next_mean_square,
    at=NOISY_STEPS,
    source=Stated("Conditional contraction", "eq:conditional_recursion"),
)
conditional_recursion = Claim(
    "history.cond-rec.simplified",
    "The conditional recursion",
    says=_recursion(3 * eta / mu),
    given=conditioned.given,
    proof=by_gram,
    rests_on=[conditioned],
    measure=measures.next_mean_square,
    at=NOISY_STEPS,
    source=Stated("Conditional contraction", "eq:conditional_recursion"),
)

_LIPSCHITZ = [Norm(g) <= L * Norm(e), L > 0, eta > 0]
any_step = Claim(
    "history.crude.gradient",
    "A gradient step of any size",
    says=AtMost(Norm(e - eta * g), (1 + eta * L) * Norm(e)),
    given=_LIPSCHITZ,
    proof=by_gram,
    measure=at_gradient,
    at=grid(*PLACES, eta=["0.01", 100]),
    source=Stated("Conditional contraction"),
)
# With μ = −L the objective is concave along the second axis, where a step grows the most.
_UPHILL = point(mu=-2, L=2, e=[0, 1], eta=3, D=3)
squared_step = Claim(
    "history.crude.squared",
    "The same for the square, with steps of at most D",
    says=AtMost(Norm(e - eta * g) ** 2, (1 + D * L) ** 2 * V),
    given=[*_LIPSCHITZ, eta <= D],
    proof=by_gram,
    measure=at_gradient,
    at=[_UPHILL],
    source=Stated("Conditional contraction"),
)
three_terms = Claim(
    "history.crude.three-terms",
    "The square of a sum of three terms",
    says=AtMost(
        Norm(x - eta * (xi + b)) ** 2, 3 * Norm(x) ** 2 + 3 * D**2 * (Norm(xi) ** 2 + Norm(b) ** 2)
    ),
    given=[eta > 0, eta <= D],
    proof=by_gram,
    at=grid(x=[[3, 0], [1, 2]], xi=[[-1, 0]], b=[[-1, 0]], eta=[3], D=[3]),
    source=Stated("Conditional contraction"),
)
crude = Claim(
    "history.crude.recursion",
    "The mean square before the steps are small",
    says=AtMost(next_distance, A * Mean(V) + 3 * D**2 * (sigma**2 + B)),
    given=[*_LIPSCHITZ, eta <= D, Mean(Norm(xi) ** 2) <= sigma**2, Mean(Norm(b) ** 2) <= B],
    proof=by_gram,
    rests_on=[squared_step, three_terms.where({x: e - eta * g})],
    measure=measures.next_mean_square,
    at=[
        *grid(*PLACES, eta=[10], D=[10], sigma=[2], B=[4], b=[[2, 0]]),
        point(**_UPHILL, sigma=0, B=4, b=[0, -2]),
        {**_UPHILL, **point(e=[0, "0.01"], sigma=0, B=0, b=[0, 0])},
    ],
    source=Stated("Conditional contraction", "eq:conditional_recursion+1"),
)
