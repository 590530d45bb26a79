"""Hypotheses and known facts, put into an encoding."""

from contextlib import suppress
from functools import lru_cache
from typing import TypeAlias

import sympy as sp
from sympy.core.function import AppliedUndef

from sgdtheory.conditions import conjuncts
from sgdtheory.domains import Exists, domain
from sgdtheory.hypotheses import ForAll, PositiveDefinite
from sgdtheory.notation import Recursion
from sgdtheory.proofs import NoMethod
from sgdtheory.smt.encoding import Encoding
from sgdtheory.smt.instances import instances
from sgdtheory.smt.terms import all_of, negation, when

Conditions: TypeAlias = tuple[sp.Basic, ...]
Premise: TypeAlias = tuple[sp.Basic, sp.Basic]
"""A condition, and what holds where it does."""

MAX_PREMISES = 200


def encoded(
    given: Conditions, facts: Conditions, subject: sp.Basic = sp.true, splits: bool = True
) -> Encoding:
    """A fresh encoding, with the universal hypotheses taken at the terms that occur."""
    rules, premises = _premises(given, facts)
    premises = tuple(dict.fromkeys((*premises, *_taken_at(rules, [subject]))))
    if len(premises) > MAX_PREMISES:
        raise NoMethod(f"there are more than {MAX_PREMISES} hypotheses")
    return _encoding(premises, splits).fork()


@lru_cache(maxsize=2000)
def _premises(given: Conditions, facts: Conditions) -> tuple[Conditions, tuple[Premise, ...]]:
    """Plain hypotheses come first, since the signs that they fix simplify the others."""
    known = [*sorted(given, key=_size), *facts]
    rules = tuple(each for each in known if isinstance(each, ForAll))
    plain = [each for each in known if each not in rules and not _only_names_a_term(each)]
    # A lemma is not taken at its own terms, which would only shift it by a step.
    taken = _taken_at(rules, [each for each in given if each not in rules])
    taken += _taken_at(tuple(each for each in rules if each in given), plain)
    return rules, (*((sp.true, each) for each in plain), *taken)


def _taken_at(rules: Conditions, occurring: list[sp.Basic]) -> list[Premise]:
    found = (premise for rule in rules for premise in instances(rule, occurring))
    # The domain of a sum is a universal condition, which cannot be a premise.
    return [each for each in found if not each[0].has(sp.Sum, sp.Product, Recursion)]


def _only_names_a_term(condition: sp.Basic) -> bool:
    return isinstance(condition, Exists) and isinstance(condition.args[0], AppliedUndef)


def _size(condition: sp.Basic) -> int:
    return sum(1 for _ in sp.preorder_traversal(condition))


@lru_cache(maxsize=5000)
def _encoding(premises: tuple[Premise, ...], splits: bool) -> Encoding:
    """Built on the encoding of all but the last, which related questions share."""
    if not premises:
        return Encoding(splits)
    encoding, (scope, conclusion) = _encoding(premises[:-1], splits).fork(), premises[-1]
    with suppress(NoMethod):
        inside = all_of(*map(encoding.formula, (*domain(scope), scope)))
        if not encoding.proves(inside):
            # An instance outside its range says nothing, and its terms would only slow z3 down.
            if not encoding.proves(negation(inside)):
                encoding.learn([when(inside, encoding.formula(conclusion))])
            return encoding
        for part in conjuncts([conclusion]):
            if isinstance(part, PositiveDefinite):
                encoding.assume(Exists(part.args[0] ** -1))
            encoding.assume(part)
    return encoding
