"""Rational functions of numbered variables, and SMT-LIB formulas about their signs."""

import operator
import re
from collections.abc import Iterator
from fractions import Fraction
from functools import lru_cache
from typing import Any, TypeAlias

import flint

from sgdtheory.proofs import NoMethod

MAX_VARIABLES = 96
MAX_DEGREE = 64
MAX_MONOMIALS = 4000

Formula: TypeAlias = str
TRUE, FALSE = "true", "false"

_RING = flint.fmpq_mpoly_ctx.get(("v", MAX_VARIABLES), "degrevlex")
_ONE = _RING.constant(1)
_RELATIONS = {">": operator.gt, ">=": operator.ge, "=": operator.eq}


class Term:
    """A quotient of polynomials in lowest terms. A comparison of terms is false at a pole."""

    def __init__(self, top: Any, bottom: Any = _ONE) -> None:
        if bottom.is_zero():
            raise NoMethod("a denominator is identically zero")
        if len(top) + len(bottom) > MAX_MONOMIALS:
            raise NoMethod(f"a polynomial has more than {MAX_MONOMIALS} terms")
        if not bottom.is_one():
            common = top.gcd(bottom)
            common *= bottom.leading_coefficient() / common.leading_coefficient()
            top, bottom = top / common, bottom / common
        self.top, self.bottom = top, bottom

    @staticmethod
    def of(value: "Operand") -> "Term":
        if isinstance(value, Term):
            return value
        return Term(_RING.constant(flint.fmpq(value.numerator, value.denominator)))

    @staticmethod
    def variable(index: int) -> "Term":
        if index >= MAX_VARIABLES:
            raise NoMethod(f"there are more than {MAX_VARIABLES} distinct terms")
        return Term(_RING.gen(index))

    def __repr__(self) -> str:
        return str(self.top) if self.bottom.is_one() else f"({self.top})/({self.bottom})"

    def __add__(self, other: "Operand") -> "Term":
        other = Term.of(other)
        return Term(self.top * other.bottom + other.top * self.bottom, self.bottom * other.bottom)

    def __mul__(self, other: "Operand") -> "Term":
        other = Term.of(other)
        return Term(self.top * other.top, self.bottom * other.bottom)

    __radd__, __rmul__ = __add__, __mul__

    def __neg__(self) -> "Term":
        return Term(-self.top, self.bottom)

    def __sub__(self, other: "Operand") -> "Term":
        return self + -other

    def __rsub__(self, other: "Operand") -> "Term":
        return -self + other

    def __truediv__(self, other: "Operand") -> "Term":
        return self * Term.of(other) ** -1

    def __pow__(self, power: int) -> "Term":
        if abs(power) > MAX_DEGREE:
            raise NoMethod(f"a degree is above {MAX_DEGREE}")
        base = self if power >= 0 else Term(self.bottom, self.top)
        result = Term(_ONE)
        for _ in range(abs(power)):
            result *= base
        return result

    def __gt__(self, other: "Operand") -> Formula:
        return (self - other).signed(">")

    def __ge__(self, other: "Operand") -> Formula:
        return (self - other).signed(">=")

    def __lt__(self, other: "Operand") -> Formula:
        return (other - self).signed(">")

    def __le__(self, other: "Operand") -> Formula:
        return (other - self).signed(">=")

    def equals(self, other: "Operand") -> Formula:
        return (self - other).signed("=")

    def signed(self, relation: str) -> Formula:
        """The term is finite and stands in ``relation`` (>, >= or =) to zero."""
        if (number := self.number) is not None:
            return TRUE if _RELATIONS[relation](number, 0) else FALSE
        top, bottom = _text(self.top), _text(self.bottom)
        if self.bottom.is_one():
            return f"({relation} {top} 0.0)"
        return any_of(
            all_of(f"(> {bottom} 0.0)", f"({relation} {top} 0.0)"),
            all_of(f"(< {bottom} 0.0)", f"({relation} 0.0 {top})"),
        )

    @property
    def finite(self) -> Formula:
        return negation(Term(self.bottom).equals(0))

    @property
    def number(self) -> Fraction | None:
        """The value of a constant term."""
        if not (self.top.is_constant() and self.bottom.is_one()):
            return None
        return Fraction(0) if self.top.is_zero() else _fraction(self.top.leading_coefficient())

    def factors(self) -> tuple[Fraction, list[tuple["Term", int]]]:
        """The constant, and the irreducible factors with their powers."""
        (above, tops), (below, bottoms) = _factored(self.top), _factored(self.bottom)
        found = [(Term(factor), int(power)) for factor, power in tops]
        found += [(Term(factor), -int(power)) for factor, power in bottoms]
        return _fraction(above / below), found

    def lowered(self, letter: "Term", order: int, value: "Term") -> "Term":
        """The numerator, with each ``letter ** order`` replaced by ``value``."""
        layers: list[Term] = []
        rest = self.top
        while not rest.is_zero():
            rest, low = divmod(rest, letter.top**order)
            layers.append(Term(low) * value ** len(layers))
        return sum(layers, Term.of(0))

    def summands(self) -> Iterator[tuple[Fraction, "Term"]]:
        """Coefficients and monomials, those of the proper part over the denominator."""
        whole, rest = divmod(self.top, self.bottom)
        for part, bottom in ((whole, _ONE), (rest, self.bottom)):
            for powers, coefficient in part.terms():
                yield _fraction(coefficient), Term(_RING.from_dict({powers: 1}), bottom)


