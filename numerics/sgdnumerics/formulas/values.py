"""The value of a formula, with an error bar."""

import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np
import sympy as sp
from mpmath import mp

from sgdnumerics.estimates import Estimate, NotMeasurable, Value
from sgdnumerics.formulas.arithmetic import inexact, whole
from sgdnumerics.formulas.interpreter import Interpreter, Scope, Workspace

PRECISIONS = (160, 640, 2560)
RELATIVE_ERROR = 2.0**-100
MOST_OPERATIONS = 400_000


class Formula:
    """A formula to evaluate at several points, which share its partial sums and one budget."""

    def __init__(self, expression: sp.Basic, operations: float = MOST_OPERATIONS) -> None:
        self.expression = without_names(expression)
        self.workspace = Workspace(operations)
        self._runs = Interpreter(self.workspace), Interpreter(self.workspace, shaken=True)

    def at(self, scope: Scope) -> tuple[Any, Any]:
        """The value and its error, at a precision raised for as long as that helps."""
        best = None
        for bits in PRECISIONS:
            try:
                with mp.workprec(bits), _undefined_as_unmeasurable():
                    value, error = self._once(scope)
            except NotMeasurable as failure:
                if best is not None:
                    break
                # Only a failure of the arithmetic may be the fault of the precision.
                if bits == PRECISIONS[-1] or not isinstance(failure.__cause__, ArithmeticError):
                    raise
                continue
            stalled = best is not None and error > best[1] / 1000
            best = value, error
            if stalled or error <= RELATIVE_ERROR * abs(value) or self._is_costly(value, error):
                break
        assert best is not None
        return best

    def _is_costly(self, value: Any, error: Any) -> bool:
        """More bits do not improve a quadrature."""
        return bool(self.workspace.approximations) and error < 1e-9 * abs(value)

    def _once(self, scope: Scope) -> tuple[Any, Any]:
        plain = self._runs[0].value(self.expression, scope)
        if whole(plain) is not None and abs(plain) < 2**mp.prec:
            return inexact(plain), abs(inexact(self._runs[1].value(self.expression, scope) - plain))
        plain = inexact(plain)
        if mp.isnan(plain):
            raise NotMeasurable("the formula is undefined")
        if mp.isinf(plain):
            return plain, mp.zero
        shaken = inexact(self._runs[1].value(self.expression, scope))
        error = 4 * abs(shaken - plain) + mp.ldexp(abs(plain), 24 - mp.prec)
        if abs(mp.im(plain)) > error:
            raise NotMeasurable("the formula is not real")
        return mp.re(plain), error


def without_names(expression: Any) -> sp.Basic:
    named = sp.sympify(expression, strict=True)
    return named.replace(lambda node: type(node).__name__ == "Named", lambda node: node.args[1])


@contextmanager
def _undefined_as_unmeasurable() -> Iterator[None]:
    try:
        yield
    except (ArithmeticError, ValueError, TypeError, mp.NoConvergence) as failure:
        reason = str(failure) or "division by zero"
        raise NotMeasurable(f"the formula cannot be evaluated: {reason}") from failure


def evaluate(expression: Any) -> Estimate:
    """A scalar, or an explicit matrix, with no free symbols. Divergence gives an infinite value."""
    method = "multiprecision evaluation"
    if isinstance(expression, sp.MatrixBase):
        entries = np.array([Formula(entry).at({}) for entry in expression], dtype=object)
        values, errors = (part.reshape(expression.shape) for part in entries.T)
        return Estimate(values, errors, method)
    formula = Formula(expression)
    value, error = formula.at({})
    return Estimate(value, error, "quadrature" if formula.workspace.approximations else method)


def sequence(expression: Any, index: sp.Symbol, horizons: Sequence[int]) -> list[Value]:
    """The values at each horizon, as mpf. Sums, products and recursions are run through once."""
    formula, run = without_names(expression), Interpreter(Workspace(math.inf))
    with mp.workprec(PRECISIONS[0]), _undefined_as_unmeasurable():
        return [inexact(run.value(formula, {index: int(horizon)})) for horizon in horizons]
