"""Smaller constants for the convergence theorem, and all the bounds beside the truth."""

from collections.abc import Callable
from functools import partial

import sympy as sp

from sgdcheck import Added, Cited, Claim, Figure, Panel, Role, grid, point
from sgdcheck.papers.history import convergence, initial_interval, one_step, one_step_measures
from sgdcheck.papers.history import convergence_measures as measures
from sgdcheck.papers.history.averaging_notation import STEP_EXPONENT
from sgdcheck.papers.history.convergence_notation import (
    AT_TIME_T,
    BURN_IN,
    LATE,
    MODELS,
    PARAMETERS,
    SCALARS,
    SGD,
    STEP_AT_TIME_T,
    UNIT,
    a,
    c,
    decay,
    h,
    j,
    n,
    next_bound,
    on_sgd,
    q,
    step_size,
)
from sgdcheck.papers.history.notation import B, D, L, alpha, mu, sigma, t
from sgdcheck.papers.history.one_step import V, b, e, eta, g, x
from sgdcheck.papers.history.theorems import CONVERGENCE
from sgdtheory import (
    AtMost,
    ForAll,
    Inner,
    Norm,
    Recursion,
    TendsTo,
    by_gram,
    by_invariant,
    by_rates,
    by_solver,
    log10,
    named,
    reals,
    unfold,
)

THEOREM = CONVERGENCE


r, M = reals("r M")
_INTERPOLATION = Norm(g) ** 2 <= (mu + L) * Inner(e, g) - mu * L * V
_CONTRACTION = Added("Conditional contraction")

interpolation = Claim(
    "history.sharper.contract.interpolation",
    "Cocoercivity, for F less its quadratic lower bound",
    says=AtMost(*_INTERPOLATION.args),
    given=one_step.cocoercive.given,
    proof=Cited("The gradient inequality for smooth strongly convex functions", one_step.NESTEROV),
    measure=one_step.at_gradient,
    at=one_step.PLACES,
    source=_CONTRACTION,
    role=Role.SHARPER,
)
contract = Claim(
    "history.sharper.contract.factor",
    "A gradient step contracts by the square of the factor",
    says=AtMost(Norm(e - eta * g) ** 2, (1 - mu * eta) ** 2 * V),
    given=[_INTERPOLATION, one_step.CONVEXITY[1], *one_step.SMALL_STEP],
    proof=by_gram,
    rests_on=[interpolation, one_step.strongly_monotone],
    measure=one_step.at_gradient,
    at=one_step.STEPS,
    source=_CONTRACTION,
    role=Role.SHARPER,
    finding="A gradient step contracts the squared distance by (1 − μη)², not only by 1 − μη. "
    "F = μx²/2 attains this.",
)
cross_term = Claim(
    "history.sharper.recursion.young",
    "Young's inequality, for a vector that has contracted by r",
    says=AtMost(-2 * Inner(x, b), r * (mu * V + Norm(b) ** 2 / mu)),
    given=[Norm(x) ** 2 <= r**2 * V, r >= 0, mu > 0],
    proof=by_gram,
    at=grid(point(e=[3, 4], x=[0, "2.5"], r="0.5", mu=2), b=[[0, -10], [1, 2]]),
    source=_CONTRACTION,
    role=Role.SHARPER,
)
_BOUND = (1 - mu * eta) * V + eta / mu * Norm(b) ** 2
noiseless = Claim(
    "history.sharper.recursion.noiseless",
    "The squared update without its noise, with smaller constants",
    says=AtMost(one_step.noiseless_distance, _BOUND),
    given=contract.given,
    proof=by_gram,
    rests_on=[contract, cross_term.where({x: e - eta * g, r: 1 - mu * eta})],
    measure=one_step.at_gradient,
    at=one_step.NOISY_STEPS,
    source=_CONTRACTION,
    role=Role.SHARPER,
)
recursion = Claim(
    "history.sharper.recursion.conditional",
    "The conditional recursion with smaller constants",
    says=AtMost(one_step.next_distance, _BOUND + sigma**2 * eta**2),
    given=[*contract.given, *one_step.NOISE],
    proof=by_gram,
    rests_on=[noiseless],
    measure=one_step_measures.next_mean_square,
    at=one_step.NOISY_STEPS,
    source=_CONTRACTION,
    role=Role.SHARPER,
)

