"""The expansion of a formula. That there is one also shows that the formula is defined."""

import functools
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass

import sympy as sp
from flint import arb

from sgdtheory.balls.functions import DEFINITIONS
from sgdtheory.balls.numbers import as_integer, as_rational, is_integer, is_known, to_sympy
from sgdtheory.balls.tails.expansions import ARGUMENT, TERMS, Beyond, CutTooLow, Expansion
from sgdtheory.balls.tails.monomials import ONE, Monomial, combine, power_log
from sgdtheory.proofs import NoMethod

u, v = ARGUMENT, sp.Dummy("other", real=True)
STIRLING_TERMS = 4
LARGEST_EXPONENT = 10**5
"""SymPy turns exp(n·log 2) into the whole number 2^n."""

_IDENTITIES: dict[tuple[type, int], sp.Expr] = {
    (sp.sinh, 1): (sp.exp(u) - sp.exp(-u)) / 2,
    (sp.cosh, 1): (sp.exp(u) + sp.exp(-u)) / 2,
    (sp.tanh, 1): 1 - 2 / (sp.exp(2 * u) + 1),
    (sp.asinh, 1): sp.log(u + sp.sqrt(u**2 + 1)),
    (sp.acosh, 1): sp.log(u + sp.sqrt(u**2 - 1)),
    (sp.atanh, 1): (sp.log(1 + u) - sp.log(1 - u)) / 2,
    (sp.asin, 1): 2 * sp.atan(u / (1 + sp.sqrt(1 - u**2))),
    (sp.acos, 1): sp.pi / 2 - 2 * sp.atan(u / (1 + sp.sqrt(1 - u**2))),
    (sp.acot, 1): sp.atan(1 / u),
    (sp.sinc, 1): sp.sin(u) / u,
    (sp.erfc, 1): 1 - sp.erf(u),
    (sp.log, 2): sp.log(u) / sp.log(v),
    (sp.factorial, 1): sp.gamma(u + 1),
    (sp.binomial, 2): sp.gamma(u + 1) / sp.gamma(v + 1) / sp.gamma(u - v + 1),
    (sp.harmonic, 1): sp.polygamma(0, u + 1) + sp.EulerGamma,
    (sp.Max, 2): (u + v + sp.Abs(u - v)) / 2,
    (sp.Min, 2): (u + v - sp.Abs(u - v)) / 2,
}


@dataclass(frozen=True)
class Expander:
    """Expands formulas in the symbols of ``known``. ``integers`` take whole values only."""

    algebra: Beyond
    known: Mapping[sp.Basic, Expansion]
    integers: frozenset[sp.Basic] = frozenset()

    def expand(self, node: sp.Expr) -> Expansion:
        if node in self.known:
            return self.known[node]
        if not node.has(*self.known):
            return self.algebra.collect([(ONE, self.constant(node))])
        if type(node) in DEFINITIONS:
            return self.expand(DEFINITIONS[type(node)](*node.args))
        if node.is_Pow:
            return self._power(node.base, node.exp)
        identity = _IDENTITIES.get((type(node), len(node.args)))
        if identity is None and type(node) not in _RULES:
            raise NoMethod(f"{type(node).__name__} has no expansion")
        arguments = [self.expand(argument) for argument in node.args]
        if identity is not None:
            return _apply(self.algebra, identity, *arguments)
        return _RULES[type(node)](self.algebra, *arguments)

    def constant(self, node: sp.Expr) -> sp.Expr:
        value = self.algebra.scope.value(node)
        if not is_known(value):
            raise NoMethod(f"{node} is not known to be defined")
        rational = as_rational(value)
        return node if rational is None else to_sympy(rational)

    def _power(self, base: sp.Expr, exponent: sp.Expr) -> Expansion:
        algebra = self.algebra
        if not exponent.has(*self.known):
            return _power(algebra, self.expand(base), self.constant(exponent))
        b, e = self.expand(base), self.expand(exponent)
        if not (b.terms or b.errors) and algebra.sign(algebra.leading(e)[0]) > 0:
            return b
        if algebra.sign(algebra.leading(b)[0]) > 0:
            return _exp(algebra, algebra.multiply(e, _log(algebra, b)))
        if not (self.integers >= set(self.known) and exponent.is_integer):
            raise NoMethod("a negative number is raised to a power that may not be an integer")
        size = _exp(algebra, algebra.multiply(e, _log(algebra, algebra.scale(b, -1))))
        return algebra.multiply(size, _wave(algebra, algebra.scale(e, sp.pi), 0))


