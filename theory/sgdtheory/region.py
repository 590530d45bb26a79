"""The set of points that meet some hypotheses: what holds on it, and examples from it."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import lru_cache

import sympy as sp

from sgdtheory.conditions import conjuncts, map_sides, relation
from sgdtheory.domains import Exists, domain
from sgdtheory.hypotheses import ForAll, PositiveDefinite, PositiveSemidefinite, Symmetric
from sgdtheory.notation import substitute, unfold
from sgdtheory.proofs import Goal, NoMethod
from sgdtheory.replay import can_replay, is_consistent, sequence_terms
from sgdtheory.replay import holds_at as holds_at
from sgdtheory.smt.decide import QUICK, THOROUGH
from sgdtheory.smt.examples import proposals, simplest, with_late_times
from sgdtheory.smt.haste import is_hasty
from sgdtheory.smt.instances import at_value
from sgdtheory.smt.problems import encoded
from sgdtheory.smt.terms import negation
from sgdtheory.statements import Comparison, Statement
from sgdtheory.symbols import Point

_STRONGER = {
    Symmetric: (PositiveSemidefinite, PositiveDefinite),
    PositiveSemidefinite: (PositiveDefinite,),
}


@dataclass(frozen=True, init=False)
class Region:
    """The points that meet ``given``, at which ``facts`` are known to hold too.

    A comparison is met only where its sides are defined. Hypotheses in words or on matrices are
    no help in a proof, and with them no example can be confirmed.
    """

    given: tuple[sp.Basic, ...]
    facts: tuple[sp.Basic, ...]

    def __init__(self, given: Iterable[sp.Basic] = (), facts: Iterable[sp.Basic] = ()) -> None:
        for name, conditions in (("given", given), ("facts", facts)):
            plain = dict.fromkeys(map(_unfolded, conjuncts(conditions)))
            object.__setattr__(self, name, tuple(plain))

    @staticmethod
    def of(goal: Goal) -> "Region":
        """The goal's hypotheses, with the lemmas that apply under them."""
        return _with_lemmas(goal.given, goal.lemmas)[0]

    def where(self, *more: sp.Basic) -> "Region":
        return Region((*self.given, *more), self.facts)

    def knowing(self, *facts: sp.Basic) -> "Region":
        """The same points, with conditions that the caller has shown to hold at all of them."""
        return Region(self.given, (*self.facts, *facts))

    def is_empty(self) -> bool | None:
        """False only with a confirmed example."""
        if encoded(self.given, self.facts).solve().satisfiable is False:
            return True
        if self.example() is not None:
            return False
        return True if self.implies(sp.false) else None

    def has_points(self) -> bool:
        """The hypotheses that can be evaluated have an example, and none clashes with the rest."""
        plain = self.evaluable()
        return plain.example() is not None and (plain == self or not self.implies(sp.false))

    def evaluable(self) -> "Region":
        """The wider region of the hypotheses that values of the symbols decide."""
        return Region(each for each in self.given if can_replay(each) and not sequence_terms(each))

    def implies(self, condition: sp.Basic, thorough: bool = False) -> bool:
        """True only when the condition is proved to be defined and true throughout."""
        parts = map(_unfolded, conjuncts([condition]))
        work = THOROUGH if thorough and not is_hasty() else QUICK
        return all(_implies(self, part, work) for part in parts)

    def defines(self, expression: sp.Basic) -> bool:
        """True only when the expression is proved to be finite and real throughout."""
        return all(_entails(self, need, QUICK) for need in domain(unfold(expression)))

    def sign(self, expression: sp.Expr) -> int | None:
        """The sign, if one is proved to hold throughout."""
        tests = ((1, ">"), (-1, "<"), (0, "=="))
        return next((s for s, name in tests if self.implies(relation(expression, name))), None)

    def cases(self, expression: sp.Expr) -> list[tuple[int, "Region"]]:
        """The parts where the expression is negative, zero and positive, less the empty ones."""
        if not self.defines(expression):
            raise NoMethod(f"{expression} is not known to be defined")
        tests = {-1: "<", 0: "==", 1: ">"}
        parts = [(sign, self.where(relation(expression, name))) for sign, name in tests.items()]
        kept = [(sign, part) for sign, part in parts if not part.implies(sp.false)]
        return [(kept[0][0], self)] if len(kept) == 1 else kept

    def contains(self, point: Point) -> bool:
        """True only when every hypothesis is confirmed at the point."""
        return is_consistent(point) and all(holds_at(each, point) for each in self.given)

    def admits_examples(self, condition: sp.Basic) -> bool:
        """Whether values alone can confirm the hypotheses and refute the condition."""
        everything = sp.Tuple(*self.given, condition)
        described = {term.func for fact in self.facts for term in sequence_terms(fact)}
        return can_replay(everything) and all(
            term.func not in described and term.free_symbols <= everything.free_symbols
            for term in sequence_terms(everything)
        )

    def factors(self, expression: sp.Expr) -> list[tuple[sp.Expr, int]]:
        """A defined expression as a constant and irreducible factors, with their powers."""
        encoding = encoded(self.given, self.facts)
        constant, factors = encoding.term(unfold(expression)).factors()
        return [(sp.Rational(constant), 1), *((encoding.expression(f), n) for f, n in factors)]

    def example(self, *more: sp.Basic) -> Point | None:
        """A plain point of the region that meets ``more``, confirmed exactly."""
        point = _example(self.where(*more))
        return None if point is None else dict(point)

    def counterexample(self, condition: sp.Basic) -> Point | None:
        """A plain point of the region at which the condition is false or undefined."""
        condition = _unfolded(condition)

        def fails(point: Point) -> bool:
            return self.contains(point) and holds_at(condition, point) is False

        doubtful = [need for need in domain(condition) if not _entails(self, need, QUICK)]
        found = (_search(self, each, condition, fails) for each in (*doubtful, condition))
        return next((point for point in found if point is not None), None)


