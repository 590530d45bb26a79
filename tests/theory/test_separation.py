import pytest
import sympy as sp
from sympy import Product, Rational, Sum, ceiling, log, sin, sqrt

from sgdtheory.latex import to_latex
from sgdtheory.notation import Largest, substitute
from sgdtheory.proofs import Disproof, Goal, Proof, attempt
from sgdtheory.provers.asymptotics import by_rates
from sgdtheory.statements import BigO, TendsTo, Theta
from sgdtheory.symbols import integers, reals

a, c = reals("a c")
j, s, t = integers("j s t")
decay = Product(1 - c / j, (j, s + 1, t))
squares = Sum(j**-2, (j, s, t))


def largest(term, first=1):
    return Largest(term, (s, first, t))


TRUE = [
    (BigO(largest(s**a), t**a, t), [a > 0]),
    (BigO(largest(s**a), 1, t), [a < 0]),
    (BigO(largest(s**a, ceiling(t / 2)), t**a, t), []),
    (BigO(largest(s * squares), 1, t), []),
    (BigO(largest(log(t / s)), log(t), t), []),
    (BigO(largest(decay / s**c), t**-c, t), [c > 0]),
    (TendsTo(largest(Sum(1 / j, (j, s, t)) - log(t / s), ceiling(t / 3)), 0, t), []),
    (TendsTo(Sum(decay, (s, ceiling(t / 2), t)) / t, Rational(7, 24), t), [sp.Eq(c, 2)]),
]
FALSE = [
    # The first term, a late term, and a term in the middle.
    (TendsTo(largest(1 / s), 0, t), []),
    (TendsTo(largest(s / t), 0, t), []),
    (TendsTo(largest(s / t * (1 - s / t)), 0, t), []),
    (TendsTo(largest(Sum(1 / j, (j, s, t)) - log(t / s)), 0, t), []),
    # Each fixed s is small, but not uniformly.
    (BigO(largest(decay), t**-c, t), [c > 0]),
    # Only the early terms are large.
    (BigO(largest(t * sp.Max(3 - s, 0)), sqrt(t), t), []),
    (BigO(largest(t ** (1 / s)), sqrt(t), t), []),
    # Two unknown errors, or two waves in different indices, do not cancel.
    (TendsTo(largest(sin(t) - sin(s), ceiling(t / 2)), 0, t), []),
    (TendsTo(largest(sp.frac(c * t) - sp.frac(c * s), ceiling(t / 2)), 0, t), [c > 0]),
    # An undefined term, and an empty range.
    (BigO(largest(1 / (s - 5)), 1, t), []),
    (BigO(largest(1 / s, 2 * t), 1, t), []),
    (Theta(largest(1 / s), log(t), t), []),
    (TendsTo(Sum(decay, (s, ceiling(t / 2), t)) / t, Rational(1, 3), t), [sp.Eq(c, 2)]),
]


@pytest.mark.parametrize(("statement", "given"), TRUE)
def test_uniform_bounds_are_proved(statement, given):
    assert isinstance(outcome := attempt(by_rates, Goal(statement, tuple(given))), Proof), outcome


@pytest.mark.parametrize(("statement", "given"), FALSE)
def test_false_statements_are_not_proved(statement, given):
    assert not isinstance(attempt(by_rates, Goal(statement, tuple(given))), Proof)


def test_an_upper_bound_refutes_no_true_statement():
    # The bound that is found is O(t), and the truth is 0.
    vanishing = largest(Sum(1, (j, s, t)) * (sin(s) ** 2 + sp.cos(s) ** 2 - 1))
    assert not isinstance(attempt(by_rates, Goal(TendsTo(vanishing, 0, t))), Disproof)


def test_the_index_of_a_maximum_is_bound():
    assert largest(s * c).free_symbols == {c, t}
    assert substitute(largest(s * c), {c: s}).free_symbols == {s, t}
    assert to_latex(largest(s * c)) == r"\max_{1 \le s \le t} \left|c s\right|"
