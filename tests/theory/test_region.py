import pytest
import sympy as sp
from sympy import Abs, Max, Rational, ceiling, exp, floor, log, sqrt

from sgdtheory.conditions import relation
from sgdtheory.hypotheses import ForAll, Setting
from sgdtheory.proofs import Disproof, Goal, Open, Proof, attempt
from sgdtheory.provers.inequalities import compare
from sgdtheory.provers.solver import by_solver
from sgdtheory.region import Region, usable_lemmas
from sgdtheory.statements import Above, AtLeast, AtMost, Below, Equal
from sgdtheory.symbols import integers, reals, sequences

a, b, c, g, l, m, p, x, y = reals("a b c g l m p x y")
k, n, t = integers("k n t")
u, v = sequences("u v")
HALF = Rational(1, 2)
CONTRACTION = [m > 0, l >= m, a > 0, g**2 <= l * x * g, x * g >= m * x**2]

TRUE = [
    (AtMost((x - a * g) ** 2, (1 - m * a) * x**2), [*CONTRACTION, a * l <= 1]),
    (AtMost(t ** (-2 * a), t**-a), [t >= 1, a > 0]),
    (AtMost(t ** (-a - 1), t ** (-2 * a)), [t >= 1, a <= 1]),
    (Below((t + 1) ** -a, t**-a), [t >= 1, a > 0]),
    (AtLeast(t ** (1 - a), 1), [t >= 1, a <= 1]),
    (Equal((1 + 1 / t) ** p * t**p, (t + 1) ** p), [t >= 1]),
    (Equal((x ** (1 / (1 - a))) ** (1 - a), x), [x > 0, a < 1]),
    (Equal(exp(a * log(x) + y), x**a * exp(y)), [x > 0]),
    (Equal(log(x**a * y), a * log(x) + log(y)), [x > 0, y > 0]),
    (Equal(4**x, (2**x) ** 2), []),
    (Equal(x ** (n + 1), x * x**n), [n >= 0]),
    (AtLeast((t + 1) ** -p, t**-p * (1 - p / t)), [t > 0, p > 0]),
    (AtLeast(ceiling(x) - floor(x), 0), []),
    (AtLeast(n**2, n), []),
    (Equal(Max(x, y), (x + y + Abs(x - y)) / 2), []),
    (AtMost(2 * sqrt(x * y), x + y), [x >= 0, y >= 0]),
    (Above(log(1 + Rational(1, 10**12)), 0), []),
    (AtMost(1 - x, exp(-x)), []),
    (Above(sp.pi * x, 3 * x), [x > 0]),
    (AtMost(u(t + 2), u(t) / 4), [t >= 1, ForAll(k, k >= 1, u(k + 1) <= u(k) / 2)]),
    (AtLeast(t**p, y), [p > 0, y > 0, t >= y ** (1 / p)]),
    (AtMost(t**p, y), [p < 0, y > 0, t >= y ** (1 / p)]),
]
FALSE = [
    (AtLeast(t**p, y), [p < 0, y > 0, t >= y ** (1 / p)]),
    (AtMost((x - a * g) ** 2, (1 - m * a) * x**2), [*CONTRACTION, a * l <= Rational("1.000001")]),
    (AtMost(t ** (-2 * a), t**-a), [t >= 1]),
    (Equal((x**2 - 1) / (x - 1), x + 1), []),
    (AtLeast(sqrt(x), 0), []),
    (Above(x**a, -1), [a > 0]),
    (Equal(log(x**2), 2 * log(x)), [sp.Ne(x, 0)]),
    (Equal((x**2) ** a, x ** (2 * a)), [sp.Ne(x, 0)]),
    (AtLeast(x**2, x), []),
    (Above((x**2 - 2) ** 2, 0), []),
    (AtMost(log(1 + Rational(1, 10**12)), 0), []),
    (AtMost(u(t + 1), u(t) / 2), [u(t + 1) <= u(t)]),
]


@pytest.mark.parametrize(("statement", "given"), TRUE, ids=str)
def test_true_comparisons_are_proved(statement, given):
    assert isinstance(by_solver(Goal(statement, tuple(given))), Proof)


@pytest.mark.parametrize(("statement", "given"), FALSE, ids=str)
def test_false_comparisons_have_an_admissible_witness(statement, given):
    outcome = by_solver(Goal(statement, tuple(given)))
    assert isinstance(outcome, Disproof)
    assert Region(given).contains(outcome.witness)


@pytest.mark.parametrize(
    "given",
    [
        [x > 1, x < 0],
        [2 * n > 2, 2 * n < 4],
        [x > 0, x < 1, exp(x) > 3],
        [relation(sqrt(x), ">=", 0), x < 0],
        [Setting("words"), x > 1, x < 0],
    ],
    ids=str,
)
def test_an_empty_region_proves_nothing(given):
    assert isinstance(attempt(by_solver, Goal(AtLeast(x**2, 0), tuple(given))), Open)
    assert Region(given).is_empty() is not False


def test_a_universal_hypothesis_is_used_only_in_its_range():
    given = (t >= 0, ForAll(k, k >= 1, u(k + 1) <= u(k)))
    assert isinstance(by_solver(Goal(AtMost(u(t + 1), u(t)), given)), Open)


def test_a_lemma_needs_its_hypotheses_and_serves_at_other_indices():
    words = Setting("u is the mean error")
    lemma = Goal(AtMost(u(t + 1), c * u(t)), (words, t >= 1, c > 0))
    goal = Goal(AtMost(u(t + 2), c**2 * u(t)), (words, t >= 2, c > 1), (lemma,))
    assert usable_lemmas(goal) == [lemma.statement]
    assert isinstance(by_solver(goal), Proof)
    for given in [(t >= 2, c > 1), (words, t >= 0, c > 1), (words, t >= 2)]:
        assert isinstance(by_solver(Goal(goal.statement, given, (lemma,))), Open)


def test_cases_leave_out_what_is_empty():
    assert [sign for sign, _ in Region([c >= 1]).cases(c - 1)] == [0, 1]


def test_definedness_looks_inside_sums():
    region = Region([n >= 1, c > 0])
    assert region.defines(sp.Sum(1 / (k + c), (k, 0, n)))
    assert not region.defines(sp.Sum(1 / (k - c), (k, 0, n)))
    assert not region.defines(sp.Sum(1 / k, (k, 1, sp.oo)))


def test_sums_and_products_take_the_sign_of_their_terms():
    total, product = sp.Sum(k**-a, (k, 1, n)), sp.Product(1 - c / k, (k, 1, n))
    assert Region([n >= 1]).implies(relation(total, ">"))
    assert Region([n >= 0]).implies(relation(total, ">="))
    assert not Region([n >= 0]).implies(relation(total, ">"))
    assert not Region([]).implies(relation(total, ">="))
    assert Region([n >= 0, c < 1]).implies(relation(product, ">"))
    assert not Region([n >= 0, c <= 1]).implies(relation(product, ">"))
    assert not Region([n >= 0, c <= 2]).implies(relation(product, ">="))


def test_compare_finds_the_special_point_of_a_formula():
    goal = Goal(Equal(sp.Integral(1, (x, 0, c + 1)), (c**2 - 1) / (c - 1)), (c > 0,))
    assert compare(goal, c + 1).witness == {c: 1}
    assert isinstance(compare(goal.assuming(c > 1), c + 1), Proof)
