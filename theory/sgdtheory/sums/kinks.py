"""Cutting a range of summation where an absolute value, a minimum or a maximum changes branch."""

from dataclasses import replace

import sympy as sp

from sgdtheory.conditions import relation
from sgdtheory.notation import bound_in
from sgdtheory.region import Region
from sgdtheory.sums.ranges import Range


def cut_at_a_kink(span: Range, region: Region) -> sp.Expr | None:
    """The same sum or product over two ranges, if the kink is at an integer that lies between."""
    k = span.index
    for kink in sp.ordered(span.body.atoms(sp.Abs, sp.Min, sp.Max)):
        switch = kink.args[0] - sp.Add(*kink.args[1:])
        if len(kink.args) > 2 or not switch.is_polynomial(k) or switch.diff(k) not in (1, -1):
            continue
        root = sp.expand(k - switch * switch.diff(k))
        if root.free_symbols & bound_in(span.body) or not root.is_integer:
            continue
        before, after = _branches(kink)[:: int(switch.diff(k))]
        for cut in (root, root - 1):
            inside = (relation(cut, ">=", span.first - 1), relation(cut, "<=", span.last))
            if all(map(region.implies, inside)):
                return span.join(
                    replace(span, body=span.body.xreplace({kink: before}), last=cut).as_expr(),
                    replace(span, body=span.body.xreplace({kink: after}), first=cut + 1).as_expr(),
                )
    return None


def _branches(kink: sp.Expr) -> tuple[sp.Expr, ...]:
    """Its values where the first argument is below and above the second, or 0."""
    if isinstance(kink, sp.Abs):
        return -kink.args[0], kink.args[0]
    return tuple(kink.args if isinstance(kink, sp.Min) else kink.args[::-1])
