"""The averaged error is a fixed linear map of the summed noise, up to terms that vanish."""

import sympy as sp

from sgdcheck import Cited, Claim, Stated, grid, point
from sgdcheck.papers.history import general_exponent
from sgdcheck.papers.history import linearisation_measures as measures
from sgdcheck.papers.history.averaging_notation import (
    FAST_DECAY,
    L_H,
    LIPSCHITZ_HESSIAN,
    NOISE_COVARIANCE,
    OBJECTIVE,
    SMOOTH,
    STEP_EXPONENT,
    UPDATE,
    b,
    boundary_term,
    e,
    eta,
    hessian,
    index_shift,
    mean_square,
    nonlinearity,
    normalised_sum,
    remainders,
    scaled_average,
    step_increase,
    total_noise,
    u,
    xi,
)
from sgdcheck.papers.history.classification import MINKOWSKI
from sgdcheck.papers.history.general_exponent import CONDITIONS
from sgdcheck.papers.history.notation import HALF, D, H, T, alpha, beta, t
from sgdcheck.papers.history.theorems import AVERAGING
from sgdtheory import (
    ZERO_VECTOR,
    AtMost,
    BigO,
    Equal,
    MatrixSum,
    Mean,
    Norm,
    TendsTo,
    by_inequalities,
    by_matrix_algebra,
    by_minkowski,
    by_rates,
    by_slutsky,
)

THEOREM = AVERAGING
PLACE = "PR linearization"

LINEARISABLE = [*CONDITIONS, *SMOOTH, *FAST_DECAY]
_PATHS = grid(point(**measures.QUADRATIC, D="0.4", alpha="0.7"), T=[1, 2, 30])
_DRIFTS = [
    point(**measures.QUADRATIC, D="0.5", alpha="0.7", beta="0.9"),
    point(**measures.QUADRATIC, D="0.5", alpha="0.6", beta="1.9"),
]

TAYLOR = Cited(
    "Taylor's formula with an integral remainder",
    "Nesterov, Lectures on Convex Optimization (2018)",
    AtMost(Norm(nonlinearity), sp.Integral(Norm(hessian(t, u) - H) * Norm(e(t)), (u, 0, 1))),
    [OBJECTIVE, t >= 1],
)
taylor = Claim(
    "history.taylor",
    "The gradient is linear up to a quadratic remainder",
    says=AtMost(Norm(nonlinearity), L_H / 2 * Norm(e(t)) ** 2),
    given=[OBJECTIVE, t >= 1, L_H >= 0, LIPSCHITZ_HESSIAN],
    proof=by_minkowski,
    rests_on=[TAYLOR],
    measure=measures.taylor_norms,
    at=grid(H=[measures.QUADRATIC["H"]], L_H=["0.9"], error=[["0.01", 0], [1, -2]]),
    source=Stated(PLACE, "eq:quadratic_remainder"),
)
identity = Claim(
    "history.pr-id",
    "The sum of the errors, from the update",
    says=Equal(H * scaled_average, boundary_term - total_noise - remainders),
    given=[UPDATE, D > 0, T >= 1],
    proof=by_matrix_algebra,
    measure=measures.path_sums,
    at=_PATHS,
    slips={"the other timing of ξ": boundary_term - normalised_sum(xi(t) + b(t)) - remainders},
    source=Stated(PLACE, "eq:pr_identity"),
)
by_parts = Claim(
    "history.abel-1",
    "Summation by parts",
    says=Equal(
        boundary_term,
        (e(1) / eta(1) - e(T + 1) / eta(T) + MatrixSum(step_increase * e(t), (t, 2, T)))
        / sp.sqrt(T),
    ),
    given=[D > 0, T >= 1],
    proof=by_matrix_algebra,
    measure=measures.path_sums,
    at=_PATHS,
    source=Stated(PLACE, "eq:pr_identity+1"),
)
slow_steps = Claim(
    "history.step-inc",
    "The reciprocal step grows slowly",
    says=AtMost(step_increase, t ** (alpha - 1) / D),
    given=[t >= 2, D > 0, *STEP_EXPONENT],
    proof=by_inequalities,
    at=grid(t=[2, 1000], alpha=["0.51", "0.999"], D=[3]),
    source=Stated(PLACE),
)


