import math

import llvmlite.binding as llvm
import mpmath
import numpy as np
import pytest
import scipy.stats
import sympy

from sgdnumerics.simulation import TIME, Process, cpu, simulate
from sgdnumerics.simulation.elementary import VECTORISED
from sgdnumerics.simulation.generator import Stream, normal_pair, stream_states
from sgdnumerics.simulation.program import Recorder

x, y, noise = sympy.symbols("x y noise", real=True)

# The plainest x86 has neither wide vectors nor fused multiply-add.
ON_X86 = llvm.get_process_triple().startswith("x86_64")
PROCESSORS = [cpu.host_processor(), *([("x86-64", "")] if ON_X86 else [])]


def run(function, *columns, steps=1, processor=PROCESSORS[0]):
    """Replace each lane's values by the function of them, ``steps`` times over."""
    recorder = Recorder()
    results = function(*(recorder.row(k) for k in range(len(columns))))
    program = recorder.program(dict(enumerate(results)), len(columns))
    count = len(columns[0])
    padded = np.pad(np.array(columns), [(0, 0), (0, -count % cpu.LANES)], mode="edge")
    work = padded.view(float).reshape(len(columns), -1, cpu.LANES).transpose(1, 0, 2).copy()
    cpu.Kernel(program, processor)(work, np.empty(0), np.empty((steps, 0)))
    return work.transpose(1, 0, 2).reshape(len(columns), -1)[:, :count]


def test_each_stream_is_numpys_sfc64():
    def advance(*rows):
        stream = Stream([row.as_word() for row in rows[:4]])
        word = stream.word()
        return [each.as_real() for each in (*stream.state, word)]

    states = stream_states(seed=7, first=0, count=20)
    words = run(advance, *states.T, states.T[0], steps=1000)[4].view(np.uint64)
    for state, word in zip(states, words, strict=True):
        oracle = np.random.SFC64()
        oracle.state = oracle.state | {"state": {"state": state}}
        assert word == oracle.random_raw(1000)[-1]


def test_a_replicates_seed_does_not_depend_on_its_block():
    whole = stream_states(3, 0, 100)
    assert (stream_states(3, 37, 10) == whole[37:47]).all()
    assert len(np.unique([whole, stream_states(4, 0, 100)])) == 800


def arguments():
    rng = np.random.default_rng(0)
    quarter_turns = rng.integers(1, 63000, 300) * (math.pi / 2)
    sizes = [
        10.0 ** rng.uniform(-323, 308, 400),
        10.0 ** rng.uniform(-4, 6, 400),
        rng.uniform(0, 3, 600),
        rng.uniform(690, 750, 100),
        1 + rng.normal(size=100) * 1e-9,
        quarter_turns,
    ]
    return np.concatenate([*sizes, *map(np.negative, sizes)])


@pytest.mark.parametrize("processor", PROCESSORS, ids=lambda processor: processor[0])
@pytest.mark.parametrize("name", VECTORISED)
def test_elementary_functions_agree_with_mpmath_over_their_whole_range(name, processor):
    points = abs(arguments()) if name == "log" else arguments()
    (values,) = run(lambda row: [VECTORISED[name](row)], points, processor=processor)
    with mpmath.workdps(30):
        capped = np.clip(points, -800, 800) if name in ("exp", "sinh", "cosh", "tanh") else points
        truth = np.array([float(getattr(mpmath, name)(point)) for point in capped])
    finite = np.isfinite(truth)
    assert (values[~finite] == truth[~finite]).all()
    ulps = abs(values[finite] - truth[finite]) / np.spacing(abs(truth[finite]))
    assert ulps.max() <= (4 if name.startswith("tan") else 3)


@pytest.mark.parametrize("name", VECTORISED)
def test_elementary_functions_at_special_values(name):
    points = np.array([0.0, np.inf, -np.inf, np.nan, 5e-324, -1.0])
    (values,) = run(lambda row: [VECTORISED[name](row)], points)
    with np.errstate(all="ignore"):
        np.testing.assert_allclose(values, getattr(np, name)(points), rtol=1e-15)


