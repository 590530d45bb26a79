"""Integrals with parameters: true claims are proved, near misses refuted, values enclosed."""

import random

import pytest
import sympy as sp

from sgdtheory.balls import Undefined, enclose
from sgdtheory.integrals import integrate
from sgdtheory.notation import Largest
from sgdtheory.parsing import parse_claim
from sgdtheory.proofs import Disproof, Goal, Proof, attempt
from sgdtheory.provers.integration import by_integration
from sgdtheory.region import Region
from sgdtheory.statements import TendsTo
from sgdtheory.symbols import reals

a, b, x, n = reals("a b x n")

TRUE = [
    "Integral(c*x^(c-1)*Integral(u^(-c),(u,x,1)),(x,0,1)) = 1; c>1/2",
    "Integral(x^(a-1)*exp(-b*x),(x,0,oo)) = gamma(a)/b^a; a>0; b>0",
    "Integral(x^(a-1)*(1-x)^(b-1),(x,0,1)) = gamma(a)*gamma(b)/gamma(a+b); a>0; b>0",
    "Integral(x^(a-1)/(1+x),(x,0,oo)) = pi/sin(pi*a); a>0; a<1",
    "Integral((exp(-a*x)-exp(-b*x))/x,(x,0,oo)) = log(b/a); a>0; b>0",
    "Integral(sin(a*x)/x,(x,0,oo)) = pi/2; a>0",
    "Integral(sin(x)^2/x^2,(x,0,oo)) = pi/2",
    "Integral(exp(-a*x)*sin(b*x)/x,(x,0,oo)) = atan(b/a); a>0",
    "Integral(exp(-a*x)*cos(b*x),(x,0,oo)) = a/(a^2+b^2); a>0",
    "Integral(exp(-x^2)*cos(2*b*x),(x,0,oo)) = sqrt(pi)/2*exp(-b^2)",
    "Integral(exp(t*x)*exp(-(x-m)^2/(2*s^2)),(x,-oo,oo))/sqrt(2*pi*s^2) = exp(m*t+s^2*t^2/2); s>0",
    "Integral(Abs(x)*exp(-x^2/2),(x,-oo,oo)) = 2",
    "Integral(1/(a+cos(x)),(x,0,2*pi)) = 2*pi/sqrt(a^2-1); a>1",
    "Integral(1/(1-2*r*cos(x)+r^2),(x,0,pi)) = pi/(1-r^2); r>-1; r<1",
    "Integral(1/(1+sin(x)^2),(x,0,pi)) = pi/sqrt(2)",
    "Integral(log(sin(x)),(x,0,pi/2)) = -pi*log(2)/2",
    "Integral(x^3/(exp(x)-1),(x,0,oo)) = pi^4/15",
    "Integral(log(1+x)/x,(x,0,1)) = pi^2/12",
    "Integral((x^a-1)/log(x),(x,0,1)) = log(a+1); a>-1",
    "Integral(1/(1+x^4),(x,-oo,oo)) = pi/sqrt(2)",
    "Integral(1/(x^2+a^2),(x,-oo,oo)) = pi/Abs(a); a!=0",
    "Integral(1/((x^2+a^2)*(x^2+b^2)),(x,0,oo)) = pi/(2*a*b*(a+b)); a>0; b>0",
    "Integral(Abs(x-c),(x,0,1))>=1/4",
    "Integral(Min(x,c),(x,0,1)) = c-c^2/2; c>=0; c<=1",
    "Integral(exp(-x^2/2),(x,t,oo))<=exp(-t^2/2)/t; t>0",
    "Integral(exp(-x^3),(x,0,t))<=t; t>=0",
    "Integral(x^n/(1+x),(x,0,1))<=1/(n+1); n>=0",
    "Integral(1/(x*log(x)^p),(x,2,oo)) = log(2)^(1-p)/(p-1); p>1",
    "Integral(sqrt(1-x^2),(x,-1,1)) = pi/2",
    "Integral(sqrt(r^2-x^2),(x,0,r)) = pi*r^2/4; r>0",
    "Integral(Abs(sin(x)),(x,0,2*pi)) = 4",
    "Integral(sin(n*x)^2,(x,0,pi)) = pi/2; n integer; n>=1",
    "Integral(1/cosh(x),(x,-oo,oo)) = pi",
    "Integral(Integral(Abs(x-y),(y,0,1)),(x,0,1)) = 1/3",
    "Integral(Integral(Min(s,t),(s,0,1)),(t,0,1)) = 1/3",
    "Integral((-log(x))^p,(x,0,1)) = gamma(p+1); p>-1",
    "Integral(log(1-2*r*cos(x)+r^2),(x,0,2*pi)) = 0; r>0; r<1",
    "Integral(exp(r*cos(x))*cos(r*sin(x)),(x,0,2*pi)) = 2*pi",
    "Integral(exp(-a*(t-s))*exp(-b*s),(s,0,t)) = (exp(-b*t)-exp(-a*t))/(a-b); a>b; t>0",
    "Integral(x/sqrt(1+x^2),(x,0,t)) = sqrt(1+t^2)-1",
    "Integral(x^2*exp(-a*x^2),(x,0,oo)) = sqrt(pi)/(4*a^(3/2)); a>0",
    "Integral(x*sin(x)/(1+cos(x)^2),(x,0,pi)) = pi^2/4",
    "Integral(log(1+x^2)/x^2,(x,0,oo)) = pi",
]
FALSE = [
    "Integral((c*x^(c-1)*Integral(u^(-c),(u,x,1)))^2,(x,0,1)) = 2*c/(2*c-1); c>0",
    "Integral(x^(a-1)*exp(-x),(x,0,oo)) = gamma(a); a>-1; a!=0",
    "Integral(sin(a*x)/x,(x,0,oo)) = pi/2; a>=0",
    "Integral(1/(a+cos(x)),(x,0,2*pi))>0; a>=1",
    "Integral(1/(x^2+a^2),(x,-oo,oo))>0",
    "Integral(1/(x*log(x)^p),(x,2,oo))>0; p>=1",
    "Integral(cos(n*x)*cos(m*x),(x,0,2*pi)) = 0; n integer; m integer; n>=1; m>=1",
    "Integral(1/x,(x,-1,1)) = 0",
    "Integral(tan(x),(x,0,pi)) = 0",
    "Integral(c,(x,0,1))/c = 1",
    "Integral(1/(x-c)^2,(x,0,1)) = 1/(c*(c-1)); c>0; c!=1",
    "Integral(x^(-c),(x,1,t)) = (t^(1-c)-1)/(1-c); c>0; t>1",
    "Integral(log(x-c),(x,0,1))<=10; c>-1",
]


