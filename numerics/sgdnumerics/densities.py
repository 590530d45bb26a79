"""The law of SGD on the line under standard normal noise, carried on a grid with no sampling."""

import math
from collections.abc import Callable, Iterator
from typing import TypeAlias

import numpy as np

from sgdnumerics.estimates import NotMeasurable
from sgdnumerics.models import StepSize
from sgdnumerics.updates import descend

Law: TypeAlias = tuple[np.ndarray, np.ndarray]
"""Nodes, and the probability at each."""

_REACH = 7
"""In standard deviations of one step's noise."""

_NEGLIGIBLE = 1e-14
_NODES_IN_RADIUS = 32
_MOST_NODES = 2**16


def laws_on_the_line(
    gradient: Callable[[np.ndarray], np.ndarray],
    step: StepSize,
    radius: float = math.inf,
    first: int = 1,
    fineness: float = 1,
) -> Iterator[Law]:
    """The laws of x_1 = 0, x_2, …, less the paths that are outside the radius from ``first`` on.

    Each step is a Gaussian integral, taken by the trapezoid rule. Its error is of second order at
    the radius and far smaller elsewhere: compare two values of ``fineness`` for a bar.
    """
    nodes, masses, time = np.zeros(1), np.ones(1), 1
    while True:
        yield nodes, masses
        size = step.at(time)
        time += 1
        spacing = min(size, radius / _NODES_IN_RADIUS) / fineness
        nodes, masses = _spread(descend(nodes, size, gradient(nodes)), masses, size, spacing)
        if time >= first:
            masses = masses * np.clip((radius - abs(nodes)) / spacing + 0.5, 0, 1)
        kept = masses >= _NEGLIGIBLE * masses.max()
        nodes, masses = nodes[kept], masses[kept]


def _spread(centres: np.ndarray, masses: np.ndarray, width: float, spacing: float) -> Law:
    """A mixture of normal laws of one width, at the multiples of ``spacing``."""
    reach = math.ceil(_REACH * width / spacing)
    if not np.ptp(centres) / spacing + 2 * reach < _MOST_NODES:
        raise NotMeasurable("the law is too wide for a grid that resolves one step")
    places = np.rint(centres / spacing).astype(int)[:, None] + np.arange(-reach, reach + 1)
    shares = np.exp(-0.5 * ((places * spacing - centres[:, None]) / width) ** 2)
    shares *= (masses / shares.sum(axis=1))[:, None]
    lowest = places.min()
    totals = np.bincount((places - lowest).ravel(), shares.ravel())
    return (lowest + np.arange(len(totals))) * spacing, totals
