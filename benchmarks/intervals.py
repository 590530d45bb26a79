"""How often the estimators' 95% intervals hold the truth, with every matrix estimated.

    python benchmarks/intervals.py [CASE…] [--runs 4000] [--steps 10000]

The exit status is 1 if a coverage is outside 94–96% by more than two of its standard errors.
"""

import argparse
import warnings
from functools import partial

import numba
import numpy as np

from sgdcheck import (
    History,
    StepSize,
    UnreliableFit,
    corrected_regression,
    corrected_sgd,
    historical_sgd,
)

H = np.array([[1.8, 0.6], [0.6, 1.45]])
MIXING = np.array([[1, 0, 0, 0], [-0.3, 1.5, 0, 0], [0.2, 0.1, 0.3, 0], [-0.1, 0.2, 0.1, 0.3]])
"""From four independent noises to (ξ, ε), so that C₀ is not symmetric."""


def regression(random, steps, seed):
    truth, z = np.array([1, -0.5, 0.25]), 0.85 * random.standard_normal(steps)
    y = truth @ [np.sin(z), np.cos(0.7 * z), z**2] + 0.5 * random.standard_normal(steps)
    data = z + 0.3 * random.standard_normal(steps), y
    features, step = ["sin(z)", "cos(0.7*z)", "z**2"], StepSize(5, 1, 100)
    return truth, corrected_regression(
        features, data, omega=0.09, step=step, start=truth + 0.1, seed=seed
    )


def poisson(random, steps, seed):
    truth, z = np.array([0.4]), random.standard_normal(steps)
    data = z + 0.3 * random.standard_normal(steps), random.poisson(np.exp(truth * z))
    score, step = "z*(exp(theta*z) - y)", StepSize("0.5", "0.7", 50)
    return truth, corrected_sgd(score, data, omega=0.09, step=step, start=truth + 0.1, seed=seed)


@numba.njit
def gradient(theta, row):
    return H @ theta + row[:2], row[2:]


def with_history(history, random, steps, seed):
    rows = random.laplace(scale=0.5**0.5, size=(steps, 4)) @ MIXING.T
    step = StepSize(1, "0.55")
    return np.zeros(2), historical_sgd(gradient, rows, history=history, step=step, start=[0.1, 0.1])


CASES = {
    "regression": regression,
    "poisson": poisson,
    "running": partial(with_history, History("running")),
    "recursive": partial(with_history, History("recursive", c=2)),
    "polynomial": partial(with_history, History("polynomial", a=1, rho="0.75")),
}


def covers(estimated, truth):
    """A withheld interval counts as a miss."""
    if estimated.covariance is None:
        return np.zeros(len(truth), dtype=bool)
    lower, upper = estimated.interval().T
    return (lower <= truth) & (truth <= upper)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", default=list(CASES), help=", ".join(CASES))
    parser.add_argument("--runs", type=int, default=4000)
    parser.add_argument("--steps", type=int, default=10_000)
    options = parser.parse_args()
    warnings.simplefilter("ignore", UnreliableFit)
    error = 100 * (0.95 * 0.05 / options.runs) ** 0.5
    print(f"T = {options.steps:,}, {options.runs:,} runs, standard error {error:.2f} points\n")
    print("| Case | Iterate | Coverage by coordinate, % | Median shortfall |\n|---|---|---|---|")
    worst = 0
    for name in options.cases:
        seeds = range(options.runs)
        fits = [CASES[name](np.random.default_rng(seed), options.steps, seed) for seed in seeds]
        for iterate in ("last", "average"):
            found = [(getattr(fit, iterate), truth) for truth, fit in fits]
            coverage = 100 * np.mean([covers(*each) for each in found], axis=0)
            shortfall = np.median([each.shortfall for each, _ in found])
            shares = ", ".join(f"{each:.1f}" for each in coverage)
            print(f"| {name} | {iterate} | {shares} | {shortfall:.3f} |", flush=True)
            worst = max(worst, abs(coverage - 95).max())
    return int(worst > 1 + 2 * error)


if __name__ == "__main__":
    raise SystemExit(main())
