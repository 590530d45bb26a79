import pytest
import sympy as sp

from sgdtheory.latex import to_latex
from sgdtheory.mutants import mutants
from sgdtheory.notation import Norm, define, substitute, unfold
from sgdtheory.statements import AtMost, BigO, Equal
from sgdtheory.symbols import integers, matrices, reals, sequences, vectors

c, x, mu, eta = reals("c x mu eta")
s, t, T = integers("s t T")
e, g = vectors("e g")
H, C = matrices("H C")


def test_a_bound_variable_captures_nothing():
    kernel = define("k", (T, s), sp.Sum(T / t, (t, s, T)))
    assert unfold(kernel(t, 1)).subs(t, 2).doit() == 3


def test_a_derivative_is_taken_before_its_variable_gets_a_value():
    slope = sp.Derivative(c * x**2, x)
    assert substitute(slope, {x: sp.Integer(3), c: sp.Integer(5)}).doit() == 30
    assert substitute(slope, {c: x}).doit() == 2 * x**2
    assert substitute(substitute(slope, {c: x}), {x: sp.Integer(3)}).doit() == 18


@pytest.mark.parametrize(
    ("formula", "latex"),
    [
        ((1 - mu * eta) * Norm(e) ** 2, r"\left(1 - \mu \eta\right) \lVert e \rVert^{2}"),
        (Norm(e - eta * g), r"\lVert e - \eta g \rVert"),
        (2 * c / (2 * c - 1), r"\frac{2 c}{2 c - 1}"),
        (-(c + 1) * x, r"- x \left(c + 1\right)"),
        (AtMost(H * C.T, (c + 1) * H), r"H C^{\top} \preceq \left(c + 1\right) H"),
        (sequences("a")[0](t + 1) ** 2, "a_{t + 1}^{2}"),
    ],
)
def test_formulas_print_as_a_paper_writes_them(formula, latex):
    assert to_latex(formula) == latex


def test_mutants_are_distinct_single_edits():
    edits = [claimed for _, claimed in mutants(Equal(x, 2 * c / (2 * c - 1)))]
    assert len(set(edits)) == len(edits) and 2 * c / (2 * c - 1) not in edits
    assert 3 * c / (2 * c - 1) in edits
    assert H * C in [claimed for _, claimed in mutants(Equal(H, H * C.T))]


def test_a_rate_is_mutated_in_its_order_and_not_in_its_constant():
    for _, claimed in mutants(BigO(x, 2 * sp.log(t) / t, t)):
        assert (claimed * t / sp.log(t)).has(t)
