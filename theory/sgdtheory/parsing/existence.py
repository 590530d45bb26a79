"""Meeting a typed claim's obligations, or finding a point at which one fails."""

from collections.abc import Iterator, Sequence

import sympy as sp
from flint import arb

from sgdtheory import balls
from sgdtheory.conditions import conjuncts, relation
from sgdtheory.operators import OPERATORS, Binder, opened
from sgdtheory.parsing.claims import TypedClaim
from sgdtheory.parsing.obligations import Obligation, domain_of
from sgdtheory.proofs import Disproof, Goal, Open, Outcome, Proof, Prover, Step, attempt
from sgdtheory.region import Region, holds_at
from sgdtheory.statements import Above, Below
from sgdtheory.symbols import Point


def undefined_point(claim: TypedClaim) -> Disproof | None:
    """A confirmed point at which a part of the claim, as it was typed, has no value."""
    for obligation in claim.obligations:
        if not obligation.necessary or isinstance(obligation.needs, OPERATORS):
            continue
        if (point := _failure(obligation, Region(claim.goal.given))) is None:
            continue
        witness = {symbol: point.get(symbol, sp.S.One) for symbol in claim.symbols}
        bound = [
            f" {'near' if binder.operator is sp.Integral else 'at'} {name} = {point[name]}"
            for binder in obligation.scope
            if (name := binder.variable) in obligation.needs.free_symbols - set(witness)
        ]
        return Disproof((Step(f"{obligation.text} is undefined{','.join(bound)}."),), witness)
    return None


def _failure(obligation: Obligation, region: Region) -> Point | None:
    needs = obligation.needs
    ranges = [each for binder in obligation.scope for each in binder.interior()]
    used = sp.Tuple(needs, *ranges).free_symbols
    if any(binder.operator is sp.Limit and binder.variable in used for binder in obligation.scope):
        return _failure(Obligation("", needs), region) if _is_unconditional(obligation) else None
    if needs.has(*OPERATORS) or (point := region.where(*ranges).counterexample(needs)) is None:
        return None
    # An integrand may be undefined at isolated points, so it must fail on an interval.
    continuous = {b.variable for b in obligation.scope if b.operator is sp.Integral}
    spread = {name: balls.enclose(point[name]) + arb(0, 2**-60) for name in continuous & used}
    return point if holds_at(needs, {**point, **spread}) is False else None


def _is_unconditional(obligation: Obligation) -> bool:
    """The condition has no bound variable, and every range around it has points."""
    bound = {binder.variable for binder in obligation.scope}
    limits = [binder for binder in obligation.scope if binder.operator is sp.Limit]
    region = Region(each for binder in limits for each in binder.approach())
    filled = (relation(b.ends[0], "<", b.ends[1]) for b in obligation.scope if b.interior())
    return not obligation.needs.free_symbols & bound and all(map(region.implies, filled))


def cancelled_parts_exist(claim: TypedClaim, prover: Prover) -> Outcome:
    """Meet the obligations that SymPy's evaluation removed. Provers meet those that are left."""
    statement = claim.goal.statement
    kept = [*_obligations_in(statement.quantity, ()), *_obligations_in(statement.claimed, ())]
    steps = []
    for obligation in claim.obligations:
        scope, needs = obligation.scope, obligation.needs
        known = [each.needs for each in kept if each.scope == scope[: len(each.scope)]]
        if needs in known:
            continue
        given = (
            *claim.goal.given,
            *(c for b in scope for c in b.approach(claim.symbols) + b.interior()),
        )
        if isinstance(needs, OPERATORS):
            finite = [Below(needs, sp.oo), Above(needs, -sp.oo)][: 1 + isinstance(needs, sp.Limit)]
            outcomes = [attempt(prover, Goal(each, given)) for each in finite]
            if isinstance(outcomes[0], Disproof) and not scope:
                return outcomes[0]
            met = all(isinstance(outcome, Proof) for outcome in outcomes)
            steps.append(Step(f"{obligation.text} has a finite value."))
        else:
            facts = [each for each in known if not isinstance(each, OPERATORS)]
            met = all(_follows(part, scope, Region(given), facts) for part in conjuncts([needs]))
        if not met:
            return Open(f"{obligation.text} was not shown to have a value at every point")
    return Proof(tuple(steps))


def _follows(
    needs: sp.Basic, scope: Sequence[Binder], region: Region, facts: Sequence[sp.Basic]
) -> bool:
    if isinstance(needs, sp.Ne) and not needs.rhs:
        factors = [factor.as_base_exp() for factor in sp.Mul.make_args(needs.lhs)]
        if factors != [(needs.lhs, 1)]:
            bases = (relation(base, "!=") for base, _ in factors if base is not sp.E)
            if all(each in facts or _follows(each, scope, region, facts) for each in bases):
                return True
        if scope and _has_isolated_zeros(needs.lhs, scope[-1], region):
            return True
    if any(b.operator is sp.Derivative and needs.has(b.variable) for b in scope):
        needs = needs.replace(sp.Ge, lambda left, right: relation(left, ">", right))
    return region.where(*facts).implies(needs)


def _has_isolated_zeros(value: sp.Expr, binder: Binder, region: Region) -> bool:
    if binder.operator not in (sp.Integral, sp.Limit):
        return False
    polynomial = value.as_poly(binder.variable)
    return polynomial is not None and region.implies(relation(polynomial.LC(), "!="))


def _obligations_in(node: sp.Expr, scope: tuple[Binder, ...]) -> Iterator[Obligation]:
    if not isinstance(node, OPERATORS):
        yield Obligation("", domain_of(node.func, *node.args), scope)
        yield from (each for part in node.args for each in _obligations_in(part, scope))
        return
    binder, body = opened(node)
    yield Obligation("", node, scope)
    yield from _obligations_in(body, (*scope, binder))
    yield from (each for end in binder.ends for each in _obligations_in(end, scope))
    if binder.operator in (sp.Sum, sp.Product):
        low, high = binder.ends
        yield Obligation("", relation(high, ">=", low - 1), scope)
