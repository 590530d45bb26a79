"""Quadrature rules for Gaussian variables, refined until they agree."""

from collections.abc import Callable, Sequence
from itertools import pairwise

import numpy as np
from scipy.special import roots_hermitenorm, roots_legendre

from sgdnumerics.estimates import Estimate, NotMeasurable

NODE_COUNTS = (16, 24, 36, 54, 82, 124, 186, 280, 420, 630)
TOLERANCE = 2e-13
REACH = 18.0
"""The polar rules stop at this many standard deviations."""

Rule = tuple[np.ndarray, np.ndarray]
"""Nodes, and weights that sum to 1."""


def refined(
    rule: Callable[[int], np.ndarray],
    counts: Sequence[int] = NODE_COUNTS,
    tolerance: float = TOLERANCE,
    floor: float = 0,
) -> Estimate:
    """The value of ``rule(nodes per axis)``, once more nodes no longer change it.

    ``floor`` is the size of the integrand, for a mean in which it may cancel.
    """
    with np.errstate(all="ignore"):
        coarse = rule(counts[0])
        for count in counts[1:]:
            fine = rule(count)
            if not np.isfinite(fine).all():
                raise NotMeasurable("a moment is undefined, or too large for floating point")
            change, size = np.abs(fine - coarse), max(np.abs(fine).max(), floor)
            if change.max() <= tolerance * size:
                return Estimate(fine, change + tolerance * size / 4, "Gaussian quadrature")
            coarse = fine
    raise NotMeasurable("the quadrature does not settle: a moment is infinite or oscillates")


def normal_rule(count: int) -> Rule:
    """The Gauss–Hermite rule for a standard normal variable."""
    nodes, weights = roots_hermitenorm(count)
    kept = weights > 1e-200
    return nodes[kept], weights[kept] / weights.sum()


def split_normal_rule(count: int) -> Rule:
    """A rule for a standard normal variable that allows a kink at 0."""
    nodes, lengths = _panels([-REACH, 0, REACH], count)
    return nodes, lengths * np.exp(-(nodes**2) / 2) / np.sqrt(2 * np.pi)


def polar_rule(count: int, angles: int, breaks: Sequence[float] = ()) -> Rule:
    """A rule for u + iv, with u and v standard normal, on circles about 0.

    It allows a kink at 0, and poles on the circles whose radii are the ``breaks``.
    """
    radii, lengths = _panels([0, *sorted(each for each in breaks if each < REACH), REACH], count)
    turns = np.exp(2j * np.pi * (np.arange(angles) + 0.5) / angles)
    weights = lengths * radii * np.exp(-(radii**2) / 2) / angles
    return np.outer(radii, turns).ravel(), np.repeat(weights, angles)


def _panels(edges: Sequence[float], count: int) -> Rule:
    nodes, weights = roots_legendre(count)
    halves = [((left + right) / 2, (right - left) / 2) for left, right in pairwise(edges)]
    return (
        np.concatenate([middle + half * nodes for middle, half in halves]),
        np.concatenate([half * weights for _, half in halves]),
    )
