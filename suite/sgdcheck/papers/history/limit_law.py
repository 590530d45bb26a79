"""The joint central limit theorem of the noise and the innovations, and the averaged limit law."""

import sympy as sp

from sgdcheck.claims import Cited, Claim, Instance, Stated
from sgdcheck.grids import grid, point
from sgdcheck.papers.history import classification, linearisation
from sgdcheck.papers.history import limit_law_measures as measures
from sgdcheck.papers.history.averaging_notation import (
    COVARIANCES,
    FAST_DECAY,
    INDEPENDENCE,
    NO_DRIFT,
    NOISE_COVARIANCE,
    REPRESENTATION,
    SGD,
    SMALL_HISTORY,
    SMOOTH,
    SPREAD_WEIGHTS,
    STEP_EXPONENT,
    WEIGHT_LIMITS,
    Gamma,
    K,
    b,
    cumulative_history,
    delta,
    gradient_noise,
    index_shift,
    joint_sum,
    largest_kernel,
    mean_kernel,
    mean_kernel_square,
    mean_square,
    normalised_sum,
    scaled_average,
    summand,
    total_covariance,
    total_noise,
    weighted_innovations,
)
from sgdcheck.papers.history.notation import C_0, H, Q, S, T, beta, s, t
from sgdcheck.papers.history.theorems import AVERAGING
from sgdcheck.plots import Figure
from sgdtheory.hypotheses import ForAll, Holds
from sgdtheory.linear.notation import (
    IDENTITY,
    MatrixMean,
    matrix_sequences,
    vector_sequences,
)
from sgdtheory.notation import Mean, Norm
from sgdtheory.provers.limit_laws import by_continuity, by_slutsky, by_theorem
from sgdtheory.provers.matrices import by_matrix_algebra
from sgdtheory.provers.solver import by_solver
from sgdtheory.statements import AtMost, Equal, TendsInLaw, TendsTo
from sgdtheory.symbols import matrices, reals, vectors

THEOREM = AVERAGING
PLACE = "Joint triangular-array central limit theorem"

middle = S + Gamma + C_0 * K.T + K * C_0.T

ARRAY = [INDEPENDENCE, *COVARIANCES, *WEIGHT_LIMITS, SPREAD_WEIGHTS]
MODEL = [*SGD, *SMOOTH, *STEP_EXPONENT, *COVARIANCES, *REPRESENTATION]
"""What a history must be set in, whatever its weights."""


def _blocks(mean: sp.MatrixExpr, mean_square: sp.MatrixExpr) -> sp.BlockMatrix:
    return sp.BlockMatrix([[S, C_0 * mean.T], [mean * C_0.T, mean_square]])


def sandwich(inside: sp.MatrixExpr) -> sp.MatrixExpr:
    return H**-1 * inside * (H**-1).T


exchanged_sums = Claim(
    "history.exchange.identity",
    "The historical sums, exchanged",
    says=Equal(cumulative_history - weighted_innovations, normalised_sum(delta(t))),
    given=[*REPRESENTATION, T >= 1],
    proof=by_matrix_algebra,
    measure=measures.exchanged_sums,
    at=grid(T=[1, 12]),
    source=Stated(PLACE, "eq:pr_linearization+1"),
)
exchange = Claim(
    "history.exchange.limit",
    "The cumulative error is the weighted sum of the innovations",
    says=TendsTo(Mean(Norm(cumulative_history - weighted_innovations)), 0, T),
    given=[*REPRESENTATION, NO_DRIFT],
    proof=by_slutsky({normalised_sum(delta(t)): IDENTITY}),
    rests_on=[exchanged_sums],
    measure=measures.forgotten_start,
    at=grid(c=["0.75", "1.5"]),
    source=Stated(PLACE, "eq:pr_linearization+1"),
)
finite_covariance = Claim(
    "history.joint-cov.finite",
    "The total covariance of the array",
    says=Equal(total_covariance, _blocks(mean_kernel, mean_kernel_square)),
    given=[*COVARIANCES, T >= 1],
    proof=by_matrix_algebra,
    measure=measures.array_covariance,
    at=grid(measures.MATRIX_GAIN, T=[1, 9]),
    source=Stated(PLACE, "eq:joint_limit_covariance"),
)
joint_covariance = Claim(
    "history.joint-cov.limit",
    "The limit of that covariance",
    says=TendsTo(total_covariance, _blocks(K, Gamma), T),
    given=[*COVARIANCES, *WEIGHT_LIMITS],
    proof=by_continuity,
    rests_on=[finite_covariance],
    measure=measures.array_limit,
    at=[measures.MATRIX_GAIN],
    slips={
        "C₀ transposed": _blocks(K, Gamma).xreplace({C_0: C_0.T}),
        "K transposed": _blocks(K.T, Gamma),
        "no cross terms": _blocks(0 * K, Gamma),
        "K Q Kᵀ for Γ": _blocks(K, K * Q * K.T),
    },
    source=Stated(PLACE, "eq:joint_limit_covariance"),
)

