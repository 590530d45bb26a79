"""A user's arrays, streams and matrices, checked and put in one form."""

from collections.abc import Iterable, Iterator
from typing import Any, TypeAlias

import numpy as np

from sgdcheck.errors import BadInput
from sgdnumerics.models import StepSize

BLOCK = 2**14
"""Rows handled at a time, whatever the size of a batch."""

Batch: TypeAlias = tuple[np.ndarray, ...]
"""x, or x and y, with one row for each observation."""

_ROUNDING = 1e-10


def numbers(name: str, value: Any) -> np.ndarray:
    """Real numbers as floats. A masked entry becomes NaN."""
    try:
        if np.iscomplexobj(value):
            raise TypeError
        if np.ma.isMaskedArray(value):
            return np.ma.filled(value.astype(float), np.nan)
        return np.asarray(value, dtype=float)
    except (TypeError, ValueError, OverflowError):
        raise BadInput(f"{name} must be real numbers, in rows of equal length") from None


def vector(name: str, value: Any, size: int | None = None) -> np.ndarray:
    entries = np.atleast_1d(numbers(name, value))
    if entries.ndim != 1 or not len(entries) or len(entries) != (size or len(entries)):
        raise BadInput(f"{name} must be a list of {size or 'some'} numbers, not {entries.shape}")
    if not np.isfinite(entries).all():
        raise BadInput(f"{name} must be finite")
    return entries.copy()


def square(name: str, value: Any, size: int) -> np.ndarray:
    """A matrix. A number stands for that multiple of I, and a list for a diagonal."""
    matrix = numbers(name, value)
    if matrix.shape in ((), (size,)):
        matrix = np.diag(np.broadcast_to(matrix, size))
    if matrix.shape != (size, size):
        raise BadInput(f"{name} must be a {size}×{size} matrix, not of shape {matrix.shape}")
    if not np.isfinite(matrix).all():
        raise BadInput(f"{name} must be finite")
    return matrix


def semidefinite(name: str, matrix: np.ndarray) -> np.ndarray:
    """Judged in units of the diagonal, so that a small coordinate is not lost in a large one."""
    scales = np.sqrt(np.abs(np.diag(matrix)))
    scales[scales == 0] = scales.max() or 1
    scaled = matrix / np.outer(scales, scales)
    if np.abs(scaled - scaled.T).max() > _ROUNDING or np.linalg.eigvalsh(scaled)[0] < -_ROUNDING:
        raise BadInput(f"{name} must be symmetric and positive semidefinite")
    return (matrix + matrix.T) / 2


def check_step(step: StepSize) -> None:
    if not isinstance(step, StepSize):
        raise BadInput("step must be a StepSize(scale, alpha, offset)")
    if not (step.scale > 0 and 0 <= step.alpha <= 1 and step.offset > -1):
        raise BadInput("step needs scale > 0, alpha between 0 and 1, and offset > -1")


def batches(data: Any) -> Iterator[Batch]:
    """Blocks of checked rows, from x, a tuple (x, y), or any iterable of those."""
    seen, layout = 0, None
    for batch in _stream(data):
        fields = _fields(batch)
        if not len(fields[0]):
            continue
        shapes = [each.shape[1:] for each in fields]
        if shapes != (layout := layout or shapes):
            raise BadInput(f"the batch at row {seen} has rows of shape {shapes}, after {layout}")
        for first in range(0, len(fields[0]), BLOCK):
            block = tuple(np.ascontiguousarray(each[first : first + BLOCK]) for each in fields)
            for name, each in zip("xy", block, strict=False):
                require_finite(each, seen, f"{name} holds NaN or infinity")
            seen += len(block[0])
            yield block
    if not seen:
        raise BadInput("data holds no observation (a generator can be read only once)")


def require_finite(rows: np.ndarray, first: int, complaint: str) -> None:
    if not np.isfinite(rows).all():
        raise BadInput(f"{complaint} in row {first + np.argwhere(~np.isfinite(rows))[0, 0]}")


def _stream(data: Any) -> Iterable[Any]:
    nested = isinstance(data, list) and not any(
        isinstance(each, tuple) or (np.ndim(each) and hasattr(each, "shape")) for each in data[:1]
    )
    if nested or isinstance(data, tuple | range) or hasattr(data, "shape"):
        return [data]
    if isinstance(data, str | bytes | dict) or not isinstance(data, Iterable):
        raise BadInput("data must be an array x, a tuple (x, y), or an iterable of such batches")
    return data


def _fields(batch: Any) -> Batch:
    parts = batch if isinstance(batch, tuple) else (batch,)
    if len(parts) not in (1, 2):
        raise BadInput(f"a batch is x or (x, y), not a tuple of {len(parts)}")
    fields = tuple(np.atleast_1d(numbers(*pair)) for pair in zip("xy", parts, strict=False))
    if len(fields[0]) != len(fields[-1]):
        raise BadInput(f"x has {len(fields[0])} rows and y has {len(fields[-1])}")
    return fields
