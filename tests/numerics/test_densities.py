"""The law of SGD on a grid, against Gaussian laws that are known exactly."""

from itertools import islice

import pytest
from scipy.special import ndtr

from sgdnumerics import HistoricalModel, NotMeasurable, StepSize, exact_moments
from sgdnumerics.densities import laws_on_the_line


def law_at(time, *arguments, **options):
    return next(islice(laws_on_the_line(*arguments, **options), time - 1, None))


@pytest.mark.parametrize("step", [StepSize("0.9", 1, 1), StepSize("0.8", "0.6")])
def test_a_linear_gradient_gives_the_exact_mean_square(step):
    laws = [law_at(200, lambda x: x, step, fineness=each) for each in (0.8, 1, 1.5)]
    coarse, plain, fine = (masses @ nodes**2 for nodes, masses in laws)
    (exact,) = exact_moments(HistoricalModel(1, 1, step=step), [200])
    assert fine == pytest.approx(exact.mse, rel=1e-9)
    assert abs(plain - exact.mse) <= abs(plain - coarse)


def test_paths_are_dropped_from_the_first_time_on():
    step = StepSize(1, 1)
    early, late = (law_at(2, lambda x: x, step, 1, first)[1].sum() for first in (2, 3))
    assert early == pytest.approx(2 * ndtr(1) - 1, abs=1e-4)
    assert late == pytest.approx(1)


def test_a_diverging_run_is_refused():
    with pytest.raises(NotMeasurable, match="too wide"):
        law_at(50, lambda x: -(x**3), StepSize(1, 1))
