"""Bounds on norms and their means, by the triangle inequality and bounds on the parts.

Random vectors have finite second moments, so a rate O(r_t) with r_t > 0 is a bound C · r_t at
every index.
"""

from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache

import sympy as sp

from sgdtheory.conditions import relation
from sgdtheory.hypotheses import ForAll, Setting
from sgdtheory.linear.notation import MatrixSum, Term, has_matrices
from sgdtheory.notation import Mean, Norm, bound_in, unfold
from sgdtheory.proofs import Goal, NoMethod, Open, Outcome, Proof, Step, attempt
from sgdtheory.provers.asymptotics import by_rates
from sgdtheory.provers.domination import with_constants_outside
from sgdtheory.provers.integration import by_integration
from sgdtheory.provers.large_indices import far_out
from sgdtheory.provers.rules import Rule, inside, rules_of
from sgdtheory.region import Region
from sgdtheory.statements import AtMost, BigO, Comparison, Equal, LittleO, Statement, TendsTo

CONSTANT = sp.Dummy("C", positive=True)
"""One constant serves all the rates, as the largest of theirs."""


def by_minkowski(goal: Goal) -> Outcome:
    """Prove an upper bound, an upper rate or the limit 0 for a norm, or a mean of one."""
    statement = goal.statement.map(unfold)
    vanishes = isinstance(statement, TendsTo) and statement.claimed == 0
    if not (vanishes or isinstance(statement, AtMost | BigO | LittleO)):
        raise NoMethod("the statement is no upper bound")
    majorant, used = _majorant(far_out(goal.saying(statement.claiming(sp.S.Zero))))
    plain = tuple(x for x in goal.given if not (has_matrices(x) or isinstance(x, Setting)))
    bounded, prover = replace(statement, quantity=majorant), by_rates
    if isinstance(statement, AtMost):
        bounded, prover = (
            _without_norms(bounded),
            by_integration if majorant.has(sp.Integral) else _by_algebra,
        )
    ending = attempt(prover, Goal(bounded, plain))
    if not isinstance(ending, Proof):
        return Open("the bound that the triangle inequality gives is not small enough")
    steps = [Step("Use", each) for each in used]
    text = "By the triangle inequality, which also holds for root mean squares (Minkowski),"
    steps.append(Step(text, AtMost(statement.quantity, majorant)))
    if not isinstance(statement, AtMost):
        steps += ending.steps
    return Proof((*steps, Step("Therefore", goal.statement)))


def _without_norms(statement: Statement) -> Statement:
    sides = sp.Tuple(statement.quantity, statement.claimed)
    bound = {name for node in sides.atoms(sp.Sum, sp.Integral) for name in node.variables}
    norms = (norm for norm in sides.atoms(Norm) if not norm.free_symbols & bound)
    names = {norm: sp.Symbol(str(norm), nonnegative=True) for norm in norms}
    return statement.map(lambda side: side.xreplace(names))


def _by_algebra(goal: Goal) -> Outcome:
    assert isinstance(goal.statement, Comparison)
    holds = Region(goal.given).implies(goal.statement.as_condition())
    return Proof(()) if holds else Open("the comparison was not shown")


def _moving(goal: Goal) -> set[sp.Basic]:
    """The goal's index, and the variables of the ranges that a bound may be used in."""
    statements = (each.statement for each in (goal, *goal.lemmas))
    sides = sp.Tuple(*(side for x in statements for side in (x.quantity, x.claimed)), *goal.given)
    return bound_in(sides) | {getattr(goal.statement, "index", None)}


def _rules(goal: Goal, region: Region) -> Iterator[Rule]:
    """Hypotheses on sizes, and all that lemmas say. A vector's own equation may never end."""
    for rule in rules_of(goal, region):
        if isinstance(rule.source, Statement) or isinstance(rule.says.quantity, Norm | Mean):
            yield rule
    for lemma in goal.lemmas:
        said = lemma.statement.map(unfold)
        if isinstance(said, BigO) and all(map(region.implies, lemma.given)):
            is_moment = isinstance(said.quantity, Mean) and said.index.is_integer
            # The constant of a rate may depend on every other symbol.
            if is_moment and not said.free_symbols & _moving(goal) and _is_positive(said, region):
                bound = AtMost(said.quantity, CONSTANT * said.claimed)
                yield Rule(bound, said, (said.index,), (relation(said.index, ">=", 1),))


def _is_positive(rate: BigO, region: Region) -> bool:
    """At every index from 1 on, whatever the hypotheses say of a symbol with the same name."""
    start = relation(rate.index, ">=", 1)
    return region.implies(ForAll(rate.index, start, relation(rate.claimed, ">")))