def usable_lemmas(goal: Goal) -> list[Statement]:
    """The statements of the lemmas whose hypotheses follow from the goal's."""
    return list(_with_lemmas(goal.given, goal.lemmas)[1])


@lru_cache(maxsize=20_000)
def _unfolded(condition: sp.Basic) -> sp.Basic:
    return map_sides(condition, unfold)


@lru_cache(maxsize=2000)
def _with_lemmas(
    given: tuple[sp.Basic, ...], lemmas: tuple[Goal, ...]
) -> tuple[Region, tuple[Statement, ...]]:
    region, usable = Region(given), []
    for lemma in lemmas:
        statement = lemma.statement.map(unfold)
        terms = sorted(sequence_terms(sp.Tuple(statement.quantity, statement.claimed)), key=str)
        # Even a lemma that does not apply says which sequences are meant: their terms are not free.
        region = region.knowing(*map(Exists, terms))
        condition = _as_condition(statement)
        region = region.knowing(*_rules(condition, lemma.given, region))
        if all(map(region.implies, lemma.given)):
            usable.append(lemma.statement)
            region = region.knowing(condition)
    return region, tuple(usable)


def _as_condition(statement: Statement) -> sp.Basic:
    scalar = not (statement.quantity.is_Matrix or statement.claimed.is_Matrix)
    return statement.as_condition() if scalar and isinstance(statement, Comparison) else sp.true


def _rules(condition: sp.Basic, given: tuple[sp.Basic, ...], region: Region) -> Iterator[ForAll]:
    """A lemma on sequences holds at every index in its range, not only at the one it names."""
    indices = {name for term in sequence_terms(condition) for name in term.free_symbols}
    for index in sorted(indices & condition.free_symbols, key=str):
        scope = [each for each in given if index in each.free_symbols]
        if all(region.implies(each) for each in given if each not in scope):
            yield ForAll(index, sp.And(*scope), condition)


