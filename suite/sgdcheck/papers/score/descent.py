"""What the convex, strongly convex and nonconvex proofs have in common: one step and its noise."""

from collections.abc import Mapping

import sympy as sp

from sgdcheck import Cited, Claim
from sgdcheck.papers.score.notation import HALF, L, T, alpha, c, gamma, rho, sigma, t
from sgdtheory import (
    Fixed,
    ForAll,
    MatrixMean,
    Mean,
    Norm,
    Setting,
    has_matrices,
    integers,
    map_sides,
    named,
    reals,
    sequences,
    vectors,
)

e, g, G = vectors("e g G")
"""θ_t − θ*, ∇F(θ_t) and the corrected score. Means of one step are conditional on θ_t."""

eta, gap, initial = reals("eta f u_1")
(N,) = integers("N")
u, f, squared_gradient, step_size = sequences("u f q eta")
steps = sp.Sum(step_size(t), (t, 1, T))
squared_steps = sp.Sum(step_size(t) ** 2, (t, 1, T))

next_distance = Mean(Norm(e - eta * G) ** 2)
noise_variance = Mean(Norm(G - g) ** 2)
next_gap = named(r"\mathbb E_t f_{t+1}", sp.Symbol("f_next", real=True))
average_gap = named(r"\mathbb E F(\tilde\theta_T) - F^*", sp.Symbol("f_average", real=True))
weighted_gaps = sp.Sum(step_size(t) * f(t), (t, 1, T))
weighted_gradients = sp.Sum(step_size(t) * squared_gradient(t), (t, 1, T))

NOISE = [
    Fixed(e, g),
    sp.Eq(MatrixMean(G), g),
    Mean(Norm(G) ** 2) <= sigma**2 + (1 + rho) * Norm(g) ** 2,
]
SCHEDULE = [c > 0, gamma > -1, alpha > HALF, alpha <= 1]
SHORT_STEPS = [
    L > 0,
    rho >= 0,
    ForAll(t, t >= 1, (step_size(t) > 0) & (step_size(t) <= 1 / ((1 + rho) * L))),
]


def on_schedule(expression: sp.Basic) -> sp.Basic:
    """With η_t = c(t + γ)^−α."""
    return expression.replace(step_size, lambda time: c * (time + gamma) ** -alpha)


def in_expectation(step: Claim, model: Setting, terms: Mapping[sp.Basic, sp.Basic]) -> Cited:
    """A linear bound on one step, with each random term replaced by its mean at time t.

    The hypotheses on vectors become the words of ``model``; those on numbers remain.
    """
    assert step.says is not None
    numeric = [each for each in step.given if not has_matrices(each)]
    return Cited(
        "The tower property of conditional expectation",
        "Williams, Probability with Martingales (1991)",
        step.says.map(lambda side: side.xreplace(terms)),
        [model, t >= 1, *(map_sides(each, lambda side: side.xreplace(terms)) for each in numeric)],
    )
