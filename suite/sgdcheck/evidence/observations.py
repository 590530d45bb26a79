"""Measures a claim's quantity at one point, blind, and evaluates claimed values beside it."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace

import mpmath as mp
import numpy as np
import sympy as sp

import sgdnumerics
from sgdcheck.claims import Claim
from sgdcheck.evidence.intervals import Interval
from sgdcheck.evidence.points import exact_point
from sgdcheck.grids import GridPoint
from sgdcheck.settings import Settings
from sgdnumerics.estimates import Estimate, NotMeasurable
from sgdtheory import statements as says
from sgdtheory.balls import Undefined
from sgdtheory.linear.instances import at_point
from sgdtheory.linear.notation import Term
from sgdtheory.notation import unfold
from sgdtheory.symbols import Point

# Here log(claimed) / log(T) is the exponent to 16 digits, whatever the constants and logarithms.
_FAR_HORIZON = sp.Pow(2, 2**64, evaluate=False)
_ROUNDING = 1e-9
"""A relative error below this is too small to be worth following entry by entry."""


@dataclass(frozen=True)
class Observation:
    """``terms`` are the measured values of opaque terms, which a claimed side may hold too."""

    point: Point
    estimate: Estimate
    measured: Interval
    terms: Mapping[sp.Basic, Estimate]

    def value_of(self, expression: sp.Basic) -> Interval:
        return _value(expression, self.point, self.terms)

    def value_at(self, claimed: sp.Basic, index: sp.Symbol, horizon: int) -> Interval:
        return _value(claimed, {**self.point, index: sp.Integer(horizon)}, {})

    def exponent_of(self, claimed: sp.Basic, index: sp.Symbol) -> Interval:
        far = sp.Dummy(positive=True)
        logarithm = sp.expand_log(sp.log(at_point(unfold(claimed).subs(index, far), self.point)))
        return Interval.enclosing(logarithm / sp.log(far), {far: _FAR_HORIZON})


def observe(claim: Claim, point: GridPoint, settings: Settings) -> Observation:
    exact = exact_point(claim, point)
    if claim.measure is not None:
        # The measure runs at mpmath's default precision, as it would outside the engine.
        with mp.workprec(53):
            found = settings.call(claim.measure, claim.id, point)
    elif claim.says is not None:
        with mp.workprec(53):
            found = _from_formula(claim.says, exact)
    else:
        raise NotMeasurable("it has no formula to measure")
    if isinstance(found, Estimate):
        return Observation(exact, found, Interval.measured(found), {})
    if not isinstance(found, Mapping) or claim.says is None:
        raise TypeError(f"a measure returns an Estimate, not {type(found).__name__}")
    methods = "; ".join(dict.fromkeys(each.method for each in found.values()))
    tests = tuple(dict.fromkeys(test for each in found.values() for test in each.tests))
    summary = Estimate(None, None, methods, tests=tests)
    return Observation(exact, summary, _value(claim.says.quantity, exact, found), found)


def _from_formula(statement: says.Statement, point: Point) -> Estimate:
    formulas = sgdnumerics.formulas
    index = statement.index if isinstance(statement, says.Asymptotic) else None
    fixed = {symbol: value for symbol, value in point.items() if symbol != index}
    quantity = at_point(unfold(statement.quantity), fixed)
    unknown = sorted(map(str, quantity.free_symbols - {index}))
    if unknown or isinstance(statement, says.TendsInLaw):
        raise NotMeasurable(f"no measure gives {', '.join(unknown) or 'its law'}")

    def measure(entry: sp.Expr) -> Estimate:
        if index is None:
            return formulas.evaluate(entry)
        return (formulas.growth if isinstance(statement, says.Rate) else formulas.limit)(
            entry, index
        )

    if not quantity.is_Matrix:
        return measure(quantity)
    entries = [measure(entry) for entry in quantity]
    values, errors = (
        np.array([getattr(each, part) for each in entries], dtype=object).reshape(quantity.shape)
        for part in ("value", "error")
    )
    return Estimate(values, errors, entries[0].method)


def _value(expression: sp.Basic, point: Point, terms: Mapping[sp.Basic, Estimate]) -> Interval:
    """An enclosure, widened by the effect of each measured term's error."""

    def at(values: Mapping[sp.Basic, np.ndarray]) -> Interval:
        exact = {term: _exact(term, value) for term, value in values.items()}
        slots = {term: _slot(term) for term in exact}
        filled = unfold(expression.xreplace(slots))
        known = {**point, **exact, **{slots[term]: value for term, value in exact.items()}}
        if filled.has(sp.MatrixExpr):
            return Interval.enclosing(at_point(filled, known))
        return Interval.enclosing(filled, known)

    measured = {
        term: Interval.measured(each)
        for term, each in terms.items()
        # W(3, 1) is needed where only a sum over W(t, s) is written.
        if expression.has(term) or (isinstance(term, Term) and expression.has(Term))
    }
    if not all(each.is_finite for each in measured.values()):
        raise NotMeasurable("a measured term is not finite")
    middles = {term: each.middle for term, each in measured.items()}
    centre = at(middles)
    radius = centre.radius
    for term, each in measured.items():
        for moves in _extremes(each):
            shifts = []
            for moved in moves:
                with suppress(Undefined):  # A bar may reach below the zero under a root.
                    shifts.append(np.abs(at({**middles, term: moved}).middle - centre.middle).sum())
            radius = radius + max(shifts, default=mp.inf)
    return replace(centre, radius=radius)


def _extremes(term: Interval) -> Iterator[list[np.ndarray]]:
    """The two ends of each entry's bar in turn, since errors that move together could cancel."""
    if term.radius.max() > _ROUNDING * term.size:
        for place in zip(*np.nonzero(term.radius), strict=True):
            step = np.zeros(term.radius.shape, dtype=object)
            step[place] = term.radius[place]
            yield [term.middle + step, term.middle - step]
    elif term.radius.any():
        yield [term.middle + term.radius]


def _slot(term: sp.Basic) -> sp.Basic:
    name = f"measured {term}"
    return sp.MatrixSymbol(name, *term.shape) if term.is_Matrix else sp.Symbol(name, real=True)


def _exact(term: sp.Basic, table: np.ndarray) -> sp.Basic:
    rows = [[sp.Rational(*mp.libmp.to_rational(entry._mpf_)) for entry in row] for row in table]
    return sp.ImmutableMatrix(rows) if term.is_Matrix else rows[0][0]
