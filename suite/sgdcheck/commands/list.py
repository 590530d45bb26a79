"""sgdcheck list"""

import argparse

from sgdcheck.catalogue import select
from sgdcheck.terminal import print_json, print_table


def execute(arguments: argparse.Namespace) -> int:
    selection = select(arguments.select)
    rows = [
        {"id": claim.id, "role": claim.role, "theorem": page.theorem.id, "title": claim.title}
        for page in selection.pages
        for claim in page.claims
        if claim in selection.claims
    ]
    if arguments.json:
        print_json({"claims": rows})
    else:
        print_table(list(rows[0]), [list(row.values()) for row in rows])
    return 0
