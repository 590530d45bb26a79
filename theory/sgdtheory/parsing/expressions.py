"""From a syntax tree to a SymPy expression, noting each obligation before SymPy can cancel it."""

import ast
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import contextmanager

import sympy as sp

from sgdtheory.operators import OPERATORS, Binder
from sgdtheory.parsing import functions
from sgdtheory.parsing.obligations import Obligation, domain_of, is_whole, relation
from sgdtheory.parsing.syntax import is_number, names_in, quoted, written

MAX_OPERATOR_DEPTH = 6
MAX_DERIVATIVE_ORDER = 20

_OPERATORS = {operator.__name__: operator for operator in OPERATORS}
_OPERATORS |= {"sum": sp.Sum, "summation": sp.Sum, "product": sp.Product, "limit": sp.Limit}
_OPERATORS |= {"integrate": sp.Integral, "diff": sp.Derivative}
_NOT_REAL = (sp.I, sp.zoo, sp.nan, sp.oo, -sp.oo)


class Builder:
    """Builds expressions over ``names``, and gathers their obligations.

    A bound variable whose name is ``reserved`` is primed, so that no two variables share a symbol.
    """

    def __init__(self, names: Mapping[str, sp.Expr], reserved: Collection[str] = ()) -> None:
        self.names = dict(names)
        self.reserved = reserved
        self.scope: tuple[Binder, ...] = ()
        self.obligations: list[Obligation] = []

    def build(self, node: ast.expr) -> sp.Expr:
        value = self._value(node)
        functions.check_size(value)
        return value

    def extended(self, node: ast.expr) -> sp.Expr:
        """An expression, or an infinity."""
        match node:
            case ast.Name(name) if name in functions.INFINITIES:
                return sp.oo
            case ast.UnaryOp(sign, ast.Name(name)) if name in functions.INFINITIES:
                return -sp.oo if isinstance(sign, ast.USub) else sp.oo
        return self.build(node)

    def _value(self, node: ast.expr) -> sp.Expr:
        match node:
            case ast.Name(name):
                return functions.exact_number(name) if is_number(name) else self._named(name)
            case ast.UnaryOp(sign, operand):
                return -self.build(operand) if isinstance(sign, ast.USub) else self.build(operand)
            case ast.BinOp(left, sign, right):
                return self._arithmetic(node, self.build(left), sign, self.build(right))
            case ast.Call(ast.Name(name), arguments, []) if name in _OPERATORS and arguments:
                return self._operator(node, _OPERATORS[name], arguments[0], arguments[1:])
            case ast.Call(ast.Name(name), arguments, []):
                return self._call(node, name, arguments)
        raise ValueError(f"{quoted(written(node))} stands where a number is expected")

    def _named(self, name: str) -> sp.Expr:
        if name in functions.INFINITIES:
            raise ValueError(f"{name} may only be a bound, a limit's point or a whole side")
        if name not in self.names:
            raise ValueError(f"unknown name {quoted(name)}")
        return self.names[name]

    def _arithmetic(self, node: ast.expr, a: sp.Expr, sign: ast.operator, b: sp.Expr) -> sp.Expr:
        match sign:
            case ast.Add():
                return a + b
            case ast.Sub():
                return a - b
            case ast.Mult():
                return a * b
            case ast.Div():
                return a * self._apply(node, sp.Pow, b, sp.S.NegativeOne)
        return self._apply(node, sp.Pow, a, b)

    def _call(self, node: ast.expr, name: str, operands: Sequence[ast.expr]) -> sp.Expr:
        if name == "Rational" and len(operands) == 2:
            return self.build(ast.BinOp(operands[0], ast.Div(), operands[1]))
        function = sp.sqrt if name == "sqrt" else functions.FUNCTIONS.get(name)
        if function is None:
            raise ValueError(
                f"{quoted(name)} is not a known function; for a product, write {name[:20]}*(...)"
            )
        fewest, most = functions.ARGUMENT_COUNTS.get(function, (1, 1))
        if not fewest <= len(operands) <= most:
            count = fewest if fewest == most else f"{fewest} to {most}"
            raise ValueError(f"{name} takes {count} argument(s), not {len(operands)}")
        arguments = [self.build(operand) for operand in operands]
        if function is sp.sqrt:
            return self._apply(node, sp.Pow, *arguments, sp.S.Half)
        if function is sp.log and len(arguments) == 2:
            top, bottom = (self._apply(node, sp.log, argument) for argument in arguments)
            return self._arithmetic(node, top, ast.Div(), bottom)
        return self._apply(node, function, *arguments)

    def _apply(self, node: ast.expr, function: type, *arguments: sp.Expr) -> sp.Expr:
        condition = domain_of(function, *arguments)
        self._require(node, condition)
        if condition is sp.false:
            return sp.S.One  # Any number will do: the obligation fails wherever this is reached.
        value = functions.applied(function, arguments)
        if not isinstance(value, sp.Expr) or _is_unreal(value):
            raise ValueError(f"{quoted(written(node))} is not a real number")
        return value

    def _require(self, node: ast.expr, needs: sp.Basic, necessary: bool = True) -> None:
        known = ((other.needs, other.scope) for other in self.obligations)
        if needs is not sp.true and (needs, self.scope) not in known:
            self.obligations.append(Obligation(written(node), needs, self.scope, necessary))

    def _operator(
        self, node: ast.expr, operator: type, body: ast.expr, rest: Sequence[ast.expr]
    ) -> sp.Expr:
        if operator is sp.Limit:
            value = self._limit(body, rest)
        elif operator is sp.Derivative:
            value = self._derivative(body, rest)
        else:
            value = self._over_range(node, operator, body, rest)
        if operator not in (sp.Sum, sp.Product) or value.limits[-1].has(sp.oo, -sp.oo):
            self._require(node, value)
        return value

    def _over_range(
        self, node: ast.expr, operator: type, body: ast.expr, ranges: Sequence[ast.expr]
    ) -> sp.Expr:
        match ranges:
            case [*inner, ast.Tuple([ast.Name(name), first, last])]:
                low, high = self.extended(first), self.extended(last)
            case _:
                raise ValueError(f"write {operator.__name__}(term, (variable, first, last))")
        discrete = operator is not sp.Integral
        if discrete:
            self._require_whole_range(node, low, high)
        with self._bound(operator, name, discrete, (low, high)) as variable:
            term = self._operator(node, operator, body, inner) if inner else self.build(body)
        return operator(term, (variable, low, high))

    def _require_whole_range(self, node: ast.expr, low: sp.Expr, high: sp.Expr) -> None:
        if low is sp.oo or high is -sp.oo:
            raise ValueError(f"the range of {quoted(written(node))} runs backwards")
        ends = [end for end in (low, high) if end not in (sp.oo, -sp.oo)]
        for end in ends:
            if (symbol := end.as_coeff_Add()[1]).is_Symbol and not symbol.is_integer:
                raise ValueError(f'{symbol} bounds a sum or a product: assume "{symbol} integer"')
            self._require(node, is_whole(end))
        if len(ends) == 2:
            # A range that runs backwards is empty to some readers, and negated to SymPy.
            self._require(node, relation(high, ">=", low - 1), necessary=False)

    def _limit(self, body: ast.expr, rest: Sequence[ast.expr]) -> sp.Expr:
        match rest:
            case [ast.Name(name), target]:
                side = "+"
            case [ast.Name(name), target, ast.Constant(str(side))]:
                pass
            case _:
                raise ValueError("write Limit(expression, variable, point), then '+', '-' or '+-'")
        point = self.extended(target)
        declared = name in self.names and bool(self.names[name].is_integer)
        whole = point in (sp.oo, -sp.oo) and (declared or _bounds_a_sum(name, body))
        side = {sp.oo: "-", -sp.oo: "+"}.get(point, side)
        with self._bound(sp.Limit, name, whole, (point, sp.Symbol(side))) as variable:
            return sp.Limit(self.build(body), variable, point, side)

    def _derivative(self, body: ast.expr, rest: Sequence[ast.expr]) -> sp.Expr:
        parts = [p for item in rest for p in (item.elts if isinstance(item, ast.Tuple) else [item])]
        variables: list[sp.Symbol] = []
        previous = sp.S.Zero
        for part in map(self.build, parts):
            if part.is_Symbol and not part.is_integer:
                variables.append(part)
            elif previous.is_Symbol and part.is_Integer and 1 <= part <= MAX_DERIVATIVE_ORDER:
                variables += [previous] * (part - 1)
            else:
                variables.clear()
                break
            previous = part
        if not 1 <= len(variables) <= MAX_DERIVATIVE_ORDER:
            raise ValueError(
                "write Derivative(expression, variable, order), with a real variable "
                f"and an order from 1 to {MAX_DERIVATIVE_ORDER}"
            )
        with self._inside(*(Binder(sp.Derivative, x) for x in reversed(variables))):
            return sp.Derivative(self.build(body), *variables)

    @contextmanager
    def _bound(
        self, operator: type, name: str, whole: bool, ends: tuple[sp.Basic, ...]
    ) -> Iterator[sp.Symbol]:
        if is_number(name) or name in functions.INFINITIES:
            raise ValueError(f"{quoted(name)} cannot be the variable of a {operator.__name__}")
        label = name
        taken = {binder.variable.name for binder in self.scope}.union(self.reserved)
        taken |= {symbol.name for end in ends for symbol in end.atoms(sp.Symbol)}
        while label in taken:
            label += "'"
        variable = sp.Symbol(label, integer=True) if whole else sp.Symbol(label, real=True)
        outer, self.names = self.names, self.names | {name: variable}
        with self._inside(Binder(operator, variable, ends)):
            yield variable
        self.names = outer

    @contextmanager
    def _inside(self, *binders: Binder) -> Iterator[None]:
        outer, self.scope = self.scope, (*self.scope, *binders)
        if len(set(self.scope)) > MAX_OPERATOR_DEPTH:
            raise ValueError(
                f"sums, integrals and limits are nested past the limit of {MAX_OPERATOR_DEPTH}"
            )
        yield
        self.scope = outer


