"""Rates for maxima and sums of matrix norms: by eigenvalues, and from known bounds."""

import pytest
import sympy as sp
from sympy import Sum

from sgdtheory.hypotheses import ForAll, Holds, PositiveDefinite, Symmetric
from sgdtheory.linear.notation import IDENTITY, MatrixProduct, MatrixSum, matrix_sequences
from sgdtheory.notation import Largest, Norm
from sgdtheory.proofs import Goal, Open
from sgdtheory.provers.asymptotics import by_rates, by_rates_alone
from sgdtheory.provers.norm_bounds import by_norm_bounds
from sgdtheory.provers.spectral import by_spectral_theorem
from sgdtheory.statements import AtMost, BigO, TendsTo
from sgdtheory.symbols import integers, matrices, reals, sequences

a, v = reals("a v")
j, s, t, T = integers("j s t T")
(H,) = matrices("H")
(W,) = matrix_sequences("W")
P = MatrixProduct(IDENTITY - H / j, (j, s + 1, t))
STEEP = (PositiveDefinite(H - IDENTITY),)


@pytest.mark.parametrize(
    ("statement", "given", "holds"),
    [
        (BigO(Largest(Norm(P) / s, (s, 1, t)), 1 / t, t), STEEP, True),
        (BigO(Largest(Norm(P) / s, (s, 1, t)), 1 / t, t), [PositiveDefinite(H)], False),
        (BigO(Largest(Norm(P), (s, 1, t)), 1, t), [Symmetric(H)], False),
        (BigO(Sum(Norm(P / s) ** 2, (s, 1, t)), 1 / t, t), STEEP, True),
        (BigO(Sum(Norm(P / s) ** 2, (s, 1, t)), t**-2, t), STEEP, False),
        (TendsTo(Norm(P.subs(s, 1)), 0, t), STEEP, True),
        (TendsTo(Norm(P.subs(s, 1)), 1, t), STEEP, False),
        # The eigenvalues alternate and have a bounded sum, but their norms do not.
        (BigO(Sum(Norm((-1) ** s * H), (s, 1, t)), 1, t), STEEP, False),
    ],
)
def test_eigenvalues_give_only_true_rates(proves, statement, given, holds):
    assert proves(by_spectral_theorem(H, by_rates_alone), statement, given) == holds


DECAY = Goal(BigO(Largest(Norm(W(t, s)) * (t / s) ** a, (s, 1, t)), 1, t), (a > 0, a < 1))
SUMMED = Norm(MatrixSum(W(t, s) / s, (t, s, T)))


@pytest.mark.parametrize(
    ("statement", "holds"),
    [
        (BigO(Sum(Norm(W(t, s) / s**2), (s, 1, t)), t**-a, t), True),
        (BigO(Sum(Norm(W(t, s) / s**2), (s, 1, t)), 1 / t, t), False),
        (BigO(Largest(SUMMED * (s / T) ** (1 - a), (s, 1, T)), 1, T), True),
        (BigO(Largest(SUMMED, (s, 1, T)), 1, T), False),
        # The lemma says nothing of s > t, of other matrices, or of a norm in a denominator.
        (BigO(Largest(Norm(W(t, s)), (s, 1, 2 * t)), 1, t), False),
        (BigO(Largest(Norm(W(s, t)), (s, 1, t)), 1, t), False),
        (BigO(Largest(1 / Norm(W(t, s)), (s, 1, t)), t, t), False),
        # Bounds on two norms do not cancel as the norms might not.
        (BigO(Largest(Norm(W(t, s)) * (t / s) ** a - 1, (s, 1, t)), 1 / t, t), False),
    ],
)
def test_known_bounds_give_only_what_follows(proves, statement, holds):
    assert proves(by_norm_bounds, statement, DECAY.given, [DECAY]) == holds


def test_a_bound_is_used_only_under_its_hypotheses(proves):
    statement = BigO(Largest(Norm(W(t, s)), (s, 1, t)), 1, t)
    assert proves(by_norm_bounds, statement, DECAY.given, [DECAY])
    assert not proves(by_norm_bounds, statement, [a > 0], [DECAY])
    late = Goal(AtMost(Norm(W(t, s)), 1), (s >= 2,))
    assert not proves(by_norm_bounds, statement, [], [late])


def test_the_constant_of_a_rate_is_not_taken_to_be_uniform_in_another_index(proves):
    each_T = Goal(BigO(Largest(Norm(W(T, s)) / t, (s, 1, t)), 1 / t, t))
    nested = Largest(Largest(Norm(W(T, s)), (s, 1, t)), (T, 1, t))
    assert not proves(by_norm_bounds, BigO(nested, 1, t), [], [each_T])


def test_a_limit_holds_along_every_window_that_is_not_backwards(proves):
    lag = sp.Function("w", integer=True)(t)
    window = TendsTo(Sum(j**-sp.S.Half, (j, t - lag + 1, t)), v, t)
    scaled = [Holds(TendsTo(lag / sp.sqrt(t), v, t)), v >= 0]
    assert proves(by_rates, window, [*scaled, ForAll(t, t >= 1, lag >= 0)])
    assert not proves(by_rates, window, scaled)


def test_a_rate_passes_to_a_smaller_sequence_only_if_that_is_not_negative(proves):
    u, w = sequences("u w")
    below, rate = ForAll(t, t >= 1, w(t) <= 2 * u(t)), Goal(BigO(u(t), 1 / t, t))
    statement = BigO(w(t), 1 / t, t)
    assert proves(by_rates, statement, [below, ForAll(t, t >= 1, w(t) >= 0)], [rate])
    assert not proves(by_rates, statement, [below], [rate])


def test_a_goal_that_is_only_sufficient_is_never_refuted():
    assert isinstance(by_rates_alone(Goal(BigO(t**a, t, t))), Open)
