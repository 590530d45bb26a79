"""The two kinds of model, as processes whose observed value is the error θ_t − θ*."""

from collections.abc import Callable, Sequence
from functools import lru_cache, reduce
from itertools import accumulate
from typing import Any, TypeAlias

import numpy as np
import sympy

from sgdnumerics.models import Component, HistoricalModel, Model, RegressionModel, StepSize
from sgdnumerics.simulation.process import TIME, Process
from sgdnumerics.updates import corrected_score, descend, remember

Gradient: TypeAlias = Callable[[np.ndarray], Any]
_Complex: TypeAlias = tuple[sympy.Expr, sympy.Expr]


@lru_cache(maxsize=32)
def process_of(model: Model, gradient: Gradient | None = None) -> Process:
    """For historical errors, ``gradient`` maps the error's symbols to ∇F, in place of H e."""
    if isinstance(model, HistoricalModel):
        return _historical(model, gradient)
    if gradient is not None:
        raise ValueError("a regression has its own gradient")
    return _regression(model)


def _symbols(name: str, count: int) -> np.ndarray:
    return np.array(sympy.symbols(f"{name}:{count}", real=True), dtype=object)


def _times(matrix: Any, vector: np.ndarray) -> np.ndarray:
    def term(entry: float, symbol: sympy.Symbol) -> sympy.Expr:
        return symbol if entry == 1 else sympy.Mul(sympy.Float(entry), symbol, evaluate=False)

    rows = np.array(matrix, dtype=float)
    return np.array(
        [sympy.Add(*(term(a, x) for a, x in zip(row, vector, strict=True) if a)) for row in rows]
    )


def step_formula(step: StepSize, time: sympy.Symbol = TIME) -> sympy.Expr:
    """η_t as a formula."""
    return step.scale * (time + step.offset) ** -sympy.Rational(step.alpha)


def covariance_factor(covariance: Any) -> np.ndarray:
    """A lower triangular L with L Lᵀ = covariance, by a Cholesky that allows zero pivots."""
    rest = np.array(covariance, dtype=float)
    noise_floor = 8 * len(rest) * np.finfo(float).eps * np.diag(rest)
    factor = np.zeros_like(rest)
    for k in range(len(rest)):
        if rest[k, k] > noise_floor[k]:
            factor[k:, k] = rest[k:, k] / np.sqrt(rest[k, k])
            rest -= np.outer(factor[:, k], factor[:, k])
    return factor


def _historical(model: HistoricalModel, gradient: Gradient | None) -> Process:
    size = model.dimension
    error, history, draws = _symbols("e", size), _symbols("b", size), _symbols("w", 2 * size)
    xi, epsilon = np.split(_times(covariance_factor(model.joint_covariance), draws), 2)
    drift = _times(model.H, error) if gradient is None else np.array(list(gradient(error)))
    start = dict(zip(error, np.subtract(np.array(model.start), np.array(model.theta)), strict=True))
    first_gain, scale, exponent = map(sympy.Rational, model.history.power_law)
    remembered = {}
    if model.history.gain != "none":
        gain = scale * (TIME + 1) ** -exponent
        remembered = dict(zip(history, remember(history, gain, epsilon), strict=True))
        start |= dict(zip(history, remember(0, first_gain, epsilon), strict=True))
        drift = drift + history
    update = dict(zip(error, descend(error, step_formula(model.step), drift + xi), strict=True))
    return Process(update | remembered, dict.fromkeys(draws, model.noise), start, error)


def _regression(model: RegressionModel) -> Process:
    theta, truth = _symbols("theta", model.dimension), np.array(model.theta)
    normal, u, v, residual, selector = _symbols("w", 5)
    latent = _mixture(model.latent, normal, selector)
    clean = np.array([_at(feature, (latent, sympy.S.Zero))[0] for feature in model.features])
    response = clean @ truth + model.response_sd * residual
    seen = latent + model.measurement_sd * u, model.measurement_sd * model.corrected * v
    real, imaginary = np.array([_at(feature, seen) for feature in model.features]).T
    score = corrected_score(theta, real, imaginary, response)
    update = dict(zip(theta, descend(theta, step_formula(model.step), score), strict=True))
    noise: Any = dict.fromkeys((normal, u, v), "gaussian")
    noise |= {residual: model.noise, selector: "uniform"}
    return Process(update, noise, dict(zip(theta, model.start, strict=True)), theta - truth)


def _mixture(parts: Sequence[Component], normal: sympy.Symbol, uniform: sympy.Symbol) -> sympy.Expr:
    *earlier, last = (part.mean + part.sd * normal for part in parts)
    shares = accumulate(part.weight for part in parts)
    limits = [uniform < 3**0.5 * float(2 * share - 1) for share in shares]
    return sympy.Piecewise(*zip(earlier, limits, strict=False), (last, True))


def _product(left: _Complex, right: _Complex) -> _Complex:
    (a, b), (c, d) = left, right
    return a * c - b * d, a * d + b * c


_COMPLEX_FUNCTIONS: dict[Any, Callable[[sympy.Expr, sympy.Expr], _Complex]] = {
    sympy.exp: lambda x, y: (sympy.exp(x) * sympy.cos(y), sympy.exp(x) * sympy.sin(y)),
    sympy.sin: lambda x, y: (sympy.sin(x) * sympy.cosh(y), sympy.cos(x) * sympy.sinh(y)),
    sympy.cos: lambda x, y: (sympy.cos(x) * sympy.cosh(y), -sympy.sin(x) * sympy.sinh(y)),
    sympy.sinh: lambda x, y: (sympy.sinh(x) * sympy.cos(y), sympy.cosh(x) * sympy.sin(y)),
    sympy.cosh: lambda x, y: (sympy.cosh(x) * sympy.cos(y), sympy.sinh(x) * sympy.sin(y)),
}


def _at(feature: sympy.Expr, point: _Complex) -> _Complex:
    """The real and imaginary parts of a feature. SymPy's own split expands, which is far slower."""
    if not feature.free_symbols or point[1] == 0:
        return feature.xreplace(dict.fromkeys(feature.free_symbols, point[0])), sympy.S.Zero
    if feature.is_Symbol:
        return point
    parts = [_at(part, point) for part in feature.args]
    if feature.is_Add:
        return sum(real for real, _ in parts), sum(imaginary for _, imaginary in parts)
    if feature.is_Mul:
        return reduce(_product, parts)
    if feature.is_Pow and feature.exp.is_Integer:
        return _integer_power(parts[0], int(feature.exp))
    if feature.is_Pow and feature.base.is_number:
        return _COMPLEX_FUNCTIONS[sympy.exp](*(part * sympy.log(feature.base) for part in parts[1]))
    if feature.func not in _COMPLEX_FUNCTIONS:
        raise ValueError(f"features: {feature} cannot be simulated at complex points")
    return _COMPLEX_FUNCTIONS[feature.func](*parts[0])


def _integer_power(base: _Complex, exponent: int) -> _Complex:
    x, y = base
    if exponent < 0:
        return _integer_power((x / (x**2 + y**2), -y / (x**2 + y**2)), -exponent)
    if exponent == 1:
        return base
    square = _integer_power((x**2 - y**2, 2 * x * y), exponent // 2)
    return _product(square, base) if exponent % 2 else square
