import random

import pytest
import sympy as sp

from sgdtheory.calculus.search import Search
from sgdtheory.calculus.tasks import Task
from sgdtheory.parsing import parse_claim
from sgdtheory.proofs import Disproof, Proof, attempt
from sgdtheory.provers.inequalities import by_inequalities
from sgdtheory.region import Region
from sgdtheory.symbols import reals

TRUE = [
    "1-x >= exp(-2*x); x>=0; x<=1/2",
    "(1+x)**p >= 1+p*x; x>=-1; p>=1",
    "a*b <= a**p/p + b**(p/(p-1))*(p-1)/p; a>0; b>0; p>1",
    "log(1+x) >= 2*x/(2+x); x>=0",
    "log(1+x) <= x/sqrt(1+x); x>=0",
    "Abs(tanh(x)) <= Abs(x)",
    "sin(x) >= 2*x/pi; x>=0; x<=pi/2",
    "sin(x) >= x-x**3/6; x>=0",
    "sin(x) < x; x>0",
    "tan(x) > x+x**3/3; x>0; x<pi/2",
    "x**x >= exp(-1/E); x>0",
    "(1+1/n)**n < E; n integer; n>=1",
    "(1+1/x)**(x+1) > E; x>0",
    "cosh(x) <= exp(x**2/2)",
    "exp(x) <= 1+x+x**2; x<=179/100",
    "p*log(p/q)+(1-p)*log((1-p)/(1-q)) >= 2*(p-q)**2; p>0; p<1; q>0; q<1",
    "log(x) < sqrt(x); x>0",
    "(x+y)**p <= x**p+y**p; x>=0; y>=0; p>0; p<=1",
    "(x-y)/(log(x)-log(y)) <= (x+y)/2; x>y; y>0",
    "x*exp(-a*x) <= 1/(a*E); a>0",
    "(1-x)**n <= 1/(1+n*x); x>=0; x<=1; n integer; n>=1",
    "3**n >= n**3; n integer; n>=1",
    "exp(x) - log(x) > 23/10; x>0",
    "Derivative(log(1+exp(x)),x,2) <= 1/4",
    "Derivative(x**x,x) == x**x*(1+log(x)); x>0",
    "log(1+exp(x)) - Max(x,0) <= log(2)",
    "atan(x)+atan(1/x) == pi/2; x>0",
    "sin(3*x) == 3*sin(x)-4*sin(x)**3",
    "tan(x/2) == sin(x)/(1+cos(x)); x>0; x<3",
    "cosh(2*x) == 1+2*sinh(x)**2",
    "gamma(x+2) == x*(x+1)*gamma(x); x>0",
    "binomial(n+1,k+1) == binomial(n,k)+binomial(n,k+1); n integer; k integer; k>=0; n>=k+1",
    "1-erf(x) <= exp(-x**2); x>=0",
    "-log(1-x) <= x+x**2; x<=68/100",
    "sin(x)/x > cos(x); x>0; x<pi",
    "x**y+y**x > 9/10; x>=1/10; x<=1; y>=1/10; y<=1",
]
FALSE = [
    "exp(x) <= 1+x+x**2; x<=18/10",
    "2**n >= n**2; n integer; n>=1",
    "exp(x) - log(x) > 2331/1000; x>0",
    "Derivative(Abs(x),x) <= 1/2",
    "atan(x)+atan(1/x) == pi/2; x!=0",
    "-log(1-x) <= x+x**2; x<=69/100",
    "log(x) <= x**(1/100); x>1000",
    "1-x >= exp(-2*x); x>=0; x<=4/5",
    "(1+x)**p >= 1+p*x; x>=-1; p>=0",
    "sin(x) >= x-x**3/7; x>=0",
    "cosh(x) <= exp(x**2*499/1000)",
]


def outcome_of(line):
    claim, *assumptions = line.split("; ")
    return attempt(by_inequalities, parse_claim(claim, assumptions).goal)


@pytest.mark.parametrize("line", TRUE)
def test_true_claims_are_proved(line):
    assert isinstance(outcome_of(line), Proof)


@pytest.mark.parametrize("line", FALSE)
def test_false_claims_are_refuted(line):
    assert isinstance(outcome_of(line), Disproof)


x, p = reals("x p")
HALF = sp.Rational(1, 2)
UNARY = [
    *(sp.exp, sp.log, sp.sqrt, sp.sin, sp.cos, sp.tan, sp.atan, sp.tanh, sp.Abs, sp.floor),
    *(lambda u: 1 / u, lambda u: u**2, lambda u: u**p, lambda u: 2**u, lambda u: -u),
]
BINARY = [sp.Add, sp.Add, sp.Mul, sp.Max, lambda u, v: u - v]


def formula(draw, depth):
    if depth == 0:
        return draw.choice([x, x, x, x + 1, 1 - x, 2 * x, p, HALF])
    if draw.random() < 0.55:
        return draw.choice(UNARY)(formula(draw, depth - 1))
    return draw.choice(BINARY)(formula(draw, depth - 1), formula(draw, draw.randrange(depth)))


def random_task(seed):
    """A function less its value or its tangent at a point, so that the claim is tight there."""
    draw = random.Random(seed)
    low = draw.choice([-2, -1, 0, 0, HALF, 1]) * sp.S.One
    high = low + draw.choice([HALF, 1, 3, 20])
    at = draw.choice([low, high, (low + high) / 2])
    function = formula(draw, 2)
    slope = function.diff(x).subs(x, at) * draw.randrange(2)
    gap = draw.choice([1, -1]) * (function - function.subs(x, at) - slope * (x - at))
    given = [x >= low, x <= high, p >= HALF, p <= 2]
    points = [{x: low + (high - low) * i / 12, p: HALF * j} for i in range(13) for j in (1, 2, 3)]
    return Task(gap, draw.random() < 0.15, Region(given)), points


def is_false_at(task, point):
    value = task.gap.subs(point).evalf(30)
    return not value.is_real or bool(value < -1e-20) or (task.strict and value == 0)


def test_the_tactics_derive_nothing_false_even_without_the_screen_of_samples(monkeypatch):
    monkeypatch.setattr(Search, "_is_false", lambda self, task: False)
    monkeypatch.setattr("sgdtheory.calculus.search.MAX_TASKS", 6)
    proved, false = 0, 0
    for seed in range(45):
        try:
            task, points = random_task(seed)
        except (ValueError, TypeError):  # SymPy refuses to compare complex numbers in Max.
            continue
        if not task.region.defines(task.gap):
            continue
        derived = Search().derive(task) is not None
        fails = any(is_false_at(task, point) for point in points)
        assert not (derived and fails), seed
        proved, false = proved + derived, false + fails
    assert min(proved, false) >= 6
