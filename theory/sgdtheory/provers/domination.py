"""Upper bounds on a mean, from a bound that holds at every outcome."""

import sympy as sp

from sgdtheory.conditions import relation
from sgdtheory.linear.notation import Fixed, random_parts
from sgdtheory.notation import Mean, unfold
from sgdtheory.proofs import Goal, NoMethod, Open, Outcome, Proof, Prover, Step
from sgdtheory.region import Region, usable_lemmas
from sgdtheory.statements import AtMost, Below


def by_domination(*majorants: sp.Expr) -> Prover:
    """Prove E X ≤ bound, or E X < ∞, through 0 ≤ X ≤ each majorant in turn.

    Hypotheses and lemmas outside a mean hold almost surely. The mean of the last majorant is
    taken term by term, and each term must be bounded by a hypothesis or a lemma, or be part of
    the claimed side.
    """

    def prover(goal: Goal) -> Outcome:
        statement, lemmas = goal.statement.map(unfold), usable_lemmas(goal)
        finite = isinstance(statement, Below) and statement.claimed is sp.oo
        if not (isinstance(statement.quantity, Mean) and (finite or isinstance(statement, AtMost))):
            raise NoMethod("the statement is no upper bound on a mean")
        chain = [statement.quantity.args[0], *map(unfold, majorants)]
        region = with_signs_of_means(Region.of(goal), sp.Tuple(*chain, statement.claimed))
        links = [relation(low, "<=", high) for low, high in zip([0, *chain], chain, strict=False)]
        if not (region.has_points() and all(_follows(link, region) for link in links)):
            return Open("the majorant was not shown to hold at every outcome")
        fixed = {each for fact in region.given if isinstance(fact, Fixed) for each in fact.args}
        total = with_constants_outside(Mean(chain[-1]), fixed)
        if finite and not all(_is_bounded(each, goal) for each in total.atoms(Mean)):
            return Open("the mean of the majorant is not known to be finite")
        if not (finite or _follows(relation(total, "<=", statement.claimed), region)):
            return Open("the mean of the majorant is not below the claimed side")
        steps = [Step("From an earlier step:", lemma) for lemma in lemmas]
        steps += [Step("At every outcome,", link) for link in links[1:]]
        if majorants:
            steps.append(Step("Taking means,", AtMost(statement.quantity, total)))
        return Proof((*steps, Step("By real algebra (z3), it follows that", goal.statement)))

    return prover


def with_signs_of_means(region: Region, subject: sp.Basic) -> Region:
    """The region, knowing that each mean of a nonnegative quantity is nonnegative."""
    for mean in (each for each in sp.postorder_traversal(subject) if isinstance(each, Mean)):
        if _follows(relation(mean.args[0], ">="), region):
            region = region.knowing(relation(mean, ">="))
    return region


def _follows(condition: sp.Rel, region: Region) -> bool:
    """The laws of exponents need positive bases, so each base that may vanish is a case."""
    if region.implies(condition) or _factors_show(condition, region):
        return True
    powers = (each for each in condition.atoms(sp.Pow) if not each.exp.is_Integer)
    bases = {factor for each in powers for factor in sp.Mul.make_args(each.base)}
    for base in sorted(bases, key=str):
        if region.sign(base) is None and region.implies(relation(base, ">=")):
            cases = (region.where(relation(base, sign)) for sign in ("==", ">"))
            return all(_follows(condition, case) for case in cases)
    return False


def _factors_show(condition: sp.Rel, region: Region) -> bool:
    """Exponentials are easier one factor at a time."""
    if not condition.has(sp.exp) or any(not p.exp.is_Integer for p in condition.atoms(sp.Pow)):
        return False
    factors = sp.Mul.make_args(sp.factor(sp.expand(condition.gts - condition.lts, deep=True)))
    signs = [
        1 if each.is_Pow and each.exp.is_even else _weak_sign(each, region) for each in factors
    ]
    return sp.prod(signs) == 1 and region.defines(condition)


def _weak_sign(factor: sp.Expr, region: Region) -> int:
    return next((sign for sign in (1, -1) if region.implies(relation(sign * factor, ">="))), 0)


def with_constants_outside(mean: Mean, fixed: set[sp.Basic] | None = None) -> sp.Expr:
    """A mean, split over its terms, with the factors that are not random taken out."""
    total = sp.S.Zero
    for term in sp.Add.make_args(mean.args[0]):
        factors = sp.Mul.make_args(term)
        random = sp.Mul(*(each for each in factors if random_parts(each) - (fixed or set())))
        total += term if random == 1 else term / random * Mean(random)
    return total


def _is_bounded(mean: Mean, goal: Goal) -> bool:
    lemmas = (each.map(unfold) for each in usable_lemmas(goal) if isinstance(each, AtMost | Below))
    bounds = [(each.quantity, each.claimed, isinstance(each, Below)) for each in lemmas]
    bounds += [(x.lhs, x.rhs, False) for x in Region(goal.given).given if isinstance(x, sp.Le)]
    return any(
        sp.expand(quantity) == sp.expand(mean) and (strict or not bound.has(Mean, sp.oo))
        for quantity, bound, strict in bounds
    )
