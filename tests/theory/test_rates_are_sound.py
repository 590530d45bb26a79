"""Statements whose truth is known by construction never get the wrong verdict."""

from itertools import product
from random import Random

import sympy as sp
from hypothesis import given, settings
from hypothesis import strategies as st

from sgdtheory import balls
from sgdtheory.conditions import relation
from sgdtheory.proofs import Disproof, Goal, Proof, attempt
from sgdtheory.provers.asymptotics import by_rates
from sgdtheory.provers.induction import by_induction
from sgdtheory.rates.formulas import expand
from sgdtheory.rates.linear_signs import evident_signs
from sgdtheory.rates.regimes import WHOLE, Regime
from sgdtheory.region import Region
from sgdtheory.statements import BigO, Equal, LittleO, Theta
from sgdtheory.sums.ranges import Range
from sgdtheory.sums.series import evaluate
from sgdtheory.symbols import integers, reals

p, q = reals("p q")
k, n = integers("k n")
halves = st.integers(-4, 4).map(lambda x: sp.Rational(x, 2))
small = st.integers(-2, 2)


def order_of_sum(power, logs):
    """The powers of n, log n and log log n in the sum of k^power log(k)^logs."""
    if power != -1:
        return (power + 1, logs, 0) if power > -1 else (0, 0, 0)
    return (0, logs + 1, 0) if logs > -1 else (0, 0, int(logs == -1))


@settings(max_examples=40)
@given(st.sampled_from([BigO, LittleO, Theta]), halves, small, small, st.booleans())
def test_rates_of_sums_with_a_symbolic_exponent(kind, low, logs, claimed_logs, closed):
    def is_true(power):
        actual, claimed = order_of_sum(power, logs), (power + 1, claimed_logs, 0)
        return {BigO: actual <= claimed, LittleO: actual < claimed, Theta: actual == claimed}[kind]

    total = sp.Sum(k**p * sp.log(k) ** logs, (k, 2, n))
    statement = kind(total, n ** (p + 1) * sp.log(n) ** claimed_logs, n)
    outcome = attempt(by_rates, Goal(statement, (p >= low if closed else p > low, p < low + 1)))
    points = [low + sp.Rational(j, 4) for j in range(int(not closed), 4)]
    assert isinstance(outcome, Proof if all(map(is_true, points)) else Disproof), outcome
    assert isinstance(outcome, Proof) or not is_true(outcome.witness[p])


t = WHOLE
PIECES = [
    *(sp.sqrt(t**2 + t) - t, sp.log(t + 1), sp.harmonic(t), sp.atan(t), t * sp.sin(1 / t)),
    *(
        sp.gamma(t + sp.S.Half) / sp.gamma(t),
        (1 - 2 / t) ** t,
    ),
    *(sp.harmonic(t, sp.S.Half), sp.cosh(1 / sp.sqrt(t)), sp.Product(1 + 1 / (2 * k), (k, 1, t))),
]


@settings(max_examples=30)
@given(st.sampled_from(PIECES), st.sampled_from(PIECES[:7]), small, st.integers(1, 3))
def test_an_expansion_errs_by_no_more_than_it_says(one, other, power, order):
    formula = one * other**power + other
    expansion = expand(formula, Regime(Region(), order=order))
    terms = sum(c * scale.at(t) for scale, c in expansion.terms)
    error = sum(each.scale.at(t) for each in expansion.errors)
    ratio = balls.enclose(((formula - terms) / error).xreplace({t: n}), {n: 10**4}, bits=256)
    assert abs(ratio) < 5000


@settings(max_examples=15)
@given(st.sampled_from([k**3, 1 / (k + 2), 2**k * k, sp.factorial(k), sp.harmonic(k) * k]), small)
def test_a_telescoping_sum_and_a_slip_that_small_cases_miss(primitive, slip):
    total = sp.Sum(primitive.subs(k, k + 1) - primitive, (k, 1, n))
    hidden = slip * sp.prod(n - j for j in range(1, 8))
    claimed = primitive.subs(k, n + 1) - primitive.subs(k, 1) + hidden
    outcome = attempt(by_induction, Goal(Equal(total, claimed), (n >= 1,)))
    assert isinstance(outcome, Disproof if slip else Proof), outcome


COEFFICIENTS = [
    *(sp.S.One, 1 / k, 1 / (k + 2), 1 / (2 * k - 1), 1 / sp.factorial(k + 1), sp.harmonic(k)),
    *(1 / sp.factorial(2 * k - 1), 1 / sp.factorial(2 * k + 2), sp.binomial(2 * k, k), sp.sin(k)),
]


@settings(max_examples=40)
@given(
    st.sampled_from(COEFFICIENTS), st.integers(0, 2), st.sampled_from([-5, 7]), st.integers(1, 3)
)
def test_a_named_series_has_the_value_of_its_partial_sums(coefficient, degree, divisor, first):
    body = coefficient * (k + 1) ** degree * sp.Rational(1, 2 * divisor) ** k
    value = evaluate(Range(sp.Sum, body, k, sp.S(first), sp.oo), Regime(Region()))
    assert abs(balls.enclose(value - sp.Sum(body, (k, first, 60)))) < 1e-15


@settings(max_examples=60)
@given(
    st.lists(st.tuples(small, small, st.sampled_from(["<", "<=", "=="]), small), max_size=3),
    small,
    small,
)
def test_elimination_finds_the_signs_that_the_solver_does(rows, slope, offset):
    region = Region(relation(a * p + b * q, name, c) for a, b, name, c in rows if a or b)
    if not region.is_empty():
        form = p + slope * q + offset
        assert evident_signs(form, region.given) == ({s for s, _ in region.cases(form)}, True)


def test_evident_signs_include_the_sign_at_every_admissible_point():
    x, y, z = sp.symbols("x y z", real=True)
    random, decided = Random(5), 0
    leaves = [x, y, z, x - 1, y + 2, x - z, x * y - 1, sp.S.Half, -sp.S.One]
    joins = [
        sp.Add,
        sp.Mul,
        sp.Pow,
        lambda a, b: a / b,
        lambda a, b: a**2 * b,
        lambda a, b: sp.exp(a) * b,
    ]
    given = (x > 0, y >= -2, z <= x, x * y >= 1, z**2 < 9)
    values = [sp.Rational(each, 2) for each in (-4, -1, 0, 1, 2, 4)]
    points = [dict(zip((x, y, z), each, strict=True)) for each in product(values, repeat=3)]
    points = [point for point in points if all(each.subs(point) for each in given)]
    for _ in range(120):
        formula = random.choice(leaves)
        for _ in range(2):
            formula = random.choice(joins)(*random.sample([formula, random.choice(leaves)], 2))
        if (signs := evident_signs(formula, given)) is not None:
            decided += len(signs.possible) == 1
            assert {sp.sign(formula.xreplace(point)) for point in points} <= signs.possible
    assert decided >= 10
