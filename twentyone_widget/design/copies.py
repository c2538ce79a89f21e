"""Finding code that was pasted, even if its variables and messages were then changed."""

import ast
from collections import defaultdict
from collections.abc import Iterator
from itertools import islice

from twentyone_widget.design.finding import Finding
from twentyone_widget.reading.program import Function, Program
from twentyone_widget.reading.syntax import called_name, is_filler, load, size, text, walk

Copy = tuple[Function, list[ast.AST]]

FEWEST_STATEMENTS = 3
LONGEST_RUN = 5
FEWEST_SAVED = 16  # names, numbers and operations that one function would spare
FEWEST_IN_AN_EXPRESSION = 10
_EXPRESSIONS = (ast.IfExp, ast.BoolOp, ast.BinOp, ast.Call, ast.ListComp, ast.Compare)


def copies(program: Program, functions: list[Function]) -> Iterator[Finding]:
    """The amount is the share of the program that the later copies take up."""
    total = sum(each.load for each in functions) or 1
    for (first, original), *later in _pasted(functions):
        function, run = later[0]
        words = (
            f"repeats the code that starts with `{text(original[0])}` in {first.name} "
            f"({len(later) + 1} copies in all). Write it once, with a parameter for what differs."
        )
        amount = len(later) * max(load(run), 2) / total
        yield Finding.at("duplicate-code", function, run[0], words, amount)


def _pasted(functions: list[Function]) -> Iterator[list[Copy]]:
    """Each set of copies, biggest first. Nothing is reported twice."""
    by_shape = defaultdict(list)
    for function in functions:
        for run in _runs(function):
            by_shape[_shape(run)].append((function, run))
    repeated = [item for item in by_shape.items() if item[1][1:]]
    reported: set[ast.AST] = set()
    for _, candidates in sorted(repeated, key=lambda item: -len(item[0]) * len(item[1])):
        found, covered = [], set(reported)
        for function, run in candidates:
            parts = {node for node in walk(run) if isinstance(node, ast.stmt | ast.expr)}
            if not parts & covered:
                found.append((function, run))
                covered |= parts
        if (len(found) - 1) * _weight(candidates[0][1]) >= FEWEST_SAVED:
            reported = covered
            yield found


def _runs(function: Function) -> Iterator[list[ast.AST]]:
    """Stretches of neighbouring statements that do more than make calls, and large expressions."""
    for node in [function.node, *function.nodes]:
        if isinstance(node, _EXPRESSIONS) and _is_worth_a_name(node):
            yield [node]
        for part in ("body", "orelse") if isinstance(node, ast.stmt) else ():
            block = [each for each in getattr(node, part, []) if not is_filler(each)]
            for start in range(len(block)):
                for end in range(start + 1, min(start + LONGEST_RUN, len(block)) + 1):
                    run = block[start:end]
                    has_logic = any(not isinstance(each, ast.Expr | ast.Assign) for each in run)
                    has_logic = has_logic or any(
                        isinstance(n, ast.BinOp | ast.IfExp) for n in walk(run)
                    )
                    if size(run) >= FEWEST_STATEMENTS and has_logic:
                        yield run


def _is_worth_a_name(node: ast.AST) -> bool:
    nodes = list(islice(walk([node]), 200))
    has_words = any(
        isinstance(each, ast.JoinedStr) or called_name(each) in ("print", "input") for each in nodes
    )
    has_logic = any(isinstance(each, ast.Compare | ast.comprehension) for each in nodes)
    return (
        has_logic
        and not has_words
        and len(nodes) < 200
        and _weight([node]) >= FEWEST_IN_AN_EXPRESSION
    )


def _weight(run: list[ast.AST]) -> int:
    return sum(isinstance(node, ast.expr) for node in walk(run))


def _shape(run: list[ast.AST]) -> tuple[object, ...]:
    """The code with its variables numbered and its strings left out."""
    nodes = list(walk(run))
    functions = set(map(called_name, nodes))
    numbers: dict[str, int] = {}
    shape: list[object] = []
    for node in nodes:
        if isinstance(node, ast.Name):
            shape.append(
                node.id if node.id in functions else numbers.setdefault(node.id, len(numbers))
            )
        elif isinstance(node, ast.Constant) and not isinstance(node.value, str):
            shape.append(repr(node.value))
        else:
            shape.append(getattr(node, "attr", type(node)))
    return tuple(shape)
