"""The averaged limit law for a history whose weights are multiples of I."""

from functools import cached_property

import sympy as sp

from sgdcheck import Instance
from sgdcheck.papers.history import averaging_notation as said
from sgdcheck.papers.history import limit_law
from sgdcheck.papers.history.notation import Q, T, beta, s, t
from sgdcheck.papers.history.weight_notation import WHITE, ScalarWeights
from sgdtheory import (
    IDENTITY,
    ZERO_VECTOR,
    Equal,
    Fixed,
    ForAll,
    Goal,
    MatrixMean,
    Norm,
    Prover,
    after_showing,
    by_matrix_algebra,
    by_scalar_matrices,
    by_theorem,
    vectors,
)

(b_0,) = vectors("b_0")
_CENTRED = ForAll(s, s >= 1, sp.Eq(MatrixMean(said.epsilon(s)), ZERO_VECTOR))


class ScalarHistory:
    """W_{t,s} = w_{t,s} I and δ_t = start · b_0, where ``start`` is a formula in t."""

    def __init__(self, weights: ScalarWeights, start: sp.Expr = sp.S.Zero) -> None:
        self.weights, self.start = weights, start
        scalar = sp.Eq(said.weight(t, s), weights.w(t, s) * IDENTITY)
        self.definition = sp.And(
            ForAll(t, t >= 1, ForAll(s, (s >= 1) & (s <= t), scalar)),
            ForAll(t, t >= 1, sp.Eq(said.delta(t), start * b_0)),
            *([Fixed(b_0), _CENTRED] if start != 0 else []),
        )
        self.given = [said.REPRESENTATION[0], self.definition, sp.And(*WHITE)]
        """Enough for the moments of b_t."""

    @cached_property
    def model(self) -> list[sp.Basic]:
        """SGD under this history. Its innovations are white, since they are independent."""
        white = sp.And(*(each for each in WHITE if each not in limit_law.MODEL))
        return [*limit_law.MODEL, sp.And(self.definition, white)]

    @cached_property
    def size(self) -> tuple[Goal, Prover]:
        """E‖b_t‖², from the weights."""
        value = sp.Trace(Q) * self.weights.row_squares + self.start**2 * Norm(b_0) ** 2
        size = Equal(said.mean_square(said.b(t)), value)
        return Goal(size, (*self.given, t >= 1)), by_matrix_algebra

    def by_limit_law(self, *more: tuple[Goal, Prover]) -> Prover:
        """Show that the theorem's conditions are these on numbers, and check those."""
        weights, given = self.weights, (said.REPRESENTATION[1], self.definition, T >= 1)
        drift = (sp.Sum(self.start, (t, 1, T)) / sp.sqrt(T)) ** 2 if self.start != 0 else 0
        identities = [
            Equal(said.mean_kernel, weights.total / T * IDENTITY),
            Equal(said.mean_kernel_square, weights.mean_of_squares * Q),
            Equal(said.mean_square(said.normalised_sum(said.delta(t))), drift * Norm(b_0) ** 2),
        ]
        return after_showing(
            *((Goal(each, given), by_matrix_algebra) for each in identities),
            (Goal(Equal(said.largest_kernel, weights.largest), given), by_scalar_matrices),
            *more,
            finish=by_theorem,
        )


def limit_law_at(factor: sp.Expr | int, exponent: sp.Expr | int) -> Instance:
    """The theorem with K = I, Γ = factor · Q and β = exponent."""
    return limit_law.covariance.where({said.K: IDENTITY, said.Gamma: factor * Q, beta: exponent})
