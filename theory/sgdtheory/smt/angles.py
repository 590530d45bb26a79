"""Sines and cosines, split into shared variables by the addition formulas."""

from fractions import Fraction
from functools import reduce
from typing import TypeAlias

import sympy as sp

from sgdtheory.smt.facts import Application
from sgdtheory.smt.store import Store
from sgdtheory.smt.terms import Term, all_of, same_sign, when

Angle: TypeAlias = tuple[Term, Term]
"""The cosine and the sine."""

_MAX_MULTIPLE = 8
_ZERO = (Term.of(1), Term.of(0))
_QUARTER_TURN = (Term.of(0), Term.of(1))


def angle(store: Store, x: Term, pi: Term) -> Angle:
    parts = [_part(store, times, monomial, pi) for times, monomial in x.summands()]
    cosine, sine = reduce(_added, parts, _ZERO)
    store.record(Application(sp.cos, (x,), cosine))
    store.record(Application(sp.sin, (x,), sine))
    _learn_signs(store, x, (cosine, sine), pi)
    return cosine, sine


def _learn_signs(store: Store, x: Term, values: Angle, pi: Term) -> None:
    cosine, sine = values
    signs = [
        when(all_of(x > -pi, x < pi), same_sign(sine, x)),
        when(all_of(x >= 0, x < 2 * pi), same_sign(sine, x, pi - x)),
        when(all_of(2 * x > -3 * pi, 2 * x < 3 * pi), same_sign(cosine, pi - 2 * x, pi + 2 * x)),
    ]
    store.learn_later(signs, x.finite)


def _added(one: Angle, other: Angle) -> Angle:
    return one[0] * other[0] - one[1] * other[1], one[1] * other[0] + one[0] * other[1]


def _multiple(unit: Angle, times: int) -> Angle:
    cosine, sine = reduce(_added, [unit] * abs(times), _ZERO)
    return cosine, sine if times > 0 else -sine


def _part(store: Store, times: Fraction, monomial: Term, pi: Term) -> Angle:
    if (monomial - pi).number == 0 and times.denominator <= 2:
        return _multiple(_QUARTER_TURN, int(2 * times) % 4)
    if max(abs(times.numerator), times.denominator) > _MAX_MULTIPLE:
        return _multiple(_unit(store, monomial * abs(times), pi), 1 if times > 0 else -1)
    whole = _unit(store, monomial, pi)
    if times.denominator == 1:
        return _multiple(whole, times.numerator)
    unit = _unit(store, monomial / times.denominator, pi)
    for letter, value in zip(whole, _multiple(unit, times.denominator), strict=True):
        store.define(letter, 1, value)
    return _multiple(unit, times.numerator)


def _unit(store: Store, x: Term, pi: Term) -> Angle:
    cosine, sine = store.apply(sp.cos, x), store.apply(sp.sin, x)
    store.define(sine, 2, 1 - cosine**2)
    _learn_signs(store, x, (cosine, sine), pi)
    return cosine, sine
