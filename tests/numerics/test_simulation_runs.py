import multiprocessing
import os
import signal
import subprocess
import sys
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace

import numpy as np
import pytest
import sympy

from sgdnumerics import links
from sgdnumerics.exact import exact_moments
from sgdnumerics.models import Component, HistoricalModel, History, RegressionModel, StepSize
from sgdnumerics.simulation import (
    TIME,
    Overflow,
    Process,
    cpu,
    generator,
    process_of,
    simulate,
    tracing,
)
from sgdnumerics.simulation.generator import Stream

x, v, z, noise = sympy.symbols("x v z noise")

HISTORICAL = HistoricalModel(
    [[2, 0.5], [0.5, 1]],
    [[1, 0.3], [0.3, 2]],
    [[1.5, -0.4], [-0.4, 1]],
    C0=[[0.4, 0.7], [-0.5, 0.1]],
    start=[1, -1],
    step=StepSize(0.5, 0.7),
    history=History("recursive", c=1.5),
)
REGRESSION = RegressionModel(
    [sympy.sin(z), sympy.cos(7 * z / 10), z**2],
    [1, -0.5, 0.25],
    measurement_sd=0.3,
    response_sd=0.5,
    latent=[Component(0, 0.85)],
    step=StepSize(2.6, 1, 100),
)
REGRESSION_START = replace(REGRESSION, step=StepSize(0.05, 1))
MODELS = {
    "gaussian": HISTORICAL,
    "laplace": replace(HISTORICAL, noise="laplace", history=History("polynomial", a=1.2, rho=0.8)),
    "uniform": replace(HISTORICAL, noise="uniform", history=History("running")),
    "rademacher": replace(HISTORICAL, noise="rademacher", history=History("none")),
    "singular": replace(HISTORICAL, S=[[1, 2], [2, 4]], Q=[[1, 2], [2, 4]], C0=[[1, 2], [2, 4]]),
    "regression": REGRESSION,
    "regression from its first step": REGRESSION_START,
    "uncorrected": replace(REGRESSION, corrected=False),
    "mixture": replace(
        REGRESSION,
        features=[sympy.S.One, z**3 / 20, 2 ** (z / 3) * sympy.cosh(z / 4) + sympy.sinh(z / 5)],
        latent=[Component(-1, 0.5, 0.3), Component(1, 0.4, 0.5), Component(0, 1, 0.2)],
        noise="laplace",
        step=StepSize(0.5, 0.7, 50),
    ),
}


def smallest_p_value(model, process):
    snapshots = simulate(process, links.HORIZONS, links.PATHS, seed=1, keep=True).snapshots
    exact = exact_moments(model, links.HORIZONS)
    tests = [links.compare(model, iterate, snapshots, exact) for iterate in ("last", "average")]
    return min(test.p_value for test in tests[0] + tests[1])


@pytest.mark.parametrize("model", MODELS.values(), ids=MODELS)
def test_simulation_agrees_with_the_exact_moments(model):
    assert smallest_p_value(model, process_of(model)) > 1e-3


def planted(model, replacements):
    """The model's process, with symbols of its update replaced by name."""
    process = process_of(model)
    named = {str(symbol): symbol for symbol in (TIME, *dict(process.noise))}
    faulty = [formula.xreplace(replacements(named)) for formula in process.update]
    update, start = (dict(zip(process.state, x, strict=True)) for x in (faulty, process.start))
    return Process(update, dict(process.noise), start, process.observed)


FAULTS = {
    "a late step index": (HISTORICAL, lambda named: {TIME: TIME + 1}),
    "a late step index in the regression": (REGRESSION_START, lambda named: {TIME: TIME + 1}),
    "reused noise": (HISTORICAL, lambda named: {named["w2"]: named["w0"]}),
    "V left out": (REGRESSION, lambda named: {named["w2"]: sympy.S.Zero}),
    "V drawn as U": (REGRESSION, lambda named: {named["w2"]: named["w1"]}),
}


@pytest.mark.parametrize(("model", "fault"), FAULTS.values(), ids=FAULTS)
def test_the_exact_moments_catch_a_planted_fault(model, fault):
    assert smallest_p_value(model, planted(model, fault)) < 1e-9


