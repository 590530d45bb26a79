"""Turns the evidence for a claim into its result: the verdict, its reason, the mutants' fates."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from sgdcheck import results
from sgdcheck.claims import Claim, Role
from sgdcheck.evidence.numerical import MutantReading
from sgdcheck.evidence.symbolic import Necessity, definitions, edits_of, formula
from sgdcheck.results import Fate
from sgdcheck.verdicts import Numerical, Symbolic, Verdict, decide
from sgdtheory.hypotheses import Setting
from sgdtheory.text import to_text


@dataclass
class Evidence:
    """What the workers returned. A list stays empty if its worker failed."""

    symbolic: results.SymbolicEvidence
    numerical: results.NumericalEvidence
    mutant_readings: Sequence[MutantReading] = ()
    mutant_proofs: Sequence[Symbolic | None] = ()
    needs: Sequence[Necessity] = ()
    seconds: float = 0


def summarise(
    claim: Claim, evidence: Evidence, lemmas: Mapping[str, Verdict], theorem: str, replay: str
) -> results.ClaimResult:
    verdict = decide(evidence.symbolic.outcome, evidence.numerical.outcome, lemmas.values())
    challenged = verdict in (Verdict.PROVED, Verdict.SUPPORTED) and claim.role is not Role.CONTROL
    mutants = _mutants(claim, evidence) if challenged else []
    resolutions = [
        reading.resolution
        for reading in evidence.numerical.readings
        if reading.outcome is Numerical.AGREES and reading.resolution is not None
    ]
    source = claim.source
    return results.ClaimResult(
        id=claim.id,
        title=claim.title,
        verdict=verdict,
        as_expected=verdict.denies if claim.role is Role.CONTROL else verdict.passes,
        reason=_reason(verdict, evidence, lemmas),
        resolution=min(resolutions, default=None) if verdict.passes else None,
        mutants=_counts(mutants),
        theorem=theorem,
        role=claim.role.value,
        source=results.Origin(standing=source.standing, **vars(source)) if source else None,
        finding=claim.finding,
        statement=formula(claim.says) if claim.says else None,
        definitions=list(definitions([claim.says, *claim.given]).values()),
        hypotheses=_hypotheses(claim, evidence.needs if verdict is Verdict.PROVED else ()),
        rests_on=dict(lemmas),
        cites=[
            results.Citation(
                name=each.name,
                reference=each.reference,
                statement=formula(each.says) if each.says else None,
            )
            for each in claim.citations
        ],
        symbolic=evidence.symbolic,
        numerical=evidence.numerical,
        mutant_details=mutants,
        replay=replay,
        seconds=evidence.seconds,
    )


def _reason(verdict: Verdict, evidence: Evidence, lemmas: Mapping[str, Verdict]) -> str:
    symbolic, numerical = evidence.symbolic, evidence.numerical
    if verdict is Verdict.ERROR:
        crashes = [side.reason for side in (symbolic, numerical) if side.outcome == "error"]
        return "; ".join(crashes) or "the prover and the measurement are in conflict"
    if verdict is Verdict.REFUTED:
        at = ", ".join(f"{name} = {value}" for name, value in (symbolic.witness or {}).items())
        return f"false at {at}" if at else "its negation is proved"
    if verdict is Verdict.CONTRADICTED:
        return numerical.reason or "the measurement differs by more than its error bar"
    if verdict in (Verdict.PROVED, Verdict.CITED):
        return symbolic.reason
    weak = [f"{name} is {each}" for name, each in lemmas.items() if not each.is_established]
    lack = symbolic.reason if symbolic.outcome is Symbolic.OPEN else ", ".join(weak)
    unmeasured = f"; no measurement: {numerical.reason}" if numerical.reason else ""
    return f"no proof: {lack}{unmeasured}"


def _hypotheses(claim: Claim, needs: Sequence[Necessity]) -> list[results.Hypothesis]:
    found = needs or [(None, None)] * len(claim.given)
    return [
        results.Hypothesis(
            formula=formula(condition),
            in_words=isinstance(condition, Setting),
            need=need,
            witness=witness,
        )
        for condition, (need, witness) in zip(claim.given, found, strict=True)
    ]


def _mutants(claim: Claim, evidence: Evidence) -> list[results.Mutant]:
    edits = edits_of(claim)
    proofs = evidence.mutant_proofs or [Symbolic.OPEN] * len(edits)
    readings = evidence.mutant_readings or [MutantReading()] * len(edits)
    return [
        results.Mutant(
            edit=edit,
            claimed=to_text(claimed),
            fate=_fate(proof, reading),
            symbolic=proof,
            numerical=reading.outcome,
        )
        for (edit, claimed), proof, reading in zip(edits, proofs, readings, strict=True)
    ]


def _fate(symbolic: Symbolic | None, reading: MutantReading) -> Fate:
    disagrees = reading.outcome is Numerical.DISAGREES
    if symbolic is Symbolic.PROOF:
        return Fate.SURVIVED if disagrees or reading.known_false else Fate.STILL_TRUE
    if symbolic is Symbolic.DISPROOF or disagrees:
        return Fate.CAUGHT
    return (
        Fate.SURVIVED if reading.known_false and reading.outcome is Numerical.AGREES else Fate.OPEN
    )


def _counts(mutants: Sequence[results.Mutant]) -> results.MutantCounts:
    caught = [mutant for mutant in mutants if mutant.fate is Fate.CAUGHT]
    return results.MutantCounts(
        **Counter(mutant.fate.value for mutant in mutants),
        caught_symbolically=sum(each.symbolic is Symbolic.DISPROOF for each in caught),
        caught_numerically=sum(each.numerical is Numerical.DISAGREES for each in caught),
    )
