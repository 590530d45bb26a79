"""Identities between means and integrals of opaque vectors, by putting equals for equals."""

from collections.abc import Callable, Iterator

import sympy as sp

from sgdtheory.gaussian.scores import PartialMean, RealPart
from sgdtheory.linear.notation import Fixed, MatrixIntegral, MatrixMean, is_matrix, random_parts
from sgdtheory.notation import Inner, Mean, bound_in, unfold
from sgdtheory.proofs import Goal, NoMethod, Open, Outcome, Proof, Step
from sgdtheory.provers.rules import require_values
from sgdtheory.region import Region, usable_lemmas
from sgdtheory.statements import Equal

MOST_ROUNDS = 8


def by_substitution(goal: Goal) -> Outcome:
    """Rewrite the quantity by the lemmas, or rewrite one lemma by the others and solve it.

    A lemma may be used under a mean, since it holds almost surely, and under a sum or an
    integral over a variable that no hypothesis restricts.
    """
    statement, region = goal.statement.map(unfold), Region.of(goal)
    if not (isinstance(statement, Equal) and region.has_points()):
        raise NoMethod("the statement is no identity under hypotheses that can be met")
    lemmas = [each.map(unfold) for each in usable_lemmas(goal) if isinstance(each, Equal)]
    assumed = [Equal(*each.args) for each in region.given if isinstance(each, sp.Eq)]
    equations = (statement, *lemmas, *assumed)
    sides = sp.Tuple(*(side for each in equations for side in (each.quantity, each.claimed)))
    if bound_in(sides) & sp.Tuple(*region.given).free_symbols:
        raise NoMethod("a hypothesis restricts the variable of a sum or an integral")
    require_values(statement, region)
    fixed = {each for fact in region.given if isinstance(fact, Fixed) for each in fact.args}
    for start in (Equal(statement.quantity, statement.quantity), *lemmas):
        rules = {each.quantity: each for each in (*assumed, *lemmas) if each is not start}
        own = start not in lemmas
        steps = [] if own else [Step("From an earlier step:", start)]
        steps += _rewritten(start, rules, fixed, keep_left=own)
        derived = steps[-1].formula if steps else None
        if isinstance(derived, Equal) and _is_multiple(derived, statement):
            return Proof((*steps, Step("That is,", goal.statement)))
    return Open("putting the lemmas into one another does not give the claim")


def _rewritten(
    equation: Equal, rules: dict[sp.Basic, Equal], fixed: set[sp.Basic], keep_left: bool
) -> Iterator[Step]:
    def changed(change: Callable[..., sp.Basic]) -> Equal:
        new = equation.map(change)
        return equation.claiming(new.claimed) if keep_left else new

    for _ in range(MOST_ROUNDS):
        before = equation
        for old, rule in rules.items():
            new = changed(lambda side, old=old, rule=rule: side.xreplace({old: rule.claimed}))
            if new != equation:
                yield Step("Putting in", rule)
                equation = new
        equation = changed(lambda side: sp.bottom_up(side, lambda node: _tidied(node, fixed)))
        if equation == before:
            return
        yield Step("By linearity, and as a constant is its own mean,", equation)


def _tidied(node: sp.Basic, fixed: set[sp.Basic]) -> sp.Basic:
    if isinstance(node, sp.MatAdd | sp.MatMul):
        return node.doit()
    if isinstance(node, Inner) and any(each.is_ZeroMatrix for each in node.args):
        return sp.S.Zero
    if isinstance(node, MatrixIntegral) and node.bound_symbols[0] not in node.function.free_symbols:
        _, first, last = node.limits[0]
        return (last - first) * node.function
    if not isinstance(node, Mean | MatrixMean | PartialMean):
        return node
    body, *over = node.args
    if isinstance(body, RealPart):
        return RealPart(node.func(body.args[0], *over))
    is_constant = not body.has(*over) if over else not random_parts(body) - fixed
    return body if is_constant else node


def _is_multiple(derived: Equal, statement: Equal) -> bool:
    """Whether the two equations differ only by a nonzero constant factor."""
    found, wanted = ((each.quantity - each.claimed).doit() for each in (derived, statement))
    if not is_matrix(wanted):
        return bool(found == wanted)
    scales = {each.as_coeff_mmul()[0] for each in sp.MatAdd.make_args(found)}
    return any(
        scale.is_number and scale.is_nonzero and (found / scale).expand() == wanted.expand()
        for scale in scales
    )
