"""The regression on sin z, cos 0.7z and z²: its moments, its curvature and its rate."""

from typing import Any

import sympy as sp

import sgdnumerics
from sgdcheck import Cited, Claim, Guessed, Stated, grid, point
from sgdcheck.papers.score import regression_measures as measures
from sgdcheck.papers.score import stand_in, strongly_convex
from sgdcheck.papers.score.notation import H, L, alpha, c, gamma, mu, rho, t
from sgdcheck.papers.score.stand_in import FEATURES, GAIN, z
from sgdcheck.papers.score.theorems import REGRESSION
from sgdnumerics import Estimate
from sgdtheory import (
    IDENTITY,
    Above,
    AtMost,
    Below,
    BigO,
    Equal,
    Fixed,
    Inner,
    MatrixMean,
    Mean,
    Norm,
    PositiveSemidefinite,
    Setting,
    by_comparison,
    by_domination,
    by_exact_values,
    by_gaussian_moments,
    by_gram,
    by_inequalities,
    by_matrix_algebra,
    named,
    random_matrices,
    reals,
    relation,
    vectors,
)
from sgdtheory.gaussian import gaussian_mean

THEOREM = REGRESSION
PLACE = "Moment bounds for nonlinear-feature regression"

Z, U, V, epsilon, m, s, omega, y, r = reals("Z U V epsilon m s omega y r")
psi, e, b, theta, truth = vectors("psi e b theta theta^*")
(A,) = random_matrices("A")

STAND_IN = Setting("H and S are those of the stand-in")
by_stand_in = by_exact_values(
    stand_in.exact_moments, "The entries of H and S are Gaussian moments, known in closed form."
)
NOISES = (U, 0, omega**2), (V, 0, omega**2)


def features(argument: sp.Expr) -> sp.ImmutableMatrix:
    return sp.ImmutableMatrix(FEATURES).xreplace({z: argument})


def score_parts(latent: sp.Expr, response: sp.Expr) -> sp.ImmutableMatrix:
    """[A | b]."""
    noisy = features(named("Q", latent + U + sp.I * V))
    products = noisy * noisy.T.row_join(sp.ImmutableMatrix([response]))
    return products.applyfunc(lambda entry: sp.re(entry, evaluate=False))


conditional_mean = Claim(
    "score.reg-mean.conditional",
    "Given Z = z and Y = y, the mean of [A | b] is ψ [ψᵀ | y], whatever their law",
    says=Equal(
        gaussian_mean(score_parts(z, y), *NOISES),
        features(z) * features(z).T.row_join(sp.ImmutableMatrix([y])),
    ),
    proof=by_gaussian_moments,
    measure=measures.conditional_score,
    at=grid(z=["-1.3", "0.4"], y=[2], omega=["0.3", 1]),
    source=Stated(PLACE),
)

coefficients = sp.ImmutableMatrix(reals("theta_1 theta_2 theta_3"))
response = named("Y", features(Z).dot(coefficients) + epsilon)
RESPONSE_NOISE = (epsilon, 0, stand_in.RESPONSE_SD**2)

mean = Claim(
    "score.reg-mean.score",
    "So for any latent law EA = H and Eb = Hθ*: at every θ the mean score is H(θ − θ*)",
    says=Equal(MatrixMean(A * theta - b), H * (theta - truth)),
    given=[Setting("H = E ψψᵀ, and Y = ψᵀθ* + ε, where ε has the mean 0 given Z")],
    proof=Cited("The tower property", "Billingsley, Probability and Measure (1995)"),
    rests_on=[conditional_mean],
    measure=lambda law, **at: {
        MatrixMean(A * theta - b): measures.mean_score(law, at["theta"], at["theta^*"]),
        H: measures.hessian(law),
    },
    at=grid(
        point(law="stand-in", theta=[0, 0, 0]),
        point(law="mixture", theta=[2, "0.3", -1]),
        **{"theta^*": [[1, "-0.5", "0.25"]]},
    ),
    source=Stated(PLACE),
)

size = sp.Add(*(entry**2 for entry in score_parts(Z, response))) ** (r / 2)
all_moments = Claim(
    "score.reg-mom",
    "A and b have moments of every order, within each normal component of the latent law",
    says=Below(gaussian_mean(size, (Z, m, s**2), *NOISES, RESPONSE_NOISE), sp.oo),
    given=[r > 0],
    proof=by_gaussian_moments,
    measure=measures.score_size,
    at=grid(m=["0.25"], s=["0.85"], omega=["0.3"], r=[2, 4]),
    source=Stated(PLACE),
    finding="The regression lies outside the envelope as reconstructed, since Y is not "
    "sub-Gaussian. The appendix proves its variance bound directly. Its limit laws need one line "
    "more: ‖ξ‖ ≤ ‖A − H‖‖e‖ + ‖Aθ* − b‖, which has every moment.",
)

derivatives = [[sp.Derivative(each, (z, n)) if n else each for each in FEATURES] for n in range(3)]
independent = Claim(
    "score.reg-pd.independent",
    "The features are linearly independent, since their Wronskian at 0 is not 0",
    says=Equal(sp.Matrix(derivatives).det(method="laplace"), -2),
    given=[sp.Eq(z, 0)],
    proof=by_inequalities,
    measure=measures.wronskian,
    at=[point(z=0)],
    source=Stated(PLACE),
)

definite = Claim(
    "score.reg-pd.definite",
    "So H is positive definite",
    says=Above(MatrixMean(psi * psi.T), sp.ZeroMatrix(3, 3)),
    given=[Setting("ψ holds the features of Z, whose density is positive everywhere")],
    proof=Cited("Gram's criterion", "Horn and Johnson, Matrix Analysis (2013)"),
    rests_on=[independent],
    measure=measures.hessian,
    at=grid(law=list(measures.LAWS)),
    source=Stated(PLACE),
)

