"""Exact Gaussian moments of polynomial × exponential formulas, and the screen for poles."""

from sgdtheory.gaussian.means import evaluate_means, gaussian_mean
from sgdtheory.gaussian.moments import GaussianLaw
from sgdtheory.gaussian.regression import FeatureRegression
from sgdtheory.gaussian.scores import PartialMean, RealPart, Score, SlopeAtMost
from sgdtheory.gaussian.screening import Screening, screen

__all__ = [
    "FeatureRegression",
    "GaussianLaw",
    "PartialMean",
    "RealPart",
    "Score",
    "Screening",
    "SlopeAtMost",
    "evaluate_means",
    "gaussian_mean",
    "screen",
]
