"""Identities and inequalities between norms, inner products and their means, in any dimension."""

from collections.abc import Iterator
from functools import partial
from itertools import product

import sympy as sp
from sympy.core.relational import Relational
from sympy.logic.boolalg import BooleanFunction

from sgdtheory.conditions import map_sides, relation
from sgdtheory.hypotheses import ForAll, Setting
from sgdtheory.linear.definitions import algebra_of
from sgdtheory.linear.gram import Gram
from sgdtheory.linear.indices import at_own_indices
from sgdtheory.linear.instances import at_point
from sgdtheory.linear.notation import MatrixMean, Term, has_matrices, is_matrix
from sgdtheory.linear.obligations import require_defined
from sgdtheory.linear.squares import Reduction
from sgdtheory.notation import Mean, unfold
from sgdtheory.proofs import Disproof, Goal, NoMethod, Open, Outcome, Proof, Step
from sgdtheory.provers.solver import refutation
from sgdtheory.region import Region, usable_lemmas
from sgdtheory.statements import Comparison
from sgdtheory.symbols import Point

MOST_ABSOLUTE_VALUES = 3
LARGEST_WITNESS = 3


def by_gram(goal: Goal) -> Outcome:
    """Decide a comparison through the Gram matrix of its vectors.

    Vectors are random unless ``Fixed``, with finite second moments. A hypothesis or a statement
    outside ``Mean`` holds almost surely.
    """
    statement = goal.statement.map(unfold)
    if not isinstance(statement, Comparison) or is_matrix(statement.quantity):
        raise NoMethod("the statement is not a comparison of numbers")
    if not any(map(has_matrices, (statement.as_condition(), *goal.given))):
        raise NoMethod("the statement and its hypotheses have no vector")
    reason = "the comparison was neither derived from the Gram matrix nor seen to fail"
    try:
        problem = _Problem(at_own_indices(goal), statement)
        steps = problem.by_squares(thorough=False)
    except NoMethod as obstacle:
        return _counterexample(goal, statement) or Open(str(obstacle))
    if steps is None and (disproof := _counterexample(goal, statement)) is not None:
        return disproof
    steps = steps or problem.by_squares(thorough=True) or problem.by_solver()
    if steps is None:
        return Open(reason)
    return Proof((*steps, Step("No step used the dimension, so in every one", goal.statement)))


def _is_scalar_condition(condition: sp.Basic) -> bool:
    if isinstance(condition, BooleanFunction):
        return all(map(_is_scalar_condition, condition.args))
    return isinstance(condition, Relational) and not is_matrix(condition.lhs)


