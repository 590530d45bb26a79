import math
import tracemalloc

import numpy as np
import pytest

from sgdcheck import (
    BadInput,
    Diverged,
    History,
    StepSize,
    UnreliableFit,
    corrected_regression,
    corrected_sgd,
    historical_sgd,
)
from sgdcheck.estimators import descent
from sgdnumerics.exact import exact_moments
from sgdnumerics.models import HistoricalModel

doubtful = pytest.mark.filterwarnings("ignore::sgdcheck.UnreliableFit")

FEATURES = ["sin(z)", "cos(0.7*z)", "z**2"]
TRUTH = np.array([1, -0.5, 0.25])
STEP, SLOW = StepSize("2.6", 1, 100), StepSize("0.5", "0.6")
H = np.array([[2.0, 1], [1, 3]])
MIXING = np.array([[1, 0, 0, 0], [-0.3, 1.5, 0, 0], [0.5, 0.1, 0.3, 0], [-0.4, 0.2, 0.1, 0.6]])
JOINT = MIXING @ MIXING.T
KNOWN = {"H": H, "S": JOINT[:2, :2], "Q": JOINT[2:, 2:], "C0": JOINT[:2, 2:]}
HISTORIES = [History("running"), History("recursive", c="0.8"), History("polynomial", rho="0.75")]


def features(z):
    return np.column_stack([np.sin(z), np.cos(0.7 * z), z**2])


def observations(count, seed=0):
    z, error, noise = np.random.default_rng(seed).standard_normal((3, count))
    return 0.85 * z + 0.3 * error, features(0.85 * z) @ TRUTH + 0.5 * noise


def regression(data, basis=FEATURES, **options):
    return corrected_regression(
        basis, data, **{"omega": 0.09, "step": STEP, "start": TRUTH} | options
    )


def gradient(theta, row):
    return H @ theta + row[:2], row[2:]


def historical(count=3000, function=gradient, **options):
    rows = np.random.default_rng(1).standard_normal((count, 4)) @ MIXING.T
    usual = {"history": HISTORIES[0], "step": SLOW, "start": [0, 0]}
    return historical_sgd(function, rows, **usual | options)


def test_the_correction_removes_the_bias(reference):
    data = observations(200_000)
    fit, naive = regression(data, start=None), regression(data, omega=0)
    biased = np.array(reference["naive_0.09"]["value"], dtype=float)
    assert (abs(fit.last.estimate - TRUTH) < 4 * fit.last.standard_error).all()
    assert (abs(naive.last.estimate - biased) < 4 * naive.last.standard_error).all()
    assert (abs(naive.last.estimate - TRUTH) > 8 * naive.last.standard_error).all()
    for name, key in (("H", "H_085"), ("S", "Sstar_0.09")):
        exact = np.array(reference[key]["value"], dtype=float)
        assert getattr(fit, name) == pytest.approx(exact, abs=0.1 * exact.max())


def test_supplied_matrices_give_the_limit_laws(reference):
    H, S, last, average = (
        np.array(reference[key]["value"], dtype=float)
        for key in ("H_085", "Sstar_0.09", "reg_last", "reg_avg")
    )
    fit = regression(observations(20_000), H=H, S=S)
    assert fit.steps == 20_001
    assert fit.last.covariance * (fit.steps + 100) == pytest.approx(last, rel=1e-11)
    assert fit.average.covariance * fit.steps == pytest.approx(average, rel=1e-11)
    widths = np.ptp(fit.last.interval(0.9), axis=1)
    assert widths == pytest.approx(2 * 1.6448536269514722 * np.diag(fit.last.covariance) ** 0.5)


def test_formulas_and_functions_take_the_same_path():
    def score(theta, z, y):
        row = features(z)[0]
        return row * (row @ theta - y)

    residual = "(theta1*sin(z) + theta2*cos(0.7*z) + theta3*z**2 - y)"
    data, options = observations(400), {"omega": 0.09, "step": STEP, "start": TRUTH}
    fit = regression(data)
    for other in (
        regression(data, features),
        corrected_sgd(score, data, **options),
        corrected_sgd([f"{each}*{residual}" for each in FEATURES], data, **options),
    ):
        assert other.average.estimate == pytest.approx(fit.average.estimate, rel=1e-11)
        assert other.average.covariance == pytest.approx(fit.average.covariance, rel=1e-6)
    assert regression(data, seed=1).last.estimate != pytest.approx(fit.last.estimate, rel=1e-6)


