"""The choice of a method for each operator, and the closed forms of sums."""

from contextlib import suppress
from functools import partial

import sympy as sp

from sgdtheory.integrals import Case, integrate
from sgdtheory.operators import OPERATORS, opened
from sgdtheory.proofs import Goal, NoMethod, Proof, attempt
from sgdtheory.provers.induction import by_induction
from sgdtheory.provers.summation import Diverges, _values
from sgdtheory.rates.regimes import WHOLE, Regime, explore
from sgdtheory.reduction.cases import case
from sgdtheory.reduction.derivatives import derivative_values
from sgdtheory.reduction.fractions import by_partial_fractions
from sgdtheory.reduction.limits import limit_values
from sgdtheory.reduction.waves import sum_of_waves
from sgdtheory.region import Region
from sgdtheory.statements import Equal


def values_of(node: sp.Expr, region: Region) -> list[Case]:
    """A case's value is None where there is none. Raises NoMethod if some case is unknown."""
    if isinstance(node, sp.Integral):
        return integrate(node, region)
    if isinstance(node, sp.Limit):
        return limit_values(node, region)
    if isinstance(node, sp.Derivative):
        return derivative_values(node, region)
    if any(end.is_infinite for end in opened(node)[0].ends):
        return _series(node, region)
    return _finite(node, region)


def _series(node: sp.Expr, region: Region) -> list[Case]:
    cases = []
    for regime, answer in explore(partial(_values, (node,)), Regime(region, WHOLE)):
        if isinstance(answer, NoMethod):
            raise answer
        value = None if isinstance(answer, Diverges) else answer[node]
        if value is not None and value.has(*OPERATORS):
            raise NoMethod("the series has no closed form that is known")
        cases.append(case(regime.region, node, value, "From the form of its terms,"))
    return cases


def _finite(node: sp.Expr, region: Region) -> list[Case]:
    """SymPy proposes a closed form, and induction decides."""
    if node.function.has(*OPERATORS):
        raise NoMethod("the terms are not in closed form")
    if isinstance(node, sp.Sum):
        with suppress(NoMethod):
            return [case(region, node, by_partial_fractions(node, region), "By partial fractions,")]
        with suppress(NoMethod):
            return [case(region, node, sum_of_waves(node, region), "By telescoping the waves,")]
    proposal = node.doit().replace(sp.Piecewise, lambda *branches: branches[-1][0])
    if proposal.has(*OPERATORS, sp.hyper, sp.harmonic, sp.zoo, sp.nan, sp.I):
        raise NoMethod("no closed form was proposed")
    if not isinstance(attempt(by_induction, Goal(Equal(node, proposal), region.given)), Proof):
        raise NoMethod("the proposed closed form was not confirmed")
    return [case(region, node, proposal, "By induction,")]
