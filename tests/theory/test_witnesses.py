import pytest
import sympy as sp

from sgdtheory.hypotheses import PositiveDefinite, Setting
from sgdtheory.notation import Inner, Norm
from sgdtheory.parsing import parse_claim
from sgdtheory.proofs import Goal
from sgdtheory.statements import AtMost, Equal
from sgdtheory.symbols import matrices, reals, vectors
from sgdtheory.witnesses import admissible_points, find_witness

x, y, z = reals("x y z")
A, B = matrices("A B")
u, v = vectors("u v")


def witness(claim, *assumptions, effort=30):
    found = find_witness(parse_claim(claim, assumptions).goal, effort=effort)
    return found and {str(name): value for name, value in found.witness.items()}


def test_the_first_failing_integer_is_reported():
    claim = "Sum(1/k,(k,1,n)) <= 2*sqrt(Sum(1/k,(k,1,n)))"
    assert witness(claim, "n integer", "n >= 1") == {"n": 31}


@pytest.mark.parametrize(
    ("claim", "assumptions", "point"),
    [
        ("(x**2-2)**2 > 0", ["x > 0"], sp.sqrt(2)),
        ("1/(7*x-22)**2 > 0", [], sp.Rational(22, 7)),
        ("log(x) < x/E", ["x > 0"], sp.E),
        ("sin(x) < 1", ["0 < x < 3"], sp.pi / 2),
        ("exp(x) > 1 + x", [], 0),
        ("x**3 < 1/1000", ["0 < x <= 1/10"], sp.Rational(1, 10)),
    ],
)
def test_a_lone_failing_point_is_found(claim, assumptions, point):
    assert witness(claim, *assumptions) == {"x": point}


def test_a_narrow_dip_is_found_by_descent():
    assert 0.69 < witness("exp(x) - 2*x >= 0.613706")["x"] < 0.70


def test_a_failure_far_out_is_found():
    assert witness("log(x) <= 50", "x > 0")["x"] > 5e21


@pytest.mark.parametrize("claim", ["exp(x) >= 1 + x", "sin(x)**2 + cos(x)**2 == 1", "x**2 >= 0"])
def test_a_true_claim_has_no_witness(claim):
    assert witness(claim, effort=3) is None


def test_hints_come_first_and_are_completed():
    goal = Goal(AtMost(y / (1 + 10**20 * (3 * x - 1237) ** 2), y / 2), (y > 0,))
    assert find_witness(goal, [{x: sp.Rational(1237, 3)}]).witness == {
        x: sp.Rational(1237, 3),
        y: 1,
    }


def test_words_and_lemmas_can_rule_a_point_out():
    assert find_witness(Goal(AtMost(x, z))) is not None
    assert find_witness(Goal(AtMost(x, z), (Setting("z bounds x"),))) is None
    assert find_witness(Goal(AtMost(x, z), (), (Goal(AtMost(x, y)), Goal(AtMost(y, z))))) is None


def test_matrices_and_vectors_are_tried():
    point = find_witness(Goal(Equal(A * B, B * A), (PositiveDefinite(A),))).witness
    assert point[A].is_positive_definite
    assert point[A] * point[B] != point[B] * point[A]
    assert find_witness(Goal(AtMost(Inner(u, v), Norm(u) * Norm(v)))) is None
    assert find_witness(Goal(AtMost(Inner(u, v), Norm(u) * Norm(v) / 2))) is not None


@pytest.mark.parametrize(
    "given", [(x > 1000, x < 1001, y > x), (sp.Eq(x + y, 1), x > 0, y > 0), (x * y > 3, y < 0)]
)
def test_admissible_points_are_distinct_and_admissible(given):
    points = admissible_points(Goal(AtMost(x, y), given), 4)
    assert len({tuple(point.items()) for point in points}) == 4
    assert all(each.subs(point) for point in points for each in given)


def test_empty_hypotheses_have_no_points():
    assert admissible_points(Goal(AtMost(x, 1), (x > 1, x < 0)), 3) == []
