import os
import signal

import numpy as np
import pytest
import sympy as sp

from sgdcheck.catalogue import Page, choose
from sgdcheck.claims import Cited, Claim, Role, Theorem
from sgdcheck.errors import BadInput
from sgdcheck.grids import grid
from sgdcheck.runner import run
from sgdcheck.settings import Settings
from sgdnumerics.estimates import Estimate, StatisticalTest
from sgdtheory.proofs import Open, Proof
from sgdtheory.statements import AtLeast, AtMost, BigO, Equal, TendsTo, Theta
from sgdtheory.symbols import integers, matrices, reals, sequences

x, y = reals("x y")
(n,) = integers("n")
SQUARE = {"says": AtLeast(x**2 + 1, 2 * x), "at": grid(x=[1, 3])}


def checked(*claims, select=(), **settings):
    page = Page(Theorem("page", "A page"), "A paper", claims=list(claims))
    return {each.id: each for each in run(choose([page], select), Settings(**settings)).claims}


def one(profile="quick", **declaration):
    return checked(Claim("claim", **declaration), profile=profile)["claim"]


def no_proof(goal):
    return Open("none offered")


def proves_anything(goal):
    return Proof(())


def reads(value, error, **more):
    return lambda: Estimate(value, error, "planted", **more)


def test_a_proved_claim_catches_its_mutants_on_both_sides():
    result = one("full", says=Equal((x + 1) ** 2, x**2 + 2 * x + 1))
    assert result.verdict == "proved"
    assert result.mutants.caught == len(result.mutant_details) >= 5
    assert result.mutants.caught_symbolically == result.mutants.caught_numerically


def test_the_quick_profile_puts_one_of_the_caught_mutants_to_the_prover():
    result = one(says=Equal((x + 1) ** 2, x**2 + 2 * x + 1))
    assert result.mutants.caught == len(result.mutant_details)
    assert [each.symbolic for each in result.mutant_details if each.symbolic] == ["disproof"]


@pytest.mark.parametrize(
    ("profile", "idle"), [("quick", "no counterexample found"), ("full", "not needed")]
)
def test_each_hypothesis_is_dropped_in_turn(profile, idle):
    result = one(profile, says=AtLeast(x**3, x), given=[x >= 1, y > 0])
    assert [each.need for each in result.hypotheses] == ["needed", idle]
    witness = sp.Rational(result.hypotheses[0].witness["x"])
    assert witness**3 < witness


def test_the_numerics_catch_a_prover_that_proves_anything():
    assert one(says=Equal(x + 1, x), proof=proves_anything).verdict == "error"
    assert one(says=Equal(2 * x, x + x), proof=proves_anything).mutants.survived > 0


def test_the_prover_catches_a_measure_that_is_wrong():
    assert (
        one(says=Equal(sp.sqrt(4) * x, 2 * x), at=grid(x=[1]), measure=reads(3, 0)).verdict
        == "error"
    )


def test_contradictory_hypotheses_prove_nothing():
    assert one(says=Equal(x, 1), given=[x > 1, x < 0], proof=proves_anything).verdict == "error"


def test_a_grid_point_outside_the_hypotheses_is_an_error():
    result = one(says=AtLeast(x, 0), given=[x > 0], at=grid(x=[-1]))
    assert result.verdict == "error" and "breaks x > 0" in result.reason


@pytest.mark.parametrize(
    ("value", "error", "verdict"),
    [
        (2.0001, 1e-3, "supported"),
        (2.01, 1e-3, "contradicted"),
        (2.0, 0.5, "undecided"),
        (float("nan"), 0, "undecided"),
        (2.0, float("inf"), "undecided"),
        (float("inf"), 0, "contradicted"),
    ],
)
def test_an_error_bar_decides_between_supported_and_the_rest(value, error, verdict):
    (a,) = sequences("a")
    assert (
        one(says=TendsTo(a(n), 2, n), proof=no_proof, measure=reads(value, error)).verdict
        == verdict
    )


def test_a_near_miss_at_one_point_is_not_outweighed_by_agreement_at_another():
    (a,) = sequences("a")
    result = one(
        says=TendsTo(a(n), x, n),
        proof=no_proof,
        at=grid(x=[1, 2]),
        measure=lambda x: Estimate({1: 1, 2: 2.002}[x], 1e-3, "planted"),
    )
    assert [each.outcome for each in result.numerical.readings] == ["agrees", "inconclusive"]
    assert result.verdict == "undecided"


