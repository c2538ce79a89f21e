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
    SECONDS_PER_CALL,
    STEPS_PER_CALL,
    Guard,
    pretend_kernel,
    register_source,
    restoring_games,
)

# Call this before a step that might hang or crash. It tells the supervisor the step's name, and
# returns False if the step must be skipped because it hung or crashed on an earlier try.
BeginStep = Callable[[str], bool]
Namespace = dict[str, Any]


class NotebookRun:
    """A notebook that has been run, with copies of its variables from several moments.

    Each statement runs on its own, so that a bad one costs only what depends on it.
    """

    def __init__(
        self, source: Source, lesson: Lesson, exercises: list[str], begin_step: BeginStep
    ) -> None:
        module = ModuleType("__main__" if source.is_notebook else "submission")
        sys.modules[module.__name__] = module
        self.source = source
        self.begin_step = begin_step
        self.namespace = vars(module)
        self.judged_versions: dict[str, Namespace] = {}  # the one that counts, for each exercise
        self._exercises = exercises
        self._at_last_def: dict[str, Namespace] = {}
        self._at_last_check: dict[str, Namespace] = {}
        self._compiler_flags = ast.PyCF_ALLOW_TOP_LEVEL_AWAIT
        self._budget = (
            (sys.maxsize, LARGE_BUDGET)
            if lesson.has_slow_cells
            else (STEPS_PER_CALL, SECONDS_PER_CALL)
        )

        pretend_kernel(self)
        self.namespace.update(In=[], Out={}, _="", __="", ___="")  # a kernel provides these
        imports = imports_of_our_lesson(lesson.name) if lesson.imports is None else lesson.imports
        exec(imports, self.namespace)
        too_early = [(name, self._run_cell(name, body)) for name, body in _cells_to_run(source)]
        for name, body in too_early:  # a later cell may have defined the names that they need
            self._run_cell(name, body)
        self._at_end = dict(self.namespace)

    def versions(self, exercise: str) -> list[Namespace]:
        """Return the variables at the exercise's last `check`, its last `def`, and the end."""
        copies = [self._at_last_check.get(exercise), self._at_last_def.get(exercise), self._at_end]
        return [copy for copy in copies if copy and callable(copy.get(exercise))]

    def restore(self, version: Namespace) -> None:
        self.namespace.clear()
        self.namespace.update(version)

    def _run_cell(self, filename: str, statements: list[ast.stmt]) -> list[ast.stmt]:
        """Run a cell's statements, and return those that stopped with a NameError."""
        before = dict(self.namespace)
        too_early = []
        for statement in statements:
            if self.begin_step(f"line {statement.lineno} of {filename}"):
                error = self._run_statement(filename, statement)
                if isinstance(error, NameError):
                    too_early.append(statement)
        for name in self._exercises:
            if self._is_written(name) and self.namespace[name] is not before.get(name):
                self._at_last_def[name] = dict(self.namespace)
        return too_early

    def _is_written(self, name: str) -> bool:
        function = self.namespace.get(name)
        return isinstance(function, FunctionType | type) and not is_blank(function)

    def _run_statement(self, filename: str, statement: ast.stmt) -> BaseException | None:
        """Run a statement, and return the error that it raised while it ran, if any."""
        if isinstance(statement, ast.ImportFrom) and statement.module == "__future__":
            self._compiler_flags |= __future__.annotations.compiler_flag
        try:
            module = ast.Module([statement], [])
            code = compile(module, filename, "exec", self._compiler_flags, dont_inherit=True)
        except (SyntaxError, RecursionError):
            return None
        answers = {name: self.namespace[name] for name in self._exercises if self._is_written(name)}
        with Guard(partial(_run_code, code, self.namespace), None, *self._budget) as guard:
            error = guard.run().error
        if isinstance(statement, ast.Import | ast.ImportFrom):
            self.namespace |= answers  # an import must not replace the student's own work
        for node in ast.walk(statement):
            match node:
                case ast.Call(ast.Name("check"), [ast.Name(name)]) if self._is_written(name):
                    self._at_last_check[name] = dict(self.namespace)
        return None if error is None else error.raised

    # `get_ipython()` returns this object, so the methods below stand in for IPython's. Only the
    # magics that can define something have any effect.

    def run_line_magic(self, name: str, line: str) -> Any:
        if name == "time":
            exec(line, self.namespace)
        elif name == "run":
            path = Path(shlex.split(line)[-1]).with_suffix(".py")
            exec(compile(path.read_text("utf-8"), path.name, "exec"), self.namespace)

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
def imports_of_our_lesson(lesson: str) -> str:
    return editions.imports_of(editions.for_students(lesson))


def cell_texts(source: Source) -> dict[str, str]:
    """Return the text of each code cell, by the name that messages use for the cell."""
    return {f"code cell {number}": cell.text for number, cell in enumerate(source.cells, start=1)}


def _cells_to_run(source: Source) -> list[tuple[str, list[ast.stmt]]]:
    """Return each cell's file name and statements.

    A blank copy of a function that is written in another place is left out.
    """
    statements = [statement for cell in source.cells for statement in cell.tree.body]
    functions = [statement for statement in statements if isinstance(statement, ast.FunctionDef)]
    written = {function.name for function in functions if not is_blank(function)}
    blanks = [function for function in functions if function.name in written and is_blank(function)]
    cells = []
    for name, cell in zip(cell_texts(source), source.cells, strict=True):
        body = [statement for statement in cell.tree.body if statement not in blanks]
        cells.append((register_source(name, cell.text), body))
    return cells


def _run_code(code: CodeType, namespace: Namespace) -> None:
    """Run the code, and put back what it replaces in our games or in Python's built-ins."""
    with restoring_games():
        exec(code, namespace)
