import random

import pytest
import sympy as sp

from sgdtheory.parsing import parse_claim, parse_formula
from sgdtheory.symbols import integers, reals

c, x, z = reals("c x z")
k, n = integers("k n")


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("cos(0.7*z)", sp.cos(7 * z / 10)),
        ("-z^2 + 1/2", sp.S.Half - z**2),
        ("2^-z^2", 2 ** -(z**2)),
        ("z² − 1e-3·z⁻¹", z**2 - 1 / (1000 * z)),
        ("ln(z) + log(z, 2)", sp.log(z) + sp.log(z) / sp.log(2)),
        ("e^z/(1 + z^2)^2", sp.exp(z) / (1 + z**2) ** 2),
        ("007 + .5", sp.Rational(15, 2)),
    ],
)
def test_formulas_are_read_exactly(text, value):
    assert parse_formula(text, {"z": z}) == value


@pytest.mark.parametrize("text", ["z/z", "0*log(z)", "sqrt(z)**2", "1/0", "y", "Sum(z,(k,1,2))"])
def test_a_formula_cannot_hide_where_it_has_no_value(text):
    with pytest.raises(ValueError, match=r"value|unknown|closed"):
        parse_formula(text, {"z": z})


@pytest.mark.parametrize("name", ["lambda", "gamma", "beta", "S", "N", "Q", "α", "in", "log"])
def test_a_name_is_a_symbol_where_it_is_not_called(name):
    claim = parse_claim(f"{name} ≤ gamma(3)", [f"1/2 < {name} < 1"])
    symbol = sp.Symbol(name, real=True)
    assert claim.goal.statement.as_condition() == (symbol <= 2)
    assert claim.goal.given == (sp.Lt(sp.S.Half, symbol), symbol < 1)


@pytest.mark.parametrize(
    ("text", "needs"),
    [
        ("x/x == 1", sp.Ne(x, 0)),
        ("0*log(x) == 0", x > 0),
        ("sqrt(x)**2 == x", x >= 0),
        ("exp(log(x)) == x", x > 0),
        ("1/(1/x) == x", sp.Ne(x, 0)),
        ("0*(1/0) == 0", sp.false),
        ("Sum(k,(k,1,oo)) - Sum(k,(k,1,oo)) == 0", sp.Sum(k, (k, 1, sp.oo))),
    ],
)
def test_cancelling_keeps_the_obligation(text, needs):
    assert needs in [obligation.needs for obligation in parse_claim(text).obligations]


def test_an_assumption_holds_only_where_it_has_a_value():
    assert sp.Ne(x, 0) in parse_claim("x**2 > 0", ["x/x == 1"]).goal.given


def test_floats_do_not_choose_a_maximum():
    assert parse_claim("Max(log(1+1/10**12), 0) > 0").goal.statement.quantity.has(sp.log)


def test_a_limit_runs_over_the_integers_only_when_it_bounds_a_sum():
    assert parse_claim("Limit(Sum(1,(k,1,n))/n,n,inf) = 1").goal.statement.quantity.args[1] == n
    assert not parse_claim("Limit(sin(pi*n),n,oo) = 0").goal.statement.quantity.args[1].is_integer


def test_a_bound_variable_is_kept_apart_from_a_free_one():
    integral = parse_claim("Integral(x,(x,0,x)) == x**2/2").goal.statement.quantity
    assert integral.limits[0][0] != x == integral.limits[0][2]


def test_e_is_eulers_number_unless_it_is_used_as_a_symbol():
    assert parse_claim("(1+1/x)^x < e").text == "(1 + 1/x)**x < E"
    assert len(parse_claim("(x+e)^2 >= 0").symbols) == 2
    assert len(parse_claim("log(e) < 1", ["e > 0"]).symbols) == 1


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("2c > 0", r"2\*c"),
        ("c(1-c) > 0", r"c\*\("),
        ("(c)(1-c) > 0", "product"),
        ("|x| > 0", "Abs"),
        ("n! > 0", "factorial"),
        ("0 < x < 1", "one relation"),
        ("x + 1", "one relation"),
        ("", "empty"),
        ("(x > 0", "never closed"),
        ("oo - oo == 0", "whole side"),
        ("exp(I*pi) == -1", "real"),
        ("Sum(k,(k,1,n)) > 0", "n integer"),
        ("Sum(1/k,(k,1,oo)) == oo", "Limit"),
        ("Integral(x,x) > 0", "first, last"),
        ("__import__('os') > 0", "no meaning"),
        ("9**9**9**9 > 0", "digits"),
        ("(2*x)**(10**30) > 0", "digits"),
        ("exp(10**30*log(2)) > 0", "digits"),
        ("exp(exp(exp(exp(9)))) > 0", "digits"),
        ("pi**pi**pi**pi**pi > 0", "digits"),
        ("factorial(10**9) > 0", "digits"),
        ("1e999999999 > 0", "digits"),
        ("(" * 31 + "x" + ")" * 31 + " > 0", "limit of 30"),
        ("-" * 500 + "x > 0", "limit of 100"),
        ("x" * 2001, "limit is 2000"),
    ],
    ids=lambda value: value[:24],
)
def test_bad_input_is_refused_with_its_cause(text, message):
    with pytest.raises(ValueError, match=message):
        parse_claim(text)


def random_formula(rng, depth):
    if depth == 0 or rng.random() < 0.15:
        return rng.choice(["x", "c", "n", "k", "0", "1", "2", "9", "0.5", "pi", "10**30", "(-1)"])
    shapes = ["({}+{})", "({}-{})", "{}*{}", "{}/{}", "({})^({})", "Max({},{})", "binomial({},{})"]
    shapes += ["Sum({},(k,1,{}))", "Integral({},(x,0,{}))", "Limit({},c,{})", "Derivative({},x)"]
    shapes += [f"{name}({{}})" for name in ("log", "sqrt", "exp", "gamma", "floor", "tan", "acos")]
    shapes += ["zeta({})", "harmonic({})", "Abs({})", "-{}"]
    return rng.choice(shapes).format(random_formula(rng, depth - 1), random_formula(rng, depth - 1))


def test_fuzzed_input_is_refused_or_reads_back_the_same():
    rng = random.Random(6)
    noise = [*"()*,=<^.'\"\\_e1x -\n\0²∞[:", "lambda", "oo", " and ", "Sum", "**", "'+'"]
    accepted = 0
    for _ in range(600):
        text = f"{random_formula(rng, 3)} <= {random_formula(rng, 1)}"
        for _ in range(rng.choice([0, 0, 1, 3])):
            at = rng.randrange(len(text))
            text = text[:at] + rng.choice(noise) + text[at + rng.randrange(2) :]
        try:
            claim = parse_claim(text, ["n, k integer"])
        except ValueError:
            continue
        accepted += 1
        assert parse_claim(claim.text, ["n, k integer"]) == claim
    assert 150 < accepted < 500
