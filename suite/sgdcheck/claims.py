"""What an author declares: claims, the theorems that they cite, and the theorems that they form."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from enum import StrEnum
from typing import ClassVar, TypeAlias

import sympy as sp

from sgdcheck.grids import GridPoint
from sgdcheck.ids import require_id
from sgdnumerics.estimates import Estimate
from sgdtheory.proofs import Goal, Prover
from sgdtheory.statements import Statement
from sgdtheory.symbols import Point

Measure: TypeAlias = Callable[..., Estimate | Mapping[sp.Basic, Estimate]]
"""Measures a claim's quantity, or each opaque term of its statement, at one grid point.

It is called with the parameters that it names: those of the point (as int, Fraction, nested lists
of them, or str), ``seed``, and ``effort`` (1 by default, more in the full profile).
For a limit it returns the limit; for a limit law, the covariance; for a rate, the exponent.
"""


class Role(StrEnum):
    """Why a claim is made."""

    STEP = "step"
    CONTROL = "control"
    """False on purpose: a statement without a hypothesis that it needs."""
    SHARPER = "sharper"


class Source:
    """Where a claim stands in its paper, and the displayed formulas that it checks.

    A display is named by its label, or by its distance from a label: ``"eq:bound+2"`` is the
    second display after ``eq:bound``, and ``"eq:bound-1"`` is the one before.
    """

    standing: ClassVar[str]

    def __init__(self, place: str, *displays: str) -> None:
        self.place, self.displays = place, displays


class Stated(Source):
    """The paper states it."""

    standing = "stated"


class Inferred(Source):
    """Reconstructed: the paper's algebra forces it."""

    standing = "reconstructed"


class Guessed(Source):
    """Reconstructed: one of several possible readings."""

    standing = "reconstructed, one possible reading"


class Added(Source):
    """Not in the paper."""

    standing = "added"


class _Lemma:
    """Something that a claim can rest on."""

    says: Statement | None
    given: Sequence[sp.Basic]

    @property
    def fact(self) -> Goal | None:
        """The statement under its hypotheses, or None for one that has only words."""
        return None if self.says is None else Goal(self.says, tuple(self.given))

    def where(self, point: Point) -> "Instance":
        """This lemma with symbols replaced: ``tangent.where({p: alpha})``."""
        assert isinstance(self, Claim | Cited)
        return Instance(self, point)


@dataclass(frozen=True, eq=False)
class Cited(_Lemma):
    """A known theorem, taken on trust. With ``says``, provers can use it as a lemma."""

    name: str
    reference: str
    says: Statement | None = None
    given: Sequence[sp.Basic] = ()


@dataclass(frozen=True, eq=False)
class Claim(_Lemma):
    """One statement, with the means to prove it and to measure it.

    ``proof`` is a prover, a cited theorem, or None to try every prover. ``measure`` is None to
    evaluate the quantity from its formula. ``at`` is empty to choose admissible points.
    ``slips`` are plausible wrong values of the claimed side, tried beside the automatic mutants.
    ``finding`` is what a referee should take from the claim; it is shown when the verdict is as
    expected. ``says`` may be None only for a cited step that has no formula.
    """

    id: str
    title: str = ""
    _: KW_ONLY
    says: Statement | None
    given: Sequence[sp.Basic] = ()
    proof: Prover | Cited | None = None
    rests_on: Sequence["Claim | Cited | Instance"] = ()
    measure: Measure | None = None
    at: Sequence[GridPoint] = ()
    slips: Mapping[str, sp.Basic] = field(default_factory=dict)
    source: Source | None = None
    role: Role = Role.STEP
    finding: str = ""

    def __post_init__(self) -> None:
        require_id(self.id)
        in_words = self.says is None and isinstance(self.proof, Cited)
        if not (in_words or isinstance(self.says, Statement)):
            raise ValueError(f"{self.id}: says must be a statement, such as Equal(a, b)")
        if any(
            isinstance(condition, bool) or condition in (True, False) for condition in self.given
        ):
            raise ValueError(
                f"{self.id}: a hypothesis collapsed to True or False; "
                "declare symbols with reals() or integers(), and write Eq and Ne for == and !="
            )

    @property
    def lemmas(self) -> list["Claim"]:
        """The claims that this one rests on, each once."""
        return [each for each in self._supports() if isinstance(each, Claim)]

    @property
    def citations(self) -> list[Cited]:
        """The theorems that this one takes on trust, each once."""
        return [each for each in self._supports() if isinstance(each, Cited)]

    def _supports(self) -> list[object]:
        supports = (each.lemma if isinstance(each, Instance) else each for each in self.rests_on)
        return list(dict.fromkeys([self.proof, *supports]))

    @property
    def goal(self) -> Goal:
        """What the prover is asked."""
        assert self.says is not None
        facts = (lemma.fact for lemma in self.rests_on)
        return Goal(self.says, tuple(self.given), tuple(fact for fact in facts if fact))


@dataclass(frozen=True, eq=False)
class Instance:
    """A lemma with some symbols replaced."""

    lemma: Claim | Cited
    point: Point

    @property
    def fact(self) -> Goal | None:
        general = self.lemma.fact
        return None if general is None else general.instance(self.point)

    @property
    def given(self) -> Sequence[sp.Basic]:
        """The lemma's hypotheses, with the replacements made."""
        fact = self.fact
        return self.lemma.given if fact is None else fact.given


@dataclass(frozen=True, eq=False)
class Theorem:
    """A page of the report. The claims of each module that binds it to ``THEOREM`` are its steps.

    ``formulas`` are the LaTeX displays of its statement. ``definitions`` are the paper's displays
    that only define notation.
    """

    id: str
    title: str
    statement: str = ""
    formulas: Sequence[str] = ()
    definitions: Sequence[str] = ()

    def __post_init__(self) -> None:
        require_id(self.id)
