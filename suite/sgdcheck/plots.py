"""Figures as data, so that the report can be drawn again from results.json alone."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from sgdcheck.ids import require_id


@dataclass(frozen=True)
class Series:
    """A curve or a set of points, with optional error bars. Keep it to about 200 points."""

    label: str
    x: Sequence[float]
    y: Sequence[float]
    style: Literal["line", "points"] = "line"
    error: Sequence[float] | None = None

    def in_floats(self) -> "Series":
        """Its finite points, as floats of the six digits that a drawing can use."""
        columns = [self.x, self.y] if self.error is None else [self.x, self.y, self.error]
        rows = [[float(f"{float(each):.6g}") for each in row] for row in zip(*columns, strict=True)]
        kept = [row for row in rows if all(map(math.isfinite, row))]
        x, y, *error = ([row[n] for row in kept] for n in range(len(columns)))
        return replace(self, x=x, y=y, error=error[0] if error else None)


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

    def in_floats(self) -> "Panel":
        return replace(self, series=[each.in_floats() for each in self.series])


@dataclass(frozen=True, eq=False)
class Figure:
    """A figure on a theorem's page. ``panels`` may name ``seed`` and ``effort``."""

    id: str
    caption: str
    panels: Callable[..., Sequence[Panel]]

    def __post_init__(self) -> None:
        require_id(self.id)
