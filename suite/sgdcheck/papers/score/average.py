"""The limit law of the average when α < 1, and why α must exceed ½."""

import sympy as sp

from sgdcheck import Added, Cited, Claim, Role, Stated, grid, point
from sgdcheck.papers.score import (
    limit_measures,
    localisation,
    nonlinear_measures,
    strongly_convex,
    theorems,
)
from sgdcheck.papers.score.descent import N
from sgdcheck.papers.score.descent import u as mean_square
from sgdcheck.papers.score.linearisation import (
    ASSUMPTIONS,
    LAW_POINTS,
    RECURSION,
    SLOW_POINT,
    SLOW_STEPS,
    STEPS,
    e,
    r,
    step_size,
    xi,
)
from sgdcheck.papers.score.localisation import SLOW_MODEL, SLOW_RUN, local_remainder
from sgdcheck.papers.score.nonlinear_measures import simulated_exponent
from sgdcheck.papers.score.notation import HALF, H, S, T, alpha, c, gamma, s, t
from sgdtheory import (
    AtMost,
    BigO,
    Equal,
    LittleO,
    MatrixSum,
    Mean,
    Norm,
    PositiveDefinite,
    Setting,
    TendsTo,
    by_inequalities,
    by_matrix_algebra,
    by_minkowski,
    by_rates,
    by_spectral_theorem,
    named,
    sequences,
)

THEOREM = theorems.AVERAGE
PLACE = "Polyak–Ruppert averaging"

(bias,) = sequences("b")
scaled_average = MatrixSum(e(t), (t, 1, T)) / sp.sqrt(T)


def _total(term: sp.MatrixExpr) -> MatrixSum:
    return MatrixSum(term, (t, N, T))


_increment = 1 / step_size(t) - 1 / step_size(t - 1)
leftover = (
    e(N) / step_size(N) - e(T + 1) / step_size(T) + MatrixSum(_increment * e(t), (t, N + 1, T))
)
by_parts = Claim(
    "score.abel",
    "Summation by parts",
    says=Equal(H * _total(e(t)), -_total(xi(t)) - _total(r(t)) + leftover),
    given=[RECURSION, STEPS, T >= N],
    proof=by_matrix_algebra,
    measure=nonlinear_measures.short_path,
    at=grid({**SLOW_POINT, "N": 2}, alpha=["0.75"], T=[2, 5]),
    source=Stated(PLACE, "eq:linear_representation+6", "eq:linear_representation+7"),
)
increment = Claim(
    "score.pr-rem.increment",
    "The reciprocal steps grow by O(t^(α−1))",
    says=AtMost(_increment, alpha * (t - 1 + gamma) ** (alpha - 1) / c),
    given=[SLOW_STEPS, t >= 2],
    proof=by_inequalities,
    at=grid(SLOW_POINT, alpha=["0.51", "0.9"], t=[2, 1000]),
    source=Stated(PLACE),
)

_error_rate = strongly_convex.power_rate.where({mean_square(t): Mean(Norm(e(t)) ** 2)})
boundary = Claim(
    "score.pr-rem.boundary",
    "The terms that summation by parts leaves are negligible",
    says=BigO(Mean(Norm(leftover)) / sp.sqrt(T), T ** ((alpha - 1) / 2), T),
    given=[*_error_rate.given, sp.And(N >= 1, T >= N)],
    proof=by_minkowski,
    rests_on=[_error_rate, increment],
    measure=simulated_exponent("boundary"),
    at=[SLOW_RUN],
    source=Stated(PLACE, "eq:linear_representation+8"),
)
nonlinear = Claim(
    "score.pr-rem.nonlinear",
    "The localised nonlinear sum is negligible",
    says=BigO(sp.Sum(local_remainder(t), (t, N, T)) / sp.sqrt(T), T ** (HALF - alpha), T),
    given=[*SLOW_MODEL, N >= 1],
    proof=by_rates,
    rests_on=[localisation.slow_remainder],
    measure=simulated_exponent("remainders"),
    at=[SLOW_RUN],
    source=Stated(PLACE, "eq:linear_representation+9"),
)
_noise_part = H**-1 * MatrixSum(xi(t), (t, 1, T)) / sp.sqrt(T)
representation = Claim(
    "score.normal.noises-sub",
    "The average is a plain sum of noises, up to a term that vanishes in probability",
    says=LittleO(Mean(sp.Min(1, Norm(scaled_average + _noise_part))), 1, T),
    given=[ASSUMPTIONS, SLOW_STEPS],
    proof=Cited("Markov's inequality", "Williams, Probability with Martingales (1991)"),
    rests_on=[by_parts, boundary, nonlinear, localisation.rare_exits],
    measure=simulated_exponent("excess"),
    at=[SLOW_RUN],
    source=Stated(PLACE, "eq:linear_representation+10"),
)
_weight = H**-1 / sp.sqrt(T)
sandwich = H**-1 * S * H**-1
covariance = Claim(
    "score.pr-cov",
    "The covariance of that sum, whose weights are all H⁻¹/√T",
    says=TendsTo(MatrixSum(_weight * S * _weight.T, (s, 1, T)), sandwich, T),
    given=[PositiveDefinite(H)],
    proof=by_spectral_theorem(H, by_rates),
    measure=limit_measures.average,
    at=LAW_POINTS["slow"][:1],
    slips={"as if H and S commuted": H**-2 * S},
    source=Stated(PLACE),
)
half = Claim(
    "score.control.alpha-half",
    "At α = ½ the scaled average would still be centred",
    says=TendsTo(named(r"\mathbb E\sqrt T\,\bar e_T", bias(T)), 0, T),
    given=[
        Setting("F′(x) = x + ½(1 − cos x), the noise is standard normal, and η_t = 1/√t"),
        sp.Eq(alpha, HALF),
    ],
    measure=nonlinear_measures.scaled_bias,
    at=[point(alpha="1/2", c=1, gamma=0)],
    role=Role.CONTROL,
    finding="The hypothesis α > ½ is needed. At α = ½ the nonlinear sum no longer vanishes, and "
    "shifts the scaled average by about −¼ in this example. No quadratic objective shows it.",
    source=Added(PLACE),
)
