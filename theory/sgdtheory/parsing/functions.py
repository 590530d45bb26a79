"""The functions and constants that may be typed, and how far SymPy may evaluate them."""

import math
from collections.abc import Sequence
from fractions import Fraction

import sympy as sp

from sgdtheory.operators import OPERATORS

MAX_DIGITS = 4000

CONSTANTS = {"pi": sp.pi, "π": sp.pi, "E": sp.E, "e": sp.E, "EulerGamma": sp.EulerGamma}
CONSTANTS |= {"GoldenRatio": (1 + sp.sqrt(5)) / 2, "Catalan": sp.Catalan}
INFINITIES = ("oo", "inf", "Inf", "infty", "infinity", "Infinity", "∞")

_CIRCULAR = [name + h for name in ("sin", "cos", "tan", "cot", "sec", "csc") for h in ("", "h")]
_STEPPED = (sp.Abs, sp.Min, sp.Max, sp.floor, sp.ceiling, sp.sign)
_SPECIAL = (sp.gamma, sp.factorial, sp.binomial, sp.harmonic, sp.zeta)
FUNCTIONS = {
    **{function.__name__: function for function in (*_STEPPED, *_SPECIAL, sp.exp, sp.log, sp.erf)},
    **{name: getattr(sp, name) for name in _CIRCULAR},
    **{prefix + name: getattr(sp, f"a{name}") for name in _CIRCULAR for prefix in ("a", "arc")},
    "ln": sp.log,
    "abs": sp.Abs,
    "min": sp.Min,
    "max": sp.Max,
    "ceil": sp.ceiling,
    "Gamma": sp.gamma,
    "Γ": sp.gamma,
    "erfc": sp.erfc,
}
ARGUMENT_COUNTS = {sp.binomial: (2, 2), sp.Min: (2, 20), sp.Max: (2, 20)}
ARGUMENT_COUNTS |= dict.fromkeys((sp.log, sp.harmonic, sp.zeta), (1, 2))

_TOO_LARGE = f"a number has more than {MAX_DIGITS} digits, which is past the limit"


def exact_number(text: str) -> sp.Rational:
    """A decimal, read exactly."""
    if abs(int(text.lower().partition("e")[2] or 0)) > MAX_DIGITS:
        raise ValueError(_TOO_LARGE)
    return sp.Rational(Fraction(text))


def applied(function: type, arguments: Sequence[sp.Expr]) -> sp.Expr:
    """A power or a function value, left inert where SymPy would use floats or take long."""
    if function is sp.Pow:
        _check_power(*arguments)
    if function is sp.exp:
        _check_power(sp.E, *arguments)
    if function in _STEPPED:
        evaluate = all(argument.is_Rational for argument in arguments)
    elif function in _SPECIAL:
        evaluate = all(argument.is_Rational and abs(argument.p) <= 50 for argument in arguments)
    else:
        evaluate = function in (sp.Pow, sp.exp, sp.log) or not arguments[0].atoms(sp.Function)
    return function(*arguments, evaluate=evaluate)


def check_size(value: sp.Expr) -> None:
    """Refuse a constant too large to work with. Its parts have passed already, so this is quick."""
    if any(_digits(number) > MAX_DIGITS for number in value.atoms(sp.Rational)):
        raise ValueError(_TOO_LARGE)
    if _log_size(value) > MAX_DIGITS * math.log(10):
        raise ValueError(_TOO_LARGE)


def _log_size(value: sp.Expr) -> float:
    """Roughly the logarithm of a constant of a kind that can be vast, and 0 for anything else."""
    if value.free_symbols or value.has(*OPERATORS, sp.zeta, sp.harmonic, sp.binomial):
        return 0
    if isinstance(value, sp.exp | sp.Pow):
        base, exponent = value.as_base_exp()
        size = exponent.evalf(5) * sp.log(abs(base.evalf(5)))
    elif isinstance(value, sp.sinh | sp.cosh):
        size = abs(value.args[0].evalf(5))
    elif isinstance(value, sp.gamma | sp.factorial):
        size = value.args[0].evalf(5) * (sp.log(abs(value.args[0].evalf(5)) + 1) - 1)
    else:
        return 0
    return float(size) if size.is_Float else 0


def _digits(number: sp.Rational) -> float:
    return math.log10(max(abs(number.p), number.q))


def _largest(expression: sp.Expr) -> sp.Rational:
    return max((abs(number) for number in expression.atoms(sp.Rational)), default=sp.S.One)


def _check_power(base: sp.Expr, exponent: sp.Expr) -> None:
    """SymPy multiplies out a rational factor of the base, and turns exp(m*log(b)) into b**m."""
    powers = [factor.as_base_exp() for factor in sp.Mul.make_args(base)]
    if base is sp.E or base.has(sp.exp):
        logarithms = exponent.atoms(sp.log) | base.atoms(sp.log)
        powers += [(log.args[0].as_coeff_Mul()[0], _largest(base)) for log in logarithms]
    for root, power in powers:
        if root.is_Rational and _digits(root) * _largest(power) * _largest(exponent) > MAX_DIGITS:
            raise ValueError(_TOO_LARGE)
