"""Single steps of SGD on real objectives in the plane, and real historical errors, all exact."""

from fractions import Fraction
from typing import Any

import numpy as np

import sgdnumerics
from sgdnumerics import Estimate, HistoricalModel, History, StepSize
from sgdnumerics.updates import descend

_FORGETTING = np.array([[1, Fraction(1, 2)], [0, 2]])
_MIXING = np.array([[1, 0], [-1, Fraction(3, 2)]])
_NOISE_DIRECTION = np.array([Fraction(3, 5), Fraction(4, 5)])


def exactly(value: Any, method: str) -> Estimate:
    return Estimate(value, 0 * value, method)


def gradient(mu: Fraction, L: Fraction, e: list[Fraction]) -> Estimate:
    """F is μ‖e‖²/2 plus L − μ times Huber's loss of e₁, so its curvature takes both extremes."""
    slope = mu * np.array(e, dtype=object) + [
        (L - mu) * min(max(e[0], Fraction(-1)), Fraction(1)),
        0,
    ]
    return exactly(slope, "the gradient of a quadratic plus Huber's loss")


def next_mean_square(
    mu: Fraction, L: Fraction, eta: Fraction, sigma: Fraction, e: list[Fraction], b: list[Fraction]
) -> Estimate:
    """E‖e₊‖², over a noise that is one vector of length σ with a random sign."""
    drift = gradient(mu, L, e).value + b
    places = [
        descend(np.array(e), eta, drift + sign * _NOISE_DIRECTION) for sign in (sigma, -sigma)
    ]
    return exactly(
        sum(each @ each for each in places) / 2, "one step, over both signs of the noise"
    )


def history_mean_square(Q: list[list[Fraction]], t: int, **variant: Any) -> Estimate:
    """E‖b_t‖² for the gain 1/t."""
    model = HistoricalModel(np.eye(len(Q)), Q, Q, step=StepSize(1, 1), history=History("running"))
    engine = sgdnumerics.moments
    (moments,) = engine.historical_moments(model, [t], "exact", engine.Variant(**variant))
    return exactly(np.trace(moments.history), "exact moments of the history")


def matrix_history(Q: list[list[Fraction]], t: int) -> tuple[Estimate, list[Estimate]]:
    """E‖b_t‖² and W_{t,1} … W_{t,t}, for b_t = (I − G/t)b_{t−1} + Mε_t/t with GM ≠ MG."""
    weights: list[np.ndarray] = []
    for time in range(1, t + 1):
        kept = np.eye(2, dtype=int) - _FORGETTING * Fraction(1, time)
        weights = [*(kept @ each for each in weights), _MIXING * Fraction(1, time)]
    mean_square = history_mean_square(Q, t, forgetting=_FORGETTING, mixing=_MIXING)
    return mean_square, [exactly(each, "the weights of the recursion") for each in weights]