@pytest.fixture
def retraced():
    """A fault in the engine must not meet, or leave, a program that was traced earlier."""
    tracing.trace.cache_clear()
    yield
    tracing.trace.cache_clear()


def stream_that_stands_still(monkeypatch):
    word = Stream.word

    def repeat(self):
        before = self.state
        result = word(self)
        self.state = before
        return result

    monkeypatch.setattr(Stream, "word", repeat)


def both_normals_of_a_pair_alike(monkeypatch):
    pair = generator.normal_pair
    monkeypatch.setattr(generator, "normal_pair", lambda *words: pair(*words)[:1] * 2)


def schedule_read_a_step_late(monkeypatch):
    table = tracing.Stage.table
    monkeypatch.setattr(tracing.Stage, "table", lambda self, a, b: table(self, a + 1, b + 1))


@pytest.mark.parametrize(
    "plant", [stream_that_stands_still, both_normals_of_a_pair_alike, schedule_read_a_step_late]
)
def test_the_exact_moments_catch_a_fault_in_the_engine(plant, monkeypatch, retraced):
    plant(monkeypatch)
    assert smallest_p_value(HISTORICAL, process_of(HISTORICAL)) < 1e-9


def test_the_exact_moments_catch_a_transposed_cross_covariance():
    transposed = replace(HISTORICAL, C0=np.transpose(HISTORICAL.C0))
    assert smallest_p_value(HISTORICAL, process_of(transposed)) < 1e-9


def sums(simulation):
    moments = simulation.final.last, simulation.final.average
    return np.array([[each.products, each.squared_products] for each in moments]).tolist()


def test_results_depend_on_the_seed_alone():
    process = process_of(REGRESSION)
    alone = sums(simulate(process, 300, 30_001, seed=5))
    assert alone == sums(simulate(process, 300, 30_001, seed=5, threads=3))
    assert alone == sums(simulate(process, [7, 300], 30_001, seed=5, keep=True))
    assert alone != sums(simulate(process, 300, 30_001, seed=6))
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        assert alone == sums(simulate(process, 300, 30_001, seed=5, executor=pool))


@pytest.mark.parametrize(("replicates", "rows"), [(1024, 132), (10_000, 12), (10**6, 12)])
def test_a_long_job_splits_evenly_between_threads(replicates, rows):
    size = cpu.block_size(replicates, 1000, rows)
    sizes = [min(size, replicates - at) for at in range(0, replicates, size)]
    assert sum(sizes[::2]) < 0.51 * replicates


def test_a_path_is_the_same_among_few_or_many():
    few, many = (simulate(process_of(HISTORICAL), 5000, n, keep=True) for n in (3, 2000))
    assert (few.final.average.samples == many.final.average.samples[:3]).all()


def test_standard_errors_are_those_of_the_samples():
    moments = simulate(process_of(HISTORICAL), 20, 5000, keep=True).final.last
    samples = moments.samples
    products = samples[:, :, None] * samples[:, None]
    for values, error in [
        (products, moments.second_se),
        ((samples**2).sum(axis=1), moments.mse_se),
    ]:
        np.testing.assert_allclose(error, values.std(axis=0, ddof=1) / 5000**0.5, rtol=1e-10)


def test_a_dask_cluster_gives_the_same_results_though_a_worker_is_killed():
    distributed = pytest.importorskip("distributed")
    process, killed = process_of(HISTORICAL), []
    local = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "silence_logs": 50}
    with (
        distributed.LocalCluster(n_workers=2, threads_per_worker=1, **local) as cluster,
        distributed.Client(cluster) as client,
    ):
        address, pid = client.run(os.getpid).popitem()

        def kill_once(done):
            if not killed:
                killed.append(len(client.processing()[address]))
                os.kill(pid, signal.SIGKILL)

        client.run(simulate, process, 2, 2)  # So that both workers have imported and are busy.
        executor = client.get_executor(pure=False)
        spread = simulate(process, 4000, 2**16, executor=executor, progress=kill_once)
    assert killed[0] > 0
    assert sums(spread) == sums(simulate(process, 4000, 2**16))


