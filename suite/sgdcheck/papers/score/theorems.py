"""The results that this appendix proves. Their statements are reconstructed from the proofs."""

from sgdcheck import Theorem

CORRECTION = Theorem(
    "score-correction",
    "The correction is exact",
    "Z + U is observed and V is drawn, where U and V are independent N(0, Ω), with Ω known and "
    "possibly singular. The score g(θ; ·) extends to an entire function whose derivative has an "
    "exponential envelope. Then the real part of the score at Z + U + iV is unbiased for the "
    "clean score, and so for the gradient.",
    (
        r"\lVert \partial_q g(\theta; q) \rVert \le M(\theta)\, e^{a \lVert q \rVert}",
        r"\mathbb{E}\, \mathrm{Re}\, g(\theta; z + U + iV) = g(\theta; z), \qquad "
        r"\mathbb{E}_t G_t = \nabla F(\theta_t)",
    ),
)
NOISE = Theorem(
    "score-noise",
    "The corrected score meets the classical noise conditions",
    "Let Z be sub-Gaussian, let the clean score have variance at most σ₀² + ρ₀‖∇F‖², and let "
    "M(θ)² ≤ A + B‖∇F(θ)‖². Then the noise ξ of the corrected score has a variance bound of the "
    "same form, and moments of every order. C is the complex noise U + iV.",
    (
        r"\mathbb{E}_t \lVert \xi_t \rVert^2 \le \sigma^2 + \rho \lVert \nabla F(\theta_t) \rVert^2"
        r", \qquad \sigma^2 = \sigma_0^2 + K_a A, \quad \rho = \rho_0 + K_a B",
        r"K_a = \mathbb{E}\left[\lVert C \rVert^2 e^{2a(\lVert Z \rVert + \lVert C \rVert)}\right]",
    ),
)
CONVEX = Theorem(
    "score-convex",
    "Convex convergence",
    "F is convex and L-smooth, the noise conditions hold, and no step exceeds 1/((1 + ρ)L). Then "
    "the average of the iterates, weighted by the steps, has the excess risk below. For steps "
    "c(t + γ)^−α it is O(T^(α−1)) when 1/2 < α < 1, and O(1/log T) when α = 1.",
    (
        r"\mathbb{E} F(\tilde\theta_T) - F^* \le \frac{\mathbb{E} \lVert e_1 \rVert^2 + "
        r"\sigma^2 \sum_{t \le T} \eta_t^2}{2 \sum_{t \le T} \eta_t}",
    ),
)
STRONGLY_CONVEX = Theorem(
    "score-strongly-convex",
    "Strongly convex rates",
    "F is μ-strongly convex and L-smooth, the noise conditions hold, and the steps are "
    "c(t + γ)^−α with 1/2 < α ≤ 1. Then θ_t tends to θ* almost surely. The mean squared error is "
    "O(t^−α) when α < 1. When α = 1 it is O(1/t), O(log t / t) or O(t^(−2μc)), as 2μc is above, "
    "at or below 1.",
    (
        r"\mathbb{E}_t \lVert e_{t+1} \rVert^2 \le (1 - 2\mu\eta_t + (1 + \rho) L^2 \eta_t^2)"
        r" \lVert e_t \rVert^2 + \sigma^2 \eta_t^2",
    ),
)
LAST_ITERATE = Theorem(
    "score-last-iterate",
    "The limit laws of the last iterate",
    "Let F be strongly convex and smooth with a locally Lipschitz Hessian, let the noise "
    "conditions hold, and let the score's covariance be continuous at θ*. Write H for the Hessian "
    "and S for that covariance at θ*, and h for the least eigenvalue of H. If α = 1, let ch > ½. "
    "Then the scaled error e_t = θ_t − θ* is asymptotically Gaussian. The steps write it as a sum "
    "of noises with weights D, plus remainders.",
    (
        r"t^{\alpha/2} e_t \Rightarrow N(0, \Sigma), \qquad H\Sigma + \Sigma H = cS "
        r"\qquad (\tfrac12 < \alpha < 1)",
        r"\sqrt t\, e_t \Rightarrow N(0, \Sigma), \qquad "
        r"(cH - I/2)\Sigma + \Sigma(cH - I/2) = c^2 S \qquad (\alpha = 1)",
        r"r(e) = \nabla F(\theta^* + e) - He, \qquad P_{a,b} = \prod_{j=a}^b (I - \eta_j H), "
        r"\qquad D_{t,s} = t^{\alpha/2} \eta_s P_{s+1,t-1}",
    ),
    definitions=("app:clt_preparation+1",),
)
AVERAGE = Theorem(
    "score-average",
    "The limit laws of the average",
    "Under the same assumptions, the mean ē_T of e_1 … e_T is asymptotically Gaussian at the scale "
    "1/√T. When α < 1 every noise gets the weight H⁻¹ in the limit. At α = 1 the weights B stay "
    "unequal, and tend to a kernel K_c.",
    (
        r"\sqrt T\, \bar e_T \Rightarrow N(0, H^{-1} S H^{-1}) \qquad (\tfrac12 < \alpha < 1)",
        r"\sqrt T\, \bar e_T \Rightarrow N\left(0, \int_0^1 K_c(u)\, S\, K_c(u)^\top du\right) "
        r"\qquad (\alpha = 1)",
        r"B_{T,s} = \eta_s \sum_{t=s+1}^T P_{s+1,t-1}, \qquad "
        r"K_c(u) = c\, u^{cH - I} \int_u^1 v^{-cH} dv",
    ),
    definitions=("eq:linear_representation+11",),
)
NONCONVEX = Theorem(
    "score-nonconvex",
    "Nonconvex stationarity",
    "F is L-smooth and bounded below, the noise conditions hold, and no step exceeds "
    "1/((1 + ρ)L). Then the squared gradient is small on average, at the rates of the convex case.",
    (
        r"\frac{\sum_{t \le T} \eta_t \mathbb{E} \lVert \nabla F(\theta_t) \rVert^2}"
        r"{\sum_{t \le T} \eta_t} \le \frac{2(\mathbb{E} F(\theta_1) - F_{\inf}) + "
        r"L \sigma^2 \sum_{t \le T} \eta_t^2}{\sum_{t \le T} \eta_t}",
    ),
)
REGRESSION = Theorem(
    "score-regression",
    "Regression on nonlinear features",
    "Least squares on three features of a mismeasured Z is strongly convex and meets the variance "
    "condition, so at α = 1 and c = 2.6 its mean squared error is O(1/t). The appendix does not "
    "give the law of Z, Ω, θ*, the offset or the response noise. The stand-in here has "
    "Z ~ N(0, 0.85²), chosen because it gives the stated μ ≈ 0.382, with Ω = 0.09, "
    "θ* = (1, −0.5, 0.25), an offset of 100 and response noise of sd 0.5.",
    (
        r"Y = \psi(Z)^\top \theta^* + \varepsilon, \qquad \psi(z) = (\sin z,\ \cos 0.7z,\ z^2)",
        r"G(\theta) = A\theta - b, \qquad A = \mathrm{Re}\, \psi(Q)\psi(Q)^\top, \quad "
        r"b = Y\, \mathrm{Re}\, \psi(Q), \quad Q = Z + U + iV",
    ),
    definitions=("app:regression+1",),
)
COVARIANCES = Theorem(
    "score-covariances",
    "The limit covariances",
    "Let H be positive definite, with cλ_min(H) > ½ when α = 1. The last iterate's covariance is "
    "then the only solution of a Lyapunov equation, and is positive semidefinite. At α = 1 the "
    "average's covariance is an integral of the kernel K, and exceeds the H⁻¹SH⁻¹ of α < 1.",
    (
        r"H\Sigma + \Sigma H = cS \quad (\alpha < 1), \qquad "
        r"(cH - I/2)\Sigma + \Sigma(cH - I/2) = c^2 S \quad (\alpha = 1)",
        r"\bar\Sigma = \int_0^1 K_c(u)\, S\, K_c(u)^\top du, \qquad "
        r"K_c(u) = c\, u^{cH - I} \int_u^1 v^{-cH} dv",
    ),
)
