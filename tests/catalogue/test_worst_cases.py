"""The one-step inequalities against the worst cases that PEPit finds by semidefinite programs."""

import pytest
import sympy as sp
from PEPit import PEP, Point
from PEPit.examples.stochastic_and_randomized_convex_minimization import wc_sgd
from PEPit.functions import SmoothFunction, SmoothStronglyConvexFunction

from sgdcheck.papers.history import convergence_sharper, one_step
from sgdcheck.papers.history.notation import L, mu
from sgdcheck.papers.history.one_step import V, b, e, eta, g
from sgdcheck.papers.score import convex, descent, nonconvex, notation, strongly_convex
from sgdtheory import AtMost, Disproof, Goal, Mean, Norm, Proof, vectors
from sgdtheory.linear.notation import ZERO_VECTOR, Fixed, MatrixMean
from sgdtheory.provers.vectors import by_gram

ACCURACY = 1e-6
STEPS = [(0.1, 1, 1), (0.1, 1, 0.3), (1, 4, 0.2)]


def solved(problem, metric):
    problem.set_performance_metric(metric)
    return problem.solve(solver="CLARABEL", verbose=0)


def near_minimum(curvature, smoothness):
    """A problem, with the error, the gradient and the excess at a point within 1 of θ*."""
    problem = PEP()
    function = problem.declare_function(SmoothStronglyConvexFunction, mu=curvature, L=smoothness)
    best, start = function.stationary_point(), problem.set_initial_point()
    problem.set_initial_condition((start - best) ** 2 <= 1)
    return problem, start - best, function.gradient(start), function(start) - function(best)


def weights(claim, parameters, *terms):
    """The coefficients of the terms in a claim's bound, without noise."""
    letters = {term: sp.Dummy() for term in terms}
    values = dict(zip((mu, L, eta), parameters, strict=True))
    bound = claim.says.claimed.xreplace(letters).subs({notation.rho: 0, notation.sigma: 0})
    return [float(bound.diff(letter).subs(values)) for letter in letters.values()]


@pytest.mark.parametrize("parameters", STEPS)
def test_the_sharper_contraction_is_the_worst_case_and_the_others_exceed_it(parameters):
    problem, error, gradient, _ = near_minimum(*parameters[:2])
    worst = solved(problem, (error - parameters[2] * gradient) ** 2)
    assert weights(convergence_sharper.contract, parameters, V) == pytest.approx([worst], ACCURACY)
    for claim in (one_step.contract, strongly_convex.single_step):
        assert weights(claim, parameters, V)[0] > worst + ACCURACY


@pytest.mark.parametrize("parameters", STEPS)
@pytest.mark.parametrize("claim", [one_step.noiseless, convergence_sharper.noiseless])
def test_no_history_breaks_the_recursion(claim, parameters):
    problem, error, gradient, _ = near_minimum(*parameters[:2])
    history, step = Point(), parameters[2]
    problem.add_constraint(error**2 == 1)
    kept, added = weights(claim, parameters, V, Norm(b) ** 2)
    worst = solved(problem, (error - step * (gradient + history)) ** 2 - added * history**2)
    assert worst <= kept + ACCURACY
    assert (worst == pytest.approx(kept, ACCURACY)) is (claim is convergence_sharper.noiseless)


def test_the_convex_step_is_tight():
    problem, error, gradient, excess = near_minimum(0, 2)
    kept, gained = weights(convex.short_step, (0, 2, 0.5), V, descent.gap)
    worst = solved(problem, (error - 0.5 * gradient) ** 2 - gained * excess)
    assert worst == pytest.approx(kept, ACCURACY)


def test_the_nonconvex_step_is_tight():
    problem = PEP()
    function, start = problem.declare_function(SmoothFunction, L=2), problem.set_initial_point()
    gradient = function.gradient(start)
    problem.set_initial_condition(gradient**2 == 1)
    worst = solved(problem, function(start - 0.3 * gradient) - function(start))
    claimed = weights(nonconvex.expanded_step, (0, 2, 0.3), Norm(g) ** 2)
    assert claimed == pytest.approx([worst], ACCURACY)


def test_the_prover_brackets_the_worst_case_of_sgd():
    worst, _ = wc_sgd(L=1, mu=0.1, gamma=0.7, v=1, R=2, n=2, solver="CLARABEL", verbose=-1)
    assert worst == pytest.approx(4.1830005, abs=ACCURACY)
    # The sampled gradient is b + (L + μ)e/2 + w, where b is the one at the minimum and
    # ‖w‖ ≤ (L − μ)‖e‖/2. So the next error is y − ηw, with y as below.
    y, w = vectors("y w")
    step, inner = sp.Rational("0.7"), sp.Rational("2.0029")
    noise = (Fixed(e), V <= 4, sp.Eq(MatrixMean(b), ZERO_VECTOR), Mean(Norm(b) ** 2) <= 1)
    centre = (1 - step * sp.Rational("0.55")) * e - step * b
    assert isinstance(by_gram(Goal(AtMost(Mean(Norm(centre) ** 2), inner), noise)), Proof)
    sizes = (Mean(Norm(y) ** 2) <= inner, Mean(Norm(w) ** 2) <= sp.Rational("0.81"))
    for bound, outcome in (("4.18300051", Proof), ("4.18300050", Disproof)):
        goal = Goal(AtMost(Mean(Norm(y - step * w) ** 2), sp.Rational(bound)), sizes)
        assert isinstance(by_gram(goal), outcome)


def test_the_least_weight_of_the_history(reference):
    least = sp.Rational(reference["best_coef"]["value"])
    values = {mu: sp.Rational(1, 10), L: sp.S.One, eta: sp.S.One}
    for weight, outcome in ((least, Proof), (least - sp.Rational(1, 10**12), Disproof)):
        bound = (1 - mu * eta / 2) * V + weight * eta / mu * Norm(b) ** 2
        goal = Goal(
            AtMost(one_step.noiseless_distance, bound), convergence_sharper.contract.goal.given
        )
        assert isinstance(by_gram(goal.instance(values)), outcome)
