"""Finds the statement on a line that ran, with the function and the blocks around it.

Start at `statement_at`.
"""

import ast
import linecache
from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property, lru_cache
from types import FunctionType
from typing import Any, TypeVar

from twentyone_widget.student_code.reading.cells import notebook_cell
from twentyone_widget.student_code.reading.frames import Line, Span
from twentyone_widget.student_code.reading.function import Function
from twentyone_widget.student_code.reading.program import Library, Program
from twentyone_widget.student_code.reading.syntax import Def, walk

Node = TypeVar("Node", bound=ast.AST)


@dataclass(frozen=True, eq=False)
class Statement:
    """A simple statement, or the first line of a block such as an `if` or a loop."""

    node: ast.stmt
    line: Line
    function: Function
    outer: "Statement | None"  # the `if` or the loop that it is inside

    @cached_property
    def parts(self) -> list[ast.AST]:
        """Return its own nodes, without those of the statements inside it."""
        blocks = ast.stmt | ast.excepthandler | ast.match_case
        children = ast.iter_child_nodes(self.node)
        return [self.node, *walk(child for child in children if not isinstance(child, blocks))]

    def every(self, kind: type[Node]) -> list[Node]:
        """Return its own nodes of one type, such as `ast.Call`."""
        return [node for node in self.parts if isinstance(node, kind)]

    def parent_of(self, node: ast.AST) -> ast.AST:
        """Return the parent of one of its nodes, which is what uses that node's value."""
        return next(
            parent for parent in ast.walk(self.node) if node in ast.iter_child_nodes(parent)
        )

    def part_at(self, span: Span) -> ast.AST:
        """Return the smallest node that covers a span."""
        nodes = [node for node in walk([self.node]) if hasattr(node, "lineno")]
        covering = [node for node in nodes if _covers(node, span)]
        return covering[-1] if covering else self.node

    @property
    def loops(self) -> list["Statement"]:
        """Return the loops that it is inside, innermost first. A loop includes itself."""
        outer = self.outer.loops if self.outer else []
        return [self, *outer] if isinstance(self.node, ast.For | ast.While) else outer


def statement_at(line: Line | None) -> Statement | None:
    """Return the statement on a line, or None if the line's source cannot be found."""
    if line is None:
        return None
    return _statements_by_line(line.filename, _source_of(line)).get(line.number)


def functions_in_same_file(line: Line) -> list[Function]:
    """Return the functions that are defined in the same cell or file as this line."""
    return list(_program(line.filename, _source_of(line)).functions.values())


def is_unedited(function: FunctionType, given: Collection[str]) -> bool:
    """Check that a function is unedited: `ast.dump` of its `def` is one of the given texts."""
    if not given:
        return False
    code = function.__code__
    first_line = Line(code.co_filename, code.co_firstlineno, "")
    defs = [neighbour.node for neighbour in functions_in_same_file(first_line)]
    return any(node.lineno == first_line.number and ast.dump(node) in given for node in defs)


def _source_of(line: Line) -> str:
    return "".join(linecache.getlines(line.filename))


@lru_cache(maxsize=32)
def _program(filename: str, code: str) -> Program:
    program = Program(Library())
    program.add_file(filename, code, notebook_cell(code).tree)
    return program


def _covers(node: Any, span: Span) -> bool:
    start, end = (node.lineno, node.col_offset), (node.end_lineno, node.end_col_offset)
    return bool(start <= span.start and span.end <= end)


@lru_cache(maxsize=32)
def _statements_by_line(filename: str, code: str) -> dict[int, Statement]:
    """Return the statement on each line. If several share a line, the first one counts."""
    program = _program(filename, code)
    by_line: dict[int, Statement] = {}
    for function in [*program.top_levels, *program.functions.values()]:
        for statement in _statements_of(function):
            ends = [getattr(part, "end_lineno", 0) for part in statement.parts[1:]]
            for number in range(statement.line.number, max([statement.line.number, *ends]) + 1):
                by_line.setdefault(number, statement)
    return by_line


def _statements_of(function: Function) -> list[Statement]:
    """Return a function's statements, but not those of an inner `def` or class."""
    name = function.node.name if function.name.endswith(function.node.name) else ""
    waiting: list[tuple[ast.AST, Statement | None]] = [(node, None) for node in function.node.body]
    statements = []
    for node, outer in waiting:
        if isinstance(node, Def | ast.ClassDef | ast.expr):
            continue
        if isinstance(node, ast.stmt):
            outer = Statement(node, Line(function.file, node.lineno, name), function, outer)
            statements.append(outer)
        waiting += [(child, outer) for child in ast.iter_child_nodes(node)]
    return statements
