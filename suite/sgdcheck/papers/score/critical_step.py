"""The three mean-square rates on a strongly convex objective when α = 1."""

from fractions import Fraction

import sympy as sp

from sgdcheck import Claim, Stated, grid, point
from sgdcheck.papers.score import strongly_convex, theorems
from sgdcheck.papers.score.critical_step_measures import product_over_power, solution_over_bound
from sgdcheck.papers.score.descent import N, u
from sgdcheck.papers.score.descent_measures import mean_square_exponent
from sgdcheck.papers.score.notation import alpha, c, mu, s, t
from sgdcheck.papers.score.strongly_convex import CONSTANTS, MODEL, PLACE, REGRESSION, SQUARES, h
from sgdtheory import BigO, ForAll, Largest, by_comparison, by_rates, define, integers, reals

THEOREM = theorems.STRONGLY_CONVEX

# Until the last three claims, only the signs of A, B and D matter.
A, B, D = reals("A B D")
(j,) = integers("j")
q = define("q_{#1}", (t,), 1 - A / h(t) + B / h(t) ** 2)
FACTORS = [point(A="0.15", B="0.04", gamma="0.5"), point(A=2, B="6.5", gamma="-0.5")]

log_factor = Claim(
    "score.prodq.log",
    "The logarithm of one factor",
    says=BigO(sp.log(q(t)) + A / h(t), h(t) ** -2, t),
    proof=by_rates,
    at=FACTORS,
    source=Stated(PLACE),
)
_product = sp.Product(q(j), (j, s, t - 1))
product_bound = Claim(
    "score.prodq.bound",
    "A product of the factors is at most a constant times a power, uniformly in s",
    says=BigO(Largest(_product / (h(s) / h(t)) ** A, (s, N, t)), 1, t),
    given=[h(N) > 0],
    proof=by_rates,
    measure=product_over_power,
    at=grid(*FACTORS, N=[3]),
    source=Stated(PLACE, "eq:mse_scalar+2"),
)

RECURSION = ForAll(t, t >= N, (u(t) >= 0) & (u(t + 1) <= q(t) * u(t) + D / h(t) ** 2))
total = sp.Sum(h(s) ** (A - 2), (s, N, t - 1))
iterated = Claim(
    "score.three.iterated",
    "Iterated from N, the recursion gives at most a constant times h^−A times the sum",
    says=BigO(u(t) * h(t) ** A / total, 1, t),
    given=[RECURSION, sp.And(A > 0, h(N) > 0)],
    proof=by_rates,
    measure=solution_over_bound,
    at=grid(*FACTORS, N=[3], D=[4]),
    source=Stated(PLACE, "eq:mse_scalar+3"),
)
REGIMES: list[tuple[str, str, str, sp.Expr, sp.Expr]] = [
    ("above", ">", "1.75", t ** (A - 1), 1 / t),
    ("at", "==", "1", sp.log(t), sp.log(t) / t),
    ("below", "<", "0.5", sp.S.One, t**-strongly_convex.A),
]
sum_rates = [
    Claim(
        f"score.three.sum-{name}",
        f"The growth of the sum with A {name} 1",
        says=BigO(total, growth, t),
        given=[h(N) > 0, sp.Rel(A, 1, side)],
        proof=by_rates,
        at=[point(A=value, gamma="0.5", N=2)],
        source=Stated(PLACE),
    )
    for name, side, value, growth, _ in REGIMES
]
mean_square_rates = [
    Claim(
        f"score.three.{name}",
        f"The mean-square rate with A = 2μc {name} 1",
        says=BigO(u(t), rate, t),
        given=[MODEL, *CONSTANTS, SQUARES, sp.Eq(alpha, 1), sp.Rel(2 * mu * c, 1, side)],
        proof=by_comparison,
        rests_on=[strongly_convex.recursion],
        measure=mean_square_exponent,
        at=grid(REGRESSION, c=[2 * Fraction(value)], gamma=[2], alpha=[1]),
        source=Stated(PLACE),
    )
    for name, side, value, _, rate in REGIMES
]
