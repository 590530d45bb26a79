"""The contents of results.json: all that a run found, and all that the report is drawn from."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated, Literal

from pydantic import BaseModel, Field, ValidationError

from sgdcheck.errors import BadInput
from sgdcheck.files import read_text
from sgdcheck.ids import ID_PATTERN
from sgdcheck.plots import Panel
from sgdcheck.verdicts import Numerical, Symbolic, Verdict, exit_status

LARGEST_FILE = 500_000_000

Id = Annotated[str, Field(pattern=f"^{ID_PATTERN}$")]


class Formula(BaseModel):
    latex: str
    text: str


class DerivationStep(BaseModel):
    text: str
    formula: Formula | None = None


class SymbolicEvidence(BaseModel):
    outcome: Symbolic
    reason: str = ""
    definitions: list[Formula] = []
    """Of the names that only the steps use."""
    steps: list[DerivationStep] = []
    witness: dict[str, str] | None = None


class LinkTest(BaseModel):
    subject: str
    p_value: float
    passed: bool
    detail: str


class Reading(BaseModel):
    """One grid point. Values are text, since they may be matrices or far beyond a float."""

    at: dict[str, str]
    outcome: Numerical
    measured: str = ""
    error: str = ""
    claimed: str = ""
    resolution: float | None = None
    slack: str | None = None
    method: str = ""
    note: str = ""
    doubtful: bool = False
    tests: list[LinkTest] = []


class NumericalEvidence(BaseModel):
    outcome: Numerical
    reason: str = ""
    readings: list[Reading] = []


class Fate(StrEnum):
    """What became of a mutant."""

    CAUGHT = "caught"
    STILL_TRUE = "still_true"
    SURVIVED = "survived"
    OPEN = "open"


class Mutant(BaseModel):
    edit: str
    claimed: str
    fate: Fate
    symbolic: Symbolic | None
    """None if it was not put to the prover."""
    numerical: Numerical


class MutantCounts(BaseModel):
    caught: int = 0
    still_true: int = 0
    survived: int = 0
    open: int = 0
    caught_symbolically: int = 0
    caught_numerically: int = 0


class Need(StrEnum):
    """What became of a proved claim without one of its hypotheses."""

    NEEDED = "needed"
    USED = "used by the proof"
    NOT_NEEDED = "not needed"
    UNSETTLED = "no counterexample found"


class Hypothesis(BaseModel):
    formula: Formula
    in_words: bool = False
    need: Need | None = None
    witness: dict[str, str] | None = None


class Citation(BaseModel):
    name: str
    reference: str
    statement: Formula | None = None


class Origin(BaseModel):
    standing: str
    place: str
    displays: list[str]


class ClaimResult(BaseModel):
    id: Id
    title: str
    verdict: Verdict
    as_expected: bool
    reason: str
    resolution: float | None
    mutants: MutantCounts
    theorem: Id
    role: Literal["step", "control", "sharper"]
    source: Origin | None
    finding: str
    statement: Formula | None
    definitions: list[Formula]
    hypotheses: list[Hypothesis]
    rests_on: dict[str, Verdict]
    cites: list[Citation]
    symbolic: SymbolicEvidence
    numerical: NumericalEvidence
    mutant_details: list[Mutant]
    replay: str
    seconds: float = Field(default=0, exclude=True)
    """Processor time. It is not stored, so that one seed gives one file."""


class FigureResult(BaseModel):
    id: Id
    caption: str
    panels: list[Panel]
    failure: str = ""


class TheoremResult(BaseModel):
    id: Id
    title: str
    paper: str
    statement: str
    formulas: list[str]
    whole: bool
    """Whether every one of its claims was selected."""
    figures: list[FigureResult]


class Provenance(BaseModel):
    seed: int
    profile: str
    versions: dict[str, str]
    test_level: float
    statistical_tests: int


class Results(BaseModel):
    format: Literal[1] = 1
    provenance: Provenance
    theorems: list[TheoremResult]
    claims: list[ClaimResult]

    @property
    def status(self) -> int:
        """The exit status of the run."""
        failed = [claim.verdict for claim in self.claims if not claim.as_expected]
        broken = any(figure.failure for theorem in self.theorems for figure in theorem.figures)
        return 1 if broken else exit_status(failed)


def read_results(path: Path) -> Results:
    try:
        return Results.model_validate_json(read_text(path, LARGEST_FILE))
    except ValidationError as problem:
        first = problem.errors()[0]
        key = ".".join(map(str, first["loc"])) or "the file"
        raise BadInput(f"{path} is no results.json of format 1: {key}: {first['msg']}") from problem
