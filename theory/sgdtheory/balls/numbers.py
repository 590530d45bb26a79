"""Real numbers that stay exact rationals while they can, and become balls otherwise.

A finite ball certifies that the value is defined. A ball that is not finite says nothing.
"""

from typing import TypeAlias

import sympy as sp
from flint import arb, ctx, fmpq

from sgdtheory.proofs import NoMethod

Number: TypeAlias = fmpq | arb

UNKNOWN = arb("nan")


class Undefined(NoMethod):
    """The expression certainly has no real value: 0/0, log(-1), a divergent integral."""


class Foreign(NoMethod):
    """The expression has a part that ball arithmetic cannot evaluate at any point."""


def exact_bits() -> int:
    """The size up to which a rational is kept exact. It grows with the working precision."""
    return 4096 + 16 * ctx.prec


def bounded(value: Number) -> Number:
    """Round a rational that has grown too long to a ball."""
    if isinstance(value, fmpq) and value.height_bits() > exact_bits():
        return arb(value)
    return value


def as_rational(value: Number) -> fmpq | None:
    """The number as a rational of moderate size, if it is known exactly."""
    if isinstance(value, fmpq):
        return value
    if not (value.is_finite() and value.is_exact()):
        return None
    mantissa, exponent = value.man_exp()
    return mantissa * fmpq(2) ** int(exponent) if abs(exponent) <= exact_bits() else None


def as_integer(value: Number) -> int | None:
    """The number as an integer of moderate size, if it is known to be one."""
    rational = as_rational(value)
    return int(rational.p) if rational is not None and rational.q == 1 else None


def to_sympy(value: fmpq) -> sp.Rational:
    return sp.Rational(int(value.p), int(value.q))


def is_known(value: Number) -> bool:
    return isinstance(value, fmpq) or bool(value.is_finite())


def is_integer(value: Number) -> bool | None:
    if isinstance(value, fmpq):
        return bool(value.q == 1)
    if value.is_integer():
        return True
    return False if value.is_finite() and not value.contains_integer() else None


def sign_of(value: Number) -> int | None:
    """The sign, or None. Arb answers False both ways when it cannot tell."""
    if not is_known(value):
        return None
    if value > 0:
        return 1
    if value < 0:
        return -1
    return 0 if value == 0 else None


def power(base: Number, exponent: Number) -> Number:
    """The real power. A negative base needs an integer exponent, and 0^0 is 1."""
    if not (is_known(base) and is_known(exponent)):
        return UNKNOWN
    side = sign_of(base)
    if side == 0:
        if exponent < 0:
            raise Undefined("division by zero")
        return fmpq(1) if exponent == 0 else fmpq(0) if exponent > 0 else UNKNOWN
    whole = as_integer(exponent)
    if whole is not None:
        return _whole_power(base, whole)
    if side == -1 and is_integer(exponent) is False:
        raise Undefined("a negative number is raised to a power that is not an integer")
    if side != 1:
        touches_zero = base >= 0 and exponent > 0
        return arb(0).union(base.upper() ** arb(exponent)) if touches_zero else UNKNOWN
    if isinstance(base, fmpq) and isinstance(exponent, fmpq) and exponent.q < 2**16:
        degree = int(exponent.q)
        root = fmpq(base.p.root(degree), base.q.root(degree))
        if root**degree == base:
            return _whole_power(root, int(exponent.p))
    return fmpq(1) if base == 1 else arb(base) ** arb(exponent)


def _whole_power(base: Number, exponent: int) -> Number:
    if isinstance(base, fmpq):
        if abs(base) == 1:
            return base ** (exponent % 2)
        if base.height_bits() * abs(exponent) <= exact_bits():
            return base**exponent
    ball = arb(base)
    if exponent == 0:
        return fmpq(1)
    if ball.rad() * 64 <= abs(ball.mid()):
        return ball**exponent
    # Arb's own power is loose on a wide ball, and gives nan on one centred at zero.
    ends = (ball.lower() ** exponent).union(ball.upper() ** exponent)
    if 0 not in ball:
        return ends
    return ends.union(arb(0)) if exponent > 0 else UNKNOWN
