"""A typed claim with its assumptions, and the plain formulas of model files."""

import ast
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

import sympy as sp

from sgdtheory.operators import OPERATORS
from sgdtheory.parsing.expressions import Builder, free_names
from sgdtheory.parsing.functions import CONSTANTS
from sgdtheory.parsing.obligations import Obligation, domain_of, relation
from sgdtheory.parsing.syntax import MAX_CHARACTERS, is_number, names_in, quoted, read_tree, written
from sgdtheory.proofs import Goal
from sgdtheory.statements import COMPARISONS, Statement

MAX_ASSUMPTIONS = 40

_SIGNS = {ast.Eq: "==", ast.NotEq: "!=", ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">="}
_RANGES = {"positive": "> 0", "negative": "< 0", "nonnegative": ">= 0", "nonzero": "!= 0"}
_DECLARATION = re.compile(
    rf"(\w+(?: ?, ?\w+)*)(?: is| are)?(?: an?)?(?: ({'|'.join(_RANGES)}))?(?: (integer|real)s?)?"
)


@dataclass(frozen=True)
class TypedClaim:
    """A claim as it was understood. It is true if every obligation is met and the goal holds."""

    text: str
    assumptions: tuple[str, ...]
    symbols: tuple[sp.Symbol, ...]
    goal: Goal
    obligations: tuple[Obligation, ...]


def parse_formula(text: str, symbols: Mapping[str, sp.Symbol]) -> sp.Expr:
    """A closed formula in the given symbols. Raises ValueError, naming the cause."""
    builder = Builder({**CONSTANTS, **symbols})
    formula = builder.build(read_tree(text))
    if formula.has(*OPERATORS):
        raise ValueError(f"{quoted(text)} must be a closed formula")
    kept = _restricted(sp.And(*map(_domain_of_node, formula.atoms(sp.Pow, sp.Function))))
    for obligation in builder.obligations:
        if obligation.needs is sp.false or not _restricted(obligation.needs) <= kept:
            raise ValueError(f"{quoted(obligation.text)} does not always have a value")
    return formula


def _domain_of_node(node: sp.Expr) -> sp.Basic:
    return domain_of(node.func, *node.args)


def _restricted(condition: sp.Basic) -> set[sp.Expr]:
    """The factors whose values a condition restricts, leaving out those that are positive."""
    sides = (side for comparison in condition.atoms(sp.Rel) for side in comparison.args)
    bases = (factor.as_base_exp()[0] for side in sides for factor in sp.Mul.make_args(side))
    return {base for base in bases if base.free_symbols and not base.is_positive}


def parse_claim(text: str, assumptions: Sequence[str] = ()) -> TypedClaim:
    """One relation and its assumptions. Raises ValueError, naming the cause."""
    if len(assumptions) > MAX_ASSUMPTIONS:
        raise ValueError(
            f"there are {len(assumptions)} assumptions; the limit is {MAX_ASSUMPTIONS}"
        )
    tree = read_tree(text)
    kinds, conditions = _read_assumptions(assumptions)
    bound_only = names_in(tree) - free_names(tree)
    # "n >= 1" says nothing when n is only the variable of a limit.
    conditions = [
        c for c in conditions if not (len(names_in(c)) == 1 and names_in(c) <= bound_only)
    ]
    free = free_names(tree).union(*map(free_names, conditions))
    names = _meanings(tree, free, kinds, conditions)
    builder = Builder(names, reserved=free)
    statement = _statement(tree, builder)
    given = [part for condition in conditions for part in _hypotheses(condition, names)]
    return TypedClaim(
        text=_spelt_out(tree, names),
        assumptions=tuple(_spelt_out(condition, names) for condition in conditions),
        symbols=tuple(names[name] for name in sorted(free) if names[name].is_Symbol),
        goal=Goal(statement, tuple(dict.fromkeys(given))),
        obligations=tuple(builder.obligations),
    )


def _read_assumptions(assumptions: Sequence[str]) -> tuple[dict[str, str], list[ast.expr]]:
    kinds: dict[str, str] = {}
    conditions = []
    for assumption in assumptions:
        match = _DECLARATION.fullmatch(" ".join(assumption[: MAX_CHARACTERS + 1].split()))
        if not match or not (match[2] or match[3]):
            conditions.append(read_tree(assumption))
            continue
        for name in re.findall(r"\w+", match[1]):
            if free_names(read_tree(name)) != {name} or name in ("pi", "π"):
                raise ValueError(f"{quoted(name)} is not a symbol")
            if kinds.get(name) != "integer":
                kinds[name] = match[3] or "real"
            if match[2]:
                conditions.append(read_tree(f"{name} {_RANGES[match[2]]}"))
    return kinds, conditions


