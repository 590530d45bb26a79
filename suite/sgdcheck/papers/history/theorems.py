"""The results that this appendix proves. Their statements are reconstructed from the proofs."""

from sgdcheck.claims import Theorem

CONVERGENCE = Theorem("history-convergence", "Convergence with historical errors")
AVERAGING = Theorem("history-averaging", "Cumulative errors and the averaged limit law")
EXAMPLES = Theorem(
    "history-examples",
    "The running and the recursive average",
    "The error b_t averages the innovations with the gain c/t, where c > ½ and b_0 is not random. "
    "The running average is the case c = 1. Every condition of the averaged limit law holds, with "
    "β = 1, K = I and Γ = 2c/(2c − 1)·Q. The gain c = 1 is the best for a single b_t, while a "
    "larger gain always lowers the covariance of the averaged iterate.",
    (
        r"b_t = \left(1 - \frac{c}{t}\right) b_{t-1} + \frac{c}{t}\, \varepsilon_t "
        r"= \sum_{s=1}^{t} w_{t,s}\, \varepsilon_s + P_{t,0}\, b_0, \qquad "
        r"P_{t,s} = \prod_{j=s+1}^{t} \left(1 - \frac{c}{j}\right), \qquad "
        r"w_{t,s} = \frac{c}{s}\, P_{t,s}",
        r"v_t = \sum_{s=1}^{t} w_{t,s}^2, \qquad k_{T,s} = \sum_{t=s}^{T} w_{t,s}, \qquad "
        r"k_c(x) = c\, x^{c-1} \int_x^1 v^{-c}\, dv",
        r"t\, \mathbb{E}\left[b_t b_t^\top\right] \to \frac{c^2}{2c - 1}\, Q, \qquad "
        r"\frac{1}{\sqrt{T}} \sum_{t=1}^{T} e_t \Rightarrow N\left(0,\ H^{-1} \left(S + "
        r"\frac{2c}{2c - 1}\, Q\right) H^{-\top}\right) \quad \text{if } C_0 = 0",
    ),
)
LOWER_BOUND = Theorem("history-lower-bound", "The lower bound on the cumulative covariance")
ATTAINABILITY = Theorem("history-attainability", "A polynomial gain attains the lower bound")
