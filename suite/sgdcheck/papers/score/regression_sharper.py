"""What the stand-in shows beyond the appendix: the naive limit, the best gain, S* as a series."""

from fractions import Fraction

import numpy as np
import sympy as sp

import sgdnumerics
from sgdcheck import Added, Claim, Role, grid, point
from sgdcheck.papers.score import covariances_sharper, score_measures, stand_in
from sgdcheck.papers.score import regression_measures as measures
from sgdcheck.papers.score.notation import HALF, H, L, S, c, mu, rho, t
from sgdcheck.papers.score.regression import STAND_IN, U, V, Z, by_stand_in, features, omega
from sgdcheck.papers.score.stand_in import GAIN, LATENT_SD, MEASUREMENT_SD, OFFSET, TRUTH, z
from sgdcheck.papers.score.theorems import REGRESSION
from sgdnumerics import Estimate
from sgdtheory import (
    IDENTITY,
    Above,
    Below,
    Equal,
    Lyapunov,
    MatrixMean,
    MatrixSum,
    Recursion,
    Setting,
    TendsTo,
    by_exact_values,
    by_gaussian_moments,
    by_inequalities,
    integers,
    reals,
    unproved,
    vector_sequences,
)
from sgdtheory.gaussian import gaussian_mean

THEOREM = REGRESSION
PLACE = Added("The regression")

h, variance, k, l, tau, u = reals("h s k l tau u")
(n,) = integers("n")
e, average, derivative = vector_sequences("e ē ∂g")

observed = features(Z + U)
LAWS = (Z, 0, LATENT_SD**2), (U, 0, MEASUREMENT_SD**2)
truth = sp.ImmutableMatrix(TRUTH)

naive = Claim(
    "score.control.naive",
    "Without the imaginary draw, the mean score still vanishes at θ*",
    says=Equal(
        sp.MatMul(
            sp.Inverse(gaussian_mean(observed * observed.T, *LAWS)),
            gaussian_mean(observed * features(Z).dot(truth), *LAWS),
        ),
        truth,
    ),
    proof=by_gaussian_moments,
    measure=lambda: sgdnumerics.regression.mean_field_root(stand_in.model(), 0),
    source=PLACE,
    role=Role.CONTROL,
    finding="The draw of V is needed. In the stand-in, uncorrected SGD settles at "
    "(0.90977, −0.47286, 0.18383), where θ* is (1, −0.5, 0.25).",
)

last_covariance = Lyapunov(GAIN * H - IDENTITY / 2, GAIN**2 * S)
last, averaged = t * MatrixMean(e(t) * e(t).T), t * MatrixMean(average(t) * average(t).T)

limits = [
    Claim(
        f"score.reg-limit.{name}",
        f"The limiting covariance of the {title} holds under multiplicative noise",
        says=TendsTo(quantity, covariance, t),
        given=[STAND_IN],
        proof=unproved("a proof would need uniform integrability beside the limit law"),
        measure=lambda seed, effort, name=name, quantity=quantity: {
            quantity: measures.limit_covariance(name, seed, effort),
            H: measures.hessian(),
            S: sgdnumerics.regression.noise_covariance(stand_in.model()),
        },
        at=[{}],
        slips={"the limit for α < 1": slip},
        source=PLACE,
    )
    for name, title, quantity, covariance, slip in [
        ("last", "last iterate", last, last_covariance, Lyapunov(H, GAIN * S)),
        (
            "average",
            "average",
            averaged,
            H.I * (S + last_covariance / GAIN**2) * H.I,
            H.I * S * H.I,
        ),
    ]
]

HORIZON = 10_000
step = GAIN / (t - 1 + OFFSET)
CONSTANTS = {mu: "0.38213", L: "1.7226", rho: "543.4", variance: "2.7413"}
"""The stand-in's μ, L, ρ and σ², as the appendix's argument gives them."""
scalar_bound = Recursion(
    sp.Lambda(
        (t, u),
        (1 - 2 * mu * step + (1 + rho) * L**2 * step**2) * u + variance * step**2,
    ).xreplace({name: sp.Rational(value) for name, value in CONSTANTS.items()}),
    1,
    truth.dot(truth),
    HORIZON,
)

vacuous = Claim(
    "score.reg-slack",
    "The appendix's scalar recursion for the MSE of the stand-in, run from θ₁ = 0",
    says=Above(scalar_bound, 11 * 10**36),
    proof=by_exact_values(dict, "Run the recursion."),
    measure=lambda: measures.scalar_recursion(HORIZON),
    source=PLACE,
    finding="The rate is right but the bound is vacuous. In the stand-in the appendix's ρ is 543, "
    "and its recursion bounds the MSE after 10,000 steps by about 1e37, where the truth is 3.9e-4.",
)

