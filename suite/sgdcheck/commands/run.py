"""sgdcheck run"""

import argparse

from sgdcheck.catalogue import select
from sgdcheck.explanation import mutant_summary, resolution_text, tally
from sgdcheck.results import Results
from sgdcheck.runner import run
from sgdcheck.settings import Settings
from sgdcheck.terminal import print_json, print_table, say


def execute(arguments: argparse.Namespace) -> int:
    results = run(select(arguments.select), Settings.from_arguments(arguments))
    if arguments.json:
        print_json(results.model_dump(mode="json"))
        return results.status
    print_table(
        ["claim", "verdict", "resolution", "mutants", "seconds"],
        [
            [
                claim.id,
                claim.verdict,
                resolution_text(claim.resolution),
                mutant_summary(claim),
                f"{claim.seconds:.1f}",
            ]
            for claim in results.claims
        ],
    )
    say()
    print_outcome(results)
    return results.status


def print_outcome(results: Results) -> None:
    """The count of verdicts, and whatever was not as expected."""
    failed = [claim for claim in results.claims if not claim.as_expected]
    for claim in failed:
        control = "a control, yet " * (claim.role == "control")
        say(f"{claim.id}: {control}{claim.verdict}: {claim.reason}\n    {claim.replay}")
    for figure in (figure for theorem in results.theorems for figure in theorem.figures):
        if figure.failure:
            say(f"figure {figure.id}: {figure.failure}")
    outcome = f"{len(failed)} not as expected" if failed else "all as expected"
    say(f"{tally(results.claims)}; {outcome}")
