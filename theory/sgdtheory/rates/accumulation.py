"""The growth of sums, integrals and linear recursions, each up to a constant.

Every scale is eventually monotone, with all its derivatives, so that integration by parts and the
formula of Euler and Maclaurin err by the order of the first term left out.
"""

from collections.abc import Callable
from functools import lru_cache

import sympy as sp

from sgdtheory.proofs import NoMethod
from sgdtheory.rates import functions
from sgdtheory.rates.expansions import Error, Expansion
from sgdtheory.rates.oscillations import harmonics, wave
from sgdtheory.rates.regimes import Regime
from sgdtheory.rates.scales import LOG, LOG_LOG, ONE, Scale, T, Term, largest, trend


def _growth_rate(scale: Scale, regime: Regime) -> Term:
    """The leading term of the logarithmic derivative."""
    top, _ = largest(scale.growth_rate(), regime)
    return top or (ONE, sp.S.Zero)


def _leading_integral(scale: Scale, regime: Regime) -> Term:
    if scale.exponent:
        rate, size = _growth_rate(scale, regime)
        if size == 0 or trend(rate * T, regime) <= 0:
            raise NoMethod(f"{scale.at(regime.index)} is too close to a power to be integrated")
        return scale / rate, 1 / size
    for power, step in zip(scale.powers, (T, LOG, LOG_LOG), strict=True):
        scale *= step
        if regime.sign(power + 1) != 0:
            return scale, 1 / (power + 1)
        scale = Scale(tuple(a * (1 - b) for a, b in zip(scale.powers, step.powers, strict=True)))
    raise NoMethod("logarithms nest more than two deep")


@lru_cache(maxsize=5000)
def _integral(scale: Scale, regime: Regime) -> Expansion:
    """Guess the leading term, differentiate it, and go on with what is left."""
    total, rest = Expansion(regime), Expansion.single(regime, 1, scale)
    for _ in range(regime.order + 1):
        guess = Expansion(regime)
        for part, coefficient in rest.terms:
            size, factor = _leading_integral(part, regime)
            guess += Expansion.single(regime, coefficient * factor, size)
        total, rest = total + guess, rest - guess.derivative()
        rest = Expansion.of(regime, _without_zeros(rest))
    return total + _bound(rest, _leading_integral)


def _without_zeros(x: Expansion) -> list[Term]:
    return [term for term in x.terms if x.regime.signs(term[1]) != {0}]


def _bound(x: Expansion, leading: Callable[[Scale, Regime], Term]) -> Expansion:
    sizes = (Error(leading(size.scale, x.regime)[0], size.little) for size in x.sizes())
    return Expansion.of(x.regime, errors=sizes)


def _speed(scale: Scale, regime: Regime) -> int:
    """-1, 0 or 1 as the scale changes slower than a geometric sequence, like one, or faster."""
    if not scale.exponent:
        return -1
    rate, size = _growth_rate(scale, regime)
    return -1 if size == 0 else trend(rate, regime)


def _leading_sum(scale: Scale, regime: Regime) -> Term:
    """For a scale that falls faster than geometrically, only a bound."""
    speed = _speed(scale, regime)
    if speed < 0:
        return _leading_integral(scale, regime)
    return scale, sp.S.One if speed else 1 / (1 - sp.exp(-_growth_rate(scale, regime)[1]))


@lru_cache(maxsize=5000)
def _sum(scale: Scale, regime: Regime) -> Expansion:
    term = Expansion.single(regime, 1, scale)
    if not scale.exponent and scale.powers[1:] == (0, 0):
        return functions.power_sum(Expansion.single(regime, 1, T), -scale.powers[0])
    speed = _speed(scale, regime)
    if speed > 0:
        return term * int(trend(scale, regime) > 0) + term.envelope(little=True)
    if speed == 0:
        return _geometric_sum(scale, regime)
    total = _integral(scale, regime) + term * sp.S.Half
    for k in range(2, regime.order + 2):
        term = term.derivative()
        total += term * (sp.bernoulli(k) / sp.factorial(k))
    return total + term.derivative().envelope()


def _geometric_sum(scale: Scale, regime: Regime) -> Expansion:
    """The sum of e^(at) g(t) is e^(at) / (1 - e^(-a - D)) applied to g."""
    rate = _growth_rate(scale, regime)[1]
    geometric = Scale(exponent=((T, rate),))
    slow = Expansion.single(regime, 1, scale / geometric)
    z = sp.Dummy("z")
    total, symbol = Expansion(regime), 1 / (1 - z)
    for k in range(regime.order + 1):
        total += slow * (symbol.xreplace({z: sp.exp(-rate)}) / sp.factorial(k))
        slow, symbol = slow.derivative(), sp.cancel(-z * symbol.diff(z))
    return (total + slow.envelope()) * Expansion.single(regime, 1, geometric)


