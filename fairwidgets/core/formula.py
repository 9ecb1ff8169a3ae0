"""Arithmetic on the cells of a confusion table. It is parsed, and never run as Python."""

import ast
import operator
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from fairwidgets.core.arrays import Floats, divide, floats
from fairwidgets.core.errors import InputError

CELLS = ("tp", "fp", "fn", "tn")

# A number, the name of a cell, or an operation and its operands: ["/", "fp", ["+", "fp", "tn"]].
Tree = float | str | list[Any]

_EVERYONE = "tp + fp + fn + tn"
_SIGNS: dict[type, str] = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/"}
_OPERATIONS: dict[str, Callable[..., Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": divide,
    "abs": np.abs,
    "sqrt": lambda value: np.sqrt(np.where(value < 0, np.nan, value)),
}


class _UnknownSignError(SyntaxError):
    """Python's tree has no position for a sign, so this gives the end of what comes before it."""


def parse(formula: str) -> Tree:
    try:
        return _tree(ast.parse(formula.lstrip(), mode="eval").body)
    except SyntaxError as error:
        raise InputError(
            f"The formula {formula!r} cannot be read at character {_position(formula, error)}. "
            "Use tp, fp, fn, tn, n, numbers, + - * /, sqrt() and abs()."
        ) from None


def _position(formula: str, error: SyntaxError) -> int:
    """Where the fault is, counting from 1 in the formula as it was typed."""
    if not error.offset:
        return len(formula)
    leading_spaces = len(formula) - len(formula.lstrip())
    position = error.offset + leading_spaces
    if isinstance(error, _UnknownSignError):
        from_the_sign = formula[position - 1 :].lstrip(" )")
        return len(formula) - len(from_the_sign) + 1
    return position


def _tree(node: ast.expr) -> Tree:
    match node:
        case ast.Name("n"):
            return parse(_EVERYONE)
        case ast.Name(name) if name in CELLS:
            return name
        case ast.Constant(int() | float() as number) if (
            not isinstance(number, bool) and number < 1e100
        ):
            return float(number)
        case ast.UnaryOp(ast.USub(), operand):
            return ["-", 0.0, _tree(operand)]
        case ast.BinOp(left, sign, right) if type(sign) in _SIGNS:
            return [_SIGNS[type(sign)], _tree(left), _tree(right)]
        case ast.BinOp(left):
            raise _UnknownSignError("not arithmetic", ("", 1, (left.end_col_offset or 0) + 1, ""))
        case ast.Call(ast.Name("sqrt" | "abs" as function), [operand], []):
            return [function, _tree(operand)]
    raise SyntaxError("not arithmetic", ("", 1, node.col_offset + 1, ""))


def evaluate(tree: Tree, cells: Mapping[str, Floats]) -> Floats:
    """The formula's value, from each cell's by name. Dividing by zero gives NaN."""
    if isinstance(tree, str):
        return floats(cells[tree])
    if not isinstance(tree, list):
        return floats(tree)
    operation, *operands = tree
    return floats(_OPERATIONS[operation](*(evaluate(operand, cells) for operand in operands)))


def cells_in(tree: Tree) -> set[str]:
    """The cells that a formula uses."""
    if isinstance(tree, list):
        _, *operands = tree
        return {cell for operand in operands for cell in cells_in(operand)}
    return {tree} if isinstance(tree, str) else set()


def as_proportion(tree: Tree) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The cells above and below the line; none, unless the formula is some people out of more."""
    match tree:
        case ["/", top, bottom]:
            above, below = _summed_cells(top), _summed_cells(bottom)
            if above and set(above) < set(below):
                return above, below
    return (), ()


def _summed_cells(tree: Tree) -> tuple[str, ...]:
    """The cells of a plain sum in which none is counted twice; otherwise none."""
    match tree:
        case str(cell):
            return (cell,)
        case ["+", left, right]:
            first, second = _summed_cells(left), _summed_cells(right)
            if first and second and set(first).isdisjoint(second):
                return first + second
    return ()
