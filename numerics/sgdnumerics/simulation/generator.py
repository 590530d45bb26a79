"""Random numbers: one SFC64 stream for each replicate, and the laws drawn from it."""

import math
from collections.abc import Sequence

import numpy as np

from sgdnumerics.models import NoiseLaw
from sgdnumerics.simulation.elementary import (
    MANTISSA_BITS,
    ONE,
    cos_and_sin_near_zero,
    flip_sign,
    log_of_positive,
)
from sgdnumerics.simulation.program import Node

STREAM_WORDS = 4


def stream_states(seed: int, first: int, count: int) -> np.ndarray:
    """A row of words for each replicate from ``first`` on: Philox at that replicate's counter."""
    return np.random.Philox(seed, counter=first).random_raw((count, STREAM_WORDS))


def _between_one_and_two(word: Node) -> Node:
    return ((word >> (64 - MANTISSA_BITS)) | ONE).as_real()


def _negative_exponential(word: Node) -> Node:
    return log_of_positive(2 - _between_one_and_two(word))


def normal_pair(radial: Node, angular: Node) -> tuple[Node, Node]:
    """Box–Muller. High bits give an angle in a quarter circle, and two low bits the quarter."""
    radius = flip_sign((_negative_exponential(radial) * -2).apply("sqrt"), angular)
    angle = _between_one_and_two(angular) * (math.pi / 2) - 0.75 * math.pi
    cosine, sine = cos_and_sin_near_zero(angle)
    straight = (angular & 2).equals(0)
    return radius * straight.choose(cosine, sine), radius * straight.choose(sine, cosine)


class Stream:
    """Records draws from a generator. ``state`` is its state after the draws so far."""

    def __init__(self, state: Sequence[Node]) -> None:
        self.state = list(state)
        self._spare_normals: list[Node] = []

    def word(self) -> Node:
        a, b, c, counter = self.state
        result = a + b + counter
        self.state = [b ^ (b >> 11), c + (c << 3), ((c << 24) | (c >> 40)) + result, counter + 1]
        return result

    def draw(self, law: NoiseLaw) -> Node:
        """A variable with mean 0 and variance 1."""
        if law == "gaussian":
            if not self._spare_normals:
                self._spare_normals = list(normal_pair(self.word(), self.word()))
            return self._spare_normals.pop(0)
        word = self.word()
        if law == "uniform":
            return (_between_one_and_two(word) - 1.5) * math.sqrt(12)
        if law == "laplace":
            return flip_sign(_negative_exponential(word) * math.sqrt(0.5), word)
        return flip_sign(word.recorder.literal(1), word >> 63)
