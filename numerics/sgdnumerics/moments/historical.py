"""SGD with historical errors on a quadratic, as a linear recursion.

The state is (e_t, b_t, e_1 + … + e_{t−1}). In the eigenbasis of H each coordinate is a block.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import reduce
from typing import Any, Literal

import numpy as np
from mpmath import mp

from sgdnumerics.models import HistoricalModel, Matrix, exact, exact_matrix, exact_vector
from sgdnumerics.moments.arithmetics import MULTIPRECISION_BITS, Arithmetic, numbers, power
from sgdnumerics.moments.recursion import (
    CONSTANT,
    LinearRecursion,
    Moments,
    PowerLaw,
    Schedule,
    propagate,
)

ERROR, HISTORY, EARLIER_ERRORS = "error", "history", "earlier errors"
NOISE, EARLIER_HISTORY, EARLIER_NOISE = "noise", "earlier history", "earlier noise"


@dataclass(frozen=True)
class Variant:
    """What a model leaves out: b_t = x_t + drift · t^−drift_exponent, where x_0 = initial_history
    and x_t = (I − γ_t forgetting) x_{t−1} + γ_t mixing ε_t.

    The update uses ξ_{t+1} under the timing "next", and ξ_t under "same". ``sums`` also follows
    Σ b_t and Σ ξ_t.
    """

    timing: Literal["next", "same"] = "next"
    forgetting: Any = None
    mixing: Any = None
    initial_history: Any = None
    drift: Any = None
    drift_exponent: Any = 0
    sums: bool = False


PLAIN = Variant()


class HistoricalMoments:
    """The moments at T = ``steps``. Second moments are raw: the mean is not taken off."""

    def __init__(self, system: "_System", moments: Moments) -> None:
        self.steps, self._system, self._moments = moments.steps, system, moments

    def _second(self, left: list[str], right: list[str], exponent: Any) -> np.ndarray:
        """T^exponent · E[(the sum of some slots) (the sum of others)ᵀ]."""
        system = self._system
        with mp.workprec(MULTIPRECISION_BITS):
            parts = [
                self._moments.second[system.span(a), system.span(b)] for a in left for b in right
            ]
            scale = power(
                numbers([self.steps], system.arithmetic), exact(exponent), system.arithmetic
            )
            return scale * (system.basis @ reduce(np.add, parts) @ system.basis.T)

    def _mean(self, slots: list[str]) -> np.ndarray:
        parts = [self._moments.mean[self._system.span(slot)] for slot in slots]
        return self._system.basis @ reduce(np.add, parts)

    @property
    def mse(self) -> Any:
        """E‖e_T‖²."""
        with mp.workprec(MULTIPRECISION_BITS):
            return np.trace(self._second([ERROR], [ERROR], 0))

    @property
    def last(self) -> np.ndarray:
        """T^α E[e_T e_Tᵀ]."""
        return self._second([ERROR], [ERROR], self._system.model.step.alpha)

    @property
    def average(self) -> np.ndarray:
        """T · E[ē ēᵀ], where ē is the mean of e_1 … e_T."""
        return self._second([ERROR, EARLIER_ERRORS], [ERROR, EARLIER_ERRORS], -1)

    @property
    def mean(self) -> np.ndarray:
        """E[e_T]."""
        return self._mean([ERROR])

    @property
    def history(self) -> np.ndarray:
        """E[x_T x_Tᵀ], which is E[b_T b_Tᵀ] without a drift."""
        return self._second([HISTORY], [HISTORY], 0)

    @property
    def history_sum(self) -> np.ndarray:
        """E[B_T B_Tᵀ] for B_T = T^−½ Σ x_t. It needs ``sums``."""
        return self._second([HISTORY, EARLIER_HISTORY], [HISTORY, EARLIER_HISTORY], -1)

    @property
    def noise_and_history_sums(self) -> np.ndarray:
        """The second moment of T^−½ (Σ ξ_t, Σ x_t), both over t ≤ T. It needs ``sums``."""
        sums = [NOISE, EARLIER_NOISE], [HISTORY, EARLIER_HISTORY]
        return np.block([[self._second(left, right, -1) for right in sums] for left in sums])


def historical_moments(
    model: HistoricalModel,
    horizons: Iterable[int],
    arithmetic: Arithmetic = "float",
    variant: Variant = PLAIN,
) -> list[HistoricalMoments]:
    """The exact moments at each of some increasing horizons."""
    return list(stream_historical_moments(model, horizons, arithmetic, variant))


def stream_historical_moments(
    model: HistoricalModel,
    horizons: Iterable[int],
    arithmetic: Arithmetic = "float",
    variant: Variant = PLAIN,
) -> Iterator[HistoricalMoments]:
    """The same, computed only as far as they are read."""
    with mp.workprec(MULTIPRECISION_BITS):
        system = _System(model, variant, arithmetic)
        recursion = system.recursion()
    return (HistoricalMoments(system, each) for each in propagate(recursion, horizons, arithmetic))


class _System:
    """Lays the model out in slots, each one vector long."""

    def __init__(self, model: HistoricalModel, variant: Variant, arithmetic: Arithmetic) -> None:
        self.model, self.variant, self.arithmetic = model, variant, arithmetic
        self.slots = [ERROR, HISTORY, EARLIER_ERRORS]
        self.slots += [NOISE] * (variant.sums or variant.timing == "same")
        self.slots += [EARLIER_HISTORY, EARLIER_NOISE] * variant.sums
        self.identity = self._numbers(np.eye(model.dimension, dtype=int))
        self.hessian, self.basis = self._numbers(model.H), self.identity
        self.is_decoupled = (
            arithmetic == "float"
            and variant.forgetting is None
            and np.array_equal(self.hessian, self.hessian.T)
        )
        if self.is_decoupled:
            curvatures, self.basis = np.linalg.eigh(self.hessian)
            self.hessian = np.diag(curvatures)

    def _numbers(self, values: Any) -> np.ndarray:
        return numbers(values, self.arithmetic)

    def _vector(self, entries: Any) -> np.ndarray:
        return self.basis.T @ self._numbers(exact_vector(entries))

    def _matrix(self, rows: Matrix | None) -> np.ndarray:
        return self.identity if rows is None else self._numbers(exact_matrix(rows))

    def span(self, slot: str) -> slice:
        if slot not in self.slots:
            raise ValueError("these moments need Variant(sums=True)")
        first = self.slots.index(slot) * self.model.dimension
        return slice(first, first + self.model.dimension)

    def recursion(self) -> LinearRecursion:
        model, variant, one = self.model, self.variant, self.identity
        first_gain, gain_scale, gain_exponent = model.history.power_law
        step, gain = PowerLaw(model.step.alpha, model.step.offset), PowerLaw(gain_exponent, 1)
        descent = -self._numbers(model.step.scale) * one
        uptake = self._numbers(gain_scale) * one
        forgetting = self._matrix(variant.forgetting)
        change = [
            (step, ERROR, ERROR, descent @ self.hessian),
            (step, ERROR, HISTORY, descent),
            (gain, HISTORY, HISTORY, -uptake @ forgetting),
            (CONSTANT, EARLIER_ERRORS, ERROR, one),
            (CONSTANT, NOISE, NOISE, -one),
            (CONSTANT, EARLIER_HISTORY, HISTORY, one),
            (CONSTANT, EARLIER_NOISE, NOISE, one),
        ]
        # The noise (ξ, ε) is listed under the slots that it is named after.
        loading = [(gain, HISTORY, HISTORY, uptake), (CONSTANT, NOISE, ERROR, one)]
        if variant.timing == "same":
            change.append((step, ERROR, NOISE, descent))
        else:
            loading.append((step, ERROR, ERROR, descent))
        first = self._numbers(first_gain) * one
        first_loading = [(CONSTANT, HISTORY, HISTORY, first), (CONSTANT, NOISE, ERROR, one)]
        entry = self._assembled(first_loading, 2)[CONSTANT]
        covariance = self._noise_covariance()
        start = self._in_slot(ERROR, self._vector(np.array(model.start) - np.array(model.theta)))
        if variant.initial_history is not None:
            kept = (one - first @ forgetting) @ self._vector(variant.initial_history)
            start = start + self._in_slot(HISTORY, kept)
        return LinearRecursion(
            change={key: self._blocks(m) for key, m in self._assembled(change, None).items()},
            loading={key: self._shared(m) for key, m in self._assembled(loading, 2).items()},
            noise_covariance=covariance,
            start=start.reshape(len(self.slots), -1) if self.is_decoupled else start,
            start_covariance=entry @ covariance @ entry.T,
            drift=self._drift(descent),
        )

    def _noise_covariance(self) -> np.ndarray:
        zero, mixed = 0 * self.identity, self.basis.T @ self._matrix(self.variant.mixing)
        transform = np.block([[self.basis.T, zero], [zero, mixed]])
        return transform @ self._numbers(self.model.joint_covariance) @ transform.T

    def _drift(self, descent: np.ndarray) -> dict[Schedule, np.ndarray]:
        if self.variant.drift is None:
            return {}
        step, arithmetic = self.model.step, self.arithmetic
        exponent: Fraction = exact(self.variant.drift_exponent)

        def schedule(times: np.ndarray) -> np.ndarray:
            sizes = power(times + self._numbers(step.offset), -step.alpha, arithmetic)
            return sizes * power(times, -exponent, arithmetic)

        return {schedule: self._in_slot(ERROR, descent @ self._vector(self.variant.drift))}

    def _in_slot(self, slot: str, vector: np.ndarray) -> np.ndarray:
        state = np.tile(0 * vector, len(self.slots))
        state[self.span(slot)] = vector
        return state

    def _assembled(self, parts: list[Any], columns: int | None) -> dict[Schedule, np.ndarray]:
        """One matrix for each schedule, from (schedule, row, column, part) for the slots in use."""
        matrices: dict[Schedule, np.ndarray] = {}
        for schedule, row, column, part in parts:
            if row in self.slots:
                empty = np.tile(0 * part, (len(self.slots), columns or len(self.slots)))
                matrices.setdefault(schedule, empty)[self.span(row), self.span(column)] += part
        return matrices

    def _blocks(self, matrix: np.ndarray) -> np.ndarray:
        if not self.is_decoupled:
            return matrix
        size = self.model.dimension
        return np.diagonal(matrix.reshape(len(self.slots), size, -1, size), axis1=1, axis2=3)

    def _shared(self, matrix: np.ndarray) -> np.ndarray:
        return self._blocks(matrix)[..., 0] if self.is_decoupled else matrix
