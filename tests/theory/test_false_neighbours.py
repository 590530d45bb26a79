"""False goals that lie one step from true ones. No prover may prove them."""

import pytest
import sympy as sp
from sympy import Eq, Integral, Rational, Sum, Trace

from sgdtheory.contradictions import are_contradictory
from sgdtheory.gaussian.means import gaussian_mean
from sgdtheory.gaussian.scores import Score, SlopeAtMost
from sgdtheory.hypotheses import ForAll, Holds, PositiveDefinite, PositiveSemidefinite
from sgdtheory.linear.notation import (
    IDENTITY,
    ZERO_MATRIX,
    ZERO_VECTOR,
    Fixed,
    MatrixIntegral,
    MatrixMean,
    MatrixSum,
    matrix_power,
    matrix_sequences,
    random_matrices,
    vector_sequences,
)
from sgdtheory.notation import Inner, Largest, Mean, Norm
from sgdtheory.proofs import Disproof, Goal, Proof, attempt
from sgdtheory.provers.asymptotics import by_rates
from sgdtheory.provers.automatic import by_any_method
from sgdtheory.provers.auxiliary import after_showing
from sgdtheory.provers.envelopes import by_mean_value
from sgdtheory.provers.invariants import by_invariant
from sgdtheory.provers.limit_laws import by_continuity, by_slutsky, by_theorem
from sgdtheory.provers.matrices import by_matrix_algebra
from sgdtheory.provers.maxima import by_each_term
from sgdtheory.provers.mean_squares import on_mean_squares
from sgdtheory.provers.norm_bounds import by_norm_bounds
from sgdtheory.provers.rewriting import after_rewriting, by_multiplying_out, by_recurrence
from sgdtheory.provers.solver import by_solver
from sgdtheory.provers.spectral import by_spectral_theorem
from sgdtheory.provers.substitution import by_substitution
from sgdtheory.provers.termwise import by_evaluating, by_one_term, by_termwise_bound
from sgdtheory.provers.triangle import by_minkowski
from sgdtheory.provers.vectors import by_gram
from sgdtheory.statements import Above, AtLeast, AtMost, Below, BigO, Equal, TendsInLaw, TendsTo
from sgdtheory.symbols import DIMENSION, integers, matrices, reals, sequences, vectors

c, d, lam, u = reals("c d lambda u")
n, s, t, T = integers("n s t T")
a, b = sequences("a b")
x, y = vectors("x y")
A, H = matrices("A H")
e, f = vector_sequences("e f")
(W,) = matrix_sequences("W")
(M,) = random_matrices("M")
ZERO, HALF = sp.S.Zero, sp.S.Half
positive, even = sp.Symbol("p", integer=True, positive=True), sp.Symbol("m", even=True)


def goal(statement, *given, lemmas=()):
    return Goal(statement, given, tuple(x if isinstance(x, Goal) else Goal(x) for x in lemmas))


def square(vector):
    return Mean(Norm(vector) ** 2)


def jump(vector):
    return sp.Piecewise((100, Norm(vector) < 1), (0, True))


_squares = Sum(Norm(e(t)) ** 2, (t, 1, T))
_copied = ForAll(s, s >= 2, Eq(f(s), e(s)))
_so_far = ForAll(s, s <= t, Norm(f(s)) <= 1)
_rising = goal(AtLeast(a(t), 0), t >= 1, a(1) >= 0, ForAll(s, s >= 1, a(s + 1) >= a(s)))

