"""What a run depends on, apart from its claims."""

import argparse
import hashlib
import inspect
import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, TypeVar

Result = TypeVar("Result")

TEST_LEVEL = 1e-9
"""Each statistical test's share of the false-alarm budget of 1e-6, which allows 1,000 tests.

It does not depend on the selection, so neither does any verdict.
"""

_EFFORT = {"quick": 1, "full": 10}
_SECONDS_PER_EFFORT = 60
_QUESTIONS_PER_EFFORT = 150
_MOST_DEFAULT_JOBS = 8


@dataclass(frozen=True)
class Settings:
    """``timeout`` limits each proof and each measurement; ``jobs`` counts the workers."""

    seed: int = 0
    profile: str = "quick"
    jobs: int | None = None
    timeout: float | None = None

    def __post_init__(self) -> None:
        if self.profile not in _EFFORT:
            raise ValueError(f"the profile is quick or full, not {self.profile!r}")

    @classmethod
    def from_arguments(cls, arguments: argparse.Namespace) -> "Settings":
        return cls(arguments.seed, arguments.profile, arguments.jobs, arguments.timeout)

    @property
    def workers(self) -> int:
        pinned = hasattr(os, "sched_getaffinity")
        cores = len(os.sched_getaffinity(0)) if pinned else os.cpu_count() or 1
        return self.jobs or min(cores, _MOST_DEFAULT_JOBS)

    @property
    def thorough(self) -> bool:
        """Whether the provers also get the mutants and weakened claims that are settled or slow."""
        return self.profile == "full"

    @property
    def questions(self) -> int:
        """How often z3 is asked before a mutant or a weakened claim is left open."""
        return _QUESTIONS_PER_EFFORT * _EFFORT[self.profile]

    @property
    def seconds(self) -> float:
        return self.timeout or _SECONDS_PER_EFFORT * _EFFORT[self.profile]

    def call(self, function: Callable[..., Result], name: str, point: Mapping[str, Any]) -> Result:
        """Call a measure with what it asks for. Its seed depends only on run, name and point."""
        digest = hashlib.sha256(repr((self.seed, name, sorted(point.items()))).encode()).digest()
        offered = {"seed": int.from_bytes(digest[:7]), "effort": _EFFORT[self.profile], **point}
        parameters = inspect.signature(function).parameters
        if any(each.kind is each.VAR_KEYWORD for each in parameters.values()):
            return function(**offered)
        return function(**{key: value for key, value in offered.items() if key in parameters})
