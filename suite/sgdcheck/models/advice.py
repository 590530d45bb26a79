"""The best gain constant, and warnings of a transient blow-up."""

import math
from dataclasses import dataclass, replace

import numpy as np
import scipy.optimize

from sgdcheck.models.theorems import has_history, hypotheses, linearisation
from sgdnumerics import regression
from sgdnumerics.approach import dense_horizons
from sgdnumerics.estimates import NotMeasurable
from sgdnumerics.exact import exact_moments
from sgdnumerics.models import HistoricalModel, Model, RegressionModel, StepSize

_BLOW_UP = 10
"""How many times its peak under safe steps the MSE must reach for a warning."""


@dataclass(frozen=True)
class BestGain:
    """The value of a model file's ``key`` that minimises something."""

    key: str
    value: float
    minimises: str


@dataclass(frozen=True)
class BlowUp:
    """The largest exact MSE that was seen, its step, and an offset under which no step expands."""

    peak_mse: float
    step: int
    offset: int | None

    def __str__(self) -> str:
        size = f"reaches {self.peak_mse:.3g}" if math.isfinite(self.peak_mse) else "overflows"
        cure = (
            "No offset was found that avoids it"
            if self.offset is None
            else f"step.offset = {self.offset} avoids it"
        )
        return f"The MSE blows up: it {size} at step {self.step:,}. {cure}."


def best_gain(model: Model) -> BestGain | None:
    """None where there is no optimum: with alpha < 1, a smaller scale always lowers the limit."""
    if has_history(model):
        assert isinstance(model, HistoricalModel)
        aim = "the limit of t·E‖b_t‖²; the average's limit keeps falling as c grows"
        return BestGain("history.c", 1.0, aim) if model.history.gain == "recursive" else None
    # All but the bound on the scale itself, which is the one hypothesis that alpha = 1 adds.
    if model.step.alpha != 1 or not all(each.holds for each in hypotheses(model)[:-1]):
        return None
    near = linearisation(model)
    curvatures, axes = np.linalg.eigh(near.hessian.astype(float))
    variances = np.diag(axes.T @ near.noise["last"].astype(float) @ axes)
    if curvatures[0] <= 0:
        return None
    rates = curvatures / curvatures[0]

    def slope(scale: float) -> float:
        return float(variances @ ((scale * rates - 1) / (2 * scale * rates - 1) ** 2))

    lowest = 0.5 + 1e-6
    if slope(lowest) >= 0:  # No noise in the flattest direction, so no minimum is attained.
        return None
    scale = scipy.optimize.brentq(slope, lowest, 2, xtol=1e-14) / curvatures[0]
    return BestGain("step.scale", scale, "the trace of the last iterate's limit")


def _safe_offset(model: Model) -> int | None:
    if isinstance(model, RegressionModel):
        try:
            return regression.safe_offset(model)
        except NotMeasurable:
            return None
    curvatures = np.linalg.eigvals(np.array(model.H, dtype=float))
    curvatures = curvatures[abs(curvatures) > 1e-13 * abs(curvatures).max()]
    if (curvatures.real <= 0).any():
        return None
    # |1 − ηλ| ≤ 1 exactly when η ≤ 2 Re(1/λ).
    excess = float(model.step.scale) / (2 * (1 / curvatures).real.min(initial=np.inf))
    if excess <= 1:
        return 0
    with np.errstate(all="ignore"):
        first = excess ** (1 / np.float64(model.step.alpha))
    return math.ceil(first - 1) if np.isfinite(first) else None


def blow_up(model: Model, longest: int) -> BlowUp | None:
    """Compares the exact MSE, up to step ``longest``, with that under an offset that is safe."""
    offset = _safe_offset(model)
    if offset is not None and offset <= model.step.offset:
        return None
    horizons = dense_horizons(longest if offset is None else min(longest, 4 * offset + 64))
    errors = _errors(model, horizons)
    if offset is None:
        calm = errors[:2].max() * longest  # More than noise alone adds up to.
    else:
        safe = replace(model, step=StepSize(model.step.scale, model.step.alpha, offset))
        calm = _errors(safe, horizons).max()
    if np.isfinite(errors).all() and not errors.max() > _BLOW_UP * calm:
        return None
    return BlowUp(float(errors.max()), horizons[errors.argmax()], offset)


def _errors(model: Model, horizons: list[int]) -> np.ndarray:
    errors = np.array([each.mse for each in exact_moments(model, horizons)])
    return np.where(np.isfinite(errors), errors, np.inf)


def gain_warnings(model: Model) -> list[str]:
    if not (isinstance(model, HistoricalModel) and has_history(model)):
        return []
    _, scale, exponent = model.history.power_law
    if (gain := float(scale) * 2 ** -float(exponent)) <= 2:
        return []
    return [
        f"The history's gain is {gain:.3g} at step 2. While it is above 2, each step amplifies the "
        "history, and no offset of the step size changes that."
    ]
