"""Asymptotic expansions in t^a log(t)^b and exponentials, with symbolic exponents."""

from sgdtheory.rates.limits import Case, converges, integrable, leading_term, limit

__all__ = ["Case", "converges", "integrable", "leading_term", "limit"]
