"""How often the statistical tests reject a true hypothesis, beside the plain z-test.

    python benchmarks/false_alarms.py [--seeds 1000]

A valid test gives p ≤ level on at most that share of seeds. The exit status is 1 if one does not.
The tests are those of the first link, for the last iterate and for the average; the z-test is on
the average's mean square. As in the catalogue, normality is tested only where that link answers.
A test may decline to answer. An error bar counts as p = 0 where it misses the true mean.
"""

import argparse
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np
import scipy.special
import scipy.stats
import sympy

from sgdnumerics import links
from sgdnumerics.estimates import NotMeasurable
from sgdnumerics.exact import exact_moments
from sgdnumerics.models import Component, HistoricalModel, History, Model, RegressionModel, StepSize
from sgdnumerics.simulation import TIME, Process, process_of, simulate
from sgdnumerics.statistics import bonferroni, normality_test, sample_mean

LEVELS = (0.1, 0.01, 0.001, 1e-9)
HORIZONS = (4, 128)
PATHS = 1024

x, z, a, b = sympy.symbols("x z a b")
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
NORMAL_PAIR = dict.fromkeys((a, b), "gaussian")
MODELS = {
    "historical, Gaussian": HISTORICAL,
    "historical, Laplace": replace(HISTORICAL, noise="laplace"),
    "scalar, Laplace": HistoricalModel(1, 1, step=StepSize(1, 0.6), noise="laplace"),
    "regression": REGRESSION,
    "regression, heavier tails": replace(REGRESSION, step=StepSize(2.6, 1, 60)),
    "regression, very heavy tails": replace(REGRESSION, step=StepSize(2.6, 1, 10)),
    "x ← 0.7ax + b, finite fourth moment": Process({x: 0.7 * a * x + b}, NORMAL_PAIR),
    "x ← 0.95ax + b, no fourth moment": Process({x: 0.95 * a * x + b}, NORMAL_PAIR),
    "heavy steps that the last iterate forgets": Process(
        {x: sympy.Piecewise((2 * a, TIME < 16), (0.5, True)) * x + b}, NORMAL_PAIR
    ),
}
LAWS = {
    "squared normal": scipy.stats.chi2(1),
    "lognormal, σ = 1": scipy.stats.lognorm(1),
    "lognormal, σ = 3": scipy.stats.lognorm(3),
    "Pareto, index 2.5": scipy.stats.pareto(2.5),
    "Pareto, index 1.2": scipy.stats.pareto(1.2),
}
Answers = Iterator[tuple[str, float]]
"""A test's name and its p-value, on each seed on which it gave one."""


def model_answers(model: Model | Process, seeds: int) -> Answers:
    exact = exact_moments(model, HORIZONS)
    process = model if isinstance(model, Process) else process_of(model)
    for seed in range(seeds):
        early, late = simulate(process, HORIZONS, PATHS, seed, keep=True).snapshots
        for iterate in ("last", "average"):
            with suppress(NotMeasurable):
                tests = links.compare(model, iterate, (early, late), exact)
                yield iterate, bonferroni([test.p_value for test in tests])
                if iterate == "last" and not isinstance(model, Process):
                    yield "normality", normality_test(late.last.samples, early.last.samples).p_value
        score = (late.average.mse - np.trace(exact[-1].average)) / late.average.mse_se
        yield "z-test", 2 * scipy.special.ndtr(-abs(score))


def law_answers(law: Any, seeds: int) -> Answers:
    truth = law.mean()
    for seed in range(seeds):
        with suppress(NotMeasurable):
            mean = sample_mean(law.rvs(PATHS, random_state=np.random.default_rng(seed)))
            yield "error bar", float(abs(mean.value - truth) <= mean.error)


def rows(seeds: int) -> Iterator[tuple[str, str, int, list[int]]]:
    """The case, the test, its number of answers, and its alarms at each level."""
    for name, case in (MODELS | LAWS).items():
        if name in LAWS:
            tests, answers = ["error bar"], list(law_answers(case, seeds))
        else:
            tests = ["last", "average", *["normality"] * (not isinstance(case, Process)), "z-test"]
            answers = list(model_answers(case, seeds))
        for test in tests:
            p_values = [p for answered, p in answers if answered == test]
            yield name, test, len(p_values), [sum(p <= x for p in p_values) for x in LEVELS]


def is_calibrated(answers: int, alarms: list[int]) -> bool:
    return bool((scipy.stats.binom.sf(np.array(alarms) - 1, answers, LEVELS) > 1e-4).all())


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--seeds", type=int, default=1000)
    print(f"| case | test | answers | {' | '.join(f'p ≤ {x:g}' for x in LEVELS)} | valid |")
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
