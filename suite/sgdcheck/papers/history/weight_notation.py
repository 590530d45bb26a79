"""Histories b_t = Σ w_{t,s} ε_s with scalar weights, and the polynomial gain that makes some."""

from collections.abc import Callable

import sympy as sp

from sgdcheck.papers.history.averaging_notation import (
    b,
    cumulative_history,
    epsilon,
    mean_square,
    normalised_sum,
    weight,
)
from sgdcheck.papers.history.notation import HALF, Q, T, s, t
from sgdtheory import (
    IDENTITY,
    ZERO_MATRIX,
    ForAll,
    Largest,
    MatrixMean,
    MatrixSum,
    PositiveSemidefinite,
    Recursion,
    define,
    integers,
    reals,
    sequences,
)

a, rho, _x, _y = reals("a rho x y")
j, n = integers("j n")
w, gamma = sequences("w gamma")

cumulative_covariance = MatrixMean(cumulative_history * cumulative_history.T)
"""Γ_T, as the innovations are centred."""

_UNCORRELATED = sp.Eq(MatrixMean(epsilon(s) * epsilon(n).T), ZERO_MATRIX)
WHITE = [
    PositiveSemidefinite(Q),
    ForAll(s, s >= 1, sp.Eq(MatrixMean(epsilon(s) * epsilon(s).T), Q)),
    ForAll(s, s >= 1, ForAll(n, (n >= 1) & sp.Ne(n, s), _UNCORRELATED)),
]


class ScalarWeights:
    """What is built from a triangle of weights: k_{T,s}, the mean of its squares, and Φ_T."""

    def __init__(self, entry: Callable[[sp.Expr, sp.Expr], sp.Expr]) -> None:
        self.w = entry
        self.k = define("k_{#1,#2}", (T, s), sp.Sum(entry(t, s), (t, s, T)))
        self.total = sp.Sum(self.k(T, s), (s, 1, T))
        self.squares = sp.Sum(self.k(T, s) ** 2, (s, 1, T))
        self.largest = Largest(self.k(T, s), (s, 1, T))
        self.mean_of_squares = define(r"\overline{k^2}_{#1}", (T,), self.squares / T)(T)
        self.flatness = flatness_of(self.k(T, s))
        self.row_sum = sp.Sum(entry(t, s), (s, 1, t))
        self.row_squares = define("v_{#1}", (t,), sp.Sum(entry(t, s) ** 2, (s, 1, t)))(t)
        self.history = ForAll(t, t >= 1, sp.Eq(b(t), self.weighted(t)))

    def weighted(self, time: sp.Expr) -> sp.MatrixExpr:
        return MatrixSum(self.w(time, s) * epsilon(s), (s, 1, time))


def flatness_of(kernel: sp.Expr) -> sp.Expr:
    return define(r"\Phi_{#1}", (T,), sp.Sum((kernel - 1) ** 2, (s, 1, T)) / T)(T)


ANY = ScalarWeights(w)
sum_by_rows = sp.Sum(define("r_{#1}", (t,), ANY.row_sum)(t), (t, 1, T))
_deviation = MatrixSum(weight(t, s), (t, s, T)) - IDENTITY
matrix_flatness = MatrixSum(_deviation * Q * _deviation.T, (s, 1, T)) / T

GAIN = ScalarWeights(
    define("w_{#1,#2}", (t, s), gamma(s) * sp.Product(1 - gamma(j), (j, s + 1, t)))
)


def power_gain(time: sp.Expr) -> sp.Expr:
    return a * time**-rho


FIRST_GAIN = sp.Eq(gamma(1), 1)
RANGE = sp.And(a > 0, rho > HALF, rho < 1)
POLYNOMIAL = [FIRST_GAIN, ForAll(t, t >= 2, sp.Eq(gamma(t), power_gain(t))), RANGE]
SMALL_GAIN = a <= 2**rho

_next_variance = sp.Lambda((j, _x), (1 - power_gain(j)) ** 2 * _x + power_gain(j) ** 2)
variance = define(r"\tilde v_{#1}", (t,), Recursion(_next_variance, 1, 1, t))
_next_overlap = sp.Lambda((n, _y), (1 - power_gain(n)) * _y + variance(n))
overlap = define("c_{#1}", (t,), Recursion(_next_overlap, 1, 1, t))
"""The covariance of b_t with b_1 + … + b_t, as a multiple of Q."""
weight_overlap = sp.Sum(GAIN.w(T, s) * GAIN.k(T, s), (s, 1, T))

delay = define("d_{#1}", (t,), 1 / gamma(t) - 1)
lag = MatrixSum(b(t) - epsilon(t), (t, 1, T))
lag_increments = MatrixSum((delay(t + 1) - delay(t)) * b(t), (t, 1, T - 1))
lag_by_source = MatrixSum((GAIN.k(T, s) - 1) * epsilon(s), (s, 1, T))
lag_size = mean_square(lag / sp.sqrt(T))

(_any_kernel,) = sequences("k")
any_lag_size = mean_square(normalised_sum((_any_kernel(s) - 1) * epsilon(s), s))
any_flatness = flatness_of(_any_kernel(s))