def test_a_failed_statistical_test_overrules_agreement():
    (a,) = sequences("a")
    measure = reads(2, 0, tests=(StatisticalTest("the simulation", 1e-12, "z = 7"),))
    assert one(says=TendsTo(a(n), 2, n), proof=no_proof, measure=measure).verdict == "contradicted"


def test_the_matrix_order_is_not_entrywise():
    H, S = matrices("H S")
    at = grid(S=[[[2, 2], [2, 2]]])
    result = one(says=AtMost(H, S), proof=no_proof, at=at, measure=reads(np.eye(2), 0))
    assert result.numerical.outcome == "disagrees"


@pytest.mark.parametrize(
    ("statement", "outcome"),
    [
        (BigO(3 / n + 1 / n**2, 1 / n, n), "agrees"),
        (BigO(sp.log(n) / n, 1 / n, n), "inconclusive"),
        (BigO(1 / sp.sqrt(n), 1 / n, n), "disagrees"),
        (Theta(1 / n**2, 1 / n, n), "disagrees"),
    ],
)
def test_a_rate_is_not_supported_when_a_logarithm_is_missing(statement, outcome):
    assert one(says=statement, proof=no_proof).numerical.outcome == outcome


def test_a_proof_is_only_as_strong_as_its_lemmas_even_if_they_are_not_selected():
    weak = Claim("weak", proof=no_proof, **SQUARE)
    on_weak = Claim("top.weak", rests_on=[weak], **SQUARE)
    on_cited = Claim("top.cited", rests_on=[Cited("A theorem", "A book")], **SQUARE)
    found = checked(weak, on_weak, on_cited, select=["top"])
    assert {name: each.verdict for name, each in found.items()} == {
        "top.weak": "supported",
        "top.cited": "proved",
    }


def test_a_control_is_expected_to_fail():
    assert one(says=AtLeast(x**2, x), role=Role.CONTROL).as_expected
    assert not one(role=Role.CONTROL, **SQUARE).as_expected


def hangs(goal):
    signal.pause()


def raises(goal):
    raise KeyError("planted")


def dies(goal):
    os.kill(os.getpid(), signal.SIGKILL)


def exhausts_memory(goal):
    return bytearray(2**33)


def test_a_faulty_prover_costs_its_own_claim_alone():
    (a,) = sequences("a")
    faulty = [
        Claim(prover.__name__, says=TendsTo(a(n), 0, n), proof=prover, role=Role.CONTROL)
        for prover in (hangs, raises, dies, exhausts_memory)
    ]
    found = checked(*faulty, Claim("sound", **SQUARE), timeout=5)
    assert {name: each.verdict for name, each in found.items()} == {
        "hangs": "undecided",
        "raises": "error",
        "dies": "error",
        "exhausts_memory": "error",
        "sound": "proved",
    }
    assert "planted" in found["raises"].reason and "MemoryError" in found["exhausts_memory"].reason


def test_a_mutant_that_kills_its_worker_spares_the_proof():
    def dies_on_mutants(goal):
        return Proof(()) if goal.statement == SQUARE["says"] else dies(goal)

    result = one(proof=dies_on_mutants, **SQUARE)
    assert result.verdict == "proved" and result.mutants.caught_numerically


def test_streams_depend_on_the_seed_and_not_on_the_selection_or_the_workers():
    (a,) = sequences("a")

    def noisy(seed):
        return Estimate(np.random.default_rng(seed).random(), 1, "a draw")

    claims = [Claim(name, says=TendsTo(a(n), 0, n), proof=no_proof, measure=noisy) for name in "pq"]

    def draw(name, **options):
        return checked(*claims, **options)[name].numerical.readings[0].measured

    assert draw("q", jobs=2) == draw("q", jobs=1, select=["q"])
    assert len({draw("p"), draw("q"), draw("q", seed=1)}) == 3


def test_two_claims_cannot_share_an_id():
    with pytest.raises(BadInput, match="two claims have the id"):
        checked(Claim("same", **SQUARE), Claim("same", **SQUARE))
