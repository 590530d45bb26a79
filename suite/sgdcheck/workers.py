"""Processes that can be killed, since no signal stops z3 or a huge power."""

import ctypes
import gc
import multiprocessing
import platform
import resource
import signal
import sys
from collections.abc import Callable, Generator, Sequence
from concurrent.futures import as_completed
from contextlib import closing
from typing import Any, TypeVar

from pebble import ProcessExpired, ProcessPool

Result = TypeVar("Result")

MEMORY_LIMIT = 4 * 2**30
_PR_SET_PDEATHSIG, _M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD = 1, -1, -3

_tasks: Sequence[Callable[[], Any]] = ()


class WorkerCrashed(Exception):
    """The worker died before it answered."""


def _start_worker(tasks: Sequence[Callable[[], Any]]) -> None:
    # Tasks arrive through the fork and not by pickle, so a claim may hold any function.
    global _tasks
    _tasks = tasks
    # Standard output belongs to the command's own result.
    sys.stdout = sys.stderr
    # SymPy makes many small objects and few cycles, so collecting often is waste.
    gc.freeze()
    gc.set_threshold(100_000, 50, 100)
    if platform.libc_ver()[0] == "glibc":
        # Each z3 context would otherwise map and unmap its memory, a quarter of a small query.
        ctypes.CDLL(None).mallopt(_M_TRIM_THRESHOLD, 2**26)
        ctypes.CDLL(None).mallopt(_M_MMAP_THRESHOLD, 2**25)
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)
        current, ceiling = resource.getrlimit(resource.RLIMIT_DATA)
        if current == resource.RLIM_INFINITY:
            resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_LIMIT, ceiling))


def _perform(number: int) -> Any:
    return _tasks[number]()


def run_tasks(
    tasks: Sequence[Callable[[], Result]], jobs: int, timeout: float
) -> Generator[tuple[int, Result | BaseException], None, None]:
    """Yield each task's position with its result, or with what stopped it, as they finish."""
    if not tasks:
        return
    pool = ProcessPool(
        max_workers=min(jobs, len(tasks)),
        initializer=_start_worker,
        initargs=[tasks],
        context=multiprocessing.get_context("fork"),
    )
    try:
        positions = {pool.schedule(_perform, [n], timeout=timeout): n for n in range(len(tasks))}
        for future in as_completed(positions):
            failure = future.exception()
            if isinstance(failure, ProcessExpired):
                failure = WorkerCrashed(f"the worker died with status {failure.exitcode}")
            elif isinstance(failure, TimeoutError):
                failure = TimeoutError(f"no answer in {timeout:g} s")
            yield positions[future], future.result() if failure is None else failure
    finally:
        pool.stop()
        pool.join()


def call_in_workers(
    tasks: Sequence[Callable[[], Result]], jobs: int, timeout: float
) -> list[Result]:
    """The tasks' results in order. Raises what a task raises, TimeoutError or WorkerCrashed."""
    found = {}
    with closing(run_tasks(tasks, jobs, timeout)) as answers:
        for position, answer in answers:
            if isinstance(answer, BaseException):
                raise answer
            found[position] = answer
    return [found[position] for position in range(len(tasks))]
