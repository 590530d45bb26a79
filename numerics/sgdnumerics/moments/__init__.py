"""Exact means and second moments of linear recursions with additive noise, and their limits."""

from sgdnumerics.moments.arithmetics import Arithmetic
from sgdnumerics.moments.historical import (
    HistoricalMoments,
    Variant,
    historical_moments,
    stream_historical_moments,
)
from sgdnumerics.moments.limits import average_limit, last_iterate_limit, model_limit
from sgdnumerics.moments.recursion import CONSTANT, LinearRecursion, Moments, PowerLaw, propagate

__all__ = [
    "CONSTANT",
    "Arithmetic",
    "HistoricalMoments",
    "LinearRecursion",
    "Moments",
    "PowerLaw",
    "Variant",
    "average_limit",
    "historical_moments",
    "last_iterate_limit",
    "model_limit",
    "propagate",
    "stream_historical_moments",
]
