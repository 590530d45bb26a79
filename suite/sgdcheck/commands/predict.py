"""sgdcheck predict: a model's limits and its exact moments."""

import argparse

from sgdcheck.files import require_writable
from sgdcheck.models.display import approach_panels, prediction_lines
from sgdcheck.models.prediction import predict
from sgdcheck.models.subjects import as_json
from sgdcheck.terminal import print_json, say


def execute(arguments: argparse.Namespace) -> int:
    if arguments.plot:
        require_writable(arguments.plot.parent, [arguments.plot.name])
    prediction = predict(arguments.model, arguments.steps)
    if arguments.plot:
        from sgdcheck.report.drawing import draw  # Matplotlib is slow to import.

        draw(approach_panels(prediction), arguments.plot)
    if arguments.json:
        print_json({key: value for key, value in as_json(prediction).items() if key != "curves"})
    else:
        say("\n".join(prediction_lines(prediction)))
    return 0
