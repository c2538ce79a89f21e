"""Finds code that was pasted, even if its variables and messages were then changed.

Two pieces of code are copies if they have the same shape. See `_shape`.
"""

import ast
from collections import defaultdict
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from twentyone_widget.checks.design.finding import Finding
from twentyone_widget.student_code.reading.function import Function
from twentyone_widget.student_code.reading.syntax import (
    called_name,
    code_text,
    count_statements,
    is_filler,
    is_string,
    movable_blocks_of,
    walk,
)

MIN_STATEMENTS = 3  # in a piece of code that is worth a function
MIN_CHARGED_STATEMENTS = 5  # in all the later copies. Fewer get only a tip
MAX_RUN_LENGTH = 5  # a run is some statements in a row, in one block
MIN_SIZE_SAVED = 16  # by using one function in place of the copies. See `_size`
MIN_EXPRESSION_SIZE = 10
MAX_EXPRESSION_NODES = 200
_EXPRESSIONS = (ast.IfExp, ast.BoolOp, ast.BinOp, ast.Call, ast.ListComp, ast.Compare)


class Copy(NamedTuple):
    """One place where a repeated piece of code appears."""

    function: Function
    code: list[ast.AST]  # some statements, or one expression

    @property
    def nodes(self) -> set[ast.AST]:
        return {node for node in walk(self.code) if isinstance(node, ast.stmt | ast.expr)}


def duplicate_code(functions: list[Function]) -> Iterator[Finding]:
    """Yield a finding for each piece of code that is repeated, at its second copy."""
    for original, *later in _groups_to_report(functions):
        problem = (
            f"repeats the code that starts with `{code_text(original.code[0])}` in "
            f"`{original.function.name}`. There are {len(later) + 1} copies. "
            "Write the code once, in a function. Use a parameter for each thing that is different."
        )
        function, code = later[0]
        is_charged = len(later) * max(count_statements(code), 1) >= MIN_CHARGED_STATEMENTS
        yield Finding.at("duplicate-code", function, code[0], problem, 1 if is_charged else 0)


def _groups_to_report(functions: list[Function]) -> Iterator[list[Copy]]:
    """Yield each group of copies that is worth a function. No code is in two groups."""
    reported: set[ast.AST] = set()
    for candidates in _groups_by_shape(functions):
        copies = _without_overlaps(candidates, reported)
        saved = (len(copies) - 1) * _size(candidates[0].code)
        if saved >= MIN_SIZE_SAVED:
            reported.update(*(copy.nodes for copy in copies))
            yield copies


def _groups_by_shape(functions: list[Function]) -> list[list[Copy]]:
    """Return the groups of pieces that share a shape, the biggest group first."""
    by_shape = defaultdict(list)
    for function in functions:
        for code in _pieces(function):
            by_shape[_shape(code)].append(Copy(function, code))
    repeated = [shape for shape in by_shape if len(by_shape[shape]) > 1]
    repeated.sort(key=lambda shape: len(shape) * len(by_shape[shape]), reverse=True)
    return [by_shape[shape] for shape in repeated]


def _without_overlaps(candidates: list[Copy], reported: set[ast.AST]) -> list[Copy]:
    """Return the copies that overlap neither an earlier copy nor code that was reported."""
    copies = []
    covered = set(reported)
    for copy in candidates:
        if covered.isdisjoint(copy.nodes):
            copies.append(copy)
            covered |= copy.nodes
    return copies


def _pieces(function: Function) -> Iterator[list[ast.AST]]:
    """Yield the large expressions and the runs of statements that could each be a function."""
    for node in [function.node, *function.nodes]:
        if isinstance(node, _EXPRESSIONS) and _is_worth_a_name(node):
            yield [node]
        elif isinstance(node, ast.stmt):
            for block in movable_blocks_of(node):
                yield from filter(_is_worth_a_function, _runs_in(block))


def _runs_in(block: list[ast.stmt]) -> Iterator[list[ast.AST]]:
    """Yield every run of up to MAX_RUN_LENGTH statements in the block."""
    statements: list[ast.AST] = [node for node in block if not is_filler(node)]
    for start in range(len(statements)):
        longest = statements[start : start + MAX_RUN_LENGTH]
        for length in range(1, len(longest) + 1):
            yield longest[:length]


def _is_worth_a_function(run: list[ast.AST]) -> bool:
    """Check that the run is long enough, and does more than make calls."""
    has_control_flow = any(not isinstance(node, ast.Expr | ast.Assign) for node in run)
    computes = any(isinstance(node, ast.BinOp | ast.IfExp) for node in walk(run))
    return (has_control_flow or computes) and count_statements(run) >= MIN_STATEMENTS


def _is_worth_a_name(expression: ast.AST) -> bool:
    """Check that the expression is large, compares or loops, and does not print or ask."""
    nodes = list(islice(walk([expression]), MAX_EXPRESSION_NODES))
    if len(nodes) == MAX_EXPRESSION_NODES or any(map(_is_input_or_output, nodes)):
        return False
    has_logic = any(isinstance(node, ast.Compare | ast.comprehension) for node in nodes)
    return has_logic and _size([expression]) >= MIN_EXPRESSION_SIZE


def _is_input_or_output(node: ast.AST) -> bool:
    return isinstance(node, ast.JoinedStr) or called_name(node) in ("print", "input")


def _size(code: list[ast.AST]) -> int:
    """Return the number of names, values and operations in the code."""
    return len([node for node in walk(code) if isinstance(node, ast.expr)])


def _shape(code: list[ast.AST]) -> tuple[object, ...]:
    """Return the code with its variables numbered and its strings left out.

    So `total += 10` and `score += 10` have the same shape.
    """
    nodes = list(walk(code))
    called_names = set(map(called_name, nodes))
    numbers: dict[str, int] = {}
    shape: list[object] = []
    for node in nodes:
        if isinstance(node, ast.Name) and node.id not in called_names:
            shape.append(numbers.setdefault(node.id, len(numbers)))
        else:
            shape.append(_node_shape(node))
    return tuple(shape)


def _node_shape(node: ast.AST) -> object:
    """Return what must match in a copy: a function's name, a number, or the kind of node."""
    match node:
        case ast.Name(name) | ast.Attribute(_, name):
            return name
        case ast.Constant(value) if not is_string(node):
            return repr(value)
    return type(node)
