"""Walks a SymPy tree with numbers for its symbols, at the current precision."""

import math
import operator
import random
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any, TypeAlias

import sympy as sp
from mpmath import mp

from sgdnumerics.estimates import Estimate, NotMeasurable
from sgdnumerics.formulas import arithmetic, calculus
from sgdnumerics.formulas.arithmetic import EXACT, inexact, whole
from sgdnumerics.formulas.shape import free_symbols, is_smooth

Scope: TypeAlias = Mapping[sp.Symbol, Any]

SHAKE_BITS = 24
_RELATIONS = {"==": "eq", "!=": "ne", "<": "lt", "<=": "le", ">": "gt", ">=": "ge"}


@dataclass
class Workspace:
    """What the runs of one measurement share: a budget of operations, and the costly results."""

    operations: float
    longest_direct_sum: float = 5000
    approximations: dict[Any, Estimate] = field(default_factory=dict)


class Interpreter:
    """A ``shaken`` run disturbs each inexact result by more than its error.

    Its distance from a plain run then shows the effect of all errors on the whole formula. Two
    precisions alone would not: both can lose the same small term.
    """

    def __init__(self, workspace: Workspace, shaken: bool = False) -> None:
        self.workspace, self.shaken = workspace, shaken
        self._random = random.Random(0)
        self._constants: dict[Any, Any] = {}
        self._tables: dict[Any, list[Any]] = {}

    def value(self, node: sp.Basic, scope: Scope) -> Any:
        if node.is_Symbol:
            if node not in scope:
                raise NotMeasurable(f"{node} has no value")
            return scope[node]
        if node.is_Rational:
            return int(node.p) if node.q == 1 else Fraction(int(node.p), int(node.q))
        if free_symbols(node):
            return self._compute(node, scope)
        if (node, mp.prec) not in self._constants:
            self._constants[node, mp.prec] = self._compute(node, {})
        return self._constants[node, mp.prec]

    def _compute(self, node: sp.Basic, scope: Scope) -> Any:
        self.workspace.operations -= 1 + mp.prec // 1024 * 8
        if self.workspace.operations < 0:
            raise NotMeasurable("the formula takes too many operations to evaluate")
        result = getattr(self, f"_{type(node).__name__.lower()}", self._function)(node, scope)
        if self.shaken and type(result) not in EXACT:
            return result + result * mp.ldexp(self._disturbance(), SHAKE_BITS - mp.prec)
        return result

    def _disturbance(self) -> float:
        size = self._random.random() * 6 - 3
        return size + math.copysign(1, size)

    def _arguments(self, node: sp.Basic, scope: Scope) -> list[Any]:
        values = [self.value(argument, scope) for argument in node.args]
        if not all(type(value) in EXACT or mp.isfinite(value) for value in values):
            raise NotMeasurable("a part of the formula is infinite")
        return values

    def _add(self, node: sp.Add, scope: Scope) -> Any:
        return arithmetic.add([self.value(term, scope) for term in node.args])

    def _mul(self, node: sp.Mul, scope: Scope) -> Any:
        return arithmetic.multiply([self.value(factor, scope) for factor in node.args])

    def _pow(self, node: sp.Pow, scope: Scope) -> Any:
        return arithmetic.power(*self._arguments(node, scope))

    def _function(self, node: sp.Basic, scope: Scope) -> Any:
        name = type(node).__name__
        if name in arithmetic.CONSTANTS:
            return +arithmetic.CONSTANTS[name]
        if isinstance(node, sp.Float | sp.CRootOf):
            return mp.mpf(node.evalf(mp.dps + 5)._mpf_)
        if name not in arithmetic.FUNCTIONS:
            raise NotMeasurable(f"{name} has no numerical value")
        arguments = [inexact(argument) for argument in self._arguments(node, scope)]
        if name not in arithmetic.ANY_SIZE:
            arithmetic.require_moderate(*arguments)
        result = arithmetic.FUNCTIONS[name](*arguments)
        if not mp.isfinite(result) or (type(result) is mp.mpc and not node.has(sp.I)):
            raise NotMeasurable(f"{name} is undefined at {mp.nstr(arguments[0])}")
        return result

    def _abs(self, node: sp.Abs, scope: Scope) -> Any:
        return abs(self.value(node.args[0], scope))

    def _max(self, node: sp.Max, scope: Scope) -> Any:
        return max(self._arguments(node, scope), key=inexact)

    def _min(self, node: sp.Min, scope: Scope) -> Any:
        return min(self._arguments(node, scope), key=inexact)

    def _floor(self, node: sp.floor, scope: Scope) -> int:
        """Next to a whole number, rounding cannot be trusted, and only an exact value will do."""
        (number,) = self._arguments(node, scope)
        if type(number) in EXACT:
            return math.floor(number)
        arithmetic.require_moderate(number)
        if abs(number - mp.nint(number)) > mp.ldexp(1 + abs(number), 2 * SHAKE_BITS - mp.prec):
            return int(mp.floor(number))
        exact = calculus.with_values(node.args[0], scope)
        if not exact.is_Rational:
            raise ArithmeticError("a value is too close to a whole number to round")
        return int(exact.p // exact.q)

    def _ceiling(self, node: sp.ceiling, scope: Scope) -> int:
        return -self._floor(sp.floor(-node.args[0], evaluate=False), scope)

    def _mod(self, node: sp.Mod, scope: Scope) -> Any:
        number, modulus = node.args
        return self.value(number - modulus * sp.floor(number / modulus, evaluate=False), scope)

    def _sign(self, node: sp.sign, scope: Scope) -> int:
        return int(mp.sign(inexact(self.value(node.args[0], scope))))

    def _piecewise(self, node: sp.Piecewise, scope: Scope) -> Any:
        for branch, condition in node.args:
            if self._holds(condition, scope):
                return self.value(branch, scope)
        raise NotMeasurable("no branch of the formula applies")

    def _holds(self, condition: sp.Basic, scope: Scope) -> bool:
        if condition.is_Relational:
            difference = inexact(self.value(condition.lhs - condition.rhs, scope))
            return bool(getattr(operator, _RELATIONS[condition.rel_op])(difference, 0))
        return bool(condition.func(*(self._holds(part, scope) for part in condition.args)))

    def _sum(self, node: sp.Sum | sp.Product, scope: Scope) -> Any:
        term, (variable, *ends) = _peeled(node)
        first, last = (self._index(end, scope) for end in ends)
        if last < first - 1:
            raise NotMeasurable("a range runs backwards")
        endless = math.inf in (-first, last)
        if endless or (last - first > self.workspace.longest_direct_sum and is_smooth(term)):
            method = calculus.long_sum if isinstance(node, sp.Sum) else calculus.long_product
            return self._approximate(method, node, scope)
        # Grow the table at the end that the innermost enclosing variable moves.
        movers = [name for name in scope if any(end.has(name) for end in ends)]
        downwards = bool(movers) and ends[0].has(movers[-1])
        anchor, stride = (last, -1) if downwards else (first, 1)
        combine, empty = (operator.add, 0) if isinstance(node, sp.Sum) else (operator.mul, 1)

        def extend(count: int, total: Any) -> Any:
            value = self.value(term, {**scope, variable: anchor + stride * (count - 1)})
            return combine(total, inexact(value))

        key = (node.func, term, variable, anchor, stride, _values(term, scope, variable))
        return self._tabulated(key, empty, extend, last - first + 1)

    _product = _sum

    def _recursion(self, node: sp.Expr, scope: Scope) -> Any:
        step, first, initial, at = node.args
        start, (index, previous) = self._index(first, scope), step.variables
        count = self._index(at, scope) - start
        if count < 0:
            raise NotMeasurable("a recursion is read before its first term")

        def extend(count: int, last: Any) -> Any:
            return inexact(self.value(step.expr, {**scope, index: start + count, previous: last}))

        key = (step, start, initial, _values(step, scope), _values(initial, scope))
        return self._tabulated(key, self.value(initial, scope), extend, count)

    def _tabulated(self, key: Any, start: Any, extend: Callable[..., Any], count: int) -> Any:
        table = self._tables.setdefault((key, mp.prec), [start])
        if count - len(table) > self.workspace.operations:
            raise NotMeasurable("the formula has too many terms to evaluate")
        while len(table) <= count:
            self.workspace.operations -= 1
            table.append(extend(len(table), table[-1]))
        return table[count]

    def _index(self, end: sp.Expr, scope: Scope) -> Any:
        if end in (sp.oo, -sp.oo):
            return float(end)
        index = whole(self.value(end, scope))
        if index is None:
            raise NotMeasurable(f"the end {end} of a range is not a whole number")
        return index

    def _integral(self, node: sp.Integral, scope: Scope) -> Any:
        return self._approximate(calculus.integral, node, scope)

    def _approximate(self, method: Callable[..., Estimate], node: sp.Expr, scope: Scope) -> Any:
        known, key = self.workspace.approximations, (node, _values(node, scope))
        if key not in known:
            body, (variable, *ends) = _peeled(node)
            outer = {name: value for name, value in scope.items() if name != variable}
            known[key] = method(
                Interpreter(self.workspace).value,
                calculus.with_values(body, outer),
                variable,
                *(calculus.with_values(end, scope) for end in ends),
            )
        estimate = known[key]
        return estimate.value + (self._disturbance() * estimate.error if self.shaken else 0)

    def _subs(self, node: sp.Subs, scope: Scope) -> Any:
        values = [self.value(each, scope) for each in node.point]
        return self.value(node.expr, {**scope, **dict(zip(node.variables, values, strict=True))})

    def _derivative(self, node: sp.Derivative, scope: Scope) -> Any:
        *inner, (variable, order) = node.variable_count
        body = sp.Derivative(node.expr, *inner) if inner else node.expr
        return calculus.derivative(
            lambda x: inexact(self.value(body, {**scope, variable: x})),
            self.value(variable, scope),
            self._index(order, scope),
        )


def _peeled(node: sp.Expr) -> tuple[sp.Expr, sp.Tuple]:
    """The outermost range of a sum, product or integral, and what it runs over."""
    *inner, outer = node.limits
    if len(outer) != 3:
        raise NotMeasurable("an integral needs both its ends")
    return (node.func(node.function, *inner) if inner else node.function), outer


def _values(node: sp.Basic, scope: Scope, bound: sp.Symbol | None = None) -> tuple[Any, ...]:
    return tuple(scope.get(name) for name in free_symbols(node) if name != bound)
