"""Claims on which a plausible step of reasoning, or a measurement, goes wrong."""

import pytest
import sympy as sp

from sgdcheck.typed import stages
from sgdcheck.typed.survey import survey
from sgdtheory import balls
from sgdtheory.parsing import parse_claim
from sgdtheory.proofs import NoMethod
from sgdtheory.provers.extremes import extremes
from sgdtheory.reduction.waves import sum_of_waves
from sgdtheory.region import Region
from sgdtheory.sums.kinks import cut_at_a_kink
from sgdtheory.sums.ranges import Range

NATURAL = ["n integer", "n >= 0"]
WHOLE = ["n integer", "n >= 1"]
LOG_LOG_SERIES = "Sum(1/(k*log(k)*log(log(k))**2), (k, 3, oo))"


@pytest.mark.parametrize(
    ("claim", "assume", "symbol"),
    [
        ("Integral(Limit(atan(t*m), m, oo), (x, 0, t)) > 0", [], "t"),
        ("Sum(Limit(atan((n-1)*t), t, oo), (k, 1, n)) + n > 0", NATURAL, "n"),
        ("Sum(Integral(x, (x, 1, n)), (k, 1, n)) + n > 0", NATURAL, "n"),
    ],
)
def test_cases_found_inside_a_range_leave_out_the_empty_range(claim, assume, symbol):
    assert stages.prove(claim, assume).witness == {symbol: "0"}
    assert stages.prove(claim.replace(">", ">="), assume).symbolic == "proof"


def test_an_integrand_that_is_defined_everywhere_need_not_be_integrable():
    claim = "Limit(Integral(exp(-x)/(x - 1 - sign(x-2)**2)**2, (x, 0, t))/t, t, oo) == 0"
    assert stages.prove(claim, []).symbolic != "proof"


@pytest.mark.parametrize(
    ("claim", "assume", "doubt"),
    [
        ("log(log(log(x))) < 10", ["x > 100"], "could cross as x tends to oo"),
        ("Derivative(acot(x - 7/3), x) == -1/(1 + (x - 7/3)**2)", [], "at x = 7/3"),
        ("gamma(2 + x**2)/(exp(x) + x - 5)**2 >= 0", [], "where x + exp(x) - 5 is 0"),
        ("zeta(2 + x**2)*(exp(x) + x - 5)**2 > 0", [], "where x + exp(x) - 5 is 0"),
        ("Max(0, 1/9 - Abs(exp(x) + x - 45)) == 0", [], "where x + exp(x) - 45 is 0"),
        ("Abs(m**3 + n**3 + k**3 - 33) > 0", ["m, n, k integers"], "33 is 0"),
        ("Abs(m**2 - 61*n**2 - 1) > 0", ["m, n positive integers"], "- 1 is 0"),
        ("Abs(m**2 - 61*n**2 - 1) >= Min(1, n**2)", ["m, n integers"], "number theory"),
    ],
)
def test_a_false_claim_that_holds_wherever_it_is_measured_is_not_supported(claim, assume, doubt):
    goal = parse_claim(claim, assume).goal
    found = survey(goal, list(extremes(goal)))
    assert found.numerical == "inconclusive"
    assert doubt in found.reason


@pytest.mark.parametrize(
    ("claim", "assume", "ends"),
    [
        ("log(x) > x**(1/1000)", ["x > 10"], {"oo": False, "10": True}),
        ("x**(1/1000) > -1/log(x)", ["0 < x < 1/10"], {"0": False, "1/10": True}),
        ("Sum(1/(k*log(k)), (k, 2, n)) < 8", ["n integer", "n >= 2"], {"oo": False}),
        ("log(log(x)) < 10", ["2 < x", "log(x) < 100"], {"2": True}),
    ],
)
def test_the_ends_of_a_range_are_judged_by_expansion(claim, assume, ends):
    assert {str(each.end): each.holds for each in extremes(parse_claim(claim, assume).goal)} == ends


