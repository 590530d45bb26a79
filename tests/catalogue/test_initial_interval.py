import pytest
import sympy as sp
from sympy import Rational

from sgdcheck.papers.history import convergence_measures, convergence_notation
from sgdtheory import burn_in, growth_factor, initial_bound, log10, reals


def test_the_first_small_step(reference):
    entry = reference["n_burn"]
    exact = {name: Rational(value) for name, value in entry["params"].items()}
    assert burn_in(**exact) == int(entry["value"])
    # Floating point makes this ceiling one too large.
    assert burn_in(1, 1, 1, Rational(9, 10)) == 4**10


def test_the_explicit_bound_beside_the_truth(reference):
    size = log10(initial_bound(growth_factor(1, 1), D=1, sigma2=1, B=1, a1=1, n=256))
    assert float(size) == pytest.approx(float(reference["log10_Cinit"]["value"]), rel=1e-13)
    truth = convergence_measures.mean_square(256, convergence_notation.UNIT)
    assert truth.value == pytest.approx(float(reference["true_a_n"]["value"]), rel=1e-12)


def test_a_bound_with_millions_of_digits():
    size = log10(initial_bound(12, D=1, sigma2=1, B=1, a1=1, n=2_560_000))
    assert round(float(size)) == 2_762_703


def test_on_symbols_the_bound_solves_the_crude_recursion():
    A, D, noise, B, start = reals("A D noise B start")
    value = start
    for _ in range(3):
        value = A * value + 3 * D**2 * (noise + B)
    assert sp.cancel(initial_bound(A, D, noise, B, start, 4) - value) == 0


@pytest.mark.parametrize(
    "call",
    [
        lambda: burn_in(0, 1, 1, Rational(3, 4)),
        lambda: burn_in(1, 1, 1, 1),
        lambda: burn_in(1, 1, 1, 1 - Rational(1, 10**6)),
        lambda: initial_bound(1, 1, 1, 1, 1, 5),
        lambda: initial_bound(12, 1, -1, 1, 1, 5),
        lambda: initial_bound(12, 1, 1, 1, 1, Rational(5, 2)),
    ],
)
def test_arguments_out_of_range_are_refused(call):
    with pytest.raises(ValueError):
        call()
