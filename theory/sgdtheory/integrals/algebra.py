"""Rewriting that is valid on a region, and the shape of an integrand's terms."""

import itertools
from collections.abc import Callable
from dataclasses import dataclass, field

import sympy as sp
from sympy.simplify.fu import TR8

from sgdtheory.proofs import NoMethod
from sgdtheory.region import Region

MOST_TERMS = 200
MOST_OPERATIONS = 120
"""Larger expressions are not given to SymPy's general simplifier, whose time has no bound."""


def with_signs(
    rewrite: Callable[[sp.Expr], sp.Expr], expression: sp.Expr, region: Region
) -> sp.Expr:
    """Rewrite with SymPy told which symbols are positive on the region."""
    signed = {
        name: sp.Dummy(name.name, positive=True, integer=name.is_integer)
        for name in sorted(expression.free_symbols, key=sp.default_sort_key)
        if not name.is_positive and region.sign(name) == 1
    }
    return rewrite(expression.xreplace(signed)).xreplace({v: k for k, v in signed.items()})


def without_kinks(expression: sp.Expr, region: Region) -> sp.Expr:
    """Resolve each Abs, sign, Min and Max whose choice is the same throughout the region."""

    def resolved(node: sp.Expr) -> sp.Expr:
        if isinstance(node, sp.Abs | sp.sign):
            side = region.sign(node.args[0])
            scale = node.args[0] if isinstance(node, sp.Abs) else sp.S.One
            return node if side is None else side * scale
        wanted = (0, 1) if isinstance(node, sp.Max) else (0, -1)
        winners = (a for a in node.args if all(region.sign(a - b) in wanted for b in node.args))
        return next(winners, node)

    return expression.replace(lambda n: isinstance(n, sp.Abs | sp.sign | sp.Min | sp.Max), resolved)


def tidy(value: sp.Expr, region: Region) -> sp.Expr:
    """A plainer form of a value."""

    def plain(form: sp.Expr) -> sp.Expr:
        form = sp.expand_func(form) if form.has(sp.polygamma) else form
        form = form.replace(
            lambda node: node.is_Pow and not node.exp.is_Integer and node.base.is_Add,
            lambda node: min(node, sp.factor(node.base) ** node.exp, key=_radicands),
        )
        if sp.count_ops(form) > MOST_OPERATIONS or not form.is_rational_function():
            return form
        return sp.factor(form)

    return with_signs(plain, without_kinks(with_signs(plain, value, region), region), region)


def _radicands(form: sp.Expr) -> int:
    return sum(
        sp.count_ops(node.base) + 1 for node in form.atoms(sp.Pow) if not node.exp.is_Integer
    )


def is_identity(left: sp.Expr, right: sp.Expr, region: Region) -> bool:
    """Whether two expressions are shown to agree wherever in the region both are defined."""

    def reduced(gap: sp.Expr) -> sp.Expr:
        top = sp.powsimp(sp.expand(sp.numer(sp.together(sp.expand(gap)))))
        if top == 0 or sp.count_ops(gap) > MOST_OPERATIONS:
            return top
        if gap.has(sp.gamma, sp.factorial, sp.binomial):
            return sp.simplify(sp.expand_func(gap.rewrite(sp.gamma)))
        exponential = sp.expand(
            sp.numer(sp.together(sp.expand(gap.rewrite(sp.exp, sp.sin, sp.cos))))
        )
        return exponential if exponential == 0 else sp.simplify(gap)

    return left == right or with_signs(reduced, left - right, region) == 0


def summands(f: sp.Expr, x: sp.Symbol) -> list[sp.Expr]:
    """Multiply out sums in x, but not denominators, and turn products of waves into sums."""
    f = f.replace(
        lambda n: isinstance(n, sp.sinh | sp.cosh) and n.has(x), lambda n: n.rewrite(sp.exp)
    )
    return [part for term in _multiplied_out(f, x) for part in _single_waves(term, x)]