def test_a_claim_that_fails_beyond_every_point_tried_is_refuted():
    found = stages.measure("log(x) > x**(1/1000)", ["x > 10"])
    assert (found.symbolic, found.summary) == ("disproof", " as x tends to oo")


@pytest.mark.parametrize(
    ("claim", "assume"),
    [
        ("Sum(q**(2*(n-k)), (k, 1, n)) <= 1/(1 - q**2)", [*WHOLE, "-1 < q < 1"]),
        ("(1 - b)*Sum(b**(n-k), (k, 1, n)) == 1 - b**n", [*WHOLE, "0 <= b < 1"]),
        ("Sum(Sum(Min(i, j), (j, 1, n)), (i, 1, n)) == n*(n + 1)*(2*n + 1)/6", WHOLE),
        ("Sum((1 + cos(pi*k/n))/2, (k, 0, n - 1)) == (n + 1)/2", WHOLE),
        ("Integral(x*ceiling(1 - 2*x), (x, -1/4, 1)) == 1/16", []),
        (f"{LOG_LOG_SERIES} < 39", []),
    ],
)
def test_geometric_weights_kinks_waves_steps_and_slow_tails_are_proved(claim, assume):
    assert stages.prove(claim, assume).symbolic == "proof"


@pytest.mark.parametrize(
    ("claim", "assume"),
    [
        ("Integral(Abs(sin(x))/x, (x, 1, oo)) < oo", []),
        ("Sum(Abs(cos(k))/k, (k, 1, oo)) < oo", []),
        (f"{LOG_LOG_SERIES} < 38", []),
        ("Integral(x*ceiling(1 - 2*x), (x, -1/4, 1)) == 0", []),
    ],
)
def test_false_claims_on_waves_steps_and_slow_tails_are_refuted(claim, assume):
    assert stages.prove(claim, assume).symbolic == "disproof"


@pytest.mark.parametrize(
    "term", ["k*Abs(k - m)", "Abs(m + 1 - k)", "Min(k, m)**2", "Max(m - k, 0)", "Max(2, k)"]
)
def test_a_sum_cut_at_its_kink_agrees_with_the_sum_written_out(term):
    goal = parse_claim(f"Sum({term}, (k, 1, n)) == m", ["m, n integers", "1 <= m <= n"]).goal
    total, (m, n) = goal.statement.quantity, sorted(goal.statement.free_symbols, key=str)
    halves = cut_at_a_kink(Range.of(total).fresh(), Region(goal.given))
    assert not halves.has(sp.Abs, sp.Min, sp.Max)
    for point in ({m: 1, n: 1}, {m: 3, n: 3}, {m: 2, n: 6}):
        assert balls.rational_value(halves, point) == balls.rational_value(total, point)


@pytest.mark.parametrize("term", ["sin(2*k + 1)", "cos(k/3)**2", "n + sin(k)*cos(2*k)"])
def test_a_sum_of_waves_agrees_with_the_sum_written_out(term):
    goal = parse_claim(f"Sum({term}, (k, 2, n)) == 0", WHOLE).goal
    total, (n,) = goal.statement.quantity, goal.statement.free_symbols
    gap = sum_of_waves(total, Region(goal.given)) - total
    assert all(abs(balls.enclose(gap, {n: last})) < 1e-30 for last in (1, 2, 7))


def test_waves_whose_step_may_be_a_whole_turn_have_no_closed_form():
    goal = parse_claim("Sum(cos(2*pi*k/n), (k, 1, n)) == 0", WHOLE).goal
    with pytest.raises(NoMethod):
        sum_of_waves(goal.statement.quantity, Region(goal.given))


def test_a_long_convolution_is_given_up_without_writing_out_its_power():
    goal = parse_claim("Sum((1/2)**(n-k)/k, (k, 1, n)) > 0", WHOLE).goal
    total, (n,) = goal.statement.quantity, goal.statement.free_symbols
    with pytest.raises(NoMethod, match="too large"):
        balls.enclose(total, {n: 10**12})
