"""The weights, which are held as eigenvalues, against products of the matrices themselves."""

from fractions import Fraction

import numpy as np
import pytest

from sgdnumerics.exact import exact_moments
from sgdnumerics.models import HistoricalModel, StepSize, exact_matrix
from sgdnumerics.weights import Weights

H = exact_matrix([["1.8", "0.6"], ["0.6", "1.45"]])
S = [[1, -0.25], [-0.25, 4]]
HORIZON = 30


@pytest.mark.parametrize("alpha", ["0.6", 1])
def test_the_weights_carry_the_noise_to_the_exact_second_moments(alpha):
    step = StepSize("0.5", alpha, "0.5")
    weights = Weights(H, step, 1, HORIZON)
    model = HistoricalModel(H, [[Fraction(x) for x in row] for row in S], step=step)
    (exact,) = exact_moments(model, [HORIZON])
    last, summed = (weights.covariance(x, np.array(S)) for x in (weights.last, weights.summed))
    np.testing.assert_allclose(last, HORIZON ** float(step.alpha) * exact.last, rtol=1e-12)
    np.testing.assert_allclose(summed, HORIZON**2 * exact.average, rtol=1e-12)


def test_the_kernel_keeps_its_digits_where_its_closed_form_cancels(reference):
    case = reference["kernel_near1"]
    c, h, u = (Fraction(case["params"][name]) for name in "chu")
    weights = Weights(exact_matrix([[h]]), StepSize(c, 1), int(64 * u), 64)
    assert weights.kernel[0, 0] == pytest.approx(float(case["value"]), rel=1e-13)
