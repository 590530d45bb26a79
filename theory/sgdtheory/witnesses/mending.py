"""Assumptions that might mend a claim which fails only at an edge. These are proposals."""

from collections.abc import Iterator

import sympy as sp

from sgdtheory.conditions import relation
from sgdtheory.parsing import TypedClaim
from sgdtheory.region import Region, holds_at
from sgdtheory.symbols import Point
from sgdtheory.witnesses.points import Space
from sgdtheory.witnesses.suspects import critical_parts

_NEGATIONS = {-1: (">=", ">"), 0: ("!=", ">", "<"), 1: ("<=", "<")}


def repairs(claim: TypedClaim, witness: Point) -> Iterator[sp.Rel]:
    """Conditions that exclude the witness and leave room, those that exclude least first."""
    region = Region(claim.goal.given)
    for repair in dict.fromkeys(_proposals(claim, witness)):
        # What is left must be more than an edge of the assumptions.
        strict = relation(
            repair.lhs, repair.rel_op.replace("<=", "<").replace(">=", ">"), repair.rhs
        )
        if region.example(strict) is not None:
            yield repair


def _proposals(claim: TypedClaim, witness: Point) -> Iterator[sp.Rel]:
    for edge in claim.goal.given:
        if isinstance(edge, sp.Le | sp.Ge) and holds_at(
            relation(edge.lhs, "==", edge.rhs), witness
        ):
            yield relation(edge.lhs, edge.rel_op[0], edge.rhs)
    parts = critical_parts(claim.goal, Space.of(claim.goal))
    needs = sp.Tuple(*(each.needs for each in claim.obligations))
    parts += [each.lhs - each.rhs for each in sorted(needs.atoms(sp.Rel), key=str)]
    parts = [part for part in parts if part.free_symbols and part.free_symbols <= set(witness)]
    parts = [part.base if part.is_Pow and part.exp.is_Integer else part for part in parts]
    parts += [name - value for name, value in witness.items() if len(witness) == 1]
    signs = [(_sign(part, witness), part) for part in parts if part.is_polynomial()]
    for wanted in (0, -1, 1):
        for sign, part in signs:
            if sign == wanted:
                yield from (_tidy(part, negation) for negation in _NEGATIONS[sign])


def _sign(part: sp.Expr, witness: Point) -> int | None:
    tests = ((0, "=="), (-1, "<"), (1, ">"))
    return next((sign for sign, test in tests if holds_at(relation(part, test), witness)), None)


def _tidy(part: sp.Expr, sign: str) -> sp.Rel:
    """part against 0, with the constant on the right and no leading factor."""
    constant, rest = part.as_independent(*part.free_symbols, as_Add=True)
    factor, rest = rest.as_content_primitive()
    if rest.could_extract_minus_sign():
        factor, rest, sign = -factor, -rest, sign.translate(str.maketrans("<>", "><"))
    return relation(rest, sign, -constant / factor)
