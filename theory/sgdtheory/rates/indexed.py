"""Expansions of sums, products, integrals and recursions whose terms are fixed and ends move."""

from dataclasses import replace

import sympy as sp

from sgdtheory.balls import Undefined
from sgdtheory.calculus.smoothness import jumps_over_a_pole
from sgdtheory.conditions import relation
from sgdtheory.notation import Recursion, substitute
from sgdtheory.proofs import NoMethod
from sgdtheory.rates import accumulation, arrays, formulas, functions
from sgdtheory.rates.expansions import VANISHING, Expansion
from sgdtheory.rates.regimes import REAL, WHOLE, Regime, unknown_constant
from sgdtheory.region import Region
from sgdtheory.sums.normal_form import MAX_WRITTEN_OUT, separate
from sgdtheory.sums.ranges import Range

POSITION = sp.Dummy("k", integer=True)
"""An index anywhere in a range, not only far out."""
_ABSCISSA = sp.Dummy("x", real=True)


class Solution(sp.Expr):
    """Args: p and q (in POSITION), a name, and t. Some x with x_k = p x_(k-1) + q for large k."""

    is_commutative = True


def expand_indexed(node: sp.Expr, regime: Regime) -> Expansion:
    if isinstance(node, Solution):
        factor, forcing, name, at = node.args
        origin, own = sp.Tuple(factor, forcing, name), replace(regime, index=WHOLE)
        return at_end(solve_formulas(factor, forcing, origin, None, own), at, regime)
    if isinstance(node, Recursion):
        return _recursion(node, regime)
    if len(node.limits[-1]) != 3:
        raise NoMethod("an integral has no limits")
    span, t = Range.of(node), regime.index
    if t in span.body.free_symbols - {span.index}:
        return arrays.expand_array(span, regime)
    return _moving_ends(span.over(_ABSCISSA if span.kind is sp.Integral else POSITION), regime)


def _moving_ends(span: Range, regime: Regime) -> Expansion:
    if span.first.has(regime.index):
        return _between(span, regime)
    regime.constant(span.first)
    if not (span.kind is sp.Integral or span.first.is_integer):
        raise NoMethod(f"the end {span.first} of a range may not be an integer")
    onward = replace(span, last=sp.oo)
    if not onward.inside(regime.region).defines(span.body):
        raise NoMethod(f"{span.body} was not shown to be defined from {span.first} on")
    if span.kind is sp.Integral and jumps_over_a_pole(span.body, span.index):
        raise NoMethod(f"{span.body} was not shown to be integrable on bounded ranges")
    partial = _partial_product if span.kind is sp.Product else _partial_total
    return at_end(partial(onward, _along(span, regime)), span.last, regime)


def _along(span: Range, regime: Regime) -> Regime:
    return replace(regime, index=REAL if span.kind is sp.Integral else WHOLE)


def at_end(expansion: Expansion, end: sp.Expr, regime: Regime) -> Expansion:
    """An expansion, with ``end`` in place of its variable."""
    if end == expansion.regime.index == regime.index:
        return expansion
    if expansion.regime.index.is_integer and not end.is_integer:
        raise NoMethod(f"the end {end} of a range may not be an integer")
    if end.is_infinite or not formulas.is_large(end, regime):
        raise NoMethod(f"the end {end} of a range does not tend to infinity")
    return formulas.expand(expansion.at(end), regime)


def growth(span: Range, regime: Regime) -> Expansion:
    """The sum or integral up to the variable of the regime, less some constant."""
    terms = formulas.expand(span.term(regime.index), regime)
    discrete = span.kind is sp.Sum
    return accumulation.antidifference(terms) if discrete else accumulation.antiderivative(terms)


def _between(span: Range, regime: Regime) -> Expansion:
    """A range whose first end tends to infinity too."""
    if span.kind is sp.Product:
        return through_logarithm(span, regime)
    total = growth(span, _along(span, regime))
    start = span.first - 1 if span.kind is sp.Sum else span.first
    before = at_end(total, start, regime)
    if span.last != sp.oo:
        if span.kind is sp.Sum and not _is_in_order(start, span.last, regime):
            raise NoMethod("a range ends before it begins")
        return at_end(total, span.last, regime) - before
    large, wobble, _ = total.parts()
    if large.sign():
        raise Undefined(f"the tail of {span.body} diverges")
    if wobble != 0:
        raise NoMethod(f"the tail of {span.body} was not shown to converge")
    return before * -1


def _is_in_order(start: sp.Expr, last: sp.Expr, regime: Regime) -> bool:
    if regime.late and regime.is_nonnegative(last - start):
        return True
    return formulas.eventually(relation(last, ">=", start), regime)


def through_logarithm(product: Range, regime: Regime) -> Expansion:
    logarithm = replace(product, kind=sp.Sum, body=sp.log(product.body)).as_expr()
    try:
        return formulas.expand(logarithm, regime).exp()
    except Undefined:
        raise NoMethod(f"the factors {product.body} have no summable logarithm") from None


