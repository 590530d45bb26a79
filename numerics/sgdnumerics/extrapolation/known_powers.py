"""Richardson extrapolation in given powers of the horizon."""

import heapq
from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import pairwise
from typing import Any

import numpy as np
from mpmath import mp

from sgdnumerics.estimates import Estimate, NotMeasurable, Value
from sgdnumerics.extrapolation.samples import BITS, as_mpf, samples
from sgdnumerics.models import exact

SAFETY = 3


def power_ladder(
    steps: Sequence[Any], starts: Sequence[Any] = (0,), count: int = 20
) -> list[Fraction]:
    """The smallest positive powers of the form start + a sum of steps.

    Each start has its own family. Where families meet, the power is listed once for each, since
    such a resonance brings a logarithm.
    """
    strides = [exact(step) for step in steps]
    if any(stride <= 0 for stride in strides):
        raise ValueError("the steps between powers must be positive")
    families = (_family(exact(start), strides, count) for start in starts)
    return sorted(power for family in families for power in family)[:count]


def _family(start: Fraction, strides: list[Fraction], count: int) -> set[Fraction]:
    found: set[Fraction] = set()
    waiting = [start]
    while waiting and len(found) < count:
        power = heapq.heappop(waiting)
        if power > 0:
            found.add(power)
        for later in {power + stride for stride in strides} - set(waiting):
            heapq.heappush(waiting, later)
    return found


def richardson(
    horizons: Sequence[int],
    values: Sequence[Value],
    powers: Sequence[Any],
    errors: Sequence[Value] | None,
) -> Estimate:
    """Remove one power after another, and keep the order whose neighbours agree best."""
    ordered = tuple(sorted(exact(power) for power in powers))[: len(horizons) - 3]
    if not ordered or ordered[0] <= 0:
        raise NotMeasurable("extrapolation needs powers that decay")
    with mp.workprec(BITS):
        column, noise = samples(horizons, values, errors)
        candidates = []
        for order, factors in enumerate(_elimination(tuple(horizons), ordered), start=1):
            factor = np.array(factors, dtype=column.dtype).reshape(-1, *[1] * (column.ndim - 1))
            lower = column[-1]
            column = column[1:] + factor * (column[1:] - column[:-1])
            noise = abs(1 + factor) * noise[1:] + abs(factor) * noise[:-1]
            # The drift that is left continues for as long as the slowest power that is left.
            drift = np.abs(column[-2:] - column[-3:-1]).max(axis=0) * max(
                1, abs(float(factors[-1]))
            )
            bar = SAFETY * (drift + abs(column[-1] - lower)) + noise[-1]
            candidates.append((column[-1], bar, order))
        value, bar, order = min(candidates, key=lambda candidate: np.max(candidate[1]))
        method = f"Richardson extrapolation in {order} known powers, up to T = {horizons[-1]:,}"
        return Estimate(value, bar, method)


@lru_cache(maxsize=64)
def _elimination(horizons: tuple[int, ...], powers: tuple[Fraction, ...]) -> list[list[Any]]:
    """The factors of Brezinski's E-algorithm, which takes any horizons."""
    logs = [mp.log(horizon) for horizon in horizons]
    terms = [
        [mp.exp(-as_mpf(power) * log) * log ** powers[:position].count(power) for log in logs]
        for position, power in enumerate(powers)
    ]
    rounds = []
    while terms:
        factors = [later / (earlier - later) for earlier, later in pairwise(terms.pop(0))]
        terms = [
            [b + factor * (b - a) for factor, (a, b) in zip(factors, pairwise(term), strict=True)]
            for term in terms
        ]
        rounds.append(factors)
    return rounds
