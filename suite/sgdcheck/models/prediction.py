"""What the theorems predict for a model, and how far off that is at a finite horizon."""

from dataclasses import dataclass, field

import numpy as np

from sgdcheck.models.advice import BestGain, BlowUp, best_gain, blow_up, gain_warnings
from sgdcheck.models.subjects import Exact, Source, checked, exact_at
from sgdcheck.models.theorems import ITERATES, Hypothesis, hypotheses, linearisation
from sgdnumerics.approach import Approach, dense_horizons, relative_gap
from sgdnumerics.estimates import NotMeasurable
from sgdnumerics.links import Iterate, correction_powers
from sgdnumerics.models import HistoricalModel, Model
from sgdnumerics.simulation import Process

TOLERANCES = {"10%": 0.1, "1%": 0.01}
_SHORTEST = 2**12


@dataclass(frozen=True)
class Limits:
    """The limits of T^α E[e eᵀ] and T E[ē ēᵀ]. ``reason`` says why one is None."""

    last: np.ndarray | None
    average: np.ndarray | None
    reason: dict[Iterate, str | None]


@dataclass(frozen=True)
class Needed:
    """The horizon from which a moment stays near enough to its limit, and how that is known."""

    steps: float | None
    how: str


@dataclass(frozen=True)
class Curves:
    """The traces of the scaled exact moments along the way, and their gaps to the limits."""

    horizons: list[int]
    trace: dict[Iterate, np.ndarray]
    gap: dict[Iterate, np.ndarray]


@dataclass(frozen=True)
class Prediction:
    """``gap`` is the relative distance of each exact moment from its limit, at ``steps``."""

    steps: int
    limit: Limits
    exact: Exact
    curves: Curves = field(repr=False)
    hypotheses: list[Hypothesis] = field(default_factory=list)
    gap: dict[Iterate, float] = field(default_factory=dict)
    steps_needed: dict[Iterate, dict[str, Needed]] = field(default_factory=dict)
    best_gain: BestGain | None = None
    blow_up: BlowUp | None = None
    warnings: list[str] = field(default_factory=list)


def predict(model: Source, steps: int) -> Prediction:
    """Limits, exact moments after ``steps`` iterates, and advice, for a model or its file.

    A Process gets its exact moments, if it is linear.
    """
    subject = checked(model, steps)
    if isinstance(subject, Process):
        reasons = dict.fromkeys(ITERATES, "no theorem covers an update of your own")
        limits, grid = Limits(None, None, {**reasons}), dense_horizons(steps)
        path = exact_at(subject, grid)
        return Prediction(steps, limits, path[-1], _curves(grid, path, limits))

    conditions, reach = hypotheses(subject), _affordable_horizon(subject)
    limits, grid = _limits(subject, conditions), dense_horizons(max(steps, reach))
    horizons = sorted({*grid, steps})
    found = dict(zip(horizons, exact_at(subject, horizons), strict=True))
    path, exact = [found[horizon] for horizon in grid], found[steps]
    gaps, needed = {}, {}
    for iterate in ITERATES:
        limit = getattr(limits, iterate)
        if np.any(limit) and exact.mse is not None:
            gaps[iterate] = float(relative_gap(getattr(exact, iterate), limit))
        if np.any(limit) and path[-1].mse is not None:
            needed[iterate] = _needed(subject, iterate, grid, _stacked(path, iterate), limit)
    try:
        gain = best_gain(subject)
        spike = blow_up(subject, grid[-1]) if path[0].mse is not None else None
    except NotMeasurable:
        gain = spike = None
    warnings = [*([str(spike)] if spike else []), *gain_warnings(subject)]
    curves = _curves(grid, path, limits)
    return Prediction(steps, limits, exact, curves, conditions, gaps, needed, gain, spike, warnings)


def _affordable_horizon(model: Model) -> int:
    """How far the exact moments go in a fraction of a second."""
    if exact_at(model, [_SHORTEST])[0].reason:  # Moments beyond float64 are slow to follow.
        return _SHORTEST
    exponent = 2 if isinstance(model, HistoricalModel) else 4
    return max(_SHORTEST, min(2**20, int(2**20 * (3 / model.dimension) ** exponent)))


def _limits(model: Model, conditions: list[Hypothesis]) -> Limits:
    values: dict[Iterate, np.ndarray] = {}
    reasons: dict[Iterate, str | None] = dict.fromkeys(ITERATES)
    for iterate in ITERATES:
        try:
            values[iterate] = _limit(model, iterate, conditions)
        except NotMeasurable as problem:
            reasons[iterate] = str(problem)
    return Limits(values.get("last"), values.get("average"), reasons)


def _limit(model: Model, iterate: Iterate, conditions: list[Hypothesis]) -> np.ndarray:
    unmet = [each for each in conditions if iterate in each.needed_for and not each.holds]
    if unmet:
        first = min(unmet, key=lambda each: each.holds is None)
        fault = "could not be confirmed" if first.holds is None else "fails"
        raise NotMeasurable(f"no theorem applies, since this hypothesis {fault}: {first.statement}")
    return linearisation(model).limit(iterate)


def _stacked(path: list[Exact], iterate: Iterate) -> np.ndarray:
    """The matrices along the way, infinite where they overflowed."""
    matrices = (getattr(each, iterate) for each in path)
    return np.array(np.broadcast_arrays([[0]], *(np.inf if m is None else m for m in matrices))[1:])


def _needed(
    model: Model, iterate: Iterate, grid: list[int], values: np.ndarray, limit: np.ndarray
) -> dict[str, Needed]:
    try:
        powers = correction_powers(model, iterate)
    except NotMeasurable as problem:
        return dict.fromkeys(TOLERANCES, Needed(None, str(problem)))
    approach, needed = Approach(grid, values, limit, powers), {}
    for name, tolerance in TOLERANCES.items():
        steps = approach.steps_within(tolerance)
        if steps is None:
            how = f"unclear; the gap is {approach.gaps[-1]:.3g} of the limit at T = {grid[-1]:,}"
        else:
            how = "from exact moments" if steps <= grid[-1] else "extrapolated"
        needed[name] = Needed(steps, how)
    return needed


def _curves(grid: list[int], path: list[Exact], limits: Limits) -> Curves:
    stacks = {iterate: _stacked(path, iterate) for iterate in ITERATES}
    traces = {iterate: np.trace(stack, axis1=1, axis2=2) for iterate, stack in stacks.items()}
    gaps = {
        iterate: relative_gap(stack, getattr(limits, iterate))
        for iterate, stack in stacks.items()
        if np.any(getattr(limits, iterate))
    }
    return Curves(grid, traces, gaps)
