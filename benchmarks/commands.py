"""Time each feature through the command line, Python and pytest, on small and large inputs.

    python benchmarks/commands.py [WORD…]

It runs the rows that hold one of the words, or all. Memory is the peak, over time, of the summed
proportional set sizes of the command and its workers. It needs Linux.
"""

import os
import shlex
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil

ROOT = Path(__file__).parent.parent
MODEL = "examples/models/recursive-average.toml"
REGRESSION = "examples/models/regression.toml"
TYPED = "log(1 + x) >= x/(1 + x)"


def python(names: str, call: str) -> str:
    return shlex.join(["python", "-c", f"from sgdcheck import {names}; {call}"])


ROWS = {
    "help": "sgdcheck --help",
    "list": "sgdcheck list",
    "one symbolic claim": "sgdcheck run history.rec-int",
    "one symbolic claim, explained": "sgdcheck explain history.gain",
    "one symbolic claim, Python": python(
        "Settings, run, select", "run(select(['history.rec-int']), Settings())"
    ),
    "one symbolic claim, pytest": "pytest -q tests/catalogue -k rec-int",
    "40 claims in a file": "sgdcheck run {scratch}/test_40.py",
    "400 claims in a file": "sgdcheck run {scratch}/test_400.py",
    "400 claims in a file, pytest": "pytest -q --rootdir {scratch} {scratch}/test_400.py",
    "a typed claim": f"sgdcheck check '{TYPED}' --assume 'x > -1'",
    "a typed claim, Python": python("check", f"check('{TYPED}', ['x > -1'])"),
    "predict, T = 10⁶": f"sgdcheck predict {MODEL} --steps 1e6",
    "predict, T = 10⁷": f"sgdcheck predict {MODEL} --steps 1e7",
    "predict a regression, T = 10⁶": f"sgdcheck predict {REGRESSION} --steps 1e6",
    "predict, T = 10⁶, Python": python("predict", f"predict('{MODEL}', 10**6)"),
    "simulate 10⁶ paths of 100": f"sgdcheck simulate {MODEL} --steps 100 --replicates 1e6",
    "simulate 10⁷ paths of 100": f"sgdcheck simulate {MODEL} --steps 100 --replicates 1e7",
    "coverage of 100 displays": "sgdcheck coverage {scratch}/100.tex examples/heavy_ball.py",
    "coverage of 1000 displays": "sgdcheck coverage {scratch}/1000.tex examples/heavy_ball.py",
    "rebuild the report": "sgdcheck report --from reports/results.json --out {scratch}/again",
    "whole report, cold cache": "sgdcheck report --out {scratch}/report",
}

_CLAIMS = """from sgdcheck import Claim
from sgdtheory import AtLeast, reals
(x,) = reals("x")
claims = [Claim(f"square.{{k}}", says=AtLeast(x**2 + k**2, 2 * k * x)) for k in range(1, {} + 1)]
"""
_DISPLAY = r"Then \begin{{equation}} x_{0} \le \frac{{a}}{{t}} \label{{eq:{0}}} \end{{equation}}"


def write_inputs(scratch: Path) -> None:
    for count in (40, 400):
        (scratch / f"test_{count}.py").write_text(_CLAIMS.format(count))
    for count in (100, 1000):
        (scratch / f"{count}.tex").write_text("\n".join(map(_DISPLAY.format, range(count))))


def timed(command: str, cache: Path) -> tuple[float, float, int]:
    """Wall seconds, peak MiB and exit status."""
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    caches = {"XDG_CACHE_HOME": str(cache), "NUMBA_CACHE_DIR": str(cache / "numba")}
    start, peak = time.perf_counter(), 0
    process = psutil.Popen(
        shlex.split(command),
        cwd=ROOT,
        env=os.environ | caches | {"PATH": path},
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )
    while True:
        with suppress(psutil.NoSuchProcess):
            family = [process, *process.children(recursive=True)]
            peak = max(peak, sum(each.memory_full_info().pss for each in family))
        with suppress(psutil.TimeoutExpired):
            status = process.wait(timeout=0.2)
            return time.perf_counter() - start, peak / 2**20, status


def main(words: list[str]) -> None:
    print("| Job | First run, s | Again, s | MiB | Status |\n|---|---|---|---|---|")
    with tempfile.TemporaryDirectory() as scratch:
        write_inputs(Path(scratch))
        for number, (name, template) in enumerate(ROWS.items()):
            if not words or any(word in name for word in words):
                command, cache = template.format(scratch=scratch), Path(scratch, f"cache{number}")
                first, memory, status = timed(command, cache)
                again = f"{timed(command, cache)[0]:.2f}" if first < 20 else ""
                print(f"| {name} | {first:.2f} | {again} | {memory:.0f} | {status} |", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
