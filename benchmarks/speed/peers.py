"""What a careful user would write in NumPy, Numba or JAX, in float64.

Each peer maps a workload to a function of a seed, which draws the noise and returns every path's
total of its iterates. Unlike sgdcheck, the peers compute no moments.
"""

import math
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor

import numba
import numpy as np
from speed.workloads import GAIN, MEASUREMENT_SD, RESPONSE_SD, Historical, Regression

Workload = Historical | Regression
Run = Callable[[int], np.ndarray]

_jit = numba.njit(fastmath=True, nogil=True, error_model="numpy")


def _regression_step(workload: Regression, compiled: Callable = lambda function: function):
    parts, (first, second, third) = compiled(workload.parts), workload.theta

    def step(xp, theta, noise, size):
        z = noise[0]
        clean, re, im = parts(xp, z, z + MEASUREMENT_SD * noise[1], MEASUREMENT_SD * noise[2])
        response = first * clean[0] + second * clean[1] + third * clean[2] + RESPONSE_SD * noise[3]
        real = size * (re[0] * theta[0] + re[1] * theta[1] + re[2] * theta[2] - response)
        imaginary = size * (im[0] * theta[0] + im[1] * theta[1] + im[2] * theta[2])
        return (
            theta[0] - re[0] * real + im[0] * imaginary,
            theta[1] - re[1] * real + im[1] * imaginary,
            theta[2] - re[2] * real + im[2] * imaginary,
        )

    return compiled(step)


def _in_blocks(paths: Callable, workload: Workload, threads: int, block: int) -> Run:
    count = threads * math.ceil(workload.replicates / block / threads)
    sizes = [len(range(k, workload.replicates, count)) for k in range(count)]

    def run(seed: int) -> np.ndarray:
        streams = np.random.Generator(np.random.SFC64(seed)).spawn(count)
        with ThreadPoolExecutor(threads) as pool:
            return np.concatenate(list(pool.map(paths, streams, sizes)))

    return run


def _numpy_historical(workload: Historical) -> Callable:
    size, hessian, schedule = workload.dimension, workload.hessian, workload.schedule.tolist()
    factor = np.linalg.cholesky(workload.covariance)

    def paths(stream, count):
        theta, total, gradient = np.zeros((3, size, count))
        white = np.empty((2 * size, count))
        noise = np.empty_like(white) if workload.correlation else white
        xi, epsilon = noise[:size], noise[size:]
        history = GAIN * stream.standard_normal((size, count))
        if workload.correlation:
            history = np.linalg.cholesky(workload.covariance[size:, size:]) @ history
        for step_size, gain in schedule:
            stream.standard_normal(out=white)
            if workload.correlation:
                np.matmul(factor, white, out=noise)
            np.dot(hessian, theta, out=gradient)
            gradient += xi
            gradient += history
            gradient *= step_size
            theta -= gradient
            total += theta
            history *= 1 - gain
            epsilon *= gain
            history += epsilon
        return total.T

    return paths


def _numpy_regression(workload: Regression) -> Callable:
    step, schedule = _regression_step(workload), workload.schedule[:, 0].tolist()

    def paths(stream, count):
        theta, total, noise = (0.0, 0.0, 0.0), np.zeros((3, count)), np.empty((4, count))
        for step_size in schedule:
            theta = step(np, theta, stream.standard_normal(out=noise), step_size)
            for row, value in zip(total, theta, strict=True):
                row += value
        return total.T

    return paths


