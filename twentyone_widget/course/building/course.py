"""From a teacher's folder to its lessons."""

import ast
import base64
from copy import deepcopy
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from twentyone_widget.course import editions
from twentyone_widget.course.building import edition as secrets
from twentyone_widget.course.building.answers import run_answers
from twentyone_widget.course.building.dependencies import statements_of
from twentyone_widget.course.building.draft import DraftCell, is_a_lesson, read_draft
from twentyone_widget.course.exercises import EXERCISES
from twentyone_widget.course.lesson import Lesson
from twentyone_widget.course.teacher_exercises import TeacherExercise
from twentyone_widget.student_code.reading import MAX_FILE_BYTES
from twentyone_widget.student_code.running import did_you_mean


@dataclass(frozen=True)
class Built:
    path: Path
    lesson: Lesson
    edition: editions.Notebook
    answered: editions.Notebook | None  # the same with the teacher's answers, unless they are ours


@dataclass(frozen=True)
class Course:
    lessons: list[Built]
    left_out: list[str]  # the names of the notebooks that are not lessons

    @property
    def editions(self) -> dict[str, editions.Notebook]:
        return {built.path.name: built.edition for built in self.lessons}

    @property
    def files(self) -> dict[str, bytes]:
        """The data files and helper modules, by their paths."""
        return {
            name: data for built in self.lessons for name, data in built.lesson.contents.items()
        }


def build_course(folder: Path, solutions: bool = True) -> Course:
    """A mistake is refused, with its file and its cell."""
    paths = sorted(path for path in folder.glob("*.ipynb") if not path.name.startswith("."))
    if not paths:
        raise ValueError(f"There is no notebook in {folder}, so it is no course.")
    drafts = {path: read_draft(path) for path in paths}
    lessons = [path for path in paths if is_a_lesson(*drafts[path])]
    left_out = [path.name for path in paths if path not in lessons]
    if not lessons:
        raise ValueError(
            f"{folder} has no lesson, as there is no exercise(...) and no ### BEGIN SOLUTION in "
            f"{', '.join(left_out)}."
        )
    return Course([_build(path, *drafts[path], solutions) for path in lessons], left_out)


def _build(
    path: Path, notebook: editions.Notebook, cells: list[DraftCell], solutions: bool
) -> Built:
    for cell in cells:
        cell.check_its_form()
    _refuse_unknown_checks(cells)
    ran = run_answers(cells, path.parent)
    own = secrets.with_what_tests_need(cells, ran.exercises)
    names, modules = _marked(cells, own), _imported(cells)
    files = {name: text for cell in cells for name, text in _files(cell, own).items()}

    metadata = notebook.setdefault("metadata", {})
    metadata.pop("widgets", None)
    metadata["twentyone"] = metadata.get("twentyone", {}) | {"lesson": path.stem}
    secrets.take_out_unseen_cases(cells, own)
    answered = deepcopy(notebook) if ran.has_new_answers else None
    secrets.take_out_answers(cells, own)
    edition = editions.without_answers(notebook, solutions)
    texts = {name: each.as_text() for name, each in own.items()}
    imports = editions.imports_of(edition)
    lesson = Lesson(path.stem, names, texts, imports, files, modules, ran.has_slow_cells)
    metadata["twentyone"]["cases"] = lesson.stamp
    return Built(path, lesson, edition, answered)


def _refuse_unknown_checks(cells: list[DraftCell]) -> None:
    own: list[str] = []
    for cell in cells:
        for name, _ in cell.calls("exercise"):
            if name in own:
                raise cell.mistake(f"{name} is an exercise already. Give it another name.")
            own.append(name)
        for name, _ in cell.calls("check"):
            if name not in own and name not in EXERCISES:
                words = f"check({name}) has no exercise({name}, ...) above it."
                raise cell.mistake(words + did_you_mean(name, own))


def _marked(cells: list[DraftCell], own: dict[str, TeacherExercise]) -> list[str]:
    """What the students' cells check, but for our lessons' unmarked practice."""
    checked = [name for cell in cells if cell.is_shown for name, _ in cell.calls("check")]
    for cell in cells:
        for name, _ in cell.calls("exercise"):
            if name in own and name not in checked:
                raise cell.mistake(f"No cell that students get has check({name}). Add one.")
    return [name for name in dict.fromkeys(checked) if name in own or EXERCISES[name].is_marked]


def _imported(cells: list[DraftCell]) -> list[str]:
    """Return the top-level modules that the notebook imports, such as "numpy"."""
    modules = set()
    for node in (node for each in statements_of(cells) for node in ast.walk(each.node)):
        if isinstance(node, ast.Import):
            modules |= {alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom) and node.module:
            modules.add(node.module)
    return sorted({module.partition(".")[0] for module in modules})


def _files(cell: DraftCell, own: dict[str, TeacherExercise]) -> dict[str, str]:
    """Return the files that the cell's exercises list, each in base 64."""
    files = {}
    exercises = [own[name] for name, _ in cell.calls("exercise") if name in own]
    for name in (name for each in exercises for name in each.files):
        inside = PurePosixPath(name.replace("\\", "/"))
        path = cell.path.parent / inside
        if inside.is_absolute() or ".." in inside.parts or ":" in name or not path.is_file():
            raise cell.mistake(f"{name} is not a file inside {cell.path.parent}.")
        if path.suffix == ".ipynb" or path.stat().st_size > MAX_FILE_BYTES:
            limit = f"{MAX_FILE_BYTES // 2**20} MB"
            raise cell.mistake(
                f"{name} is a notebook, or is over {limit}. List only data and modules."
            )
        data = path.read_bytes()
        if path.suffix == ".py" and secrets.OTHER_MARKERS.search(data.decode(errors="replace")):
            raise cell.mistake(
                f"{name} has an answer marked in it, and students would get it whole."
            )
        files[inside.as_posix()] = base64.b64encode(data).decode()
    return files
