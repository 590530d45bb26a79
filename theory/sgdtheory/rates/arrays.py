"""Expansions of sums, products and integrals whose terms change with the variable."""

from contextlib import suppress
from dataclasses import replace

import sympy as sp

from sgdtheory.conditions import relation
from sgdtheory.notation import substitute
from sgdtheory.proofs import NoMethod
from sgdtheory.rates import formulas, indexed, separation
from sgdtheory.rates.expansions import VANISHING, Expansion
from sgdtheory.rates.regimes import Regime
from sgdtheory.region import Region
from sgdtheory.sums import series
from sgdtheory.sums.normal_form import normal_form, step_back
from sgdtheory.sums.ranges import Range

_FAR = 100
_JUMPS = (sp.floor, sp.ceiling, sp.frac, sp.sign, sp.Piecewise, sp.Sum, sp.Product)


def expand_array(span: Range, regime: Regime) -> Expansion:
    if span.kind is sp.Integral:
        raise NoMethod("the integrand changes with the variable")
    node, far = span.as_expr(), _far_out(span, regime)
    if not far.defines(node):
        raise NoMethod(f"{node} was not shown to be defined")
    if span.kind is sp.Product:
        return indexed.through_logarithm(span, regime)
    normal = normal_form(node, far)
    if normal != node:
        return formulas.expand(normal, regime)
    for method in (_by_shifting, _by_recurrence, _by_riemann_sum, _by_separation):
        if (expansion := method(span, regime)) is not None:
            return expansion
    raise NoMethod(f"the growth of {node} is not known")


def expand_largest(span: Range, regime: Regime) -> Expansion:
    """A bound on the largest absolute value of the terms."""
    far, each = _far_out(span, regime), span.fresh()
    whole = all(end.is_integer and far.defines(end) for end in (span.first, span.last))
    if not (whole and span.has_terms(1, far) and each.inside(far).defines(each.body)):
        raise NoMethod(f"{span.as_expr()} was not shown to be defined")
    return separation.expand_largest(span, regime)


def value_of(span: Range, regime: Regime) -> sp.Expr:
    """A convergent series or integral, in closed form if one is known."""
    # Integration itself uses rates, to examine the ends of a range.
    from sgdtheory.integrals import integrate

    with suppress(NoMethod):
        if span.kind is sp.Sum:
            # A closed form may hide a sign that the terms show.
            value = series.closed_form(span, regime)
            return value if len(regime.signs(value)) == 1 else span.as_expr()
        first, *others = integrate(span.as_expr(), regime.region)
        if first.value is not None and not others:
            return first.value
    return span.as_expr()


def _far_out(span: Range, regime: Regime) -> Region:
    """The region, with some things that hold once the variable is large."""
    t = regime.index
    names = [name for name in sp.ordered(span.body.free_symbols) if name not in (t, span.index)]
    sizes = [_FAR, *(_FAR + side * name for name in names for side in (1, -1))]
    starts = [start for start in (t, span.first) if _grows(start, regime)]
    gaps = [gap for gap in (span.last - span.first, t - span.last) if _grows(gap, regime)]
    return regime.region.where(
        *(relation(start, ">=", size) for start in starts for size in sizes),
        *(relation(gap, ">=", _FAR) for gap in gaps),
    )


def _grows(formula: sp.Expr, regime: Regime) -> bool:
    with suppress(NoMethod):
        moves = formula.has(regime.index) and not formula.has(sp.oo, -sp.oo)
        return moves and formulas.is_large(formula, regime)
    return False


def _by_shifting(span: Range, regime: Regime) -> Expansion | None:
    """Terms that depend on k + t, or on t - k, alone."""
    t, k = regime.index, span.index
    for moved in (
        replace(span, body=span.term(k - t), first=span.first + t, last=span.last + t),
        replace(span, body=span.term(t - k), first=t - span.last, last=t - span.first),
    ):
        if t.is_integer and t not in moved.body.free_symbols:
            return formulas.expand(moved.as_expr(), regime)
    return None


def _by_recurrence(span: Range, regime: Regime) -> Expansion | None:
    """A sum that gains one term at each step, while the older ones follow a linear rule."""
    t, n = regime.index, indexed.POSITION
    if not t.is_integer or span.first.has(t) or (span.last - t).has(t) or span.last.is_infinite:
        return None
    node = substitute(span.as_expr(), {t: n})
    onward = regime.region.where(relation(span.last.xreplace({t: n}), ">=", span.first))
    previous = normal_form(substitute(node, {n: n - 1}), onward)
    stepped = normal_form(step_back(node, n, onward), onward)
    if not isinstance(previous, sp.Sum) or not stepped.has(previous):
        return None
    factor, forcing = indexed.affine_parts(stepped, previous)
    if onward.implies(relation(forcing, ">")):
        # The first step multiplies an empty sum, so the sign of its factor does not matter.
        onward = onward.where(relation(span.last.xreplace({t: n}), ">", span.first))
    return indexed.solve_formulas(factor, forcing, node, onward, regime)


def _by_riemann_sum(span: Range, regime: Regime) -> Expansion | None:
    """Terms g(t) f(k/t), with f continuous on the closed range of k/t."""
    t, x = regime.index, sp.Dummy("x", real=True)
    size, shape = _homogeneous_parts(span.term(x * t), x, t)
    if shape.has(t, *_JUMPS) or shape.atoms(sp.core.function.AppliedUndef):
        return None
    ends = [sp.expand(end).coeff(t) for end in (span.first, span.last)]
    offsets = [
        sp.expand(e - slope * t) for e, slope in zip((span.first, span.last), ends, strict=True)
    ]
    limit = Range(sp.Integral, shape, x, *ends)
    # The points k/t must lie in the range, apart from the last one when the sum stops short of it.
    inside = [
        relation(offsets[0], ">="),
        relation(offsets[1], "<="),
        relation(ends[1], ">", ends[0]),
    ]
    if any(offset.has(t) for offset in offsets) or not all(map(regime.region.implies, inside)):
        return None
    if not limit.inside(regime.region).defines(shape) or _has_moving_exponent(shape, x):
        return None
    mean = Expansion(regime, errors=(VANISHING,)) + value_of(limit, regime)
    return mean * formulas.expand(size * t, regime)


def _by_separation(span: Range, regime: Regime) -> Expansion | None:
    with suppress(NoMethod):
        return separation.expand_sum(span, regime)
    return None


def _homogeneous_parts(term: sp.Expr, x: sp.Symbol, t: sp.Symbol) -> tuple[sp.Expr, sp.Expr]:
    factored = term.replace(lambda node: node.is_Add, sp.factor_terms)
    return sp.expand_power_base(factored).as_independent(x, as_Add=False)


def _has_moving_exponent(shape: sp.Expr, x: sp.Symbol) -> bool:
    """0^x is defined at x = 0, but not continuous there."""
    return any(
        power.exp.has(x) and power.base.is_positive is not True for power in shape.atoms(sp.Pow)
    )
