"""Universal hypotheses on sequences of vectors, taken at the indices that a statement reaches."""

import sympy as sp
from sympy.core.function import AppliedUndef

from sgdtheory.conditions import conjuncts
from sgdtheory.hypotheses import ForAll
from sgdtheory.linear.notation import Term
from sgdtheory.notation import unfold
from sgdtheory.proofs import Goal
from sgdtheory.region import Region
from sgdtheory.smt.instances import at_value
from sgdtheory.symbols import DIMENSION


def _terms(node: sp.Basic) -> set[sp.Basic]:
    return set(unfold(node).atoms(Term, AppliedUndef))


def _lemma_indices(goal: Goal) -> set[sp.Basic]:
    sides = (side for x in goal.lemmas for side in (x.statement.quantity, x.statement.claimed))
    return {name for term in _terms(sp.Tuple(*sides)) for name in term.free_symbols} - {DIMENSION}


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
    # A lemma's need of a rule is met now. A rule that names its index covers that index alone.
    met = {rule for rule in rules if not rule.free_symbols & _lemma_indices(goal)}
    lemmas = tuple(
        Goal(each.statement, tuple(x for x in Region(each.given).given if x not in met))
        for each in goal.lemmas
    )
    kept = (each for each in region.given if each not in met)
    return Goal(goal.statement, (*kept, *instances), lemmas)
