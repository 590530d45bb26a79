"""SymPy expressions as terms, and SymPy conditions as formulas.

A term has the value of its expression wherever that is defined; `sgdtheory.domains` says where.
"""

from collections.abc import Callable
from contextlib import suppress
from fractions import Fraction
from math import prod
from typing import Any

import sympy as sp
from sympy.core.relational import Relational

from sgdtheory import balls
from sgdtheory.domains import Exists, domain
from sgdtheory.notation import Mean, Norm
from sgdtheory.proofs import NoMethod
from sgdtheory.smt import angles, powers
from sgdtheory.smt.store import Store
from sgdtheory.smt.terms import FALSE, TRUE, Formula, Term, all_of, any_of, negation, when

_CONNECTIVES: dict[type, Callable[..., Formula]] = {
    sp.And: all_of,
    sp.Or: any_of,
    sp.Not: negation,
    sp.Implies: when,
}
_REWRITES = {
    sp.tan: lambda x: sp.sin(x) / sp.cos(x),
    sp.cot: lambda x: sp.cos(x) / sp.sin(x),
    sp.sec: lambda x: 1 / sp.cos(x),
    sp.csc: lambda x: 1 / sp.sin(x),
    sp.sinh: lambda x: (sp.exp(x) - sp.exp(-x)) / 2,
    sp.cosh: lambda x: (sp.exp(x) + sp.exp(-x)) / 2,
    sp.tanh: lambda x: sp.sinh(x) / sp.cosh(x),
    sp.coth: lambda x: sp.cosh(x) / sp.sinh(x),
    sp.sech: lambda x: 1 / sp.cosh(x),
    sp.csch: lambda x: 1 / sp.sinh(x),
    sp.asinh: lambda x: sp.log(x + sp.sqrt(x**2 + 1)),
    sp.acosh: lambda x: sp.log(x + sp.sqrt(x**2 - 1)),
    sp.atanh: lambda x: (sp.log(1 + x) - sp.log(1 - x)) / 2,
    sp.acos: lambda x: sp.pi / 2 - sp.asin(x),
    sp.erfc: lambda x: 1 - sp.erf(x),
    sp.factorial: lambda x: sp.gamma(x + 1),
}
_NOT_REAL = (sp.I, sp.oo, -sp.oo, sp.zoo, sp.nan)
_CONSTANT_BITS = 64


