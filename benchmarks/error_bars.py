"""How often the extrapolation's error bar covers a known limit.

    python benchmarks/error_bars.py [--count 240] [--seed 0]

Every third case has two powers that nearly coincide. The status is 1 if any kind of measurement
covers the truth in under 99% of the cases that it answers, or would contradict a true claim.
"""

import argparse
import math
import sys
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fractions import Fraction

import numpy as np
import sympy as sp
from scipy.linalg import solve_continuous_lyapunov

from sgdcheck.evidence.agreement import agreement, is_near_miss
from sgdcheck.evidence.intervals import Interval
from sgdcheck.terminal import print_table, progress
from sgdcheck.verdicts import Numerical
from sgdnumerics import moments
from sgdnumerics.estimates import Estimate, NotMeasurable, Value
from sgdnumerics.extrapolation import extrapolate, growth_exponent, horizons_up_to
from sgdnumerics.models import HistoricalModel, History, StepSize
from sgdtheory.statements import TendsTo, Theta

Random = np.random.Generator
LEAST_COVERAGE = 0.99


@dataclass(frozen=True)
class Trial:
    """The largest ratio of an entry's error to its bar, and the bar relative to the truth.

    ``denies_truth``: a claim of the true value would have been contradicted.
    """

    error_in_bars: float
    width: float
    denies_truth: bool


def _hundredths(random: Random, low: int, high: int) -> Fraction:
    return Fraction(int(random.integers(low, high + 1)), 100)


def _hair(random: Random) -> Fraction:
    return Fraction(int(random.choice([-1, 1])), 10 ** int(random.integers(2, 10)))


def _history(random: Random, alpha: Fraction, crowded: bool) -> History:
    if crowded:
        # The power 2c − 1 or c beside a multiple of 1 − α, or beside 1.
        meeting = [1 - alpha / 2, Fraction(3, 2) - alpha, 2 - alpha, Fraction(1)]
        return History("recursive", c=meeting[random.integers(4)] + _hair(random))
    return [
        History("none"),
        History("running"),
        History("recursive", c=_hundredths(random, 51, 100)),
        History("recursive", c=_hundredths(random, 100, 750)),
        History("polynomial", a=_hundredths(random, 30, 140), rho=(alpha + 1) / 2),
    ][random.integers(5)]


def random_model(random: Random, crowded: bool) -> HistoricalModel:
    size = int(random.integers(1, 3))
    root, mixing = random.normal(size=(size, size)), random.normal(size=(2 * size, 2 * size))
    H = np.round(root @ root.T / 2 + 0.4 * np.eye(size), 2)
    joint = np.round(mixing, 1) @ np.round(mixing, 1).T
    alpha, scale = _hundredths(random, 51, 92), _hundredths(random, 25, 150)
    history = _history(random, alpha, crowded)
    if history.gain == "none" and random.random() < 0.6:
        slowest = np.linalg.eigvalsh(H)[0]
        alpha, scale = Fraction(1), Fraction(math.ceil(random.uniform(55, 300) / slowest), 100)
    return HistoricalModel(
        H,
        joint[:size, :size],
        joint[size:, size:],
        C0=joint[:size, size:],
        step=StepSize(scale, alpha, random.choice([0, 10])),
        history=history,
        start=random.integers(-2, 3, size),
    )


def _last_iterate_truth(model: HistoricalModel) -> np.ndarray:
    H, S, scale = np.array(model.H, float), np.array(model.S, float), float(model.step.scale)
    drift = H - np.eye(len(H)) / (2 * scale) if model.step.alpha == 1 else H
    return solve_continuous_lyapunov(drift, scale * S)


def last_iterate(random: Random, crowded: bool) -> tuple[Estimate, Value]:
    model = random_model(random, crowded)
    return moments.last_iterate_limit(model), _last_iterate_truth(model)


