"""The stationary variance of the heavy ball on F(x) = hx²/2, with noise of variance 1.

x_{t+1} = x_t − η(h x_t + ξ_t) + β(x_t − x_{t−1}). The last lemma is false on purpose.
"""

import sympy as sp

from sgdcheck import Claim, Role, Stated, Theorem, grid
from sgdnumerics import Process, process_limit
from sgdtheory import Above, AtMost, Equal, named, reals

THEOREM = Theorem("heavy-ball", "The stationary variance of the heavy ball")

h, eta, beta, v, r = reals("h eta beta v r")
a = named("a", 1 + beta - eta * h)
STABLE = [h > 0, eta > 0, beta >= 0, beta < 1, eta * h < 2 * (1 + beta)]
GRID = grid(h=[1, 3], eta=["0.1"], beta=[0, "0.5", "0.9"])
VARIANCE = eta * (1 + beta) / (h * (1 - beta) * (2 * (1 + beta) - eta * h))


def measured_variance(h, eta, beta, seed):
    """Knows the update and nothing of the formula: simulation, exact moments, then the limit."""
    x, before, xi = reals("x before xi")
    update = {x: x - eta * (h * x + xi) + beta * (x - before), before: x}
    return process_limit(Process(update, noise={xi: "laplace"}, observed=[x]), seed)


positive = Claim(
    "ball.positive",
    "The formula is positive wherever the iteration is stable",
    says=Above(VARIANCE, 0),
    given=STABLE,
    source=Stated("Lemma 1"),
)

variance = Claim(
    "ball.variance",
    "The stationary equations for v = E x_t² and r = E x_t x_{t−1} fix the variance",
    says=Equal(v, VARIANCE),
    given=[
        *STABLE,
        sp.Eq(v, (a**2 + beta**2) * v - 2 * a * beta * r + eta**2),
        sp.Eq(r, a * v - beta * r),
    ],
    measure=measured_variance,
    at=GRID,
    slips={"no momentum in the numerator": VARIANCE / (1 + beta)},
    source=Stated("Theorem 2", "eq:variance"),
)

rescaled = Claim(
    "ball.rescaled",
    "The variance is at most η/(2h(1 − β))",
    says=AtMost(VARIANCE, eta / (2 * h * (1 - beta))),
    given=STABLE,
    role=Role.CONTROL,
    finding="The rule η/(2h(1 − β)) is the first order in η, and is no upper bound.",
)
