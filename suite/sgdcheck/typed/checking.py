"""The stages of a check. Each has its own worker, so that a time-out loses only that stage."""

import time
from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, field
from typing import Any, TypeVar

from sgdcheck.errors import BadInput
from sgdcheck.typed import stages
from sgdcheck.verdicts import Numerical, Symbolic, Verdict, decide
from sgdcheck.workers import call_in_worker

Result = TypeVar("Result")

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
    deadline: float
    timeouts: int = 0
    crashes: list[str] = field(default_factory=list)

    def stage(
        self, task: Callable[..., Result], *more: Any, share: float = 1, most: float = 1e9
    ) -> Result | None:
        """Run a stage for a share of the time that is left. None if it gave no answer."""
        seconds = min(most, share * (self.deadline - time.monotonic()))
        try:
            if seconds <= 0:
                raise TimeoutError
            return call_in_worker(task, self.claim, self.assume, *more, timeout=seconds)
        except (TimeoutError, MemoryError):
            self.timeouts += 1
        except BadInput:
            raise
        except Exception as crash:
            self.crashes.append(f"{type(crash).__name__}: {crash}")
        return None


def check(claim: str, assume: Sequence[str] = (), timeout: float = 20) -> CheckResult:
    """Check one relation at every point that meets the assumptions. Raises BadInput."""
    assumptions = (assume,) if isinstance(assume, str) else tuple(assume)
    run = _Run(claim, assumptions, time.monotonic() + timeout)
    reading = run.stage(stages.understand)
    if reading is None:
        return _unsettled(run, (claim, assumptions), timeout, ())
    found = (
        run.stage(stages.hunt, stages.FIRST_EFFORT, share=0.2)
        or run.stage(stages.prove, share=0.65)
        or stages.Finding(Symbolic.OPEN, "")
    )
    if found.symbolic is Symbolic.OPEN:
        found = run.stage(stages.hunt, stages.DEEP_EFFORT, share=0.6) or found
    if found.symbolic is Symbolic.OPEN:
        return _measured(run, reading, found, timeout)
    verdict = decide(found.symbolic, Numerical.INCONCLUSIVE)
    mend = run.stage(stages.mend, found.point, most=MENDING_SECONDS) if found.point else None
    summary = f"{verdict}{found.summary}"
    return CheckResult(*reading, verdict, summary, found.witness, found.steps, mend)


def _measured(
    run: _Run, reading: stages.Reading, found: stages.Finding, timeout: float
) -> CheckResult:
    """Agreement counts only if no search for a counterexample was cut short."""
    complete = not run.timeouts and not run.crashes
    survey = run.stage(stages.measure)
    if survey is None or (survey.numerical is Numerical.AGREES and not complete):
        return _unsettled(run, reading, timeout, found.steps)
    verdict = decide(Symbolic.OPEN, survey.numerical)
    if verdict is Verdict.UNDECIDED:
        return _unsettled(run, reading, timeout, (*found.steps, f"Numerics: {survey.reason}."))
    return CheckResult(
        *reading, verdict, f"{verdict}: {survey.reason}", survey.witness, found.steps
    )


def _unsettled(
    run: _Run, reading: stages.Reading, timeout: float, notes: tuple[str, ...]
) -> CheckResult:
    if run.crashes:
        return CheckResult(*reading, Verdict.ERROR, f"error: {run.crashes[0]}", steps=notes)
    reason = f"no answer in {timeout:g} s" if run.timeouts else "no proof and no counterexample"
    return CheckResult(*reading, Verdict.UNDECIDED, f"undecided: {reason}", steps=notes)
