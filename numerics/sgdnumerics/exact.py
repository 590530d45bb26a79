"""Exact moments at a finite horizon, in one form for both kinds of model and for linear updates."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from sgdnumerics import regression
from sgdnumerics.estimates import NotMeasurable
from sgdnumerics.models import HistoricalModel, Model, RegressionModel
from sgdnumerics.moments import stream_historical_moments
from sgdnumerics.simulation import Process
from sgdnumerics.simulation.linear import linear_moments


@dataclass(frozen=True)
class ExactMoments:
    """E e, E[e eᵀ] and E[ē ēᵀ] after ``steps`` iterates, not scaled."""

    steps: int
    mean: np.ndarray
    last: np.ndarray
    average: np.ndarray

    @property
    def mse(self) -> float:
        return float(np.trace(self.last))


def exact_moments(subject: Model | Process, horizons: Sequence[int]) -> list[ExactMoments]:
    """The moments at increasing horizons. Raises NotMeasurable if there are none, or on overflow."""
    with np.errstate(all="ignore"):
        found = list(_moments(subject, horizons))
    for each in found:
        if not np.isfinite([each.last, each.average]).all():
            raise NotMeasurable(f"the second moments overflow by step {each.steps:,}")
    return found


def _moments(subject: Model | Process, horizons: Sequence[int]) -> Iterator[ExactMoments]:
    if isinstance(subject, HistoricalModel):
        for scaled in stream_historical_moments(subject, horizons):
            steps, alpha = scaled.steps, float(subject.step.alpha)
            yield ExactMoments(
                steps, scaled.mean, scaled.last / steps**alpha, scaled.average / steps
            )
    elif isinstance(subject, RegressionModel):
        for each in regression.exact_moments(subject, horizons):
            yield ExactMoments(each.steps, each.mean, each.last, each.average)
    else:
        size = len(subject.observed)
        for steps, joint in zip(horizons, linear_moments(subject, horizons), strict=True):
            average = joint[size:-1, size:-1] / steps**2
            yield ExactMoments(steps, joint[:size, -1], joint[:size, :size], average)