def numpy_peer(workload: Workload, threads: int) -> Run:
    """Whole-array operations in place, on blocks of paths that fit in the cache."""
    if isinstance(workload, Regression):
        return _in_blocks(_numpy_regression(workload), workload, threads, 16384)
    return _in_blocks(_numpy_historical(workload), workload, threads, 16384 // workload.dimension)


def _numba_historical(workload: Historical) -> Callable:
    size, hessian, correlated = workload.dimension, workload.hessian, bool(workload.correlation)
    factor = np.linalg.cholesky(workload.covariance)
    first = GAIN * np.linalg.cholesky(workload.covariance[size:, size:])

    @numba.njit(fastmath=True, error_model="numpy", inline="always")
    def times(matrix, vector, result, order):
        for i in range(order):
            entry = 0.0
            for j in range(order):
                entry += matrix[i, j] * vector[j]
            result[i] = entry

    def paths(stream, count, schedule):
        totals = np.zeros((count, size))
        theta, history, drift = np.empty(size), np.empty(size), np.empty(size)
        white, noise = np.empty(2 * size), np.empty(2 * size)
        for path in range(count):
            for i in range(size):
                theta[i], white[i] = 0.0, stream.standard_normal()
            times(first, white, history, size)
            for t in range(len(schedule)):
                step_size, gain = schedule[t, 0], schedule[t, 1]
                times(hessian, theta, drift, size)
                if correlated:
                    for i in range(2 * size):
                        white[i] = stream.standard_normal()
                    times(factor, white, noise, 2 * size)
                for i in range(size):
                    xi = noise[i] if correlated else stream.standard_normal()
                    epsilon = noise[size + i] if correlated else stream.standard_normal()
                    theta[i] -= step_size * (drift[i] + history[i] + xi)
                    history[i] = (1 - gain) * history[i] + gain * epsilon
                    totals[path, i] += theta[i]
        return totals

    return _jit(paths)


def _numba_regression(workload: Regression) -> Callable:
    step = _regression_step(workload, _jit)

    def paths(stream, count, schedule):
        totals = np.zeros((count, 3))
        for path in range(count):
            theta = (0.0, 0.0, 0.0)
            for t in range(len(schedule)):
                z, u = stream.standard_normal(), stream.standard_normal()
                v, residual = stream.standard_normal(), stream.standard_normal()
                theta = step(math, theta, (z, u, v, residual), schedule[t, 0])
                for i in range(3):
                    totals[path, i] += theta[i]
        return totals

    return _jit(paths)


def numba_peer(workload: Workload, threads: int) -> Run:
    """Scalar loops with sizes known to the compiler, and NumPy's fastest generator, SFC64."""
    build = _numba_historical if isinstance(workload, Historical) else _numba_regression
    paths, schedule = build(workload), workload.schedule
    paths(np.random.Generator(np.random.SFC64(0)), 1, schedule[:1])
    return _in_blocks(
        lambda stream, count: paths(stream, count, schedule), workload, threads, 16384
    )


def jax_peer(workload: Workload, threads: int) -> Run:
    """One compiled scan over time, for white noise. XLA uses every core that the process has."""
    import jax

    jax.config.update("jax_enable_x64", True)
    size, count, normal = workload.dimension, workload.replicates, jax.random.normal

    def historical(state, key, row):
        (theta, history), noise = state, normal(key, (2 * size, count))
        theta = theta - row[0] * (workload.hessian @ theta + noise[:size] + history)
        return theta, (1 - row[1]) * history + row[1] * noise[size:]

    def regression(state, key, row):
        noise = [normal(each, (count,)) for each in jax.random.split(key, 4)]
        return _regression_step(workload)(jax.numpy, state[0], noise, row[0]), state[1]

    def body(carry, inputs):
        state = (historical if isinstance(workload, Historical) else regression)(carry[0], *inputs)
        return (state, jax.tree.map(jax.numpy.add, carry[1], state[0])), None

    def paths(key):
        keys, zero = jax.random.split(key, workload.steps), jax.numpy.zeros((size, count))
        if isinstance(workload, Historical):
            state = zero, GAIN * normal(keys[0], zero.shape)
        else:
            state = tuple(zero), None
        (_, total), _ = jax.lax.scan(body, (state, state[0]), (keys[1:], workload.schedule))
        return jax.numpy.asarray(total).T

    compiled = jax.jit(paths).lower(jax.random.key(0)).compile()
    return lambda seed: np.asarray(compiled(jax.random.key(seed)))
