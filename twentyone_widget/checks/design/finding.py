"""A finding, which is one thing that we say about a design, and helpers for wording one."""

import ast
from collections.abc import Iterable
from dataclasses import dataclass

from twentyone_widget.student_code.reading.function import Function


@dataclass(frozen=True)
class Finding:
    """One problem in a program or a plan, and where it is."""

    kind: str
    function: str | None  # None for top-level code, and for the program as a whole
    line: int  # 0 for the program as a whole
    message: str
    code: str = ""  # the text of that line
    file: str = ""
    count: int = 1  # how many times its price in the rubric is charged
    cost: float = 0  # in points out of 10

    @classmethod
    def at(
        cls, kind: str, function: Function, node: ast.AST, problem: str, count: int = 1
    ) -> "Finding":
        """Return a finding on one line of a function.

        The message is the function's name and then `problem`, such as "has no body yet."
        """
        line = getattr(node, "lineno", function.node.lineno)
        name = None if function.is_top_level else function.name
        subject = f"`{name}`" if name else "The code outside the functions"
        message = f"{subject} {problem}"
        return cls(kind, name, line, message, function.line_text(line), function.file, count)

    @classmethod
    def about(cls, kind: str, function: Function, problem: str, count: int = 1) -> "Finding":
        """Return a finding on a whole function, at its `def` or the last top-level statement."""
        node = function.node.body[-1] if function.is_top_level else function.node
        return cls.at(kind, function, node, problem, count)

    def is_in(self, function: Function) -> bool:
        name = None if function.is_top_level else function.name
        return bool(self.line) and self.function == name and self.file == function.file


def listed(items: Iterable[object]) -> str:
    """Return the items as a list in a sentence, such as "1, 2 and 3"."""
    *others, last = map(str, items)
    return f"{', '.join(others)} and {last}" if others else last


def listed_as_code(names: Iterable[str]) -> str:
    """Return the names as a list in a sentence, with each name in backticks."""
    return listed(f"`{name}`" for name in names)
