"""The two kinds of model, as plain data.

Numbers may be given as integers, decimals, text such as ``"3/4"`` or SymPy rationals, and a 1×1
matrix as a bare number. They are stored as fractions, so models are exact and hashable.
"""

from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Literal, TypeAlias, get_args

import numpy as np

Vector: TypeAlias = tuple[Fraction, ...]
Matrix: TypeAlias = tuple[Vector, ...]
Gain: TypeAlias = Literal["none", "running", "recursive", "polynomial"]
NoiseLaw: TypeAlias = Literal["gaussian", "uniform", "laplace", "rademacher"]


def exact(number: Any) -> Fraction:
    """The number as it is written: 0.1 is one tenth."""
    if hasattr(number, "denominator"):
        return Fraction(int(number.numerator), int(number.denominator))
    return Fraction(str(number))


def exact_vector(entries: Any) -> Vector:
    return tuple(exact(entry) for entry in np.array(entries, dtype=object).ravel())


def exact_matrix(rows: Any) -> Matrix:
    return tuple(exact_vector(row) for row in np.array(rows, dtype=object, ndmin=2))


def _store(model: object, **values: object) -> None:
    for name, value in values.items():
        object.__setattr__(model, name, value)


def _require_choice(name: str, value: str, choices: Any) -> None:
    if value not in get_args(choices):
        raise ValueError(f"{name} must be one of {', '.join(get_args(choices))}, not {value!r}")


def _vector_of_size(name: str, entries: Any, size: int) -> Vector:
    vector = exact_vector([0] * size if entries is None else entries)
    if len(vector) != size:
        raise ValueError(f"{name} must have {size} entries, not {len(vector)}")
    return vector


def _matrix_of_size(name: str, rows: Any, size: int) -> Matrix:
    matrix = exact_matrix([[0] * size] * size if rows is None else rows)
    if len(matrix) != size or any(len(row) != size for row in matrix):
        raise ValueError(f"{name} must be a {size}×{size} matrix")
    return matrix


@dataclass(frozen=True, init=False)
class StepSize:
    """η_t = scale · (t + offset)^−alpha, for t ≥ 1."""

    scale: Fraction
    alpha: Fraction
    offset: Fraction

    def __init__(self, scale: Any, alpha: Any, offset: Any = 0) -> None:
        _store(self, scale=exact(scale), alpha=exact(alpha), offset=exact(offset))

    def at(self, times: Any) -> Any:
        """η_t in floats, at one time or at an array of them."""
        return float(self.scale) * (times + float(self.offset)) ** -float(self.alpha)


@dataclass(frozen=True, init=False)
class History:
    """The gain of b_t = (1 − γ_t) b_{t−1} + γ_t ε_t.

    γ_t is 0 (none), 1/t (running), c/t (recursive), or a t^−rho with γ_1 = 1 (polynomial).
    """

    gain: Gain
    c: Fraction
    a: Fraction
    rho: Fraction

    def __init__(self, gain: Gain = "none", c: Any = 1, a: Any = 1, rho: Any = 1) -> None:
        _require_choice("gain", gain, Gain)
        _store(self, gain=gain, c=exact(c), a=exact(a), rho=exact(rho))

    @property
    def power_law(self) -> tuple[Fraction, Fraction, Fraction]:
        """(γ_1, scale, exponent), with γ_t = scale · t^−exponent for t ≥ 2."""
        zero, one = Fraction(0), Fraction(1)
        return {
            "none": (zero, zero, one),
            "running": (one, one, one),
            "recursive": (self.c, self.c, one),
            "polynomial": (one, self.a, self.rho),
        }[self.gain]


@dataclass(frozen=True, init=False)
class HistoricalModel:
    """θ_{t+1} = θ_t − η_t (H (θ_t − theta) + ξ_{t+1} + b_t) from θ_1 = start.

    The pairs (ξ_t, ε_t) are i.i.d. with covariance [[S, C0], [C0ᵀ, Q]]. With the gain "none" this
    is plain SGD with additive noise. Matrices and vectors that are left out are zero.
    """

    H: Matrix
    S: Matrix
    Q: Matrix
    step: StepSize
    history: History
    C0: Matrix
    theta: Vector
    start: Vector
    noise: NoiseLaw

    def __init__(
        self,
        H: Any,
        S: Any,
        Q: Any = None,
        *,
        step: StepSize,
        history: History | None = None,
        C0: Any = None,
        theta: Any = None,
        start: Any = None,
        noise: NoiseLaw = "gaussian",
    ) -> None:
        _require_choice("noise", noise, NoiseLaw)
        size = len(exact_matrix(H))
        for name, rows in {"H": H, "S": S, "Q": Q, "C0": C0}.items():
            _store(self, **{name: _matrix_of_size(name, rows, size)})
        for name, entries in {"theta": theta, "start": start}.items():
            _store(self, **{name: _vector_of_size(name, entries, size)})
        _store(self, step=step, history=history or History(), noise=noise)

    @property
    def dimension(self) -> int:
        return len(self.H)

    @property
    def joint_covariance(self) -> np.ndarray:
        """The covariance of (ξ_t, ε_t), as an array of fractions."""
        S, C0, Q = (np.array(matrix, dtype=object) for matrix in (self.S, self.C0, self.Q))
        return np.block([[S, C0], [C0.T, Q]])


@dataclass(frozen=True, init=False)
class Component:
    """One normal component of a mixture."""

    mean: Fraction
    sd: Fraction
    weight: Fraction

    def __init__(self, mean: Any, sd: Any, weight: Any = 1) -> None:
        _store(self, mean=exact(mean), sd=exact(sd), weight=exact(weight))


@dataclass(frozen=True, init=False)
class RegressionModel:
    """SGD on Y = features(Z)ᵀ theta + response noise, where Z is seen only through Z + U.

    ``features`` are SymPy expressions in one symbol. Z follows the mixture ``latent``, U is normal
    with sd ``measurement_sd``, and the response noise follows ``noise``. ``corrected`` says whether
    the update uses the corrected score or the plain one.
    """

    features: tuple[Any, ...]
    theta: Vector
    start: Vector
    measurement_sd: Fraction
    response_sd: Fraction
    latent: tuple[Component, ...]
    step: StepSize
    noise: NoiseLaw
    corrected: bool

    def __init__(
        self,
        features: Any,
        theta: Any,
        *,
        measurement_sd: Any,
        response_sd: Any,
        latent: Any,
        step: StepSize,
        start: Any = None,
        noise: NoiseLaw = "gaussian",
        corrected: bool = True,
    ) -> None:
        _require_choice("noise", noise, NoiseLaw)
        _store(self, features=tuple(features), latent=tuple(latent), step=step, noise=noise)
        _store(self, measurement_sd=exact(measurement_sd), response_sd=exact(response_sd))
        _store(self, corrected=corrected)
        for name, entries in {"theta": theta, "start": start}.items():
            _store(self, **{name: _vector_of_size(name, entries, self.dimension)})
        if sum(component.weight for component in self.latent) != 1:
            raise ValueError("the weights of latent must sum to 1")

    @property
    def dimension(self) -> int:
        return len(self.features)


Model: TypeAlias = HistoricalModel | RegressionModel
