"""Special cases of a lemma. A symbol may be replaced only by something that it stands for."""

from collections.abc import Iterator
from dataclasses import replace

import sympy as sp
from sympy.core.function import AppliedUndef

from sgdtheory.domains import Exists, domain
from sgdtheory.linear.notation import Fixed, MatrixMean, is_matrix, random_parts
from sgdtheory.notation import Mean, substitute, unfold
from sgdtheory.statements import Asymptotic, Statement
from sgdtheory.symbols import DIMENSION, Point, stands_for


def special_case(
    statement: Statement, given: tuple[sp.Basic, ...], point: Point
) -> tuple[Statement, tuple[sp.Basic, ...]]:
    """The statement and hypotheses at the point, where the new values must also be defined.

    A key is a symbol, or a term ``a(t)`` that stands for its whole sequence.
    """
    values = {old: sp.sympify(new, strict=True) for old, new in point.items()}
    parts = sp.Tuple(statement.quantity, statement.claimed, *given)
    averages = isinstance(statement, Asymptotic) or parts.has(Mean, MatrixMean, Fixed)
    for old, new in values.items():
        _require_same_kind(old, new, averages)
    formulas = {old: new for old, new in values.items() if isinstance(old, AppliedUndef)}
    symbols = {old: new for old, new in values.items() if old not in formulas}
    if isinstance(statement, Asymptotic):
        statement = replace(statement, index=_new_index(statement, values))

    def changed(node: sp.Basic) -> sp.Basic:
        return _with_formulas(substitute(node, symbols), formulas)

    needs = [need for new in symbols.values() for need in _needs(new)]
    for old in filter(is_matrix, symbols):
        sizes = zip(sp.Tuple(*old.shape).xreplace(symbols), symbols[old].shape, strict=True)
        needs += [sp.Eq(size, taken) for size, taken in sizes if size != taken]
    renamed = substitute(parts, symbols)
    for term in sorted(renamed.atoms(AppliedUndef), key=str):
        if any(term.func == old.func for old in formulas):
            needs += _needs_of_term(_with_formulas(term, formulas), renamed)
    return statement.map(changed), (*map(changed, given), *needs)


def _require_same_kind(old: sp.Basic, new: sp.Basic, averages: bool) -> None:
    if isinstance(old, AppliedUndef):
        if len({each for each in old.args if each.is_Symbol}) < len(old.args):
            raise ValueError(f"{old} is one term, and only a whole sequence can be replaced")
    elif not isinstance(old, sp.Symbol | sp.MatrixSymbol):
        raise ValueError(f"{old} is no symbol, so it cannot be replaced")
    elif not stands_for(old, new):
        raise ValueError(f"{new} may lack the integer type or the sign that {old} is declared with")
    shapes = {each.shape for each in (old, new) if is_matrix(each) and each.rows == DIMENSION}
    if is_matrix(old) != is_matrix(new) or len(shapes) > 1:
        raise ValueError(f"{old} and {new} have different shapes")
    if averages and random_parts(new) and not random_parts(old):
        raise ValueError(f"{old} is not random, and {new} is")


def _new_index(statement: Asymptotic, values: dict[sp.Basic, sp.Basic]) -> sp.Symbol:
    """The index may take another name. Everything else is held fixed as it grows."""
    index = values.get(statement.index, statement.index)
    held = statement.free_symbols - values.keys()
    for old, new in values.items():
        if old != statement.index:
            held |= new.free_symbols - set(old.args)
    if not index.is_Symbol or index in held:
        raise ValueError(f"{index} cannot tend to infinity with all the rest held fixed")
    return index


def _with_formulas(node: sp.Basic, formulas: dict[sp.Basic, sp.Basic]) -> sp.Basic:
    by_name = {term.func: term for term in formulas}
    free = set().union(*(new.free_symbols - set(old.args) for old, new in formulas.items()))
    if any(free & set(getattr(x, "bound_symbols", ())) for x in sp.preorder_traversal(node)):
        raise ValueError("a sequence's formula holds a symbol that the lemma binds")

    def formula(term: sp.Basic) -> sp.Basic:
        general = by_name[term.func]
        return substitute(formulas[general], dict(zip(general.args, term.args, strict=True)))

    return node.replace(lambda each: each.func in by_name, formula)


def _needs_of_term(formula: sp.Basic, lemma: sp.Basic) -> list[sp.Basic]:
    needs = list(_needs(formula))
    bound = {x for node in sp.preorder_traversal(lemma) for x in getattr(node, "bound_symbols", ())}
    if any(need.free_symbols & bound for need in needs):
        raise ValueError(f"{formula} may be undefined at an index that the lemma binds")
    return needs


def _needs(value: sp.Basic) -> Iterator[sp.Basic]:
    """What makes the value defined. Of matrices, only inverses are in doubt."""
    for need in domain(unfold(value)):
        if not (isinstance(need, Exists) and is_matrix(need.args[0])):
            yield need
    inverses = (each for each in unfold(value).atoms(sp.MatPow) if not each.exp.is_nonnegative)
    yield from (Exists(each.base**-1) for each in sorted(inverses, key=str))
