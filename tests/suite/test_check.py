import json
import time

import pytest

from sgdcheck.cli import main
from sgdcheck.errors import BadInput
from sgdcheck.typed import check, stages
from sgdcheck.typed.survey import survey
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


@pytest.mark.parametrize(
    ("claim", "assume", "cause"),
    [("2c > 0", [], "product"), ("c > 0", ["1 < c < 1/2"], "contradictory")],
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


def test_a_refutation_outlives_a_later_time_out(monkeypatch):
    monkeypatch.setattr(stages, "mend", hang)
    assert check("x**2 > 0").witness == {"x": "0"}


@pytest.mark.parametrize(
    ("claim", "assume", "numerical"),
    [
        ("Integral(log(1+x)/(1+x**2),(x,0,1)) == pi*log(2)/8", [], "agrees"),
        ("1+2*Sum(exp(-k**2/400),(k,1,oo)) == 20*sqrt(pi)", [], "inconclusive"),
        ("Limit(x*(1+sin(x)),x,oo) == oo", [], "inconclusive"),
        ("Abs(sin(n)) > 1/10**9", ["n positive integer"], "inconclusive"),
        ("Limit(n*(2**(1/n)-1),n,oo) == log(2)", [], "agrees"),
        ("Limit(n*(2**(1/n)-1),n,oo) == 7/10", [], "disagrees"),
        ("Limit(1/(1+n*(c-1)**2),n,oo) == 0", ["c > 0"], "disagrees"),
    ],
)
def test_numerics_agree_only_on_real_evidence(claim, assume, numerical):
    assert survey(parse_claim(claim, assume).goal).numerical == numerical
