"""Figures as data, so that the report can be drawn again from results.json alone."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class Series:
    """A curve or a set of points, with optional error bars. Keep it to about 200 points."""

    label: str
    x: Sequence[float]
    y: Sequence[float]
    style: Literal["line", "points"] = "line"
    error: Sequence[float] | None = None


@dataclass(frozen=True)
class Panel:
    """One pair of axes. Labels are plain text."""

    x_label: str
    y_label: str
    series: Sequence[Series]
    title: str = ""
    log_x: bool = False
    log_y: bool = False
    equal_axes: bool = False


@dataclass(frozen=True, eq=False)
class Figure:
    """A figure on a theorem's page. ``panels`` may name ``seed`` and ``effort``, as a measure does."""

    id: str
    caption: str
    panels: Callable[..., Sequence[Panel]]
