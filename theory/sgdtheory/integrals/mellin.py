"""Integrals from 0 by Mellin transforms: Gamma, Beta, Laplace, Dirichlet, Fresnel and Frullani.

Put x^ε into the integral. Each term then has a tabulated transform, meromorphic in ε. If the whole
integral converges, Abel's theorem makes it the value at ε = 0 of their sum, even where the terms
diverge one by one.
"""

import sympy as sp

from sgdtheory.integrals.algebra import Shape, binomial_form, coefficients, summands, tidy
from sgdtheory.integrals.problems import Problem, Solution
from sgdtheory.proofs import NoMethod, Step
from sgdtheory.statements import Equal

EPSILON = sp.Dummy("epsilon", real=True)
DEEPEST_POLE = 8


def by_mellin_transform(problem: Problem) -> Solution:
    if problem.low != 0:
        raise NoMethod("the range does not start at 0")
    problem = problem.positive()
    terms = summands(sp.expand_log(problem.f), problem.x)
    shapes = [Shape.of(term, problem.x) for term in terms]
    transforms = [_transform(shape, shape.power + 1 + EPSILON, problem) for shape in shapes]
    problem.check_ends()
    value = sum(
        shape.constant * _finite_part(formula, shape.logs, problem)
        for shape, (_, formula) in zip(shapes, transforms, strict=True)
    )
    names = " and ".join(dict.fromkeys(name for name, _ in transforms if name))
    total = sp.Add(
        *(
            shape.constant * (sp.Derivative(f, (EPSILON, shape.logs)) if shape.logs else f)
            for shape, (_, f) in zip(shapes, transforms, strict=True)
        )
    )
    weighted = sp.Integral(problem.x**EPSILON * problem.f, (problem.x, 0, problem.high))
    table = Step(f"Term by term, by {names}, continued analytically in ε:", Equal(weighted, total))
    reason = "The integral converges at both ends, so it is the limit at ε = 0:"
    return problem.solved(tidy(sp.sympify(value), problem.region), reason, table)


def _finite_part(formula: sp.Expr, order: int, problem: Problem) -> sp.Expr:
    """The constant term at ε = 0 of a derivative. The poles of the terms cancel in their sum."""

    def shifted(node: sp.gamma) -> sp.Expr:
        argument, factors = node.args[0], sp.S.One
        while problem.sign(argument.xreplace({EPSILON: sp.S.Zero})) <= 0:
            if len(sp.Mul.make_args(factors)) > DEEPEST_POLE:
                raise NoMethod("the integrand is too singular")
            argument, factors = argument + 1, factors * sp.factor(argument)
        return sp.gamma(argument) / factors

    formula = formula.replace(lambda node: isinstance(node, sp.gamma), shifted)
    factors = [
        sp.factor(f) if f.is_rational_function(EPSILON) else f for f in sp.Mul.make_args(formula)
    ]
    vanishing = sum(
        e for b, e in (f.as_base_exp() for f in sp.Mul.make_args(sp.Mul(*factors))) if b == EPSILON
    )
    regular, degree = sp.Mul(*factors) / EPSILON**vanishing, order - vanishing
    if degree < 0:
        return sp.S.Zero
    if not problem.region.where(sp.Eq(EPSILON, 0)).defines(regular):
        raise NoMethod("the transform has a pole")
    coefficient = regular.diff(EPSILON, degree).xreplace({EPSILON: sp.S.Zero}) / sp.factorial(
        degree
    )
    return coefficient * sp.factorial(order)


def _transform(shape: Shape, s: sp.Expr, problem: Problem) -> tuple[str, sp.Expr]:
    """The name and the value of the integral of x^(s-1) times the term's other factors."""
    plain = shape.exponent == 0 and shape.angle == 0
    if len(shape.others) > 1 or any(power.has(problem.x) for _, power in shape.others):
        raise NoMethod("no transform is tabulated")
    if problem.high != sp.oo:
        if not plain:
            raise NoMethod("no transform is tabulated")
        return _euler_beta(shape, s, problem)
    if not shape.others:
        return ("", sp.S.Zero) if plain else _euler_gamma(shape, s, problem)
    base, power = shape.others[0]
    if base.has(sp.exp) and power == -1 and shape.angle == 0:
        return _bose_fermi(shape.exponent, base, s, problem)
    if not plain:
        raise NoMethod("no transform is tabulated")
    return "the Beta integral", _algebraic(base, power, s, problem)