direction = c**2 * variance / (2 * c * h - 1)
STABLE = [c > 0, 2 * c * h > 1, variance > 0]
DIRECTIONS = grid(c=["1.6", "2.6"], h=["0.382", "1.7"], s=["0.17"])

slope = Claim(
    "score.sharper.best-c.slope",
    "The derivative in c of the last iterate's variance, along an eigenvector of H",
    says=Equal(sp.Derivative(direction, c), 2 * c * variance * (c * h - 1) / (2 * c * h - 1) ** 2),
    given=STABLE,
    proof=by_inequalities,
    rests_on=[covariances_sharper.last_entries],
    measure=lambda c, h, s: measures.variance_derivative(c, h, s, 1),
    at=DIRECTIONS,
    source=PLACE,
    role=Role.SHARPER,
)

convex = Claim(
    "score.sharper.best-c.convex",
    "Each variance is convex in c, so the trace is least where those derivatives sum to 0",
    says=Above(sp.Derivative(direction, (c, 2)), 0),
    given=STABLE,
    proof=by_inequalities,
    measure=lambda c, h, s: measures.variance_derivative(c, h, s, 2),
    at=[*DIRECTIONS, point(c=40, h=1, s=1)],
    source=PLACE,
    role=Role.SHARPER,
)


def trace_slope(gain: sp.Rational) -> sp.Expr:
    """The sum of those derivatives over the eigenvectors."""
    inverse = sp.Inverse(2 * gain * H - IDENTITY)
    return 2 * gain * sp.Trace(S * (gain * H - IDENTITY) * inverse * inverse)


best_gain = [
    Claim(
        f"score.sharper.best-c.{name}",
        f"In the stand-in the trace {name} at c = {gain}",
        says=kind(trace_slope(sp.Rational(gain)), 0),
        given=[STAND_IN],
        proof=by_stand_in,
        measure=lambda gain=gain: measures.trace_slope(gain),
        at=[{}],
        source=PLACE,
        role=Role.SHARPER,
        finding=finding,
    )
    for name, kind, gain, finding in [
        ("falls", Below, "2.09955", ""),
        (
            "rises",
            Above,
            "2.09965",
            "The last iterate's trace is least where Σ S_ii(c h_i − 1)/(2c h_i − 1)² = 0. In the "
            "stand-in that is at c = 2.0996, a little below the appendix's 2.6.",
        ),
    ]
]

series = MatrixSum(
    (2 * omega**2) ** n / sp.factorial(n) * MatrixMean(derivative(n) * derivative(n).T),
    (n, 1, sp.oo),
)


def series_terms(
    s: Fraction, omega: Fraction, tau: Fraction, m: Fraction
) -> dict[sp.Basic, Estimate]:
    model = stand_in.normal_latent(s, omega, m, response_sd=tau)
    return {
        S: sgdnumerics.regression.noise_covariance(model),
        H: sgdnumerics.regression.hessian(model),
        series: measures.derivative_series(model),
    }


noise_series = Claim(
    "score.sharper.noise-series.matrix",
    "S* is the clean noise, plus a series in Ω = ω²",
    says=Equal(S, tau**2 * H + HALF * series),
    given=[
        Setting(
            "z is scalar, τ² is the variance of the response noise, and ∂g(n) is the nth "
            "derivative in z of the score at θ* and fixed Y"
        )
    ],
    proof=unproved("a proof would need the score's Taylor series to be integrated term by term"),
    measure=series_terms,
    at=[point(m=0, s="0.85", omega="0.3", tau="0.5"), point(m="0.4", s=1, omega="0.6", tau=2)],
    source=PLACE,
    role=Role.SHARPER,
    finding="The price of correction is a series in Ω with semidefinite terms: a score with large "
    "derivatives in z pays most.",
)

noisy = z + U + sp.I * V
generating = Claim(
    "score.sharper.noise-series.exponentials",
    "The series in closed form for two exponentials, which generates its coefficients",
    says=Equal(
        gaussian_mean(
            sp.re(sp.exp(k * noisy), evaluate=False) * sp.re(sp.exp(l * noisy), evaluate=False),
            (U, 0, omega**2),
            (V, 0, omega**2),
        ),
        sp.exp((k + l) * z) * (1 + sp.exp(2 * omega**2 * k * l)) / 2,
    ),
    proof=by_gaussian_moments,
    measure=lambda k, l, z, omega: score_measures.over_noise(
        lambda noise: np.prod(
            [np.exp(float(rate) * (float(z) + noise)).real for rate in (k, l)], axis=0
        ),
        omega,
    ),
    at=grid(k=[1], l=["-0.7", 2], z=["0.4"], omega=["0.6"]),
    source=PLACE,
    role=Role.SHARPER,
)
