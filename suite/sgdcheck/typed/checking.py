"""The stages of a check. Each has its own worker, so that a time-out loses only that stage."""

import math
import time
from collections.abc import Callable, Generator, Sequence
from contextlib import closing
from dataclasses import asdict, dataclass, field
from functools import partial
from typing import Any, TypeVar

from sgdcheck.errors import BadInput
from sgdcheck.typed import stages
from sgdcheck.typed.stages import Finding, Reading
from sgdcheck.typed.survey import Survey
from sgdcheck.verdicts import Numerical, Symbolic, Verdict, decide
from sgdcheck.workers import run_tasks

Result = TypeVar("Result")

FIRST_HUNT_SHARE = 0.15
MENDING_SECONDS = 1.5


@dataclass(frozen=True)
class CheckResult:
    """The claim as it was understood, its verdict, and the evidence.

    ``summary`` is the verdict in a line. ``mend`` is an assumption under which a refuted claim
    was proved.
    """

    claim: str
    assumptions: tuple[str, ...]
    verdict: Verdict
    summary: str
    witness: dict[str, str] | None = None
    steps: tuple[str, ...] = ()
    mend: str | None = None

    def as_json(self) -> dict[str, Any]:
        return asdict(self)


@dataclass
class _Run:
    claim: str
    assume: tuple[str, ...]
    timeout: float
    start: float = field(default_factory=time.monotonic)
    timed_out: bool = False
    crashes: list[str] = field(default_factory=list)

    def answers(
        self, *tasks: Callable[..., Any], most: float = math.inf
    ) -> Generator[Any, None, None]:
        """Run stages side by side for the time that is left, and yield their answers as they come."""
        seconds = min(most, self.start + self.timeout - time.monotonic())
        if seconds <= 0:
            self.timed_out = True
            return
        calls = [partial(task, self.claim, self.assume) for task in tasks]
        with closing(run_tasks(calls, len(calls), seconds)) as finished:
            for _, answer in finished:
                if isinstance(answer, BadInput):
                    raise answer
                if isinstance(answer, TimeoutError | MemoryError):
                    self.timed_out = self.timed_out or seconds < most
                elif isinstance(answer, BaseException):
                    self.crashes.append(f"{type(answer).__name__}: {' '.join(str(answer).split())}")
                else:
                    yield answer

    def answer(self, task: Callable[..., Result], most: float = math.inf) -> Result | None:
        return next(iter(list(self.answers(task, most=most))), None)


def check(claim: str, assume: Sequence[str] = (), timeout: float = 20) -> CheckResult:
    """Check one relation at every point that meets the assumptions. Raises BadInput."""
    run = _Run(claim, (assume,) if isinstance(assume, str) else tuple(assume), timeout)
    reading = run.answer(stages.understand)
    if reading is None:
        return _unsettled(run, (claim, run.assume), ())
    if refutation := run.answer(stages.hunt, most=timeout * FIRST_HUNT_SHARE):
        return _settled(run, reading, refutation)
    found, survey = Finding(Symbolic.OPEN, ""), None
    with closing(run.answers(stages.prove, stages.measure)) as answers:
        for answer in answers:
            if isinstance(answer, Survey):
                survey = answer
            elif (found := answer).symbolic is not Symbolic.OPEN:
                break
    if found.symbolic is not Symbolic.OPEN:
        return _settled(run, reading, found)
    if survey is None:
        return _unsettled(run, reading, found.steps)
    verdict = decide(Symbolic.OPEN, survey.numerical)
    if verdict is Verdict.UNDECIDED:
        return _unsettled(run, reading, (*found.steps, f"Numerics: {survey.reason}."))
    notes = found.steps or (f"No proof: {_why_unsettled(run)}.",)
    return CheckResult(*reading, verdict, f"{verdict}: {survey.reason}", survey.witness, notes)


def _settled(run: _Run, reading: Reading, found: Finding) -> CheckResult:
    verdict, mend = decide(found.symbolic, Numerical.INCONCLUSIVE), None
    if found.point:
        mend = run.answer(partial(stages.mend, witness=found.point), most=MENDING_SECONDS)
    summary = f"{verdict}{found.summary}"
    return CheckResult(*reading, verdict, summary, found.witness, found.steps, mend)


def _unsettled(run: _Run, reading: Reading, notes: tuple[str, ...]) -> CheckResult:
    verdict = decide(Symbolic.ERROR if run.crashes else Symbolic.OPEN, Numerical.INCONCLUSIVE)
    return CheckResult(*reading, verdict, f"{verdict}: {_why_unsettled(run)}", steps=notes)


def _why_unsettled(run: _Run) -> str:
    if run.crashes:
        return f"a method broke down ({run.crashes[0]})"
    return f"no answer in {run.timeout:g} s" if run.timed_out else "no proof and no counterexample"
