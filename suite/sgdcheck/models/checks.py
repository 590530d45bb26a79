"""What a model must meet before anything is computed from it."""

from typing import Any

import numpy as np
import sympy

from sgdnumerics.models import HistoricalModel, Model, RegressionModel
from sgdtheory.gaussian import Screening, screen
from sgdtheory.linear.explicit import eigenvalue_sums

_CLEAR_OF_ROUNDING = 1e-9


def check_model(model: Model) -> None:
    """Raises ValueError, naming the key, unless the model is one that can be run."""
    if model.step.scale <= 0 or model.step.offset <= -1:
        raise ValueError("step.scale must be above 0, and step.offset above -1")
    if isinstance(model, HistoricalModel):
        _check_covariances(model)
    else:
        _check_features(model)


def smallest_eigenvalue_sign(symmetric: Any) -> int:
    """The exact sign, for a matrix of fractions. Floats settle it only where it is clear."""
    matrix = np.array(symmetric, dtype=object)
    used = (matrix != 0).any(axis=0)
    if not used.all():
        return min(0, smallest_eigenvalue_sign(matrix[used][:, used])) if used.any() else 0
    rounded = matrix.astype(float)
    smallest = np.linalg.eigvalsh(rounded)[0]
    if abs(smallest) > _CLEAR_OF_ROUNDING * np.linalg.norm(rounded) + 1e-100:
        return int(np.sign(smallest))
    return int(sympy.sign(min(eigenvalue_sums(sympy.Matrix(matrix)))))


def _check_covariances(model: HistoricalModel) -> None:
    for key, rows in {"S": model.S, "Q": model.Q}.items():
        matrix = np.array(rows, dtype=object)
        for i, j in np.argwhere(matrix != matrix.T):
            raise ValueError(
                f"{key} must be symmetric, but {key}[{i + 1}][{j + 1}] is {float(matrix[i, j])} "
                f"and {key}[{j + 1}][{i + 1}] is {float(matrix[j, i])}"
            )
        _check_semidefinite(matrix, key)
    if any(map(any, model.C0)):
        name = "C0 is too large for S and Q: the joint covariance [[S, C0], [C0', Q]]"
        _check_semidefinite(model.joint_covariance, name)


def _check_semidefinite(matrix: np.ndarray, name: str) -> None:
    if smallest_eigenvalue_sign(matrix) < 0:
        lowest, *_, highest = np.repeat(np.linalg.eigvalsh(matrix.astype(float)), 2)
        clear = lowest < -1e-13 * highest
        found = f"about {lowest:.3g}" if clear else "just below 0, as decimals are read exactly"
        raise ValueError(f"{name} is not positive semidefinite: an eigenvalue is {found}")


def screened_features(model: RegressionModel) -> list[Screening]:
    return [screen(feature, list(feature.free_symbols)) for feature in model.features]


def _check_features(model: RegressionModel) -> None:
    if len(sympy.Tuple(*model.features).free_symbols) > 1:
        raise ValueError("features must be formulas in one symbol")
    for number, screening in enumerate(screened_features(model), start=1):
        if screening.admissible is False:
            raise ValueError(
                f"features[{number}] {screening.reason}; the corrected score needs features "
                "that are entire and grow at most exponentially"
            )
