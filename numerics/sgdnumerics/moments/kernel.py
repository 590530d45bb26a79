"""The step of the second moments, written once for all arithmetics.

With x⁺ = (I + Δ) x + noise, the increment of Σ = E[x xᵀ] is ΔΣ + (Σ + ΔΣ)Δᵀ + the noise's
covariance. The last axis of every array runs over pairs of blocks, and is the one vectorised.
"""

from collections.abc import Callable
from functools import cache

import numpy as np


def advance(  # noqa: C901
    second: np.ndarray,
    carry: np.ndarray,
    schedules: np.ndarray,
    entries: np.ndarray,
    left: np.ndarray,
    right: np.ndarray,
    sources: np.ndarray,
    strengths: np.ndarray,
) -> None:
    """Take one step for each row of ``schedules``.

    An entry (row, column, schedule) of Δ has the factors ``left`` and ``right`` in the two blocks
    of a pair. A source (row, column, schedule, schedule) adds its strength to Σ.
    """
    size, _, pairs = second.shape
    half, increment = carry.copy(), carry.copy()
    flat_second, flat_carry = second.reshape(-1), carry.reshape(-1)
    flat_half, flat_increment = half.reshape(-1), increment.reshape(-1)
    for step in range(len(schedules)):
        for cell in range(len(flat_half)):
            flat_increment[cell] = 0
        for entry in range(len(entries)):
            row, column = entries[entry, 0], entries[entry, 1]
            rate = schedules[step, entries[entry, 2]]
            for other in range(size):
                for pair in range(pairs):
                    weight = rate * left[entry, pair]
                    increment[row, other, pair] += weight * second[column, other, pair]
        for cell in range(len(flat_half)):
            flat_half[cell] = flat_second[cell] + flat_increment[cell]
        for entry in range(len(entries)):
            row, column = entries[entry, 0], entries[entry, 1]
            rate = schedules[step, entries[entry, 2]]
            for other in range(size):
                for pair in range(pairs):
                    weight = rate * right[entry, pair]
                    increment[other, row, pair] += weight * half[other, column, pair]
        for source in range(len(sources)):
            row, column = sources[source, 0], sources[source, 1]
            rate = schedules[step, sources[source, 2]] * schedules[step, sources[source, 3]]
            for pair in range(pairs):
                increment[row, column, pair] += rate * strengths[source, pair]
        # Kahan's summation: millions of small increments would otherwise each lose their end.
        for cell in range(len(flat_half)):
            change = flat_increment[cell] + flat_carry[cell]
            total = flat_second[cell] + change
            flat_carry[cell] = change - (total - flat_second[cell])
            flat_second[cell] = total


@cache
def compiled_advance() -> Callable[..., None]:
    from sgdnumerics.compiling import jit  # Numba takes most of a second to import.

    return jit()(advance)