def _apply(algebra: Beyond, formula: sp.Expr, *arguments: Expansion) -> Expansion:
    return Expander(algebra, dict(zip((u, v), arguments, strict=False))).expand(formula)


def _power(algebra: Beyond, f: Expansion, exponent: sp.Expr) -> Expansion:
    if exponent.is_Integer and 0 <= exponent <= TERMS:
        return functools.reduce(algebra.multiply, [f] * exponent, Expansion({ONE: sp.S.One}))
    coefficient, monomial, rest = algebra.leading(f)
    if algebra.sign(coefficient) < 0 and not is_integer(algebra.scope.value(exponent)):
        raise NoMethod("a negative number is raised to a power that may not be an integer")
    if abs(as_integer(algebra.scope.value(sp.floor(exponent, evaluate=False))) or 0) > 10**4:
        raise NoMethod("the power is too high")
    series = algebra.taylor(u**exponent, sp.S.One, rest)
    return algebra.scale(series, coefficient**exponent, monomial**exponent)


def _log(algebra: Beyond, f: Expansion) -> Expansion:
    coefficient, monomial, rest = algebra.leading(f)
    if algebra.sign(coefficient) < 0 or any(level[2] for level, _ in monomial.growth):
        raise NoMethod("the logarithm has no expansion")
    terms = [(power_log(*level[:2]), weight) for level, weight in monomial.growth]
    exact = algebra.collect([*terms, (ONE, sp.log(coefficient))])
    return algebra.add(exact, algebra.taylor(sp.log(u), sp.S.One, rest))


def _exp(algebra: Beyond, f: Expansion) -> Expansion:
    if any(algebra.trend(m / power_log(64)) > 0 for m in f.terms):
        return _plunge(algebra, f)
    large, constant, rest = algebra.split(f)
    if constant.has(sp.log) and abs(algebra.ball(constant)) > LARGEST_EXPONENT:
        raise NoMethod("a constant factor is a power too large to write out")
    monomial = Monomial(combine((m.as_level(), c) for m, c in large.items()))
    return algebra.scale(algebra.taylor(sp.exp(u), sp.S.Zero, rest), sp.exp(constant), monomial)


def _plunge(algebra: Beyond, f: Expansion) -> Expansion:
    """exp(f) ≤ exp(-y²), for an f such as -exp(y)."""
    square = Expansion({power_log(2): sp.S.One})
    if algebra.sign(algebra.leading(algebra.add(f, square))[0]) > 0:
        raise NoMethod("an exponent grows too fast to be expanded")
    return Expansion({}, arb(1), Monomial((((2, 0, 0), sp.S.NegativeOne),)))


def _wave(algebra: Beyond, f: Expansion, quarter_turns: int) -> Expansion:
    """cos(f - quarter_turns·π/2)."""
    try:
        large, constant, rest = algebra.split(f)
        turn = Monomial(phase=combine((m.as_level(), c) for m, c in large.items()))
    except NoMethod:
        return Expansion({}, arb(1))
    centre, half = constant - quarter_turns * sp.pi / 2, sp.S.Half
    cosine = algebra.collect([(turn, half), (turn**-1, half)])
    minus_sine = algebra.collect([(turn, sp.I / 2), (turn**-1, -sp.I / 2)])
    return algebra.add(
        algebra.multiply(cosine, algebra.taylor(sp.cos(u), centre, rest)),
        algebra.multiply(minus_sine, algebra.taylor(sp.sin(u), centre, rest)),
    )


