"""From a line that ran to its statement, and to the function and the blocks around it."""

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
    """A simple statement, or the first line of an `if`, a loop or their like."""

    node: ast.stmt
    line: Line
    function: Function
    outer: "Statement | None"  # the `if` or the loop that it is inside

    @cached_property
    def parts(self) -> list[ast.AST]:
        """Its own nodes, without those of the statements inside it."""
        children = ast.iter_child_nodes(self.node)
        own = [each for each in children if not isinstance(each, ast.stmt | ast.excepthandler)]
        return [self.node, *walk(each for each in own if not isinstance(each, ast.match_case))]

    def every(self, kind: type[Node]) -> list[Node]:
        return [node for node in self.parts if isinstance(node, kind)]

    def user_of(self, node: ast.AST) -> ast.AST:
        """The node that this one is a direct part of."""
        return next(each for each in ast.walk(self.node) if node in ast.iter_child_nodes(each))

    def part_at(self, span: Span) -> ast.AST:
        """The smallest node that covers a span."""
        nodes = [node for node in walk([self.node]) if hasattr(node, "lineno")]
        covering = [node for node in nodes if _covers(node, span)]
        return covering[-1] if covering else self.node

    @property
    def loops(self) -> list["Statement"]:
        """The loops that it is or is inside, innermost first."""
        outer = self.outer.loops if self.outer else []
        return [self, *outer] if isinstance(self.node, ast.For | ast.While) else outer


def statement_at(line: Line | None) -> Statement | None:
    """There is none if the line's source cannot be found."""
    if line is None:
        return None
    return _statements(line.filename, _code(line)).get(line.number)


def functions_beside(line: Line) -> list[Function]:
    """Those of the line's cell or file."""
    return list(_program(line.filename, _code(line)).functions.values())


def is_given(function: FunctionType, given: Collection[str]) -> bool:
    """Whether its def is one of these, as `ast.dump` writes them, and so has not been edited."""
    code = function.__code__
    beside = functions_beside(Line(code.co_filename, code.co_firstlineno, "")) if given else []
    return any(e.node.lineno == code.co_firstlineno and ast.dump(e.node) in given for e in beside)


def _code(line: Line) -> str:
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
def _statements(filename: str, code: str) -> dict[int, Statement]:
    """By line number. Where several share a line, it is the first one's."""
    program = _program(filename, code)
    found: dict[int, Statement] = {}
    for function in [*program.top_levels, *program.functions.values()]:
        for statement in _statements_of(function):
            ends = [getattr(part, "end_lineno", 0) for part in statement.parts[1:]]
            for number in range(statement.line.number, max([statement.line.number, *ends]) + 1):
                found.setdefault(number, statement)
    return found


def _statements_of(function: Function) -> list[Statement]:
    name = function.node.name if function.name.endswith(function.node.name) else ""
    waiting: list[tuple[ast.AST, Statement | None]] = [(each, None) for each in function.node.body]
    found = []
    for node, outer in waiting:
        if isinstance(node, Def | ast.ClassDef | ast.expr):
            continue
        if isinstance(node, ast.stmt):
            outer = Statement(node, Line(function.file, node.lineno, name), function, outer)
            found.append(outer)
        waiting += [(child, outer) for child in ast.iter_child_nodes(node)]
    return found
