"""A process as two programs, one for its start and one for its step."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from typing import Any

import numpy as np
import sympy

from sgdnumerics.arrays import evaluate_on_arrays
from sgdnumerics.simulation.generator import STREAM_WORDS, Stream
from sgdnumerics.simulation.process import TIME, Process
from sgdnumerics.simulation.program import Node, Program, Recorder
from sgdnumerics.simulation.translation import Translator, real_number


@dataclass(frozen=True)
class Stage:
    """A program and its inputs: the model's numbers, and the parts that depend on time alone."""

    program: Program
    constants: np.ndarray
    schedules: tuple[sympy.Expr, ...]

    def table(self, first: int, stop: int) -> np.ndarray:
        return _recent_table(self.schedules, first, stop)


def schedule_table(schedules: Sequence[sympy.Expr], first: int, stop: int) -> np.ndarray:
    """Formulas in time alone, with a row for each time."""
    times = np.arange(first, stop, dtype=float)
    table = np.empty((len(times), len(schedules)))
    with np.errstate(all="ignore"):
        for column, schedule in zip(table.T, schedules, strict=True):
            values = evaluate_on_arrays(schedule, {TIME: times})
            if np.iscomplexobj(values):
                raise ValueError(f"{schedule} is not real")
            column[:] = values
    return table


_recent_table = lru_cache(maxsize=4)(schedule_table)
"""Every block of short paths asks for the same few tables."""


@dataclass(frozen=True)
class TracedProcess:
    """A replicate's rows are its generator, its state, what is observed, and the total of that."""

    start: Stage
    step: Stage
    observed: int


@lru_cache(maxsize=32)
def trace(process: Process) -> TracedProcess:
    start, step = _stage(process, starting=True), _stage(process, starting=False)
    return TracedProcess(start, step, len(process.observed))


class _Inputs:
    """Gives a formula's parts their nodes, and sets aside what all replicates share."""

    def __init__(self, recorder: Recorder) -> None:
        self.recorder = recorder
        self.constants: dict[float, int] = {}
        self.schedules: dict[sympy.Expr, int] = {}

    def translator(self, variables: dict[sympy.Symbol, Node]) -> Translator:
        @cache
        def varies(part: sympy.Basic) -> bool:
            return part in variables or any(map(varies, part.args))

        def leaf(part: sympy.Basic) -> Node | None:
            if varies(part) or not isinstance(part, sympy.Expr):
                return variables.get(part)
            if part.free_symbols:
                return self._shared("schedule", self.schedules, part)
            return self._shared("constant", self.constants, real_number(part))

        return Translator(leaf)

    def _shared(self, operation: str, slots: dict[Any, int], value: Any) -> Node:
        return self.recorder.record(operation, "real", detail=slots.setdefault(value, len(slots)))


def _stage(process: Process, starting: bool) -> Stage:
    recorder = Recorder()
    inputs = _Inputs(recorder)
    formulas = process.start if starting else process.update
    stream = Stream([recorder.row(row).as_word() for row in range(STREAM_WORDS)])
    used = sympy.Tuple(*formulas).free_symbols
    variables = {symbol: stream.draw(law) for symbol, law in process.noise if symbol in used}
    variables |= {x: recorder.row(row) for row, x in enumerate(process.state, STREAM_WORDS)}

    state = list(map(inputs.translator(variables), formulas))
    observe = inputs.translator(dict(zip(process.state, state, strict=True)))
    observed = list(map(observe, process.observed))
    rows = [*(word.as_real() for word in stream.state), *state, *observed]
    rows += [recorder.row(row) + value for row, value in enumerate(observed, len(rows))]

    program = recorder.program(dict(enumerate(rows)), len(rows), len(inputs.schedules))
    return Stage(program, np.array(list(inputs.constants), float), tuple(inputs.schedules))
