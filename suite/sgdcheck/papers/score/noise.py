"""The corrected score meets the classical conditions on its variance and higher moments."""

from typing import Any

import sympy as sp

from sgdcheck import Cited, Claim, Inferred, Stated, grid, point
from sgdcheck.papers.score import correction
from sgdcheck.papers.score import score_measures as measures
from sgdcheck.papers.score.notation import L
from sgdcheck.papers.score.scores import (
    DRAWS,
    ENTIRE,
    ENVELOPE,
    GRADIENT,
    GROWTH,
    LINE,
    WAVES,
    C,
    G,
    K,
    M,
    X,
    Z,
    a,
    g,
    gradient,
    growth,
    is_real,
    sub_gaussian,
    z,
)
from sgdcheck.papers.score.theorems import NOISE
from sgdnumerics import Estimate
from sgdtheory import (
    ZERO_VECTOR,
    AtMost,
    Below,
    Equal,
    Inner,
    MatrixMean,
    Mean,
    Norm,
    by_domination,
    by_gram,
    by_inequalities,
    by_mean_value,
    by_substitution,
    named,
    reals,
    relation,
)
from sgdtheory.gaussian import PartialMean

THEOREM = NOISE
PLACE = "Reduction to classical noise conditions"

A, B, sigma_0, rho_0, r, R = reals("A B sigma_0 rho_0 r R")
change, clean, noise = G - g(Z), g(Z) - gradient, G - gradient
reach = Norm(C) * sp.exp(a * (Norm(Z) + Norm(C)))
K_a = named("K_a", Mean(reach**2))
mean_growth = Mean(growth(Z))
bracket = growth(Z + C) + mean_growth
C_r = named("C_r", Mean(bracket**r))
variance = named(r"\sigma^2", sigma_0**2 + K_a * A)
rho = named(r"\rho", rho_0 + K_a * B)

SCORE = [ENTIRE, DRAWS, *ENVELOPE, is_real(g(Z))]
AMPLITUDE = relation(M**2, "<=", A + B * Norm(gradient) ** 2)
CLEAN_VARIANCE = relation(Mean(Norm(clean) ** 2), "<=", sigma_0**2 + rho_0 * Norm(gradient) ** 2)
MODELS = grid(LINE, GROWTH, WAVES, sd=["0.85"], omega=["0.5"])


def moments(score: str, a: Any, sd: Any, omega: Any) -> dict[sp.Basic, Estimate]:
    found = measures.noise_moments(score, sd, omega)
    return {
        Mean(Norm(change) ** 2): found["correction"],
        Mean(Norm(clean) ** 2): found["clean"],
        Mean(Inner(change, clean)): found["cross"],
        Mean(Norm(noise) ** 2): found["noise"],
        Mean(Norm(G) ** 2): found["score"],
        K_a: measures.correction_constant(a, sd, omega),
        gradient: measures.mean_score(score, sd),
    }


def outcome(score: str, a: Any, sd: Any, latent: Any, draw: Any) -> dict[sp.Basic, Estimate]:
    noisy = measures.value(score, float(latent) + complex(*draw)).real
    return {
        Norm(change): measures.computed(
            measures.length(noisy - measures.value(score, float(latent)))
        ),
        Norm(G - MatrixMean(g(Z))): measures.computed(
            measures.length(noisy - measures.mean_score(score, sd).value)
        ),
        Norm(Z): measures.computed(abs(float(latent))),
        Norm(C): measures.computed(abs(complex(*draw))),
        Norm(Z + C): measures.computed(abs(float(latent) + complex(*draw))),
        mean_growth: measures.mean_growth(a, sd),
    }


def powers(score: str, a: Any, sd: Any, omega: Any, **at: Any) -> dict[sp.Basic, Estimate]:
    return {
        Mean(Norm(G - MatrixMean(g(Z))) ** r): measures.noise_power(score, sd, omega, at["r"]),
        C_r: measures.bracket_power(a, sd, omega, at["r"]),
    }


