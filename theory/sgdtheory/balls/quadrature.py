"""Definite integrals: Arb's quadrature where the integrand is tame, and tails where it is not."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import sympy as sp
from flint import acb, arb, ctx, fmpq

from sgdtheory.balls.holomorphic import Extension, extension
from sgdtheory.balls.numbers import UNKNOWN, Number, Undefined, as_rational, is_known, to_sympy
from sgdtheory.balls.tails import totals
from sgdtheory.balls.tails.expanding import Expander
from sgdtheory.balls.tails.expansions import Beyond, CutTooLow
from sgdtheory.balls.tails.monomials import ONE, power_log
from sgdtheory.notation import unfold
from sgdtheory.proofs import NoMethod
from sgdtheory.singularities import critical_factors, proposed_zeros

if TYPE_CHECKING:
    from sgdtheory.balls.evaluation import Scope

MOST_BITS = 256
"""Quadrature aims at half the working precision, and is not tried above this one."""

MOST_EVALUATIONS = 20_000
CUT_BITS = (4, 6, 8, 11, 14, 20, 32, 64, 128)


def integrate(node: sp.Integral, scope: "Scope") -> Number:
    if any(len(limit) != 3 for limit in node.limits):
        raise NoMethod("the integral has no limits")
    if ctx.prec > MOST_BITS:
        raise NoMethod(f"integrals are enclosed to {MOST_BITS // 2} bits at most")
    *inner, (variable, low, high) = node.limits
    formula = unfold(sp.Integral(node.function, *inner) if inner else node.function)
    if scope.truth(sp.Eq(low, high, evaluate=False)):
        return fmpq(0)
    rising = scope.truth(sp.Lt(low, high, evaluate=False))
    if rising is None:
        return UNKNOWN
    integrand = _Integrand(formula, variable, scope)
    return integrand.over(low, high) if rising else -integrand.over(high, low)


@dataclass(frozen=True)
class _Integrand:
    formula: sp.Expr
    variable: sp.Symbol
    scope: "Scope"

    @cached_property
    def holomorphic(self) -> Extension:
        return extension(self.formula, self.variable, self.scope)

    def at(self, x: arb) -> arb:
        return arb(self.scope.at({self.variable: x}).value(self.formula))

    def over(self, low: sp.Expr, high: sp.Expr) -> arb:
        """Every piece must converge on its own, so a principal value is no value."""
        total, obstacle = arb(0), None
        for left, right in itertools.pairwise([low, *self._breaks(low, high), high]):
            try:
                total += self._piece(left, right)
            except Undefined:
                raise
            except NoMethod as reason:
                obstacle = reason
        if obstacle:
            raise obstacle
        return total

    def _breaks(self, low: sp.Expr, high: sp.Expr) -> list[sp.Expr]:
        """Proposed singular points. One that is missed leaves a ball that is not finite."""
        exact = {}
        for name in self.formula.free_symbols - {self.variable}:
            rational = as_rational(self.scope.value(name))
            if rational is not None and rational.height_bits() < 200:
                exact[name] = to_sympy(rational)
        found = [
            zero
            for factor in critical_factors(self.formula, self.variable)
            for zero in proposed_zeros(factor.xreplace(exact), self.variable)
        ]
        inside = {}
        for zero in found:
            try:
                if self._before(low, zero) and self._before(zero, high):
                    inside[arb(self.scope.value(zero)).str(12, radius=False)] = zero
            except NoMethod:
                continue
        return sorted(inside.values(), key=lambda zero: arb(self.scope.value(zero)).mid())

    def _before(self, left: sp.Expr, right: sp.Expr) -> bool:
        return bool(self.scope.truth(sp.Lt(left, right, evaluate=False)))

    def _piece(self, left: sp.Expr, right: sp.Expr) -> arb:
        low, high = (None if e.is_infinite else arb(self.scope.value(e)) for e in (left, right))
        middle = _middle(low, high)
        # Undefined on a whole interval, and not just at a point, which would do no harm.
        self.at(middle + arb(0, 2.0**-24) * (1 if low is None or high is None else high - low))
        (start, head), (stop, tail) = self._end(left, middle, 1), self._end(right, middle, -1)
        return head + sum(map(self._quadrature, _stretches(start, stop))) + tail

    def _quadrature(self, ends: tuple[arb, arb]) -> arb:
        def function(z: acb, analytic: bool) -> acb:
            value = self.holomorphic(z)
            if analytic or value.is_finite():
                return value
            try:
                return acb(self.at(z.real))
            except NoMethod:
                return acb("nan")

        function(acb(ends[0]), True)  # An exception may not be raised from inside Arb.
        aim = arb(2) ** -(ctx.prec // 2 + 12)
        options = {"rel_tol": aim, "abs_tol": aim, "eval_limit": MOST_EVALUATIONS}
        return acb.integral(function, *ends, use_heap=True, **options).real

    def _end(self, end: sp.Expr, middle: arb, inward: int) -> tuple[arb, arb]:
        """Where quadrature starts, and the integral between there and the end."""
        if end.is_infinite:
            return self._tail(end, middle, inward)
        position = arb(self.scope.value(end))
        near = arb(0, 2.0**-40) * (middle - position)
        if self.holomorphic(acb(position + near, near)).is_finite():
            return position, arb(0)
        try:
            return self._tail(end, middle, inward)
        except Undefined:
            raise
        except NoMethod:
            if is_known(self.at(position + near)):
                return position, arb(0)
            raise

    def _tail(self, end: sp.Expr, middle: arb, inward: int) -> tuple[arb, arb]:
        best = None
        for bits in CUT_BITS:
            algebra = Beyond(2**bits, self.scope)
            if end.is_infinite:
                start = arb(-inward * algebra.cut)
                terms, stretch = [(power_log(1), sp.S(-inward))], ONE
            else:
                start = self.scope.value(end) + arb(inward) / algebra.cut
                anchor = Expander(algebra, {}).constant(end)
                terms, stretch = [(ONE, anchor), (power_log(-1), sp.S(inward))], power_log(-2)
            if not inward * (middle - start) > 0:
                continue
            try:
                f = Expander(algebra, {self.variable: algebra.collect(terms)}).expand(self.formula)
                value = totals.total(
                    algebra, algebra.scale(f, 1, stretch), totals.monomial_integral
                )
            except CutTooLow:
                continue
            except Undefined:
                raise Undefined(f"the integral diverges at {self.variable} = {end}") from None
            best = start, value
            oscillates = self.formula.has(sp.sin, sp.cos, sp.floor, sp.ceiling) and bits >= 11
            if value.rad() < arb(2) ** -(ctx.prec // 2) or (oscillates and value.rad() < 1):
                break
        if best is None:
            raise NoMethod(f"the integrand cannot be bounded near {self.variable} = {end}")
        return best


def _middle(left: arb | None, right: arb | None) -> arb:
    if left is None:
        return arb(0) if right is None else right - 1
    return left + 1 if right is None else (left + right) / 2


def _stretches(start: arb, stop: arb) -> Iterator[tuple[arb, arb]]:
    """Cut a long range at powers of 256, since bisection would spend its depth on getting there."""
    marks = [arb(256) ** n for n in range(1, 17)]
    inside = [x for x in (*(-x for x in reversed(marks)), *marks) if start < x < stop]
    return itertools.pairwise([start, *inside, stop])
