"""Finds the early steps that floats cannot be trusted with.

A step that overshoots makes the state swing to a great size and back. A running sum of it then
cancels, and its second moment loses twice as many digits as the swing had.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

HARMLESS_BITS = 5
LONGEST = 4096


@dataclass(frozen=True)
class Overshoot:
    """The state swings by a factor of 2^bits during the first ``steps`` steps."""

    steps: int = 0
    bits: int = 0


def early_overshoot(change_at: Callable[[int], np.ndarray]) -> Overshoot:
    """``change_at`` gives Δ(t) for each block. An overshoot that never ends cancels nothing."""
    bits = 0.0
    for time in range(1, LONGEST):
        factors = 1 + np.linalg.eigvals(change_at(time))
        reversing = factors[factors.real < 0]
        # A first step may be special, so the search does not stop at once.
        if not reversing.size and time > 2:
            return Overshoot(time, int(bits)) if bits > HARMLESS_BITS else Overshoot()
        bits += np.log2(abs(reversing).max(initial=1))
        if time > 64 and not bits:
            break
    return Overshoot()