class Encoding(Store):
    """A store that reads SymPy. ``term`` and ``formula`` raise NoMethod on what is not real."""

    def __init__(self, splits: bool = True) -> None:
        super().__init__(splits)
        self.read: dict[sp.Basic, Term] = {}

    def assume(self, condition: sp.Basic) -> None:
        """Learn a condition, and that its sides are defined. Ignore what cannot be read."""
        needs = domain(condition) if isinstance(condition, Relational) else ()
        if any(need.has(sp.false) for need in needs):
            return  # A side may be infinite or complex.
        for part in (*needs, condition):
            with suppress(NoMethod):
                self.learn([self.formula(part)])

    def formula(self, condition: sp.Basic) -> Formula:
        if condition in (sp.true, sp.false):
            return TRUE if condition else FALSE
        if isinstance(condition, Relational):
            return self._comparison(condition)
        if isinstance(condition, Exists):
            return self.letter((Exists, canonical_binders(condition.args[0]))) > 0
        if not isinstance(condition, sp.And | sp.Or | sp.Not | sp.Implies):
            raise NoMethod(f"{condition} is not a condition on real numbers")
        parts = [self.formula(part) for part in condition.args]
        return _CONNECTIVES[condition.func](*parts)

    def _comparison(self, relation: Relational) -> Formula:
        gap = self.term(relation.lhs) - self.term(relation.rhs)
        if self.is_whole(gap):
            self.learn([any_of(gap <= -1, gap.equals(0), gap >= 1)])
        if gap.number is None and self.vanishes(gap):
            gap = Term.of(0)
        gap = self.essential(gap)
        if relation.rel_op in ("==", "!="):
            return gap.equals(0) if relation.rel_op == "==" else any_of(gap < 0, gap > 0)
        return (gap if ">" in relation.rel_op else -gap).signed(relation.rel_op.replace("<", ">"))

    def term(self, expression: sp.Basic) -> Term:
        if expression not in self.read:
            self.read[expression] = self._translate(expression)
            if not (expression.is_Rational or expression.is_Add or expression.is_Mul):
                self._enclose_constant(expression)
        return self.read[expression]

    def expression(self, term: Term) -> sp.Expr:
        """A term written in SymPy again: the normal form of what it was read from."""
        keys = list(self.letters)

        def polynomial(part: Any) -> sp.Expr:
            return sp.Add(*(monomial(*each) for each in part.terms()))

        def monomial(powers: tuple[int, ...], coefficient: Any) -> sp.Expr:
            factors = (self._meaning(keys[i]) ** int(n) for i, n in enumerate(powers) if n)
            return sp.Mul(sp.Rational(int(coefficient.p), int(coefficient.q)), *factors)

        return polynomial(term.top) / polynomial(term.bottom)

    def _meaning(self, key: Any) -> sp.Expr:
        if key in self.applications:
            return key[0](*map(self.expression, self.applications[key].arguments))
        name = str(self.letters[key])
        return next(node for node, term in self.read.items() if str(term) == name)

    def _translate(self, node: sp.Basic) -> Term:
        if not isinstance(node, sp.Expr) or node.is_Matrix or node.is_Float or node in _NOT_REAL:
            raise NoMethod(f"{node} is not an exact real number")
        if node.is_Rational:
            return Term.of(Fraction(node.p, node.q))
        if node.is_Symbol:
            return self._symbol(node)
        if node.is_Add:
            return sum(map(self.term, node.args), Term.of(0))
        if node.is_Mul:
            return prod(map(self.term, node.args), start=Term.of(1))
        if node is sp.E or isinstance(node, sp.exp):
            parts = sp.Add.make_args(sp.expand_mul(node.as_base_exp()[1], deep=False))
            return powers.exponential(self, *map(self.term, parts))
        if node.is_Pow:
            return powers.power(self, self.term(node.base), self.term(node.exp))
        if isinstance(node, sp.Abs | sp.sign | sp.Min | sp.Max | sp.Piecewise):
            return self._branches(node)
        if isinstance(node, sp.Function) and not any(part.is_Matrix for part in node.args):
            return self._function(node)
        return self._opaque(node)

    def _symbol(self, symbol: sp.Symbol) -> Term:
        x = self.letter(symbol, whole=bool(symbol.is_integer))
        self.symbols.add(str(x))
        for name, fact in (("positive", x > 0), ("nonnegative", x >= 0), ("negative", x < 0)):
            if symbol.assumptions0.get(name):
                self.learn([fact])
        if symbol.is_integer:
            self.learn([any_of(x <= -1, x.equals(0), x >= 1)])
        return x

    def _function(self, node: sp.Function) -> Term:
        if node.func in _REWRITES:
            return self.term(_REWRITES[node.func](*node.args))
        arguments = [self.term(argument) for argument in node.args]
        x = arguments[0]
        if node.func is sp.log:
            return powers.logarithm(self, x)
        if node.func in (sp.floor, sp.ceiling):
            side = 1 if node.func is sp.floor else -1
            floor = self.apply(sp.floor, side * x, whole=True)
            self.learn([floor <= side * x, side * x < floor + 1], x.finite)
            return side * floor
        if node.func in (sp.cos, sp.sin):
            return angles.angle(self, x, self.term(sp.pi))[node.func is sp.sin]
        if node.func is sp.binomial:
            n, k = node.args
            if all(self.proves(self.term(part) > -1) for part in (n, k, n - k)):
                return self.term(sp.gamma(n + 1) / sp.gamma(k + 1) / sp.gamma(n - k + 1))
        value = self.apply(node.func, *arguments)
        if node.func is sp.atan:
            self.learn([2 * value < self.term(sp.pi), -2 * value < self.term(sp.pi)])
        return value

    def _branches(self, node: sp.Expr) -> Term:
        """The first branch whose condition holds."""
        if isinstance(node, sp.Piecewise):
            cases = [(self.term(value), self.formula(test)) for value, test in node.args]
        elif isinstance(node, sp.Abs):
            x = self.term(node.args[0])
            cases = [(x, x >= 0), (-x, x <= 0)]
        elif isinstance(node, sp.sign):
            x = self.term(node.args[0])
            cases = [(Term.of(1), x > 0), (Term.of(-1), x < 0), (Term.of(0), x.equals(0))]
        else:
            side = 1 if isinstance(node, sp.Max) else -1
            options = [self.term(argument) for argument in node.args]
            cases = [(x, all_of(*(side * (x - y) >= 0 for y in options))) for x in options]
        for value, test in cases[:1] if isinstance(node, sp.Piecewise) else cases:
            if self.proves(test):
                return value
        result = self.letter(str(cases), whole=all(self.is_whole(value) for value, _ in cases))
        earlier = FALSE
        for value, test in cases:
            self.learn([result.equals(value)], all_of(test, negation(earlier), value.finite))
            earlier = any_of(earlier, test)
        return result

    def _opaque(self, node: sp.Expr) -> Term:
        if node.has(sp.I):
            raise NoMethod(f"{node} may not be real")
        value = self.letter(canonical_binders(node))
        if _is_nonnegative(node):
            self.learn([value >= 0])
        return value

    def _enclose_constant(self, node: sp.Expr) -> None:
        closed = isinstance(node, sp.NumberSymbol | sp.Function | sp.Pow) and node.is_number
        if not closed or node.has(sp.Sum, sp.Product, sp.Integral):
            return
        if node.is_Pow and node.base.is_Rational and node.exp.is_Rational and node.exp.q <= 3:
            return
        try:
            ball = balls.enclose(node, bits=_CONSTANT_BITS)
        except (NoMethod, balls.Undefined):
            return
        if ball.is_finite() and 2.0**-200 < abs(ball) < 2.0**200:
            low, high = (end.man_exp() for end in (ball.lower(), ball.upper()))
            value = self.read[node]
            self.learn([value >= _dyadic(*low), value <= _dyadic(*high)], value.finite)


def _dyadic(mantissa: int, exponent: int) -> Fraction:
    return int(mantissa) * Fraction(2) ** int(exponent)


def canonical_binders(node: sp.Expr) -> sp.Expr:
    """The same expression for sums that differ only in the name of their variable."""
    if not isinstance(node, sp.Sum | sp.Product | sp.Integral) or len(node.limits) > 1:
        return node
    variable, *ends = node.limits[0]
    if not ends or node.function.has(sp.Sum, sp.Product, sp.Integral):
        return node
    bound = sp.Symbol("bound variable", **variable.assumptions0)
    return node.func(node.function.subs(variable, bound), (bound, *ends))


def _is_nonnegative(node: sp.Expr) -> bool:
    if isinstance(node, Mean):
        return _is_nonnegative(node.args[0])
    if node.is_Add or node.is_Mul:
        return all(map(_is_nonnegative, node.args))
    if node.is_Pow:
        return bool(node.exp.is_even) or _is_nonnegative(node.base)
    return isinstance(node, Norm | sp.Abs) or bool(node.is_Rational and node >= 0)