def average(random: Random, crowded: bool) -> tuple[Estimate, Value]:
    model = random_model(random, crowded)
    H, S, Q, C0 = (np.array(each, float) for each in (model.H, model.S, model.Q, model.C0))
    c = float(model.history.c)
    if model.step.alpha == 1:
        middle = S + _last_iterate_truth(model) / float(model.step.scale) ** 2
    elif model.history.gain == "none":
        middle = S
    else:
        middle = S + C0 + C0.T + Q * (1 if model.history.gain == "polynomial" else c / (c - 0.5))
    return moments.average_limit(model), np.linalg.solve(H, np.linalg.solve(H, middle).T)


def fitted_powers(random: Random, crowded: bool) -> tuple[Estimate, Value]:
    """The limit of 1 + Σ aₖ (T + sₖ)^−pₖ, with the powers withheld."""
    powers = random.uniform(0.05, 2, size=3)
    if crowded:
        powers[1] = powers[0] + 10 ** random.uniform(-9, -2)
    sizes, shifts = random.normal(size=3), random.uniform(0, 3, size=3)
    horizons = horizons_up_to(2 ** int(random.integers(12, 21)))
    values = [1 + float(sizes @ (horizon + shifts) ** -powers) for horizon in horizons]
    return extrapolate(horizons, values), 1.0


def exponent(random: Random, crowded: bool) -> tuple[Estimate, Value]:
    """The growth of a sum of two powers, the first perhaps with a logarithm."""
    top = random.uniform(-0.5, 1.5)
    gap = 10 ** random.uniform(-9, -2) if crowded else random.uniform(0.1, 1)
    times = np.arange(1, 2 ** int(random.integers(12, 19)) + 1, dtype=float)
    first = times ** (top - 1) * np.log(times + 1) ** random.integers(2)
    terms = first + random.uniform(0, 3) * times ** (top - gap - 1)
    horizons = horizons_up_to(len(times))
    return growth_exponent(horizons, [float(terms[:end].sum()) for end in horizons]), max(top, 0)


KINDS = {
    "average, known powers": average,
    "last iterate, known powers": last_iterate,
    "limit, fitted powers": fitted_powers,
    "growth exponent": exponent,
}


def _denies(estimate: Estimate, truth: Value, is_exponent: bool) -> bool:
    claim = (Theta if is_exponent else TendsTo)(0, 0, sp.Symbol("T"))
    sides = Interval.measured(estimate), Interval.of(truth)
    disagrees = agreement(claim, *sides).outcome is Numerical.DISAGREES
    return disagrees and not is_near_miss(claim, *sides)


def trials(
    kind: Callable[[Random, bool], tuple[Estimate, Value]], count: int, seed: int
) -> Iterator[Trial | None]:
    """None stands for a refusal to answer."""
    for case in range(count):
        try:
            estimate, truth = kind(np.random.default_rng([seed, case]), case % 3 == 0)
        except NotMeasurable:
            yield None
            continue
        with np.errstate(divide="ignore"):
            ratio = np.max(np.divide(abs(estimate.value - truth), estimate.error))
        size = 1 if kind is exponent else np.max(np.abs(truth))
        width = float(np.max(estimate.error) / size)
        yield Trial(float(ratio), width, _denies(estimate, truth, kind is exponent))


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=240, help="cases of each kind")
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    rows, failed = [], False
    for name, kind in KINDS.items():
        answered = []
        with progress(name, arguments.count) as advance:
            for trial in trials(kind, arguments.count, arguments.seed):
                answered += [trial] if trial else []
                advance()
        ratios, widths = np.array([(each.error_in_bars, each.width) for each in answered]).T
        coverage, wrong = np.mean(ratios <= 1), sum(each.denies_truth for each in answered)
        failed |= bool(coverage < LEAST_COVERAGE or wrong)
        figures = f"{coverage:.1%}", f"{ratios.max():.2f}", f"{np.median(widths):.1e}", str(wrong)
        rows.append([name, f"{len(answered)} of {arguments.count}", *figures])
    columns = ["answered", "covered", "worst error / bar", "median bar", "wrong verdicts"]
    print_table(["measurement", *columns], rows)
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
