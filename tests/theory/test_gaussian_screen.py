import pytest
import sympy as sp
from sympy import Abs, cos, exp, log, sin, sqrt

from sgdtheory.gaussian import screen

z, x, theta, y = sp.symbols("z x theta y", real=True)


@pytest.mark.parametrize(
    "formula",
    [
        z**500 * sin(theta * z),
        2**z * sp.cosh(z - 1) / theta,
        sp.S.One,
        sin(z) / z,
        (z**2 - 1) / (z - 1),
        sin(z**2) ** 2 + cos(z**2) ** 2,
    ],
)
def test_admissible(formula):
    assert screen(formula, [z]).admissible is True


@pytest.mark.parametrize(
    ("formula", "reason"),
    [
        ((1 / (1 + exp(-theta * z)) - y) * z, "a pole at z = I*pi/theta"),
        (sp.tanh(z), "a pole at z = I*pi/2"),
        (sin(z) / z**2, "a pole at z = 0"),
        (z**-24, "a pole at z = 0"),
        (1 / (z + exp(z)), "a pole near z = -0.567143"),
        (log(1 + exp(z)), "a branch point at z = I*pi"),
        (sqrt(1 + z**2), "a branch point at z = I"),
        (z ** sp.Rational(7, 2) + 1, "a branch point at z = 0"),
        (z * Abs(z - 2), "a kink at z = 2"),
        (sp.Max(z, 0), "a kink at z = 0"),
        (sp.floor(z), "a jump at z = 0"),
        (exp(1 / z), "an essential singularity at z = 0"),
    ],
)
def test_singularities_are_named(formula, reason):
    found = screen(formula, [z])
    assert (found.entire, found.admissible, found.reason) == (False, False, f"has {reason}")


@pytest.mark.parametrize("formula", [exp(-(z**2)), sp.erf(z), sin(exp(z)), exp(z * x)])
def test_entire_but_too_fast(formula):
    found = screen(formula, [z, x])
    assert (found.entire, found.admissible) == (True, False)


@pytest.mark.parametrize("formula", [cos(sqrt(z)), sp.tan(z) * cos(z), Abs(2 + sin(z))])
def test_singularities_that_cancel_are_not_reported(formula):
    assert screen(formula, [z]).admissible is not False
