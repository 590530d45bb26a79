"""Coefficients that oscillate: continuous functions of sines, cosines and fractional parts."""

from collections.abc import Iterator
from dataclasses import replace
from math import lcm

import sympy as sp
from sympy.simplify.fu import TR8

from sgdtheory.conditions import relation
from sgdtheory.proofs import NoMethod
from sgdtheory.rates.regimes import Regime

MAX_PERIOD = 120
_TURNS = tuple(sp.Rational(k, 12) for k in range(12))


def _waves(coefficient: sp.Expr, regime: Regime) -> list[sp.Expr]:
    found = coefficient.atoms(sp.sin, sp.cos, sp.frac)
    return [wave for wave in sp.ordered(found) if wave.has(regime.index)]


def wave(kind: sp.FunctionClass, phase: sp.Expr) -> sp.Expr:
    """sin or cos of an unbounded phase. (-1)^t is kept as a cosine, like the other waves."""
    value = kind(phase)
    sign = next((p for p in value.atoms(sp.Pow) if p.base == -1), None)
    return value if sign is None else kind(phase, evaluate=False)


def steady_sign(coefficient: sp.Expr, regime: Regime) -> int:
    """The sign of a coefficient that stays away from 0. A closed range makes the bound uniform."""
    if not coefficient.has(regime.index):
        return regime.sign(coefficient)
    values = {each: sp.Dummy(real=True) for each in _waves(coefficient, regime)}
    ranges = [relation(value, "<=", 1) for value in values.values()]
    ranges += [relation(v, ">=", 0 if w.func is sp.frac else -1) for w, v in values.items()]
    ranges += [
        relation(values[one] ** 2 + values[other] ** 2, "==", 1)
        for one in values
        for other in values
        if (one.func, other.func) == (sp.sin, sp.cos) and one.args == other.args
    ]
    masked = coefficient.xreplace(values)
    signs = replace(regime, region=regime.region.where(*ranges)).signs(masked)
    if masked.has(regime.index) or signs not in ({1}, {-1}):
        raise NoMethod(f"{coefficient} oscillates, and was not shown to keep away from 0")
    return min(signs)


def cluster_values(coefficient: sp.Expr, regime: Regime) -> list[sp.Expr]:
    """Some values that the coefficient comes arbitrarily close to, again and again."""
    waves, t = _waves(coefficient, regime), regime.index
    if not waves:
        return [coefficient]
    turns = [w.args[0] if w.func is sp.frac else w.args[0] / (2 * sp.pi) for w in waves]
    speeds = [sp.expand(turn).diff(t) for turn in turns]
    if t.is_integer and all(speed.is_Rational for speed in speeds):
        period = lcm(*(speed.q for speed in speeds))
        return [coefficient.xreplace({t: sp.Integer(k)}) for k in range(min(period, MAX_PERIOD))]
    ratios = [sp.cancel(turn / turns[0]) for turn in turns]
    smooth = all(w.func is not sp.frac for w in waves) or len(waves) == 1
    if not (smooth and all(ratio.is_Rational for ratio in ratios) and _is_dense(turns[0], regime)):
        raise NoMethod(f"the values that {coefficient} returns to are not known")
    return [
        coefficient.xreplace(
            {w: _after(w, turn * ratio) for w, ratio in zip(waves, ratios, strict=True)}
        )
        for turn in _TURNS
    ]


def _after(wave: sp.Expr, turns: sp.Expr) -> sp.Expr:
    return wave.func(turns if wave.func is sp.frac else 2 * sp.pi * turns)


def _is_dense(turns: sp.Expr, regime: Regime) -> bool:
    """Whether an unbounded phase returns near every point of the circle."""
    t = regime.index
    if not t.is_integer:
        return True
    size, shape = turns.as_independent(t, as_Add=False)
    if shape == t:
        return size.is_irrational is True
    base, power = shape.as_base_exp()
    return base == sp.log(t) or (base == t and regime.signs(power - 1) == {-1})


def harmonics(coefficient: sp.Expr, regime: Regime) -> Iterator[tuple[sp.Expr, sp.Expr]]:
    """Pairs of a constant and either 1, one sine or cosine, or some other oscillation."""
    t = regime.index
    signs = {w: sp.Dummy() for w in _waves(coefficient, regime) if w.args[0] == sp.pi * t}
    linear = coefficient.xreplace(signs)
    for _ in range(3):
        linear = sp.expand(TR8(linear))
    for part in sp.Add.make_args(linear):
        for sign in signs.values():
            part = part.replace(lambda p, s=sign: p.is_Pow and p.base == s, _power_of_sign)
        yield part.xreplace({v: k for k, v in signs.items()}).as_independent(t, as_Add=False)


def _power_of_sign(power: sp.Pow) -> sp.Expr:
    return power.base ** (power.exp % 2) if power.exp.is_Integer else power
