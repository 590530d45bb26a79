"""sgdcheck simulate: a model's moments by simulation, beside the exact ones."""

import argparse

from sgdcheck.models.display import simulation_lines
from sgdcheck.models.sampling import simulate
from sgdcheck.models.subjects import as_json
from sgdcheck.terminal import print_json, progress, say


def execute(arguments: argparse.Namespace) -> int:
    steps, replicates = arguments.steps, arguments.replicates
    with progress("simulating", steps * replicates) as advance:
        options = {"threads": arguments.threads, "device": arguments.device, "progress": advance}
        result = simulate(arguments.model, steps, replicates, arguments.seed, **options)
    if arguments.json:
        print_json(as_json(result))
    else:
        say("\n".join(simulation_lines(result)))
    return 3 if result.overflow else 1 if result.agrees is False else 0
