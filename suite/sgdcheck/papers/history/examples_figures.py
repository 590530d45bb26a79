"""The figures of the two examples. Curves are the claimed values, and points are measured."""

from fractions import Fraction

import numpy as np

import sgdnumerics
from sgdcheck import Figure, Panel, Series
from sgdcheck.papers.history import moment_measures, weight_measures
from sgdcheck.papers.history.examples_notation import CUMULATIVE, KERNEL, SINGLE_STEP, c, x
from sgdcheck.papers.history.theorems import EXAMPLES

THEOREM = EXAMPLES


def _kernel_panel(gain: str) -> Panel:
    fractions = np.geomspace(2.0**-10, 1, 120)
    limit = sgdnumerics.arrays.evaluate_on_arrays(KERNEL, {c: float(gain), x: fractions})
    series = [Series("the kernel", list(fractions), list(limit))]
    for T in (16, 1024):
        sources = np.unique(np.geomspace(1, T, 24).round().astype(int))
        totals = weight_measures.totals(Fraction(gain), T)[sources - 1]
        series.append(Series(f"T = {T}", list(sources / T), list(totals), "points"))
    return Panel("s / T", "total weight of innovation s", series, f"c = {gain}", log_x=True)


def kernel_panels() -> list[Panel]:
    return [_kernel_panel(gain) for gain in ("0.51", "2.5")]


def objective_panels() -> list[Panel]:
    curve, gains = np.geomspace(0.54, 8, 120), [Fraction(n, 20) for n in (12, 15, 20, 40, 80, 150)]
    series = []
    for label, formula, measure in (
        ("one step", SINGLE_STEP, moment_measures.single_step),
        ("the sum", CUMULATIVE, weight_measures.mean_square_total),
    ):
        found = [measure(gain) for gain in gains]
        values, bars = [each.value for each in found], [each.error for each in found]
        series += [
            Series(
                label, list(curve), list(sgdnumerics.arrays.evaluate_on_arrays(formula, {c: curve}))
            ),
            Series(f"{label}, measured", list(map(float, gains)), values, "points", bars),
        ]
    return [Panel("gain c", "limit covariance, in units of Q", series, log_x=True, log_y=True)]


kernels = Figure(
    "history-kernels",
    "The total weight of each innovation at a finite T, against the limit kernel. For c < 1 the "
    "earliest stay off the curve at every T, which is why the proof needs an envelope for them.",
    kernel_panels,
)
objectives = Figure(
    "history-gain-objectives",
    "The covariance of one term of the recursive average is least at c = 1, while that of their "
    "normalised sum keeps falling towards Q. The points are extrapolated from finite horizons.",
    objective_panels,
)
