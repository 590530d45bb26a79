"""Moments of one observation of the regression."""

import math
from dataclasses import replace
from fractions import Fraction

import numpy as np
import scipy.linalg

from sgdnumerics.estimates import Estimate, NotMeasurable
from sgdnumerics.models import RegressionModel, exact
from sgdnumerics.regression.cubature import Nodes, expectation


def mean_field(model: RegressionModel, assumed_variance: Fraction | None = None) -> Estimate:
    """[E A | E(Aθ* − b)], with V of the assumed variance or else the model's own."""
    return expectation(
        model, lambda nodes: np.tensordot(nodes.weights, nodes.scores, 1), assumed_variance
    )


def hessian(model: RegressionModel) -> Estimate:
    """H = E ψ(Z)ψ(Z)ᵀ, from the latent law alone."""
    clean = replace(model, measurement_sd=Fraction(0))
    return expectation(clean, lambda nodes: np.tensordot(nodes.weights, _design(nodes), 1))


def noise_covariance(model: RegressionModel) -> Estimate:
    """E[(Aθ* − b)(Aθ* − b)ᵀ], which is S* for the corrected score."""

    def moment(nodes: Nodes) -> np.ndarray:
        at_truth = nodes.scores[:, :, -1]
        return at_truth.T * nodes.weights @ at_truth

    return expectation(model, moment)


def design_square(model: RegressionModel) -> Estimate:
    """E[AA]."""
    return expectation(
        model, lambda nodes: np.tensordot(nodes.weights, _design(nodes) @ _design(nodes), 1)
    )


def mean_field_root(model: RegressionModel, assumed_variance: Fraction | int) -> Estimate:
    """Where the mean score vanishes when V has the assumed variance: 0 for no correction."""
    field = mean_field(model, exact(assumed_variance))
    try:
        inverse = np.linalg.inv(field.value[:, :-1])
    except np.linalg.LinAlgError:
        raise NotMeasurable("the mean score has no single root") from None
    shift = inverse @ field.value[:, -1]
    error = 2 * np.abs(inverse) @ field.error @ np.append(np.abs(shift), 1)
    root = np.array(model.theta, dtype=float) - shift
    return Estimate(root, error + np.spacing(np.abs(root)), field.method)


def safe_offset(model: RegressionModel) -> int:
    """The least whole offset at which E(I − ηA)² ⪯ I for every step, so that none expands."""
    try:
        stretches = scipy.linalg.eigvalsh(
            design_square(model).value, mean_field(model).value[:, :-1]
        )
    except np.linalg.LinAlgError:
        raise NotMeasurable("the features are linearly dependent") from None
    try:
        first = float(model.step.scale * max(stretches) / 2) ** float(1 / model.step.alpha)
    except (OverflowError, ZeroDivisionError):
        raise NotMeasurable("no offset makes the steps small enough") from None
    return max(0, math.ceil(first - 1))


def _design(nodes: Nodes) -> np.ndarray:
    return nodes.scores[:, :, :-1]
