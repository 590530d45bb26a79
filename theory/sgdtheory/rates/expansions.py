"""Finite sums of terms with an error term, and their arithmetic.

Terms are not sorted. Two scales are compared only when an answer depends on it, since each
comparison of symbolic exponents may split the parameters into cases.
"""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import NamedTuple

import sympy as sp
from sympy.printing.printer import Printer

from sgdtheory.balls import Undefined
from sgdtheory.proofs import NoMethod
from sgdtheory.rates.oscillations import steady_sign
from sgdtheory.rates.regimes import Regime, TooCoarse
from sgdtheory.rates.scales import (
    ONE,
    Scale,
    Term,
    exponential_of,
    gathered,
    highest_trend,
    largest,
    trend,
)
from sgdtheory.sums.quotients import tidy

MAX_TERMS = 200


class Bounded(sp.Expr):
    """O(g): some function that is at most a constant times |g| in size, for large t."""

    is_commutative = True
    letter = "O"

    def _sympystr(self, printer: Printer) -> str:
        return f"{self.letter}({printer._print(self.args[0])})"

    def _latex(self, printer: Printer) -> str:
        return rf"{self.letter}\left({printer._print(self.args[0])}\right)"


class Negligible(Bounded):
    """o(g)."""

    letter = "o"


class Error(NamedTuple):
    """O(scale), or o(scale) if ``little``."""

    scale: Scale
    little: bool = False

    def times(self, other: "Error") -> "Error":
        return Error(self.scale * other.scale, self.little or other.little)

    def is_within(self, other: "Error", regime: Regime) -> bool:
        """Whether this is proved to be of the other's order, without splitting the regime."""
        level_will_do = self.little or not other.little
        return highest_trend(self.scale / other.scale, regime) < level_will_do


VANISHING = Error(ONE, little=True)


