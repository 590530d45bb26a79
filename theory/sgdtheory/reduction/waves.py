"""Finite sums of sines and cosines of evenly spaced angles."""

import sympy as sp

from sgdtheory.conditions import relation
from sgdtheory.integrals.algebra import coefficients, summands
from sgdtheory.proofs import NoMethod
from sgdtheory.region import Region
from sgdtheory.sums.ranges import Range


def sum_of_waves(node: sp.Sum, region: Region) -> sp.Expr:
    span = Range.of(node).fresh()
    if not (span.body.has(sp.sin, sp.cos) and region.defines(node)):
        raise NoMethod("the terms are not waves that were shown to be defined")
    total = sp.Add(*(_one_wave(term, span, region) for term in summands(span.body, span.index)))
    if not region.defines(total):
        raise NoMethod("the closed form was not shown to be defined")
    return total


def _one_wave(term: sp.Expr, span: Range, region: Region) -> sp.Expr:
    """Dirichlet's formula: the wave at the middle of the range, times a ratio of sines."""
    weight, wave = term.as_independent(span.index, as_Add=False)
    count = span.last - span.first + 1
    if wave == 1:
        return weight * count
    if not isinstance(wave, sp.sin | sp.cos):
        raise NoMethod("a term is not a wave")
    phase, step = coefficients(wave.args[0], span.index, 1)
    turns = sp.cancel(step / (2 * sp.pi))
    within_a_turn = all(map(region.implies, (relation(turns**2, ">"), relation(turns**2, "<", 1))))
    if not (within_a_turn or region.implies(relation(sp.sin(step / 2), "!="))):
        raise NoMethod("the step may be a whole number of turns")
    middle = wave.func(sp.expand(phase + step * (span.first + span.last) / 2))
    return weight * middle * sp.sin(sp.expand(count * step / 2)) / sp.sin(step / 2)
