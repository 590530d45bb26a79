"""Exact moments at a finite horizon, in one form for both kinds of model and for linear updates."""

from collections.abc import Iterator, Sequence
from typing import Literal, TypeAlias

import numpy as np

from sgdnumerics import regression
from sgdnumerics.error_moments import ExactMoments
from sgdnumerics.estimates import NotMeasurable
from sgdnumerics.models import HistoricalModel, Model, RegressionModel
from sgdnumerics.moments import stream_historical_moments
from sgdnumerics.simulation import Process
from sgdnumerics.simulation.linear import linear_moments

Iterate: TypeAlias = Literal["last", "average"]

_MOST_WORK = 2 * 10**10
"""Steps times the cost of one, for a run of some minutes."""


def exact_moments(subject: Model | Process, horizons: Sequence[int]) -> list[ExactMoments]:
    """The moments at increasing horizons. They are not finite where they overflow."""
    with np.errstate(all="ignore"):
        if isinstance(subject, HistoricalModel):
            return list(_historical(subject, horizons))
        if isinstance(subject, RegressionModel):
            return regression.exact_moments(subject, horizons)
        return list(_linear(subject, horizons))


def _historical(model: HistoricalModel, horizons: Sequence[int]) -> Iterator[ExactMoments]:
    decouples = tuple(zip(*model.H, strict=True)) == model.H
    work = (model.dimension + 1) ** 2 if decouples else model.dimension**3
    if work * horizons[-1] > _MOST_WORK:
        raise NotMeasurable(f"exact moments stop at {_MOST_WORK // work:,} steps at this size")
    stream, lost = (
        stream_historical_moments(model, horizons),
        np.full((model.dimension,) * 2, np.inf),
    )
    for steps in horizons:
        try:
            scaled = next(stream)
        except (NotMeasurable, StopIteration):  # It ends at the first overflow.
            yield ExactMoments(steps, lost[0], lost, lost)
        else:
            last = scaled.last / float(steps) ** float(model.step.alpha)
            yield ExactMoments(steps, scaled.mean, last, scaled.average / steps)


def _linear(process: Process, horizons: Sequence[int]) -> Iterator[ExactMoments]:
    size = len(process.observed)
    for steps, joint in zip(horizons, linear_moments(process, horizons), strict=True):
        average = joint[size:-1, size:-1] / steps**2
        yield ExactMoments(steps, joint[:size, -1], joint[:size, :size], average)
