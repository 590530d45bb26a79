"""The limit covariances of SGD with steps c·t^−α, where H is the Hessian and S the noise.

A matrix may be a matrix symbol, a list of rows or a SymPy matrix, or a scalar in dimension 1.
Entries are integers, fractions, decimal strings or SymPy expressions. Results are exact. A
hypothesis that the given numbers break raises ValueError; one that depends on a symbol is assumed.
"""

from collections.abc import Callable
from fractions import Fraction
from typing import Any, TypeAlias

import flint
import sympy as sp

from sgdtheory import balls
from sgdtheory.arguments import Number, exact_number, known_sign, positive
from sgdtheory.linear import explicit
from sgdtheory.linear.instances import at_point
from sgdtheory.linear.notation import EIGENVALUE, Lyapunov, MatrixFunction

MatrixLike: TypeAlias = Any

_GAIN_BITS = 128


def last_iterate_covariance(H: MatrixLike, S: MatrixLike, c: Number, alpha: Number) -> sp.Basic:
    """The limit Σ of t^α·Cov(θ_t).

    It solves HΣ + ΣH = cS if ½ < α < 1, and (cH − I/2)Σ + Σ(cH − I/2) = c²S if α = 1, which needs
    cλ_min(H) > ½.
    """
    H, S = _hessian_and_noise(H, S)
    gain = positive("c", c)
    if _is_one(alpha):
        return _solution(_drift(H, gain), gain**2 * S)
    return _solution(H, gain * S)


def averaged_covariance(H: MatrixLike, S: MatrixLike, c: Number, alpha: Number) -> sp.Basic:
    """The limit of T·Cov of the mean of θ_1 … θ_T.

    It is H⁻¹SH⁻¹ if ½ < α < 1. At α = 1 it is larger by H⁻¹ΣH⁻¹/c², where Σ is the last iterate's.
    """
    H, S = _hessian_and_noise(H, S)
    gain = positive("c", c)
    return _sandwich(H, S + _solution(_drift(H, gain), S) if _is_one(alpha) else S)


def averaged_covariance_with_history(
    H: MatrixLike, S: MatrixLike, K: MatrixLike, Gamma: MatrixLike, C0: MatrixLike
) -> sp.Basic:
    """H⁻¹(S + Γ + C₀Kᵀ + KC₀ᵀ)H⁻¹, the limit of T·Cov of the average under historical errors.

    With K_{T,s} the total weight of the innovation ε_s, K is the limit of the mean of K_{T,s} and
    Γ that of K_{T,s} Cov(ε) K_{T,s}ᵀ. C₀ is Cov(ξ_s, ε_s), and ½ < α < 1.
    """
    H, S = _hessian_and_noise(H, S)
    K, Gamma, C0 = (_matrix(*each, H) for each in (("K", K), ("Gamma", Gamma), ("C0", C0)))
    _require(Gamma, (0, 1), "Gamma must be symmetric and positive semidefinite")
    return _sandwich(H, S + Gamma + C0 * K.T + K * C0.T)


def averaging_kernel(H: MatrixLike, c: Number, u: Number) -> sp.Basic:
    """K_c(u) = c·u^(cH−I) ∫_u^1 v^(−cH) dv: the weight in the average of the noise at time uT."""
    H, gain, time = _matrix("H", H), positive("c", c), exact_number(u)
    _require(H, (1,), "H must be symmetric and positive definite")
    if known_sign(time) in (-1, 0) or known_sign(time - 1) == 1:
        raise ValueError(f"u must lie in (0, 1], not {time}")
    excess = gain * EIGENVALUE - 1
    weight = sp.Piecewise(
        (-gain * sp.log(time), sp.Eq(excess, 0)), (gain * (1 - time**excess) / excess, True)
    )
    kernel = MatrixFunction(sp.Lambda(EIGENVALUE, weight), H)
    return at_point(kernel, {}) if isinstance(H, sp.MatrixBase) else kernel


def best_gain(H: MatrixLike, S: MatrixLike) -> sp.Rational:
    """The c that minimises the trace of the last iterate's covariance at α = 1, to 18 digits.

    The entries must be numbers. There is no best c when the trace falls all the way to the edge
    cλ_min = ½, as it can if S has no part in the slowest direction.
    """
    H, S = _hessian_and_noise(H, S)
    if H.free_symbols or S.free_symbols:
        raise ValueError("the best gain needs H and S as numbers")
    hessian, noise = (flint.fmpq_mat(*each.shape, list(map(_rounded, each))) for each in (H, S))
    falls, is_stable = _trace_slope(hessian, noise)
    low, high = flint.fmpq(0), _rounded(H[0, 0])
    while high - low > low / 2**_GAIN_BITS and high > flint.fmpq(1, 2**4096):
        middle = (low + high) / 2
        low, high = (middle, high) if is_stable(middle) and falls(middle) else (low, middle)
    if low == 0 or not is_stable(high):
        raise ValueError("no gain with c·λ_min(H) > 1/2 is best, since S misses the slow direction")
    gain = Fraction(int(low.q), 2 * int(low.p))
    return sp.Rational(gain.limit_denominator(10**18 * max(1, int(1 / gain))))


