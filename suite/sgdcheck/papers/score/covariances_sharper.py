"""The limit covariances at α = 1 in closed form, what follows from that, and what does not."""

import sympy as sp

from sgdcheck import Added, Claim, Figure, Role, grid, point
from sgdcheck.papers.score import covariance_measures as measures
from sgdcheck.papers.score import covariances, theorems
from sgdcheck.papers.score.covariances import (
    GAINS,
    SINGULAR,
    STABLE,
    average_covariance,
    last_covariance,
)
from sgdcheck.papers.score.linearisation import MATRICES, h
from sgdcheck.papers.score.notation import HALF, H, S, c, t
from sgdtheory import (
    IDENTITY,
    AtLeast,
    AtMost,
    Equal,
    Inner,
    PositiveSemidefinite,
    Recursion,
    TendsTo,
    by_matrix_algebra,
    by_rates,
    by_solver,
    named,
    reals,
    vectors,
)

THEOREM = theorems.COVARIANCES
PLACE = Added("The limit covariances at α = 1")

k, d, b, epsilon, noise, u = reals("k d b epsilon s u")
x, y = vectors("x y")
classical = H.I * S * H.I
NOISY = [*STABLE, PositiveSemidefinite(S)]
ALONG_X = [*STABLE, sp.Eq(H * x, h * x), c * h > HALF]
ALONG_BOTH = [*ALONG_X, sp.Eq(H * y, k * y), c * k > HALF]

_SLOW, _FAST = point(x=["-0.6", "0.8"], h=1), point(y=["0.8", "0.6"], k="2.25")
_REPEATED = point(
    H=[[2, 1, 1], [1, 2, 1], [1, 1, 2]],
    S=[[2, 1, 0], [1, 3, -1], [0, -1, 1]],
    x=[1, -1, 0],
    y=[1, 1, -2],
    h=1,
    k=1,
    c=1,
)
PAIRS = [
    *({**each, **_SLOW, **_FAST} for each in GAINS[:3]),
    {**GAINS[3], **_FAST, "x": _FAST["y"], "h": _FAST["k"]},
    _REPEATED,
]
_sum = c * (h + k)

last_entries = Claim(
    "score.sharper.closed-form.last",
    "The last iterate's covariance, between two eigenvectors of H",
    says=Equal(Inner(x, last_covariance() * y), c**2 * Inner(x, S * y) / (_sum - 1)),
    given=ALONG_BOTH,
    proof=by_matrix_algebra,
    measure=measures.entry(measures.critical_integral),
    at=PAIRS,
    source=PLACE,
    role=Role.SHARPER,
)
average_entries = Claim(
    "score.sharper.closed-form.average",
    "The average's covariance, between two eigenvectors of H",
    says=Equal(Inner(x, average_covariance() * y), Inner(x, S * y) / (h * k) * _sum / (_sum - 1)),
    given=ALONG_BOTH,
    proof=by_matrix_algebra,
    rests_on=[covariances.average],
    measure=measures.entry(measures.kernel_integral),
    at=PAIRS,
    source=PLACE,
    role=Role.SHARPER,
    finding="Both covariances at α = 1 have closed forms in the eigenbasis of H. Neither ch = 1 "
    "nor a repeated eigenvalue is a special case.",
)

dominates = Claim(
    "score.sharper.dominates.classical",
    "At α = 1 the average is never better than at α < 1",
    says=AtLeast(average_covariance(), classical),
    given=NOISY,
    proof=by_matrix_algebra,
    rests_on=[covariances.average],
    measure=measures.kernel_integral,
    at=[*grid(MATRICES, c=["0.51", "7.5", 40]), SINGULAR],
    source=PLACE,
    role=Role.SHARPER,
    finding="At α = 1 the average's covariance is H⁻¹SH⁻¹ + H⁻¹ΣH⁻¹/c², where Σ is the last "
    "iterate's. It exceeds the H⁻¹SH⁻¹ of every α < 1, and falls towards it as c grows.",
)
decreasing = Claim(
    "score.sharper.dominates.decreasing",
    "And its covariance decreases in c",
    says=AtMost(average_covariance(d), average_covariance(c)),
    given=[*NOISY, d >= c],
    proof=by_matrix_algebra,
    measure=lambda H, S, d: measures.kernel_integral(H=H, S=S, c=d),
    at=[*grid(GAINS[0], d=["0.51"]), *grid(GAINS[3], d=[2, "7.5"])],
    source=PLACE,
    role=Role.SHARPER,
)

