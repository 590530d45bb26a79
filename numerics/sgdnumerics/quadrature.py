"""Integrals over an interval with singular or infinite ends.

Each half of the interval is written in u = log(1 / distance to its end). A power singularity then
decays exponentially, and divergence shows in the integrand before anything is summed.
"""

import heapq
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import accumulate, pairwise
from typing import Any, TypeAlias

from mpmath import mp

from sgdnumerics.estimates import Estimate, NotMeasurable
from sgdnumerics.extrapolation import extrapolate

Integrand: TypeAlias = Callable[[Any], Any]

BITS = 128
NEGLIGIBLE = 1e-21
TOLERANCE = 1e-14
MOST_PANELS = 150
INTERVALS = 32
SHALLOWEST, DEEPEST_CAREFUL, DEEPEST = 6, 11, 24
"""u runs at least to 2^SHALLOWEST and at most to 2^DEEPEST."""


def integrate(function: Integrand, lower: Any, upper: Any) -> Estimate:
    """∫ function over lower < upper, which may be infinite. The value is infinite on divergence.

    The function takes and returns mpf, and is called at a raised precision near the ends. An end
    may be a callable that gives it at the current precision. Split the interval at singular points
    and narrow peaks inside it.
    """
    start, end = (side if callable(side) else _constant(side) for side in (lower, upper))
    with mp.workprec(BITS):
        parts = [_half_line(half) for half in _halves(function, start, end)]
        value = mp.fsum(value for value, _ in parts)
        if mp.isnan(value):
            raise NotMeasurable("the integral diverges in both directions")
        return Estimate(value, mp.fsum(error for _, error in parts), "adaptive quadrature")


def _constant(number: Any) -> Callable[[], Any]:
    return lambda: mp.convert(number)


@dataclass(frozen=True)
class _Half:
    """The points x = anchor + width · exp(sense · u), for u ≥ 0."""

    function: Integrand
    anchor: Callable[[], Any]
    width: Any
    sense: int

    def integrand(self, u: Any, extra_bits: int) -> Any:
        with mp.workprec(BITS + extra_bits):
            distance = self.width * mp.exp(self.sense * u)
            return self.function(self.anchor() + distance) * abs(distance)

    def plain(self, u: Any) -> Any:
        return self.integrand(u, self._anchor_bits + (2 * int(u) if self._is_crowded else 0))

    def careful(self, u: Any) -> Any:
        """With bits to spare for cancellation, as in (1 − cos x) / x²."""
        return self.integrand(u, self._anchor_bits + 64 + 4 * min(int(u), 2**DEEPEST_CAREFUL))

    @cached_property
    def _anchor_bits(self) -> int:
        return max(0, mp.mag(self.anchor() / self.width))

    @cached_property
    def _is_crowded(self) -> bool:
        return bool(self.anchor()) and self.sense < 0

    def probe(self) -> tuple[list[Any], bool, Integrand]:
        """u · integrand at u = 1, 2, 4, …, whether it died away, and the integrand to use."""
        # In a wide interval, the search must come down to the unit scale.
        shallowest = max(SHALLOWEST, int(max(0, mp.mag(self.width)) + 32).bit_length())
        weights, integrand = [], self.plain
        for depth in range(DEEPEST + 1):
            if depth > DEEPEST_CAREFUL and (self._is_crowded or integrand == self.careful):
                break
            u = mp.mpf(2**depth)
            try:
                weights.append(u * (self.careful if depth <= DEEPEST_CAREFUL else self.plain)(u))
                if depth <= DEEPEST_CAREFUL and not self._agrees(u, weights[-1] / u):
                    integrand = self.careful
            except OverflowError:
                break
            if depth >= shallowest and abs(weights[-1]) <= NEGLIGIBLE * max(map(abs, weights)):
                return weights, True, integrand
        if len(weights) <= shallowest:
            raise NotMeasurable("the integrand cannot be followed to the end of the interval")
        return weights, False, integrand

    def _agrees(self, u: Any, careful: Any) -> bool:
        try:
            return bool(abs(self.plain(u) - careful) <= NEGLIGIBLE * abs(careful))
        except (ZeroDivisionError, NotMeasurable):
            return False


