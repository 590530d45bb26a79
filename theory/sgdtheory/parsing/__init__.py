"""Typed formulas and claims. They are parsed against a whitelist, and never run."""

from sgdtheory.parsing.claims import TypedClaim, parse_claim, parse_formula

__all__ = ["TypedClaim", "parse_claim", "parse_formula"]
