"""Runs on an objective that is not quadratic: their whole law where one time is enough."""

from collections.abc import Sequence
from functools import cache
from itertools import islice
from typing import Any

import numpy as np
import sympy as sp

import sgdnumerics
from sgdcheck import Measure
from sgdcheck.papers.score import descent, linearisation
from sgdcheck.papers.score.descent_measures import Terms
from sgdcheck.papers.score.objectives import computed, step_at
from sgdnumerics import Estimate, StepSize
from sgdnumerics.updates import descend

_PATHS = 2**14
_SIMULATED = (64, 512, 4096)
_HORIZONS = (128, 512, 2048)
_ON_A_GRID = "the law of the iterate, by quadrature"
_DROPPED_TAILS = 1e-9


def remainder(x: Any, functions: Any = np) -> Any:
    """F′(x) − x, for F′(x) = x + ½(1 − cos x). So h = 1, μ = ½, L = 3/2 and ‖r‖ ≤ x²/4."""
    return (1 - functions.cos(x)) / 2


def gradient_at(**at: Any) -> Terms:
    """In the plane, ∇F(e) = He plus that remainder in each coordinate."""
    error = np.array(at["error"], dtype=float)
    gradient = np.array(at["H"], dtype=float) @ error + remainder(error)
    return {descent.e: computed(error), descent.g: computed(gradient)}


def short_path(seed: int, **at: Any) -> Terms:
    """e_t, ξ_t and r(e_t) along one run in the plane."""
    H, step = np.array(at["H"], dtype=float), step_at(at)
    noises = np.random.default_rng(seed).laplace(size=(at.get("T") or at["t"], len(H)))
    error, method = np.ones(len(H)), "one run on a nonquadratic objective"
    terms = {linearisation.e(1): computed(error, method)}
    for time, noise in enumerate(noises, start=1):
        terms[linearisation.xi(time)] = Estimate(noise, 0, method)
        terms[linearisation.r(time)] = Estimate(remainder(error), 0, method)
        error = descend(error, step.at(time), H @ error + noise + remainder(error))
        terms[linearisation.e(time + 1)] = Estimate(error, np.full(len(H), 1e-13), method)
    return terms


@cache
def _localised(
    step: StepSize, first: int, radius: float, horizon: int
) -> dict[str, tuple[np.ndarray, np.ndarray]]:
    """Means over the paths with τ_N > t, for t = 1 … horizon, each with its error."""

    def means(fineness: float) -> np.ndarray:
        laws = sgdnumerics.densities.laws_on_the_line(
            lambda x: x + remainder(x), step, radius, first, fineness
        )
        return np.array(
            [(p.sum(), p @ x, p @ x**2, p @ remainder(x)) for x, p in islice(laws, horizon)]
        ).T

    fine = means(1)
    errors = 2 * abs(fine - means(0.8)) / (0.8**-2 - 1) + _DROPPED_TAILS * abs(fine)
    names = ("staying", "error", "square", "remainder")
    return dict(zip(names, zip(fine, errors, strict=True), strict=True))


def _slope(horizons: Sequence[int], values: np.ndarray, errors: np.ndarray, of: str) -> Estimate:
    """The slope over the whole range. The bar lets the change between its halves recur, fading."""
    slopes = np.diff(np.log(values)) / np.diff(np.log(horizons))
    noise = np.hypot(*(errors / values)[[0, -1]]) / np.log(horizons[-1] / horizons[0])
    method = f"the slope from T = {horizons[0]} to {horizons[-1]:,} of {of}"
    return Estimate(slopes.mean(), noise + 2 * np.ptp(slopes), method)


def localised_exponent(name: str) -> Measure:
    def measure(**at: Any) -> Estimate:
        found = _localised(step_at(at), at["N"], float(at["epsilon"]), _HORIZONS[-1])[name]
        values, errors = (each[np.array(_HORIZONS) - 1] for each in found)
        return _slope(_HORIZONS, values, errors, f"means under {_ON_A_GRID}")

    return measure


def exit_probability(**at: Any) -> Estimate:
    """Of an exit between N and 4N, as N doubles. The last change is the bar."""
    trace = []
    for first in (4, 8, 16, 32):
        staying, errors = _localised(step_at(at), first, float(at["epsilon"]), 4 * first)["staying"]
        trace.append((first, 1 - staying[-1]))
    (_, before), (_, value) = trace[-2:]
    method = f"exits between N and 4N, under {_ON_A_GRID}"
    return Estimate(value, abs(value - before) + errors[-1], method, tuple(trace))


def scaled_bias(**at: Any) -> Estimate:
    """E√T ē_T approaches its limit like T^−½, up to a logarithm that the bar allows for."""
    means, _ = _localised(step_at(at), 1, np.inf, _HORIZONS[-1])["error"]
    biases = np.array([means[:horizon].sum() / horizon**0.5 for horizon in _HORIZONS])
    before, value = biases[1:] + np.diff(biases) / ((_HORIZONS[1] / _HORIZONS[0]) ** 0.5 - 1)
    return Estimate(value, 2 * abs(value - before), f"{_ON_A_GRID}, extrapolated in T^−½")


@cache
def _path_sums(
    step: StepSize, first: int, radius: Any, seed: int, effort: float
) -> dict[str, np.ndarray]:
    """Sums along whole paths, over √T, with a row for each horizon."""
    x, alive, local, late, total, xi, t = sp.symbols("x alive local late total xi t", real=True)
    size = sgdnumerics.simulation.step_formula(step, t)
    r, started = remainder(x, sp), sp.Piecewise((1, t >= first), (0, True))
    following = descend(x, size, x + r + xi)
    leaves = (t + 1 >= first) & (following**2 > sp.Rational(radius) ** 2)
    sums = {local: started * alive * r, late: started * (x + xi + r), total: x + xi}
    process = sgdnumerics.simulation.Process(
        update={x: following, alive: alive * sp.Piecewise((0, leaves), (1, True))}
        | {name: name + term for name, term in sums.items()},
        noise={xi: "gaussian"},
        start={alive: 1},
        observed=sums,
    )
    iterates = [horizon + 1 for horizon in _SIMULATED]
    run = sgdnumerics.simulation.simulate(process, iterates, int(_PATHS * effort), seed, keep=True)
    samples = abs(np.array([each.last.samples for each in run.snapshots]))
    remainders, boundary, excess = samples.transpose(2, 0, 1) / np.sqrt(_SIMULATED)[:, None]
    return {"remainders": remainders, "boundary": boundary, "excess": np.minimum(1, excess)}


def simulated_exponent(name: str) -> Measure:
    """Of the localised "remainders", the "boundary" R_{N,T}, or the "excess" of Σe_t over −Σξ_t."""

    def measure(**at: Any) -> Estimate:
        samples = _path_sums(step_at(at), at["N"], at["epsilon"], at["seed"], at["effort"])[name]
        means = sgdnumerics.statistics.sample_mean(samples.T)
        return _slope(_SIMULATED, means.value, means.error, means.method)

    return measure
