"""The results that this appendix proves. Their statements are reconstructed from the proofs."""

from sgdcheck.claims import Theorem

CONVERGENCE = Theorem("history-convergence", "Convergence with historical errors")
AVERAGING = Theorem("history-averaging", "Cumulative errors and the averaged limit law")
EXAMPLES = Theorem("history-examples", "The running and the recursive average")
LOWER_BOUND = Theorem("history-lower-bound", "The lower bound on the cumulative covariance")
ATTAINABILITY = Theorem("history-attainability", "A polynomial gain attains the lower bound")
