"""A limit on the search for a proof that is not expected to exist, such as a mutant's.

It counts questions to z3 and not seconds, so that a slower machine gives the same answers.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_left: ContextVar[int | None] = ContextVar("questions_left", default=None)


class OutOfQuestions(Exception):
    """Not a NoMethod, so that no prover goes on after it, and no cache keeps it as an answer."""


@contextmanager
def hastily(questions: int) -> Iterator[None]:
    """Skip z3's thorough attempts, and ask it no more than about this many questions."""
    before = _left.set(questions)
    try:
        yield
    finally:
        _left.reset(before)


def is_hasty() -> bool:
    return _left.get() is not None


def spend(questions: int) -> None:
    left = _left.get()
    if left is not None:
        if left < 0:
            raise OutOfQuestions
        _left.set(left - questions)
