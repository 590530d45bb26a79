import pytest
import sympy as sp
from mpmath import mp
from sympy import Integral, Product, Rational, Sum, cos, exp, log, oo, pi, sin, sqrt

from sgdnumerics import formulas
from sgdnumerics.estimates import NotMeasurable
from sgdnumerics.extrapolation import power_ladder
from sgdtheory.notation import Recursion, named
from sgdtheory.symbols import integers, reals

(x,) = reals("x")
n, k, j = integers("n k j")
TINY = Rational(1, 10**200)


def variance(c):
    return Recursion(sp.Lambda((k, x), (1 - c / k) ** 2 * x + c**2 / k**2), 0, 0, n)


def assert_covers(estimate, truth, width):
    with mp.workdps(80):
        value = mp.mpf(sp.N(truth, 80)) if abs(truth) != oo else float(truth)
        assert estimate.value == value or abs(estimate.value - value) <= estimate.error + 1e-75
    assert estimate.error < width


@pytest.mark.parametrize(
    ("formula", "truth"),
    [
        (Integral(sqrt(1 - x) * log(1 - x), (x, 0, 1)), Rational(-4, 9)),
        (Integral(x ** Rational(-99, 100), (x, 0, 1)), 100),
        (Integral((1 - cos(x)) / x**2, (x, 0, pi)), sp.Si(pi) - 2 / pi),
        (
            Integral(exp(-((x - 116) ** 2) / 29), (x, 0, oo)),
            sqrt(29 * pi) * sp.erfc(-116 / sqrt(29)) / 2,
        ),
        (Integral(exp(-(10**12) * (3 * x - 1) ** 2), (x, -oo, oo)), sqrt(pi) / 3000000),
        (Integral(sp.Abs(sin(x)), (x, 5, 0)), -3 - cos(5)),
        (Integral((x - Rational(1, 3)) ** -2, (x, 0, 1)), oo),
        (Integral(1 / x, (x, 1, oo)), oo),
        (Sum(k ** Rational(-51, 50), (k, 1, oo)), sp.zeta(Rational(51, 50))),
        (Sum(2**k, (k, 1, oo)), oo),
        (Sum((-1) ** k / k, (k, 1, oo)), -log(2)),
        (Sum(1 / (1 + k**2), (k, -oo, oo)), pi * sp.coth(pi)),
        (Sum(k**2, (k, 1, 10**9)) / 10**27, Rational((10**9 + 1) * (2 * 10**9 + 1), 6 * 10**18)),
        (Product(1 - 1 / k**2, (k, 2, oo)), Rational(1, 2)),
        (Sum(Sum(1 / j, (j, k, 50)) ** 2, (k, 1, 50)), 100 - sp.harmonic(50)),
        (Sum(sp.floor(sqrt(k)), (k, 1, 9)), 16),
        (named("a", (exp(TINY) - 1) / TINY), 1),
        (sp.Subs(sp.Derivative(x**x, x, 2), x, 1), 2),
    ],
    ids=lambda value: str(value)[:40],
)
def test_value(formula, truth):
    assert_covers(formulas.evaluate(formula), truth, 1e-8)


def test_a_value_far_beyond_floats():
    huge = formulas.evaluate(sp.Pow(12, 2560000, evaluate=False))
    assert float(mp.log10(huge.value)) == pytest.approx(2560000 * float(mp.log10(12)), abs=1e-8)


@pytest.mark.parametrize(
    "formula",
    [
        Integral(x / (1 + x**2), (x, -oo, oo)),
        Integral(1 / (x**2 - 2), (x, 0, 2)),
        Integral(sin(x), (x, 0, oo)),
        Integral(log(x), (x, -1, 1)),
        Sum((-1) ** k, (k, 0, oo)),
        Sum(1 / (k - 3), (k, 1, 5)),
        Sum(1 / (k - 10**6) ** 2, (k, 1, oo)),
        1 / Sum(1 / k, (k, 1, oo)),
        sp.Subs(sp.Derivative(sp.Abs(x), x), x, 0),
    ],
    ids=str,
)
def test_no_value_is_made_up(formula):
    with pytest.raises(NotMeasurable):
        formulas.evaluate(formula)


@pytest.mark.parametrize(
    ("formula", "truth"),
    [
        ((1 + 1 / n) ** n, sp.E),
        (log(n) / n ** Rational(1, 1000), 0),
        (1 / log(n), 0),
        (log(log(n)), oo),
        (sin(n) / n, 0),
        (Sum(1 / k, (k, 1, n)) - log(n), sp.EulerGamma),
        (Sum(1 / (n + k), (k, 1, n)), log(2)),
        (Sum(1 / k, (k, 1, n)), oo),
        (n * variance(Rational(1, 4)), oo),
    ],
    ids=lambda value: str(value)[:40],
)
def test_limit(formula, truth):
    assert_covers(formulas.limit(formula, n), truth, 1e-7)


def test_known_powers_reach_a_very_slow_limit():
    c = Rational(51, 100)
    found = formulas.limit(n * variance(c), n, power_ladder([1], [0, 2 * c - 1]))
    assert_covers(found, Rational(2601, 200), 1e-6)


@pytest.mark.parametrize(
    "formula", [n / 2 - sp.floor(n / 2), sin(log(n)), 1 / n + (-1) ** n / 10**9], ids=str
)
def test_no_limit_is_made_up(formula):
    with pytest.raises(NotMeasurable):
        formulas.limit(formula, n)


@pytest.mark.parametrize(
    ("formula", "truth"),
    [
        (log(n) ** 3 / sqrt(n), Rational(-1, 2)),
        ((n + 1) ** Rational(3, 4) - n ** Rational(3, 4), Rational(-1, 4)),
        (exp(-sqrt(n)), -oo),
        (Sum(k ** Rational(-51, 50), (k, 1, n)), 0),
        (Sum(1 / k, (k, 1, n)) ** 2 / n, -1),
        (Product(1 - k ** Rational(-3, 4) / 2, (k, 1, n)), -oo),
    ],
    ids=lambda value: str(value)[:40],
)
def test_growth(formula, truth):
    assert_covers(formulas.growth(formula, n), truth, 5e-3)


def test_sequence_of_a_recursion():
    values = formulas.sequence(n * variance(sp.Integer(2)), n, [1, 10, 1000])
    assert values == pytest.approx([4, 38 / 27, 3998 / 2997], rel=1e-15)


def test_the_constant_left_by_the_oscillating_sum(reference):
    total = Sum((1 + sin(log(k))) / sqrt(k), (k, 1, n))
    main = 2 * sqrt(n) + sqrt(n) * (2 * sin(log(n)) - 4 * cos(log(n))) / 5
    # The trapezium rule's terms oscillate too, so they are taken off and not extrapolated.
    term = (1 + sin(log(n))) / sqrt(n)
    ends = term / 2 + term.diff(n) / 12 - term.diff(n, 3) / 720
    (value,) = formulas.sequence(total - main - ends, n, [500])
    assert float(value) == pytest.approx(float(reference["osc_const"]["value"]), rel=1e-13)
