"""An outcome in words: the witness, the values there, and the steps."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

import sympy as sp
from flint import arb

from sgdcheck.typed.survey import witness_text
from sgdcheck.verdicts import Symbolic
from sgdtheory import balls
from sgdtheory.balls.decisions import PRECISIONS
from sgdtheory.parsing import TypedClaim
from sgdtheory.proofs import Disproof, NoMethod, Open, Outcome, Proof, Step
from sgdtheory.region import Region, holds_at
from sgdtheory.statements import Comparison, Equal
from sgdtheory.symbols import Point
from sgdtheory.text import to_text


@dataclass(frozen=True)
class Finding:
    """An outcome in words. ``summary`` follows the verdict."""

    symbolic: Symbolic
    summary: str
    steps: tuple[str, ...] = ()
    point: Point | None = None

    @property
    def witness(self) -> dict[str, str] | None:
        return witness_text(self.point)


def in_words(claim: TypedClaim, outcome: Outcome) -> Finding:
    if isinstance(outcome, Open):
        return Finding(Symbolic.OPEN, "", (f"No proof: {outcome.reason}.",))
    if isinstance(outcome, Proof):
        return Finding(Symbolic.PROOF, "", tuple(map(_line, outcome.steps)))
    point = _whole_witness(claim, outcome.witness)
    values = None if point is None else _values_at(claim, point)
    if values is None:
        values = _limit_value(claim, outcome)
    if values is None and point is not None:
        values = "the claim fails there, by the steps below"
    return disproved(claim, outcome, values, outcome.steps)


def disproved(
    claim: TypedClaim, disproof: Disproof, reason: str | None, steps: Sequence[Step]
) -> Finding:
    point = _whole_witness(claim, disproof.witness)
    place = ", ".join(f"{name} = {value}" for name, value in (witness_text(point) or {}).items())
    summary = (f" at {place}" if place else "") + (f": {reason}" if reason else "")
    return Finding(Symbolic.DISPROOF, summary, tuple(map(_line, steps)), point)


def _whole_witness(claim: TypedClaim, witness: Point) -> Point | None:
    """The witness with a value for each symbol, since one that cancelled may have any."""
    if not claim.goal.statement.free_symbols <= set(witness):
        return None
    pins = (sp.Eq(name, witness[name], evaluate=False) for name in claim.symbols if name in witness)
    others = {} if set(claim.symbols) <= set(witness) else Region(claim.goal.given).example(*pins)
    point = {**dict.fromkeys(claim.symbols, sp.S.One), **(others or {}), **witness}
    return {symbol: point[symbol] for symbol in claim.symbols}


def _line(step: Step) -> str:
    return step.text if step.formula is None else f"{step.text} {to_text(step.formula)}"


def _limit_value(claim: TypedClaim, disproof: Disproof) -> str | None:
    sides = (claim.goal.statement.quantity, claim.goal.statement.claimed)
    limits = sp.Tuple(*sides).atoms(sp.Limit)
    if len(limits) != 1 or not limits <= set(sides):
        return None
    for formula in (step.formula for step in disproof.steps):
        if isinstance(formula, sp.Limit):
            return "there is no limit"
        if isinstance(formula, Equal) and isinstance(formula.quantity, sp.Limit):
            return f"the limit is {to_text(formula.claimed.xreplace(disproof.witness))}"
    return None


def _values_at(claim: TypedClaim, point: Point) -> str | None:
    """The two sides, to as many digits as it takes to tell them apart."""
    statement = claim.goal.statement
    sides = (statement.quantity, statement.claimed)
    gap = sp.Add(sides[0], -sides[1], evaluate=False)
    try:
        if (order := balls.sign(gap, point)) is None:
            return None
        left, right = (balls.enclose(side, point) for side in sides)
    except balls.Undefined as reason:
        return str(reason)
    except NoMethod:
        return None
    assert isinstance(statement, Comparison)
    if holds_at(statement.as_condition(), point):
        return "a part that cancels has no value"
    if order == 0:
        return f"both sides are {_decimal(left, 5)}"
    for digits in range(5, 31):
        if _decimal(left, digits) != _decimal(right, digits):
            return f"{_decimal(left, digits)} {'<' if order < 0 else '>'} {_decimal(right, digits)}"
    gaps = (abs(balls.enclose(gap, point, bits)) for bits in PRECISIONS)
    size = next((_decimal(each, 2) for each in gaps if each > 0), "too little to print")
    return f"the left side is {'less' if order < 0 else 'greater'}, by {size}"


def _decimal(value: arb, digits: int) -> str:
    """Only digits that the ball makes sure of, and no trailing zeros."""
    if 0 in value:
        return "0" if value.is_exact() else "about 0"
    text = value.str(digits, radius=False)
    return re.sub(r"\.?0*(?=e|$)", "", text, count=1) if "." in text else str(text)
