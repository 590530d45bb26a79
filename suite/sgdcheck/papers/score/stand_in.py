"""The regression's features, and the stand-in for the parts that the appendix does not give."""

from fractions import Fraction
from functools import cache
from typing import Any

import sympy as sp

from sgdcheck.papers.score.notation import H, S
from sgdnumerics import Component, RegressionModel, StepSize
from sgdtheory import Point, reals
from sgdtheory.gaussian import FeatureRegression

(z,) = reals("z")
FEATURES = (sp.sin(z), sp.cos(7 * z / 10), z**2)
TRUTH = (sp.Integer(1), sp.Rational(-1, 2), sp.Rational(1, 4))
LATENT_SD, MEASUREMENT_SD, RESPONSE_SD = sp.Rational(17, 20), sp.Rational(3, 10), sp.Rational(1, 2)
GAIN, OFFSET = sp.Rational(13, 5), 100


def model(**changes: Any) -> RegressionModel:
    """The stand-in, for the numerical side."""
    settings: dict[str, Any] = {
        "features": FEATURES,
        "theta": TRUTH,
        "measurement_sd": MEASUREMENT_SD,
        "response_sd": RESPONSE_SD,
        "latent": [Component(0, LATENT_SD)],
        "step": StepSize(GAIN, 1, OFFSET),
    }
    return RegressionModel(**settings | changes)


def normal_latent(
    s: Fraction, omega: Fraction, m: Fraction | int = 0, **changes: Any
) -> RegressionModel:
    return model(latent=[Component(m, s)], measurement_sd=omega, **changes)


@cache
def exact_moments() -> Point:
    """H and S* of the stand-in, for the symbolic side."""
    latent = [(1, 0, LATENT_SD**2)]
    exact = FeatureRegression(FEATURES, z, TRUTH, latent, MEASUREMENT_SD**2, RESPONSE_SD**2)
    return {H: exact.hessian, S: exact.noise_covariance}
