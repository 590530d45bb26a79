"""Numba compilation, cached on disk wherever there is somewhere to write."""

import hashlib
import importlib.util
import os
import sys
import tempfile
from collections.abc import Callable
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Any

import numba
import platformdirs


def jit(**options: Any) -> Callable[[Callable[..., Any]], Any]:
    """``@jit()`` compiles a function that releases the GIL and overflows as NumPy does."""
    options = {"nogil": True, "error_model": "numpy", "fastmath": {"contract"}} | options

    def compiled(function: Callable[..., Any]) -> Any:
        try:
            return numba.njit(cache=True, **options)(function)
        except RuntimeError:  # Numba found no folder that it may write to.
            return numba.njit(**options)(function)

    return compiled


@cache
def generated_module(source: str) -> ModuleType:
    """Import source code from a file named by its hash, so that its cache cannot go stale."""
    name = f"sgdnumerics_{hashlib.sha256(source.encode()).hexdigest()[:32]}"
    try:
        path = _saved(source, platformdirs.user_cache_path("sgdcheck") / f"{name}.py")
    except OSError:
        path = _saved(source, Path(_scratch_folder().name) / f"{name}.py")
    spec = importlib.util.spec_from_file_location(name, path)
    assert spec and spec.loader
    module = sys.modules[name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def _saved(source: str, path: Path) -> Path:
    # Numba keys its cache on the file's time, so an existing file is never written again.
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.NamedTemporaryFile("wb", dir=path.parent, delete=False) as draft:
            draft.write(source.encode())
        os.replace(draft.name, path)
    return path


@cache
def _scratch_folder() -> "tempfile.TemporaryDirectory[str]":
    return tempfile.TemporaryDirectory(prefix="sgdcheck-")
