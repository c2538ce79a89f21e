"""A piece of code with the values that its parts were seen to have."""

import ast
from copy import deepcopy
from typing import cast

from twentyone_widget.cards import Card, Hand
from twentyone_widget.checks.functions.causes.evidence import ExecutedLine
from twentyone_widget.student_code.running import student_repr

MOST_ITEMS = 10


def with_values(moment: ExecutedLine, code: ast.expr) -> str:
    """Such as `19 > 21 or False`, for `total > 21 or is_bust(dealer)`."""
    if any(isinstance(node, ast.NamedExpr) for node in ast.walk(code)):
        return ast.unparse(code)  # whose values change as it runs
    return ast.unparse(_Filler(moment).visit(deepcopy(code)))


class _Filler(ast.NodeTransformer):
    def __init__(self, moment: ExecutedLine) -> None:
        self._moment = moment

    def visit(self, node: ast.AST) -> ast.AST:
        if isinstance(node, ast.ListComp | ast.SetComp | ast.GeneratorExp):
            node.generators[0].iter = cast(ast.expr, self.visit(node.generators[0].iter))
            return node  # its other names are its own
        if isinstance(node, ast.Lambda | ast.JoinedStr):
            return node
        value = self._range(node) or self._moment.value_of(node)
        return ast.Name(student_repr(value)) if _is_plain(value) else self.generic_visit(node)

    def _range(self, node: ast.AST) -> list[int]:
        """A short range as its numbers, which shows where it ends."""
        value = self._moment.value_of(node)
        match node:
            case ast.Call(ast.Name("range"), [ast.Constant(int(low)), ast.Constant(int(high))]):
                value = range(low, high)
        return list(value) if isinstance(value, range) and len(value) <= MOST_ITEMS else []


def _is_plain(value: object) -> bool:
    if isinstance(value, list | tuple | set):
        return len(value) <= MOST_ITEMS and all(map(_is_plain, value))
    return value is None or isinstance(value, int | float | str | Card | Hand)
