"""Equations among the hypotheses and lemmas, solved for one of their letters."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache

import sympy as sp
from sympy.logic.boolalg import Boolean

from sgdtheory.conditions import conjuncts, map_sides, relation
from sgdtheory.hypotheses import ForAll, PositiveDefinite, PositiveSemidefinite, Symmetric
from sgdtheory.linear import words
from sgdtheory.linear.algebra import Algebra
from sgdtheory.linear.notation import Fixed, MatrixMean, Term, is_matrix
from sgdtheory.linear.words import Indicator, Polynomial
from sgdtheory.notation import substitute, unfold
from sgdtheory.proofs import Goal
from sgdtheory.region import Region
from sgdtheory.smt.instances import at_value
from sgdtheory.statements import Equal

SHAPES = (Symmetric, PositiveSemidefinite, PositiveDefinite)
_LETTERS = (sp.MatrixSymbol, Term, MatrixMean)


@dataclass(frozen=True)
class Equation:
    """``left`` = ``right`` for all values of ``variables`` within ``scope``."""

    left: sp.MatrixExpr
    right: sp.MatrixExpr
    variables: tuple[sp.Symbol, ...] = ()
    scope: Boolean = sp.true
    is_lemma: bool = False


@dataclass(frozen=True)
class Definition:
    """An equation solved: ``letter`` = ``value`` wherever ``scope`` holds."""

    letter: sp.MatrixExpr
    value: sp.MatrixExpr
    scope: Boolean
    source: Equation

    def matched(self, node: sp.MatrixExpr) -> tuple[Boolean, sp.MatrixExpr] | None:
        """When ``node`` is an instance of the letter, and its value then."""
        (pattern, shapes), (skeleton, indices) = with_slots(self.letter), with_slots(node)
        if pattern != skeleton:
            return None
        values: dict[sp.Basic, sp.Basic] = {}
        conditions = [self.scope]
        for shape, index in zip(shapes, indices, strict=True):
            unknown = set(self.source.variables) & shape.free_symbols - set(values)
            if len(unknown) == 1 and not (shape - (name := unknown.pop())).has(name):
                values[name] = index - (shape - name).xreplace(values)
            else:
                conditions.append(relation(shape, "==", index))
        whole = all(value.is_integer for name, value in values.items() if name.is_integer)
        if len(values) < len(self.source.variables) or not whole:
            return None
        return sp.And(*conditions).xreplace(values), substitute(self.value, values)

    def applied(self, node: sp.MatrixExpr, region: Region) -> sp.MatrixExpr | None:
        """An expression equal to ``node`` that uses the definition, if there is one."""
        match = self.matched(node)
        if match is None or match[0] is sp.false:
            return None
        condition, value = match
        if condition.has(sp.Dummy):
            # Under a sum, the definition may cover only part of the range.
            inside = sp.MatMul(Indicator(condition), value)
            return sp.MatAdd(inside, sp.MatMul(Indicator(~condition), node))
        return value if region.implies(condition) else None


def with_slots(*letters: sp.MatrixExpr) -> tuple[words.Word, list[sp.Expr]]:
    """The letters with their indices replaced by ``slot(0)``, ``slot(1)``…, and those indices."""
    indices: list[sp.Expr] = []

    def slotted(node: sp.Basic) -> sp.Basic:
        if isinstance(node, Term):
            slots = [slot(len(indices) + at) for at in range(len(node.indices))]
            indices.extend(node.indices)
            return Term(*node.args[:2], *slots)
        if isinstance(node, sp.Transpose | sp.MatMul | MatrixMean):
            return node.func(*map(slotted, node.args))
        return node

    return tuple(map(slotted, letters)), indices


def slot(number: int) -> sp.Symbol:
    return sp.Symbol(f"index {number}", integer=True)


def _equations(condition: sp.Basic) -> Iterator[Equation]:
    if isinstance(condition, sp.Eq) and is_matrix(condition.lhs):
        yield Equation(*condition.args)
    elif isinstance(condition, ForAll):
        variable = condition.args[0]
        fresh = sp.Dummy(variable.name, **variable.assumptions0)
        scope, body = (at_value(part, variable, fresh) for part in condition.args[1:])
        for part in conjuncts([body]):
            for each in _equations(part):
                yield Equation(each.left, each.right, (fresh, *each.variables), scope & each.scope)


def _lemma_equations(lemma: Goal, region: Region) -> Iterator[Equation]:
    """A lemma about a term of a sequence holds at every index that its hypotheses allow."""
    statement = lemma.statement.map(unfold)
    if not (isinstance(statement, Equal) and is_matrix(statement.quantity)):
        return
    indices = sp.Tuple(*with_slots(statement.quantity)[1]).free_symbols
    scope = [each for each in lemma.given if each.free_symbols & indices]
    if all(region.implies(each) for each in lemma.given if each not in scope):
        fresh = {x: sp.Dummy(x.name, **x.assumptions0) for x in sorted(indices, key=str)}
        statement = statement.map(lambda side: substitute(side, fresh))
        inside = sp.And(*(substitute(unfold(each), fresh) for each in scope))
        yield Equation(statement.quantity, statement.claimed, tuple(fresh.values()), inside, True)


def _family(letter: sp.MatrixExpr, equation: Equation) -> sp.Basic:
    """What a definition of the letter would cover: a whole sequence, or the letter alone."""
    letter = letter.arg if isinstance(letter, sp.Transpose) else letter
    return with_slots(letter)[0] if equation.variables else letter


def _is_explicit(equation: Equation, algebra: Algebra) -> bool:
    """The equation can serve as it stands. A lemma may, since it is applied only once."""
    on_right = {_family(each, equation) for each in equation.right.atoms(*_LETTERS)}
    taken = any(each.letter == equation.left for each in algebra.definitions)
    return equation.is_lemma or not (taken or _family(equation.left, equation) in on_right)


def _solved(equation: Equation, algebra: Algebra) -> Definition | None:
    """Solve for a letter that stands alone, or for the last term of a sum of such letters."""
    if isinstance(equation.left, _LETTERS) and _is_explicit(equation, algebra):
        return Definition(equation.left, equation.right, equation.scope, equation)
    difference = words.minus(algebra.expand(equation.left), algebra.expand(equation.right))
    uses = Counter(
        _family(part, equation)
        for _, word in difference
        for letter in word
        for part in letter.atoms(*_LETTERS)
    )
    alone = [
        (ranges, word)
        for (ranges, word), coefficient in difference.items()
        if len(word) == 1 and isinstance(word[0], _LETTERS) and len(ranges) <= 1
        if uses[_family(word[0], equation)] == 1 and not coefficient.has(word[0], Indicator)
    ]

    def awkwardness(key: tuple[words.Ranges, words.Word]) -> tuple[bool, ...]:
        ranges, (letter,) = key
        on_right = not equation.left.has(letter) and not ranges
        return on_right, letter in algebra.symmetric, not difference[key].is_number

    for key in sorted(alone, key=awkwardness):
        definition = _isolated(key, difference, equation, algebra.region)
        if definition is not None:
            return definition
    return None


def _isolated(
    key: tuple[words.Ranges, words.Word], difference: Polynomial, equation: Equation, region: Region
) -> Definition | None:
    (ranges, (letter,)), coefficient, scope = key, difference[key], equation.scope
    rest = {other: each for other, each in difference.items() if other != key}
    for variable, first, last in ranges:
        rest[((variable, first, last - 1),), (letter,)] = coefficient
        letter, coefficient = (each.xreplace({variable: last}) for each in (letter, coefficient))
        scope &= relation(last, ">=", first)
    if not (letter.has(*equation.variables) if equation.variables else True):
        return None
    if not region.where(scope).defines(1 / coefficient):
        return None
    value = words.as_expression(words.scaled(-1 / coefficient, rest), letter.shape)
    return Definition(letter, value, scope, equation)


def learn_equation(algebra: Algebra, equation: Equation) -> None:
    definition = _solved(equation, algebra)
    if definition is not None:
        algebra.definitions += (definition,)
    elif not equation.variables and algebra.region.implies(equation.scope):
        algebra.learn(words.minus(algebra.expand(equation.left), algebra.expand(equation.right)))


def _learn_symmetry(algebra: Algebra, matrix: sp.MatrixExpr) -> None:
    polynomial = algebra.expand(matrix)
    skew = words.minus(polynomial, algebra.transposed(polynomial))
    letters = [word[0] for ranges, word in skew if len(word) == 1 and not ranges]
    if len(skew) == len(letters) == 2 and algebra.flipped((letters[0],)) == (letters[1],):
        if algebra.region.defines(1 / skew[(), (letters[0],)]):
            algebra.symmetric.update(each for each in letters if not isinstance(each, sp.Transpose))
    else:
        algebra.learn(skew)


def algebra_of(goal: Goal) -> Algebra:
    """The algebra that the goal's hypotheses and lemmas describe."""
    return _described(goal.given, goal.lemmas).copy()


@lru_cache(maxsize=256)
def _described(given: tuple[sp.Basic, ...], lemmas: tuple[Goal, ...]) -> Algebra:
    region = Region.of(Goal(Equal(0, 0), given, lemmas))
    algebra = Algebra(region)
    algebra.fixed = {each for fact in region.given if isinstance(fact, Fixed) for each in fact.args}
    shaped = [unfold(fact.args[0]) for fact in region.given if isinstance(fact, SHAPES)]
    for matrix in sorted(shaped, key=lambda each: not isinstance(each, sp.MatrixSymbol)):
        _learn_symmetry(algebra, matrix)
    from_lemmas = [each for lemma in lemmas for each in _lemma_equations(lemma, region)]
    # A lemma about a sequence replaces the hypotheses that it was derived from.
    spent = {each for lemma in lemmas for each in lemma.given if isinstance(each, ForAll)}
    spent = spent if any(each.variables for each in from_lemmas) else set()
    spent = {map_sides(each, unfold) for each in spent}
    assumed = [each for fact in region.given if fact not in spent for each in _equations(fact)]
    for equation in (*assumed, *from_lemmas):
        learn_equation(algebra, equation)
    return algebra
