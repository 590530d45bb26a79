"""Gaussian expectations as they are written in a statement."""

from functools import lru_cache
from typing import Any

import sympy as sp

from sgdtheory.gaussian.moments import GaussianLaw
from sgdtheory.linear.notation import InertMatrix


class OverGaussians(sp.Basic):
    """A mean over independent real Gaussians. Args: a body, then (variable, mean, variance)s.

    Correlated or singular laws are linear images of these: U = R u has covariance R Rᵀ.
    """

    @property
    def body(self) -> sp.Expr:
        return self.args[0]

    @property
    def law(self) -> GaussianLaw:
        variables, means, variances = zip(*self.args[1:], strict=True)
        return GaussianLaw(variables, means, sp.ImmutableMatrix(sp.diag(*variances)))

    @property
    def bound_symbols(self) -> tuple[sp.Symbol, ...]:
        return tuple(law[0] for law in self.args[1:])

    @property
    def free_symbols(self) -> set[sp.Basic]:
        return set(sp.Tuple(*self.args).free_symbols) - set(self.bound_symbols)

    def _latex(self, printer: Any) -> str:
        laws = r" \\ ".join(
            r"{} \sim N({}, {})".format(*map(printer._print, law)) for law in self.args[1:]
        )
        return rf"\mathbb{{E}}_{{\substack{{{laws}}}}}\left[{printer._print(self.body)}\right]"

    def _sympystr(self, printer: Any) -> str:
        laws = ("{} ~ N({}, {})".format(*map(printer._print, law)) for law in self.args[1:])
        return f"E[{printer._print(self.body)}; {', '.join(laws)}]"


class GaussianMean(OverGaussians, sp.Expr):
    """The mean of a scalar."""

    is_commutative = True


class GaussianMatrixMean(OverGaussians, InertMatrix):
    """The mean of a matrix that is written out."""

    @property
    def shape(self) -> tuple[int, int]:
        return tuple(self.body.shape)


def gaussian_mean(body: sp.Expr, *laws: tuple[sp.Symbol, Any, Any]) -> OverGaussians:
    """``gaussian_mean(cos(u), (u, 0, sigma**2))``; the body may be a matrix."""
    variables = [law[0] for law in laws]
    if len(set(variables)) < len(variables) or any(each.is_integer for each in variables):
        raise ValueError("each Gaussian variable needs a real symbol of its own")
    kind = GaussianMatrixMean if body.is_Matrix else GaussianMean
    return kind(sp.sympify(body, strict=True), *(sp.Tuple(*law) for law in laws))


@lru_cache(maxsize=256)
def evaluate_means(expression: sp.Basic) -> sp.Basic:
    """Replace every Gaussian mean by its exact value."""
    return expression.replace(lambda node: isinstance(node, OverGaussians), _exact_mean)


def _exact_mean(mean: OverGaussians) -> sp.Basic:
    if not mean.body.is_Matrix:
        return mean.law.expectation(mean.body)
    entries = mean.law.product_means([(entry, sp.S.One) for entry in mean.body])
    return sp.ImmutableMatrix(*mean.body.shape, entries)
