"""Products of I − η_j H, and the martingale argument that all four limit laws share."""

import sympy as sp

from sgdcheck import Cited, Claim, Stated, grid, point
from sgdcheck.papers.score import noise, strongly_convex, theorems
from sgdcheck.papers.score import weight_measures as measures
from sgdcheck.papers.score.descent import N, step_size
from sgdcheck.papers.score.limit_measures import lindeberg_sums
from sgdcheck.papers.score.linearisation import (
    ASSUMPTIONS,
    CRITICAL_POINT,
    DECAY,
    SLOW_POINT,
    STEEP_POINT,
    STEPS,
    P,
    by_eigenvalues,
    epsilon,
    h,
    harmonic_step,
    j,
    nu,
)
from sgdcheck.papers.score.localisation import PLACE, M
from sgdcheck.papers.score.notation import H, T, c, gamma, s, t
from sgdtheory import (
    IDENTITY,
    AtMost,
    BigO,
    ForAll,
    Largest,
    Norm,
    PositiveSemidefinite,
    Setting,
    by_invariant,
    by_rates,
    by_spectral_theorem,
    by_summation,
    by_termwise_bound,
    eigenvalue,
    reals,
    sequences,
)

THEOREM = theorems.LAST_ITERATE

delta, C = reals("delta C_delta")
truncated, moment, size = sequences("l m d")

_norm = Norm(P(s + 1, t - 1, step_size))
_elapsed = sp.Sum(step_size(j), (j, s + 1, t - 1))
_product = sp.Product(1 - step_size(j) * eigenvalue(0), (j, s + 1, t - 1))
_damping = sp.exp(-h * _elapsed)
exponential_decay = Claim(
    "score.p-exp",
    "Products decay exponentially in the elapsed time, for any steps that are short enough",
    says=AtMost(_norm, _damping),
    given=[
        PositiveSemidefinite(H - h * IDENTITY),
        ForAll(j, j >= N, sp.And(step_size(j) > 0, step_size(j) * Norm(H) < 1)),
        sp.And(h > 0, s >= N, t > s),
    ],
    proof=by_spectral_theorem(H, by_invariant(t, s + 1, _product >= 0, _product <= _damping)),
    measure=lambda **at: dict(zip((_norm, _elapsed), measures.product_and_time(at), strict=True)),
    at=grid(SLOW_POINT, s=[1, 200], t=[201, 205]),
    source=Stated(PLACE, "eq:product_bounds"),
)
_factor = c * h / (t + gamma)
log_factor = Claim(
    "score.p-pow.log",
    "The logarithm of one factor, for any eigenvalue h",
    says=BigO(sp.log(1 - _factor) + _factor, t**-2, t),
    proof=by_rates,
    at=grid(c=["2.6"], h=["0.4"], gamma=["0.5"]),
    source=Stated(PLACE),
)
_power = ((s + gamma) / (t + gamma)) ** nu
power_decay = Claim(
    "score.p-pow.bound",
    "At α = 1 products decay like a power, uniformly in s",
    says=BigO(Largest(Norm(P(s + 1, t - 1, harmonic_step)) / _power, (s, N, t - 1)), 1, t),
    given=[STEPS, DECAY[0]],
    proof=by_eigenvalues,
    measure=measures.exponent_of(measures.products_over_power),
    at=[CRITICAL_POINT, {**STEEP_POINT, **point(nu="2.5")}],
    source=Stated(PLACE, "eq:product_bounds"),
)

noise_conditions = Claim(
    "score.lind.noise",
    "On almost every path the noise is centred, its moments are bounded and S(θ_t) → S*",
    says=None,
    given=[ASSUMPTIONS],
    proof=Cited("The continuous mapping theorem", "van der Vaart, Asymptotic Statistics (1998)"),
    rests_on=[noise.along_paths, strongly_convex.almost_surely],
    source=Stated(PLACE, "eq:product_bounds+1"),
)
covariance_replaced = Claim(
    "score.lind.covariance",
    "The weighted sums of S(θ_s) and of S* have the same limit",
    says=None,
    given=[ASSUMPTIONS],
    proof=Cited(
        "Toeplitz's lemma", "Hall and Heyde, Martingale Limit Theory and Its Application (1980)"
    ),
    rests_on=[noise_conditions],
    source=Stated(PLACE),
)
TRUNCATED = Setting(
    "with D = D_{T,s} and X = ‖Dξ_s‖: d_s = ‖D‖, m_s = E_s X^(2+δ), and l_s = E_s[X²; X > ε]"
)
_lindeberg, _squares = sp.Sum(truncated(s), (s, 1, T)), sp.Sum(size(s) ** 2, (s, 1, T))
_level = C * epsilon**-delta
lindeberg = Claim(
    "score.lind.sum",
    "The Lindeberg sum is at most a power of the largest weight, or of any bound M on the weights",
    says=AtMost(_lindeberg, _level * M**delta * _squares),
    given=[
        TRUNCATED,
        sp.And(C > 0, epsilon > 0, delta > 0, M > 0, T >= 1),
        ForAll(s, s >= 1, sp.And(truncated(s) >= 0, size(s) >= 0, size(s) <= M)),
        ForAll(s, s >= 1, moment(s) <= C * size(s) ** 2 * size(s) ** delta),
    ],
    proof=by_termwise_bound(_level * M**delta * size(s) ** 2, by_summation),
    rests_on=[
        Cited(
            "Markov's inequality for a truncated moment",
            "Williams, Probability with Martingales (1991)",
            AtMost(truncated(s), epsilon**-delta * moment(s)),
            [TRUNCATED, s >= 1],
        ),
    ],
    measure=lambda **at: dict(zip((_lindeberg, _squares), lindeberg_sums(**at), strict=True)),
    at=grid(
        point(k=1, C_delta=1, p=0),
        point(k=3, C_delta=3, p="0.4"),
        M=["0.1"],
        epsilon=["0.099"],
        delta=[1],
        T=[100],
    ),
    source=Stated(PLACE, "eq:weight_conditions+1"),
)
martingale_limit = Claim(
    "score.lind.limit",
    "Under the three conditions on its weights, a sum of noises is Gaussian in the limit",
    says=None,
    given=[ASSUMPTIONS],
    proof=Cited(
        "The central limit theorem for martingale arrays, with the Cramér–Wold device",
        "Hall and Heyde, Martingale Limit Theory and Its Application (1980)",
    ),
    rests_on=[noise_conditions, covariance_replaced, lindeberg],
    source=Stated(PLACE, "eq:weight_conditions"),
)
