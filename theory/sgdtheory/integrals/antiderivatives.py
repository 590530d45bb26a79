"""The fundamental theorem of calculus. An antiderivative is proposed, then checked."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace

import sympy as sp
from sympy.integrals.manualintegrate import manualintegrate
from sympy.integrals.rationaltools import ratint

from sgdtheory import rates
from sgdtheory.conditions import relation
from sgdtheory.integrals.algebra import Shape, coefficients, is_identity, summands, tidy, with_signs
from sgdtheory.integrals.pieces import is_continuous
from sgdtheory.integrals.problems import NoValue, Problem, Solution, only
from sgdtheory.proofs import NoMethod, Step
from sgdtheory.statements import Equal

MOST_SEARCH_OPERATIONS = 25


def by_standard_forms(problem: Problem) -> Solution:
    """Rational functions, x^p log(x)^k, and polynomials times exponentials, waves or Gaussians."""
    return _checked(problem, standard_primitive)


def by_logarithm(problem: Problem) -> Solution:
    """A standard form in a logarithm, times the derivative of that logarithm."""
    return _checked(problem, _in_a_logarithm)


def _in_a_logarithm(problem: Problem) -> sp.Expr:
    x, u = problem.x, sp.Dummy("u", real=True)
    for inner in (node for node in sp.ordered(problem.f.atoms(sp.log)) if node.has(x)):
        outer = (problem.f / inner.diff(x)).xreplace({inner: u})
        if not outer.has(x):
            with suppress(NoMethod):
                return standard_primitive(replace(problem, f=outer, x=u)).xreplace({u: inner})
    raise NoMethod("the integrand is not a function of a logarithm")


def by_search(problem: Problem) -> Solution:
    """SymPy's search through substitutions and integration by parts."""
    return _checked(problem, _searched)


def _checked(problem: Problem, propose: Callable[[Problem], sp.Expr]) -> Solution:
    x, inside = problem.x, problem.inside
    primitive = propose(problem).replace(
        lambda node: isinstance(node, sp.log) and inside.sign(node.args[0]) == -1,
        lambda node: sp.log(-node.args[0]),
    )
    if primitive.has(sp.Integral, sp.I, sp.RootSum) or not is_continuous(primitive, problem):
        raise NoMethod("no continuous antiderivative was found")
    slope = primitive.diff(x)
    if not (
        is_identity(slope, problem.f, inside) or inside.implies(relation(slope, "==", problem.f))
    ):
        raise NoMethod("the proposed antiderivative was not confirmed")
    value = increment(primitive, problem)
    found = Step(
        "An antiderivative, continuous on the open range and checked by differentiating:",
        Equal(sp.Derivative(primitive, x), problem.f),
    )
    return problem.solved(tidy(value, problem.region), "Its limits at the two ends give", found)


def increment(primitive: sp.Expr, problem: Problem) -> sp.Expr:
    """The difference between the limits at the two ends of a function that is continuous inside."""
    start = _end_value(primitive, problem, problem.low, 1)
    return _end_value(primitive, problem, problem.high, -1) - start


def _end_value(primitive: sp.Expr, problem: Problem, end: sp.Expr, side: int) -> sp.Expr:
    x = problem.x
    if not end.is_infinite:
        point = sp.Dummy(real=True)  # Unlike x, it is not assumed to be positive.
        there, f = problem.region.where(relation(point, "==", end)), primitive.xreplace({x: point})
        bases = (n.base for n in f.atoms(sp.Pow) if n.base.has(point) and not n.exp.is_Rational)
        if there.defines(f) and all(map(there.sign, bases)):
            return primitive.xreplace({x: end})
    value = only(problem.region, rates.limit(primitive, x, problem.region, end, side))
    if value is None or value in (sp.oo, -sp.oo):
        raise NoValue(f"it diverges at {x.name} = {end}")
    return value


def _searched(problem: Problem) -> sp.Expr:
    if sp.count_ops(problem.f) > MOST_SEARCH_OPERATIONS:
        raise NoMethod("the integrand is too long to search for an antiderivative")

    def search(integral: sp.Tuple) -> sp.Expr:
        found = manualintegrate(*integral)
        return found.replace(lambda node: isinstance(node, sp.Piecewise), _generic_branch)

    return with_signs(search, sp.Tuple(problem.f, problem.x), problem.inside)


