"""What is said about a design."""

import ast
from dataclasses import dataclass

from twentyone_widget.student_code.reading.function import Function


@dataclass(frozen=True)
class Finding:
    kind: str
    function: str | None
    line: int
    message: str
    code: str = ""  # the line itself
    file: str = ""
    count: int = 1  # how many times its price in the rubric is taken
    cost: float = 0  # in marks

    @classmethod
    def at(
        cls, kind: str, function: Function, node: ast.AST, words: str, count: int = 1
    ) -> "Finding":
        """`words` read on from the function's name."""
        line = node.lineno if isinstance(node, ast.stmt | ast.expr) else function.node.lineno
        name = None if function.is_top_level else function.name
        message = f"{name or 'The code outside the functions'} {words}"
        return cls(kind, name, line, message, function.quote(line), function.file, count)

    @classmethod
    def about(cls, kind: str, function: Function, words: str, count: int = 1) -> "Finding":
        """A finding on a whole function. It quotes the def, or the last of the loose code."""
        node = function.node.body[-1] if function.is_top_level else function.node
        return cls.at(kind, function, node, words, count)

    def is_in(self, function: Function) -> bool:
        name = None if function.is_top_level else function.name
        return bool(self.line) and self.function == name and self.file == function.file
