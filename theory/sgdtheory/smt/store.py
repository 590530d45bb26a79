"""The variables of one problem, and all that is known about them."""

from collections.abc import Hashable, Iterable
from copy import copy
from itertools import permutations
from math import prod
from typing import Self

from sgdtheory.smt import facts
from sgdtheory.smt.decide import QUICK, Answer, decide, linked
from sgdtheory.smt.facts import Application
from sgdtheory.smt.terms import TRUE, Formula, Term, all_of, negation, variables, when


class Store:
    """Knowledge only grows, so what is provable now may be used to simplify later terms."""

    def __init__(self, splits: bool = True) -> None:
        self.splits = splits
        """Whether powers and logarithms are taken apart, which helps identities but slows z3."""
        self.letters: dict[Hashable, Term] = {}
        self.symbols: set[str] = set()
        self.integers: set[str] = set()
        self.known: dict[Formula, None] = {}
        self.crossing: set[Formula] = set()
        """Those of the known facts that set one application against another."""
        self.reserve: dict[Formula, None] = {}
        self.equations: dict[tuple[str, int], tuple[Term, int, Term]] = {}
        self.applications: dict[Hashable, Application] = {}

    def fork(self) -> Self:
        twin = copy(self)
        twin.__dict__ = {name: copy(value) for name, value in self.__dict__.items()}
        return twin

    def letter(self, key: Hashable, whole: bool = False) -> Term:
        """The variable that stands for ``key``."""
        if key not in self.letters:
            self.letters[key] = Term.variable(len(self.letters))
            if whole:
                self.integers.add(str(self.letters[key]))
        return self.letters[key]

    def apply(self, function: object, *arguments: Term, whole: bool = False) -> Term:
        """The variable that stands for a function of terms."""
        value = self.letter((function, str(arguments)), whole)
        return self.record(Application(function, arguments, value))

    def record(self, new: Application) -> Term:
        """Learn the facts about an application, and give its value."""
        key = (new.function, str(new.arguments))
        if key not in self.applications:
            self.learn(facts.basic(new), new.finite)
            for old in self.applications.values():
                if _alike(new, old):
                    self._learn_crossing(facts.paired(new, old), new, old)
            self.applications[key] = new
        else:
            old = self.applications[key]
            self.learn([new.value.equals(old.value)], all_of(new.finite, old.finite))
        return new.value

    def learn(self, formulas: Iterable[Formula], provided: Formula = TRUE) -> None:
        self.known.update({when(provided, formula): None for formula in formulas})
        self.known.pop(TRUE, None)

    def _learn_crossing(self, formulas: Iterable[Formula], *pair: Application) -> None:
        found = [when(all_of(*(each.finite for each in pair)), formula) for formula in formulas]
        self.crossing.update(each for each in found if each not in self.known)
        self.learn(found)

    def learn_later(self, formulas: Iterable[Formula], provided: Formula) -> None:
        """Keep facts back until `learn_tangents`."""
        self.reserve.update({when(provided, formula): None for formula in formulas})

    def define(self, letter: Term, order: int, value: Term, provided: Formula = TRUE) -> None:
        """Learn that ``letter ** order`` is ``value``, as it is wherever the letter is defined."""
        self.learn([(letter**order).equals(value)], provided)
        self.equations[str(letter), order] = (letter, order, value)

    def vanishes(self, term: Term) -> bool:
        """Whether the equations of roots and angles reduce the term to zero."""
        for _ in range(2):
            for equation in reversed(self.equations.values()):
                term = term.lowered(*equation)
        return term.number == 0

    def learn_tangents(self) -> bool:
        """Add the standard inequalities, which slow z3 down. True if any was new."""
        size = len(self.known)
        self.learn(self.reserve)
        for one in self.applications.values():
            self.learn(facts.tangents(one), one.finite)
        for one, other in permutations(self.applications.values(), 2):
            if _alike(one, other):
                self._learn_crossing(facts.paired_tangents(one, other), one, other)
        return len(self.known) > size

    def is_whole(self, term: Term) -> bool:
        return (
            term.bottom.is_one()
            and variables(term) <= self.integers
            and all(coefficient.q == 1 for coefficient in term.top.coeffs())
        )

    def essential(self, term: Term) -> Term:
        """A term of the same sign, without the factors that are plainly positive."""
        if term.bottom.is_one() and term.top.total_degree() <= 1:
            return term
        constant, factors = term.factors()
        if sum(abs(power) for _, power in factors) <= 1:
            return term
        kept = (factor**power for factor, power in factors if not self._plainly_positive(factor))
        return prod(kept, start=Term.of(1 if constant > 0 else -1))

    def _plainly_positive(self, factor: Term) -> bool:
        if (formula := factor > 0) in self.known:
            return True
        return factor.top.total_degree() == 1 and self._follows(formula, self._own(formula), QUICK)

    def _own(self, formula: Formula) -> tuple[Formula, ...]:
        """What is known of the formula's own variables and of the plain symbols."""
        allowed = variables(formula) | self.symbols
        return linked(formula, (each for each in self.known if variables(each) <= allowed))

    def _follows(self, formula: Formula, known: tuple[Formula, ...], work: int) -> bool:
        question = (*known, negation(formula))
        return decide(question, frozenset(self.integers), work).satisfiable is False

    def proves(self, formula: Formula, work: int = QUICK) -> bool:
        if formula == TRUE or formula in self.known:
            return True
        # Most signs follow without the facts on other functions, which slow z3 down.
        single = linked(formula, (each for each in self.known if each not in self.crossing))
        scopes = dict.fromkeys((self._own(formula), single, linked(formula, self.known)))
        return any(self._follows(formula, known, work) for known in scopes)

    def solve(self, *more: Formula, work: int = QUICK) -> Answer:
        return decide((*self.known, *more), frozenset(self.integers), work)


def _alike(one: Application, other: Application) -> bool:
    return one.function == other.function and len(one.arguments) == len(other.arguments)
