"""Measurement: models, exact moments, limits and simulation. It never sees a claimed value."""

from importlib import import_module
from typing import Any


def __getattr__(name: str) -> Any:
    """Load a submodule on first use, so that declaring a measure does not start Numba."""
    try:
        return import_module(f"{__name__}.{name}")
    except ModuleNotFoundError as missing:
        raise AttributeError(name) from missing
