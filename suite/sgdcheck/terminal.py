"""Everything that the commands print. Text is never read as markup or as control codes."""

import json
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any


def plain(text: str) -> str:
    """Spell out every character that a terminal would obey rather than show."""
    return "".join(
        each if each.isprintable() or each == "\n" else repr(each)[1:-1] for each in text
    )


def say(text: str = "") -> None:
    print(plain(text))


def warn(text: str) -> None:
    print(plain(text), file=sys.stderr)


def print_json(value: Any) -> None:
    print(json.dumps(value, indent=1, allow_nan=False))


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print aligned columns, one line a row whatever the width, so that it can be searched."""
    lines = [[plain(str(cell)).replace("\n", " ") for cell in row] for row in (header, *rows)]
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        print("  ".join(map(str.ljust, line, widths)).rstrip())


@contextmanager
def progress(label: str, total: int) -> Iterator[Callable[..., None]]:
    """Yield ``advance(amount=1)``: a bar on a terminal, and otherwise a line for each tenth."""
    if sys.stderr.isatty():
        from rich.console import Console
        from rich.progress import Progress

        # No refresh thread: a worker forked while it held the console's lock would hang.
        with Progress(
            console=Console(stderr=True),
            transient=True,
            auto_refresh=False,
            redirect_stdout=False,
            redirect_stderr=False,
        ) as bar:
            task, due = bar.add_task(label, total=total), 0.0

            def draw(amount: int = 1) -> None:
                nonlocal due
                bar.advance(task, amount)
                if time.monotonic() >= due:  # Drawing at every call would slow a simulation.
                    bar.refresh()
                    due = time.monotonic() + 0.1

            yield draw
        return
    done = 0

    def advance(amount: int = 1) -> None:
        nonlocal done
        before, done = done, done + amount
        if done * 10 // total > before * 10 // total:
            warn(f"{label}: {done * 100 // total}%")

    yield advance
