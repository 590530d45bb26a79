"""A limit on the search for a proof that is not expected to exist, such as a mutant's."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_deadline: ContextVar[float | None] = ContextVar("deadline", default=None)


class OutOfTime(Exception):
    """Not a NoMethod, so that no prover goes on after it, and no cache keeps it as an answer."""


@contextmanager
def hastily(seconds: float) -> Iterator[None]:
    """Skip z3's thorough attempts, and ask it nothing more after this much processor time."""
    before = _deadline.set(time.process_time() + seconds)
    try:
        yield
    finally:
        _deadline.reset(before)


def is_hasty() -> bool:
    return _deadline.get() is not None


def require_time() -> None:
    deadline = _deadline.get()
    if deadline is not None and time.process_time() > deadline:
        raise OutOfTime
