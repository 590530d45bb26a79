"""Expectations over one observation, by Gauss–Hermite rules that are refined until they agree.

The score is W (e, 1) with W = [A | Aθ* − b]. The features depend on X = Z + U and on V, and the
response enters through its first four moments given X, so a rule in two dimensions is enough.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from sgdnumerics.arrays import evaluate_on_arrays
from sgdnumerics.estimates import Estimate
from sgdnumerics.gaussians import TOLERANCE, normal_rule, refined
from sgdnumerics.models import Component, RegressionModel
from sgdnumerics.statistics import noise_moment

_BLOCK = 2048
_NEGLIGIBLE = 1e-20


@dataclass(frozen=True)
class Nodes:
    """Weighted values of W, shaped (nodes, d, d + 1)."""

    weights: np.ndarray
    scores: np.ndarray


def expectation(
    model: RegressionModel,
    moment: Callable[[Nodes], np.ndarray],
    drawn_variance: Fraction | None = None,
    tolerance: float = TOLERANCE,
) -> Estimate:
    """Add up ``moment`` over blocks of nodes. It may be of degree up to 4 in W.

    V has the variance that the model's update uses, unless another is given.
    """
    if drawn_variance is None:
        drawn_variance = model.measurement_sd**2 * model.corrected
    drawn_sd = float(drawn_variance) ** 0.5

    def rule(count: int) -> np.ndarray:
        blocks = (_blocks(model, component, drawn_sd, count) for component in model.latent)
        return np.asarray(sum(moment(nodes) for each in blocks for nodes in each))

    return refined(rule, tolerance=tolerance)


def features_at(model: RegressionModel, points: np.ndarray) -> np.ndarray:
    """ψ at each point, along a new last axis."""
    values = {each: points for feature in model.features for each in feature.free_symbols}
    columns = (evaluate_on_arrays(feature, values) for feature in model.features)
    return np.stack([np.broadcast_to(column, points.shape) for column in columns], axis=-1)


def _blocks(
    model: RegressionModel, component: Component, drawn_sd: float, count: int
) -> Iterator[Nodes]:
    nodes, weights = normal_rule(count)
    spread = np.hypot(float(component.sd), float(model.measurement_sd))
    observed = float(component.mean) + spread * nodes
    responses, chances = _responses_given(model, component, observed, count)
    # The real part of the score is even in V.
    drawn: np.ndarray
    drawn, drawn_weights = 1j * drawn_sd * nodes[nodes > 0], 2 * weights[nodes > 0]
    if not drawn_sd:
        drawn, drawn_weights = np.zeros(1), np.ones(1)
    masses = float(component.weight) * np.einsum("x,v,xy->xvy", weights, drawn_weights, chances)
    features = features_at(model, observed[:, None] + drawn)
    theta = np.array(model.theta, dtype=float)
    sizes = 1 + (np.abs(features) ** 2).sum(axis=2)[:, :, None] + responses[:, None] ** 2
    shares = np.where(masses > 0, masses * sizes**4, 0)
    places = np.argwhere(~((masses < _NEGLIGIBLE) & (shares < _NEGLIGIBLE * shares.sum())))
    for first in range(0, len(places), _BLOCK):
        x, v, y = places[first : first + _BLOCK].T
        real, imaginary = features[x, v].real, features[x, v].imag
        design = real[:, :, None] * real[:, None] - imaginary[:, :, None] * imaginary[:, None]
        at_truth = design @ theta - real * responses[x, y, None]
        yield Nodes(masses[x, v, y], np.concatenate([design, at_truth[:, :, None]], axis=2))


def _responses_given(
    model: RegressionModel, component: Component, observed: np.ndarray, count: int
) -> tuple[np.ndarray, np.ndarray]:
    """For each X, three values and chances that have the first four moments of Y given X."""
    mean, variance = float(component.mean), component.sd**2
    reliability = float(variance / (variance + model.measurement_sd**2)) if variance else 0.0
    nodes, weights = normal_rule(count)
    spread = float(model.measurement_sd) * reliability**0.5
    latent = mean + reliability * (observed[:, None] - mean) + spread * nodes
    fits = features_at(model, latent) @ np.array(model.theta, dtype=float)
    centre = fits @ weights
    second, third, fourth = ((fits - centre[:, None]) ** power @ weights for power in (2, 3, 4))
    noise = float(model.response_sd) ** 2
    fourth = fourth + 6 * second * noise + noise_moment(model.noise, 4) * noise**2
    second = second + noise
    # Without spread, the two outer values get no weight.
    flat = fourth < 1e-290
    total = np.where(flat, 0, third / second)
    gap = np.sqrt(np.where(flat, 1, 4 * fourth / second - 3 * total**2))
    above, below = (total + gap) / 2, (total - gap) / 2
    outer = np.stack([second / (above * gap), -second / (below * gap)], axis=1)
    outer = np.nan_to_num(outer, nan=0, posinf=0, neginf=0)
    values = centre[:, None] + np.stack([above, below, 0 * gap], axis=1)
    return values, np.column_stack([outer, 1 - outer.sum(axis=1)])
