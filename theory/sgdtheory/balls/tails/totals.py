"""The integral or the sum of an expansion beyond its cut, term by term, or its divergence."""

import itertools
from collections.abc import Callable
from dataclasses import dataclass

import sympy as sp
from flint import acb, arb, ctx, fmpq, fmpz

from sgdtheory.balls.numbers import Undefined, as_rational, is_integer, to_sympy
from sgdtheory.balls.tails.expansions import Beyond, Expansion
from sgdtheory.balls.tails.monomials import LINEAR, LOG, LOG_LOG, Monomial, combine, power_log
from sgdtheory.proofs import NoMethod

DERIVATIVES = 16
"""The order of the Euler–Maclaurin formula, and of summation by parts."""


@dataclass(frozen=True)
class PowerLog:
    """y^power · log(y)^log_power. ``excess`` is the sign of Re(power) + 1."""

    power: acb
    log_power: arb
    excess: int

    def derivative(self, order: int) -> list[tuple[acb, "PowerLog"]]:
        weights = [acb(1)]
        for n in range(order):
            lowered = [acb(0)] + [w * (self.log_power - j) for j, w in enumerate(weights)]
            weights = [
                w * (self.power - n) + low for w, low in zip([*weights, 0], lowered, strict=True)
            ]
        power = self.power - order
        excess = -1 if power.real < -1 else 1
        return [
            (weight, PowerLog(power, self.log_power - j, excess))
            for j, weight in enumerate(weights)
            if not weight.is_zero()
        ]

    def at(self, y: arb, order: int = 0) -> acb:
        terms = self.derivative(order)
        return sum((w * acb(y) ** f.power * y.log() ** f.log_power for w, f in terms), acb(0))

    def integral(self, start: arb, stop: arb | None = None) -> acb:
        rate, b, log = self.power + 1, self.log_power, start.log()
        if stop is not None:
            return self._between(log, stop.log())
        if self.excess == 0 and rate.imag == 0 and b < -1:
            return acb(-(log ** (b + 1)) / (b + 1))
        if self.excess < 0 or (self.excess == 0 and rate.imag != 0 and b < 0):
            return log ** (b + 1) * (-rate * log).expint(-b)
        if self.excess > 0 or b >= 0 or (rate.imag == 0 and b >= -1):
            raise Undefined("it diverges")
        raise NoMethod("convergence is undecided")

    def _between(self, low: arb, high: arb) -> acb:
        rate, b = self.power + 1, self.log_power
        if b == 0 and 0 not in rate:
            return ((rate * high).exp() - (rate * low).exp()) / rate
        return acb.integral(lambda u, _: (rate * u + b * u.log(analytic=True)).exp(), low, high)

    def variation(self, order: int, start: arb, stop: arb | None = None) -> arb:
        """A bound on the integral of the modulus of a derivative."""
        total = arb(0)
        for weight, f in self.derivative(order):
            if f.excess > 0 and stop is None:
                raise NoMethod("the power is too high")
            modulus = PowerLog(acb(f.power.real), f.log_power, f.excess)
            total += abs(weight) * abs(modulus.integral(start, stop))
        return total

    def sum(self, start: arb, stop: arb | None = None) -> acb:
        """Euler–Maclaurin, over start ≤ k < stop."""

        def boundary(y: arb) -> acb:
            orders = range(2, DERIVATIVES + 1, 2)
            return self.at(y) / 2 - sum(_bernoulli(n) * self.at(y, n - 1) for n in orders)

        total = self.integral(start, stop) + boundary(start)
        error = abs(_bernoulli(DERIVATIVES)) * self.variation(DERIVATIVES, start, stop)
        return total + _disc(error) - (0 if stop is None else boundary(stop))

    def geometric_sum(self, rate: acb, start: arb) -> acb:
        """The sum of exp(rate·k) times this over k ≥ start, by parts, for Re(rate) ≤ 0."""
        z = rate.exp()
        gain = z / (1 - z)
        differences, total = [self.at(start + k) for k in range(DERIVATIVES)], acb(0)
        for n in range(DERIVATIVES):
            total += gain**n * differences[0] / (1 - z)
            differences = [after - before for before, after in itertools.pairwise(differences)]
        error = abs(gain) ** DERIVATIVES * self.variation(DERIVATIVES, start)
        return (rate * start).exp() * (total + _disc(error))


def _bernoulli(n: int) -> fmpq:
    return fmpq.bernoulli(n) / fmpz.fac_ui(n)


def _disc(radius: arb) -> acb:
    side = arb(0, 1) * radius
    return acb(side, side)


def _factors(algebra: Beyond, monomial: Monomial) -> tuple[PowerLog, dict[tuple, acb]]:
    """The power-log factor, and the complex weights of the other levels in the exponent."""
    growth, phase = (dict(algebra.significant(part)) for part in (monomial.growth, monomial.phase))
    if LOG_LOG in phase:
        raise NoMethod("the oscillation is too slow")

    def weight(level: tuple) -> acb:
        return acb(*(algebra.scope.value(part.get(level, sp.S.Zero)) for part in (growth, phase)))

    excess = algebra.sign(growth.get(LOG, sp.S.Zero) + 1)
    others = {level: weight(level) for level in {*growth, *phase} - {LOG, LOG_LOG}}
    return PowerLog(weight(LOG), weight(LOG_LOG).real, excess), others


