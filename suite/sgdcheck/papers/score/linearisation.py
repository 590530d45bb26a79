"""What the proofs of the limit laws have in common: products of I − η_j H, and their ranges."""

from collections.abc import Callable
from typing import TypeAlias

import sympy as sp

from sgdcheck import Cited, point
from sgdcheck.papers.score.descent import N
from sgdcheck.papers.score.notation import HALF, H, alpha, c, gamma, t
from sgdtheory import (
    IDENTITY,
    ForAll,
    MatrixIntegral,
    MatrixProduct,
    MatrixSum,
    PositiveDefinite,
    Setting,
    by_integration,
    by_rates_alone,
    by_spectral_theorem,
    define,
    integers,
    matrix_power,
    reals,
    vector_sequences,
)

Schedule: TypeAlias = Callable[[sp.Expr], sp.Expr]

h, nu, u, v, epsilon = reals("h nu u v epsilon")
j, n = integers("j n")
e, xi, r = vector_sequences("e xi r")
"""θ_t − θ*, the noise of step t, and r(e_t) = ∇F(θ_t) − H e_t."""

step_size = define(r"\eta_{#1}", (t,), c * (t + gamma) ** -alpha)
harmonic_step = define(r"\eta_{#1}", (t,), c / (t + gamma))
"""The step size at α = 1."""


def P(first: sp.Expr, last: sp.Expr, eta: Schedule = step_size) -> MatrixProduct:
    return MatrixProduct(IDENTITY - eta(j) * H, (j, first, last))


def B(horizon: sp.Expr, time: sp.Expr, eta: Schedule = harmonic_step) -> sp.MatrixExpr:
    return eta(time) * MatrixSum(P(time + 1, t - 1, eta), (t, time + 1, horizon))


def K(time: sp.Expr) -> sp.MatrixExpr:
    integral = MatrixIntegral(matrix_power(v, -c * H), (v, time, 1))
    return c * matrix_power(time, c * H - IDENTITY) * integral


by_eigenvalues = by_spectral_theorem(H, by_rates_alone)
by_integrals = by_spectral_theorem(H, by_integration)

STEPS = sp.And(c > 0, gamma > -1, N >= 1)
SLOW_STEPS = sp.And(*STEPS.args, alpha > HALF, alpha < 1)
SLOW = [SLOW_STEPS, PositiveDefinite(H)]
STABLE = [STEPS, PositiveDefinite(c * H - IDENTITY / 2)]
DECAY = [PositiveDefinite(c * H - nu * IDENTITY), sp.And(nu > HALF, nu < 1)]
"""That is, ½ < ν < min(ch, 1)."""

CRITICAL = [STEPS, *DECAY]
FRACTION = sp.And(epsilon > 0, epsilon < 1)
RECURSION = ForAll(t, t >= 1, sp.Eq(e(t + 1), e(t) - step_size(t) * (H * e(t) + xi(t) + r(t))))

# H has the eigenvalues 1 and 2.25, and does not commute with S.
MATRICES = point(H=[["1.8", "0.6"], ["0.6", "1.45"]], S=[[1, "-0.3"], ["-0.3", 4]], h=1)
SLOW_POINT = {**MATRICES, **point(alpha="0.6", c="0.5", gamma="0.5", N=1)}
CRITICAL_POINT = {**MATRICES, **point(alpha=1, c="0.6", nu="0.599", gamma=0, N=2)}
STEEP_POINT = {**MATRICES, **point(alpha=1, c="2.6", nu="0.9", gamma="-0.5", N=7)}
CRITICAL_POINTS = [CRITICAL_POINT, STEEP_POINT]

ASSUMPTIONS = Setting("the assumptions of the limit laws hold, with H = ∇²F(θ*) and S = Cov G(θ*)")
SLUTSKY = Cited("Slutsky's lemma", "van der Vaart, Asymptotic Statistics (1998)")

# With N = 1 and additive noise, the covariance of the weighted noises is that of the error.
_ADDITIVE = {**MATRICES, **point(model="additive", N=1)}
_REGRESSION = point(
    model="regression",
    noise="laplace",
    h="0.6",
    H=[[1, "0.5"], ["0.5", "1.25"]],
    S=[["0.2725", "0.13625"], ["0.13625", "0.371225"]],
)
LAW_POINTS = {
    "slow": [
        {**_ADDITIVE, **point(noise="rademacher", alpha="0.6", c="0.5", gamma="0.5")},
        {**_REGRESSION, **point(alpha="0.75", c=1, gamma=20)},
    ],
    "critical": [
        {**_ADDITIVE, **point(noise="laplace", alpha=1, c="0.6", gamma="0.5")},
        {**_ADDITIVE, **point(noise="uniform", alpha=1, c="2.6", gamma=5)},
        {**_REGRESSION, **point(alpha=1, c=2, gamma=20)},
    ],
}
