"""SGD with a history of a given size, on a quadratic and on an objective that is not one."""

from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from functools import cache
from typing import Any

import numpy as np
import sympy as sp

import sgdnumerics
from sgdcheck.papers.history import averaging_notation as said
from sgdcheck.papers.history.notation import T as horizon
from sgdcheck.papers.history.notation import t as time
from sgdnumerics import HistoricalModel, History, StepSize
from sgdnumerics.estimates import Estimate, Value
from sgdtheory import MatrixSum, Norm

QUADRATIC = {"H": [[2, 1], [1, 2]], "S": [[2, -1], [-1, 1]]}
LONGEST = 2**17
FAR_APART = [2**12, 2**16]


def rounded(value: Value) -> Estimate:
    return Estimate(value, 1e-12 * np.max(np.abs(value), initial=1e-3), "computed in floats")


def sum_in(multiple: sp.MatrixExpr) -> sp.MatrixExpr:
    """The sum that an expression is a multiple of."""
    return next(each for each in sp.preorder_traversal(multiple) if isinstance(each, MatrixSum))


def bent_gradient(H: Any, L_H: Any, cos: Callable[[Any], Any]) -> Callable[[Any], Any]:
    """∇F for F(e) = eᵀHe/2 + L_H Σ (eᵢ − sin eᵢ), whose Hessian changes at the rate L_H."""
    hessian, bend = np.array(H, dtype=float), float(L_H)
    return lambda error: hessian @ error + [bend * (1 - cos(each)) for each in error]


def _with_drift(H: Any, S: Any, D: Any, alpha: Any, beta: Any, horizons: list[int]) -> list[float]:
    """E‖e_t‖² for b_t = (1, 1) t^(−β/2): a history that never averages out is the worst."""
    model = HistoricalModel(H, S, step=StepSize(D, alpha), start=[1, -1])
    variant = sgdnumerics.moments.Variant(drift=(1, 1), drift_exponent=Fraction(beta) / 2)
    return [x.mse for x in sgdnumerics.moments.historical_moments(model, horizons, variant=variant)]


def two_mean_squares(H: Any, S: Any, D: Any, alpha: Any, beta: Any, t: int) -> dict:
    now, later = _with_drift(H, S, D, alpha, beta, [t, t + 1])
    return {
        said.mean_square(said.e(time)): rounded(now),
        said.mean_square(said.e(time + 1)): rounded(later),
        said.mean_square(said.b(time)): rounded(2 * t ** -float(beta)),
    }


def mean_square_growth(H: Any, S: Any, D: Any, alpha: Any, beta: Any) -> Estimate:
    horizons = sgdnumerics.extrapolation.horizons_up_to(4 * LONGEST)
    values = _with_drift(H, S, D, alpha, beta, horizons)
    return sgdnumerics.extrapolation.growth_exponent(horizons, values)


def taylor_norms(H: Any, L_H: Any, error: Any) -> dict:
    at = np.array(error, dtype=float)
    remainder = bent_gradient(H, L_H, np.cos)(at) - np.array(H, dtype=float) @ at
    return {
        Norm(said.nonlinearity): rounded(np.linalg.norm(remainder)),
        Norm(said.e(time)): rounded(np.linalg.norm(at)),
    }


def path_sums(H: Any, D: Any, alpha: Any, T: int, seed: int) -> dict:
    """The sums and the end terms along one path of SGD on the bent objective. Row t is time t."""
    xi, b, e = np.random.default_rng(seed).laplace(size=(3, T + 2, 2))
    gradient, now = bent_gradient(H, 0.9, np.cos), np.arange(1, T + 1)
    steps = float(D) * np.arange(T + 1.0).clip(1)[:, None] ** -float(alpha)
    for t in now:
        e[t + 1] = sgdnumerics.updates.descend(e[t], steps[t], gradient(e[t]) + xi[t + 1] + b[t])
    summands = {
        said.scaled_average: e[now],
        said.boundary_term: (e[now] - e[now + 1]) / steps[now],
        said.total_noise: xi[now + 1] + b[now],
        said.normalised_sum(said.xi(time) + said.b(time)): xi[now] + b[now],
        said.remainders: np.array([gradient(x) - np.array(H, dtype=float) @ x for x in e[now]]),
        said.normalised_sum(said.xi(time + 1)): xi[now + 1],
        said.gradient_noise: xi[now],
        MatrixSum(said.step_increase * said.e(time), (time, 2, horizon)): (
            np.diff(1 / steps[now], axis=0) * e[now[1:]]
        ),
    }
    values = {sum_in(term): rows.sum(axis=0) for term, rows in summands.items()}
    for name, rows in ((said.e, e), (said.xi, xi)):
        values |= {name(1): rows[1], name(horizon + 1): rows[T + 1]}
    return {term: rounded(value[:, None]) for term, value in values.items()}


def _running_total(process: Any, summand: Callable[[np.ndarray, np.ndarray], Any]) -> Any:
    """The process, observing Σ_{t<T} summand(e_t, e_{t+1})."""
    update = dict(zip(process.state, process.update, strict=True))
    now, totals = np.array(process.observed), sp.symbols(f"total:{len(process.observed)}")
    added = totals + summand(now, np.array([update[each] for each in now]))
    return sgdnumerics.simulation.Process(
        update | dict(zip(totals, added, strict=True)),
        dict(process.noise),
        dict(zip(process.state, process.start, strict=True)),
        totals,
    )


