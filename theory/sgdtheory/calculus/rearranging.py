"""Tactics that need no calculus: cases, substitution, factors and logarithms."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product

import sympy as sp

from sgdtheory.calculus.intervals import roots
from sgdtheory.calculus.samples import signs
from sgdtheory.calculus.tasks import Plan, Task
from sgdtheory.conditions import map_sides, relation
from sgdtheory.hypotheses import ForAll
from sgdtheory.notation import substitute
from sgdtheory.region import Region
from sgdtheory.text import to_text

_SIMPLER_SLOPE = (sp.log, sp.atan, sp.asin, sp.erf)


def substituted(task: Task) -> Iterator[Plan]:
    """Use a hypothesis that fixes a symbol."""
    equations = [each for each in task.region.evaluable().given if isinstance(each, sp.Eq)]
    for equation, x in product(equations, reversed(task.symbols)):
        for root in roots(equation.lhs - equation.rhs, x):
            if task.region.implies(relation(x, "==", root)):
                yield _fixing(task, x, root, equation)
                return


def _fixing(task: Task, x: sp.Symbol, value: sp.Expr, equation: sp.Eq) -> Plan:
    def change(side: sp.Basic) -> sp.Basic:
        return substitute(side, {x: value})

    def changed(conditions: tuple[sp.Basic, ...]) -> list[sp.Basic]:
        kept = (each for each in conditions if each != equation and not each.has(ForAll))
        return [map_sides(each, change) for each in kept]

    need = task.showing(
        change(task.gap),
        task.strict,
        Region(changed(task.region.given), changed(task.region.facts)),
    )
    return Plan(f"Putting {to_text(x)} = {to_text(value)}", (need,), depth=0)


def branches(task: Task) -> Iterator[Plan]:
    """Take the cases of the innermost absolute value, extremum or definition by cases."""
    if task.gap.has(sp.Sum, sp.Product, sp.Integral, sp.Lambda):
        return
    for node in sp.postorder_traversal(task.gap):
        if not (cases := _cases(node)) or not task.region.defines(node):
            continue
        parts = [replace(task, gap=task.gap.xreplace({node: x})).where(*on) for x, on in cases]
        yield _by_cases(f"In each case of {to_text(node)}", parts)
        return


def _cases(node: sp.Basic) -> list[tuple[sp.Expr, list[sp.Basic]]]:
    if isinstance(node, sp.Abs):
        return [(side * node.args[0], [relation(side * node.args[0], ">=")]) for side in (1, -1)]
    if isinstance(node, sp.Min | sp.Max):
        order = "<=" if isinstance(node, sp.Min) else ">="
        return [(x, [relation(x, order, y) for y in node.args if y != x]) for x in node.args]
    if isinstance(node, sp.floor | sp.ceiling):
        whole, side = sp.Dummy("k", integer=True), 1 if isinstance(node, sp.floor) else -1
        excess = side * (node.args[0] - whole)
        return [(whole, [relation(excess, ">="), relation(excess, "<", 1)])]
    if isinstance(node, sp.Piecewise):
        tests = [test for _, test in node.args]
        return [(x, [*map(sp.Not, tests[:i]), test]) for i, (x, test) in enumerate(node.args)]
    return []


def _by_cases(reason: str, parts: list[Task]) -> Plan:
    return Plan(reason, tuple(part for part in parts if not part.region.implies(sp.false)), depth=0)


def by_sign(task: Task, expression: sp.Expr, depth: int = 0) -> Iterator[Plan]:
    cases = task.region.cases(expression)
    if len(cases) > 1:
        parts = tuple(replace(task, region=region) for _, region in cases)
        yield Plan(f"For each sign of {to_text(expression)}", parts, depth)


def zero_bases(task: Task) -> Iterator[Plan]:
    """Set apart the points at which the base of a real power vanishes."""
    for node in sp.postorder_traversal(task.gap):
        if node.is_Pow and not node.exp.is_Rational and task.region.sign(node.base) is None:
            yield from by_sign(task, node.base)
            return


def factored(task: Task) -> Iterator[Plan]:
    """Drop the factors whose sign is known, and ask for the signs of the others."""
    needs, mixed, side = [], [], 1
    for factor, power in task.region.factors(task.gap):
        strict = task.strict or power < 0
        if power % 2 == 0 and (not strict or task.region.implies(relation(factor, "!="))):
            continue
        seen = signs(factor, task.region) - {0}
        if len(seen) != 1:
            mixed.append(factor**power)
            continue
        (sign,) = seen
        side *= sign ** (power % 2)
        needs.append(task.showing(sign * factor, strict))
    if mixed or side < 0:
        needs.append(task.showing(side * sp.Mul(*mixed), task.strict))
    needs = [need for need in needs if not need.region.implies(need.condition)]
    yield Plan("By the signs of its factors", tuple(replace(n, shaped=True) for n in needs), 0)
    if len(mixed) > 1:
        yield from by_sign(task, min(mixed, key=sp.count_ops), depth=1)


def isolated(task: Task) -> Iterator[Plan]:
    """Divide by the coefficient of a logarithm, which one derivative then removes."""
    top, bottom = sp.fraction(sp.Mul(*(f**n for f, n in task.region.factors(task.gap))))
    gap = sp.expand(top, power_base=False, power_exp=False, log=False)
    for node in sorted(gap.atoms(*_SIMPLER_SLOPE), key=sp.default_sort_key)[:3]:
        letter = sp.Dummy(real=True)
        linear = gap.xreplace({node: letter})
        weight = sp.factor(linear.diff(letter))
        if not node.free_symbols or weight.has(letter) or weight == 0:
            continue
        ratio = node + linear.xreplace({letter: 0}) / weight
        if (side := task.region.sign(weight / bottom)) in (1, -1):
            need = replace(task, gap=side * ratio, shaped=True)
            yield Plan(f"Dividing by {to_text(side * weight / bottom)}", (need,), depth=0)
        elif task.region.defines(weight):
            yield from by_sign(task, weight, depth=1)


def logarithms(task: Task) -> Iterator[Plan]:
    """Compare the logarithms of the positive and the negative terms."""
    powers = [node.as_base_exp()[1] for node in task.gap.atoms(sp.Pow, sp.exp)]
    if all(exponent.is_Integer for exponent in powers):
        return
    terms = sp.Add.make_args(task.gap)
    added = sp.Add(*(term for term in terms if signs(term, task.region) - {0} == {1}))
    growing = [
        t for t in terms if t.has(sp.exp) or any(not p.exp.is_Rational for p in t.atoms(sp.Pow))
    ]
    for first in dict.fromkeys([added, *growing[:2]]):
        sides = (first, first - task.gap)
        larger, smaller = sides if first == added or first in added.args else (-sides[1], -sides[0])
        if larger != 0 and smaller != 0:
            gap = sp.log(larger, evaluate=False) - sp.log(smaller, evaluate=False)
            if all(task.region.implies(relation(side, ">")) for side in (larger, smaller)):
                expanded = sp.Mul(*(f**n for f, n in task.region.factors(gap)))
                yield Plan("Taking logarithms", (task.showing(expanded, task.strict),))
            elif task.region.implies(relation(larger, ">")):
                yield from by_sign(task, smaller, depth=1)
