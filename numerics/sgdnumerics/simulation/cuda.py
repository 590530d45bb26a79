"""Programs as CUDA kernels, with one thread for each replicate and its state in registers."""

import warnings
from functools import lru_cache

import numpy as np

from sgdnumerics.compiling import generated_module
from sgdnumerics.simulation.program import Instruction, Program

LANES = 32
"""A warp, so that its threads read neighbouring addresses."""

SIGNATURE = "void(float64[:, :, ::1], float64[::1], float64[:, ::1])"
_THREADS_PER_BLOCK = 128

_EXPRESSIONS = {
    "row": "row{detail}",
    "constant": "constants[{detail}]",
    "schedule": "table[step, {detail}]",
    "literal": "{type}({detail!r})",
    "cast": "{0}.view({type})",
    "add": "{0} + {1}",
    "subtract": "{0} - {1}",
    "multiply": "{0} * {1}",
    "divide": "{0} / {1}",
    "negate": "-{0}",
    "less": "{0} < {1}",
    "at_most": "{0} <= {1}",
    "equal": "{0} == {1}",
    "and": "{0} & {1}",
    "or": "{0} | {1}",
    "xor": "{0} ^ {1}",
    "left": "{0} << {1}",
    "right": "{0} >> {1}",
    "abs": "abs({0})",
    "sqrt": "{type}(math.sqrt({0}))",
    "floor": "{type}(math.floor({0}))",
    "choose": "{1} if {0} else {2}",
    "library": "{type}(math.{detail}({all}))",
    "or_library": "{0} if {1} else {type}(math.{detail}({2}))",
}

_KERNEL = """\
import math

import numpy as np
from numba import cuda


def advance(work, constants, table):
    group, lane = divmod(cuda.grid(1), {lanes})
    if group >= work.shape[0]:
        return
{loads}
    for step in range(table.shape[0]):
{body}
{stores}
"""


def _expression(instruction: Instruction) -> str:
    names = [f"v{operand}" for operand in instruction.operands]
    scalar = "np.uint64" if instruction.kind == "word" else "np.float64"
    template = _EXPRESSIONS[instruction.operation]
    return template.format(*names, all=", ".join(names), type=scalar, detail=instruction.detail)


def source(program: Program) -> str:
    body = [f"v{k} = {_expression(each)}" for k, each in enumerate(program.instructions)]
    body += [f"row{row} = v{position}" for row, position in program.stores]
    rows = range(program.rows)
    return _KERNEL.format(
        lanes=LANES,
        loads="\n".join(f"    row{row} = work[group, {row}, lane]" for row in rows),
        body="\n".join(f"        {line}" for line in body),
        stores="\n".join(f"    work[group, {row}, lane] = row{row}" for row in rows),
    )


class Kernel:
    """Runs a program on rows of shape (groups, rows, LANES), once for each row of a table."""

    def __init__(self, program: Program) -> None:
        from numba import cuda

        if not cuda.is_available():
            raise ValueError(
                "the device cuda needs an NVIDIA GPU and the extra sgdcheck[cuda], "
                "and no usable GPU was found"
            )
        self._to_device = cuda.to_device
        self._advance = cuda.jit(SIGNATURE)(generated_module(source(program)).advance)

    def __call__(self, work: np.ndarray, constants: np.ndarray, table: np.ndarray) -> None:
        arrays = [self._to_device(array) for array in (work, constants, table)]
        blocks = -(-len(work) * LANES // _THREADS_PER_BLOCK)
        # Numba warns of small launches, and its simulator of the generator's wrapping integers.
        with warnings.catch_warnings(action="ignore"):
            self._advance[blocks, _THREADS_PER_BLOCK](*arrays)
        arrays[0].copy_to_host(work)


kernel = lru_cache(maxsize=64)(Kernel)


def block_size(replicates: int, steps: int, rows: int) -> int:
    """As many replicates as fit in 64 MiB, to fill the card."""
    return LANES * max(2**23 // rows // LANES, 1)