def _meanings(
    tree: ast.expr, free: set[str], kinds: dict[str, str], conditions: list[ast.expr]
) -> dict[str, sp.Expr]:
    """What each name stands for. An assumption about e, E or I alone makes it a symbol."""
    alone = (names for names in map(names_in, conditions) if len(names) == 1)
    declared = set(kinds).union(*alone) - {"pi", "π"}
    if _is_rational_in_form(tree) and free_names(tree) - set(CONSTANTS):
        declared.add("e")
    if "I" in free - declared:
        raise ValueError('claims are about real numbers; if I is a symbol, assume "I real"')
    symbols = {name: sp.Symbol(name, **{kinds.get(name, "real"): True}) for name in free | {*kinds}}
    return symbols | {name: value for name, value in CONSTANTS.items() if name not in declared}


def _is_rational_in_form(tree: ast.expr) -> bool:
    return not any(
        isinstance(node, ast.Call)
        or (isinstance(node, ast.BinOp) and isinstance(node.op, ast.Pow) and not _is_literal(node))
        for node in ast.walk(tree)
    )


def _is_literal(power: ast.BinOp) -> bool:
    return isinstance(power.right, ast.Name) and is_number(power.right.id)


def _spelt_out(tree: ast.expr, names: Mapping[str, sp.Expr]) -> str:
    """The text, showing where e was taken for Euler's number."""
    text = written(tree)
    return re.sub(r"\be\b", "E", text) if "e" in free_names(tree) and names["e"] is sp.E else text


def _statement(tree: ast.expr, builder: Builder) -> Statement:
    if not isinstance(tree, ast.Compare):
        raise ValueError("a claim is one relation: two sides joined by ==, <=, <, >= or >")
    if len(tree.ops) > 1:
        raise ValueError("a claim is one relation: check each link of the chain by itself")
    sign = _SIGNS[type(tree.ops[0])]
    if sign not in COMPARISONS:
        raise ValueError("a claim cannot use !=: write Abs(a - b) > 0")
    left, right = builder.extended(tree.left), builder.extended(tree.comparators[0])
    for side, other in ((left, right), (right, left)):
        if other in (sp.oo, -sp.oo) and "=" in sign and not isinstance(side, sp.Limit):
            raise ValueError(
                "only a limit can equal oo: write Limit(Sum(term, (k, 1, n)), n, oo) == oo "
                "to claim divergence, or ... < oo to claim convergence"
            )
    return COMPARISONS[sign](left, right)


def _hypotheses(tree: ast.expr, names: Mapping[str, sp.Expr]) -> list[sp.Basic]:
    """An assumption as conditions. A point meets a comparison only where its sides have values."""
    match tree:
        case ast.BoolOp(ast.Or(), parts):
            return [sp.Or(*(sp.And(*_hypotheses(part, names)) for part in parts))]
        case ast.BoolOp(ast.And(), parts) | ast.Tuple(parts) if parts:
            return [condition for part in parts for condition in _hypotheses(part, names)]
        case ast.Compare(first, signs, others):
            builder = Builder(names)
            sides = [builder.extended(side) for side in (first, *others)]
            if any(side.has(*OPERATORS) for side in sides) or any(
                isinstance(obligation.needs, OPERATORS) or obligation.scope
                for obligation in builder.obligations
            ):
                raise ValueError(f"the assumption {quoted(written(tree))} must be in closed form")
            links = zip(pairwise(sides), signs, strict=True)
            conditions = [_link(a, _SIGNS[type(sign)], b) for (a, b), sign in links]
            conditions += [obligation.needs for obligation in builder.obligations]
            return [condition for condition in conditions if condition is not sp.true]
    raise ValueError(
        f'cannot read the assumption {quoted(written(tree))}: write "c > 1/2" or "n integer"'
    )


def _link(left: sp.Expr, sign: str, right: sp.Expr) -> sp.Basic:
    if {left, right} & {sp.oo, -sp.oo}:
        return sp.Rel(*(side if side in (sp.oo, -sp.oo) else 0 for side in (left, right)), sign)
    return relation(left, sign, right)
