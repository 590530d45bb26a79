"""What an estimator returns."""

import warnings
from dataclasses import dataclass
from inspect import currentframe
from itertools import takewhile
from pathlib import Path
from statistics import NormalDist
from traceback import walk_stack

import numpy as np

from sgdcheck.errors import BadInput

TOLERATED_SHORTFALL = 1.15
"""At this ratio a 95% interval covers 91%."""


class Diverged(ArithmeticError):
    """The iterates ran away, so there is no estimate."""


class UnreliableFit(UserWarning):
    """The run gave estimates, but something that they rest on is in doubt."""


def warn(text: str) -> None:
    """Warn at the user's own line, so that each of their calls is warned of."""
    inside = (Path(each.f_code.co_filename).parent for each, _ in walk_stack(currentframe()))
    depth = sum(1 for _ in takewhile(Path(__file__).parent.__eq__, inside))
    warnings.warn(text, UnreliableFit, stacklevel=depth + 1)


@dataclass(frozen=True)
class Estimated:
    """An estimate, with its covariance at this number of steps, or else the reason for none.

    ``shortfall`` is the largest ratio of a coordinate's error at this horizon, in the linearised
    model, to the standard error that the limit law gives it. It tends to 1.
    """

    estimate: np.ndarray
    covariance: np.ndarray | None
    reason: str = ""
    shortfall: float = 1

    @property
    def standard_error(self) -> np.ndarray:
        if self.covariance is None:
            raise BadInput(f"this estimate has no interval: {self.reason}")
        if not self.shortfall <= TOLERATED_SHORTFALL:
            warn(
                f"the run is too short for the limit law: errors are up to {self.shortfall:.3g} "
                "times these standard errors. Use more data, a nearer start or a smaller alpha"
            )
        return np.sqrt(np.diag(self.covariance))

    def interval(self, level: float = 0.95) -> np.ndarray:
        """A row (lower, upper) for each coordinate, from the normal limit law."""
        if not 0 < level < 1:
            raise BadInput(f"level must lie between 0 and 1, as 0.95 does, not {level}")
        reach = NormalDist().inv_cdf((1 + level) / 2) * self.standard_error
        return np.column_stack([self.estimate - reach, self.estimate + reach])


@dataclass(frozen=True)
class Fit:
    """``steps`` counts iterates. The matrices are those supplied, or their plug-in estimates."""

    last: Estimated
    average: Estimated
    steps: int
    H: np.ndarray
    S: np.ndarray
    Q: np.ndarray
    C0: np.ndarray
