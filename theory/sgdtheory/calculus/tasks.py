"""What the search is asked, and how a tactic answers."""

from dataclasses import dataclass, replace

import sympy as sp

from sgdtheory.conditions import relation
from sgdtheory.region import Region


@dataclass(frozen=True)
class Task:
    """Show that ``gap``, which is defined on the region, is at least zero (above, if strict)."""

    gap: sp.Expr
    strict: bool
    region: Region
    shaped: bool = False
    """The gap was arranged to be differentiated, and is not to be rearranged."""
    piece: bool = False
    """The region was cut from a larger one, and is not to be cut again."""

    @property
    def condition(self) -> sp.Rel:
        return relation(self.gap, ">" if self.strict else ">=")

    @property
    def symbols(self) -> list[sp.Symbol]:
        return sorted(self.gap.free_symbols, key=str)

    def showing(self, gap: sp.Expr, strict: bool, region: Region | None = None) -> "Task":
        return Task(gap, strict, region or self.region, piece=self.piece)

    def where(self, *conditions: sp.Basic) -> "Task":
        return replace(self, region=self.region.where(*conditions))


@dataclass(frozen=True)
class Plan:
    """A task follows from ``needs`` for this ``reason``."""

    reason: str
    needs: tuple[Task, ...] = ()
    depth: int = 1
    """How much deeper the search counts the needs: 0 for a mere rearrangement."""
