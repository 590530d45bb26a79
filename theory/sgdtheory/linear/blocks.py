"""Block matrices, taken apart into their blocks."""

from functools import reduce
from operator import add

import sympy as sp

from sgdtheory.linear.notation import MatrixIntegral, MatrixMean, MatrixSum, is_matrix
from sgdtheory.proofs import NoMethod

Grid = list[list[sp.MatrixExpr]]


def blocks(node: sp.MatrixExpr) -> Grid:
    """The rows of blocks of an expression in block matrices; one block if it has none."""
    if not node.has(sp.BlockMatrix):
        return [[node]]
    if isinstance(node, sp.BlockMatrix):
        return [list(row) for row in node.blocks.tolist()]
    if isinstance(node, sp.Transpose):
        return [[sp.Transpose(each) for each in row] for row in _columns(blocks(node.arg))]
    if isinstance(node, MatrixSum | MatrixIntegral | MatrixMean):
        inner = blocks(node.args[0])
        return [[node.func(each, *node.args[1:]) for each in row] for row in inner]
    if isinstance(node, sp.MatAdd):
        return reduce(_added, map(blocks, node.args))
    if isinstance(node, sp.MatMul):
        factor = sp.Mul(*(each for each in node.args if not is_matrix(each)))
        grid = reduce(_multiplied, (blocks(each) for each in node.args if is_matrix(each)))
        return [[factor * each for each in row] for row in grid]
    raise NoMethod(f"{node} does not come apart into blocks")


def block_pairs(left: sp.MatrixExpr, right: sp.MatrixExpr) -> list[tuple[sp.MatrixExpr, ...]]:
    """The corresponding blocks of two matrices."""
    first, second = blocks(left), blocks(right)
    _check_fit(_shapes(first), _shapes(second))
    return [pair for rows in zip(first, second, strict=True) for pair in zip(*rows, strict=True)]


def _columns(grid: Grid) -> Grid:
    return [list(column) for column in zip(*grid, strict=True)]


def _shapes(grid: Grid) -> list[object]:
    return [[tuple(each.shape) for each in row] for row in grid]


def _check_fit(one: list[object], other: list[object]) -> None:
    if one != other:
        raise NoMethod("the matrices are not cut into blocks that fit")


def _added(left: Grid, right: Grid) -> Grid:
    _check_fit(_shapes(left), _shapes(right))
    return [list(map(add, *rows)) for rows in zip(left, right, strict=True)]


def _multiplied(left: Grid, right: Grid) -> Grid:
    _check_fit([each.cols for each in left[0]], [row[0].rows for row in right])
    return [
        [reduce(add, map(sp.MatMul, row, column)) for column in _columns(right)] for row in left
    ]
