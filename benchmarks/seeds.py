"""Do other seeds give the same verdicts?

    python benchmarks/seeds.py [FIRST LAST]

A seed reaches only the measures that ask for one. So a verdict can change only if such a measure's
outcome does, and this repeats just those.
"""

import inspect
import sys
from functools import partial

from sgdcheck import Claim, Settings, select
from sgdcheck.evidence.numerical import measure
from sgdcheck.workers import run_tasks


def is_random(claim: Claim) -> bool:
    parameters = inspect.signature(claim.measure).parameters.values() if claim.measure else ()
    return any(each.name == "seed" or each.kind is each.VAR_KEYWORD for each in parameters)


def outcomes(claim: Claim, seeds: range) -> tuple[list[str], list[float]]:
    """The outcome at the default seed and then at the others, and every test's p-value."""
    found = [measure(claim, Settings(seed), with_mutants=False)[0] for seed in (0, *seeds)]
    tests = (test for each in found[1:] for reading in each.readings for test in reading.tests)
    return [each.outcome for each in found], [test.p_value for test in tests]


def main(first: int = 1, last: int = 20) -> int:
    claims, seeds = list(filter(is_random, select().claims)), range(first, last + 1)
    tasks = [partial(outcomes, claim, seeds) for claim in claims]
    changed, p_values = 0, []
    for position, answer in run_tasks(tasks, Settings().workers, timeout=3600):
        if isinstance(answer, BaseException):
            raise answer
        p_values += answer[1]
        if len(set(answer[0])) > 1:
            changed += 1
            print(claims[position].id, *answer[0])
    print(f"{len(claims)} claims take a seed; {changed} changed outcome over {len(seeds)} seeds.")
    print(f"The least of {len(p_values)} p-values is {min(p_values):.2g}.")
    return int(changed > 0)


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:])))
