"""The symbols and hypotheses of the two examples."""

import sympy as sp

from sgdcheck import grid
from sgdcheck.papers.history.notation import HALF, T, s, t
from sgdcheck.papers.history.scalar_weights import ScalarHistory
from sgdcheck.papers.history.weight_notation import ScalarWeights
from sgdtheory import Largest, integers, reals
from sgdtheory.histories import retained, total_weight, weight

c, x, epsilon = reals("c x epsilon")
(n,) = integers("n")

LARGE_GAIN = c > HALF
FRACTION = [epsilon > 0, epsilon < 1]
AWKWARD_GAINS = grid(c=["0.51", 1, "1.000000001", 2, "7.5"])
PLAIN_GAINS = grid(c=["0.75", 1, "2.5"])

SINGLE_STEP = c**2 / (2 * c - 1)
CUMULATIVE = 2 * c / (2 * c - 1)
POWER_KERNEL, LOG_KERNEL = c * (1 - x ** (c - 1)) / (c - 1), sp.log(1 / x)
KERNEL = sp.Piecewise((LOG_KERNEL, sp.Eq(c, 1)), (POWER_KERNEL, True))
EARLY_RATE = sp.Piecewise(
    (T ** (HALF - c), c < 1), (sp.log(T) / sp.sqrt(T), sp.Eq(c, 1)), (1 / sp.sqrt(T), True)
)
"""The order in T^−½ Σ b_t of the start, and of each early innovation."""

RECURSIVE = ScalarHistory(ScalarWeights(weight), start=retained(t, 0))
mean_total = sp.Sum(total_weight(T, s), (s, 1, T)) / T
mean_square_total = sp.Sum(total_weight(T, s) ** 2, (s, 1, T)) / T
largest_total = Largest(total_weight(T, s), (s, 1, T))
