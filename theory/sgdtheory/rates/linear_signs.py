"""Signs that follow from linear hypotheses, by Fourier–Motzkin elimination and the rule of signs.

An expansion compares exponents hundreds of times, and a call to z3 costs a hundred times more.
"""

from fractions import Fraction
from functools import lru_cache, reduce
from typing import NamedTuple, TypeAlias

import sympy as sp

Form: TypeAlias = dict[sp.Expr, Fraction]
"""Coefficients by symbol. The constant term is that of 1."""
Row: TypeAlias = tuple[Form, bool]
"""A form that is at least zero, and whether it is strictly positive."""

MAX_ROWS = 200
_VALUE = sp.Dummy("value")


class Signs(NamedTuple):
    """Every sign that an expression takes is ``possible``. If ``exact``, it takes each of them."""

    possible: frozenset[int]
    exact: bool = False


ANY = frozenset({-1, 0, 1})


@lru_cache(maxsize=50_000)
def evident_signs(expression: sp.Expr, given: tuple[sp.Basic, ...]) -> Signs | None:
    """The signs of linear forms and of what is built from them. None if it may be undefined."""
    linear = _linear_signs(expression, given)
    if expression.is_Atom or (linear and (linear.exact or len(linear.possible) == 1)):
        return linear
    built = _signs_from_parts(expression, given)
    if linear and built:
        return Signs(linear.possible & built)
    return Signs(built) if built else linear


def _signs_from_parts(node: sp.Expr, given: tuple[sp.Basic, ...]) -> frozenset[int] | None:
    if isinstance(node, sp.zeta):
        order, shift = (*node.args, sp.S.One)[:2]
        margins = (evident_signs(each, given) for each in (order - 1, shift))
        return frozenset({1}) if all(x and x.possible == {1} for x in margins) else None
    if not isinstance(node, sp.Add | sp.Mul | sp.Pow | sp.exp):
        return None
    found = [evident_signs(part, given) for part in node.args]
    parts = [each.possible for each in found if each]
    if len(parts) < len(found):
        return None
    if node.is_Mul:
        return reduce(lambda xs, ys: frozenset(x * y for x in xs for y in ys), parts)
    if node.is_Add:
        sides = frozenset().union(*parts) - {0}
        return ANY if len(sides) > 1 else sides | frozenset({0}).intersection(*parts)
    if isinstance(node, sp.exp) or parts[0] == {1}:
        return frozenset({1})
    if node.exp.is_Integer and (node.exp > 0 or 0 not in parts[0]):
        return frozenset(sign if node.exp % 2 else abs(sign) for sign in parts[0])
    return None


def _linear_signs(expression: sp.Expr, given: tuple[sp.Basic, ...]) -> Signs | None:
    """A product of symbols counts as one more unknown, and other hypotheses are left out."""
    if (form := _form(expression)) is None:
        return None
    rows, unknowns, exact = _system(frozenset(form) - {sp.S.One}, given)
    rows = rows + [({**_scaled(form, side), _VALUE: Fraction(-side)}, False) for side in (1, -1)]
    for name in unknowns:
        rows = _eliminated(rows, name)
        if len(rows) > MAX_ROWS:
            return Signs(ANY)
    sides = {side: [*rows, ({_VALUE: Fraction(side)}, True)] for side in (1, -1)}
    sides[0] = [*rows, *(({_VALUE: Fraction(side)}, False) for side in (1, -1))]
    return Signs(frozenset(side for side, system in sides.items() if _is_feasible(system)), exact)


@lru_cache(maxsize=5000)
def _system(
    wanted: frozenset[sp.Expr], given: tuple[sp.Basic, ...]
) -> tuple[list[Row], list[sp.Expr], bool]:
    """The rows linked to some unknowns, all their unknowns, and whether they leave nothing out."""
    every, names = [row for each in given for row in _rows(each) or ()], set(wanted)
    for _ in every:
        names = names.union(*(row for row, _ in every if names & row.keys())) - {sp.S.One}
    unknowns = list(sp.ordered(names))
    rows = [row for row in every if names & row[0].keys()]
    rows += [({x: Fraction(1)}, True) for x in unknowns if x.is_Symbol and x.is_positive]
    plain = all(x.is_Symbol and not x.is_integer for x in unknowns)
    others = (each for each in given if _rows(each) is None or not _is_linear(each))
    return rows, unknowns, plain and not any(each.free_symbols & names for each in others)


def _is_linear(condition: sp.Basic) -> bool:
    return all(key.is_Atom for form, _ in _rows(condition) or () for key in form)


def _form(expression: sp.Expr) -> Form | None:
    parts = expression.as_coefficients_dict().items()
    if all((key == 1 or _is_monomial(key)) and value.is_Rational for key, value in parts):
        return {key: Fraction(value.p, value.q) for key, value in parts}
    return None


def _is_monomial(term: sp.Expr) -> bool:
    return all(factor.is_Symbol and not factor.is_Matrix for factor in sp.Mul.make_args(term))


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


def _eliminated(rows: list[Row], name: sp.Expr) -> list[Row]:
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
