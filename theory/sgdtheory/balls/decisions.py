"""Questions about an expression at a point, asked again at higher precision until answered."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import Any

import sympy as sp
from flint import arb, ctx, fmpq

from sgdtheory.balls.evaluation import Scope
from sgdtheory.balls.numbers import Undefined, as_rational, is_known, sign_of, to_sympy
from sgdtheory.proofs import NoMethod

PRECISIONS = (64, 256, 2048, 8192)
NOWHERE: Mapping[sp.Basic, Any] = MappingProxyType({})


def enclose(expression: sp.Expr, point: Mapping[sp.Basic, Any] = NOWHERE, bits: int = 128) -> arb:
    """A ball that holds the value, at every point of the balls among the values of ``point``.

    A finite ball also certifies that the expression is defined there. Raises ``Undefined`` if it
    certainly is not, and ``NoMethod`` if a part of it cannot be evaluated.
    """
    for precision in _ladder(point, bits):
        with ctx.workprec(precision):
            value = arb(_scope(point).value(sp.sympify(expression, strict=True)))
        if is_known(value):
            break
    return value


def rational_value(
    expression: sp.Expr, point: Mapping[sp.Basic, Any] = NOWHERE
) -> sp.Rational | None:
    """The exact value, where rational arithmetic reaches it."""
    with ctx.workprec(PRECISIONS[1]):
        value = as_rational(_scope(point).value(expression))
    return None if value is None else to_sympy(value)


def sign(expression: sp.Expr, point: Mapping[sp.Basic, Any] = NOWHERE) -> int | None:
    """-1, 0 or 1, or None if undecided. Raises ``Undefined`` if there is certainly no value."""
    node = sp.sympify(expression, strict=True)
    return _decide(lambda scope: sign_of(scope.value(node)), point)


def holds(condition: sp.Basic, point: Mapping[sp.Basic, Any] = NOWHERE) -> bool | None:
    """The truth of comparisons joined by And, Or and Not. Raises ``Undefined`` as ``sign`` does."""
    node = sp.sympify(condition, strict=True)
    return _decide(lambda scope: scope.truth(node), point)


def _decide(question: Any, point: Mapping[sp.Basic, Any]) -> Any:
    for precision in _ladder(point, PRECISIONS[0]):
        try:
            with ctx.workprec(precision):
                answer = question(_scope(point))
        except Undefined:
            raise
        except NoMethod:
            return None
        if answer is not None:
            return answer
    return None


def _ladder(point: Mapping[sp.Basic, Any], bits: int) -> list[int]:
    """More precision does not narrow a ball that was given."""
    if any(isinstance(value, arb) and not value.is_exact() for value in point.values()):
        return [bits]
    return [bits, *(precision for precision in PRECISIONS if precision > bits)]


def _scope(point: Mapping[sp.Basic, Any]) -> Scope:
    return Scope(
        {
            name: value if isinstance(value, arb | fmpq) else sp.sympify(value, strict=True)
            for name, value in point.items()
        }
    )
