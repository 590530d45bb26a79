"""Integrals over the whole line of a power and a wave against a Gaussian or a Cauchy weight."""

import sympy as sp

from sgdtheory.integrals.algebra import Shape, coefficients, summands, tidy
from sgdtheory.integrals.problems import Problem, Solution
from sgdtheory.proofs import NoMethod

HIGHEST_POWER = 40


def by_fourier_transform(problem: Problem) -> Solution:
    f, x = problem.f, problem.x
    half = problem.low == 0 and f.xreplace({x: -x}) == f
    if problem.high != sp.oo or not (half or problem.low == -sp.oo):
        raise NoMethod("the range is not the whole line")
    shapes = [Shape.of(term, x) for term in summands(f, x)]
    if any(shape.logs or shape.power not in range(HIGHEST_POWER) for shape in shapes):
        raise NoMethod("no transform is tabulated")
    parts = [s.constant * (_cauchy if s.others else _gaussian)(s, problem) for s in shapes]
    weights = " and ".join(dict.fromkeys("Cauchy" if s.others else "Gaussian" for s in shapes))
    reason = f"Each term is a derivative of the Fourier transform of the {weights} density"
    reason += ", and the integrand is even:" if half else ":"
    return problem.solved(tidy(sp.Add(*parts) / (2 if half else 1), problem.region), reason)


def _gaussian(shape: Shape, problem: Problem) -> sp.Expr:
    level, drift, curvature = coefficients(shape.exponent, problem.x, 2)
    phase, frequency = coefficients(shape.angle, problem.x, 1)
    problem.require_positive(-curvature)
    a, b = -curvature, sp.Dummy("drift", real=True)
    size = sp.exp(level + (b**2 - frequency**2) / (4 * a))
    moment = (size * sp.cos(b * frequency / (2 * a) + phase)).diff(b, shape.power)
    plain = moment.xreplace({b: drift}).replace(sp.exp, lambda power: sp.exp(sp.factor(power)))
    return sp.sqrt(sp.pi) / sp.sqrt(a) * plain


def _cauchy(shape: Shape, problem: Problem) -> sp.Expr:
    (base, power), *more = shape.others
    if more or shape.exponent != 0 or -power not in range(shape.power // 2 + 1, HIGHEST_POWER):
        raise NoMethod("no transform is tabulated")
    level, drift, curvature = coefficients(base, problem.x, 2)
    phase, frequency = coefficients(shape.angle, problem.x, 1)
    problem.require_positive(level, curvature, frequency**2)
    if drift != 0:
        raise NoMethod("no transform is tabulated")
    a, w = sp.Dummy("level", positive=True), sp.Dummy("frequency", real=True)
    root = sp.sqrt(curvature)
    transform = (
        sp.pi / (sp.sqrt(a) * root) * sp.exp(-problem.sign(frequency) * w * sp.sqrt(a) / root)
    )
    order = -power - 1
    derivative = transform.diff(a, order).diff(w, shape.power) * (-1) ** order / sp.factorial(order)
    return sp.cos(phase - shape.power * sp.pi / 2) * derivative.xreplace({a: level, w: frequency})
