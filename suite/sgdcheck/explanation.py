"""Results as plain text, for the terminal and for a failing test."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from sgdcheck.results import ClaimResult, Fate, Reading
from sgdcheck.verdicts import Verdict


def tally(claims: Sequence[ClaimResult]) -> str:
    """Such as "3 proved, 1 cited"."""
    counts = Counter(claim.verdict for claim in claims)
    return ", ".join(f"{counts[verdict]} {verdict}" for verdict in Verdict if counts[verdict])


def assignments(point: Mapping[str, str]) -> str:
    return ", ".join(f"{name} = {value}" for name, value in point.items())


def resolution_text(resolution: float | None) -> str:
    return "" if resolution is None else f"{resolution:.0e}" if resolution < 1 else "over 1"


def mutant_summary(claim: ClaimResult) -> str:
    counts = ((getattr(claim.mutants, fate), fate.replace("_", " ")) for fate in Fate)
    return ", ".join(f"{count} {fate}" for count, fate in counts if count)


def explanation(claim: ClaimResult) -> str:
    return "\n".join(_lines(claim))


def _lines(claim: ClaimResult) -> Iterator[str]:
    yield f"{claim.id}: {claim.verdict}" + (f" ({claim.reason})" if claim.reason else "")
    yield from filter(None, [claim.title, claim.as_expected and claim.finding])
    yield from _statement(claim)
    yield f"\nSymbolic side: {claim.symbolic.outcome} {claim.symbolic.reason}".rstrip()
    yield from (f"  where {each.text}" for each in claim.symbolic.definitions)
    for number, step in enumerate(claim.symbolic.steps, start=1):
        yield f"  {number}. {step.text}" + (f"\n       {step.formula.text}" if step.formula else "")
    yield f"\nNumerical side: {claim.numerical.outcome} {claim.numerical.reason}".rstrip()
    for reading in claim.numerical.readings:
        yield from _reading(reading)
    if claim.mutant_details:
        yield f"\nMutants: {mutant_summary(claim)}"
    for mutant in claim.mutant_details:
        sides = f"symbolic: {mutant.symbolic or 'not tried'}, numerical: {mutant.numerical}"
        yield f"  {mutant.fate:10}  {mutant.edit} ({sides})"
    yield f"\nReplay: {claim.replay}"


def _statement(claim: ClaimResult) -> Iterator[str]:
    if claim.statement:
        yield f"\n  {claim.statement.text}"
    for definition in claim.definitions:
        yield f"  where {definition.text}"
    for each in claim.hypotheses:
        witness = f": false at {assignments(each.witness)}" if each.witness else ""
        yield f"  given {each.formula.text}" + (f"  [{each.need}{witness}]" if each.need else "")
    for lemma, verdict in claim.rests_on.items():
        yield f"  rests on {lemma} ({verdict})"
    for citation in claim.cites:
        yield f"  cites {citation.name} ({citation.reference})"
    if claim.source:
        yield f"  {claim.source.standing}: {claim.source.place}"


def _reading(reading: Reading) -> Iterator[str]:
    point = assignments(reading.at) or "no parameters"
    yield f"  {point}: {reading.outcome} {reading.note}".rstrip()
    if reading.measured:
        yield f"      claimed   {reading.claimed}"
        yield f"      measured  {reading.measured} ({reading.method})"
        extras = {"resolution": resolution_text(reading.resolution), "slack": reading.slack}
        shown = "".join(f", {name} {value}" for name, value in extras.items() if value)
        yield f"      tolerance {reading.error}{shown}"
    for test in reading.tests:
        yield f"      {test.subject}: p = {test.p_value:.2g} ({test.detail})"
