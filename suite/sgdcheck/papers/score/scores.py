"""The symbols and hypotheses of a general score, for the correction and the noise conditions."""

import sympy as sp

from sgdcheck import point
from sgdtheory import Fixed, MatrixMean, Mean, Norm, Setting, reals, relation, vectors
from sgdtheory.gaussian import RealPart, Score, SlopeAtMost

g = Score
a, K, M, phi = reals("a K M phi")
C, q, w, X, z, Z = vectors("C q w X z Z")
(gradient,) = vectors("∇F")

G = RealPart(g(Z + C))
"""The corrected score."""

ENTIRE = Setting("g(q) is the entire extension of the score g(θ; ·), at a fixed θ")
DRAWS = Setting("C = U + iV, where U and V are N(0, Ω), independent of each other and of Z")
ENVELOPE = [
    SlopeAtMost(w, M * sp.exp(a * Norm(w))),
    M >= 0,
    a >= 0,
]
GRADIENT = [relation(MatrixMean(g(Z)), "==", gradient), Fixed(gradient)]


def is_real(vector: sp.MatrixExpr) -> sp.Basic:
    return relation(RealPart(vector), "==", vector)


def sub_gaussian(vector: sp.MatrixExpr) -> sp.Basic:
    """K is at least the sub-Gaussian norm of the vector's length."""
    return relation(Mean(sp.exp(Norm(vector) ** 2 / K**2)), "<=", 2)


def growth(vector: sp.MatrixExpr) -> sp.Expr:
    """The appendix's b_a."""
    return Norm(vector) * sp.exp(a * Norm(vector))


LINE = point(score="line", M=2, a=0)
GROWTH = point(score="growth", M=1, a=1)
WAVES = point(score="waves", M="1.25", a=1)
"""The scores of ``score_measures``, each with the constants of its envelope."""