# fmt: off
FALSE = {
    # Special cases of lemmas.
    "a lemma whose index was renamed": (by_theorem, goal(
        TendsTo(1 / t, 0, T), t >= 1, lemmas=[goal(TendsTo(1 / T, 0, T)).instance({T: t})])),
    "a lemma at an undefined value": (by_solver, goal(
        Above(c**2, 0), lemmas=[goal(AtLeast(u**2, 0)).instance({u: 1 / c})])),
    "a sequence replaced in the conclusion alone": (by_solver, goal(
        AtLeast(b(t), 0), *_rising.given, lemmas=[_rising.instance({a(t): b(t)})])),
    "a parameter captured by an assumed limit": (by_theorem, goal(
        Equal(d, 0), Holds(TendsTo(a(T), d, T)),
        lemmas=[goal(Equal(d, 0), Holds(TendsTo(a(n), d, T))).instance({n: T})])),
    "a matrix of one size": (by_any_method, goal(
        AtLeast(DIMENSION * Norm(sp.Identity(3)), Trace(sp.Identity(3))),
        lemmas=[goal(AtLeast(DIMENSION * Norm(H), Trace(H))).instance({H: sp.Identity(3)})])),
    "a sequence at an undefined value": (by_solver, goal(
        Above(t**2, 0), lemmas=[goal(AtLeast(a(t) ** 2, 0)).instance({a(t): 1 / t})])),
    "a lemma on the way that assumes more": (
        after_showing((goal(AtLeast(c, 1), lemmas=[AtLeast(c, 2)]), by_solver), finish=by_solver),
        goal(AtLeast(c, 1))),
    # A symbol that declares more than its type.
    "a positive position": (by_each_term(positive, by_solver), goal(
        AtMost(Largest(s - 1, (s, -5, 1)), 0))),
    "a recurrence on even numbers": (by_recurrence(even), goal(
        Equal(Sum((-1) ** s, (s, 1, even)), -even), even >= 1)),
    "a rule on positive indices": (after_rewriting(by_solver), goal(
        Equal(a(-1), 0), ForAll(positive, sp.true, Eq(a(positive), 0)))),
    "a lemma on positive indices": (after_rewriting(by_solver), goal(
        Equal(a(-1), 0), lemmas=[Equal(a(positive), 0)])),
    # One index taken for all.
    "one definite term": (by_theorem, goal(
        Above(Trace(W(1)), 0), PositiveDefinite(W(t)),
        lemmas=[goal(Above(Trace(W(1)), 0), ForAll(t, t >= 1, PositiveDefinite(W(t))))])),
    "a range met at another index": (by_matrix_algebra, goal(
        Equal(e(1), y), PositiveDefinite(W(t)), ForAll(t, PositiveDefinite(W(t)), Eq(e(t), y)))),
    "a shadowed quantifier": (by_solver, goal(
        AtLeast(a(0), 0), ForAll(s, s >= 1, a(s) >= 0),
        lemmas=[goal(AtLeast(a(0), 0), ForAll(t, t >= 1, ForAll(t, t >= 0, a(t) >= 0)))])),
    "one equation under a sum": (by_substitution, goal(
        Equal(MatrixSum(e(t), (t, 1, T)), MatrixSum(x, (t, 1, T))), Eq(e(t), x), T >= 1)),
    "one equation under an integral": (by_substitution, goal(
        Equal(MatrixIntegral(e(u), (u, 0, 1)), x), Eq(e(u), x))),
    "one equation under a sum that ends there": (by_matrix_algebra, goal(
        Equal(Sum(Inner(e(t), y), (t, 1, t)), 0), t >= 1, Eq(e(t), ZERO_VECTOR))),
    "one identity in a sum that must vanish": (by_theorem, goal(
        TendsTo(b(T), 0, T), Eq(s, 1),
        lemmas=[goal(TendsTo(b(T), 0, T), Holds(TendsTo(Sum(a(T, s), (s, 1, T)), 0, T))),
                goal(Equal(a(T, s), 0), Eq(s, 1))])),
    "a lemma before its first index": (by_gram, goal(
        AtMost(Norm(e(n)), 0), t >= 2, Eq(n, 1), _copied,
        lemmas=[goal(Equal(e(t), ZERO_VECTOR), t >= 2, _copied)])),
    "a lemma past the rule that it needs": (by_gram, goal(
        AtMost(Norm(e(t + 1)), 0), _so_far, lemmas=[goal(Equal(e(t), ZERO_VECTOR), _so_far)])),
    "one fixed term": (by_gram, goal(Equal(Mean(_squares), _squares), T >= 1, Fixed(e(t)))),
    "one index taken to infinity": (by_theorem, goal(
        Equal(c, 0), Eq(a(n), 0),
        lemmas=[goal(Equal(c, 0), Holds(TendsTo(b(n), 0, n))), goal(Equal(b(n), 0), Eq(a(n), 0))])),
    "an index that the rule skips": (by_matrix_algebra, goal(
        Equal(e(1), y), ForAll(t, sp.true, Eq(e(t + t**2), y)))),
    "a real index for a whole one": (by_matrix_algebra, goal(
        Equal(e(c), y), c >= 1, ForAll(t, t >= 1, Eq(e(t), y)))),
    # Rates are not uniform, and say nothing of early terms.
    "a rate summed over its parameter": (by_minkowski, goal(
        BigO(Mean(Norm(MatrixSum(e(T, s), (s, 1, T)))), 1, T),
        lemmas=[BigO(square(e(T, s)), T**-2, T)])),
    "a rate on the diagonal": (by_minkowski, goal(
        BigO(square(e(T, T)), 1 / T, T), lemmas=[BigO(square(e(t, T)), 1 / t, t)])),
    "a rate that vanishes at the start": (by_minkowski, goal(
        AtMost(square(e(n)), 0), Eq(n, 1), t >= 2, lemmas=[BigO(square(e(t)), (t - 1) / t**2, t)])),
    "a rate's constant by name": (by_minkowski, goal(
        AtMost(square(e(t)), sp.Symbol("C", positive=True) / t), t >= 1,
        lemmas=[BigO(square(e(t)), 1 / t, t)])),
    "a trace that grows": (by_minkowski, goal(BigO(Trace(H**T), 1, T))),
    "a limit in the other index": (by_slutsky({e(n, T): IDENTITY}), goal(
        TendsTo(Mean(Norm(e(n, T))), 0, T), lemmas=[TendsTo(Mean(Norm(e(n, T))), 0, n)])),
    # A hypothesis that stops the index.
    "a bound up to a horizon": (by_minkowski, goal(
        TendsTo(square(e(T)), 0, T), T <= 5,
        lemmas=[goal(AtMost(square(e(T)), 1 / T), T >= 1, T <= 5)])),
    "an equation up to a horizon": (after_rewriting(by_rates), goal(
        TendsTo(a(T), 0, T), n >= T, ForAll(t, t <= n, Eq(a(t), 0)))),
    "a horizon that is a term": (after_rewriting(by_rates), goal(
        TendsTo(a(T), 0, T), b(1) >= T, ForAll(t, t <= b(1), Eq(a(t), 0)))),
    "a horizon that binds the index's name": (after_rewriting(by_rates), goal(
        TendsTo(a(T), 0, T), Sum(b(T), (T, 1, n)) >= T,
        ForAll(t, t <= Sum(b(T), (T, 1, n)), Eq(a(t), 0)))),
    "a matrix up to a horizon": (by_continuity, goal(
        TendsTo(W(T), H, T), n >= T, lemmas=[goal(Equal(W(T), H), n >= T)])),
    # Signs and ranges.
    "an upper bound on a signed mean": (by_minkowski, goal(
        TendsTo(Mean(Inner(e(T), f(T))), 0, T),
        ForAll(t, t >= 1, Mean(Inner(e(t), f(t))) <= 1 / t))),
    "a reversed integral's rate": (by_termwise_bound(ZERO, by_any_method), goal(
        BigO(Integral(u, (u, T, 0)), 1, T), T >= 1)),
    "a reversed integral of matrices": (by_matrix_algebra, goal(
        AtLeast(A, ZERO_MATRIX), PositiveDefinite(H),
        lemmas=[Equal(A, MatrixIntegral(H, (u, 1, 0)))])),
    "a weight named like the variable": (by_termwise_bound(sp.S(2), by_any_method), goal(
        AtMost(s * Sum(1 / s**2, (s, 1, 3)), 6 * s))),
    "a range that names its variable": (by_termwise_bound(ZERO, by_any_method), goal(
        AtMost(Sum(s**2, (s, s + 1, s + 2)), 0))),
    "the same in rewriting": (after_rewriting(by_any_method), goal(
        Equal(Sum(a(t), (t, t + 1, t + 5)), 0), ForAll(s, s <= -100, Eq(a(s), 0)))),
    # Two things with one name.
    "a base named like the eigenvalue": (by_spectral_theorem(H, by_any_method), goal(
        AtMost(Norm(matrix_power(lam, H)), 1),
        PositiveDefinite(H), PositiveDefinite(IDENTITY - H), lam > 1)),
    "a vector named like a matrix": (on_mean_squares(by_rates), goal(
        TendsTo(square(vector_sequences("W")[0](T)), 0, T), lemmas=[TendsTo(square(W(T)), 0, T)])),
    "a kink at an inner variable": (by_multiplying_out, goal(
        Equal(Sum(a(s, n) * Sum(abs(s - n), (n, 1, t)), (s, 1, T)),
              Sum(a(s, n) * Sum(n - s, (n, 1, t)), (s, 1, n))
              + Sum(a(s, n) * Sum(s - n, (n, 1, t)), (s, n + 1, T))), n >= 1, n <= T, t >= 1)),
    # Integers against reals.
    "a norm between the terms": (by_norm_bounds, goal(
        BigO(Norm(W(T, u)), 1, T), u >= 1, u <= 2,
        lemmas=[BigO(Largest(Norm(W(T, u)), (u, 1, 2)), 1, T)])),
    "a norm between fractional ends": (by_norm_bounds, goal(
        BigO(Norm(W(T, s)), 1, T), Eq(s, 1),
        lemmas=[BigO(Largest(Norm(W(T, s)), (s, HALF, 3 * HALF)), 1, T)])),
    "an integral over an integer": (by_termwise_bound(ZERO, by_evaluating), goal(
        AtMost(Integral(s * (1 - s), (s, 0, 1)), 0))),
    "a term between the terms": (by_one_term(sp.S.One), goal(
        AtMost(a(1), Sum(a(s), (s, Rational(1, 2), Rational(5, 2)))),
        ForAll(u, u >= 0, a(u) >= 0))),
    "a maximum between the terms": (by_each_term(n, by_solver), goal(
        AtMost(Largest(a(s), (s, c, c)), 0), c >= 1, ForAll(t, t >= 1, Eq(a(t), 0)))),
    "induction on a real": (by_invariant(c, 0, a(c) >= 0), goal(
        AtLeast(a(c), 0), c >= 0, a(0) >= 0, ForAll(u, u >= 0, a(u + 1) >= a(u)))),
    "induction from between integers": (by_invariant(t, c, t >= 5), goal(
        AtLeast(t, 5), t >= 1, c > 0, c < 1)),
    "induction from a moving start": (by_invariant(t, t - 1, t >= 5), goal(AtLeast(t, 5), t >= 1)),
    # Randomness.
    "a random factor in a limit law": (by_slutsky({e(T): M}), goal(
        TendsInLaw(M * e(T), M * A * M.T, T), lemmas=[TendsInLaw(e(T), A, T)])),
    "an infinite Gaussian mean": (by_any_method, goal(
        Below(gaussian_mean(2 ** (u**2), (u, 0, 1)), sp.oo))),
    "a hypothesis on a Gaussian variable": (by_any_method, goal(
        Equal(gaussian_mean(gaussian_mean(c**2, (c, 0, u)), (u, 0, 1)), 0), u > 0)),
    # Definedness and smoothness.
    "a logarithm beside a zero norm": (after_rewriting(by_solver), goal(
        Equal(Norm(x) * sp.log(c), 0), Eq(Norm(x), 0))),
    "the logarithm of a norm": (after_rewriting(by_solver), goal(
        Equal(Norm(x) * sp.log(Norm(y)), 0), Eq(Norm(x), 0))),
    "a sum over norms that may vanish": (after_rewriting(by_any_method), goal(
        Equal(Sum(Norm(e(s)) / Norm(f(s)), (s, 1, T)), 0),
        T >= 1, ForAll(t, t >= 0, Eq(Norm(e(t)), 0)))),
    "a reversed sum of norms": (by_multiplying_out, goal(
        Equal(Sum(Norm(e(s)), (s, 5, T)), Sum(Norm(e(s)), (s, 5, T))))),
    "a pole in a sum of zero norms": (after_rewriting(by_any_method), goal(
        Equal(Sum(Norm(e(s)) / s, (s, 0, T)), 0), T >= 1, ForAll(t, t >= 0, Eq(Norm(e(t)), 0)))),
    "a zero mean over a zero": (by_any_method, goal(Equal(gaussian_mean(u, (u, 0, 1)) / c, 0))),
    "a zero vector over a zero": (by_substitution, goal(
        Equal(Inner(x, y) / c, 0), Eq(x, ZERO_VECTOR))),
    "a singular matrix on a zero vector": (by_substitution, goal(
        Equal(Inner(x, H**-1 * y), 0), Eq(x, ZERO_VECTOR))),
    "a limit over a zero": (by_continuity, goal(
        TendsTo(W(T, T), H * A / c, T),
        lemmas=[Equal(W(T, T), H * W(T)), TendsTo(c * W(T), A, T)])),
    "a root of a negative matrix": (by_matrix_algebra, goal(
        Equal(H ** Rational(1, 2) * x, H ** Rational(1, 2) * y),
        Eq(x, y), sp.Ne(sp.Determinant(H), 0))),
    "an envelope that jumps down": (by_mean_value, goal(
        AtMost(Norm(Score(x) - Score(ZERO_VECTOR)), Norm(x) * jump(x)), SlopeAtMost(y, jump(y)))),
}

