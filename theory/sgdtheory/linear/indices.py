"""Universal hypotheses on sequences of vectors, taken at the indices that a statement reaches."""

import sympy as sp
from sympy.core.function import AppliedUndef

from sgdtheory.conditions import conjuncts
from sgdtheory.hypotheses import ForAll
from sgdtheory.linear.notation import Term
from sgdtheory.notation import unfold
from sgdtheory.proofs import Goal
from sgdtheory.region import Region, usable_lemmas
from sgdtheory.smt.instances import at_value


def _terms(node: sp.Basic) -> set[sp.Basic]:
    return set(unfold(node).atoms(Term, AppliedUndef))


def at_own_indices(goal: Goal) -> Goal:
    """The goal with each rule on vectors replaced by its instances, which is a stronger goal.

    An equation for a term that is reached brings in the terms of its other side.
    """
    region = Region(goal.given)
    reached = _terms(sp.Tuple(goal.statement.quantity, goal.statement.claimed))
    rules = [each for each in region.given if isinstance(each, ForAll) and each.has(Term)]
    sums = sp.Tuple(goal.statement.quantity, goal.statement.claimed).atoms(sp.Basic)
    if not rules or any(hasattr(node, "limits") for node in sums):
        return goal
    indices = {index for term in reached for index in getattr(term, "indices", term.args)}
    candidates = [
        instance
        for variable, scope, body in (rule.args for rule in rules)
        for index in sorted(indices, key=str)
        if index.is_integer and region.implies(at_value(scope, variable, index))
        for instance in conjuncts([at_value(body, variable, index)])
    ]
    for _ in candidates:
        defining = (each for each in candidates if isinstance(each, sp.Eq) and each.lhs in reached)
        reached = reached.union(*map(_terms, defining))
    instances = [each for each in candidates if _terms(each) <= reached]
    # A lemma that needs one of the rules is admitted now, while they are still there.
    usable = usable_lemmas(goal)
    lemmas = tuple(
        Goal(each.statement) if each.statement in usable and set(each.given) & set(rules) else each
        for each in goal.lemmas
    )
    kept = (each for each in region.given if each not in rules)
    return Goal(goal.statement, (*kept, *instances), lemmas)
