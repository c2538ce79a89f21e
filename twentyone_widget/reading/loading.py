"""Getting a program from files, or from a live function and the helpers that it reaches."""

import ast
import linecache
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from types import FunctionType

from twentyone_widget.reading.cells import notebook_cell, python_cell
from twentyone_widget.reading.files import Source, Unreadable, read_source
from twentyone_widget.reading.holders import functions_reached, holders
from twentyone_widget.reading.program import Function, Library, Program


def from_sources(sources: Mapping[str, Source], library: Library) -> Program:
    """A program from its files, by name."""
    program = Program(library, is_notebook=any(each.is_notebook for each in sources.values()))
    for name, source in sources.items():
        for number, cell in enumerate(source.cells, start=1):
            file = f"code cell {number}" if source.is_notebook else name
            program.add_file(file, cell.text, cell.tree)
            if cell.writes:
                program.add_file(file, cell.writes, python_cell(cell.writes).tree)
    return program


def from_function(root: FunctionType, library: Library) -> tuple[Program, Function]:
    """The whole of each cell or file is read, as that shows which globals change."""
    live = dict.fromkeys([root, *functions_reached(root)])
    files = dict.fromkeys(function.__code__.co_filename for function in reversed(live))
    program = Program(library, is_notebook=True)
    for file in files:
        cell = notebook_cell("".join(linecache.getlines(file)))
        program.add_file(file, cell.text, _without_older_defs(cell.tree, file, list(live)))
    for name, value, _ in holders(root):
        if isinstance(name, str) and type(value).__name__ in library.stateful:
            program.stateful.add(name)
    named = (each for each in program.functions.values() if each.node.name == root.__name__)
    if start := next((each for each in named if each.file == root.__code__.co_filename), None):
        return program, start
    raise ValueError(
        f"The source of {root.__name__} cannot be found. Define it in a cell or a file."
    )


def with_imports(path: Path, source: Source) -> dict[str, Source]:
    """A script and the modules beside or below it that its imports lead to, by their paths."""
    found = {path.name: source}
    for each in (waiting := [source]):
        for node in (node for cell in each.cells for node in ast.walk(cell.tree)):
            names = (
                [alias.name for alias in node.names]
                if isinstance(node, ast.Import | ast.ImportFrom)
                else []
            )
            if isinstance(node, ast.ImportFrom) and node.module:
                names = [node.module, *(f"{node.module}.{name}" for name in names)]
            for file in sorted({f"{name.replace('.', '/')}.py" for name in names} - found.keys()):
                with suppress(Unreadable, OSError):
                    found[file] = read_source(path.parent / file)
                    waiting.append(found[file])
    return found


def _without_older_defs(tree: ast.Module, file: str, live: list[FunctionType]) -> ast.Module:
    """A cell may hold a def that another cell has since replaced."""
    elsewhere = {each.__qualname__ for each in live if each.__code__.co_filename != file}
    here = {each.__qualname__ for each in live if each.__code__.co_filename == file}
    kept = [each for each in tree.body if getattr(each, "name", "") not in elsewhere - here]
    return ast.Module(kept, [])
