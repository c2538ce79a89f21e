"""Finding code that was pasted, even if its variables and messages were then changed."""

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

FEWEST_STATEMENTS = 3
FEWEST_CHARGED = 5  # statements in the later copies. Fewer get only a tip
LONGEST_RUN = 5
FEWEST_SAVED = 16  # names, numbers and operations that one function would spare
FEWEST_IN_AN_EXPRESSION = 10
MOST_IN_AN_EXPRESSION = 200
_EXPRESSIONS = (ast.IfExp, ast.BoolOp, ast.BinOp, ast.Call, ast.ListComp, ast.Compare)


class Copy(NamedTuple):
    function: Function
    code: list[ast.AST]  # some statements, or one expression

    @property
    def nodes(self) -> set[ast.AST]:
        return {node for node in walk(self.code) if isinstance(node, ast.stmt | ast.expr)}


def copies(functions: list[Function]) -> Iterator[Finding]:
    for original, *later in _pasted(functions):
        words = (
            f"repeats the code that starts with `{code_text(original.code[0])}` in "
            f"{original.function.name} ({len(later) + 1} copies in all). "
            "Write it once, with a parameter for what differs."
        )
        function, code = later[0]
        is_charged = len(later) * max(count_statements(code), 1) >= FEWEST_CHARGED
        yield Finding.at("duplicate-code", function, code[0], words, 1 if is_charged else 0)


def _pasted(functions: list[Function]) -> Iterator[list[Copy]]:
    """Each set of copies that is worth a function. Nothing is reported twice."""
    reported: set[ast.AST] = set()
    for candidates in _alike(functions):
        found = _without_overlaps(candidates, reported)
        saved = (len(found) - 1) * _weight(candidates[0].code)
        if saved >= FEWEST_SAVED:
            reported.update(*(copy.nodes for copy in found))
            yield found


def _alike(functions: list[Function]) -> list[list[Copy]]:
    """The pieces of code that share a shape, the biggest set first."""
    by_shape = defaultdict(list)
    for function in functions:
        for code in _pieces(function):
            by_shape[_shape(code)].append(Copy(function, code))
    repeated = [shape for shape in by_shape if len(by_shape[shape]) > 1]
    repeated.sort(key=lambda shape: len(shape) * len(by_shape[shape]), reverse=True)
    return [by_shape[shape] for shape in repeated]


def _without_overlaps(candidates: list[Copy], reported: set[ast.AST]) -> list[Copy]:
    found, covered = [], set(reported)
    for copy in candidates:
        if covered.isdisjoint(copy.nodes):
            found.append(copy)
            covered |= copy.nodes
    return found


def _pieces(function: Function) -> Iterator[list[ast.AST]]:
    """The large expressions and the runs of statements that could each be a function."""
    for node in [function.node, *function.nodes]:
        if isinstance(node, _EXPRESSIONS) and _is_worth_a_name(node):
            yield [node]
        elif isinstance(node, ast.stmt):
            for block in movable_blocks_of(node):
                yield from filter(_is_worth_a_function, _runs_in(block))


def _runs_in(block: list[ast.stmt]) -> Iterator[list[ast.AST]]:
    steps: list[ast.AST] = [each for each in block if not is_filler(each)]
    for start in range(len(steps)):
        longest = steps[start : start + LONGEST_RUN]
        for length in range(1, len(longest) + 1):
            yield longest[:length]


def _is_worth_a_function(run: list[ast.AST]) -> bool:
    """It is long enough, and does more than make calls."""
    steers = any(not isinstance(each, ast.Expr | ast.Assign) for each in run)
    computes = any(isinstance(node, ast.BinOp | ast.IfExp) for node in walk(run))
    return (steers or computes) and count_statements(run) >= FEWEST_STATEMENTS


def _is_worth_a_name(expression: ast.AST) -> bool:
    nodes = list(islice(walk([expression]), MOST_IN_AN_EXPRESSION))
    if len(nodes) == MOST_IN_AN_EXPRESSION or any(map(_is_talk, nodes)):
        return False
    has_logic = any(isinstance(node, ast.Compare | ast.comprehension) for node in nodes)
    return has_logic and _weight([expression]) >= FEWEST_IN_AN_EXPRESSION


def _is_talk(node: ast.AST) -> bool:
    return isinstance(node, ast.JoinedStr) or called_name(node) in ("print", "input")


def _weight(code: list[ast.AST]) -> int:
    return len([node for node in walk(code) if isinstance(node, ast.expr)])


def _shape(code: list[ast.AST]) -> tuple[object, ...]:
    """The code with its variables numbered and its strings left out."""
    nodes = list(walk(code))
    functions = set(map(called_name, nodes))
    numbers: dict[str, int] = {}
    shape: list[object] = []
    for node in nodes:
        if isinstance(node, ast.Name) and node.id not in functions:
            shape.append(numbers.setdefault(node.id, len(numbers)))
        else:
            shape.append(_outline(node))
    return tuple(shape)


def _outline(node: ast.AST) -> object:
    match node:
        case ast.Name(name) | ast.Attribute(_, name):
            return name
        case ast.Constant(value) if not is_string(node):
            return repr(value)
    return type(node)
