"""The symbolic side: a claim, its mutants and its weakened forms, all put to the same prover."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace

import sympy as sp

from sgdcheck.claims import Cited, Claim
from sgdcheck.evidence.points import exact_point, spelled
from sgdcheck.results import DerivationStep, Formula, Need, SymbolicEvidence
from sgdcheck.settings import Settings
from sgdcheck.verdicts import Symbolic
from sgdtheory import statements as says
from sgdtheory.contradictions import are_contradictory
from sgdtheory.hypotheses import Setting
from sgdtheory.latex import to_latex
from sgdtheory.mutants import Edit, mutants
from sgdtheory.notation import Named
from sgdtheory.proofs import Disproof, Goal, NoMethod, Open, Outcome, Proof, attempt
from sgdtheory.provers.automatic import by_any_method
from sgdtheory.region import Region
from sgdtheory.smt.haste import OutOfQuestions, hastily
from sgdtheory.text import to_text
from sgdtheory.witnesses import find_witness

_OUTCOMES = {Proof: Symbolic.PROOF, Disproof: Symbolic.DISPROOF, Open: Symbolic.OPEN}
_NEEDS = {Proof: Need.NOT_NEEDED, Disproof: Need.NEEDED, Open: Need.USED}

Necessity = tuple[Need | None, dict[str, str] | None]
"""Whether a hypothesis is needed, with the witness where there is one."""


def formula(content: sp.Basic | says.Statement) -> Formula:
    return Formula(latex=to_latex(content), text=to_text(content))


def definitions(contents: Iterable[sp.Basic | says.Statement | None]) -> dict[str, Formula]:
    """The definition of each named quantity in them, by its label."""
    found: set[Named] = set()
    for each in filter(lambda content: content is not None, contents):
        sides = (each.quantity, each.claimed) if isinstance(each, says.Statement) else (each,)
        found |= sp.Tuple(*sides).atoms(Named)
    # The most general member of a family comes last, and so is kept, whatever the order of the set.
    names = {name.label: name for name in sorted(found, key=_generality)}
    return {label: formula(says.Equal(name, name.definition)) for label, name in names.items()}


def _generality(name: Named) -> tuple[str, int, str]:
    return name.label, sum(index.is_Symbol for index in name.indices), sp.srepr(name)


def edits_of(claim: Claim) -> list[Edit]:
    """The author's slips, then the automatic mutants."""
    if claim.says is None:
        return []
    slips = [(name, claim.says.claiming(slip).claimed) for name, slip in claim.slips.items()]
    typed = [claimed for _, claimed in slips]
    return slips + [edit for edit in mutants(claim.says) if edit[1] not in typed]


def prove(claim: Claim) -> SymbolicEvidence:
    if are_contradictory(claim.given):
        return SymbolicEvidence(
            outcome=Symbolic.ERROR, reason="the hypotheses contradict each other"
        )
    outcome = Open("") if claim.says is None else _settle(claim, claim.goal)
    if isinstance(outcome, Open):
        if isinstance(claim.proof, Cited):
            return SymbolicEvidence(outcome=Symbolic.CITATION, reason=claim.proof.name)
        return SymbolicEvidence(outcome=Symbolic.OPEN, reason=outcome.reason)
    steps = [
        DerivationStep(
            text=step.text.replace(" == ", " = "),
            formula=None if step.formula is None else formula(step.formula),
        )
        for step in outcome.steps
    ]
    stated = definitions([claim.says, *claim.given])
    used = definitions(step.formula for step in outcome.steps)
    return SymbolicEvidence(
        outcome=_OUTCOMES[type(outcome)],
        definitions=[each for label, each in used.items() if label not in stated],
        steps=steps,
        witness=_witness(outcome),
    )