def free_names(node: ast.AST) -> set[str]:
    """The names that stand for symbols or constants, and that no operator binds."""
    match node:
        case ast.Call(ast.Name(name), [body, ast.Name(bound), *rest]) if (
            _OPERATORS.get(name) is sp.Limit
        ):
            return (free_names(body) - {bound}).union(*map(free_names, rest))
        case ast.Call(ast.Name(name), [*inner, ast.Tuple([ast.Name(bound), *ends])]) if (
            _OPERATORS.get(name) in (sp.Sum, sp.Product, sp.Integral)
        ):
            within = free_names(ast.Call(ast.Name(name), inner, []))
            return (within - {bound}).union(*map(free_names, ends))
        case ast.Call(_, arguments):
            return set().union(*map(free_names, arguments))
        case ast.Name():
            return names_in(node) - set(functions.INFINITIES)
    return set().union(*map(free_names, ast.iter_child_nodes(node)))


def _bounds_a_sum(name: str, body: ast.expr) -> bool:
    return any(
        name in free_names(end)
        for node in ast.walk(body)
        if isinstance(node, ast.Call) and _OPERATORS.get(written(node.func)) in (sp.Sum, sp.Product)
        for span in node.args[1:]
        if isinstance(span, ast.Tuple)
        for end in span.elts[1:]
    )


def _is_unreal(value: sp.Expr) -> bool:
    if isinstance(value, OPERATORS):
        return False
    return value in _NOT_REAL or any(map(_is_unreal, value.args))
