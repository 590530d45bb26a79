"""Limits and growth rates when the powers must be fitted too.

At horizons in a constant ratio a sum of powers is a sum of geometric sequences, whose ratios
Prony's method finds. A logarithm is a repeated ratio, and an oscillation a complex pair.
"""

import math
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
from mpmath import mp

from sgdnumerics.estimates import Estimate, NotMeasurable, Value
from sgdnumerics.extrapolation.samples import BITS, common_ratio, samples

HIGHEST_ORDER = 5
WINDOWS = 3
NEGLIGIBLE_SHARE = 1e-7
"""A fitted component that is a smaller share of the last term is taken for an artefact."""
LEAST_GAIN = 1e-3
"""A limit is trusted when the fits agree this much better than the last terms do."""
ROOT_ROUNDING = 1e-9
WIDEST_HAIR = 6e-3
"""Powers less than 0.01 apart pass for one that lies between them, up to this far from the top."""


@dataclass(frozen=True)
class _Fit:
    """The linear recurrence that some terms obey: its largest ratio, and the sum of later terms."""

    ratio: complex
    tail: Any


def _fit(terms: Sequence[Any], order: int) -> _Fit:
    terms = [mp.mpf(term) for term in terms[-2 * order :]]
    hankel = mp.matrix([terms[row : row + order] for row in range(order)]) / abs(terms[-1])
    weights = list(mp.lu_solve(hankel, mp.matrix(terms[order:]) / abs(terms[-1])))
    recent = [term / abs(terms[-1]) for term in terms[order:]]
    if max(map(abs, weights + recent)) > 1e30:
        raise ZeroDivisionError("the terms are too far apart for a sum of powers")
    ratios = np.roots([1, *(-float(weight) for weight in reversed(weights))]).astype(complex)
    basis = np.vander(ratios, increasing=True).T
    shares = abs(
        np.linalg.lstsq(basis, np.array(recent, dtype=complex), rcond=1e-15)[0] * basis[-1]
    )
    present = ratios[shares >= min(NEGLIGIBLE_SHARE, shares.max())]
    carried = mp.fsum(weight * mp.fsum(terms[order + lag :]) for lag, weight in enumerate(weights))
    remaining = 1 - mp.fsum(weights)
    return _Fit(max(present, key=abs), carried / remaining if remaining else mp.inf)


