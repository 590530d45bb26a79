"""Finite sums of rational terms, as harmonic numbers."""

from dataclasses import replace

import sympy as sp

from sgdtheory.conditions import relation
from sgdtheory.proofs import NoMethod
from sgdtheory.region import Region
from sgdtheory.sums.ranges import Range


def by_partial_fractions(node: sp.Sum, region: Region) -> sp.Expr:
    """For terms whose poles are at integers outside the range, one of them moving with it."""
    span = Range.of(node).fresh()
    k, inside = span.index, span.inside(region)
    if not (span.body.is_rational_function() and span.body.free_symbols - {k}):
        raise NoMethod("the terms are not rational functions with a parameter")
    if not (span.has_terms(0, region) and inside.defines(span.body)):
        raise NoMethod("the sum was not shown to be defined")
    parts = sp.Add.make_args(sp.apart(span.body, k))
    if len(parts) < 2 or not all(map(inside.defines, parts)):
        raise NoMethod("the terms do not split into partial fractions throughout")
    total = sp.Add(*(_one_pole(replace(span, body=part), region) for part in parts))
    if not region.defines(total):
        raise NoMethod("the harmonic numbers were not shown to be defined")
    return total


def _one_pole(span: Range, region: Region) -> sp.Expr:
    weight, shape = sp.factor(span.body).as_independent(span.index, as_Add=False)
    base, power = shape.as_base_exp()
    if base.is_integer and base.diff(span.index) in (1, -1) and power.is_negative:
        for side in (1, -1):
            ends = [side * base.xreplace({span.index: end}) for end in (span.first, span.last)]
            low, high = ends[:: int(side * base.diff(span.index))]
            if region.implies(relation(low, ">=", 1)):
                numbers = sp.harmonic(high, -power) - sp.harmonic(low - 1, -power)
                return weight * side**power * numbers
    raise NoMethod("a pole is not at an integer on one side of the range")
