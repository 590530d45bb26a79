"""Small lemmas and cases on the way to a goal, which need no claim of their own."""

from dataclasses import replace
from functools import lru_cache

import sympy as sp

from sgdtheory.proofs import Goal, Open, Outcome, Proof, Prover, Step, attempt
from sgdtheory.region import Region

_outcome = lru_cache(maxsize=256)(attempt)


def after_showing(*lemmas: tuple[Goal, Prover], finish: Prover) -> Prover:
    """Prove each lemma under its own hypotheses, then let ``finish`` use them like any other."""

    def prover(goal: Goal) -> Outcome:
        steps: list[Step] = []
        for lemma, method in lemmas:
            shown = _outcome(method, lemma)
            if not isinstance(shown, Proof):
                return Open("a lemma on the way was not shown")
            # The lemmas often share their hypotheses, which are listed once.
            steps += [x for x in shown.steps if x not in steps or x.formula is None]
        outcome = finish(replace(goal, lemmas=(*(each for each, _ in lemmas), *goal.lemmas)))
        return Proof((*steps, *outcome.steps)) if isinstance(outcome, Proof) else outcome

    return prover


def in_cases(*cases: sp.Basic, finish: Prover) -> Prover:
    """Put each case to ``finish``, without the lemmas whose hypotheses exclude that case."""

    def prover(goal: Goal) -> Outcome:
        if not Region(goal.given).implies(sp.Or(*cases)):
            return Open("the cases were not shown to cover the hypotheses")
        steps: list[Step] = []
        for case in cases:
            lemmas = (x for x in goal.lemmas if not Region((case, *x.given)).implies(sp.false))
            outcome = attempt(finish, replace(goal.assuming(case), lemmas=tuple(lemmas)))
            if not isinstance(outcome, Proof):
                return Open(f"the case {case} was not shown")
            steps += [Step("In the case", case), *outcome.steps]
        return Proof(tuple(steps))

    return prover
