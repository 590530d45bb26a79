"""Exact and ball evaluation: values, exact zeros, undefined points, integrals and series."""

import random

import mpmath
import pytest
import sympy as sp
from flint import arb
from sympy import Integral, Product, Sum, cos, exp, log, oo, pi, sin, sqrt
from sympy import Rational as R

from sgdtheory.balls import Undefined, enclose, holds, rational_value, sign
from sgdtheory.conditions import relation
from sgdtheory.notation import Recursion, named
from sgdtheory.proofs import NoMethod
from sgdtheory.symbols import integers, reals

x, c = reals("x c")
k, n = integers("k n")


@pytest.mark.parametrize(
    ("expression", "value", "expected"),
    [
        (log(1 + x), R(1, 10**12), 1),
        (exp(x) - 1 - x, R(1, 10**300), 1),
        (x**2 - 2, sqrt(2), 0),
        (sqrt(3 + 2 * x) - 1 - x, sqrt(2), 0),
        (x**3 - x - 1, sp.CRootOf(c**3 - c - 1, 0), 0),
        (log(x) - 2 * log(2), 4, 0),
        (sin(x) ** 2 + cos(x) ** 2 - 1, 1, 0),
        (sp.floor(log(x) / log(2)) - 3, 8, 0),
        (sp.ceiling(4 ** (1 / (1 - x))) - 4**10, R(9, 10), 0),
        (sp.Derivative(log(1 + exp(x)), x, 2) - R(1, 4), 0, 0),
        (10**x - 9**x, 2_762_703, 1),
        (log(2 ** (2**x)) - 2**x, 60, -1),
        (sp.Derivative(sp.Abs(x), x), 0, None),
    ],
)
def test_sign(expression, value, expected):
    assert sign(expression, {x: value}) == expected


@pytest.mark.parametrize(
    ("expression", "value"),
    [
        ((2**x - 1) / x, 0),
        (1 / (1 + 1 / x), 0),
        (1 / (x**2 - 2), sqrt(2)),
        (x * log(x), 0),
        (x ** R(1, 3), -8),
        (sp.tan(x), pi / 2),
        (sp.gamma(x), -2),
        (sp.asin(x), 2),
        (Sum(1 / (k - x), (k, 1, 5)), 3),
    ],
)
def test_undefined_points_are_seen(expression, value):
    with pytest.raises(Undefined):
        enclose(expression, {x: value})


def test_a_finite_ball_means_defined_throughout():
    assert enclose(x**2, {x: arb(0, 1)}).contains(arb(1))
    for expression in (1 / x, log(x), sqrt(x), c / x, sin(1 / x)):
        assert not enclose(expression, {x: arb(0, 1), c: 0}).is_finite()
    assert holds(x > 0, {x: arb(0, 1)}) is None


def test_loops_are_exact():
    average = Recursion(sp.Lambda((k, x), (1 - 1 / k) * x + 1 / k**2), 0, 0, n)
    assert rational_value(named("v", average), {n: 40}) == sp.harmonic(40) / 40
    assert rational_value(Product(1 - c / k, (k, 1, n)), {c: R(5, 2), n: 2}) == R(3, 8)
    assert rational_value(Sum(k, (k, 1, n)), {n: 0}) == 0
    with pytest.raises(NoMethod, match="reversed"):
        enclose(Sum(k, (k, 1, n)), {n: -3})
    with pytest.raises(NoMethod, match="steps"):
        enclose(average, {n: 10**9})


@pytest.mark.parametrize(
    ("quantity", "value"),
    [
        (Integral(sqrt(1 - x) * log(1 - x), (x, 0, 1)), R(-4, 9)),
        (Integral(x ** R(-99, 100), (x, 0, 1)), 100),
        (Integral((cos(x**2) - cos(x)) / x**2, (x, -oo, oo)), pi - sqrt(2 * pi)),
        (Integral(exp(-((x - 10**5) ** 2)), (x, 0, oo)), sqrt(pi)),
        (Integral(sin(log(x)) / sqrt(x), (x, 0, 1)), R(-4, 5)),
        (Integral(log(sin(x)), (x, 0, pi)), -pi * log(2)),
        (Integral(x**3 / (exp(x) - 1), (x, 0, oo)), pi**4 / 15),
        (Integral(1 / (x * log(x) ** 2), (x, 2, oo)), 1 / log(2)),
        (Integral(exp(x - exp(x)), (x, -oo, oo)), 1),
        (Integral(sp.floor(x), (x, R(7, 2), 0)), R(-9, 2)),
        (Integral(1 / sqrt(sp.Abs(x**2 - 2)), (x, 0, 2)), pi / 2 + sp.acosh(sqrt(2))),
        (Integral(1 - sp.erf(x), (x, 0, oo)), 1 / sqrt(pi)),
        (Integral(x**x, (x, 0, 1)), -Sum((-1) ** k / k**k, (k, 1, oo))),
        (Sum(cos(k * pi / 20) / k**2, (k, 1, oo)), pi**2 * (R(1, 6) - R(1, 40) + R(1, 1600))),
        (Sum(k ** R(-51, 50), (k, 1, oo)), sp.zeta(R(51, 50))),
        (Sum(sin(k) / k, (k, 1, oo)), (pi - 1) / 2),
        (Sum((-1) ** k * log(k) / k, (k, 1, oo)), sp.EulerGamma * log(2) - log(2) ** 2 / 2),
        (Sum(sp.harmonic(k) / k**2, (k, 1, oo)), 2 * sp.zeta(3)),
        (Sum(1 / sp.binomial(2 * k, k), (k, 1, oo)), R(1, 3) + 2 * pi / (9 * sqrt(3))),
        (Sum(1 / (1 + k**2), (k, -oo, oo)), pi / sp.tanh(pi)),
        (Sum(1 / sqrt(k), (k, 1, n)) - 2 * sqrt(n), sp.harmonic(n, R(1, 2)) - 2 * sqrt(n)),
        (Sum(log(k), (k, 1, n)) / n, sp.loggamma(n + 1) / n),
        (Product(1 - 1 / (4 * k**2), (k, 1, oo)), 2 / pi),
    ],
    ids=str,
)
def test_enclosures_are_right_and_narrow(quantity, value):
    ball = enclose(quantity, {n: 10**30})
    assert ball.overlaps(enclose(value, {n: 10**30}, bits=256))
    assert ball.rad() < 1e-15