TRUE = {
    "a lemma whose index was renamed": (by_theorem, goal(
        TendsTo(a(t), 0, t), lemmas=[goal(TendsTo(a(T), 0, T)).instance({T: t})])),
    "a lemma at a defined value": (by_solver, goal(
        AtLeast(a(1 / c), 0), c > 0, lemmas=[goal(AtLeast(a(u), 0)).instance({u: 1 / c})])),
    "a whole sequence replaced": (by_solver, goal(
        AtLeast(b(t), 0), t >= 1, b(1) >= 0, ForAll(s, s >= 1, b(s + 1) >= b(s)),
        lemmas=[_rising.instance({a(t): b(t)})])),
    "a rate with a parameter that is held": (by_minkowski, goal(
        BigO(square(e(T, n)), 1 / T, T), lemmas=[BigO(square(e(t, n)), 1 / t, t)])),
    "an equation from a horizon on": (after_rewriting(by_rates), goal(
        TendsTo(a(T), 0, T), n <= T, ForAll(t, t >= n, Eq(a(t), 0)))),
}
# fmt: on


@pytest.mark.parametrize("name", FALSE)
def test_a_false_goal_is_not_proved(name):
    assert not isinstance(attempt(*FALSE[name]), Proof)


@pytest.mark.parametrize("name", TRUE)
def test_its_true_neighbour_is(name):
    assert isinstance(attempt(*TRUE[name]), Proof)


