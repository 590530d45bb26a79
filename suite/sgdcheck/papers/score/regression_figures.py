"""The regression experiment, on the stand-in."""

from collections.abc import Sequence
from functools import lru_cache
from statistics import NormalDist
from typing import Any

import numpy as np

import sgdnumerics
from sgdcheck import Figure, Panel, Series
from sgdcheck.papers.score import regression_measures as measures
from sgdcheck.papers.score import stand_in
from sgdcheck.papers.score.theorems import REGRESSION
from sgdnumerics import RegressionModel, StepSize

THEOREM = REGRESSION

PATHS = 2**12
SIMULATED = (3, 10, 30, 100, 300, 1000, 3000)
EXACT = tuple(np.unique(np.geomspace(2, 10**6, 60).astype(int)).tolist())
STAND_IN = "The latent law N(0, 0.85²) is a stand-in, since the appendix does not give its own."


@lru_cache(maxsize=8)
def simulated(model: RegressionModel, seed: int, effort: float) -> Sequence[Any]:
    simulation = sgdnumerics.simulation
    process = simulation.process_of(model)
    return simulation.simulate(process, SIMULATED, int(PATHS * effort), seed, keep=True).snapshots


@lru_cache(maxsize=8)
def exact_curve(model: RegressionModel) -> Sequence[Any]:
    return sgdnumerics.regression.exact_moments(model, EXACT)


def mse_series(label: str, model: RegressionModel, seed: int, effort: float) -> list[Series]:
    """The exact curve, and simulated points with error bars only where these can be trusted."""
    regression = sgdnumerics.regression
    exact = [each.mse for each in exact_curve(model)]
    found = [each.last for each in simulated(model, seed, effort)]
    variation = max(regression.log10_variation(model, SIMULATED))
    trusted = regression.error_bar_is_trustworthy(variation, found[0].count)
    errors = [2 * each.mse_se for each in found] if trusted else None
    note = "simulated" if trusted else "simulated, no trustworthy bar"
    return [
        Series(f"{label}, exact", EXACT, exact),
        Series(f"{label}, {note}", SIMULATED, [each.mse for each in found], "points", errors),
    ]


def mse_panel(series: list[Series], title: str = "") -> Panel:
    return Panel("iterates T", "mean squared error", series, title, log_x=True, log_y=True)


def correction(seed: int, effort: float) -> list[Panel]:
    models = {"corrected": stand_in.model(), "uncorrected": stand_in.model(corrected=False)}
    curves = [
        each for name, model in models.items() for each in mse_series(name, model, seed, effort)
    ]
    true = float(stand_in.TRUTH[2])
    third = [
        Series(
            name,
            EXACT,
            [true + each.mean[2] for each in exact_curve(model)],
        )
        for name, model in models.items()
    ]
    truth = Series("true value", [EXACT[0], EXACT[-1]], [true, true])
    return [
        mse_panel(curves),
        Panel("iterates T", "mean coefficient of z²", [*third, truth], log_x=True),
    ]


def regimes(seed: int, effort: float) -> list[Panel]:
    curvature = np.linalg.eigvalsh(measures.hessian().value)[0]
    times, panels = np.array(EXACT[-20:], dtype=float), []
    for product, name, shape in [
        (0.5, "T^(−2μc)", times**-0.5),
        (1, "log(T)/T", np.log(times / stand_in.OFFSET) / times),
        (2 * curvature * float(stand_in.GAIN), "1/T", 1 / times),
    ]:
        step = StepSize(round(product / (2 * curvature), 9), 1, stand_in.OFFSET)
        series = mse_series("MSE", stand_in.model(step=step, start=stand_in.TRUTH), seed, effort)
        guide = Series(f"slope of {name}", EXACT[-20:], 2 * shape * series[0].y[-1] / shape[-1])
        panels.append(mse_panel([*series, guide], f"2μc = {product:.3g}"))
    return panels


def averaging(seed: int, effort: float) -> list[Panel]:
    model = measures.limit_model()
    exact = exact_curve(model)
    snapshots, panels = simulated(model, seed, effort), []
    for index, title in ((0, "sin z, the slowest direction"), (2, "z², a fast direction")):
        lines, points = [], []
        for name in ("last", "average"):
            curve = [each.steps * getattr(each, name)[index, index] for each in exact]
            lines.append(Series(f"{name}, exact", EXACT, curve))
            found = [(each.steps, getattr(each, name)) for each in snapshots]
            values = [steps * each.second[index, index] for steps, each in found]
            errors = [2 * steps * each.second_se[index, index] for steps, each in found]
            points.append(Series(f"{name}, simulated", SIMULATED, values, "points", errors))
        panels.append(Panel("iterates T", "T × mean square", [*lines, *points], title, log_x=True))
    return panels


def quantiles(seed: int, effort: float) -> list[Panel]:
    model = measures.limit_model()
    (exact,) = sgdnumerics.regression.exact_moments(model, SIMULATED[-1:])
    levels, panels = np.linspace(0.01, 0.99, 33), []
    for name, title in (("last", "Last iterate"), ("average", "Average")):
        samples = getattr(simulated(model, seed, effort)[-1], name).samples
        scaled = samples / np.sqrt(np.diag(getattr(exact, name)))
        series = [
            Series(
                feature,
                [NormalDist().inv_cdf(each) for each in levels],
                np.quantile(column, levels),
                "points",
            )
            for feature, column in zip(("sin z", "cos 0.7z", "z²"), scaled.T, strict=True)
        ]
        series.append(Series("normal", [-2.5, 2.5], [-2.5, 2.5]))
        panels.append(Panel("normal quantile", "sample quantile", series, title, equal_axes=True))
    return panels


def rare_paths(seed: int, effort: float) -> list[Panel]:
    models = {
        offset: stand_in.model(step=StepSize(stand_in.GAIN, 1, offset)) for offset in (0, 100)
    }
    return [
        mse_panel(mse_series("MSE", model, seed, effort), f"offset γ = {offset}")
        for offset, model in models.items()
    ]


figures = [
    Figure(
        "score-regression-correction",
        "Corrected SGD converges to θ*, and uncorrected SGD to another point. Bars are two "
        f"standard errors. {STAND_IN}",
        correction,
    ),
    Figure(
        "score-regression-regimes",
        "The mean squared error at α = 1, started at θ*, as 2μc is below, at and above 1.",
        regimes,
    ),
    Figure(
        "score-regression-averaging",
        "The last iterate against the average at α = 1 and c = 2.6, started at θ*. Averaging "
        "doubles the variance in the slowest direction, and lowers it in a fast one.",
        averaging,
    ),
    Figure(
        "score-regression-quantiles",
        f"Each coefficient's error after {SIMULATED[-1]:,} iterates, in units of its exact "
        "standard deviation, against the normal law. The noise itself is far from normal.",
        quantiles,
    ),
    Figure(
        "score-regression-rare-paths",
        "With no offset, paths too rare to be drawn carry the mean squared error. The exact "
        "coefficient of variation shows this, and the sample's own error bar does not.",
        rare_paths,
    ),
]
