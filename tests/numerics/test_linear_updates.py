import pytest
import sympy

from sgdnumerics.estimates import NotMeasurable
from sgdnumerics.exact import exact_moments
from sgdnumerics.simulation import (
    TIME,
    Process,
    simulate,
)
from sgdnumerics.statistics import second_moment_test

x, v, noise, other = sympy.symbols("x v noise other")


def test_exact_moments_with_multiplicative_noise():
    # E(1 − ηa²)² = 1 − 2η + 6η² for Laplace noise a, and the terms do not correlate.
    update = x - (noise**2 * x + noise * other) / 10
    process = Process({x: update}, {noise: "laplace", other: "uniform"}, start={x: 2})
    factor = 1 - 0.2 + 0.06
    (moments,) = exact_moments(process, [11])
    assert moments.mse == pytest.approx(4 * factor**10 + 0.01 * (1 - factor**10) / (1 - factor))
    assert moments.mean == pytest.approx(2 * 0.9**10)


def test_exact_moments_of_a_small_error_around_a_large_optimum():
    update = {x: x - (x - 10**6) / 2 + noise / 1000}
    (moments,) = exact_moments(Process(update, {noise: "uniform"}, {x: 10**6}, [x - 10**6]), [50])
    assert moments.mse == pytest.approx(4e-6 / 3, rel=1e-12)


def test_momentum_with_a_random_start_and_a_step_decay():
    rate = sympy.Piecewise((0.2, TIME < 10), (1 / TIME, True))
    velocity = 0.8 * v + x - 1 + noise
    update = {v: velocity, x: x - rate * velocity}
    process = Process(update, {noise: "uniform"}, {x: 3 * noise}, observed=[x - 1, v])
    (exact,), sample = exact_moments(process, [30]), simulate(process, 30, 2**16, keep=True).final
    assert second_moment_test(sample.last.samples, exact.last, 3).p_value > 1e-3
    assert second_moment_test(sample.average.samples, exact.average, 3).p_value > 1e-3


@pytest.mark.parametrize("update", [x * x, sympy.sin(x), x * v, x + sympy.cos(noise), 1 / x])
def test_a_nonlinear_update_has_no_exact_moments(update):
    with pytest.raises(NotMeasurable, match="affine"):
        exact_moments(Process({x: update, v: v}, {noise: "gaussian"}), [5])
