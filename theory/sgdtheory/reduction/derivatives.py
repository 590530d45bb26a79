"""Derivatives of formulas with kinks, of finite sums, and of integrals in their ends."""

import sympy as sp

from sgdtheory.calculus.smoothness import analyticity, without_derivatives
from sgdtheory.conditions import relation
from sgdtheory.integrals import Case
from sgdtheory.integrals.algebra import without_kinks
from sgdtheory.notation import substitute
from sgdtheory.operators import OPERATORS, opened
from sgdtheory.proofs import NoMethod
from sgdtheory.reduction.cases import case
from sgdtheory.region import Region

_KINKS = (sp.Abs, sp.sign, sp.Min, sp.Max)


def derivative_values(node: sp.Derivative, region: Region) -> list[Case]:
    if node.expr.has(*OPERATORS):
        return [case(region, node, _through_operators(node, region), "Differentiating,")]
    kinks = [k for k in sp.ordered(node.expr.atoms(*_KINKS)) if k.has(*node.variables)]
    if not kinks:
        return [case(region, node, _smooth(node, region), "Differentiating,")]
    switches = list(dict.fromkeys(map(_switch, kinks)))
    return _piece_by_piece(node, switches, region, Region())


def _smooth(node: sp.Derivative, region: Region) -> sp.Expr:
    value, needs = without_derivatives(node)
    if not all(map(region.implies, needs)):
        raise NoMethod("the function was not shown to be smooth")
    return value


def _switch(kink: sp.Expr) -> sp.Expr:
    """The expression whose sign chooses the branch. It must be continuous."""
    switch = kink.args[0] - sp.Add(*kink.args[1:2])
    if len(kink.args) > 2 or not switch.is_polynomial():
        raise NoMethod("the kink is not at the root of a polynomial")
    return switch


def _piece_by_piece(
    node: sp.Derivative, switches: list[sp.Expr], region: Region, near: Region
) -> list[Case]:
    """``near`` holds the strict signs, which last throughout a neighbourhood."""
    if not switches:
        branch = sp.Derivative(without_kinks(node.expr, near), *node.variable_count)
        return [case(region, node, _smooth(branch, region), "On this branch,")]
    cases = []
    switch, *others = switches
    for sign, part in region.cases(switch):
        if sign:
            cases += _piece_by_piece(node, others, part, near.where(relation(sign * switch, ">")))
        else:
            cases.append(_at_kink(node, switch, part))
    return cases


def _at_kink(node: sp.Derivative, switch: sp.Expr, region: Region) -> Case:
    """Two analytic branches join smoothly if their derivatives agree up to the order."""
    (x, order), *others = node.variable_count
    slope = switch.diff(x)
    if others or not (slope.is_Rational and slope) or not order.is_Integer:
        raise NoMethod("the kink is not that of a line in one variable")
    root = sp.expand(x - switch / slope)
    branches = [_branch(node.expr, x, root, side, region) for side in (-1, 1)]
    if not all(region.implies(need) for branch in branches for need in analyticity(branch, x)):
        raise NoMethod("a branch was not shown to be smooth")
    jumps = [
        node.expr - branches[0],
        *((branches[1] - branches[0]).diff(x, j) for j in range(order + 1)),
    ]
    for jump in jumps:
        if region.implies(relation(jump, "!=")):
            return case(region, node, None, "The two branches do not join smoothly, so")
        if not region.implies(relation(jump, "==")):
            raise NoMethod("the branches may not join smoothly")
    return case(region, node, branches[1].diff(x, order), "The two branches join smoothly, so")


def _branch(f: sp.Expr, x: sp.Symbol, root: sp.Expr, side: int, region: Region) -> sp.Expr:
    """The formula just to one side of the root, where any other switch keeps its sign."""
    signs = [relation(side * (x - root), ">")]
    for switch in (_switch(kink) for kink in f.atoms(*_KINKS) if kink.has(x)):
        if sign := region.sign(switch):
            signs.append(relation(sign * switch, ">"))
    branch = without_kinks(f, Region(signs))
    if any(kink.has(x) for kink in branch.atoms(*_KINKS)):
        raise NoMethod("two kinks may meet")
    return branch


def _through_operators(node: sp.Derivative, region: Region) -> sp.Expr:
    """The first differentiation of a sum of multiples of finite sums and integrals."""
    x, *later = node.variables
    if later:
        raise NoMethod("only first derivatives pass through a sum or an integral")
    masks = {each: sp.Dummy(real=True) for each in node.expr.atoms(*OPERATORS)}
    outer = node.expr.xreplace(masks)
    if not outer.is_polynomial(*masks.values()):
        raise NoMethod("the formula is not a polynomial in its sums and integrals")
    total = _smooth(sp.Derivative(outer, x), region)
    for inner, mask in masks.items():
        total += outer.diff(mask) * _operator_derivative(inner, x, region)
    return total.xreplace({mask: inner for inner, mask in masks.items()})


def _operator_derivative(node: sp.Expr, x: sp.Symbol, region: Region) -> sp.Expr:
    binder, body = opened(node)
    t, ends = binder.variable, binder.ends
    if binder.operator not in (sp.Sum, sp.Integral) or any(end.is_infinite for end in ends):
        raise NoMethod("the derivative may not pass through this operator")
    low, high = ends
    if binder.operator is sp.Sum:
        if not region.defines(node) or sp.Tuple(*ends).has(x):
            raise NoMethod("the sum was not shown to be defined")
        return binder.around(_smooth(sp.Derivative(body, x), region.where(*binder.interior())))
    # Leibniz's rule, for an integrand that is analytic on the closed range.
    closed = region.where(relation((t - low) * (high - t), ">="))
    _smooth(sp.Derivative(body, t), closed)
    total = binder.around(_smooth(sp.Derivative(body, x), closed)) if body.has(x) else sp.S.Zero
    for end, side in ((high, 1), (low, -1)):
        total += side * substitute(body, {t: end}) * _smooth(sp.Derivative(end, x), region)
    return total
