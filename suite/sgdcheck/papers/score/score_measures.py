"""Measurements of particular scores, by quadrature over Z ~ N(0, sd²) and C = U + iV."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from functools import cache
from typing import Any, TypeAlias

import numpy as np
import sympy as sp

import sgdnumerics
from sgdnumerics import Estimate

Array: TypeAlias = np.ndarray
Number: TypeAlias = Fraction | int

SCORES: dict[str, Callable[[Array], list[Array]]] = {
    "line": lambda q: [2 * q],
    "gentle": lambda q: [q / 4],
    "growth": lambda q: [np.exp(q)],
    "waves": lambda q: [np.sin(q), np.cos(0.7 * q)],
    # Two coordinates, whose errors are perfectly correlated: Ω is singular.
    "singular": lambda q: [q**2 * np.cosh(q - (1 - 2 * q) / 3), (1 - 2 * q) * np.sin(q)],
}
_COUNTS = (24, 36, 54, 82, 124)
_TOLERANCE = 1e-10


def value(score: str, q: Any) -> Array:
    """The score at complex points, with its components along the last axis."""
    return np.stack(SCORES[score](np.asarray(q, dtype=complex)), axis=-1)


def length(vectors: Array) -> Array:
    return np.linalg.norm(vectors, axis=-1)


def computed(number: Any) -> Estimate:
    return Estimate(number, 1e-14 * (1 + np.abs(number).max()), "floating-point arithmetic")


def _refined(rule: Callable[[int], Any]) -> Estimate:
    return sgdnumerics.gaussians.refined(rule, _COUNTS, _TOLERANCE, floor=1e-3)


def over_noise(function: Callable[[Array], Array], omega: Number) -> Estimate:
    """The mean of a function of C."""

    def rule(count: int) -> Array:
        nodes, weights = sgdnumerics.gaussians.polar_rule(count, count)
        return np.tensordot(weights, function(float(omega) * nodes), 1)

    return _refined(rule)


def over_latent(function: Callable[[Array], Array], sd: Number) -> Estimate:
    """The mean of a function of Z."""

    def rule(count: int) -> Array:
        nodes, weights = sgdnumerics.gaussians.split_normal_rule(count)
        return np.tensordot(weights, function(float(sd) * nodes), 1)

    return _refined(rule)


def over_both(function: Callable[[Array, Array], Array], sd: Number, omega: Number) -> Estimate:
    """The mean of a smooth function of Z and C."""

    def rule(count: int) -> Array:
        nodes, weights = sgdnumerics.gaussians.normal_rule(count * 2 // 3)
        latent, real, imaginary = np.meshgrid(nodes, nodes, nodes, indexing="ij")
        values = function(float(sd) * latent, float(omega) * (real + 1j * imaginary))
        return np.tensordot(np.einsum("i,j,k", weights, weights, weights), values, 3)

    return _refined(rule)


def over_sum(function: Callable[[Array], Array], sd: Number, omega: Number) -> Estimate:
    """The mean of a function of Q = Z + C."""
    spread = np.hypot(float(sd), float(omega))
    return over_noise(lambda c: function(spread * c.real + 1j * float(omega) * c.imag), 1)


def stacked(values: Array) -> Array:
    """A complex vector as a real one of twice the length."""
    return np.concatenate([values.real, values.imag], axis=-1)


def circle_integral(score: str, centre: Number, radius: Array | complex, count: int = 64) -> Array:
    """∫ g(centre + e^{iφ} radius) dφ, by the trapezoid rule."""
    turns = np.exp(2j * np.pi * np.arange(count) / count)
    values = value(score, float(centre) + np.multiply.outer(radius, turns))
    return stacked(2 * np.pi * values.mean(axis=-2))


def turned_mean(score: str, centre: Number, omega: Number, angle: Number = 0) -> Estimate:
    """E g(centre + e^{iφ} C), on a square grid, which a turn does not map to itself."""

    def rule(count: int) -> Array:
        nodes, weights = sgdnumerics.gaussians.normal_rule(count)
        noise = float(omega) * np.exp(1j * float(angle)) * np.add.outer(nodes, 1j * nodes)
        return np.einsum("i,j,ijk", weights, weights, stacked(value(score, float(centre) + noise)))

    return _refined(rule)


def integral_of_turned_means(score: str, centre: Number, omega: Number) -> Estimate:
    means = [turned_mean(score, centre, omega, Fraction(np.pi * k / 4)) for k in range(8)]
    total, error = (sum(getattr(each, part) for each in means) for part in ("value", "error"))
    return Estimate(np.pi / 4 * total, np.pi / 4 * error, means[0].method)


def turned_covariance(root: Sequence[Sequence[Number]], angle: Number) -> Estimate:
    """The covariance of the parts of e^{iφ} C, with U and V ``root`` times standard normals."""
    nodes, weights = sgdnumerics.gaussians.normal_rule(2)
    factor = np.array(root, dtype=float)
    picks = np.indices([2] * 2 * factor.shape[1]).reshape(2, factor.shape[1], -1)
    parts = stacked(
        (np.exp(1j * float(angle)) * factor @ (nodes[picks[0]] + 1j * nodes[picks[1]])).T
    )
    return computed(parts.T * weights[picks].prod(axis=(0, 1)) @ parts)


@cache
def mean_score(score: str, sd: Number) -> Estimate:
    """∇F = E g(Z)."""
    return over_latent(lambda latent: value(score, latent).real, sd)


@cache
def mean_growth(a: Number, sd: Number) -> Estimate:
    """E b_a(Z)."""
    return over_latent(lambda latent: growth(a, latent), sd)


def growth(a: Number, q: Any) -> Array:
    return np.abs(q) * np.exp(float(a) * np.abs(q))


@cache
def correction_constant(a: Number, sd: Number, omega: Number) -> Estimate:
    """K_a, whose two factors are independent."""
    noise = over_noise(lambda c: growth(a, c) ** 2, omega)
    latent = over_latent(lambda z: np.exp(2 * float(a) * np.abs(z)), sd)
    error = noise.error * latent.value + latent.error * noise.value
    return Estimate(noise.value * latent.value, error, noise.method)


@cache
def noise_moments(score: str, sd: Number, omega: Number) -> dict[str, Estimate]:
    """The mean inner products of the parts of the corrected score, each integrated on its own."""
    gradient = mean_score(score, sd).value
    names = ("correction", "clean", "cross", "noise", "score")

    def products(latent: Array, noise: Array) -> Array:
        corrected, clean = value(score, latent + noise).real, value(score, latent).real
        change, centred = corrected - clean, clean - gradient
        cross = (change * centred).sum(axis=-1)
        lengths = [length(each) ** 2 for each in (change, centred, corrected - gradient, corrected)]
        return np.stack([*lengths[:2], cross, *lengths[2:]], axis=-1)

    found = over_both(products, sd, omega)
    parts = zip(names, found.value, found.error, strict=True)
    return {name: Estimate(middle, error, found.method) for name, middle, error in parts}


def noise_power(score: str, sd: Number, omega: Number, power: Number) -> Estimate:
    """E‖G − ∇F‖^power, for an even power."""
    gradient = mean_score(score, sd).value
    return over_sum(lambda q: length(value(score, q).real - gradient) ** float(power), sd, omega)


def bracket_power(a: Number, sd: Number, omega: Number, power: Number) -> Estimate:
    """E[b_a(Q) + E b_a(Z)]^power."""
    offset = mean_growth(a, sd).value
    return over_sum(lambda q: (growth(a, q) + offset) ** float(power), sd, omega)


@cache
def logistic_mean(theta: Number, z: Number, y: Number, omega: Number) -> Estimate:
    """The mean corrected logistic score, on circles that pass between its poles."""
    slope, centre, spread = float(theta), float(z), float(omega)
    poles = [abs(complex(centre, (2 * k + 1) * np.pi / slope)) / spread for k in range(8)]

    def rule(angles: int) -> Array:
        nodes, weights = sgdnumerics.gaussians.polar_rule(
            angles.bit_length() + 4, angles, [*poles, 9]
        )
        near = np.abs(nodes) < 9
        q = centre + spread * nodes[near]
        return weights[near] @ ((1 / (1 + np.exp(-slope * q)) - float(y)) * q).real

    return sgdnumerics.gaussians.refined(rule, [2**k for k in range(10, 16)], 1e-11)


def laplace_mean(formula: sp.Expr, z: Number, omega: Number, matched: bool) -> Estimate:
    """E Re formula(z + U + iV) for a Laplace U. V is Laplace too if matched, or else Gaussian."""
    nodes, weights = np.polynomial.laguerre.laggauss(8)
    laplace = np.r_[nodes, -nodes] / np.sqrt(2), np.r_[weights, weights] / 2
    drawn = laplace if matched else sgdnumerics.gaussians.normal_rule(8)
    q = float(z) + float(omega) * np.add.outer(laplace[0], 1j * drawn[0])
    values = sgdnumerics.arrays.evaluate_on_arrays(formula, dict.fromkeys(formula.free_symbols, q))
    return computed(laplace[1] @ values.real @ drawn[1])
