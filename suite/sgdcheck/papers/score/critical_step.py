"""The three mean-square rates on a strongly convex objective when α = 1."""

from fractions import Fraction

import sympy as sp

from sgdcheck.claims import Added, Claim, Stated
from sgdcheck.grids import grid, point
from sgdcheck.papers.score import strongly_convex, theorems
from sgdcheck.papers.score.descent import N, u
from sgdcheck.papers.score.descent_measures import mean_square_exponent, mean_squares
from sgdcheck.papers.score.notation import alpha, c, mu, s, t
from sgdcheck.papers.score.objectives import SQUARE_VARIANCE
from sgdcheck.papers.score.strongly_convex import CONSTANTS, MODEL, PLACE, REGRESSION, SQUARES, h
from sgdtheory.hypotheses import ForAll
from sgdtheory.notation import define, named
from sgdtheory.provers.asymptotics import by_rates
from sgdtheory.provers.comparison import by_comparison
from sgdtheory.provers.induction import by_induction
from sgdtheory.provers.solver import by_solver
from sgdtheory.statements import AtMost, BigO
from sgdtheory.symbols import integers, reals

THEOREM = theorems.STRONGLY_CONVEX

# Until the last three claims, only the signs of A, B and D matter.
A, B, D = reals("A B D")
(j,) = integers("j")
q = define("q_{#1}", (t,), 1 - A / h(t) + B / h(t) ** 2)
C = named("C", sp.exp(2 * B / h(N)))
FROM_N = [A > 0, B >= 0, h(N) >= 1, h(N) > A]
FACTORS = [point(A="0.15", B="0.04", gamma="0.5"), point(A=2, B="6.5", gamma="-0.5")]

log_factor = Claim(
    "score.prodq.log",
    "The logarithm of one factor",
    says=BigO(sp.log(q(t)) + A / h(t), h(t) ** -2, t),
    proof=by_rates,
    at=FACTORS,
    source=Stated(PLACE),
)
factor_bound = Claim(
    "score.prodq.factor",
    "One factor, bounded by a ratio that telescopes",
    says=AtMost(q(t), sp.exp(2 * B / h(t) - 2 * B / h(t + 1) - A * sp.log(1 + 1 / h(t)))),
    given=[A > 0, B >= 0, h(t) >= 1],
    proof=by_solver,
    at=grid(*FACTORS, t=[2, 300]),
    source=Added(PLACE),
)
product = sp.Product(q(j), (j, s, t - 1))
telescoped = Claim(
    "score.prodq.telescoped",
    "The product of the factors",
    says=AtMost(product, sp.exp(2 * B / h(s) - 2 * B / h(t)) * (h(s) / h(t)) ** A),
    given=[*FROM_N, s >= N, t >= s],
    proof=by_induction,
    rests_on=[factor_bound],
    at=grid(*FACTORS, N=[3], s=[3, 200], t=[250]),
    source=Added(PLACE),
)
product_bound = Claim(
    "score.prodq.bound",
    "The product is at most a constant times a power",
    says=AtMost(product, C * (h(s) / h(t)) ** A),
    given=telescoped.given,
    proof=by_solver,
    rests_on=[telescoped],
    at=telescoped.at,
    source=Stated(PLACE, "eq:mse_scalar+2"),
)

RECURSION = ForAll(t, t >= N, (u(t) >= 0) & (u(t + 1) <= q(t) * u(t) + D / h(t) ** 2))
total = sp.Sum(h(s) ** (A - 2), (s, N, t - 1))
iterated = Claim(
    "score.three.iterated",
    "The recursion, iterated from N",
    says=AtMost(u(t), 2**A * C * h(t) ** -A * (h(N) ** A * u(N) + D * total)),
    given=[RECURSION, *FROM_N, D >= 0, t >= N],
    proof=by_induction,
    rests_on=[factor_bound],
    measure=mean_squares,
    at=grid(
        *(
            {
                **REGRESSION,
                "c": c,
                "A": c / 2,
                "B": (1 + SQUARE_VARIANCE) * c**2 / 16,
                "D": 4 * c**2,
            }
            for c in (Fraction(1, 10), Fraction(3))
        ),
        gamma=[50],
        alpha=[1],
        N=[3],
        t=[3, 200],
    ),
    source=Stated(PLACE, "eq:mse_scalar+3"),
)
REGIMES = [
    ("above", ">", "1.75", t ** (A - 1), 1 / t),
    ("at", "==", 1, sp.log(t), sp.log(t) / t),
    ("below", "<", "0.5", 1, t**-strongly_convex.A),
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
