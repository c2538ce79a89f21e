"""Running a student's notebook much as a kernel would, to get at its functions."""

import __future__

import ast
import shlex
import sys
from collections.abc import Callable
from functools import cache, partial
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

from twentyone_widget.course import editions
from twentyone_widget.course.lesson import Lesson
from twentyone_widget.course.teacher_exercises import LARGE_BUDGET
from twentyone_widget.student_code.reading import Source, is_blank
from twentyone_widget.student_code.running import (
    MAX_SECONDS,
    MAX_STEPS,
    Guard,
    pretend_kernel,
    register_source,
    restoring_games,
)

# Announces a step that might hang or crash, and says whether to go ahead with it.
Begin = Callable[[str], bool]
Names = dict[str, Any]


class Notebook:
    """Each statement runs on its own, so that a bad one costs only what depends on it."""

    def __init__(self, source: Source, lesson: Lesson, exercises: list[str], begin: Begin) -> None:
        main = ModuleType("__main__" if source.is_notebook else "submission")
        sys.modules[main.__name__] = main
        self.source, self.lesson = source, lesson
        self.names, self._exercises = vars(main), exercises
        self._defined: dict[str, Names] = {}
        self._checked: dict[str, Names] = {}
        self.judged: dict[str, Names] = {}  # the version of each exercise whose verdict counts
        self._flags = ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
        self.cells = {f"code cell {n}": cell.text for n, cell in enumerate(source.cells, start=1)}
        self._start(lesson)
        self._run(source, begin)
        self._last = dict(self.names)

    def _run(self, source: Source, begin: Begin) -> None:
        waiting = _statements(source)
        for _ in range(2):  # again for what came before a name that it needs
            early, waiting = waiting, []
            for filename, statements in early:
                steps = (s for s in statements if begin(f"line {s.lineno} of {filename}"))
                before = dict(self.names)
                waiting.append((filename, [s for s in steps if self._lacks_a_name(filename, s)]))
                self._defined |= {
                    name: dict(self.names)
                    for name in self._exercises
                    if self._is_written(name) and self.names[name] is not before.get(name)
                }

    def versions(self, exercise: str) -> list[Names]:
        """All the names as they stood at the exercise's last check, at its def, and at the end."""
        found = [self._checked.get(exercise), self._defined.get(exercise), self._last]
        return [names for names in found if names and callable(names.get(exercise))]

    def go_back_to(self, names: Names) -> None:
        self.names.clear()
        self.names.update(names)

    def _start(self, lesson: Lesson) -> None:
        """The names that a kernel provides, and the lesson's own imports."""
        pretend_kernel(self)
        self.names.update(In=[], Out={}, _="", __="", ___="")
        exec(our_imports(lesson.name) if lesson.imports is None else lesson.imports, self.names)

    def _is_written(self, name: str) -> bool:
        function = self.names.get(name)
        return isinstance(function, FunctionType | type) and not is_blank(function)

    def _lacks_a_name(self, filename: str, statement: ast.stmt) -> bool:
        """Run a statement, and say whether a missing name stopped it."""
        if isinstance(statement, ast.ImportFrom) and statement.module == "__future__":
            self._flags |= __future__.annotations.compiler_flag
        try:
            code = compile(ast.Module([statement], []), filename, "exec", self._flags, True)
        except (SyntaxError, RecursionError):
            return False
        own = {name: self.names[name] for name in self._exercises if self._is_written(name)}
        budget = (
            (sys.maxsize, LARGE_BUDGET) if self.lesson.has_slow_cells else (MAX_STEPS, MAX_SECONDS)
        )
        with Guard(partial(_run_contained, code, self.names), None, *budget) as guard:
            error = guard.run().error
        if _is_import(statement):  # it must not replace the student's own work
            self.names |= own
        for node in ast.walk(statement):
            match node:
                case ast.Call(ast.Name("check"), [ast.Name(name)]) if self._is_written(name):
                    self._checked[name] = dict(self.names)
        return error is not None and isinstance(error.raised, NameError)

    # What `get_ipython()` offers. Only the magics that can define something have any effect.

    def run_line_magic(self, name: str, line: str) -> Any:
        if name == "time":
            exec(line, self.names)
        elif name == "run":
            path = Path(shlex.split(line)[-1]).with_suffix(".py")
            exec(compile(path.read_text("utf-8"), path.name, "exec"), self.names)

    def run_cell_magic(self, name: str, line: str, text: str) -> None:
        if name in ("writefile", "file"):
            *flags, path = shlex.split(line)
            with Path(Path(path).name).open("a" if flags else "w", encoding="utf-8") as file:
                file.write(text)
            sys.path.insert(0, str(Path.cwd()))
            sys.path_importer_cache.clear()

    def system(self, command: str) -> None:
        pass

    getoutput = system


@cache
def our_imports(lesson: str) -> str:
    return editions.imports_of(editions.for_students(lesson))


def _statements(source: Source) -> list[tuple[str, list[ast.stmt]]]:
    """Each cell's, but for any blank copy of a function that is written elsewhere."""
    functions = [
        s for cell in source.cells for s in cell.tree.body if isinstance(s, ast.FunctionDef)
    ]
    written = {function.name for function in functions if not is_blank(function)}
    blanks = [each for each in functions if each.name in written and is_blank(each)]
    return [
        (
            register_source(f"code cell {number}", cell.text),
            [s for s in cell.tree.body if s not in blanks],
        )
        for number, cell in enumerate(source.cells, start=1)
    ]


def _run_contained(code: CodeType, names: Names) -> None:
    with restoring_games():
        exec(code, names)


def _is_import(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.Import | ast.ImportFrom)
