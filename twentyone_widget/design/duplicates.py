"""Finding a block that was pasted, even if its variables and messages were then changed."""

import ast
from collections import defaultdict
from collections.abc import Iterator

from twentyone_widget.design.program import Function, called_name, is_filler, size

Copy = tuple[Function, list[ast.stmt]]

FEWEST_STATEMENTS = 3
LONGEST_RUN = 5
FEWEST_EXPRESSIONS_SAVED = 16


def pasted_blocks(functions: list[Function]) -> Iterator[list[Copy]]:
    """Each set of copies, biggest block first. No statement is reported twice."""
    by_shape = defaultdict(list)
    for function in functions:
        for run in _runs(function):
            by_shape[_shape(run)].append((function, run))
    reported: set[ast.AST] = set()
    for _, candidates in sorted(by_shape.items(), key=lambda item: -len(item[0]) * len(item[1])):
        copies, covered = [], set(reported) if len(candidates) > 1 else set()
        for function, run in candidates:
            statements = {node for node in _nodes(run) if isinstance(node, ast.stmt)}
            if not statements & covered:
                copies.append((function, run))
                covered |= statements
        weight = sum(isinstance(node, ast.expr) for node in _nodes(candidates[0][1]))
        if (len(copies) - 1) * weight >= FEWEST_EXPRESSIONS_SAVED:
            reported = covered
            yield sorted(copies, key=lambda copy: copy[1][0].lineno)


def _nodes(run: list[ast.stmt]) -> list[ast.AST]:
    return [node for statement in run for node in ast.walk(statement)]


def _runs(function: Function) -> Iterator[list[ast.stmt]]:
    """Stretches of neighbouring statements that do more than make calls."""
    for node in [function.node, *function.nodes]:
        for part in ("body", "orelse") if isinstance(node, ast.stmt) else ():
            block = [each for each in getattr(node, part, []) if not is_filler(each)]
            for start in range(len(block)):
                for end in range(start + 1, min(start + LONGEST_RUN, len(block)) + 1):
                    run = block[start:end]
                    only_calls = all(isinstance(each, ast.Expr) for each in run)
                    if size(run) >= FEWEST_STATEMENTS and not only_calls:
                        yield run


def _shape(run: list[ast.stmt]) -> tuple[object, ...]:
    """The code with its variables numbered and its strings left out."""
    nodes = _nodes(run)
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