@pytest.mark.parametrize(
    ("lemma", "point", "complaint"),
    [
        (TendsTo(c / T, 0, T), {c: T}, "held fixed"),
        (TendsTo(n / T, 0, T), {T: n}, "held fixed"),
        (TendsTo(a(T), 0, T), {T: 5}, "held fixed"),
        (Equal(Mean(c * Norm(x)), c * Mean(Norm(x))), {c: Norm(x)}, "not random"),
        (Equal(MatrixMean(A * x), A * MatrixMean(x)), {A: M}, "not random"),
        (AtLeast(t**2, t), {t: c}, "integer"),
        (
            Above(sp.Symbol("z", nonzero=True) ** 2, 0),
            {sp.Symbol("z", nonzero=True): c},
            "declared",
        ),
        (AtLeast(Sum(a(s) ** 2, (s, 0, T)), 0), {a(t): 1 / t}, "undefined"),
        (AtMost(a(1), a(1)), {a(1): 0}, "one term"),
        (AtMost(c**2, c**2 + c**4), {c**4: -1}, "no symbol"),
        (Equal(Norm(x) ** 2, Trace(x.T * x)), {x: H}, "shapes"),
        (Equal(Sum(a(s), (s, 1, 2)), a(1) + a(2)), {a(t): s * t}, "binds"),
    ],
)
def test_a_lemma_has_no_case_that_it_does_not_cover(lemma, point, complaint):
    with pytest.raises(ValueError, match=complaint):
        Goal(lemma).instance(point)


