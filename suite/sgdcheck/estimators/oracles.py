"""A user's function as the oracle of the descent, compiled if the function is."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numba
import numpy as np
import sympy as sp
from numba.extending import is_jitted
from sympy.printing.numpy import NumPyPrinter

from sgdcheck.errors import BadInput
from sgdcheck.estimators.descent import Oracle
from sgdnumerics.compiling import generated_module
from sgdnumerics.updates import corrected_score


@numba.njit
def least_squares(theta: np.ndarray, features: np.ndarray, response: float) -> np.ndarray:
    """``features`` has two rows: the real and the imaginary part."""
    return corrected_score(theta, features[0], features[1], response)


def require_shape(name: str, value: Any, size: int, pair: bool) -> None:
    """Check the first value that a user's function returns."""
    if pair and not (isinstance(value, tuple) and len(value) == 2):
        raise BadInput(f"with a history, {name} must return a tuple (gradient, innovation)")
    for part in value if pair else [value]:
        if np.asarray(part).dtype.kind not in "iufc" or np.shape(np.atleast_1d(part)) != (size,):
            raise BadInput(f"{name} must return {size} numbers, one for each entry of start")


@lru_cache(maxsize=32)
def oracle_of(function: Callable[..., Any], fields: int, pair: bool) -> Oracle:
    """The real part of ``function(theta, x)`` or ``function(theta, x, y)``, as one vector.

    The function gets a copy of θ, which it may change.
    """
    wrap = numba.njit if is_jitted(function) else lambda plain: plain
    call = function if fields == 2 else wrap(lambda theta, x, _: function(theta, x))

    def single(theta: np.ndarray, x: Any, y: Any) -> np.ndarray:
        return np.asarray(call(theta.copy(), x, y)).ravel().real

    def double(theta: np.ndarray, x: Any, y: Any) -> np.ndarray:
        gradient, innovation = call(theta.copy(), x, y)
        return np.concatenate((np.asarray(gradient).ravel(), np.asarray(innovation).ravel()))

    return wrap(double if pair else single)


@lru_cache(maxsize=32)
def compiled_score(
    formulas: tuple[sp.Expr, ...],
    letters: tuple[tuple[sp.Symbol, ...], ...],
    noisy: tuple[bool, ...],
) -> Callable[..., Any]:
    """Parsed formulas in θ, z and y as a compiled function of those three vectors."""
    slots = {
        symbol: f"{name}[{index}]{'.real' * (name == 'z' and not noisy[index])}"
        for name, symbols in zip(("theta", "z", "y"), letters, strict=True)
        for index, symbol in enumerate(symbols)
    }
    printer = _Printer()
    try:
        entries = "".join(f"0j + {printer.doprint(each)}, " for each in formulas)
    except NotImplementedError:
        raise BadInput("the score uses a function that cannot be compiled") from None
    lines = [f"{symbol} = {slot}" for symbol, slot in slots.items()]
    body = "\n    ".join([*lines, f"return numpy.array(({entries}))"])
    module = generated_module(f"import math\nimport numpy\n\ndef score(theta, z, y):\n    {body}\n")
    return numba.njit(module.score, error_model="numpy")


class _Printer(NumPyPrinter):
    """NumPy's functions take complex numbers. Python's min and max are those that Numba knows."""

    def _print_Max(self, formula: sp.Expr) -> str:
        return f"{formula.func.__name__.lower()}({', '.join(map(self._print, formula.args))})"

    _print_Min = _print_Max
