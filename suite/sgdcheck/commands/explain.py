"""sgdcheck explain"""

import argparse

from sgdcheck.catalogue import select
from sgdcheck.explanation import explanation
from sgdcheck.runner import run
from sgdcheck.settings import Settings
from sgdcheck.terminal import print_json, say


def execute(arguments: argparse.Namespace) -> int:
    results = run(select(arguments.select), Settings.from_arguments(arguments))
    if arguments.json:
        print_json(results.model_dump(mode="json"))
    else:
        say("\n\n".join(map(explanation, results.claims)))
    return results.status
