"""Splitting the parameters' region until each part has one answer."""

from dataclasses import dataclass
from functools import lru_cache

import sympy as sp

from sgdtheory.conditions import relation
from sgdtheory.integrals.problems import NoValue, Split
from sgdtheory.integrals.strategy import evaluate
from sgdtheory.notation import substitute, unfold
from sgdtheory.proofs import NoMethod, Step
from sgdtheory.region import Region
from sgdtheory.singularities import proposed_zeros

MOST_CASES = 60


@dataclass(frozen=True)
class Case:
    """The value on a region, or None where an integral diverges or is undefined."""

    region: Region
    value: sp.Expr | None
    steps: tuple[Step, ...]


def integrate(expression: sp.Expr, region: Region) -> list[Case]:
    """Evaluate the integrals in an expression, in cases that cover the region.

    Raises ``NoMethod`` if some case has no closed form that could be confirmed.
    """
    return list(_cases(unfold(expression), region))


@lru_cache(maxsize=512)
def _cases(expression: sp.Expr, whole: Region) -> tuple[Case, ...]:
    pending, found = [whole], []
    for region in pending:
        if len(pending) > MOST_CASES:
            raise NoMethod("the parameters fall into too many cases")
        try:
            found.append(Case(region, *evaluate(pinned(expression, region), region)))
        except NoValue as reason:
            found.append(Case(region, None, (Step(f"The side has no value: {reason}."),)))
        except Split as split:
            parts = (region.where(*conditions) for conditions in split.alternatives)
            pending += [part for part in parts if not part.implies(sp.false)]
    return tuple(found)


def pinned(expression: sp.Expr, region: Region) -> sp.Expr:
    """Substitute for each symbol that an equation of the region determines."""
    values: dict[sp.Basic, sp.Basic] = {}
    for equation in (each for each in region.given if isinstance(each, sp.Eq)):
        gap = (equation.lhs - equation.rhs).xreplace(values)
        for name in sorted(gap.free_symbols & expression.free_symbols, key=sp.default_sort_key):
            roots = (root for root in (sp.S.Zero, *proposed_zeros(gap, name)) if not root.has(sp.I))
            root = next((r for r in roots if region.implies(relation(name, "==", r))), None)
            if root is not None:
                values = {old: new.xreplace({name: root}) for old, new in values.items()}
                values[name], gap = root, gap.xreplace({name: root})
    for node in expression.atoms(sp.Pow, sp.log) if values else ():
        if node.xreplace(values).has(sp.zoo, sp.nan, sp.I):
            return expression  # SymPy would absorb the singularity, as in 1/zoo = 0.
    return substitute(expression, values)
