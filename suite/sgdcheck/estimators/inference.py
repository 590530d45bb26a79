"""From a finished run to intervals: plug-in matrices, and the limit laws."""

from typing import Any

import numpy as np

from sgdcheck.estimators import diagnostics, inputs
from sgdcheck.estimators.descent import Path
from sgdcheck.estimators.fits import Estimated, Fit, warn
from sgdcheck.models.theorems import hypotheses, linearisation
from sgdnumerics.estimates import NotMeasurable
from sgdnumerics.links import Iterate
from sgdnumerics.models import HistoricalModel, History, StepSize

FEWEST_ROWS = 10
"""Rows for each parameter, below which no plug-in estimate is trusted."""

_NUDGE = 1e-6
_SKEW = 0.1
_FLAT = 1e-6


def supplied_matrices(size: int, **given: Any) -> dict[str, np.ndarray]:
    """Those of H, S, Q and C0 that the user gave, checked before any data is read."""
    found = {
        name: inputs.square(name, value, size) for name, value in given.items() if value is not None
    }
    found |= {name: inputs.semidefinite(name, found[name]) for name in found.keys() - {"C0"}}
    if {"S", "Q", "C0"} <= found.keys():
        joint = np.block([[found["S"], found["C0"]], [found["C0"].T, found["Q"]]])
        inputs.semidefinite("the joint covariance [[S, C0], [C0ᵀ, Q]]", joint)
    return found


def conclude(path: Path, step: StepSize, history: History, supplied: dict[str, np.ndarray]) -> Fit:
    size, draws = len(path.start), path.draws(path.last)
    diagnostics.require_progress(path, draws[:, :size])
    matrices, obstacle = _plug_in(path, draws, supplied)
    H, S, Q, C0 = (matrices[name] for name in ("H", "S", "Q", "C0"))
    model = HistoricalModel(H, S, Q, C0=C0, step=step, history=history)
    if not (obstacle or diagnostics.is_centred(draws[:, size:])):
        obstacle = f"the innovations must be centred, and have the mean {draws[:, size:].mean(0)}"
    last = _estimated("last", path, draws, model, obstacle)
    average = _estimated("average", path, path.draws(path.average), model, obstacle)
    if last.covariance is None and average.covariance is None:
        warn(f"there is no interval: {average.reason}")
    return Fit(last, average, path.steps, H, S, Q, C0)


def _plug_in(
    path: Path, draws: np.ndarray, supplied: dict[str, np.ndarray]
) -> tuple[dict[str, np.ndarray], str]:
    """The four matrices at the last iterate, and what makes them unusable, if anything."""
    size, obstacle = len(path.start), ""
    joint, width = np.zeros((2 * size, 2 * size)), draws.shape[1]
    joint[:width, :width] = np.cov(draws.T, ddof=0)
    found = {"S": joint[:size, :size], "Q": joint[size:, size:], "C0": joint[:size, size:]}
    if "H" not in supplied:
        found["H"], obstacle = _hessian(path, draws[:, :size])
    needed = {"H", "S"} if width == size else {"H", "S", "Q", "C0"}
    if len(draws) < FEWEST_ROWS * size and needed - supplied.keys():
        obstacle = f"{len(draws)} rows are too few for the plug-in estimates"
    return found | supplied, obstacle


def _hessian(path: Path, gradients: np.ndarray) -> tuple[np.ndarray, str]:
    size = len(path.start)
    again = path.oracle(path.last, path.window[0][0], path.window[1][0])[:size]
    if not np.allclose(again, gradients[0], rtol=1e-12, atol=0):
        return np.zeros((size, size)), "the gradient draws its own noise, so H must be supplied"
    nudges = _NUDGE * np.maximum(np.abs(path.last), np.abs(path.last).max() / 100 or 1)
    nudges = np.maximum(nudges, _NUDGE**2)
    moved = (path.draws(path.last + each)[:, :size] for each in (*np.diag(nudges), -nudges))
    *forward, backward = ((each - gradients).mean(axis=0) for each in moved)
    slopes = np.array(forward) / nudges[:, None]
    # A jump in one row's gradient would pass for a slope, but only on one side.
    smooth = np.abs(backward + nudges @ slopes) <= _SKEW * nudges @ np.abs(slopes)
    if not (np.isfinite(slopes).all() and smooth.all() and (np.diag(slopes) > 0).all()):
        return np.zeros((size, size)), "the objective is flat, kinked or concave at the estimate"
    scaled = slopes / np.sqrt(np.outer(np.diag(slopes), np.diag(slopes)))
    obstacle = ""
    if np.abs(scaled - scaled.T).max() > _SKEW:
        obstacle = "the mean Jacobian is not symmetric, so the score is not a gradient"
    elif np.linalg.eigvalsh(scaled + scaled.T)[0] < 2 * _FLAT:
        obstacle = "the estimate of H is not positive definite: is a parameter redundant?"
    return (slopes + slopes.T) / 2, obstacle


def _estimated(
    iterate: Iterate, path: Path, draws: np.ndarray, model: HistoricalModel, obstacle: str
) -> Estimated:
    """``draws`` are the oracle's values at this iterate."""
    estimate, H = getattr(path, iterate), np.array(model.H, dtype=float)
    unmet = (each for each in hypotheses(model) if iterate in each.needed_for and not each.holds)
    if reason := obstacle or next((f"its limit law needs {each.statement}" for each in unmet), ""):
        return Estimated(estimate, None, reason)
    try:
        limit = linearisation(model).limit(iterate)
    except NotMeasurable as cause:
        return Estimated(estimate, None, str(cause))
    if (np.diag(limit) < 0).any():
        return Estimated(estimate, None, "the supplied matrices conflict with the estimated ones")
    covariance = limit / diagnostics.scale_of(iterate, model.step, path.steps)
    if not diagnostics.is_centred(draws[:, : len(H)], np.diag(H @ covariance @ H)):
        name = "the last iterate" if iterate == "last" else "the average"
        reason = (
            f"{name} has not settled: the mean gradient there is far from 0. Use more data, or "
            "start again from the last iterate"
        )
        warn(reason)
        return Estimated(estimate, None, reason)
    shortfall = diagnostics.shortfall(iterate, path, limit, model)
    return Estimated(estimate, covariance, shortfall=shortfall)
