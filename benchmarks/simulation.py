"""Times `sgdcheck simulate` beside NumPy, Numba and JAX, and prints a Markdown table.

    python benchmarks/simulation.py [WORKLOAD…]

Figures are millions of replicate-steps per wall second, the best of several runs, with noise
included and compilation left out. JAX is timed on w1, w1d8 and w2 if it is installed. Run it on a
quiet machine.
"""

import argparse
import importlib.util
import json
import multiprocessing
import os
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np
from speed.peers import jax_peer, numba_peer, numpy_peer
from speed.workloads import TUNED, UNTUNED, Historical

WORKLOADS = TUNED | UNTUNED
PEERS = {"NumPy": numpy_peer, "Numba": numba_peer, "JAX": jax_peer}


def run_command(name: str, threads: int, seed: int) -> dict:
    workload = WORKLOADS[name]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "model.toml")
        path.write_text(workload.model_file())
        sizes = f"--steps {workload.steps} --replicates {workload.replicates}"
        options = f"{sizes} --threads {threads} --seed {seed} --json".split()
        command = [sys.executable, "-m", "sgdcheck", "simulate", str(path), *options]
        return json.loads(subprocess.run(command, capture_output=True, check=True).stdout)


def require_same_model(name: str, peer: str, totals: np.ndarray, ours: dict) -> None:
    """A peer that runs another recursion is no baseline."""
    workload = WORKLOADS[name]
    truth = 0 if isinstance(workload, Historical) else workload.theta[0]
    squares = workload.steps * (totals[:, 0] / workload.steps - truth) ** 2
    value, error = ours["average"]["value"][0][0], ours["average"]["se"][0][0]
    if not abs(squares.mean() - value) < 6 * np.hypot(error, squares.std() / len(squares) ** 0.5):
        raise RuntimeError(f"{peer} gives {squares.mean()} on {name}, and sgdcheck {value}")


def measure(name: str, threads: int) -> dict[str, float]:
    """Runs in a process of its own, since XLA fixes its threads when it starts."""
    if hasattr(os, "sched_setaffinity"):
        os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:threads])
    workload = WORKLOADS[name]
    with_jax = name in TUNED and importlib.util.find_spec("jax")
    runs = {peer: PEERS[peer](workload, threads) for peer in PEERS if peer != "JAX" or with_jax}
    speeds = dict.fromkeys([*runs, "sgdcheck"], 0.0)
    for seed in range(3 if name in TUNED else 2):
        ours = run_command(name, threads, seed)
        speeds["sgdcheck"] = max(speeds["sgdcheck"], ours["steps_per_s"])
        for peer, run in runs.items():
            if 0 < speeds[peer] < max(map(speeds.get, runs)) / 2:
                continue  # Too far behind for another run to matter.
            began = time.perf_counter()
            totals = run(seed)
            speed = workload.replicates * workload.steps / (time.perf_counter() - began)
            speeds[peer] = max(speeds[peer], speed)
            require_same_model(name, peer, totals, ours)
    return speeds


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("names", nargs="*", metavar="WORKLOAD", help=f"of {list(WORKLOADS)}")
    names = parser.parse_args().names or list(WORKLOADS)
    if unknown := set(names) - set(WORKLOADS):
        parser.error(f"no workload is named {unknown.pop()!r}")
    os.environ |= {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "JAX_PLATFORMS": "cpu"}
    print("| model | paths × steps | threads | NumPy | Numba | JAX | sgdcheck | × best peer |")
    print("|---|---|" + "--:|" * 6)
    spawn = multiprocessing.get_context("spawn")
    with ProcessPoolExecutor(1, spawn, max_tasks_per_child=1) as pool:
        for name, threads in ((name, threads) for name in names for threads in (1, 2)):
            speeds = pool.submit(measure, name, threads).result()
            ours, workload = speeds.pop("sgdcheck"), WORKLOADS[name]
            peers = [f"{speeds[peer] / 1e6:.1f}" if peer in speeds else "–" for peer in PEERS]
            cells = [name, f"{workload.replicates:,} × {workload.steps:,}", str(threads), *peers]
            cells += [f"{ours / 1e6:.1f}", f"{ours / max(speeds.values()):.1f}"]
            print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
