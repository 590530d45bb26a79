"""How often the statistical tests reject a true hypothesis, beside the plain z-test.

    python benchmarks/false_alarms.py [--seeds 1000]

A valid test gives p ≤ level on at most that share of seeds. The exit status is 1 if one does not.
"""

import argparse
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import scipy.stats
import sympy

from sgdnumerics import links
from sgdnumerics.estimates import NotMeasurable
from sgdnumerics.exact import exact_moments
from sgdnumerics.models import Component, HistoricalModel, History, RegressionModel, StepSize
from sgdnumerics.simulation import process_of, simulate
from sgdnumerics.statistics import normality_test

LEVELS = (0.1, 0.01, 0.001, 1e-9)
HORIZONS = (4, 128)
PATHS = 1024

z = sympy.Symbol("z")
HISTORICAL = HistoricalModel(
    [[2, 0.5], [0.5, 1]],
    [[1, 0.3], [0.3, 2]],
    [[1.5, -0.4], [-0.4, 1]],
    C0=[[0.4, 0.5], [-0.2, 0.1]],
    step=StepSize(0.5, 0.7),
    history=History("recursive", c=1.5),
)
REGRESSION = RegressionModel(
    [sympy.sin(z), sympy.cos(7 * z / 10), z**2],
    [1, -0.5, 0.25],
    measurement_sd=0.3,
    response_sd=0.5,
    latent=[Component(0, 0.85)],
    step=StepSize(2.6, 1, 100),
)
MODELS = {
    "historical, Gaussian": HISTORICAL,
    "historical, Laplace": replace(HISTORICAL, noise="laplace"),
    "scalar, Laplace": HistoricalModel(1, 1, step=StepSize(1, 0.6), noise="laplace"),
    "regression": REGRESSION,
    "regression, heavier tails": replace(REGRESSION, step=StepSize(2.6, 1, 52)),
    "regression, very heavy tails": replace(REGRESSION, step=StepSize(2.6, 1, 10)),
}


def p_values(model: HistoricalModel | RegressionModel, seeds: int) -> dict[str, list[float]]:
    """For each kind of test, a p-value for each seed on which it gave one."""
    exact = exact_moments(model, HORIZONS)
    found: dict[str, list[float]] = {"moments": [], "normality": [], "z-test": []}
    for seed in range(seeds):
        early, late = simulate(process_of(model), HORIZONS, PATHS, seed, keep=True).snapshots
        score = abs(late.last.mse - exact[-1].mse) / late.last.mse_se
        found["z-test"].append(2 * scipy.stats.norm.sf(score))
        try:
            tests = links.compare(model, "last", (early, late), exact)
            tests += links.compare(model, "average", (early, late), exact)
            found["moments"].append(len(tests) * min(test.p_value for test in tests))
            found["normality"].append(normality_test(late.last.samples, early.last.samples).p_value)
        except NotMeasurable:
            continue
    return found


def rows(seeds: int) -> Iterator[tuple[str, str, int, list[int]]]:
    """The model, the test, its number of answers, and its alarms at each level."""
    for name, model in MODELS.items():
        for test, values in p_values(model, seeds).items():
            yield name, test, len(values), [int(np.sum(np.array(values) <= x)) for x in LEVELS]


def is_calibrated(answers: int, alarms: list[int]) -> bool:
    return bool((scipy.stats.binom.sf(np.array(alarms) - 1, answers, LEVELS) > 1e-4).all())


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--seeds", type=int, default=1000)
    print(f"| model | test | answers | {' | '.join(f'p ≤ {x:g}' for x in LEVELS)} | valid |")
    print("|---|---|" + "--:|" * (len(LEVELS) + 2))
    failed = False
    for name, test, answers, alarms in rows(parser.parse_args().seeds):
        valid = is_calibrated(answers, alarms)
        failed |= not valid and test != "z-test"
        cells = [
            name,
            test,
            answers,
            *alarms,
            ("yes" if valid else "no") if answers else "declined",
        ]
        print(f"| {' | '.join(map(str, cells))} |", flush=True)
    return int(failed)


if __name__ == "__main__":
    raise SystemExit(main())
