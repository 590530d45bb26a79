"""The seven verdicts, and the one rule that computes them from the two sides' outcomes."""

from collections.abc import Iterable
from enum import StrEnum


class Verdict(StrEnum):
    """In order, from the strongest pass to the plainest failure."""

    PROVED = "proved"
    CITED = "cited"
    SUPPORTED = "supported"
    UNDECIDED = "undecided"
    CONTRADICTED = "contradicted"
    REFUTED = "refuted"
    ERROR = "error"

    @property
    def passes(self) -> bool:
        return self in (Verdict.PROVED, Verdict.SUPPORTED, Verdict.CITED)

    @property
    def is_established(self) -> bool:
        """Whether a proof may rest on it."""
        return self in (Verdict.PROVED, Verdict.CITED)

    @property
    def denies(self) -> bool:
        return self in (Verdict.REFUTED, Verdict.CONTRADICTED)


class Symbolic(StrEnum):
    """What the provers found."""

    PROOF = "proof"
    DISPROOF = "disproof"
    CITATION = "citation"
    OPEN = "open"
    ERROR = "error"


class Numerical(StrEnum):
    """What the measurements found."""

    AGREES = "agrees"
    DISAGREES = "disagrees"
    INCONCLUSIVE = "inconclusive"
    ERROR = "error"


def decide(symbolic: Symbolic, numerical: Numerical, lemmas: Iterable[Verdict] = ()) -> Verdict:
    """Sum up a claim, given the verdicts of the claims that it rests on."""
    if symbolic is Symbolic.ERROR or numerical is Numerical.ERROR:
        return Verdict.ERROR
    if all(lemma.is_established for lemma in lemmas):
        if symbolic is Symbolic.DISPROOF:
            return Verdict.REFUTED
        if symbolic is not Symbolic.OPEN:
            if numerical is Numerical.DISAGREES:
                return Verdict.ERROR if symbolic is Symbolic.PROOF else Verdict.CONTRADICTED
            return Verdict.PROVED if symbolic is Symbolic.PROOF else Verdict.CITED
    if numerical is Numerical.DISAGREES:
        return Verdict.CONTRADICTED
    if numerical is Numerical.AGREES and symbolic is not Symbolic.DISPROOF:
        return Verdict.SUPPORTED
    return Verdict.UNDECIDED


def weakest(verdicts: Iterable[Verdict]) -> Verdict:
    """The verdict of a whole, from those of its parts."""
    return max(verdicts, key=list(Verdict).index, default=Verdict.UNDECIDED)


def exit_status(unexpected: Iterable[Verdict]) -> int:
    """0 if no verdict was unexpected, 3 if all of those are undecided, and 1 otherwise."""
    kinds = set(unexpected)
    return 0 if not kinds else 3 if kinds == {Verdict.UNDECIDED} else 1
