import itertools
import math

import numpy as np
import pytest
import sympy

from sgdnumerics import TIME, Component, NotMeasurable, Process, RegressionModel, StepSize, links
from sgdnumerics.exact import exact_moments
from sgdnumerics.tails import kurtosis_bound, light_tailed, log10_variation, tails_at

x, v, a, b, z = sympy.symbols("x v a b z")


def test_a_linear_process_against_all_its_paths():
    update = {x: x + (a * x + v) / TIME + b, v: v / 2 - a * b * x}
    process = Process(update, dict.fromkeys((a, b), "rademacher"), {x: 1 + a / 2}, [x - v / 3, v])
    paths = []
    for first, *signs in itertools.product((-1, 1), repeat=7):
        states = [(1 + first / 2, 0)]
        for t, p, q in zip((1, 2, 3), signs[::2], signs[1::2], strict=True):
            y, w = states[-1]
            states.append((y + (p * y + w) / t + q, w / 2 - p * q * y))
        paths.append([(y - w / 3, w) for y, w in states])
    for iterate, y in {"last": np.array(paths)[:, -1], "average": np.mean(paths, 1)}.items():
        expected = math.log10(max(np.std(y**2, axis=0) / np.mean(y**2, axis=0)))
        assert log10_variation(process, iterate, (4,)) == pytest.approx([expected], rel=1e-12)
        fourth = np.einsum("ni,nj,nk,nl", y, y, y, y) / len(y)
        np.testing.assert_allclose(tails_at(process, iterate, (4,)), [fourth], rtol=1e-12)


@pytest.mark.parametrize("iterate", ["last", "average"])
def test_a_regression_against_the_same_update_as_a_process(iterate):
    noise = {"measurement_sd": 0, "response_sd": 0.5, "latent": [Component(0, 1)]}
    model = RegressionModel([z], [1], step=StepSize(2, 0.7, 3), **noise)
    update = x - 2 * (TIME + 3) ** -0.7 * a * (a * x - b / 2)
    process = Process({x: update}, dict.fromkeys((a, b), "gaussian"), {x: -1})
    found, expected = (log10_variation(each, iterate, (2, 9, 200)) for each in (model, process))
    assert found == pytest.approx(expected, rel=1e-9)
    found, expected = (tails_at(each, iterate, (2, 9, 200)) for each in (model, process))
    np.testing.assert_allclose(found, expected, rtol=1e-9)


def test_the_average_keeps_an_excursion_that_the_last_iterate_forgets():
    factor = sympy.Piecewise((a, TIME < 12), (0.5, True))
    process = Process({x: factor * x + b / 100}, dict.fromkeys((a, b), "laplace"), {x: 1})
    assert exact_moments(process, [13])[0].mse == pytest.approx((1 + 11e-4) / 4 + 1e-4, rel=1e-12)
    assert light_tailed(process, "last", (12, 100)) == [False, True]
    assert light_tailed(process, "average", (12, 100)) == [False, False]


def test_only_additive_noise_has_a_kurtosis_bound():
    assert kurtosis_bound(Process({x: x / TIME + a + 1}, {a: "laplace"})) == 6
    assert kurtosis_bound(Process({x: x / TIME + a + 1}, {a: "uniform"})) == 3
    for update in (a * x, x + a**2, sympy.sin(x) + a):
        assert kurtosis_bound(Process({x: update}, {a: "gaussian"})) is None


def test_a_limit_that_rare_paths_carry_is_declined_and_not_contradicted():
    # The second moment converges, as E(0.95a)² < 1, and the fourth does not.
    process = Process({x: 0.95 * a * x + b}, dict.fromkeys((a, b), "gaussian"))
    with pytest.raises(NotMeasurable, match="rare paths"):
        links.process_limit(process, seed=0, effort=0.1)
