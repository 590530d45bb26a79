"""The two algorithms on a user's own data, with the intervals that the limit laws give."""

from sgdcheck.estimators.corrected import corrected_regression, corrected_sgd
from sgdcheck.estimators.fits import Diverged, Estimated, Fit, UnreliableFit
from sgdcheck.estimators.historical import historical_sgd
from sgdnumerics.models import History, StepSize

__all__ = [
    "Diverged",
    "Estimated",
    "Fit",
    "History",
    "StepSize",
    "UnreliableFit",
    "corrected_regression",
    "corrected_sgd",
    "historical_sgd",
]
