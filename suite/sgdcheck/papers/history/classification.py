"""How the cumulative historical error behaves, by the exponent β of E‖b_t‖² ≤ B t^−β."""

import sympy as sp

from sgdcheck import Cited, Claim, Figure, Stated, grid, point
from sgdcheck.papers.history import classification_measures as measures
from sgdcheck.papers.history.averaging_notation import (
    SMALL_HISTORY,
    Gamma,
    b,
    cumulative_history,
    mean_square,
)
from sgdcheck.papers.history.notation import B, T, beta, t
from sgdcheck.papers.history.theorems import AVERAGING
from sgdtheory import (
    AtMost,
    BigO,
    ForAll,
    MatrixMean,
    Norm,
    TendsTo,
    by_inequalities,
    by_minkowski,
    by_rates,
    define,
    integers,
    matrix_sequences,
    vectors,
)

THEOREM = AVERAGING
PLACE = "Classification of cumulative errors"

(covariance,) = matrix_sequences("Gamma")
(k,) = integers("k")
(X,) = vectors("X")


_IS_COVARIANCE = sp.Eq(Gamma, MatrixMean((X - MatrixMean(X)) * (X - MatrixMean(X)).T))
_CUMULATIVE = {Gamma: covariance(T), X: cumulative_history}

MINKOWSKI = Cited("Minkowski's inequality", "Williams, Probability with Martingales (1991)")
TRACE_BOUND = Cited(
    "The largest eigenvalue of a covariance is at most its trace",
    "Horn and Johnson, Matrix Analysis (2013)",
    AtMost(Norm(Gamma), mean_square(X)),
    [_IS_COVARIANCE],
).where(_CUMULATIVE)

_sizes = define("m_{#1}", (T,), sp.Sum(t ** (-beta / 2), (t, 1, T)))
minkowski = Claim(
    "history.minkowski",
    "The root mean square of the cumulative error",
    says=AtMost(
        sp.sqrt(mean_square(cumulative_history)),
        sp.sqrt(B / T) * _sizes(T),
    ),
    given=[T >= 1, B >= 0, ForAll(t, t >= 1, mean_square(b(t)) <= B * t**-beta)],
    proof=by_minkowski,
    rests_on=[MINKOWSKI],
    measure=measures.root_mean_square,
    at=[
        *grid(history=["one innovation"], B=[3, "1/3"], beta=["0.3", "2.5"], T=[200]),
        point(history="running", B=5, beta=1, T=1000),
    ],
    slips={"β for β/2": sp.sqrt(B / T) * sp.Sum(t**-beta, (t, 1, T))},
    source=Stated(PLACE, "eq:cumulative_l2"),
)


def _covariance_rate(part: str, rate: sp.Expr, exponents: list[sp.Basic], *at: str) -> Claim:
    return Claim(
        f"history.rates.{part}",
        f"The cumulative covariance when β is {part} 2",
        says=BigO(Norm(covariance(T)), rate, T),
        given=[_IS_COVARIANCE.xreplace(_CUMULATIVE), SMALL_HISTORY, *exponents],
        proof=by_minkowski,
        rests_on=[MINKOWSKI, TRACE_BOUND],
        measure=measures.covariance_growth,
        at=grid(beta=at),
        source=Stated(PLACE, "eq:covariance_rates"),
    )


covariance_rates = [
    _covariance_rate("below", T ** (1 - beta), [beta > 0, beta < 2], "0.4", "1", "1.5"),
    _covariance_rate("at", sp.log(T) ** 2 / T, [sp.Eq(beta, 2)], "2"),
    _covariance_rate("above", 1 / T, [beta > 2], "2.5", "4"),
]
vanishing = Claim(
    "history.rates.vanishing",
    "The cumulative error vanishes when β > 1",
    says=TendsTo(mean_square(cumulative_history), 0, T),
    given=[SMALL_HISTORY, beta > 1],
    proof=by_minkowski,
    rests_on=[MINKOWSKI],
    measure=measures.variance_limit,
    at=grid(beta=["1.3", "3"]),
    source=Stated(PLACE),
)


