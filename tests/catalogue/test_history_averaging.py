from fractions import Fraction

import numpy as np
import pytest

from sgdcheck.papers.history import attainability_measures as polynomial
from sgdcheck.papers.history import joint_array_measures, limit_law_measures, weight_notation
from sgdnumerics.exact import exact_moments
from sgdnumerics.extrapolation import extrapolate, growth_exponent, horizons_up_to, power_ladder
from sgdnumerics.history_weights import total_weights, weights
from sgdnumerics.models import History
from sgdnumerics.simulation import Process
from sgdtheory import balls
from sgdtheory.notation import unfold


@pytest.mark.parametrize("gain", ["a1_r0.75", "a0.5_r0.51", "a2_r0.75"])
def test_the_polynomial_gain_matches_the_reference_in_three_ways(reference, gain):
    variance, flatness = (reference[f"{name}_{gain}"] for name in ("polyv", "flat"))
    a, rho, steps = (Fraction(variance["params"][name]) for name in ("a", "rho", "t"))
    steps, history = int(steps), History("polynomial", a=a, rho=rho)
    expected = float(variance["value"]) / steps ** float(rho), float(flatness["value"])

    _, variances, flatnesses = polynomial.moments(a, rho, steps)
    assert (variances[-1], flatnesses[-1]) == pytest.approx(expected, rel=1e-12, abs=0)

    squares = (
        np.sum(weights(history, steps) ** 2),
        np.mean((total_weights(history, steps) - 1) ** 2),
    )
    assert squares == pytest.approx(expected, rel=1e-12, abs=0)

    formula = unfold(weight_notation.variance(steps))
    enclosure = balls.enclose(formula.subs({weight_notation.a: a, weight_notation.rho: rho}), {})
    assert float(enclosure) == pytest.approx(expected[0], rel=1e-12, abs=0)


def test_the_matrix_gain_has_the_weight_limits_that_its_grid_point_names():
    at = joint_array_measures.MATRIX_GAIN
    Q, forgetting, mixing = (np.array(at[name], float) for name in ("Q", "forgetting", "mixing"))
    rates = np.diag(forgetting)
    # Row i of the kernel is (1 − x^(c_i − 1))/(c_i − 1) times row i of the mixing.
    overlaps = (rates[:, None] + rates) / (np.outer(rates, rates) * (rates[:, None] + rates - 1))
    assert mixing / rates[:, None] == pytest.approx(np.array(at["K"], float))
    assert overlaps * (mixing @ Q @ mixing.T) == pytest.approx(np.array(at["Gamma"], float))


def test_the_history_at_the_edge_meets_the_other_hypotheses():
    alpha, horizons = Fraction(4, 5), horizons_up_to(2**17)
    process = limit_law_measures.edge_process(alpha)
    history = Process(
        dict(zip(process.state, process.update, strict=True)),
        dict(process.noise),
        dict(zip(process.state, process.start, strict=True)),
        [process.state[2]],
    )
    found, powers = exact_moments(history, horizons), power_ladder([1 - alpha, 1])
    decay = growth_exponent(horizons, [each.mse for each in found])
    cumulative = extrapolate(horizons, [each.steps * each.average.item() for each in found], powers)
    assert abs(decay.value + (2 * alpha - 1)) <= decay.error < 0.02
    assert abs(cumulative.value - 1) <= cumulative.error < 0.01
