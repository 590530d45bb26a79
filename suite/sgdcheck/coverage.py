"""Sets a paper's displays beside the claims that name them. It runs no check."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from sgdcheck.catalogue import Selection
from sgdcheck.claims import Cited, Claim, Role
from sgdcheck.displays import Paper


@dataclass(frozen=True)
class Covered:
    file: str
    line: int
    anchor: str
    latex: str
    status: Literal["checked", "cited", "definition", "none"]
    claims: list[str]


@dataclass(frozen=True)
class Coverage:
    """``unmatched`` holds the anchors that claims give and the paper lacks."""

    displays: list[Covered]
    unmatched: list[str]


def coverage(paper: Paper, selection: Selection) -> Coverage:
    users: dict[int | None, list[Claim | None]] = defaultdict(list)
    unmatched = []
    for anchor, claim in _anchors(paper, selection):
        users[paper.find(anchor)].append(claim)
        unmatched += [anchor] * (paper.find(anchor) is None)
    displays = [
        Covered(
            str(display.file),
            display.line,
            paper.anchor(position),
            display.latex,
            _status(users[position]),
            list(dict.fromkeys(claim.id for claim in users[position] if claim)),
        )
        for position, display in enumerate(paper.displays)
    ]
    return Coverage(displays, list(dict.fromkeys(unmatched)))


def _anchors(paper: Paper, selection: Selection) -> Iterator[tuple[str, Claim | None]]:
    """Each anchor with its claim, or with None for a definition."""
    by_paper: dict[tuple[str, bool], list[tuple[str, Claim | None]]] = defaultdict(list)
    for page in selection.pages:
        anchors = by_paper[page.paper, page.file is None]
        anchors += [(anchor, None) for anchor in page.theorem.definitions]
        for claim in page.claims:
            if claim.source and claim.role is Role.STEP and claim in selection.claims:
                anchors += [(anchor, claim) for anchor in claim.source.displays]
    for (_, built_in), anchors in by_paper.items():
        # Papers share labels such as eq:main by chance, so a built-in one must match on the whole.
        found = sum(paper.find(anchor) is not None for anchor, _ in anchors)
        if not built_in or 2 * found > len(anchors):
            yield from anchors


def _status(users: list[Claim | None]) -> Literal["checked", "cited", "definition", "none"]:
    claims = [claim for claim in users if claim]
    if not claims:
        return "definition" if users else "none"
    return "cited" if all(isinstance(claim.proof, Cited) for claim in claims) else "checked"