@pytest.mark.parametrize(
    "quantity",
    [
        Integral(1 / (x - R(1, 3)) ** 2, (x, 0, 1)),
        Integral(1 / x, (x, -1, 1)),
        Integral(sp.tan(x), (x, 0, pi)),
        Integral(x / (1 + x**2), (x, -oo, oo)),
        Integral(sin(x), (x, 0, oo)),
        Integral(sin(x) ** 2 / x, (x, 0, oo)),
        Integral(1 / (x * log(x)), (x, 2, oo)),
        Integral(log(x), (x, -1, 1)),
        Sum((-1) ** k, (k, 1, oo)),
        Sum(2**k, (k, 1, oo)),
        Sum(1 / (k * log(k)), (k, 2, oo)),
        Sum(cos(2 * pi * k / 3) ** 3 / k, (k, 1, oo)),
        Sum((-1) ** k / (sqrt(k) + (-1) ** k), (k, 2, oo)),
    ],
    ids=str,
)
def test_divergence_is_shown(quantity):
    with pytest.raises(Undefined):
        enclose(quantity)


def test_terms_that_cancel_on_the_integers_do_not_diverge():
    assert 0 in enclose(Sum(((-1) ** k - cos(pi * k + 2 * pi * k)) * k, (k, 1, oo)))


def test_fine_comparisons():
    assert sign(1 + 2 * Sum(exp(-(k**2) / 100), (k, 1, oo)) - 10 * sqrt(pi)) == 1
    assert holds(relation(Sum(1 / (k * log(k) ** 2), (k, 2, oo)), ">", R(21097, 10000)))
    bound = relation(Sum(1 / sqrt(k), (k, 1, n)), ">=", 2 * sqrt(n) - R(146, 100))
    assert [holds(bound, {n: size}) for size in (10**6, 3 * 10**6)] == [True, False]


def test_long_sums_agree_with_adding_their_terms():
    rng = random.Random(5)
    for _ in range(6):
        a, b, w = (R(rng.randint(1, 9), rng.randint(2, 4)) for _ in range(3))
        pieces = [
            (k + a) ** -b,
            log(k + b),
            sp.atan(a * k),
            exp(a / k),
            2 + cos(w / k),
            sqrt(k + w),
        ]
        term = sp.Mul(*rng.sample(pieces, 3))
        by_tail = enclose(Sum(term, (k, 1, 2500)))
        by_terms = enclose(Sum(term, (k, 1, 1250)) + Sum(term, (k, 1251, 2500)))
        assert by_tail.overlaps(by_terms)
        assert by_tail.rel_accuracy_bits() > 30


def test_quadrature_agrees_with_mpmath():
    ball = enclose(Integral(exp(-x) * sp.atan(x) / sqrt(x + x**3), (x, 0, oo)))
    with mpmath.workdps(25):
        value = mpmath.quad(
            lambda t: mpmath.exp(-t) * mpmath.atan(t) / mpmath.sqrt(t + t**3), [0, 1, 9, mpmath.inf]
        )
        assert abs(ball - arb(str(value))) < 1e-15


def test_zeta_of_a_large_order_is_close_to_its_first_term():
    def scaled(order):
        factors = sp.zeta(order, 3, evaluate=False), sp.Pow(3, order, evaluate=False)
        return sp.Mul(*factors, evaluate=False)

    assert holds(sp.Lt(scaled(10**12), 1 + sp.Rational(1, 10**9), evaluate=False))
    excess = enclose(sp.Add(scaled(2500), -1, evaluate=False), bits=2048) * (arb(4) / 3) ** 2500
    assert excess.overlaps(arb(1, 1e-9))
    assert excess.rad() < 1
