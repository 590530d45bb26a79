"""Instances of a universal hypothesis at the terms that occur."""

from collections.abc import Iterable, Iterator
from itertools import islice

import sympy as sp
from sympy.core.function import AppliedUndef
from sympy.core.relational import Relational
from sympy.logic.boolalg import BooleanFunction

from sgdtheory.conditions import map_sides
from sgdtheory.hypotheses import ForAll
from sgdtheory.notation import substitute

MAX_INSTANCES = 8


def instances(rule: ForAll, conditions: Iterable[sp.Basic]) -> Iterator[tuple[sp.Basic, sp.Basic]]:
    """The range and the conclusion, at each value that makes a term of the rule one that occurs."""
    variable, scope, conclusion = rule.args
    if variable.is_Matrix:
        return
    targets = [term for condition in conditions for term in _applications(condition)]
    values = dict.fromkeys(
        value
        for pattern in _triggers(conclusion, variable)
        for target in targets
        if pattern.func == target.func and len(pattern.args) == len(target.args)
        for value in _matches(variable, pattern, target)
    )
    for value in islice(values, MAX_INSTANCES):
        yield at_value(scope, variable, value), at_value(conclusion, variable, value)


def at_value(condition: sp.Basic, variable: sp.Symbol, value: sp.Expr) -> sp.Basic:
    """The condition with a value for a variable, wherever that is free, and nothing captured."""
    if isinstance(condition, ForAll):
        bound, *parts = condition.args
        if bound == variable:
            return condition
        if bound in value.free_symbols:
            fresh = sp.Dummy(bound.name, **bound.assumptions0)
            bound, parts = fresh, [at_value(part, bound, fresh) for part in parts]
        return ForAll(bound, *(at_value(part, variable, value) for part in parts))
    if isinstance(condition, BooleanFunction):
        return condition.func(*(at_value(part, variable, value) for part in condition.args))
    if isinstance(condition, Relational):
        return map_sides(condition, lambda side: substitute(side, {variable: value}))
    return substitute(condition, {variable: value})


def _triggers(conclusion: sp.Basic, variable: sp.Symbol) -> list[sp.Basic]:
    """A rule on sequences is taken where their terms occur, and not at each of its powers."""
    patterns = [each for each in _applications(conclusion) if each.has(variable)]
    return [each for each in patterns if isinstance(each, AppliedUndef)] or patterns


def _applications(node: sp.Basic) -> Iterator[sp.Basic]:
    if isinstance(node, sp.Function) or (node.is_Pow and not node.exp.is_Integer):
        yield node
    if not hasattr(node, "bound_symbols"):
        for part in node.args:
            yield from _applications(part)


def _matches(variable: sp.Symbol, pattern: sp.Basic, target: sp.Basic) -> Iterator[sp.Expr]:
    for shape, argument in zip(pattern.args, target.args, strict=True):
        if not isinstance(shape, sp.Expr) or shape.is_Matrix or not shape.has(variable):
            continue
        shift, moving = shape.as_independent(variable, as_Add=True)
        slope = moving / variable
        if slope.is_Rational:
            value = (argument - shift) / slope
            if all(getattr(value, f"is_{name}") for name in _kinds(variable)):
                yield value


def _kinds(variable: sp.Symbol) -> list[str]:
    return [
        name for name in ("integer", "positive", "nonnegative") if variable.assumptions0.get(name)
    ]
