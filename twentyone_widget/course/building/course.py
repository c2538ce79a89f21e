"""Building the lessons from a teacher's folder of notebooks. Start with `build_course`."""

import ast
import base64
from copy import deepcopy
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from twentyone_widget.course import editions
from twentyone_widget.course.building import redaction
from twentyone_widget.course.building.answers import run_answers
from twentyone_widget.course.building.draft import DraftCell, is_a_lesson, read_draft
from twentyone_widget.course.exercises import EXERCISES
from twentyone_widget.course.lesson import Lesson
from twentyone_widget.course.teacher_exercises import TeacherExercise
from twentyone_widget.student_code.reading import MAX_FILE_BYTES
from twentyone_widget.student_code.running import did_you_mean


@dataclass(frozen=True)
class BuiltLesson:
    """One of a teacher's notebooks, as a lesson to mark and as the edition that students get."""

    path: Path
    lesson: Lesson
    edition: editions.Notebook
    answered: editions.Notebook | None  # the edition with the teacher's answers, if any are new


@dataclass(frozen=True)
class Course:
    """Everything that is built from a teacher's folder."""

    lessons: list[BuiltLesson]
    left_out: list[str]  # the names of the notebooks that are not lessons

    @property
    def editions(self) -> dict[str, editions.Notebook]:
        """Return the students' notebooks, by their file names."""
        return {built.path.name: built.edition for built in self.lessons}

    @property
    def files(self) -> dict[str, bytes]:
        """Return the data files and helper modules, by their paths."""
        return {
            name: data for built in self.lessons for name, data in built.lesson.contents.items()
        }


def build_course(folder: Path, solutions: bool = True) -> Course:
    """Build each lesson in the folder. For a fault, raise a ValueError with its file and cell."""
    paths = sorted(path for path in folder.glob("*.ipynb") if not path.name.startswith("."))
    if not paths:
        raise ValueError(f"There is no notebook in {folder}, so it is not a course.")
    drafts = {path: read_draft(path) for path in paths}
    lessons = [path for path in paths if is_a_lesson(*drafts[path])]
    left_out = [path.name for path in paths if path not in lessons]
    if not lessons:
        raise ValueError(
            f"{folder} has no lesson, as there is no `exercise(...)` and no `### BEGIN SOLUTION` "
            f"in {', '.join(left_out)}."
        )
    return Course([_build_lesson(path, *drafts[path], solutions) for path in lessons], left_out)


def _build_lesson(
    path: Path, notebook: editions.Notebook, cells: list[DraftCell], solutions: bool
) -> BuiltLesson:
    """Build one lesson. The cells are views of `notebook`, so redacting them edits it."""
    for cell in cells:
        cell.check_markers_and_syntax()
    _check_exercise_names(cells)
    run = run_answers(cells, path.parent)
    exercises = redaction.with_test_support(cells, run.exercises)
    marked_names = _marked_names(cells, exercises)
    modules = _imported_modules(cells)
    files = _listed_files(cells, exercises)

    metadata = notebook.setdefault("metadata", {})
    metadata.pop("widgets", None)
    metadata["twentyone"] = metadata.get("twentyone", {}) | {"lesson": path.stem}
    redaction.take_out_unseen_cases(cells, exercises)
    answered = deepcopy(notebook) if run.has_new_answers else None
    redaction.take_out_answers(cells, exercises)
    edition = editions.without_answers(notebook, solutions)

    stored = {name: exercise.as_text() for name, exercise in exercises.items()}
    imports = editions.imports_of(edition)
    lesson = Lesson(path.stem, marked_names, stored, imports, files, modules, run.has_slow_cells)
    metadata["twentyone"]["cases"] = lesson.stamp
    return BuiltLesson(path, lesson, edition, answered)


def _check_exercise_names(cells: list[DraftCell]) -> None:
    """Refuse an exercise that is set twice, and a `check` of an exercise that is not set yet."""
    names: list[str] = []
    for cell in cells:
        for name in cell.names_given_to("exercise"):
            if name in names:
                raise cell.error(f"`{name}` is an exercise already. Give this one another name.")
            names.append(name)
        for name in cell.names_given_to("check"):
            if name not in names and name not in EXERCISES:
                message = f"`check({name})` has no `exercise({name}, ...)` above it."
                raise cell.error(message + did_you_mean(name, names))


def _marked_names(cells: list[DraftCell], exercises: dict[str, TeacherExercise]) -> list[str]:
    """Return the exercises that the students' cells check, except for our unmarked practice."""
    checked = [name for cell in cells if cell.is_shown for name in cell.names_given_to("check")]
    for cell in cells:
        for name in cell.names_given_to("exercise"):
            if name in exercises and name not in checked:
                raise cell.error(f"No cell that students get has `check({name})`. Add one.")
    return [
        name for name in dict.fromkeys(checked) if name in exercises or EXERCISES[name].is_marked
    ]


def _imported_modules(cells: list[DraftCell]) -> list[str]:
    """Return the top-level modules that the notebook imports, such as "numpy"."""
    modules = set()
    for cell in cells:
        for node in ast.walk(cell.code.tree):
            if isinstance(node, ast.Import):
                modules |= {alias.name for alias in node.names}
            elif isinstance(node, ast.ImportFrom) and node.module:
                modules.add(node.module)
    return sorted({module.partition(".")[0] for module in modules})


def _listed_files(cells: list[DraftCell], exercises: dict[str, TeacherExercise]) -> dict[str, str]:
    """Return each file that an exercise lists, in base 64, by its path inside the folder."""
    files: dict[str, str] = {}
    for cell in cells:
        for name in cell.names_given_to("exercise"):
            if name in exercises:
                files.update(_read_file(cell, file) for file in exercises[name].files)
    return files


def _read_file(cell: DraftCell, name: str) -> tuple[str, str]:
    """Return a listed file's path and its bytes in base 64, if it is safe to hand out."""
    folder = cell.path.parent
    relative = PurePosixPath(name.replace("\\", "/"))
    path = folder / relative
    is_outside = relative.is_absolute() or ".." in relative.parts or ":" in name
    if is_outside or not path.is_file():
        raise cell.error(f"{name} is not a file inside {folder}.")
    if path.suffix == ".ipynb" or path.stat().st_size > MAX_FILE_BYTES:
        limit = f"{MAX_FILE_BYTES // 2**20} MB"
        raise cell.error(f"{name} is a notebook, or is over {limit}. List only data and modules.")
    data = path.read_bytes()
    if path.suffix == ".py" and redaction.SECRET_MARKERS.search(data.decode(errors="replace")):
        raise cell.error(
            f"{name} has an answer marked in it, and students would get the whole file."
        )
    return relative.as_posix(), base64.b64encode(data).decode()
