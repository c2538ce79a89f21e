"""Running a teacher's notebook, for what their answers do."""

import sys
from collections.abc import Iterator
from contextlib import chdir, contextmanager
from functools import cache
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from twentyone_widget.checks.functions import Symptom
from twentyone_widget.course import editions
from twentyone_widget.course.building.draft import DraftCell
from twentyone_widget.course.exercises import EXERCISES
from twentyone_widget.course.own import OWN, Own
from twentyone_widget.student_code.running import Guard, registered

MOST_SECONDS = 30  # of processor time, for a cell
# grades.csv has a column for each exercise, beside these.
COLUMNS = {"student", "status", "points", "out_of", "decomposition", "id", "late", "file"}
COLUMNS |= {"note", "feedback", "behaviour", "mark", "attention"}
_MAGICS = ("run_line_magic", "run_cell_magic", "system", "getoutput")

Names = dict[str, Any]


def exercises_in(cells: list[DraftCell], folder: Path) -> dict[str, Own]:
    """A changed answer to one of ours must pass the last time that it is checked."""
    own: dict[str, Own] = {}
    failing: dict[str, ValueError | None] = {}
    shell = SimpleNamespace(**dict.fromkeys(_MAGICS, _nothing))
    names: Names = {"__name__": "__main__", "display": _nothing, "get_ipython": lambda: shell}
    with _working_in(folder):
        for cell in cells[: _last_to_run(cells)]:
            for name, exercise in _run(cell, names).items():
                if name in own or name in COLUMNS:
                    why = "a column of grades.csv" if name in COLUMNS else "an exercise already"
                    raise cell.mistake(f"{name} is {why}. Give it another name.")
                own[name] = exercise
            for name in cell.calls("check").keys() & EXERCISES.keys() - own.keys():
                failing[name] = _fault_in(name, names, cell)
    for mistake in filter(None, failing.values()):
        raise mistake
    return own


def _last_to_run(cells: list[DraftCell]) -> int:
    answers = {cell.text for cell in cells if editions.SOLUTION.search(cell.text)}
    tools = ["exercise"] if answers <= _our_cells() else ["exercise", "check"]
    return max((cell.number for cell in cells if any(map(cell.calls, tools))), default=0)


def _run(cell: DraftCell, names: Names) -> dict[str, Own]:
    """The exercises that it sets."""
    read = cell.code
    code = compile(read.tree, registered(f"<cell {cell.number}>", read.text), "exec")
    OWN.clear()
    with Guard(exec, steps=sys.maxsize, seconds=MOST_SECONDS) as guard:
        error = guard.run(code, names).error
    if error and not error.lacks_answers:
        is_ours = cell.calls("exercise") and type(error.raised) is ValueError
        raise cell.mistake(str(error.raised if is_ours else error.about("It")))
    return dict(OWN)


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
    sys.path.insert(0, str(folder.resolve()))
    try:
        with chdir(folder):
            yield
    finally:
        del sys.path[0]
        OWN.clear()
