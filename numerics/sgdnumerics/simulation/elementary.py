"""Branch-free elementary functions, which vectorise where the C library's do not.

Each reduces its argument and sums a shortened Taylor series. Arguments outside the range of the
reduction, infinities and NaN among them, go to the C library.
"""

import math
import sys
from collections.abc import Callable, Sequence

import numpy as np
from numpy.polynomial import Chebyshev, Polynomial

from sgdnumerics.simulation.program import Node

MANTISSA_BITS = 52
MANTISSA = (1 << MANTISSA_BITS) - 1
ONE = 1023 << MANTISSA_BITS
"""The bits of 1.0."""

_ROOT_HALF = 0x3FE6A09E667F3BCD
_ROUNDER = 1.5 * 2.0**MANTISSA_BITS
"""Adding this rounds to an integer, which then stands in the low bits."""

# All pieces but the last are short, so that their products with the quotient are exact.
_LOG_TWO = (float.fromhex("0x1.62e42feep-1"), float.fromhex("0x1.a39ef35793c76p-33"))
_HALF_PI = tuple(
    map(float.fromhex, ["0x1.921fb544p0", "0x1.0b4611a6p-34", "0x1.3198a2e037073p-69"])
)
_LARGEST_ANGLE = 1e5
_LARGEST_EXPONENT = 700.0


def _economised(coefficient: Callable[[int], float], largest: float, terms: int) -> list[float]:
    """Few terms for Σ coefficient(k) x^(2k − 2), k ≥ 1, on |x| ≤ largest, by Chebyshev's method."""
    series = [coefficient(k) for k in range(1, 2 * terms)]
    tail = Polynomial([0] * terms + series[terms:]).convert([0, largest**2], Chebyshev)
    return list(np.add(series[:terms], tail.truncate(terms).convert(kind=Polynomial).coef))


_CIRCULAR = (
    _economised(lambda k: (-1) ** k / math.factorial(2 * k), math.pi / 4, 7),
    _economised(lambda k: (-1) ** k / math.factorial(2 * k + 1), math.pi / 4, 6),
)
_HYPERBOLIC = (
    _economised(lambda k: 1 / math.factorial(2 * k), math.log(2) / 2, 5),
    _economised(lambda k: 1 / math.factorial(2 * k + 1), math.log(2) / 2, 5),
)
_TWICE_ATANH = _economised(lambda k: 2 / (2 * k + 1), 3 - math.sqrt(8), 7)


def _polynomial(x: Node, coefficients: Sequence[float]) -> Node:
    total = x.lift(coefficients[-1])
    for coefficient in reversed(coefficients[:-1]):
        total = total * x + coefficient
    return total


def _even_and_odd(x: Node, series: tuple[list[float], list[float]]) -> tuple[Node, Node]:
    """cos x − 1 and sin x near 0, or cosh x − 1 and sinh x."""
    square = x * x
    even, odd = (_polynomial(square, coefficients) for coefficients in series)
    return even * square, x + x * square * odd


def _reduce(x: Node, period: Sequence[float]) -> tuple[Node, Node]:
    """The nearest multiple of the period, in the low bits of a word, and the remainder."""
    shifted = x * (1 / sum(period)) + _ROUNDER
    for piece in period:
        x = x - (shifted - _ROUNDER) * piece
    return shifted.as_word(), x


def _where_valid(valid: Node, value: Node, name: str, x: Node) -> Node:
    return value.apply("or_library", valid, x, detail=name)


def cos_and_sin_near_zero(x: Node) -> tuple[Node, Node]:
    """For |x| ≤ π/4."""
    even, odd = _even_and_odd(x, _CIRCULAR)
    return even + 1, odd


def flip_sign(x: Node, word: Node) -> Node:
    """−x where the lowest bit of the word is set, and otherwise x."""
    return (x.as_word() ^ (word << 63)).as_real()


def _sine(x: Node, quarter_turns: int, name: str) -> Node:
    quadrant, remainder = _reduce(x, _HALF_PI)
    cosine, sine = cos_and_sin_near_zero(remainder)
    quadrant = quadrant + quarter_turns
    value = flip_sign((quadrant & 1).equals(0).choose(sine, cosine), quadrant >> 1)
    return _where_valid(abs(x) < _LARGEST_ANGLE, value, name, x)


def _exponential_parts(x: Node) -> tuple[Node, Node, Node, Node]:
    """2^n, 2^−n, cosh r − 1 and sinh r, where x = n log 2 + r."""
    multiple, remainder = _reduce(x, _LOG_TWO)
    exponent = multiple << MANTISSA_BITS
    even, odd = _even_and_odd(remainder, _HYPERBOLIC)
    return (ONE + exponent).as_real(), (ONE - exponent).as_real(), even, odd


def _exp(x: Node) -> Node:
    up, _, even, odd = _exponential_parts(x)
    return _where_valid(abs(x) < _LARGEST_EXPONENT, up * (even + odd + 1), "exp", x)


def _hyperbolic(x: Node, name: str) -> Node:
    # By the addition formulas, which unlike exp(x) − exp(−x) lose nothing near 0.
    up, down, even, odd = _exponential_parts(x)
    large, small = (up + down) * 0.5, (up - down) * 0.5
    cosh = large + (large * even + small * odd)
    sinh = small + (small * even + large * odd)
    value = sinh / cosh if name == "tanh" else {"cosh": cosh, "sinh": sinh}[name]
    return _where_valid(abs(x) < _LARGEST_EXPONENT, value, name, x)


def log_of_positive(x: Node) -> Node:
    """For finite x > 0 that is not subnormal: x = 2^n m with √½ ≤ m < √2, and log m by atanh."""
    shifted = x.as_word() + (ONE - _ROOT_HALF)
    mantissa = ((shifted & MANTISSA) + _ROOT_HALF).as_real()
    biased = ((shifted >> MANTISSA_BITS) | x.lift(_ROUNDER).as_word()).as_real()
    ratio = (mantissa - 1) / (mantissa + 1)
    series = _polynomial(ratio * ratio, [2, *_TWICE_ATANH])
    return ratio * series + (biased - (_ROUNDER + 1023)) * math.log(2)


def _log(x: Node) -> Node:
    valid = (x.lift(sys.float_info.min) <= x) & (x <= sys.float_info.max)
    return _where_valid(valid, log_of_positive(x), "log", x)


VECTORISED: dict[str, Callable[[Node], Node]] = {
    "exp": _exp,
    "log": _log,
    "sin": lambda x: _sine(x, 0, "sin"),
    "cos": lambda x: _sine(x, 1, "cos"),
    "tan": lambda x: _sine(x, 0, "sin") / _sine(x, 1, "cos"),
    "sinh": lambda x: _hyperbolic(x, "sinh"),
    "cosh": lambda x: _hyperbolic(x, "cosh"),
    "tanh": lambda x: _hyperbolic(x, "tanh"),
}
