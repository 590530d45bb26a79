"""Whether a formula is entire and of exponential type, as exact correction needs.

Simulation cannot tell: a pole a few standard deviations away leaves a bias that no sample shows,
and an infinite variance.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import sympy as sp

from sgdtheory.gaussian.singularities import find_singularity, vanishing_order
from sgdtheory.gaussian.terms import EXPONENTIAL_SUMS, decompose
from sgdtheory.proofs import NoMethod

_ERROR_FUNCTIONS = (sp.erf, sp.erfc, sp.erfi)
_MAX_EXPANDED_SIZE = 60


@dataclass(frozen=True)
class Screening:
    """Each answer is True, False, or None for unknown. ``reason`` follows the formula's name."""

    entire: bool | None
    admissible: bool | None
    reason: str


def screen(formula: sp.Expr, variables: Sequence[sp.Symbol]) -> Screening:
    """Screen a formula in the mismeasured variables. Other symbols are real parameters."""
    complex_variables = [sp.Symbol(each.name) for each in variables]
    formula = formula.xreplace(dict(zip(variables, complex_variables, strict=True)))
    if _is_exponential_polynomial(formula, complex_variables):
        return Screening(True, True, "is a sum of polynomials times exponentials")
    if _is_built_entire(formula, complex_variables):
        return _screen_growth(formula, complex_variables)
    if _has_only_removable_poles(formula, complex_variables):
        return Screening(True, True, "is a quotient whose poles all cancel")
    for variable in complex_variables:
        if found := find_singularity(formula, variable):
            return Screening(False, False, found)
    return Screening(None, None, "is not known to be entire, though no singularity was found")


def _is_exponential_polynomial(formula: sp.Expr, variables: Sequence[sp.Symbol]) -> bool:
    """By its shape alone, so that a high power costs nothing."""
    if _is_ring_operation(formula, variables):
        return all(_is_exponential_polynomial(part, variables) for part in formula.args)
    exponent = _exponent_of(formula, variables)
    return exponent is not None and _is_affine(exponent, variables)


def _is_built_entire(formula: sp.Expr, variables: Sequence[sp.Symbol]) -> bool:
    if _is_ring_operation(formula, variables) or isinstance(formula, _ERROR_FUNCTIONS):
        return all(_is_built_entire(part, variables) for part in formula.args)
    exponent = _exponent_of(formula, variables)
    return exponent is not None and _is_built_entire(exponent, variables)


def _is_ring_operation(formula: sp.Expr, variables: Sequence[sp.Symbol]) -> bool:
    whole_power = formula.is_Pow and formula.exp.is_Integer and formula.exp >= 0
    simple = formula.is_Symbol or formula.is_Add or formula.is_Mul
    return bool(simple or whole_power or not formula.has(*variables))


def _exponent_of(formula: sp.Expr, variables: Sequence[sp.Symbol]) -> sp.Expr | None:
    if isinstance(formula, (sp.exp, *EXPONENTIAL_SUMS)):
        return formula.args[0]
    if formula.is_Pow and formula.base.is_positive and not formula.base.has(*variables):
        return formula.exp
    return None


def _is_affine(formula: sp.Expr, variables: Sequence[sp.Symbol]) -> bool:
    slopes = (formula.diff(each) for each in variables)
    return bool(formula.is_polynomial(*variables)) and not any(s.has(*variables) for s in slopes)


def _screen_growth(formula: sp.Expr, variables: Sequence[sp.Symbol]) -> Screening:
    """Exponentials of different nonlinear functions cannot cancel one another (Borel)."""
    powers = (abs(node.exp) for node in formula.atoms(sp.Pow) if node.exp.is_Integer)
    if sp.count_ops(formula) + sp.prod(powers) > _MAX_EXPANDED_SIZE:
        return Screening(True, None, "is entire, but too large for its growth to be settled")
    one_error_function = formula.replace(sp.erfc, lambda argument: 1 - sp.erf(argument))
    expanded = sp.expand(one_error_function.rewrite(EXPONENTIAL_SUMS, sp.exp))
    if _is_exponential_polynomial(expanded, variables):
        return Screening(True, True, "is a sum of polynomials times exponentials")
    return Screening(True, False, "is entire, but grows faster than any exponential")


def _has_only_removable_poles(formula: sp.Expr, variables: Sequence[sp.Symbol]) -> bool:
    """An entire quotient of two functions of exponential type is of that type (Lindelöf)."""
    numerator, denominator = formula.as_numer_denom()
    if len(variables) != 1 or not denominator.is_polynomial(*variables):
        return False
    try:
        decompose(numerator, variables)
        decompose(denominator, variables)
    except NoMethod:
        return False
    (variable,) = variables
    roots = sp.roots(denominator, variable, cubics=False, quartics=False)
    return sum(roots.values()) == sp.degree(denominator, variable) and all(
        vanishing_order(numerator, variable, root, order) == order for root, order in roots.items()
    )
