import json
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import scipy.linalg
import sympy

import sgdcheck
from sgdcheck.cli import main
from sgdcheck.models import sampling
from sgdnumerics import links
from sgdnumerics.models import (
    Component,
    HistoricalModel,
    History,
    RegressionModel,
    StepSize,
    exact_matrix,
)
from sgdtheory import covariances, histories

EXAMPLES = Path(__file__).parents[2] / "examples" / "models"
W1, REGRESSION = EXAMPLES / "recursive-average.toml", EXAMPLES / "regression.toml"
x, z, noise, t = sympy.symbols("x z noise t")


def scalar(alpha, gain="running", scale=1, offset=0, **constants):
    step = StepSize(scale, alpha, offset)
    return HistoricalModel(1, 1, 1, step=step, history=History(gain, **constants))


def regression(**changes):
    return replace(sgdcheck.read_model(REGRESSION), **changes)


def command(capsys, *words):
    status = main([*map(str, words), "--json"])
    return status, json.loads(capsys.readouterr().out)


def test_the_regressions_known_values(capsys):
    status, result = command(capsys, "predict", REGRESSION, "--steps", 1000)
    assert status == 0
    assert result["exact"]["mse"] == pytest.approx(0.01128185812, rel=1e-9)
    assert np.trace(result["exact"]["last"]) == pytest.approx(11.28185812, rel=1e-9)
    assert result["best_gain"]["value"] == pytest.approx(2.0996, abs=5e-5)
    assert all(each["holds"] for each in result["hypotheses"])
    assert result["warnings"] == []


@pytest.mark.parametrize(
    "model",
    [
        W1,
        REGRESSION,
        EXAMPLES / "correlated-noise.toml",
        regression(step=StepSize(3, 0.6, 3000)),
        scalar(0.7, c=0.75, gain="recursive"),
        scalar(1, "none", scale=2, offset=3),
    ],
)
def test_limits_agree_with_the_extrapolated_exact_moments(model):
    model = sgdcheck.read_model(model) if isinstance(model, Path) else model
    limit = sgdcheck.predict(model, 10).limit
    for iterate in ("last", "average"):
        measured = links.extrapolated_limit(model, iterate)
        assert np.max(measured.error) < 0.02 * np.max(measured.value)
        assert (abs(getattr(limit, iterate) - measured.value) <= measured.error).all()


@pytest.mark.parametrize(
    ("model", "missing"),
    [
        (scalar(1), {"last": "alpha < 1", "average": "alpha < 1"}),
        (scalar(0.5), {"average": "1/2 < alpha"}),
        (scalar(0), {"last": "0 < alpha", "average": "1/2 < alpha"}),
        (scalar(1.2, "none"), {"last": "alpha ≤ 1", "average": "alpha ≤ 1"}),
        (scalar(1, "none", scale=0.5), {"last": "eigenvalue", "average": "eigenvalue"}),
        (scalar(0.7, "recursive", c=0.5), {"average": "c > 1/2"}),
        (scalar(0.7, "recursive", c=0.35), {"last": "fades", "average": "c > 1/2"}),
        (scalar(0.7, "polynomial", a=1, rho=0.7), {"last": "fades"}),
        (scalar(0.8, "polynomial", a=1, rho=0.6), {"last": "fades", "average": "2·alpha − 1"}),
        (scalar(0.6, "polynomial", a=2, rho=0.75), {"average": "2^rho"}),
        (scalar(0.6, "polynomial", a=1, rho=1.5), {"last": "fades", "average": "rho < 1"}),
        (replace(scalar(0.7), H=-1), {"last": "definite", "average": "definite"}),
        (replace(scalar(0.7), H=0), {"last": "definite", "average": "definite"}),
    ],
)
def test_a_limit_that_no_theorem_covers_is_none_with_its_reason(model, missing):
    limit = sgdcheck.predict(model, 50).limit
    for iterate in ("last", "average"):
        assert (getattr(limit, iterate) is None) == (iterate in missing)
        assert missing.get(iterate, "") in (limit.reason[iterate] or "")


@pytest.mark.parametrize(
    "changes",
    [
        {"step": StepSize(1.3, 1, 100)},
        {"step": StepSize(1, 0.5, 100)},
        {"features": [z, 2 * z, z**2]},
        {"corrected": False},
        {
            "features": [z],
            "theta": 1,
            "start": 0,
            "latent": [Component(0, 1)],
            "step": StepSize(0.5, 1, 9),
        },
    ],
)
def test_a_regression_without_a_limit_still_has_exact_moments(changes):
    prediction = sgdcheck.predict(regression(**changes), 20)
    assert prediction.limit.last is None
    assert prediction.limit.average is None
    assert prediction.exact.mse > 0


def test_an_ill_conditioned_hessian_is_solved_exactly():
    hilbert = sympy.Matrix(11, 11, lambda i, j: sympy.Rational(1, i + j + 1))
    model = HistoricalModel(hilbert.tolist(), np.eye(11), step=StepSize(1, 0.7))
    prediction = sgdcheck.predict(model, 5)
    inverse = scipy.linalg.invhilbert(11, exact=True).astype(float)
    np.testing.assert_allclose(prediction.limit.last, inverse / 2, rtol=1e-14)
    assert prediction.steps_needed["last"]["1%"].steps is None


