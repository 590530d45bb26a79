"""Typed formulas and claims. They are parsed against a whitelist, and never run."""

from sgdtheory.parsing.claims import TypedClaim, parse_claim, parse_formula
from sgdtheory.parsing.obligations import Binder, Obligation

__all__ = ["Binder", "Obligation", "TypedClaim", "parse_claim", "parse_formula"]
