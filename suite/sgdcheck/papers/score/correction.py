"""Exact correction: the mean of Re g(z + U + iV) is g(z)."""

import numpy as np
import sympy as sp

from sgdcheck import Cited, Claim, Stated, grid, point
from sgdcheck.papers.score import score_measures as measures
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
    g,
    gradient,
    growth,
    is_real,
    phi,
    q,
    sub_gaussian,
    z,
)
from sgdcheck.papers.score.theorems import CORRECTION
from sgdtheory import (
    ZERO_MATRIX,
    ZERO_VECTOR,
    AtMost,
    Equal,
    MatrixIntegral,
    MatrixMean,
    Mean,
    Norm,
    Setting,
    by_domination,
    by_matrix_algebra,
    by_mean_value,
    by_substitution,
    matrices,
    reals,
    relation,
    vectors,
)
from sgdtheory.gaussian import PartialMean, RealPart

THEOREM = CORRECTION
PLACE = "Exact correction"

(rate,) = reals("lambda")
(Omega,) = matrices("Omega")
U, V = vectors("U V")
RANDOM = Setting("the vectors are random")

envelope = Claim(
    "score.env",
    "The score grows at most exponentially",
    says=AtMost(Norm(g(q) - g(ZERO_VECTOR)), M * growth(q)),
    given=[ENTIRE, *ENVELOPE],
    proof=by_mean_value,
    measure=lambda score, q: measures.computed(
        measures.length(measures.value(score, complex(*q)) - measures.value(score, 0))
    ),
    at=grid(LINE, GROWTH, WAVES, q=[["0.01", 0], [3, 0], [-1, "2.5"]]),
    slips={"no exponential": M * Norm(q)},
    source=Stated(PLACE, "eq:appendix_score_envelope"),
)

gaussian_tails = Claim(
    "score.expmom.gaussian",
    "A Gaussian vector is sub-Gaussian, whether or not Ω is singular",
    says=AtMost(sub_gaussian(C).lhs, 2),
    given=[DRAWS, K > 0, relation(4 * Mean(Norm(C) ** 2), "<=", K**2)],
    proof=Cited(
        "The moment generating function of a Gaussian quadratic form",
        "Mathai and Provost, Quadratic Forms in Random Variables (1992)",
    ),
    measure=lambda K, omega: measures.over_noise(lambda c: np.exp(abs(c / float(K)) ** 2), omega),
    at=[point(K=3, omega=1), point(K=1, omega="0.3")],
    source=Stated(PLACE),
)

exponential_moments = Claim(
    "score.expmom.linear",
    "A sub-Gaussian norm has exponential moments of every linear order",
    says=AtMost(Mean(sp.exp(rate * Norm(X))), 2 * sp.exp(rate**2 * K**2 / 4)),
    given=[sub_gaussian(X), K > 0, RANDOM],
    proof=by_domination(
        sp.exp(rate**2 * K**2 / 4 + Norm(X) ** 2 / K**2),
        sp.exp(rate**2 * K**2 / 4) * sp.exp(Norm(X) ** 2 / K**2),
    ),
    # A vector of fixed length meets the bound; a normal one of this spread has the same K.
    measure=lambda law, size, **at: (
        measures.over_latent(lambda x: np.exp(float(at["lambda"]) * abs(x)), size)
        if law == "normal"
        else measures.computed(np.exp(float(at["lambda"] * size)))
    ),
    at=[
        *grid(point(law="normal", size="0.61", K=1), **{"lambda": ["0.1", "1.665", 6]}),
        point(law="fixed", size="0.08325", K="0.1", **{"lambda": "16.65"}),
        point(law="fixed", size="8.325", K=10, **{"lambda": "0.1665"}),
    ],
    source=Stated(PLACE),
)

turned = g(z + sp.exp(sp.I * phi) * C)
FULL_TURN = (phi, 0, 2 * sp.pi)
SCORES = grid(score=["growth", "waves", "singular"], centre=["0.4"], omega=["0.7"])

mean_of_integral = PartialMean(MatrixIntegral(turned, FULL_TURN), C)
integral_of_mean = MatrixIntegral(PartialMean(turned, C), FULL_TURN)

exchange = Claim(
    "score.expmom.fubini",
    "The mean and the angular integral can be exchanged",
    says=Equal(mean_of_integral, integral_of_mean),
    given=[ENTIRE, DRAWS, *ENVELOPE],
    proof=Cited("Fubini's theorem", "Billingsley, Probability and Measure (1995)"),
    rests_on=[envelope, gaussian_tails, exponential_moments],
    measure=lambda score, centre, omega: {
        mean_of_integral: measures.over_noise(
            lambda c: measures.circle_integral(score, centre, c), omega
        ),
        integral_of_mean: measures.integral_of_turned_means(score, centre, omega),
    },
    at=SCORES[1:2],
    source=Stated(PLACE),
)

