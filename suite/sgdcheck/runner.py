"""The one runner behind the command line, pytest and Python: claims in, results out."""

import platform
import shlex
import time
import traceback
from collections.abc import Callable, Hashable, Mapping
from contextlib import closing
from dataclasses import dataclass, field
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import Any, TypeAlias

from sgdcheck import results
from sgdcheck.catalogue import Page, Selection, with_lemmas
from sgdcheck.claims import Cited, Claim, Role
from sgdcheck.evidence.numerical import measure
from sgdcheck.evidence.summary import Evidence, summarise
from sgdcheck.evidence.symbolic import drop_hypotheses, prove, prove_mutants
from sgdcheck.plots import Figure
from sgdcheck.settings import TEST_LEVEL, Settings
from sgdcheck.terminal import progress
from sgdcheck.verdicts import Numerical, Symbolic, Verdict
from sgdcheck.workers import run_tasks

_LIBRARIES = ["sgdcheck", "sympy", "z3-solver", "python-flint", "mpmath", "numpy", "scipy", "numba"]

Tasks: TypeAlias = dict[Hashable, Callable[[], Any]]


class _Crash(Exception):
    """An exception in a claim's own code, as text, since not every exception can be pickled."""


def run(selection: Selection, settings: Settings, figures: bool = False) -> results.Results:
    """Check the selected claims. Their lemmas are checked too, but not reported."""
    claims = with_lemmas(selection.claims)
    challenged = [claim for claim in selection.claims if _can_be_challenged(claim)]
    checks: Tasks = {}
    for figure in (figure for page in selection.pages for figure in page.figures if figures):
        checks[figure] = partial(_figure, figure, settings)
    for claim in claims:
        checks[claim, measure] = partial(measure, claim, settings, claim in challenged)
        checks[claim, prove] = partial(prove, claim)
    work = _Work(settings)
    work.perform("checking", checks)

    verdicts: dict[Claim, Verdict] = {}
    for claim in claims:
        verdicts[claim] = work.evidence(claim).verdict(verdicts[each] for each in claim.lemmas)
    challenges: Tasks = {}
    for claim in challenged:
        challenges |= _challenges(claim, verdicts[claim], work.evidence(claim), settings)
    work.perform("trying slips and dropping hypotheses", challenges)

    pages = {claim: page for page in reversed(selection.pages) for claim in page.claims}
    found: dict[Claim, results.ClaimResult] = {}
    for claim in claims:
        page = pages.get(claim, selection.pages[0])
        lemmas = {lemma.id: verdicts[lemma] for lemma in claim.lemmas}
        replay = _replay(claim, page, settings)
        found[claim] = summarise(claim, work.evidence(claim), lemmas, page.theorem.id, replay)
    readings = (reading for each in found.values() for reading in each.numerical.readings)
    versions = {"python": platform.python_version()} | {name: version(name) for name in _LIBRARIES}
    return results.Results(
        provenance=results.Provenance(
            seed=settings.seed,
            profile=settings.profile,
            versions=versions,
            test_level=TEST_LEVEL,
            statistical_tests=sum(len(reading.tests) for reading in readings),
        ),
        theorems=[_theorem(page, selection, work.answers) for page in selection.pages],
        claims=[found[claim] for claim in selection.claims],
    )


def _can_be_challenged(claim: Claim) -> bool:
    return claim.role is not Role.CONTROL and not isinstance(claim.proof, Cited)


def _challenges(claim: Claim, verdict: Verdict, evidence: Evidence, settings: Settings) -> Tasks:
    """Tasks of their own, so that a mutant that hangs cannot cost the claim its proof."""
    tasks: Tasks = {}
    if verdict.passes:
        readings = () if settings.thorough else evidence.mutant_readings
        caught = {n for n, each in enumerate(readings) if each.outcome is Numerical.DISAGREES}
        # One mutant that is known to be false still shows that the prover can say no.
        spared = set(sorted(caught)[verdict is Verdict.PROVED :])
        tasks[claim, prove_mutants] = partial(prove_mutants, claim, spared, caught)
    if verdict is Verdict.PROVED and claim.given:
        tasks[claim, drop_hypotheses] = partial(drop_hypotheses, claim, settings.thorough)
    return tasks


