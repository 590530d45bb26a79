"""sgdcheck coverage"""

import argparse
from collections import Counter
from dataclasses import asdict

from sgdcheck.catalogue import select
from sgdcheck.coverage import coverage
from sgdcheck.displays import read_paper
from sgdcheck.terminal import print_json, print_table, say


def execute(arguments: argparse.Namespace) -> int:
    found = coverage(read_paper(arguments.paper), select(arguments.select))
    counts = Counter(display.status for display in found.displays)
    if arguments.json:
        print_json({**asdict(found), "counts": counts})
        return 0
    rows = [[each.line, each.anchor, each.status, " ".join(each.claims)] for each in found.displays]
    print_table(["line", "display", "status", "claims"], rows)
    parts = "".join(f", {count} {status}" for status, count in counts.most_common())
    say(f"\n{len(found.displays)} displays{parts}")
    if found.unmatched:
        say(f"Claims name displays that the paper lacks: {', '.join(found.unmatched)}")
    return 0
