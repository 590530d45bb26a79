"""Straight-line programs, recorded by running plain arithmetic on placeholders."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal, NamedTuple, TypeAlias

Kind: TypeAlias = Literal["real", "word", "flag"]
"""A float64, an unsigned 64-bit integer that wraps around, or a truth value."""


class Instruction(NamedTuple):
    """An operation on earlier instructions' results. ``detail`` is a row, a number or a name."""

    operation: str
    kind: Kind
    operands: tuple[int, ...]
    detail: Any


@dataclass(frozen=True)
class Program:
    """Reads a replicate's rows and writes ``stores``, pairs of a row and an instruction.

    A model's numbers are no part of it, so models that differ only in them share a kernel.
    """

    instructions: tuple[Instruction, ...]
    stores: tuple[tuple[int, int], ...]
    rows: int
    schedules: int


class Recorder:
    """Collects instructions. One that is asked for twice is recorded once."""

    def __init__(self) -> None:
        self._positions: dict[Instruction, int] = {}

    def record(self, operation: str, kind: Kind, *operands: "Node", detail: Any = None) -> "Node":
        instruction = Instruction(operation, kind, tuple(x.position for x in operands), detail)
        return Node(self, self._positions.setdefault(instruction, len(self._positions)), kind)

    def row(self, row: int) -> "Node":
        return self.record("row", "real", detail=row)

    def literal(self, number: float, kind: Kind = "real") -> "Node":
        return self.record("literal", kind, detail=float(number) if kind == "real" else number)

    def program(self, stores: Mapping[int, "Node"], rows: int, schedules: int = 0) -> Program:
        positions = tuple((row, node.position) for row, node in stores.items())
        return Program(tuple(self._positions), positions, rows, schedules)


def _binary(operation: str, kind: Kind | None = None, swapped: bool = False) -> Any:
    def method(self: "Node", other: "Node | float") -> "Node":
        operands = (self.lift(other), self) if swapped else (self, self.lift(other))
        return self.recorder.record(operation, kind or self.kind, *operands)

    return method


@dataclass(frozen=True, eq=False)
class Node:
    """The result of an instruction. Python numbers beside it become literals of its kind."""

    recorder: Recorder
    position: int
    kind: Kind

    __add__ = __radd__ = _binary("add")
    __mul__ = __rmul__ = _binary("multiply")
    __sub__, __rsub__ = _binary("subtract"), _binary("subtract", swapped=True)
    __truediv__, __rtruediv__ = _binary("divide"), _binary("divide", swapped=True)
    __and__, __or__, __xor__ = _binary("and"), _binary("or"), _binary("xor")
    __lshift__, __rshift__ = _binary("left"), _binary("right")
    __lt__, __le__ = _binary("less", "flag"), _binary("at_most", "flag")
    equals = _binary("equal", "flag")

    def __neg__(self) -> "Node":
        return self.apply("negate")

    def __abs__(self) -> "Node":
        return self.apply("abs")

    def lift(self, other: "Node | float") -> "Node":
        return other if isinstance(other, Node) else self.recorder.literal(other, self.kind)

    def apply(self, operation: str, *others: "Node", detail: Any = None) -> "Node":
        return self.recorder.record(operation, self.kind, self, *others, detail=detail)

    def as_word(self) -> "Node":
        """The same 64 bits, read as an integer."""
        return self.recorder.record("cast", "word", self)

    def as_real(self) -> "Node":
        """The same 64 bits, read as a float."""
        return self.recorder.record("cast", "real", self)

    def choose(self, if_true: "Node", if_false: "Node") -> "Node":
        return self.recorder.record("choose", if_true.kind, self, if_true, if_false)