def _partial_total(onward: Range, regime: Regime) -> Expansion:
    total = growth(onward, regime)
    constant = _constant_of_powers(onward, total) if onward.kind is sp.Sum else None
    if constant is None and total.is_within(VANISHING):
        constant = arrays.value_of(replace(onward, body=regime.pin(onward.body)), regime)
    return total + (unknown_constant(onward.as_expr()) if constant is None else constant)


def _constant_of_powers(onward: Range, total: Expansion) -> sp.Expr | None:
    """The constant term of a sum of powers, in terms of the zeta function."""
    regime, k = total.regime, onward.index
    if not (onward.first.is_Integer and 1 <= onward.first <= MAX_WRITTEN_OUT):
        return None
    constant = sp.S.Zero
    for power, factor in separate(regime.pin(onward.body), k, onward.inside(regime.region)).items():
        base, exponent = (k, sp.S.Zero) if power == 1 else sp.powsimp(power).as_base_exp()
        if base != k or exponent.has(k):
            return None
        skipped = sum(sp.Integer(j) ** exponent for j in range(1, onward.first))
        constant += factor * (functions.power_sum_constant(-exponent, total) - skipped)
    return constant


def _partial_product(onward: Range, regime: Regime) -> Expansion:
    inside, t = onward.inside(regime.region), regime.index
    if (gammas := _as_gammas(onward, inside, t)) is not None:
        return formulas.expand(gammas, regime)
    if inside.implies(relation(onward.body, ">")):
        return through_logarithm(replace(onward, last=t), regime)
    factor = formulas.expand(onward.term(t), regime)
    return solve(factor, Expansion(regime), unknown_origin=onward.as_expr())


def _as_gammas(onward: Range, inside: Region, last: sp.Expr) -> sp.Expr | None:
    """A product of positive linear factors, as a ratio of gamma functions."""
    k, result = onward.index, sp.S.One
    if not onward.body.is_rational_function(k):
        return None
    for factor in sp.Mul.make_args(sp.factor(onward.body)):
        base, power = factor.as_base_exp() if factor.has(k) else (factor, 1)
        slope = base.diff(k)
        if slope == 0:
            result *= factor ** (last - onward.first + 1)
            continue
        root = sp.cancel(base / slope) - k
        if slope.has(k) or not inside.implies(relation(k + root, ">")):
            return None
        rising = sp.gamma(last + 1 + root) / sp.gamma(onward.first + root)
        result *= (slope ** (last - onward.first + 1) * rising) ** power
    return result


def _recursion(node: Recursion, regime: Regime) -> Expansion:
    step, first, initial, at = node.args
    index, previous = step.variables
    factor, forcing = affine_parts(substitute(step.expr, {index: POSITION}), previous)
    onward = regime.region.where(relation(POSITION, ">", regime.constant(first)))
    if step.has(regime.index) or not (onward.defines(factor) and onward.defines(forcing)):
        raise NoMethod(f"the step {step.expr} was not shown to be defined at every index")
    positive = regime.region.implies(relation(regime.constant(initial), ">="))
    own = replace(regime, index=WHOLE)
    origin = sp.Tuple(step, first, initial)
    return at_end(
        solve_formulas(factor, forcing, origin, onward if positive else None, own), at, regime
    )


def affine_parts(step: sp.Expr, previous: sp.Expr) -> tuple[sp.Expr, sp.Expr]:
    """p and q in step = p · previous + q."""
    x = sp.Dummy(real=True)
    step = step.xreplace({previous: x})
    factor = step.diff(x)
    if not step.is_polynomial(x) or factor.has(x):
        raise NoMethod("the recursion is not linear")
    return factor, step.xreplace({x: sp.S.Zero})


def solve_formulas(
    factor: sp.Expr, forcing: sp.Expr, origin: sp.Basic, onward: Region | None, regime: Regime
) -> Expansion:
    """Solve a recursion in POSITION. ``onward`` holds all its steps, if it starts from x >= 0."""
    conditions = (relation(factor, ">="), relation(forcing, ">"))
    positive = onward is not None and all(map(onward.implies, conditions))
    parts = (formulas.expand(substitute(f, {POSITION: WHOLE}), regime) for f in (factor, forcing))
    return solve(*parts, unknown_origin=origin, positive=positive)


def solve(
    factor: Expansion, forcing: Expansion, *, unknown_origin: sp.Basic, positive: bool = False
) -> Expansion:
    """Solve x_t = factor · x_(t-1) + forcing, by Chung's lemma or by variation of constants."""
    regime = factor.regime
    forgetful = accumulation.contracting_solution(
        factor, forcing, lambda x: formulas.expand(x.at(regime.index - 1), regime)
    )
    if forgetful is not None:
        return forgetful
    if factor.sign() == 0:
        return forcing
    size, sign = accumulation.homogeneous(factor)
    gained = Expansion(regime)
    if not forcing.is_zero:
        gained = accumulation.antidifference(forcing / size * sign)
    # If the gains converge, the constant is the limit of an increasing positive sequence.
    constant = unknown_constant(unknown_origin, positive and gained.is_within(VANISHING))
    return size * sign * (gained + constant)
