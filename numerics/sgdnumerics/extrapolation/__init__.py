"""Limits and rates of a sequence from its values at a few horizons.

The error bars are heuristics: they measure how far fits of neighbouring orders and windows
disagree. ``benchmarks/error_bars.py`` measures how often they cover the truth.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from sgdnumerics.estimates import Estimate, Value
from sgdnumerics.extrapolation.known_powers import power_ladder, richardson
from sgdnumerics.extrapolation.unknown_powers import growth_exponent, shanks

__all__ = ["extrapolate", "growth_exponent", "horizons_up_to", "power_ladder"]


def horizons_up_to(last: int, first: int = 1) -> list[int]:
    """first, 2·first, 4·first, … as far as ``last``."""
    return [first << doublings for doublings in range((last // first).bit_length())]


def extrapolate(
    horizons: Sequence[int],
    values: Sequence[Value],
    powers: Sequence[Any] | None = None,
    errors: Sequence[Value] | None = None,
) -> Estimate:
    """The limit of values = limit + Σ aₖ T^−pₖ, for numbers or arrays.

    A power that is listed twice also stands for its product with log T. Without ``powers`` they
    are fitted too, which needs horizons in a constant ratio, and finds divergence. ``errors``
    bound the errors of the values; by default they are taken to be rounding errors.
    """
    if powers is None:
        estimate = shanks(horizons, values, errors)
    else:
        estimate = richardson(horizons, values, powers, errors)
    return replace(estimate, trace=tuple(zip(horizons, values, strict=True)))
