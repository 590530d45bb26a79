"""What the workers of a check do. Each parses the text anew, since unpickling would evaluate it."""

from collections.abc import Sequence
from typing import TypeAlias

from sgdcheck.errors import BadInput
from sgdcheck.typed.findings import Finding, disproved, in_words
from sgdcheck.typed.survey import Survey, survey
from sgdcheck.verdicts import Numerical, Symbolic
from sgdtheory.parsing import TypedClaim, parse_claim
from sgdtheory.parsing.existence import cancelled_parts_exist, undefined_point
from sgdtheory.proofs import Disproof, Outcome, Proof
from sgdtheory.provers.automatic import by_any_method
from sgdtheory.provers.extremes import extremes
from sgdtheory.region import Region
from sgdtheory.statements import Equal
from sgdtheory.symbols import Point
from sgdtheory.text import to_text
from sgdtheory.witnesses import find_witness
from sgdtheory.witnesses.mending import repairs

Reading: TypeAlias = tuple[str, tuple[str, ...]]

FIRST_EFFORT = 8
IDENTITY_EFFORT = 40
DEEP_EFFORT = 120


def understand(text: str, assume: Sequence[str]) -> Reading:
    try:
        claim = parse_claim(text, assume)
    except ValueError as problem:
        raise BadInput(str(problem)) from None
    if Region(claim.goal.given).is_empty():
        raise BadInput(f"the assumptions are contradictory: no point meets {' and '.join(assume)}")
    kinds = (f"{symbol} {'integer' if symbol.is_integer else 'real'}" for symbol in claim.symbols)
    return claim.text, (*kinds, *claim.assumptions)


def hunt(text: str, assume: Sequence[str], effort: int = FIRST_EFFORT) -> Finding | None:
    claim = parse_claim(text, assume)
    if disproof := undefined_point(claim):
        return disproved(claim, disproof, disproof.steps[0].text.removesuffix("."), ())
    disproof = find_witness(claim.goal, effort=effort)
    return None if disproof is None else in_words(claim, disproof)


def prove(text: str, assume: Sequence[str]) -> Finding:
    claim = parse_claim(text, assume)
    return in_words(claim, _settle(claim))


def measure(text: str, assume: Sequence[str]) -> Finding | Survey:
    """A thorough hunt, the expansions at the ends of the ranges, and then the numerics."""
    claim = parse_claim(text, assume)
    is_identity = isinstance(claim.goal.statement, Equal)
    if refutation := hunt(text, assume, IDENTITY_EFFORT if is_identity else DEEP_EFFORT):
        return refutation
    ends = []
    for end in () if is_identity else extremes(claim.goal):
        if end.holds is False:
            step = f"The asymptotic expansions of the two sides show that it fails {end}."
            return Finding(Symbolic.DISPROOF, f" {end}", (step,))
        ends.append(end)
    found = survey(claim.goal, ends)
    if found.numerical is Numerical.AGREES:
        existence = cancelled_parts_exist(claim, by_any_method)
        if not isinstance(existence, Proof):
            return Survey(Numerical.INCONCLUSIVE, "a part that cancels may have no value")
    return found


def mend(text: str, assume: Sequence[str], witness: Point) -> str | None:
    """An assumption that excludes the witness, and under which the claim is proved."""
    for repair in repairs(parse_claim(text, assume), witness):
        try:
            claim = parse_claim(text, [*assume, to_text(repair)])
        except ValueError:
            continue
        sound = not undefined_point(claim) and not find_witness(claim.goal)
        if sound and isinstance(_settle(claim), Proof):
            return to_text(repair)
    return None


def _settle(claim: TypedClaim) -> Outcome:
    outcome = by_any_method(claim.goal)
    if isinstance(outcome, Disproof):
        return outcome
    existence = cancelled_parts_exist(claim, by_any_method)
    if isinstance(existence, Proof) and isinstance(outcome, Proof):
        return Proof((*existence.steps, *outcome.steps))
    return outcome if isinstance(existence, Proof) else existence
