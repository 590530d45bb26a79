"""The value of one sum, product, integral, limit or derivative, in cases that cover a region."""

from sgdtheory.reduction.values import values_of

__all__ = ["values_of"]
