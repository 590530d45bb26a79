"""Formulas as a paper writes them, in LaTeX that GitHub renders."""

import re
from typing import Any

import sympy as sp
from sympy.core.function import AppliedUndef
from sympy.printing.latex import LatexPrinter

from sgdtheory import statements as says
from sgdtheory.notation import Named

_ORDER = {"==": "=", "<=": r"\le", "<": "<", ">=": r"\ge", ">": ">"}
_MATRIX_ORDER = {"==": "=", "<=": r"\preceq", "<": r"\prec", ">=": r"\succeq", ">": r"\succ"}
_RATES = {says.BigO: "O", says.LittleO: "o", says.Theta: r"\Theta"}


def _place_in_product(factor: sp.Basic) -> tuple[int, int]:
    """Constants, then step sizes, then brackets, then what they multiply: 2μη(1 − μη)V."""
    base, exponent = factor.as_base_exp()
    if factor.is_number:
        return 0, 0
    if base.is_Symbol and base.is_integer and not exponent.is_Integer:
        return 3, 0
    if base.is_Symbol:
        return 1, {"mu": -1, "eta": 1}.get(base.name, 0)
    if isinstance(base, Named) and (not base.indices or base.label.startswith(r"\eta")):
        return 1, 2 * bool(base.indices)
    return (2 if base.is_Add else 5 if base.has(sp.Sum, sp.Product, sp.Integral) else 4), 0