def _cumulative(weight: sp.Expr) -> sp.Expr:
    """B_T / U when b_t = weight · U, for one variable U of variance 1."""
    return sp.Sum(weight, (t, 1, T)) / sp.sqrt(T)


four = Claim(
    "history.ex-four.limit",
    "A history whose cumulative variance has a positive limit",
    says=TendsTo(_cumulative(1 / sp.sqrt(t)) ** 2, 4, T),
    proof=by_rates,
    slips={"the square forgotten": sp.Integer(2)},
    source=Stated(PLACE),
)
four_is_small = Claim(
    "history.ex-four.bound",
    "That history meets the bound for every β ≤ 1",
    says=AtMost(1 / t, t**-beta),
    given=[t >= 1, beta > 0, beta <= 1],
    proof=by_inequalities,
    at=grid(t=[1, 50], beta=["0.2", "0.999"]),
    source=Stated(PLACE),
)
divergent = Claim(
    "history.ex-div.order",
    "The cumulative variance of the largest history allowed",
    says=TendsTo(_cumulative(t ** (-beta / 2)) ** 2 / T ** (1 - beta), 1 / (1 - beta / 2) ** 2, T),
    given=[beta > 0, beta < 1],
    proof=by_rates,
    at=grid(beta=["0.1", "0.5", "0.99"]),
    source=Stated(PLACE, "eq:covariance_rates+1"),
)
divergence = Claim(
    "history.ex-div.limit",
    "That variance diverges",
    says=TendsTo(_cumulative(t ** (-beta / 2)) ** 2, sp.oo, T),
    given=divergent.given,
    proof=by_rates,
    at=grid(beta=["0.5"]),
    source=Stated(PLACE, "eq:covariance_rates+1"),
)

wavy_weight = (1 + sp.sin(sp.log(t))) / sp.sqrt(t)
wave = define(
    r"\mathrm{Im}({#1}^{i}/(1/2+i))",
    (T,),
    (2 * sp.sin(sp.log(T)) - 4 * sp.cos(sp.log(T))) / 5,
)

oscillation = Claim(
    "history.ex-osc.expansion",
    "A history whose cumulative error oscillates",
    says=TendsTo(_cumulative(wavy_weight) - wave(T), 2, T),
    measure=measures.wavy_centre,
    proof=by_rates,
    source=Stated(PLACE, "eq:covariance_rates+2"),
)
_crest, _trough = (wave(sp.floor(sp.exp(sp.pi * turns))) for turns in (2 * k + 1, 2 * k))
swing = Claim(
    "history.ex-osc.swing",
    "The wave keeps swinging by 8/5 between whole horizons, so the variance has no limit",
    says=TendsTo(_crest - _trough, sp.Rational(8, 5), k),
    proof=by_rates,
    measure=measures.wavy_swing,
    source=Stated(PLACE),
)
bounded = Claim(
    "history.ex-osc.bounded",
    "The oscillating variance is bounded",
    says=BigO(_cumulative(wavy_weight) ** 2, 1, T),
    proof=by_rates,
    measure=measures.wavy_growth,
    source=Stated(PLACE),
)
wavy_is_small = Claim(
    "history.ex-osc.bound",
    "That history meets the bound for every β ≤ 1",
    says=AtMost(wavy_weight**2, 4 * t**-beta),
    given=four_is_small.given,
    proof=by_inequalities,
    at=grid(t=[1, 5, 2576], beta=["0.2", 1]),
    source=Stated(PLACE),
)

by_exponent = Figure(
    "history-classification",
    "The variance of the cumulative error for histories b = w·U. It vanishes for β > 1. At β ≤ 1 "
    "the same bound on the size of b allows a positive limit, oscillation and divergence.",
    measures.classification_panels,
)
