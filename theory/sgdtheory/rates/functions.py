"""The expansion of each elementary and special function, from that of its argument."""

from collections.abc import Callable
from functools import partial

import sympy as sp

from sgdtheory.balls import Undefined
from sgdtheory.proofs import NoMethod
from sgdtheory.rates.expansions import Error, Expansion
from sgdtheory.rates.oscillations import steady_sign, wave
from sgdtheory.rates.regimes import TooCoarse
from sgdtheory.rates.scales import ONE

REWRITES: dict[type, Callable[..., sp.Expr]] = {
    sp.tan: lambda x: sp.sin(x) / sp.cos(x),
    sp.cot: lambda x: sp.cos(x) / sp.sin(x),
    sp.sec: lambda x: 1 / sp.cos(x),
    sp.csc: lambda x: 1 / sp.sin(x),
    sp.sinh: lambda x: (sp.exp(x) - sp.exp(-x)) / 2,
    sp.cosh: lambda x: (sp.exp(x) + sp.exp(-x)) / 2,
    sp.tanh: lambda x: 1 - 2 / (sp.exp(2 * x) + 1),
    sp.coth: lambda x: 1 + 2 / (sp.exp(2 * x) - 1),
    sp.sech: lambda x: 1 / sp.cosh(x),
    sp.csch: lambda x: 1 / sp.sinh(x),
    sp.asinh: lambda x: sp.log(x + sp.sqrt(x**2 + 1)),
    sp.acosh: lambda x: sp.log(x + sp.sqrt(x**2 - 1)),
    sp.atanh: lambda x: (sp.log(1 + x) - sp.log(1 - x)) / 2,
    sp.asin: lambda x: 2 * sp.atan(x / (1 + sp.sqrt(1 - x**2))),
    sp.acos: lambda x: sp.pi / 2 - sp.asin(x),
    sp.acot: lambda x: sp.atan(1 / x),
    sp.erfc: lambda x: 1 - sp.erf(x),
    sp.factorial: lambda x: sp.gamma(x + 1),
    sp.binomial: lambda n, k: (
        sp.expand_func(sp.binomial(n, k))
        if k.is_Integer and k < 20
        else sp.gamma(n + 1) / (sp.gamma(k + 1) * sp.gamma(n - k + 1))
    ),
    sp.ceiling: lambda x: -sp.floor(-x, evaluate=False),
    sp.Max: lambda x, *more: (x + sp.Max(*more) + sp.Abs(x - sp.Max(*more))) / 2,
    sp.Min: lambda x, *more: (x + sp.Min(*more) - sp.Abs(x - sp.Min(*more))) / 2,
}

_X = sp.Dummy("x", real=True)


def _near(formula: sp.Expr, centre: sp.Expr, small: Expansion) -> Expansion:
    """Taylor's series of a formula in _X that is analytic at the centre."""
    return small.taylor(lambda k: formula.diff(_X, k).xreplace({_X: centre}) / sp.factorial(k))


def _destination(x: Expansion) -> tuple[int, sp.Expr, Expansion]:
    """1 or -1 if x tends to that infinity; else 0, its constant part, and the vanishing rest."""
    large, centre, small = x.parts()
    return large.sign(), centre, small


def _reciprocal(x: Expansion) -> Expansion:
    return x.power(sp.S.NegativeOne)


def sinusoid(kind: sp.FunctionClass, x: Expansion) -> Expansion:
    large, centre, small = x.parts()
    t = x.regime.index
    if large.errors or any(c.has(t) for _, c in large.terms):
        return Expansion(x.regime, errors=(Error(ONE),))
    if large.sign() == 0:
        return _near(kind(_X), centre, small)
    phase = large.at(t)
    slope = kind(_X).diff(_X)
    return _near(kind(_X), centre, small) * wave(sp.cos, phase) + _near(
        slope, centre, small
    ) * wave(sp.sin, phase)


def absolute(x: Expansion) -> Expansion:
    try:
        top, rest = x.dominant()
    except TooCoarse:
        return x.envelope()
    if top is None:
        return Expansion(x.regime)
    try:
        return x * steady_sign(top[1], x.regime)
    except NoMethod:
        size = sp.Abs(top[1], evaluate=False)
        return Expansion.single(x.regime, size, top[0]) + rest.envelope()


def arctangent(x: Expansion) -> Expansion:
    side, centre, small = _destination(x)
    if side:
        return _near(-sp.atan(_X), sp.S.Zero, _reciprocal(x)) + side * sp.pi / 2
    return _near(sp.atan(_X), centre, small)


