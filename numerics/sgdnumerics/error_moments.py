"""The form in which every exact engine gives the moments of the error."""

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class ExactMoments:
    """E e, E[e eᵀ] and E[ē ēᵀ] after ``steps`` iterates, not scaled. Overflow leaves inf or NaN."""

    steps: int
    mean: np.ndarray
    last: np.ndarray
    average: np.ndarray

    @property
    def mse(self) -> float:
        return float(np.trace(self.last))

    @property
    def is_finite(self) -> bool:
        return bool(np.isfinite([self.last, self.average]).all())
