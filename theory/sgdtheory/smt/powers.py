"""Powers, exponentials and logarithms, split into shared variables by the laws of exponents.

With t > 0, the terms t^-a, t^(1-2a) and (1 + 1/t)^a all become rational in t, t^a and (t+1)^a.
"""

from fractions import Fraction
from math import prod

import sympy as sp

from sgdtheory.smt import facts
from sgdtheory.smt.facts import Application
from sgdtheory.smt.store import Store
from sgdtheory.smt.terms import MAX_DEGREE, Term, all_of, negation, variables

_MAX_ROOT = 12
_ONE = Term.of(1)


def power(store: Store, base: Term, exponent: Term) -> Term:
    number = exponent.number
    if number is not None and number.denominator == 1 and abs(number) <= MAX_DEGREE:
        return base ** int(number)
    if not store.splits and number is None:
        return store.apply(sp.Pow, base, exponent)
    if store.proves(base > 0):
        pieces = _positive_factors(store, base)
        value = _product([_split(store, factor, exponent * times) for factor, times in pieces])
        if number is not None and _is_small(number):
            return value
        return store.record(Application(sp.Pow, (base, exponent), value))
    if number is not None and _is_small(number):
        return _root(store, base, number.denominator) ** number.numerator
    if store.is_whole(exponent):
        return _whole_power(store, base, exponent)
    return store.apply(sp.Pow, base, exponent)


def exponential(store: Store, *parts: Term) -> Term:
    """The exponential of a sum. Its parts stay apart, as a common denominator would mix them."""
    exponent = sum(parts, Term.of(0))
    if not store.splits:
        return store.apply(sp.exp, exponent)
    pieces = [_exponential_of(store, *summand) for part in parts for summand in part.summands()]
    return store.record(Application(sp.exp, (exponent,), _product(pieces), parts))


def logarithm(store: Store, argument: Term) -> Term:
    if not (store.splits and store.proves(argument > 0)):
        return store.apply(sp.log, argument)
    value = Term.of(0)
    for factor, times in _positive_factors(store, argument):
        if inner := _meaning(store, factor, sp.exp):
            value += times * inner[0]
        elif (inner := _meaning(store, factor, sp.Pow)) and store.proves(inner[0] > 0):
            value += times * inner[1] * logarithm(store, inner[0])
        else:
            value += times * store.apply(sp.log, factor)
    return store.record(Application(sp.log, (argument,), value))


def _product(terms: list[Term]) -> Term:
    return prod(terms, start=_ONE)


def _is_small(number: Fraction) -> bool:
    return number.denominator <= _MAX_ROOT and abs(number.numerator) <= MAX_DEGREE // 4


def _meaning(store: Store, term: Term, function: object) -> tuple[Term, ...] | None:
    """The arguments, if ``term`` is the very variable that stands for an application."""
    for key, application in store.applications.items():
        if application.function is function and str(store.letters.get(key)) == str(term):
            return application.arguments if store.proves(application.finite) else None
    return None


def _positive_factors(store: Store, base: Term) -> list[tuple[Term, int]]:
    """A positive term as a product of powers of terms that are provably positive."""
    constant, factors = base.factors()
    found, rest = [], Term.of(1 if constant > 0 else -1)
    for factor, times in factors:
        if store.proves(factor > 0):
            found.append((factor, times))
        elif store.proves(factor < 0):
            found.append((-factor, times))
            rest *= (-1) ** (times % 2)
        else:
            rest *= factor**times
    primes = sp.factorrat(sp.Rational(abs(constant)), limit=1000)
    found += [(Term.of(int(prime)), int(times)) for prime, times in primes.items() if prime != 1]
    store.learn(factor > 0 for factor, _ in found)
    return found if rest.number == 1 else [*found, (rest, 1)]


def _split(store: Store, base: Term, exponent: Term) -> Term:
    """A power of a positive base that has no factors."""
    if inner := _meaning(store, base, sp.exp):
        return exponential(store, inner[0] * exponent)
    if (inner := _meaning(store, base, sp.Pow)) and store.proves(inner[0] > 0):
        return power(store, inner[0], inner[1] * exponent)
    pieces = []
    for times, monomial in exponent.summands():
        if not _is_small(times):
            sign = 1 if times > 0 else -1
            pieces.append(_positive(store, sp.Pow, base, monomial * abs(times)) ** sign)
            continue
        unit = base if monomial.number == 1 else _positive(store, sp.Pow, base, monomial)
        pieces.append(_fractional(store, unit, times))
    return _product(pieces)


def _positive(store: Store, function: object, *arguments: Term) -> Term:
    value = store.apply(function, *arguments)
    store.learn([value > 0])
    return value


def _exponential_of(store: Store, times: Fraction, monomial: Term) -> Term:
    for name in sorted(variables(Term(monomial.top))):
        letter = Term.variable(int(name[1:]))
        if (inner := _meaning(store, letter, sp.log)) and store.proves(inner[0] > 0):
            return power(store, inner[0], monomial * times / letter)
    if not _is_small(times):
        return _positive(store, sp.exp, monomial * abs(times)) ** (1 if times > 0 else -1)
    return _fractional(store, _positive(store, sp.exp, monomial), times)


def _fractional(store: Store, base: Term, exponent: Fraction) -> Term:
    whole, rest = divmod(exponent.numerator, exponent.denominator)
    return base**whole * (_root(store, base, exponent.denominator) ** rest if rest else 1)


def _root(store: Store, base: Term, order: int) -> Term:
    arguments = (base, Term.of(Fraction(1, order)))
    key = (sp.Pow, str(arguments))
    root = store.letter(key)
    store.learn([root >= 0], base >= 0)
    store.define(root, order, base, base >= 0)
    # The equation says all there is to say, so the general facts about powers are left out.
    store.applications[key] = Application(sp.Pow, arguments, root)
    return root


def _whole_power(store: Store, base: Term, exponent: Term) -> Term:
    summands = list(exponent.summands())
    natural = all_of(*(all_of(monomial >= 0, Term.of(times) > 0) for times, monomial in summands))
    splits = all(_is_small(times) for times, _ in summands) and (
        store.proves(negation(base.equals(0))) or store.proves(natural)
    )
    pieces = []
    for times, monomial in summands if splits else [(Fraction(1), exponent)]:
        unit = base
        if monomial.number != 1:
            unit = store.apply(sp.Pow, base, monomial)
            store.learn(facts.whole_power(base, monomial, unit), base.finite)
        pieces.append(unit ** int(times))
    if store.is_whole(exponent / 2):
        store.learn([_product(pieces) >= 0], all_of(base.finite, _product(pieces).finite))
    return store.record(Application(sp.Pow, (base, exponent), _product(pieces)))
