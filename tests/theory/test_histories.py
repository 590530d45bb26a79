import pytest
import sympy as sp

import sgdtheory as theory

c, x = theory.reals("c x")
(T,) = theory.integers("T")
GAINS = ["0.51", "1", "1.000000001", "2", "7.5"]


@pytest.mark.parametrize("gain", GAINS)
def test_the_integrals_of_the_kernel(gain, reference):
    assert theory.kernel_integral(gain) == 1
    assert theory.kernel_integral(gain, 2) == sp.Rational(reference[f"intk2_c{gain}"]["value"])


def test_the_objectives_of_a_symbolic_gain():
    assert theory.gain_objectives(c) == (c**2 / (2 * c - 1), 2 * c / (2 * c - 1))
    assert theory.single_step_constant("0.51") == sp.Rational("13.005")


def test_the_kernel_has_a_form_of_its_own_at_one():
    assert theory.history_kernel(1, x) == -sp.log(x)
    assert theory.history_kernel(c, x).subs(c, 1) == -sp.log(x)
    assert sp.expand(theory.history_kernel(3, x)) == sp.Rational(3, 2) * (1 - x**2)
    assert [theory.history_kernel(gain, 1) for gain in GAINS] == [0] * len(GAINS)
    near = theory.history_kernel("1.000000001", "0.5").evalf(30)
    assert 0 < abs(near - sp.log(2)) < 1e-9


def test_the_arguments_may_be_each_others_letters():
    assert theory.history_kernel(x, c).subs({x: 2, c: sp.Rational(1, 4)}) == sp.Rational(3, 2)


def test_the_sums_of_the_running_weights():
    assert theory.running_weight_sums(T) == (T, 2 * T - sp.harmonic(T))
    totals = [sum(sp.Rational(1, t) for t in range(s, 8)) for s in range(1, 8)]
    assert theory.running_weight_sums(7) == (sum(totals), sum(k**2 for k in totals))


@pytest.mark.parametrize(
    ("function", "arguments", "message"),
    [
        ("single_step_constant", ["0.5"], "c must exceed 1/2"),
        ("gain_objectives", [-1], "c must exceed 1/2"),
        ("kernel_integral", [2, 3], "power must be 1 or 2"),
        ("kernel_integral", ["fast"], "not an exact number"),
        ("history_kernel", [2, 0], "x must be positive"),
        ("history_kernel", [2, "1.5"], "x must lie in"),
        ("running_weight_sums", [0], "T must be positive"),
        ("running_weight_sums", ["2.5"], "T must be an integer"),
    ],
)
def test_arguments_out_of_range_are_refused(function, arguments, message):
    with pytest.raises(ValueError, match=message):
        getattr(theory, function)(*arguments)
