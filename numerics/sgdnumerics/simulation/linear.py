"""Exact moments of a process whose update is affine in the state and polynomial in the noise.

With y = (state, sum of the earlier observed values, 1), a step is y⁺ = Σ_j z_j A_j(t) y for
orthonormal polynomials z_j of the noise. As z_0 = 1, the mean m becomes A_0 m, and the covariance
C becomes Σ_j A_j C A_jᵀ + Σ_{j>0} A_j m mᵀ A_jᵀ.
Raw moments would lose a small error around a large optimum to rounding.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import reduce
from itertools import combinations_with_replacement, product
from typing import TypeAlias

import numpy as np
import sympy

from sgdnumerics.compiling import jit
from sgdnumerics.estimates import NotMeasurable
from sgdnumerics.simulation.algorithms import covariance_factor
from sgdnumerics.simulation.process import TIME, Process
from sgdnumerics.simulation.tracing import schedule_table
from sgdnumerics.statistics import noise_moment

_Polynomial: TypeAlias = dict[tuple[int, ...], sympy.Expr]
"""Coefficients, which may depend on time, by the positions of a monomial's factors."""

_MOST_TERMS = 10_000
_MOST_WORK = 10**11
_MOST_SQUARED = 8
_TABLE_ENTRIES = 2**20
_NOT_LINEAR = "exact moments need formulas that are affine in the state and polynomial in the noise"


def _expanded(formula: sympy.Expr, positions: dict[sympy.Symbol, int]) -> _Polynomial:
    if formula in positions:
        return {(positions[formula],): sympy.S.One}
    if formula.free_symbols <= {TIME}:
        return {(): formula}
    if formula.is_Add:
        return _collected([t for part in formula.args for t in _expanded(part, positions).items()])
    if formula.is_Mul:
        return reduce(_multiplied, (_expanded(part, positions) for part in formula.args))
    if formula.is_Pow and formula.exp.is_Integer and 0 < formula.exp <= 16:
        return reduce(_multiplied, [_expanded(formula.base, positions)] * formula.exp)
    if formula.is_Piecewise and all(case.cond.free_symbols <= {TIME} for case in formula.args):
        cases = [(_expanded(value, positions), when) for value, when in formula.args]
        return {
            monomial: sympy.Piecewise(*((terms.get(monomial, 0), when) for terms, when in cases))
            for monomial in sorted({monomial for terms, _ in cases for monomial in terms})
        }
    raise NotMeasurable(_NOT_LINEAR)


def _collected(terms: Sequence[tuple[tuple[int, ...], sympy.Expr]]) -> _Polynomial:
    parts = defaultdict(list)
    for monomial, coefficient in terms:
        parts[tuple(sorted(monomial))].append(coefficient)
    return {monomial: total for monomial in parts if (total := sympy.Add(*parts[monomial])) != 0}


def _multiplied(left: _Polynomial, right: _Polynomial) -> _Polynomial:
    if len(left) * len(right) > _MOST_TERMS:
        raise NotMeasurable(f"exact moments stop at {_MOST_TERMS:,} terms in a formula")
    return _collected([(a + b, left[a] * right[b]) for a, b in product(left, right)])


