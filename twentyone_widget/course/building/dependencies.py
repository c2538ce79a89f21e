"""Finding which of a notebook's top-level statements some code needs, from the names that it uses.

Start with `needed_for`.
"""

import ast
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from twentyone_widget.course.building.draft import DraftCell
from twentyone_widget.student_code import reading

_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)


@dataclass(frozen=True, eq=False)
class CellStatement:
    """A top-level statement, with the cell that holds it."""

    cell: DraftCell
    node: ast.stmt

    @cached_property
    def sets(self) -> set[str]:
        """Return the names that it sets or changes, as `cases = []` and `cases.append(1)` do."""
        if isinstance(self.node, _DEFINITIONS):
            return {self.node.name}
        nodes = list(reading.walk([self.node]))
        assigned = reading.stored_names(self.node) - _comprehension_variables(nodes)
        aliases = [node for node in nodes if isinstance(node, ast.alias)]
        imported = {(alias.asname or alias.name).partition(".")[0] for alias in aliases}
        return assigned | imported | reading.changed_names(nodes)

    @cached_property
    def uses(self) -> set[str]:
        return names_used(self.node)

    @property
    def is_definition(self) -> bool:
        return isinstance(self.node, _DEFINITIONS)

    @property
    def is_import(self) -> bool:
        return isinstance(self.node, ast.Import | ast.ImportFrom)

    @property
    def code(self) -> str:
        """Return its text, with any decorators."""
        text = self.cell.code.text
        decorators = getattr(self.node, "decorator_list", [])
        above = "".join(f"@{ast.get_source_segment(text, node)}\n" for node in decorators)
        return f"{above}{ast.get_source_segment(text, self.node)}"


def statements_of(cells: Iterable[DraftCell]) -> list[CellStatement]:
    return [CellStatement(cell, node) for cell in cells for node in cell.code.tree.body]


def definitions_of(name: str, statements: list[CellStatement]) -> list[CellStatement]:
    """Return each def or class that has this name."""
    return [
        statement for statement in statements if statement.is_definition and name in statement.sets
    ]


def names_used(code: ast.AST) -> set[str]:
    """Return the names that the code takes from outside itself."""
    nodes = list(ast.walk(code))
    local = {node.arg for node in nodes if isinstance(node, ast.arg)}
    if isinstance(code, ast.Assign | ast.AugAssign | ast.AnnAssign):
        local |= _comprehension_variables(nodes)  # `n = n + 1` still needs the old `n`
    else:
        local |= reading.stored_names(code)
    declared_global = {
        name for node in nodes if isinstance(node, ast.Global) for name in node.names
    }
    return (reading.read_names(code) - local) | declared_global


def needed_for(names: Iterable[str], statements: list[CellStatement]) -> list[CellStatement]:
    """Return the statements that set these names, and those that they need in turn, in order."""
    wanted = set(names)
    while True:
        needed = [statement for statement in statements if statement.sets & wanted]
        used = {name for statement in needed for name in statement.uses}
        if used <= wanted:
            return needed
        wanted |= used


def _comprehension_variables(nodes: list[ast.AST]) -> set[str]:
    targets = [node.target for node in nodes if isinstance(node, ast.comprehension)]
    return {name for target in targets for name in reading.stored_names(target)}
