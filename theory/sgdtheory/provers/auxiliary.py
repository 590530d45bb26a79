"""Small lemmas that are proved on the way to a goal, and need no claim of their own."""

from dataclasses import replace
from functools import lru_cache

from sgdtheory.proofs import Goal, Open, Outcome, Proof, Prover, Step, attempt

_outcome = lru_cache(maxsize=256)(attempt)


def after_showing(*lemmas: tuple[Goal, Prover], finish: Prover) -> Prover:
    """Prove each lemma under its own hypotheses, then let ``finish`` use them like any other."""

    def prover(goal: Goal) -> Outcome:
        steps: list[Step] = []
        for lemma, method in lemmas:
            if not set(lemma.lemmas) <= set(goal.lemmas):
                return Open("a lemma on the way rests on something that the goal does not")
            shown = _outcome(method, lemma)
            if not isinstance(shown, Proof):
                return Open("a lemma on the way was not shown")
            # The lemmas often share their hypotheses, which are listed once.
            steps += [x for x in shown.steps if x not in steps or x.formula is None]
        outcome = finish(replace(goal, lemmas=(*(each for each, _ in lemmas), *goal.lemmas)))
        return Proof((*steps, *outcome.steps)) if isinstance(outcome, Proof) else outcome

    return prover
