"""Cumulative covariances of random tables of weights, and of gains whose rows add up to one."""

from dataclasses import replace
from typing import Any

import numpy as np

from sgdcheck.papers.history import attainability_measures as polynomial
from sgdcheck.papers.history import weight_notation as said
from sgdcheck.papers.history.averaging_notation import Gamma
from sgdcheck.papers.history.linearisation_measures import rounded, sum_in
from sgdnumerics import Estimate, History, extrapolation
from sgdnumerics.history_weights import total_weights


def _normalised_table(T: int, size: int, seed: int) -> np.ndarray:
    """Square weights of either sign, by (t, s). The last of each row brings its sum to I."""
    table = np.random.default_rng(seed).normal(size=(T, T, size, size))
    table *= np.tri(T, k=-1)[:, :, None, None]
    table[np.diag_indices(T)] = np.eye(size) - table.sum(axis=1)
    return table


def _cumulative_covariance(table: np.ndarray, Q: Any) -> Estimate:
    """The covariances of all pairs (b_t, b_u), added up. It never forms a cumulative weight."""
    pairs = np.einsum("tsij,jk,uslk->tuil", table, np.array(Q, dtype=float), table)
    return rounded(pairs.sum(axis=(0, 1)) / len(table))


def random_weights(Q: Any, T: int, seed: int) -> dict:
    table = _normalised_table(T, 1, seed)
    kernels = table.sum(axis=0).ravel()
    return {
        said.cumulative_covariance: _cumulative_covariance(table * np.eye(len(Q)), Q),
        said.ANY.total: rounded(kernels.sum()),
        said.sum_by_rows: rounded(table.sum(axis=1).sum()),
        said.ANY.mean_of_squares: rounded(np.mean(kernels**2)),
        said.ANY.flatness: rounded(np.mean((kernels - 1) ** 2)),
    }


def polynomial_weights(Q: Any, a: Any, rho: Any, T: int) -> dict:
    table = polynomial.weight_table(History("polynomial", a=a, rho=rho), T)
    covariance = _cumulative_covariance(table[:, :, None, None] * np.eye(len(Q)), Q)
    return {said.cumulative_covariance: covariance} | polynomial.columns(a, rho, T)


def random_matrix_weights(Q: Any, T: int, seed: int) -> dict:
    table, innovations = _normalised_table(T, len(Q), seed), np.array(Q, dtype=float)
    deviations = table.sum(axis=0) - np.eye(len(Q))
    return {
        said.cumulative_covariance: _cumulative_covariance(table, Q),
        sum_in(said.matrix_flatness): rounded(sum(x @ innovations @ x.T for x in deviations)),
    }


def _times(factor: Estimate, Q: Any) -> Estimate:
    innovations = np.array(Q, dtype=float)
    return Estimate(factor.value * innovations, factor.error * abs(innovations), factor.method)


def excess_limit(Q: Any, a: Any, rho: Any) -> Estimate:
    factor = polynomial.mean_of_squares_limit(a, rho)
    return _times(replace(factor, value=factor.value - 1), Q)


def limit_covariance(Q: Any, a: Any) -> dict:
    """For the gain that is 1 at first and then a/t."""
    horizons, history = extrapolation.horizons_up_to(2**15, 2**7), History("polynomial", a=a, rho=1)
    means = [np.mean(total_weights(history, T) ** 2) for T in horizons]
    return {Gamma: _times(extrapolation.extrapolate(horizons, means), Q)}