def _trace_slope(hessian: flint.fmpq_mat, noise: flint.fmpq_mat) -> tuple[Callable[..., bool], ...]:
    """Tests of x = 1/(2c): whether the trace, tr(S(H − x)⁻¹)/(4x), falls, and whether x < λ_min."""
    characteristic, x = hessian.charpoly(), flint.fmpq_poly([0, 1])
    adjugate, power = flint.fmpq_poly(0), noise
    for order in range(hessian.nrows()):
        trace = sum(power[at, at] for at in range(hessian.nrows()))
        adjugate += trace * characteristic.right_shift(order + 1)
        power *= hessian
    below = -x * characteristic
    slope = adjugate.derivative() * below - adjugate * below.derivative()

    def is_stable(value: flint.fmpq) -> bool:
        coefficients = characteristic(value - x).coeffs()
        return all(each * coefficients[-1] > 0 for each in coefficients)

    return (lambda value: slope(value) < 0), is_stable


def _rounded(number: sp.Expr) -> flint.fmpq:
    if number.is_Rational:
        return flint.fmpq(number.p, number.q)
    mantissa, exponent = balls.enclose(number, bits=2 * _GAIN_BITS).mid().man_exp()
    return mantissa * flint.fmpq(2) ** int(exponent)


def _matrix(name: str, value: MatrixLike, like: sp.Basic | None = None) -> sp.Basic:
    if isinstance(value, sp.MatrixExpr) and not isinstance(value, sp.MatrixBase):
        matrix = value
    else:
        rows = value.tolist() if hasattr(value, "tolist") else value
        rows = rows if isinstance(rows, list | tuple) else [[rows]]
        if not rows or any(not isinstance(r, list | tuple) or len(r) != len(rows) for r in rows):
            raise ValueError(f"{name} must be a square matrix")
        matrix = sp.ImmutableMatrix([[exact_number(entry) for entry in row] for row in rows])
    if like is not None and matrix.shape != like.shape:
        raise ValueError(f"{name} must have the size of H, {like.rows} × {like.cols}")
    return matrix


def _require(matrix: sp.Basic, signs: tuple[int, ...], message: str) -> None:
    """Refuse an explicit matrix that is not symmetric, or has an eigenvalue of another sign."""
    if not isinstance(matrix, sp.MatrixBase):
        return
    skew = {known_sign(sp.expand(each)) for each in set(matrix - matrix.T)}
    if skew != {0} or not set(map(known_sign, explicit.eigenvalue_sums(matrix))) <= {*signs, None}:
        raise ValueError(message)


def _hessian_and_noise(H: MatrixLike, S: MatrixLike) -> tuple[sp.Basic, sp.Basic]:
    hessian = _matrix("H", H)
    noise = _matrix("S", S, hessian)
    _require(hessian, (1,), "H must be symmetric and positive definite")
    _require(noise, (0, 1), "S must be symmetric and positive semidefinite")
    return hessian, noise


def _is_one(alpha: Number) -> bool:
    exponent = exact_number(alpha)
    if known_sign(exponent - sp.S.Half) != 1 or known_sign(exponent - 1) not in (-1, 0):
        raise ValueError(f"alpha must be a number above 1/2 and at most 1, not {exponent}")
    return known_sign(exponent - 1) == 0


def _drift(H: sp.Basic, gain: sp.Expr) -> sp.Basic:
    identity = H.eye(H.rows) if isinstance(H, sp.MatrixBase) else sp.Identity(H.rows)
    drift = gain * H - identity / 2
    _require(drift, (1,), "at alpha = 1 there is no finite limit unless c·λ_min(H) > 1/2")
    return drift


def _solution(drift: sp.Basic, source: sp.Basic) -> sp.Basic:
    if isinstance(drift, sp.MatrixBase) and isinstance(source, sp.MatrixBase):
        return explicit.solve_lyapunov(drift, source)
    return Lyapunov(drift, source)


def _sandwich(H: sp.Basic, middle: sp.Basic) -> sp.Basic:
    if isinstance(H, sp.MatrixBase) and isinstance(middle, sp.MatrixBase):
        return explicit.sandwich(H, middle)
    return H.inv() * middle * H.inv()
