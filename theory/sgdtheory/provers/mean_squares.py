"""Hands statements about the mean squares of vector sequences to provers of scalar sequences."""

from dataclasses import replace

import sympy as sp

from sgdtheory.conditions import map_sides, relation
from sgdtheory.hypotheses import ForAll
from sgdtheory.linear.notation import Term
from sgdtheory.notation import Mean, Norm
from sgdtheory.proofs import Goal, Open, Outcome, Proof, Prover
from sgdtheory.provers.large_indices import with_limits_as_lemmas
from sgdtheory.statements import Statement


def on_mean_squares(prover: Prover) -> Prover:
    """Each E‖x_t‖² becomes a sequence of numbers that are not negative."""

    def wrapped(goal: Goal) -> Outcome:
        goal = with_limits_as_lemmas(goal)
        names: dict[sp.FunctionClass, Term] = {}

        def named(mean: Mean) -> sp.Expr:
            term = _term_of(mean)
            assert term is not None
            sequence = sp.Function(f"mean square of {term.name}, {term.cols} wide", real=True)
            names[sequence] = term
            return sequence(*term.indices)

        def forwards(side: sp.Basic) -> sp.Basic:
            return side.replace(lambda node: _term_of(node) is not None, named)

        def backwards(formula: sp.Basic) -> sp.Basic:
            return formula.replace(
                lambda node: node.func in names,
                lambda node: Mean(Norm(Term(*names[node.func].args[:2], *node.args)) ** 2),
            )

        def moved(each: Goal) -> Goal:
            given = tuple(map_sides(condition, forwards) for condition in each.given)
            return Goal(each.statement.map(forwards), given, tuple(map(moved, each.lemmas)))

        scalar, index = moved(goal), sp.Symbol("index", integer=True)
        signs = (ForAll(index, index >= 1, relation(name(index), ">=")) for name in names)
        outcome = prover(scalar.assuming(*signs))
        if not isinstance(outcome, Proof):
            # Numbers that meet the lemmas need not be the mean squares of any model.
            return outcome if isinstance(outcome, Open) else Open("the lemmas do not imply it")
        steps = []
        for step in outcome.steps:
            shown = step.formula
            if shown is not None:
                shown = shown.map(backwards) if isinstance(shown, Statement) else backwards(shown)
            steps.append(replace(step, formula=shown))
        return Proof(tuple(steps))

    return wrapped


def _term_of(node: sp.Basic) -> Term | None:
    terms = node.atoms(Term) if isinstance(node, Mean) else ()
    return next((x for x in terms if node == Mean(Norm(x) ** 2) and len(x.indices) == 1), None)
