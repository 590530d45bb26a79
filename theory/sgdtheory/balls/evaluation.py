"""The walk over an expression tree. Nothing is substituted, so 0/0 is seen and not simplified."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from typing import TypeAlias

import sympy as sp
from flint import arb, ctx, fmpq, fmpz_poly

from sgdtheory.balls.functions import CONSTANTS, DEFINITIONS, FUNCTIONS
from sgdtheory.balls.numbers import (
    UNKNOWN,
    Foreign,
    Number,
    Undefined,
    as_integer,
    bounded,
    is_integer,
    is_known,
    power,
    sign_of,
)
from sgdtheory.balls.quadrature import integrate
from sgdtheory.balls.series import accumulate
from sgdtheory.balls.zeros import vanishes
from sgdtheory.notation import Named, Recursion, unfold
from sgdtheory.proofs import NoMethod

Values: TypeAlias = Mapping[sp.Basic, sp.Basic | Number]

MOST_STEPS = 200_000
"""The terms, factors and steps that one evaluation may take, over all its loops."""

_SIGNS = {"==": {0}, "!=": {-1, 1}, "<": {-1}, "<=": {-1, 0}, ">": {1}, ">=": {0, 1}}


@dataclass
class Budget:
    steps: int = MOST_STEPS

    def spend(self, steps: int) -> None:
        self.steps -= steps
        if self.steps < 0:
            raise NoMethod(f"the evaluation takes more than {MOST_STEPS} steps")


@dataclass(frozen=True)
class Scope:
    """Evaluates expressions at one point, at Arb's working precision."""

    point: Values
    budget: Budget = field(default_factory=Budget)

    def at(self, values: Values) -> "Scope":
        return Scope({**self.point, **values}, self.budget)

    def value(self, node: sp.Basic) -> Number:
        if node in self.point:
            given = self.point[node]
            return Scope({}, self.budget).value(given) if isinstance(given, sp.Basic) else given
        if node.is_Rational:
            return fmpq(node.p, node.q)
        value = _RULES.get(type(node), _function)(node, self)
        return value if is_known(value) else UNKNOWN  # 0 times an infinite ball would be 0.

    def snapped(self, node: sp.Basic, value: Number) -> Number:
        """The node's value, or exactly 0 if its ball holds 0 and it is shown to vanish."""
        undecided = is_known(value) and sign_of(value) is None
        return fmpq(0) if undecided and vanishes(node, self.point) else value

    def whole(self, node: sp.Basic) -> int:
        value = as_integer(self.value(node))
        if value is None:
            raise NoMethod(f"the index {node} is not known to be an integer of moderate size")
        return value

    def truth(self, condition: sp.Basic) -> bool | None:
        if condition in (sp.true, sp.false):
            return bool(condition)
        if isinstance(condition, sp.Not):
            inner = self.truth(condition.args[0])
            return None if inner is None else not inner
        if isinstance(condition, sp.And | sp.Or):
            decisive = isinstance(condition, sp.Or)
            parts = [self.truth(part) for part in condition.args]
            return decisive if decisive in parts else None if None in parts else not decisive
        if not isinstance(condition, sp.Rel):
            raise NoMethod(f"{type(condition).__name__} is not a comparison of numbers")
        gap = self._gap(*condition.args)
        if not is_known(gap):
            return None
        possible = {-1, 0, 1} - {
            side for side, absent in ((-1, gap >= 0), (0, gap != 0), (1, gap <= 0)) if absent
        }
        wanted = _SIGNS[condition.rel_op]
        return True if possible <= wanted else None if possible & wanted else False

    def _gap(self, left: sp.Expr, right: sp.Expr) -> Number:
        infinite = [{sp.oo: 1, -sp.oo: -1}.get(side, 0) for side in (left, right)]
        if any(infinite):
            finite = (side for side in (left, right) if side not in (sp.oo, -sp.oo))
            defined = all(is_known(self.value(side)) for side in finite)
            return fmpq(infinite[0] - infinite[1]) if defined else UNKNOWN
        if left == right:
            return fmpq(0) if is_known(self.value(left)) else UNKNOWN
        return self.snapped(_difference(left, right), self.value(left) - self.value(right))


def _difference(left: sp.Expr, right: sp.Expr) -> sp.Expr:
    return sp.Add(left, sp.Mul(-1, right, evaluate=False), evaluate=False)


def _add(node: sp.Add, scope: Scope) -> Number:
    total: Number = fmpq(0)
    for term in node.args:
        total += scope.value(term)
    return scope.snapped(node, bounded(total))


def _multiply(node: sp.Mul, scope: Scope) -> Number:
    total: Number = fmpq(1)
    for factor in node.args:
        total *= scope.value(factor)
    return fmpq(0) if total == 0 else bounded(total)