@pytest.mark.parametrize("laws", [[(s, 0, 1)], [(u, 0, 1), (u, 0, 4)]])
def test_a_gaussian_variable_is_real_and_has_one_law(laws):
    with pytest.raises(ValueError, match="real symbol of its own"):
        gaussian_mean(u**2 + s, *laws)


@pytest.mark.parametrize(
    "statement", [Equal(A * H, H * A), Equal(Inner(x, y) ** 2, Norm(x) ** 2 * Norm(y) ** 2)]
)
def test_a_witness_has_the_dimension_that_is_assumed(statement):
    assert isinstance(by_any_method(goal(statement)), Disproof)
    assert not isinstance(by_any_method(goal(statement, DIMENSION <= 1)), Disproof)


@pytest.mark.parametrize(
    ("given", "clash"),
    [
        ([ForAll(t, t >= 1, a(t) > 0)], ForAll(t, t > 4, a(t) < 0)),
        ([ForAll(t, t >= 1, a(t) >= c), c > 1], ForAll(s, s >= 1, a(s) <= 1 / s)),
        ([PositiveDefinite(H)], PositiveSemidefinite(-H)),
        ([PositiveSemidefinite(H - c * IDENTITY), PositiveSemidefinite(d * IDENTITY - H)], d < c),
    ],
)
def test_contradictions_among_sequences_and_matrices_are_seen(given, clash):
    assert not are_contradictory(given)
    assert are_contradictory([*given, clash])