# G is the pseudoinverse of P. Padding with columns of zeros makes a factor of any rank square.
P, G = matrices("P G")
(Z,) = vectors("Z")
(loading,), (U,) = matrix_sequences("A"), vector_sequences("U")
_FACTORED = [sp.Eq(MatrixMean(Z * Z.T), P * P.T), sp.Eq(P * G * P, P)]
_RANK_ONE = [point(P=[[1, 0], [2, 0]], G=[["1/5", "2/5"], [0, 0]])]

in_range = Claim(
    "history.singular.range",
    "The noise lies in the range of a factor of its covariance",
    says=Equal(mean_square(Z - P * G * Z), 0),
    given=_FACTORED,
    proof=by_matrix_algebra,
    measure=measures.outside_range,
    at=_RANK_ONE,
    source=Stated(PLACE),
)
white = Claim(
    "history.singular.white",
    "Its coordinates there have the identity as covariance",
    says=Equal(MatrixMean(G * Z * (G * Z).T), G * P),
    given=[*_FACTORED, sp.Eq((G * P).T, G * P)],
    proof=by_matrix_algebra,
    measure=measures.coordinates_covariance,
    at=_RANK_ONE,
    source=Stated(PLACE),
)
frobenius = Claim(
    "history.singular.trace",
    "The squared Frobenius norms add up to the trace of the covariance",
    says=Equal(
        sp.Sum(mean_square(loading(T, s) * U(s)), (s, 1, T)),
        sp.Sum(sp.Trace(loading(T, s) * loading(T, s).T), (s, 1, T)),
    ),
    given=[T >= 1, ForAll(s, s >= 1, sp.Eq(MatrixMean(U(s) * U(s).T), IDENTITY))],
    proof=by_matrix_algebra,
    measure=lambda T, seed: dict(zip(_sides(frobenius), measures.loadings(T, seed), strict=True)),
    at=grid(T=[5]),
    source=Stated(PLACE),
)


def _sides(claim: Claim) -> tuple[sp.Basic, sp.Basic]:
    assert claim.says is not None
    return claim.says.quantity, claim.says.claimed


def _beyond(size: sp.Expr, threshold: sp.Expr) -> sp.Expr:
    return sp.Piecewise((size**2, size > threshold), (0, True))


y, a, m, size, threshold = reals("y a m u epsilon")
truncation = Claim(
    "history.lindeberg.truncation",
    "A large summand needs a large draw",
    says=AtMost(_beyond(y, threshold), a**2 * _beyond(size, threshold / m)),
    given=[y >= 0, y <= a * size, size >= 0, a >= 0, a <= m, m > 0, threshold > 0],
    proof=by_solver,
    at=grid(y=[1, 6], a=[2], u=[3], m=[2], epsilon=[5]),
    source=Stated(PLACE, "eq:joint_limit_covariance+2"),
)
lindeberg = Claim(
    "history.lindeberg.condition",
    "Lindeberg's condition, with a singular covariance too",
    says=TendsTo(sp.Sum(Mean(_beyond(Norm(summand), threshold)), (s, 1, T)), 0, T),
    given=ARRAY,
    proof=Cited("Dominated convergence", "Williams, Probability with Martingales (1991)"),
    rests_on=[in_range, white, frobenius, truncation, joint_covariance],
    measure=measures.lindeberg_sum,
    at=grid(epsilon=["0.5", 2]),
    source=Stated(PLACE, "eq:joint_limit_covariance+2"),
)

LINDEBERG_FELLER = Cited(
    "The Lindeberg–Feller theorem",
    "van der Vaart, Asymptotic Statistics (1998)",
    TendsInLaw(joint_sum, _blocks(K, Gamma), T),
    [INDEPENDENCE, Holds(joint_covariance.says), Holds(lindeberg.says)],
)
joint_law = Claim(
    "history.pr-normal.joint",
    "The noise and the weighted innovations are jointly Gaussian",
    says=TendsInLaw(joint_sum, _blocks(K, Gamma), T),
    given=ARRAY,
    proof=by_theorem,
    rests_on=[LINDEBERG_FELLER, joint_covariance, lindeberg],
    measure=measures.joint_law,
    at=[measures.MATRIX_GAIN],
    source=Stated(PLACE),
)
noise_law = Claim(
    "history.pr-normal.sum",
    "The limit law of the summed noise",
    says=TendsInLaw(total_noise, middle, T),
    given=[*ARRAY, *REPRESENTATION, NO_DRIFT],
    proof=by_slutsky(
        {
            joint_sum: sp.BlockMatrix([[IDENTITY, IDENTITY]]),
            index_shift: IDENTITY,
            cumulative_history - weighted_innovations: IDENTITY,
        }
    ),
    rests_on=[joint_law, linearisation.shift, exchange],
    measure=measures.noise_law,
    at=[measures.MATRIX_GAIN],
    slips={"C₀ transposed": middle.xreplace({C_0: C_0.T}), "no cross terms": S + Gamma},
    source=Stated(PLACE, "eq:joint_limit_covariance+3"),
)

