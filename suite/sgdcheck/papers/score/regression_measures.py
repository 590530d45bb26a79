"""Measurements of the regression, by quadrature and by exact recursions."""

import math
from collections.abc import Callable
from fractions import Fraction
from functools import cache
from typing import Any

import numpy as np
import sympy as sp

import sgdnumerics
from sgdcheck.papers.score import stand_in
from sgdcheck.papers.score.score_measures import computed, over_noise
from sgdnumerics import Component, Estimate, RegressionModel

LAWS = {
    "stand-in": [Component(0, stand_in.LATENT_SD)],
    "mixture": [Component(-1, 1, "0.4"), Component("1.5", "0.75", "0.6")],
    "narrow": [Component(0, "0.2")],
}
_SERIES_TERMS = 32
_KINKED_TOLERANCE = 3e-4
"""The operator norm has kinks, at which the quadrature converges slowly."""


def hessian(law: str = "stand-in") -> Estimate:
    return sgdnumerics.regression.hessian(stand_in.model(latent=LAWS[law]))


def derived(function: Callable[..., Any], *estimates: Estimate) -> Estimate:
    """A well-conditioned function of measured matrices."""
    value = function(*(each.value for each in estimates))
    return Estimate(value, 1e4 * sum(np.max(each.error) for each in estimates), estimates[0].method)


def conditional_score(z: Fraction, y: Fraction, omega: Fraction) -> Estimate:
    """The mean of [A | b] over U and V."""

    def parts(noise: np.ndarray) -> np.ndarray:
        features = sgdnumerics.regression.features_at(stand_in.model(), float(z) + noise)
        others = np.column_stack([features, np.full(len(noise), float(y))])
        return (features[:, :, None] * others[:, None]).real

    return over_noise(parts, omega)


def over_scores(
    model: RegressionModel, function: Callable[..., np.ndarray], **options: Any
) -> Estimate:
    """The mean of a function of A and b, which is given one pair in each row."""

    def moment(nodes: Any) -> np.ndarray:
        design = nodes.scores[:, :, :-1]
        target = design @ np.array(model.theta, dtype=float) - nodes.scores[:, :, -1]
        return np.tensordot(nodes.weights, function(design, target), 1)

    return sgdnumerics.regression.expectation(model, moment, **options)


def mean_score(law: str, theta: list[Fraction], truth: list[Fraction]) -> Estimate:
    model = stand_in.model(theta=truth, latent=LAWS[law])
    return over_scores(model, lambda A, b: A @ np.array(theta, dtype=float) - b)


def score_size(m: Fraction, s: Fraction, omega: Fraction, r: int) -> Estimate:
    return over_scores(
        stand_in.normal_latent(s, omega, m),
        lambda A, b: ((A**2).sum(axis=(1, 2)) + (b**2).sum(axis=1)) ** (r / 2),
    )


def squared_fit(law: str, e: list[Fraction]) -> Estimate:
    """E(ψᵀe)², as the b of a constant feature in a model whose response is ψᵀe."""
    features = (*stand_in.FEATURES, sp.S.One)
    model = stand_in.model(
        features=features, theta=[*e, 0], latent=LAWS[law], measurement_sd=0, response_sd=0
    )
    return over_scores(model, lambda _, b: b[:, -1] ** 2)


def noise_model(name: str) -> RegressionModel:
    """In the "aligned" model, the two parts of the noise are nearly equal at e = θ*."""
    if name == "stand-in":
        return stand_in.model()
    latent = [Component(0, "0.01")]
    return stand_in.model(features=[stand_in.z], theta=[1], latent=latent, response_sd=0)


@cache
def design_spread(name: str) -> Estimate:
    """E‖A − H‖² in the operator norm."""
    model = noise_model(name)
    mean = sgdnumerics.regression.hessian(model).value
    return over_scores(
        model,
        lambda A, _: np.abs(np.linalg.eigvalsh(A - mean)).max(axis=1) ** 2,
        tolerance=_KINKED_TOLERANCE,
    )


def noise_variance(name: str, e: list[Fraction] | None = None) -> Estimate:
    """E‖G(θ) − ∇F(θ)‖² at θ = θ* + e."""
    model = noise_model(name)
    error = np.zeros(model.dimension) if e is None else np.array(e, dtype=float)
    gradient = sgdnumerics.regression.hessian(model).value @ error
    theta = np.array(model.theta, dtype=float) + error
    return over_scores(model, lambda A, b: ((A @ theta - b - gradient) ** 2).sum(axis=1))


def mse_exponent() -> Estimate:
    horizons = sgdnumerics.extrapolation.horizons_up_to(2**20)
    model = stand_in.model(start=stand_in.TRUTH)
    mse = [each.mse for each in sgdnumerics.regression.exact_moments(model, horizons)]
    return sgdnumerics.extrapolation.growth_exponent(horizons[1:], mse[1:])