def prove_mutants(claim: Claim, caught: Sequence[int], settings: Settings) -> list[Symbolic | None]:
    """The prover's answer for each mutant. The numerics have ``caught`` those at these positions.

    The quick profile spares it all of those but one, which shows that the proof is not vacuous.
    """
    edits = [claimed for _, claimed in edits_of(claim)]
    grossest_first = sorted(caught, key=lambda n: edits[n] != -claim.goal.statement.claimed)
    spared = [] if settings.thorough else grossest_first[1:]
    return [
        None if n in spared else _prove_mutant(claim, claimed, n not in caught, settings)
        for n, claimed in enumerate(edits)
    ]


def _prove_mutant(claim: Claim, claimed: sp.Basic, may_hold: bool, settings: Settings) -> Symbolic:
    """A value that provably follows from the claimed one counts as proved."""
    goal = claim.goal
    try:
        with hastily(settings.questions):
            if may_hold and _is_plainly_weaker(goal, claimed):
                return Symbolic.PROOF
            outcome = _settle(claim, goal.saying(goal.statement.claiming(claimed)))
            follows = may_hold and isinstance(outcome, Open) and _follows_from_claim(goal, claimed)
    except OutOfQuestions:
        return Symbolic.OPEN
    except Exception:  # One mutant's crash is shown beside it, and spares the others.
        return Symbolic.ERROR
    return Symbolic.PROOF if follows else _OUTCOMES[type(outcome)]


def drop_hypotheses(claim: Claim, settings: Settings) -> list[Necessity]:
    """In the quick profile, a comparison gets only the search for a counterexample."""
    return [_without(claim, condition, settings) for condition in claim.given]


def _without(claim: Claim, dropped: sp.Basic, settings: Settings) -> Necessity:
    # Words tie the symbols to the model, so a proof that never reads them may still need them.
    if isinstance(dropped, Setting):
        return None, None
    goal = replace(claim.goal, given=tuple(each for each in claim.given if each != dropped))
    with_prover = settings.thorough or not isinstance(claim.says, says.Comparison)
    try:
        with hastily(settings.questions):
            outcome = _settle(claim, goal) if with_prover else _counterexample(claim, goal)
    except Exception:  # The same, for one hypothesis.
        outcome = None
    return (Need.UNSETTLED, None) if outcome is None else (_NEEDS[type(outcome)], _witness(outcome))


def _settle(claim: Claim, goal: Goal) -> Outcome:
    if isinstance(claim.proof, Cited):
        outcome: Outcome = Open("cited")
    else:
        outcome = attempt(claim.proof or by_any_method, goal)
    if not isinstance(outcome, Proof | Disproof | Open):
        raise TypeError(f"a prover returns Proof, Disproof or Open, not {outcome!r}")
    if isinstance(outcome, Open):
        return _counterexample(claim, goal) or outcome
    return outcome


def _counterexample(claim: Claim, goal: Goal) -> Disproof | None:
    return find_witness(goal, [exact_point(claim, point) for point in claim.at])


def _is_plainly_weaker(goal: Goal, claimed: sp.Basic) -> bool:
    """One brief question without the lemmas, which is far less work than a fresh proof."""
    link = _link(goal.statement, claimed)
    with suppress(NoMethod):
        if isinstance(link, says.AtMost | says.AtLeast) and not claimed.is_Matrix:
            return Region(goal.given).implies(link.as_condition())
    return False


def _follows_from_claim(goal: Goal, claimed: sp.Basic) -> bool:
    return isinstance(attempt(by_any_method, goal.saying(_link(goal.statement, claimed))), Proof)


def _link(statement: says.Statement, other: sp.Basic) -> says.Statement:
    """What carries the statement over from its claimed value to another."""
    if isinstance(statement, says.AtMost | says.Below):
        return says.AtMost(statement.claimed, other)
    if isinstance(statement, says.AtLeast | says.Above):
        return says.AtLeast(statement.claimed, other)
    if isinstance(statement, says.Rate):
        kind = says.Theta if isinstance(statement, says.Theta) else says.BigO
        return kind(statement.claimed, other, statement.index)
    return says.Equal(statement.claimed, other)


def _witness(outcome: Outcome) -> dict[str, str] | None:
    return spelled(outcome.witness) if isinstance(outcome, Disproof) and outcome.witness else None
