"""Numerical values, limits and growth rates of SymPy formulas, by mpmath.

SymPy only holds the formula: sums are added up, integrals found by quadrature and derivatives by
differences. What cannot be measured honestly raises NotMeasurable.
"""

from sgdnumerics.formulas.limits import growth, limit
from sgdnumerics.formulas.values import evaluate, sequence

__all__ = ["evaluate", "growth", "limit", "sequence"]