@cache
def _boundary_moments(model: HistoricalModel, beta: Fraction) -> tuple[list[int], list[Value]]:
    """E[A_T A_Tᵀ] at some horizons, for the history b_t = (1, 1) t^(−β/2)."""
    t = sgdnumerics.simulation.TIME
    hessian, drift = np.array(model.H), t ** sp.Rational(-beta / 2)
    process = sgdnumerics.simulation.process_of(model, lambda error: hessian @ error + drift)
    step = sgdnumerics.simulation.step_formula(model.step)
    horizons = sgdnumerics.extrapolation.horizons_up_to(LONGEST)
    totals = _running_total(process, lambda now, later: (now - later) / step)
    moments = sgdnumerics.exact.exact_moments(totals, [each + 1 for each in horizons])
    return horizons, [each.last / (each.steps - 1) for each in moments]


def _boundary_squares(weight: Any, H: Any, S: Any, D: Any, alpha: Any, beta: Any) -> tuple:
    """The horizons, and E‖weight · A_T‖² at each."""
    model = HistoricalModel(H, S, step=StepSize(D, alpha), start=[1, -1])
    horizons, moments = _boundary_moments(model, Fraction(beta))
    return horizons, [float(np.trace(weight @ each @ weight.T)) for each in moments]


def boundary_growth(H: Any, S: Any, D: Any, alpha: Any, beta: Any) -> Estimate:
    squares = _boundary_squares(np.eye(2), H, S, D, alpha, beta)
    return sgdnumerics.extrapolation.growth_exponent(*squares)


def boundary_limit(H: Any, S: Any, D: Any, alpha: Any, beta: Any, weight: Any = None) -> Estimate:
    horizons, squares = _boundary_squares(
        np.eye(2) if weight is None else weight, H, S, D, alpha, beta
    )
    starts = [0, 1 + beta - 2 * alpha, 1 + Fraction(beta) / 2 - alpha]
    powers = sgdnumerics.extrapolation.power_ladder([1 - alpha, 1], starts)
    return sgdnumerics.extrapolation.extrapolate(horizons, squares, powers)


def linearisation_limit(H: Any, S: Any, D: Any, alpha: Any, beta: Any) -> Estimate:
    """On a quadratic the vector is H⁻¹A_T. It is Gaussian, so its mean norm lies between its root
    mean square and 1/√3 of that."""
    square = boundary_limit(H, S, D, alpha, beta, np.linalg.inv(np.array(H, dtype=float)))
    low = np.sqrt(max(square.value - square.error, 0) / 3)
    high = np.sqrt(abs(square.value) + square.error)
    return replace(square, value=(low + high) / 2, error=(high - low) / 2, trace=())


def settled_mean(early: np.ndarray, late: np.ndarray) -> Estimate:
    """The limit of a mean, from samples at FAR_APART, if it settles as fast as T^−¼.

    What is left of the way is then at most the way that was gone between the two.
    """
    before, now = map(sgdnumerics.statistics.sample_mean, (early, late))
    error = abs(now.value - before.value) + before.error + 2 * now.error
    return Estimate(now.value, error, f"{now.method} at two horizons")


def remainder_limit(
    H: Any, S: Any, L_H: Any, D: Any, alpha: Any, seed: int, effort: int
) -> Estimate:
    model = HistoricalModel(
        H, S, np.eye(2), step=StepSize(D, alpha), history=History("running"), noise="laplace"
    )
    gradient, hessian = bent_gradient(H, L_H, sp.cos), np.array(H, dtype=float)
    process = sgdnumerics.simulation.process_of(model, gradient)
    totals = _running_total(process, lambda now, _: gradient(now) - hessian @ now)
    run = sgdnumerics.simulation.simulate(totals, FAR_APART, int(512 * effort), seed, keep=True)
    return settled_mean(
        *(np.linalg.norm(x.last.samples, axis=1) / x.steps**0.5 for x in run.snapshots)
    )


def noise_mean_square(S: Any) -> dict:
    """With H = 0 and a unit step, the first update is one draw of the noise."""
    model = HistoricalModel(np.zeros((2, 2)), S, step=StepSize(1, 0))
    (moments,) = sgdnumerics.exact.exact_moments(sgdnumerics.simulation.process_of(model), [2])
    return {said.mean_square(said.xi(time)): rounded(moments.mse)}


def shift_limit(S: Any) -> Estimate:
    """The state is (ξ_t, the sum of ξ_{s+1} − ξ_s over s < t)."""
    moments, one = sgdnumerics.moments, np.eye(2)
    recursion = moments.LinearRecursion(
        change={moments.CONSTANT: np.kron([[-1, 0], [-1, 0]], one)},
        loading={moments.CONSTANT: np.vstack([one, one])},
        noise_covariance=S,
        start=np.zeros(4),
        start_covariance=np.kron([[1, 0], [0, 0]], S),
    )
    horizons = sgdnumerics.extrapolation.horizons_up_to(2**10)
    found = moments.propagate(recursion, [each + 1 for each in horizons])
    values = [np.trace(each.second[2:, 2:]) / (each.steps - 1) for each in found]
    return sgdnumerics.extrapolation.extrapolate(horizons, values)