def test_batches_change_nothing_even_in_one_reused_buffer():
    x, y = observations(40_000)

    def stream():
        buffer = np.empty((2, len(x)))
        for part in np.split(np.arange(len(x)), [1, 1, 8, 30_000]):
            buffer[:, : len(part)] = x[part], y[part]
            yield tuple(buffer[:, : len(part)])

    whole, parts = regression((x, y)), regression(stream())
    assert parts.average.estimate == pytest.approx(whole.average.estimate, rel=1e-12)
    assert parts.average.covariance == pytest.approx(whole.average.covariance, rel=1e-6)


def test_memory_does_not_grow_with_the_stream(monkeypatch):
    monkeypatch.setattr(descent, "WINDOW", 2000)

    def peak(batches):
        tracemalloc.start()
        regression(observations(1000, seed) for seed in range(batches))
        _, most = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        return most

    regression(observations(1000))
    assert peak(200) < peak(40) + 16 * 160_000 / 4


def test_correlated_errors_beside_a_column_without_error():
    random, omega = np.random.default_rng(2), np.array([[0.2, 0.1, 0], [0.1, 0.3, 0], [0, 0, 0]])
    z = random.standard_normal((50_000, 3))
    y = z[:, 0] * z[:, 1] - z[:, 0] + 0.5 * abs(z[:, 2])
    x = z + random.multivariate_normal(np.zeros(3), omega, len(z)) * [1, 1, 0]
    fit = regression((x, y), ["z1*z2", "z1", "Abs(z3)"], omega=omega, start=None)
    assert (abs(fit.last.estimate - [1, -1, 0.5]) < 4 * fit.last.standard_error).all()


@doubtful
@pytest.mark.parametrize("history", HISTORIES, ids=lambda each: each.gain)
def test_the_update_has_the_moments_that_the_suite_checks(history):
    """The run is linear in its noises, so the responses to single impulses give its moments."""
    steps = 6
    impulses = np.eye(4 * steps).reshape(-1, steps, 4) @ MIXING.T
    fits = [
        historical_sgd(gradient, rows, history=history, step=SLOW, start=[0, 0])
        for rows in impulses
    ]
    (exact,) = exact_moments(HistoricalModel(**KNOWN, step=SLOW, history=history), [steps])
    for iterate in ("last", "average"):
        responses = np.array([getattr(each, iterate).estimate for each in fits])
        assert responses.T @ responses == pytest.approx(getattr(exact, iterate), rel=1e-12)


@pytest.mark.parametrize(("history", "factor"), list(zip(HISTORIES, [2, 8 / 3, 1], strict=True)))
def test_each_history_has_its_own_covariance(history, factor):
    _, S, Q, C0 = KNOWN.values()
    expected = np.linalg.inv(H) @ (S + factor * Q + C0 + C0.T) @ np.linalg.inv(H)
    supplied, estimated = historical(history=history, **KNOWN), historical(history=history)
    assert supplied.average.covariance * supplied.steps == pytest.approx(expected, rel=1e-12)
    for name, matrix in KNOWN.items():
        assert getattr(estimated, name) == pytest.approx(matrix, abs=0.15)


def test_a_gradient_may_draw_its_own_noise():
    def run(**known):
        random = np.random.default_rng(3)
        options = {"history": History("none"), "step": SLOW, "start": [0]} | known
        return historical_sgd(lambda theta, _: theta + random.normal(), range(2000), **options)

    with pytest.warns(UnreliableFit, match="H must be supplied"):
        run()
    assert run(H=1).average.standard_error == pytest.approx([2000**-0.5], rel=0.1)


def test_a_gradient_may_change_its_argument():
    def in_place(theta, row):
        theta[:] = H @ theta + row[:2]
        return theta, row[2:]

    assert (historical(500, in_place).last.estimate == historical(500).last.estimate).all()


def test_a_jump_beside_the_estimate_is_not_taken_for_curvature():
    """The last row leaves θ alone, and puts a jump within the step of the differences."""

    def quantile(*data):
        options = {"history": History("none"), "step": SLOW, "start": [5]}
        with pytest.warns(UnreliableFit, match="kinked"):
            return historical_sgd(lambda theta, x, level: (theta > x) - level, data, **options)

    x, levels = 5 + np.random.default_rng(4).standard_normal(500), np.full(500, 0.5)
    last = quantile(x, levels).last.estimate
    assert quantile(np.r_[x, last + 1e-8], np.r_[levels, 0]).average.covariance is None