OUTCOMES = grid(LINE, GROWTH, WAVES, sd=["0.01"], latent=["0.3"], draw=[[2, 0], ["-0.5", "1.5"]])

displacement = Claim(
    "score.delta",
    "The change that the noise makes in the score",
    says=AtMost(Norm(change), M * reach),
    given=SCORE,
    proof=by_mean_value,
    measure=outcome,
    at=[*OUTCOMES, point(**GROWTH, sd=1, latent=3, draw=[1, 0])],
    slips={"no ‖Z‖": M * Norm(C)},
    source=Stated(PLACE, "eq:appendix_score_envelope+4"),
)

correction_error = Claim(
    "score.ka.bound",
    "Its mean square",
    says=AtMost(Mean(Norm(change) ** 2), K_a * M**2),
    given=SCORE,
    proof=by_domination(M**2 * reach**2),
    rests_on=[displacement],
    measure=moments,
    at=[*MODELS, point(score="gentle", M="0.25", a=0, sd=1, omega=1)],
    source=Stated(PLACE),
)

SUB_GAUSSIAN = [DRAWS, sub_gaussian(Z), sub_gaussian(C), K > 0, correction.RANDOM]

finite_constant = Claim(
    "score.ka.finite",
    "K_a is finite",
    says=Below(K_a, sp.oo),
    given=[*SUB_GAUSSIAN, a >= 0],
    proof=by_domination(
        sp.exp(2 * Norm(C)) * sp.exp(2 * a * (Norm(Z) + Norm(C))),
        (sp.exp(4 * (a + 1) * Norm(C)) + sp.exp(4 * a * Norm(Z))) / 2,
    ),
    rests_on=[
        correction.gaussian_tails,
        correction.exponential_moments.where({X: C, correction.rate: 4 * (a + 1)}),
        correction.exponential_moments.where({X: Z, correction.rate: 4 * a}),
    ],
    measure=measures.correction_constant,
    at=grid(a=[0, 2], sd=["0.85"], omega=["0.5"]),
    source=Stated(PLACE),
)

orthogonal = Claim(
    "score.orth.cross",
    "The change is orthogonal to the clean noise",
    says=Equal(Mean(Inner(change, clean)), 0),
    given=SCORE,
    proof=by_substitution,
    rests_on=[
        Cited(
            *correction.TOWER,
            says=Equal(Mean(Inner(change, clean)), Mean(Inner(PartialMean(G, C) - g(Z), clean))),
            given=[DRAWS],
        ),
        correction.unbiased.where({z: Z}),
    ],
    measure=moments,
    at=MODELS,
    source=Stated(PLACE),
)

variances_add = Claim(
    "score.orth.sum",
    "So the two variances add",
    says=Equal(Mean(Norm(noise) ** 2), Mean(Norm(change) ** 2) + Mean(Norm(clean) ** 2)),
    given=SCORE,
    proof=by_gram,
    rests_on=[orthogonal],
    measure=moments,
    at=MODELS,
    source=Stated(PLACE),
)

# With little measurement error the bounds are nearly met, by σ₀ or by ρ₀.
VARIANCE_POINTS = [
    point(**LINE, sd=1, omega="0.01", A=4, B=0, sigma_0=2, rho_0=0),
    point(**LINE, sd="0.1", omega=1, A=4, B=0, sigma_0="0.2", rho_0=0),
    point(**GROWTH, sd="0.85", omega="0.001", A=0, B="0.5", sigma_0=0, rho_0="1.06"),
    point(**WAVES, sd=2, omega="0.001", A=0, B=12, sigma_0=0, rho_0="6.3"),
    point(**WAVES, sd="0.85", omega="0.5", A=1, B=1, sigma_0="0.5", rho_0="0.3"),
]

