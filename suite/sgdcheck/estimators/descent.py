"""The pass over the data. It runs compiled when the oracle is, and in plain Python otherwise."""

from collections import deque
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache
from typing import Any, TypeAlias

import numba
import numpy as np
from numba.extending import is_jitted, register_jitable

from sgdcheck.errors import BadInput
from sgdcheck.estimators.fits import Diverged
from sgdnumerics.models import History, StepSize
from sgdnumerics.updates import corrected_score, descend, remember

WINDOW = 50_000
"""The plug-in estimates use this many of the latest observations."""

Oracle: TypeAlias = Callable[[np.ndarray, Any, Any], np.ndarray]
"""The gradient at θ from the two fields of one row, followed by the innovation if there is one."""

Rows: TypeAlias = tuple[np.ndarray, np.ndarray]

SLOWER = "Lower the step's scale or raise its offset, and check the sign of the gradient."
_LARGEST = 1e100

for _update in (corrected_score, descend, remember):
    register_jitable(_update)


@dataclass(frozen=True)
class Path:
    """A finished run, with the latest rows."""

    oracle: Oracle
    start: np.ndarray
    last: np.ndarray
    average: np.ndarray
    steps: int
    window: Rows

    def draws(self, theta: np.ndarray, count: int = WINDOW) -> np.ndarray:
        """The oracle at one θ, on the latest rows."""
        rows = (each[-count:] for each in self.window)
        with np.errstate(all="ignore"):
            return np.asarray(_runner(_draws, self.oracle)(self.oracle, theta, *rows))


def run(
    oracle: Oracle, blocks: Iterable[Rows], start: np.ndarray, step: StepSize, history: History
) -> Path:
    """With a history, the first row only starts it, so that an update's noise is fresh."""
    lag = int(history.gain != "none")
    state = np.stack([start, np.zeros_like(start), start * (1 - lag)])
    seen, kept = 0, 0
    window: deque[Rows] = deque()
    for rows in blocks:
        times = seen + 1.0 + np.arange(len(rows[0]))
        with np.errstate(all="ignore"):
            schedule = _step_sizes(step, times - lag), _gains(history, times)
            done = _runner(_advance, oracle)(oracle, state, *rows, *schedule)
            if done < len(times):
                _explain_failure(oracle(start, rows[0][done], rows[1][done]), seen + done)
        seen, kept = seen + len(times), kept + len(times)
        # A stream may fill one buffer again and again.
        window.append((rows[0].copy(), rows[1].copy()))
        while kept - len(window[0][0]) >= WINDOW:
            kept -= len(window.popleft()[0])
    first, second = (np.concatenate(each)[-WINDOW:] for each in zip(*window, strict=True))
    steps = seen + 1 - lag
    return Path(oracle, start, state[0], state[2] / steps, steps, (first, second))


def _step_sizes(step: StepSize, times: np.ndarray) -> np.ndarray:
    return np.where(
        times > 0, float(step.scale) / (times + float(step.offset)) ** float(step.alpha), 0
    )


def _gains(history: History, times: np.ndarray) -> np.ndarray:
    first, scale, exponent = map(float, history.power_law)
    return np.where(times == 1, first, scale / times**exponent)


def _explain_failure(at_start: np.ndarray, row: int) -> None:
    if not np.isfinite(at_start).all():
        raise BadInput(f"the gradient is NaN or infinite in row {row}, even at the start")
    raise Diverged(f"the run diverged at row {row}. {SLOWER}")


def _runner(loop: Callable[..., Any], oracle: Oracle) -> Callable[..., Any]:
    return _compiled(loop) if is_jitted(oracle) else loop


@cache
def _compiled(loop: Callable[..., Any]) -> Any:
    return numba.njit(loop, error_model="numpy")


def _advance(
    oracle: Oracle,
    state: np.ndarray,
    first: np.ndarray,
    second: np.ndarray,
    step_sizes: np.ndarray,
    gains: np.ndarray,
) -> int:
    """``state`` holds θ, the history and the sum of iterates. Returns the rows safely passed."""
    theta, history, total = state[0].copy(), state[1].copy(), state[2]
    size = len(theta)
    for row in range(len(first)):
        draw = oracle(theta, first[row], second[row])
        if len(draw) == size:
            theta = descend(theta, step_sizes[row], draw)
        else:
            theta = descend(theta, step_sizes[row], draw[:size] + history)
            history = remember(history, gains[row], draw[size:])
        if not np.dot(theta, theta) + np.dot(history, history) < _LARGEST:
            return row
        np.add(total, theta, total)
    for index in range(size):
        state[0, index], state[1, index] = theta[index], history[index]
    return len(first)


def _draws(oracle: Oracle, theta: np.ndarray, first: np.ndarray, second: np.ndarray) -> np.ndarray:
    draws = np.empty((len(first), len(oracle(theta, first[0], second[0]))))
    for row in range(len(first)):
        draw = oracle(theta, first[row], second[row])
        for index in range(len(draw)):
            draws[row, index] = draw[index]
    return draws