def error_function(x: Expansion) -> Expansion:
    side, centre, small = _destination(x)
    if not side:
        return _near(sp.erf(_X), centre, small)
    inverse = _reciprocal(x)
    series = (inverse * inverse).taylor(lambda k: sp.factorial2(2 * k - 1) / (-2) ** k)
    return (x * x * -1).exp() * inverse * series * (-1 / sp.sqrt(sp.pi)) + side


def _steady_destination(x: Expansion, name: str) -> tuple[int, sp.Expr, Expansion]:
    side, centre, small = _destination(x)
    if side < 0 or (not side and centre.has(x.regime.index)):
        raise NoMethod(f"the argument of {name} oscillates or tends to -oo")
    return side, centre, small


def log_gamma(x: Expansion) -> Expansion:
    """Stirling's series, whose error is of the order of the first term left out."""
    side, _, _ = _steady_destination(x, "gamma")
    if not side:
        return gamma(x).log()
    series = _reciprocal(x).taylor(
        lambda k: sp.bernoulli(k + 1) / (k * (k + 1)) if k else sp.log(2 * sp.pi) / 2
    )
    return (x - sp.S.Half) * x.log() - x + series


def gamma(x: Expansion) -> Expansion:
    side, centre, small = _steady_destination(x, "gamma")
    if side:
        return log_gamma(x).exp()
    if x.regime.sign(centre) > 0:
        return _near(sp.gamma(_X), centre, small)
    if not (centre.is_Rational and centre > -20):
        raise NoMethod("the argument of gamma may tend to a pole")
    return gamma(x + 1) / x


def power_sum(x: Expansion, order: sp.Expr) -> Expansion:
    """The sum of k^-order up to x, for large x, less its constant term (Euler and Maclaurin)."""
    inverse = _reciprocal(x)

    def correction(k: int) -> sp.Expr:
        if k == 0:
            return sp.S.Half
        return -sp.bernoulli(k + 1) / sp.factorial(k + 1) * sp.prod(order + j for j in range(k))

    if is_one(order, x):
        return x.log() + inverse * inverse.taylor(correction)
    return x.power(-order) * (x * (1 / (1 - order)) + inverse.taylor(correction))


def is_one(constant: sp.Expr, x: Expansion) -> bool:
    return x.regime.sign(constant - 1) == 0


def power_sum_constant(order: sp.Expr, x: Expansion) -> sp.Expr:
    return sp.EulerGamma if is_one(order, x) else sp.zeta(order)


def harmonic(x: Expansion, order: sp.Expr = sp.S.One) -> Expansion:
    side, centre, small = _steady_destination(x, "harmonic")
    if side:
        return power_sum(x, order) + power_sum_constant(order, x)
    if order != 1 or x.regime.sign(centre + 1) <= 0:
        raise NoMethod("the argument of harmonic may tend to a pole")
    return _near(sp.digamma(_X + 1) + sp.EulerGamma, centre, small)


def zeta(x: Expansion) -> Expansion:
    side, centre, small = _steady_destination(x, "zeta")
    if side:
        *terms, rest = ((x * -sp.log(k)).exp() for k in range(2, x.regime.order + 3))
        return sum(terms, rest.envelope() + 1)
    if not is_one(centre, x):
        return small.envelope() + sp.zeta(centre)
    if small.sign() == 0:
        raise Undefined("zeta has a pole at 1")
    return _reciprocal(small) + sp.EulerGamma + small.envelope()


def floor(x: Expansion, argument: sp.Expr) -> Expansion:
    """``argument`` is the formula that ``x`` expands."""
    regime = x.regime
    large, centre, small = x.parts()
    if large.errors or centre.has(regime.index) or any(c.has(regime.index) for _, c in large.terms):
        return x + Expansion(regime, errors=(Error(ONE),))
    if large.sign() == 0:
        whole = sp.floor(centre)
        below = regime.sign(centre - whole) == 0 and small.sign() < 0
        return Expansion.single(regime, whole - int(below))
    if not small.is_zero:
        return x + Expansion(regime, errors=(Error(ONE),))
    return x - sp.frac(regime.pin(argument), evaluate=False)


OF_ONE_ARGUMENT: dict[type, Callable[[Expansion], Expansion]] = {
    sp.exp: Expansion.exp,
    sp.log: Expansion.log,
    sp.sin: partial(sinusoid, sp.sin),
    sp.cos: partial(sinusoid, sp.cos),
    sp.Abs: absolute,
    sp.sign: lambda x: Expansion.single(x.regime, x.sign()),
    sp.atan: arctangent,
    sp.erf: error_function,
    sp.gamma: gamma,
    sp.loggamma: log_gamma,
    sp.zeta: zeta,
}
