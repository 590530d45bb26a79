"""Whether a finished run is one that the limit laws describe."""

from functools import lru_cache

import numpy as np

from sgdcheck.estimators.descent import SLOWER, Path
from sgdcheck.estimators.fits import Diverged
from sgdnumerics.error_moments import ExactMoments
from sgdnumerics.exact import exact_moments
from sgdnumerics.links import Iterate
from sgdnumerics.models import HistoricalModel, StepSize

_WORSENING = 10
_STANDARD_ERRORS = 6
_LONGEST = 10**8
_ROWS_AT_START = 2000


def require_progress(path: Path, gradients: np.ndarray) -> None:
    """A run can run away slowly, or blow up early and not recover, with no overflow."""
    with np.errstate(all="ignore"):
        before = np.sqrt((path.draws(path.start, _ROWS_AT_START) ** 2).mean(axis=0).sum())
        after = np.linalg.norm(gradients.mean(axis=0))
    if not np.isfinite(after) or after > _WORSENING * before:
        raise Diverged(
            f"the run diverged: the mean gradient ends at {after:.3g}, from a typical size of "
            f"{before:.3g} at the start. {SLOWER}"
        )


def is_centred(rows: np.ndarray, allowance: np.ndarray | float = 0) -> bool:
    """Each column's mean may be 0, given its own variance and an ``allowance`` of more."""
    variance = rows.var(axis=0) / len(rows) + allowance
    return bool((rows.mean(axis=0) ** 2 <= _STANDARD_ERRORS**2 * variance).all())


def scale_of(iterate: Iterate, step: StepSize, steps: int) -> float:
    """What the limit covariance is divided by, after this many iterates."""
    return float(steps + step.offset) ** float(step.alpha) if iterate == "last" else steps


def shortfall(iterate: Iterate, path: Path, limit: np.ndarray, model: HistoricalModel) -> float:
    """The largest ratio of an exact root mean square error to the limit law's standard error.

    Each eigenvector of H is followed alone, so that the work is linear in the dimension.
    """
    steps = min(path.steps, _LONGEST)
    axes = np.linalg.eigh(np.array(model.H, dtype=float)).eigenvectors
    matrices = (np.array(each, dtype=float) for each in (model.H, model.S, model.Q, model.C0))
    diagonals = (np.diag(axes.T @ each @ axes) for each in matrices)
    lines = (
        HistoricalModel(h, s, q, C0=c0, start=start, step=model.step, history=model.history)
        for h, s, q, c0, start in zip(*diagonals, (path.start - path.last) @ axes, strict=True)
    )
    squares = [getattr(_moments(line, steps), iterate).item() for line in lines]
    if not np.isfinite(squares).all():
        return np.inf
    exact = axes**2 @ squares * scale_of(iterate, model.step, steps)
    claimed = axes**2 @ np.diag(axes.T @ limit @ axes)
    return float(np.sqrt(np.max(exact[claimed > 0] / claimed[claimed > 0], initial=0)))


@lru_cache(maxsize=1024)
def _moments(line: HistoricalModel, steps: int) -> ExactMoments:
    return exact_moments(line, [steps])[0]