def test_a_far_start_is_warned_of_at_the_users_line():
    fit = regression(observations(5000), start=None)
    with pytest.warns(UnreliableFit, match="too short") as caught:
        fit.average.interval()
    assert caught[0].filename == __file__
    assert regression(observations(5000)).average.shortfall == pytest.approx(1, abs=0.1)


@pytest.mark.parametrize(
    ("run", "reason"),
    [
        (lambda: regression(observations(500), step=StepSize(1, 1, 100)), "least eigenvalue"),
        (lambda: regression(observations(500), ["z", "2*z", "1"]), "redundant"),
        (lambda: regression(observations(20)), "too few"),
        (lambda: historical(start=[50, 50], step=StepSize("0.001", "0.6")), "not settled"),
        (lambda: historical(function=lambda x, row: (x + row[:2], row[2:] + 1)), "centred"),
        (lambda: historical(function=lambda x, row: (np.tril(H) @ x, row[2:])), "not a gradient"),
        (lambda: historical(history=History("recursive", c="0.25")), "c > 1/2"),
        (lambda: historical(C0=-20), "conflict"),
    ],
)
@doubtful
def test_an_interval_is_withheld_with_the_reason(run, reason):
    with pytest.raises(BadInput, match=reason):
        run().average.interval()


def logistic(theta, z, y):
    return z * (1 / (1 + np.exp(-theta * z)) - y)


@pytest.mark.parametrize(
    ("score", "message"),
    [
        ("z*(1/(1 + exp(-theta*z)) - y)", "has a pole at"),
        (logistic, "has a pole"),
        ("theta - exp(-z**2)", "faster than any exponential"),
        (lambda theta, z, y: theta - abs(z), "not analytic"),
        (lambda theta, z, y: theta - math.sin(z), "complex z"),
        (lambda theta, z, y: [z, z], "must return 1 numbers"),
        ("theta - w", "the variables are"),
        (["theta", "z"], "2 formulas"),
    ],
)
def test_an_unusable_score_is_refused(score, message):
    x, _ = observations(500)
    with pytest.raises(BadInput, match=message):
        corrected_sgd(score, (x, x > 0), omega=0.09, step=SLOW, start=[0])


X, Y = observations(50)
HOLE = np.where(np.arange(50) == 7, np.nan, X)


@pytest.mark.parametrize(
    ("data", "options", "message"),
    [
        ((HOLE, Y), {}, "x holds NaN or infinity in row 7"),
        ([(X, Y), (X, HOLE)], {}, "y holds NaN or infinity in row 57"),
        ((np.ma.masked_invalid(HOLE), Y), {}, "row 7"),
        ((X, Y[:-1]), {}, "50 rows and y has 49"),
        ((X + 1j, Y), {}, "real numbers"),
        (X, {}, "batches"),
        (iter([]), {}, "no observation"),
        ([(X, Y), (np.c_[X, X], Y)], {}, "rows of shape"),
        ((X, Y), {"omega": -1}, "semidefinite"),
        ((X, Y), {"omega": np.eye(2)}, "1×1"),
        ((X, Y), {"start": [0]}, "3 numbers"),
        ((X, Y), {"seed": None}, "seed"),
        ((X, Y), {"basis": lambda z: z.real, "start": None}, "not analytic"),
        ((X, Y), {"step": 0.1}, "StepSize"),
        ((X, Y), {"step": StepSize(1, 1, -1)}, "offset"),
        ((X, Y), {"H": np.tril(np.ones((3, 3)))}, "H must be symmetric"),
        ((X, Y), {"basis": ["1/z", "z", "1"]}, "pole"),
        ((X * 1e4, Y), {"basis": ["exp(z)", "z", "1"]}, "a feature is NaN or infinite"),
    ],
)
def test_bad_input_is_named(data, options, message):
    with pytest.raises(BadInput, match=message):
        regression(data, **options)


@pytest.mark.parametrize(
    "run",
    [
        lambda: regression(observations(2000), step=StepSize(20, "0.6")),
        lambda: historical(function=lambda x, row: (row[:2] - x / 4, row[2:])),
    ],
    ids=["overflow", "slowly"],
)
def test_a_diverging_run_gives_no_estimate(run):
    with pytest.raises(Diverged, match="diverged"):
        run()