def _halves(function: Integrand, start: Callable[[], Any], end: Callable[[], Any]) -> list[_Half]:
    if mp.isinf(start()) and mp.isinf(end()):
        rays = [(_constant(0), 1), (_constant(0), -1)]
    elif mp.isinf(start()) or mp.isinf(end()):
        rays = [(start, 1) if mp.isinf(end()) else (end, -1)]
    else:
        with mp.workprec(4 * BITS):
            width = (end() - start()) / 2
        return [_Half(function, start, width, -1), _Half(function, end, -width, -1)]
    return [_Half(function, at, mp.mpf(side), sense) for at, side in rays for sense in (1, -1)]


def _half_line(half: _Half) -> tuple[Any, Any]:
    weights, vanishes, integrand = half.probe()
    if not vanishes and _diverges(weights, integrand):
        return mp.sign(weights[-1]) * mp.inf, mp.zero
    if not vanishes and abs(weights[-1]) > max(map(abs, weights)) / 100:
        raise NotMeasurable("the integrand does not die away")
    edges = [0, *(2**depth for depth in range(len(weights)))]
    panels, error = _adaptive(integrand, edges)
    if vanishes:
        return mp.fsum(panels), error + abs(weights[-1])
    totals = list(accumulate(panels))
    tail = extrapolate(edges[1:], totals, errors=[error] * len(totals))
    if mp.isinf(tail.value):
        raise NotMeasurable("the integral converges too slowly, or not at all")
    return tail.value, tail.error + error


def _diverges(weights: list[Any], integrand: Integrand) -> bool:
    """Whether u · integrand keeps growing, also between the probes, where a wave would show."""
    last = weights[-4:]
    if not all(last) or any(b / a < 1 - 1e-12 for a, b in pairwise(last)):
        return False
    between = (mp.ldexp(1 + step / 41, len(weights) - 4) for step in range(1, 41))
    return all(u * integrand(u) / last[0] > 0.1 for u in between)


def _adaptive(function: Integrand, edges: list[int]) -> tuple[list[Any], Any]:
    """The integral between each pair of edges, and the error of their sum."""

    def panel(owner: int, left: Any, right: Any) -> tuple[Any, ...]:
        middle, radius = mp.mpf(left + right) / 2, mp.mpf(right - left) / 2
        nodes, fine, coarse = _clenshaw_curtis()
        values = [radius * function(middle + radius * node) for node in nodes]
        value, size = mp.fdot(fine, values), mp.fdot(fine, map(abs, values))
        return -abs(value - mp.fdot(coarse, values[::2])), left, right, owner, value, size

    panels = [panel(owner, *ends) for owner, ends in enumerate(pairwise(edges))]
    heapq.heapify(panels)
    while True:
        error, size = -mp.fsum(each[0] for each in panels), mp.fsum(each[5] for each in panels)
        if error <= TOLERANCE * size or len(panels) >= MOST_PANELS:
            break
        _, left, right, owner, _, _ = heapq.heappop(panels)
        for ends in pairwise([left, mp.mpf(left + right) / 2, right]):
            heapq.heappush(panels, panel(owner, *ends))
    if error > 1e-8 * size:
        raise NotMeasurable("the quadrature does not settle")
    totals = [
        mp.fsum(each[4] for each in panels if each[3] == own) for own in range(len(edges) - 1)
    ]
    return totals, 4 * error + size * 2.0 ** (24 - BITS)


@cache
def _clenshaw_curtis() -> tuple[list[Any], list[Any], list[Any]]:
    """Nodes on [−1, 1], their weights, and the weights of the rule on every other node."""

    def weights(count: int) -> list[Any]:
        def weight(node: int) -> Any:
            waves = mp.fsum(
                (1 if 2 * k == count else 2)
                * mp.cospi(mp.mpf(2 * k * node) / count)
                / (4 * k * k - 1)
                for k in range(1, count // 2 + 1)
            )
            return (1 if node in (0, count) else 2) * (1 - waves) / count

        return [weight(node) for node in range(count + 1)]

    nodes = [mp.cospi(mp.mpf(node) / INTERVALS) for node in range(INTERVALS + 1)]
    return nodes, weights(INTERVALS), weights(INTERVALS // 2)
