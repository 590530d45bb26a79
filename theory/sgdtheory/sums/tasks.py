"""What an induction has to show: the sign of a gap, under a goal's hypotheses."""

from dataclasses import dataclass
from typing import TypeAlias

import sympy as sp

from sgdtheory.conditions import relation
from sgdtheory.domains import Exists
from sgdtheory.proofs import Goal, Step
from sgdtheory.region import Region
from sgdtheory.sums.normal_form import outermost
from sgdtheory.sums.ranges import Range

Steps: TypeAlias = tuple[Step, ...]


@dataclass(frozen=True)
class Task:
    """To show ``gap`` "==", ">=" or ">" zero under a goal's hypotheses, where it is defined."""

    gap: sp.Expr
    operator: str
    context: Goal
    nesting: int = 0

    @property
    def region(self) -> Region:
        """An infinite sum gets here only once it is known to converge."""
        series = [node for node in outermost(self.gap, (sp.Sum,)) if Range.of(node).last == sp.oo]
        return Region.of(self.context).knowing(*map(Exists, series))

    @property
    def condition(self) -> sp.Rel:
        return relation(self.gap, self.operator)

    def showing(self, gap: sp.Expr, operator: str, *conditions: sp.Basic) -> "Task":
        return Task(gap, operator, self.context.assuming(*conditions), self.nesting + 1)


def slope_in(expression: sp.Expr, term: sp.Expr) -> sp.Expr:
    """The derivative in a term. It holds that term again unless the dependence is linear."""
    others = {node: sp.Dummy(real=True) for node in (*outermost(expression), term)}
    slope = expression.xreplace(others).diff(others[term])
    return slope.xreplace({mask: node for node, mask in others.items()})
