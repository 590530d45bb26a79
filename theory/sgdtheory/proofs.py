"""What a prover is given, and the three answers that it can return."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import TypeAlias

import sympy as sp

from sgdtheory.specialising import special_case
from sgdtheory.statements import Equal, Statement
from sgdtheory.symbols import Point


@dataclass(frozen=True)
class Goal:
    """A statement for every point that meets ``given``.

    ``lemmas`` are goals established elsewhere. A prover may use a lemma's statement only after
    showing that the lemma's own hypotheses hold.
    """

    statement: Statement
    given: tuple[sp.Basic, ...] = ()
    lemmas: tuple["Goal", ...] = ()

    def saying(self, statement: Statement) -> "Goal":
        """Another statement under the same hypotheses and lemmas."""
        return replace(self, statement=statement)

    def context(self) -> "Goal":
        """The hypotheses and lemmas alone, so that cached work serves every statement."""
        return self.saying(Equal(sp.S.Zero, sp.S.Zero))

    def assuming(self, *conditions: sp.Basic) -> "Goal":
        """One case of this goal."""
        return replace(self, given=(*self.given, *conditions))

    def instance(self, point: Point) -> "Goal":
        """The special case in which symbols are replaced by expressions."""
        return Goal(*special_case(self.statement, self.given, point))


@dataclass(frozen=True)
class Step:
    """One line of a derivation: a plain sentence, and the formula that it leads to."""

    text: str
    formula: sp.Basic | Statement | None = None


@dataclass(frozen=True)
class Proof:
    """The goal holds at every admissible point, where both sides are also defined."""

    steps: tuple[Step, ...]


@dataclass(frozen=True)
class Disproof:
    """The goal fails: at ``witness``, confirmed in exact or ball arithmetic, or by ``steps``."""

    steps: tuple[Step, ...]
    witness: Point = field(default_factory=dict)


@dataclass(frozen=True)
class Open:
    """Neither was shown."""

    reason: str


Outcome: TypeAlias = Proof | Disproof | Open
Prover: TypeAlias = Callable[[Goal], Outcome]


class NoMethod(Exception):
    """Raised inside a prover that cannot go on. ``attempt`` turns it into ``Open``."""


def unproved(reason: str) -> Prover:
    """For a statement that is left to the numerics: says what a proof would still need."""
    return lambda goal: Open(reason)


def attempt(prover: Prover, goal: Goal) -> Outcome:
    """Put a goal to a prover."""
    try:
        return prover(goal)
    except NoMethod as obstacle:
        return Open(str(obstacle))
