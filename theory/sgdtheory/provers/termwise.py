"""Bounds on a sum or an integral from a bound on its terms that the author supplies."""

from dataclasses import replace

import sympy as sp

from sgdtheory.conditions import relation
from sgdtheory.integrals import integrate
from sgdtheory.linear.notation import MatrixSum
from sgdtheory.notation import Norm, unfold
from sgdtheory.proofs import Goal, NoMethod, Open, Outcome, Proof, Prover, Step, attempt
from sgdtheory.provers.large_indices import far_out
from sgdtheory.provers.rules import runs_forward, within
from sgdtheory.rates.knowledge import holds_in_the_end
from sgdtheory.region import Region, usable_lemmas
from sgdtheory.statements import AtMost, BigO, LittleO, Rate
from sgdtheory.sums.ranges import Range


def by_termwise_bound(bound: sp.Expr, finish: Prover) -> Prover:
    """Show 0 ≤ term ≤ ``bound`` over the range, then put the larger quantity to ``finish``.

    The quantity is a multiple of one sum, one integral, or the norm of one sum of matrices.
    ``bound`` and the lemmas speak of the variable of that range by its own name.
    """

    def prover(goal: Goal) -> Outcome:
        statement = goal.statement
        if not isinstance(statement, AtMost | BigO | LittleO):
            raise NoMethod("the statement is no upper bound")
        weight, node = _parts(unfold(statement.quantity))
        late = far_out(goal)
        inside = late.assuming(*within(node, (weight, *late.given)))
        pointwise = AtMost(node.function, bound)
        needs = [relation(weight, ">="), relation(node.function, ">="), pointwise.as_condition()]
        if not all(map(Region.of(inside).implies, needs)):
            return Open("the terms were not shown to lie between 0 and the bound")
        larger = weight * node.func(bound, *node.limits)
        if not _is_proper(node, weight, late):
            return Open("the range may run backwards")
        outcome = attempt(finish, goal.saying(replace(statement, quantity=larger)))
        if not isinstance(outcome, Proof):
            return Open("the bound on the terms is not enough for the statement")
        earlier = [each for each in usable_lemmas(inside) if each not in usable_lemmas(late)]
        steps = [Step("From an earlier step:", lemma) for lemma in earlier]
        steps.append(Step("Over the range, no term is negative and", pointwise))
        steps.append(Step("Adding these up,", AtMost(statement.quantity, larger)))
        return Proof((*steps, *outcome.steps, Step("Hence", statement)))

    return prover


def by_one_term(position: sp.Expr) -> Prover:
    """The quantity is the term at ``position`` of the claimed sum, in which none is negative."""

    def prover(goal: Goal) -> Outcome:
        statement, region = goal.statement.map(unfold), Region.of(goal)
        if not (isinstance(statement, AtMost) and isinstance(statement.claimed, sp.Sum)):
            raise NoMethod("the statement is no bound by a sum")
        span = Range.of(statement.claimed).fresh()
        whole = all(each.is_integer for each in (position, span.first, span.last))
        if not (whole and region.has_points()):
            raise NoMethod("the sum is not finite, or the hypotheses cannot be met")
        present = relation(span.first, "<=", position) & relation(position, "<=", span.last)
        if span.term(position) != statement.quantity or not region.implies(present):
            return Open("the quantity was not shown to be a term of the sum")
        if not span.inside(region).implies(relation(span.body, ">=")):
            return Open("a term may be negative")
        return Proof((Step("No term is negative, so each is at most their sum:", goal.statement),))

    return prover


def _parts(quantity: sp.Expr) -> tuple[sp.Expr, sp.Sum | sp.Integral]:
    """A weight and a range of scalars whose product bounds the quantity."""
    if isinstance(quantity, sp.Abs):
        return _parts(quantity.args[0])
    if isinstance(quantity, Norm):
        weight, factors = quantity.args[0].as_coeff_matrices()
        if len(factors) == 1 and isinstance(factors[0], MatrixSum):
            return weight, sp.Sum(Norm(factors[0].function), *factors[0].limits)
    ranges = [each for each in sp.Mul.make_args(quantity) if isinstance(each, sp.Sum | sp.Integral)]
    if len(ranges) != 1 or len(ranges[0].limits) != 1:
        raise NoMethod("the quantity is not a multiple of one sum or integral")
    return quantity / ranges[0], ranges[0]


def _is_proper(node: sp.Sum | sp.Integral, weight: sp.Expr, goal: Goal) -> bool:
    """The range runs forward. An empty sum is allowed, and then its weight must be defined."""
    region, order, statement = Region.of(goal), runs_forward(node), goal.statement
    if node.limits[0][2] is sp.oo or region.implies(order):
        return region.defines(weight)
    return isinstance(statement, Rate) and holds_in_the_end(order, statement.index, goal.given)


def by_evaluating(goal: Goal) -> Outcome:
    """Integrate, and let z3 alone compare: a quick ``finish``, which never refutes."""
    statement, region = goal.statement, Region.of(goal)
    if not (isinstance(statement, AtMost) and region.has_points()):
        raise NoMethod("the statement is no upper bound under hypotheses that can be met")
    cases = integrate(statement.quantity, region)
    for case in cases:
        if case.value is None or not case.region.implies(
            relation(case.value, "<=", statement.claimed)
        ):
            return Open("the integral was not shown to be below the claimed side")
    longest = max(cases, key=lambda case: len(case.steps))
    return Proof((*longest.steps, Step("In every case,", statement)))
