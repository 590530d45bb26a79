"""Programs as machine code, with one replicate in each lane of a vector.

The vectors are explicit in the LLVM code, so speed does not hang on an optimiser finding them, and
every replicate meets the same instructions. LLVM splits them to fit the processor at hand.
"""

import ctypes
import struct
from functools import lru_cache

import llvmlite.binding as llvm
import numpy as np

from sgdnumerics.simulation.program import Instruction, Program

LANES = 16
"""Wider than a register, so that independent chains of arithmetic overlap."""

_SCALARS = {"real": "double", "word": "i64", "flag": "i1"}
_TYPES = {kind: f"<{LANES} x {scalar}>" for kind, scalar in _SCALARS.items()}
_REAL, _FLAG = _TYPES["real"], _TYPES["flag"]
_ON_REALS = {
    "add": "fadd contract",
    "subtract": "fsub contract",
    "multiply": "fmul contract",
    "divide": "fdiv",
    "negate": "fneg",
    "less": "fcmp olt",
    "at_most": "fcmp ole",
}
_ON_BITS = {
    "add": "add",
    "subtract": "sub",
    "and": "and",
    "or": "or",
    "xor": "xor",
    "left": "shl",
    "right": "lshr",
    "equal": "icmp eq",
}
_INTRINSICS = {
    operation: f"@llvm.{name}.v{LANES}f64"
    for operation, name in {"abs": "fabs", "sqrt": "sqrt", "floor": "floor"}.items()
}
_ALL = f"@llvm.vector.reduce.and.v{LANES}i1"

_KERNEL = """
define void @advance(ptr %work, ptr %constants, ptr %table, i64 %groups, i64 %steps)
    alignstack(64) {{ ; Spilled vectors would otherwise straddle cache lines.
entry:
  br label %each_group
each_group:
  %group = phi i64 [0, %entry], [%next_group, %group_done]
  %row = getelementptr [{rows} x {real}], ptr %work, i64 %group
  br label %each_step
each_step:
  %step = phi i64 [0, %each_group], [%next_step, %step_done]
  %schedule = getelementptr [{schedules} x double], ptr %table, i64 %step
  {body}
  br label %step_done
step_done:
  %next_step = add i64 %step, 1
  %more_steps = icmp slt i64 %next_step, %steps
  br i1 %more_steps, label %each_step, label %group_done
group_done:
  %next_group = add i64 %group, 1
  %more_groups = icmp slt i64 %next_group, %groups
  br i1 %more_groups, label %each_group, label %done
done:
  ret void
}}
!0 = !{{!"branch_weights", i32 100000, i32 1}}
"""

_OR_LIBRARY = """
  {to}.all = call i1 {all}({valid})
  br label {to}.test
{label}.test:
  br i1 {to}.all, label {to}.join, label {to}.rare, !prof !0
{label}.rare:
  {to}.library = call {real} @each.{name}({argument})
  {to}.mixed = select {valid}, {real} {value}, {real} {to}.library
  br label {to}.join
{label}.join:
  {to} = phi {real} [{value}, {to}.test], [{to}.mixed, {to}.rare]"""


def _lane_by_lane(name: str, arity: int) -> str:
    """A vector function that calls the C library's scalar one."""
    parameters = ", ".join(f"{_REAL} %x{k}" for k in range(arity))
    picks = [f"%a{k} = extractelement {_REAL} %x{k}, i32 %lane" for k in range(arity)]
    arguments = ", ".join(f"double %a{k}" for k in range(arity))
    return f"""
declare double @{name}({", ".join(["double"] * arity)})
define internal {_REAL} @each.{name}({parameters}) noinline {{
entry:
  br label %each_lane
each_lane:
  %lane = phi i32 [0, %entry], [%next, %each_lane]
  %before = phi {_REAL} [zeroinitializer, %entry], [%after, %each_lane]
  {" ".join(picks)}
  %value = call double @{name}({arguments})
  %after = insertelement {_REAL} %before, double %value, i32 %lane
  %next = add i32 %lane, 1
  %more = icmp slt i32 %next, {LANES}
  br i1 %more, label %each_lane, label %done
done:
  ret {_REAL} %after
}}"""


def _spread(to: str, kind: str, scalar: str) -> str:
    vector, zeros = _TYPES[kind], f"<{LANES} x i32> zeroinitializer"
    return (
        f"{to}.first = insertelement {vector} poison, {_SCALARS[kind]} {scalar}, i32 0\n"
        f"{to} = shufflevector {vector} {to}.first, {vector} poison, {zeros}"
    )


