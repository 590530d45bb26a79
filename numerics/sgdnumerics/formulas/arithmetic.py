"""Arithmetic that stays exact on small rationals and is multiprecision otherwise."""

import math
from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Any

from mpmath import mp

from sgdnumerics.estimates import NotMeasurable

EXACT = (int, Fraction)
MOST_EXACT_BITS = 8192
LARGEST_ARGUMENT_BITS = 2100
"""exp and its relatives take time in proportion to the length of their argument's whole part."""


def inexact(number: Any) -> Any:
    if type(number) is int:
        return mp.mpf(number)
    return mp.mpf(number.numerator) / number.denominator if type(number) is Fraction else number


def whole(number: Any) -> int | None:
    """The number as an int, if it is exactly one."""
    return number.numerator if type(number) in EXACT and number.denominator == 1 else None


def add(terms: Sequence[Any]) -> Any:
    exact = sum(term for term in terms if type(term) in EXACT)
    rest = [term for term in terms if type(term) not in EXACT]
    if not rest:
        return exact
    return sum(rest[1:], rest[0] + inexact(exact) if exact else rest[0])


def multiply(factors: Sequence[Any]) -> Any:
    exact = math.prod(factor for factor in factors if type(factor) in EXACT)
    rest = [factor for factor in factors if type(factor) not in EXACT]
    if not rest:
        return exact
    return math.prod(rest[1:], start=rest[0] if exact == 1 else rest[0] * inexact(exact))


def power(base: Any, exponent: Any) -> Any:
    count = whole(exponent)
    if count is not None and type(base) in EXACT:
        bits = max(abs(base.numerator), base.denominator).bit_length() - 1
        if bits * abs(count) <= MOST_EXACT_BITS:
            return Fraction(base) ** count
    base = inexact(base)
    if count is not None and abs(count) < 2**32:
        return base**count
    require_moderate(inexact(exponent))
    if type(base) is mp.mpf and base < 0:
        if count is None:
            raise NotMeasurable("a negative number is raised to a power that need not be whole")
        return (-1) ** (count % 2) * power(-base, exponent)
    if not base:
        return base ** inexact(exponent)
    return mp.exp(inexact(exponent) * mp.log(base))


def require_moderate(*arguments: Any) -> None:
    if any(argument and mp.mag(argument) > LARGEST_ARGUMENT_BITS for argument in arguments):
        raise OverflowError("an argument is too large")


def _harmonic(count: Any, order: Any = 1) -> Any:
    if order == 1:
        return mp.harmonic(count)
    return mp.zeta(order) - mp.zeta(order, count + 1)


def _binomial(top: Any, bottom: Any) -> Any:
    with mp.extraprec(max(0, mp.mag(top)) if top else 0):
        return mp.binomial(top, bottom)


_SLOWLY_GROWING = (
    "log atan acot asin acos asec acsc asinh acosh atanh acoth asech acsch atan2 re im"
)
_SAME_NAME = (
    "exp sin cos tan cot sec csc sinh cosh tanh coth sech csch sinc gamma loggamma factorial beta "
    "zeta erf erfc erfi digamma polylog besselj besseli arg"
)
ANY_SIZE = frozenset(_SLOWLY_GROWING.split())
FUNCTIONS: dict[str, Callable[..., Any]] = {
    **{name: getattr(mp, name) for name in f"{_SLOWLY_GROWING} {_SAME_NAME}".split()},
    "harmonic": _harmonic,
    "binomial": _binomial,
    "polygamma": lambda order, argument: mp.psi(int(order), argument),
    "conjugate": mp.conj,
    "RisingFactorial": mp.rf,
    "FallingFactorial": mp.ff,
    "LambertW": mp.lambertw,
    "lowergamma": lambda order, end: mp.gammainc(order, 0, end),
    "uppergamma": mp.gammainc,
    "Ei": mp.ei,
    "Si": mp.si,
    "Ci": mp.ci,
}
CONSTANTS = {
    "Pi": mp.pi,
    "Exp1": mp.e,
    "EulerGamma": mp.euler,
    "Catalan": mp.catalan,
    "GoldenRatio": mp.phi,
    "ImaginaryUnit": mp.j,
    "Infinity": mp.inf,
    "NegativeInfinity": mp.ninf,
}