_RATES = {c: mu * D, q: D**2 * sigma**2, h: D * B / mu}
_SGD = [*SGD, ForAll(t, t >= 1, _INTERPOLATION.xreplace(AT_TIME_T))]
scalar_recursion = Claim(
    "history.sharper.recursion.scalar",
    "The sharper recursion of the mean square",
    says=AtMost(a(t + 1), next_bound(a(t)).xreplace(_RATES)),
    given=[*_SGD, t >= 1, step_size(t) <= 1 / L],
    proof=by_gram,
    rests_on=[noiseless.where(STEP_AT_TIME_T)],
    measure=on_sgd,
    at=MODELS,
    source=Added("Explicit mean-square bound"),
    role=Role.SHARPER,
)
_RECURSION = a(t + 1) <= next_bound(a(t)).xreplace(_RATES)
smaller_constants = Claim(
    "history.sharper.recursion.constants",
    "The mean-square bound with smaller constants",
    says=AtMost(a(t), a(n) * decay(mu * D) + 2 * D * sigma**2 / mu * t**-alpha + 2 * B / mu**2 / t),
    given=[
        ForAll(t, t >= n, _RECURSION),
        sp.And(PARAMETERS, B >= 0, a(n) >= 0),
        *BURN_IN[:2],
        LATE.xreplace(_RATES),
        t >= n,
    ],
    proof=by_solver,
    rests_on=[scalar_recursion, convergence.scalar_bound.where(_RATES)],
    measure=on_sgd,
    at=MODELS,
    source=Added("Explicit mean-square bound"),
    role=Role.SHARPER,
    finding="C_ξ = 2Dσ²/μ and C_b = 2B/μ² will do, a half and a sixth of the appendix's, and the "
    "initial term decays at twice the rate.",
)
(_now,) = reals("a")
_ETA = step_size(j - 1)
_ATTAINING = partial(
    Claim, proof=by_rates, source=Added("Explicit mean-square bound"), role=Role.SHARPER
)
_noisy = Recursion(sp.Lambda((j, _now), (1 - mu * _ETA) ** 2 * _now + (sigma * _ETA) ** 2), 1, 0, t)
_biased = Recursion(sp.Lambda((j, _now), _now - _ETA * (mu * _now + sp.sqrt(B / (j - 1)))), 1, 0, t)
noise_attained = _ATTAINING(
    "history.sharper.recursion.attained-noise",
    "The constant of t^−α in a_t, for F = μx²/2 and no history",
    says=TendsTo(t**alpha * named("a_t", _noisy), D * sigma**2 / (2 * mu), t),
    given=[sp.And(mu > 0, D > 0, *STEP_EXPONENT)],
    measure=measures.noise_constant,
    at=[point(mu=2, D="0.7", alpha="0.6", sigma=3)],
    finding="No C_ξ below Dσ²/(2μ) and no C_b below B/μ² can do, since F = μx²/2 attains them. The "
    "appendix's are 8 and 12 times these.",
)
history_attained = _ATTAINING(
    "history.sharper.recursion.attained-history",
    "The constant of 1/t in a_t, for F = μx²/2, no noise and b_t = √(B/t)",
    says=TendsTo(t * named("e_t", _biased) ** 2, B / mu**2, t),
    given=[*noise_attained.given, B > 0],
    measure=measures.history_constant,
    at=[point(mu=2, D="0.7", alpha="0.6", B=3)],
)
_LARGEST = grid(
    point(shape="largest", c="0.5", alpha="0.75", n=1, q=1, h=1, M=4, start=2), t=[1, 2, 9]
)
ceiling = Claim(
    "history.sharper.c-init.invariant",
    "A constant that the recursion cannot cross",
    says=AtMost(a(t), M),
    given=[
        ForAll(t, t >= 1, a(t + 1) <= next_bound(a(t))),
        SCALARS,
        c <= 1,
        a(1) <= M,
        q + h <= c * M,
        t >= 1,
    ],
    proof=by_invariant(t, sp.S.One, a(t) <= M),
    measure=on_sgd,
    at=_LARGEST,
    source=_CONTRACTION,
    role=Role.SHARPER,
)
_CEILING = sp.Max(a(1), B / mu**2 + D * sigma**2 / mu)
uniform_bound = Claim(
    "history.sharper.c-init.bound",
    "With short steps the mean square is bounded from the start",
    says=AtMost(a(t), _CEILING),
    given=[ForAll(t, t >= 1, _RECURSION), sp.And(PARAMETERS, B >= 0), D * L <= 1, t >= 1],
    proof=by_solver,
    rests_on=[scalar_recursion, ceiling.where({**_RATES, M: _CEILING})],
    measure=on_sgd,
    at=grid(
        UNIT,
        {**UNIT, "start": 3},
        {**UNIT, "mu": "0.1", "L": "0.1", "D": 10, "sigma": 0},
        t=[1, 2, 256],
    ),
    source=_CONTRACTION,
    role=Role.SHARPER,
    finding="When DL ≤ 1, C_init ≤ max{a₁, B/μ² + Dσ²/μ}: 2 in place of 10^275 at "
    "μ = L = D = σ² = B = a₁ = 1 and α = 3/4.",
)


def _bounds_and_truth() -> list[Panel]:
    at = {name: sp.Rational(UNIT[name.name]) for name in (mu, L, D, alpha, sigma, B, n)}
    explicit = initial_interval.explicit_bound.goal.statement.claimed.xreplace({a(1): sp.S.One})
    true = sp.Rational(on_sgd(**UNIT)[a(n)].value)

    def size(claim: Claim, start: sp.Expr) -> Callable[[int], float]:
        bound = unfold(claim.goal.statement.claimed.xreplace({a(n): start})).xreplace(at)
        return lambda time: float(log10(bound.xreplace({t: sp.Integer(time)})))

    bounds = {
        "the appendix's bound, explicit C_init": size(convergence.mean_square_bound, explicit),
        "the appendix's bound": size(convergence.mean_square_bound, true),
        "the sharper bound": size(smaller_constants, true),
    }
    return measures.bounds_panels(measures.running_model(UNIT), UNIT["n"], bounds)


bounds_and_truth = Figure(
    "history-bounds",
    "The bounds beside the exact a_t, for F = x²/2 and the running average, with "
    "D = σ² = B = a₁ = 1, α = 3/4 and n = 256.",
    _bounds_and_truth,
)
