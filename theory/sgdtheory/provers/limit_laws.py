"""Limits of random vectors and of matrices, from limits that are already known."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import lru_cache

import sympy as sp

from sgdtheory.conditions import conjuncts
from sgdtheory.hypotheses import ForAll, Holds, Setting
from sgdtheory.linear.notation import has_matrices, is_matrix, random_parts, scale_and_factors
from sgdtheory.notation import Mean, Norm, bound_in, substitute, unfold
from sgdtheory.proofs import Goal, NoMethod, Open, Outcome, Proof, Prover, Step, attempt
from sgdtheory.provers.asymptotics import by_rates_alone
from sgdtheory.provers.large_indices import far_out, with_limits_as_lemmas
from sgdtheory.provers.matrices import by_matrix_algebra
from sgdtheory.provers.rules import require_values
from sgdtheory.region import Region, usable_lemmas
from sgdtheory.statements import Asymptotic, AtLeast, AtMost, Equal, Statement, TendsInLaw, TendsTo


def _known(goal: Goal) -> list[Statement]:
    """The lemmas that apply. A limit in another index, with this one held, says nothing here."""
    assert isinstance(goal.statement, Asymptotic)
    index = goal.statement.index
    moved = (_in_index(each, index) for each in usable_lemmas(far_out(goal)))
    return [each for each in moved if getattr(each, "index", index) == index]


def _in_index(statement: Statement, index: sp.Symbol) -> Statement:
    if not isinstance(statement, Asymptotic) or index in statement.free_symbols:
        return statement
    moved = statement.map(lambda side: substitute(side, {statement.index: index}))
    return replace(moved, index=index)


def _settled(goal: Goal, derived: sp.Basic, steps: list[Step]) -> Outcome:
    """The limit is ``derived``, and it remains to compare that with the claimed one."""
    statement = goal.statement
    if derived != statement.claimed:
        plain = tuple(each for each in goal.given if not isinstance(each, Setting | ForAll))
        if not _is_identity(Equal(derived, statement.claimed), plain):
            return Open("the limit that follows was not shown to be the claimed one")
        steps = [*steps, Step("Multiplied out,", Equal(derived, statement.claimed))]
    return Proof((*steps, Step("Therefore", statement)))


@lru_cache(maxsize=512)
def _is_identity(equation: Equal, given: tuple[sp.Basic, ...]) -> bool:
    return isinstance(attempt(by_matrix_algebra, Goal(equation, given)), Proof)


def by_slutsky(parts: Mapping[sp.MatrixExpr, sp.MatrixExpr]) -> Prover:
    """The vector is the sum of ``matrix · part`` over ``parts``, by the hypotheses' equations.

    Lemmas say that each part vanishes in the mean, but for one that has a Gaussian limit. With no
    such part, this proves that the mean of the vector's norm tends to 0.
    """
    terms = [matrix * part for part, matrix in parts.items()]
    total = sum(terms[1:], terms[0])

    def prover(goal: Goal) -> Outcome:
        statement = goal.statement
        vector = statement.quantity if isinstance(statement, TendsInLaw) else _measured(statement)
        factors = sp.Tuple(*parts.values())
        constant = isinstance(statement, Asymptotic) and not factors.has(statement.index)
        if vector is None or not constant or random_parts(factors):
            raise NoMethod("the statement is no limit of a random vector with constant factors")
        known = _known(goal)
        small = {_measured(each): each for each in known if each.claimed == 0}
        laws = {each.quantity: each for each in known if isinstance(each, TendsInLaw)}
        large = [part for part in parts if part not in small]
        if len(large) != isinstance(statement, TendsInLaw) or not set(large) <= set(laws):
            return Open("a part is not known to vanish, or to have a limit law")
        if not _is_identity(Equal(vector, total), far_out(goal).given):
            return Open("the vector was not shown to be the sum of its parts")
        steps = [Step("By the equations of the model,", Equal(vector, total))]
        steps += [Step("An earlier step gives", small.get(part) or laws[part]) for part in parts]
        if not large:
            if statement.quantity != Mean(Norm(vector)) or statement.claimed != 0:
                return Open("only a mean norm that tends to 0 follows")
            return Proof((*steps, Step("By the triangle inequality,", statement)))
        matrix = parts[large[0]]
        derived = matrix * laws[large[0]].claimed * matrix.T
        text = (
            "A part that vanishes in the mean vanishes in probability. By Slutsky's theorem, and "
            "as a linear image of a Gaussian is Gaussian,"
        )
        return _settled(goal, derived, [*steps, Step(text, statement.claiming(derived))])

    return prover


def _measured(statement: Statement) -> sp.MatrixExpr | None:
    """The X of a limit of E‖X‖ or E‖X‖²."""
    if isinstance(statement, TendsTo) and isinstance(statement.quantity, Mean):
        norm, power = statement.quantity.args[0].as_base_exp()
        if isinstance(norm, Norm) and power in (1, 2):
            return norm.args[0]
    return None


def by_continuity(goal: Goal) -> Outcome:
    """A lemma writes the quantity as a polynomial in matrices and numbers with known limits."""
    statement = goal.statement
    if not isinstance(statement, TendsTo):
        raise NoMethod("the statement is no limit")
    known = _known(goal)
    form = next(_forms(statement.quantity, known), None)
    if form is None:
        raise NoMethod("no lemma gives the quantity at a finite index")
    limits = _Limits(known, statement.index)
    derived = limits.of(form.claimed)
    require_values(Equal(derived, derived), Region(goal.given))
    text = "Sums, products and traces of matrices are continuous."
    steps = [Step("An earlier step gives", form), *limits.steps()]
    return _settled(goal, derived, [*steps, Step(text, statement.claiming(derived))])


def _forms(quantity: sp.Basic, known: list[Statement]) -> Iterator[Equal]:
    """The known identities for the quantity, or for a matrix that it is a multiple of."""
    for identity in (each for each in known if isinstance(each, Equal)):
        if identity.quantity == quantity:
            yield identity
        elif is_matrix(quantity) and scale_and_factors(quantity)[1] == [identity.quantity]:
            terms = (
                scale_and_factors(quantity)[0] * x for x in sp.MatAdd.make_args(identity.claimed)
            )
            yield Equal(quantity, sp.MatAdd(*terms))


def by_closedness(index: sp.Symbol) -> Prover:
    """A lemma gives an order at every ``index``, and the statement is the order of its limits."""

    def prover(goal: Goal) -> Outcome:
        if any(index in each.free_symbols for each in (goal.statement, *goal.given)):
            raise NoMethod(f"the statement or a hypothesis depends on {index}")
        known = _known(goal.saying(TendsTo(sp.S.Zero, sp.S.Zero, index)))
        for order in (each for each in known if isinstance(each, AtLeast | AtMost)):
            limits = _Limits(known, index)
            if order.map(limits.of) == goal.statement:
                ending = Step("The semidefinite cone is closed, so in the limit", goal.statement)
                return Proof((Step("An earlier step gives", order), *limits.steps(), ending))
        return Open("no known order has this one as its limit")

    return prover


class _Limits:
    """The limit of a polynomial in quantities whose finite limits are known."""

    def __init__(self, known: list[Statement], index: sp.Symbol) -> None:
        self.index = index
        self.known = [
            x for x in known if isinstance(x, TendsTo) and not x.claimed.has(sp.oo, -sp.oo)
        ]
        self.used: dict[Statement, None] = {}

    def steps(self) -> list[Step]:
        return [Step("Here", each) for each in self.used]

    def of(self, node: sp.Basic) -> sp.Basic:
        if self.index not in node.free_symbols:
            return node
        if (lemma := next((x for x in self.known if x.quantity == node), None)) is not None:
            self.used[lemma] = None
            return lemma.claimed
        if isinstance(node, sp.BlockMatrix):
            return sp.BlockMatrix([list(map(self.of, row)) for row in node.blocks.tolist()])
        if isinstance(node, sp.MatMul):
            return self._of_product(node)
        if isinstance(node, sp.Add | sp.Mul | sp.Transpose | sp.Trace):
            return node.func(*map(self.of, node.args))
        raise NoMethod(f"no limit of {node} is known")

    def _of_product(self, node: sp.MatMul) -> sp.MatrixExpr:
        """A known limit may be that of a factor together with a part of the scale."""
        scale, factors = node.as_coeff_matrices()
        forms = {x: scale_and_factors(x.quantity) for x in self.known if is_matrix(x.quantity)}
        images = []
        for factor in factors:
            bare = factor.arg if isinstance(factor, sp.Transpose) else factor
            lemma = next((x for x, (_, parts) in forms.items() if parts == [bare]), None)
            if lemma is None:
                images.append(self.of(factor))
            else:
                self.used[lemma], scale = None, scale / forms[lemma][0]
                images.append(factor.xreplace({bare: lemma.claimed}))
        return self.of(scale) * sp.MatMul(*images)


def by_theorem(goal: Goal) -> Outcome:
    """Apply a lemma about the same quantity, after checking each of its hypotheses."""
    statement = goal.statement
    for theorem in goal.lemmas:
        if theorem.statement.claiming(statement.claimed) == statement:
            others = replace(goal, lemmas=tuple(each for each in goal.lemmas if each != theorem))
            checks = _checks(theorem.given, others.saying(theorem.statement))
            steps = [
                *checks,
                Step("All its hypotheses hold, so the theorem gives", theorem.statement),
            ]
            return _settled(goal, theorem.statement.claimed, steps)
    raise NoMethod("no lemma is about this quantity")


@lru_cache(maxsize=256)
def _checks(hypotheses: tuple[sp.Basic, ...], goal: Goal) -> tuple[Step, ...]:
    stated = Region(goal.given)
    # Lemmas add only comparisons of numbers, and weighing them all is slow.
    for hypothesis in (each for each in hypotheses if not isinstance(each, Holds)):
        if has_matrices(hypothesis) and not stated.implies(hypothesis):
            raise NoMethod(f"the theorem's hypothesis {hypothesis} was not shown to hold")
    region, steps = Region.of(goal), []
    if not region.has_points():
        raise NoMethod("no point was found that meets the hypotheses")
    for hypothesis in hypotheses:
        if region.implies(hypothesis):
            continue
        met = _known_form(_about(hypothesis, goal)) if isinstance(hypothesis, Holds) else None
        if met is None:
            raise NoMethod(f"the theorem's hypothesis {hypothesis} was not shown to hold")
        if met == hypothesis.statement.map(unfold):
            steps.append(Step("The theorem needs this, which holds:", hypothesis.statement))
        else:
            steps.append(Step("The theorem needs", hypothesis.statement))
            steps.append(Step("With the identities put in, that is this, which holds:", met))
    return tuple(steps)


def _about(hypothesis: Holds, goal: Goal) -> Goal:
    """The goal's hypotheses on a symbol that it holds fixed do not last as that symbol grows."""
    said = hypothesis.statement
    if said.index == getattr(goal.statement, "index", None):
        return goal.saying(said)
    given = tuple(each for each in conjuncts(goal.given) if said.index not in each.free_symbols)
    return Goal(said, given, goal.lemmas)


