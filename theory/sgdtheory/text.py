"""Formulas as plain text, for the terminal."""

import re

import sympy as sp
from sympy.printing.str import StrPrinter

from sgdtheory import statements as says
from sgdtheory.notation import Named

_RATES = {says.BigO: "O", says.LittleO: "o", says.Theta: "Theta"}


class _TextPrinter(StrPrinter):
    def _print_Named(self, expr: Named) -> str:
        label = re.sub(r"\\[lr]Vert ?", "‖", expr.label)
        name = re.sub(r"\\(mathrm|mathbb|text|left|right|[,;! ])|\\", "", label)
        return re.sub(r"#(\d)", lambda slot: self._print(expr.indices[int(slot[1]) - 1]), name)

    def _print_Relational(self, expr: sp.Rel) -> str:
        return f"{self._print(expr.lhs)} {expr.rel_op} {self._print(expr.rhs)}"

    def _print_Term(self, expr: sp.Basic) -> str:
        return f"{expr.name}({self.stringify(expr.indices, ', ')})"

    def _print_Setting(self, expr: sp.Basic) -> str:
        return str(expr.text)

    def _print_Dummy(self, expr: sp.Dummy) -> str:
        return str(expr.name)

    def _print_MatrixBase(self, expr: sp.MatrixBase) -> str:
        return str(self._print(expr.tolist()))


def to_text(formula: sp.Basic | says.Statement) -> str:
    show = _TextPrinter().doprint
    if not isinstance(formula, says.Statement):
        return str(show(formula))
    quantity, claimed = show(formula.quantity), show(formula.claimed)
    if isinstance(formula, says.Comparison):
        return f"{quantity} {formula.relation} {claimed}"
    assert isinstance(formula, says.Asymptotic)
    if isinstance(formula, says.Rate):
        relation = f"= {_RATES[type(formula)]}({claimed})"
    elif isinstance(formula, says.TendsInLaw):
        relation = f"=> N(0, {claimed})"
    else:
        relation = f"-> {claimed}"
    return f"{quantity} {relation} as {formula.index} -> oo"
