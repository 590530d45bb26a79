import pytest
import sympy as sp

from sgdtheory.hypotheses import ForAll
from sgdtheory.notation import Recursion
from sgdtheory.proofs import Goal
from sgdtheory.provers.asymptotics import by_rates
from sgdtheory.provers.rewriting import after_rewriting, by_multiplying_out, by_recurrence
from sgdtheory.provers.termwise import by_one_term
from sgdtheory.statements import AtMost, Equal, TendsTo
from sgdtheory.symbols import integers, reals, sequences

n, s, t, T = integers("n s t T")
q, y = reals("q y")
(x,) = sequences("x")
TOTAL = sp.Sum(x(s), (s, 1, T))
by_known_equations = after_rewriting(by_multiplying_out)


@pytest.mark.parametrize(("first", "proved"), [(1, True), (2, False)])
def test_an_equation_is_used_under_a_sum_only_if_it_covers_the_range(proves, first, proved):
    given = [T >= 1, ForAll(t, t >= first, sp.Eq(x(t), q))]
    assert proves(by_known_equations, Equal(TOTAL, q * T), given) is proved


@pytest.mark.parametrize(("given", "proved"), [([T >= 1, q > 1], True), ([T >= 1], False)])
def test_a_lemma_needs_its_hypotheses(proves, given, proved):
    lemma = Goal(Equal(TOTAL, T), (T >= 1, q > 0))
    statement = Equal(sp.Sum(x(s) - 1, (s, 1, T)), 0)
    assert proves(by_known_equations, statement, given, [lemma]) is proved


@pytest.mark.parametrize(("given", "proved"), [([q > 0], True), ([], False)])
def test_rewriting_does_not_cancel_a_division_by_zero(proves, given, proved):
    statement = Equal(x(1) / q, 1)
    assert proves(by_known_equations, statement, [sp.Eq(x(1), q), *given]) is proved


@pytest.mark.parametrize(("limit", "proved"), [(sp.S.Half, True), (1, False)])
def test_a_limit_may_use_an_identity_for_large_indices(proves, limit, proved):
    lemma = Goal(Equal(TOTAL, T * (T + 1) / 2), (T >= 1,))
    statement = TendsTo(TOTAL / T**2, limit, T)
    assert proves(after_rewriting(by_rates), statement, lemmas=[lemma]) is proved


@pytest.mark.parametrize(
    ("start", "added", "given", "proved"),
    [
        (x(1), x(n), [T >= 1], True),
        (x(1) + 1, x(n), [T >= 1], False),
        (x(1), x(n - 1), [T >= 1], False),
        (x(1), x(n), [T >= 0], False),
    ],
)
def test_a_recurrence_needs_its_first_case_and_its_step(proves, start, added, given, proved):
    discounted = sp.Sum(x(s) * sp.Product(q + t, (t, s + 1, T)), (s, 1, T))
    recursion = Recursion(sp.Lambda((n, y), (q + n) * y + added), 1, start, T)
    assert proves(by_recurrence(T), Equal(discounted, recursion), given) is proved


@pytest.mark.parametrize(
    ("power", "given", "proved"),
    [(2, [n >= 1, n <= T], True), (3, [n >= 1, n <= T], False), (2, [n >= 1, T >= 1], False)],
)
def test_one_term_is_bounded_by_a_sum_of_nonnegative_ones_that_holds_it(
    proves, power, given, proved
):
    statement = AtMost(x(n) ** power, sp.Sum(x(s) ** power, (s, 1, T)))
    assert proves(by_one_term(n), statement, given) is proved