def test_a_large_model_is_solved_in_floats():
    hessian = 0.5 ** abs(np.subtract.outer(range(20), range(20)))
    limit = sgdcheck.predict(HistoricalModel(hessian, hessian, step=StepSize(4, 1, 9)), 5).limit
    shifted = np.linalg.inv(8 * hessian - np.eye(20))
    np.testing.assert_allclose(limit.last, 16 * hessian @ shifted, atol=1e-12)
    np.testing.assert_allclose(limit.average, 8 * shifted, atol=1e-12)


@pytest.mark.parametrize(("alpha", "leading"), [(0.6, 1.8e5), (0.75, 1.2e8), (0.9, 3.8e19)])
def test_the_horizon_for_one_percent(alpha, leading):
    # The first correction alone gives ``leading``, to two digits, and the second adds a little.
    needed = sgdcheck.predict(scalar(alpha), 10).steps_needed["average"]["1%"]
    assert 0.97 < needed.steps / leading < 1.15
    assert (needed.how == "extrapolated") == (leading > 2**20)


def test_limits_and_the_best_gain_are_those_of_the_theory():
    H, S = exact_matrix([[2, 0.5], [0.5, 1]]), exact_matrix([[1, 0.3], [0.3, 2]])
    prediction = sgdcheck.predict(HistoricalModel(H, S, step=StepSize(3, 1, 9)), 5)
    for found, exact in [
        (prediction.limit.last, covariances.last_iterate_covariance(H, S, 3, 1)),
        (prediction.limit.average, covariances.averaged_covariance(H, S, 3, 1)),
        (prediction.best_gain.value, covariances.best_gain(H, S)),
    ]:
        np.testing.assert_allclose(found, np.array(exact, dtype=float), rtol=1e-12)


@pytest.mark.parametrize("c", ["0.51", "1", "2.5"])
def test_the_historys_share_of_the_limit_is_the_derived_one(c):
    limit = sgdcheck.predict(scalar(0.7, "recursive", c=c), 5).limit.average
    assert limit == pytest.approx(
        1 + float(histories.kernel_integral(sympy.Rational(c), 2)), rel=1e-12
    )


def test_the_gap_at_the_stated_horizon_is_the_tolerance():
    needed = sgdcheck.predict(W1, 10).steps_needed["last"]["10%"]
    assert needed.how == "extrapolated"
    assert sgdcheck.predict(W1, int(needed.steps)).gap["last"] == pytest.approx(0.1, rel=1e-3)


@pytest.mark.parametrize(
    "model", [scalar(0.7, scale=20), scalar(0.6, scale=300), "regression"], ids=str
)
def test_a_blow_up_is_announced_with_an_offset_that_avoids_it(model):
    model = regression(step=StepSize(2.6, 1)) if model == "regression" else model
    warned = sgdcheck.predict(model, 1000)
    assert warned.blow_up.peak_mse > 1e9
    assert f"step.offset = {warned.blow_up.offset}" in warned.warnings[0]
    safe = StepSize(model.step.scale, model.step.alpha, warned.blow_up.offset)
    cured = sgdcheck.predict(replace(model, step=safe), 1000)
    assert cured.warnings == []
    assert cured.exact.mse < 1000


def test_an_amplifying_gain_is_announced():
    (warning,) = sgdcheck.predict(scalar(0.7, "recursive", c=40), 10).warnings
    assert "gain is 20" in warning


def test_the_plot_replaces_only_its_own_file(tmp_path, capsys):
    words = ["predict", str(W1), "--steps", "100", "--plot"]
    for _ in range(2):
        assert main([*words, str(tmp_path / "plot.svg")]) == 0
    assert "Gap to the limit" in (tmp_path / "plot.svg").read_text()
    assert "within 1%: from about T = " in capsys.readouterr().out
    (tmp_path / "mine.svg").write_text("mine")
    assert main([*words, str(tmp_path / "mine.svg")]) == 2
    assert (tmp_path / "mine.svg").read_text() == "mine"


@pytest.mark.parametrize("path", sorted(EXAMPLES.glob("*.toml")), ids=lambda path: path.stem)
@pytest.mark.parametrize("steps", [1, 2, 300])
def test_the_simulation_meets_the_exact_moments(capsys, path, steps):
    status, result = command(capsys, "simulate", path, "--steps", steps, "--replicates", 20_000)
    assert status == 0
    assert result["steps_per_s"] > 0
    for key in ("mse", "last", "average"):
        gap = abs(np.subtract(result[key]["value"], result["exact"][key]))
        assert (gap <= 4.5 * np.array(result[key]["se"]) + 1e-12).all()


