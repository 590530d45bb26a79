"""Comparisons that follow from the hypotheses and lemmas by real algebra."""

import sympy as sp

from sgdtheory import balls
from sgdtheory.notation import unfold
from sgdtheory.proofs import Disproof, Goal, NoMethod, Open, Outcome, Proof, Step
from sgdtheory.region import Region, usable_lemmas
from sgdtheory.statements import Comparison
from sgdtheory.symbols import Point

_SYMBOLS: dict[int | None, str] = {-1: "below", 0: "equal to", 1: "above"}


def by_solver(goal: Goal) -> Outcome:
    """Decide a scalar comparison with z3, which treats other functions by their basic laws."""
    condition, region = posed(goal)
    if not region.implies(condition) and (witness := region.counterexample(condition)) is not None:
        return refutation(goal, witness)
    if region.implies(condition, thorough=True):
        return Proof(solver_steps(goal))
    return Open(why_open(condition, region))


def posed(goal: Goal) -> tuple[sp.Rel, Region]:
    """The goal as a scalar condition on a region that has points."""
    statement = goal.statement.map(unfold)
    sides = (statement.quantity, statement.claimed)
    if not isinstance(statement, Comparison) or any(side.is_Matrix for side in sides):
        raise NoMethod("the statement is not a comparison of numbers")
    region = Region.of(goal)
    if not region.has_points():
        raise NoMethod("no point was found that meets the hypotheses")
    return statement.as_condition(), region


def why_open(condition: sp.Rel, region: Region) -> str:
    if not region.defines(condition):
        return "the two sides were not shown to be defined at every admissible point"
    return "the comparison was neither derived from the hypotheses nor seen to fail"


def solver_steps(goal: Goal) -> tuple[Step, ...]:
    """The lemmas, and the conclusion with the reason that a reader would give for it."""
    lemmas = [lemma for lemma in usable_lemmas(goal) if isinstance(lemma, Comparison)]
    steps = [Step("From an earlier step:", lemma) for lemma in lemmas]
    sides = unfold(sp.Tuple(goal.statement.quantity, goal.statement.claimed))
    text = f"{solver_reason(sides)}, both sides are defined, and{' it follows that' * bool(steps)}"
    return (*steps, Step(text, goal.statement))


def solver_reason(subject: sp.Basic) -> str:
    """What z3 was told, in deciding a comparison that holds ``subject``."""
    if not subject.free_symbols:
        return "By exact and ball arithmetic"
    real_powers = any(not node.exp.is_Rational for node in subject.atoms(sp.Pow))
    if real_powers or subject.has(sp.exp, sp.log, sp.sin, sp.cos, sp.tan, sp.atan, sp.tanh):
        return "By real algebra (z3), with the laws, signs and tangent bounds of the functions"
    return "By real algebra (z3)"


def refutation(goal: Goal, witness: Point) -> Disproof:
    """Say what happens at a point that has been confirmed to break the goal."""
    sides = (goal.statement.quantity, goal.statement.claimed)
    place = "At the witness, which meets every hypothesis, the" if witness else "The"
    values = []
    for name, side in zip(("left", "right"), sides, strict=True):
        try:
            values.append(balls.enclose(side, witness).str(12, radius=False))
        except balls.Undefined:
            return Disproof((Step(f"{place} {name} side is undefined."),), witness)
        except NoMethod:
            return Disproof((Step(f"{place} claim fails in exact arithmetic."),), witness)
    order = _SYMBOLS.get(balls.sign(sides[0] - sides[1], witness), "against")
    text = f"{place} left side, {values[0]}, is {order} the right side, {values[1]}."
    return Disproof((Step(text),), witness)
