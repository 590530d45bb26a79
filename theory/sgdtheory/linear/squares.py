"""Simplifying a lower bound in Gram entries as one would by hand, before z3 sees it."""

from dataclasses import dataclass, field

import sympy as sp
from sympy.core.relational import Relational

from sgdtheory.conditions import relation
from sgdtheory.linear.gram import Gram
from sgdtheory.notation import Mean, Norm
from sgdtheory.proofs import Step
from sgdtheory.region import Region


@dataclass
class Reduction:
    """``gap`` only ever decreases, so it is enough that the last one is nonnegative."""

    gap: sp.Expr
    facts: list[sp.Basic]
    gram: Gram
    region: Region
    steps: list[Step] = field(default_factory=list)

    def run(self) -> None:
        while self._use_equation() or self._use_bound() or self._complete_square():
            pass

    def _entries(self, node: sp.Basic) -> list[sp.Symbol]:
        return [each for each in self.gram.meanings if each in node.free_symbols]

    def _is_parameter(self, value: sp.Expr) -> bool:
        return not self._entries(value)

    def _use_equation(self) -> bool:
        for fact in [each for each in self.facts if isinstance(each, sp.Eq)]:
            difference = fact.lhs - fact.rhs
            for entry in reversed(self._entries(difference)):
                slope = difference.diff(entry)
                if slope.is_number:
                    value = {entry: sp.expand(entry - difference / slope)}
                    self.facts = [each.xreplace(value) for each in self.facts if each != fact]
                    self.gap = self.gap.xreplace(value)
                    self.steps.append(Step("Use the equation", self.gram.shown(fact)))
                    return True
        return False

    def _use_bound(self) -> bool:
        """Subtract the multiple of a hypothesis that removes a parameter which only it holds."""
        for fact in self.facts:
            if not isinstance(fact, Relational) or fact.rel_op in ("==", "!="):
                continue
            slack, others = fact.gts - fact.lts, [each for each in self.facts if each != fact]
            private = slack.free_symbols & self.gap.free_symbols - sp.Tuple(*others).free_symbols
            for name in sorted(private - set(self.gram.meanings), key=str):
                weight = sp.cancel(self.gap.diff(name) / slack.diff(name))
                if not self._is_parameter(weight) or weight.has(name, sp.Derivative):
                    continue
                if self.region.implies(relation(weight, ">=")):
                    self.gap, self.facts = sp.cancel(self.gap - weight * slack), others
                    self.steps.append(Step("Use the bound", self.gram.shown(fact)))
                    return True
        return False

    def _complete_square(self) -> bool:
        """Minimise over a vector of which no hypothesis speaks."""
        constrained = sp.Tuple(*self.facts).free_symbols
        for averaged, matrix in zip((False, True), self.gram.matrices()[::-1], strict=False):
            for at in reversed(range(matrix.rows)):
                row = list(matrix.row(at))
                if constrained & set(row) or not self.gap.has(row[at]):
                    continue
                slopes = [sp.factor(self.gap.diff(each) if each.is_Symbol else 0) for each in row]
                weight = slopes[at]
                if not all(map(self._is_parameter, slopes)):
                    continue
                if not self.region.implies(relation(weight, ">")):
                    continue
                shift = sp.Matrix([sp.factor(slope / weight / 2) for slope in slopes])
                shift[at] = 1
                self.gap = sp.cancel(self.gap - weight * (shift.T * matrix * shift)[0])
                vectors = (
                    each * vector for each, vector in zip(shift, self.gram.basis, strict=True)
                )
                square = Norm(sp.MatAdd(*vectors).doit(deep=False)) ** 2
                shown = weight * (Mean(square) if averaged else square)
                self.steps.append(Step("Complete a square, and drop the nonnegative term", shown))
                return True
        return False
