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
from sgdtheory.smt.terms import all_of, when

Conditions: TypeAlias = tuple[sp.Basic, ...]


@lru_cache(maxsize=2000)
def _encoding(given: Conditions, facts: Conditions) -> Encoding:
    """Plain hypotheses come first, since the signs that they fix simplify the others."""
    encoding = Encoding()
    for condition in [*sorted(given, key=_size), *facts]:
        if isinstance(condition, Exists) and isinstance(condition.args[0], AppliedUndef):
            continue
        if isinstance(condition, PositiveDefinite):
            encoding.assume(Exists(condition.args[0] ** -1))
        encoding.assume(condition)
    return encoding


def _size(condition: sp.Basic) -> int:
    return sum(1 for _ in sp.preorder_traversal(condition))


def encoded(given: Conditions, facts: Conditions, subject: sp.Basic = sp.true) -> Encoding:
    """A fresh encoding, with the universal hypotheses taken at the terms that occur."""
    encoding = _encoding(given, facts).fork()
    known = (*given, *facts)
    occurring = [subject, *(each for each in given if not isinstance(each, ForAll))]
    for rule in (each for each in known if isinstance(each, ForAll)):
        for scope, conclusion in instances(rule, occurring):
            if scope.has(sp.Sum, sp.Product, Recursion):
                continue  # Its domain is a universal condition, which cannot be a premise.
            with suppress(NoMethod):
                inside = all_of(*map(encoding.formula, (*domain(scope), scope)))
                if encoding.proves(inside):
                    for part in conjuncts([conclusion]):
                        encoding.assume(part)
                else:
                    encoding.learn([when(inside, encoding.formula(conclusion))])
    return encoding
