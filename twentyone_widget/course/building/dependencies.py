"""Which of a notebook's top-level statements some code needs, as seen from the names in it."""

import ast
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from twentyone_widget.course.building.draft import DraftCell
from twentyone_widget.student_code import reading

_DEFINITIONS = (ast.FunctionDef, ast.AsyncFunctionDef, ast.ClassDef)


@dataclass(frozen=True, eq=False)
class CellStatement:
    cell: DraftCell
    node: ast.stmt

    @cached_property
    def makes(self) -> set[str]:
        """The names that it sets or changes, as `cases = []` and `cases.append(1)` both do."""
        if isinstance(self.node, _DEFINITIONS):
            return {self.node.name}
        nodes = list(reading.walk([self.node]))
        inner = [node.target for node in nodes if isinstance(node, ast.comprehension)]
        imported = {
            (n.asname or n.name).partition(".")[0] for n in nodes if isinstance(n, ast.alias)
        }
        stored = reading.stored_names(self.node).difference(*map(reading.stored_names, inner))
        return stored | imported | reading.changed_names(nodes)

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
        """Its text, with any decorators."""
        code = self.cell.code.text
        above = [ast.get_source_segment(code, e) for e in getattr(self.node, "decorator_list", [])]
        return "".join(f"@{each}\n" for each in above) + str(
            ast.get_source_segment(code, self.node)
        )


def statements_of(cells: Iterable[DraftCell]) -> list[CellStatement]:
    return [CellStatement(cell, node) for cell in cells for node in cell.code.tree.body]


def names_used(code: ast.AST) -> set[str]:
    """The names that the code takes from outside itself."""
    own = {node.arg for node in ast.walk(code) if isinstance(node, ast.arg)}
    is_assignment = isinstance(code, ast.Assign | ast.AugAssign | ast.AnnAssign)
    scopes = [n.target for n in ast.walk(code) if isinstance(n, ast.comprehension)]
    own = own.union(*map(reading.stored_names, scopes if is_assignment else [code]))
    shared = {name for n in ast.walk(code) if isinstance(n, ast.Global) for name in n.names}
    return (reading.read_names(code) - own) | shared


def needed_for(names: Iterable[str], statements: list[CellStatement]) -> list[CellStatement]:
    """Return the statements that make these names, and those that they need in turn, in order."""
    wanted, found = set(names), set[CellStatement]()
    while new := {each for each in statements if each.makes & wanted} - found:
        found |= new
        wanted = wanted.union(*(each.uses for each in new))
    return [each for each in statements if each in found]