def _dominated(algebra: Beyond, monomial: Monomial) -> acb:
    """A bound on the sum or the integral of any monomial, by comparison with 1/y² or 1/y."""
    if algebra.trend(monomial * power_log(2)) <= 0:
        return _disc(algebra.supremum(monomial * power_log(2)) / (algebra.cut - 1))
    if not monomial.phase and algebra.trend(monomial * power_log(1)) >= 0:
        raise Undefined("it diverges")
    raise NoMethod("convergence is undecided")


def monomial_integral(algebra: Beyond, monomial: Monomial) -> acb:
    factor, others = _factors(algebra, monomial)
    cut = arb(algebra.cut)
    if not others:
        return factor.integral(cut)
    level, rate = others.popitem()
    if others or level[1:] != (0, 0) or not factor.log_power.is_zero():
        return _dominated(algebra, monomial)
    if algebra.trend(monomial * power_log(1 - level[0])) >= 0:
        raise Undefined("it diverges")
    p = fmpq(level[0].numerator, level[0].denominator)
    exponential = (-rate * cut ** arb(p)).expint(1 - (factor.power + 1) / p)
    return acb(cut) ** (factor.power + 1) / p * exponential


def monomial_sum(algebra: Beyond, monomial: Monomial) -> acb:
    factor, others = _factors(algebra, monomial)
    if not others:
        return factor.sum(arb(algebra.cut))
    if set(others) != {LINEAR}:
        return _dominated(algebra, monomial)
    if others[LINEAR].real == 0 and 0 in 1 - others[LINEAR].exp():
        raise NoMethod("the frequency may be a multiple of 2π")
    if algebra.trend(monomial) >= 0:
        raise Undefined("it diverges")
    if others[LINEAR].real * algebra.cut < -DERIVATIVES and factor.power.real > DERIVATIVES - 2:
        return _dominated(algebra, monomial)
    with ctx.workprec(ctx.prec + 16 * DERIVATIVES):  # High differences cancel many digits.
        factor, others = _factors(algebra, monomial)
        return factor.geometric_sum(others[LINEAR], arb(algebra.cut))


def on_integers(algebra: Beyond, f: Expansion) -> Expansion:
    """Reduce frequencies modulo 2π, so that terms that agree on the integers are added."""

    def reduced(level: tuple, weight: sp.Expr) -> sp.Expr:
        turns = as_rational(algebra.scope.value(sp.expand_mul(weight / (2 * sp.pi))))
        return weight if level != LINEAR or turns is None else 2 * sp.pi * (to_sympy(turns) % 1)

    terms = [
        (Monomial(m.growth, combine((level, reduced(level, w)) for level, w in m.phase)), c)
        for m, c in f.terms.items()
    ]
    return algebra.collect(terms, f.errors)


def total(algebra: Beyond, f: Expansion, of: Callable[[Beyond, Monomial], acb]) -> arb:
    """The sum or the integral to infinity. Raises Undefined only if divergence is shown."""
    value, divergent = acb(0), []
    for monomial, coefficient in f.terms.items():
        try:
            value += algebra.ball(coefficient) * of(algebra, monomial)
        except Undefined:
            divergent.append(monomial)
    try:
        value += sum(_disc(bound * abs(of(algebra, order))) for order, bound in f.errors)
    except Undefined:
        # One sign and a dominant term settle it, whatever the remainder does.
        of(algebra, algebra.leading(f)[1])
        raise NoMethod("the remainder is too large") from None
    if not divergent:
        return value.real
    pairs = itertools.combinations(divergent, 2)
    if all(algebra.ball(f.terms[m]) != 0 for m in divergent) and all(
        _independent(algebra, m / n) for m, n in pairs
    ):
        raise Undefined("it diverges")
    raise NoMethod("divergent terms may cancel")


def _independent(algebra: Beyond, ratio: Monomial) -> bool:
    """Whether two monomials with this ratio differ, on the integers too."""
    return bool(algebra.trend(ratio)) or any(
        level != LINEAR or is_integer(algebra.scope.value(weight / (2 * sp.pi))) is False
        for level, weight in algebra.significant(ratio.phase)
    )


def partial_sum(algebra: Beyond, f: Expansion, stop: int) -> arb:
    """The sum over cut ≤ k < stop."""

    def of(monomial: Monomial) -> acb:
        factor, others = _factors(algebra, monomial)
        if not others:
            return factor.sum(arb(algebra.cut), arb(stop))
        if algebra.trend(monomial) >= 0:
            raise NoMethod("the terms grow too fast")
        try:
            return monomial_sum(algebra, monomial) - monomial_sum(
                Beyond(stop, algebra.scope), monomial
            )
        except Undefined:
            raise NoMethod("the terms decay too slowly") from None

    value = sum((algebra.ball(c) * of(m) for m, c in f.terms.items()), acb(0))
    return (value + sum(_disc(bound * abs(of(order))) for order, bound in f.errors)).real
