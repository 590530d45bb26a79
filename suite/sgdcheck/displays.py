"""The displayed formulas of a LaTeX file, and the anchors by which claims name them."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from pylatexenc import latexwalker as tex

from sgdcheck.errors import BadInput
from sgdcheck.files import read_text

LARGEST_FILE = 2_000_000
DEEPEST_INPUT = 10

_ENVIRONMENTS = {
    *("equation", "displaymath", "align", "alignat", "flalign", "gather", "multline"),
    *("eqnarray", "dmath", "IEEEeqnarray"),
}
_DEFINITIONS = {"newcommand", "renewcommand", "providecommand", "newenvironment"}


@dataclass(frozen=True)
class Display:
    file: Path
    line: int
    latex: str


@dataclass
class Paper:
    """``labels`` holds each label's display by position; one between two displays is a half."""

    displays: list[Display] = field(default_factory=list)
    labels: dict[str, float] = field(default_factory=dict)

    def find(self, anchor: str) -> int | None:
        """The position of the display that ``label``, ``label+2`` or ``label-1`` names."""
        relative = re.fullmatch(r"(.+)([+-]\d+)", anchor)
        label, distance = (
            (anchor, 0)
            if anchor in self.labels or not relative
            else (relative[1], int(relative[2]))
        )
        if label not in self.labels:
            return None
        position = self.labels[label] + distance
        if position % 1 and distance:
            position -= 0.5 if distance > 0 else -0.5
        return int(position) if position in range(len(self.displays)) else None

    def anchor(self, position: int) -> str:
        """A name for a display, from the last label that is not after it, or else the next."""
        if not self.labels:
            return ""
        before = [label for label, place in self.labels.items() if place <= position]
        label = before[-1] if before else next(iter(self.labels))
        gap = position - self.labels[label]
        return f"{label}{int(gap + (0.5 if gap > 0 else -0.5)):+d}" if gap else label


def read_paper(path: Path) -> Paper:
    paper = Paper()
    _read(path, paper, path.parent, depth=0)
    return paper


def _read(path: Path, paper: Paper, folder: Path, depth: int) -> None:
    if depth > DEEPEST_INPUT:
        raise BadInput(f"{path}: files are input more than {DEEPEST_INPUT} deep")
    walker = tex.LatexWalker(read_text(path, LARGEST_FILE))
    try:
        nodes = list(_descend(walker.get_latex_nodes()[0]))
    except RecursionError as problem:
        raise BadInput(f"{path}: groups are nested too deeply") from problem
    display_end = 0
    for node in nodes:
        inside = node.pos < display_end
        if _is_display(node) and not inside:
            line, _ = walker.pos_to_lineno_colno(node.pos)
            paper.displays.append(Display(path, line, node.latex_verbatim()))
            display_end = node.pos + node.len
        elif label := _argument(node, {"label"}):
            paper.labels.setdefault(label, len(paper.displays) - (1 if inside else 0.5))
        elif name := _argument(node, {"input", "include"}):
            _read(folder / (name if Path(name).suffix else f"{name}.tex"), paper, folder, depth + 1)


def _descend(nodes: Iterable[Any]) -> Iterator[Any]:
    for node in filter(None, nodes):
        name = getattr(node, "macroname", None) or getattr(node, "environmentname", None)
        if name not in _DEFINITIONS and name != "comment":
            yield node
            yield from _descend(_arguments(node))
            yield from _descend(getattr(node, "nodelist", None) or ())


def _arguments(node: Any) -> list[Any]:
    return getattr(getattr(node, "nodeargd", None), "argnlist", None) or []


def _is_display(node: Any) -> bool:
    environment = getattr(node, "environmentname", "").rstrip("*")
    return environment in _ENVIRONMENTS or getattr(node, "displaytype", None) == "display"


def _argument(node: Any, macros: set[str]) -> str:
    given = getattr(node, "macroname", None) in macros and list(filter(None, _arguments(node)))
    return given[-1].latex_verbatim().strip("{} \n") if given else ""
