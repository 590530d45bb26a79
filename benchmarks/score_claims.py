"""Score `sgdcheck check` on labelled claims: python benchmarks/score_claims.py FILE.json [ID…]"""

import json
import sys
import time
from collections import Counter
from pathlib import Path
from statistics import median

from sgdcheck.typed import check
from sgdcheck.verdicts import Verdict


def main(path: str, *ids: str) -> int:
    cases = json.loads(Path(path).read_text(encoding="utf-8"))["claims"]
    tally: Counter[str] = Counter()
    seconds = []
    for case in (case for case in cases if not ids or case["id"] in ids):
        start = time.monotonic()
        result = check(case["claim"], case["assume"])
        seconds.append(time.monotonic() - start)
        verdict = result.verdict
        side = "right" if verdict.passes == case["truth"] else "wrong"
        side = side if verdict.passes or verdict.denies else "open"
        tally[side] += 1
        tally["rigorous"] += side == "right" and verdict in (Verdict.PROVED, Verdict.REFUTED)
        print(f"{side:5} {seconds[-1]:4.1f} s  {case['id']}: {result.summary}", flush=True)
    print(
        f"{len(seconds)} claims: {tally['right']} right ({tally['rigorous']} proved or refuted), "
        f"{tally['open']} open, {tally['wrong']} wrong; median {median(seconds):.1f} s"
    )
    return int(tally["wrong"] > 0)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
