"""The nonlinear runs behind the limit laws, against what is known of them."""

import pytest

from sgdcheck.evidence.agreement import WIDEST_EXPONENT_BAR
from sgdcheck.grids import point
from sgdcheck.papers.score import nonlinear_measures
from sgdcheck.papers.score.localisation import CRITICAL_RUN, SLOW_RUN


def test_the_scaled_average_drifts_to_minus_a_quarter_at_alpha_one_half():
    bias = nonlinear_measures.scaled_bias(**point(alpha="1/2", c=1, gamma=0))
    assert bias.error < 0.05
    assert bias.value == pytest.approx(-0.25, abs=bias.error)


def test_paths_do_leave_a_ball_that_is_too_small():
    wide, narrow = (
        nonlinear_measures.exit_probability(**{**CRITICAL_RUN, "epsilon": radius})
        for radius in (1, 0.1)
    )
    assert wide.value <= wide.error < 1e-3
    assert narrow.value > 0.5


@pytest.mark.parametrize("run", [CRITICAL_RUN, SLOW_RUN])
@pytest.mark.parametrize("name", ["square", "remainder"])
def test_the_localised_means_fall_like_the_steps_with_no_seed(run, name):
    found = nonlinear_measures.localised_exponent(name)(**run)
    assert abs(found.value + run["alpha"]) <= found.error < WIDEST_EXPONENT_BAR


@pytest.mark.parametrize(("name", "exponent"), [("remainders", -0.1), ("boundary", -0.2)])
def test_the_bar_of_a_simulated_slope_covers_its_limit(name, exponent):
    found = nonlinear_measures.simulated_exponent(name)(seed=1, effort=1, **SLOW_RUN)
    assert abs(found.value - exponent) <= found.error < 0.1
