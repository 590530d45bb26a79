"""The weights with which linearised SGD carries the noise of step s to a later time.

Each is a function of the symmetric H, and is held as a row of its eigenvalues for each s.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.polynomial.legendre import leggauss

from sgdnumerics.models import Matrix, StepSize

_NODES, _NODE_WEIGHTS = leggauss(10)


@dataclass(frozen=True)
class Weights:
    """Rows run over s = first … horizon − 1. Every η_s‖H‖ must be below 1."""

    H: Matrix
    step: StepSize
    first: int
    horizon: int

    @cached_property
    def _spectrum(self) -> tuple[np.ndarray, np.ndarray]:
        return np.linalg.eigh(np.array(self.H, dtype=float))

    @property
    def curvatures(self) -> np.ndarray:
        return self._spectrum[0]

    @cached_property
    def times(self) -> np.ndarray:
        return np.arange(self.first, self.horizon, dtype=float)[:, None]

    @cached_property
    def step_sizes(self) -> np.ndarray:
        return self.step.at(self.times)

    @cached_property
    def _logs(self) -> np.ndarray:
        return np.log1p(-self.step_sizes * self.curvatures)

    @cached_property
    def products(self) -> np.ndarray:
        """The product of I − η_j H over s < j < horizon."""
        return np.exp(tail_sums(self._logs) - self._logs)

    @property
    def log_initial(self) -> np.ndarray:
        """The logarithm of the product over every j, which may be too small for a float."""
        return self._logs.sum(axis=0)

    @property
    def last(self) -> np.ndarray:
        """The weight in horizon^(α/2) times the last iterate."""
        return self.horizon ** (float(self.step.alpha) / 2) * self.step_sizes * self.products

    @cached_property
    def summed(self) -> np.ndarray:
        """The weight in the sum of the iterates up to the horizon. For α = 1, or short horizons."""
        decay = np.exp(np.cumsum(self._logs, axis=0))
        return self.step_sizes * tail_sums(decay) / decay

    @cached_property
    def kernel(self) -> np.ndarray:
        """c·u^(cH−I) times the integral of v^(−cH) over u < v < 1, at u = s/horizon."""
        scale = float(self.step.scale)
        rates, nodes = scale * self.curvatures, self.times + (_NODES + 1) / 2
        cells = (nodes[:, None, :] ** -rates[:, None]) @ _NODE_WEIGHTS / 2
        return scale * self.times ** (rates - 1) * tail_sums(cells)

    def matrix(self, eigenvalues: np.ndarray) -> np.ndarray:
        basis = self._spectrum[1]
        return basis * eigenvalues @ basis.T

    def covariance(self, rows: np.ndarray, noise: np.ndarray) -> np.ndarray:
        """The sum of W·noise·Wᵀ over the weights W."""
        basis = self._spectrum[1]
        return basis @ (rows.T @ rows * (basis.T @ noise @ basis)) @ basis.T


def tail_sums(rows: np.ndarray) -> np.ndarray:
    """The sum of each row and all later ones."""
    return np.cumsum(rows[::-1], axis=0)[::-1]


def norms(rows: np.ndarray) -> np.ndarray:
    return np.abs(rows).max(axis=-1)
