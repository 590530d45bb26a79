"""Draws panels. Series differ in dash and marker as well as in colour."""

import io
from collections.abc import Sequence
from itertools import cycle
from pathlib import Path
from typing import Any

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, NullFormatter

from sgdcheck.errors import BadInput
from sgdcheck.files import mark, publish
from sgdcheck.plots import Panel

# Okabe and Ito's palette.
_COLOURS = ["#0072B2", "#D55E00", "#009E73", "#CC79A7", "#000000", "#E69F00", "#56B4E9"]
_DASHES = ["-", "--", "-.", ":", (0, (7, 2, 1, 2, 1, 2)), (0, (9, 4))]
_MARKERS = "os^Dv<>"
_STYLE: dict[Any, Any] = {
    "svg.fonttype": "none",
    "svg.hashsalt": "sgdcheck",
    "font.size": 9,
    "axes.spines.top": False,
    "axes.spines.right": False,
}
_NO_DATE = {".svg": {"Date": None}, ".pdf": {"CreationDate": None}, ".png": {}}


def picture(panels: Sequence[Panel], name: str) -> bytes:
    """The contents of the file ``name``, in the format of its ending."""
    ending = Path(name).suffix.lower()
    if ending not in _NO_DATE:
        raise BadInput(f"{name}: a figure's name must end in .png, .svg or .pdf")
    columns = len(panels) if len(panels) <= 3 else 2 if len(panels) == 4 else 3
    rows = -(-len(panels) // columns)
    with matplotlib.rc_context(_STYLE):
        size = (6.4 if columns == 1 else 10, 4.2 * rows)
        figure = Figure(figsize=size, layout="constrained")
        for number, panel in enumerate(panels, start=1):
            _draw_panel(figure.add_subplot(rows, columns, number), panel.in_floats(), columns)
        contents = io.BytesIO()
        metadata = {"Creator": mark(name), **_NO_DATE[ending]}
        figure.savefig(contents, format=ending[1:], dpi=150, metadata=metadata)
    return contents.getvalue()


def draw(panels: Sequence[Panel], path: Path) -> None:
    publish(path.parent, {path.name: picture(panels, path.name)})


def _draw_panel(axes: Axes, panel: Panel, columns: int) -> None:
    # The nth set of points takes the colour of the nth line, which is usually its own curve.
    lines = zip(cycle(_COLOURS), cycle(_DASHES))
    points = zip(cycle(_COLOURS), cycle(_MARKERS))
    for series in panel.series:
        look: dict[str, Any]
        if series.style == "line":
            look = dict(zip(("color", "linestyle"), next(lines), strict=True))
        else:
            look = dict(zip(("color", "marker"), next(points), strict=True))
            look |= {"linestyle": "", "markersize": 4, "markerfacecolor": "none"}
        axes.errorbar(series.x, series.y, series.error, label=_literal(series.label), **look)
    axes.set(xlabel=_literal(panel.x_label), ylabel=_literal(panel.y_label))
    axes.set(xscale="log" if panel.log_x else "linear", yscale="log" if panel.log_y else "linear")
    for axis, logarithmic in ((axes.xaxis, panel.log_x), (axes.yaxis, panel.log_y)):
        low, high = axis.get_view_interval()
        if logarithmic and high < 30 * low:
            axis.set_major_locator(LogLocator(subs=(1, 2, 5)))
            axis.set_major_formatter("{x:g}")
            axis.set_minor_formatter(NullFormatter())
    axes.set_title(_literal(panel.title), fontsize=10)
    if panel.equal_axes:
        axes.set_aspect("equal", adjustable="datalim")
    axes.grid(alpha=0.2)
    # Below the axes, where it can hide no data.
    axes.legend(
        loc="upper center",
        bbox_to_anchor=(0.5, -0.2),
        ncols=1 if columns == 3 else 2,
        fontsize=8,
        frameon=False,
        handlelength=3,
    )


def _literal(text: str) -> str:
    return text.replace("$", r"\$")
