"""Means over a circle: Cauchy's formula for entire functions, and Jensen's for logarithms."""

import sympy as sp

from sgdtheory.integrals.algebra import summands, tidy
from sgdtheory.integrals.problems import Problem, Solution
from sgdtheory.proofs import NoMethod


def by_circle_mean(problem: Problem) -> Solution:
    x, length = problem.x, problem.high - problem.low
    half = (problem.low, problem.high) == (0, sp.pi) and problem.f.xreplace({x: -x}) == problem.f
    if not (half or length == 2 * sp.pi) or not problem.f.has(sp.exp, sp.log):
        raise NoMethod("the range is not a full turn")
    if problem.f.has(sp.log):
        mean = sp.Add(*(_jensen(term, problem) for term in summands(problem.f, x)))
        reason = "By Jensen's formula,"
    else:
        mean = _cauchy(problem.f, x)
        reason = "Each term is an entire function of exp(ix) or exp(-ix). By Cauchy's formula,"
    return problem.solved(tidy(length * mean, problem.region), reason)


def _jensen(term: sp.Expr, problem: Problem) -> sp.Expr:
    """The mean of log(A + B cos(nx) + C sin(nx)), for A ≥ √(B² + C²)."""
    weight, logarithm = term.as_independent(problem.x, as_Add=False)
    if logarithm == 1:
        return weight
    angles = {wave.args[0] for wave in logarithm.atoms(sp.sin, sp.cos) if wave.has(problem.x)}
    if not isinstance(logarithm, sp.log) or len(angles) != 1:
        raise NoMethod("the term is not the logarithm of a single harmonic")
    angle = angles.pop()
    form = logarithm.args[0].as_poly(sp.cos(angle), sp.sin(angle))
    if form is None or form.total_degree() != 1 or not angle.diff(problem.x).is_Integer:
        raise NoMethod("the term is not the logarithm of a single harmonic")
    a, b, c = (form.coeff_monomial(monomial) for monomial in (1, *form.gens))
    problem.require_positive(a)
    if sp.Tuple(a, b, c).has(problem.x) or problem.sign(a**2 - b**2 - c**2) < 0:
        raise NoMethod("the logarithm is not defined all round the circle")
    root = tidy(sp.sqrt(sp.factor(a**2 - b**2 - c**2)), problem.region)
    return weight * sp.log(sp.expand((a + root) / 2))


def _cauchy(f: sp.Expr, x: sp.Symbol) -> sp.Expr:
    """The constant term of the Laurent series in z = exp(ix)."""
    z = sp.Dummy("z")

    def in_z(power: sp.Expr) -> sp.Expr:
        turns = sp.expand(power).coeff(x) / sp.I
        return (
            z**turns * sp.exp(sp.expand(power - sp.I * turns * x))
            if turns.is_Integer
            else sp.exp(power)
        )

    total = sp.S.Zero
    for term in sp.Add.make_args(sp.expand(f.rewrite(sp.exp).replace(sp.exp, in_z))):
        weight, shape = sp.powsimp(term).as_independent(z, as_Add=False)
        waves, powers = sp.sift(
            sp.Mul.make_args(shape), lambda part: part.func is sp.exp, binary=True
        )
        degree, exponent = sp.Mul(*powers).as_coeff_exponent(z), sp.Add(*(w.args[0] for w in waves))
        if not exponent.is_polynomial(z):
            degree, exponent = (degree[0], -degree[1]), exponent.xreplace({z: 1 / z})
        if (
            term.has(x)
            or degree[0] != 1
            or not (degree[1].is_Integer and exponent.is_polynomial(z))
        ):
            raise NoMethod("a term is not an entire function of exp(ix) or of exp(-ix)")
        if degree[1] <= 0:
            total += (
                weight * sp.exp(exponent).diff(z, -degree[1]).subs(z, 0) / sp.factorial(-degree[1])
            )
    return sp.expand_complex(total) if total.has(sp.I) else total
