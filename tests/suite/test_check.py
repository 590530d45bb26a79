import itertools
import json
import time

import pytest

from sgdcheck import check
from sgdcheck.cli import main
from sgdcheck.errors import BadInput
from sgdcheck.typed import checking, stages
from sgdcheck.typed.findings import Finding
from sgdcheck.typed.near_misses import is_deceptive
from sgdcheck.typed.survey import survey
from sgdcheck.verdicts import Symbolic
from sgdtheory.parsing import parse_claim

HARMONIC = "Sum(1/k,(k,1,n)) <= 2*sqrt(Sum(1/k,(k,1,n)))"


def hang(*_, **__):
    time.sleep(600)


def test_the_claim_is_printed_back_before_the_simplest_witness(capsys):
    assert main(["check", HARMONIC, "--assume", "n integer", "--assume", "n ≥ 1"]) == 1
    assert capsys.readouterr().out.splitlines()[:3] == [
        "claim: Sum(1/k, (k, 1, n)) <= 2*sqrt(Sum(1/k, (k, 1, n)))",
        "given: n integer, n >= 1",
        "refuted at n = 31: 4.0272 > 4.0136",
    ]


@pytest.mark.parametrize(
    ("claim", "status", "verdict", "witness"),
    [("lambda^2 >= 0", 0, "proved", None), ("S^2 > 0", 1, "refuted", {"S": "0"})],
)
def test_json_and_exit_status(capsys, claim, status, verdict, witness):
    assert main(["check", claim, "--json"]) == status
    answer = json.loads(capsys.readouterr().out)
    assert (answer["verdict"], answer["witness"]) == (verdict, witness)


def test_a_formula_may_begin_with_a_minus_sign():
    assert main(["check", "-q^2>=-1", "--assume", "-1<=q<1"]) == 0


def test_a_mend_is_stated_plainly():
    assert check("Limit(1/(1+n*(c-1)**2),n,oo) == 0", ["c > 0"]).mend == "c != 1"


@pytest.mark.parametrize(
    ("claim", "assume", "cause"),
    [
        ("2c > 0", [], "product"),
        ("9**9**9**9 > 0", [], "digits"),
        ("c > 0", ["1 < c < 1/2"], "contradictory"),
        ("n > 0", ["n integer", "0 < n < 1"], "contradictory"),
    ],
)
def test_bad_input_names_its_cause(claim, assume, cause):
    with pytest.raises(BadInput, match=cause):
        check(claim, assume)


@pytest.mark.parametrize(
    ("claim", "assume", "mend"),
    [
        ("x/x == 1", [], "x != 0"),
        ("sqrt(x)**2 == x", [], "x >= 0"),
        ("c**2 < c", ["0 < c <= 1"], "c < 1"),
        ("c**2 < c", ["c > 2"], None),
    ],
)
def test_a_failure_at_an_edge_comes_with_its_mend(claim, assume, mend):
    assert stages.mend(claim, assume, stages.hunt(claim, assume, 1).point) == mend


def test_a_time_out_is_undecided(monkeypatch, capsys):
    monkeypatch.setattr(stages, "measure", hang)
    monkeypatch.setattr(stages, "prove", hang)
    assert main(["check", "1 < 2", "--timeout", "1"]) == 3
    assert "undecided: no answer in 1 s" in capsys.readouterr().out


def test_numerics_outlive_a_prover_that_breaks_down(monkeypatch):
    monkeypatch.setattr(stages, "prove", lambda *_: 1 / 0)
    result = check("exp(x) >= 1 + x")
    assert result.verdict == "supported"
    assert "ZeroDivisionError" in result.steps[0]


def test_a_refutation_outlives_a_mend_that_never_ends(monkeypatch):
    monkeypatch.setattr(stages, "mend", lambda *_, **__: sum(itertools.count()))
    result = check("x**2 > 0")
    assert (result.witness, result.mend) == ({"x": "0"}, None)


def test_the_witness_does_not_depend_on_which_stage_ends_first(monkeypatch):
    def refutation(summary, delay):
        return lambda *_: time.sleep(delay) or Finding(Symbolic.DISPROOF, summary)

    monkeypatch.setattr(checking, "HEAD_START", 0)
    monkeypatch.setattr(stages, "prove", refutation(" by proof", 0.5))
    monkeypatch.setattr(stages, "measure", refutation(" by search", 0))
    assert check("1 < 2").summary == "refuted by proof"


@pytest.mark.parametrize(
    ("claim", "assume", "summary"),
    [
        ("cos(1/10^20) >= 1", [], "refuted: the left side is less, by 5e-41"),
        ("Limit((1+c/n)^n, n, inf) = 1", ["c = 2"], "refuted at c = 2: the limit is exp(2)"),
    ],
)
def test_a_refutation_says_by_how_much(claim, assume, summary):
    assert check(claim, assume).summary == summary


@pytest.mark.parametrize(
    ("claim", "assume", "numerical"),
    [
        ("Integral(log(1+x)/(1+x**2),(x,0,1)) == pi*log(2)/8", [], "agrees"),
        ("1+2*Sum(exp(-k**2/2500),(k,1,oo)) == 50*sqrt(pi)", [], "inconclusive"),
        ("1+2*Sum(exp(-k**2/c),(k,1,oo)) == sqrt(pi*c)", ["c > 40"], "disagrees"),
        ("Limit(x*(1+sin(x)),x,oo) == oo", [], "inconclusive"),
        ("Abs(sin(n)) > 1/10**9", ["n positive integer"], "inconclusive"),
        ("Limit(n*(2**(1/n)-1),n,oo) == log(2)", [], "agrees"),
        ("Limit(n*(2**(1/n)-1),n,oo) == 7/10", [], "disagrees"),
        ("Limit(1/(1+n*(c-1)**2),n,oo) == 0", ["c > 0"], "disagrees"),
    ],
)
def test_numerics_agree_only_on_real_evidence(claim, assume, numerical):
    assert survey(parse_claim(claim, assume).goal).numerical == numerical


@pytest.mark.parametrize(
    ("side", "deceptive"),
    [
        ("Integral(exp(-x**3)/(1+x),(x,0,oo))", False),
        ("Integral(exp(-x**3)/(1+x),(x,0,9))", True),
        ("Integral(exp(-(x-9)**2)/(1+x),(x,0,oo))", True),
        ("Integral(x**x,(x,0,1))*tanh(40)", True),
        ("Integral(x**x+exp(-49*pi),(x,0,1))", True),
        ("Sum(1/factorial(k)**2,(k,0,30))", True),
    ],
)
def test_a_faint_part_makes_agreement_deceptive(side, deceptive):
    assert is_deceptive(parse_claim(f"{side} == 1").goal, {}) == deceptive
