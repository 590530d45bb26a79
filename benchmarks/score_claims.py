"""Score `sgdcheck check` on a file of labelled claims. The status is 1 if a verdict is unsound."""

import argparse
import json
import os
import sys
from collections import Counter
from pathlib import Path
from statistics import median

from sgdcheck.typed import check
from sgdcheck.verdicts import Verdict


def cpu_seconds() -> float:
    """Of this process and its finished workers."""
    return sum(os.times()[:4])


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path)
    parser.add_argument("ids", nargs="*", help="default: every claim in the file")
    parser.add_argument("--timeout", type=float, default=20)
    arguments = parser.parse_args()
    cases = json.loads(arguments.file.read_text(encoding="utf-8"))["claims"]
    tally: Counter[str] = Counter()
    seconds = []
    for case in (case for case in cases if not arguments.ids or case["id"] in arguments.ids):
        start = cpu_seconds()
        result = check(case["claim"], case["assume"], arguments.timeout)
        seconds.append(cpu_seconds() - start)
        verdict = result.verdict
        side = "right" if verdict.passes == case["truth"] else "wrong"
        side = side if verdict.passes or verdict.denies else "open"
        tally[side] += 1
        tally["rigorous"] += side == "right" and verdict in (Verdict.PROVED, Verdict.REFUTED)
        print(f"{side:5} {seconds[-1]:4.1f} s  {case['id']}: {result.summary}", flush=True)
    print(
        f"{len(seconds)} claims: {tally['right']} right ({tally['rigorous']} proved or refuted), "
        f"{tally['open']} open, {tally['wrong']} wrong; median {median(seconds):.1f} CPU-seconds"
    )
    return int(tally["wrong"] > 0)


if __name__ == "__main__":
    sys.exit(main())
