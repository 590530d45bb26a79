import pytest
import sympy as sp
from sympy import Product, Rational, Sum

from sgdtheory.hypotheses import ForAll
from sgdtheory.notation import Recursion
from sgdtheory.parsing import parse_claim
from sgdtheory.proofs import Disproof, Goal, Proof, attempt
from sgdtheory.provers.comparison import by_comparison
from sgdtheory.provers.induction import by_induction
from sgdtheory.provers.summation import by_summation
from sgdtheory.statements import AtLeast, AtMost, Below, BigO, Equal, TendsTo
from sgdtheory.symbols import integers, reals, sequences

a, b, c, x = reals("a b c x")
j, m, n, s, t = integers("j m n s t")
u, v, w = sequences("u v w")
FROM_ONE = ["n integer", "n >= 1"]

TRUE = [
    ("Sum(k**3,(k,1,n)) == (n*(n+1)/2)**2", FROM_ONE),
    ("Sum(q**k,(k,0,n)) == (1-q**(n+1))/(1-q)", [*FROM_ONE, "q != 1"]),
    ("Sum(k*factorial(k),(k,1,n)) == factorial(n+1) - 1", FROM_ONE),
    ("Sum(harmonic(k),(k,1,n)) == (n+1)*harmonic(n) - n", FROM_ONE),
    ("Sum(Sum(1/j,(j,k,n))**2,(k,1,n)) == 2*n - harmonic(n)", FROM_ONE),
    ("Sum(Sum(Min(j,k)/(j*k),(j,1,n)),(k,1,n)) == 2*n - harmonic(n)", FROM_ONE),
    ("Sum((-1)**(k+1)/k,(k,1,2*n)) == harmonic(2*n) - harmonic(n)", FROM_ONE),
    ("Product(1-1/k**2,(k,2,n)) == (n+1)/(2*n)", FROM_ONE),
    ("Product(1-c/k,(k,1,n)) <= (n+1)**(-c)", [*FROM_ONE, "c > 0", "c <= 1"]),
    ("Sum(1/k**2,(k,1,n)) <= 2 - 1/n", FROM_ONE),
    ("Sum(1/k**2,(k,1,n)) < 2", FROM_ONE),
    ("harmonic(n) <= 1 + log(n)", FROM_ONE),
    ("Sum(1/sqrt(k),(k,1,n)) > 2*sqrt(n) - 1461/1000", FROM_ONE),
    ("Sum(k**(-a),(k,1,n)) >= ((n+1)**(1-a)-1)/(1-a)", [*FROM_ONE, "a > 0", "a < 1"]),
    ("factorial(n) >= 2**n", ["n integer", "n >= 4"]),
    ("binomial(2*n,n) <= 4**n", FROM_ONE),
    ("(1+x)**n >= 1 + n*x", [*FROM_ONE, "x >= -1"]),
    ("Sum(binomial(n,k)*k*p**k*(1-p)**(n-k),(k,0,n)) == n*p", FROM_ONE),
    ("Sum(binomial(n,k),(k,0,n)) == 2**n", FROM_ONE),
    ("Sum(q**k,(k,1,oo)) == q/(1-q)", ["q > -1", "q < 1"]),
    ("Sum(k**2*q**k,(k,0,oo)) == q*(1+q)/(1-q)**3", ["q > 0", "q < 1"]),
    ("Sum(q**k,(k,n,oo)) == q**n/(1-q)", [*FROM_ONE, "q > 0", "q < 1"]),
    ("Sum(cos(k*pi/20)/k**2,(k,1,oo)) == pi**2*(1/6-1/40+1/1600)", []),
    ("Sum(sin(k*x)/k,(k,1,oo)) == (pi-x)/2", ["x > 0", "x < 6"]),
    ("Sum(1/(k*(k+c)),(k,1,oo)) == harmonic(c)/c", ["c > 0"]),
    ("Sum(1/((k+c)*(k+c+1)),(k,1,oo)) == 1/(c+1)", ["c > -1"]),
    ("Sum((-1)**k/(2*k+1),(k,0,oo)) == pi/4", []),
    ("Sum((-1)**(k+1)/k**2,(k,1,oo)) == pi**2/12", []),
    ("Sum(1/(k**2+1),(k,1,oo)) == (pi*coth(pi)-1)/2", []),
    ("Sum(k**(-s),(k,2,oo)) == zeta(s) - 1", ["s > 1"]),
    ("Sum(k*x**k/factorial(k),(k,0,oo)) == x*exp(x)", []),
    ("Sum((-1)**k*x**(2*k+1)/factorial(2*k+1),(k,0,oo)) == sin(x)", []),
    ("Sum(1/(k*(k+1)*2**k),(k,1,oo)) == 1 - log(2)", []),
    ("Sum(log(1-1/k**2),(k,2,oo)) == -log(2)", []),
    ("Product(1-1/k**2,(k,2,oo)) == 1/2", []),
    ("Sum(1/k**2,(k,n+1,oo)) <= 1/n", FROM_ONE),
    ("Sum(k**(-s),(k,1,oo)) <= s/(s-1)", ["s > 1"]),
    ("Sum(1/(k*log(k)**p),(k,2,oo)) < oo", ["p > 1"]),
]
FALSE = [
    ("Sum(q**k,(k,0,n)) == (1-q**(n+1))/(1-q)", FROM_ONE),
    ("Product(1-c/k,(k,1,n)) <= (n+1)**(-c)", [*FROM_ONE, "c > 0", "c <= 3"]),
    ("Sum(1/sqrt(k),(k,1,n)) >= 2*sqrt(n) - 146035/100000", FROM_ONE),
    ("harmonic(n) <= 1000", FROM_ONE),
    ("Sum(q**k,(k,1,oo)) == 1/(1-q)", ["q > 0", "q < 1"]),
    ("Sum(q**k,(k,1,oo)) == q/(1-q)", ["q >= -1", "q < 1"]),
    ("Sum(sin(k*x)/k,(k,1,oo)) == (pi-x)/2", ["x >= 0", "x < 6"]),
    ("Sum(1/(k*(k+c)),(k,1,oo)) == harmonic(c)/c", ["c >= 0"]),
    ("Sum(k**(-s),(k,1,oo)) == zeta(s)", ["s > 0", "s != 1"]),
    ("Sum(2**k,(k,0,oo)) == -1", []),
]


