"""The one runner behind the command line, pytest and Python: claims in, results out."""

import platform
import shlex
from collections.abc import Hashable, Mapping
from functools import partial
from importlib.metadata import version
from typing import Any

from sgdcheck import results
from sgdcheck.catalogue import Page, Selection, with_lemmas
from sgdcheck.claims import Claim
from sgdcheck.evidence.gathering import gather
from sgdcheck.evidence.summary import summarise
from sgdcheck.plots import Figure
from sgdcheck.settings import TEST_LEVEL, Settings

_LIBRARIES = ["sgdcheck", "sympy", "z3-solver", "python-flint", "mpmath", "numpy", "scipy", "numba"]


def run(selection: Selection, settings: Settings, figures: bool = False) -> results.Results:
    """Check the selected claims. Their lemmas are checked too, but not reported."""
    claims = with_lemmas(selection.claims)
    drawn = (figure for page in selection.pages for figure in page.figures if figures)
    drawings = {figure: partial(_figure, figure, settings) for figure in drawn}
    evidence, answers = gather(claims, selection.claims, drawings, settings)

    pages = {claim: page for page in reversed(selection.pages) for claim in page.claims}
    found: dict[Claim, results.ClaimResult] = {}
    for claim in claims:
        page = pages.get(claim, selection.pages[0])
        lemmas = {lemma.id: found[lemma].verdict for lemma in claim.lemmas}
        replay = _replay(claim, page, settings)
        found[claim] = summarise(claim, evidence[claim], lemmas, page.theorem.id, replay)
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
        theorems=[_theorem(page, selection, answers) for page in selection.pages],
        claims=[found[claim] for claim in selection.claims],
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
