"""The signs of a linear form under linear hypotheses, by Fourier–Motzkin elimination.

An expansion compares exponents hundreds of times, and a call to z3 costs a hundred times more.
"""

from fractions import Fraction
from functools import lru_cache
from typing import TypeAlias

import sympy as sp

Form: TypeAlias = dict[sp.Expr, Fraction]
"""Coefficients by symbol. The constant term is that of 1."""
Row: TypeAlias = tuple[Form, bool]
"""A form that is at least zero, and whether it is strictly positive."""

MAX_ROWS = 200
_VALUE = sp.Dummy("value")


def linear_signs(expression: sp.Expr, given: tuple[sp.Basic, ...]) -> frozenset[int] | None:
    """None unless the expression and the hypotheses linked to it are linear, in real symbols."""
    form, names = _form(expression), set(expression.free_symbols)
    comparisons = [each for each in given if each.is_Relational or each.is_Function]
    for _ in comparisons:
        names = names.union(*(c.free_symbols for c in comparisons if c.free_symbols & names))
    groups = [_rows(each) for each in comparisons if each.free_symbols & names]
    if form is None or None in groups or any(x.is_integer or x.is_positive for x in names):
        return None
    rows = [row for group in groups for row in group or ()]
    rows += [({**_scaled(form, side), _VALUE: Fraction(-side)}, False) for side in (1, -1)]
    for name in sp.ordered(names):
        rows = _eliminated(rows, name)
        if len(rows) > MAX_ROWS:
            return None
    sides = {side: [*rows, ({_VALUE: Fraction(side)}, True)] for side in (1, -1)}
    sides[0] = [*rows, *(({_VALUE: Fraction(side)}, False) for side in (1, -1))]
    return frozenset(side for side, system in sides.items() if _is_feasible(system))


def _form(expression: sp.Expr) -> Form | None:
    parts = expression.as_coefficients_dict().items()
    if all((key.is_Symbol or key == 1) and value.is_Rational for key, value in parts):
        return {key: Fraction(value.p, value.q) for key, value in parts}
    return None


@lru_cache(maxsize=5000)
def _rows(condition: sp.Basic) -> list[Row] | None:
    if not condition.is_Relational or condition.rel_op == "!=" or condition.lhs.is_Matrix:
        return None
    if (form := _form(condition.lhs - condition.rhs)) is None:
        return None
    sides = {"=": (1, -1), ">": (1,), "<": (-1,)}[condition.rel_op[0]]
    return [(_scaled(form, side), "=" not in condition.rel_op) for side in sides]


def _scaled(form: Form, factor: Fraction | int) -> Form:
    return {key: value * factor for key, value in form.items()}


def _eliminated(rows: list[Row], name: sp.Symbol) -> list[Row]:
    kept = [row for row in rows if not row[0].get(name)]
    for lower, strict in (row for row in rows if row[0].get(name, 0) > 0):
        for upper, also_strict in (row for row in rows if row[0].get(name, 0) < 0):
            one, other = _scaled(lower, -upper[name]), _scaled(upper, lower[name])
            form = {key: one.get(key, Fraction(0)) + other.get(key, 0) for key in one | other}
            kept.append((form, strict or also_strict))
    return kept


def _is_feasible(rows: list[Row]) -> bool:
    constants = ((form.get(sp.S.One, 0), strict) for form, strict in _eliminated(rows, _VALUE))
    return all(value > 0 or (value == 0 and not strict) for value, strict in constants)
