"""sgdcheck report"""

import argparse

from sgdcheck.catalogue import select
from sgdcheck.commands.run import print_outcome
from sgdcheck.errors import BadInput
from sgdcheck.files import require_writable
from sgdcheck.report.pages import FRONT_FILES, write_report
from sgdcheck.results import read_results
from sgdcheck.runner import run
from sgdcheck.settings import Settings
from sgdcheck.terminal import print_json, say


def execute(arguments: argparse.Namespace) -> int:
    require_writable(arguments.out, FRONT_FILES)
    if arguments.stored and arguments.select:
        raise BadInput("--from rebuilds a whole report, so it takes no selection")
    if arguments.stored:
        results = read_results(arguments.stored)
    else:
        results = run(select(arguments.select), Settings.from_arguments(arguments), figures=True)
    write_report(results, arguments.out, arguments.jobs)
    if arguments.json:
        print_json(results.model_dump(mode="json"))
    else:
        print_outcome(results)
        say(f"The report is {arguments.out / 'README.md'}, and {arguments.out / 'index.html'}.")
    return results.status
