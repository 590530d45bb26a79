"""Find a point of the complex plane at which a formula is not analytic.

Each part of the formula proposes points. A point counts only if the whole formula has a negative
Fourier mode on a tiny circle about it, so that singularities which cancel are not reported.
"""

from collections.abc import Iterator
from itertools import islice

import mpmath
import sympy as sp

from sgdtheory.gaussian.terms import EXPONENTIAL_SUMS, is_identically_zero

_POLE, _BRANCH, _KINK, _JUMP = "a pole", "a branch point", "a kink", "a jump"
_ESSENTIAL = "an essential singularity"

_SINGULAR_VALUES = {
    sp.log: (_BRANCH, (0,)),
    sp.gamma: (_POLE, (0, -1, -2)),
    sp.factorial: (_POLE, (-1, -2)),
    sp.harmonic: (_POLE, (-1, -2)),
    sp.zeta: (_POLE, (1,)),
    **dict.fromkeys((sp.tan, sp.sec), (_POLE, (sp.pi / 2, -sp.pi / 2))),
    **dict.fromkeys((sp.cot, sp.csc), (_POLE, (0, sp.pi))),
    **dict.fromkeys((sp.tanh, sp.sech), (_POLE, (sp.I * sp.pi / 2, -sp.I * sp.pi / 2))),
    **dict.fromkeys((sp.coth, sp.csch), (_POLE, (0, sp.I * sp.pi))),
    **dict.fromkeys((sp.atan, sp.acot, sp.asinh, sp.acsch), (_BRANCH, (sp.I, -sp.I))),
    **dict.fromkeys(
        (sp.asin, sp.acos, sp.asec, sp.acsc, sp.acosh, sp.atanh, sp.acoth, sp.asech),
        (_BRANCH, (1, -1)),
    ),
    **dict.fromkeys((sp.floor, sp.ceiling), (_JUMP, (0, 1))),
    sp.sign: (_JUMP, (0,)),
    sp.Abs: (_KINK, (0,)),
}

_MAX_CANDIDATES = 12
_NEWTON_STARTS = (sp.S.Half + sp.I, -2 + 3 * sp.I, 4 + sp.I / 3)
# On this circle an analytic function's negative modes, which come from aliasing, are near 1e-240.
_NODES, _RADIUS, _DIGITS = 24, sp.Rational(1, 10**20), 260
_NEGLIGIBLE = sp.Rational(1, 10**180)


def find_singularity(formula: sp.Expr, variable: sp.Symbol) -> str | None:
    """A phrase that names a singularity, or None if none was found."""
    others = sorted(formula.free_symbols - {variable}, key=str)
    generic = {each: sp.Rational(sp.prime(rank + 5), 7) for rank, each in enumerate(others)}
    formula = formula.replace(
        lambda node: isinstance(node, sp.Min | sp.Max), lambda node: node.rewrite(sp.Abs)
    )
    for kind, place in islice(_candidates(formula, variable, generic), _MAX_CANDIDATES):
        if _is_singular(formula.xreplace(generic), variable, place.xreplace(generic)):
            if not place.has(sp.Float):
                return f"has {kind} at {variable} = {place}"
            values = "".join(f", {name} = {value}" for name, value in generic.items())
            return f"has {kind} near {variable} = {place.evalf(6, chop=True)}{values}"
    return None


def vanishing_order(formula: sp.Expr, variable: sp.Symbol, place: sp.Expr, most: int) -> int:
    """How many of the first ``most`` Taylor coefficients at ``place`` are shown to vanish."""
    values = (formula.diff(variable, order).subs(variable, place) for order in range(most))
    return next((n for n, value in enumerate(values) if not is_identically_zero(value)), most)


def _candidates(
    formula: sp.Expr, variable: sp.Symbol, generic: dict[sp.Symbol, sp.Expr]
) -> Iterator[tuple[str, sp.Expr]]:
    inside = _exponents(formula)
    for node in sp.postorder_traversal(formula):
        if node.is_Pow and not (node.exp.is_Integer and node.exp > 0):
            kind, values = (_POLE if node.exp.is_Integer else _BRANCH), (0,)
        else:
            kind, values = _SINGULAR_VALUES.get(node.func, ("", ()))
        if kind == _POLE and any(argument.has(node) for argument in inside):
            kind = _ESSENTIAL
        for value in values if kind and node.args[0].has(variable) else ():
            for zero in _zeros(node.args[0] - value, variable, generic):
                if kind not in (_KINK, _JUMP) or zero.xreplace(generic).evalf(chop=True).is_real:
                    yield kind, zero


def _exponents(formula: sp.Expr) -> list[sp.Expr]:
    return [node.args[0] for node in formula.atoms(sp.exp, *EXPONENTIAL_SUMS)]


def _zeros(
    formula: sp.Expr, variable: sp.Symbol, generic: dict[sp.Symbol, sp.Expr]
) -> Iterator[sp.Expr]:
    """Some zeros: exact where the equation unwinds, and otherwise by Newton's method."""
    quadratic = formula.is_polynomial(variable) and formula.diff(variable, 3) == 0
    mild = all(abs(node.exp) <= 4 for node in formula.atoms(sp.Pow) if node.exp.is_Rational)
    if quadratic or (mild and formula.count(variable) == 1):
        try:
            yield from reversed(sp.solve(formula, variable, simplify=False))
            return
        except NotImplementedError:
            pass
    if is_identically_zero(formula.subs(variable, 0)):
        yield sp.S.Zero
    for start in _NEWTON_STARTS:
        try:
            yield sp.nsolve(formula.xreplace(generic), variable, start, prec=60, maxsteps=200)
        except (ValueError, ZeroDivisionError, OverflowError):
            continue


def _is_singular(formula: sp.Expr, variable: sp.Symbol, place: sp.Expr) -> bool:
    # |f| continues from either side of a real zero as sqrt(f²), whose cut shows the kink.
    formula = formula.replace(sp.Abs, lambda argument: sp.sqrt(argument**2))
    formula = formula.replace(sp.sign, lambda argument: argument / sp.sqrt(argument**2))
    inside = _exponents(formula)
    centre = place.evalf(_DIGITS)
    turns = [sp.exp(sp.I * sp.pi * (2 * k + 1) / _NODES).evalf(_DIGITS) for k in range(_NODES)]
    points = [{variable: centre + _RADIUS * turn} for turn in turns]
    # The exponential of a pole is singular too, and too large to evaluate.
    if any(abs(part.evalf(_DIGITS, subs=points[0])) > 1 / sp.sqrt(_RADIUS) for part in inside):
        return any(_is_singular(part, variable, place) for part in inside)
    values = [formula.evalf(_DIGITS, subs=point) for point in points]
    if not all(value.is_number and value.is_finite for value in values):
        return False
    # Aliasing hides a pole whose order is near the node count; the maximum principle shows it.
    nearer = formula.evalf(_DIGITS, subs={variable: centre + _RADIUS * turns[0] / 2})
    return bool(abs(nearer) > 2 * max(map(abs, values))) or _has_negative_mode(values, turns)


def _has_negative_mode(values: list[sp.Expr], turns: list[sp.Expr]) -> bool:
    with mpmath.workdps(_DIGITS):
        samples, units = ([mpmath.mpmathify(x) for x in each] for each in (values, turns))
        scale = max(map(abs, samples))
        modes = (mpmath.fdot(samples, [u**k for u in units]) for k in range(1, _NODES // 2 + 1))
        return any(abs(mode) > scale * mpmath.mpmathify(_NEGLIGIBLE) for mode in modes)
