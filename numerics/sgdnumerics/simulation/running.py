"""Runs blocks of replicates, and adds up their sums in a fixed order."""

import importlib
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError, Executor, Future, ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from numbers import Integral
from types import ModuleType
from typing import Literal, TypeAlias, get_args

import numpy as np

from sgdnumerics.estimates import NotMeasurable
from sgdnumerics.simulation.generator import STREAM_WORDS, stream_states
from sgdnumerics.simulation.process import Process
from sgdnumerics.simulation.summaries import SampleMoments, Snapshot
from sgdnumerics.simulation.tracing import TracedProcess, trace

Device: TypeAlias = Literal["cpu", "cuda"]
Progress: TypeAlias = Callable[[int], object]

_STEPS_PER_CALL = (2**12, 2**15)
"""For many paths, where progress must show, and for few, where Python's share must be small."""

_SMALL_BLOCK = 2**12
_BLOCKS_IN_FLIGHT = 256
_CACHE_LINE = 64


class Overflow(NotMeasurable):
    """Some paths left the range of float64. Leaving them out would bias every moment."""


@dataclass(frozen=True)
class Simulation:
    """A snapshot for each horizon, in increasing order. ``seconds`` leaves out compilation."""

    snapshots: tuple[Snapshot, ...]
    seconds: float

    @property
    def final(self) -> Snapshot:
        return self.snapshots[-1]


@dataclass(frozen=True)
class _Job:
    traced: TracedProcess
    horizons: tuple[int, ...]
    seed: int
    device: Device
    keep: bool

    @property
    def backend(self) -> ModuleType:
        return importlib.import_module(f"sgdnumerics.simulation.{self.device}")


def simulate(
    process: Process,
    steps: int | Iterable[int],
    replicates: int,
    seed: int = 0,
    *,
    keep: bool = False,
    threads: int = 1,
    device: Device = "cpu",
    executor: Executor | None = None,
    progress: Progress = lambda done: None,
) -> Simulation:
    """Follow independent paths up to one horizon or several. A horizon T takes T − 1 updates.

    ``keep`` keeps each path's values, at the cost of memory. An ``executor`` takes the place of
    the threads. ``progress`` is told how many more replicate-steps are done.
    """
    listed = steps if isinstance(steps, Iterable) else [steps]
    horizons = tuple(sorted({_whole("steps", horizon, 1) for horizon in listed}))
    replicates, threads = _whole("replicates", replicates, 2), _whole("threads", threads, 1)
    if device not in get_args(Device):
        raise ValueError(f"device must be cpu or cuda, not {device!r}")
    job = _Job(trace(process), horizons, _whole("seed", seed, 0), device, keep)
    size = job.backend.block_size(replicates, horizons[-1], job.traced.step.program.rows)
    blocks = (range(at, min(at + size, replicates)) for at in range(0, replicates, size))
    if executor is not None:
        began = time.perf_counter()
        results = _in_order(executor, partial(_run_block, job), blocks)
        snapshots = _total(results, lambda count: progress(count * horizons[-1]))
        return Simulation(snapshots, time.perf_counter() - began)
    return _run_here(job, blocks, threads if device == "cpu" else 1, progress)


def _whole(name: str, value: int, least: int) -> int:
    if not isinstance(value, Integral) or value < least:
        raise ValueError(f"{name} must be a whole number of at least {least}, not {value!r}")
    return int(value)


def _run_here(job: _Job, blocks: Iterable[range], threads: int, progress: Progress) -> Simulation:
    for stage in (job.traced.start, job.traced.step):
        job.backend.kernel(stage.program)
    lock, stopped = threading.Lock(), threading.Event()

    def report(done: int) -> None:
        if stopped.is_set():  # After an interrupt or an error, long blocks must not run on.
            raise CancelledError
        with lock:
            progress(done)

    began = time.perf_counter()
    with ThreadPoolExecutor(threads) as pool:
        try:
            snapshots = _total(_in_order(pool, partial(_run_block, job, report=report), blocks))
        finally:
            stopped.set()
    return Simulation(snapshots, time.perf_counter() - began)


def _in_order(
    executor: Executor, run: Callable[[range], list[Snapshot]], blocks: Iterable[range]
) -> Iterator[list[Snapshot]]:
    """Like ``executor.map``, which however submits everything at once and so grows in memory."""
    pending: deque[Future[list[Snapshot]]] = deque()
    try:
        for block in blocks:
            pending.append(executor.submit(run, block))
            if len(pending) == _BLOCKS_IN_FLIGHT:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        for future in pending:
            future.cancel()


def _total(
    results: Iterable[list[Snapshot]], counted: Progress = lambda count: None
) -> tuple[Snapshot, ...]:
    total: list[Snapshot] = []
    for result in results:
        with np.errstate(all="ignore"):
            total = [a + b for a, b in zip(total, result, strict=True)] if total else result
        counted(result[0].last.count)
    for snapshot in total:
        if not (snapshot.last.is_finite and snapshot.average.is_finite):
            raise Overflow(f"the paths' fourth moments overflowed float64 at step {snapshot.steps}")
    return tuple(total)


def _run_block(job: _Job, block: range, report: Progress = lambda done: None) -> list[Snapshot]:
    start, step, backend = job.traced.start, job.traced.step, job.backend
    work = _seeded_rows(job.seed, block, step.program.rows, backend.LANES)
    backend.kernel(start.program)(work, start.constants, start.table(0, 1))
    report(len(block))
    advance, snapshots, now = backend.kernel(step.program), [], 1
    stride = _STEPS_PER_CALL[work.size <= _SMALL_BLOCK]
    for horizon in job.horizons:
        while now < horizon:
            stop = min(now + stride, horizon)
            advance(work, step.constants, step.table(now, stop))
            report(len(block) * (stop - now))
            now = stop
        snapshots.append(_snapshot(job, block, work, horizon))
    return snapshots


def _seeded_rows(seed: int, block: range, rows: int, lanes: int) -> np.ndarray:
    groups = -(-len(block) // lanes)
    buffer = np.zeros(groups * rows * lanes * 8 + _CACHE_LINE, np.uint8)
    skip = -buffer.ctypes.data % _CACHE_LINE
    words = buffer[skip : skip - _CACHE_LINE].view(np.uint64).reshape(groups, rows, lanes)
    states = stream_states(seed, block.start, groups * lanes)
    words[:, :STREAM_WORDS] = states.reshape(groups, lanes, STREAM_WORDS).transpose(0, 2, 1)
    return words.view(float)


def _snapshot(job: _Job, block: range, work: np.ndarray, steps: int) -> Snapshot:
    values = work[:, STREAM_WORDS:].transpose(1, 0, 2).copy()
    values = values.reshape(len(values), -1)[:, : len(block)]
    if failed := np.count_nonzero(~np.isfinite(values).all(axis=0)):
        raise Overflow(
            f"{failed} of the first {block.stop} paths overflowed or became undefined "
            f"by step {steps}"
        )
    last, total = np.split(values[-2 * job.traced.observed :], 2)
    with np.errstate(all="ignore"):
        return Snapshot(steps, *(SampleMoments.of(x, job.keep) for x in (last, total / steps)))
