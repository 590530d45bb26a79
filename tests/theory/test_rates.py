import pytest
import sympy as sp
from sympy import Product, Rational, Sum, exp, log, oo, sin, sqrt

from sgdtheory.hypotheses import ForAll
from sgdtheory.notation import Recursion
from sgdtheory.proofs import Disproof, Goal, Open, Proof, attempt
from sgdtheory.provers.asymptotics import by_rates
from sgdtheory.rates import converges, integrable, leading_term, limit
from sgdtheory.region import Region
from sgdtheory.statements import BigO, LittleO, TendsTo, Theta
from sgdtheory.symbols import integers, reals, sequences

a, b, c, h, q, x = reals("a b c h q x")
j, k, n = integers("j k n")
(u,) = sequences("u")
HALF = Rational(1, 2)


def total(body, first=1):
    return Sum(body, (k, first, n))


def recursion(step, initial=0):
    return Recursion(sp.Lambda((k, x), step), 1, initial, n)


decay = Product(1 - c / j, (j, k + 1, n))
weight = c / k * decay
kernel = Sum(weight.subs(n, sp.Symbol("m", integer=True)), (sp.Symbol("m", integer=True), k, n))
polynomial_gain = recursion((1 - a * k**-b) ** 2 * x + a**2 * k ** (-2 * b), 1)
wobble = total((1 + sin(log(k))) / sqrt(k)) / sqrt(n)

TRUE = [
    (TendsTo(n * (n**-c + 1 / n), 1, n), [c > 1]),
    (TendsTo(sp.harmonic(n, HALF) / sqrt(n), 2, n), []),
    (TendsTo(total(1 / k) - log(n), sp.EulerGamma, n), []),
    (TendsTo(total((1 - (1 - a * h) ** k) ** 2) / n, 1, n), [a > 0, h > 0, a * h < 2]),
    (TendsTo(n * total(decay / k**2), 1 / (c - 1), n), [c > 1]),
    (TendsTo(n * total(weight**2), c**2 / (2 * c - 1), n), [c > HALF]),
    (TendsTo(total(kernel**2) / n, 2 * c / (2 * c - 1), n), [c > HALF]),
    (TendsTo(total(Sum(1 / j, (j, k, n)) ** 2) / n, 2, n), []),
    (TendsTo(n**b * polynomial_gain, a / 2, n), [a > 0, b > 0, b < 1]),
    (TendsTo((1 + c / x) ** x, exp(c), x), []),
    (TendsTo(x**2 * (sp.E - (1 + 1 / x) ** x - sp.E / (2 * x)), -11 * sp.E / 24, x), []),
    (TendsTo(sp.factorial(n) * exp(n) / n ** (n + HALF), sqrt(2 * sp.pi), n), []),
    (TendsTo(sp.binomial(2 * n, n) * sqrt(n) / 4**n, 1 / sqrt(sp.pi), n), []),
    (TendsTo(Product(4 * k**2 / (4 * k**2 - 1), (k, 1, n)), sp.pi / 2, n), []),
    (TendsTo(total(1 / (n + k)), log(2), n), []),
    (TendsTo(n * Sum(k**-2, (k, n, oo)), 1, n), []),
    (TendsTo(total(q ** (n - k) / k) * n, 1 / (1 - q), n), [q > 0, q < 1]),
    (TendsTo(total(sin(k)) / n, 0, n), []),
    (TendsTo(total(n / (n**2 + k**2)), sp.pi / 4, n), []),
    (TendsTo(n * (1 - total(1 / (k * (k + 1)))), 1, n), []),
    (TendsTo(total(1 / (k**2 + k**c)), Sum(1 / (k**2 + k**c), (k, 1, oo)), n), [c < 0]),
    (TendsTo(sp.floor(c * x) / x, c, x), []),
    (TendsTo(total(1 / (k * log(k)), 2) / log(log(n)), 1, n), []),
    (TendsTo(x * exp(x**2) * (1 - sp.erf(x)), 1 / sqrt(sp.pi), x), []),
    (TendsTo(n * (2 + sin(n)), oo, n), []),
    (TendsTo(total(exp(sqrt(k))) / (sqrt(n) * exp(sqrt(n))), 2, n), []),
    (TendsTo(sp.Integral(1 / log(x), (x, 2, n)) * log(n) / n, 1, n), []),
    (LittleO(wobble - 2 - (2 * sin(log(n)) - 4 * sp.cos(log(n))) / 5, 1, n), []),
    (LittleO(exp(-c * n ** (1 - a)), n**-b, n), [c > 0, a < 1]),
    (LittleO(total(k ** (a / 2 - 1) + k ** (a - b / 2 - 1)), sqrt(n), n), [a < 1, b > 2 * a - 1]),
    (BigO(Product(1 - c / k, (k, 1, n)), n**-c, n), []),
    (BigO(total(k ** (-b / 2)) ** 2 / n, n ** (1 - b), n), [b < 2]),
    (Theta(total(k ** (-b / 2)) ** 2, log(n) ** 2, n), [sp.Eq(b, 2)]),
    (Theta(total(1 / (k**2 + c)), 1, n), [c > 0]),
    (Theta(recursion((1 - c / k) * x + k**-2), n**-c, n), [c > 0, c < 1]),
    (BigO(total(u(k)), sqrt(n), n), [ForAll(k, k >= 3, abs(u(k)) <= c / sqrt(k))]),
]
FALSE = [
    (TendsTo(n * total(decay / k**2) / log(n), 0, n), [c >= 1]),
    (TendsTo(n * total(weight**2), c**2 / (2 * c - 1), n), [c > 0]),
    (TendsTo(n * total(weight**2), c**2 / (2 * c - 1) + Rational(1, 10**9), n), [c > HALF]),
    (TendsTo(n**-a / (n**-a + 1 / sqrt(n)), 1, n), [a > HALF, a < 1]),
    (TendsTo(wobble, 2, n), []),
    (TendsTo(x / 2 - sp.floor(x / 2), oo, x), []),
    (TendsTo(1 / (1 + n * (c - 1) ** 2), 0, n), [c > 0]),
    (TendsTo(q**n, 0, n), [q >= -1, q < 1]),
    (TendsTo(n * (-1) ** n, oo, n), []),
    (TendsTo(sin(n), 0, n), []),
    (TendsTo(n ** (1 - c) / (1 - c) / n, 0, n), [c > 0]),
    (TendsTo(sqrt(1 - x) / x, 0, x), []),
    (BigO(total(k**-b), n ** (1 - b), n), [b <= 1]),
    (LittleO(total(1 / k), log(n), n), []),
    (Theta(1 + sin(log(n)), 1, n), []),
    (Theta(c * n + 1, n, n), [c >= 0]),
]
NOT_TO_BE_PROVED = [
    (TendsTo(total(1 / (k - c)) / log(n), 1, n), [c > 0]),
    (Theta(Product(1 - c / k, (k, 1, n)), n**-c, n), [c > 0]),
    (TendsTo(total(u(k)) / n, 0, n), []),
    (BigO(u(n), 1 / n, n), [ForAll(k, k >= 1, u(k) <= 1 / k)]),
    (BigO(u(n), 1 / n, n), [ForAll(k, k <= 9, abs(u(k)) <= 1 / k)]),
    (BigO(total(sp.cos(c * k)), 1, n), [c > 0]),
]


