import runpy
from pathlib import Path

import pytest

from sgdcheck import Claim, Settings
from sgdcheck.evidence.numerical import measure
from sgdnumerics.estimates import Estimate
from sgdtheory import Equal, TendsTo, integers

BENCHMARK = runpy.run_path(str(Path(__file__).parents[2] / "benchmarks" / "error_bars.py"))
(T,) = integers("T")


@pytest.mark.parametrize(
    ("kind", "count"),
    [("average", 6), ("last_iterate", 6), ("fitted_powers", 120), ("exponent", 120)],
)
def test_the_bars_cover_known_limits_and_never_deny_one(kind, count):
    answered = [each for each in BENCHMARK["trials"](BENCHMARK[kind], count, seed=0) if each]
    assert len(answered) > count / 2
    assert sum(each.error_in_bars <= 1 for each in answered) >= 0.99 * len(answered)
    assert not any(each.denies_truth for each in answered)


@pytest.mark.parametrize(
    ("statement", "bars_off", "outcome"),
    [
        (TendsTo(1 + 1 / T, 1, T), 0.9, "agrees"),
        (TendsTo(1 + 1 / T, 1, T), 2, "inconclusive"),
        (TendsTo(1 + 1 / T, 1, T), 4, "disagrees"),
        (Equal(1, 1), 2, "disagrees"),
    ],
)
def test_a_limit_just_outside_its_bar_is_not_contradicted(statement, bars_off, outcome):
    claim = Claim("near", says=statement, measure=lambda: Estimate(1 + bars_off / 1000, 1e-3, ""))
    assert measure(claim, Settings(), with_mutants=False)[0].outcome == outcome
