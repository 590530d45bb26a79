"""A normal form for finite sums and products, and the step from n back to n - 1.

Each rewriting is an identity wherever its input is defined. One that needs a range to be long
enough is made only if the region proves it.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import lru_cache

import sympy as sp

from sgdtheory.conditions import relation
from sgdtheory.notation import Largest, Recursion, substitute
from sgdtheory.proofs import NoMethod
from sgdtheory.region import Region
from sgdtheory.sums.kinks import cut_at_a_kink
from sgdtheory.sums.ranges import Range

INDEXED = (sp.Sum, sp.Product, Recursion)
MAX_WRITTEN_OUT = 12
MAX_MONOMIALS = 400

# A variable is named for the depth of the ranges inside it, so that equal sums look alike.
_BOUND = tuple(sp.Dummy(name, integer=True) for name in "jilmru")


def outermost(expression: sp.Basic, kinds: tuple[type, ...] = INDEXED) -> list[sp.Expr]:
    """The nodes of these kinds that lie inside no other and under no binder."""

    def search(node: sp.Basic) -> Iterator[sp.Expr]:
        if isinstance(node, kinds):
            yield node
        elif not isinstance(node, (*INDEXED, sp.Integral, Largest)):
            for part in node.args:
                yield from search(part)

    return list(dict.fromkeys(search(expression)))


def rewrite_outermost(expression: sp.Expr, change: Callable[[sp.Expr], sp.Expr]) -> sp.Expr:
    changes = {node: change(node) for node in outermost(expression)}
    kept = {node: node for node in outermost(expression, (sp.Integral, Largest))}
    return expression.xreplace(kept | changes)


def depth(node: sp.Basic) -> int:
    """How deeply sums, products and recursions nest."""
    own = len(node.limits) if hasattr(node, "limits") else int(isinstance(node, Recursion))
    return own + max(map(depth, node.args), default=0)


@lru_cache(maxsize=5000)
def normal_form(expression: sp.Expr, region: Region) -> sp.Expr:
    """Distribute sums, write short ranges out, and give like ranges the same ends."""
    spread = rewrite_outermost(expression, lambda node: _spread(node, region))
    aligned = spread.xreplace(_common_ranges(spread, region) | _common_arguments(spread, region))
    return spread if aligned == spread else normal_form(aligned, region)


@lru_cache(maxsize=5000)
def _spread(node: sp.Expr, region: Region) -> sp.Expr:
    if isinstance(node, Recursion):
        return _unrolled(node, region)
    span = Range.of(node)
    if span.first.is_infinite or span.last.is_infinite:
        return _named(span)
    count = sp.expand(span.last - span.first + 1)
    if count.is_Integer and 0 <= count <= MAX_WRITTEN_OUT:
        return normal_form(span.join(*span.trimmed(int(count), 0)[1]), region)
    if not span.has_terms(0, region):
        return node
    span = span.fresh()
    if (halves := cut_at_a_kink(span, region)) is not None:
        return normal_form(halves, region)
    inside = span.inside(region)
    body = normal_form(span.body, inside)
    if span.kind is sp.Product:
        return _named(replace(span, body=body)) if body.has(span.index) else body**count
    parts = separate(body, span.index, inside).items()
    return sp.Add(*(c * (count if f == 1 else _named(replace(span, body=f))) for f, c in parts))


def _named(span: Range) -> sp.Expr:
    level = depth(span.body)
    if level >= len(_BOUND):
        raise NoMethod(f"sums nest more than {len(_BOUND)} deep")
    return span.over(_BOUND[level]).as_expr()


def _unrolled(node: Recursion, region: Region) -> sp.Expr:
    _, first, initial, at = node.args
    count = sp.expand(at - first)
    if count == 0:
        return normal_form(initial, region)
    if count.is_Integer and 0 < count <= MAX_WRITTEN_OUT // 2:
        return normal_form(last_step(node), region)
    return node


def last_step(node: Recursion) -> sp.Expr:
    """The term in terms of the one before it."""
    step, first, initial, at = node.args
    index, previous = step.variables
    return substitute(step.expr, {index: at, previous: Recursion(step, first, initial, at - 1)})


def separate(body: sp.Expr, index: sp.Symbol, region: Region) -> dict[sp.Expr, sp.Expr]:
    """Write ``body`` as a sum of functions of the index (the keys) times constants."""
    if index not in body.free_symbols:
        return {sp.S.One: body}
    if body.is_Add:
        pairs = [pair for part in body.args for pair in separate(part, index, region).items()]
    elif body.is_Mul or (body.is_Pow and body.exp.is_Integer and 1 < body.exp <= MAX_WRITTEN_OUT):
        pairs = [(sp.S.One, sp.S.One)]
        for factor in body.args if body.is_Mul else [body.base] * body.exp:
            parts = separate(factor, index, region).items()
            pairs = list(_collected([(f * g, c * d) for f, c in pairs for g, d in parts]).items())
    elif (split := _split_factor(body, index, region)) is not None:
        pairs = split
    else:
        pairs = [(body, sp.S.One)]
    return _collected(pairs)


def _collected(pairs: list[tuple[sp.Expr, sp.Expr]]) -> dict[sp.Expr, sp.Expr]:
    if len(pairs) > MAX_MONOMIALS:
        raise NoMethod(f"a summand has more than {MAX_MONOMIALS} terms")
    total: dict[sp.Expr, sp.Expr] = defaultdict(lambda: sp.S.Zero)
    for function, constant in pairs:
        number, function = function.as_coeff_Mul()
        total[function] += number * constant
    return {function: constant for function, constant in total.items() if constant != 0}


def _split_factor(
    body: sp.Expr, index: sp.Symbol, region: Region
) -> list[tuple[sp.Expr, sp.Expr]] | None:
    """Separate (ak)^p, log(ak) and a^(k + b), where the signs allow it."""
    if body.is_Pow or isinstance(body, sp.exp):
        base, exponent = body.as_base_exp()
        if index not in base.free_symbols:
            fixed, moving = sp.expand(exponent).as_independent(index, as_Add=True)
            if fixed != 0 and region.implies(relation(base, "!=" if fixed.is_integer else ">")):
                return [(base**moving, base**fixed)]
            # A base that may be 0 splits only between natural exponents.
            shift, rest = sp.expand(exponent).as_coeff_Add()
            natural = shift.is_Integer and shift > 0 and rest.is_integer
            splits = natural and region.implies(relation(rest, ">="))
            return [(base**rest, base**shift)] if splits else None
        if index in exponent.free_symbols:
            return None
    elif not isinstance(body, sp.log):
        return None
    fixed, moving = body.args[0].as_independent(index, as_Add=False)
    if fixed == 1 or not all(region.implies(relation(part, ">")) for part in (fixed, moving)):
        return None
    if body.is_Pow:
        return [(moving**body.exp, fixed**body.exp)]
    return [(sp.log(moving), sp.S.One), (sp.S.One, sp.log(fixed))]


def _common_ranges(expression: sp.Expr, region: Region) -> dict[sp.Expr, sp.Expr]:
    """Cut ranges that differ by a few terms down to the part that they share."""
    families = defaultdict(list)
    for node in outermost(expression):
        if isinstance(node, Recursion):
            families[*node.args[:3], node.args[3].as_coeff_Add()[1]].append(node)
        else:
            span = Range.of(node)
            ends = (end.as_coeff_Add(rational=True)[1] for end in (span.first, span.last))
            families[span.kind, span.body, span.index, *ends].append(node)
    changes: dict[sp.Expr, sp.Expr] = {}
    for nodes in (nodes for nodes in families.values() if len(nodes) > 1):
        align = _align_recursions if isinstance(nodes[0], Recursion) else _align_ranges
        changes |= align(nodes, region)
    return changes


def _common_arguments(expression: sp.Expr, region: Region) -> dict[sp.Expr, sp.Expr]:
    """Reduce gamma functions and harmonic numbers to the least of arguments an integer apart."""
    changes, families = {}, defaultdict(list)
    for node in outermost(expression, (sp.gamma, sp.factorial, sp.binomial, sp.harmonic)):
        if isinstance(node, sp.factorial):
            changes[node] = sp.gamma(node.args[0] + 1)
        elif isinstance(node, sp.binomial):
            n, k = node.args
            if k.is_Integer and k <= MAX_WRITTEN_OUT:
                changes[node] = sp.expand_func(node)
            elif all(region.implies(relation(x, ">", -1)) for x in (k, n - k, n)):
                changes[node] = sp.gamma(n + 1) / (sp.gamma(k + 1) * sp.gamma(n - k + 1))
        elif node.args[1:] in ((), (1,)):
            offset, rest = sp.expand(node.args[0]).as_coeff_Add(rational=True)
            families[node.func, rest, offset % 1].append((offset, node))
    for (kind, rest, _), members in families.items():
        least = min(offset for offset, _ in members)
        for offset, node in (each for each in members if each[0] - least <= MAX_WRITTEN_OUT):
            steps = [rest + least + j for j in range(offset - least)]
            base = kind(rest + least)
            gamma = kind is sp.gamma
            changes[node] = (
                sp.Mul(base, *steps) if gamma else sum((1 / (x + 1) for x in steps), base)
            )
    return changes


def _align_recursions(nodes: list[sp.Expr], region: Region) -> dict[sp.Expr, sp.Expr]:
    earliest, *_, latest = sorted(nodes, key=lambda node: node.args[3].as_coeff_Add()[0])
    if latest.args[3] - earliest.args[3] > MAX_WRITTEN_OUT:
        return {}
    return {latest: last_step(latest)} if _has_stepped(latest, region) else {}


def _has_stepped(node: Recursion, region: Region) -> bool:
    return region.implies(relation(node.args[3], ">", node.args[1]))


def _align_ranges(nodes: list[sp.Expr], region: Region) -> dict[sp.Expr, sp.Expr]:
    spans = [Range.of(node) for node in nodes]
    first = max((span.first for span in spans), key=lambda end: end.as_coeff_Add()[0])
    last = min((span.last for span in spans), key=lambda end: end.as_coeff_Add()[0])
    changes = {}
    for node, span in zip(nodes, spans, strict=True):
        front, back = first - span.first, sp.S.Zero if last == sp.oo else span.last - last
        near = front.is_Integer and back.is_Integer and front + back <= MAX_WRITTEN_OUT
        if near and span.has_terms(front + back, region):
            core, ends = span.trimmed(int(front), int(back))
            changes[node] = span.join(core.as_expr(), *ends)
    return changes


@lru_cache(maxsize=5000)
def step_back(expression: sp.Expr, n: sp.Symbol, region: Region) -> sp.Expr:
    """The same value, with each range that ends at n + b rewritten to end one term sooner."""

    def stepped(node: sp.Expr) -> sp.Expr:
        if n not in node.free_symbols:
            return node
        if isinstance(node, Recursion):
            steps = _moves_with(node.args[3], n) == 1 and _has_stepped(node, region)
            return last_step(node) if steps else node
        span = Range.of(node).fresh()
        count = _moves_with(span.last, n)
        if span.last.is_infinite or not span.has_terms(count, region):
            return node
        core, ends = span.trimmed(0, count)
        core = replace(core, body=step_back(core.body, n, core.inside(region)))
        ends = [step_back(normal_form(end, region), n, region) for end in ends]
        return span.join(core.as_expr(), *ends)

    return rewrite_outermost(expression, stepped)


def _moves_with(end: sp.Expr, n: sp.Symbol) -> int:
    """How many terms an end gains when n grows by one."""
    gain = sp.expand(end - end.xreplace({n: n - 1})) if end.has(n) else sp.S.Zero
    return int(gain) if gain.is_Integer and 0 <= gain <= MAX_WRITTEN_OUT else 0
