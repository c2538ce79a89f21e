"""One function as it is written: its parameters, variables, calls and results."""

import ast
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from twentyone_widget.student_code.reading.blanks import is_blank
from twentyone_widget.student_code.reading.syntax import (
    Def,
    called_name,
    is_stored,
    reading_effort,
    walk,
)

TOP_LEVEL = "(top level)"


@dataclass(eq=False)
class Function:
    """A `def`, or all of a file's top-level statements, which count as one named TOP_LEVEL."""

    name: str  # a method's is "Class.method"
    node: Def
    file: str
    lines: list[str]  # all the lines of its file or cell
    outer: "Function | None" = None  # the function that it is defined inside

    @classmethod
    def top_level(cls, statements: list[ast.stmt], file: str, lines: list[str]) -> "Function":
        """Return statements that are outside any `def` as one function."""
        node = ast.parse("def top(): pass").body[0]
        assert isinstance(node, Def)
        node.body = statements
        return cls(TOP_LEVEL, node, file, lines)

    @property
    def is_top_level(self) -> bool:
        return self.name == TOP_LEVEL

    @property
    def class_name(self) -> str:
        """Return the name of its class if it is a method, or else ""."""
        return self.name.rpartition(".")[0]

    @cached_property
    def nodes(self) -> list[ast.AST]:
        """Return every node of its body in order, but not those of an inner `def`."""
        return list(walk(self.node.body))

    @cached_property
    def effort(self) -> float:
        """Return how hard its body is to read. See `reading_effort`."""
        return reading_effort(self.node.body)

    @cached_property
    def docstring(self) -> str:
        return ast.get_docstring(self.node) or ""

    @cached_property
    def parameters(self) -> list[str]:
        """Return the names of its parameters, without `self` or `cls`."""
        args = self.node.args
        declared = [*args.posonlyargs, *args.args, args.vararg, *args.kwonlyargs, args.kwarg]
        return [arg.arg for arg in declared if arg and arg.arg not in ("self", "cls")]

    @cached_property
    def names(self) -> list[ast.Name]:
        return [node for node in self.nodes if isinstance(node, ast.Name)]

    @cached_property
    def stored(self) -> set[str]:
        """Return the names that it assigns to."""
        return {name.id for name in self.names if is_stored(name)}

    @cached_property
    def imports(self) -> dict[str, str]:
        """Return each name that it imports, with that name's original spelling before any `as`."""
        aliases = [node for node in self.nodes if isinstance(node, ast.alias)]
        return {alias.asname or alias.name: alias.name.rpartition(".")[2] for alias in aliases}

    @cached_property
    def assigned_globals(self) -> set[str]:
        """Return the names that it declares `global` or `nonlocal`, and also assigns to."""
        declared: set[str] = set()
        for node in self.nodes:
            if isinstance(node, ast.Global | ast.Nonlocal):
                declared.update(node.names)
        return declared & self.stored

    @cached_property
    def locals(self) -> set[str]:
        """Return its parameters and local variables."""
        lambda_parameters = {node.arg for node in self.nodes if isinstance(node, ast.arg)}
        return {
            *self.parameters,
            *self.stored,
            *lambda_parameters,
            "self",
            "cls",
        } - self.assigned_globals

    @cached_property
    def visible_locals(self) -> set[str]:
        """Return its parameters and local variables, and those of any function around it."""
        inherited = self.outer.visible_locals if self.outer else set()
        return (self.locals | inherited) - self.assigned_globals

    @cached_property
    def calls(self) -> set[str]:
        """Return the name in each call such as `f(x)`. Calls of methods are left out."""
        return {name for name in map(called_name, self.nodes) if name}

    @cached_property
    def returned(self) -> list[ast.expr]:
        """Return the expression after each `return`."""
        return [node.value for node in self.nodes if isinstance(node, ast.Return) and node.value]

    @cached_property
    def results(self) -> list[ast.expr]:
        """Return the expressions that it returns, other than None and the empty string."""
        return [value for value in self.returned if not _is_nothing(value)]

    @cached_property
    def is_blank(self) -> bool:
        return not self.is_top_level and is_blank(self.node)

    def line_text(self, line: int) -> str:
        """Return the start of a line of its file or cell, to quote in a message."""
        return "".join(self.lines[line - 1 : line]).strip()[:100]

    def ancestors_of(self, node: ast.AST) -> list[ast.AST]:
        """Return the nodes that contain this one, from the inside out. The `def` is last."""
        ancestors = []
        while node in self._parents:
            node = self._parents[node]
            ancestors.append(node)
        return [*ancestors, self.node]

    @cached_property
    def _parents(self) -> dict[ast.AST, ast.AST]:
        parents: dict[ast.AST, ast.AST] = {}
        for node in self.nodes:
            parents |= dict.fromkeys(ast.iter_child_nodes(node), node)
        return parents


def defs_among(functions: Iterable[Function]) -> list[Function]:
    """Return these functions, without any top-level code."""
    return [function for function in functions if not function.is_top_level]


def total_effort(functions: Iterable[Function]) -> float:
    return sum(function.effort for function in functions)


def _is_nothing(value: ast.expr) -> bool:
    return isinstance(value, ast.Constant) and value.value in (None, "")
