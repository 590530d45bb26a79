"""What predicting and simulating share: their input, the exact moments, and JSON."""

import math
from dataclasses import asdict, dataclass
from numbers import Integral
from os import PathLike
from typing import Any, TypeAlias

import numpy as np

from sgdcheck.errors import BadInput
from sgdcheck.models.checks import check_model, screened_features
from sgdcheck.models.reading import read_model
from sgdnumerics.error_moments import ExactMoments
from sgdnumerics.estimates import NotMeasurable
from sgdnumerics.exact import exact_moments
from sgdnumerics.models import Model, RegressionModel
from sgdnumerics.simulation import Process

Subject: TypeAlias = Model | Process
Source: TypeAlias = Subject | str | PathLike[str]


def checked(source: Source, steps: int) -> Subject:
    if not isinstance(steps, Integral) or steps < 1:
        raise BadInput(f"steps must be a whole number of at least 1, not {steps!r}")
    if isinstance(source, str | PathLike):
        return read_model(source)
    if not isinstance(source, Subject):
        raise BadInput(f"expected a model file, a model or a Process, not {type(source).__name__}")
    if not isinstance(source, Process):
        try:
            check_model(source)
        except ValueError as problem:
            raise BadInput(str(problem)) from None
    return source


def last_scale(subject: Subject, steps: int) -> float:
    """T^alpha. A process of one's own has no alpha, so its last iterate is not scaled."""
    return 1.0 if isinstance(subject, Process) else float(steps) ** float(subject.step.alpha)


@dataclass(frozen=True)
class Exact:
    """E‖e_T‖², T^α E[e_T e_Tᵀ] and T E[ē ēᵀ], or the reason why they are missing."""

    mse: float | None = None
    last: np.ndarray | None = None
    average: np.ndarray | None = None
    reason: str | None = None

    @classmethod
    def of(cls, subject: Subject, moments: ExactMoments) -> "Exact":
        with np.errstate(all="ignore"):
            last = moments.last * last_scale(subject, moments.steps)
            average = moments.average * moments.steps
        if not np.isfinite([last, average]).all():
            undefined = " or are undefined" * isinstance(subject, Process)
            reason = f"the second moments overflow float64{undefined} by step {moments.steps:,}"
            return cls(reason=reason)
        return cls(moments.mse, last, average)


def exact_at(subject: Subject, horizons: list[int]) -> list[Exact]:
    if isinstance(subject, RegressionModel):
        for number, screening in enumerate(screened_features(subject), start=1):
            if not screening.admissible:  # Quadrature can step over a pole and never notice.
                return [Exact(reason=f"features[{number}] {screening.reason}")] * len(horizons)
    try:
        return [Exact.of(subject, each) for each in exact_moments(subject, horizons)]
    except NotMeasurable as problem:
        return [Exact(reason=str(problem))] * len(horizons)
    except ValueError as problem:
        raise BadInput(str(problem)) from None


def as_json(result: Any) -> Any:
    """A result as lists, dictionaries and numbers. What is not finite becomes None."""
    if hasattr(result, "__dataclass_fields__"):
        return as_json(asdict(result))
    if isinstance(result, np.ndarray | np.generic):
        return as_json(result.tolist())
    if isinstance(result, dict):
        return {key: as_json(value) for key, value in result.items()}
    if isinstance(result, list | tuple):
        return list(map(as_json, result))
    return None if isinstance(result, float) and not math.isfinite(result) else result