Operand: TypeAlias = Term | Fraction | int


def _factored(polynomial: Any) -> tuple[Any, list[tuple[Any, int]]]:
    """In a ring of the variables that occur, where FLINT is five times as fast."""
    if polynomial.is_constant():
        return polynomial.factor()
    names = tuple(sorted(variables(str(polynomial)), key=_RING.variable_to_index))
    ring = flint.fmpq_mpoly_ctx.get(names, "degrevlex")
    constant, factors = polynomial.project_to_context(ring).factor()
    return constant, [(factor.project_to_context(_RING), power) for factor, power in factors]


def _fraction(number: Any) -> Fraction:
    return Fraction(int(number.p), int(number.q))


def _text(polynomial: Any) -> str:
    return _prefix_form(str(polynomial))


@lru_cache(maxsize=50_000)
def _prefix_form(infix: str) -> str:
    """From FLINT's own printing, such as ``-3/2*v0^2*v1 + 1``, which is quicker than its terms."""
    monomials = []
    for monomial in infix.replace(" - ", " + -").split(" + "):
        factors = ["(- 1.0)" if monomial.startswith("-") else "1.0"]
        for factor in monomial.removeprefix("-").split("*"):
            if factor.startswith("v"):
                letter, _, power = factor.partition("^")
                factors += [letter] * int(power or 1)
            else:
                top, _, bottom = factor.partition("/")
                factors.append(f"(/ {top}.0 {bottom or 1}.0)")
        monomials.append(f"(* {' '.join(factors)})")
    return f"(+ {' '.join(monomials)})"


def variables(text: Formula | Term) -> frozenset[str]:
    return _variables(str(text))


@lru_cache(maxsize=50_000)
def _variables(text: str) -> frozenset[str]:
    return frozenset(re.findall(r"v\d+", text))


def _joined(word: str, parts: tuple[Formula, ...], neutral: Formula, decisive: Formula) -> Formula:
    kept = [part for part in dict.fromkeys(parts) if part != neutral]
    if decisive in kept:
        return decisive
    return f"({word} {' '.join(kept)})" if len(kept) > 1 else next(iter(kept), neutral)


def all_of(*parts: Formula) -> Formula:
    return _joined("and", parts, TRUE, FALSE)


def any_of(*parts: Formula) -> Formula:
    return _joined("or", parts, FALSE, TRUE)


def negation(formula: Formula) -> Formula:
    return {TRUE: FALSE, FALSE: TRUE}.get(formula, f"(not {formula})")


def when(condition: Formula, *conclusions: Formula) -> Formula:
    return any_of(negation(condition), all_of(*conclusions))


def same_sign(term: Term, *factors: Term) -> Formula:
    """``term`` has the sign of the product of ``factors``, said without multiplying them."""
    positive, negative = TRUE, FALSE
    for factor in factors:
        above, below = factor > 0, factor < 0
        positive, negative = (
            any_of(all_of(positive, above), all_of(negative, below)),
            any_of(all_of(positive, below), all_of(negative, above)),
        )
    zero = any_of(*(factor.equals(0) for factor in factors))
    return all_of(when(positive, term > 0), when(negative, term < 0), when(zero, term.equals(0)))
