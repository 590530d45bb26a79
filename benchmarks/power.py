"""Put every mutant of the catalogue to both sides, and drop each hypothesis before the prover.

python benchmarks/power.py [SELECT…]
"""

import sys
from collections import Counter

from sgdcheck import Settings, run, select


class EveryChallenge(Settings):
    """The quick profile's measurements, with the full profile's challenges."""

    @property
    def thorough(self) -> bool:
        return True


def main() -> None:
    claims = run(select(sys.argv[1:]), EveryChallenge()).claims
    mutants = [mutant for claim in claims for mutant in claim.mutant_details]
    sides = Counter(
        (each.symbolic == "disproof", each.numerical == "disagrees")
        for each in mutants
        if each.fate == "caught"
    )
    rows = {
        "mutants": len(mutants),
        **Counter(str(each.fate) for each in mutants),
        "caught by both sides": sides[True, True],
        "caught by the prover only": sides[True, False],
        "caught by the measurement only": sides[False, True],
        "crashed the prover": sum(each.symbolic == "error" for each in mutants),
        **Counter(f"hypotheses {h.need}" for claim in claims for h in claim.hypotheses if h.need),
    }
    print("| | Count |\n|---|---|")
    for name, count in rows.items():
        print(f"| {name} | {count} |")


if __name__ == "__main__":
    main()
