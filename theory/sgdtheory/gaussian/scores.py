"""Notation for a score about which only hypotheses are known. ℂᵈ is read as ℝ²ᵈ."""

from typing import Any

import sympy as sp
from sympy.logic.boolalg import Boolean

from sgdtheory.linear.notation import InertMatrix
from sgdtheory.symbols import DIMENSION


class _Templated(sp.Basic):
    """Something that prints by filling its arguments into two templates."""

    templates: tuple[str, str]

    def _latex(self, printer: Any) -> str:
        return self.templates[0].format(*map(printer._print, self.args))

    def _sympystr(self, printer: Any) -> str:
        return self.templates[1].format(*map(printer._print, self.args))


class _OfVectors(_Templated, InertMatrix):
    @property
    def shape(self) -> tuple[sp.Expr, sp.Expr]:
        return DIMENSION, sp.S.One


class Score(_OfVectors):
    """g(θ; q) at a fixed θ, continued to a complex vector q. Args: q."""

    templates = (r"g\left({}\right)", "g({})")


class RealPart(_OfVectors):
    """The real part of a complex vector."""

    templates = (r"\mathrm{{Re}}\left[{}\right]", "Re[{}]")


class PartialMean(_OfVectors):
    """The mean of a vector over one random vector, with the others held. Args: those two."""

    templates = (r"\mathbb{{E}}_{{{1}}}\left[{0}\right]", "E_{1}[{0}]")


class SlopeAtMost(_Templated, Boolean):
    """‖∂g(w)‖ is within a bound at every complex w. Args: w, and the bound."""

    templates = (
        r"\lVert \partial g({0}) \rVert \le {1} \text{{ for all }} {0}",
        "‖∂g({0})‖ <= {1} for all {0}",
    )