@dataclass(frozen=True)
class Expansion:
    """A function that equals the sum of ``terms`` and ``errors`` for all large t."""

    regime: Regime
    terms: tuple[Term, ...] = ()
    errors: tuple[Error, ...] = ()

    @staticmethod
    def of(regime: Regime, terms: Iterable[Term] = (), errors: Iterable[Error] = ()) -> "Expansion":
        """Gather like terms, and drop whatever an error term absorbs."""
        kept: list[Error] = []
        for error in dict.fromkeys(errors):
            if not any(error.is_within(other, regime) for other in kept):
                kept = [other for other in kept if not other.is_within(error, regime)] + [error]
        seen = gathered(
            term for term in terms if not any(Error(term[0]).is_within(e, regime) for e in kept)
        )
        if len(seen) > MAX_TERMS:
            raise NoMethod(f"an expansion has more than {MAX_TERMS} terms")
        return Expansion(regime, seen, tuple(kept))

    @staticmethod
    def single(regime: Regime, coefficient: sp.Expr | int, scale: Scale = ONE) -> "Expansion":
        return Expansion(regime, gathered([(scale, sp.sympify(coefficient, strict=True))]))

    def _like(self, other: "Expansion | sp.Expr | int") -> "Expansion":
        return other if isinstance(other, Expansion) else Expansion.single(self.regime, other)

    def __add__(self, other: "Expansion | sp.Expr | int") -> "Expansion":
        other = self._like(other)
        return Expansion.of(self.regime, self.terms + other.terms, self.errors + other.errors)

    def __sub__(self, other: "Expansion | sp.Expr | int") -> "Expansion":
        return self + self._like(other) * -1

    def __mul__(self, other: "Expansion | sp.Expr | int") -> "Expansion":
        other = self._like(other)
        terms = [(s * r, c * d) for s, c in self.terms for r, d in other.terms]
        errors = [e.times(f) for e in self.errors for f in other.sizes()]
        errors += [e.times(f) for e in other.errors for f in self.sizes()]
        return Expansion.of(self.regime, terms, errors)

    def __truediv__(self, other: "Expansion") -> "Expansion":
        return self * other.power(sp.S.NegativeOne)

    @property
    def is_zero(self) -> bool:
        return not self.terms and not self.errors

    def sizes(self) -> tuple[Error, ...]:
        return (*(Error(scale) for scale, _ in self.terms), *self.errors)

    def envelope(self, little: bool = False) -> "Expansion":
        """O of this, or o of this."""
        return Expansion.of(self.regime, errors=(e.times(Error(ONE, little)) for e in self.sizes()))

    def is_within(self, bound: Error) -> bool:
        return all(size.is_within(bound, self.regime) for size in self.sizes())

    def at(self, t: sp.Expr) -> sp.Expr:
        """The expansion as a formula, with ``t`` for the variable."""
        terms = (c.xreplace({self.regime.index: t}) * scale.at(t) for scale, c in self.terms)
        errors = ((Negligible if e.little else Bounded)(e.scale.at(t)) for e in self.errors)
        return sp.Add(*terms, *errors)

    def derivative(self) -> "Expansion":
        """The derivative of the terms, which must not oscillate."""
        parts = ((scale * s, c * d) for scale, c in self.terms for s, d in scale.growth_rate())
        return Expansion.of(self.regime, parts)

    def dominant(self) -> tuple[Term | None, "Expansion"]:
        """The largest term (None for the zero function), and the rest, which is smaller."""
        top, others = largest(self.terms, self.regime)
        for error in self.errors:
            if top is None or trend(error.scale / top[0], self.regime) >= error.little:
                raise TooCoarse(error)
        return top, Expansion(self.regime, tuple(others), self.errors)

    def sign(self) -> int:
        """The sign for all large t."""
        top, _ = self.dominant()
        return 0 if top is None else steady_sign(top[1], self.regime)

    def parts(self) -> tuple["Expansion", sp.Expr, "Expansion"]:
        """What grows or is not known to vanish, the coefficient of 1, and what tends to 0."""
        terms: dict[int, list[Term]] = {-1: [], 0: [], 1: []}
        for term in self.terms:
            terms[trend(term[0], self.regime)].append(term)
        small = tuple(e for e in self.errors if trend(e.scale, self.regime) < e.little)
        large = tuple(e for e in self.errors if e not in small)
        return (
            Expansion(self.regime, tuple(terms[1]), large),
            tidy(sp.Add(*(c for _, c in terms[0]))),
            Expansion(self.regime, tuple(terms[-1]), small),
        )

    def taylor(self, coefficient: Callable[[int], sp.Expr]) -> "Expansion":
        """A power series with a positive radius, at this function, which tends to 0."""
        count = self.regime.order + 1
        errors = [Error(size.scale**count, size.little) for size in self.sizes()]
        rest = Expansion.of(self.regime, errors=errors)
        total, power = rest + coefficient(0), self._like(1)
        for degree in range(1, count):
            power = power * self + rest
            total += power * coefficient(degree)
        return total

    def _factored(self, what: str) -> tuple[Scale, sp.Expr, "Expansion"]:
        """The scale s, coefficient c and vanishing u of c s (1 + u)."""
        top, rest = self.dominant()
        if top is None:
            raise Undefined(f"{what} zero")
        scale, coefficient = top
        if coefficient.has(self.regime.index):
            steady_sign(coefficient, self.regime)
        return scale, coefficient, rest * Expansion.single(self.regime, 1 / coefficient, scale**-1)

    def power(self, exponent: sp.Expr) -> "Expansion":
        """The power with a constant exponent."""
        if exponent.is_Integer and 0 <= exponent <= 8:
            return self.power(exponent - 1) * self if exponent else self._like(1)
        if self.dominant()[0] is None and self.regime.sign(exponent) >= 0:
            return self._like(1 - self.regime.sign(exponent))
        scale, coefficient, rest = self._factored("a division by")
        if not exponent.is_integer and steady_sign(coefficient, self.regime) < 0:
            failure = Undefined if exponent.is_Rational else NoMethod
            raise failure("a negative number is raised to a power that is not an integer")
        series = rest.taylor(lambda k: sp.prod(exponent - j for j in range(k)) / sp.factorial(k))
        return series * Expansion.single(self.regime, coefficient**exponent, scale**exponent)

    def log(self) -> "Expansion":
        scale, coefficient, rest = self._factored("the logarithm of")
        if steady_sign(coefficient, self.regime) < 0:
            raise Undefined("the logarithm of a negative number")
        series = rest.taylor(lambda k: sp.Rational((-1) ** (k + 1), k) if k else sp.S.Zero)
        constant = sp.expand_log(sp.log(coefficient), factor=True)
        return series + Expansion.of(self.regime, scale.logarithm()) + constant

    def exp(self) -> "Expansion":
        large, constant, small = self.parts()
        steady = [term for term in large.terms if not term[1].has(self.regime.index)]
        if len(steady) < len(large.terms) or large.errors:
            return large._bound_on_exp(steady)
        series = small.taylor(lambda k: 1 / sp.factorial(k))
        return series * Expansion.single(self.regime, sp.exp(constant), exponential_of(steady))

    def _bound_on_exp(self, steady: list[Term]) -> "Expansion":
        """An exponent known only roughly still bounds the exponential."""
        if len(steady) < len(self.terms) or any(trend(e.scale, self.regime) for e in self.errors):
            top, _ = self.dominant()
            if top is None or top[1].has(self.regime.index) or self.sign() > 0:
                raise TooCoarse
            steady = [(top[0], top[1] / 2)]
        return Expansion(self.regime, errors=(Error(exponential_of(steady)),))