_LINEAR = {total_noise: -(H**-1), scaled_average + H**-1 * total_noise: IDENTITY}
covariance = Claim(
    "history.pr-cov",
    "The limit law of the averaged iterate",
    says=TendsInLaw(scaled_average, sandwich(middle), T),
    given=[*MODEL, SMALL_HISTORY, *FAST_DECAY, *WEIGHT_LIMITS, SPREAD_WEIGHTS, NO_DRIFT],
    proof=by_slutsky(_LINEAR),
    rests_on=[linearisation.linear_form, noise_law],
    measure=measures.average_covariance,
    at=measures.MIXED_MODELS,
    slips={
        "C₀ transposed": sandwich(middle.xreplace({C_0: C_0.T})),
        "no cross terms": sandwich(S + Gamma),
        "one cross term": sandwich(S + Gamma + C_0 * K.T),
        "H⁻² on one side": H**-2 * middle,
    },
    source=Stated(PLACE),
)
beyond_quadratics = Claim(
    "history.pr-normal.bent",
    "The same law, tried on an objective that is not quadratic",
    says=covariance.says,
    given=covariance.given,
    proof=by_theorem,
    rests_on=[covariance],
    measure=measures.bent_covariance,
    at=[point(**measures.MIXED_MODELS[0], L_H="0.3")],
    source=Stated(PLACE),
)

CENTRAL_LIMIT = Cited(
    "The central limit theorem",
    "van der Vaart, Asymptotic Statistics (1998)",
    TendsInLaw(gradient_noise, S, T),
    [INDEPENDENCE, NOISE_COVARIANCE],
)
fast_history = Claim(
    "history.beta-big",
    "For β > 1 the history leaves no trace",
    says=TendsInLaw(scaled_average, sandwich(S), T),
    given=[*SGD, *SMOOTH, *STEP_EXPONENT, NOISE_COVARIANCE, SMALL_HISTORY, beta > 1],
    proof=by_slutsky(
        {
            **dict.fromkeys((gradient_noise, index_shift, cumulative_history), -(H**-1)),
            scaled_average + H**-1 * total_noise: IDENTITY,
        }
    ),
    rests_on=[
        CENTRAL_LIMIT,
        linearisation.linear_form,
        linearisation.shift,
        classification.vanishing,
    ],
    measure=measures.fading_covariance,
    at=grid(point(H=[[2, 1], [1, 3]], S=[[2, -1], [-1, 1]], D="0.5", alpha="0.7"), beta=["1.2", 3]),
    source=Stated(PLACE),
)


def for_scalar_weights(
    *,
    mean: sp.Expr,
    mean_of_squares: sp.Expr,
    factor: sp.Expr,
    largest: sp.Expr,
    variance: sp.Expr,
    drift: sp.Expr = sp.S.Zero,
    exponent: sp.Expr = sp.S.One,
) -> Instance:
    """The limit law for weights w·I whose kernels k have mean → 1 and mean of squares → factor.

    ``largest`` is max |k|, and ``drift`` is T^−½ Σ δ_t as a multiple of a fixed vector; like the
    means, they are formulas in T. ``variance``, a formula in t, is E‖b_t‖² up to a constant factor.
    """
    return covariance.where(
        {
            mean_kernel: mean * IDENTITY,
            K: IDENTITY,
            mean_kernel_square: mean_of_squares * Q,
            Gamma: factor * Q,
            largest_kernel: largest,
            mean_square(normalised_sum(delta(t))): drift**2,
            mean_square(b(t)): variance,
            beta: exponent,
        }
    )


slow_approach = Figure(
    "history-slow-approach",
    "Exact moments approach the limit so slowly that no simulation could reach it, while "
    "extrapolation from the same horizons does. Here H = S = Q = D = 1, with the running average.",
    measures.approach_panels,
)
quantiles = Figure(
    "history-quantiles",
    "Quantiles of the averaged iterate on the objective that is not quadratic, with Laplace noise. "
    "They straighten to those of a normal law as T grows.",
    measures.quantile_panels,
)
