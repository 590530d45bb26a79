"""The nonlinear runs behind the limit laws, against what is known of them."""

from fractions import Fraction

import pytest

from sgdcheck.papers.score import nonlinear_measures
from sgdcheck.papers.score.localisation import SLOW_RUN


def test_the_scaled_average_drifts_to_minus_a_quarter_at_alpha_one_half():
    at = {**SLOW_RUN, "alpha": Fraction(1, 2), "c": 1}
    bias = nonlinear_measures.scaled_bias(seed=1, effort=1, **at)
    assert bias.error < 0.05
    assert bias.value == pytest.approx(-0.25, abs=bias.error)


def test_paths_do_leave_a_ball_that_is_too_small():
    wide, narrow = (
        nonlinear_measures.exit_frequency(seed=1, effort=0.25, **{**SLOW_RUN, "epsilon": radius})
        for radius in (2, Fraction(1, 10))
    )
    assert wide.value <= wide.error
    assert narrow.value > 0.99
