"""Hypotheses that cannot be met together, and so would prove anything."""

from collections.abc import Iterable, Iterator
from contextlib import suppress

import sympy as sp
from sympy.core.relational import Relational

from sgdtheory.conditions import relation
from sgdtheory.hypotheses import ForAll, PositiveDefinite, PositiveSemidefinite
from sgdtheory.notation import unfold
from sgdtheory.proofs import NoMethod
from sgdtheory.region import Region
from sgdtheory.smt.instances import at_value


def are_contradictory(given: Iterable[sp.Basic]) -> bool:
    """True only if that is proved. Matrices and sequences are seen through a few consequences."""
    region = Region(given)
    if region.is_empty():
        return True
    with suppress(NoMethod):
        consequences = [*_traces(region), *_first_cases(region)]
        return bool(consequences) and region.where(*consequences).implies(sp.false)
    return False


def _traces(region: Region) -> Iterator[sp.Basic]:
    for fact in region.given:
        if isinstance(fact, PositiveDefinite | PositiveSemidefinite):
            trace = sp.Trace(unfold(fact.args[0])).doit()
            yield relation(trace, ">" if isinstance(fact, PositiveDefinite) else ">=")


def _first_cases(region: Region) -> Iterator[sp.Basic]:
    """Each universal hypothesis at an end of its range, which brings the others in there too."""
    for variable, scope, conclusion in (x.args for x in region.given if isinstance(x, ForAll)):
        sides = {side for comparison in scope.atoms(Relational) for side in comparison.args}
        ends = (x for x in sp.ordered(sides) if not (x.has(variable) or x.is_Matrix))
        values = (end + shift for end in ends for shift in (0, 1, -1))
        for value in (each for each in values if each.is_integer or not variable.is_integer):
            if region.implies(at_value(scope, variable, value)):
                yield at_value(conclusion, variable, value)
                break
