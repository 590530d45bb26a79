"""Runs on an objective that is not quadratic, each path coupled to its linearisation."""

from dataclasses import dataclass, replace
from functools import cache
from typing import Any, TypeAlias

import numpy as np
import sympy as sp

import sgdnumerics
from sgdcheck.claims import Measure
from sgdcheck.papers.score import descent, linearisation
from sgdcheck.papers.score.limit_measures import step_at
from sgdcheck.papers.score.objectives import computed
from sgdcheck.papers.score.weight_measures import At
from sgdnumerics.estimates import Estimate
from sgdnumerics.models import HistoricalModel, StepSize
from sgdnumerics.updates import descend

Terms: TypeAlias = dict[sp.Basic, Estimate]

_PATHS = 2**14
_HORIZONS = (64, 512, 4096)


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
        size = float(step.scale) * float(time + step.offset) ** -float(step.alpha)
        error = descend(error, size, H @ error + noise + remainder(error))
        terms[linearisation.e(time + 1)] = Estimate(error, np.full(len(H), 1e-13), method)
    return terms


@dataclass(frozen=True)
class Localised:
    """Means at one horizon T, on the line. The first three count only paths with τ_N > t."""

    square: Estimate
    remainder: Estimate
    remainders: Estimate
    """The sum of ‖r(e_t)‖ up to T, over √T."""
    boundary: Estimate
    """‖R_{1,T}‖ over √T."""
    representation: Estimate
    """The distance of √T ē_T from −H⁻¹ Σ ξ_t / √T."""
    bias: Estimate
    """√T ē_T, less that of the linearised path under the same noise, whose mean is 0."""
    exited: Estimate


@cache
def _localised(
    step: StepSize, first: int, radius: Any, seed: int, effort: float
) -> list[Localised]:
    names = sp.symbols("x linear alive local drift total linear_total noises xi t", real=True)
    x, linear, alive, local, drift, total, linear_total, noises, xi, t = names
    size = sp.Rational(step.scale) * (t + sp.Rational(step.offset)) ** -sp.Rational(step.alpha)
    r = remainder(x, sp)
    following = descend(x, size, x + r + xi)
    stays = sp.Piecewise(
        (0, (t + 1 >= first) & (following**2 > sp.Rational(radius) ** 2)), (1, True)
    )
    update = {x: following, linear: descend(linear, size, linear + xi), alive: alive * stays}
    sums = {local: alive * r, drift: r, total: x, linear_total: linear, noises: xi}
    scaled = [local, abs(total + noises + drift), abs(total + noises), total - linear_total]
    process = sgdnumerics.simulation.Process(
        update=update | {name: name + term for name, term in sums.items()},
        noise={xi: "gaussian"},
        start={alive: 1},
        observed=[alive * x**2 - linear**2, alive * r - linear**2 / 4, *scaled, 1 - alive],
    )
    run = sgdnumerics.simulation.simulate(process, _HORIZONS, int(_PATHS * effort), seed, keep=True)
    roots = (np.array([1, 1, *[horizon**0.5] * len(scaled), 1]) for horizon in _HORIZONS)
    columns = (
        (each.last.samples / root).T for each, root in zip(run.snapshots, roots, strict=True)
    )
    exact = sgdnumerics.exact.exact_moments(HistoricalModel(1, 1, step=step), _HORIZONS)
    return [
        _with_linear_part(Localised(*map(_mean, each)), linearised.mse)
        for each, linearised in zip(columns, exact, strict=True)
    ]


def _with_linear_part(excess: Localised, linear: float) -> Localised:
    """The linearised path's square has an exact mean, so only the excess over it is simulated."""
    return replace(
        excess,
        square=replace(excess.square, value=excess.square.value + linear),
        remainder=replace(excess.remainder, value=excess.remainder.value + linear / 4),
    )


def _mean(samples: np.ndarray) -> Estimate:
    if np.count_nonzero(samples) < len(samples) / 100:
        # Too rare for a normal error bar. Poisson tails put the count within this of its mean.
        count = np.count_nonzero(samples)
        bar = (6.5 * count**0.5 + 43) / len(samples) * max(1, samples.max())
        return Estimate(samples.mean(), bar, f"the mean of {len(samples):,} simulated paths")
    return sgdnumerics.statistics.sample_mean(samples)


def _means(name: str, at: At) -> list[Estimate]:
    runs = _localised(step_at(at), at["N"], at["epsilon"], at["seed"], at["effort"])
    return [getattr(each, name) for each in runs]


def simulated_exponent(name: str) -> Measure:
    """The slope over the whole range, with the change between its halves added to the bar."""

    def measure(**at: Any) -> Estimate:
        means, span = _means(name, at), np.log(_HORIZONS[-1] / _HORIZONS[0])
        slopes = np.diff(np.log([each.value for each in means])) / np.diff(np.log(_HORIZONS))
        noise = np.hypot(*(each.error / each.value for each in (means[0], means[-1]))) / span
        method = f"the slope of simulated means from T = {_HORIZONS[0]} to {_HORIZONS[-1]:,}"
        return Estimate(slopes.mean(), noise + np.ptp(slopes), method)

    return measure


def exit_frequency(**at: Any) -> Estimate:
    seen = _means("exited", at)[-1]
    return Estimate(seen.value, seen.error, f"exits up to T = {_HORIZONS[-1]:,}; {seen.method}")


def scaled_bias(**at: Any) -> Estimate:
    """The bias approaches its limit like T^−½, up to a logarithm that the bar allows for."""
    early, middle, late = _means("bias", at)
    gain = 1 / ((_HORIZONS[-1] / _HORIZONS[-2]) ** 0.5 - 1)
    before, value = (
        b.value + gain * (b.value - a.value) for a, b in ((early, middle), (middle, late))
    )
    error = (1 + gain) * late.error + gain * middle.error + abs(value - before)
    return Estimate(value, error, "paths coupled to their linearisation, extrapolated in T^−½")
