"""Limits of random vectors and of matrices, from limits that are already known."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import lru_cache

import sympy as sp

from sgdtheory.conditions import relation
from sgdtheory.hypotheses import ForAll, Holds, Setting
from sgdtheory.linear.notation import is_matrix
from sgdtheory.notation import Mean, Norm, substitute, unfold
from sgdtheory.proofs import Goal, NoMethod, Open, Outcome, Proof, Prover, Step, attempt
from sgdtheory.provers.asymptotics import by_rates
from sgdtheory.provers.matrices import by_matrix_algebra
from sgdtheory.region import Region, usable_lemmas
from sgdtheory.statements import Asymptotic, Equal, Statement, TendsInLaw, TendsTo


def with_limits_as_lemmas(goal: Goal) -> Goal:
    """The same goal, where the limits and rates among its hypotheses can be used like lemmas."""
    assumed = tuple(Goal(each.statement) for each in goal.given if isinstance(each, Holds))
    return replace(goal, lemmas=(*goal.lemmas, *assumed))


def far_out(goal: Goal) -> Goal:
    """A limit may take its index to be past the first terms."""
    if not isinstance(goal.statement, Asymptotic):
        return goal
    return with_limits_as_lemmas(goal).assuming(relation(goal.statement.index, ">=", 2))


def _known(goal: Goal) -> list[Statement]:
    index = goal.statement.index  # type: ignore[attr-defined]
    return [_in_index(each, index) for each in usable_lemmas(far_out(goal))]


def _in_index(statement: Statement, index: sp.Symbol) -> Statement:
    if not isinstance(statement, Asymptotic) or index in statement.free_symbols:
        return statement
    moved = statement.map(lambda side: substitute(side, {statement.index: index}))
    return replace(moved, index=index)


def _settled(goal: Goal, derived: sp.Basic, steps: list[Step]) -> Outcome:
    """The limit is ``derived``, and it remains to compare that with the claimed one."""
    statement = goal.statement
    if derived != statement.claimed:
        plain = tuple(each for each in goal.given if not isinstance(each, Setting | ForAll))
        if not _is_identity(Equal(derived, statement.claimed), plain):
            return Open("the limit that follows was not shown to be the claimed one")
        steps = [*steps, Step("Multiplied out,", Equal(derived, statement.claimed))]
    return Proof((*steps, Step("Therefore", statement)))


@lru_cache(maxsize=512)
def _is_identity(equation: Equal, given: tuple[sp.Basic, ...]) -> bool:
    return isinstance(attempt(by_matrix_algebra, Goal(equation, given)), Proof)


def by_slutsky(parts: Mapping[sp.MatrixExpr, sp.MatrixExpr]) -> Prover:
    """The vector is the sum of ``matrix · part`` over ``parts``, by the hypotheses' equations.

    Lemmas say that each part vanishes in the mean, but for one that has a Gaussian limit. With no
    such part, this proves that the mean of the vector's norm tends to 0.
    """
    terms = [matrix * part for part, matrix in parts.items()]
    total = sum(terms[1:], terms[0])

    def prover(goal: Goal) -> Outcome:
        statement = goal.statement
        vector = statement.quantity if isinstance(statement, TendsInLaw) else _measured(statement)
        if vector is None or any(each.has(statement.index) for each in parts.values()):  # type: ignore[attr-defined]
            raise NoMethod("the statement is no limit of a random vector with constant factors")
        known = _known(goal)
        small = {_measured(each): each for each in known if each.claimed == 0}
        laws = {each.quantity: each for each in known if isinstance(each, TendsInLaw)}
        large = [part for part in parts if part not in small]
        if len(large) != isinstance(statement, TendsInLaw) or not set(large) <= set(laws):
            return Open("a part is not known to vanish, or to have a limit law")
        if not _is_identity(Equal(vector, total), far_out(goal).given):
            return Open("the vector was not shown to be the sum of its parts")
        steps = [Step("By the equations of the model,", Equal(vector, total))]
        steps += [Step("An earlier step gives", small.get(part) or laws[part]) for part in parts]
        if not large:
            if statement.quantity != Mean(Norm(vector)) or statement.claimed != 0:
                return Open("only a mean norm that tends to 0 follows")
            return Proof((*steps, Step("By the triangle inequality,", statement)))
        matrix = parts[large[0]]
        derived = matrix * laws[large[0]].claimed * matrix.T
        text = (
            "A part that vanishes in the mean vanishes in probability. By Slutsky's theorem, and "
            "as a linear image of a Gaussian is Gaussian,"
        )
        return _settled(goal, derived, [*steps, Step(text, statement.claiming(derived))])

    return prover


def _measured(statement: Statement) -> sp.MatrixExpr | None:
    """The X of a limit of E‖X‖ or E‖X‖²."""
    if isinstance(statement, TendsTo) and isinstance(statement.quantity, Mean):
        norm, power = statement.quantity.args[0].as_base_exp()
        if isinstance(norm, Norm) and power in (1, 2):
            return norm.args[0]
    return None


def by_continuity(goal: Goal) -> Outcome:
    """A lemma writes the quantity as a polynomial in matrices whose limits are known."""
    statement = goal.statement
    if not isinstance(statement, TendsTo):
        raise NoMethod("the statement is no limit")
    known = _known(goal)
    forms = [
        each for each in known if isinstance(each, Equal) and each.quantity == statement.quantity
    ]
    if not forms:
        raise NoMethod("no lemma gives the quantity at a finite index")
    limits = [each for each in known if isinstance(each, TendsTo) and is_matrix(each.quantity)]
    used: dict[Statement, None] = {}

    def limit_of(node: sp.Basic) -> sp.Basic:
        if statement.index not in node.free_symbols:
            return node
        if isinstance(node, sp.BlockMatrix):
            return sp.BlockMatrix(
                [[limit_of(each) for each in row] for row in node.blocks.tolist()]
            )
        if isinstance(node, sp.MatAdd | sp.Transpose):
            return node.func(*map(limit_of, node.args))
        scale, factors = node.as_coeff_matrices()
        images = []
        for factor in factors:
            bare = factor.arg if isinstance(factor, sp.Transpose) else factor
            lemma = next((x for x in limits if x.quantity.as_coeff_matrices()[1] == [bare]), None)
            if lemma is not None:
                used[lemma], scale = None, scale / lemma.quantity.as_coeff_matrices()[0]
            images.append(factor if lemma is None else factor.xreplace({bare: lemma.claimed}))
        return scale * sp.MatMul(*images)

    derived = limit_of(forms[0].claimed)
    if statement.index in derived.free_symbols:
        return Open("a part of the quantity has no known limit")
    steps = [Step("An earlier step gives", forms[0]), *(Step("Here", each) for each in used)]
    steps.append(Step("Sums and products of matrices are continuous.", statement.claiming(derived)))
    return _settled(goal, derived, steps)


def by_theorem(goal: Goal) -> Outcome:
    """Apply a lemma about the same quantity, after checking each of its hypotheses."""
    statement = goal.statement
    for theorem in goal.lemmas:
        if theorem.statement.claiming(statement.claimed) == statement:
            others = replace(goal, lemmas=tuple(each for each in goal.lemmas if each != theorem))
            checks = _checks(theorem.given, others.saying(theorem.statement))
            steps = [
                *checks,
                Step("All its hypotheses hold, so the theorem gives", theorem.statement),
            ]
            return _settled(goal, theorem.statement.claimed, steps)
    raise NoMethod("no lemma is about this quantity")


@lru_cache(maxsize=256)
def _checks(hypotheses: tuple[sp.Basic, ...], goal: Goal) -> tuple[Step, ...]:
    region, steps = Region.of(goal), []
    if not region.has_points():
        raise NoMethod("no point was found that meets the hypotheses")
    for hypothesis in hypotheses:
        if region.implies(hypothesis):
            continue
        if not (isinstance(hypothesis, Holds) and _follows(goal.saying(hypothesis.statement))):
            raise NoMethod(f"the theorem's hypothesis {hypothesis} was not shown to hold")
        steps.append(
            Step("The theorem needs this, which earlier steps give:", hypothesis.statement)
        )
    return tuple(steps)


def _follows(goal: Goal) -> bool:
    known = [each.map(unfold) for each in _known(goal)]
    goal = with_limits_as_lemmas(goal)
    for needed in _sufficient(goal.statement.map(unfold), known):
        if needed in known or isinstance(attempt(by_rates, goal.saying(needed)), Proof):
            return True
    return False


def _sufficient(statement: Statement, known: list[Statement]) -> Iterator[Statement]:
    """Statements that each imply this one: itself, then with known identities put in."""
    yield statement
    if isinstance(statement, TendsTo) and is_matrix(statement.quantity):
        (scale, matrices), (limit, same) = (
            side.as_coeff_matrices() for side in (statement.quantity, statement.claimed)
        )
        if matrices != same or any(each.has(statement.index) for each in matrices):
            return
        statement = TendsTo(scale, limit, statement.index)
        yield statement
    for identity in (each for each in known if isinstance(each, Equal)):
        rewritten = statement.quantity.subs(identity.quantity, identity.claimed)
        if rewritten != statement.quantity:
            yield replace(statement, quantity=rewritten)
