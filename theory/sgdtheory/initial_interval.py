"""The constants that control SGD with historical errors before its steps D·t^−α are small.

F is μ-strongly convex and L-smooth, the noise has variance at most σ², E‖b_t‖² ≤ B/t, and
a_t = E‖θ_t − θ*‖². Arguments are symbols or exact numbers, and results are exact.
"""

import flint
import sympy as sp

from sgdtheory import balls
from sgdtheory.arguments import Number, exact_number, known_sign, positive

MOST_DIGITS = 1000
"""A larger n is refused, and a longer power is left as a power."""


def burn_in(mu: Number, L: Number, D: Number, alpha: Number) -> sp.Expr:
    """The least n ≥ 1 from which η_t ≤ 1/L and t^(1−α) ≥ 4/(μD)."""
    mu, L, D, alpha = positive("mu", mu), positive("L", L), positive("D", D), exact_number(alpha)
    if {known_sign(alpha), known_sign(1 - alpha)} & {-1, 0}:
        raise ValueError(f"alpha must lie strictly between 0 and 1, not {alpha}")
    thresholds = ((D * L, 1 / alpha), (4 / (mu * D), 1 / (1 - alpha)))
    powers = [sp.Pow(*each, evaluate=False) for each in thresholds]
    if sp.Tuple(*powers).free_symbols:
        return sp.ceiling(sp.Max(1, *powers, evaluate=False), evaluate=False)
    return sp.Integer(max(map(_ceiling, powers)))


def _ceiling(power: sp.Pow) -> int:
    if known_sign(power.base - 1) != 1:
        return 1
    if not balls.enclose(power) < 10**MOST_DIGITS:
        raise ValueError(f"n has more than {MOST_DIGITS} digits")
    ball = balls.enclose(power, bits=4 * MOST_DIGITS)
    with flint.ctx.workprec(4 * MOST_DIGITS):
        below = int(ball.lower().ceil().unique_fmpz())
    order = balls.sign(sp.Add(power, -below, evaluate=False))
    if order is None:
        raise ValueError(f"{power} cannot be told from {below}")
    return below + (order == 1)


def growth_factor(D: Number, L: Number) -> sp.Expr:
    """A = 3(1 + DL)², the most by which the crude recursion lets a_t grow in one step."""
    return 3 * (1 + positive("D", D) * positive("L", L)) ** 2


def initial_bound(
    A: Number, D: Number, sigma2: Number, B: Number, a1: Number, n: Number
) -> sp.Expr:
    """The explicit C_init ≥ a_n, which is A^(n−1)·a_1 + 3D²(σ² + B)(A^(n−1) − 1)/(A − 1).

    A very large value is left unevaluated; ``log10`` gives its size.
    """
    factor, steps = exact_number(A), positive("n", n) - 1
    if known_sign(factor - 1) in (-1, 0) or steps.is_integer is False:
        raise ValueError("A must exceed 1, and n must be an integer")
    sizes = {"sigma2": sigma2, "B": B, "a1": a1}
    noise, history, start = (positive(*each, or_zero=True) for each in sizes.items())
    added = 3 * positive("D", D) ** 2 * (noise + history)
    if not (steps.is_Integer and steps > MOST_DIGITS):
        return factor**steps * start + added * (factor**steps - 1) / (factor - 1)
    power, offset = sp.Pow(factor, steps, evaluate=False), added / (factor - 1)
    return sp.Add(sp.Mul(start + offset, power, evaluate=False), -offset, evaluate=False)


def log10(value: sp.Expr) -> flint.arb:
    """A ball that holds the decimal logarithm of a positive constant, however large."""
    return balls.enclose(sp.Mul(sp.log(value, evaluate=False), 1 / sp.log(10), evaluate=False))
