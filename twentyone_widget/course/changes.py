"""Lesson 08b: which of a student's functions a change to the rules made them edit."""

import ast
import linecache
from dataclasses import dataclass
from types import FunctionType
from typing import Any

from twentyone_widget.checks import Function, Verdict, WholeGame
from twentyone_widget.course import editions
from twentyone_widget.reading import functions_reached, notebook_cell


@dataclass(frozen=True, eq=False, kw_only=True)
class Change(WholeGame):
    """An earlier exercise's game, under new rules."""

    starts_from: str

    def remark(self, function: Function, verdict: Verdict) -> str:
        return _edits(self.starts_from, function) if verdict else ""


def _edits(earlier_name: str, game: Function) -> str:
    """The game's functions against those in the cell of the game before it, and then `tangled`."""
    earlier = getattr(game, "__globals__", {}).get(earlier_name)
    if not isinstance(earlier, FunctionType):
        return f"Run the cell with {earlier_name} too, to see which functions you had to edit."
    before = _definitions(_cell_of(earlier))
    rows, functions = [], functions_reached(game)
    for function in functions:
        now = _definitions(_cell_of(function)).get(function.__name__)
        old = before.get(earlier_name if function is game else function.__name__)
        is_rewritten = _cell_of(function) == _cell_of(game) or old
        if now and is_rewritten and (not old or _code(now) != _code(old)):
            change = "edited" if old else "new"
            rows.append(f"    {now.name}: {change}, {_length(now)} lines long")
    cells = ("".join(cell["source"]) for cell in editions.worked("07")["cells"])
    tangled = _definitions(next(cell for cell in cells if cell.startswith("def tangled")))[
        "tangled"
    ]
    return "\n".join(
        [
            f"The change touched {len(rows)} of your {len(functions)} functions:",
            *rows,
            "The same change in lesson 07's program touches all that there is:",
            f"    tangled: edited, {_length(tangled)} lines long",
        ]
    )


def _cell_of(function: Any) -> str:
    return "".join(linecache.getlines(function.__code__.co_filename))


def _definitions(code: str) -> dict[str, ast.FunctionDef]:
    nodes = ast.walk(notebook_cell(code).tree)
    return {node.name: node for node in nodes if isinstance(node, ast.FunctionDef)}


def _code(function: ast.FunctionDef) -> list[str]:
    """Without its name, its docstring and its comments."""
    return list(map(ast.dump, [function.args, *function.body[bool(ast.get_docstring(function)) :]]))


def _length(function: ast.FunctionDef) -> int:
    return (function.end_lineno or 0) - function.lineno + 1
