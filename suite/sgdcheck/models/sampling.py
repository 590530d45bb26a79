"""A simulation of a model, beside its exact moments."""

import os
from concurrent.futures import Executor
from dataclasses import dataclass

import numpy as np

from sgdcheck.errors import BadInput
from sgdcheck.models.subjects import Exact, Source, Subject, checked, exact_at, last_scale
from sgdcheck.models.theorems import ITERATES
from sgdnumerics import regression, simulation
from sgdnumerics.estimates import NotMeasurable, Value
from sgdnumerics.exact import Iterate
from sgdnumerics.models import HistoricalModel
from sgdnumerics.simulation import Overflow, Process, SampleMoments, process_of
from sgdnumerics.simulation.running import Device, Progress
from sgdnumerics.statistics import Tails, bonferroni, kurtosis_along, square_p_value
from sgdnumerics.tails import kurtosis_bound, light_tailed, log10_variation, tails_at

DISAGREEMENT_LEVEL = 1e-9
_SMALLEST_MSE = 1e-140


@dataclass(frozen=True)
class Measured:
    """A sample mean and the sample's own standard error. Both are None after an overflow.

    ``trusted`` is False where the exact fourth moments show that paths too rare for the sample
    carry the variance, and None where that is unknown.
    """

    value: Value = None
    se: Value = None
    trusted: bool | None = None


@dataclass(frozen=True)
class Simulated:
    """The moments of `predict`, measured.

    ``p_value`` sets the ``tested`` iterates, whose tails are light, against the exact moments.
    """

    steps: int
    replicates: int
    seed: int
    exact: Exact
    mse: Measured = Measured()
    last: Measured = Measured()
    average: Measured = Measured()
    steps_per_s: float | None = None
    tested: tuple[Iterate, ...] = ()
    p_value: float | None = None
    agrees: bool | None = None
    overflow: str | None = None
    warnings: tuple[str, ...] = ()


def simulate(
    model: Source,
    steps: int,
    replicates: int,
    seed: int = 0,
    *,
    threads: int | None = None,
    device: Device = "cpu",
    executor: Executor | None = None,
    progress: Progress = lambda done: None,
) -> Simulated:
    """Simulate a model, its file or a Process. Threads and executors do not change the result.

    ``progress`` is told how many more replicate-steps are done.
    """
    subject = checked(model, steps)
    try:
        run = simulation.simulate(
            subject if isinstance(subject, Process) else process_of(subject),
            steps,
            replicates,
            seed,
            threads=os.cpu_count() or 1 if threads is None else threads,
            device=device,
            executor=executor,
            progress=progress,
        )
    except Overflow as problem:
        (exact,) = exact_at(subject, [steps])
        return Simulated(steps, replicates, seed, exact, overflow=str(problem))
    except (ValueError, NotMeasurable) as problem:
        raise BadInput(str(problem)) from None
    (exact,) = exact_at(subject, [steps])
    scales = {"last": last_scale(subject, steps), "average": steps}
    measured, warnings, p_values = {}, [], {}
    for iterate in ITERATES:
        sample, scale = getattr(run.final, iterate), scales[iterate]
        trusted, warning = _trust(subject, iterate, steps, sample, exact)
        measured[iterate] = Measured(scale * sample.second, scale * sample.second_se, trusted)
        warnings += [warning] if warning and warning not in warnings else []
        if trusted and not exact.reason and light_tailed(subject, iterate, (steps,))[0]:
            truth = getattr(exact, iterate) / scale
            p_values[iterate] = _p_values(sample, truth, tails_at(subject, iterate, (steps,))[0])
    tested = tuple(iterate for iterate in p_values if p_values[iterate])
    p_value = bonferroni([p for each in p_values.values() for p in each]) if tested else None
    return Simulated(
        steps,
        replicates,
        seed,
        exact,
        mse=Measured(run.final.last.mse, run.final.last.mse_se, measured["last"].trusted),
        last=measured["last"],
        average=measured["average"],
        steps_per_s=replicates * steps / run.seconds,
        tested=tested,
        p_value=p_value,
        agrees=None if p_value is None else p_value >= DISAGREEMENT_LEVEL,
        warnings=tuple(warnings),
    )


def _trust(
    subject: Subject, iterate: Iterate, steps: int, sample: SampleMoments, exact: Exact
) -> tuple[bool | None, str | None]:
    """Whether a sample's standard errors can be trusted, and a warning unless they can."""
    if 0 < sample.mse < _SMALLEST_MSE:
        return False, "The errors are so small that their fourth powers underflow float64."
    if isinstance(subject, HistoricalModel) or kurtosis_bound(subject):
        return True, None
    unknown = "Heavy tails could not be ruled out, so standard errors may be too small: {}."
    if exact.reason:
        return None, unknown.format(exact.reason)
    try:
        (variation,) = log10_variation(subject, iterate, (steps,))
    except NotMeasurable as problem:
        return None, unknown.format(problem)
    if regression.error_bar_is_trustworthy(variation, sample.count):
        return True, None
    name = "last iterate" if iterate == "last" else "average"
    cure = "Smaller early steps lighten" if variation > 1 else "More replicates would cover"
    return False, (
        f"The {name}'s standard errors cannot be trusted: its squared error has an exact "
        f"coefficient of variation of 10^{variation:.1f}, so paths too rare for this sample carry "
        f"the variance. {cure} the tail."
    )


def _p_values(sample: SampleMoments, truth: np.ndarray, tails: Tails) -> list[float]:
    """Tests each coordinate's mean square."""
    expected, count, p_values = np.diag(truth), sample.count, []
    # Smaller entries are the exact recursion's own rounding, or have squares that underflow.
    for k in np.flatnonzero(expected > max(1e-10 * expected.max(), 1e-100)):
        mean, mean_square = sample.second[k, k], sample.squared_products[k, k] / count
        ratios = mean / expected[k], mean_square / expected[k] / expected[k]
        kurtosis = kurtosis_along(np.eye(len(expected))[k] / expected[k] ** 0.5, tails)
        p_values.append(square_p_value(count, *ratios, kurtosis))
    return p_values