def _multiplied_out(f: sp.Expr, x: sp.Symbol) -> list[sp.Expr]:
    if not f.has(x):
        return [f]
    if f.is_Add:
        return [term for part in f.args for term in _multiplied_out(part, x)]
    whole_power = f.is_Pow and f.base.is_Add and f.exp.is_Integer and 0 < f.exp <= MOST_TERMS
    if not (f.is_Mul or whole_power):
        return [f]
    terms = [sp.S.One]
    for factor in f.args if f.is_Mul else [f.base] * f.exp:
        like: dict[sp.Expr, sp.Expr] = {}
        for left, right in itertools.product(terms, _multiplied_out(factor, x)):
            constant, shape = (left * right).as_independent(x, as_Add=False)
            like[shape] = like.get(shape, sp.S.Zero) + constant
        terms = [sp.Mul(constant, shape) for shape, constant in like.items()]
        if len(terms) > MOST_TERMS:
            raise NoMethod("the integrand has too many terms")
    return terms


def _single_waves(term: sp.Expr, x: sp.Symbol) -> list[sp.Expr]:
    def is_wave(factor: sp.Expr) -> bool:
        base, power = factor.as_base_exp()
        return isinstance(base, sp.sin | sp.cos) and base.has(x) and power in range(1, 13)

    waves, others = sp.sift(sp.Mul.make_args(term), is_wave, binary=True)
    return [sp.Mul(*others, wave) for wave in _multiplied_out(linear_in_waves(sp.Mul(*waves)), x)]


def linear_in_waves(polynomial: sp.Expr) -> sp.Expr:
    """A polynomial in sines and cosines as a sum of them."""
    for _ in range(4):
        polynomial = sp.expand_mul(TR8(polynomial))
    return polynomial


@dataclass
class Shape:
    """constant · x^power · log(x)^logs · exp(exponent) · cos(angle) · Π base^exponent."""

    constant: sp.Expr
    power: sp.Expr = sp.S.Zero
    logs: int = 0
    exponent: sp.Expr = sp.S.Zero
    angle: sp.Expr = sp.S.Zero
    others: list[tuple[sp.Expr, sp.Expr]] = field(default_factory=list)

    @staticmethod
    def of(term: sp.Expr, x: sp.Symbol) -> "Shape":
        split = sp.expand_power_base(sp.factor_terms(term, clear=False), deep=False)
        constant, rest = split.as_independent(x, as_Add=False)
        shape = Shape(constant)
        for factor in sp.Mul.make_args(rest) if rest != 1 else ():
            base, power = factor.as_base_exp()
            shape._take(base, power, x)
        shape.exponent = sp.expand(shape.exponent)
        return shape

    def _take(self, base: sp.Expr, power: sp.Expr, x: sp.Symbol) -> None:
        if not base.has(x):
            self.exponent += power * sp.log(base)
        elif base == x and not power.has(x):
            self.power += power
        elif base == sp.log(x) and power.is_Integer and power > 0:
            self.logs += int(power)
        elif isinstance(base, sp.sin | sp.cos) and power == 1 and self.angle == 0:
            self.angle = sp.expand(base.args[0] - (sp.pi / 2 if isinstance(base, sp.sin) else 0))
        else:
            self.others.append((base, power))


def binomial_form(expression: sp.Expr, x: sp.Symbol) -> tuple[sp.Expr, sp.Expr, sp.Expr]:
    """A, B and q with expression = A + B·x^q."""
    constant, rest = sp.expand_mul(expression).as_independent(x, as_Add=True)
    if rest == 0:
        return constant, rest, sp.S.Zero
    scale, monomial = sp.powsimp(sp.factor_terms(rest)).as_independent(x, as_Add=False)
    base, power = monomial.as_base_exp()
    if base != x or power.has(x):
        raise NoMethod(f"{expression} is not a constant plus a power")
    return constant, scale, power


def coefficients(expression: sp.Expr, x: sp.Symbol, degree: int) -> list[sp.Expr]:
    """Those of 1, x, … x^degree, in a polynomial of no higher degree."""
    polynomial = expression.as_poly(x)
    if polynomial is None or polynomial.degree() > degree:
        raise NoMethod(f"{expression} is not a polynomial of degree {degree}")
    return [polynomial.coeff_monomial(x**n) for n in range(degree + 1)]
