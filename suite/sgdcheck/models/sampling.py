"""A simulation of a model, beside its exact moments."""

import os
from concurrent.futures import Executor
from dataclasses import dataclass

import numpy as np

from sgdcheck.errors import BadInput
from sgdcheck.models.subjects import Exact, Source, Subject, checked, exact_at, last_scale
from sgdnumerics import regression, simulation
from sgdnumerics.estimates import NotMeasurable, Value
from sgdnumerics.links import kurtosis_bound, light_tailed
from sgdnumerics.models import HistoricalModel
from sgdnumerics.simulation import Overflow, Process, Snapshot, process_of
from sgdnumerics.simulation.running import Device, Progress
from sgdnumerics.statistics import bonferroni, square_p_value

DISAGREEMENT_LEVEL = 1e-9
_SMALLEST_MSE = 1e-140


@dataclass(frozen=True)
class Measured:
    """A sample mean and the sample's own standard error. Both are None after an overflow."""

    value: Value = None
    se: Value = None


@dataclass(frozen=True)
class Simulated:
    """The moments of `predict`, measured.

    ``se_trusted`` is False where the exact fourth moments show that paths too rare for the sample
    carry the variance, and None where that is unknown. ``p_value`` tests the simulation against
    the exact moments, where that can be done.
    """

    steps: int
    replicates: int
    seed: int
    exact: Exact
    mse: Measured = Measured()
    last: Measured = Measured()
    average: Measured = Measured()
    steps_per_s: float | None = None
    se_trusted: bool | None = None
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
    last, average, scale = run.final.last, run.final.average, last_scale(subject, steps)
    trusted, warnings = _trust(subject, exact, run.final)
    p_value = _p_value(subject, exact, run.final) if trusted else None
    return Simulated(
        steps,
        replicates,
        seed,
        exact,
        mse=Measured(last.mse, last.mse_se),
        last=Measured(scale * last.second, scale * last.second_se),
        average=Measured(steps * average.second, steps * average.second_se),
        steps_per_s=replicates * steps / run.seconds,
        se_trusted=trusted,
        p_value=p_value,
        agrees=None if p_value is None else p_value >= DISAGREEMENT_LEVEL,
        warnings=warnings,
    )


def _trust(subject: Subject, exact: Exact, sample: Snapshot) -> tuple[bool | None, tuple[str, ...]]:
    if 0 < sample.last.mse < _SMALLEST_MSE:
        return False, ("The errors are so small that their fourth powers underflow float64.",)
    if isinstance(subject, HistoricalModel):
        return True, ()
    unknown = "Heavy tails could not be ruled out, so the standard errors may be too small: "
    if isinstance(subject, Process):
        return None, (f"{unknown}exact fourth moments are not computed for an update of your own.",)
    try:
        if exact.reason:
            raise NotMeasurable(exact.reason)
        (log_variation,) = regression.log10_variation(subject, [sample.steps])
    except NotMeasurable as problem:
        return None, (f"{unknown}{problem}.",)
    if regression.error_bar_is_trustworthy(log_variation, sample.last.count):
        return True, ()
    return False, (
        f"The error is heavy-tailed: the exact coefficient of variation of ‖e_T‖² is "
        f"10^{log_variation:.1f}. Paths too rare for this sample carry the moments, so its "
        "standard errors cannot be trusted. A larger step.offset lightens the tail.",
    )


def _p_value(subject: Subject, exact: Exact, sample: Snapshot) -> float | None:
    """Tests each coordinate's mean square, of the last iterate and of the average."""
    if exact.last is None or exact.average is None or isinstance(subject, Process):
        return None
    if not light_tailed(subject, (sample.steps,))[0]:
        return None
    p_values = []
    for moments, truth in [
        (sample.last, exact.last / last_scale(subject, sample.steps)),
        (sample.average, exact.average / sample.steps),
    ]:
        expected, count = np.diag(truth), moments.count
        # Smaller entries are the exact recursion's own rounding, or have squares that underflow.
        for k in np.flatnonzero(expected > max(1e-10 * expected.max(), 1e-100)):
            mean, mean_square = moments.second[k, k], moments.squared_products[k, k] / count
            ratios = mean / expected[k], mean_square / expected[k] / expected[k]
            p_values.append(square_p_value(count, *ratios, kurtosis_bound(subject)))
    return bonferroni(p_values) if p_values else None
