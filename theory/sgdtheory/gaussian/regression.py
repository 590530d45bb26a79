"""Exact population moments of least squares on features of a mismeasured scalar.

With Q = Z + U + iV, the triple (Z, Q, Q̄) is Gaussian within each component of the latent law.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations_with_replacement, product
from typing import Any

import sympy as sp

from sgdtheory.gaussian.moments import GaussianLaw

_Z, _Q, _CONJUGATE = sp.symbols("Z Q Qbar", cls=sp.Dummy)

Pair = tuple[sp.Expr, sp.Expr]


@dataclass(frozen=True)
class FeatureRegression:
    """Y = ψ(Z)ᵀθ + ε, with Z + U observed. ``latent`` lists (weight, mean, variance).

    The corrected score is Aθ − b, with A = Re ψ(Q)ψ(Q)ᵀ and b = Y Re ψ(Q). The features are real
    on the real line.
    """

    features: Sequence[sp.Expr]
    variable: sp.Symbol
    theta: Sequence[Any]
    latent: Sequence[tuple[Any, Any, Any]]
    measurement_variance: Any
    response_variance: Any

    @cached_property
    def hessian(self) -> sp.ImmutableMatrix:
        """H = E ψ(Z)ψ(Z)ᵀ."""
        clean = self._at(_Z)
        return self._symmetric(lambda i, j: [(clean[i], clean[j])])

    @cached_property
    def noise_covariance(self) -> sp.ImmutableMatrix:
        """S* = Cov(Aθ − b), from Re f · Re g = Re(f g + f ḡ)/2."""
        noisy, mirrored = self._at(_Q), self._at(_CONJUGATE)
        misfit, mirrored_misfit = (self._fit(each) - self._fit(_Z) for each in (_Q, _CONJUGATE))
        # The product f g of two misfit terms is entire in Q and vanishes at Q = Z: its mean is 0.
        misfit_part = self._symmetric(
            lambda i, j: [(noisy[i] * misfit, mirrored[j] * mirrored_misfit)]
        )
        response_part = self._symmetric(lambda i, j: [(noisy[i], noisy[j] + mirrored[j])])
        return (misfit_part + _exact(self.response_variance) * response_part) / 2

    @cached_property
    def design_square(self) -> sp.ImmutableMatrix:
        """E[AA], which decides whether an early step expands the error."""
        noisy, mirrored = self._at(_Q), self._at(_CONJUGATE)

        def design(i: int, j: int) -> sp.Expr:
            return (noisy[i] * noisy[j] + mirrored[i] * mirrored[j]) / 2

        inner = range(len(noisy))
        return self._symmetric(lambda i, j: [(design(i, k), design(k, j)) for k in inner])

    def mean_field(self, assumed_variance: Any) -> tuple[sp.ImmutableMatrix, sp.ImmutableMatrix]:
        """E A and E b when V is drawn with the assumed variance, right or wrong."""
        noisy = self._at(_Q)
        design = self._symmetric(lambda i, j: [(noisy[i], noisy[j])], assumed_variance)
        target = self._means([(each, self._fit(_Z)) for each in noisy], assumed_variance)
        return design, sp.ImmutableMatrix(target)

    def limit(self, assumed_variance: Any) -> sp.MatrixExpr:
        """The root of the mean field, an unevaluated (E A)⁻¹ E b. Variance 0 is no correction."""
        design, target = self.mean_field(assumed_variance)
        return sp.MatMul(sp.Inverse(design), target)

    def _at(self, argument: sp.Symbol) -> list[sp.Expr]:
        return [feature.xreplace({self.variable: argument}) for feature in self.features]

    def _fit(self, argument: sp.Symbol) -> sp.Expr:
        terms = zip(self.theta, self._at(argument), strict=True)
        return sp.Add(*(_exact(weight) * feature for weight, feature in terms))

    def _symmetric(
        self, entry: Callable[[int, int], list[Pair]], assumed_variance: Any = None
    ) -> sp.ImmutableMatrix:
        """The symmetric matrix whose entry is the mean of a sum of products."""
        size = len(self.features)
        cells = {cell: entry(*cell) for cell in combinations_with_replacement(range(size), 2)}
        pairs = [pair for each in cells.values() for pair in each]
        means = dict(zip(pairs, self._means(pairs, assumed_variance), strict=True))
        ordered = (cells[min(cell), max(cell)] for cell in product(range(size), repeat=2))
        return sp.ImmutableMatrix(size, size, [sp.Add(*map(means.get, each)) for each in ordered])

    def _means(self, pairs: list[Pair], assumed_variance: Any) -> list[sp.Expr]:
        """These are real, as conjugation swaps Q and Q̄, which leaves the law alone."""
        true = _exact(self.measurement_variance)
        drawn = true if assumed_variance is None else _exact(assumed_variance)
        same, across = true - drawn, true + drawn
        noise = sp.ImmutableMatrix([[0, 0, 0], [0, same, across], [0, across, same]])
        total = sp.zeros(len(pairs), 1)
        for weight, mean, variance in (map(_exact, component) for component in self.latent):
            law = GaussianLaw((_Z, _Q, _CONJUGATE), (mean,) * 3, noise + variance * sp.ones(3))
            total += weight * sp.Matrix(law.product_means(pairs))
        return list(total)


def _exact(number: Any) -> sp.Expr:
    return sp.sympify(number, strict=True)
