"""Every file of the report. The HTML page is made from the same Markdown as the others."""

import json
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from sgdcheck import explanation
from sgdcheck.files import mark, publish
from sgdcheck.report import markup
from sgdcheck.report.drawing import picture
from sgdcheck.report.outline import Outline
from sgdcheck.results import Reading, Results
from sgdcheck.settings import Settings
from sgdcheck.terminal import plain
from sgdcheck.verdicts import Verdict
from sgdcheck.workers import call_in_workers

FRONT_FILES = ("README.md", "results.json", "index.html")

# Fill, and a sign for readers who cannot tell the fills apart.
_LOOKS = {
    Verdict.PROVED: ("#0072B2", "✓"),
    Verdict.CITED: ("#6B6B6B", "§"),
    Verdict.SUPPORTED: ("#00805D", "≈"),
    Verdict.UNDECIDED: ("#946200", "?"),
    Verdict.CONTRADICTED: ("#A8497E", "≠"),
    Verdict.REFUTED: ("#B84D00", "✗"),
    Verdict.ERROR: ("#000000", "!"),
}


def write_report(results: Results, folder: Path, jobs: int | None = None) -> None:
    files = _pictures(results, Settings(jobs=jobs)) | _texts(results)
    publish(folder, files, outdated=["theorems/*.md", "figures/*.svg"])


def _pictures(results: Results, settings: Settings) -> dict[str, bytes]:
    figures = (figure for theorem in results.theorems for figure in theorem.figures)
    panels = {f"figures/{figure.id}.svg": figure.panels for figure in figures if figure.panels}
    tasks = [partial(picture, each, name) for name, each in panels.items()]
    return dict(
        zip(panels, call_in_workers(tasks, settings.workers, settings.seconds), strict=True)
    )


def _texts(results: Results) -> dict[str, bytes]:
    """The contents of each file, by its path. The front files come last, after what they link."""
    outline = Outline(results)
    texts: dict[str, str] = {}
    for chapter in outline.chapters:
        page, graph = f"theorems/{chapter.theorem.id}.md", f"figures/{chapter.theorem.id}.steps.svg"
        texts[page] = _markdown(outline, root="../")("theorem.md", chapter=chapter, mark=mark(page))
        texts[graph] = _xml("steps.svg", claims=chapter.claims, mark=mark(graph))
    stored = {"about": mark("results.json"), **results.model_dump(mode="json")}
    texts["results.json"] = json.dumps(stored, indent=1, ensure_ascii=False) + "\n"
    texts["README.md"] = _markdown(outline, root="")("overview.md", mark=mark("README.md"))
    section = _markdown(outline, root=None)
    texts["index.html"] = _xml(
        "index.html",
        outline=outline,
        mark=mark("index.html"),
        section=lambda template, **values: markup.to_html(section(template, mark="", **values)),
    )
    return {name: text.encode() for name, text in texts.items()}


def _environment(**options: Any) -> Environment:
    return Environment(
        loader=PackageLoader("sgdcheck.report"),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        **options,
    )


def _common_values(readings: list[Reading]) -> dict[str, str]:
    first, *others = (reading.at for reading in readings)
    same = (item for item in first.items() if all(item in other.items() for other in others))
    return dict(same) if others else {}


_XML = _environment(autoescape=True)
_XML.filters["plain"] = plain
_MARKDOWN = _environment(finalize=markup.escaped)
_MARKDOWN.filters |= {
    "verbatim": markup.Verbatim,
    "code": markup.code,
    "math": markup.inline_math,
    "display": markup.display_math,
    "tally": explanation.tally,
    "assignments": explanation.assignments,
    "common_values": _common_values,
    "without": lambda point, common: {name: point[name] for name in point if name not in common},
    "resolution": explanation.resolution_text,
    "mutant_summary": explanation.mutant_summary,
}


def _xml(template: str, **values: Any) -> str:
    return _XML.get_template(f"{template}.jinja").render(looks=_LOOKS, **values)


def _markdown(outline: Outline, root: str | None) -> Callable[..., str]:
    """Renders templates for a file at ``root``, or for the single HTML page if that is None."""

    def address(theorem: str, anchor: str = "") -> str:
        if root is None:
            return f"#{anchor or f'theorem-{theorem}'}"
        return f"{root}theorems/{theorem}.md" + (anchor and f"#{anchor}")

    def link(claim_id: str) -> markup.Verbatim:
        claim, name = outline.by_id.get(claim_id), markup.code(claim_id)
        return markup.Verbatim(f"[{name}]({address(claim.theorem, claim.id)})") if claim else name

    def render(template: str, **values: Any) -> str:
        return _MARKDOWN.get_template(f"{template}.jinja").render(**values)

    return partial(
        render,
        outline=outline,
        root=root or "",
        one_page=root is None,
        link=link,
        address=lambda theorem: markup.Verbatim(address(theorem)),
    )