def outcome(line):
    claim, *assumptions = line.split("; ")
    return attempt(by_integration, parse_claim(claim, assumptions).goal)


@pytest.mark.parametrize("line", TRUE)
def test_true_claims_are_proved(line):
    assert isinstance(outcome(line), Proof)


@pytest.mark.parametrize("line", FALSE)
def test_false_claims_are_refuted(line):
    assert isinstance(outcome(line), Disproof)


@pytest.mark.parametrize(
    "line",
    [
        "Integral(exp(-x^2/2),(x,t,oo)) <= exp(-t^2/2)/(t+1); t>0",
        "Integral(exp(-x^3),(x,0,t)) < t; t>=0",
        "Integral(exp(-x^3),(x,0,t)) <= t",
        "Integral(exp(x^3)/x,(x,0,t)) >= 0; t>0",
    ],
)
def test_false_bounds_are_not_proved(line):
    assert not isinstance(outcome(line), Proof)


def test_a_limit_is_taken_after_the_integral():
    mass = sp.Integral(n * x * sp.exp(-n * x**2), (x, 0, 1))
    assert isinstance(by_integration(Goal(TendsTo(mass, sp.Rational(1, 2), n))), Proof)
    assert isinstance(by_integration(Goal(TendsTo(mass, 0, n))), Disproof)


@pytest.mark.parametrize(
    "integral",
    [
        sp.Integral(x**a * sp.log(x), (x, 0, 1)),
        sp.Integral(x**a * sp.exp(-b * x), (x, 0, sp.oo)),
        sp.Integral(sp.sin(b * x) / x**a, (x, 0, sp.oo)),
        sp.Integral(1 / (x**2 + a), (x, 0, 1)),
        sp.Integral(1 / (a + sp.cos(x)), (x, 0, sp.pi)),
        sp.Integral(sp.Abs(x - a) * sp.exp(x), (x, 0, b)),
        sp.Integral(x * sp.sin(a * x) / (x**2 + 4), (x, -sp.oo, sp.oo)),
    ],
    ids=str,
)
def test_cases_cover_the_plane_and_agree_with_quadrature(integral):
    cases, rng = integrate(integral, Region()), random.Random(1)
    for _ in range(10):
        point = {name: sp.Rational(rng.randint(-4, 4), 2) for name in (a, b)}
        (case,) = (each for each in cases if each.region.contains(point))
        if case.value is None:
            with pytest.raises(Undefined):
                enclose(integral, point)
        else:
            assert abs(enclose(integral, point) - enclose(case.value, point)) < 1e-12


def test_a_range_that_is_empty_only_at_first_is_no_case_of_a_limit():
    s, T = sp.symbols("s T", integer=True)
    largest = Largest(sp.Integral(x**a, (x, s / T, 1)) / T, (s, sp.ceiling(b * T), T - 1))
    right, wrong = (
        attempt(by_integration, Goal(TendsTo(largest, limit, T), (b > 0, b < 1)))
        for limit in (0, 1)
    )
    assert isinstance(right, Proof)
    assert not isinstance(wrong, Proof)
