"""The largest of many terms, from what holds for each of them."""

from dataclasses import replace

import sympy as sp

from sgdtheory.conditions import relation
from sgdtheory.linear.notation import IDENTITY
from sgdtheory.notation import Largest, Norm, substitute
from sgdtheory.proofs import Goal, NoMethod, Open, Outcome, Proof, Prover, Step, attempt
from sgdtheory.provers.large_indices import far_out
from sgdtheory.provers.matrices import by_matrix_algebra
from sgdtheory.region import Region, usable_lemmas
from sgdtheory.statements import AtMost, Equal, TendsTo
from sgdtheory.symbols import ANY_INTEGER, stands_for


def by_each_term(position: sp.Symbol, finish: Prover) -> Prover:
    """Bound a multiple of a maximum, by bounding its term at an arbitrary ``position``."""

    def prover(goal: Goal) -> Outcome:
        statement = goal.statement
        if not isinstance(statement, AtMost):
            raise NoMethod("the statement is no upper bound")
        scale, largest = _scaled_maximum(statement.quantity)
        term, inside = _at(position, largest, goal)
        outcome = attempt(finish, inside.saying(AtMost(scale * abs(term), statement.claimed)))
        if not isinstance(outcome, Proof):
            return Open("the bound was not shown for every term")
        return Proof((*outcome.steps, Step(f"One {position} gives the maximum, so", statement)))

    return prover


def by_scalar_matrices(goal: Goal) -> Outcome:
    """max ‖M_s‖ = max |k_s|, where the hypotheses give M_s = k_s I."""
    statement = goal.statement
    norms, numbers = statement.quantity, statement.claimed
    if not (
        isinstance(statement, Equal)
        and isinstance(norms, Largest)
        and isinstance(numbers, Largest)
        and isinstance(norms.function, Norm)
        and norms.limits == numbers.limits
    ):
        raise NoMethod("the sides are not the largest norm and the largest number over one range")
    norm, inside = _at(norms.bound_symbols[0], norms, goal)
    scalar = Equal(norm.args[0], numbers.function * IDENTITY)
    outcome = attempt(by_matrix_algebra, inside.saying(scalar))
    if not isinstance(outcome, Proof):
        return Open("the matrices were not shown to be those multiples of I")
    return Proof((*outcome.steps, Step("The norm of k I is |k|, so", statement)))


def by_squeezing(finish: Prover) -> Prover:
    """A multiple of a maximum tends to 0 with a lemma's bound on it, which ``finish`` handles."""

    def prover(goal: Goal) -> Outcome:
        statement, late = goal.statement, far_out(goal)
        if not (isinstance(statement, TendsTo) and statement.claimed == 0):
            raise NoMethod("the statement is no limit 0")
        if not Region(late.given).implies(relation(_scaled_maximum(statement.quantity)[0], ">=")):
            return Open("the quantity may be negative")
        for bound in usable_lemmas(late):
            if isinstance(bound, AtMost) and bound.quantity == statement.quantity:
                others = tuple(each for each in goal.lemmas if each.statement != bound)
                vanishing = replace(statement, quantity=bound.claimed)
                outcome = attempt(finish, Goal(vanishing, goal.given, others))
                if isinstance(outcome, Proof):
                    ending = Step("The quantity lies between 0 and that bound, so", statement)
                    return Proof((Step("An earlier step gives", bound), *outcome.steps, ending))
        return Open("no bound on the quantity was shown to vanish")

    return prover


def _scaled_maximum(quantity: sp.Expr) -> tuple[sp.Expr, Largest]:
    scale, largest = quantity.as_independent(Largest, as_Add=False)
    if not isinstance(largest, Largest):
        raise NoMethod("the quantity is not a multiple of one maximum")
    return scale, largest


def _at(position: sp.Symbol, largest: Largest, goal: Goal) -> tuple[sp.Expr, Goal]:
    """The term at the position, and the goal with the position anywhere in the range."""
    ((variable, first, last),) = largest.limits
    if any(position in each.free_symbols for each in (goal.statement, *goal.given)):
        raise NoMethod(f"{position} is in use")
    if not stands_for(position, ANY_INTEGER):
        raise NoMethod(f"{position} does not stand for every integer")
    whole = first.is_integer and last.is_integer
    if not (whole and Region(goal.given).implies(relation(first, "<=", last))):
        raise NoMethod("the range may be empty, or its ends not whole")
    inside = goal.assuming(relation(position, ">=", first), relation(position, "<=", last))
    return substitute(largest.function, {variable: position}), inside
