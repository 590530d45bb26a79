"""How heavy the tails of an error are, from exact fourth moments.

A sample cannot tell: paths too rare to have been drawn can carry its variance. The average has
tails of its own, since it keeps an early excursion that the last iterate forgets.
"""

import math
from functools import lru_cache

import numpy as np

from sgdnumerics import regression
from sgdnumerics.exact import Iterate, exact_moments
from sgdnumerics.models import HistoricalModel, Model, RegressionModel
from sgdnumerics.simulation import Process
from sgdnumerics.simulation.linear import has_additive_noise, squares_of
from sgdnumerics.statistics import NOISE_KURTOSIS

_LARGEST_VARIATION = 4


@lru_cache(maxsize=64)
def kurtosis_bound(subject: Model | Process) -> float | None:
    """A bound for every projection, where each is a constant plus independent symmetric noises."""
    if isinstance(subject, HistoricalModel):
        return max(3, NOISE_KURTOSIS[subject.noise])
    if isinstance(subject, Process) and has_additive_noise(subject):
        return max([3, *(NOISE_KURTOSIS[law] for _, law in subject.noise)])
    return None


@lru_cache(maxsize=64)
def log10_variation(
    subject: RegressionModel | Process, iterate: Iterate, horizons: tuple[int, ...]
) -> list[float]:
    """log10 of the coefficient of variation of the squared error, or of a process's worst one."""
    if isinstance(subject, RegressionModel):
        return regression.log10_variation(subject, horizons, average=iterate == "average")
    found = []
    for each in exact_moments(squares_of(subject, totals=iterate == "average"), horizons):
        varying = each.mean != 0
        with np.errstate(all="ignore"):
            excess = (np.diag(each.last) / each.mean / each.mean - 1)[varying].max(initial=0)
            found.append(math.inf if math.isnan(excess) else float(np.log10(excess)) / 2)
    return found


def light_tailed(
    subject: Model | Process, iterate: Iterate, horizons: tuple[int, ...]
) -> list[bool]:
    """Where a simulation can be tested against the exact second moments."""
    if isinstance(subject, HistoricalModel) or kurtosis_bound(subject):
        return [True] * len(horizons)
    variations = log10_variation(subject, iterate, horizons)
    return [each <= math.log10(_LARGEST_VARIATION) for each in variations]