parts = (U * sp.cos(phi) - V * sp.sin(phi), U * sp.sin(phi) + V * sp.cos(phi))
rotation = Claim(
    "score.rot.covariance",
    "Turning C leaves the covariance of its real and imaginary parts alone",
    says=Equal(
        sp.BlockMatrix([[MatrixMean(row * column.T) for column in parts] for row in parts]),
        sp.BlockMatrix([[Omega, ZERO_MATRIX], [ZERO_MATRIX, Omega]]),
    ),
    given=[
        relation(MatrixMean(U * U.T), "==", Omega),
        relation(MatrixMean(V * V.T), "==", Omega),
        relation(MatrixMean(U * V.T), "==", ZERO_MATRIX),
    ],
    proof=by_matrix_algebra,
    measure=lambda root, phi: measures.turned_covariance(root, phi),
    at=grid(
        point(root=[[1, 0], [2, 3]], Omega=[[1, 2], [2, 13]]),
        point(root=[[1], [-2]], Omega=[[1, -2], [-2, 4]]),
        phi=["0.3", "2.5"],
    ),
    source=Stated(PLACE, "eq:appendix_score_envelope+1"),
)

same_law = Claim(
    "score.rot.law",
    "Turning C leaves its law alone, and so the mean of the score",
    says=Equal(PartialMean(turned, C), PartialMean(g(z + C), C)),
    given=[ENTIRE, DRAWS, *ENVELOPE],
    proof=Cited(
        "A centred Gaussian law is fixed by its covariance",
        "Billingsley, Probability and Measure (1995)",
    ),
    rests_on=[rotation],
    measure=lambda score, centre, omega, phi: {
        PartialMean(turned, C): measures.turned_mean(score, centre, omega, phi),
        PartialMean(g(z + C), C): measures.turned_mean(score, centre, omega),
    },
    at=grid(*SCORES, phi=["0.3"]),
    source=Stated(PLACE),
)

circle_mean = Claim(
    "score.cauchy",
    "The mean of an entire score over a circle is its value at the centre",
    says=Equal(MatrixIntegral(turned, FULL_TURN), 2 * sp.pi * g(z)),
    given=[ENTIRE],
    proof=Cited("Cauchy's mean-value formula", "Ahlfors, Complex Analysis (1979)"),
    measure=lambda score, centre: {
        MatrixIntegral(turned, FULL_TURN): measures.computed(
            measures.circle_integral(score, centre, 0.6 - 0.8j)
        ),
        g(z): measures.computed(measures.stacked(measures.value(score, float(centre)))),
    },
    at=SCORES,
    source=Stated(PLACE, "eq:appendix_score_envelope+2"),
)

complex_mean = Claim(
    "score.unbiased.complex",
    "The complex noise averages out of every entire score of exponential type",
    says=Equal(PartialMean(g(z + C), C), g(z)),
    given=[ENTIRE, DRAWS, *ENVELOPE],
    proof=by_substitution,
    rests_on=[exchange, same_law, circle_mean],
    measure=lambda score, centre, omega: {
        PartialMean(g(z + C), C): measures.turned_mean(score, centre, omega),
        g(z): measures.computed(measures.stacked(measures.value(score, float(centre)))),
    },
    at=SCORES,
    source=Stated(PLACE, "eq:appendix_score_envelope+3"),
)

unbiased = Claim(
    "score.unbiased.real",
    "The corrected score is unbiased for the clean one",
    says=Equal(PartialMean(RealPart(g(z + C)), C), g(z)),
    given=[ENTIRE, DRAWS, *ENVELOPE, is_real(g(z))],
    proof=by_substitution,
    rests_on=[complex_mean],
    measure=lambda score, centre, omega: {
        PartialMean(RealPart(g(z + C)), C): measures.over_noise(
            lambda c: measures.value(score, float(centre) + c).real, omega
        ),
        g(z): measures.computed(measures.value(score, float(centre)).real),
    },
    at=SCORES,
    source=Stated(PLACE),
)

TOWER = (
    "The tower property, for independent Z and C",
    "Billingsley, Probability and Measure (1995)",
)

conditional_mean = Claim(
    "score.cond",
    "Given the past, which fixes θ, the corrected score has the mean ∇F(θ)",
    says=Equal(MatrixMean(G), gradient),
    given=[ENTIRE, DRAWS, *ENVELOPE, is_real(g(Z)), *GRADIENT],
    proof=by_substitution,
    rests_on=[
        Cited(*TOWER, says=Equal(MatrixMean(G), MatrixMean(PartialMean(G, C))), given=[DRAWS]),
        unbiased.where({z: Z}),
    ],
    measure=lambda score, sd, omega: {
        MatrixMean(G): measures.over_sum(lambda q: measures.value(score, q).real, sd, omega),
        gradient: measures.mean_score(score, sd),
    },
    at=grid(score=["growth", "waves", "singular"], sd=["0.85"], omega=["0.5"]),
    source=Stated(PLACE),
)
