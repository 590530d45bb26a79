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
from sgdnumerics.simulation.linear import has_additive_noise, products_of
from sgdnumerics.statistics import NOISE_KURTOSIS, Tails

_LARGEST_VARIATION = 4


@lru_cache(maxsize=64)
def kurtosis_bound(subject: Model | Process) -> float | None:
    """A bound for every projection, where each is a constant plus independent symmetric noises."""
    if isinstance(subject, HistoricalModel):
        return max(3, NOISE_KURTOSIS[subject.noise])
    if isinstance(subject, Process) and has_additive_noise(subject):
        return max([3, *(NOISE_KURTOSIS[law] for _, law in subject.noise)])
    return None


def tails_at(subject: Model | Process, iterate: Iterate, horizons: tuple[int, ...]) -> list[Tails]:
    """What a test of the second moments must know at each horizon."""
    if bound := kurtosis_bound(subject):
        return [bound] * len(horizons)
    if isinstance(subject, RegressionModel):
        return list(regression.fourth_moments(subject, horizons, average=iterate == "average"))
    return [fourth for _, fourth in _process_moments(subject, iterate, horizons)]


@lru_cache(maxsize=64)
def _process_moments(
    process: Process, iterate: Iterate, horizons: tuple[int, ...]
) -> list[tuple[np.ndarray, np.ndarray]]:
    """The tensors of second and of fourth moments at each horizon."""
    size, averaged = len(process.observed), iterate == "average"
    upper, pair = np.triu_indices(size), np.zeros((size, size), int)
    pair[upper] = pair.T[upper] = np.arange(len(upper[0]))
    found = []
    for each in exact_moments(products_of(process, totals=averaged), horizons):
        divisor = float(each.steps) ** (2 * averaged)
        found.append((each.mean[pair] / divisor, each.last[pair][..., pair] / divisor**2))
    return found


def log10_variation(
    subject: RegressionModel | Process, iterate: Iterate, horizons: tuple[int, ...]
) -> list[float]:
    """log10 of the coefficient of variation of the squared error, or of a process's worst one."""
    if isinstance(subject, RegressionModel):
        return regression.log10_variation(subject, horizons, average=iterate == "average")
    found = []
    for second, fourth in _process_moments(subject, iterate, horizons):
        squares, quartics = np.diag(second), np.einsum("iiii->i", fourth)
        with np.errstate(all="ignore"):
            excess = (quartics / squares / squares - 1)[squares != 0].max(initial=0)
            found.append(math.inf if math.isnan(excess) else float(np.log10(excess)) / 2)
    return found


def light_tailed(
    subject: Model | Process, iterate: Iterate, horizons: tuple[int, ...]
) -> list[bool]:
    """Where a sample can show the second moments, so that passing a test means something."""
    if isinstance(subject, HistoricalModel) or kurtosis_bound(subject):
        return [True] * len(horizons)
    variations = log10_variation(subject, iterate, horizons)
    return [each <= math.log10(_LARGEST_VARIATION) for each in variations]