def _fits(terms: Sequence[Any]) -> Iterator[list[_Fit]]:
    """For each order that can be fitted, its fits to the last few windows, the latest first."""
    for order in range(1, min(HIGHEST_ORDER, (len(terms) - WINDOWS + 1) // 2) + 1):
        # A singular system means that a lower order was already exact.
        with suppress(ZeroDivisionError, TypeError):
            yield [_fit(terms[: len(terms) - shift], order) for shift in range(WINDOWS)]


def _spread(values: Sequence[Any]) -> Any:
    return max(values) - min(values)


def shanks(
    horizons: Sequence[int], values: Sequence[Value], errors: Sequence[Value] | None
) -> Estimate:
    """The limit, entry by entry. It is infinite where the values grow as a power or a logarithm."""
    with mp.workprec(BITS):
        table, noise = samples(horizons, values, errors)
        if common_ratio(horizons) is None:
            raise ValueError("to fit the powers, the horizons must be in a constant ratio")
        value, bar = np.empty((2, *table.shape[1:]), dtype=table.dtype)
        for entry in np.ndindex(value.shape if table.ndim > 1 else ()):
            found = _limit(list(table[:, *entry]), max(noise[-WINDOWS:, *entry]))
            if table.ndim == 1:
                value, bar = map(float, found) if table.dtype == float else found
            else:
                value[entry], bar[entry] = found
    return Estimate(value, bar, f"extrapolation in fitted powers, up to T = {horizons[-1]:,}")


def _limit(values: list[Any], noise: Any) -> tuple[Any, Any]:
    steps = [later - earlier for earlier, later in pairwise(values)]
    sizes = [abs(step) for step in steps[-WINDOWS:]]
    candidates = []
    if all(later <= earlier / 8 + 2 * noise for earlier, later in pairwise(sizes)):
        candidates.append((values[-1], sizes[-1] + noise))
        if sizes[-1] <= 2 * noise:
            return candidates[0]
    growing = False
    for fits in _fits(steps):
        ratios = [abs(fit.ratio) for fit in fits]
        doubt = len(values) * _spread(ratios) + ROOT_ROUNDING
        if max(ratios) + doubt < 1:
            limits = [values[-1 - shift] + fit.tail for shift, fit in enumerate(fits)]
            persistence = 1 / (1 - max(ratios))
            if _spread(limits) <= LEAST_GAIN * max(sizes):
                candidates.append((limits[0], (4 * _spread(limits) + 4 * noise) * persistence))
        elif doubt < 1e-2 and abs(np.angle(fits[0].ratio)) < 0.02:
            # A logarithm has the ratio 1, which only a very sharp fit tells from a slow decay.
            growing |= min(ratios) - doubt > 1 or (doubt < 1e-5 and max(ratios) + doubt >= 1)
    if candidates and not growing:
        return min(candidates, key=lambda candidate: candidate[1])
    if growing and not candidates and _one_sign(steps[-2 * WINDOWS :]) and sizes[-1] > 100 * noise:
        return mp.sign(steps[-1]) * mp.inf, mp.zero
    raise NotMeasurable("the values neither settle nor grow steadily")


def _one_sign(numbers: Sequence[Any]) -> bool:
    return min(numbers) > 0 or max(numbers) < 0


def growth_exponent(
    horizons: Sequence[int], values: Sequence[Value], errors: Sequence[Value] | None = None
) -> Estimate:
    """The a of |value| = T^(a + o(1)), and ±∞ for a change faster than any power.

    Arrays are measured by their largest entry. Horizons in a constant ratio give the finest bar.
    """
    with mp.workprec(BITS):
        table, noise = samples(horizons, values, errors)
        if table.ndim > 1:
            table, noise = (abs(each).reshape(len(each), -1).max(axis=1) for each in (table, noise))
        value, bar = _exponent(horizons, list(table), list(noise))
    method = f"growth exponent, up to T = {horizons[-1]:,}"
    return Estimate(value, bar, method, tuple(zip(horizons, values, strict=True)))


def _exponent(horizons: Sequence[int], values: list[Any], noise: list[Any]) -> tuple[float, float]:
    recent = slice(-WINDOWS - 2, None)
    if not any(values[-2:]) and not any(noise[-2:]):
        return -math.inf, 0.0
    if any(abs(v) <= 2 * error for v, error in zip(values[recent], noise[recent], strict=True)):
        raise NotMeasurable("the values are lost in their errors")
    spans = [math.log(later / earlier) for earlier, later in pairwise(horizons[recent])]
    rises = [mp.log(abs(mp.mpf(later) / earlier)) for earlier, later in pairwise(values[recent])]
    slopes = [rise / span for rise, span in zip(rises, spans, strict=True)]
    blur = float(4 * max(e / abs(v) for v, e in zip(values[recent], noise[recent], strict=True)))
    blur /= min(spans)
    if _runs_away(slopes, blur):
        return math.copysign(math.inf, slopes[-1]), 0.0
    # A factor (log T)^b bends the slope by b / log T, which is its drift times log T.
    memory = 1.5 * max(4.0, math.log(horizons[-1]) / spans[-1])
    candidates = []
    if _one_sign(values[recent]):
        candidates.append(_with_bar([float(slope) for slope in slopes[::-1][:WINDOWS]], memory))
    if common_ratio(horizons) and blur < 1e-8:
        for fits in _fits(values):
            powers = [math.log(max(abs(fit.ratio), 1e-300)) / spans[-1] for fit in fits]
            candidates.append(_with_bar(powers, memory))
    if not candidates:
        raise NotMeasurable("the values keep changing sign")
    value, bar = min(candidates, key=lambda candidate: candidate[1])
    changes = [later - earlier for earlier, later in pairwise(slopes)]
    if bar > 0.01 and _one_sign(changes) and abs(changes[-1]) > abs(changes[-2]) + 4 * blur:
        raise NotMeasurable("the exponent changes faster and faster")
    conflicts = [abs(other - value) for other, own in candidates if abs(other - value) > bar + own]
    return value, max([bar, *conflicts]) + blur + ROOT_ROUNDING


def _with_bar(exponents: list[float], memory: float) -> tuple[float, float]:
    """The latest exponent. Two powers a hair apart act as one that drifts by the hair squared."""
    drift = _spread(exponents)
    return exponents[0], memory * drift + min(3 * math.sqrt(drift), WIDEST_HAIR) + 1e-5


def _runs_away(slopes: list[Any], blur: float) -> bool:
    """Whether the slopes grow geometrically, as those of exp(±T^p) do."""
    changes = [later - earlier for earlier, later in pairwise(slopes)]
    if not _one_sign([*changes, slopes[-1]]) or abs(changes[-1]) < 0.05 + 10 * blur:
        return False
    ratios = [later / earlier for earlier, later in pairwise(changes)]
    return min(ratios) - 1 > 0.01 + 8 * max(0, ratios[0] - ratios[-1])
