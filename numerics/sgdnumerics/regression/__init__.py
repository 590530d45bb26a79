"""The regression on mismeasured features: moments by quadrature, and exact recursions for SGD."""

from sgdnumerics.regression.cubature import expectation, features_at
from sgdnumerics.regression.population import (
    design_square,
    hessian,
    mean_field_root,
    noise_covariance,
    safe_offset,
)
from sgdnumerics.regression.recursions import (
    error_bar_is_trustworthy,
    exact_moments,
    fourth_moments,
    log10_variation,
)

__all__ = [
    "design_square",
    "error_bar_is_trustworthy",
    "exact_moments",
    "expectation",
    "features_at",
    "fourth_moments",
    "hessian",
    "log10_variation",
    "mean_field_root",
    "noise_covariance",
    "safe_offset",
]
