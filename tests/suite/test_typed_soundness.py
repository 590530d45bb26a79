"""Claims whose truth is known: a published set, and seeded families built to be true or false."""

import json
from pathlib import Path
from random import Random

import pytest
import sympy as sp

from sgdcheck.typed import stages
from sgdcheck.typed.survey import survey
from sgdtheory.parsing import parse_claim
from sgdtheory.reduction.fractions import by_partial_fractions
from sgdtheory.region import Region

CASES = json.loads((Path(__file__).parents[1] / "data/typed_claims.json").read_text())["claims"]
WHOLE = ["n integer", "n >= 1"]
x = sp.Symbol("x")


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["id"])
def test_the_reference_claims_are_proved_or_refuted(case):
    found = stages.hunt(case["claim"], case["assume"], 1) or stages.prove(
        case["claim"], case["assume"]
    )
    assert found.symbolic == ("proof" if case["truth"] else "disproof")


CHUNG = "Limit(n**2*Sum(Product(1-c/j,(j,k+1,n))/k**3,(k,1,n)),n,oo)"
LOGISTIC = "Integral({}exp(-u**2/2)/(1+exp(-s*u)),(u,-oo,oo))"


@pytest.mark.parametrize(
    ("claim", "assume", "outcome"),
    [
        ("Limit(Integral(n**2*x*(1-x)**n,(x,0,1)),n,oo) == 1", [], "proof"),
        (f"{CHUNG} == 1/(c-2)", ["1 < c < 2"], "disproof"),
        (f"{LOGISTIC.format('')} == sqrt(pi/2)", [], "proof"),
        (f"{LOGISTIC.format('u*exp(u**2/2)*')} == 0", ["s == 0"], "disproof"),
        ("Sum(k**(-p),(k,n+1,oo)) <= n**(1-p)/(p-1)", [*WHOLE, "p > 1"], "proof"),
    ],
)
def test_claims_that_need_two_methods(claim, assume, outcome):
    assert stages.prove(claim, assume).symbolic == outcome


@pytest.mark.parametrize("term", ["1/(k*(n-k+1))", "1/(k**2*(n+k))", "1/((k-n-2)*(k+1))"])
def test_partial_fractions_agree_with_the_sum_written_out(term):
    goal = parse_claim(f"Sum({term},(k,1,n)) == 0", WHOLE).goal
    total, (n,) = goal.statement.quantity, goal.statement.free_symbols
    closed = by_partial_fractions(total, Region(goal.given))
    assert all(closed.subs(n, last) == total.subs(n, last).doit() for last in (1, 2, 7))


def fraction(rng):
    return sp.Rational(rng.randint(1, 9), rng.randint(1, 5))


def error(rng, truth):
    return "0" if truth else rng.choice(["1/7", "-1/10**9", "1/10**60"])


def fundamental_theorem(rng, truth):
    shapes = [x**3, sp.exp(-x), sp.atan(x), sp.log(1 + x), sp.sqrt(x), x * sp.sin(x), 1 / (2 + x)]
    primitive, end = fraction(rng) * rng.choice(shapes) + rng.choice(shapes), fraction(rng)
    value = primitive.subs(x, end) - primitive.subs(x, 0)
    return f"Integral({primitive.diff(x)}, (x, 0, {end})) == {value} + {error(rng, truth)}", []


def pole_in_the_range(rng, truth):
    end, order = fraction(rng), rng.choice([2, 3])
    value = f"(({end} - c)**{1 - order} - (-c)**{1 - order})/{1 - order}"
    least = end if truth else end * sp.Rational(999, 1000)
    return f"Integral((x-c)**-{order}, (x, 0, {end})) == {value}", [f"c > {least}", f"c != {end}"]


def telescoping(rng, truth):
    f = rng.choice(["{0}**3", "1/({0} + 2)", "log({0} + 1)", "{0}*2**{0}", "sqrt({0} + 1)"]).format
    late = "0" if truth else f"floor(n/{rng.choice([7, 500, 10**7])})"
    return f"Sum({f('k')} - {f('(k-1)')}, (k, 1, n)) == {f('n')} - {f('0')} + {late}", WHOLE


def series_with_an_edge(rng, truth):
    radius, sign = fraction(rng), ">" if truth else ">="
    claim = f"Sum((q/({radius}))**k, (k, 0, oo)) == {radius}/({radius} - q)"
    return claim, [f"q {sign} -{radius}", f"q < {radius}"]


def dominant_power(rng, truth):
    power, weight = fraction(rng), fraction(rng)
    rival = rng.choice(["n**a", "n**a*log(n)", "n**a*sin(n)", "Sum(k**(a-1), (k, 1, n))"])
    claim = f"Limit(({weight}*n**({power}) + {rival})/(n**({power}) + 1), n, oo) == {weight}"
    return claim, ["a > 0", f"a {'<' if truth else '<='} {power}"]


def touching_bound(rng, truth):
    gap = rng.choice(["({0})**2", "exp({0}) - 1 - ({0})", "cosh({0}) - 1", "Abs({0})"])
    inner = rng.choice([f"x**2 - {fraction(rng)}", f"x**3 + x - {fraction(rng)}", "log(x) - 1"])
    return f"{gap.format(inner)} {'>=' if truth else '>'} 0", ["x > 0"]


def cancelled_part(rng, truth):
    root = fraction(rng)
    part = rng.choice(["({0})/({0}) - 1", "0*log({0})", "1/({0}) - 1/({0})"]).format(f"c - {root}")
    place = rng.choice(["{}", "Sum({}, (k, 1, 3))", "Integral({}, (x, 0, 1))", "Limit({}, n, oo)"])
    return f"{place.format(part)} == 0", [f"c {'>' if truth else '>='} {root}"]


def late_failure(rng, truth):
    shift = rng.choice([3, 7, 12])
    bound = "EulerGamma" if truth else f"EulerGamma + 1/10**{shift}"
    return f"Sum(1/k, (k, 1, n)) - log(n) > {bound}", WHOLE


FAMILIES = [fundamental_theorem, pole_in_the_range, telescoping, series_with_an_edge]
FAMILIES += [dominant_power, touching_bound, cancelled_part, late_failure]


@pytest.mark.parametrize("truth", [True, False])
@pytest.mark.parametrize("family", FAMILIES)
def test_no_stage_is_unsound_and_most_claims_are_settled(family, truth, seeds=range(2)):
    right, wrong = ("proof", "disproof") if truth else ("disproof", "proof")
    outcomes = []
    for seed in seeds:
        claim, assume = family(Random(seed), truth)
        hunted, proved = stages.hunt(claim, assume, 1), stages.prove(claim, assume)
        found = [each.symbolic for each in (hunted, proved) if each]
        assert wrong not in found, (claim, assume)
        if right not in found:
            numerical = survey(parse_claim(claim, assume).goal).numerical
            assert numerical != ("disagrees" if truth else "agrees"), (claim, assume)
        outcomes += found
    assert right in outcomes