def _known_form(goal: Goal) -> Statement | None:
    """A form of the statement that a lemma gives, or that an expansion shows."""
    # An identity at one value of a symbol cannot be put in under a sum over that symbol.
    restricted = sp.Tuple(*far_out(goal).given).free_symbols
    restricted &= bound_in(unfold(goal.statement.quantity))
    known = [each.map(unfold) for each in _known(goal) if not each.free_symbols & restricted]
    goal = with_limits_as_lemmas(goal)
    # The forms with identities put in come last, and are the quickest to expand.
    forms = [*_sufficient(goal.statement.map(unfold), known)][::-1]
    expanded = (x for x in forms if isinstance(attempt(by_rates_alone, goal.saying(x)), Proof))
    return next((each for each in forms if each in known), None) or next(expanded, None)


def _sufficient(statement: Statement, known: list[Statement]) -> Iterator[Statement]:
    """Statements that each imply this one: itself, then with known identities put in."""
    assert isinstance(statement, Asymptotic)
    yield statement
    if isinstance(statement, TendsTo) and is_matrix(statement.quantity):
        (scale, matrices), (limit, same) = (
            scale_and_factors(side) for side in (statement.quantity, statement.claimed)
        )
        if matrices == same and not any(each.has(statement.index) for each in matrices):
            yield from _sufficient(TendsTo(scale, limit, statement.index), known)
            return
    for identity in (each for each in known if isinstance(each, Equal)):
        rewritten = statement.quantity.xreplace({identity.quantity: identity.claimed})
        if rewritten != statement.quantity and statement.index in identity.free_symbols:
            others = [each for each in known if each is not identity]
            yield from _sufficient(replace(statement, quantity=rewritten), others)
