"""One step of SGD as a linear map on the mean values of monomials.

With x = (e, 1, s), a step is e⁺ = e − η W (e, 1) and s⁺ = s + e, where W is independent of x. So
the monomials of one order in x follow y⁺ = y + Σ_k η^k L_k y. Their variables are numbered
0…d−1 for e, d for the constant, and from d + 1 for the running sum s.
"""

from collections import defaultdict
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import combinations_with_replacement, product

import numpy as np
import scipy.sparse

from sgdnumerics.models import RegressionModel, StepSize
from sgdnumerics.regression.cubature import Nodes, expectation

Monomial = tuple[int, ...]


@dataclass(frozen=True)
class StepOperator:
    """``matrix`` is [L_0 | L_1 | …], and acts on (y, ηy, η²y, …)."""

    position: dict[Monomial, int]
    matrix: scipy.sparse.csr_array


def step_operator(model: RegressionModel, order: int, with_sum: bool) -> StepOperator:
    """The operator for the monomials of order 2 or 4."""
    return _operator(replace(model, step=StepSize(1, 1), start=model.theta), order, with_sum)


@lru_cache(maxsize=16)
def _operator(model: RegressionModel, order: int, with_sum: bool) -> StepOperator:
    size = model.dimension
    listed = _monomials(2 * size + 1 if with_sum else size + 1, order)
    position = {monomial: index for index, monomial in enumerate(listed)}
    means = [_score_products(model, count) for count in range(order + 1)]
    entries: dict[tuple[int, int], float] = defaultdict(float)
    for row, monomial in enumerate(listed):
        for moves in product((False, True), repeat=order):
            moved = [each for each, move in zip(monomial, moves, strict=True) if move]
            if not moved or size in moved:
                continue
            kept = [each for each, move in zip(monomial, moves, strict=True) if not move]
            kept += [each - size - 1 for each in moved if each > size]
            scores = tuple(each for each in moved if each < size)
            for factors, mean in means[len(scores)][scores].items():
                column = len(scores) * len(listed) + position[tuple(sorted((*kept, *factors)))]
                entries[row, column] += (-1) ** len(scores) * mean
    shape = (len(listed), (order + 1) * len(listed))
    places = tuple(zip(*entries, strict=True))
    return StepOperator(position, scipy.sparse.csr_array((list(entries.values()), places), shape))


def _monomials(variables: int, order: int) -> list[Monomial]:
    return list(combinations_with_replacement(range(variables), order))


def _score_products(model: RegressionModel, count: int) -> dict[Monomial, dict[Monomial, float]]:
    """The mean of each product of ``count`` coordinates of the score, as a polynomial in (e, 1)."""
    if not count:
        return {(): {(): 1.0}}
    size, orders = model.dimension, (count // 2, count - count // 2)

    def moment(nodes: Nodes) -> np.ndarray:
        left, right = (_products(nodes.scores, order) for order in orders)
        weighted = left * nodes.weights[:, None, None]
        return np.tensordot(weighted, right, (0, 0))

    gram = expectation(model, moment).value
    rows = [{each: k for k, each in enumerate(_monomials(size, order))} for order in orders]
    columns = [tuple(sorted(a + b)) for a, b in product(*(_monomials(size + 1, n) for n in orders))]
    means: dict[Monomial, dict[Monomial, float]] = {}
    for scores in _monomials(size, count):
        block = gram[rows[0][scores[: orders[0]]], :, rows[1][scores[orders[0] :]]]
        means[scores] = defaultdict(float)
        for factors, mean in zip(columns, block.ravel().tolist(), strict=True):
            means[scores][factors] += mean
    return means


def _products(scores: np.ndarray, order: int) -> np.ndarray:
    """At each node, the coefficients of the products of 0, 1 or 2 coordinates of the score."""
    if order < 2:
        return scores if order else np.ones((len(scores), 1, 1))
    first, second = (scores[:, rows] for rows in np.triu_indices(scores.shape[1]))
    a, b = np.triu_indices(scores.shape[2])
    return first[:, :, a] * second[:, :, b] + (a != b) * first[:, :, b] * second[:, :, a]
