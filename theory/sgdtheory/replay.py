"""Conditions at a point, where terms of sequences may have values as symbols do."""

import sympy as sp
from sympy.core.function import AppliedUndef

from sgdtheory import balls
from sgdtheory.domains import Exists
from sgdtheory.hypotheses import ForAll, Setting
from sgdtheory.linear.notation import Term
from sgdtheory.symbols import Point


def holds_at(condition: sp.Basic, point: Point) -> bool | None:
    """The truth of a condition at a point; False where it is undefined."""
    try:
        return balls.holds(condition, point)
    except balls.Undefined:
        return False


def is_consistent(point: Point) -> bool:
    """Values are of their symbols' types, and terms of a sequence that coincide are equal."""
    seen: dict[sp.Basic, sp.Basic] = {}
    for name, value in point.items():
        if isinstance(name, AppliedUndef):
            indices = [index.xreplace(point) for index in name.args]
            if not all(index.is_Rational for index in indices):
                return False
            if seen.setdefault(name.func(*indices), value) != value:
                return False
    return all(_fits(name, value) for name, value in point.items())


def _fits(name: sp.Basic, value: sp.Basic) -> bool:
    kinds = ("integer", "positive", "nonnegative", "negative")
    return all(getattr(value, f"is_{kind}") for kind in kinds if name.assumptions0.get(kind))


def sequence_terms(condition: sp.Basic) -> set[sp.Basic]:
    return set(condition.atoms(AppliedUndef))


def can_replay(condition: sp.Basic) -> bool:
    return not condition.has(Setting, ForAll, sp.MatrixSymbol, Term, sp.ZeroMatrix, Exists)
