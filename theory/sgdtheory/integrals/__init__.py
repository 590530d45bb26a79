"""Definite integrals with parameters, in closed form, case by case."""

from sgdtheory.integrals.cases import Case, integrate

__all__ = ["Case", "integrate"]
