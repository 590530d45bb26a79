import pytest
import sympy as sp

from sgdtheory.hypotheses import PositiveSemidefinite, Setting, Symmetric
from sgdtheory.linear.instances import at_point, matrix_hypothesis_holds
from sgdtheory.linear.notation import IDENTITY, Fixed, MatrixMean, random_matrices, vector_sequences
from sgdtheory.notation import Inner, Mean, Norm
from sgdtheory.proofs import Disproof, Goal, Proof, attempt
from sgdtheory.provers.vectors import by_gram
from sgdtheory.region import holds_at
from sgdtheory.statements import AtLeast, AtMost, Below, Equal
from sgdtheory.symbols import integers, matrices, reals, vectors

mu, L, D, eta, sigma, rho, B, f = reals("mu L D eta sigma rho B f")
e, g, b, xi, z = vectors("e g b xi z")
(H,), (A,), (t,), (x,) = matrices("H"), random_matrices("A"), integers("t"), vector_sequences("x")


def square(vector):
    return Norm(vector) ** 2


def mean_square(vector):
    return Mean(square(vector))


small_step = (mu > 0, mu <= L, eta > 0, eta <= 1 / L)
convex = (square(g) <= L * Inner(e, g), Inner(e, g) >= mu * square(e), *small_step)
centred = (Fixed(e, g, b), *(sp.Eq(Mean(Inner(xi, each)), 0) for each in (e, g, b)))
noisy = (*centred, mean_square(xi) <= sigma**2 + rho * square(g), rho >= 0)
update = e - eta * (g + b + xi)

TRUE = {
    "parallelogram": (Equal(square(e + g) + square(e - g), 2 * square(e) + 2 * square(g)), ()),
    "Cauchy-Schwarz": (AtMost(abs(Inner(e, g)), Norm(e) * Norm(g)), ()),
    "triangle": (AtMost(Norm(e + g), Norm(e) + Norm(g)), ()),
    "five squares": (
        AtMost(square(e + g + b + xi + z), 5 * sum(map(square, (e, g, b, xi, z)))),
        (),
    ),
    "contraction": (AtMost(square(e - eta * g), (1 - mu * eta) * square(e)), convex),
    "Young": (
        AtMost(
            2 * eta * abs(Inner(e - eta * g, b)),
            mu * eta * square(e) / 2 + 2 * eta * square(b) / mu,
        ),
        convex,
    ),
    "conditional recursion": (
        AtMost(
            mean_square(update),
            (1 - mu * eta / 2) * square(e) + 3 * eta / mu * square(b) + sigma**2 * eta**2,
        ),
        (*convex, *centred, mean_square(xi) <= sigma**2),
    ),
    "crude step": (
        AtMost(
            mean_square(update), 3 * (1 + D * L) ** 2 * mean_square(e) + 3 * D**2 * (sigma**2 + B)
        ),
        (
            *(Norm(g) <= L * Norm(e), mean_square(xi) <= sigma**2, mean_square(b) <= B),
            *(L > 0, eta > 0, eta <= D),
        ),
    ),
    "convex step": (
        AtMost(mean_square(e - eta * (g + xi)), square(e) - 2 * eta * f + sigma**2 * eta**2),
        (*noisy, Inner(g, e) >= f + square(g) / (2 * L), L > 0, eta > 0, eta <= 1 / (L + rho * L)),
    ),
    "strongly convex step": (
        AtMost(
            mean_square(e - eta * (g + xi)),
            (1 - 2 * mu * eta + (1 + rho) * L**2 * eta**2) * square(e) + sigma**2 * eta**2,
        ),
        (*noisy, Inner(e, g) >= mu * square(e), Norm(g) <= L * Norm(e), mu > 0, L > 0, eta > 0),
    ),
    "operator norm": (
        AtMost(Norm(g - H * e), (L + Norm(H)) * Norm(e)),
        (Norm(g) <= L * Norm(e), L > 0),
    ),
    "random matrix": (
        AtMost(
            mean_square((A - H) * e + z), 2 * mean_square(z) + 2 * mean_square(A - H) * square(e)
        ),
        (Fixed(e),),
    ),
    "least eigenvalue": (
        AtLeast(Norm(H * e), mu * Norm(e)),
        (PositiveSemidefinite(H - mu * IDENTITY), mu > 0),
    ),
    "symmetry": (Equal(Inner(H * e, g), Inner(e, H * g)), (Symmetric(H),)),
    "equation": (
        AtMost(square(x(t + 1)), 2 * square(x(t)) + 2 * square(g)),
        (sp.Eq(x(t + 1), x(t) - g),),
    ),
    "unbiased": (
        AtMost(mean_square(e - eta * z), square(e) - 2 * eta * Inner(e, g) + eta**2 * B),
        (Fixed(e, g), sp.Eq(MatrixMean(z), g), mean_square(z) <= B),
    ),
    "Jensen": (AtMost(Mean(Norm(e)) ** 2, mean_square(e)), ()),
}


def fails_at(statement, given, witness):
    hypotheses = all(matrix_hypothesis_holds(each, witness) for each in given)
    explicit = statement.map(lambda side: at_point(side, witness))
    return hypotheses and holds_at(explicit.as_condition(), {}) is False


@pytest.mark.parametrize("name", TRUE)
def test_true_statements_are_proved(name):
    assert isinstance(attempt(by_gram, Goal(*TRUE[name])), Proof)


@pytest.mark.parametrize("name", TRUE)
def test_a_wrong_factor_is_refuted_at_explicit_vectors(name):
    statement, given = TRUE[name]
    factor = 20 if isinstance(statement, AtLeast) else sp.Rational(1, 20)
    wrong = statement.claiming(factor * statement.claimed)
    outcome = attempt(by_gram, Goal(wrong, given))
    assert isinstance(outcome, Disproof)
    assert fails_at(wrong, given, outcome.witness)


@pytest.mark.parametrize(
    ("statement", "size"),
    [
        (Equal(Inner(e, g) ** 2, square(e) * square(g)), 2),
        (Below(Inner(e, g), Norm(e) * Norm(g)), 1),
        (AtLeast(1 / square(e), 0), 1),
    ],
)
def test_truth_on_the_line_or_off_an_edge_is_not_enough(statement, size):
    outcome = attempt(by_gram, Goal(statement))
    assert not isinstance(outcome, Proof)
    assert outcome.witness[e].rows == size


@pytest.mark.parametrize(
    ("statement", "given"),
    [
        (Equal(mean_square(e), square(e)), ()),
        (Equal(Mean(Norm(e)) ** 2, mean_square(e)), ()),
        (AtMost(square(e), 1), (mean_square(e) <= 1,)),
        (Equal(mean_square(A), square(A)), ()),
        (Equal(Inner(H * e, g), Inner(e, H * g)), ()),
        (AtMost(square(e), 0), (square(g) < 0,)),
    ],
)
def test_no_proof_without_the_hypothesis(statement, given):
    assert not isinstance(attempt(by_gram, Goal(statement, given)), Proof)


def test_a_hypothesis_in_words_bars_a_counterexample():
    goal = Goal(AtMost(square(g), square(e)), (Setting("g is the projection of e"),))
    assert not isinstance(attempt(by_gram, goal), Proof | Disproof)
