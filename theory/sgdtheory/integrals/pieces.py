"""Cutting a range at singular points, and showing that a function is continuous on a piece."""

from dataclasses import replace
from itertools import pairwise

import sympy as sp
from sympy.core.relational import Relational

from sgdtheory.conditions import relation
from sgdtheory.domains import domain
from sgdtheory.integrals.problems import NoValue, Problem, sign_on
from sgdtheory.proofs import Goal, NoMethod, Proof, attempt
from sgdtheory.provers.inequalities import by_inequalities
from sgdtheory.region import Region
from sgdtheory.singularities import critical_factors, proposed_zeros
from sgdtheory.statements import COMPARISONS

MOST_STEPS = 64

_CONTINUOUS = (
    *(sp.exp, sp.log, sp.sin, sp.cos, sp.tan, sp.cot, sp.sec, sp.csc, sp.asin, sp.acos, sp.atan),
    *(sp.sinh, sp.cosh, sp.tanh, sp.coth, sp.sech, sp.csch, sp.asinh, sp.acosh, sp.atanh),
    *(sp.erf, sp.erfc, sp.gamma, sp.Abs, sp.Min, sp.Max, sp.Add, sp.Mul, sp.Pow, sp.Symbol),
)


def break_point(problem: Problem) -> sp.Expr | None:
    """A point strictly inside the range at which the integrand may be singular or kinked."""
    for factor in critical_factors(problem.f, problem.x):
        if problem.inside.sign(factor):
            continue
        for zero in proposed_zeros(factor, problem.x):
            real = not zero.has(sp.I) and _is_defined(zero, problem.region)
            ends = ((problem.low, 1), (problem.high, -1))
            if real and all(e.is_infinite or problem.sign(zero - e) == side for e, side in ends):
                return zero
    return None


def step_pieces(problem: Problem) -> list[Problem] | None:
    """The range cut where a floor or a ceiling of a line jumps, each piece with its level."""
    x = problem.x
    for step in sp.ordered(problem.f.atoms(sp.floor, sp.ceiling)):
        line = step.args[0]
        slope, ends = line.diff(x), [line.xreplace({x: e}) for e in (problem.low, problem.high)]
        plain = line.is_polynomial(x) and all(each.is_Rational for each in (slope, *ends))
        if not plain or slope == 0 or abs(ends[1] - ends[0]) > MOST_STEPS:
            continue
        if not problem.inside.defines(problem.f):
            continue
        jumps = map(sp.Integer, range(sp.ceiling(min(ends)), sp.floor(max(ends)) + 1))
        levels = sorted({*ends, *jumps}, reverse=bool(slope < 0))
        return [
            replace(
                problem,
                f=problem.f.xreplace({step: step.func((a + b) / 2)}),
                low=problem.low + (a - ends[0]) / slope,
                high=problem.low + (b - ends[0]) / slope,
            )
            for a, b in pairwise(levels)
        ]
    return None


def _is_defined(constant: sp.Expr, region: Region) -> bool:
    """Splits the region along the edge of the constant's domain, if that runs through it."""
    return all(_meets(need, region) for need in domain(constant))


def _meets(need: sp.Basic, region: Region) -> bool:
    if region.implies(need):
        return True
    for comparison in sorted(need.atoms(Relational), key=sp.default_sort_key):
        if not comparison.has(sp.floor):
            sign_on(region, comparison.lhs - comparison.rhs)
    return False


def is_continuous(function: sp.Expr, problem: Problem) -> bool:
    """Whether it is shown to be defined and continuous inside the range."""
    x, inside = problem.x, problem.inside
    moving = [node for node in sp.preorder_traversal(function) if node.has(x)]
    if not all(isinstance(node, _CONTINUOUS) for node in moving):
        return False
    bases = [relation(node.base, ">") for node in moving if node.is_Pow and node.exp.has(x)]
    return all(
        _throughout(need, problem) if need.has(x) else _meets(need, problem.region)
        for need in (*domain(function), *bases)
        if not inside.implies(need)
    )


def _throughout(need: sp.Basic, problem: Problem) -> bool:
    if not isinstance(need, Relational):
        return False
    gap = need.lhs - need.rhs
    polynomial = gap.as_poly(problem.x)
    if polynomial is not None:
        # A pole or a root comes into being only where one of these changes sign.
        for constant in (polynomial.TC(), polynomial.LC(), polynomial.discriminant()):
            problem.sign(constant)
        return False
    goals = (
        Goal(COMPARISONS[operator](gap, 0), problem.inside.given)
        for operator in (("<", ">") if need.rel_op == "!=" else (need.rel_op,))
    )
    return any(isinstance(attempt(by_inequalities, goal), Proof) for goal in goals)


def check_integrand(problem: Problem) -> None:
    """Return only if the integrand is continuous inside the range."""
    if is_continuous(problem.f, problem):
        return
    if _nowhere_defined(problem.f, problem.inside):
        raise NoValue("the integrand is undefined on an interval")
    raise NoMethod("the integrand was not shown to be continuous inside its range")


def check_defined(expression: sp.Expr, region: Region) -> None:
    """Return only if the expression is defined throughout the region."""
    if _is_defined(expression, region):
        return
    if _nowhere_defined(expression, region):
        raise NoValue(f"{expression} is undefined")
    raise NoMethod(f"{expression} was not shown to be defined")


def _nowhere_defined(expression: sp.Expr, region: Region) -> bool:
    needs = (need for need in domain(expression) if isinstance(need, Relational))
    return any(region.implies(_negation(need)) for need in needs)


def _negation(need: Relational) -> Relational:
    opposite = {">": "<=", ">=": "<", "<": ">=", "<=": ">", "!=": "==", "==": "!="}
    return relation(need.lhs, opposite[need.rel_op], need.rhs)
