"""Processor time and memory of the estimators, on a stream that is made beforehand.

python benchmarks/estimator_speed.py
"""

import time
import tracemalloc
from functools import partial
from itertools import repeat

import numba
import numpy as np

from sgdcheck import History, StepSize, corrected_regression, corrected_sgd, historical_sgd

BATCH = 50_000
z, error, noise = np.random.default_rng(0).standard_normal((3, BATCH))
DATA = z + 0.3 * error, np.sin(z) + noise
STEP = StepSize(1, "0.7", 100)


def gradient(theta, x, y):
    return theta - x, theta * 0 + y


corrected = {"omega": 0.09, "step": STEP}
historical = {"history": History("running"), "step": STEP, "start": [0, 0, 0]}
CASES = {
    "three features": partial(corrected_regression, ["sin(z)", "cos(0.7*z)", "z**2"], **corrected),
    "a score as a formula": partial(corrected_sgd, "z*(theta*z - y)", start=[0], **corrected),
    "a `numba.njit` gradient": partial(historical_sgd, numba.njit(gradient), **historical),
    "a Python gradient": partial(historical_sgd, gradient, **historical),
}


def seconds(fit, batches):
    start = time.process_time()
    fit(repeat(DATA, batches))
    return time.process_time() - start


def megabytes(fit, batches):
    tracemalloc.start()
    fit(repeat(DATA, batches))
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return peak / 1e6


if __name__ == "__main__":
    print("| Input | First call, 50,000 rows | Then a million rows |\n|---|---|---|")
    for name, fit in CASES.items():
        print(f"| {name} | {seconds(fit, 1):.1f} s | {seconds(fit, 20):.1f} s |", flush=True)
    for batches in (4, 40):
        peak = megabytes(CASES["three features"], batches)
        print(f"three features, {batches * BATCH:,} rows: a peak of {peak:.0f} MB")