def _euler_gamma(shape: Shape, s: sp.Expr, problem: Problem) -> tuple[str, sp.Expr]:
    level, growth, q = binomial_form(shape.exponent, problem.x)
    phase, frequency, wave_q = binomial_form(shape.angle, problem.x)
    if growth != 0 and frequency != 0 and q != wave_q:
        raise NoMethod("no transform is tabulated")
    q = q if growth != 0 else wave_q
    if (
        problem.sign(growth) > 0
        or problem.sign(q) == 0
        or problem.sign(growth**2 + frequency**2) == 0
    ):
        raise NoMethod("no transform is tabulated")
    w = s / q
    if frequency == 0:
        name, size, turn = "the Gamma integral", -growth, sp.S.Zero
    elif problem.sign(growth) == 0:
        side = problem.sign(frequency)
        name, size, turn = "the Dirichlet–Fresnel integral", side * frequency, side * sp.pi / 2
    else:
        name, size = "the Gamma integral at a complex rate", sp.sqrt(growth**2 + frequency**2)
        turn = sp.atan(-frequency / growth)
    wave = sp.cos(sp.expand(w * turn + phase))
    return name, sp.exp(level) * sp.gamma(w) * size**-w * wave / (problem.sign(q) * q)


def _euler_beta(shape: Shape, s: sp.Expr, problem: Problem) -> tuple[str, sp.Expr]:
    if not shape.others:
        return "the power rule", problem.high**s / s
    base, power = shape.others[0]
    level, _, q = binomial_form(base, problem.x)
    problem.require_positive(level, q, power + 1)
    if not problem.region.implies(
        sp.Eq(base.xreplace({problem.x: problem.high}), 0, evaluate=False)
    ):
        raise NoMethod("no transform is tabulated")
    beta = sp.gamma(s / q) * sp.gamma(power + 1) / sp.gamma(s / q + power + 1)
    return "the Beta integral", level**power * problem.high**s * beta / q


def _algebraic(base: sp.Expr, power: sp.Expr, s: sp.Expr, problem: Problem) -> sp.Expr:
    """(A + B x^q)^power, and by parts log(1 + B x^q) and atan(B x^q)."""
    called = isinstance(base, sp.log | sp.atan) and power == 1
    level, scale, q = binomial_form(base.args[0] if called else base, problem.x)
    problem.require_positive(scale, q**2)
    w, width = s / q, problem.sign(q) * q
    if called and isinstance(base, sp.atan):
        if level != 0:
            raise NoMethod("no transform is tabulated")
        return -sp.gamma((1 + w) / 2) * sp.gamma((1 - w) / 2) / (2 * w * scale**w * width)
    problem.require_positive(level)
    if called:
        return (level / scale) ** w * sp.gamma(w) * sp.gamma(1 - w) / (w * width)
    beta = sp.gamma(w) * sp.gamma(-power - w) / sp.gamma(-power)
    return level**power * (level / scale) ** w * beta / width


def _bose_fermi(
    exponent: sp.Expr, base: sp.Expr, s: sp.Expr, problem: Problem
) -> tuple[str, sp.Expr]:
    """exp(exponent)/base as a geometric series in exp(-x), whose terms give Hurwitz's zeta."""
    x = problem.x
    parts = [Shape.of(term, x) for term in sp.Add.make_args(base)]
    if len(parts) != 2 or any(
        part != Shape(part.constant, exponent=part.exponent) for part in parts
    ):
        raise NoMethod("no transform is tabulated")
    lines = [coefficients(each, x, 1) for each in (exponent, *(part.exponent for part in parts))]
    (_, rate), (_, first), (_, second) = lines
    side = problem.sign(first - second)
    step, top = side * (first - second), parts[0 if side > 0 else 1]
    decay, ratio = (first if side > 0 else second) - rate, parts[0].constant / parts[1].constant
    problem.require_positive(step, decay)
    if any(level != 0 for level, _ in lines) or ratio not in (1, -1):
        raise NoMethod("no transform is tabulated")
    shift = sp.cancel(decay / step)
    halves = _hurwitz(s, shift / 2) - _hurwitz(s, (shift + 1) / 2)
    series = _hurwitz(s, shift) if ratio == -1 else halves / 2**s
    return "the integral for the zeta function", sp.gamma(s) * series / (step**s * top.constant)


def _hurwitz(s: sp.Expr, shift: sp.Expr) -> sp.Expr:
    if shift.is_Rational and shift.q <= 2 and 1 < shift < 20:
        return _hurwitz(s, shift - 1) - (shift - 1) ** -s
    known = {sp.S.One: sp.zeta(s), sp.S.Half: (2**s - 1) * sp.zeta(s)}
    return known.get(shift, sp.zeta(s, shift))
