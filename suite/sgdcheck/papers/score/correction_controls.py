"""What becomes of exact correction when each of its hypotheses is dropped."""

import numpy as np
import sympy as sp

from sgdcheck import Added, Claim, Role, grid, point
from sgdcheck.papers.score import score_measures as measures
from sgdcheck.papers.score.theorems import CORRECTION
from sgdtheory import Equal, by_gaussian_moments, define, integers, reals, unproved
from sgdtheory.gaussian import gaussian_mean

THEOREM = CORRECTION
PLACE = Added("Exact correction")

omega, assumed, theta, y, z = reals("omega omega_0 theta y z")
U, V = reals("U V")
(k,) = integers("k")


def corrected(score: sp.Expr, error: sp.Expr = U, drawn: sp.Expr = V) -> sp.Expr:
    return sp.re(score.xreplace({z: z + error + sp.I * drawn}), evaluate=False)


logistic_score = (1 / (1 + sp.exp(-theta * z)) - y) * z
logistic_mean = gaussian_mean(corrected(logistic_score), (U, 0, omega**2), (V, 0, omega**2))
LOGISTIC_POINTS = grid(point(theta=2, omega=1), point(theta=1, omega="0.5"), z=["0.5"], y=[0])

logistic = Claim(
    "score.control.logistic",
    "Exact correction of a score with poles",
    says=Equal(logistic_mean, logistic_score),
    given=[theta > 0, omega > 0],
    proof=by_gaussian_moments,
    measure=measures.logistic_mean,
    at=LOGISTIC_POINTS,
    source=PLACE,
    role=Role.CONTROL,
    finding="The score must be entire, which rules out logistic regression: its pole at iπ/θ "
    "leaves a bias of 0.2334 at z = 0.5, θ = 2, Ω = 1. At θ = 1, Ω = 0.25 the bias is 3.2e-9, "
    "which no simulation would show, so screen the formula for poles.",
)

pole = define("p_{#1}", (k,), (2 * k + 1) * sp.pi / theta)
distance = z**2 + pole(k) ** 2
logistic_bias = Claim(
    "score.sharper.logistic-bias",
    "The bias of the logistic score is a sum over its poles",
    says=Equal(
        logistic_mean,
        logistic_score
        + 2
        / theta
        * sp.Sum(pole(k) ** 2 / distance * sp.exp(-distance / (2 * omega**2)), (k, 0, sp.oo)),
    ),
    given=[theta > 0, omega > 0],
    proof=unproved(
        "a proof would need the residues inside each circle about z, summed under the mean"
    ),
    measure=measures.logistic_mean,
    at=LOGISTIC_POINTS,
    source=PLACE,
    role=Role.SHARPER,
    finding="Each pole adds to the bias in proportion to the chance that the noise reaches it.",
)

standard = reals("x_1 x_2 x_3 x_4 x_5 x_6 x_7 x_8")


def laplace(first: sp.Expr, second: sp.Expr, third: sp.Expr, fourth: sp.Expr) -> sp.Expr:
    """Of four standard normals, this is a Laplace variable of variance ω²."""
    return omega * (first * second + third * fourth) / sp.sqrt(2)


def laplace_control(part: str, title: str, drawn: sp.Expr, finding: str) -> Claim:
    body = corrected(z**4, laplace(*standard[:4]), drawn)
    return Claim(
        f"score.control.laplace.{part}",
        f"Exact correction of z⁴ under Laplace error, {title}",
        says=Equal(gaussian_mean(body, *((x, 0, 1) for x in standard if body.has(x))), z**4),
        given=[omega > 0],
        proof=by_gaussian_moments,
        measure=lambda **at: measures.laplace_mean(z**4, at["z"], at["omega"], part == "matched"),
        at=[point(z="0.5", omega="0.6")],
        source=PLACE,
        role=Role.CONTROL,
        finding=finding,
    )


laplace_controls = [
    laplace_control(
        "gaussian",
        "with a Gaussian V",
        omega * standard[4],
        "The error must be Gaussian. Under Laplace error the score z⁴ is biased by the fourth "
        "cumulant, 3Ω².",
    ),
    laplace_control(
        "matched",
        "with V drawn from the same law",
        laplace(*standard[4:]),
        "Drawing V from the error's own law does not mend this: the bias doubles, to 6Ω².",
    ),
]

wrong_variance = Claim(
    "score.control.wrong-omega",
    "Exact correction with a misjudged variance",
    says=Equal(
        gaussian_mean(corrected(sp.sin(z)), (U, 0, omega**2), (V, 0, assumed**2)), sp.sin(z)
    ),
    given=[omega > 0, assumed > 0],
    proof=by_gaussian_moments,
    measure=lambda z, omega, omega_0: measures.over_noise(
        lambda c: np.sin(float(z) + float(omega) * c.real + 1j * float(omega_0) * c.imag).real, 1
    ),
    at=grid(z=["0.5"], omega=["0.5"], omega_0=["0.3", "0.6"]),
    source=PLACE,
    role=Role.CONTROL,
    finding="Ω must be known. If the true variance exceeds the assumed one by δ, the score is "
    "smoothed by exp(δ∂²/2), which multiplies sin z by exp(−δ/2).",
)
