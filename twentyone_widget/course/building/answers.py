"""Running a teacher's notebook, to record what its answers do. Start with `run_answers`."""

import ast
import asyncio
import os
import sys
from collections.abc import Iterator
from contextlib import chdir, contextmanager
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from twentyone_widget.checks.functions import CheckResult, Symptom
from twentyone_widget.course import editions
from twentyone_widget.course.building.draft import DraftCell, names_checked
from twentyone_widget.course.exercises import EXERCISES
from twentyone_widget.course.teacher_exercises import TEACHER_EXERCISES, TeacherExercise
from twentyone_widget.student_code.running import STEPS_PER_CALL, Guard, register_source

SECONDS_PER_CELL = 30  # of processor time, for one cell
# grades.csv has a column for each exercise, so no exercise may have the name of another column.
COLUMNS = {"student", "status", "points", "out_of", "decomposition", "id", "late", "file"}
COLUMNS |= {"note", "feedback", "behaviour", "mark", "attention"}
# IPython turns `%magic` and `!command` lines into calls of these methods of its shell.
_MAGIC_METHODS = ("run_line_magic", "run_cell_magic", "system", "getoutput")


@dataclass(frozen=True)
class DraftRun:
    """What we learn from running a teacher's notebook."""

    exercises: dict[str, TeacherExercise]
    has_new_answers: bool  # false if each answer is one of ours, exactly as we wrote it
    has_slow_cells: bool  # whether a student's cells need more time than they usually get


def run_answers(cells: list[DraftCell], folder: Path) -> DraftRun:
    """Run the cells as far as the last one that matters, and raise a ValueError for a fault.

    If the teacher changed the answer to one of our exercises, it must pass its last check.
    """
    has_new_answers = _has_new_answers(cells)
    last_needed = 0
    for cell in cells:
        if cell.calls("exercise") or (has_new_answers and cell.calls("check")):
            last_needed = cell.number

    shell = SimpleNamespace(**dict.fromkeys(_MAGIC_METHODS, _do_nothing))
    namespace: dict[str, Any] = {
        "__name__": "__main__",
        "display": _do_nothing,
        "get_ipython": lambda: shell,
    }
    exercises: dict[str, TeacherExercise] = {}
    last_checks: dict[str, tuple[DraftCell, CheckResult]] = {}
    most_steps = 0
    with _working_in(folder):
        for cell in cells[:last_needed]:
            TEACHER_EXERCISES.clear()
            most_steps = max(most_steps, _run_cell(cell, namespace))
            if clashes := TEACHER_EXERCISES.keys() & COLUMNS:
                raise cell.error(
                    f"`{min(clashes)}` is a column of grades.csv. Give the exercise another name."
                )
            exercises |= TEACHER_EXERCISES
            for name in cell.names_given_to("check"):
                if name in EXERCISES and name not in exercises and name in namespace:
                    last_checks[name] = cell, EXERCISES[name].check(namespace[name])

    for name, (cell, result) in last_checks.items():
        if not result and result.mistake != Symptom.NOT_ATTEMPTED:
            raise cell.error(
                f"Your `{name}` fails the course's own check, and students would be marked by that "
                f"check. To change the rule, add `exercise({name}, ...)` above the check.\n"
                f"{result.message}"
            )
    return DraftRun(exercises, has_new_answers or bool(exercises), most_steps > STEPS_PER_CALL / 10)


def _has_new_answers(cells: list[DraftCell]) -> bool:
    """Return False if the notebook has only our own answers, which need no proof."""
    answers = {cell.text for cell in cells if editions.SOLUTION.search(cell.text)}
    are_ours = answers and answers <= _our_cells() and names_checked(cells) <= EXERCISES.keys()
    return not are_ours


@cache
def _our_cells() -> set[str]:
    lessons = (editions.worked(editions.lesson_of(path)) for path in editions.lesson_files())
    return {code for lesson in lessons for code in editions.code_in(lesson)}


def _run_cell(cell: DraftCell, namespace: dict[str, Any]) -> int:
    """Run a cell, and return how many steps it took."""
    file = register_source(f"<cell {cell.number} of {cell.path.name}>", cell.code.text)
    code = compile(cell.code.tree, file, "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT)

    def execute() -> None:
        coroutine = eval(code, namespace)  # this is None unless the cell has an `await`
        if coroutine:
            asyncio.run(coroutine)

    with Guard(execute, steps=sys.maxsize, seconds=SECONDS_PER_CELL) as guard:
        run = guard.run()
    if run.error and not run.error.lacks_answers:
        if cell.calls("exercise") and type(run.error.raised) is ValueError:
            raise cell.error(str(run.error.raised))  # `exercise` has already said what is wrong
        raise cell.error(str(run.error.about("It")))
    return run.steps


def _do_nothing(*_: object, **__: object) -> None:
    pass


@contextmanager
def _working_in(folder: Path) -> Iterator[None]:
    """Let the cells open and import the folder's files, as they can in Jupyter."""
    os.environ["MPLBACKEND"] = "Agg"  # so that plt.show() opens no window to wait for
    sys.path.insert(0, str(folder.resolve()))
    try:
        with chdir(folder):
            yield
    finally:
        del sys.path[0]
        TEACHER_EXERCISES.clear()
