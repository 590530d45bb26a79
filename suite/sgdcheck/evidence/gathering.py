"""Gives the measurements and the proofs to workers, so that a fault costs one claim alone."""

import time
import traceback
from collections.abc import Callable, Collection, Hashable, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from functools import partial
from multiprocessing.sharedctypes import RawArray
from pathlib import Path
from typing import Any, TypeAlias

from sgdcheck.claims import Claim, Role
from sgdcheck.evidence.numerical import MutantReading, measure
from sgdcheck.evidence.summary import Evidence
from sgdcheck.evidence.symbolic import drop_hypotheses, prove, prove_mutants
from sgdcheck.results import NumericalEvidence, SymbolicEvidence
from sgdcheck.settings import Settings
from sgdcheck.terminal import progress
from sgdcheck.verdicts import Numerical, Symbolic, Verdict, decide
from sgdcheck.workers import run_tasks

Tasks: TypeAlias = Mapping[Any, Callable[[], Any]]
Measured: TypeAlias = tuple[NumericalEvidence, list[MutantReading]]


class _Crash(Exception):
    """An exception in a claim's own code, as text, since not every exception can be pickled."""


def gather(
    claims: Sequence[Claim], reported: Collection[Claim], drawings: Tasks, settings: Settings
) -> tuple[dict[Claim, Evidence], dict[Hashable, Any]]:
    """The evidence for each claim, and what each drawing returned or raised."""
    work = _Work(settings)
    challenged = {claim for claim in reported if claim.role is not Role.CONTROL}
    measures = {each: partial(measure, each, settings, each in challenged) for each in claims}
    answers = work.perform("measuring", {**drawings, **measures})
    measured = {claim: _measured(answers.pop(claim)) for claim in claims}

    # Challenges follow the proof in its own worker, where its lemmas' encodings are cached.
    answered = RawArray("b", len(claims))

    def examine(position: int, challenge: bool) -> Evidence:
        claim = claims[position]
        evidence = Evidence(prove(claim), *measured[claim])
        answered[position] = True
        return _challenged(claim, evidence, settings) if challenge else evidence

    places = {claim: position for position, claim in enumerate(claims)}
    found = work.perform(
        "proving", {each: partial(examine, places[each], each in challenged) for each in claims}
    )
    # A mutant that hangs or kills its worker must not cost the claim its proof.
    lost = [each for each in claims if answered[places[each]] and _failed(found[each])]
    found |= work.perform("proving again", {e: partial(examine, places[e], False) for e in lost})
    for claim in claims:
        if _failed(found[claim]):
            found[claim] = Evidence(_unanswered(found[claim]), *measured[claim])
        found[claim].seconds = work.seconds.get(claim, 0)
    return found, answers


def _challenged(claim: Claim, evidence: Evidence, settings: Settings) -> Evidence:
    verdict = decide(evidence.symbolic.outcome, evidence.numerical.outcome)
    if verdict not in (Verdict.PROVED, Verdict.SUPPORTED):
        return evidence
    outcomes = (reading.outcome for reading in evidence.mutant_readings)
    caught = [n for n, outcome in enumerate(outcomes) if outcome is Numerical.DISAGREES]
    return replace(
        evidence,
        mutant_proofs=prove_mutants(claim, caught, settings),
        needs=drop_hypotheses(claim, settings) if verdict is Verdict.PROVED else (),
    )


def _failed(answer: object) -> bool:
    return isinstance(answer, BaseException)


def _measured(answer: Measured | BaseException) -> Measured:
    if not isinstance(answer, BaseException):
        return answer
    outcome = Numerical.INCONCLUSIVE if isinstance(answer, TimeoutError) else Numerical.ERROR
    return NumericalEvidence(outcome=outcome, reason=f"the measurement: {answer}"), []


def _unanswered(failure: BaseException) -> SymbolicEvidence:
    outcome = Symbolic.OPEN if isinstance(failure, TimeoutError) else Symbolic.ERROR
    return SymbolicEvidence(outcome=outcome, reason=f"the prover: {failure}")


@dataclass
class _Work:
    """Performs batches of tasks, and adds up the processor time spent under each key."""

    settings: Settings
    seconds: dict[Hashable, float] = field(default_factory=dict)

    def perform(self, label: str, tasks: Tasks) -> dict[Any, Any]:
        """What each task returned, or what stopped it."""
        if not tasks:
            return {}
        keys, timed = list(tasks), [partial(_timed, task) for task in tasks.values()]
        answers = {}
        with (
            progress(label, len(keys)) as advance,
            closing(run_tasks(timed, self.settings.workers, self.settings.seconds)) as finished,
        ):
            for position, answer in finished:
                key = keys[position]
                answers[key], spent = (answer, 0) if isinstance(answer, BaseException) else answer
                self.seconds[key] = self.seconds.get(key, 0) + spent
                advance()
        return answers


def _timed(task: Callable[[], Any]) -> tuple[Any, float]:
    start = time.process_time()
    try:
        answer = task()
    except (Exception, SystemExit) as problem:
        frame = traceback.extract_tb(problem.__traceback__)[-1]
        place = f"{Path(frame.filename).name}, line {frame.lineno}"
        answer = _Crash(f"{type(problem).__name__}: {problem} ({place})")
    return answer, time.process_time() - start