def _oscillating(scale: Scale, shape: sp.Expr, regime: Regime, discrete: bool) -> Expansion:
    """The leading term for one sine or cosine of a phase that is linear in t or in log t."""
    t, size = regime.index, Expansion.single(regime, 1, scale)
    unknown = _bound(size, _leading_sum if discrete else _leading_integral)
    if shape.func is sp.Abs and not scale.exponent:
        return _rectified(scale, shape.args[0], regime, discrete) or unknown
    if shape.func not in (sp.sin, sp.cos):
        return unknown
    frequency, clock = shape.args[0].as_independent(t, as_Add=False)
    rate = dict(scale.exponent).get(T, sp.S.Zero)
    slow = scale / Scale(exponent=((T, rate),) if rate != 0 else ())
    if slow.exponent:
        return unknown
    if clock == sp.log(t) and rate == 0:
        divisor, size = (scale.powers[0] + 1, frequency), size * Expansion.single(regime, 1, T)
        drift = T**-1 if scale.powers[1:] == (0, 0) else LOG**-1
    elif clock == t and discrete:
        ratio = sp.exp(-rate)
        divisor, drift = (1 - ratio * sp.cos(frequency), ratio * sp.sin(frequency)), T**-1
    elif clock == t:
        divisor, drift = (rate, frequency), T**-1
    elif not discrete and rate == 0 and clock.is_Pow and clock.base == t:
        divisor, drift = (sp.S.Zero, frequency * clock.exp), T**-clock.exp
        size *= Expansion.single(regime, 1, T * drift)
    else:
        return unknown
    if all(0 in regime.signs(x) and regime.sign(x) == 0 for x in divisor):
        return unknown
    exact = clock == t and slow == ONE
    error = Expansion(regime, errors=() if exact else (Error(drift),))
    return size * (error + _divided(shape, *divisor))


def _rectified(scale: Scale, wave: sp.Expr, regime: Regime, discrete: bool) -> Expansion | None:
    """|sin| and |cos| have the mean 2/π, on the integers too if they are equidistributed there."""
    if wave.func not in (sp.sin, sp.cos):
        return None
    turns = wave.args[0].diff(regime.index) / sp.pi
    steady = not turns.has(regime.index) and 0 not in regime.signs(turns)
    if not steady or (discrete and not turns.is_irrational):
        return None
    size, coefficient = _leading_integral(scale, regime)
    main = Expansion.single(regime, 2 * coefficient / sp.pi, size)
    return main + main.envelope(little=True)


def _divided(shape: sp.Expr, real: sp.Expr, imaginary: sp.Expr) -> sp.Expr:
    """The real or imaginary part of e^(i phase) / (real + i imaginary)."""
    cosine, sine = wave(sp.cos, shape.args[0]), wave(sp.sin, shape.args[0])
    turned = sine if shape.func is sp.cos else -cosine
    return (real * shape + imaginary * turned) / (real**2 + imaginary**2)


def _accumulated(x: Expansion, discrete: bool) -> Expansion:
    regime = x.regime
    steady, leading = (_sum, _leading_sum) if discrete else (_integral, _leading_integral)
    total = _bound(Expansion(regime, errors=x.errors), leading)
    for scale, coefficient in x.terms:
        oscillates = coefficient.has(regime.index)
        for constant, shape in harmonics(coefficient, regime) if oscillates else [(coefficient, 1)]:
            if shape == 1:
                total += steady(scale, regime) * constant
            else:
                total += _oscillating(scale, shape, regime, discrete) * constant
    return total


def antidifference(x: Expansion) -> Expansion:
    """The sum of x up to t, less some constant."""
    return _accumulated(x, discrete=True)


def antiderivative(x: Expansion) -> Expansion:
    """The integral of x up to t, less some constant."""
    return _accumulated(x, discrete=False)


def homogeneous(factor: Expansion) -> tuple[Expansion, sp.Expr]:
    """The size and the sign of a solution of x_t = factor · x_(t-1), where factor is not 0."""
    sign = factor.sign()
    size = antidifference((factor * sign).log()).exp()
    return size, sp.S.One if sign > 0 else wave(sp.cos, sp.pi * factor.regime.index)


def contracting_solution(
    factor: Expansion, forcing: Expansion, earlier: Callable[[Expansion], Expansion]
) -> Expansion | None:
    """Every solution of x_t = factor · x_(t-1) + forcing, if it forgets faster than any power.

    This is Chung's lemma: where 1 - factor = d ≫ 1/t, a forcing of size r leaves one of size r/d.
    ``earlier`` gives an exact expansion at t - 1. None if the lemma does not apply.
    """
    regime = factor.regime
    gap = factor * -1 + 1
    steady = not any(c.has(regime.index) for _, c in factor.terms + forcing.terms)
    if not steady or forcing.is_zero or any(size.scale.exponent for size in forcing.sizes()):
        return None
    top, _ = gap.dominant()
    if top is None or top[0].exponent or regime.sign(top[0].powers[0] + 1) <= 0:
        return None
    if regime.sign(top[1]) <= 0 or not _contracts(top, regime):
        return None
    inverse = Expansion.single(regime, 1 / top[1], top[0] ** -1)
    solution, rest = Expansion(regime), forcing
    for _ in range(regime.order + 1):
        guess = Expansion(regime, rest.terms) * inverse
        solution, rest = solution + guess, rest - guess + factor * earlier(guess)
    forgotten = Expansion.single(regime, 1, top[0] * T * LOG**-1) * -1
    return solution + (rest * inverse).envelope() + forgotten.exp().envelope()


def _contracts(gap: Term, regime: Regime) -> bool:
    size = trend(gap[0], regime)
    return size < 0 or (size == 0 and regime.sign(gap[1] - 2) < 0)
