"""E[x^p exp(k·x)] = exp(k·m + k·Ck/2) · E[(x + Ck)^p], and Stein's recursion gives the rest."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from operator import mul
from typing import Any

import sympy as sp
from sympy.polys.rings import sring

from sgdtheory.gaussian.terms import Terms, collect, convert, decompose, multiply, numbers_of


@dataclass(frozen=True)
class GaussianLaw:
    """Jointly Gaussian variables, real or complex.

    ``covariance`` is bilinear, E[(x − m)(x − m)ᵀ] with no conjugate. It is never inverted, so it
    may be singular or symbolic.
    """

    variables: tuple[sp.Symbol, ...]
    mean: tuple[sp.Expr, ...]
    covariance: sp.ImmutableMatrix

    def expectation(self, formula: sp.Expr) -> sp.Expr:
        """The exact mean of a polynomial × exponential formula."""
        return self.product_means([(formula, sp.S.One)])[0]

    def product_means(self, pairs: Sequence[tuple[sp.Expr, sp.Expr]]) -> list[sp.Expr]:
        """E[f g] for each pair. Each formula is expanded once, and each moment found once."""
        expanded = {each: decompose(each, self.variables) for pair in pairs for each in pair}
        numbers = set().union(*map(numbers_of, expanded.values()))
        moments = _Moments(self, numbers)
        terms = {formula: convert(each, moments.number) for formula, each in expanded.items()}
        return [moments.mean_of(multiply(terms[left], terms[right])) for left, right in pairs]


class _Moments:
    """The moments of one law, in the smallest ring that holds its numbers and the given ones."""

    def __init__(self, law: GaussianLaw, numbers: set[sp.Expr]) -> None:
        listed = list({*numbers, *law.mean, *law.covariance, sp.S.Half, sp.I})
        ring, elements = sring(listed, domain=sp.QQ_I)
        self.domain = ring.to_domain() if ring.gens else sp.QQ_I
        if not ring.gens:
            elements = [element.coeff(1) for element in elements]
        self.number = dict(zip(listed, elements, strict=True)).__getitem__
        self.mean = [self.number(entry) for entry in law.mean]
        self.rows = [[self.number(entry) for entry in row] for row in law.covariance.tolist()]
        self.tilt = cache(self._tilt)
        self.exponential = cache(self._exponential)

    def mean_of(self, terms: Terms) -> sp.Expr:
        groups = collect(self._moment(*key, value) for key, value in terms.items())
        parts = []
        for exponent, value in groups.items():
            weights = sp.Add.make_args(sp.expand(self.domain.to_sympy(value)))
            parts += [weight * part for weight in weights for part in self.exponential(exponent)]
        return sp.Add(*parts)

    def _moment(self, powers: tuple[int, ...], rates: tuple[Any, ...], value: Any) -> Any:
        exponent, centre, known = self.tilt(rates)
        return exponent, value * self._monomial(powers, centre, known)

    def _tilt(self, rates: tuple[Any, ...]) -> tuple[Any, list[Any], dict[tuple[int, ...], Any]]:
        """The exponent, the shifted mean, and room for the moments about it."""
        pulls = [sum(map(mul, row, rates), self.domain.zero) for row in self.rows]
        half = self.number(sp.S.Half)
        midway = [mean + pull * half for mean, pull in zip(self.mean, pulls, strict=True)]
        centre = [mean + pull for mean, pull in zip(self.mean, pulls, strict=True)]
        return sum(map(mul, midway, rates), rates[-1]), centre, {(0,) * len(pulls): self.domain.one}

    def _monomial(self, powers: tuple[int, ...], centre: list[Any], known: dict) -> Any:
        if powers not in known:
            first = next(index for index, power in enumerate(powers) if power)
            rest = _lowered(powers, first)
            total = centre[first] * self._monomial(rest, centre, known)
            for index, (power, entry) in enumerate(zip(rest, self.rows[first], strict=True)):
                if power and entry:
                    total += entry * power * self._monomial(_lowered(rest, index), centre, known)
            known[powers] = total
        return known[powers]

    def _exponential(self, exponent: Any) -> tuple[sp.Expr, ...]:
        """exp(a + ib) as its two parts, so that a real mean comes out with no i in it."""
        expression = sp.expand(self.domain.to_sympy(exponent))
        angle = expression.coeff(sp.I)
        size = sp.exp(sp.expand(expression - sp.I * angle))
        return sp.Add.make_args(size * sp.cos(angle) + sp.I * size * sp.sin(angle))


def _lowered(powers: tuple[int, ...], index: int) -> tuple[int, ...]:
    return (*powers[:index], powers[index] - 1, *powers[index + 1 :])
