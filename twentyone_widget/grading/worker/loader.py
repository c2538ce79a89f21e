"""Getting functions out of a student's notebook or script. Only a worker process calls this."""

import ast
import linecache
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from twentyone_widget import guard
from twentyone_widget.course import editions
from twentyone_widget.course.exercises import exercises_of
from twentyone_widget.source import Cell, Source, is_blank

# Announces a step that might hang or crash, and says whether to go ahead with it.
Begin = Callable[[str], bool]


def load(source: Source, lesson: str, begin: Begin) -> dict[str, Any]:
    """Run each statement on its own, so that a bad one costs only what depends on it."""
    names: dict[str, Any] = {"__name__": "__main__" if source.is_notebook else "submission"}
    for cell in editions.for_students(lesson)["cells"]:
        if cell["cell_type"] == "code" and cell["source"].startswith("from twentyone_widget"):
            imports = list(filter(_is_import, ast.parse(cell["source"]).body))
            exec(compile(ast.Module(imports, []), "<lesson>", "exec"), names)
    waiting = _statements(source)
    for _ in range(2):  # again for what came before a name that it needs
        early, waiting = waiting, []
        for filename, statement in early:
            exercises = {name: names[name] for name in exercises_of(lesson) if name in names}
            step = f"line {statement.lineno} of {filename}"
            if begin(step) and _lacks_a_name(filename, statement, names):
                waiting.append((filename, statement))
            if _is_import(statement):  # it must not replace the student's own work
                names |= exercises
    return names


def as_main(path: Path, script: Cell) -> Callable[[int], None]:
    """A script as a function of the seed. Each call runs it afresh, as `python FILE SEED` would."""
    code = compile(script.tree, _registered(path.name, script.text), "exec", dont_inherit=True)

    def main(seed: int) -> None:
        sys.argv = [path.name, str(seed)]
        before = set(sys.modules)
        try:
            with suppress(SystemExit):
                exec(code, {"__name__": "__main__", "__file__": str(path)})
        finally:
            for name in sys.modules.keys() - before:
                if Path(getattr(sys.modules[name], "__file__", None) or "").parent == path.parent:
                    del sys.modules[name]

    return main


def _statements(source: Source) -> list[tuple[str, ast.stmt]]:
    """In order, but for any blank copy of a function that is written elsewhere."""
    found = []
    for number, cell in enumerate(source.cells, start=1):
        filename = _registered(f"<code cell {number}>", cell.text)
        found += [(filename, statement) for statement in cell.tree.body]
    functions = [each for _, each in found if isinstance(each, ast.FunctionDef)]
    written = {function.name for function in functions if not is_blank(function)}
    blanks = [each for each in functions if each.name in written and is_blank(each)]
    return [pair for pair in found if pair[1] not in blanks]


def _lacks_a_name(filename: str, statement: ast.stmt, names: dict[str, Any]) -> bool:
    """Run a statement, and say whether a missing name stopped it."""
    try:
        code = compile(ast.Module([statement], []), filename, "exec", dont_inherit=True)
    except (SyntaxError, RecursionError):
        return False
    problem = guard.run(partial(exec, code, names)).problem
    return problem is not None and isinstance(problem.error, NameError)


def _is_import(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.Import | ast.ImportFrom)


def _registered(filename: str, text: str) -> str:
    """Let a message quote this code's lines."""
    linecache.cache[filename] = (len(text), None, text.splitlines(keepends=True), filename)
    return filename
