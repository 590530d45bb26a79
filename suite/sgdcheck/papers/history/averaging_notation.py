"""The vectors, sums and hypotheses in the proof of the averaged limit law."""

import sympy as sp

from sgdcheck.papers.history.notation import C_0, HALF, D, H, L, Q, S, T, alpha, beta, mu, s, t
from sgdtheory import (
    BigO,
    ForAll,
    Holds,
    Largest,
    MatrixMean,
    MatrixSum,
    Mean,
    Norm,
    PositiveDefinite,
    Setting,
    TendsTo,
    define,
    matrices,
    matrix_sequences,
    reals,
    vector_sequences,
)

e, g, b, xi, epsilon, delta = vector_sequences("e g b xi epsilon delta")
"""g_t is ∇F(θ_t)."""

weight, kernel, hessian = matrix_sequences("W K H")
K, Gamma = matrices("K Gamma")
L_H, u = reals("L_H u")
eta = define(r"\eta_{#1}", (t,), D * t**-alpha)


def normalised_sum(term: sp.MatrixExpr, index: sp.Symbol = t) -> sp.MatrixExpr:
    return MatrixSum(term, (index, 1, T)) / sp.sqrt(T)


def mean_square(vector: sp.MatrixExpr) -> sp.Expr:
    return Mean(Norm(vector) ** 2)


scaled_average = normalised_sum(e(t))
cumulative_history = normalised_sum(b(t))
total_noise = normalised_sum(xi(t + 1) + b(t))
gradient_noise = normalised_sum(xi(s), s)
weighted_innovations = normalised_sum(kernel(T, s) * epsilon(s), s)
boundary_term = normalised_sum((e(t) - e(t + 1)) / eta(t))
nonlinearity = g(t) - H * e(t)
remainders = normalised_sum(nonlinearity)
index_shift = normalised_sum(xi(t + 1)) - gradient_noise
step_increase = 1 / eta(t) - 1 / eta(t - 1)
mean_kernel = MatrixSum(kernel(T, s), (s, 1, T)) / T
mean_kernel_square = MatrixSum(kernel(T, s) * Q * kernel(T, s).T, (s, 1, T)) / T
summand = sp.BlockMatrix([[xi(s)], [kernel(T, s) * epsilon(s)]]) / sp.sqrt(T)
joint_sum = sp.BlockMatrix([[gradient_noise], [weighted_innovations]])
total_covariance = MatrixSum(MatrixMean(summand * summand.T), (s, 1, T))

OBJECTIVE = Setting(
    "F is mu-strongly convex and L-smooth; g(t) is its gradient at the iterate t, and H(t, u) its "
    "Hessian a fraction u of the way there from the minimiser, where it is H"
)
LIPSCHITZ_HESSIAN = ForAll(
    t, t >= 1, ForAll(u, (u >= 0) & (u <= 1), Norm(hessian(t, u) - H) <= u * L_H * Norm(e(t)))
)
INDEPENDENCE = Setting(
    "the pairs (xi, epsilon) are centred and i.i.d., each independent of the past; b is adapted, "
    "and the start has a finite second moment"
)
UPDATE = ForAll(t, t >= 1, sp.Eq(e(t + 1), e(t) - eta(t) * (g(t) + xi(t + 1) + b(t))))
STEP_EXPONENT = [alpha > HALF, alpha < 1]
SGD = [OBJECTIVE, INDEPENDENCE, UPDATE, sp.And(mu > 0, mu <= L, D > 0, *STEP_EXPONENT)]
SMOOTH = [PositiveDefinite(H), L_H >= 0, LIPSCHITZ_HESSIAN]
SMALL_HISTORY = Holds(BigO(mean_square(b(t)), t**-beta, t))
FAST_DECAY = [beta > HALF, beta > 2 * alpha - 1]
NOISE_COVARIANCE = ForAll(s, s >= 1, sp.Eq(MatrixMean(xi(s) * xi(s).T), S))
COVARIANCES = [
    NOISE_COVARIANCE,
    ForAll(s, s >= 1, sp.Eq(MatrixMean(xi(s) * epsilon(s).T), C_0)),
    ForAll(s, s >= 1, sp.Eq(MatrixMean(epsilon(s) * epsilon(s).T), Q)),
]
REPRESENTATION = [
    ForAll(t, t >= 1, sp.Eq(b(t), MatrixSum(weight(t, s) * epsilon(s), (s, 1, t)) + delta(t))),
    ForAll(T, T >= 1, ForAll(s, s >= 1, sp.Eq(kernel(T, s), MatrixSum(weight(t, s), (t, s, T))))),
]
largest_kernel = Largest(Norm(kernel(T, s)), (s, 1, T))
NO_DRIFT = Holds(TendsTo(mean_square(normalised_sum(delta(t))), 0, T))
SPREAD_WEIGHTS = Holds(TendsTo(largest_kernel / sp.sqrt(T), 0, T))
WEIGHT_LIMITS = [Holds(TendsTo(mean_kernel, K, T)), Holds(TendsTo(mean_kernel_square, Gamma, T))]
