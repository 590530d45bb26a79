"""Changes of variable that lead to a standard form. Each is smooth and monotone on the range."""

import functools
import itertools
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import sympy as sp
from sympy.functions.elementary.hyperbolic import HyperbolicFunction

from sgdtheory.integrals.algebra import coefficients, linear_in_waves, with_signs
from sgdtheory.integrals.problems import Problem
from sgdtheory.proofs import NoMethod
from sgdtheory.singularities import critical_factors

MOST_PERIODS = 8
_WAVES = (sp.sin, sp.cos)
_QUOTIENTS = {
    sp.tan: lambda angle: sp.sin(angle) / sp.cos(angle),
    sp.cot: lambda angle: sp.cos(angle) / sp.sin(angle),
    sp.sec: lambda angle: 1 / sp.cos(angle),
    sp.csc: lambda angle: 1 / sp.sin(angle),
}


class Change(NamedTuple):
    """The integral is the sum of ``parts``, whose variable is ``meaning`` in the old one."""

    meaning: sp.Expr
    parts: list[Problem]


def changes(problem: Problem) -> Iterator[Change]:
    """Linear changes that move a branch point or an end to 0, exponentials and logarithms."""
    x, low, high = problem.x, problem.low, problem.high
    u = sp.Dummy("u", positive=True)

    def to(meaning: sp.Expr, old: sp.Expr, speed: sp.Expr, *ends: sp.Expr) -> Change:
        f = with_signs(_opened, problem.f.xreplace({x: old}) * speed, problem.region)
        return Change(meaning, [Problem(f, u, ends[0], ends[1], problem.region)])

    for base in critical_factors(problem.f, x):
        slope = base.diff(x)
        if (
            base != x
            and not slope.has(x)
            and problem.inside.sign(base) == 1
            and problem.sign(slope)
        ):
            side = problem.sign(slope)
            ends = [
                side * e if e.is_infinite else sp.expand(base.xreplace({x: e})) for e in (low, high)
            ]
            yield to(base, (u - base.xreplace({x: sp.S.Zero})) / slope, side / slope, *ends[::side])
    for rate in _rates_of_growth(problem):
        ends = [sp.exp(rate * end) if not end.is_infinite else sp.exp(end) for end in (low, high)]
        yield to(sp.exp(rate * x), sp.log(u) / rate, 1 / (rate * u), *ends)
    if low != 0 and not low.is_infinite:
        yield to(x - low, low + u, sp.S.One, sp.S.Zero, high if high.is_infinite else high - low)
    if low == -sp.oo and not high.is_infinite:
        yield to(high - x, high - u, sp.S.One, sp.S.Zero, sp.oo)
    if low == 0 and not high.is_infinite:
        yield to(sp.log(high / x), high * sp.exp(-u), high * sp.exp(-u), sp.S.Zero, sp.oo)
    if high == sp.oo and not low.is_infinite and problem.region.sign(low) == 1:
        yield to(sp.log(x / low), low * sp.exp(u), low * sp.exp(u), sp.S.Zero, sp.oo)


def _rates_of_growth(problem: Problem) -> list[sp.Expr]:
    """The positive rates a of the exponentials exp(±a·x) in the integrand."""
    calls = problem.f.atoms(sp.exp, HyperbolicFunction)
    slopes = {call.args[0].diff(problem.x) for call in calls}
    signed = {s * side for s in slopes if not s.has(problem.x) and (side := problem.region.sign(s))}
    return sorted(signed, key=sp.default_sort_key)


def _opened(f: sp.Expr) -> sp.Expr:
    f = f.replace(lambda node: isinstance(node, HyperbolicFunction), lambda n: n.rewrite(sp.exp))

    def inner(node: sp.Expr) -> sp.Expr:
        return node.func(*(sp.expand_mul(argument) for argument in node.args))

    return sp.expand_log(f.replace(lambda n: n.is_Pow or isinstance(n, sp.Function), inner))


def _in_waves(f: sp.Expr) -> sp.Expr:
    return f.replace(lambda node: type(node) in _QUOTIENTS, lambda n: _QUOTIENTS[type(n)](*n.args))


