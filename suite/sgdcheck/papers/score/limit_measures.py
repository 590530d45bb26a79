"""The limit laws on linear models, whose exact moments allow the three links."""

from typing import Any

import numpy as np
import sympy as sp

import sgdnumerics
from sgdcheck import GridPoint, Panel, Series
from sgdcheck.papers.score import linearisation
from sgdcheck.papers.score.descent_measures import mean_squares
from sgdcheck.papers.score.objectives import computed, step_at
from sgdnumerics import Estimate
from sgdnumerics.models import Component, HistoricalModel, Model, RegressionModel


def model_at(at: GridPoint) -> Model:
    """Additive noise, or a corrected regression on (1, z) whose H and S the grid states."""
    if at["model"] == "additive":
        return HistoricalModel(at["H"], at["S"], step=step_at(at), noise=at["noise"])
    theta = [1, "-0.5"]
    return RegressionModel(
        [sp.S.One, sp.Symbol("z", real=True)],
        theta,
        measurement_sd="0.3",
        response_sd="0.5",
        latent=[Component("0.5", 1)],
        step=step_at(at),
        start=theta,
        noise=at["noise"],
    )


def last_iterate(seed: int, effort: float, **at: Any) -> Estimate:
    return sgdnumerics.links.last_iterate_covariance(model_at(at), seed, effort, normal=True)


def average(seed: int, effort: float, **at: Any) -> Estimate:
    return sgdnumerics.links.average_covariance(model_at(at), seed, effort, normal=True)


def approach_panels(iterate: Any) -> list[Panel]:
    slow, critical = (linearisation.LAW_POINTS[regime][0] for regime in ("slow", "critical"))
    return [
        _approach("α = 0.9", iterate, {**slow, "alpha": "0.9"}),
        _approach("α = 1, ch = 0.6", iterate, critical),
    ]


def _approach(title: str, iterate: Any, at: GridPoint) -> Panel:
    limit = sgdnumerics.links.extrapolated_limit(model_at(at), iterate)
    horizons = [horizon for horizon, _ in limit.trace]
    series = [
        Series("exact moments", horizons, [np.trace(value) for _, value in limit.trace]),
        Series("their extrapolation", horizons, [np.trace(limit.value)] * len(horizons)),
    ]
    return Panel("steps T", "trace of the scaled covariance", series, title, log_x=True)


def lindeberg_sums(**at: Any) -> tuple[Estimate, Estimate]:
    """For weights M·(s/T)^p and a noise that is ±k with probability 1/k², and otherwise 0."""
    weights = float(at["M"]) * (np.arange(1, at["T"] + 1) / at["T"]) ** float(at["p"])
    large = weights[weights * at["k"] > float(at["epsilon"])]
    method = "the exact law of a three-point noise"
    return computed(np.sum(large**2), method), computed(np.sum(weights**2), method)


def local_squares(**at: Any) -> dict[sp.Basic, Estimate]:
    """On a quadratic objective the ball may be everything, and v_t is the exact mean square."""
    return {sp.Function("v", real=True)(*term.args): x for term, x in mean_squares(**at).items()}