def _implies(region: Region, condition: sp.Basic, work: int) -> bool:
    known = (*region.given, *region.facts)
    stronger = [kind(*condition.args) for kind in _STRONGER.get(type(condition), ())]
    if any(each in known for each in (condition, *stronger)):
        return True
    if isinstance(condition, ForAll):
        variable = condition.args[0]
        fresh = sp.Dummy(variable.name, **variable.assumptions0)
        scope, conclusion = (at_value(part, variable, fresh) for part in condition.args[1:])
        return region.where(scope).implies(conclusion)
    if not all(_entails(region, need, work) for need in domain(condition)):
        return False
    if work == QUICK:
        return _entails(region, condition, work)
    attempts = ((QUICK, True), (QUICK, False), (work, True), (work, False))
    return any(_entails(region, condition, *attempt) for attempt in attempts)


@lru_cache(maxsize=20_000)
def _entails(region: Region, condition: sp.Basic, work: int, splits: bool = True) -> bool:
    """Whether the formula of a condition follows, leaving aside where the condition is defined."""
    encoding = encoded(region.given, region.facts, condition, splits)
    try:
        formula = encoding.formula(condition)
    except NoMethod:
        return False

    def settled() -> bool:
        if condition is sp.false:
            return encoding.solve(work=work).satisfiable is False
        return encoding.proves(formula, work)

    if settled() or (encoding.learn_tangents() and settled()):
        return True
    signs = [sign for node in _accumulations(condition) for sign in _signs_by_terms(region, node)]
    for sign in signs:
        encoding.assume(sign)
    return bool(signs) and settled()


def _accumulations(condition: sp.Basic) -> list[sp.Expr]:
    # A sign says nothing of existence, and is itself sought only for what exists.
    nodes = set() if condition.has(Exists) else condition.atoms(sp.Sum, sp.Product)
    return sorted((node for node in nodes if node.free_symbols <= condition.free_symbols), key=str)


@lru_cache(maxsize=2000)
def _signs_by_terms(region: Region, node: sp.Sum | sp.Product) -> tuple[sp.Basic, ...]:
    """A finite sum or product of positive terms is positive, and likewise for nonnegative."""
    variable, first, last = node.limits[-1]
    if len(node.limits) > 1 or node.has(sp.oo, -sp.oo) or not region.defines(node):
        return ()
    index = sp.Dummy(variable.name, integer=True)
    term = substitute(node.function, {variable: index})
    inside = region.where(relation(index, ">=", first), relation(index, "<=", last))
    if not inside.implies(relation(term, ">=")):
        return ()
    filled = isinstance(node, sp.Product) or region.implies(relation(last, ">=", first))
    return (relation(node, ">" if filled and inside.implies(relation(term, ">")) else ">="),)


@lru_cache(maxsize=2000)
def _example(region: Region) -> Point | None:
    """z3 only guesses at real powers, and is slow to, so it is first asked without them."""
    algebraic = Region((each for each in region.given if not _has_real_power(each)), region.facts)
    subject = sp.Tuple(*region.given)
    wider_first = dict.fromkeys((algebraic, region))
    found = (_search(each, sp.false, subject, region.contains) for each in wider_first)
    return next((point for point in found if point is not None), None)


def _has_real_power(condition: sp.Basic) -> bool:
    return any(not power.exp.is_Rational for power in condition.atoms(sp.Pow))


def _search(
    region: Region, broken: sp.Basic, subject: sp.Basic, accepts: Callable[[Point], bool]
) -> Point | None:
    """An accepted point of the region, sought where ``broken`` is false."""
    if not region.admits_examples(subject):
        return None
    everything = sp.Tuple(*region.given, subject)
    terms = sequence_terms(everything)
    encoding = encoded(region.given, ())
    with suppress(NoMethod):
        encoding.learn([negation(encoding.formula(broken))])
        points = proposals(encoding, sorted(everything.free_symbols | terms, key=str))
        if broken is sp.false:
            points = with_late_times(points)
        return next((simplest(point, accepts) for point in points if accepts(point)), None)
    return None