relative_variance = Claim(
    "score.relvar.noise",
    "The relative variance condition",
    says=AtMost(Mean(Norm(noise) ** 2), variance + rho * Norm(gradient) ** 2),
    given=[*SCORE, AMPLITUDE, CLEAN_VARIANCE],
    proof=by_domination(),
    rests_on=[variances_add, correction_error, finite_constant],
    measure=moments,
    at=VARIANCE_POINTS,
    slips={"no cost of correction": sigma_0**2 + rho_0 * Norm(gradient) ** 2},
    source=Inferred(PLACE),
)

second_moment = Claim(
    "score.relvar.score",
    "The second moment of the corrected score",
    says=AtMost(Mean(Norm(G) ** 2), variance + (1 + rho) * Norm(gradient) ** 2),
    given=[*SCORE, *GRADIENT, AMPLITUDE, CLEAN_VARIANCE],
    proof=by_gram,
    rests_on=[relative_variance, correction.conditional_mean],
    measure=moments,
    at=VARIANCE_POINTS,
    source=Stated(PLACE, "eq:score_second_moment"),
)

centred_noise = Norm(G - MatrixMean(g(Z)))

centred = Claim(
    "score.centre",
    "Centring cancels g(0), so the noise has an envelope of its own",
    says=AtMost(centred_noise, M * bracket),
    given=[*SCORE, is_real(g(ZERO_VECTOR))],
    proof=by_mean_value,
    measure=outcome,
    at=[*OUTCOMES, point(**GROWTH, sd="0.85", latent=0, draw=[0, 0])],
    source=Stated(PLACE, "eq:score_second_moment+1"),
)

POWER_POINTS = [
    *grid(*MODELS, r=[4]),
    point(**LINE, sd=0, omega=1, r=2),
]

higher_moments = Claim(
    "score.highmom.envelope",
    "Every higher moment of the noise",
    says=AtMost(Mean(centred_noise**r), C_r * M**r),
    given=[*centred.given, r >= 2],
    proof=by_domination((M * bracket) ** r, M**r * bracket**r),
    rests_on=[centred],
    measure=powers,
    at=POWER_POINTS,
    source=Stated(PLACE, "eq:higher_noise_moments"),
)

finite_bracket = Claim(
    "score.highmom.finite",
    "C_r is finite",
    says=Below(C_r, sp.oo),
    given=[*SUB_GAUSSIAN, a >= 0, r >= 2],
    proof=Cited(
        "Minkowski's and Hölder's inequalities", "Billingsley, Probability and Measure (1995)"
    ),
    rests_on=[correction.gaussian_tails, correction.exponential_moments],
    measure=lambda a, sd, omega, r: measures.bracket_power(a, sd, omega, r),
    at=grid(a=[1], sd=["0.85"], omega=["0.5"], r=["2.5", 4]),
    source=Stated(PLACE),
)

(slope, distance) = reals("‖∇F‖ ‖e‖")

by_gradient = Claim(
    "score.highmom.gradient",
    "Its factor M^r is controlled by the gradient",
    says=AtMost(M**r, (A + B * slope**2) ** (r / 2)),
    given=[M >= 0, A + B * slope**2 >= M**2, r >= 2],
    proof=by_inequalities,
    at=grid(
        point(M=2, A=3, B="0.25", **{"‖∇F‖": 2}),
        point(M="0.5", A="0.21", B=4, **{"‖∇F‖": "0.1"}),
        r=["2.5", 6],
    ),
    source=Stated(PLACE, "eq:higher_noise_moments"),
)

along_paths = Claim(
    "score.highmom.path",
    "A convergent path stays within some distance R of θ*, where that bound is a constant",
    says=AtMost((A + B * slope**2) ** (r / 2), (A + B * L**2 * R**2) ** (r / 2)),
    given=[A >= 0, B >= 0, L > 0, slope >= 0, slope <= L * distance, distance <= R, r >= 2],
    proof=by_inequalities,
    at=grid(point(A=1, B=2, L=3, **{"‖∇F‖": "0.6", "‖e‖": "0.2"}), R=["0.2", 4], r=["2.5"]),
    source=Stated(PLACE, "eq:higher_noise_moments+1"),
)
