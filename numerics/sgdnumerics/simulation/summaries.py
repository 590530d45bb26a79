"""Sums over replicates, and the moments and standard errors that follow from them."""

from dataclasses import dataclass

import numpy as np

from sgdnumerics.estimates import Value


@dataclass(frozen=True)
class SampleMoments:
    """The sums of x, x xᵀ and (x²)(x²)ᵀ over independent copies of a vector x.

    ``kept`` holds the copies themselves, in blocks, if they were asked for.
    """

    count: int
    sums: np.ndarray
    products: np.ndarray
    squared_products: np.ndarray
    kept: tuple[np.ndarray, ...] = ()

    @classmethod
    def of(cls, columns: np.ndarray, keep: bool = False) -> "SampleMoments":
        squares = columns * columns
        sums = columns.sum(axis=1), columns @ columns.T, squares @ squares.T
        return cls(columns.shape[1], *sums, (columns.T,) if keep else ())

    def __add__(self, other: "SampleMoments") -> "SampleMoments":
        return SampleMoments(*(vars(self)[name] + value for name, value in vars(other).items()))

    @property
    def is_finite(self) -> bool:
        with np.errstate(all="ignore"):
            return bool(np.isfinite(self.mse_se))

    @property
    def samples(self) -> np.ndarray:
        """A row for each replicate."""
        return np.concatenate(self.kept)

    @property
    def mean(self) -> np.ndarray:
        return self.sums / self.count

    @property
    def second(self) -> np.ndarray:
        """The mean of x xᵀ."""
        return self.products / self.count

    @property
    def second_se(self) -> np.ndarray:
        return self._standard_error(self.products, self.squared_products)

    @property
    def mse(self) -> float:
        """The mean of ‖x‖²."""
        return float(np.trace(self.second))

    @property
    def mse_se(self) -> float:
        return float(self._standard_error(np.trace(self.products), self.squared_products.sum()))

    def _standard_error(self, total: Value, total_of_squares: Value) -> Value:
        variance = total_of_squares / self.count - (total / self.count) ** 2
        return np.sqrt(np.maximum(variance, 0) / (self.count - 1))


@dataclass(frozen=True)
class Snapshot:
    """What was observed at time ``steps``, and its mean over times 1 to ``steps``. Not scaled."""

    steps: int
    last: SampleMoments
    average: SampleMoments

    def __add__(self, other: "Snapshot") -> "Snapshot":
        return Snapshot(self.steps, self.last + other.last, self.average + other.average)