def test_the_normals_radius_is_exact_into_the_furthest_tail():
    counts = np.array([1, 2, 3, 1000, *(2**k + 1 for k in range(11, 52)), 2**52], np.uint64)
    radial = (np.uint64(2**52) - counts) << np.uint64(12)
    angular = stream_states(0, 0, len(counts))[:, 0]
    pair = run(lambda a, b: normal_pair(a.as_word(), b.as_word()), radial, angular)
    np.testing.assert_allclose(np.hypot(*pair), np.sqrt(-2 * np.log(counts / 2**52)), rtol=1e-15)
    assert np.hypot(*pair)[0] > 8.4


def test_the_normals_tails_have_the_right_weight():
    cuts = [-5, -4, -3, -2, 2, 3, 4, 5]
    counters = sympy.symbols(f"n:{len(cuts)}")
    update = {
        counter: counter + sum(sympy.Heaviside((draw - cut) * cut) for draw in (x, y))
        for counter, cut in zip(counters, cuts, strict=True)
    }
    process = Process(update, {x: "gaussian", y: "gaussian"})
    counts = simulate(process, 10_001, 4096).final.last.sums
    expected = 2 * 10_000 * 4096 * scipy.stats.norm.sf(np.abs(cuts))
    assert (abs(counts - expected) < 4.5 * np.sqrt(expected)).all()


LAWS = {
    "gaussian": scipy.stats.norm(),
    "uniform": scipy.stats.uniform(-(3**0.5), 12**0.5),
    "laplace": scipy.stats.laplace(scale=0.5**0.5),
}


def draws(law):
    """Two draws from one step, and the first of them from the step before."""
    first, second, older = sympy.symbols("first second older")
    process = Process({first: x, second: y, older: first}, {x: law, y: law})
    return simulate(process, 3, 200_000, keep=True).final.last.samples


@pytest.mark.parametrize("law", LAWS)
def test_draws_are_independent_and_follow_their_law(law):
    samples = draws(law)
    for column in samples.T:
        assert scipy.stats.kstest(column, LAWS[law].cdf).pvalue > 1e-4
    neighbours = np.roll(samples[:, :1], 1)
    cells = np.histogramdd(LAWS[law].cdf(np.hstack([samples, neighbours])), 6, [(0, 1)] * 4)[0]
    assert scipy.stats.chisquare(cells.ravel()).pvalue > 1e-4


def test_rademacher_draws_are_fair_signs():
    patterns, counts = np.unique(draws("rademacher"), axis=0, return_counts=True)
    assert (abs(patterns) == 1).all()
    assert len(counts) == 8
    assert scipy.stats.chisquare(counts).pvalue > 1e-4


FORMULAS = [
    x**7 - 1 / x**2 + abs(x) ** sympy.Rational(-3, 2) + abs(x) ** 0.3 + 2**x + x**101,
    sympy.Max(x, 0.25, -x) - sympy.Min(x, 1) * sympy.sign(x) + sympy.floor(x) + sympy.ceiling(x),
    sympy.erf(x) + sympy.atan(x) + sympy.asinh(x) + sympy.Heaviside(x),
    sympy.Piecewise((x, (x > 0) & (x <= 1)), (2, (x < -1) | sympy.Eq(x, 2)), (sympy.tan(x), True)),
]


@pytest.mark.parametrize("formula", FORMULAS)
@pytest.mark.parametrize("value", [-1.75, -0.5, 0.125, 1.5])
def test_formulas_mean_the_same_in_the_state_and_in_time(formula, value):
    process = Process({x: formula, y: formula.subs(x, value * TIME)}, {}, start={x: value})
    means = simulate(process, 2, 2).final.last.mean
    np.testing.assert_allclose(means, float(formula.subs(x, value)), rtol=1e-14)


@pytest.mark.parametrize("name", ["cot", "sec", "csc", "coth", "sech", "csch", "acos", "erfc"])
def test_rarer_functions_of_the_state(name):
    formula = getattr(sympy, name)(x) + sympy.atan2(x, -2)
    (mean,) = simulate(Process({x: formula}, {}, start={x: 0.3}), 2, 2).final.last.mean
    assert mean == pytest.approx(float(formula.subs(x, 0.3)), rel=1e-14)
