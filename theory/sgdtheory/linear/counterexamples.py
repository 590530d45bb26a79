"""Small exact matrices that meet a goal's hypotheses, and the search among them for a failure."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import islice
from random import Random

import sympy as sp
from sympy.core.function import AppliedUndef

from sgdtheory import balls
from sgdtheory.conditions import map_sides, relation
from sgdtheory.hypotheses import ForAll, PositiveDefinite, Setting, Symmetric
from sgdtheory.linear.definitions import SHAPES, Definition, algebra_of
from sgdtheory.linear.explicit import SingularMatrix
from sgdtheory.linear.instances import at_point, matrix_condition, matrix_hypothesis_holds
from sgdtheory.linear.notation import MatrixMean, Term, has_matrices, is_matrix
from sgdtheory.notation import Mean, unfold
from sgdtheory.proofs import Disproof, Goal, NoMethod, Step
from sgdtheory.region import Region
from sgdtheory.statements import Comparison
from sgdtheory.symbols import DIMENSION, Point

DRAWS, INSTANCES = 60, 10
_REALS = [sp.Rational(each) for each in ("1", "2", "3/4", "3", "1/2", "3/5", "1/4", "1/10", "-1")]
_INTEGERS = [sp.Integer(each) for each in (1, 1, 2, 3, 3, 4)]
_ROTATIONS = [(1, 0), (1, 1), (1, 2), (3, 1)]


class _Instance(dict[sp.Basic, sp.Basic]):
    """A point that draws each matrix when first asked, unless an equation defines it."""

    def __init__(self, scalars: Point, goal: Goal, definitions: list[Definition], seed: int):
        super().__init__({DIMENSION: sp.Integer(2), **scalars})
        self.goal, self.definitions, self.random = goal, definitions, Random(seed)
        self.pending: set[sp.Basic] = set()

    def __missing__(self, letter: sp.MatrixExpr) -> sp.ImmutableMatrix:
        if letter in self.pending:
            raise NoMethod(f"{letter} is defined through itself")
        self.pending.add(letter)
        for definition in self.definitions:
            match = definition.matched(letter)
            if match is not None and balls.holds(match[0].xreplace(self)):
                return self.setdefault(letter, at_point(match[1], self))
        return self.setdefault(letter, self._drawn(letter))

    def _drawn(self, letter: sp.MatrixExpr) -> sp.ImmutableMatrix:
        shape = [at_point(size, self) for size in letter.shape]
        if not all(size.is_Integer for size in shape):
            raise NoMethod(f"the size of {letter} is not fixed")
        kinds = {
            type(fact)
            for fact in self.goal.given
            if isinstance(fact, SHAPES) and fact.has(letter) and letter.is_square
        }
        if not kinds or shape != [2, 2]:
            return sp.ImmutableMatrix(*shape, lambda *_: self.random.randint(-2, 3))
        # Rational eigenvalues keep the functions of the matrix plain.
        choices = [1, 2, 3, 5] if PositiveDefinite in kinds else [0, 0, 1, 2, 4]
        choices += [-1, -2] if kinds == {Symmetric} else []
        cosine, sine = self.random.choice(_ROTATIONS)
        turn = sp.ImmutableMatrix([[cosine, -sine], [sine, cosine]])
        return turn * sp.diag(*self.random.sample(choices, 2)) * turn.T / (cosine**2 + sine**2)


def _with_sequences(node: sp.Basic) -> sp.Basic:
    """Every scalar sequence as one that is positive and varies with each of its indices."""
    return node.replace(
        lambda each: isinstance(each, AppliedUndef),
        lambda term: 1 / (1 + sum(k * index**2 for k, index in enumerate(term.args, start=1))),
    )


def _is_free(rule: ForAll, goal: Goal, definitions: list[Definition]) -> bool:
    """The rule only defines a sequence, so that any values of the others extend to meet it."""
    names = {term.name for term in rule.atoms(Term)}
    elsewhere = {
        term.name
        for other in goal.given
        if isinstance(other, ForAll) and other != rule
        for term in other.atoms(Term)
    }
    body = rule.args[2]
    return isinstance(body, sp.Eq) and any(
        isinstance(each.letter, Term) and each.letter.name in names - elsewhere
        for each in definitions
        if each.source.variables and (each.scope == each.source.scope or _starts_late(each, goal))
        if each.matched(each.letter) is not None
    )


def _starts_late(definition: Definition, goal: Goal) -> bool:
    return Region(goal.given).where(definition.source.scope).implies(definition.scope)


def small_instances(goal: Goal) -> Iterator[Point]:
    """Points in dimension 2 that meet every hypothesis, with matrices that do not commute.

    A point draws the vectors and matrices that it is asked for. Scalar sequences must have been
    replaced by formulas.
    """
    goal = Goal(goal.statement, Region(goal.given).given)
    definitions = list(algebra_of(goal).definitions)
    rules = [each for each in goal.given if isinstance(each, ForAll)]
    constraints = [each for each in goal.given if has_matrices(each) and each not in rules]
    if any(each.has(Setting) for each in goal.given) or not all(
        _is_free(rule, goal, definitions) for rule in rules if has_matrices(rule)
    ):
        return
    plain = Region(each for each in goal.given if each not in (*rules, *constraints))
    symbols = goal.statement.free_symbols.union(*(each.free_symbols for each in goal.given))
    names = sorted((each for each in symbols if each.is_Symbol and each != DIMENSION), key=str)
    names = [each for each in names if not is_matrix(each)]
    random = Random(0)
    for seed in range(DRAWS):
        scalars = _scalars(names, plain, random)
        if scalars is None:
            return
        point = _Instance(scalars, goal, definitions, seed)
        if all(matrix_hypothesis_holds(each, point) for each in constraints) and all(
            Region().implies(map_sides(rule, partial(at_point, point=point)))
            for rule in rules
            if not has_matrices(rule)
        ):
            yield point


def _scalars(names: list[sp.Symbol], region: Region, random: Random) -> Point | None:
    for attempt in range(DRAWS + 1):
        point = {name: random.choice(_INTEGERS if name.is_integer else _REALS) for name in names}
        if attempt == DRAWS:
            point |= region.example() or {}
        if region.contains(point):
            return point
    return None


def matrix_counterexample(goal: Goal) -> Disproof | None:
    """A small instance at which the comparison fails, confirmed in exact or ball arithmetic."""
    statement = goal.statement.map(unfold)
    if not isinstance(statement, Comparison):
        return None
    given = tuple(
        map_sides(each, lambda side: _with_sequences(unfold(side))) for each in goal.given
    )
    compared = statement.map(_with_sequences)
    concrete = replace(goal, statement=compared, given=given)
    for point in islice(small_instances(concrete), INSTANCES):
        failure = _failure(compared, point)
        if failure is None:
            continue
        terms = sorted(sp.Tuple(statement.quantity, statement.claimed).atoms(AppliedUndef), key=str)
        steps = [Step("Take", relation(term, "==", _with_sequences(term))) for term in terms[:1]]
        if statement.quantity.has(Mean, MatrixMean):
            steps.append(Step("Let each random vector equal its value at the witness."))
        return Disproof((*steps, *failure), dict(point))
    return None


def _failure(statement: Comparison, point: Point) -> list[Step] | None:
    place = "At the witness, which meets every hypothesis,"
    try:
        difference = at_point(statement.quantity, point) - at_point(statement.claimed, point)
        if is_matrix(difference):
            condition = matrix_condition(difference, statement.relation)
        else:
            condition = relation(difference, statement.relation)
        if difference.has(sp.zoo, sp.nan) or balls.holds(condition) is not False:
            return None
    except SingularMatrix as reason:
        return [Step(f"{place} a side is undefined: {reason}.")]
    except NoMethod:
        return None
    if difference.has(sp.Integral):
        return [Step(f"{place} the claim fails in ball arithmetic.")]
    return [Step(f"{place} the claim fails. The left side less the right side is", difference)]
