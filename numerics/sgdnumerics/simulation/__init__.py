"""Monte Carlo for any update that is given as formulas.

A `Process` is traced into straight-line programs, which LLVM compiles to vector code for the CPU
and Numba to a kernel for CUDA. Each replicate owns a random stream, so results depend on the seed
alone, and not on threads or executors.
"""

from sgdnumerics.simulation.algorithms import process_of, step_formula
from sgdnumerics.simulation.process import TIME, Process
from sgdnumerics.simulation.running import Overflow, Simulation, simulate
from sgdnumerics.simulation.summaries import SampleMoments, Snapshot

__all__ = [
    "TIME",
    "Overflow",
    "Process",
    "SampleMoments",
    "Simulation",
    "Snapshot",
    "process_of",
    "simulate",
    "step_formula",
]