def outcome(statement, given, lemmas=()):
    return attempt(by_rates, Goal(statement, tuple(given), tuple(lemmas)))


@pytest.mark.parametrize(("statement", "given"), TRUE)
def test_true_statements_are_proved(statement, given):
    assert isinstance(result := outcome(statement, given), Proof), result


@pytest.mark.parametrize(("statement", "given"), FALSE)
def test_false_statements_are_refuted(statement, given):
    assert isinstance(result := outcome(statement, given), Disproof), result


@pytest.mark.parametrize(("statement", "given"), NOT_TO_BE_PROVED)
def test_what_fails_at_hidden_points_is_not_proved(statement, given):
    assert not isinstance(outcome(statement, given), Proof)


def test_the_witness_is_the_special_point():
    assert outcome(*FALSE[0]).witness == {c: 1}


def test_a_rate_lemma_is_used_only_under_its_hypotheses():
    lemma = Goal(BigO(u(k), k**-a, k), (a < 1,))
    statement = TendsTo(total(u(k + 1)) / sqrt(n), 0, n)
    assert isinstance(outcome(statement, [a > HALF, a < 1], [lemma]), Proof)
    assert isinstance(outcome(statement, [a > HALF], [lemma]), Open)
    assert isinstance(outcome(statement, [a >= HALF, a < 1], [lemma]), Open)


def test_the_mean_of_a_convergent_sequence_has_its_limit():
    lemma = Goal(TendsTo(k * u(k), c, k))
    assert isinstance(outcome(TendsTo(total(u(k)) / log(n), c, n), [], [lemma]), Proof)


def values_at(cases, point):
    return [case.value for case in cases if case.region.contains(point)]


def test_limits_at_a_point_depend_on_the_side():
    assert limit(exp(1 / x), x, Region(), sp.S.Zero, 1)[0].value == oo
    assert limit(exp(1 / x), x, Region(), sp.S.Zero, -1)[0].value == 0
    assert limit((x - sin(x)) / x**3, x, Region(), sp.S.Zero)[0].value == Rational(1, 6)
    assert limit(sin(1 / x), x, Region(), sp.S.Zero)[0].value is None


def test_the_leading_term_survives_cancellation():
    (case,) = leading_term(log(x) + 1 - x, x, Region(), sp.S.One, -1)
    assert sp.expand(case.value + (x - 1) ** 2 / 2) == 0


@pytest.mark.parametrize(
    ("power", "expected"), [(HALF, False), (1, False), (Rational(11, 10), True)]
)
def test_convergence_is_split_on_the_parameter(power, expected):
    point = {c: sp.S(power)}
    assert values_at(converges(1 / (k * log(k) ** c), k, Region()), point) == [expected]
    assert values_at(integrable(x ** (c - 2), x, Region(), sp.S.Zero), point) == [expected]


def test_conditional_convergence():
    assert converges((-1) ** k / sqrt(k), k, Region())[0].value
    assert not converges((-1) ** k / (sqrt(k) + (-1) ** k), k, Region())[0].value
    assert not converges((-1) ** k, k, Region())[0].value
    assert integrable(sp.cos(x**2), x, Region())[0].value
    assert not integrable(sin(x) ** 2 / x, x, Region())[0].value
