from itertools import product

import pytest

from sgdcheck.verdicts import Numerical, Symbolic, Verdict, decide, exit_status, weakest


@pytest.mark.parametrize(
    ("symbolic", "numerical", "lemmas", "verdict"),
    [
        ("proof", "agrees", [], "proved"),
        ("proof", "inconclusive", ["proved", "cited"], "proved"),
        ("proof", "disagrees", [], "error"),
        ("proof", "agrees", ["supported"], "supported"),
        ("proof", "inconclusive", ["undecided"], "undecided"),
        ("proof", "disagrees", ["refuted"], "contradicted"),
        ("disproof", "agrees", [], "refuted"),
        ("disproof", "agrees", ["supported"], "undecided"),
        ("citation", "inconclusive", ["proved"], "cited"),
        ("citation", "inconclusive", ["undecided"], "undecided"),
        ("citation", "disagrees", [], "contradicted"),
        ("open", "agrees", [], "supported"),
        ("open", "inconclusive", [], "undecided"),
        ("open", "disagrees", [], "contradicted"),
        ("error", "agrees", [], "error"),
        ("proof", "error", [], "error"),
    ],
)
def test_the_rule(symbolic, numerical, lemmas, verdict):
    assert decide(Symbolic(symbolic), Numerical(numerical), map(Verdict, lemmas)) == verdict


def test_nothing_passes_against_the_numerics_or_is_proved_on_a_weak_lemma():
    for symbolic, numerical, lemma in product(Symbolic, Numerical, Verdict):
        verdict = decide(symbolic, numerical, [lemma])
        assert not (verdict.passes and numerical is Numerical.DISAGREES)
        if verdict is Verdict.PROVED:
            assert symbolic is Symbolic.PROOF and lemma in ("proved", "cited")


def test_a_whole_is_as_weak_as_its_weakest_part():
    assert weakest([Verdict.PROVED, Verdict.SUPPORTED, Verdict.CITED]) == "supported"


def test_exit_status():
    assert exit_status([]) == 0
    assert exit_status([Verdict.UNDECIDED]) == 3
    assert exit_status([Verdict.UNDECIDED, Verdict.REFUTED]) == 1
