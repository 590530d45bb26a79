"""What the report says about the results as a whole, worked out before any markup."""

from collections import Counter, defaultdict
from collections.abc import Container
from dataclasses import dataclass
from functools import cached_property

from sgdcheck.results import ClaimResult, Fate, Mutant, Need, Results, TheoremResult
from sgdcheck.verdicts import weakest


@dataclass(frozen=True)
class Chapter:
    """A theorem with its claims."""

    theorem: TheoremResult
    claims: list[ClaimResult]
    trusting: Container[str]
    """The ids of the claims that cite a theorem, themselves or through their lemmas."""

    def with_role(self, role: str) -> list[ClaimResult]:
        return [claim for claim in self.claims if claim.role == role]

    @property
    def verdict(self) -> str:
        """That of its weakest step, if all its steps were checked."""
        steps = self.with_role("step")
        if not (steps and self.theorem.whole):
            return "no steps" if self.theorem.whole else "checked only in part"
        verdict = weakest(step.verdict for step in steps)
        trusts = verdict.is_established and any(step.id in self.trusting for step in steps)
        return "proved, given the theorems that it cites" if trusts else verdict


@dataclass(frozen=True)
class Outline:
    results: Results

    @cached_property
    def chapters(self) -> list[Chapter]:
        claims = self.results.claims
        trusting = {claim.id for claim in claims if claim.cites}
        while more := {each.id for each in claims if trusting & each.rests_on.keys()} - trusting:
            trusting |= more
        return [
            Chapter(theorem, [claim for claim in claims if claim.theorem == theorem.id], trusting)
            for theorem in self.results.theorems
        ]

    @cached_property
    def by_id(self) -> dict[str, ClaimResult]:
        return {claim.id: claim for claim in self.results.claims}

    @property
    def steps(self) -> list[ClaimResult]:
        return [claim for claim in self.results.claims if claim.role == "step"]

    @property
    def unexpected(self) -> list[ClaimResult]:
        return [claim for claim in self.results.claims if not claim.as_expected]

    def findings(self, role: str) -> list[ClaimResult]:
        claims = self.results.claims
        return [each for each in claims if each.role == role and each.finding and each.as_expected]

    @property
    def citations(self) -> dict[tuple[str, str], list[ClaimResult]]:
        """The claims that cite each theorem, by its name and reference."""
        users = defaultdict(list)
        for claim in self.results.claims:
            for citation in claim.cites:
                users[citation.name, citation.reference].append(claim)
        return dict(users)

    @property
    def reconstructed(self) -> list[ClaimResult]:
        return [s for s in self.steps if s.source and s.source.standing.startswith("reconstructed")]

    @property
    def mutant_totals(self) -> Counter[str]:
        totals: Counter[str] = Counter()
        for claim in self.results.claims:
            totals.update(claim.mutants.model_dump())
        return totals

    @property
    def caught_and_put_to_provers(self) -> int:
        mutants = (each for claim in self.results.claims for each in claim.mutant_details)
        return sum(each.fate is Fate.CAUGHT and each.symbolic is not None for each in mutants)

    @property
    def uncaught(self) -> list[tuple[ClaimResult, Mutant]]:
        """The mutants that survived or stayed open."""
        pairs = ((claim, each) for claim in self.results.claims for each in claim.mutant_details)
        return [pair for pair in pairs if pair[1].fate in (Fate.SURVIVED, Fate.OPEN)]

    @property
    def needs(self) -> dict[Need, int]:
        counts = Counter(each.need for claim in self.results.claims for each in claim.hypotheses)
        return {need: counts[need] for need in Need}