class _Step:
    """The nonzero entries of the A_j: their places (j, row, column), and their values in time."""

    def __init__(self, formulas: Sequence[sympy.Expr], state: list[sympy.Symbol], process: Process):
        size, self.laws = len(state), [law for _, law in process.noise]
        symbols = [*state, *(symbol for symbol, _ in process.noise)]
        positions = {symbol: position for position, symbol in enumerate(symbols)}
        terms = []
        for row, formula in enumerate([*formulas, sympy.S.One]):
            for monomial, coefficient in _expanded(formula, positions).items():
                column, *others = [k for k in monomial if k < size] or [size]
                if others:
                    raise NotMeasurable(_NOT_LINEAR)
                terms.append(
                    (tuple(k - size for k in monomial if k >= size), row, column, coefficient)
                )
        monomials = sorted({term[0] for term in terms}, key=lambda each: (len(each), each))
        gram = [[self._mean(a + b) for b in monomials] for a in monomials]
        weights = dict(zip(monomials, covariance_factor(gram), strict=True))
        entries = sorted(
            (j, row, column, k, weights[monomial][j])
            for k, (monomial, row, column, _) in enumerate(terms)
            for j in np.flatnonzero(weights[monomial])
        )
        self.places = np.array([entry[:3] for entry in entries])
        self.coefficients = [terms[entry[3]][3] for entry in entries]
        self.weights = np.array([entry[4] for entry in entries])

    def _mean(self, monomial: tuple[int, ...]) -> float:
        return math.prod(noise_moment(self.laws[k], n) for k, n in Counter(monomial).items())

    def apply(self, mean: np.ndarray, covariance: np.ndarray, first: int, stop: int) -> None:
        chunk = max(_TABLE_ENTRIES // len(self.places), 1)
        for begin in range(first, stop, chunk):
            table = schedule_table(self.coefficients, begin, min(begin + chunk, stop))
            _advance(mean, covariance, self.places, table * self.weights)


@jit()
def _advance(
    mean: np.ndarray, covariance: np.ndarray, places: np.ndarray, table: np.ndarray
) -> None:
    size, terms = len(mean), places[-1, 0] + 1
    half, moved = np.empty((terms, size, size)), np.empty((terms, size))
    for values in table:
        half[:], moved[:] = 0, 0
        for k in range(len(places)):
            term, row, column = places[k, 0], places[k, 1], places[k, 2]
            moved[term, row] += values[k] * mean[column]
            for other in range(size):
                half[term, other, row] += values[k] * covariance[column, other]
        covariance[:] = 0
        for k in range(len(places)):
            term, row, column = places[k, 0], places[k, 1], places[k, 2]
            for other in range(size):
                covariance[row, other] += values[k] * half[term, column, other]
        for term in range(1, terms):
            for row in range(size):
                for other in range(size):
                    covariance[row, other] += moved[term, row] * moved[term, other]
        for row in range(size):
            mean[row] = moved[0, row]


def linear_moments(process: Process, horizons: Sequence[int]) -> Iterator[np.ndarray]:
    """At each of some increasing horizons, E[v vᵀ] for v = (observed, its total so far, 1)."""
    sums = [sympy.Dummy() for _ in process.observed]
    state = [*process.state, *sums]
    totals = [earlier + now for earlier, now in zip(sums, process.observed, strict=True)]
    start = _Step([*process.start, *[sympy.S.Zero] * len(sums)], state, process)
    step = _Step([*process.update, *totals], state, process)
    most = _MOST_WORK // (len(step.places) * len(state))
    if horizons[-1] > most:
        raise NotMeasurable(f"exact moments stop at {most:,} steps at this size")
    readout = np.zeros((2 * len(sums) + 1, len(state) + 1))
    reading = _Step([*process.observed, *totals], state, process)
    readout[*reading.places[:, 1:].T] = reading.coefficients

    mean, covariance, now = np.zeros(len(state) + 1), np.zeros((len(state) + 1,) * 2), 1
    mean[-1] = 1
    start.apply(mean, covariance, 0, 1)
    for horizon in horizons:
        with np.errstate(all="ignore"):
            step.apply(mean, covariance, now, horizon)
            read = readout @ covariance @ readout.T + np.outer(readout @ mean, readout @ mean)
        now = horizon
        yield read


def has_additive_noise(process: Process) -> bool:
    """Whether every formula is affine in the state and the noise together."""
    symbols = [*process.state, *dict(process.noise)]
    positions = {symbol: position for position, symbol in enumerate(symbols)}
    formulas = (*process.start, *process.update, *process.observed)
    try:
        return all(len(term) <= 1 for each in formulas for term in _expanded(each, positions))
    except NotMeasurable:
        return False


def products_of(process: Process, totals: bool) -> Process:
    """A linear process that observes each product of two of a linear one's values, or totals.

    Its state holds each product of two states, so its second moments are the fourth moments.
    """
    update = dict(zip(process.state, process.update, strict=True))
    start, observed = dict(zip(process.state, process.start, strict=True)), list(process.observed)
    if totals:
        sums = [sympy.Dummy() for _ in observed]
        observed = [earlier + now for earlier, now in zip(sums, observed, strict=True)]
        update |= dict(zip(sums, observed, strict=True))
    if len(update) > _MOST_SQUARED:
        raise NotMeasurable(f"fourth moments stop at {_MOST_SQUARED} states and totals")
    state, size = list(update), len(update)
    symbols = [*state, *dict(process.noise)]
    positions = {symbol: position for position, symbol in enumerate(symbols)}
    pairs: dict[tuple[int, ...], sympy.Expr] = {
        pair: sympy.Dummy() for pair in combinations_with_replacement(range(size), 2)
    }
    factors = pairs | {(k,): x for k, x in enumerate(state)} | {(): sympy.S.One}

    def times(left: sympy.Expr, right: sympy.Expr) -> sympy.Expr:
        terms = []
        expanded = _multiplied(_expanded(left, positions), _expanded(right, positions))
        for monomial, coefficient in expanded.items():
            if (of_state := tuple(k for k in monomial if k < size)) not in factors:
                raise NotMeasurable(_NOT_LINEAR)
            noise = (symbols[k] for k in monomial if k >= size)
            terms.append(sympy.Mul(coefficient, factors[of_state], *noise))
        return sympy.Add(*terms)

    for (i, j), pair in pairs.items():
        update[pair] = times(update[state[i]], update[state[j]])
        start[pair] = start.get(state[i], 0) * start.get(state[j], 0)
    products = [times(*pair) for pair in combinations_with_replacement(observed, 2)]
    return Process(update, dict(process.noise), start, products)
