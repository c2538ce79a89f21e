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
    """A def, or a file's loose statements, which count as a function named TOP_LEVEL."""

    name: str  # a method's is "Class.method"
    node: Def
    file: str
    lines: list[str]  # of its file or cell
    outer: "Function | None" = None

    @classmethod
    def loose(cls, statements: list[ast.stmt], file: str, lines: list[str]) -> "Function":
        """Statements outside any def, as one function."""
        node = ast.parse("def top(): pass").body[0]
        assert isinstance(node, Def)
        node.body = statements
        return cls(TOP_LEVEL, node, file, lines)

    @property
    def is_top_level(self) -> bool:
        return self.name == TOP_LEVEL

    @property
    def owner(self) -> str:
        """Its class, if it is a method."""
        return self.name.rpartition(".")[0]

    @cached_property
    def nodes(self) -> list[ast.AST]:
        return list(walk(self.node.body))

    @cached_property
    def load(self) -> float:
        return reading_effort(self.node.body)

    @cached_property
    def docstring(self) -> str:
        return ast.get_docstring(self.node) or ""

    @cached_property
    def parameters(self) -> list[str]:
        """Without `self`."""
        args = self.node.args
        every = [*args.posonlyargs, *args.args, args.vararg, *args.kwonlyargs, args.kwarg]
        return [arg.arg for arg in every if arg and arg.arg not in ("self", "cls")]

    @cached_property
    def names(self) -> list[ast.Name]:
        return [node for node in self.nodes if isinstance(node, ast.Name)]

    @cached_property
    def stored(self) -> set[str]:
        """The names that it assigns to."""
        return {name.id for name in self.names if is_stored(name)}

    @cached_property
    def imports(self) -> dict[str, str]:
        """Each name that it imports, and what that is called where it comes from."""
        aliases = [node for node in self.nodes if isinstance(node, ast.alias)]
        return {each.asname or each.name: each.name.rpartition(".")[2] for each in aliases}

    @cached_property
    def shared(self) -> set[str]:
        """The names that it declares global or nonlocal, and assigns to."""
        declared: set[str] = set()
        for node in self.nodes:
            if isinstance(node, ast.Global | ast.Nonlocal):
                declared.update(node.names)
        return declared & self.stored

    @cached_property
    def locals(self) -> set[str]:
        of_lambdas = {node.arg for node in self.nodes if isinstance(node, ast.arg)}
        return {*self.parameters, *self.stored, *of_lambdas, "self", "cls"} - self.shared

    @cached_property
    def own(self) -> set[str]:
        """Its parameters and local variables, and those of a function around it."""
        inherited = self.outer.own if self.outer else set()
        return (self.locals | inherited) - self.shared

    @cached_property
    def calls(self) -> set[str]:
        return {name for name in map(called_name, self.nodes) if name}

    @cached_property
    def returned(self) -> list[ast.expr]:
        """What stands after each `return`."""
        return [node.value for node in self.nodes if isinstance(node, ast.Return) and node.value]

    @cached_property
    def results(self) -> list[ast.expr]:
        """What it returns, other than None and the empty string."""
        return [value for value in self.returned if not _is_nothing(value)]

    @cached_property
    def is_blank(self) -> bool:
        return not self.is_top_level and is_blank(self.node)

    def quote(self, line: int) -> str:
        return "".join(self.lines[line - 1 : line]).strip()[:100]

    def around(self, node: ast.AST) -> list[ast.AST]:
        """The code that a node stands in, from the inside out. The def is last."""
        found = []
        while node in self._parents:
            node = self._parents[node]
            found.append(node)
        return [*found, self.node]

    def statement_of(self, node: ast.AST) -> ast.stmt:
        """The innermost statement that holds an expression."""
        return next(each for each in self.around(node) if isinstance(each, ast.stmt))

    @cached_property
    def _parents(self) -> dict[ast.AST, ast.AST]:
        parents: dict[ast.AST, ast.AST] = {}
        for node in self.nodes:
            parents |= dict.fromkeys(ast.iter_child_nodes(node), node)
        return parents


def defs_among(functions: Iterable[Function]) -> list[Function]:
    """These functions, without the loose code."""
    return [each for each in functions if not each.is_top_level]


def total_load(functions: Iterable[Function]) -> float:
    return sum(each.load for each in functions)


def _is_nothing(value: ast.expr) -> bool:
    return isinstance(value, ast.Constant) and value.value in (None, "")
