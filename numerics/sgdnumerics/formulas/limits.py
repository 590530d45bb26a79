"""The limit and the growth rate of a formula as its index tends to infinity.

A formula that costs the same at any index is read far out, at 2^(2^j). One with sums or
recursions is read at 2^k up to a few thousand, and extrapolated.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import partial
from itertools import pairwise
from typing import Any, TypeAlias

import sympy as sp
from mpmath import mp

from sgdnumerics.estimates import Estimate, NotMeasurable
from sgdnumerics.extrapolation import extrapolate, growth_exponent, horizons_up_to
from sgdnumerics.extrapolation.samples import BITS, FEWEST_HORIZONS
from sgdnumerics.formulas.shape import is_discrete, is_regular, reaches_far, transient_length
from sgdnumerics.formulas.values import Formula, without_names

NEAR_STAGES = (2**8, 2**10, 2**12)
FAR_STAGES = (2**8, 2**10, 2**20)
"""Of the binary logarithm of the index."""
OPERATIONS = 250_000
SMALLEST = 1e-60
FINE_LIMIT, FINE_EXPONENT, GOOD_ENOUGH = 1e-8, 5e-3, 8e-3


@dataclass
class _Readings:
    rungs: list[int] = field(default_factory=list)
    values: list[Any] = field(default_factory=list)
    errors: list[Any] = field(default_factory=list)


Fit: TypeAlias = Callable[[_Readings], Estimate]
Shift: TypeAlias = Callable[[int], Any]


def limit(expression: Any, index: sp.Symbol, powers: Sequence[Any] | None = None) -> Estimate:
    """The limit, which is infinite on divergence. ``powers`` are those of 1/index in the rest."""

    def near(seen: _Readings) -> Estimate:
        return extrapolate(seen.rungs, seen.values, powers, seen.errors)

    found = _measure(expression, index, near, _far_limit, _is_fine_limit)
    # Far out, a value that tends to 0 has an exponent too long to be of use.
    value = found.value if abs(found.value) > SMALLEST else mp.zero
    return replace(
        found,
        value=value,
        error=found.error + SMALLEST * (1 + abs(value)) if mp.isfinite(value) else mp.zero,
    )


def growth(expression: Any, index: sp.Symbol) -> Estimate:
    """The a of |expression| = index^(a + o(1)), and ±∞ for a change faster than any power."""

    def near(seen: _Readings) -> Estimate:
        return growth_exponent(seen.rungs, seen.values, seen.errors)

    return _measure(expression, index, near, _far_growth, lambda found: found.error < FINE_EXPONENT)


def _is_fine_limit(found: Estimate) -> bool:
    scale = abs(found.value) if abs(found.value) > found.error else 1
    return bool(found.error <= FINE_LIMIT * scale)


def _far_limit(seen: _Readings) -> Estimate:
    steps = [later - earlier for earlier, later in pairwise(seen.values[-5:])]
    clear = abs(steps[-1]) > 100 * seen.errors[-1] and all(steps)
    if clear and all(later / earlier >= 1.5 for earlier, later in pairwise(steps)):
        return Estimate(mp.sign(steps[-1]) * mp.inf, mp.zero, "")
    return extrapolate(seen.rungs, seen.values, None, seen.errors)


def _far_growth(seen: _Readings) -> Estimate:
    if not any(seen.values[-3:]) and not any(seen.errors[-3:]):
        return Estimate(-math.inf, 0.0, "")
    readings = zip(seen.rungs, seen.values, seen.errors, strict=True)
    clear = [(rung, value) for rung, value, error in readings if abs(value) > 100 * error][-4:]
    if len(clear) < 4 or clear[-1][0] < 64:
        raise NotMeasurable("the values are lost in their errors")
    slopes = [mp.log(abs(b / a), 2) / (far - near) for (near, a), (far, b) in pairwise(clear)]
    if abs(slopes[-1]) > 8 and all(a and b / a > 1.2 for a, b in pairwise(slopes)):
        return Estimate(math.copysign(math.inf, slopes[-1]), 0.0, "")
    # A power of the logarithm bends the slope by an amount that halves from rung to rung.
    earlier, latest = (2 * b - a for a, b in pairwise(slopes))
    bar = 2 * abs(latest - earlier) + abs(slopes[-1] - slopes[-2]) / 8
    return Estimate(float(latest), float(bar) + 1e-12, "")


def _measure(
    expression: Any, index: sp.Symbol, near: Fit, far: Fit, is_fine: Callable[[Estimate], bool]
) -> Estimate:
    expression = without_names(expression)
    routes = [partial(_near_stages, fit=near), partial(_far_stages, fit=far)]
    found, failures = [], []
    if not is_discrete(expression):
        routes.reverse()
    for route in routes if reaches_far(expression) else routes[:1]:
        formula = Formula(expression, OPERATIONS)
        try:
            with mp.workprec(BITS):
                shifts = _shifts(expression, index)
                found.append(_agreed([_finest(route(formula, index, s), is_fine) for s in shifts]))
        except _NoLimit:
            raise
        except NotMeasurable as failure:
            failures.append(failure)
        if found and found[-1].error < GOOD_ENOUGH * max(1, abs(found[-1].value)):
            break
    if not found:
        raise failures[0]
    return _agreed(found)


class _NoLimit(NotMeasurable):
    """Subsequences settle at different values."""


def _shifts(expression: sp.Basic, index: sp.Symbol) -> list[Shift]:
    """Powers of 2 alone would miss a dependence on parity or on the fractional part."""
    shifts: list[Shift] = [lambda n: n]
    if not is_regular(expression):
        shifts += [lambda n: n + 1, lambda n: n + 2, lambda n: n + 3, lambda n: 3 * n // 4]
        if not index.is_integer and not is_discrete(expression):
            shifts.append(lambda n: n + Fraction(381, 1000))
    return shifts


def _agreed(estimates: list[Estimate]) -> Estimate:
    best = min(estimates, key=lambda estimate: estimate.error)
    for other in estimates:
        if other.value != best.value and not abs(other.value - best.value) <= 2 * other.error:
            raise _NoLimit("the values along different subsequences do not agree")
    return best


def _finest(stages: Iterator[Callable[[], Estimate]], is_fine: Callable[..., bool]) -> Estimate:
    """The first fine estimate, or else the last: a later stage overrules an earlier one."""
    outcome: Estimate | NotMeasurable = NotMeasurable("too few horizons can be evaluated")
    for stage in stages:
        try:
            outcome = stage()
        except NotMeasurable as failure:
            outcome = failure
            continue
        if mp.isfinite(outcome.value) and is_fine(outcome):
            break
    if isinstance(outcome, NotMeasurable):
        raise outcome
    return outcome


def _climb(read: Callable[[int], tuple[Any, Any]], stages: Sequence[int]) -> Iterator[_Readings]:
    """Readings at rungs 1, 2, 4, …, handed over at each stage and where the rungs give out."""
    seen, handed = _Readings(), 0
    for rung in horizons_up_to(stages[-1]):
        try:
            value, error = read(rung)
            size = max(map(abs, [value, *seen.values[-1:]]))
            if not mp.isfinite(value) or error > 1e-6 * size > 0:
                raise NotMeasurable("the value is infinite, or lost in its error")
        except NotMeasurable:
            if len(seen.rungs) >= FEWEST_HORIZONS or rung > 64:
                break
            seen = _Readings()  # A formula need not be defined at its first indices.
            continue
        seen.rungs.append(rung)
        seen.values.append(value)
        seen.errors.append(error)
        if rung in stages and len(seen.rungs) >= FEWEST_HORIZONS:
            handed = rung
            yield seen
    if len(seen.rungs) >= FEWEST_HORIZONS and seen.rungs[-1] > handed:
        yield seen


def _near_stages(
    formula: Formula, index: sp.Symbol, shift: Shift, fit: Fit
) -> Iterator[Callable[[], Estimate]]:
    shortest = max(64, 8 * transient_length(formula.expression))
    for seen in _climb(lambda rung: formula.at({index: shift(rung)}), NEAR_STAGES):
        if seen.rungs[-1] >= shortest:
            yield partial(fit, seen)


def _far_stages(
    formula: Formula, index: sp.Symbol, shift: Shift, fit: Fit
) -> Iterator[Callable[[], Estimate]]:
    expression = formula.expression
    exact = is_discrete(expression) or not is_regular(expression) or expression.has(sp.Integral)
    shortest = 8 + 2 * math.log2(1 + transient_length(expression))

    def read(rung: int) -> tuple[Any, Any]:
        return formula.at({index: shift(2**rung) if exact else mp.ldexp(1, rung)})

    def described(seen: _Readings) -> Estimate:
        pairs = zip(seen.rungs, seen.values, strict=True)
        trace = tuple((2**rung, value) for rung, value in pairs if rung <= 32)
        method = f"evaluation far out, up to an index of 2^{seen.rungs[-1]}"
        return replace(fit(seen), method=method, trace=trace)

    for seen in _climb(read, FAR_STAGES[:-1] if exact else FAR_STAGES[1:]):
        if seen.rungs[-1] >= shortest:
            yield partial(described, seen)
