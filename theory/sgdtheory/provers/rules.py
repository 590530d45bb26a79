"""Hypotheses and lemmas as rules that apply at any index in their scope."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import product

import sympy as sp
from sympy.core.function import AppliedUndef

from sgdtheory.conditions import relation
from sgdtheory.domains import Exists, domain
from sgdtheory.hypotheses import ForAll
from sgdtheory.linear.notation import Term, has_matrices, is_matrix
from sgdtheory.notation import substitute, unfold, with_fresh_variables
from sgdtheory.proofs import Goal, NoMethod
from sgdtheory.region import Region
from sgdtheory.statements import COMPARISONS, AtMost, Equal, Statement
from sgdtheory.symbols import DIMENSION, stands_for


@dataclass(frozen=True)
class Rule:
    """``says`` holds for all ``variables`` in scope. ``source`` is how a derivation shows it."""

    says: Statement
    source: sp.Basic | Statement
    variables: tuple[sp.Symbol, ...] = ()
    scope: tuple[sp.Basic, ...] = ()

    def applied(
        self, node: sp.Basic, region: Region, form: Callable[[sp.Basic], sp.Basic] = lambda x: x
    ) -> sp.Basic | None:
        """The claimed side, if the node is an instance of the quantity written in ``form``."""
        terms = node.atoms(Term, AppliedUndef)
        places = {index for term in terms for index in getattr(term, "indices", term.args)}
        places = {x for x in places if x.free_symbols <= node.free_symbols} | node.free_symbols
        scalars = sorted((each for each in places if not is_matrix(each)), key=str)
        for values in product(scalars, repeat=len(self.variables)):
            point = dict(zip(self.variables, values, strict=True))
            fits = all(stands_for(old, new) for old, new in point.items())
            matches = fits and form(substitute(self.says.quantity, point)) == node
            if matches and all(region.implies(substitute(x, point)) for x in self.scope):
                return substitute(self.says.claimed, point)
        return None


def rules_of(goal: Goal, region: Region) -> Iterator[Rule]:
    """The equations and scalar upper bounds among the region's hypotheses and the goal's lemmas."""
    for fact in region.given:
        variables: tuple[sp.Symbol, ...] = ()
        scope: tuple[sp.Basic, ...] = ()
        body = fact
        while isinstance(body, ForAll):
            variables, scope = (*variables, body.args[0]), (*scope, body.args[1])
            body = body.args[2]
        if isinstance(body, sp.Le | sp.Eq) and not body.lhs.is_Atom:
            yield Rule(COMPARISONS[body.rel_op](*body.args), fact, variables, scope)
    for lemma in goal.lemmas:
        said = lemma.statement.map(unfold)
        if isinstance(said, Equal) or (isinstance(said, AtMost) and not is_matrix(said.quantity)):
            indices = {x for x in said.quantity.free_symbols - {DIMENSION} if x.is_integer}
            scope = tuple(each for each in lemma.given if indices & each.free_symbols)
            if all(region.implies(each) for each in lemma.given if each not in scope):
                yield Rule(said, lemma.statement, tuple(sorted(indices, key=str)), scope)


def require_values(statement: Statement, region: Region) -> None:
    """A part with no value could cancel once equals are put for equals."""
    for side in map(unfold, (statement.quantity, statement.claimed)):
        powers = (x for x in side.atoms(sp.Pow, sp.MatPow) if not (x.exp.is_Integer and x.exp > 0))
        free = (x for x in powers if has_matrices(x) and x.free_symbols <= side.free_symbols)
        if not (
            side.is_infinite or (_has_numbers(side, region) and all(map(region.defines, free)))
        ):
            raise NoMethod("the two sides were not shown to be defined")


def _has_numbers(node: sp.Basic, region: Region) -> bool:
    """Whether every scalar operation is defined, throughout the ranges that enclose it."""
    if isinstance(node, sp.Expr) and not has_matrices(node):
        return region.defines(node)
    partial = isinstance(node, sp.Pow | sp.Function) and not isinstance(node, AppliedUndef)
    if partial and not all(region.implies(x) for x in domain(node) if not x.has(Exists)):
        return False
    if hasattr(node, "limits"):
        node = with_fresh_variables(node)
        for variable, first, last in reversed(node.limits):
            finite = isinstance(node, sp.Sum) and not (first.is_infinite or last.is_infinite)
            if finite and not region.implies(relation(first, "<=", last + 1)):
                return False
            ends = ((">=", first), ("<=", last))
            region = region.where(*(relation(variable, *x) for x in ends if not x[1].is_infinite))
        return _has_numbers(node.function, region)
    return all(_has_numbers(part, region) for part in node.args)


def inside(node: sp.Basic, region: Region) -> Region:
    """The region with the variable of a sum or an integral in its range."""
    if not region.implies(runs_forward(node)):
        raise NoMethod(f"the range {node.limits[0]} may run backwards")
    return region.where(*within(node, region.given))


def runs_forward(node: sp.Basic) -> sp.Basic:
    """The condition that the range is not reversed. A sum may be empty."""
    _, first, last = node.limits[0]
    return relation(first, "<=", last + (0 if isinstance(node, sp.Integral) else 1))


def within(node: sp.Basic, context: Iterable[sp.Basic]) -> tuple[sp.Basic, sp.Basic]:
    """The conditions that put the variable in its range. The context must not use its name."""
    variable, first, last = node.limits[0]
    if any(variable in each.free_symbols for each in (first, last, *context)):
        raise NoMethod(f"{variable} is both the variable of a range and a parameter")
    if isinstance(node, sp.Integral) and variable.is_integer:
        raise NoMethod(f"{variable} is an integer, and cannot be a variable of integration")
    return relation(variable, ">=", first), relation(variable, "<=", last)