def _power_sum(part: str, power: sp.Expr, rate: sp.Expr, case: sp.Basic, beta: str) -> Claim:
    return Claim(
        f"history.boundary.{part}",
        "A power sum in the bound on the boundary term",
        says=BigO(sp.Sum(t ** (power - 1), (t, 2, T)), rate, T),
        given=[case],
        proof=by_rates,
        at=[point(alpha="0.7", beta=beta)],
        source=Stated(PLACE),
    )


power_sums = [
    _power_sum("noise", alpha / 2, T ** (alpha / 2), alpha > 0, "1"),
    _power_sum("slow", alpha - beta / 2, T ** (alpha - beta / 2), beta < 2 * alpha, "0.6"),
    _power_sum("edge", alpha - beta / 2, sp.log(T), sp.Eq(beta, 2 * alpha), "1.4"),
    _power_sum("fast", alpha - beta / 2, sp.S.One, beta > 2 * alpha, "2"),
]
boundary_rate = Claim(
    "history.boundary.rate",
    "The size of the boundary term",
    says=BigO(mean_square(boundary_term), T ** (alpha - 1) + T ** (2 * alpha - 1 - beta), T),
    given=general_exponent.error_rate.given,
    proof=by_minkowski,
    rests_on=[MINKOWSKI, by_parts, slow_steps, general_exponent.error_rate],
    measure=measures.boundary_growth,
    at=[
        point(**measures.QUADRATIC, D=1, alpha="0.55", beta=4),
        point(H=measures.QUADRATIC["H"], S=[[0, 0], [0, 0]], D=1, alpha="0.6", beta="0.1"),
    ],
    source=Stated(PLACE, "eq:boundary_control"),
)
boundary = Claim(
    "history.boundary.limit",
    "The boundary term vanishes in mean square",
    says=TendsTo(mean_square(boundary_term), 0, T),
    given=[*CONDITIONS, *FAST_DECAY],
    proof=by_rates,
    rests_on=[boundary_rate],
    measure=measures.boundary_limit,
    at=_DRIFTS,
    source=Stated(PLACE, "eq:boundary_control"),
)
remainder = Claim(
    "history.remainder.mean",
    "The Taylor remainders vanish in the mean",
    says=TendsTo(Mean(Norm(remainders)), 0, T),
    given=[*CONDITIONS, sp.And(L_H >= 0, LIPSCHITZ_HESSIAN), beta > HALF],
    proof=by_minkowski,
    rests_on=[taylor, general_exponent.error_rate],
    measure=measures.remainder_limit,
    at=[point(**measures.QUADRATIC, L_H="0.1", D=1, alpha="0.9", beta=1)],
    source=Stated(PLACE, "eq:boundary_control+1"),
)
linear_form = Claim(
    "history.remainder.linearisation",
    "The averaged error is linear in the summed noise",
    says=TendsTo(Mean(Norm(scaled_average + H**-1 * total_noise)), 0, T),
    given=LINEARISABLE,
    proof=by_slutsky({boundary_term: H**-1, remainders: -(H**-1)}),
    rests_on=[identity, boundary, remainder],
    measure=measures.linearisation_limit,
    at=_DRIFTS[1:],
    source=Stated(PLACE, "eq:pr_linearization"),
)
shift_identity = Claim(
    "history.shift.identity",
    "What shifting the index of the noise costs",
    says=Equal(index_shift, (xi(T + 1) - xi(1)) / sp.sqrt(T)),
    given=[T >= 1],
    proof=by_matrix_algebra,
    measure=measures.path_sums,
    at=_PATHS,
    slips={"the other timing of ξ": ZERO_VECTOR},
    source=Stated(PLACE),
)
shift = Claim(
    "history.shift.limit",
    "That cost vanishes in mean square",
    says=TendsTo(mean_square(index_shift), 0, T),
    given=[NOISE_COVARIANCE],
    proof=by_minkowski,
    rests_on=[MINKOWSKI, shift_identity, general_exponent.noise_size],
    measure=measures.shift_limit,
    at=[point(**measures.QUADRATIC)],
    source=Stated(PLACE),
)