def _abs(algebra: Beyond, f: Expansion) -> Expansion:
    try:
        return algebra.scale(f, algebra.sign(algebra.leading(f)[0]))
    except NoMethod:
        return algebra.collect([], algebra.moduli(f))


def _smooth(
    formula: sp.Expr, when_large: Callable[[Beyond, Expansion, int], Expansion]
) -> Callable[[Beyond, Expansion], Expansion]:
    """Taylor's formula for a bounded argument, and ``when_large`` for one that has |f| ≥ 1."""

    def rule(algebra: Beyond, f: Expansion) -> Expansion:
        large, constant, rest = algebra.split(f)
        if not large:
            return algebra.taylor(formula, constant, rest)
        if not algebra.relative_bound(_power(algebra, f, sp.S.NegativeOne)) < 1:
            raise CutTooLow("an argument is not large yet")
        return when_large(algebra, f, algebra.sign(algebra.leading(f)[0]))

    return rule


def _within(algebra: Beyond, main: sp.Expr, error: sp.Expr, f: Expansion) -> Expansion:
    bound = algebra.collect([], algebra.moduli(_apply(algebra, error, f)))
    return algebra.add(_apply(algebra, main, f), bound)


def _floor(algebra: Beyond, f: Expansion) -> Expansion:
    with suppress(NoMethod):
        large, constant, rest = algebra.split(f)
        if not large and constant.is_Integer and algebra.relative_bound(rest) < 1:
            return algebra.collect(
                [(ONE, constant + min(0, algebra.sign(algebra.leading(rest)[0])))]
            )
    return _within(algebra, u - sp.S.Half, sp.S.Half, f)


def _enveloped(algebra: Beyond, main: sp.Expr, f: Expansion, side: int, order: int) -> Expansion:
    """Stirling's series, or its derivative: the error is below the first term left out."""
    if side < 0:
        raise NoMethod("gamma has no expansion at large negative arguments")
    *terms, omitted = (
        (sp.bernoulli(2 * n) / (2 * n * (2 * n - 1)) * u ** (1 - 2 * n)).diff(u, order)
        for n in range(1, STIRLING_TERMS + 2)
    )
    return _within(algebra, main + sum(terms), omitted, f)


def _large_gamma(algebra: Beyond, f: Expansion, side: int) -> Expansion:
    main = (u - sp.S.Half) * sp.log(u) - u + sp.log(2 * sp.pi) / 2
    return _exp(algebra, _enveloped(algebra, main, f, side, 0))


def _polygamma(algebra: Beyond, order: Expansion, f: Expansion) -> Expansion:
    if order.terms or order.errors:
        raise NoMethod("only the digamma function has an expansion")
    main = sp.log(u) - 1 / (2 * u)
    rule = _smooth(sp.polygamma(0, u), lambda a, g, side: _enveloped(a, main, g, side, 1))
    return rule(algebra, f)


_RULES: dict[type, Callable[..., Expansion]] = {
    sp.Add: Beyond.add,
    sp.Mul: lambda algebra, *factors: functools.reduce(algebra.multiply, factors),
    sp.exp: _exp,
    sp.log: _log,
    sp.cos: lambda algebra, f: _wave(algebra, f, 0),
    sp.sin: lambda algebra, f: _wave(algebra, f, 1),
    sp.Abs: _abs,
    sp.floor: _floor,
    sp.ceiling: lambda algebra, f: _apply(algebra, -sp.floor(-u), f),
    sp.atan: _smooth(
        sp.atan(u), lambda a, f, side: _apply(a, side * sp.pi / 2 - sp.atan(1 / u), f)
    ),
    sp.erf: _smooth(sp.erf(u), lambda a, f, side: _within(a, sp.S(side), sp.exp(-(u**2)), f)),
    sp.gamma: _smooth(sp.gamma(u), _large_gamma),
    sp.polygamma: _polygamma,
}
