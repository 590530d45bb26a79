"""Limits: by expansion, along subsequences, and under an integral."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import combinations

import sympy as sp

from sgdtheory import rates
from sgdtheory.calculus.smoothness import continuity
from sgdtheory.conditions import relation
from sgdtheory.integrals import Case
from sgdtheory.integrals.algebra import with_signs
from sgdtheory.notation import substitute
from sgdtheory.operators import OPERATORS, Binder, opened
from sgdtheory.proofs import NoMethod, Step
from sgdtheory.reduction.cases import case, is_integrable, is_proved
from sgdtheory.region import Region
from sgdtheory.statements import AtMost, Equal


def limit_values(node: sp.Limit, region: Region) -> list[Case]:
    try:
        return _by_expansion(node, region)
    except NoMethod:
        with suppress(NoMethod):
            return [_along_subsequences(node, region)]
        raise


def _by_expansion(node: sp.Limit, region: Region) -> list[Case]:
    body, variable, point, direction = node.args
    how = "By the asymptotic expansion,"
    if point.is_infinite or direction.name != "+-":
        cases = rates.limit(body, variable, region, point, 1 if direction.name == "+" else -1)
        return [case(each.region, node, each.value, how) for each in cases]
    return [
        case(part, node, value, "By the expansions on both sides,")
        for right in rates.limit(body, variable, region, point, 1)
        for left in rates.limit(body, variable, right.region, point, -1)
        for part, value in _common(left, right.value)
    ]


def _common(left: rates.Case, right: sp.Expr | None) -> list[tuple[Region, sp.Expr | None]]:
    if left.value == right:
        return [(left.region, right)]
    if any(value is None or value.is_infinite for value in (left.value, right)):
        return [(left.region, None)]
    return [(part, None if sign else right) for sign, part in left.region.cases(left.value - right)]


def _single_limit(formula: sp.Expr, variable: sp.Symbol, region: Region) -> sp.Expr:
    first, *others = rates.limit(formula, variable, region)
    if others or first.value is None:
        raise NoMethod("the limit is not the same throughout")
    return first.value


def _towards_infinity(node: sp.Limit) -> tuple[sp.Expr, sp.Symbol]:
    """The body, in a variable that tends to +oo. A two-sided limit is taken from the right."""
    body, variable, point, direction = node.args
    if point.is_infinite:
        return substitute(body, {variable: sp.sign(point) * variable}), variable
    side = -1 if direction.name == "-" else 1
    return substitute(body, {variable: point + side / variable}), variable


def _along_subsequences(node: sp.Limit, region: Region) -> Case:
    body, variable = _towards_infinity(node)
    m = sp.Dummy("m", integer=True, positive=True)
    found = {}
    for path in _paths(body, variable, m):
        with suppress(NoMethod):
            along = substitute(body, {variable: path}).replace(_is_periodic, _expanded)
            found[path] = _single_limit(along, m, region)
    for (one, first), (other, second) in combinations(found.items(), 2):
        infinite = first.is_infinite or second.is_infinite
        if first != second and (infinite or region.implies(relation(first, "!=", second))):
            text = f"Along {one} and {other}, for whole {m}, it tends to {first} and {second}, so"
            return case(region, node, None, text.replace("_m", "m"))
    raise NoMethod("no two subsequences have different limits")


def _is_periodic(node: sp.Basic) -> bool:
    return isinstance(node, sp.sin | sp.cos | sp.floor | sp.ceiling)


def _expanded(node: sp.Function) -> sp.Expr:
    return node.func(sp.expand(node.args[0]))


def _paths(body: sp.Expr, variable: sp.Symbol, m: sp.Symbol) -> Iterator[sp.Expr]:
    """Sequences that tend to infinity, along which a periodic part is constant."""
    if variable.is_integer:
        yield from (12 * m + offset for offset in range(4))
        return
    for node in sp.ordered(filter(_is_periodic, body.atoms(sp.Function))):
        scale, inner = node.args[0].as_independent(variable, as_Add=False)
        base, power = inner.as_base_exp()
        period = 2 * sp.pi if isinstance(node, sp.sin | sp.cos) else sp.S.One
        if scale.free_symbols or not (power.is_Rational and power > 0):
            continue
        for quarter in range(4):
            level = (period * (m + sp.Rational(quarter, 4)) / abs(scale)) ** (1 / power)
            if base in (variable, sp.log(variable)):
                yield level if base == variable else sp.exp(level)


def dominated_limit(node: sp.Limit, region: Region) -> Case:
    """Dominated convergence, after a substitution that spreads out mass gathering at an end."""
    body, n = _towards_infinity(node)
    weight, integral = body.as_independent(sp.Integral, as_Add=False)
    if not isinstance(integral, sp.Integral) or node.args[3].name == "+-":
        raise NoMethod("the limit is not that of an integral")
    binder, integrand = opened(integral)
    if integrand.has(*OPERATORS):
        raise NoMethod("the integrand is not in closed form")
    late = region.where(*Binder(sp.Limit, n, (sp.oo, sp.S.One)).approach(node.free_symbols))
    u = sp.Dummy("u", real=True)
    for meaning, ends in _rescalings(binder, u, n):
        spread = Binder(sp.Integral, u, ends)
        inside = late.where(relation(ends[0], "<", u), relation(u, "<", ends[1]))
        inside = Region(each for each in inside.given if not each.has(sp.oo, -sp.oo))
        moved = substitute(weight * integrand, {binder.variable: meaning}) * meaning.diff(u)
        with suppress(NoMethod):
            moved = with_signs(sp.powsimp, moved, inside)
            value, bound = _dominated(moved, spread, n, region, inside)
            steps = (
                Step("Substitute", Equal(binder.variable, meaning)),
                Step("For a large index the integrand has an integrable bound,", bound),
                Step("So, by dominated convergence,", Equal(node, value)),
            )
            return Case(region, value, steps[meaning == u :])
    raise NoMethod("no integrable bound on the integrand was found")


def _rescalings(
    binder: Binder, u: sp.Symbol, n: sp.Symbol
) -> Iterator[tuple[sp.Expr, tuple[sp.Expr, ...]]]:
    yield u, binder.ends
    if binder.ends == (0, 1):
        yield u ** (1 / n), binder.ends
    for scale in (n, sp.sqrt(n)):
        yield u / scale, tuple(end if end.is_infinite else end * scale for end in binder.ends)


def _dominated(
    integrand: sp.Expr, binder: Binder, n: sp.Symbol, region: Region, inside: Region
) -> tuple[sp.Expr, AtMost]:
    """The integral of the pointwise limit. The ranges must rise to, and lie within, the last."""
    u = binder.variable
    low, high = (_single_limit(end, n, region) if end.has(n) else end for end in binder.ends)
    last = Binder(sp.Integral, u, (low, high))
    ordered = low == -sp.oo or high == sp.oo or region.implies(relation(low, "<", high))
    pairs = zip(binder.ends, last.ends, strict=True)
    if low == high or not ordered or any(e.has(n) and not final.is_infinite for e, final in pairs):
        raise NoMethod("the range does not rise to its limit")
    whole = region.where(*last.interior())
    fixed, varying = integrand.as_independent(n, as_Add=False)
    pointwise = _single_limit(varying, n, whole)
    if pointwise.is_infinite or not all(map(inside.implies, continuity(integrand, u))):
        raise NoMethod("the integrand has no finite limit, or may not be continuous")
    for bound in dict.fromkeys((sp.S.One, 2 * abs(pointwise), 2 + abs(pointwise))):
        majorant = abs(fixed) * bound
        if is_integrable(majorant, last, region) and all(
            is_proved(side * varying, "<=", bound, inside) for side in (1, -1)
        ):
            return last.around(fixed * pointwise), AtMost(abs(integrand), majorant)
    raise NoMethod("no bound was proved")
