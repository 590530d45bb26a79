"""Check one typed claim."""

import argparse

from sgdcheck.terminal import print_json, say
from sgdcheck.typed import CheckResult, check
from sgdcheck.verdicts import exit_status


def execute(arguments: argparse.Namespace) -> int:
    result = check(arguments.claim, arguments.assume, arguments.timeout)
    if arguments.json:
        print_json(result.as_json())
    else:
        _show(result)
    return exit_status([] if result.verdict.passes else [result.verdict])


def _show(result: CheckResult) -> None:
    say(f"claim: {result.claim}")
    if result.assumptions:
        say(f"given: {', '.join(result.assumptions)}")
    say(result.summary)
    for number, step in enumerate(result.steps, start=1):
        say(f"  {number}. {step}")
    if result.mend:
        say(f'It is proved with --assume "{result.mend}".')