objective = Claim(
    "score.reg-pd.objective",
    "F, half the mean square of the fit's error ψᵀθ − ψᵀθ*, is a quadratic form in e = θ − θ*",
    says=Equal(Mean(Inner(psi, e) ** 2) / 2, Inner(e, H * e) / 2),
    given=[relation(MatrixMean(psi * psi.T), "==", H), Fixed(e)],
    proof=by_matrix_algebra,
    measure=lambda law, **at: {
        Mean(Inner(psi, e) ** 2): measures.squared_fit(law, at["e"]),
        H: measures.hessian(law),
    },
    at=grid(law=["stand-in", "mixture"], e=[[1, "-2", "0.5"]]),
    source=Stated(PLACE, "app:regression+2"),
)

noise, at_truth = A * (truth + e) - b - H * e, A * truth - b

split = Claim(
    "score.reg-var.split",
    "The noise is a multiplicative part and an additive one",
    says=Equal(noise, (A - H) * e + at_truth),
    proof=by_matrix_algebra,
    at=[point(A=[[2, 1], [1, -3]], H=[[1, 0], [0, 2]], e=[1, -2], b=[3, 1], **{"theta^*": [2, 5]})],
    source=Stated(PLACE, "app:regression+3"),
)

spread = Mean(Norm(A - H) ** 2)


def variances(model: str, e: Any) -> dict[sp.Basic, Estimate]:
    return {
        Mean(Norm(noise) ** 2): measures.noise_variance(model, e),
        Mean(Norm(at_truth) ** 2): measures.noise_variance(model),
        spread: measures.design_spread(model),
        H: sgdnumerics.regression.hessian(measures.noise_model(model)),
    }


VARIANCE_POINTS = [
    point(model="stand-in", e=["0.1", "-0.2", 2], mu="0.382"),
    point(model="stand-in", e=[0, 0, 0], mu="0.382"),
    point(model="aligned", e=[1], mu="0.0001"),
]
OBSERVATION = [Setting("A and b come from one observation"), Fixed(e, truth)]

variance = Claim(
    "score.reg-var.bound",
    "Its variance",
    says=AtMost(Mean(Norm(noise) ** 2), 2 * Mean(Norm(at_truth) ** 2) + 2 * spread * Norm(e) ** 2),
    given=OBSERVATION,
    proof=by_gram,
    rests_on=[split, all_moments],
    measure=variances,
    at=VARIANCE_POINTS,
    source=Stated(PLACE, "app:regression+3"),
)

distance = Claim(
    "score.reg-var.distance",
    "The gradient He controls the error",
    says=AtMost(Norm(e), Norm(H * e) / mu),
    given=[PositiveSemidefinite(H - mu * IDENTITY), mu > 0],
    proof=by_gram,
    at=grid(point(H=[[2, 1], [1, 2]], mu=1), e=[[1, -1], [2, 1]]),
    source=Stated(PLACE),
)

relative_variance = Claim(
    "score.reg-var.relative",
    "The relative variance condition, with σ² = 2E‖Aθ* − b‖² and ρ = 2E‖A − H‖²/μ²",
    says=AtMost(
        Mean(Norm(noise) ** 2),
        2 * Mean(Norm(at_truth) ** 2) + 2 * spread / mu**2 * Norm(H * e) ** 2,
    ),
    given=[*OBSERVATION, *distance.given],
    proof=by_domination(),
    rests_on=[variance, distance],
    measure=variances,
    at=VARIANCE_POINTS,
    source=Stated(PLACE),
)

curvature_above = Claim(
    "score.reg-mu.lower",
    "In the stand-in, μ is above 0.3821",
    says=Above(H, sp.Rational("0.3821") * sp.Identity(3)),
    given=[STAND_IN],
    proof=by_stand_in,
    measure=lambda: measures.hessian(),
    at=[{}],
    source=Guessed(PLACE),
    finding="The appendix does not give the latent law, so N(0, 0.85²) is a stand-in. It gives the "
    "stated μ ≈ 0.382, which N(0, 1) does not (0.432), but so does a mixture of two normals.",
)

curvature_below = Claim(
    "score.reg-mu.upper",
    "And below 0.3822, since it is at most a diagonal entry of H",
    says=Below(gaussian_mean(sp.sin(Z) ** 2, (Z, 0, stand_in.LATENT_SD**2)), sp.Rational("0.3822")),
    proof=by_gaussian_moments,
    measure=lambda: measures.derived(lambda H: H[0, 0], measures.hessian()),
    source=Guessed(PLACE),
)

gain = Claim(
    "score.reg-rate.gain",
    "With c = 2.6, the product 2μc is above 1.98, and so above 1",
    says=Above(2 * GAIN * H, sp.Rational("1.98") * sp.Identity(3)),
    given=[STAND_IN],
    proof=by_stand_in,
    measure=lambda: {H: measures.hessian()},
    at=[{}],
    source=Guessed(PLACE),
)

rate = Claim(
    "score.reg-rate.mse",
    "So the mean squared error is O(1/t)",
    says=BigO(strongly_convex.u(t), 1 / t, t),
    given=[
        strongly_convex.MODEL,
        strongly_convex.SQUARES,
        *(mu > sp.Rational("0.3821"), L > 0, rho >= 0, gamma > -1),
    ],
    proof=by_comparison,
    rests_on=[
        strongly_convex.recursion.where({alpha: 1, c: GAIN}),
        mean,
        relative_variance,
        curvature_above,
        gain,
    ],
    measure=measures.mse_exponent,
    at=[point(mu="0.38212", gamma=stand_in.OFFSET)],
    source=Stated(PLACE),
)
