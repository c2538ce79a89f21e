"""Getting a program from files, or from a live function and the helpers that it reaches."""

import ast
import linecache
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from types import FunctionType

from twentyone_widget.student_code.reading.cells import notebook_cell, python_cell
from twentyone_widget.student_code.reading.files import Source, Unreadable, read_source
from twentyone_widget.student_code.reading.function import Function
from twentyone_widget.student_code.reading.program import Library, Program
from twentyone_widget.student_code.reading.reachable import functions_reached, references_from
from twentyone_widget.student_code.reading.syntax import Def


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
    live = list(dict.fromkeys([root, *functions_reached(root)]))
    files = dict.fromkeys(function.__code__.co_filename for function in reversed(live))
    program = Program(library, stateful=_stateful_names(root, library), is_notebook=True)
    for file in files:
        cell = notebook_cell("".join(linecache.getlines(file)))
        program.add_file(file, cell.text, _without_older_defs(cell.tree, file, live))
    return program, _reading_of(root, program)


def with_imports(path: Path, source: Source) -> dict[str, Source]:
    """A script and the modules beside or below it that its imports lead to, by their paths."""
    found = {path.name: source}
    waiting = [source]
    for importer in waiting:
        for file in _imported_files(importer):
            if file not in found and not file.startswith("twentyone_widget/"):
                with suppress(Unreadable, OSError):
                    found[file] = read_source(path.parent / file)
                    waiting.append(found[file])
    return found


def _stateful_names(root: FunctionType, library: Library) -> set[str]:
    stateful = [
        each for each in references_from(root) if type(each.value).__name__ in library.stateful
    ]
    return {each.name for each in stateful if isinstance(each.name, str)}


def _without_older_defs(tree: ast.Module, file: str, live: list[FunctionType]) -> ast.Module:
    """A cell may hold a def that another cell has since replaced."""
    elsewhere = {each.__qualname__ for each in live if each.__code__.co_filename != file}
    here = {each.__qualname__ for each in live if each.__code__.co_filename == file}
    defs = [each for each in tree.body if isinstance(each, Def | ast.ClassDef)]
    older = [each for each in defs if each.name in elsewhere - here]
    return ast.Module([each for each in tree.body if each not in older], [])


def _reading_of(root: FunctionType, program: Program) -> Function:
    for function in program.functions.values():
        if function.node.name == root.__name__ and function.file == root.__code__.co_filename:
            return function
    raise ValueError(
        f"The source of {root.__name__} cannot be found. Define it in a cell or a file."
    )


def _imported_files(source: Source) -> Iterator[str]:
    for cell in source.cells:
        for node in ast.walk(cell.tree):
            yield from sorted(f"{name.replace('.', '/')}.py" for name in _modules_named(node))


def _modules_named(node: ast.AST) -> list[str]:
    """In `from a import b`, both `a` and `a.b` may be modules."""
    match node:
        case ast.ImportFrom(str(module), aliases):
            return [module, *(f"{module}.{alias.name}" for alias in aliases)]
        case ast.Import(aliases) | ast.ImportFrom(None, aliases):
            return [alias.name for alias in aliases]
    return []
