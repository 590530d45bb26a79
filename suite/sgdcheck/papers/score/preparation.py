"""Products of I − η_j H, and the martingale argument that all four limit laws share."""

import sympy as sp

from sgdcheck.claims import Added, Cited, Claim, Stated
from sgdcheck.grids import grid, point
from sgdcheck.papers.score import noise, strongly_convex, theorems
from sgdcheck.papers.score.descent import N
from sgdcheck.papers.score.limit_measures import lindeberg_sums
from sgdcheck.papers.score.linearisation import (
    ASSUMPTIONS,
    CRITICAL_POINT,
    HARMONIC,
    ORDERED,
    SLOW,
    SLOW_POINT,
    STEEP_POINT,
    C_nu,
    P,
    eigenvalue_of_P,
    elapsed,
    epsilon,
    h,
    harmonic_step,
    kappa,
    n,
    nu,
    step_size,
)
from sgdcheck.papers.score.localisation import PLACE, M
from sgdcheck.papers.score.notation import H, T, c, gamma, s, t
from sgdcheck.papers.score.weight_measures import at_horizon, product_norm
from sgdtheory.hypotheses import ForAll, Setting
from sgdtheory.notation import Norm
from sgdtheory.provers.inequalities import by_inequalities
from sgdtheory.provers.invariants import by_invariant
from sgdtheory.provers.solver import by_solver
from sgdtheory.provers.spectral import by_spectral_theorem
from sgdtheory.provers.summation import by_summation
from sgdtheory.provers.termwise import by_termwise_bound
from sgdtheory.statements import AtMost
from sgdtheory.symbols import reals, sequences

THEOREM = theorems.LAST_ITERATE

a, x, y, delta, C = reals("a x y delta C_delta")
truncated, size = sequences("l d")

_slow, _harmonic = eigenvalue_of_P(step_size), eigenvalue_of_P(harmonic_step)
_damping = sp.exp(-h * elapsed(s + 1, t - 1))
exponential_decay = Claim(
    "score.p-exp",
    "Products decay exponentially in the elapsed time",
    says=AtMost(Norm(P(s + 1, t - 1)), _damping),
    given=[*SLOW, ORDERED],
    proof=by_spectral_theorem(H, by_invariant(t, s + 1, _slow >= 0, _slow <= _damping)),
    measure=at_horizon("t", product_norm),
    at=grid(SLOW_POINT, s=[1, 4], t=[5, 9]),
    source=Stated(PLACE, "eq:product_bounds"),
)
one_factor = Claim(
    "score.p-pow.factor",
    "One factor lies below a ratio that telescopes",
    says=AtMost(1 - a / x, (x / (x + 1)) ** a),
    given=[sp.And(a > 0, x > 0)],
    proof=by_inequalities,
    at=grid(a=["0.6", "5.85"], x=["0.5", 100]),
    source=Added(PLACE),
)
falling_power = Claim(
    "score.p-pow.monotone",
    "A positive power keeps the order of its bases",
    says=AtMost(x**a, y**a),
    given=[sp.And(a >= 0, x > 0), x <= y],
    proof=by_inequalities,
    at=grid(a=["0.4"], x=["0.5", 2], y=[2]),
    source=Added(PLACE),
)
power_decay = Claim(
    "score.p-pow.bound",
    "At α = 1 products decay like a power",
    says=AtMost(Norm(P(s + 1, t - 1, harmonic_step)), C_nu * ((s + gamma) / (t + gamma)) ** nu),
    given=[*HARMONIC, nu > 0, nu <= c * h, ORDERED],
    proof=by_spectral_theorem(
        H,
        by_invariant(t, s + 1, _harmonic >= 0, _harmonic <= ((s + 1 + gamma) / (t + gamma)) ** nu),
    ),
    rests_on=[
        one_factor.where({a: nu, x: t + gamma}),
        falling_power.where(
            {a: nu, x: (s + 1 + gamma) / (s + gamma), y: (N + 1 + gamma) / (N + gamma)}
        ),
    ],
    measure=at_horizon("t", product_norm),
    at=[*grid(CRITICAL_POINT, s=[2], t=[3, 9]), *grid(STEEP_POINT, s=[8], t=[12])],
    source=Stated(PLACE, "eq:product_bounds"),
)
shifted_power = Claim(
    "score.p-pow.shift",
    "The offset changes a power of a ratio of times by a bounded factor",
    says=AtMost(((s + gamma) / (t + gamma)) ** (nu - 1), (kappa * s / t) ** (nu - 1)),
    given=[sp.And(gamma > -1, nu < 1), sp.And(s >= 1, t >= s)],
    proof=by_solver,
    rests_on=[falling_power.where({a: 1 - nu, x: kappa * s / t, y: (s + gamma) / (t + gamma)})],
    at=grid(gamma=["-0.9", 0, 5], nu=["0.6"], s=[1], t=[100]),
    source=Added(PLACE),
)
power_sum = Claim(
    "score.p-pow.sum",
    "A sum of falling powers lies below its integral",
    says=AtMost(sp.Sum((s + x) ** (a - 1), (s, N, n)), (n + x) ** a / a),
    given=[sp.And(a > 0, a < 1), sp.And(N + x >= 1, n >= N - 1)],
    proof=by_invariant(n, N - 1, sp.Sum((s + x) ** (a - 1), (s, N, n)) <= (n + x) ** a / a),
    at=grid(a=["0.2", "0.8"], x=["0.5"], N=[1], n=[1000]),
    source=Added(PLACE),
)

noise_conditions = Claim(
    "score.lind.noise",
    "Along almost every path the noise is centred, has bounded moments, and its covariance converges",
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
truncation = Claim(
    "score.lind.truncation",
    "A higher power bounds a truncated square",
    says=AtMost(sp.Piecewise((x**2, x > epsilon), (0, True)), x**2 * (x / epsilon) ** delta),
    given=[x > 0, sp.And(epsilon > 0, delta > 0)],
    proof=by_solver,
    at=grid(x=["0.5", "1.01"], epsilon=[1], delta=["0.5"]),
    source=Added(PLACE),
)
TRUNCATED = Setting(
    "l_s = E_s[‖Dξ_s‖²; ‖Dξ_s‖ > ε], d_s = ‖D‖ for D = D_{T,s}, and E_s‖ξ_s‖^(2+δ) ≤ C_δ"
)
_lindeberg, _squares = sp.Sum(truncated(s), (s, 1, T)), sp.Sum(size(s) ** 2, (s, 1, T))
_level = C * epsilon**-delta
_SIGNS = sp.And(C > 0, epsilon > 0, delta > 0)
lindeberg = Claim(
    "score.lind.sum",
    "The Lindeberg sum is at most a power of the largest weight",
    says=AtMost(_lindeberg, _level * M**delta * _squares),
    given=[
        TRUNCATED,
        sp.And(*_SIGNS.args, T >= 1),
        ForAll(s, s >= 1, sp.And(truncated(s) >= 0, size(s) > 0, size(s) <= M)),
    ],
    proof=by_termwise_bound(_level * M**delta * size(s) ** 2, by_summation),
    rests_on=[
        truncation,
        falling_power.where({a: delta, x: size(s), y: M}),
        Cited(
            "Monotonicity of conditional expectation",
            "Williams, Probability with Martingales (1991)",
            AtMost(truncated(s), _level * size(s) ** (2 + delta)),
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