@pytest.mark.parametrize(("claim", "assumptions"), TRUE)
def test_true_claims_are_proved(claim, assumptions):
    outcome = attempt(by_summation, parse_claim(claim, assumptions).goal)
    assert isinstance(outcome, Proof), outcome


@pytest.mark.parametrize(("claim", "assumptions"), FALSE)
def test_false_claims_are_refuted(claim, assumptions):
    outcome = attempt(by_summation, parse_claim(claim, assumptions).goal)
    assert isinstance(outcome, Disproof), outcome


BY_PARTS = Equal(
    Sum((u(t) - u(t + 1)) * v(t), (t, 1, n)),
    u(1) * v(1) - u(n + 1) * v(n) + Sum((v(t) - v(t - 1)) * u(t), (t, 2, n)),
)
EXCHANGE = Equal(
    Sum(w(t, s) * u(s), (s, 1, t), (t, 1, n)), Sum(u(s) * Sum(w(t, s), (t, s, n)), (s, 1, n))
)


@pytest.mark.parametrize("identity", [BY_PARTS, EXCHANGE])
def test_identities_of_arbitrary_sequences(identity):
    assert isinstance(by_summation(Goal(identity, (n >= 1,))), Proof)
    slip = identity.claiming(identity.claimed.subs(n, n + 1))
    assert isinstance(by_summation(Goal(slip, (n >= 1,))), Disproof)


def test_a_recursion_equals_its_sum_of_products():
    average = Recursion(sp.Lambda((t, x), (1 - c / t) * x + c / t * u(t)), 0, b, n)
    decay = Product(1 - c / j, (j, s + 1, n))
    solution = Sum(c / s * decay * u(s), (s, 1, n)) + b * decay.subs(s, 0)
    assert isinstance(by_induction(Goal(Equal(average, solution), (n >= 0,))), Proof)


def test_a_nonlinear_recursion_stays_in_an_interval():
    logistic = Recursion(sp.Lambda((t, x), 3 * x * (1 - x)), 0, Rational(1, 3), n)
    assert isinstance(by_induction(Goal(AtLeast(logistic * (1 - logistic), 0), (n >= 0,))), Proof)


def test_a_hypothesis_that_skips_values_is_not_carried_down():
    # True at n = 1 and with a valid step for n >= 5 alone, but false at n = 5.
    goal = Goal(
        AtLeast(Sum(u(t), (t, 1, n)), 0),
        (n >= 1, (n - 1) * (n - 5) >= 0, u(1) >= 0, ForAll(t, t >= 5, u(t) >= 0)),
    )
    assert not isinstance(attempt(by_induction, goal), Proof)


def contraction(first, step, noise):
    return ForAll(t, t >= first, (u(t + 1) <= (1 - step) * u(t) + noise) & (u(t) >= 0))


def test_chungs_lemma_on_an_opaque_sequence():
    given = (a > 0, a < 1, b > 0, c > 0, contraction(m, c * t**-a, t ** (-2 * a) + t ** (-a - b)))
    assert isinstance(by_comparison(Goal(BigO(u(n), n**-a + n**-b, n), given)), Proof)
    assert not isinstance(by_comparison(Goal(BigO(u(n), n**-a, n), given)), Proof)


@pytest.mark.parametrize(
    ("case", "rate"), [(c > 1, 1 / n), (sp.Eq(c, 1), sp.log(n) / n), (c < 1, n**-c)]
)
def test_the_three_regimes_of_a_harmonic_step(case, rate):
    given = (case, contraction(1, c / (t + b), t**-2))
    assert isinstance(by_comparison(Goal(BigO(u(n), rate, n), given)), Proof)
    assert not isinstance(by_comparison(Goal(TendsTo(u(n) / rate, 0, n), given)), Proof)


def test_a_supersolution_bounds_an_opaque_sequence():
    given = (
        n >= 2,
        u(2) <= Rational(1, 2),
        ForAll(t, t >= 2, u(t + 1) <= (1 - 2 / t) * u(t) + t**-2),
    )
    assert isinstance(by_comparison(Goal(AtMost(u(n), 1 / n), given)), Proof)
    assert not isinstance(by_comparison(Goal(AtMost(u(n), 1 / n**2), given)), Proof)


def test_convergence_of_a_series_known_by_its_rate():
    lemma = Goal(BigO(u(t), t ** (-2 * a), t))
    statement = Below(Sum(u(t), (t, 1, sp.oo)), sp.oo)
    assert isinstance(by_summation(Goal(statement, (2 * a > 1,), (lemma,))), Proof)
    assert not isinstance(by_summation(Goal(statement, (2 * a >= 1,), (lemma,))), Proof)