def test_a_disagreement_is_status_one(capsys, monkeypatch):
    other = sampling.process_of(replace(sgdcheck.read_model(W1), history=History("running")))
    monkeypatch.setattr(sampling, "process_of", lambda model: other)
    assert main(["simulate", str(W1), "--steps", "50", "--replicates", "50000"]) == 1
    assert "DISAGREES" in capsys.readouterr().out


def test_heavy_tails_get_a_warning_and_no_error_bar(tmp_path, capsys):
    (tmp_path / "m.toml").write_text(REGRESSION.read_text().replace("offset = 100", "offset = 10"))
    words = ["simulate", str(tmp_path / "m.toml"), "--steps", "1000", "--replicates", "2000"]
    assert main(words) == 0
    assert "±" not in capsys.readouterr().out
    result = command(capsys, *words)[1]
    assert (result["mse"]["trusted"], result["agrees"]) == (False, None)
    assert "10^25.7" in result["warnings"][0]


def test_overflow_is_reported_and_gives_no_number(tmp_path, capsys):
    (tmp_path / "m.toml").write_text(W1.read_text().replace("scale = 0.5", "scale = 1e6"))
    words = [tmp_path / "m.toml", "--steps", 500]
    status, result = command(capsys, "simulate", *words, "--replicates", 50)
    assert (status, result["mse"]["value"], result["exact"]["mse"]) == (3, None, None)
    assert "50 of the first 50 paths overflowed" in result["overflow"]
    status, result = command(capsys, "predict", *words, "--plot", tmp_path / "plot.png")
    assert (status, result["exact"]["last"]) == (0, None)
    assert "overflow" in result["exact"]["reason"]
    assert "overflows" in result["warnings"][0]


def test_an_absent_gpu_is_a_clear_error(monkeypatch):
    monkeypatch.setenv("NUMBA_DISABLE_CUDA", "1")
    monkeypatch.delenv("NUMBA_ENABLE_CUDASIM", raising=False)
    words = ["simulate", W1, "--steps", "5", "--replicates", "5", "--device", "cuda"]
    done = subprocess.run(
        [sys.executable, "-m", "sgdcheck", *words], capture_output=True, text=True
    )
    assert done.returncode == 2
    assert done.stderr.count("\n") == 1
    assert "no usable GPU" in done.stderr


@pytest.mark.skipif(sys.platform != "linux", reason="reads the peak memory from /proc")
@pytest.mark.parametrize(("steps", "replicates"), [(3, 10**7), (10**7, 2)])
def test_memory_grows_with_neither_steps_nor_replicates(steps, replicates):
    code = f"""
import re, sgdcheck
for size in [(10, 10**5), ({steps}, {replicates})]:
    sgdcheck.simulate({str(W1)!r}, *size, threads=2)
    print(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1])
"""
    output = subprocess.run([sys.executable, "-c", code], capture_output=True, check=True).stdout
    small, large = (int(kibibytes) / 1024 for kibibytes in output.split())
    assert large < min(500, small + 40)


def test_an_update_of_ones_own():
    mean = sgdcheck.Process({x: x - (x - noise) / t}, {noise: "rademacher"})
    assert sgdcheck.predict(mean, 101).exact.mse == pytest.approx(1 / 100, rel=1e-12)
    result = sgdcheck.simulate(mean, 101, 10_000)
    assert abs(result.mse.value - result.exact.mse) < 4 * result.mse.se
    assert (result.mse.trusted, result.agrees, result.warnings) == (True, True, ())
    curved = sgdcheck.Process({x: x - (sympy.tanh(x) - noise) / t}, {noise: "uniform"})
    result = sgdcheck.simulate(curved, 101, 100)
    assert result.mse.value > 0
    assert "affine" in result.exact.reason


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((W1, 0, 10), "steps"),
        ((W1, 2.5, 10), "steps"),
        ((W1, 5, 1), "replicates"),
        ((W1, 5, 10, -1), "seed"),
        (({}, 5, 10), "expected a model"),
        ((replace(scalar(0.7), S=-1), 5, 10), "S is not positive"),
        (
            (
                RegressionModel(
                    [1 / z],
                    1,
                    measurement_sd=1,
                    response_sd=1,
                    latent=[Component(0, 1)],
                    step=StepSize(1, 1),
                ),
                5,
                10,
            ),
            "pole",
        ),
    ],
)
def test_python_callers_get_the_same_checks(arguments, message):
    with pytest.raises(sgdcheck.BadInput, match=message):
        sgdcheck.simulate(*arguments)


def test_a_complex_update_is_bad_input_to_predict():
    with pytest.raises(sgdcheck.BadInput, match="not real"):
        sgdcheck.predict(sgdcheck.Process({x: sympy.I * x}, {}), 5)


def test_each_iterate_is_trusted_on_its_own_tails():
    result = sgdcheck.simulate(regression(step=StepSize(1, 0.6, 100)), 20_000, 500)
    assert (result.mse.trusted, result.average.trusted, result.agrees) == (True, False, True)
    assert result.tested == ("last",)
    (warning,) = result.warnings
    assert warning.startswith("The average's standard errors cannot be trusted")
