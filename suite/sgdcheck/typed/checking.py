"""The stages of a check. Each has its own worker, so that a time-out loses only that stage."""

import multiprocessing
import signal
import time
from collections.abc import Callable, Generator, Sequence
from contextlib import closing, suppress
from dataclasses import asdict, dataclass, field
from functools import partial
from multiprocessing.synchronize import Semaphore
from typing import Any, TypeVar

from sgdcheck.errors import BadInput
from sgdcheck.typed import stages
from sgdcheck.typed.findings import Finding
from sgdcheck.typed.stages import Reading
from sgdcheck.typed.survey import Survey
from sgdcheck.verdicts import Numerical, Symbolic, Verdict, decide
from sgdcheck.workers import call_in_workers, run_tasks

Result = TypeVar("Result")

SIDE_SECONDS = 1.5
"""CPU time for a stage that a check can do without, so that load does not change the answer."""

HEAD_START = 2.0
"""Most proofs arrive within these seconds, and then nothing needs to be measured."""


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

    @property
    def left(self) -> float:
        return self.start + self.timeout - time.monotonic()

    def answers(self, *tasks: Callable[..., Any]) -> Generator[tuple[int, Any], None, None]:
        """Run stages side by side. Yield each one's position and answer, or None if it failed."""
        if (seconds := self.left) <= 0:
            self.timed_out = True
            return
        calls = [partial(task, self.claim, self.assume) for task in tasks]
        with closing(run_tasks(calls, len(calls), seconds)) as finished:
            for position, answer in finished:
                if isinstance(answer, BadInput):
                    raise answer
                if isinstance(answer, TimeoutError | MemoryError):
                    self.timed_out = True
                elif isinstance(answer, BaseException):
                    self.crashes.append(f"{type(answer).__name__}: {' '.join(str(answer).split())}")
                yield position, None if isinstance(answer, BaseException) else answer

    def optional(self, task: Callable[..., Result]) -> Result | None:
        """The answer of a stage that is dropped if it is slow or fails."""
        if self.left > 0:
            with suppress(Exception):
                call = partial(_briefly, task, self.claim, self.assume)
                return call_in_workers([call], 1, self.left)[0]
        return None


def _briefly(task: Callable[..., Result], *arguments: Any) -> Result:
    signal.signal(signal.SIGPROF, signal.SIG_DFL)  # Which ends the worker, even inside z3.
    signal.setitimer(signal.ITIMER_PROF, SIDE_SECONDS)
    return task(*arguments)


def _measure_later(start: Semaphore, claim: str, assume: Sequence[str]) -> Finding | Survey:
    start.acquire(timeout=HEAD_START)
    return stages.measure(claim, assume)


def check(claim: str, assume: Sequence[str] = (), timeout: float = 20) -> CheckResult:
    """Check one relation at every point that meets the assumptions. Raises BadInput."""
    run = _Run(claim, (assume,) if isinstance(assume, str) else tuple(assume), timeout)
    reading: Reading | None = dict(run.answers(stages.understand)).get(0)
    if reading is None:
        return _unsettled(run, (claim, run.assume), ())
    if refutation := run.optional(stages.hunt):
        return _settled(run, reading, refutation)
    found, survey = _prove_or_measure(run)
    if found.symbolic is not Symbolic.OPEN:
        return _settled(run, reading, found)
    if survey is None:
        return _unsettled(run, reading, found.steps)
    verdict = decide(Symbolic.OPEN, survey.numerical)
    if verdict is Verdict.UNDECIDED:
        return _unsettled(run, reading, (*found.steps, f"Numerics: {survey.reason}."))
    notes = found.steps or (f"No proof: {_why_unsettled(run)}.",)
    return CheckResult(*reading, verdict, f"{verdict}: {survey.reason}", survey.witness, notes)


def _prove_or_measure(run: _Run) -> tuple[Finding, Survey | None]:
    """The provers' answer counts before the hunt's, so it does not matter which comes first."""
    start = multiprocessing.get_context("fork").Semaphore(0)
    proved, measured = Finding(Symbolic.OPEN, ""), None
    with closing(run.answers(stages.prove, partial(_measure_later, start))) as answers:
        for is_measurement, answer in answers:
            if is_measurement:
                measured = answer
            elif (proved := answer or proved).symbolic is not Symbolic.OPEN:
                return proved, None
            start.release()
    return (measured, None) if isinstance(measured, Finding) else (proved, measured)


def _settled(run: _Run, reading: Reading, found: Finding) -> CheckResult:
    verdict, mend = decide(found.symbolic, Numerical.INCONCLUSIVE), None
    if found.point:
        mend = run.optional(partial(stages.mend, witness=found.point))
    summary = f"{verdict}{found.summary}"
    return CheckResult(*reading, verdict, summary, found.witness, found.steps, mend)


def _unsettled(run: _Run, reading: Reading, notes: tuple[str, ...]) -> CheckResult:
    verdict = decide(Symbolic.ERROR if run.crashes else Symbolic.OPEN, Numerical.INCONCLUSIVE)
    return CheckResult(*reading, verdict, f"{verdict}: {_why_unsettled(run)}", steps=notes)


def _why_unsettled(run: _Run) -> str:
    if run.crashes:
        return f"a method broke down ({run.crashes[0]})"
    return f"no answer in {run.timeout:g} s" if run.timed_out else "no proof and no counterexample"
