"""Predictions and simulations as text for a terminal, and as a figure."""

from collections.abc import Iterator

import numpy as np

from sgdcheck.models.prediction import Needed, Prediction
from sgdcheck.models.sampling import Simulated
from sgdcheck.models.theorems import ITERATES
from sgdcheck.plots import Panel, Series
from sgdnumerics.links import Iterate

_TITLES = {"last": "Last iterate, T^alpha E[e eᵀ]", "average": "Average, T E[ē ēᵀ]"}
_STATES = {True: "holds", False: "FAILS", None: "unknown"}
_LARGEST_SHOWN = 8


def _matrix(label: str, matrix: np.ndarray, digits: int = 7) -> Iterator[str]:
    if len(matrix) > _LARGEST_SHOWN:
        yield f"  {label:<10}trace {np.trace(matrix):.{digits}g} (--json gives every entry)"
        return
    for number, row in enumerate(matrix):
        yield f"  {'' if number else label:<10}" + "".join(f"{x:>15.{digits}g}" for x in row)


def _steps(needed: Needed) -> str:
    if needed.steps is None:
        return needed.how
    rounded = float(f"{needed.steps:.2g}")
    return f"from about T = {rounded:{',.0f' if rounded < 1e7 else 'g'}} ({needed.how})"


def _predicted_iterate(prediction: Prediction, iterate: Iterate) -> Iterator[str]:
    yield f"\n{_TITLES[iterate]}"
    if (exact := getattr(prediction.exact, iterate)) is not None:
        yield from _matrix("exact", exact)
    if (limit := getattr(prediction.limit, iterate)) is None:
        yield f"  no limit: {prediction.limit.reason[iterate]}"
        return
    yield from _matrix("limit", limit)
    if iterate in prediction.gap:
        percent = 100 * prediction.gap[iterate]
        yield f"  gap at T = {prediction.steps:,}: {percent:.3g}% of the limit"
    for tolerance, needed in prediction.steps_needed.get(iterate, {}).items():
        yield f"  within {tolerance}: {_steps(needed)}"


def prediction_lines(prediction: Prediction) -> Iterator[str]:
    exact = prediction.exact
    shown = f"none, since {exact.reason}" if exact.mse is None else f"{exact.mse:.10g}"
    yield f"Exact MSE at T = {prediction.steps:,}: {shown}"
    for iterate in ITERATES:
        yield from _predicted_iterate(prediction, iterate)
    yield "\nHypotheses"
    for each in prediction.hypotheses:
        yield f"  {_STATES[each.holds]:<9}{each.statement} (for: {', '.join(each.needed_for)})"
    if gain := prediction.best_gain:
        yield f"\nBest gain: {gain.key} = {gain.value:.5g} minimises {gain.minimises}."
    for warning in prediction.warnings:
        yield f"\nWarning: {warning}"


def simulation_lines(result: Simulated) -> Iterator[str]:
    exact = result.exact
    yield f"{result.replicates:,} paths of {result.steps:,} iterates, seed {result.seed}\n\nMSE"
    if result.overflow:
        yield f"  simulated none, since {result.overflow}"
    else:
        bar = "" if result.mse.trusted is False else f" ± {result.mse.se:.2g}"
        yield f"  simulated {result.mse.value:.7g}{bar}"
    yield "  exact     " + (f"none, since {exact.reason}" if exact.reason else f"{exact.mse:.7g}")
    if result.steps_per_s is None:
        return
    for iterate in ITERATES:
        yield f"\n{_TITLES[iterate]}"
        measured = getattr(result, iterate)
        yield from _matrix("simulated", measured.value)
        if measured.trusted is not False and len(measured.se) <= _LARGEST_SHOWN:
            yield from _matrix("± se", measured.se, 2)
        if not exact.reason:
            yield from _matrix("exact", getattr(exact, iterate))
    if result.agrees is not None:
        verdict = "agrees" if result.agrees else "DISAGREES"
        scope = f"for: {', '.join(result.tested)}; p = {result.p_value:.2g}"
        yield f"\nThe simulation {verdict} with the exact moments ({scope})."
    for warning in result.warnings:
        yield f"\nWarning: {warning}"
    yield f"\n{result.steps_per_s:.3g} replicate-steps per second"


def approach_panels(prediction: Prediction) -> list[Panel]:
    """Each scaled moment's trace beside its limit, and the gaps on logarithmic axes."""
    curves, panels = prediction.curves, []
    times = curves.horizons
    for iterate in ITERATES:
        series = [Series("exact", times, _drawable(curves.trace[iterate]))]
        if (limit := getattr(prediction.limit, iterate)) is not None:
            series.append(Series("limit", [1, times[-1]], _drawable(np.full(2, np.trace(limit)))))
        logarithmic = bool(np.isfinite(series[0].y).any())
        panels.append(Panel("T", "trace", series, _TITLES[iterate], log_x=True, log_y=logarithmic))
    if gaps := [Series(iterate, times, _drawable(gap)) for iterate, gap in curves.gap.items()]:
        panels.append(Panel("T", "relative gap", gaps, "Gap to the limit", log_x=True, log_y=True))
    return panels


def _drawable(values: np.ndarray) -> list[float]:
    return list(np.where((values > 1e-100) & (values < 1e100), values, np.nan))
