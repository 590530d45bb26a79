"""SGD whose every step also carries a weighted history of past errors."""

from collections.abc import Callable
from itertools import chain
from typing import Any

import numpy as np

from sgdcheck.errors import BadInput
from sgdcheck.estimators import inputs, oracles
from sgdcheck.estimators.descent import run
from sgdcheck.estimators.fits import Fit
from sgdcheck.estimators.inference import conclude, supplied_matrices
from sgdnumerics.models import History, StepSize


def historical_sgd(
    gradient: Callable[..., Any],
    data: Any,
    *,
    history: History,
    step: StepSize,
    start: Any,
    H: Any = None,
    S: Any = None,
    Q: Any = None,
    C0: Any = None,
) -> Fit:
    """Run θ_{t+1} = θ_t − η_t (∇F(θ_t) + ξ_{t+1} + b_t), with b_t = (1 − γ_t) b_{t−1} + γ_t ε_t.

    ``gradient(theta, x)`` or ``gradient(theta, x, y)`` returns a tuple: the stochastic gradient
    ∇F + ξ, and the centred innovation ε. With ``History("none")`` it returns the gradient alone.
    """
    inputs.check_step(step)
    if not callable(gradient):
        raise BadInput("gradient must be a function of theta and one observation")
    if not isinstance(history, History) or min(history.c, history.a, history.rho) <= 0:
        raise BadInput(
            'history must be a History, such as History("recursive", c=2), with c, a, rho > 0'
        )
    theta, remembers = inputs.vector("start", start), history.gain != "none"
    supplied = supplied_matrices(len(theta), H=H, S=S, Q=Q, C0=C0)
    batches = inputs.batches(data)
    first = next(batches)
    value = gradient(theta.copy(), *(each[0] for each in first))
    oracles.require_shape("gradient", value, len(theta), pair=remembers)
    if np.iscomplexobj(np.hstack(value) if remembers else value):
        raise BadInput("gradient must return real numbers")
    oracle = oracles.oracle_of(gradient, len(first), remembers)
    blocks = ((batch[0], batch[-1]) for batch in chain([first], batches))
    return conclude(run(oracle, blocks, theta, step, history), step, history, supplied)
