"""The results that this appendix proves. Their statements are reconstructed from the proofs."""

from sgdcheck import Theorem

CONVERGENCE = Theorem(
    "history-convergence",
    "Convergence with historical errors",
    "F is μ-strongly convex and L-smooth, and the steps are Dt^−α with 1/2 < α < 1. The noise ξ is "
    "a martingale difference with variance at most σ². The historical error b_t is known at time "
    "t, and has mean square at most B/t. Then θ_t tends to θ* almost surely, and from step n on "
    "its mean squared error a_t has an explicit bound.",
    (
        r"\theta_{t+1} = \theta_t - \eta_t (\nabla F(\theta_t) + \xi_{t+1} + b_t), \qquad "
        r"b_t = \sum_{s \le t} W_{t,s} \varepsilon_s + \delta_t",
        r"a_t \le a_n \exp\left(-\frac{\mu D (t^{1-\alpha} - n^{1-\alpha})}{2(1-\alpha)}\right)"
        r" + \frac{4D\sigma^2}{\mu} t^{-\alpha} + \frac{12B}{\mu^2 t}",
        r"n = \left\lceil \max\left(1, (DL)^{1/\alpha}, (4/(\mu D))^{1/(1-\alpha)}\right)"
        r" \right\rceil",
    ),
)
AVERAGING = Theorem(
    "history-averaging",
    "Cumulative errors and the averaged limit law",
    "Suppose that E‖b_t‖² ≤ B t^−β. The cumulative error B_T vanishes in mean square if β > 1, and "
    "its covariance is bounded if β = 1. For β < 1 that covariance may vanish, settle, oscillate "
    "or diverge. Suppose also that F is strongly convex and smooth, and that its Hessian is H at "
    "θ* and Lipschitz about it. Let the pairs (ξ_t, ε_t) be i.i.d., let ½ < α < 1 and "
    "β > max{½, 2α − 1}, and let the cumulative weights K_{T,s} and the remainders δ_t meet the "
    "conditions below. Then the averaged iterate is asymptotically normal. For β > 1 its "
    "covariance is H⁻¹SH⁻ᵀ, without those four conditions.",
    (
        r"b_t = \sum_{s=1}^{t} W_{t,s}\, \varepsilon_s + \delta_t, \qquad "
        r"B_T = \frac{1}{\sqrt{T}} \sum_{t=1}^{T} b_t, \qquad K_{T,s} = \sum_{t=s}^{T} W_{t,s}, "
        r"\qquad \mathrm{Cov}(\xi_t, \varepsilon_t) = C_0",
        r"\frac{1}{T} \sum_{s=1}^{T} K_{T,s} \to K, \qquad "
        r"\frac{1}{T} \sum_{s=1}^{T} K_{T,s}\, Q\, K_{T,s}^\top \to \Gamma, \qquad "
        r"\max_{s \le T} \frac{\lVert K_{T,s} \rVert}{\sqrt{T}} \to 0, \qquad "
        r"\frac{1}{\sqrt{T}} \sum_{t=1}^{T} \delta_t \to 0 \text{ in } L^2",
        r"\frac{1}{\sqrt{T}} \sum_{t=1}^{T} e_t \Rightarrow N\left(0,\ H^{-1} \left(S + \Gamma + "
        r"C_0 K^\top + K C_0^\top\right) H^{-\top}\right)",
    ),
    definitions=("eq:pr_linearization+2", "eq:joint_limit_covariance+1"),
)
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
LOWER_BOUND = Theorem(
    "history-lower-bound",
    "The lower bound on the cumulative covariance",
    "Let b_t be a sum of the innovations with scalar weights that add up to one. Then the "
    "cumulative covariance Γ_T exceeds Q by Q times the flatness Φ_T of the cumulative weights. "
    "If Q ≠ 0, it tends to Q exactly when Φ_T tends to 0. So with C₀ = 0, no such history gives "
    "the averaged iterate a smaller covariance than independent errors of covariance Q do.",
    (
        r"k_{T,s} = \sum_{t=s}^{T} w_{t,s}, \qquad "
        r"\Phi_T = \frac{1}{T} \sum_{s=1}^{T} (k_{T,s} - 1)^2, \qquad \Gamma_T - Q = \Phi_T\, Q",
        r"H^{-1} (S + \Gamma) H^{-\top} \succeq H^{-1} (S + Q) H^{-\top}",
    ),
)
ATTAINABILITY = Theorem(
    "history-attainability",
    "A polynomial gain attains the lower bound",
    "Take the gain γ_1 = 1 and γ_t = a t^−ρ after that, with ½ < ρ < 1 and 0 < a ≤ 2^ρ. A single "
    "error then falls more slowly than under the running average, but the cumulative weights "
    "flatten and Γ_T tends to Q. If ρ > 2α − 1 and C₀ = 0, the averaged iterate attains the lower "
    "bound.",
    (
        r"b_t = (1 - \gamma_t)\, b_{t-1} + \gamma_t\, \varepsilon_t, \qquad "
        r"\mathbb{E}\lVert b_t \rVert^2 = \mathrm{tr}(Q)\, v_t, \qquad v_t = \Theta(t^{-\rho}), "
        r"\qquad \Gamma_T = Q \left[1 + O(T^{\rho - 1})\right]",
        r"\frac{1}{\sqrt{T}} \sum_{t=1}^{T} e_t \Rightarrow "
        r"N\left(0,\ H^{-1} (S + Q) H^{-\top}\right)",
    ),
)
