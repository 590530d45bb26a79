"""The numerical side: one blind measurement for each grid point, shared by a claim's mutants."""

from collections.abc import Sequence
from dataclasses import dataclass

import mpmath as mp
import numpy as np

from sgdcheck.claims import Claim
from sgdcheck.evidence.agreement import (
    Agreement,
    agreement,
    doubt,
    drifts_like_a_logarithm,
    is_near_miss,
)
from sgdcheck.evidence.intervals import BITS, Interval, digits
from sgdcheck.evidence.observations import Observation, observe
from sgdcheck.evidence.points import broken_hypothesis, exact_point, grid_of, spelled
from sgdcheck.evidence.symbolic import edits_of
from sgdcheck.grids import GridPoint
from sgdcheck.results import LinkTest, NumericalEvidence, Reading
from sgdcheck.settings import TEST_LEVEL, Settings
from sgdcheck.verdicts import Numerical
from sgdnumerics.estimates import NotMeasurable
from sgdtheory import statements as says
from sgdtheory.balls import Undefined
from sgdtheory.proofs import NoMethod
from sgdtheory.text import to_text


@dataclass(frozen=True)
class MutantReading:
    """``known_false``: it sets the same quantity equal to a value that surely differs."""

    outcome: Numerical = Numerical.INCONCLUSIVE
    known_false: bool = False


def measure(
    claim: Claim, settings: Settings, with_mutants: bool
) -> tuple[NumericalEvidence, list[MutantReading]]:
    readings, observations = [], []
    with mp.workprec(BITS):
        for point in grid_of(claim):
            broken = broken_hypothesis(claim.given, exact_point(claim, point))
            if broken is not None:
                reason = f"the grid point {spelled(point)} breaks {to_text(broken)}"
                return NumericalEvidence(outcome=Numerical.ERROR, reason=reason), []
            try:
                observations.append(observe(claim, point, settings))
                readings.append(_reading(claim.says, point, observations[-1]))
            except (NotMeasurable, NoMethod, Undefined) as obstacle:
                outcome = Numerical.INCONCLUSIVE
                readings.append(Reading(at=spelled(point), outcome=outcome, note=str(obstacle)))
        mutants = []
        if with_mutants and claim.says is not None:
            mutants = [_mutant(claim.says, edit, observations) for _, edit in edits_of(claim)]
    outcome = _overall(readings)
    notes = (reading.note for reading in readings if reading.outcome is outcome)
    reason = next(notes, "no admissible point was found") if outcome is not Numerical.AGREES else ""
    return NumericalEvidence(outcome=outcome, reason=reason, readings=readings), mutants


def _overall(points: Sequence[Reading | Agreement]) -> Numerical:
    outcomes = {each.outcome for each in points}
    if Numerical.DISAGREES in outcomes:
        return Numerical.DISAGREES
    agrees = Numerical.AGREES in outcomes and not any(each.doubtful for each in points)
    return Numerical.AGREES if agrees else Numerical.INCONCLUSIVE


def _reading(statement: says.Statement | None, point: GridPoint, seen: Observation) -> Reading:
    tests = [
        LinkTest(**vars(test), passed=not test.p_value < TEST_LEVEL) for test in seen.estimate.tests
    ]
    if statement is None:
        claimed, found = None, Agreement(Numerical.INCONCLUSIVE, note="an illustration")
    else:
        claimed, found = _compare(statement, seen)
        if claimed is not None and is_near_miss(statement, seen.measured, claimed):
            found = doubt("just outside an estimated error bar")
    failed = next((test for test in tests if not test.passed), None)
    if failed:
        found = Agreement(Numerical.DISAGREES, note=f"{failed.subject}: {failed.detail}")
    prefix = "exponent " if isinstance(statement, says.Rate) else ""
    return Reading(
        at=spelled(point),
        measured=prefix + digits(seen.measured.middle, seen.measured.known_digits),
        error=digits(np.array([[seen.measured.radius.max()]]), 2),
        claimed="" if claimed is None else prefix + digits(claimed.middle),
        method=seen.estimate.method,
        tests=tests,
        **vars(found),
    )


def _compare(statement: says.Statement, seen: Observation) -> tuple[Interval | None, Agreement]:
    try:
        if isinstance(statement, says.Rate):
            claimed = seen.exponent_of(statement.claimed, statement.index)
        else:
            claimed = seen.value_of(statement.claimed)
    except Undefined as cause:
        return None, Agreement(Numerical.DISAGREES, note=f"the claimed side is undefined: {cause}")
    except NoMethod as obstacle:
        return None, Agreement(Numerical.INCONCLUSIVE, note=f"the claimed side: {obstacle}")
    found = agreement(statement, seen.measured, claimed)
    if isinstance(statement, says.Rate) and found.slack == "tight":
        drift = _drift(statement, seen)
        if drift > 0 or (drift < 0 and isinstance(statement, says.Theta)):
            found = doubt("the ratio drifts like a logarithm")
    return claimed, found


def _drift(rate: says.Rate, seen: Observation) -> int:
    log_horizons, log_ratios = [], []
    for horizon, value in seen.estimate.trace:
        size = Interval.of(value).size
        if horizon >= 10 and size:
            log_horizons.append(float(mp.log(horizon)))
            claimed = seen.value_at(rate.claimed, rate.index, horizon).size
            log_ratios.append(float(mp.log(size / claimed)))
    return drifts_like_a_logarithm(log_horizons, log_ratios)


def _mutant(statement: says.Statement, edit: object, seen: Sequence[Observation]) -> MutantReading:
    outcomes, differs = [], False
    for observation in seen:
        claimed, found = _compare(statement.claiming(edit), observation)
        if found.outcome is Numerical.DISAGREES:
            return MutantReading(found.outcome)
        outcomes.append(found)
        if isinstance(statement, says.Equal | says.TendsTo | says.TendsInLaw | says.Theta):
            original, _ = _compare(statement, observation)
            if original and claimed:
                differs |= agreement(statement, original, claimed).outcome is Numerical.DISAGREES
    return MutantReading(_overall(outcomes), differs)
