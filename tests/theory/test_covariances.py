import numpy as np
import pytest
import scipy.linalg
import sympy as sp

from sgdtheory import balls
from sgdtheory.covariances import (
    averaged_covariance,
    averaged_covariance_with_history,
    averaging_kernel,
    best_gain,
    last_iterate_covariance,
)
from sgdtheory.linear.explicit import SingularMatrix, solve_lyapunov
from sgdtheory.linear.instances import at_point
from sgdtheory.symbols import matrices, reals

CASES = [
    *("edge_scalar_last", "edge_scalar_avg", "edge_matrix_avg", "ch1_avg", "repeated_avg"),
    *("cond1e8_last", "cond1e8_avg", "singularS_last", "singularS_avg"),
    *("noncommuting_last", "noncommuting_avg", "noncommuting_sub1"),
]
H, S = [[2, 1], [1, 3]], [[1, 0], [0, 4]]


@pytest.mark.parametrize("name", CASES)
def test_reference_covariances_are_met_exactly(reference, name):
    covariance = averaged_covariance if name.endswith("avg") else last_iterate_covariance
    found = covariance(**reference[name]["params"], alpha="3/4" if name.endswith("sub1") else 1)
    assert found.tolist() == [list(map(sp.Rational, row)) for row in reference[name]["exact"]]


def test_the_kernel_keeps_its_digits_beside_the_logarithmic_case(reference):
    case = reference["kernel_near1"]
    (kernel,) = averaging_kernel(*(case["params"][name] for name in ("h", "c", "u")))
    assert float(balls.enclose(kernel)) == pytest.approx(float(case["value"]), rel=1e-15)
    assert averaging_kernel([[1, 0], [0, 2]], 1, "1/2") == sp.diag(sp.log(2), sp.S.Half)


@pytest.mark.parametrize("size", [1, 3, 8])
def test_scipy_agrees_on_well_conditioned_input(size):
    random = np.random.default_rng(size)
    drift = random.integers(-3, 4, (size, size)) + 4 * size * np.eye(size, dtype=int)
    source = random.integers(-9, 10, (size, size))
    exact = np.array(solve_lyapunov(sp.Matrix(drift), sp.Matrix(source)), dtype=float)
    assert exact == pytest.approx(scipy.linalg.solve_continuous_lyapunov(drift, source), abs=1e-13)


def ctlex_4_1(size, r, s):
    """A, B and X with AᵀX + XA = −BᵀB: Kressner, Mehrmann and Penzl's CTLEX collection (SLICOT)."""
    normals = (sp.ones(size, 1), sp.Matrix([(-1) ** k for k in range(size)]))
    first, second = (sp.eye(size) - 2 * each * each.T / size for each in normals)
    scaling = sp.diag(*(s**k for k in range(size)))
    change, back = second * scaling * first, first * scaling.inv() * second
    drift = -sp.diag(*(r**k for k in range(size)))
    solution = sp.Matrix(size, size, lambda i, j: (i + 1) * (j + 1) / (r**i + r**j))
    return change * drift * back, sp.Matrix([range(1, size + 1)]) * back, back.T * solution * back


def test_ctlex_example_is_solved_exactly_where_scipy_loses_most_digits():
    A, B, X = ctlex_4_1(20, sp.Rational("1.9"), sp.Rational("1.9"))
    assert solve_lyapunov(A.T, -B.T * B) == X
    drift, source, truth = (np.array(each, dtype=float) for each in (A.T, -B.T * B, X))
    rounded = scipy.linalg.solve_continuous_lyapunov(drift, source)
    assert np.linalg.norm(rounded - truth) > 1e-8 * np.linalg.norm(truth)


def test_symbolic_entries():
    a, b, c, h = reals("a b c h")
    assert sp.cancel(last_iterate_covariance(h, 1, c, 1)[0] - c**2 / (2 * c * h - 1)) == 0
    hessian, noise = sp.Matrix([[a, b], [b, h]]), sp.Matrix(S)
    found = last_iterate_covariance(hessian, noise, c, "0.6")
    assert (hessian * found + found * hessian - c * noise).applyfunc(sp.cancel).is_zero_matrix


@pytest.mark.parametrize("covariance", [last_iterate_covariance, averaged_covariance])
@pytest.mark.parametrize("alpha", ["0.7", 1])
def test_matrix_symbols_give_the_formula(covariance, alpha):
    names = matrices("H S")
    point = dict(zip(names, map(sp.Matrix, (H, S)), strict=True))
    assert at_point(covariance(*names, 2, alpha), point) == covariance(H, S, 2, alpha)


def test_the_cross_terms_of_a_history_keep_their_order():
    K, Gamma, C0 = [[1, 1], [0, 1]], [[2, 2], [2, 4]], [[0, 1], [0, 0]]
    found = averaged_covariance_with_history(sp.eye(2), S, K, Gamma, C0)
    assert found == sp.Matrix([[5, 3], [3, 8]])
    assert averaged_covariance_with_history(2, 1, 1, 2, "-1/2")[0] == sp.Rational(1, 2)


def test_the_best_gain(reference):
    assert best_gain(3, 7) == sp.Rational(1, 3)
    found = best_gain(reference["H_085"]["value"], reference["Sstar_0.09"]["value"])
    assert float(found) == pytest.approx(float(reference["reg_copt"]["value"]), rel=1e-14)


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: last_iterate_covariance(1, 1, "0.4", 1), "no finite limit"),
        (lambda: averaged_covariance([[3, 1], [1, 3]], S, "1/4", 1), "no finite limit"),
        (lambda: last_iterate_covariance([[1, 2], [2, 1]], S, 1, "0.7"), "H must be symmetric"),
        (lambda: last_iterate_covariance([[2, 1], [0, 2]], S, 1, "0.7"), "H must be symmetric"),
        (lambda: last_iterate_covariance(H, [[0, 1], [1, 0]], 1, 1), "S must be symmetric"),
        (lambda: last_iterate_covariance(H, 1, 1, 1), "size of H"),
        (lambda: last_iterate_covariance([[1, 2]], 1, 1, 1), "square"),
        (lambda: last_iterate_covariance(1, 1, 1, "1/2"), "alpha"),
        (lambda: last_iterate_covariance(1, 1, 0, "0.7"), "c must be positive"),
        (lambda: last_iterate_covariance(float("nan"), 1, 1, 1), "not an exact number"),
        (lambda: averaging_kernel(1, 1, 0), "u must lie"),
        (lambda: best_gain([[1, 0], [0, 5]], [[0, 0], [0, 1]]), "no gain"),
        (lambda: best_gain(1, 0), "no gain"),
    ],
)
def test_a_broken_hypothesis_is_named(call, message):
    with pytest.raises(ValueError, match=message):
        call()


def test_eigenvalues_that_cancel_leave_no_unique_solution():
    with pytest.raises(SingularMatrix):
        solve_lyapunov(sp.diag(1, -1), sp.eye(2))
