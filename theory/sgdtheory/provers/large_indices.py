"""What the hypotheses of a limit or a rate give once its index is large."""

from dataclasses import replace

import sympy as sp
from sympy.core.function import AppliedUndef

from sgdtheory.conditions import conjuncts, relation
from sgdtheory.hypotheses import Holds
from sgdtheory.linear.notation import Term
from sgdtheory.notation import substitute
from sgdtheory.proofs import Goal
from sgdtheory.rates.knowledge import holds_in_the_end
from sgdtheory.statements import Asymptotic


def with_limits_as_lemmas(goal: Goal) -> Goal:
    """The same goal, where the limits and rates among its hypotheses can be used like lemmas."""
    assumed = tuple(Goal(each.statement) for each in goal.given if isinstance(each, Holds))
    return replace(goal, lemmas=(*goal.lemmas, *assumed))


def far_out(goal: Goal) -> Goal:
    """A limit may take its index to be past the first terms, and not to stay below a bound.

    A hypothesis on a term of a sequence describes that sequence, at every large index.
    """
    if not isinstance(goal.statement, Asymptotic):
        return goal
    index = goal.statement.index
    lasting = tuple(
        each
        for each in conjuncts(goal.given)
        if index not in each.free_symbols
        or _has_term_at(index, each)
        or holds_in_the_end(each, index, goal.given)
    )
    return with_limits_as_lemmas(replace(goal, given=lasting)).assuming(relation(index, ">=", 2))


def _has_term_at(index: sp.Symbol, node: sp.Basic) -> bool:
    """A variable of summation that has the index's name is not the index."""
    apart = substitute(node, {index: (free := sp.Dummy(**index.assumptions0))})
    return any(term.has(free) for term in apart.atoms(Term, AppliedUndef))
