"""Builds a `Program` from files, or from a live function and the helpers that it reaches."""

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


def program_from_sources(sources: Mapping[str, Source], library: Library) -> Program:
    """Return the program made of these sources, which are given by file name."""
    program = Program(library, is_notebook=any(source.is_notebook for source in sources.values()))
    for name, source in sources.items():
        for number, cell in enumerate(source.cells, start=1):
            file = f"code cell {number}" if source.is_notebook else name
            program.add_file(file, cell.text, cell.tree)
            if cell.writes:
                program.add_file(file, cell.writes, python_cell(cell.writes).tree)
    return program


def program_from_function(root: FunctionType, library: Library) -> tuple[Program, Function]:
    """Return the program that a live function belongs to, and that function within it.

    The whole of each cell or file is read, because that shows which globals change.
    Raise ValueError if the function's source cannot be found.
    """
    live_functions = list(dict.fromkeys([root, *functions_reached(root)]))
    files = dict.fromkeys(function.__code__.co_filename for function in reversed(live_functions))
    program = Program(library, stateful=_stateful_names(root, library), is_notebook=True)
    for file in files:
        cell = notebook_cell("".join(linecache.getlines(file)))
        program.add_file(file, cell.text, _without_older_defs(cell.tree, file, live_functions))
    return program, _find_function(root, program)


def sources_with_imports(path: Path, source: Source) -> dict[str, Source]:
    """Return a script and the modules beside or below it that it imports, by relative path."""
    sources = {path.name: source}
    waiting = [source]
    for importer in waiting:
        for file in _imported_files(importer):
            if file not in sources and not file.startswith("twentyone_widget/"):
                with suppress(Unreadable, OSError):
                    sources[file] = read_source(path.parent / file)
                    waiting.append(sources[file])
    return sources


def _stateful_names(root: FunctionType, library: Library) -> set[str]:
    """Return the variables that the function can reach which hold an object such as a deck."""
    return {
        reference.name
        for reference in references_from(root)
        if isinstance(reference.name, str) and type(reference.value).__name__ in library.stateful
    }


def _without_older_defs(
    tree: ast.Module, file: str, live_functions: list[FunctionType]
) -> ast.Module:
    """Return a cell's tree without any `def` that another cell has since replaced."""
    names = {function.__qualname__ for function in live_functions}
    names_here = {
        function.__qualname__
        for function in live_functions
        if function.__code__.co_filename == file
    }
    defs = [node for node in tree.body if isinstance(node, Def | ast.ClassDef)]
    replaced = [node for node in defs if node.name in names - names_here]
    return ast.Module([node for node in tree.body if node not in replaced], [])


def _find_function(root: FunctionType, program: Program) -> Function:
    for function in program.functions.values():
        if function.node.name == root.__name__ and function.file == root.__code__.co_filename:
            return function
    raise ValueError(
        f"The code of `{root.__name__}` cannot be sources. Define it in a cell or a file."
    )


def _imported_files(source: Source) -> Iterator[str]:
    """Yield the path that each imported module would have if it were the student's file."""
    for cell in source.cells:
        for node in ast.walk(cell.tree):
            yield from sorted(f"{name.replace('.', '/')}.py" for name in _modules_named(node))


def _modules_named(node: ast.AST) -> list[str]:
    """Return what an import may name as modules. In `from a import b`, that is `a` and `a.b`."""
    match node:
        case ast.ImportFrom(str(module), aliases):
            return [module, *(f"{module}.{alias.name}" for alias in aliases)]
        case ast.Import(aliases) | ast.ImportFrom(None, aliases):
            return [alias.name for alias in aliases]
    return []
