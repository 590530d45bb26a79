"""Corrected-score SGD: each step evaluates the score at X + iV, with V ~ N(0, Ω) drawn afresh."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain
from typing import Any

import numpy as np

from sgdcheck.errors import BadInput
from sgdcheck.estimators import inputs, oracles, scores
from sgdcheck.estimators.descent import Path, Rows, run
from sgdcheck.estimators.fits import Fit
from sgdcheck.estimators.inference import conclude, supplied_matrices
from sgdnumerics.arrays import evaluate_on_arrays
from sgdnumerics.estimates import NotMeasurable
from sgdnumerics.models import History, StepSize

_PROBED_ROWS = 3


class _Observations:
    """The data with its imaginary noise. The draws do not depend on how it is cut into batches."""

    def __init__(self, data: Any, omega: Any, seed: int) -> None:
        if not isinstance(seed, int | np.integer) or seed < 0:
            raise BadInput(f"seed must be a whole number, 0 or more, not {seed!r}")
        self._rest = inputs.batches(data)
        self.first = next(self._rest)
        if self.first[0].ndim > 2:
            raise BadInput("x must have one row for each observation, and at most two axes")
        self.width = self.first[0][0].size
        covariance = inputs.semidefinite("omega", inputs.square("omega", omega, self.width))
        variances, axes = np.linalg.eigh(covariance)
        self.root = axes * np.sqrt(np.maximum(variances, 0)) @ axes.T
        self.root[np.diag(covariance) == 0] = 0
        # A stream of its own, or a user who made the errors from the same seed would get V = U.
        self._generator = np.random.default_rng([seed, *b"imaginary noise"])

    def __iter__(self) -> Iterator[Rows]:
        for observed, *response in chain([self.first], self._rest):
            drawn = self._generator.standard_normal((len(observed), self.width)) @ self.root.T
            second = response[0] if response else np.zeros(len(observed))
            yield observed + 1j * drawn.reshape(observed.shape), second

    def probe(self, function: Callable[[np.ndarray, Any], np.ndarray]) -> None:
        """``function`` takes rows of points, shaped as x is, and one response."""
        shape = (-1, *self.first[0].shape[1:])

        def on_rows(response: Any, points: np.ndarray) -> np.ndarray:
            return function(points.reshape(shape), response)

        for centre, response in zip(self.first[0][:_PROBED_ROWS], self.first[-1], strict=False):
            scores.probe(partial(on_rows, response), centre.ravel() + 0j, self.root)


def corrected_regression(
    features: Any,
    data: Any,
    *,
    omega: Any,
    step: StepSize,
    start: Any = None,
    seed: int = 0,
    H: Any = None,
    S: Any = None,
) -> Fit:
    """Fit y = features(z)ᵀθ + noise, where x = z + N(0, omega) is observed in place of z.

    ``features`` is a list of formulas in z (or z1, z2, …), or a function from n complex rows to
    an n × d array. ``data`` is (x, y), or an iterable of such batches. ``omega`` is a covariance.
    """
    inputs.check_step(step)
    observations = _Observations(data, omega, seed)
    if len(observations.first) != 2 or observations.first[1][0].size != 1:
        raise BadInput("a regression needs batches (x, y), with one number y for each row")
    expand = features if callable(features) else _formula_features(features, observations)
    first = observations.first[0][:2] + 0j
    size = scores.at_complex_points("features", _feature_rows, expand, first).shape[1]
    theta = np.zeros(size) if start is None else inputs.vector("start", start, size)
    supplied = supplied_matrices(size, H=H, S=S)
    observations.probe(lambda points, _: _feature_rows(expand, points))

    def blocks() -> Iterator[Rows]:
        seen = 0
        for points, response in observations:
            values = _feature_rows(expand, points)
            inputs.require_finite(values, seen, "a feature is NaN or infinite")
            seen += len(values)
            yield np.ascontiguousarray(np.stack([values.real, values.imag], 1)), response.ravel()

    path = run(oracles.least_squares, blocks(), theta, step, History())
    return conclude(path, step, History(), supplied)


def _formula_features(features: Any, observations: _Observations) -> Callable[..., np.ndarray]:
    variables = scores.coordinates("z", observations.width)
    formulas = scores.parsed(features, z=variables)
    scores.require_entire(formulas, variables, observations.root)
    noisy = observations.root.any(axis=1)

    def expand(points: np.ndarray) -> np.ndarray:
        columns = zip(variables, points.reshape(len(points), -1).T, noisy, strict=True)
        values = {name: column if moved else column.real for name, column, moved in columns}
        try:
            return np.column_stack([evaluate_on_arrays(each, values) for each in formulas])
        except NotMeasurable as cause:
            raise BadInput(str(cause)) from None

    return expand


def _feature_rows(expand: Callable[..., Any], points: np.ndarray) -> np.ndarray:
    with np.errstate(all="ignore"):
        values = np.asarray(expand(points), dtype=complex)
    if values.ndim not in (1, 2) or len(values) != len(points):
        raise BadInput(f"features must return one row for each of the {len(points)} rows given")
    return values.reshape(len(points), -1)


def corrected_sgd(
    score: Any,
    data: Any,
    *,
    omega: Any,
    step: StepSize,
    start: Any,
    seed: int = 0,
    H: Any = None,
    S: Any = None,
) -> Fit:
    """Find the root of E score(θ, z, y), where x = z + N(0, omega) is observed in place of z.

    ``score`` is the gradient of one observation's loss: formulas in theta1…, z or z1…, and y or
    y1…, or a function ``score(theta, z)`` or ``score(theta, z, y)`` that accepts a complex z.
    """
    inputs.check_step(step)
    theta = inputs.vector("start", start)
    supplied = supplied_matrices(len(theta), H=H, S=S)
    observations = _Observations(data, omega, seed)
    if callable(score):
        path = _run_function(score, observations, theta, step)
    else:
        oracle = oracles.oracle_of(_formula_score(score, len(theta), observations), 2, pair=False)
        blocks = ((x.reshape(len(x), -1), y.reshape(len(y), -1)) for x, y in observations)
        path = run(oracle, blocks, theta, step, History())
    return conclude(path, step, History(), supplied)


def _formula_score(score: Any, size: int, observations: _Observations) -> Callable[..., Any]:
    responses = observations.first[1][0].size if len(observations.first) == 2 else 0
    counts = {"theta": size, "z": observations.width, "y": responses}
    letters = {letter: scores.coordinates(letter, count) for letter, count in counts.items()}
    formulas = scores.parsed(score, **letters)
    if len(formulas) != size:
        raise BadInput(f"score has {len(formulas)} formulas, and start has {size} entries")
    scores.require_entire(formulas, letters["z"], observations.root)
    noisy = tuple(observations.root.any(axis=1))
    return oracles.compiled_score(tuple(formulas), tuple(map(tuple, letters.values())), noisy)


def _run_function(
    score: Callable[..., Any], observations: _Observations, start: np.ndarray, step: StepSize
) -> Path:
    fields, (x, *y) = len(observations.first), (each[0] for each in observations.first)
    value = scores.at_complex_points("score", score, start.copy(), x + 0j, *y)
    oracles.require_shape("score", value, len(start), pair=False)

    def probe(theta: np.ndarray) -> None:
        observations.probe(
            lambda points, y: np.array(
                [np.ravel(score(theta.copy(), *(z, y)[:fields])) for z in points]
            )
        )

    # The poles move with θ, and may be absent at the start, as the logistic score's are at 0.
    probe(start)
    path = run(oracles.oracle_of(score, fields, pair=False), observations, start, step, History())
    probe(path.last)
    return path
