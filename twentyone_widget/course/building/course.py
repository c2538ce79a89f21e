"""From a teacher's folder to its lessons."""

from dataclasses import dataclass
from pathlib import Path

from twentyone_widget.course import editions
from twentyone_widget.course.building.answers import exercises_in
from twentyone_widget.course.building.draft import DraftCell, read_draft
from twentyone_widget.course.building.edition import take_out_secrets
from twentyone_widget.course.exercises import EXERCISES
from twentyone_widget.course.lesson import Lesson
from twentyone_widget.course.own import Own
from twentyone_widget.student_code.running import nearest


@dataclass(frozen=True)
class Built:
    file: str
    lesson: Lesson
    edition: editions.Notebook


def build_course(folder: Path, solutions: bool = True) -> list[Built]:
    """A mistake is refused, with its file and its cell."""
    paths = sorted(path for path in folder.glob("*.ipynb") if not path.name.startswith("."))
    if not paths:
        raise ValueError(f"There is no notebook in {folder}, so it is no course.")
    return [_build(path, solutions) for path in paths]


def _build(path: Path, solutions: bool) -> Built:
    notebook, cells = read_draft(path)
    _refuse_unknown_checks(cells)
    own = exercises_in(cells, path.parent)
    names = _marked(cells, own)
    take_out_secrets(cells, own)
    metadata = notebook.setdefault("metadata", {})
    metadata.pop("widgets", None)
    metadata["twentyone"] = metadata.get("twentyone", {}) | {"lesson": path.stem}
    edition = editions.without_answers(notebook, solutions)
    texts = {name: each.as_text() for name, each in own.items()}
    return Built(path.name, Lesson(path.stem, names, texts, editions.imports_of(edition)), edition)


def _refuse_unknown_checks(cells: list[DraftCell]) -> None:
    own: list[str] = []
    for cell in cells:
        own += cell.calls("exercise")
        for name in cell.calls("check").keys() - {*own, *EXERCISES}:
            words = f"check({name}) has no exercise({name}, ...) above it."
            raise cell.mistake(words + nearest(name, own))


def _marked(cells: list[DraftCell], own: dict[str, Own]) -> list[str]:
    """What the students' cells check, but for our lessons' unmarked practice."""
    checked = [name for cell in cells if cell.is_shown for name in cell.calls("check")]
    for cell in cells:
        for name in cell.calls("exercise").keys() & own.keys() - {*checked}:
            raise cell.mistake(f"No cell that students get has check({name}). Add one.")
    return [name for name in dict.fromkeys(checked) if name in own or EXERCISES[name].is_marked]
