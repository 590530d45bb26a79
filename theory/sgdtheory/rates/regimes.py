"""A range of the parameters in which an expansion has one form, and the search for such ranges.

A computation asks its regime for signs. A sign that varies interrupts it; `explore` then cuts the
region along that sign and starts again in each part.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cache, lru_cache
from typing import TypeVar

import sympy as sp

from sgdtheory import balls
from sgdtheory.conditions import relation
from sgdtheory.domains import Exists
from sgdtheory.notation import substitute
from sgdtheory.proofs import NoMethod
from sgdtheory.rates.linear_signs import evident_signs
from sgdtheory.region import Region
from sgdtheory.sums.normal_form import INDEXED, outermost
from sgdtheory.sums.ranges import Range

WHOLE = sp.Dummy("t", integer=True, positive=True)
"""The variable that tends to infinity, through the integers."""
REAL = sp.Dummy("t", positive=True)
"""The variable that tends to infinity, through the reals."""

ORDERS = (1, 2, 4, 7)
"""How many terms of each Taylor series are kept, in successive attempts."""
MAX_CASES = 150

_SIDES = {-1: "<", 0: "==", 1: ">"}

Answer = TypeVar("Answer")


class TooCoarse(NoMethod):
    """The error term hides the answer. More terms may show it."""

    def __init__(self, error: object = None) -> None:
        super().__init__("the known terms of the expansion do not outweigh its error term")
        self.error = error


class SignVaries(Exception):
    """The expression has more than one sign in the regime."""

    def __init__(self, expression: sp.Expr) -> None:
        self.expression = expression


class Unknown(sp.Dummy):
    """A finite constant that depends on the parameters in a way that was not worked out."""


@cache
def unknown_constant(origin: sp.Basic, positive: bool = False) -> Unknown:
    """One constant for each origin, so that two uses of the same sum cancel."""
    return Unknown("C", positive=True) if positive else Unknown("C", real=True)


@dataclass(frozen=True)
class Regime:
    """``known`` pairs opaque terms in WHOLE with what lemmas say of them.

    ``pinned`` holds the parameters that an equation of the region determines, and ``late``
    the conditions in WHOLE that hold from some point on.
    """

    region: Region
    index: sp.Symbol = WHOLE
    order: int = ORDERS[0]
    known: tuple[tuple[sp.Expr, sp.Expr], ...] = ()
    pinned: tuple[tuple[sp.Symbol, sp.Expr], ...] = ()
    late: tuple[sp.Basic, ...] = ()

    def is_nonnegative(self, formula: sp.Expr) -> bool:
        """Whether a formula in WHOLE, with any opaque terms, is proved so from some point on."""
        region = self.region.knowing(*self.late)
        shifted = (substitute(formula, {WHOLE: WHOLE + shift}) for shift in (0, -1, 1))
        return any(region.implies(relation(each, ">=")) for each in shifted)

    def signs(self, expression: sp.Expr) -> frozenset[int]:
        """The signs that a constant may have."""
        return _signs(expression, self.region)

    def highest_sign(self, expression: sp.Expr) -> int:
        """An upper bound on the sign of a constant. A linear form is never worth a call to z3."""
        evident = evident_signs(expression, self.region.given)
        linear = evident and all(key.is_Atom for key in expression.as_coefficients_dict())
        return max(evident.possible if evident and linear else self.signs(expression), default=0)

    def sign(self, expression: sp.Expr) -> int:
        """The sign of a constant. The case is split if there is more than one."""
        signs = self.signs(expression)
        if len(signs) == 1:
            return min(signs)
        if expression.has(Unknown) or not expression.free_symbols:
            raise NoMethod(f"the sign of the constant {expression} is not known")
        raise SignVaries(_without_logarithms(expression, self.region))

    def pin(self, expression: sp.Expr) -> sp.Expr:
        for symbol, value in self.pinned:
            expression = expression.subs(symbol, value)
        return expression

    def constant(self, expression: sp.Expr) -> sp.Expr:
        """A constant, once it is shown to be defined."""
        if not (expression.is_Rational or self._defines(expression)):
            guarded = expression.has(sp.Piecewise, sp.Integral, *INDEXED)
            for power in () if guarded else sp.ordered(expression.atoms(sp.Pow)):
                if power.exp.is_negative and self.sign(self.pin(power.base)) == 0:
                    raise balls.Undefined(f"{expression} divides by zero")
            raise NoMethod(f"{expression} was not shown to be defined")
        value = self.pin(expression)
        if value.has(sp.zoo, sp.nan):
            raise NoMethod(f"{expression} is not a finite real number")
        return value

    def _defines(self, expression: sp.Expr) -> bool:
        return bool(evident_signs(expression, self.region.given)) or self.region.defines(expression)

    def where(self, expression: sp.Expr, sign: int) -> "Regime":
        """The part in which a constant has this sign."""
        part = replace(self, region=self.region.where(_condition(expression, sign)))
        return part if sign else part.knowing_zero(expression)

    def knowing_zero(self, expression: sp.Expr) -> "Regime":
        for symbol in sorted(expression.free_symbols, key=str, reverse=True):
            slope = expression.diff(symbol) if expression.is_polynomial(symbol) else sp.S.Zero
            if slope.is_Rational and slope != 0 and not symbol.is_integer:
                value = sp.expand(symbol - expression / slope)
                return replace(self, pinned=(*self.pinned, (symbol, value)))
        return self


def _condition(expression: sp.Expr, sign: int) -> sp.Basic:
    """The sign as a reader would write it: c > 1, not 1 - c < 0."""
    number, rest = expression.as_coeff_Add()
    factor, rest = rest.as_content_primitive()
    if rest.could_extract_minus_sign():
        return relation(-rest, _SIDES[-sign], number / factor)
    return relation(rest, _SIDES[sign], -number / factor)


@lru_cache(maxsize=50_000)
def _signs(expression: sp.Expr, region: Region) -> frozenset[int]:
    if expression.is_Rational:
        return frozenset({int(sp.sign(expression))})
    if not expression.free_symbols and (sign := balls.sign(expression)) is not None:
        return frozenset({sign})
    expression = _without_logarithms(expression, region)
    evident = evident_signs(expression, region.given)
    if evident and (evident.exact or len(evident.possible) <= 1):
        return evident.possible
    # A series or an integral reaches this point only as a limit that was shown to exist.
    finite = outermost(expression, (sp.Sum, sp.Integral))
    positive = [
        relation(node, ">")
        for node in outermost(expression, (sp.Sum,))
        if _is_positive(node, region)
    ]
    return frozenset(
        sign for sign, _ in region.knowing(*map(Exists, finite), *positive).cases(expression)
    )


def _without_logarithms(expression: sp.Expr, region: Region) -> sp.Expr:
    """log(a) - 2 log(b) has the sign of a/b² - 1, which z3 can decide."""
    terms = [term.as_coeff_Mul() for term in sp.Add.make_args(expression)]
    plain = all(n.is_Integer and abs(n) < 20 and x.func is sp.log for n, x in terms)
    if plain and len(terms) > 1 and all(region.implies(relation(x.args[0], ">")) for _, x in terms):
        return sp.Mul(*(x.args[0] ** n for n, x in terms)) - 1
    return expression


def _is_positive(series: sp.Sum, region: Region) -> bool:
    span = Range.of(series).fresh()
    return span.has_terms(1, region) and span.inside(region).implies(relation(span.body, ">"))


def explore(
    question: Callable[[Regime], Answer], regime: Regime
) -> Iterator[tuple[Regime, Answer | NoMethod]]:
    """Answer a question in each of some cases that together cover the regime."""
    pending: list[tuple[Regime, object]] = [(regime, None)]
    for _ in range(MAX_CASES):
        if not pending:
            return
        regime, blocked_by = pending.pop()
        try:
            answer: Answer | NoMethod = question(regime)
        except SignVaries as split:
            signs = sorted(regime.signs(split.expression), reverse=True)
            pending += [(regime.where(split.expression, sign), blocked_by) for sign in signs]
            continue
        except TooCoarse as obstacle:
            # An error term that more terms did not shrink comes from a lemma, and will stay.
            stuck = obstacle.error is not None and obstacle.error == blocked_by
            if not stuck and regime.order != ORDERS[-1]:
                finer = replace(regime, order=ORDERS[ORDERS.index(regime.order) + 1])
                pending.append((finer, obstacle.error))
                continue
            answer = obstacle
        except NoMethod as obstacle:
            answer = obstacle
        yield regime, answer
    if pending:
        yield regime, NoMethod(f"the parameters fall into more than {MAX_CASES} cases")
