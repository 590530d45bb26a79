"""The weights with which b_t = (1 − γ_t) b_{t−1} + γ_t ε_t carries each innovation, in floats."""

from itertools import accumulate

import numpy as np

from sgdnumerics.models import History


def gains(history: History, t: int) -> np.ndarray:
    """γ_1 … γ_t."""
    first, scale, exponent = map(float, history.power_law)
    return np.append(first, scale / np.arange(2, t + 1) ** exponent)


def retained(history: History, t: int) -> np.ndarray:
    """The share of b_s that is left in b_t, for s = 0 … t."""
    return np.append(np.cumprod(1 - gains(history, t)[::-1])[::-1], 1)


def weights(history: History, t: int) -> np.ndarray:
    """The weight of ε_s in b_t, for s = 1 … t."""
    return gains(history, t) * retained(history, t)[1:]


def total_weights(history: History, T: int) -> np.ndarray:
    """The weight of ε_s in b_1 + … + b_T, for s = 1 … T."""
    uptake = gains(history, T)
    # Backwards, since a quotient of products would fail where a gain is exactly 1.
    later = accumulate((1 - uptake[:0:-1]).tolist(), lambda rest, kept: 1 + kept * rest, initial=1)
    return uptake * np.fromiter(later, float)[::-1]
