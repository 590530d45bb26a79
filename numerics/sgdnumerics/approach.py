"""How long a second moment takes to come close to its limit."""

import math
from collections.abc import Sequence
from fractions import Fraction

import numpy as np

_PER_DOUBLING = 8
_HIGHEST_ORDER = 8
_FURTHEST = 1e300


def dense_horizons(last: int) -> list[int]:
    """Horizons up to ``last``, eight to a doubling."""
    count = int(math.log2(last) * _PER_DOUBLING)
    return sorted({round(last * 0.5 ** (k / _PER_DOUBLING)) for k in range(count + 1)} | {1, last})


def relative_gap(values: np.ndarray, limit: np.ndarray) -> np.ndarray:
    """‖value − limit‖ / ‖limit‖ in the Frobenius norm, for one matrix or a stack of them."""
    size = abs(limit).max()
    with np.errstate(all="ignore"):
        gaps = np.linalg.norm((values - limit) / size, axis=(-2, -1)) / np.linalg.norm(limit / size)
    return np.where(np.isnan(gaps), np.inf, gaps)


class Approach:
    """The gap to the limit: exact as far as the horizons go, and beyond them from an expansion.

    The expansion is fitted to three neighbouring orders, and is used only where the fits agree.
    """

    def __init__(
        self,
        horizons: Sequence[int],
        values: np.ndarray,
        limit: np.ndarray,
        powers: Sequence[Fraction],
    ) -> None:
        self.horizons, self.gaps = np.array(horizons, dtype=float), relative_gap(values, limit)
        self._later = self.horizons[-1] * np.geomspace(1.05, _FURTHEST / self.horizons[-1], 5000)
        nodes = slice(None, None, -_PER_DOUBLING // 2)
        with np.errstate(all="ignore"):
            scaled = (values - limit)[nodes] / np.linalg.norm(limit)
            orders = range(1, min(len(powers), len(scaled), _HIGHEST_ORDER) + 1)
            fits = [self._fit(self.horizons[nodes][:n], scaled[:n], powers[:n]) for n in orders]
            usable = [fit for fit in fits if np.isfinite(fit).all()]
        triples = [usable[k : k + 3] for k in range(len(usable) - 2)]
        self._fits = min(triples, key=lambda fits: np.ptp(fits, axis=0).max(), default=[])

    def _fit(self, nodes: np.ndarray, gaps: np.ndarray, powers: Sequence[Fraction]) -> np.ndarray:
        def terms(times: np.ndarray) -> np.ndarray:
            logs = np.log(times / self.horizons[-1])
            columns = (
                np.exp(-float(p) * logs) * logs ** powers[:k].count(p) for k, p in enumerate(powers)
            )
            return np.column_stack(list(columns))

        # Only norms are wanted, so a triangular factor can stand for the matrices.
        triangle = np.linalg.qr(gaps.reshape(len(gaps), -1).T).R.T
        coefficients = np.linalg.pinv(terms(nodes), rcond=1e-13) @ triangle
        return np.linalg.norm(terms(self._later) @ coefficients, axis=1)

    def steps_within(self, tolerance: float) -> float | None:
        """The horizon from which the gap stays within the tolerance, or None if it is unclear."""
        times = np.concatenate([self.horizons, self._later])
        found = [
            _last_crossing(times, np.concatenate([self.gaps, fit]), tolerance) for fit in self._fits
        ]
        if not found or not np.isfinite(found).all():
            return None
        low, middle, high = sorted(found)
        return middle if math.log(high / low) <= max(0.1, 0.01 * math.log(middle)) else None


def _last_crossing(times: np.ndarray, gaps: np.ndarray, tolerance: float) -> float:
    outside = np.flatnonzero(gaps > tolerance)
    if not len(outside):
        return times[0]
    k = outside[-1]
    if k + 1 == len(times):
        return math.inf
    share = (gaps[k] - tolerance) / (gaps[k] - gaps[k + 1]) if np.isfinite(gaps[k]) else 1
    return float(np.ceil(times[k] + share * (times[k + 1] - times[k])))
