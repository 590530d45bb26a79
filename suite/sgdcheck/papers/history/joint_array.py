"""The joint central limit theorem of the gradient noise and the weighted innovations."""

import sympy as sp

from sgdcheck import Cited, Claim, Stated, grid, point
from sgdcheck.papers.history import joint_array_measures as measures
from sgdcheck.papers.history import linearisation
from sgdcheck.papers.history.averaging_notation import (
    COVARIANCES,
    INDEPENDENCE,
    NO_DRIFT,
    REPRESENTATION,
    SPREAD_WEIGHTS,
    WEIGHT_LIMITS,
    Gamma,
    K,
    cumulative_history,
    delta,
    index_shift,
    joint_sum,
    mean_kernel,
    mean_kernel_square,
    mean_square,
    normalised_sum,
    summand,
    total_covariance,
    total_noise,
    weighted_innovations,
)
from sgdcheck.papers.history.notation import C_0, Q, S, T, s, t
from sgdcheck.papers.history.theorems import AVERAGING
from sgdtheory import (
    IDENTITY,
    AtMost,
    Equal,
    ForAll,
    Holds,
    MatrixMean,
    Mean,
    Norm,
    TendsInLaw,
    TendsTo,
    by_continuity,
    by_matrix_algebra,
    by_slutsky,
    by_solver,
    by_theorem,
    matrices,
    matrix_sequences,
    reals,
    vector_sequences,
    vectors,
)

THEOREM = AVERAGING
PLACE = "Joint triangular-array central limit theorem"

middle = S + Gamma + C_0 * K.T + K * C_0.T

ARRAY = [INDEPENDENCE, *COVARIANCES, *WEIGHT_LIMITS, SPREAD_WEIGHTS]


def _blocks(mean: sp.MatrixExpr, mean_square: sp.MatrixExpr) -> sp.BlockMatrix:
    return sp.BlockMatrix([[S, C_0 * mean.T], [mean * C_0.T, mean_square]])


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
    "Its coordinates have the covariance P⁺P: the identity, on the columns of P that are not 0",
    says=Equal(MatrixMean(G * Z * (G * Z).T), G * P),
    given=[*_FACTORED, sp.Eq((G * P).T, G * P)],
    proof=by_matrix_algebra,
    measure=measures.coordinates_covariance,
    at=_RANK_ONE,
    source=Stated(PLACE),
)
_total_size = sp.Sum(mean_square(loading(T, s) * U(s)), (s, 1, T))


def _with_loadings(T: int, seed: int) -> dict:
    size, row = measures.loadings(T, seed)
    return {_total_size: size, **{loading(T, s): each for s, each in enumerate(row, start=1)}}


frobenius = Claim(
    "history.singular.trace",
    "The squared Frobenius norms add up to the trace of the covariance",
    says=Equal(
        _total_size,
        sp.Sum(sp.Trace(loading(T, s) * loading(T, s).T), (s, 1, T)),
    ),
    given=[T >= 1, ForAll(s, s >= 1, sp.Eq(MatrixMean(U(s) * U(s).T), IDENTITY))],
    proof=by_matrix_algebra,
    measure=_with_loadings,
    at=grid(T=[5]),
    source=Stated(PLACE),
)


def _beyond(size: sp.Expr, threshold: sp.Expr) -> sp.Expr:
    return sp.Piecewise((size**2, size > threshold), (0, True))


y, a, m, size = reals("y a m u")
threshold = sp.Symbol("epsilon", positive=True)
truncation = Claim(
    "history.lindeberg.truncation",
    "A large summand needs a large draw",
    says=AtMost(_beyond(y, threshold), a**2 * _beyond(size, threshold / m)),
    given=[y >= 0, y <= a * size, size >= 0, a >= 0, a <= m, m > 0],
    proof=by_solver,
    at=grid(y=[1, 6], a=[2], u=[3], m=[2], epsilon=[5]),
    source=Stated(PLACE, "eq:joint_limit_covariance+2"),
)
lindeberg = Claim(
    "history.lindeberg.condition",
    "Lindeberg's condition, with a singular covariance too",
    says=TendsTo(sp.Sum(Mean(_beyond(Norm(summand), threshold)), (s, 1, T)), 0, T),
    given=ARRAY,
    proof=Cited(
        "Dominated convergence, for the mean in the truncated bound",
        "Williams, Probability with Martingales (1991)",
    ),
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
