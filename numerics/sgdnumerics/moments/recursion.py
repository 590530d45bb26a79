"""Moments of x_{t+1} = x_t + Δ(t) x_t + drift(t) + G(t) ζ_t, with white noise ζ."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, TypeAlias

import numpy as np
from mpmath import mp

from sgdnumerics.estimates import NotMeasurable
from sgdnumerics.models import exact
from sgdnumerics.moments import kernel
from sgdnumerics.moments.arithmetics import MULTIPRECISION_BITS, Arithmetic, numbers, power
from sgdnumerics.moments.overshoot import Overshoot, early_overshoot

STEPS_AT_ONCE = 8192
MOST_CAREFUL_UPDATES = 2 * 10**6


@dataclass(frozen=True)
class PowerLaw:
    """The schedule (t + offset)^−exponent."""

    exponent: Any
    offset: Any = 0


CONSTANT = PowerLaw(0)

Schedule: TypeAlias = PowerLaw | Callable[[np.ndarray], Any]
"""A power law, or any function from an array of times to an array of numbers."""


@dataclass(frozen=True)
class LinearRecursion:
    """Δ, G and the drift are each a sum of schedules times arrays: ``{PowerLaw(0.7): -H}``.

    ``change`` is Δ, ``loading`` is G, and ``start`` and ``start_covariance`` describe x_1.

    A state may consist of blocks that interact only through their noise, which is far cheaper
    than one large state. ``start``, the drift and Δ then have a further last axis over blocks, G is
    the same in all, and a covariance or a result lists coordinate 0 of each block, then 1, ….
    """

    change: Mapping[Schedule, Any]
    loading: Mapping[Schedule, Any]
    noise_covariance: Any
    start: Any
    start_covariance: Any = None
    drift: Mapping[Schedule, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Moments:
    """E[x_T] and E[x_T x_Tᵀ] at T = ``steps``."""

    steps: int
    mean: np.ndarray
    second: np.ndarray


def propagate(
    recursion: LinearRecursion, horizons: Iterable[int], arithmetic: Arithmetic = "float"
) -> Iterator[Moments]:
    """The moments at each of some increasing horizons, in one pass that goes as far as is read."""
    with mp.workprec(MULTIPRECISION_BITS):
        state = _State(recursion, arithmetic)
    for horizon in horizons:
        if horizon < state.time:
            raise ValueError("horizons must increase, from 1 on")
        with mp.workprec(MULTIPRECISION_BITS):
            while state.time < horizon:
                state.advance(min(STEPS_AT_ONCE, horizon - state.time))
            moments = state.moments()
        yield moments


class _State:
    """Second moments by pair of blocks. A mean is carried by a last coordinate that is always 1."""

    def __init__(self, recursion: LinearRecursion, arithmetic: Arithmetic) -> None:
        self.arithmetic, self.time = arithmetic, 1
        start = numbers(recursion.start, arithmetic).reshape(len(recursion.start), -1)
        self.size, self.blocks = start.shape
        self.pairs = np.triu_indices(self.blocks)
        self.schedules = [*{**recursion.change, **recursion.loading, **recursion.drift}]
        self.is_centred = not (start.any() or recursion.drift)
        if not self.is_centred:
            start = np.vstack([start, numbers(np.ones(self.blocks, dtype=int), arithmetic)])
        second = start[:, None, self.pairs[0]] * start[None, :, self.pairs[1]]
        if recursion.start_covariance is not None:
            second[: self.size, : self.size] += self._by_pair(recursion.start_covariance)
        self.second = np.ascontiguousarray(second)
        self.carry = np.zeros_like(self.second)
        self.tables = (*self._entries(recursion), *self._sources(recursion))

    def _by_pair(self, covariance: Any) -> np.ndarray:
        size = len(covariance) // self.blocks
        table = numbers(covariance, self.arithmetic).reshape(size, self.blocks, size, self.blocks)
        return table.transpose(0, 2, 1, 3)[:, :, *self.pairs]

    def _entries(self, recursion: LinearRecursion) -> tuple[np.ndarray, ...]:
        found = []
        for terms, width, first in (
            (recursion.change, self.size, 0),
            (recursion.drift, 1, self.size),
        ):
            for schedule, array in terms.items():
                table = numbers(array, self.arithmetic).reshape(self.size, width, self.blocks)
                found += [
                    ((row, first + column, self.schedules.index(schedule)), table[row, column])
                    for row, column in np.argwhere((table != 0).any(axis=2))
                ]
        places, factors = self._packed(found, 3, self.blocks)
        return places, *(np.ascontiguousarray(factors[:, side]) for side in self.pairs)

    def _sources(self, recursion: LinearRecursion) -> tuple[np.ndarray, ...]:
        covariance = self._by_pair(recursion.noise_covariance).transpose(2, 0, 1)
        loadings = [
            (self.schedules.index(schedule), numbers(matrix, self.arithmetic))
            for schedule, matrix in recursion.loading.items()
        ]
        found = []
        for first, left in loadings:
            for second, right in loadings:
                table = left @ covariance @ right.T
                found += [
                    ((row, column, first, second), table[:, row, column])
                    for row, column in np.argwhere((table != 0).any(axis=0))
                ]
        return self._packed(found, 4, len(covariance))

    def _packed(self, found: list[Any], indices: int, width: int) -> tuple[np.ndarray, np.ndarray]:
        places = np.array([place for place, _ in found], dtype=np.uint32).reshape(-1, indices)
        values = np.array([value for _, value in found], dtype=self.second.dtype)
        return places, values.reshape(-1, width)

    def advance(self, count: int) -> None:
        if self.arithmetic != "float":
            kernel.advance(self.second, self.carry, self._rates(self.time, count), *self.tables)
        elif self.time <= self._overshoot.steps:
            count = min(count, self._overshoot.steps + 1 - self.time)
            self._advance_carefully(count)
        else:
            self.second = self.second.astype(float, copy=False)
            rates = self._rates(self.time, count)
            kernel.compiled_advance()(self.second, self.carry, rates, *self.tables)
        self.time += count
        if self.arithmetic == "float" and not np.isfinite(self.second.astype(float)).all():
            raise NotMeasurable(f"the second moments overflow before step {self.time:,}")

    def _advance_carefully(self, count: int) -> None:
        """Steps of a float run, taken in multiprecision."""
        bits = self._overshoot.bits
        if bits > 512:
            raise NotMeasurable("the second moments overflow, as the first steps overshoot")
        if self._overshoot.steps * self.second.size > MOST_CAREFUL_UPDATES:
            raise NotMeasurable(
                f"the first steps overshoot by a factor of 2^{bits}, which ruins the accuracy; "
                "give the step size an offset"
            )
        with mp.workprec(MULTIPRECISION_BITS + 2 * bits):
            self.second = numbers(self.second, "multiprecision")
            rates = self._rates(self.time, count, "multiprecision")
            tables = [each.astype(object) for each in self.tables]
            kernel.advance(self.second, 0 * self.second, rates, *tables)

    @cached_property
    def _overshoot(self) -> Overshoot:
        places, factors = self.tables[:2]
        own = factors[:, self.pairs[0] == self.pairs[1]]

        def change_at(time: int) -> np.ndarray:
            change = np.zeros((*self.second.shape[:2], self.blocks))
            np.add.at(change, (*places.T[:2],), self._rates(time, 1)[0, places[:, 2:]] * own)
            return np.nan_to_num(change.transpose(2, 0, 1))

        return early_overshoot(change_at)

    def _rates(self, first: int, count: int, arithmetic: Arithmetic | None = None) -> np.ndarray:
        """The value of each schedule at each of the next times."""
        kind = arithmetic or self.arithmetic
        times = np.arange(first, first + count)
        rates = np.empty((count, len(self.schedules)), dtype=float if kind == "float" else object)
        for column, schedule in enumerate(self.schedules):
            if isinstance(schedule, PowerLaw):
                shifted = numbers(times, kind) + numbers(schedule.offset, kind)
                rates[:, column] = power(shifted, -exact(schedule.exponent), kind)
            else:
                rates[:, column] = numbers(schedule(numbers(times, self.arithmetic)), kind)
        return rates

    def moments(self) -> Moments:
        size, (rows, columns) = len(self.second), self.pairs
        table = np.empty((size, size, self.blocks, self.blocks), dtype=self.carry.dtype)
        table[:, :, columns, rows] = self.second.transpose(1, 0, 2)
        table[:, :, rows, columns] = self.second
        count = self.size * self.blocks
        second = table.transpose(0, 2, 1, 3).reshape(size * self.blocks, -1)
        mean = 0 * second[0] if self.is_centred else second[:count, count]
        return Moments(self.time, mean, second[:count, :count])
