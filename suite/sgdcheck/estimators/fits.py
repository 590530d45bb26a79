"""What an estimator returns."""

from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from sgdcheck.errors import BadInput


class Diverged(ArithmeticError):
    """The iterates ran away, so there is no estimate."""


class UnreliableFit(UserWarning):
    """The run gave estimates, but something that they rest on is in doubt."""


@dataclass(frozen=True)
class Iterate:
    """An estimate, with its covariance at this number of steps, or else the reason for none."""

    estimate: np.ndarray
    covariance: np.ndarray | None
    reason: str = ""

    @property
    def standard_error(self) -> np.ndarray:
        if self.covariance is None:
            raise BadInput(f"this estimate has no interval: {self.reason}")
        return np.sqrt(np.maximum(np.diag(self.covariance), 0))

    def interval(self, level: float = 0.95) -> np.ndarray:
        """A row (lower, upper) for each coordinate, from the normal limit law."""
        if not 0 < level < 1:
            raise BadInput(f"level must lie between 0 and 1, as 0.95 does, not {level}")
        reach = NormalDist().inv_cdf((1 + level) / 2) * self.standard_error
        return np.column_stack([self.estimate - reach, self.estimate + reach])


@dataclass(frozen=True)
class Fit:
    """``steps`` counts iterates. The matrices are those supplied, or their plug-in estimates."""

    last: Iterate
    average: Iterate
    steps: int
    H: np.ndarray
    S: np.ndarray
    Q: np.ndarray
    C0: np.ndarray
