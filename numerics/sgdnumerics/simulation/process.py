"""A random recursion, given as formulas."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from numbers import Real
from typing import Any, get_args

import sympy

from sgdnumerics.models import NoiseLaw

TIME = sympy.Symbol("t", positive=True)
"""The index of the current state. Any other symbol named t that is not a state means the same."""


@dataclass(frozen=True, init=False)
class Process:
    """x_{t+1} = update(x_t, noise, t) from x_1 = start, for t ≥ 1.

    ``update`` maps each state symbol to its next value, in terms of the old state. ``noise`` maps
    symbols to their laws: independent, with mean 0 and variance 1, and fresh at each step.
    ``start`` is zero where left out and may use the noise. ``observed`` holds formulas in the
    state whose moments are measured, by default the whole state.
    """

    state: tuple[sympy.Symbol, ...]
    update: tuple[sympy.Expr, ...]
    noise: tuple[tuple[sympy.Symbol, NoiseLaw], ...]
    start: tuple[sympy.Expr, ...]
    observed: tuple[sympy.Expr, ...]

    def __init__(
        self,
        update: Mapping[sympy.Symbol, Any],
        noise: Mapping[sympy.Symbol, NoiseLaw],
        start: Mapping[sympy.Symbol, Any] | None = None,
        observed: Iterable[Any] | None = None,
    ) -> None:
        start = start or {}
        _check_symbols(update, noise, start)
        fields = {
            "state": tuple(update),
            "noise": tuple(noise.items()),
            "update": _formulas("update", update.values(), {*update, *noise}, timed=True),
            "start": _formulas("start", [start.get(x, 0) for x in update], {*noise}),
            "observed": _formulas("observed", update if observed is None else observed, {*update}),
        }
        for name, value in fields.items():
            object.__setattr__(self, name, value)


def _check_symbols(update: Mapping, noise: Mapping, start: Mapping) -> None:
    for symbol in [*update, *noise]:
        if not isinstance(symbol, sympy.Symbol) or symbol == TIME:
            raise ValueError(f"{symbol!r} cannot be a state or a noise: use a new SymPy symbol")
    for symbol, law in noise.items():
        if symbol in update:
            raise ValueError(f"{symbol} is both a state and a noise")
        if law not in get_args(NoiseLaw):
            raise ValueError(f"the law of {symbol} must be one of {', '.join(get_args(NoiseLaw))}")
    for symbol in start:
        if symbol not in update:
            raise ValueError(f"start names {symbol}, which has no update")


def _formulas(
    role: str, entries: Iterable[Any], known: set[sympy.Symbol], timed: bool = False
) -> tuple[sympy.Expr, ...]:
    listed = list(entries)
    if not listed or not all(isinstance(x, sympy.Expr | Real) for x in listed):
        raise ValueError(f"{role} must hold one or more numbers or scalar SymPy formulas")
    formulas = [sympy.sympify(entry, strict=True) for entry in listed]
    others = sympy.Tuple(*formulas).free_symbols - known
    if unknown := sorted(str(symbol) for symbol in others if not (timed and str(symbol) == "t")):
        raise ValueError(f"{role} cannot use {', '.join(unknown)}")
    renamed = dict.fromkeys(others - {TIME}, TIME)
    return tuple(formula.xreplace(renamed) for formula in formulas)
