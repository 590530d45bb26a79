"""The weights of the recursive average b_t = (1 − c/t) b_{t−1} + (c/t) ε_t, and their constants.

The running average is the case c = 1. Arguments are symbols or exact numbers, and results are
exact. Each constant is derived from the definitions here when it is first asked for. A range that
the given numbers break raises ValueError; one that depends on a symbol is assumed.
"""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import sympy as sp

from sgdtheory import integrals, rates
from sgdtheory.arguments import Number, exact_number, known_sign, positive
from sgdtheory.conditions import relation
from sgdtheory.notation import define
from sgdtheory.proofs import Goal, NoMethod, Proof
from sgdtheory.provers.induction import by_induction
from sgdtheory.region import Region
from sgdtheory.statements import Equal
from sgdtheory.symbols import integers, reals

_c, _x, _v = reals("c x v")
_j, _s, _t, _u, _T = integers("j s t u T")

retained = define("P_{#1,#2}", (_t, _s), sp.Product(1 - _c / _j, (_j, _s + 1, _t)))
"""The share of b_s that is left in b_t."""
weight = define("w_{#1,#2}", (_t, _s), _c / _s * retained(_t, _s))
"""The weight of ε_s in b_t."""
total_weight = define("k_{#1,#2}", (_T, _s), sp.Sum(weight(_t, _s), (_t, _s, _T)))
"""The weight of ε_s in b_1 + … + b_T."""
variance = define("v_{#1}", (_t,), sp.Sum(weight(_t, _s) ** 2, (_s, 1, _t)))
"""Cov(b_t), as a multiple of Cov(ε)."""
limit_weight = define("k_c(#1)", (_x,), _c * _x ** (_c - 1) * sp.Integral(_v**-_c, (_v, _x, 1)))
"""The limit of the total weight as s/T → x."""

_GAINS = Region([2 * _c > 1])


class GainObjectives(NamedTuple):
    """The limits of t·Cov(b_t) and of Cov(b_1 + … + b_T)/T, as multiples of Cov(ε)."""

    single_step: sp.Expr
    cumulative: sp.Expr


def history_kernel(c: Number, x: Number) -> sp.Expr:
    """k_c(x) = c·x^(c−1) ∫_x^1 v^−c dv, for c > ½ and 0 < x ≤ 1. It has its own form at c = 1."""
    fraction = positive("x", x)
    if known_sign(fraction - 1) == 1:
        raise ValueError(f"x must lie in (0, 1], not {fraction}")
    return _kernel().xreplace({_x: fraction, _c: _gain(c)})


def kernel_integral(c: Number, power: int = 1) -> sp.Expr:
    """∫_0^1 k_c(x)^power dx, for c > ½ and a power of 1 or 2."""
    if power not in (1, 2):
        raise ValueError(f"power must be 1 or 2, not {power}")
    return _kernel_integral(power).xreplace({_c: _gain(c)})


def single_step_constant(c: Number) -> sp.Expr:
    """The limit of t·Σ_s w_{t,s}², for c > ½."""
    return _single_step().xreplace({_c: _gain(c)})


def gain_objectives(c: Number) -> GainObjectives:
    """What the gain c costs in one step, and in the average of the iterates."""
    return GainObjectives(single_step_constant(c), kernel_integral(c, 2))


def running_weight_sums(T: Number) -> tuple[sp.Expr, sp.Expr]:
    """Σ_s k_{T,s} and Σ_s k_{T,s}² for the running average, where k_{T,s} = 1/s + … + 1/T."""
    horizon = positive("T", T)
    if horizon.is_integer is False:
        raise ValueError(f"T must be an integer, not {horizon}")
    first, second = (each.xreplace({_T: horizon}) for each in _running_sums())
    return first, second


def _gain(c: Number) -> sp.Expr:
    gain = exact_number(c)
    if known_sign(2 * gain - 1) in (-1, 0):
        raise ValueError(f"c must exceed 1/2, not {gain}")
    return gain


@cache
def _kernel() -> sp.Expr:
    whole = _GAINS.where(_x > 0, _x < 1)  # Each form is continuous at x = 1.
    return _joined(integrals.integrate(limit_weight(_x), whole), whole)


@cache
def _kernel_integral(power: int) -> sp.Expr:
    area = sp.Integral(limit_weight(_x) ** power, (_x, 0, 1))
    return _joined(integrals.integrate(area, _GAINS), _GAINS)


@cache
def _single_step() -> sp.Expr:
    return _joined(rates.limit(_t * variance(_t), _t, _GAINS), _GAINS)


def _joined(cases: Sequence[integrals.Case | rates.Case], whole: Region) -> sp.Expr:
    """One formula, with a branch for each case in which the commonest value does not hold."""
    values = [sp.factor(sp.powsimp(sp.expand(case.value))) for case in cases]
    usual = max(values, key=values.count)
    branches = [
        (value, sp.And(*(each for each in case.region.given if each not in whole.given)))
        for value, case in zip(values, cases, strict=True)
        if not case.region.implies(relation(usual, "==", value))
    ]
    return sp.Piecewise(*branches, (usual, True))


@cache
def _running_sums() -> list[sp.Expr]:
    """SymPy adds up what each new b_u contributes, and induction confirms its answer."""
    total = sp.Sum(1 / _t, (_t, _s, _T))
    sums: list[sp.Expr] = []
    # ε_s enters b_u with the weight 1/u, so the p-th power of its total grows binomially.
    for power in (1, 2):
        earlier = [_u - 1, *(each.xreplace({_T: _u - 1}) for each in sums)]
        gained = sum(sp.binomial(power, n) * x * _u ** (n - power) for n, x in enumerate(earlier))
        sums.append(sp.summation(sp.expand(gained + _u**-power), (_u, 1, _T)))
        goal = Goal(Equal(sp.Sum(total**power, (_s, 1, _T)), sums[-1]), (_T >= 1,))
        if not isinstance(by_induction(goal), Proof):
            raise NoMethod(f"the sum {sums[-1]} was not confirmed")
    return sums
