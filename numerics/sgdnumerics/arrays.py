"""SymPy formulas evaluated on NumPy arrays, real or complex."""

from collections.abc import Callable, Mapping
from functools import reduce
from operator import add, mul
from typing import Any

import numpy as np
import scipy.special
import sympy as sp

from sgdnumerics.estimates import NotMeasurable

_FOLDS: dict[type, Callable[[Any, Any], Any]] = {
    sp.Add: add,
    sp.Mul: mul,
    sp.Min: np.minimum,
    sp.Max: np.maximum,
    sp.Heaviside: np.heaviside,
    sp.And: np.logical_and,
    sp.Or: np.logical_or,
    sp.Lt: np.less,
    sp.Le: np.less_equal,
    sp.Gt: np.greater,
    sp.Ge: np.greater_equal,
    sp.Eq: np.equal,
}
_SAME_NAME = "exp log sin cos tan sinh cosh tanh asin acos atan asinh acosh atanh sign floor"
_FUNCTIONS: dict[type, Callable[[Any], Any]] = {
    **{getattr(sp, name): getattr(np, name) for name in _SAME_NAME.split()},
    **{getattr(sp, name): getattr(scipy.special, name) for name in ("erf", "erfc", "gamma")},
    sp.Abs: np.abs,
    sp.ceiling: np.ceil,
    sp.re: np.real,
    sp.im: np.imag,
    sp.conjugate: np.conjugate,
}


def evaluate_on_arrays(formula: sp.Expr, values: Mapping[sp.Symbol, Any]) -> np.ndarray:
    """The formula at every element of the broadcast ``values``."""
    shape = np.broadcast_shapes(*map(np.shape, values.values()))
    return np.broadcast_to(_value(formula, values), shape)


def _value(formula: sp.Expr, values: Mapping[sp.Symbol, Any]) -> Any:
    if formula in values:
        return values[formula]
    if formula is sp.true:
        return True
    if isinstance(formula, sp.Piecewise):
        cases = [[_value(part, values) for part in case] for case in formula.args]
        return np.select([when for _, when in cases], [value for value, _ in cases], np.nan)
    if formula.is_number:
        return float(formula) if formula.is_real else complex(formula)
    parts = [_value(part, values) for part in formula.args]
    if formula.is_Pow:
        return parts[0] ** (int(formula.exp) if formula.exp.is_Integer else parts[1])
    if formula.func in _FOLDS:
        return reduce(_FOLDS[formula.func], parts)
    if formula.func in _FUNCTIONS:
        return _FUNCTIONS[formula.func](*parts)
    raise NotMeasurable(f"{formula} cannot be evaluated on arrays")