@lru_cache(maxsize=256)
def _majorant(goal: Goal) -> tuple[sp.Expr, tuple[sp.Basic | Statement, ...]]:
    region = Region(goal.given)
    if not region.has_points():
        raise NoMethod("no point was found that meets the hypotheses")
    bounds = _Bounds(list(_rules(goal, region)), _moving(goal))
    return bounds.above(goal.statement.quantity, region), tuple(bounds.used)


class _Bounds:
    """Each method gives a formula that equals its argument, or bounds its absolute value."""

    def __init__(self, rules: list[Rule], moving: set[sp.Basic]) -> None:
        self.rules, self.moving = rules, moving
        self.used: dict[sp.Basic | Statement, None] = {}

    def _known(self, node: sp.Basic, region: Region) -> sp.Basic | None:
        for rule in self.rules:
            value = rule.applied(node, region)
            if value is not None and (isinstance(rule.says, Equal) or _is_size(node, region)):
                self.used[rule.source] = None
                return value
        return None

    def above(self, node: sp.Expr, region: Region) -> sp.Expr:
        if not has_matrices(node):
            return node
        if isinstance(node, sp.Trace) and not (node.atoms(Term) or node.free_symbols & self.moving):
            return sp.Symbol(f"|tr {node.arg}|", nonnegative=True)
        if (known := self._known(node, region)) is not None:
            return self.above(known, region)
        if isinstance(node, Norm):
            return node
        if isinstance(node, Mean):
            norm, power = node.args[0].as_base_exp()
            if isinstance(norm, Norm) and power in (1, 2):
                return self._size(norm.args[0], power, region) ** power
        elif isinstance(node, sp.Sum | sp.Integral) and len(node.limits) == 1:
            return _summed(
                node.func, self.above(node.function, inside(node, region)), node.limits[0]
            )
        elif node.is_Pow and node.exp.is_Rational and node.exp > 0:
            if isinstance(node.base, Norm | Mean):
                return self.above(node.base, region) ** node.exp
        elif node.is_Mul and all(_is_size(each, region) for each in node.args):
            return sp.Mul(*(self.above(each, region) for each in node.args))
        raise NoMethod(f"nothing bounds {node}")

    def _size(self, vector: sp.MatrixExpr, power: int, region: Region) -> sp.Expr:
        """A bound on the mean of the norm, or for the power 2 on its root mean square."""
        if (known := self._known(Mean(Norm(vector) ** 2), region)) is not None:
            return _root(self.above(known, region), region)
        if power == 1 and (known := self._known(Norm(vector), region)) is not None:
            return self.above(with_constants_outside(Mean(known)), region)
        if (known := self._known(vector, region)) is not None:
            return self._size(known, power, region)
        if isinstance(vector, sp.MatAdd):
            return sp.Add(*(self._size(each, power, region) for each in vector.args))
        if isinstance(vector, MatrixSum):
            size = self._size(vector.function, power, inside(vector, region))
            return _summed(sp.Sum, size, vector.limits[0])
        scale, factors = vector.as_coeff_matrices() if vector.is_MatMul else (1, [vector])
        if scale == 1 or len(factors) > 1 or has_matrices(scale):
            raise NoMethod(f"nothing bounds the size of {vector}")
        return self._magnitude(scale, region) * self._size(factors[0], power, region)

    def _magnitude(self, scale: sp.Expr, region: Region) -> sp.Expr:
        for signed in (scale, -scale):
            if region.implies(relation(signed, ">=")):
                known = self._known(signed, region)
                return signed if known is None else known
        return sp.Abs(scale, evaluate=False)


def _is_size(factor: sp.Expr, region: Region) -> bool:
    """Whether it is known not to be negative."""
    base = factor.as_base_exp()[0]
    is_norm = isinstance(base, Norm) or (isinstance(base, Mean) and _is_size(base.args[0], region))
    return is_norm or region.implies(relation(factor, ">="))


def _summed(kind: type, body: sp.Expr, limits: sp.Tuple) -> sp.Expr:
    parts = (
        term.as_independent(limits[0], as_Add=False)
        for term in sp.Add.make_args(sp.expand_mul(body))
    )
    return sp.Add(*(constant * kind(sp.powsimp(rest), limits) for constant, rest in parts))


def _root(square: sp.Expr, region: Region) -> sp.Expr:
    """At least the square root, taken term by term and factor by factor where that is sound."""
    if (square.is_Add or square.is_Mul) and all(
        region.implies(relation(x, ">=")) for x in square.args
    ):
        return square.func(*(_root(each, region) for each in square.args))
    if square.is_Pow and region.implies(relation(square.base, ">")):
        return square.base ** (square.exp / 2)
    return sp.sqrt(square)
