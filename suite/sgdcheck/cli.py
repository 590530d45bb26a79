"""The command line. It imports a command only to run it, so that --help answers at once."""

import argparse
import math
import os
import signal
import sys
from collections.abc import Callable, Sequence
from importlib import import_module
from pathlib import Path

from sgdcheck.errors import BadInput
from sgdcheck.terminal import warn


def _whole(least: int) -> Callable[[str], int]:
    def read(text: str) -> int:
        try:
            value = int(text) if text.isdecimal() else float(text)
        except ValueError:
            value = math.nan
        if not (least <= value < 2**63 and value == int(value)):
            raise argparse.ArgumentTypeError(f"{text!r} is no whole number from {least} to 2^63")
        return int(value)

    return read


def _seconds(text: str) -> float:
    try:
        value = float(text)
    except ValueError:
        value = math.nan
    if not 0 < value <= 86400:
        raise argparse.ArgumentTypeError(f"{text!r} is no number of seconds above 0, up to a day")
    return value


def _add_selection(command: argparse.ArgumentParser) -> None:
    command.add_argument(
        "select",
        nargs="*",
        metavar="SELECT",
        help="an id, a glob of ids, or a .py file of claims (default: the whole catalogue)",
    )


def _add_seed(command: argparse.ArgumentParser) -> None:
    command.add_argument("--seed", type=_whole(0), default=0, metavar="N", help="default: 0")


def _add_run_settings(command: argparse.ArgumentParser) -> None:
    _add_seed(command)
    option = command.add_argument
    option("--profile", choices=["quick", "full"], default="quick", help="full resolves more")
    option("--jobs", type=_whole(1), metavar="N", help="workers (default: one a core, up to 8)")
    option("--timeout", type=_seconds, metavar="S", help="for one proof or one measurement")


def _add_model(command: argparse.ArgumentParser) -> None:
    command.add_argument("model", type=Path, metavar="MODEL.toml")
    command.add_argument(
        "--steps", type=_whole(1), required=True, metavar="T", help="T iterates, so T - 1 updates"
    )


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="sgdcheck",
        description="Check theorems about SGD, symbolically and numerically.",
        epilog="Exit status: 0 as expected, 1 a claim failed, 2 bad input, 3 undecided.",
    )
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")

    def command(name: str, purpose: str) -> argparse.ArgumentParser:
        added = commands.add_parser(name, help=purpose, description=purpose)
        added.add_argument("--json", action="store_true", help="print one JSON value")
        return added

    report = command("report", "check claims and write the report")
    _add_selection(report)
    _add_run_settings(report)
    report.add_argument("--out", type=Path, default=Path("reports"), metavar="DIR")
    report.add_argument(
        "--from", dest="stored", type=Path, metavar="FILE", help="rebuild from a results.json"
    )

    run = command("run", "check claims and print the verdicts")
    _add_selection(run)
    _add_run_settings(run)

    _add_selection(command("list", "list claims without checking them"))

    explain = command("explain", "show one claim with its derivation and evidence")
    explain.add_argument("select", nargs="+", metavar="ID", help="an id, after its .py file if any")
    _add_run_settings(explain)

    check = command("check", "check one typed claim")
    check.add_argument("claim", metavar="CLAIM")
    check.add_argument("--assume", action="append", default=[], metavar="HYPOTHESIS")
    check.add_argument("--timeout", type=_seconds, default=20.0, metavar="S", help="default: 20")

    predict = command("predict", "give a model's limits and its exact moments")
    _add_model(predict)
    predict.add_argument("--plot", type=Path, metavar="FILE", help="draw the approach to the limit")

    simulate = command("simulate", "simulate a model, beside its exact moments")
    _add_model(simulate)
    _add_seed(simulate)
    simulate.add_argument("--replicates", type=_whole(1), required=True, metavar="N")
    simulate.add_argument("--threads", type=_whole(1), metavar="N", help="default: one a core")
    simulate.add_argument("--device", choices=["cpu", "cuda"], default="cpu")

    coverage = command("coverage", "list a paper's displayed formulas with their claims")
    coverage.add_argument("paper", type=Path, metavar="PAPER.tex")
    _add_selection(coverage)
    return parser


def _unlike_an_option(word: str) -> str:
    """argparse would take -1<q<1 for an option, and takes nothing with a space in front for one."""
    is_formula = word.startswith("-") and not word.startswith("--") and set(word) & set("<>=≤≥≠")
    return f" {word}" if is_formula else word


def main(words: Sequence[str] | None = None) -> int:
    typed = sys.argv[1:] if words is None else words
    arguments = _parser().parse_args([_unlike_an_option(word) for word in typed])
    try:
        status: int = import_module(f"sgdcheck.commands.{arguments.command}").execute(arguments)
        sys.stdout.flush()
        return status
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 128 + signal.SIGPIPE
    except (BadInput, OSError) as problem:
        warn(f"sgdcheck: {problem}")
        return 2
    except KeyboardInterrupt:
        warn("sgdcheck: interrupted")
        return 128 + signal.SIGINT
