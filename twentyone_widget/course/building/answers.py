"""Running a teacher's notebook, for what their answers do."""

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

from twentyone_widget.checks.functions import Symptom
from twentyone_widget.course import editions
from twentyone_widget.course.building.draft import DraftCell
from twentyone_widget.course.exercises import EXERCISES
from twentyone_widget.course.teacher_exercises import TEACHER_EXERCISES, TeacherExercise
from twentyone_widget.student_code.running import MAX_STEPS, Guard, register_source

MOST_SECONDS = 30  # of processor time, for a cell
# grades.csv has a column for each exercise, beside these.
COLUMNS = {"student", "status", "points", "out_of", "decomposition", "id", "late", "file"}
COLUMNS |= {"note", "feedback", "behaviour", "mark", "attention"}
_MAGICS = ("run_line_magic", "run_cell_magic", "system", "getoutput")

Names = dict[str, Any]


@dataclass(frozen=True)
class Ran:
    exercises: dict[str, TeacherExercise]
    has_new_answers: bool  # or else each answer is one of our own, as we wrote it
    has_slow_cells: bool  # which need more than a student's cell usually gets


def run_answers(cells: list[DraftCell], folder: Path) -> Ran:
    """A changed answer to one of ours must pass the last time that it is checked."""
    own: dict[str, TeacherExercise] = {}
    failing: dict[str, ValueError | None] = {}
    shell = SimpleNamespace(**dict.fromkeys(_MAGICS, _nothing))
    names: Names = {"__name__": "__main__", "display": _nothing, "get_ipython": lambda: shell}
    answers = {cell.text for cell in cells if editions.SOLUTION.search(cell.text)}
    checked = {name for cell in cells for name, _ in cell.calls("check")}
    is_new = not answers or not answers <= _our_cells() or not checked <= EXERCISES.keys()
    tools = ["exercise", "check"] if is_new else ["exercise"]
    last = max((cell.number for cell in cells if any(map(cell.calls, tools))), default=0)
    most_steps = 0
    with _working_in(folder):
        for cell in cells[:last]:
            TEACHER_EXERCISES.clear()
            most_steps = max(most_steps, _run(cell, names))
            for name in TEACHER_EXERCISES.keys() & COLUMNS:
                raise cell.mistake(f"{name} is a column of grades.csv. Give it another name.")
            own |= TEACHER_EXERCISES
            for name, _ in cell.calls("check"):
                if name in EXERCISES and name not in own:
                    failing[name] = _fault_in(name, names, cell)
    for mistake in filter(None, failing.values()):
        raise mistake
    return Ran(own, is_new or bool(own), most_steps > MAX_STEPS / 10)


def _run(cell: DraftCell, names: Names) -> int:
    """Run a cell, and return how many steps it took."""
    read = cell.code
    file = register_source(f"<cell {cell.number} of {cell.path.name}>", read.text)
    code = compile(read.tree, file, "exec", ast.PyCF_ALLOW_TOP_LEVEL_AWAIT)

    def run() -> None:
        awaiting = eval(code, names)  # a cell with `await` in it gives a coroutine
        if awaiting:
            asyncio.run(awaiting)

    with Guard(run, steps=sys.maxsize, seconds=MOST_SECONDS) as guard:
        done = guard.run()
    if done.error and not done.error.lacks_answers:
        is_ours = cell.calls("exercise") and type(done.error.raised) is ValueError
        raise cell.mistake(str(done.error.raised if is_ours else done.error.about("It")))
    return done.steps


def _fault_in(name: str, names: Names, cell: DraftCell) -> ValueError | None:
    verdict = EXERCISES[name].check(names[name]) if name in names else None
    if verdict is None or verdict.passed or verdict.mistake == Symptom.NOT_ATTEMPTED:
        return None
    return cell.mistake(
        f"Your {name} fails the course's own check, which is what would be marked. To change the "
        f"rule, add exercise({name}, ...) above the check.\n{verdict.message}"
    )


@cache
def _our_cells() -> set[str]:
    lessons = (editions.worked(editions.lesson_of(path)) for path in editions.lesson_files())
    return {"".join(cell["source"]) for lesson in lessons for cell in lesson["cells"]}


def _nothing(*_: object, **__: object) -> None:
    pass


@contextmanager
def _working_in(folder: Path) -> Iterator[None]:
    os.environ["MPLBACKEND"] = "Agg"  # so that plt.show() opens no window to wait for
    sys.path.insert(0, str(folder.resolve()))
    try:
        with chdir(folder):
            yield
    finally:
        del sys.path[0]
        TEACHER_EXERCISES.clear()