def _bound_constants() -> list[Estimate]:
    """μ, L, E‖A − H‖² and E‖Aθ* − b‖² of the stand-in."""
    ends = [derived(lambda H, end=end: np.linalg.eigvalsh(H)[end], hessian()) for end in (0, -1)]
    return [*ends, design_spread("stand-in"), noise_variance("stand-in")]


def scalar_recursion(steps: int) -> Estimate:
    """The one-step bound on the mean squared error, from θ₁ = 0 and with measured constants."""

    def iterated(mu: float, L: float, spread: float, additive: float) -> float:
        bound, rho = float(sum(each**2 for each in stand_in.TRUTH)), 2 * spread / mu**2
        for eta in float(stand_in.GAIN) / (np.arange(1, steps) + stand_in.OFFSET):
            bound += eta**2 * (2 * additive + (1 + rho) * L**2 * bound) - 2 * mu * eta * bound
        return bound

    mu, *others = _bound_constants()
    value = iterated(mu.value, *(each.value for each in others))
    highest = iterated(mu.value - mu.error, *(each.value + each.error for each in others))
    return Estimate(value, highest - value, "the recursion, with its constants by quadrature")


def _trace_derivative(H: np.ndarray, S: np.ndarray, gain: float, order: int) -> float:
    """A derivative in c of the trace of the solved Lyapunov equation, by Cauchy's formula."""
    turns, radius, identity = np.exp(2j * np.pi * np.arange(32) / 32), 0.02, np.eye(len(H))

    def trace(c: complex) -> complex:
        drift = c * H - identity / 2
        system = np.kron(drift, identity) + np.kron(identity, drift)
        return np.linalg.solve(system, c**2 * S.ravel()).reshape(H.shape).trace()

    mode = np.mean([trace(gain + radius * turn) / turn**order for turn in turns]).real
    return float(mode * math.factorial(order) / radius**order)


def variance_derivative(c: Fraction, h: Fraction, s: Fraction, order: int) -> Estimate:
    H, S = (computed(np.array([[float(each)]])) for each in (h, s))
    return derived(lambda H, S: _trace_derivative(H, S, float(c), order), H, S)


def trace_slope(c: str) -> Estimate:
    noise = sgdnumerics.regression.noise_covariance(stand_in.model())
    return derived(lambda H, S: _trace_derivative(H, S, float(c), 1), hessian(), noise)


def derivative_series(model: RegressionModel) -> Estimate:
    """Σ_{n ≥ 1} (2Ω)ⁿ/n! · E g⁽ⁿ⁾g⁽ⁿ⁾ᵀ at θ*, with the derivatives from Cauchy's formula."""
    (component,), theta = model.latent, np.array(model.theta, dtype=float)
    orders, angles, radius = np.arange(1, _SERIES_TERMS), 128, 2.0
    factorials = np.array([float(math.factorial(n)) for n in orders])
    scales = (2 * float(model.measurement_sd) ** 2 / radius**2) ** orders * factorials

    def rule(count: int) -> np.ndarray:
        nodes, weights = sgdnumerics.gaussians.normal_rule(count)
        latent = float(component.mean) + float(component.sd) * nodes
        circle = latent[:, None] + radius * np.exp(2j * np.pi * np.arange(angles) / angles)
        features = sgdnumerics.regression.features_at(model, circle)
        clean = sgdnumerics.regression.features_at(model, latent) @ theta
        total = np.zeros((len(theta),) * 2)
        for noise in (-float(model.response_sd), float(model.response_sd)):
            score = features * (features @ theta - (clean + noise)[:, None])[:, :, None]
            taylor = np.fft.fft(score, axis=1)[:, orders].real / angles
            total += np.einsum("z,n,zni,znj->ij", weights / 2, scales, taylor, taylor)
        return total

    return sgdnumerics.gaussians.refined(rule, tolerance=1e-11)


def limit_model() -> RegressionModel:
    """It starts at θ*, as a start elsewhere takes far longer to be forgotten by the average."""
    return stand_in.model(start=stand_in.TRUTH)


def limit_covariance(iterate: str, seed: int, effort: float) -> Estimate:
    links = sgdnumerics.links
    measure = links.last_iterate_covariance if iterate == "last" else links.average_covariance
    return measure(limit_model(), seed, effort)


def wronskian() -> Estimate:
    """At 0, with the derivatives from Cauchy's formula."""
    circle = np.exp(2j * np.pi * np.arange(32) / 32)
    taylor = np.fft.fft(sgdnumerics.regression.features_at(stand_in.model(), circle), axis=0) / 32
    return computed(np.linalg.det(taylor[:3].real * [[1], [1], [2]]))
