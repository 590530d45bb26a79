"""An inequality as one symbol runs to an end of its range, further than any point can be tried."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial

import sympy as sp

from sgdtheory.calculus.intervals import interval
from sgdtheory.conditions import map_sides
from sgdtheory.notation import substitute
from sgdtheory.proofs import Goal
from sgdtheory.rates.formulas import eventually
from sgdtheory.rates.regimes import REAL, WHOLE, Regime, explore
from sgdtheory.region import Region
from sgdtheory.statements import Comparison
from sgdtheory.symbols import Point
from sgdtheory.text import to_text
from sgdtheory.witnesses import admissible_points


@dataclass(frozen=True)
class Extreme:
    """Whether the statement holds once ``symbol`` is near ``end``; None if that is not known."""

    symbol: sp.Symbol
    end: sp.Expr
    others: Point
    holds: bool | None

    def __str__(self) -> str:
        fixed = ", ".join(f"{name} = {to_text(value)}" for name, value in self.others.items())
        return f"as {self.symbol} tends to {to_text(self.end)}" + (
            f" with {fixed}" if fixed else ""
        )


def extremes(goal: Goal) -> Iterator[Extreme]:
    """Each end that a symbol can approach from a plain point without breaking a hypothesis."""
    assert isinstance(goal.statement, Comparison)
    condition = goal.statement.as_condition()
    for base in admissible_points(goal, 1):
        for x in sp.ordered(condition.free_symbols):
            others = {name: value for name, value in base.items() if name != x}
            index = WHOLE if x.is_integer else REAL
            paths = {sp.oo: index, -sp.oo: -index}
            for bound in () if x.is_integer else interval(Region(goal.given), x).bounds:
                edge = substitute(bound.value, others)
                paths[edge] = edge - bound.side / index
            for end, path in paths.items():
                along = partial(_eventually, {**others, x: path}, index)
                if all(map(along, goal.given)):
                    yield Extreme(x, end, others, along(condition))


def _eventually(path: Point, index: sp.Symbol, condition: sp.Basic) -> bool | None:
    moved = map_sides(condition, lambda side: substitute(side, path))
    ((_, answer), *more) = explore(partial(eventually, moved), Regime(Region(), index))
    return answer if isinstance(answer, bool) and not more else None
