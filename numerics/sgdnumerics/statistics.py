"""Tests of simulated samples, with p-values that stay valid far into the tail.

A z-test does not: squares are skewed, so at p = 1e-9 its false alarms are many times too common.
The p-values here come from exponential inequalities, which hold at every sample size.
Samples have a row for each replicate.
"""

import math
from itertools import combinations
from typing import TypeAlias, get_args

import numpy as np
from scipy.special import logsumexp, ndtr

from sgdnumerics.estimates import Estimate, NotMeasurable, StatisticalTest, Value
from sgdnumerics.models import NoiseLaw

Tails: TypeAlias = float | np.ndarray
"""A bound on E y⁴/(E y²)² for every projection y of x, or else the tensor E[x⊗x⊗x⊗x]."""

_BETS = 0.5 ** np.arange(1, 13)
"""Each gives a valid test, and their mean is nearly as strong as the best one."""

_ROUNDING = 1e-10
"""Variances below this share of the largest are taken to be rounding errors."""

_WIDEST_ALLOWANCE = 0.03
_BAR_IN_STANDARD_ERRORS = 6.5
_FEWEST_EFFECTIVE_PATHS = 30


def noise_moment(law: NoiseLaw, order: int) -> float:
    """E[x^order] for the law with mean 0 and variance 1."""
    even = {
        "gaussian": math.prod(range(1, order, 2)),
        "uniform": 3 ** (order // 2) / (order + 1),
        "laplace": math.factorial(order) / 2 ** (order // 2),
        "rademacher": 1,
    }
    return 0.0 if order % 2 else even[law]


NOISE_KURTOSIS = {law: noise_moment(law, 4) for law in get_args(NoiseLaw)}


def kurtosis_along(direction: np.ndarray, tails: Tails) -> float:
    """A bound on E y⁴ for the projection y = directionᵀx, which has E y² = 1."""
    if not isinstance(tails, np.ndarray):
        return tails
    sizes = abs(direction)
    with np.errstate(all="ignore"):
        rounding = _ROUNDING * (abs(tails) @ sizes @ sizes @ sizes @ sizes)
        bound = float(tails @ direction @ direction @ direction @ direction + rounding)
    underflows = sizes.max() > np.finfo(float).tiny ** -0.25
    return math.inf if underflows or not math.isfinite(bound) else bound


def square_p_value(count: int, mean: float, mean_square: float, kurtosis: float) -> float:
    """Whether Y = y² has mean 1, from the sample means of Y and Y², and a bound on E Y².

    An excess is judged by Fan's inequality, which needs no moments. A shortfall is judged by
    Bennett's, which needs the bound, since rare paths could otherwise carry the mean.
    """
    excess, spread = mean - 1, mean_square - 2 * mean + 1
    if not math.isfinite(spread):
        return 0.0
    if excess > 0:
        evidence = _mixed(count * (_BETS * excess + (np.log1p(-_BETS) + _BETS) * spread))
    elif math.isinf(kurtosis):
        evidence = 0.0
    else:
        variance = max(kurtosis - 1, 2)
        ratio = -excess / variance
        evidence = count * variance * ((1 + ratio) * math.log1p(ratio) - ratio)
    return _two_sided(evidence)


def _mixed(log_evidence: np.ndarray) -> float:
    return float(logsumexp(log_evidence)) - math.log(len(log_evidence))


def _two_sided(log_evidence: float) -> float:
    return min(1.0, 2 * math.exp(-max(log_evidence, 0)))


def bonferroni(p_values: list[float]) -> float:
    """The p-value of the worst of several tests."""
    return min(1.0, len(p_values) * min(p_values, default=1.0))


def _columns(samples: np.ndarray) -> np.ndarray:
    return np.reshape(samples, (len(samples), -1)).T


def _directions(second_moment: Value) -> tuple[np.ndarray, np.ndarray]:
    """Rows v with vᵀMv = 1 that between them pin down M, and rows along which M is all but 0."""
    matrix = np.atleast_2d(np.array(second_moment, dtype=float))
    scales = np.sqrt(np.where(np.diag(matrix) > 0, np.diag(matrix), np.finfo(float).tiny ** 0.25))
    variances, axes = np.linalg.eigh(matrix / np.outer(scales, scales))
    axes, varying = axes.T / scales, variances > _ROUNDING
    whitened = axes[varying] / np.sqrt(variances[varying, None])
    between = [
        (a + sign * b) / math.sqrt(2) for a, b in combinations(whitened, 2) for sign in (1, -1)
    ]
    return np.reshape([*whitened, *between], (-1, len(matrix))), axes[~varying]


def second_moment_test(
    samples: np.ndarray, exact: Value, tails: Tails, subject: str = "x"
) -> StatisticalTest:
    """Whether E[x xᵀ] is ``exact``.

    Sums of independent symmetric noises have a kurtosis of at most 3 or their own, if larger.
    """
    columns, p_values, ratios = _columns(samples), [], [1.0]
    directions, flat = _directions(exact)
    for direction in directions:
        squares = (direction @ columns) ** 2
        mean, mean_square = squares.mean(), squares @ squares / len(squares)
        kurtosis = kurtosis_along(direction, tails)
        p_values.append(square_p_value(len(squares), mean, mean_square, kurtosis))
        ratios.append(mean)
    for direction in flat:  # Markov's inequality
        p_values.append(_ROUNDING / max(np.mean((direction @ columns) ** 2), _ROUNDING))
    gap = max(abs(ratio - 1) for ratio in ratios)
    detail = f"{len(samples):,} paths; the largest relative gap in any direction is {gap:.2%}"
    return StatisticalTest(f"{subject} has the exact second moments", bonferroni(p_values), detail)


def mean_test(
    samples: np.ndarray, mean: Value, second_moment: Value, subject: str = "x"
) -> StatisticalTest:
    """Whether E x is ``mean``, by Delyon's inequality, given that E[x xᵀ] is ``second_moment``."""
    columns, count = _columns(samples), len(samples)
    centre, p_values, gaps = np.array(mean, dtype=float).ravel(), [], [0.0]
    for direction in _directions(second_moment)[0]:
        expected = direction @ centre
        deviations, variance = direction @ columns - expected, max(1 - expected**2, _ROUNDING)
        gap, spread = abs(deviations.mean()), deviations @ deviations / count + 2 * variance
        bets = 2 * _BETS / math.sqrt(variance)
        p_values.append(_two_sided(_mixed(count * (bets * gap - bets**2 * spread / 6))))
        gaps.append(gap * math.sqrt(count / variance))
    detail = f"{count:,} paths; the largest gap in any direction is {max(gaps):.1f} standard errors"
    return StatisticalTest(f"{subject} has the exact mean", bonferroni(p_values), detail)


def _standardised(values: np.ndarray) -> np.ndarray:
    return (values - values.mean()) / (values.std() or 1)


def _edgeworth_distance(values: np.ndarray) -> float:
    """How far skewness and kurtosis move a distribution function, to first order."""
    squares = values * values
    skewness, excess = squares @ values / len(values), squares @ squares / len(values) - 3
    return float(0.399 * abs(skewness) / 6 + 0.551 * abs(excess) / 24)


def _kolmogorov_distance(values: np.ndarray) -> float:
    gaps = ndtr(np.sort(values)) - np.arange(len(values)) / len(values)
    return float(max(gaps.max(), 1 / len(values) - gaps.min()))


def normality_test(
    samples: np.ndarray, earlier: np.ndarray | None = None, subject: str = "x"
) -> StatisticalTest:
    """Whether each projection is normal, by the Dvoretzky–Kiefer–Wolfowitz inequality.

    ``earlier`` holds the same quantity at a sixteenth of the horizon or less. On the way to a
    normal limit its cumulants at least halve by the horizon, so half their effect is allowed for.
    """
    columns, count, found = _columns(samples), len(samples), []
    for direction in _directions(np.cov(columns))[0]:
        distance, allowed = _kolmogorov_distance(_standardised(direction @ columns)), 0.0
        if earlier is not None:
            allowed = _edgeworth_distance(_standardised(direction @ _columns(earlier))) / 2
        found.append((distance, allowed))
    if not found:
        raise NotMeasurable(f"{subject} does not vary, so its normality cannot be tested")
    p_value = bonferroni([_two_sided(2 * count * max(d - a, 0) ** 2) for d, a in found])
    distance, allowed = np.max(found, axis=0)
    # With a wide allowance, a pass says something only if the sample does not lean on it.
    if min(allowed, distance) > _WIDEST_ALLOWANCE and p_value > 1e-12:
        raise NotMeasurable(f"{subject} is still too far from normal at this horizon to tell")
    detail = (
        f"{count:,} paths; Kolmogorov distance at most {distance:.4f} in any direction, "
        f"with up to {min(allowed, _WIDEST_ALLOWANCE):.4f} allowed for a finite horizon's cumulants"
    )
    return StatisticalTest(f"{subject} is normal", p_value, detail)


def sample_mean(samples: np.ndarray) -> Estimate:
    """The mean, with a bar of 6.5 standard errors that is widened for skew (Cornish–Fisher).

    For quantities with no exact moments. Paths too rare to have been drawn can fool it.
    """
    count, deviations = len(samples), samples - samples.mean(axis=0)
    spread = deviations.std(axis=0, ddof=1)
    standard = deviations / np.where(spread > 0, spread, 1)
    squares = standard * standard
    if np.max((squares * squares).mean(axis=0)) > count / _FEWEST_EFFECTIVE_PATHS:
        raise NotMeasurable("a few paths carry the variance, so no error bar can be trusted")
    skew = abs((squares * standard).mean(axis=0)) / math.sqrt(count)
    width = _BAR_IN_STANDARD_ERRORS + skew * (2 * _BAR_IN_STANDARD_ERRORS**2 + 1) / 6
    error = width * spread / math.sqrt(count)
    return Estimate(samples.mean(axis=0), error, f"the mean of {count:,} simulated paths")