def _generic_branch(node: sp.Piecewise) -> sp.Expr:
    return next(value for value, condition in node.args if not isinstance(condition, sp.Eq))


def standard_primitive(problem: Problem) -> sp.Expr:
    """An antiderivative that has not been checked yet."""
    f, x = problem.f, problem.x
    if f.is_rational_function(x) and not f.is_polynomial(x):
        return sp.Add(*(_fraction(term, problem) for term in sp.Add.make_args(sp.apart(f, x))))
    return sp.Add(*(_term(Shape.of(term, x), problem) for term in summands(f, x)))


def _term(shape: Shape, problem: Problem) -> sp.Expr:
    x, power = problem.x, sp.Dummy("power")
    if shape.others:
        raise NoMethod("the integrand is not of a standard form")
    if shape.exponent == 0 and shape.angle == 0:
        if problem.sign(shape.power + 1) == 0:
            return shape.constant * sp.log(x) ** (shape.logs + 1) / (shape.logs + 1)
        primitive = (x**power / power).diff(power, shape.logs)
        return shape.constant * primitive.xreplace({power: shape.power + 1})
    if shape.logs or shape.power not in range(40):
        raise NoMethod("the integrand is not of a standard form")
    if coefficients(shape.exponent, x, 2)[2] != 0 and shape.angle == 0:
        return shape.constant * _gaussian(int(shape.power), shape.exponent, problem)
    return shape.constant * _damped_wave(int(shape.power), shape.exponent, shape.angle, problem)


def _damped_wave(degree: int, exponent: sp.Expr, angle: sp.Expr, problem: Problem) -> sp.Expr:
    """Of x^degree·exp(exponent)·cos(angle), by parts."""
    x = problem.x
    rate, frequency = (coefficients(part, x, 1)[1] for part in (exponent, angle))
    if problem.sign(rate if frequency == 0 else rate**2 + frequency**2) == 0:
        return (
            (sp.exp(exponent) * sp.cos(angle)).xreplace({x: sp.S.Zero})
            * x ** (degree + 1)
            / (degree + 1)
        )
    cosine, sine, total = sp.S.One, sp.S.Zero, sp.S.Zero
    for n in range(degree + 1):
        turned = (rate * cosine - frequency * sine, frequency * cosine + rate * sine)
        cosine, sine = (sp.factor(part / (rate**2 + frequency**2)) for part in turned)
        total += (
            (-1) ** n * (x**degree).diff(x, n) * (cosine * sp.cos(angle) + sine * sp.sin(angle))
        )
    return total * sp.exp(exponent)


def _gaussian(degree: int, exponent: sp.Expr, problem: Problem) -> sp.Expr:
    """Of x^degree·exp(exponent), by parts down to the error function."""
    x = problem.x
    c, b, a = coefficients(exponent, x, 2)
    problem.require_positive(-a)
    root = sp.sqrt(-a)
    base = (
        sp.sqrt(sp.pi) / (2 * root) * sp.exp(c - b**2 / (4 * a)) * sp.erf(root * (x + b / (2 * a)))
    )
    before, current = sp.S.Zero, base
    for n in range(degree):
        before, current = current, (x**n * sp.exp(exponent) - n * before - b * current) / (2 * a)
    return current


def _fraction(term: sp.Expr, problem: Problem) -> sp.Expr:
    """Of one partial fraction."""
    x = problem.x
    top, bottom = sp.fraction(sp.factor(term))
    scale, rest = bottom.as_independent(x, as_Add=False)
    base, power = rest.as_base_exp()
    if sp.degree(base, x) != 2 or not power.is_Integer:
        return ratint(term, x, real=True)
    (c, b, a), (q, p) = coefficients(base, x, 2), coefficients(top / scale, x, 1)
    side, shift = problem.sign(4 * a * c - b**2), sp.Dummy("shift")
    if side == 0 or problem.sign(a) == 0:
        raise NoMethod("a quadratic factor degenerates")
    root, line = sp.sqrt(side * (4 * a * (c + shift) - b**2)), 2 * a * x + b
    angle = 2 * sp.atan(line / root) if side > 0 else sp.log(line - root) - sp.log(line + root)
    first = p / (2 * a) * sp.log(base + shift) + (q - p * b / (2 * a)) * angle / root
    higher = first.diff(shift, power - 1) * (-1) ** (power - 1) / sp.factorial(power - 1)
    return higher.xreplace({shift: sp.S.Zero})