same_update = Claim(
    "score.sharper.bridge.update",
    "A recursive average with gain c/t is SGD on b²/2, with the noise −ε",
    says=Equal((1 - c / t) * b + c / t * epsilon, b - c / t * (b - epsilon)),
    given=[t >= 1],
    proof=by_solver,
    measure=measures.remembered,
    at=grid(c=["0.51", "7.5"], t=[3], b=["0.4"], epsilon=[-2]),
    source=PLACE,
    role=Role.SHARPER,
)
bridges = [
    Claim(
        f"score.sharper.bridge.{name}",
        f"At H = S = 1 the {title} is the constant of {other}",
        says=Equal(Inner(x, covariance * x), constant * Inner(x, S * x)),
        given=[*STABLE, sp.Eq(H * x, x), c > HALF],
        proof=by_matrix_algebra,
        rests_on=[same_update],
        measure=measure,
        at=grid(point(H=[[1]], S=[[1]], x=[1]), c=["0.51", 1, "7.5"]),
        source=PLACE,
        role=Role.SHARPER,
        finding=finding,
    )
    for name, title, other, covariance, constant, measure, finding in [
        (
            "last",
            "last iterate's variance",
            "one step of a recursive average",
            last_covariance(),
            c**2 / (2 * c - 1),
            measures.history_variance,
            "",
        ),
        (
            "average",
            "average's variance",
            "a summed recursive average",
            average_covariance(),
            2 * c / (2 * c - 1),
            measures.history_sum_variance,
            "The two appendices share their constants c²/(2c − 1) and 2c/(2c − 1), because the "
            "recursive average of historical errors is SGD on x²/2 at α = 1.",
        ),
    ]
]

averaging_hurts = Claim(
    "score.sharper.averaging-hurts",
    "Along an eigenvector of H, averaging multiplies the variance by 2/(ch)",
    says=Equal(Inner(x, average_covariance() * x), 2 / (c * h) * Inner(x, last_covariance() * x)),
    given=ALONG_X,
    proof=by_matrix_algebra,
    rests_on=[covariances.average],
    measure=measures.entry(measures.kernel_integral, "xx"),
    at=[{**each, **_SLOW} for each in GAINS[::2]],
    source=PLACE,
    role=Role.SHARPER,
    finding="At α = 1 averaging is worse than the last iterate in each direction with ch < 2. In "
    "the regression, c = 2.6 and h ≈ 0.382, so it doubles the variance in the slowest direction.",
)

scalar_bound = Claim(
    "score.control.scalar-factor",
    "The factor of the slowest direction bounds the average's whole covariance",
    says=AtMost(average_covariance(), 2 * c * h / (2 * c * h - 1) * classical),
    given=[*NOISY, c * h > HALF, PositiveSemidefinite(H - h * IDENTITY)],
    proof=by_matrix_algebra,
    measure=measures.kernel_integral,
    at=[SINGULAR],
    source=PLACE,
    role=Role.CONTROL,
    finding="In the eigenbasis of H no entry of the average's covariance grows by more than "
    "2ch/(2ch − 1), with h = λ_min. That is not a bound in the semidefinite order: it fails for "
    "H = diag(1, 3), S = 11ᵀ and c = 1.",
)

_step = c / (t - 1)
variance = named(
    "V_t",
    Recursion(sp.Lambda((t, u), (1 - _step * h) ** 2 * u + _step**2 * noise), 1, 0, t),
)
small_gain = Claim(
    "score.control.small-ch",
    "The variance V_t on the line has the Lyapunov limit even when cλ_min < ½",
    says=TendsTo(t * variance, c**2 * noise / (2 * c * h - 1), t),
    given=[c > 0, h > 0, noise > 0, 2 * c * h < 1],
    proof=by_rates,
    measure=measures.scaled_variance,
    at=[point(c="0.4", h=1, s=1)],
    source=PLACE,
    role=Role.CONTROL,
    finding="cλ_min > ½ is needed. Below it t·Var θ_t grows without bound, though the Lyapunov "
    "equation still has a solution: the negative variance −0.8 at c = 0.4 and H = S = 1.",
)

ellipses = Figure(
    "score-covariance-ellipses",
    "One standard deviation of each limit law, from exact moments, for an H with the eigenvalues 1 "
    "and 2.25 and an S that does not commute with it. Averaging at α = 1 hurts where ch < 2 and "
    "helps where ch > 2, and never reaches the ellipse of α < 1.",
    lambda: [measures.ellipses(each) for each in grid(MATRICES, c=["0.6", "1.4", "7.5"])],
)
