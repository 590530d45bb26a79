"""SGD with historical errors as hypotheses on sequences, and the models that meet them."""

from typing import Any

import sympy as sp

from sgdcheck import grid, point
from sgdcheck.papers.history import convergence_measures as measures
from sgdcheck.papers.history import one_step
from sgdcheck.papers.history.notation import HALF, B, D, L, alpha, mu, sigma, t
from sgdtheory import (
    ForAll,
    Inner,
    Mean,
    Norm,
    define,
    integers,
    named,
    reals,
    sequences,
    vector_sequences,
)

c, q, h, p = reals("c q h p")
j, n = integers("j n")
a, m = sequences("a m")
e, g, b, xi = vector_sequences("e g b xi")
step_size = define(r"\eta_{#1}", (t,), D * t**-alpha)
supersolution_at = define("f_{#1}", (t,), 2 * q / c * t**-alpha + 2 * h / c / t)
product = define("P_{#1,#2}", (n, t), sp.Product(1 - c * j**-alpha, (j, n, t - 1)))
RATES = {c: named("c", mu * D / 2), q: named("q", D**2 * sigma**2), h: named("h", 3 * D * B / mu)}
C_xi, C_b = named(r"C_\xi", 4 * D * sigma**2 / mu), named("C_b", 12 * B / mu**2)

PARAMETERS = sp.And(*one_step.CURVATURES, D > 0, alpha > HALF, alpha < 1)
AT_TIME_T = {one_step.e: e(t), one_step.g: g(t)}
STEP_AT_TIME_T = {**AT_TIME_T, one_step.b: b(t), one_step.eta: step_size(t)}
_MOVE = g(t) + xi(t + 1) + b(t)
SGD = [
    ForAll(t, t >= 1, sp.Eq(e(t + 1), e(t) - step_size(t) * _MOVE)),
    ForAll(t, t >= 1, sp.Eq(a(t), Mean(Norm(e(t)) ** 2))),
    ForAll(t, t >= 1, sp.And(*one_step.CONVEXITY).xreplace(AT_TIME_T)),
    # A martingale difference is orthogonal to all that the past determines.
    ForAll(t, t >= 1, sp.And(*(sp.Eq(Mean(Inner(xi(t + 1), x(t))), 0) for x in (e, g, b)))),
    ForAll(t, t >= 1, Mean(Norm(xi(t + 1)) ** 2) <= sigma**2),
    ForAll(t, t >= 1, Mean(Norm(b(t)) ** 2) <= B / t),
    sp.And(PARAMETERS, B >= 0),
]
LATE = ForAll(t, t >= n, t ** (1 - alpha) >= 2 / c)
BURN_IN = [n >= 1, ForAll(t, t >= n, step_size(t) <= 1 / L), LATE.xreplace(RATES)]
SCALARS = sp.And(c > 0, q >= 0, h >= 0, alpha > 0, alpha < 1)


def on_sgd(**values: Any) -> dict:
    """The true a_1, a_n, a_t and a_{t+1}, as far as the point gives n and t."""
    times = {a(1): 1}
    if "n" in values:
        times[a(n)] = values["n"]
    if "t" in values:
        times |= {a(t): values["t"], a(t + 1): values["t"] + 1}
    return {term: measures.mean_square(time, values) for term, time in times.items()}


AS_SEQUENCE = {one_step.next_distance: a(t + 1), Mean(one_step.V): a(t)}


def next_bound(term: sp.Expr) -> sp.Expr:
    return (1 - c * t**-alpha) * term + q * t ** (-2 * alpha) + h * t ** (-alpha - 1)


def decay(rate: sp.Expr) -> sp.Expr:
    return sp.exp(-rate * (t ** (1 - alpha) - n ** (1 - alpha)) / (1 - alpha))


UNIT = point(shape="line", mu=1, L=1, D=1, alpha="0.75", sigma=1, B=1, start=1, n=256)
PLANE = point(shape="plane", mu=2, L=3, D=1, alpha="0.6", sigma=2, B=3, start=5, n=7)
# Parameters far from 1, at which a wrong exponent outweighs the slack of a bound.
RESCALED = [
    {**UNIT, **point(mu="0.01", L="0.01", D=100, start=0)},
    {**UNIT, **point(mu=100, L=100, D="0.01", sigma="0.01", B=0, start=0)},
]
MODELS = [
    *grid(UNIT, t=[256, 10**5]),
    *grid(PLANE, {**PLANE, "sigma": 0, "start": 0}, {**PLANE, "sigma": 0, "B": 0}, t=[7, 1000]),
    *grid(*RESCALED, t=[10**4]),
]
SCALAR_POINTS = grid(
    point(c="0.5", alpha="0.75", n=256), point(c=1, alpha="0.6", n=6), t=[256, 999]
)
