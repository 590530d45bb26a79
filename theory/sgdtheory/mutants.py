"""Single edits of a statement's claimed side: the slips that a check must be able to catch."""

from collections.abc import Callable, Iterator
from itertools import chain, islice, zip_longest

import sympy as sp

from sgdtheory.notation import Inner, Mean, Norm
from sgdtheory.statements import Rate, Statement
from sgdtheory.text import to_text

SCALE_ERROR = sp.Rational(1, 20)
EXPONENT_ERROR = sp.Rational(1, 100)
MOST_INNER_EDITS = 4

Edit = tuple[str, sp.Basic]

# Edits stop at names, indices and limits, which say what the terms are.
_TRANSPARENT = (sp.Add, sp.Mul, sp.exp, sp.log, sp.Max, sp.Min, sp.Trace, Norm, Inner, Mean)
_FIRST_ARGUMENT_ONLY = (sp.Pow, sp.Sum, sp.Product, sp.Integral)


def mutants(statement: Statement) -> list[Edit]:
    """Distinct edits of the claimed side, each with its description, in a fixed order."""
    claimed = statement.claimed
    if isinstance(statement, Rate):
        # A rate hides its constants, so only the edits that change its order are errors.
        whole = list(_rate_edits(claimed, statement.index))
        kinds = [_dropped_terms]
    else:
        whole = list(_size_edits(claimed))
        kinds = [_matrix_slips, _dropped_terms, _bumped_constants, _negated_terms, _shifted_powers]
    in_turn = chain.from_iterable(zip_longest(*(_everywhere(claimed, kind) for kind in kinds)))
    seen = {claimed}

    def is_new(edit: Edit | None) -> bool:
        if edit is None or edit[1] in seen or edit[1].has(sp.zoo, sp.nan):
            return False
        seen.add(edit[1])
        return True

    return [*filter(is_new, whole), *islice(filter(is_new, in_turn), MOST_INNER_EDITS)]


def _size_edits(claimed: sp.Basic) -> Iterator[Edit]:
    if claimed in (sp.oo, -sp.oo):
        yield "0 for the infinite value", sp.S.Zero
    elif claimed == 0:
        yield f"add {SCALE_ERROR}", SCALE_ERROR
        yield f"subtract {SCALE_ERROR}", -SCALE_ERROR
    elif isinstance(claimed, sp.ZeroMatrix) and claimed.is_square:
        yield f"add I times {SCALE_ERROR}", SCALE_ERROR * sp.Identity(claimed.rows)
        yield f"subtract I times {SCALE_ERROR}", -SCALE_ERROR * sp.Identity(claimed.rows)
    else:
        for factor in (1 + SCALE_ERROR, 1 - SCALE_ERROR, -1):
            yield f"multiply by {factor}", factor * claimed


def _rate_edits(claimed: sp.Basic, index: sp.Symbol) -> Iterator[Edit]:
    for shift in (-EXPONENT_ERROR, EXPONENT_ERROR, -sp.S.Half):
        yield f"multiply by {index}^({shift})", claimed * index**shift
    if claimed.has(sp.log(index)):
        yield f"divide by log({index})", claimed / sp.log(index)


def _everywhere(node: sp.Basic, kind: Callable[[sp.Basic], Iterator[Edit]]) -> Iterator[Edit]:
    yield from kind(node)
    if isinstance(node, _TRANSPARENT):
        positions = range(len(node.args))
    else:
        positions = range(isinstance(node, _FIRST_ARGUMENT_ONLY))
    for position in positions:
        for description, edited in _everywhere(node.args[position], kind):
            yield description, _with_argument(node, position, edited)


def _with_argument(node: sp.Basic, position: int, argument: sp.Basic) -> sp.Basic:
    return node.func(*node.args[:position], argument, *node.args[position + 1 :])


def _dropped_terms(node: sp.Basic) -> Iterator[Edit]:
    if isinstance(node, sp.Add):
        for position, term in enumerate(node.args):
            rest = node.args[:position] + node.args[position + 1 :]
            yield f"drop the term {to_text(term)}", sum(rest[1:], rest[0])


def _negated_terms(node: sp.Basic) -> Iterator[Edit]:
    if isinstance(node, sp.Add):
        for position, term in enumerate(node.args):
            yield f"negate the term {to_text(term)}", _with_argument(node, position, -term)


def _bumped_constants(node: sp.Basic) -> Iterator[Edit]:
    if isinstance(node, sp.Rational) and node != -1:
        bumped = sp.Rational(node.p + sp.sign(node.p), node.q)
        yield f"{bumped} for {node}", bumped


def _shifted_powers(node: sp.Basic) -> Iterator[Edit]:
    if isinstance(node, sp.Pow):
        shift = 1 if node.exp.is_Integer else EXPONENT_ERROR
        yield f"add {shift} to the exponent of {to_text(node)}", node.base ** (node.exp + shift)


def _matrix_slips(node: sp.Basic) -> Iterator[Edit]:
    if isinstance(node, sp.Inverse):
        yield f"drop the inverse of {to_text(node.arg)}", node.arg
    elif isinstance(node, sp.Transpose) and node.is_square:
        yield f"drop the transpose of {to_text(node.arg)}", node.arg