@dataclass
class _Work:
    """What each finished task returned or raised, and the processor time that it took."""

    settings: Settings
    answers: dict[Hashable, Any] = field(default_factory=dict)
    seconds: dict[Hashable, float] = field(default_factory=dict)

    def perform(self, label: str, tasks: Tasks) -> None:
        if not tasks:
            return
        keys, timed = list(tasks), [partial(_timed, task) for task in tasks.values()]
        with (
            progress(label, len(keys)) as advance,
            closing(run_tasks(timed, self.settings.workers, self.settings.seconds)) as finished,
        ):
            for position, answer in finished:
                self.answers[keys[position]], self.seconds[keys[position]] = (
                    (answer, 0) if isinstance(answer, BaseException) else answer
                )
                advance()

    def evidence(self, claim: Claim) -> Evidence:
        return _evidence(claim, self.answers, self.seconds)


def _timed(task: Callable[[], Any]) -> tuple[Any, float]:
    start = time.process_time()
    try:
        answer = task()
    except (Exception, SystemExit) as problem:
        frame = traceback.extract_tb(problem.__traceback__)[-1]
        place = f"{Path(frame.filename).name}, line {frame.lineno}"
        answer = _Crash(f"{type(problem).__name__}: {problem} ({place})")
    return answer, time.process_time() - start


def _evidence(
    claim: Claim, answers: Mapping[Hashable, Any], seconds: Mapping[Hashable, float]
) -> Evidence:
    symbolic, numerical = answers[claim, prove], answers[claim, measure]
    if isinstance(symbolic, BaseException):
        outcome = Symbolic.OPEN if isinstance(symbolic, TimeoutError) else Symbolic.ERROR
        symbolic = results.SymbolicEvidence(outcome=outcome, reason=f"the prover: {symbolic}")
    if isinstance(numerical, BaseException):
        reading = Numerical.INCONCLUSIVE if isinstance(numerical, TimeoutError) else Numerical.ERROR
        reason = f"the measurement: {numerical}"
        numerical = results.NumericalEvidence(outcome=reading, reason=reason), []

    def optional(job: Callable[..., Any]) -> Any:
        answer = answers.get((claim, job), [])
        return [] if isinstance(answer, BaseException) else answer

    jobs = (prove, measure, prove_mutants, drop_hypotheses)
    return Evidence(
        symbolic,
        numerical[0],
        mutant_proofs=optional(prove_mutants),
        mutant_readings=numerical[1],
        needs=optional(drop_hypotheses),
        seconds=sum(seconds.get((claim, job), 0) for job in jobs),
    )


def _replay(claim: Claim, page: Page, settings: Settings) -> str:
    words = ["sgdcheck", "explain", *([str(page.file)] if page.file else []), claim.id]
    words += ["--seed", str(settings.seed)]
    return shlex.join(words + ["--profile", settings.profile] * (settings.profile != "quick"))


def _figure(figure: Figure, settings: Settings) -> results.FigureResult:
    panels = [panel.in_floats() for panel in settings.call(figure.panels, figure.id, {})]
    return results.FigureResult(id=figure.id, caption=figure.caption, panels=panels)


def _theorem(
    page: Page, selection: Selection, answers: Mapping[Hashable, Any]
) -> results.TheoremResult:
    drawn = [(figure, answers[figure]) for figure in page.figures if figure in answers]
    return results.TheoremResult(
        id=page.theorem.id,
        title=page.theorem.title,
        paper=page.paper,
        statement=page.theorem.statement,
        formulas=list(page.theorem.formulas),
        whole=set(page.claims) <= set(selection.claims),
        figures=[
            results.FigureResult(id=each.id, caption=each.caption, panels=[], failure=repr(answer))
            if isinstance(answer, BaseException)
            else answer
            for each, answer in drawn
        ],
    )
