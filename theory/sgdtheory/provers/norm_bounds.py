"""Rates for maxima and sums of matrix norms, from bounds on those norms that are already known."""

from dataclasses import dataclass, field, replace
from typing import NamedTuple

import sympy as sp

from sgdtheory.conditions import relation
from sgdtheory.linear.definitions import algebra_of
from sgdtheory.linear.notation import MatrixSum, has_matrices, scale_and_factors
from sgdtheory.linear.obligations import require_defined
from sgdtheory.notation import Largest, Norm, unfold
from sgdtheory.proofs import Goal, NoMethod, Open, Outcome, Proof, Step, attempt
from sgdtheory.provers.asymptotics import by_rates_alone
from sgdtheory.rates.linear_signs import evident_signs
from sgdtheory.region import Region
from sgdtheory.statements import AtMost, BigO, LittleO, Statement


def by_norm_bounds(goal: Goal) -> Outcome:
    """Put a known bound for each norm, up to a constant, and find the rate of what remains.

    A lemma is a bound on a norm, or a rate O for the largest of a norm's multiples over a range.
    It must name its indices as the statement does.
    """
    statement = goal.statement.map(unfold)
    if not isinstance(statement, BigO | LittleO):
        raise NoMethod("the statement is no upper rate")
    if any(statement.index in each.free_symbols for each in goal.given):
        raise NoMethod("a hypothesis restricts the index")
    parameters = sp.Tuple(statement.quantity, *goal.given).free_symbols - {statement.index}
    bounds, late = _Bounds(goal, statement.index, parameters), relation(statement.index, ">=", 1)
    majorant = bounds.above(statement.quantity, Region((*goal.given, late)))
    scalar = tuple(each for each in Region(goal.given).given if not has_matrices(each))
    ending = attempt(by_rates_alone, Goal(replace(statement, quantity=majorant), scalar))
    if not isinstance(ending, Proof):
        return Open("the known bounds on the norms are not small enough")
    steps = [Step("From an earlier step:", lemma) for lemma in bounds.used]
    text = "Put this in for each norm. With the triangle inequality,"
    steps.append(Step(text, BigO(goal.statement.quantity, majorant, statement.index)))
    return Proof((*steps, *ending.steps, Step("Therefore", goal.statement)))


@dataclass
class _Bounds:
    goal: Goal
    index: sp.Symbol
    parameters: set[sp.Basic]
    used: dict[Statement, None] = field(default_factory=dict)

    def above(self, node: sp.Expr, scope: Region) -> sp.Expr:
        """A scalar formula that is not negative, and of which |node| is O, uniformly in scope."""
        if not has_matrices(node):
            return _positive(node, scope)
        if isinstance(node, Norm):
            return self._norm(node.args[0], scope)
        if node.is_Add or node.is_Mul:
            return node.func(*(self.above(each, scope) for each in node.args))
        if node.is_Pow and node.exp.is_Integer and node.exp > 0:
            return self.above(node.base, scope) ** node.exp
        if isinstance(node, sp.Sum | Largest):
            return node.func(self.above(node.function, self._inside(node, scope)), *node.limits)
        raise NoMethod(f"nothing bounds {node}")

    def _norm(self, matrix: sp.MatrixExpr, scope: Region) -> sp.Expr:
        scale, factors = scale_and_factors(matrix)
        indices = sp.Tuple(*scope.given).free_symbols - self.parameters
        for lemma in self.goal.lemmas:
            known = _bound_in(lemma, indices)
            if known is None or scale_and_factors(known.matrix)[1] != factors:
                continue
            if all(map(scope.implies, known.conditions)):
                self._require_early_terms(lemma.statement, matrix, scope)
                self.used[lemma.statement] = None
                ratio = scale / scale_and_factors(known.matrix)[0]
                return _positive(ratio, scope) * _positive(known.value, scope)
        if len(factors) != 1 or not isinstance(total := factors[0], MatrixSum):
            raise NoMethod(f"no lemma bounds the norm of {matrix}")
        term = self._norm(total.function, self._inside(total, scope))
        return _positive(scale, scope) * sp.Sum(term, *total.limits)

    def _require_early_terms(self, lemma: Statement, matrix: sp.MatrixExpr, scope: Region) -> None:
        """A rate's constant covers its early indices only if the norm exists there."""
        if isinstance(lemma, BigO) and lemma.index != self.index:
            algebra = algebra_of(replace(self.goal, lemmas=()))
            require_defined(matrix, algebra, scope, algebra.scalar)

    def _inside(self, node: sp.Basic, scope: Region) -> Region:
        (variable, first, last), *outer = node.limits
        if outer or variable in self.parameters | sp.Tuple(*scope.given).free_symbols:
            raise NoMethod(f"the variable of {node} is in use")
        return scope.where(relation(variable, ">=", first), relation(variable, "<=", last))


class _Bound(NamedTuple):
    """Under the conditions, the norm of the matrix is at most a constant times the value."""

    matrix: sp.MatrixExpr
    value: sp.Expr
    conditions: tuple[sp.Basic, ...]


def _bound_in(lemma: Goal, indices: set[sp.Basic]) -> _Bound | None:
    said = lemma.statement.map(unfold)
    if isinstance(said, AtMost) and isinstance(said.quantity, Norm):
        return _Bound(said.quantity.args[0], said.claimed, lemma.given)
    if not (isinstance(said, BigO) and isinstance(said.quantity, Largest)):
        return None
    term, ((variable, first, last),) = said.quantity.function, said.quantity.limits
    norms = [each for each in sp.Mul.make_args(term) if has_matrices(each)]
    # The constant of a rate may depend on every other symbol.
    others = sp.Tuple(said.quantity, said.claimed, *lemma.given).free_symbols - {said.index}
    whole = all(each.is_integer for each in (said.index, variable, first, last))
    if others & indices or not whole or list(map(type, norms)) != [Norm]:
        return None
    ranges = (variable >= first, variable <= last, said.index >= 1)
    return _Bound(norms[0].args[0], said.claimed * norms[0] / term, (*lemma.given, *ranges))


def _positive(value: sp.Expr, scope: Region) -> sp.Expr:
    evident = evident_signs(value, scope.given)
    if not ((evident and evident.possible == {1}) or scope.implies(relation(value, ">"))):
        raise NoMethod(f"{value} was not shown to be positive")
    return value