class _PaperPrinter(LatexPrinter):
    def _as_ordered_terms(self, expr: sp.Add, order: Any = None) -> list[sp.Expr]:
        terms = super()._as_ordered_terms(expr, order)
        first = next((term for term in terms if not term.could_extract_minus_sign()), terms[0])
        return sorted(terms, key=lambda term: term is not first)

    def _print_MatAdd(self, expr: sp.MatAdd) -> str:
        terms = [self._print(term) for term in expr.args]
        terms.sort(key=lambda each: each != "I" or len(expr.args) > 2)
        first = terms.pop(next((n for n, each in enumerate(terms) if each[0] != "-"), 0))
        return " ".join([first, *(each if each[0] == "-" else f"+ {each}" for each in terms)])

    def _print_Mul(self, expr: sp.Mul) -> str:
        if not expr.is_commutative or sum(factor.is_Number for factor in expr.args) > 1:
            return str(super()._print_Mul(expr))
        coefficient, factors = expr.as_coeff_mul()
        above, below = [sp.Integer(abs(coefficient.p))], [sp.Integer(coefficient.q)]
        for factor in factors:
            if factor.is_Add and all(term.could_extract_minus_sign() for term in factor.args):
                coefficient, factor = -coefficient, -factor
            if factor.is_Pow and factor.exp.is_Rational and factor.exp < 0:
                below.append(sp.Pow(factor.base, -factor.exp, evaluate=factor.exp == -1))
            else:
                above.append(factor)
        sign = "- " if coefficient < 0 else ""
        if below == [1]:
            return sign + self._side_by_side(above, bare=False)
        return rf"{sign}\frac{{{self._side_by_side(above)}}}{{{self._side_by_side(below)}}}"

    def _side_by_side(self, factors: list[sp.Expr], bare: bool = True) -> str:
        shown = sorted((factor for factor in factors if factor != 1), key=_place_in_product)
        text = ""
        for position, factor in enumerate(shown, start=1):
            piece = self._print(factor)
            open_ended = isinstance(factor, sp.Sum | sp.Product) and position < len(shown)
            bracketed = factor.is_Add or factor.is_Mul or open_ended
            if bracketed and not (bare and len(shown) == 1):
                piece = rf"\left({piece}\right)"
            text += (r" \cdot " if piece[0].isdigit() else " ") + piece if text else piece
        return text or "1"

    def _print_Named(self, expr: Named) -> str:
        return re.sub(
            r"#(\d)", lambda slot: self._print(expr.indices[int(slot[1]) - 1]), expr.label
        )

    def _print_Pow(self, expr: sp.Pow) -> str:
        if isinstance(expr.base, Named) and expr.exp.is_positive and expr.exp.is_Integer:
            name = self._print(expr.base)
            simple = re.fullmatch(r"\\?\w+(_\{[^{}]*\})?(\([^()]*\))?", name)
            return (name if simple else rf"\left({name}\right)") + f"^{{{expr.exp}}}"
        return str(super()._print_Pow(expr))

    def _print_ExpBase(self, expr: sp.exp, exp: str | None = None) -> str:
        power = self._print(expr.args[0])
        if exp is None and r"\frac" in power:
            return rf"\exp\left({power}\right)"
        return str(super()._print_ExpBase(expr, exp))

    def _print_And(self, expr: sp.And) -> str:
        if any(isinstance(each, sp.Or) for each in expr.args):
            return str(super()._print_And(expr))
        return r",\ ".join(map(self._print, sorted(expr.args, key=str)))

    def _print_Function(self, expr: sp.Function, exp: str | None = None) -> str:
        if not (isinstance(expr, AppliedUndef) and all(each.is_integer for each in expr.args)):
            return str(super()._print_Function(expr, exp))
        term = self._subscripted(expr.func.__name__, expr.args)
        return term if exp is None else f"{term}^{{{exp}}}"

    def _subscripted(self, name: str, indices: tuple[sp.Expr, ...]) -> str:
        letter, below = self._print(sp.Symbol(name)), ",".join(map(self._print, indices))
        return f"{{{letter}}}_{{{below}}}" if "_" in letter else f"{letter}_{{{below}}}"

    def _print_Term(self, expr: sp.Basic) -> str:
        return self._subscripted(expr.name, expr.indices)

    def _over_range(self, sign: str, expr: sp.Basic) -> str:
        variable, first, last = map(self._print, expr.limits[0])
        body = self._print(expr.function)
        body = rf"\left({body}\right)" if expr.function.is_Add else body
        if sign == "int":
            return rf"\int_{{{first}}}^{{{last}}} {body}\, d{variable}"
        return rf"\{sign}_{{{variable}={first}}}^{{{last}}} {body}"

    def _print_MatrixSum(self, expr: sp.Basic) -> str:
        return self._over_range("sum", expr)

    def _print_MatrixProduct(self, expr: sp.Basic) -> str:
        return self._over_range("prod", expr)

    def _print_MatrixIntegral(self, expr: sp.Basic) -> str:
        return self._over_range("int", expr)

    def _print_Largest(self, expr: sp.Basic) -> str:
        variable, first, last = map(self._print, expr.limits[0])
        size = rf"\left|{self._print(expr.function)}\right|"
        return rf"\max_{{{first} \le {variable} \le {last}}} {size}"

    def _print_MatrixFunction(self, expr: sp.Basic) -> str:
        function, matrix = expr.args
        (eigenvalue,), argument = function.variables, self._print(matrix)
        _, exponent = function.expr.as_base_exp()
        if exponent != eigenvalue and matrix.is_Add:
            argument = rf"\left({argument}\right)"
        shown = _PaperPrinter({"symbol_names": {eigenvalue: argument}})
        return str(shown.doprint(function.expr))

    def _print_Lyapunov(self, expr: sp.Basic) -> str:
        return rf"\mathrm{{Lyap}}\left({', '.join(map(self._print, expr.args))}\right)"

    def _print_Fixed(self, expr: sp.Basic) -> str:
        return rf"{', '.join(map(self._print, expr.args))} \text{{ not random}}"

    def _print_MatMul(self, expr: sp.MatMul) -> str:
        scalar, factors = expr.as_coeff_matrices()
        sign, scalar = ("- ", -scalar) if scalar.could_extract_minus_sign() else ("", scalar)
        pieces = []
        for position, factor in enumerate([scalar, *factors]):
            open_ended = hasattr(factor, "limits") and position < len(factors)
            piece = self._print(factor)
            pieces.append(rf"\left({piece}\right)" if factor.is_Add or open_ended else piece)
        return sign + " ".join(pieces[1:] if scalar == 1 else pieces)

    def _print_ZeroMatrix(self, expr: sp.Basic) -> str:
        return "0"

    def _print_Recursion(self, expr: sp.Basic) -> str:
        step, first, initial, at = expr.args
        index, previous = step.variables
        term = sp.Function(previous.name.split("_")[0], real=True)
        rule = sp.Eq(term(index), step(index, term(index - 1)), evaluate=False)
        start = sp.Eq(term(first), initial, evaluate=False)
        return (
            rf"\left[{self._print(term(at))} :\ {self._print(rule)},\ {self._print(start)}\right]"
        )

    def _print_Norm(self, expr: sp.Basic) -> str:
        return rf"\lVert {self._print(expr.args[0])} \rVert"

    def _print_Inner(self, expr: sp.Basic) -> str:
        return rf"\langle {', '.join(map(self._print, expr.args))} \rangle"

    def _print_Mean(self, expr: sp.Basic) -> str:
        return rf"\mathbb{{E}}\left[{self._print(expr.args[0])}\right]"

    def _print_Transpose(self, expr: sp.Basic) -> str:
        # T is the horizon.
        return str(super()._print_Transpose(expr)).removesuffix("{T}") + r"{\top}"

    _print_MatrixMean = _print_Mean

    def _print_Identity(self, expr: sp.Basic) -> str:
        return "I"

    def _print_harmonic(self, expr: sp.Basic, exp: str | None = None) -> str:
        term = f"h_{{{self._print(expr.args[0])}}}"
        if len(expr.args) == 2:
            term = f"{{{term}^{{({self._print(expr.args[1])})}}}}"
        return term if exp is None else f"{term}^{{{exp}}}"

    def _print_Symmetric(self, expr: sp.Basic) -> str:
        return rf"{self._print(expr.args[0])} \text{{ symmetric}}"

    def _print_PositiveSemidefinite(self, expr: sp.Basic) -> str:
        return rf"{self._print(expr.args[0])} \succeq 0"

    def _print_PositiveDefinite(self, expr: sp.Basic) -> str:
        return rf"{self._print(expr.args[0])} \succ 0"

    def _print_ForAll(self, expr: sp.Basic) -> str:
        variable, scope, condition = expr.args
        where = self._print(variable if scope == sp.true else scope)
        return rf"{self._print(condition)} \quad \text{{for all }} {where}"

    def _print_Setting(self, expr: sp.Basic) -> str:
        return rf"\text{{{re.sub(r'[^-+=<>.,:;()/ A-Za-z0-9]', ' ', expr.text)}}}"

    def statement(self, statement: says.Statement) -> str:
        quantity, claimed = self._print(statement.quantity), self._print(statement.claimed)
        if isinstance(statement, says.Comparison):
            order = _MATRIX_ORDER if statement.quantity.is_Matrix else _ORDER
            return f"{quantity} {order[statement.relation]} {claimed}"
        assert isinstance(statement, says.Asymptotic)
        if isinstance(statement, says.Rate):
            relation = rf"= {_RATES[type(statement)]}\left({claimed}\right)"
        elif isinstance(statement, says.TendsInLaw):
            relation = rf"\Rightarrow N\left(0,\ {claimed}\right)"
        else:
            relation = rf"\longrightarrow {claimed}"
        return rf"{quantity} {relation} \qquad ({self._print(statement.index)} \to \infty)"


def to_latex(formula: sp.Basic | says.Statement) -> str:
    printer = _PaperPrinter()
    is_statement = isinstance(formula, says.Statement)
    text = printer.statement(formula) if is_statement else printer.doprint(formula)
    # GitHub refuses \operatorname.
    return str(text).replace(r"\operatorname", r"\mathrm")
