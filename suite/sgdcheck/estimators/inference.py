"""From a finished run to intervals: plug-in matrices, the limit laws, and checks of the run."""

import warnings
from typing import Any

import numpy as np

from sgdcheck.estimators import inputs
from sgdcheck.estimators.descent import SLOWER, Path
from sgdcheck.estimators.fits import Diverged, Fit, Iterate, UnreliableFit
from sgdcheck.models.theorems import ITERATES, hypotheses, linearisation
from sgdnumerics.estimates import NotMeasurable
from sgdnumerics.links import Iterate as Kind
from sgdnumerics.models import HistoricalModel, History, StepSize

FEWEST_ROWS = 10
"""Rows for each parameter, below which no plug-in estimate is trusted."""

_NUDGE = 1e-6
_WORSENING = 10
_OFF_ROOT = 6
_START_SHARE = 0.5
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
    _require_progress(path, draws[:, :size])
    matrices, obstacle = _plug_in(path, draws, supplied)
    model = HistoricalModel(**matrices, step=step, history=history)
    found = {kind: _iterate(kind, path, model, obstacle) for kind in ITERATES}
    for kind, iterate in found.items():
        if iterate.covariance is not None:
            found[kind] = _checked(kind, iterate, path, model)
    if all(each.covariance is None for each in found.values()):
        warn(f"there is no interval: {found['average'].reason}")
    return Fit(found["last"], found["average"], path.steps, **matrices)


def warn(text: str) -> None:
    warnings.warn(text, UnreliableFit, stacklevel=4)


def _require_progress(path: Path, gradients: np.ndarray) -> None:
    """A run can run away slowly, or blow up early and not recover, with no overflow."""
    at_start = path.draws(path.start)
    with np.errstate(all="ignore"):
        before, after = (
            np.sqrt((at_start**2).mean(axis=0).sum()),
            np.linalg.norm(gradients.mean(axis=0)),
        )
    if not np.isfinite(after) or after > _WORSENING * before:
        raise Diverged(
            f"the run diverged: the mean gradient ends at {after:.3g}, from a typical size of "
            f"{before:.3g} at the start. {SLOWER}"
        )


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
        obstacle = f"{len(draws)} observations are too few for the plug-in estimates"
    return found | supplied, obstacle


def _hessian(path: Path, gradients: np.ndarray) -> tuple[np.ndarray, str]:
    size = len(path.start)
    again = path.oracle(path.last, path.window[0][0], path.window[1][0])[:size]
    if not np.allclose(again, gradients[0], rtol=1e-12, atol=0):
        return np.zeros((size, size)), "the gradient draws its own noise, so H must be supplied"
    nudges = _NUDGE * np.maximum(np.abs(path.last), np.abs(path.last).max() / 100 or 1)
    nudges = np.maximum(nudges, _NUDGE**2)
    moved = (path.draws(path.last + each)[:, :size] for each in np.diag(nudges))
    slopes = np.array([(each - gradients).mean(axis=0) for each in moved]) / nudges[:, None]
    if not (np.isfinite(slopes).all() and (np.diag(slopes) > 0).all()):
        return np.zeros((size, size)), "the objective is flat, kinked or concave at the estimate"
    scaled = slopes / np.sqrt(np.outer(np.diag(slopes), np.diag(slopes)))
    obstacle = ""
    if np.abs(scaled - scaled.T).max() > _SKEW:
        obstacle = "the mean Jacobian is not symmetric, so the score is not a gradient"
    elif np.linalg.eigvalsh(scaled + scaled.T)[0] < 2 * _FLAT:
        obstacle = "the estimate of H is not positive definite: is a parameter redundant?"
    return (slopes + slopes.T) / 2, obstacle


def _iterate(kind: Kind, path: Path, model: HistoricalModel, obstacle: str) -> Iterate:
    estimate, step = getattr(path, kind), model.step
    unmet = (each for each in hypotheses(model) if kind in each.needed_for and not each.holds)
    if reason := obstacle or next((f"its limit law needs {each.statement}" for each in unmet), ""):
        return Iterate(estimate, None, reason)
    try:
        limit = linearisation(model).limit(kind)
    except NotMeasurable as cause:
        return Iterate(estimate, None, str(cause))
    elapsed = (
        path.steps if kind == "average" else float(path.steps + step.offset) ** float(step.alpha)
    )
    return Iterate(estimate, limit / elapsed)


def _checked(kind: Kind, iterate: Iterate, path: Path, model: HistoricalModel) -> Iterate:
    """Withhold an interval that the data contradict, and warn of one that the start still moves."""
    hessian = np.array(model.H, dtype=float)
    gradients = path.draws(iterate.estimate)[:, : len(hessian)]
    spread = gradients.var(axis=0) / len(gradients) + np.diag(
        hessian @ iterate.covariance @ hessian
    )
    name = "the average" if kind == "average" else "the last iterate"
    if not (np.abs(gradients.mean(axis=0)) <= _OFF_ROOT * np.sqrt(spread)).all():
        reason = (
            f"{name} has not settled: the mean gradient there is far from 0. Use more data, or "
            "start again from the last iterate"
        )
        warn(reason)
        return Iterate(iterate.estimate, None, reason)
    pull = _memory(kind, hessian, model.step, path.steps) @ (path.start - path.last)
    if (np.abs(pull) > _START_SHARE * iterate.standard_error).any():
        warn(
            f"the start still shifts {name} by over half a standard error, so its intervals cover "
            "too seldom. Start nearer, or take larger steps"
        )
    return iterate


def _memory(kind: Kind, hessian: np.ndarray, step: StepSize, steps: int) -> np.ndarray:
    """The share of the start's error that the linearised iterate keeps, in continuous time."""
    times = np.geomspace(1, steps, 400)
    sizes = float(step.scale) / (times + float(step.offset)) ** float(step.alpha)
    travelled = np.r_[0, np.cumsum(np.diff(times) * sizes[1:])]
    curvatures, axes = np.linalg.eigh(hessian)
    kept = np.exp(-np.outer(curvatures, travelled))
    share = kept[:, -1] if kind == "last" else (1 + kept[:, 1:] @ np.diff(times)) / steps
    return axes * share @ axes.T
