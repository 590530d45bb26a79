"""The models that are timed: as model files for sgdcheck, and as hand-written steps for peers."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

GAIN = 1.5
MEASUREMENT_SD = RESPONSE_SD = 0.3


@dataclass(frozen=True)
class Historical:
    """H_ij = 2^−|i−j|. The noise is white, or all its coordinates have the same correlation."""

    dimension: int
    replicates: int
    steps: int
    correlation: float = 0

    @property
    def hessian(self) -> np.ndarray:
        index = np.arange(self.dimension)
        return 0.5 ** abs(index[:, None] - index)

    @property
    def covariance(self) -> np.ndarray:
        return np.where(np.eye(2 * self.dimension), 1.0, self.correlation)

    @property
    def schedule(self) -> np.ndarray:
        """The step size and the history's next gain, for each update."""
        t = np.arange(1.0, self.steps)
        return np.column_stack([0.5 * t**-0.7, GAIN / (t + 1)])

    def model_file(self) -> str:
        size, joint = self.dimension, self.covariance
        return f"""
            kind = "historical-errors"
            H = {self.hessian.tolist()}
            S = {joint[:size, :size].tolist()}
            Q = {joint[size:, size:].tolist()}
            C0 = {joint[:size, size:].tolist()}
            step = {{scale = 0.5, alpha = 0.7}}
            history = {{gain = "recursive", c = {GAIN}}}
        """


@dataclass(frozen=True)
class Regression:
    """``parts(xp, z, x, y)`` gives the features at z, then their two parts at x + iy."""

    features: list[str]
    parts: Callable
    scale: float
    replicates: int
    steps: int
    theta = (1.0, -0.5, 0.25)
    dimension = 3

    @property
    def schedule(self) -> np.ndarray:
        return self.scale / (np.arange(1.0, self.steps)[:, None] + 50)

    def model_file(self) -> str:
        return f"""
            kind = "corrected-score"
            features = {self.features}
            theta = {list(self.theta)}
            measurement_sd = {MEASUREMENT_SD}
            response_sd = {RESPONSE_SD}
            latent = {{mean = 0, sd = 1}}
            step = {{scale = {self.scale}, alpha = 1, offset = 50}}
        """


def _trigonometric(xp, z, x, y):
    up, slow_up = xp.exp(y), xp.exp(0.7 * y)
    down, slow_down, slow = 1 / up, 1 / slow_up, 0.7 * x
    return (
        (xp.sin(z), xp.cos(0.7 * z), z * z),
        (0.5 * (up + down) * xp.sin(x), 0.5 * (slow_up + slow_down) * xp.cos(slow), x * x - y * y),
        (0.5 * (up - down) * xp.cos(x), 0.5 * (slow_down - slow_up) * xp.sin(slow), 2 * x * y),
    )


def _exponential(xp, z, x, y):
    size, xx, yy = xp.exp(0.5 * x), x * x, y * y
    return (
        (z, z * z * z, xp.exp(0.5 * z)),
        (x, x * (xx - 3 * yy), size * xp.cos(0.5 * y)),
        (y, y * (3 * xx - yy), size * xp.sin(0.5 * y)),
    )


TUNED = {
    "w1": Historical(2, 32768, 1000),
    "w1d8": Historical(8, 8192, 1000),
    "w2": Regression(["sin(z)", "cos(0.7*z)", "z**2"], _trigonometric, 2.6, 8192, 1000),
}
UNTUNED = {
    "dimension 1": Historical(1, 32768, 1000),
    "dimension 32": Historical(32, 1024, 1000),
    "correlated noise, dimension 4": Historical(4, 8192, 1000, correlation=0.25),
    "other features": Regression(["z", "z**3", "exp(z/2)"], _exponential, 0.1, 8192, 1000),
    "w1, few long paths": Historical(2, 32, 500_000),
    "w1, many short paths": Historical(2, 2_000_000, 10),
}