def _function(node: sp.Basic, scope: Scope) -> Number:
    if node in CONSTANTS:
        return CONSTANTS[node]()
    if node in (sp.nan, sp.zoo):
        raise Undefined("division by zero")
    if type(node) in DEFINITIONS:
        return scope.value(DEFINITIONS[type(node)](*node.args))
    if type(node) not in FUNCTIONS:
        if node.is_Atom:
            raise NoMethod(f"{node} has no value in ball arithmetic")
        raise Foreign(f"{type(node).__name__} has no value in ball arithmetic")
    arguments = [scope.value(argument) for argument in node.args]
    if not all(map(is_known, arguments)):
        return UNKNOWN
    value = FUNCTIONS[type(node)](*arguments)
    whole = as_integer(value)
    return scope.snapped(node, value) if whole is None else fmpq(whole)


def _rounded(node: sp.floor | sp.ceiling, scope: Scope) -> Number:
    value = scope.value(node.args[0])
    if isinstance(value, arb) and is_known(value) and is_integer(value) is None:
        nearest = as_integer((value.mid() + 0.5).floor())
        if nearest is not None and vanishes(_difference(node.args[0], nearest), scope.point):
            return fmpq(nearest)
    rounded = value.floor() if isinstance(node, sp.floor) else value.ceil()
    if not isinstance(rounded, arb):
        return fmpq(rounded)
    whole = as_integer(rounded)
    return rounded if whole is None else fmpq(whole)


def _piecewise(node: sp.Piecewise, scope: Scope) -> Number:
    for piece, condition in node.args:
        applies = scope.truth(condition)
        if applies is not False:
            return scope.value(piece) if applies else UNKNOWN
    raise Undefined("no case of the definition applies")


def _root(node: sp.CRootOf, scope: Scope) -> Number:
    polynomial = fmpz_poly([int(a) for a in reversed(node.poly.all_coeffs())])
    real = sorted(root.real for root, _ in polynomial.complex_roots() if root.imag == 0)
    if node.index >= len(real):
        raise Undefined("the root is not real")
    return real[node.index]


def _recursion(node: Recursion, scope: Scope) -> Number:
    step, first, initial, at = node.args
    index, previous = step.variables
    start, stop = scope.whole(first), scope.whole(at)
    if stop < start:
        raise Undefined("the recursion is read before its first index")
    scope.budget.spend(stop - start)
    value = scope.value(initial)
    for t in range(start + 1, stop + 1):
        value = scope.at({index: fmpq(t), previous: value}).value(step.expr)
    return value


def _sum(node: sp.Sum, scope: Scope) -> Number:
    """A series at exact parameters is remembered, since every mutant of a claim asks for it."""
    point = {name: value for name, value in scope.point.items() if node.has(name)}
    if node.has(sp.oo) and all(isinstance(value, sp.Rational) for value in point.values()):
        return _series(node, frozenset(point.items()), ctx.prec)
    return accumulate(node, scope)


@lru_cache(maxsize=256)
def _series(node: sp.Sum, point: frozenset[tuple[sp.Basic, sp.Basic]], precision: int) -> Number:
    return accumulate(node, Scope(dict(point)))


_unfolded = lru_cache(maxsize=1000)(unfold)


@lru_cache(maxsize=1000)
def _differentiated(function: sp.Expr, orders: sp.Tuple) -> sp.Expr:
    return function.diff(*orders)


def _derivative(node: sp.Derivative, scope: Scope) -> Number:
    function = _unfolded(node.expr)
    if not is_known(scope.value(function)):
        return UNKNOWN
    if function.has(sp.Integral, sp.oo, sp.Piecewise, sp.floor, sp.ceiling, sp.Min, sp.Max):
        raise NoMethod("the function is not known to be smooth")
    kinks = function.atoms(sp.Abs, sp.sign, sp.acot)
    if any(not sign_of(scope.value(kink.args[0])) for kink in kinks):
        return UNKNOWN
    formula = _differentiated(function, node.variable_count)
    if formula.has(sp.Derivative):
        raise NoMethod("the derivative has no formula")
    try:
        return scope.value(formula)
    except Undefined as reason:
        raise NoMethod("the formula for the derivative fails at this point") from reason


_RULES: dict[type, Callable[..., Number]] = {
    sp.Add: _add,
    sp.Mul: _multiply,
    sp.Pow: lambda node, scope: power(scope.value(node.base), scope.value(node.exp)),
    sp.floor: _rounded,
    sp.ceiling: _rounded,
    sp.Piecewise: _piecewise,
    sp.CRootOf: _root,
    sp.AlgebraicNumber: lambda node, scope: scope.value(node.as_expr()),
    sp.UnevaluatedExpr: lambda node, scope: scope.value(node.args[0]),
    sp.Sum: _sum,
    sp.Product: accumulate,
    sp.Integral: integrate,
    sp.Derivative: _derivative,
    Named: lambda node, scope: scope.value(node.definition),
    Recursion: _recursion,
}
