"""Statements about Gaussian means of polynomials times exponentials."""

from collections.abc import Callable
from dataclasses import replace

import sympy as sp

from sgdtheory import balls
from sgdtheory.conditions import map_sides, relation
from sgdtheory.domains import Exists, domain
from sgdtheory.gaussian import evaluate_means
from sgdtheory.gaussian.means import GaussianMean, OverGaussians
from sgdtheory.gaussian.terms import decompose, is_identically_zero
from sgdtheory.linear.instances import at_point, matrix_condition
from sgdtheory.linear.notation import has_matrices, is_matrix
from sgdtheory.notation import bound_in, unfold
from sgdtheory.proofs import Disproof, Goal, NoMethod, Open, Outcome, Proof, Prover, Step
from sgdtheory.provers.inequalities import compare
from sgdtheory.region import Region
from sgdtheory.statements import Below, Comparison, Equal
from sgdtheory.symbols import Point

_METHOD = (
    "Write the formula as a sum of terms x^p exp(k·x), with complex k. For x ~ N(m, C), such a "
    "term has the mean exp(k·m + k·Ck/2) E(x + Ck)^p. Adding these up gives"
)
_LONGEST_SHOWN = 150
"""A longer value, counted in operations, is left out of the derivation."""


def by_gaussian_moments(goal: Goal) -> Outcome:
    """Evaluate the Gaussian means in the quantity exactly, then settle what is left."""
    statement, region = goal.statement.map(unfold), Region.of(goal)
    means = statement.quantity.atoms(OverGaussians)
    if not (isinstance(statement, Comparison) and means):
        raise NoMethod("the statement compares no Gaussian mean")
    if bound_in(statement.quantity) & sp.Tuple(*goal.given).free_symbols:
        raise NoMethod("a hypothesis restricts a Gaussian variable")
    for mean in means:
        _require_law(mean, region)
    if isinstance(statement, Below) and statement.claimed is sp.oo:
        return _finite_moment(statement.quantity, region)
    # A mean that vanishes would take an undefined factor with it.
    needs = () if has_matrices(statement.quantity) else domain(statement.quantity)
    if not all(region.implies(map_sides(x, evaluate_means)) for x in needs if not x.has(Exists)):
        raise NoMethod("the quantity is not known to be defined")
    derived = evaluate_means(statement.quantity)
    short = sp.count_ops(derived) <= _LONGEST_SHOWN
    step = (
        Step(_METHOD, Equal(goal.statement.quantity, derived)) if short else Step(f"{_METHOD} it.")
    )
    return _settle(goal.saying(replace(statement, quantity=derived)), region, step)


def by_exact_values(values: Callable[[], Point], source: str) -> Prover:
    """A prover for a statement about particular matrices, which ``values`` gives on demand."""

    def prover(goal: Goal) -> Outcome:
        statement = goal.statement.map(unfold)
        if not isinstance(statement, Comparison):
            raise NoMethod("the statement is no comparison")
        return _decide_constants(statement, values(), Step(source))

    return prover


def _require_law(mean: OverGaussians, region: Region) -> None:
    law = mean.law
    if sp.Tuple(*law.mean, *law.covariance).has(*law.variables):
        raise NoMethod("the law of one variable depends on another")
    spreads = (relation(each, ">=") for each in law.covariance.diagonal())
    if not (region.has_points() and all(map(region.implies, spreads))):
        raise NoMethod("a variance is not known to be nonnegative")
    # A factor that cancels in the mean must still have a value.
    nodes = sp.preorder_traversal(mean.body)
    constants = (each for each in nodes if isinstance(each, sp.Pow | sp.Function))
    for each in (*law.mean, *(each for each in constants if not each.has(sp.I, *law.variables))):
        if not region.defines(each):
            raise NoMethod(f"{each} is not known to be defined")


def _finite_moment(quantity: sp.Expr, region: Region) -> Outcome:
    if not isinstance(quantity, GaussianMean):
        raise NoMethod("the quantity is not one Gaussian mean")
    base, power = quantity.body.as_base_exp()
    factors = (factor for term in sp.Add.make_args(base) for factor in sp.Mul.make_args(term))
    parts = (each.as_base_exp() for each in factors if not (each.is_Rational and each > 0))
    squares = all(
        exponent.is_even and exponent > 0 and _is_real(root, quantity) for root, exponent in parts
    )
    constant = not power.has(*quantity.bound_symbols)
    if not (squares and constant and region.implies(relation(power, ">="))):
        raise NoMethod("the body is not a constant nonnegative power of a sum of squares")
    steps = (
        Step("Each squared term is a finite sum of terms x^p exp(k·x) in the Gaussian vector x."),
        Step("So the body is at most C exp(a‖x‖) for some C and a, and that has a finite mean."),
    )
    return Proof(steps)


def _is_real(formula: sp.Expr, mean: OverGaussians) -> bool:
    return not decompose(sp.im(formula, evaluate=False), mean.bound_symbols)


def _settle(goal: Goal, region: Region, step: Step) -> Outcome:
    statement = goal.statement
    assert isinstance(statement, Comparison)
    sides = (statement.quantity, statement.claimed)
    if not has_matrices(sp.Tuple(*sides)):
        pairs = [sides]
    elif not statement.free_symbols:
        return _decide_constants(statement, {}, step)
    elif isinstance(statement, Equal):
        left, right = (at_point(side, {}) for side in sides)
        if left.shape != right.shape:
            raise NoMethod("the two sides have different shapes")
        pairs = list(zip(left, right, strict=True))
    else:
        raise NoMethod("the order of symbolic matrices is not decided here")
    steps = [step]
    for derived, claimed in pairs:
        same = isinstance(statement, Equal) and is_identically_zero(derived - claimed)
        if not (same and region.defines(claimed)):
            outcome = compare(goal.saying(statement.claiming(claimed)), derived, steps)
            if not isinstance(outcome, Proof):
                return outcome
            steps = list(outcome.steps)
    if steps == [step]:
        steps.append(Step("In the same terms, the claimed side has the same coefficients."))
    return Proof(tuple(steps))


def _decide_constants(statement: Comparison, values: Point, step: Step) -> Outcome:
    """Long entries get short names while the linear algebra is done, and are then enclosed."""
    names: dict[sp.Expr, sp.Dummy] = {}

    def hidden(matrix: sp.MatrixBase) -> sp.ImmutableMatrix:
        return matrix.applyfunc(
            lambda entry: (
                entry if entry.is_Rational else names.setdefault(entry, sp.Dummy(real=True))
            )
        )

    sides = sp.Tuple(statement.quantity, statement.claimed)
    point = {name: hidden(value) for name, value in values.items()}
    point |= {each: hidden(each) for each in sides.atoms(sp.ImmutableMatrix)}
    left, right = (at_point(side, point) for side in sides)
    if is_matrix(left):
        condition = matrix_condition(left - right, statement.relation)
    else:
        condition = relation(left, statement.relation, right)
    holds = balls.holds(condition, {name: balls.enclose(entry) for entry, name in names.items()})
    if holds is None:
        return Open("ball arithmetic does not tell the two sides apart")
    test = "the signs of the sums of principal minors" if is_matrix(left) else "the two sides"
    if is_matrix(left) and isinstance(statement, Equal):
        test = "the entries"
    ending = Step(
        f"In ball arithmetic, {test} show that the claim {'holds' if holds else 'fails'}."
    )
    return Proof((step, ending)) if holds else Disproof((step, ending))
