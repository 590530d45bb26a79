"""The choice of provers from the shape of the statement."""

from collections.abc import Iterator
from functools import partial

import sympy as sp

from sgdtheory.gaussian.means import OverGaussians
from sgdtheory.linear.notation import has_matrices
from sgdtheory.notation import Recursion, unfold
from sgdtheory.operators import OPERATORS
from sgdtheory.proofs import Goal, Open, Outcome, Prover, attempt
from sgdtheory.provers.asymptotics import by_rates
from sgdtheory.provers.gaussian import by_gaussian_moments
from sgdtheory.provers.induction import by_induction
from sgdtheory.provers.inequalities import by_inequalities
from sgdtheory.provers.integral_test import by_integrability, by_integral_test
from sgdtheory.provers.integration import by_enclosure, by_integration
from sgdtheory.provers.matrices import by_matrix_algebra
from sgdtheory.provers.reduction import by_instances, by_reduction, by_signs
from sgdtheory.provers.summation import by_summation
from sgdtheory.provers.vectors import by_gram
from sgdtheory.statements import Asymptotic, Equal
from sgdtheory.sums.ranges import Range, as_sums
from sgdtheory.witnesses import find_witness


def by_any_method(goal: Goal) -> Outcome:
    """Try each prover that fits the statement, then hunt for a witness."""
    reasons = []
    for prover in _fitting(goal):
        if not isinstance(outcome := attempt(prover, goal), Open):
            return outcome
        reasons.append(outcome)
    return find_witness(goal) or reasons[0]


def _fitting(goal: Goal) -> Iterator[Prover]:
    sides = sp.Tuple(unfold(goal.statement.quantity), unfold(goal.statement.claimed))
    if sides.has(OverGaussians):
        yield by_gaussian_moments
    elif has_matrices(sides):
        yield from (by_gram, by_matrix_algebra)
    elif isinstance(goal.statement, Asymptotic):
        yield by_rates
        if sides.has(sp.Integral):
            yield by_integration
    else:
        constant = sides.has(sp.Integral) and not sides.free_symbols
        if constant and not isinstance(goal.statement, Equal):
            yield by_enclosure
        yield from _for_comparisons(sides)


def _for_comparisons(sides: sp.Tuple) -> Iterator[Prover]:
    operators = {type(node) for node in sides.atoms(*OPERATORS)}
    provers: list[Prover] = []
    if sp.Limit not in operators and not {sp.Derivative} < operators:
        provers += _direct(sides)
    if operators:
        place = 0 if any(map(_moves_with_its_end, sides.atoms(sp.Sum))) else len(provers)
        provers.insert(place, partial(by_reduction, prover=by_any_method))
    if sides.has(sp.Sum, sp.Product, sp.harmonic):
        # Induction is slow to give up on a product that is set against an exponential.
        place = 0 if sp.Product in operators and sides.has(sp.exp) else len(provers)
        provers.insert(place, partial(by_integral_test, prover=by_any_method))
    yield from provers
    if operators:
        yield partial(by_instances, prover=by_any_method)
        yield partial(by_signs, prover=by_any_method)


def _moves_with_its_end(total: sp.Sum) -> bool:
    """Its end stands in a denominator with the index, or in a wave. No induction follows that."""
    span = Range.of(total)
    waves = span.body.atoms(sp.sin, sp.cos)
    poles = (p.base for p in span.body.atoms(sp.Pow) if p.exp.is_Integer and p.exp < 0)
    parts = (part for part in (*waves, *poles) if part.has(span.index))
    return any(part.free_symbols & span.last.free_symbols for part in parts)


def _direct(sides: sp.Tuple) -> Iterator[Prover]:
    if sides.has(sp.Integral):
        yield from (by_integration, by_integrability) if sp.oo in sides else [by_integration]
    elif sides.has(sp.Sum, sp.Product, Recursion):
        yield by_summation
    elif as_sums(sides) != sides:
        yield from (by_induction, by_inequalities)
    else:
        yield by_inequalities
        if any(name.is_integer for name in sides.free_symbols):
            yield by_induction