def run_python(code, **environment):
    command = [sys.executable, "-c", code]
    done = subprocess.run(command, env=os.environ | environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_cuda_follows_the_same_paths_on_numbas_simulator():
    code = """
import numpy, sympy
from sgdcheck.models.reading import read_model
from sgdnumerics.simulation import Process, process_of, simulate
x, a, b, t = sympy.symbols("x a b t")
step = sympy.Max(sympy.erf(x), a) / t + sympy.sin(1e6 * b) + sympy.floor(a) - sympy.sqrt(abs(x))
processes = [process_of(read_model(f"{FOLDER}/{name}.toml")) for name in NAMES]
for process in [*processes, Process({x: step}, {a: "gaussian", b: "rademacher"})]:
    cpu, cuda = (simulate(process, [3, 9], 37, keep=True, device=d).final for d in ("cpu", "cuda"))
    print(abs(cpu.last.samples - cuda.last.samples).max())
    print(abs(cpu.average.second - cuda.average.second).max())
"""
    folder = os.path.join(os.path.dirname(__file__), "..", "..", "examples", "models")
    names = f"FOLDER, NAMES = {folder!r}, ['correlated-noise', 'regression', 'mixture']"
    gaps = np.array(run_python(names + code, NUMBA_ENABLE_CUDASIM="1").split(), dtype=float)
    assert len(gaps) == 8
    assert gaps.max() < 1e-12


def test_overflow_is_reported_even_where_it_is_not_observed():
    hidden = Process({x: x * x + noise, v: sympy.Min(x, 1)}, {noise: "gaussian"}, observed=[v])
    with pytest.raises(Overflow, match="of the first 100 paths overflowed"):
        simulate(hidden, 40, 100)
    with pytest.raises(Overflow, match="fourth moments"):
        simulate(Process({x: 1e100 * noise}, {noise: "gaussian"}), 2, 100)


def test_an_error_in_the_progress_report_stops_a_long_run():
    def interrupt(done):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        simulate(process_of(HISTORICAL), 10**12, 10**6, threads=2, progress=interrupt)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (({x: x + z}, {}), "update cannot use z"),
        (({x: x}, {noise: "cauchy"}), "law of noise"),
        (({x: x}, {x: "gaussian"}), "both a state and a noise"),
        (({x: x}, {}, {v: 1}), "start names v"),
        (({x: x}, {}, {x: x}), "start cannot use x"),
        (({x: noise}, {noise: "uniform"}, None, [noise]), "observed cannot use noise"),
        (({}, {}), "one or more"),
        (({"x": x}, {}), "SymPy symbol"),
        (({x: "__import__('os')"}, {}), "formulas"),
        (({x: sympy.gamma(x)}, {}), "gamma cannot be simulated"),
        (({x: sympy.I * x}, {}), "not a finite real"),
        (({x: sympy.nan}, {}), "not a finite real"),
    ],
)
def test_a_faulty_process_is_refused(arguments, message):
    with pytest.raises(ValueError, match=message):
        simulate(Process(*arguments), 2, 2)


@pytest.mark.parametrize("name", ["gaussian", "laplace", "singular"])
def test_the_linear_engine_agrees_with_the_historical_one(name):
    model, horizons = MODELS[name], [1, 2, 3000]
    both = exact_moments(process_of(model), horizons), exact_moments(model, horizons)
    for general, special in zip(*both, strict=True):
        for field in ("mean", "last", "average"):
            expected = getattr(special, field)
            np.testing.assert_allclose(getattr(general, field), expected, rtol=1e-10, atol=1e-14)


def test_a_gradient_replaces_the_quadratic():
    model = HistoricalModel(1, 0, step=StepSize(0.5, 1), start=[2])
    process = process_of(model, gradient=lambda error: [sympy.sinh(error[0])])
    second = 2 - np.sinh(2) / 2
    assert simulate(process, 3, 2).final.last.mean == pytest.approx(second - np.sinh(second) / 4)
