"""Points that meet a goal's hypotheses, and the hunt for one at which the goal fails."""

from sgdtheory.witnesses.hunt import find_witness
from sgdtheory.witnesses.points import admissible_points
from sgdtheory.witnesses.suspects import special_points

__all__ = ["admissible_points", "find_witness", "special_points"]
