"""Finds claims, in the built-in papers and in users' files, and selects among them."""

import difflib
import pkgutil
import runpy
import sys
import traceback
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import redirect_stdout
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from importlib import import_module
from pathlib import Path
from typing import Any

from sgdcheck import papers
from sgdcheck.claims import Claim, Theorem
from sgdcheck.errors import BadInput
from sgdcheck.plots import Figure


@dataclass(eq=False)
class Page:
    """A theorem with its steps and figures, in the order of their declaration."""

    theorem: Theorem
    paper: str
    file: Path | None = None
    claims: list[Claim] = field(default_factory=list)
    figures: list[Figure] = field(default_factory=list)


@dataclass(frozen=True)
class Selection:
    """The chosen claims, and the pages that they stand on."""

    pages: Sequence[Page]
    claims: Sequence[Claim]


def select(words: Sequence[str] = ()) -> Selection:
    """Choose by ids, globs of ids and ``.py`` files. Beside files, ids choose within them."""
    files = dict.fromkeys(Path(word) for word in words if word.lower().endswith(".py"))
    patterns = [word for word in words if Path(word) not in files]
    pages = [_file_page(file) for file in files] or _built_in_pages(patterns)
    return choose(pages, patterns)


def choose(pages: Sequence[Page], patterns: Sequence[str] = ()) -> Selection:
    """Choose among the claims of these pages. An id also chooses its parts."""
    claims = list(dict.fromkeys(claim for page in pages for claim in page.claims))
    _refuse_shared_ids("claims", with_lemmas(claims))
    _refuse_shared_ids("figures", [figure for page in pages for figure in page.figures])
    _refuse_shared_ids("theorems", [page.theorem for page in pages])
    for pattern in patterns:
        if not any(_matches(claim, pattern) for claim in claims):
            near = difflib.get_close_matches(pattern, [claim.id for claim in claims], n=3)
            advice = f"did you mean {', '.join(near)}?" if near else "see `sgdcheck list`"
            raise BadInput(f"no claim matches {pattern!r}; {advice}")
    chosen = [each for each in claims if any(_matches(each, p) for p in patterns or ["*"])]
    return Selection([page for page in pages if set(page.claims) & set(chosen)], chosen)


def with_lemmas(claims: Iterable[Claim]) -> list[Claim]:
    """These claims and all that they rest on, each after its own lemmas."""
    ordered: dict[Claim, None] = {}

    def visit(claim: Claim) -> None:
        if claim not in ordered:
            for lemma in claim.lemmas:
                visit(lemma)
            ordered[claim] = None

    for claim in claims:
        visit(claim)
    return list(ordered)


def _matches(claim: Claim, pattern: str) -> bool:
    return fnmatchcase(claim.id, pattern) or fnmatchcase(claim.id, f"{pattern}.*")


def _refuse_shared_ids(kind: str, things: Iterable[Claim | Figure | Theorem]) -> None:
    seen: dict[str, object] = {}
    for thing in things:
        if seen.setdefault(thing.id.lower(), thing) is not thing:
            raise BadInput(f"two {kind} have the id {thing.id}")


def _built_in_pages(patterns: Sequence[str]) -> list[Page]:
    names = [module.name for module in pkgutil.iter_modules(papers.__path__) if module.ispkg]
    # Ids begin with their paper's name, so most selections need only one paper imported.
    named = {pattern.partition(".")[0] for pattern in patterns}
    pages: dict[Theorem, Page] = {}
    for name in sorted(named if named and named <= set(names) else names):
        paper = import_module(f"{papers.__name__}.{name}")
        for section in paper.SECTIONS:
            namespace = vars(import_module(f"{paper.__name__}.{section}"))
            theorem = namespace["THEOREM"]
            _fill(pages.setdefault(theorem, Page(theorem, paper.TITLE)), namespace)
    return list(pages.values())


def _file_page(file: Path) -> Page:
    if not file.is_file():
        raise BadInput(f"{file}: no such file")
    # As when Python runs a script, the file can import the modules beside it.
    sys.path.append(str(file.resolve().parent))
    try:
        with redirect_stdout(sys.stderr):
            namespace = runpy.run_path(str(file))
    except (Exception, SystemExit) as problem:
        frames = traceback.extract_tb(problem.__traceback__)
        lines = [f", line {frame.lineno}" for frame in frames if frame.filename == str(file)]
        place = f"{file}{lines[-1] if lines else ''}"
        raise BadInput(f"{place}: {type(problem).__name__}: {problem}") from problem
    page = page_of(namespace, file)
    if not page.claims:
        raise BadInput(f"{file} declares no Claim at its top level")
    return page


def page_of(namespace: Mapping[str, Any], file: Path) -> Page:
    """The page that a user's module declares."""
    theorem = namespace.get("THEOREM")
    if not isinstance(theorem, Theorem):
        name = "".join(each if each.isascii() and each.isalnum() else "-" for each in file.stem)
        theorem = Theorem(f"claims-{name[:80]}", f"The claims of {file.name}")
    page = Page(theorem, file.name, file)
    _fill(page, namespace)
    return page


def _fill(page: Page, namespace: Mapping[str, Any]) -> None:
    for value in _declared(namespace.values()):
        if isinstance(value, Claim) and value not in page.claims:
            page.claims.append(value)
        elif isinstance(value, Figure) and value not in page.figures:
            page.figures.append(value)


def _declared(values: Iterable[Any]) -> Iterator[Any]:
    for value in values:
        if isinstance(value, dict):
            yield from value.values()
        else:
            yield from value if isinstance(value, list | tuple) else [value]
