"""Gaussian expectations as they are written in a statement."""

from typing import Any

import sympy as sp

from sgdtheory.gaussian.moments import GaussianLaw


class GaussianMean(sp.Expr):
    """The mean of a formula over independent real Gaussians, each (variable, mean, variance).

    Correlated or singular laws are linear images of these: U = R u has covariance R Rᵀ.
    """

    is_commutative = True

    def __new__(cls, body: sp.Expr, *laws: tuple[sp.Symbol, Any, Any]) -> "GaussianMean":
        return super().__new__(cls, body, *(sp.Tuple(*law) for law in laws))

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
        return set(super().free_symbols) - set(self.bound_symbols)

    def _latex(self, printer: Any) -> str:
        laws = r",\ ".join(
            r"{} \sim N({}, {})".format(*map(printer._print, law)) for law in self.args[1:]
        )
        return rf"\mathbb{{E}}_{{{laws}}}\left[{printer._print(self.body)}\right]"


def evaluate_means(expression: sp.Basic) -> sp.Basic:
    """Replace every GaussianMean by its exact value."""
    return expression.replace(
        lambda node: isinstance(node, GaussianMean), lambda node: node.law.expectation(node.body)
    )
