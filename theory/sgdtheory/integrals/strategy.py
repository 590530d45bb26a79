"""The order in which methods are tried on an integral."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial

import sympy as sp

from sgdtheory.domains import domain
from sgdtheory.integrals.algebra import is_identity, summands, tidy, with_signs, without_kinks
from sgdtheory.integrals.antiderivatives import (
    by_logarithm,
    by_search,
    by_standard_forms,
    increment,
    standard_primitive,
)
from sgdtheory.integrals.circles import by_circle_mean
from sgdtheory.integrals.fourier import by_fourier_transform
from sgdtheory.integrals.mellin import by_mellin_transform
from sgdtheory.integrals.pieces import (
    break_point,
    check_defined,
    check_integrand,
    is_continuous,
    step_pieces,
)
from sgdtheory.integrals.problems import NoValue, Problem, Solution, Split, sign_on
from sgdtheory.integrals.substitutions import Change, changes, half_angle, sine_squared
from sgdtheory.notation import Largest, substitute
from sgdtheory.operators import opened
from sgdtheory.proofs import NoMethod, Step
from sgdtheory.region import Region
from sgdtheory.statements import Equal

Method = Callable[[Problem], Solution]


def evaluate(expression: sp.Expr, region: Region) -> Solution:
    """The expression with each integral in it replaced by its value."""
    if not expression.has(sp.Integral):
        return Solution(expression)
    if isinstance(expression, sp.Integral):
        return _oriented(expression, region)
    if isinstance(expression, sp.Sum | Largest):
        return _under_sum(expression, region)
    if (
        not isinstance(expression, sp.Add | sp.Mul | sp.Pow | sp.Function)
        or expression.is_Piecewise
    ):
        raise NoMethod(f"an integral inside {type(expression).__name__} is not evaluated")
    parts = [evaluate(argument, region) for argument in expression.args]
    for part in parts:  # Before they meet, and c/c cancels.
        check_defined(part.value, region)
    steps = tuple(step for part in parts for step in part.steps)
    return Solution(expression.func(*(part.value for part in parts)), steps)


def _under_sum(node: sp.Sum | Largest, region: Region) -> Solution:
    binder, body = opened(node)
    if any(condition.has(binder.variable) for condition in region.given):
        raise NoMethod("an index of summation is also a parameter")
    if region.implies(binder.emptiness()):
        return Solution(binder.around(sp.S.Zero))
    try:
        with _uniformly_in(binder.variable):
            term = evaluate(body, region.where(*binder.interior()))
    except NoValue:
        raise NoMethod("a term has no value, if the sum has any terms") from None
    except Split as split:  # Its alternatives cover only the parameters at which there are terms.
        if region.where(binder.emptiness()).implies(sp.false):
            raise
        raise Split([*split.alternatives, [binder.emptiness()]]) from None
    return Solution(binder.around(term.value), term.steps)


@contextmanager
def _uniformly_in(*variables: sp.Symbol) -> Iterator[None]:
    try:
        yield
    except Split as split:
        if any(each.has(*variables) for part in split.alternatives for each in part):
            raise NoMethod("an inner integral changes its form along the outer range") from None
        raise


def posed(integral: sp.Integral, region: Region) -> Problem:
    """The outermost integral, in a variable that no hypothesis mentions."""
    *inner, (variable, *ends) = integral.limits
    if len(ends) != 2 or not all(end in (sp.oo, -sp.oo) or region.defines(end) for end in ends):
        raise NoMethod("the limits of the integral were not shown to be defined")
    x = sp.Dummy(variable.name, real=True)
    f = sp.Integral(integral.function, *inner) if inner else integral.function
    return Problem(substitute(f, {variable: x}), x, ends[0], ends[1], region)


def _oriented(integral: sp.Integral, region: Region) -> Solution:
    problem = posed(integral, region)
    side = 0 if problem.low == problem.high else sign_on(region, problem.high - problem.low)
    if side == 0:
        return problem.solved(sp.S.Zero, "The range is a single point:")
    if side < 0:
        problem = replace(problem, f=-problem.f, low=problem.high, high=problem.low)
    with _uniformly_in(problem.x):
        inner = evaluate(problem.f, problem.inside)
    outer = _piecewise(replace(problem, f=inner.value))
    return Solution(outer.value, inner.steps + outer.steps)


def _piecewise(problem: Problem, *, may_change: bool = True) -> Solution:
    """Without ``may_change`` the integral is already the result of a substitution."""
    for periodic in (_through(half_angle), _defined(by_circle_mean)) if may_change else ():
        with suppress(NoMethod, sp.PolynomialError):
            return periodic(problem)
    if problem.high == sp.oo and any(k.has(sp.sin, sp.cos) for k in problem.f.atoms(sp.Abs)):
        with suppress(NoMethod):  # There is no last kink to cut at, so only divergence can be seen.
            problem.check_ends()
    if (pieces := step_pieces(problem)) is not None:
        return _added(problem, pieces, partial(_piecewise, may_change=may_change))
    if (point := break_point(problem)) is not None:
        halves = [replace(problem, high=point), replace(problem, low=point)]
        return _added(problem, halves, partial(_piecewise, may_change=may_change))
    problem = replace(problem, f=without_kinks(problem.f, problem.inside))
    direct = map(_continuous, (by_fourier_transform, by_standard_forms, by_mellin_transform))
    if not may_change:
        return _first([*direct, _continuous(_divergent)], problem)
    indirect = (
        by_logarithm,
        _by_folding,
        _by_changes,
        _by_halves,
        _divergent,
        _by_symmetry,
        by_search,
        _term_by_term,
        _by_parts,
    )
    return _first([*direct, _through(sine_squared), *map(_continuous, indirect)], problem)


def _first(methods: Iterable[Method], problem: Problem) -> Solution:
    obstacle = NoMethod("no closed form was found for the integral")
    for method in methods:
        with suppress(NoMethod, sp.PolynomialError):
            return method(problem)
    check_integrand(problem)
    raise obstacle


def _continuous(method: Method) -> Method:
    def guarded(problem: Problem) -> Solution:
        check_integrand(problem)
        return method(problem)

    return guarded


def _added(problem: Problem, parts: list[Problem], method: Method, *before: Step) -> Solution:
    """Every part must converge, so a principal value is no value."""
    solutions = {}
    for part in dict.fromkeys(parts):
        with suppress(NoMethod):
            solutions[part] = method(part)
    if len(solutions) < len(set(parts)):
        raise NoMethod("no closed form was found for a part of the range")
    steps = (*before, *(step for solution in solutions.values() for step in solution.steps))
    value = tidy(sp.Add(*(solutions[part].value for part in parts)), problem.region)
    return Solution(value, steps) if len(parts) == 1 else problem.solved(value, "In all,", *steps)


def _changed(change: Change, problem: Problem) -> Solution:
    new = change.parts[0].x
    total = sp.Add(*(part.integral for part in change.parts))
    steps = (
        Step("Substitute", Equal(new, change.meaning)),
        Step("Then", Equal(problem.integral, total)),
    )
    try:
        return _added(problem, change.parts, partial(_piecewise, may_change=False), *steps)
    except NoValue as reason:
        raise NoValue(f"with {new.name} = {change.meaning}, {reason}") from None


def _through(substitution: Callable[[Problem], Change]) -> Method:
    return _defined(lambda problem: _changed(substitution(problem), problem))


def _defined(method: Method) -> Method:
    """For a method that examines the singular points itself."""

    def guarded(problem: Problem) -> Solution:
        if not all(problem.region.implies(n) for n in domain(problem.f) if not n.has(problem.x)):
            raise NoMethod("a constant of the integrand may be undefined")
        return method(problem)

    return guarded


def _by_changes(problem: Problem) -> Solution:
    return _first((partial(_changed, change) for change in changes(problem)), problem)


def _by_halves(problem: Problem) -> Solution:
    if (problem.low, problem.high) != (-sp.oo, sp.oo):
        raise NoMethod("the range is not the whole line")
    halves = [replace(problem, high=sp.S.Zero), replace(problem, low=sp.S.Zero)]
    return _added(problem, halves, _piecewise)


def _divergent(problem: Problem) -> Solution:
    problem.check_ends()
    raise NoMethod("the integral converges")


def _by_folding(problem: Problem) -> Solution:
    """On the whole line only the even part counts, and it may be free of a logistic factor."""
    x, f = problem.x, problem.f
    fractions = [each for each in sp.Mul.make_args(f) if each.is_Pow and each.base.is_Add]
    if (problem.low, problem.high) != (-sp.oo, sp.oo) or not sp.Tuple(*fractions).has(sp.exp):
        raise NoMethod("the integrand has no logistic factor on the whole line")
    even = replace(problem, f=sp.cancel(sp.together((f + f.xreplace({x: -x})) / 2)))
    if sp.denom(even.f).is_Add:
        raise NoMethod("the even part is no simpler")
    problem.check_ends()
    reason = Step("The integral converges, so only the even part counts:", even.integral)
    return _added(problem, [even], _piecewise, reason)


def _by_symmetry(problem: Problem) -> Solution:
    """A factor x, against a function that is symmetric about the middle, is worth its mean."""
    x, ends = problem.x, problem.low + problem.high
    rest = problem.f / x
    if (
        not ends.is_finite
        or x not in sp.Mul.make_args(problem.f)
        or rest.xreplace({x: ends - x}) != rest
    ):
        raise NoMethod("the integrand has no symmetry")
    mean = replace(problem, f=ends / 2 * rest)
    reason = Step("Reflect the range, and average:", Equal(problem.integral, mean.integral))
    return _added(problem, [mean], _piecewise, reason)


def _by_parts(problem: Problem) -> Solution:
    """Differentiate a logarithm or an arctangent away."""
    x = problem.x
    factors = [
        f for f in sp.Mul.make_args(problem.f) if isinstance(f, sp.log | sp.atan) and f.has(x)
    ]
    if len(factors) != 1 or factors[0].args[0] == x:
        raise NoMethod("no factor is simplified by differentiating")
    other = replace(problem, f=problem.f / factors[0])
    primitive = standard_primitive(other)
    product, rest = primitive * factors[0], replace(problem, f=-primitive * factors[0].diff(x))
    if not (
        is_continuous(product, problem) and is_identity(primitive.diff(x), other.f, problem.inside)
    ):
        raise NoMethod("the proposed antiderivative was not confirmed")
    try:
        boundary = increment(product, problem)
        solution = _piecewise(rest, may_change=not rest.f.atoms(sp.log, sp.atan) - {sp.log(x)})
    except NoValue:
        raise NoMethod("the parts diverge one by one") from None
    parts = Step("By parts,", Equal(problem.integral, boundary + rest.integral))
    return problem.solved(boundary + solution.value, "In all,", parts, *solution.steps)


def _term_by_term(problem: Problem) -> Solution:
    terms = summands(with_signs(sp.expand_log, problem.f, problem.inside), problem.x)
    if len(terms) < 2:
        raise NoMethod("the integrand is a single term")
    try:
        return _added(problem, [replace(problem, f=term) for term in terms], _piecewise)
    except NoValue:
        raise NoMethod("the terms diverge one by one") from None
