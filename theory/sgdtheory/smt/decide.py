"""Satisfiability of polynomial formulas by z3, limited in work and not in time."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import lru_cache

import sympy as sp
import z3

from sgdtheory.smt.haste import spend
from sgdtheory.smt.terms import FALSE, Formula, variables

BRIEF, QUICK, THOROUGH = 15_000, 60_000, 600_000
"""Limits on z3's work. Its time grows much faster than its work, as its numbers lengthen."""

_COST_OF_GIVING_UP = 10


@dataclass(frozen=True)
class Answer:
    """``satisfiable`` is None when z3 gave up. ``model`` has exact values by variable."""

    satisfiable: bool | None
    model: Mapping[str, sp.Expr] = field(default_factory=dict)


def linked(seed: Formula, formulas: Iterable[Formula]) -> tuple[Formula, ...]:
    """The formulas that share variables with ``seed``, directly or through one another."""
    letters = {formula: variables(formula) for formula in formulas}
    reached, size = set(variables(seed)), -1
    while size < len(reached):
        size = len(reached)
        reached.update(*(each for each in letters.values() if each & reached))
    return tuple(formula for formula, each in letters.items() if each <= reached)


def decide(formulas: tuple[Formula, ...], integers: frozenset[str], work: int) -> Answer:
    """Decide over the reals, and over the integers only when the real model is not whole."""
    answer = _decided(formulas, integers, work)
    spend(_COST_OF_GIVING_UP if answer.satisfiable is None else 1)
    return answer


@lru_cache(maxsize=20_000)
def _decided(formulas: tuple[Formula, ...], integers: frozenset[str], work: int) -> Answer:
    if FALSE in formulas:
        return Answer(False)
    if work > QUICK and (known := _decided(formulas, integers, QUICK)).satisfiable is not None:
        return known
    script = "".join(f"(assert {formula})" for formula in formulas)
    names = sorted(variables(script))
    script = "".join(f"(declare-const {name} Real)" for name in names) + script
    answer = _run(script, names, "qfnra-nlsat", work)
    whole = [name for name in names if name in integers]
    if answer.satisfiable is False:
        return answer
    if answer.satisfiable and all(answer.model[name].is_Integer for name in whole):
        return answer
    script += "".join(f"(declare-const i{n} Int)(assert (= {n} (to_real i{n})))" for n in whole)
    return _run(script, names, "smt", work // 4)


def _run(script: str, names: list[str], tactic: str, work: int) -> Answer:
    # A context of its own keeps the search independent of earlier questions.
    context = z3.Context()
    solver = z3.Tactic(tactic, context).solver()
    solver.set("rlimit", work)
    solver.from_string(script)
    result = solver.check()
    if result != z3.sat:
        return Answer(False if result == z3.unsat else None)
    model = solver.model()
    return Answer(True, {name: _exact(model.eval(z3.Real(name, context), True)) for name in names})


def _exact(value: z3.ExprRef) -> sp.Expr:
    """A rational or a quadratic surd exactly; any other algebraic number as a nearby rational."""
    if z3.is_rational_value(value):
        return sp.Rational(value.numerator_as_long(), value.denominator_as_long())
    coefficients = [_exact(each) for each in value.poly()]
    if len(coefficients) != 3:
        return _exact(value.approx(20))
    c, b, a = coefficients
    side = 1 if (value.index() == 2) == (a > 0) else -1
    return (-b + side * sp.sqrt(b**2 - 4 * a * c)) / (2 * a)