def _input(to: str, instruction: Instruction) -> str:
    operation, kind, _, detail = instruction
    if operation == "literal":
        return _spread(
            to, kind, f"0x{struct.pack('>d', detail).hex()}" if kind == "real" else detail
        )
    if operation == "row":
        address = f"{to}.at = getelementptr {_REAL}, ptr %row, i64 {detail}"
        return f"{address}\n{to} = load {_REAL}, ptr {to}.at, align 8"
    source = "%constants" if operation == "constant" else "%schedule"
    address = f"{to}.at = getelementptr double, ptr {source}, i64 {detail}"
    scalar = f"{to}.scalar = load double, ptr {to}.at"
    return f"{address}\n{scalar}\n{_spread(to, kind, f'{to}.scalar')}"


def _line(program: Program, position: int) -> str:
    to, instruction = f"%v{position}", program.instructions[position]
    operation, kind, operands, detail = instruction
    if not operands:
        return _input(to, instruction)
    names = [f"%v{operand}" for operand in operands]
    kinds = [program.instructions[operand].kind for operand in operands]
    typed = [f"{_TYPES[kind]} {name}" for kind, name in zip(kinds, names, strict=True)]
    if operation == "or_library":
        parts = {"value": names[0], "valid": typed[1], "argument": typed[2], "name": detail}
        return _OR_LIBRARY.format(to=to, label=to[1:], all=_ALL, real=_REAL, **parts)
    if operation == "cast":
        return f"{to} = bitcast {typed[0]} to {_TYPES[kind]}"
    if operation == "choose":
        return f"{to} = select {', '.join(typed)}"
    if operation == "library" or operation in _INTRINSICS:
        function = _INTRINSICS.get(operation, f"@each.{detail}")
        return f"{to} = call {_REAL} {function}({', '.join(typed)})"
    opcode = (_ON_REALS if kinds[0] == "real" else _ON_BITS)[operation]
    return f"{to} = {opcode} {_TYPES[kinds[0]]} {', '.join(names)}"


def _source(program: Program) -> str:
    body = [_line(program, position) for position in range(len(program.instructions))]
    for row, position in program.stores:
        body.append(f"%to{row} = getelementptr {_REAL}, ptr %row, i64 {row}")
        body.append(f"store {_REAL} %v{position}, ptr %to{row}, align 8")
    called = {
        name: len(operands) if operation == "library" else 1
        for operation, _, operands, name in program.instructions
        if operation in ("library", "or_library")
    }
    sizes = {"rows": program.rows, "schedules": program.schedules}
    return "\n".join(
        [
            f"declare i1 {_ALL}({_FLAG})",
            *(f"declare {_REAL} {name}({_REAL})" for name in _INTRINSICS.values()),
            *(_lane_by_lane(name, arity) for name, arity in called.items()),
            _KERNEL.format(real=_REAL, body="\n".join(body), **sizes),
        ]
    )


def host_processor() -> tuple[str, str]:
    return llvm.get_host_cpu_name(), llvm.get_host_cpu_features().flatten()


class Kernel:
    """Runs a program on rows of shape (groups, rows, LANES), once for each row of a table."""

    def __init__(self, program: Program, processor: tuple[str, str]) -> None:
        llvm.initialize_native_target()
        llvm.initialize_native_asmprinter()
        target = llvm.Target.from_triple(llvm.get_process_triple())
        machine = target.create_target_machine(*processor, opt=2, jit=True)
        module = llvm.parse_assembly(_source(program), llvm.create_context())
        self._engine = llvm.create_mcjit_compiler(module, machine)  # It owns the machine code.
        self._engine.finalize_object()
        signature = ctypes.CFUNCTYPE(None, *[ctypes.c_void_p] * 3, *[ctypes.c_int64] * 2)
        self._advance = signature(self._engine.get_function_address("advance"))

    def __call__(self, work: np.ndarray, constants: np.ndarray, table: np.ndarray) -> None:
        addresses = [array.ctypes.data for array in (work, constants, table)]
        self._advance(*addresses, len(work), len(table))


@lru_cache(maxsize=256)
def kernel(program: Program) -> Kernel:
    return Kernel(program, host_processor())


def block_size(replicates: int, steps: int, rows: int) -> int:
    """Equal blocks for up to 64 threads, that outweigh their overhead and stay in the cache."""
    count = min(2 ** (replicates * steps * rows // 2**25).bit_length(), 64)
    wanted = min(-(-replicates // count), 2**18 // rows)
    return LANES * max(-(-wanted // LANES), 1)
