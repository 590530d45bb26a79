"""Reads a model file. Each fault gets one message that names its key."""

import re
import tomllib
from decimal import Decimal
from difflib import get_close_matches
from os import PathLike
from pathlib import Path
from typing import Any

import sympy
from pydantic import ValidationError

from sgdcheck.errors import BadInput
from sgdcheck.files import read_text
from sgdcheck.models.checks import check_model
from sgdcheck.models.schema import GAIN_KEYS, TABLES, HistoricalFile, RegressionFile, Table
from sgdnumerics.models import (
    Component,
    HistoricalModel,
    History,
    Model,
    RegressionModel,
    StepSize,
)
from sgdtheory.parsing import parse_formula

_LARGEST_FILE = 8 * 2**20
_KINDS: dict[str, type[Table]] = {
    "historical-errors": HistoricalFile,
    "corrected-score": RegressionFile,
}


def read_model(path: str | PathLike[str]) -> Model:
    """The model in a TOML file. Raises BadInput, with the file and the key, if there is none."""
    text = read_text(Path(path), _LARGEST_FILE)
    try:
        table = _validated(_toml(text))
        model = _historical(table) if isinstance(table, HistoricalFile) else _regression(table)
        check_model(model)
    except ValueError as problem:
        raise BadInput(f"{path}: {problem}") from None
    return model


def _toml(text: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text, parse_float=Decimal)
    except (RecursionError, ArithmeticError):
        raise ValueError("a list is nested too deeply, or an exponent is too large") from None
    except tomllib.TOMLDecodeError as problem:
        raise ValueError(f"not valid TOML: {problem}{_quoted_line(text, problem)}") from None


def _quoted_line(text: str, problem: Exception) -> str:
    number = str(problem).rpartition("at line ")[2].partition(",")[0]
    line = text.split("\n")[int(number) - 1] if number.isdecimal() else text.strip().split("\n")[-1]
    return f": {line.strip()[:80]}"


def _validated(entries: dict[str, Any]) -> Any:
    kind = entries.pop("kind", None)
    if not isinstance(kind, str) or kind not in _KINDS:
        raise ValueError(f"kind must be given at the top, as {' or '.join(map(repr, _KINDS))}")
    try:
        return _KINDS[kind].model_validate(entries)
    except ValidationError as problems:
        # A misspelt key is also a missing one, and the spelling is the cause.
        first = min(problems.errors(), key=lambda error: error["type"] != "extra_forbidden")
        raise ValueError(_described(first, entries, _KINDS[kind])) from None


def _described(error: Any, entries: dict[str, Any], top: type[Table]) -> str:
    parts = (f"[{part + 1}]" if isinstance(part, int) else f".{part[:40]}" for part in error["loc"])
    key = "".join(parts)[1:]
    if isinstance(entries.get("latent"), dict):  # A single table, which was read as a list of one.
        key = key.replace("latent[1]", "latent")
    if error["type"] == "extra_forbidden":
        return f"unknown key {key}; {_hint(error['loc'], top)}"
    if error["type"] == "missing":
        return f"{key} is missing"
    if error["type"] == "literal_error":
        return f"{key} must be {error['ctx']['expected']}, not {error['input']!r:.40}"
    if error["type"] == "model_type":
        return f"{key} must be a table, written [{error['loc'][0]}]"
    problem = error["msg"].removeprefix("Value error, ").replace(" after validation", "")
    return f"{key} {re.sub('^[A-Za-z]+ should', 'must', problem)}"


def _hint(location: tuple[Any, ...], top: type[Table]) -> str:
    name, table = location[-1], TABLES[location[0]] if len(location) > 1 else top
    homes = {f"under [{key}]": each for key, each in TABLES.items() if key in top.model_fields}
    for place, home in {"above the first [table]": top, **homes}.items():
        if name in home.model_fields:
            return f"it belongs {place}"
    known = {key.lower(): key for key in table.model_fields}
    if close := get_close_matches(name.lower()[:40], known, n=1):
        return f"did you mean {known[close[0]]}?"
    return f"the keys here are {', '.join(known.values())}"


def _history(file: HistoricalFile) -> History:
    if file.history is None:
        if file.Q is not None:
            raise ValueError("history is missing: Q needs a [history] table with a gain")
        return History()
    gain = file.history.gain
    given = {key: value for key, value in file.history if key != "gain" and value is not None}
    for key in sorted(given.keys() ^ GAIN_KEYS[gain]):
        fault = "is not used by" if key in given else "is missing for"
        raise ValueError(f'history.{key} {fault} the gain "{gain}"')
    if gain != "none" and file.Q is None:
        raise ValueError(f'Q is missing for the gain "{gain}"')
    return History(gain, **given)


def _historical(file: HistoricalFile) -> HistoricalModel:
    converted: dict[str, Any] = {"step": StepSize(**dict(file.step)), "history": _history(file)}
    return HistoricalModel(**dict(file) | converted)


def _regression(file: RegressionFile) -> RegressionModel:
    converted: dict[str, Any] = {
        "features": [_feature(text, number) for number, text in enumerate(file.features, start=1)],
        "latent": [Component(**dict(component)) for component in file.latent],
        "step": StepSize(**dict(file.step)),
    }
    return RegressionModel(**dict(file) | converted)


def _feature(text: str, number: int) -> sympy.Expr:
    try:
        return parse_formula(text, {"z": sympy.Symbol("z")})
    except ValueError as problem:
        raise ValueError(f"features[{number}]: {problem}") from None
