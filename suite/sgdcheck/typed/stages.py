"""What the workers of a check do. Each parses the text anew, since unpickling would evaluate it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeAlias

import sympy as sp
from flint import arb

from sgdcheck.errors import BadInput
from sgdcheck.typed.survey import Survey, survey, witness_text
from sgdcheck.verdicts import Numerical, Symbolic
from sgdtheory import balls
from sgdtheory.parsing import TypedClaim, parse_claim
from sgdtheory.parsing.existence import cancelled_parts_exist, undefined_point
from sgdtheory.proofs import Disproof, NoMethod, Open, Outcome, Proof, Step
from sgdtheory.provers.automatic import by_any_method
from sgdtheory.region import Region, holds_at
from sgdtheory.statements import Equal
from sgdtheory.symbols import Point
from sgdtheory.text import to_text
from sgdtheory.witnesses import find_witness
from sgdtheory.witnesses.mending import repairs

Reading: TypeAlias = tuple[str, tuple[str, ...]]

FIRST_EFFORT = 8
IDENTITY_EFFORT = 40
DEEP_EFFORT = 120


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


def understand(text: str, assume: Sequence[str]) -> Reading:
    try:
        claim = parse_claim(text, assume)
    except ValueError as problem:
        raise BadInput(str(problem)) from None
    if Region(claim.goal.given).is_empty():
        raise BadInput(f"the assumptions are contradictory: no point meets {' and '.join(assume)}")
    kinds = (f"{symbol} {'integer' if symbol.is_integer else 'real'}" for symbol in claim.symbols)
    return claim.text, (*kinds, *claim.assumptions)


def hunt(text: str, assume: Sequence[str], effort: int = FIRST_EFFORT) -> Finding | None:
    claim = parse_claim(text, assume)
    if disproof := undefined_point(claim):
        return _disproved(claim, disproof, disproof.steps[0].text.removesuffix("."), ())
    disproof = find_witness(claim.goal, effort=effort)
    return None if disproof is None else _in_words(claim, disproof)


def prove(text: str, assume: Sequence[str]) -> Finding:
    claim = parse_claim(text, assume)
    return _in_words(claim, _settle(claim))


def measure(text: str, assume: Sequence[str]) -> Finding | Survey:
    """A thorough hunt, and then the numerical evidence."""
    claim = parse_claim(text, assume)
    is_identity = isinstance(claim.goal.statement, Equal)
    if refutation := hunt(text, assume, IDENTITY_EFFORT if is_identity else DEEP_EFFORT):
        return refutation
    found = survey(claim.goal)
    if found.numerical is Numerical.AGREES:
        existence = cancelled_parts_exist(claim, by_any_method)
        if not isinstance(existence, Proof):
            return Survey(Numerical.INCONCLUSIVE, "a part that cancels may have no value")
    return found


def mend(text: str, assume: Sequence[str], witness: Point) -> str | None:
    """An assumption that excludes the witness, and under which the claim is proved."""
    for repair in repairs(parse_claim(text, assume), witness):
        try:
            claim = parse_claim(text, [*assume, to_text(repair)])
        except ValueError:
            continue
        sound = not undefined_point(claim) and not find_witness(claim.goal)
        if sound and isinstance(_settle(claim), Proof):
            return to_text(repair)
    return None


def _settle(claim: TypedClaim) -> Outcome:
    outcome = by_any_method(claim.goal)
    if isinstance(outcome, Disproof):
        return outcome
    existence = cancelled_parts_exist(claim, by_any_method)
    if isinstance(existence, Proof) and isinstance(outcome, Proof):
        return Proof((*existence.steps, *outcome.steps))
    return outcome if isinstance(existence, Proof) else existence


def _in_words(claim: TypedClaim, outcome: Outcome) -> Finding:
    if isinstance(outcome, Open):
        return Finding(Symbolic.OPEN, "", (f"No proof: {outcome.reason}.",))
    if isinstance(outcome, Proof):
        return Finding(Symbolic.PROOF, "", tuple(map(_line, outcome.steps)))
    point = _whole_witness(claim, outcome.witness)
    values = None if point is None else _values_at(claim, point)
    if values is None:
        values = _limit_value(claim, outcome)
    return _disproved(claim, outcome, values, outcome.steps)


def _disproved(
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
    for formula in (step.formula for step in disproof.steps):
        if isinstance(formula, sp.Limit):
            return "there is no limit"
        if isinstance(formula, Equal) and isinstance(formula.quantity, sp.Limit):
            return f"the limit is {to_text(formula.claimed)}" if formula.quantity in sides else None
    return None


def _values_at(claim: TypedClaim, point: Point) -> str | None:
    """The two sides, to as many digits as it takes to tell them apart."""
    sides = (claim.goal.statement.quantity, claim.goal.statement.claimed)
    try:
        if (order := balls.sign(sp.Add(sides[0], -sides[1], evaluate=False), point)) is None:
            return None
        left, right = (balls.enclose(side, point) for side in sides)
    except balls.Undefined as reason:
        return str(reason)
    except NoMethod:
        return None
    if holds_at(claim.goal.statement.as_condition(), point):  # type: ignore[attr-defined]
        return "a part that cancels has no value"
    if order == 0:
        return f"both sides are {_decimal(left, 5)}"
    for digits in range(5, 31):
        if _decimal(left, digits) != _decimal(right, digits):
            return f"{_decimal(left, digits)} {'<' if order < 0 else '>'} {_decimal(right, digits)}"
    return f"the left side is {'less' if order < 0 else 'greater'}, by too little to print"


def _decimal(value: arb, digits: int) -> str:
    """Only digits that the ball makes sure of, and no trailing zeros."""
    text = value.str(digits, radius=False)
    return re.sub(r"\.?0*(?=e|$)", "", text, count=1) if "." in text else str(text)
