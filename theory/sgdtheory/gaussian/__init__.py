"""Exact Gaussian moments of polynomial × exponential formulas, and the screen for poles."""

from sgdtheory.gaussian.means import evaluate_means, gaussian_mean
from sgdtheory.gaussian.moments import GaussianLaw
from sgdtheory.gaussian.regression import FeatureRegression
from sgdtheory.gaussian.screening import Screening, screen

__all__ = [
    "FeatureRegression",
    "GaussianLaw",
    "Screening",
    "evaluate_means",
    "gaussian_mean",
    "screen",
]