def sine_squared(problem: Problem) -> Change:
    """Wallis's integrals: on a quarter turn, a function of the sine and cosine is algebraic."""
    x, u = problem.x, sp.Dummy("u", positive=True)
    if problem.low != 0 or problem.high not in (sp.pi / 2, sp.pi):
        raise NoMethod("the range is not a quarter or half turn")
    sine, cosine = sp.sqrt(u), sp.Dummy("cosine", positive=True)
    parts = []
    for side in (1,) if problem.high == sp.pi / 2 else (1, -1):
        f = _in_waves(problem.f).xreplace({sp.sin(x): sine, sp.cos(x): side * cosine})
        if f.has(x):
            raise NoMethod("the integrand is not a function of the sine and cosine")
        f = sp.powsimp(sp.expand_power_base(f / (2 * sine * cosine)))
        f = f.replace(lambda n: n.is_Pow and n.base == cosine, lambda n: (1 - u) ** (n.exp / 2))
        parts.append(
            Problem(f.xreplace({cosine: sp.sqrt(1 - u)}), u, sp.S.Zero, sp.S.One, problem.region)
        )
    return Change(sp.sin(x) ** 2, parts)


def half_angle(problem: Problem) -> Change:
    """Weierstrass's substitution, turn by turn, for a rational function of sines and cosines."""
    x, t, angle = problem.x, sp.Dummy("t", real=True), sp.Dummy("angle", real=True)
    top, bottom = map(linear_in_waves, sp.fraction(sp.together(_in_waves(problem.f))))
    waves = [wave for wave in (top / bottom).atoms(*_WAVES) if wave.has(x)]
    frequencies = [coefficients(wave.args[0], x, 1)[1] for wave in waves]
    if not bottom.has(*_WAVES) or not waves or not all(each.is_Rational for each in frequencies):
        raise NoMethod("the integrand is not a ratio of trigonometric polynomials")
    unit = abs(functools.reduce(sp.gcd, frequencies))
    circle = {sp.sin(angle): 2 * t / (1 + t**2), sp.cos(angle): (1 - t**2) / (1 + t**2)}

    def rational(part: sp.Expr) -> sp.Expr:
        return sp.cancel(sp.expand_trig(part.xreplace({x: angle / unit})).xreplace(circle))

    f = sp.factor(rational(top) / rational(bottom) * 2 / (unit * (1 + t**2)))
    if f.has(angle) or not f.is_rational_function(t):
        raise NoMethod("the integrand is not a ratio of trigonometric polynomials")
    for factor in critical_factors(problem.f, x):
        # A denominator that vanishes identically would be lost in cancelling.
        size = sp.numer(rational(linear_in_waves(factor))).as_poly(t)
        if size is None or not any(map(problem.sign, size.all_coeffs())):
            raise NoMethod("a denominator may vanish identically")
    ranges = _turns(problem.low * unit / sp.pi, problem.high * unit / sp.pi)
    return Change(
        sp.tan(unit * x / 2), [replace(problem, f=f, x=t, low=a, high=b) for a, b in ranges]
    )


def _turns(low: sp.Expr, high: sp.Expr) -> list[tuple[sp.Expr, sp.Expr]]:
    """The ranges of tan(θ/2) while θ/π runs from low to high."""
    if not (low.is_Rational and high.is_Rational and high - low <= 2 * MOST_PERIODS):
        raise NoMethod("the range is not a few rational multiples of π")
    if (high - low) % 2 == 0:
        return [(-sp.oo, sp.oo)] * ((high - low) // 2)
    odd = [sp.Integer(n) for n in range(sp.floor(low) + 1, sp.ceiling(high)) if n % 2]
    return [
        (
            -sp.oo if a % 2 == 1 else sp.tan(a * sp.pi / 2),
            sp.oo if b % 2 == 1 else sp.tan(b * sp.pi / 2),
        )
        for a, b in itertools.pairwise([low, *odd, high])
    ]
