"""Users' scores and features: formulas are screened for poles, and functions are probed."""

import warnings
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import sympy as sp
from numpy.exceptions import ComplexWarning

from sgdcheck.errors import BadInput
from sgdcheck.estimators.fits import warn
from sgdtheory.gaussian import screen
from sgdtheory.parsing import parse_formula

NEEDS = "Exact correction needs an entire function that grows at most exponentially."
_RADII = (1, 3, 8, 20, 50)
"""The circles of the probe, in standard deviations of the measurement error."""
_ANGLES = 128


def coordinates(letter: str, count: int) -> list[sp.Symbol]:
    return [sp.Symbol(f"{letter}{index + 1}", real=True) for index in range(count)]


def parsed(formulas: Any, **letters: Sequence[sp.Symbol]) -> list[sp.Expr]:
    """Text or SymPy expressions. A letter with one coordinate may be written without its 1."""
    names = {symbol.name: symbol for symbols in letters.values() for symbol in symbols}
    names |= {letter: symbols[0] for letter, symbols in letters.items() if len(symbols) == 1}
    listed = [formulas] if isinstance(formulas, str | sp.Expr) else formulas
    if not isinstance(listed, Sequence | sp.MatrixBase) or not len(listed):
        raise BadInput("give a function, or a list of one or more formulas")
    try:
        return [parse_formula(str(each), names) for each in listed]
    except ValueError as cause:
        raise BadInput(f"{cause} (the variables are {', '.join(sorted(names))})") from None


def require_entire(formulas: list[sp.Expr], variables: list[sp.Symbol], root: np.ndarray) -> None:
    """A coordinate that is measured without error may enter in any way."""
    noisy = [each for each, row in zip(variables, root, strict=True) if row.any()]
    for formula in formulas:
        found = screen(formula, noisy)
        if found.admissible is False:
            raise BadInput(f"{formula} {found.reason}. {NEEDS}")
        if found.admissible is None:
            warn(f"{formula} {found.reason}. {NEEDS}")


def at_complex_points(name: str, function: Callable[..., Any], *arguments: Any) -> Any:
    """A function that drops the imaginary part would give the uncorrected estimate."""
    with warnings.catch_warnings(action="error", category=ComplexWarning):
        try:
            return function(*arguments)
        except (TypeError, ComplexWarning) as cause:
            raise BadInput(f"{name} cannot be called at a complex z: {cause}") from cause


def probe(
    function: Callable[[np.ndarray], np.ndarray], centre: np.ndarray, root: np.ndarray
) -> None:
    """Refuse a function that breaks Cauchy's mean-value formula or his theorem on some circle.

    ``function`` maps rows of complex points to rows of values. The circles lie in one complex
    line, so passing is no proof.
    """
    generic = np.cos(np.arange(1, len(root) + 1))
    direction = root @ generic / np.linalg.norm(generic)
    turns = np.exp(2j * np.pi * (np.arange(_ANGLES) + 0.25) / _ANGLES)
    for radius in _RADII if direction.any() else ():
        with np.errstate(all="ignore"):
            try:
                values = function(centre + radius * np.outer(np.r_[0, turns], direction))
            except OverflowError:
                return
            changes = values[1:] - values[0]
            # Re z has the right mean, but fails the second test.
            terms = np.hstack([changes, changes * turns[:, None]])
            fine, coarse = terms.mean(axis=0), terms[::2].mean(axis=0)
            unsure = 10 * np.abs(fine - coarse) + 1e-6 * np.tile(np.abs(values).max(axis=0), 2)
        if (np.abs(fine) > unsure).any():
            raise BadInput(
                f"the function has a pole, or is not analytic, within {radius} standard deviations "
                f"of the observation {np.squeeze(centre.real)}. {NEEDS}"
            )