class _Problem:
    """The goal in Gram entries: ``target`` on ``region``, given ``facts`` about the entries."""

    def __init__(self, goal: Goal, statement: Comparison) -> None:
        algebra = algebra_of(goal)
        known = (*algebra.region.given, *algebra.region.facts)
        self.gram = gram = Gram(algebra)
        self.target = gram.condition(statement.as_condition())
        self.lemmas = [each for each in usable_lemmas(goal) if has_matrices(each.quantity)]
        self.facts = [
            gram.condition(each)
            for each in known
            if has_matrices(each) and _is_scalar_condition(each)
        ]
        self.facts += gram.matrix_facts()
        if any(isinstance(each, Mean) for each in gram.meanings.values()):
            self.facts += list(self._averaged_facts())
        self.region = Region(
            (each for each in algebra.region.given if not has_matrices(each)),
            (each for each in algebra.region.facts if not has_matrices(each)),
        )
        whole = self._with_laws(self.facts, self.target, 1)
        if not self.region.has_points() or whole.implies(sp.false):
            raise NoMethod("no point was found that meets the hypotheses")
        for side in (statement.quantity, statement.claimed):
            require_defined(side, algebra, whole, gram.scalar)

    def _averaged_facts(self) -> Iterator[Relational]:
        """What holds almost surely holds on average."""
        for fact in self.facts:
            comparable = isinstance(fact, Relational) and fact.rel_op != "!="
            if comparable and self.gram.random_symbols(fact):
                weak = {"<": "<=", ">": ">="}.get(fact.rel_op, fact.rel_op)
                yield relation(self.gram.mean(fact.lhs), weak, self.gram.mean(fact.rhs))

    def _with_laws(self, facts: list[sp.Basic], target: sp.Basic, order: int) -> Region:
        return self.region.where(*facts, *self.gram.laws(sp.Tuple(target, *facts), order))

    def _follows(self, facts: list[sp.Basic], target: sp.Basic, thorough: bool) -> bool:
        regions = dict.fromkeys(self._with_laws(facts, target, order) for order in (1, 2, 3))
        return any(region.implies(target, thorough) for region in regions)

    def _relevant_facts(self) -> list[sp.Basic]:
        """A statement about means needs no fact about single outcomes, once those are averaged."""
        if self.gram.random_symbols(self.target):
            return list(self.facts)
        return [each for each in self.facts if not self.gram.random_symbols(each)]

    def by_squares(self, thorough: bool) -> list[Step] | None:
        operator = self.target.rel_op
        gap = (self.target.rhs - self.target.lhs) * (-1 if ">" in operator else 1)
        steps = [Step("From an earlier step:", lemma) for lemma in self.lemmas]
        if operator == "==":
            if sp.cancel(gap) != 0:
                return None
            expanded = self.gram.shown(sp.expand(self.target.lhs))
            return [Step("By bilinearity, both sides expand to", expanded)]
        absolutes = sorted(gap.atoms(sp.Abs), key=str)[:MOST_ABSOLUTE_VALUES]
        for number, signs in enumerate(product((1, -1), repeat=len(absolutes))):
            case = gap.xreplace(
                {a: sign * a.args[0] for a, sign in zip(absolutes, signs, strict=True)}
            )
            reduction = Reduction(case, self._relevant_facts(), self.gram, self.region)
            reduction.run()
            last = relation(reduction.gap, operator.replace("<", ">"))
            if not self._follows(reduction.facts, last, thorough):
                return None
            if number == 0:
                steps += self._account(case, reduction, last)
        if absolutes:
            steps.append(Step("The same holds with the other sign inside each absolute value."))
        return steps

    def _account(self, gap: sp.Expr, reduction: Reduction, last: Relational) -> list[Step]:
        text = "Expanded in inner products, the larger side less the smaller is"
        steps = [Step(text, self._collected(gap)), *reduction.steps]
        if reduction.gap == 0:
            return [*steps, Step("Nothing remains.")]
        text = (
            "The hypotheses, with ‖u‖² ≥ 0 and Cauchy–Schwarz, leave no room for the rest to be "
            "negative (decided by z3):"
        )
        return [*steps, Step(text, relation(self._collected(last.lhs), last.rel_op))]

    def _collected(self, gap: sp.Expr) -> sp.Expr:
        return self.gram.shown(sp.collect(sp.expand(gap), list(self.gram.meanings), sp.factor))

    def by_solver(self) -> list[Step] | None:
        if not self._follows(self._relevant_facts(), self.target, thorough=False):
            return None
        text = (
            "A Gram matrix has nonnegative principal minors. With those and the hypotheses, z3 "
            "finds no real values of the inner products that break"
        )
        steps = [Step("From an earlier step:", lemma) for lemma in self.lemmas]
        return [*steps, Step(text, self.gram.shown(self.target))]


def _counterexample(goal: Goal, statement: Comparison) -> Disproof | None:
    """Explicit vectors that break the goal. Each random vector is taken to be constant."""
    region = Region.of(goal)
    given = (*region.given, *region.facts)
    everything = sp.Tuple(statement.quantity, statement.claimed, *given)
    if everything.has(Setting, ForAll):
        return None
    letters = sorted(everything.atoms(sp.MatrixSymbol, Term), key=str)
    vectors = [each for each in letters if each.cols == 1]
    for size in range(1, min(len(letters), LARGEST_WITNESS) + 1):
        layout = {each: _unknown(each, vectors, size) for each in letters}
        try:
            region = Region(_written_out(each, layout) for each in given)
            explicit = statement.map(partial(at_point, point=layout))
        except NoMethod:
            return None
        found = region.counterexample(explicit.as_condition())
        if found is not None:
            return _disproof(goal.saying(explicit), found, layout, everything.has(Mean, MatrixMean))
    return None


def _written_out(condition: sp.Basic, layout: dict[sp.Basic, sp.Basic]) -> sp.Basic:
    if _is_scalar_condition(condition):
        return map_sides(condition, lambda side: at_point(side, layout))
    return at_point(condition, layout)


def _unknown(letter: sp.MatrixExpr, vectors: list[sp.MatrixExpr], size: int) -> sp.ImmutableMatrix:
    """A rotation makes the vectors triangular. Matrices are sought among the diagonal ones."""
    entries = [sp.Symbol(f"{letter} {at}", real=True) for at in range(size)]
    if letter.cols != 1:
        return sp.ImmutableMatrix.diag(*entries)
    length = vectors.index(letter) + 1
    return sp.ImmutableMatrix(entries[:length] + [0] * (size - length))


def _disproof(
    explicit: Goal, found: Point, layout: dict[sp.Basic, sp.Basic], random: bool
) -> Disproof | None:
    coordinates = {
        name: found.get(name, sp.S.Zero) for each in layout.values() for name in each.free_symbols
    }
    scalars = {name: value for name, value in found.items() if name not in coordinates}
    matrices = {
        letter.xreplace(scalars): each.xreplace(coordinates) for letter, each in layout.items()
    }
    if len(matrices) < len(layout):
        return None  # Two terms of a sequence have become one.
    steps = refutation(explicit, found).steps
    if random:
        steps = (Step("Let each random vector equal its value at the witness."), *steps)
    return Disproof(steps, {**scalars, **matrices})
