"""Do other seeds give the same verdicts?

    python benchmarks/seeds.py [FIRST LAST]

A seed reaches only the measures that ask for one. This repeats just those, and sets each outcome
beside the symbolic side of the committed report.
"""

import inspect
import sys
from functools import partial
from pathlib import Path

from sgdcheck import Claim, Settings, read_results, select
from sgdcheck.evidence.numerical import measure
from sgdcheck.verdicts import Numerical, decide
from sgdcheck.workers import run_tasks

REPORT = Path(__file__).parent.parent / "reports" / "results.json"


def is_random(claim: Claim) -> bool:
    parameters = inspect.signature(claim.measure).parameters.values() if claim.measure else ()
    return any(each.name == "seed" or each.kind is each.VAR_KEYWORD for each in parameters)


def outcomes(claim: Claim, seeds: range) -> tuple[list[Numerical], list[float]]:
    """The outcome at each seed, and every test's p-value."""
    found = [measure(claim, Settings(seed), with_mutants=False)[0] for seed in seeds]
    tests = (test for each in found for reading in each.readings for test in reading.tests)
    return [each.outcome for each in found], [test.p_value for test in tests]


def main(first: int = 1, last: int = 20) -> int:
    claims, seeds = list(filter(is_random, select().claims)), range(first, last + 1)
    tasks = [partial(outcomes, claim, seeds) for claim in claims]
    stored = {claim.id: claim for claim in read_results(REPORT).claims}
    changed, p_values = 0, []
    for position, answer in run_tasks(tasks, Settings().workers, timeout=3600):
        if isinstance(answer, BaseException):
            raise answer
        p_values += answer[1]
        known = stored[claims[position].id]
        verdicts = {decide(known.symbolic.outcome, x, known.rests_on.values()) for x in answer[0]}
        changed += verdicts != {known.verdict}
        if set(answer[0]) != {known.numerical.outcome}:
            print(f"{known.id} is {', '.join(verdicts)}:", *answer[0])
    print(f"{len(claims)} claims take a seed; {changed} changed verdict over {len(seeds)} seeds.")
    print(f"The least of {len(p_values)} p-values is {min(p_values):.2g}.")
    return int(changed > 0)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
