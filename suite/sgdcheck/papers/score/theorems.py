"""The results that this appendix proves. Their statements are reconstructed from the proofs."""

from sgdcheck.claims import Theorem

CORRECTION = Theorem("score-correction", "The correction is exact")
NOISE = Theorem("score-noise", "The corrected score meets the classical noise conditions")
CONVEX = Theorem("score-convex", "Convex convergence")
STRONGLY_CONVEX = Theorem("score-strongly-convex", "Strongly convex rates")
LAST_ITERATE = Theorem("score-last-iterate", "The limit laws of the last iterate")
AVERAGE = Theorem("score-average", "The limit laws of the average")
NONCONVEX = Theorem("score-nonconvex", "Nonconvex stationarity")
REGRESSION = Theorem("score-regression", "Regression on nonlinear features")
