import mpmath
import pytest
import sympy as sp
from sympy import I, Rational, cos, cosh, exp, sin

from sgdtheory.gaussian import FeatureRegression, GaussianLaw, evaluate_means, gaussian_mean
from sgdtheory.proofs import NoMethod

z, u, v, m, w = sp.symbols("z u v m w", real=True)
FEATURES = (sin(z), cos(7 * z / 10), z**2)
THETA = (1, Rational(-1, 2), Rational(1, 4))
MIXTURE = [(Rational(2, 5), -1, 1), (Rational(3, 5), Rational(3, 2), Rational(9, 16))]


def regression(params):
    latent = MIXTURE if "latent" in params else [(1, Rational(params["m"]), Rational(params["s2"]))]
    return FeatureRegression(
        FEATURES, z, THETA, latent, Rational(params.get("Omega", 0)), Rational(1, 4)
    )


def digits(matrix):
    return mpmath.matrix(matrix.evalf(40).tolist())


def assert_matches(computed, expected):
    expected = mpmath.matrix(expected)
    assert mpmath.mnorm(computed - expected, 1) <= 1e-15 * mpmath.mnorm(expected, 1)


@pytest.fixture(autouse=True)
def forty_digits():
    with mpmath.workdps(40):
        yield


@pytest.mark.parametrize(
    ("name", "moment"),
    [
        ("H_085", "hessian"),
        ("Sstar_0.09", "noise_covariance"),
        ("Sstar_0.25", "noise_covariance"),
        ("Sstar_shift", "noise_covariance"),
        ("EA2", "design_square"),
    ],
)
def test_reference_moments(reference, name, moment):
    exact = getattr(regression(reference[name]["params"]), moment)
    assert not exact.has(I)
    assert_matches(digits(exact), reference[name]["value"])


@pytest.mark.parametrize("name", ["mu_085", "mu_std", "mu_shift", "mu_illcond", "mu_mix"])
def test_reference_smallest_eigenvalue(reference, name):
    spectrum = mpmath.eigsy(digits(regression(reference[name]["params"]).hessian))[0]
    assert_matches(mpmath.matrix([min(spectrum)]), [reference[name]["value"]])


@pytest.mark.parametrize("name", ["naive_0.09", "naive_0.25", "overcorrected"])
def test_reference_limits_with_the_wrong_variance(reference, name):
    params = reference[name]["params"]
    design, target = regression(params).mean_field(Rational(params["Omega_assumed"]))
    assert_matches(mpmath.lu_solve(digits(design), digits(target)), reference[name]["value"])


@pytest.mark.parametrize(
    ("body", "mean"),
    [
        (u**4, m**4 + 6 * m**2 * w + 3 * w**2),
        (cos(2 * u + 1), exp(-2 * w) * cos(2 * m + 1)),
        (u * exp(u), (m + w) * exp(m + w / 2)),
        (2**u, 2**m * exp(w * sp.log(2) ** 2 / 2)),
        (sp.im(exp(I * u), evaluate=False), exp(-w / 2) * sin(m)),
        (sin(sp.pi * u) ** 2 + cos(sp.pi * u) ** 2, 1),
    ],
)
def test_scalar_means(body, mean):
    assert sp.simplify(evaluate_means(gaussian_mean(body, (u, m, w))) - mean) == 0


def test_correction_is_exact_for_a_singular_covariance():
    x, y, a, b = sp.symbols("x y a b", real=True)
    omega = sp.Matrix([[1, 2], [2, 4]]) * w
    law = GaussianLaw((x, y, a, b), (0,) * 4, sp.ImmutableMatrix(sp.diag(omega, omega)))

    def score(first, second):
        return first**2 * second * cosh(first - 3 * second)

    corrected = law.expectation(sp.re(score(z + x + I * a, m + y + I * b), evaluate=False))
    assert sp.expand((corrected - score(z, m)).rewrite(exp)) == 0
    assert sp.expand((law.expectation(score(z + x, m + y)) - score(z, m)).rewrite(exp)) != 0


@pytest.mark.parametrize("body", [1 / (1 + u**2), exp(u**2), sp.Abs(u), u**1000, sin(sp.sqrt(u))])
def test_other_formulas_are_declined(body):
    with pytest.raises(NoMethod):
        evaluate_means(gaussian_mean(body, (u, 0, 1)))
