"""Inert expressions that SymPy lacks: named quantities, recursions, norms and expectations."""

from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache

import sympy as sp
from sympy.core.symbol import Str


class Named(sp.Expr):
    """A scalar that prints under its own name. Args: label, definition, then its indices.

    The label is LaTeX in which ``#1``, ``#2``… stand for the indices.
    """

    is_commutative = True

    @property
    def label(self) -> str:
        return str(self.args[0].name)

    @property
    def definition(self) -> sp.Expr:
        return self.args[1]

    @property
    def indices(self) -> tuple[sp.Expr, ...]:
        return tuple(self.args[2:])

    def doit(self, **hints: bool) -> "Named":
        """Inert: SymPy calls this on the scalars of every matrix product."""
        return self


def named(label: str, definition: sp.Expr) -> Named:
    """Give an expression a name: ``named("A", 3 * (1 + D * L) ** 2)``."""
    return Named(Str(label), sp.sympify(definition, strict=True))


def define(label: str, indices: Sequence[sp.Symbol], body: sp.Expr) -> Callable[..., Named]:
    """Name a family: ``k = define("k_{#1,#2}", (T, s), Sum(1 / t, (t, s, T)))``; ``k(T, 1)``."""

    def member(*arguments: sp.Expr | int) -> Named:
        values = [sp.sympify(argument, strict=True) for argument in arguments]
        point = dict(zip(indices, values, strict=True))
        return Named(Str(label), substitute(body, point), *values)

    return member


@lru_cache(maxsize=20_000)
def unfold(expression: sp.Basic) -> sp.Basic:
    """Replace every named quantity by its definition."""
    return expression.replace(lambda node: isinstance(node, Named), lambda node: node.definition)


def substitute(expression: sp.Basic, point: Mapping[sp.Basic, sp.Basic]) -> sp.Basic:
    """Substitute all at once, renaming any bound variable that would capture a new symbol."""
    point = {old: new for old, new in point.items() if old != new}
    incoming = set().union(*(new.free_symbols for new in point.values()))

    def renamed(node: sp.Basic) -> sp.Basic:
        clashes = [name for name in node.bound_symbols if name in incoming or name in point]
        return _rename_bound(node, {name: _primed(name, node, incoming) for name in clashes})

    apart = expression.replace(lambda node: hasattr(node, "bound_symbols"), renamed)
    derivatives = {node: _derivative_at(node, point) for node in apart.atoms(sp.Derivative)}
    return apart.xreplace(derivatives | point)


def with_fresh_variables(node: sp.Basic) -> sp.Basic:
    """The same sum, integral or the like, over variables that occur nowhere else."""
    fresh = {name: sp.Dummy(name.name, **name.assumptions0) for name in node.bound_symbols}
    return _rename_bound(node, fresh)


def bound_in(expression: sp.Basic) -> set[sp.Basic]:
    """The variables of all the sums, integrals and means over a law in the expression."""
    nodes = (each for each in sp.preorder_traversal(expression) if isinstance(each, sp.Expr))
    return {name for node in nodes for name in getattr(node, "bound_symbols", ())}


def _derivative_at(node: sp.Derivative, point: dict[sp.Basic, sp.Basic]) -> sp.Basic:
    """Its variables take their values only after the differentiation."""
    incoming = {
        name for old in node.free_symbols & point.keys() for name in point[old].free_symbols
    }
    moved = [name for name in node.variables if name in point or name in incoming]
    late = {name: sp.Dummy(name.name, **name.assumptions0) for name in moved}
    body = substitute(node.expr, point | late)
    inner = sp.Derivative(body, *(count.xreplace(late) for count in node.variable_count))
    values = [point.get(name, name) for name in late]
    return sp.Subs(inner, list(late.values()), values) if late else inner


def _primed(name: sp.Symbol, node: sp.Basic, incoming: set[sp.Basic]) -> sp.Symbol:
    taken = {str(symbol) for symbol in node.atoms(sp.Symbol) | incoming}
    text = f"{name}'"
    while text in taken:
        text += "'"
    return sp.Symbol(text, **name.assumptions0)


def _rename_bound(node: sp.Basic, names: dict[sp.Symbol, sp.Symbol]) -> sp.Basic:
    if not names:
        return node
    if isinstance(node, sp.Subs):
        return sp.Subs(
            node.expr.xreplace(names), sp.Tuple(*node.variables).xreplace(names), node.point
        )
    if not hasattr(node, "limits"):
        return node.xreplace(names)
    # A variable is bound in the body and in the limits inside its own, but not in its own limits.
    outer = [limit[0] for limit in node.limits]
    limits = []
    for depth, (variable, *ends) in enumerate(node.limits):
        scope = {old: new for old, new in names.items() if old in outer[depth + 1 :]}
        limits.append((names.get(variable, variable), *(end.xreplace(scope) for end in ends)))
    return node.func(node.function.xreplace(names), *limits)


class Recursion(sp.Expr):
    """The term x_at of x_first = initial, x_t = step(t, x_{t-1}) for t > first.

    Args: ``step`` (a Lambda of the index and the previous term), ``first``, ``initial``, ``at``.
    """

    is_commutative = True

    def __new__(cls, step: sp.Lambda, first: sp.Expr, initial: sp.Expr, at: sp.Expr) -> "Recursion":
        values = (sp.sympify(value, strict=True) for value in (first, initial, at))
        return super().__new__(cls, step, *values)

    def _eval_is_real(self) -> bool:
        return True


class Ranged:
    """For an expression whose args are a body and one range ``(variable, first, last)``."""

    args: tuple[sp.Basic, ...]

    @property
    def function(self) -> sp.Expr:
        return self.args[0]

    @property
    def limits(self) -> tuple[sp.Tuple]:
        return (self.args[1],)

    @property
    def bound_symbols(self) -> tuple[sp.Symbol]:
        return (self.args[1][0],)

    @property
    def free_symbols(self) -> set[sp.Basic]:
        variable, first, last = self.args[1]
        return set(self.function.free_symbols - {variable} | first.free_symbols | last.free_symbols)


class Largest(Ranged, sp.Expr):
    """The largest absolute value of a term. Args: the term, and ``(integer, first, last)``."""

    is_commutative = True

    def __new__(cls, term: sp.Expr, limits: Sequence[sp.Expr | int]) -> "Largest":
        return super().__new__(cls, sp.sympify(term, strict=True), sp.Tuple(*limits))

    def _eval_is_real(self) -> bool:
        return True


class Norm(sp.Expr):
    """The Euclidean norm of a vector, or the operator norm of a matrix."""

    is_commutative = True

    def _eval_is_real(self) -> bool:
        return True


class Inner(sp.Expr):
    """The inner product of two vectors."""

    is_commutative = True

    def _eval_is_real(self) -> bool:
        return True


class Mean(sp.Expr):
    """The expectation of a scalar. Vectors inside it are random; scalar symbols are not."""

    is_commutative = True

    def _eval_is_real(self) -> bool:
        return True
