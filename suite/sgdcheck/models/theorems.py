"""Which hypotheses a model meets, and the limits that the theorems then give."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Any

import numpy as np
import scipy.linalg
import sympy

from sgdcheck.models.checks import screened_features, smallest_eigenvalue_sign
from sgdnumerics import regression
from sgdnumerics.estimates import NotMeasurable
from sgdnumerics.links import Iterate
from sgdnumerics.models import HistoricalModel, Model, RegressionModel, StepSize
from sgdtheory.balls import holds
from sgdtheory.linear.explicit import inverse, solve_lyapunov

HALF = Fraction(1, 2)
ITERATES: tuple[Iterate, ...] = ("last", "average")
_LARGEST_EXACT_SOLVE = 16
_WORST_CONDITION = 1e9


@dataclass(frozen=True)
class Hypothesis:
    """``holds`` is None where it could not be settled."""

    statement: str
    holds: bool | None
    needed_for: tuple[Iterate, ...] = ITERATES


@dataclass(frozen=True)
class Linearisation:
    """The model near θ*: its Hessian, and the long-run covariance of each iterate's noise."""

    hessian: np.ndarray
    noise: dict[Iterate, np.ndarray]
    step: StepSize

    def limit(self, iterate: Iterate) -> np.ndarray:
        """The limit of T^α E[e eᵀ] or T E[ē ēᵀ], where the hypotheses for it hold."""
        scale, noise, size = self.step.scale, self.noise[iterate], len(self.hessian)
        if (
            size > _LARGEST_EXACT_SOLVE
            and np.linalg.cond(_rounded(self.hessian)) > _WORST_CONDITION
        ):
            raise NotMeasurable("H is too ill-conditioned for a solve in floating point")
        if iterate == "average" and self.step.alpha < 1:
            return _sandwich(self.hessian, noise)
        shift = np.eye(size, dtype=object) * HALF * (self.step.alpha == 1)
        last = _lyapunov(scale * self.hessian - shift, scale**2 * noise)
        return (
            _rounded(last)
            if iterate == "last"
            else _sandwich(self.hessian, noise + last / scale**2)
        )


def _rounded(matrix: Any) -> np.ndarray:
    try:
        return np.array(matrix, dtype=float)
    except OverflowError:
        raise NotMeasurable("the limit is beyond the range of float64") from None


def _lyapunov(drift: np.ndarray, source: np.ndarray) -> np.ndarray:
    if len(drift) <= _LARGEST_EXACT_SOLVE:
        return np.array(solve_lyapunov(sympy.Matrix(drift), sympy.Matrix(source)))
    return scipy.linalg.solve_continuous_lyapunov(_rounded(drift), _rounded(source))


def _sandwich(hessian: np.ndarray, middle: np.ndarray) -> np.ndarray:
    if len(hessian) <= _LARGEST_EXACT_SOLVE:
        bread = np.array(inverse(sympy.Matrix(hessian)))
        return _rounded(bread @ middle @ bread.T)
    bread = np.linalg.inv(_rounded(hessian))
    return bread @ _rounded(middle) @ bread.T


def has_history(model: Model) -> bool:
    if not isinstance(model, HistoricalModel):
        return False
    return model.history.gain != "none" and any(map(any, model.Q))


def linearisation(model: Model) -> Linearisation:
    if isinstance(model, RegressionModel):
        moments = regression.hessian(model), regression.noise_covariance(model)
        hessian, noise = (_fractions(each.value / 2 + each.value.T / 2) for each in moments)
        return Linearisation(hessian, dict.fromkeys(ITERATES, noise), model.step)
    H, S, Q, C0 = map(_fractions, (model.H, model.S, model.Q, model.C0))
    summed = S + _history_factor(model) * Q + C0 + C0.T if has_history(model) else S
    return Linearisation(H, {"last": S, "average": summed}, model.step)


def _fractions(matrix: Any) -> np.ndarray:
    return np.array([list(map(Fraction, row)) for row in matrix], dtype=object)


def _history_factor(model: HistoricalModel) -> Fraction:
    """Γ/Q. It is used only under the hypotheses, so c = 1/2 needs no value.

    Deriving it takes over a second, so a test holds it to `histories.kernel_integral`.
    """
    _, c, exponent = model.history.power_law
    return 2 * c / (2 * c - 1) if exponent == 1 and c > HALF else Fraction(1)


def hypotheses(model: Model) -> list[Hypothesis]:
    alpha = model.step.alpha
    if isinstance(model, RegressionModel):
        found = [*_regression(model), Hypothesis("1/2 < alpha ≤ 1", HALF < alpha <= 1)]
    else:
        top, below = ("< 1", alpha < 1) if has_history(model) else ("≤ 1", alpha <= 1)
        found = [
            Hypothesis("H is symmetric and positive definite", _curvature_exceeds(model, 0)),
            Hypothesis(f"0 < alpha {top}", alpha > 0 and below, ("last",)),
            Hypothesis(f"1/2 < alpha {top}", alpha > HALF and below, ("average",)),
            *(_history(model) if has_history(model) else []),
        ]
    if alpha == 1 and not has_history(model):
        steep = _curvature_exceeds(model, HALF / model.step.scale)
        found.append(Hypothesis("scale · (least eigenvalue of H) > 1/2", steep))
    return found


def _regression(model: RegressionModel) -> list[Hypothesis]:
    screened = {each.admissible for each in screened_features(model)}
    entire = False if False in screened else None if None in screened else True
    return [
        Hypothesis("the features are entire and grow at most exponentially", entire),
        Hypothesis("the score is corrected", model.corrected or not model.measurement_sd),
        Hypothesis("H is positive definite: no feature is redundant", _curvature_exceeds(model, 0)),
    ]


def _curvature_exceeds(model: Model, bound: Fraction | int) -> bool | None:
    if isinstance(model, HistoricalModel):
        shifted = _fractions(model.H) - bound * np.eye(model.dimension, dtype=object)
        return np.array_equal(shifted, shifted.T) and smallest_eigenvalue_sign(shifted) > 0
    try:
        hessian = regression.hessian(model)
    except NotMeasurable:
        return None
    margin = np.linalg.eigvalsh(hessian.value)[0] - float(bound)
    # Within this margin the quadrature's error would reach the leading digits of a limit.
    return bool(margin > 0) if abs(margin) > 1e4 * np.linalg.norm(hessian.error) else None


def _history(model: HistoricalModel) -> list[Hypothesis]:
    alpha, (_, scale, rho) = model.step.alpha, model.history.power_law
    decay = min(rho, 2 * scale) if rho == 1 else rho if rho < 1 else Fraction(0)
    faded = scale > 0 and decay > alpha
    found = [
        Hypothesis(
            "the history fades faster than the steps: E‖b_t‖² = o(t^−alpha)", faded, ("last",)
        )
    ]
    for_average: dict[str, bool | None] = {}
    if model.history.gain == "recursive":
        for_average = {"c > 1/2": scale > HALF}
    elif model.history.gain == "polynomial":
        for_average = {
            "1/2 < rho < 1": HALF < rho < 1,
            "rho > 2·alpha − 1": rho > 2 * alpha - 1,
            "0 < a ≤ 2^rho": _at_most_power_of_two(scale, rho) if scale > 0 else False,
        }
    return found + [Hypothesis(text, met, ("average",)) for text, met in for_average.items()]


def _at_most_power_of_two(number: Fraction, exponent: Fraction) -> bool | None:
    return holds(sympy.Le(number, sympy.Pow(2, exponent, evaluate=False), evaluate=False))
