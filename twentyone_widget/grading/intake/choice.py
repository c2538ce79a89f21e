"""Which of a student's files to mark for a lesson."""

import ast
import re
from enum import IntEnum
from pathlib import Path

from twentyone_widget.course.exercises import exercises_of
from twentyone_widget.grading.intake.roster import version
from twentyone_widget.source import Damage, Source, Unreadable, is_blank, read_source

WHOLE_PROGRAM = "06"


class Fit(IntEnum):
    NONE = 0
    UNLIKELY = 1  # another lesson's notebook, or a file that cannot be read
    BESIDE = 2  # a blank copy, a helper module or a test
    WORK = 3


def choose(files: list[Path], lesson: str, only_lesson: bool) -> tuple[Path, Source]:
    """The newest of the files that best fit the lesson. If it cannot be read, this raises why."""
    sources = {path: _read(path) for path in files}

    def fit(path: Path) -> Fit:
        source = sources[path]
        if isinstance(source, Unreadable):
            return _fit_of_unreadable(path, source, lesson, only_lesson)
        if source.is_notebook:
            return _fit_of_notebook(source, lesson)
        if lesson != WHOLE_PROGRAM:
            is_table_game = lesson == "08" and defines(source.cells[0].text, "play_round")
            return Fit.WORK if is_table_game else Fit.NONE
        return Fit.BESIDE if _is_side_file(path, source, sources) else Fit.WORK

    best = max(files, key=fit)
    if isinstance(source := sources[best], Unreadable):
        raise source
    if fit(best) == Fit.NONE:
        names = ", ".join(exercises_of(lesson))
        raise Unreadable(
            Damage.WRONG_FILE, f"No file is for lesson {lesson}, which asks for {names}."
        )
    return best, source


def defines(text: str, name: str) -> bool:
    """By the text, so that it also works where the text is not valid Python."""
    return bool(re.search(rf"^ ?def\s+{name}\b|^{name}\s*=", text, re.M))


def _read(path: Path) -> Source | Unreadable:
    try:
        return read_source(path)
    except Unreadable as reason:
        return reason


def _fit_of_unreadable(path: Path, reason: Unreadable, lesson: str, only_lesson: bool) -> Fit:
    """A damaged resubmission still counts, but it may be for any lesson unless its name says."""
    if reason.kind == Damage.WRONG_FILE or path.name.lower().startswith(("untitled", "__init__")):
        return Fit.NONE
    if named := re.match(r"\d\d(?=_)", path.name):
        return Fit.WORK if named[0] == lesson else Fit.NONE
    return Fit.WORK if only_lesson else Fit.UNLIKELY


def _fit_of_notebook(source: Source, lesson: str) -> Fit:
    names = exercises_of(lesson)
    cells = [cell for cell in source.cells if any(defines(cell.text, name) for name in names)]
    functions = [
        node
        for cell in source.cells
        for node in cell.tree.body
        if isinstance(node, ast.FunctionDef) and node.name in names
    ]
    if source.lesson != lesson and not cells and not functions:
        return Fit.NONE
    if source.lesson not in (lesson, None):
        return Fit.UNLIKELY
    written = any(cell.error for cell in cells) or any(not is_blank(each) for each in functions)
    return Fit.WORK if written else Fit.BESIDE


def _is_side_file(path: Path, source: Source, sources: dict[Path, Source | Unreadable]) -> bool:
    """The program itself is the file that reads the seed from the command line."""
    if "argv" in source.cells[0].text:
        return False
    others = {other: each for other, each in sources.items() if other != path}
    imports_one = any(_imports(source, other) for other in others)
    is_imported = any(_imports(each, path) for each in others.values() if isinstance(each, Source))
    return imports_one or is_imported or path.name.startswith("test_")


def _imports(source: Source, module: Path) -> bool:
    name = Path(version(module.name)[0]).stem
    nodes = (node for cell in source.cells for node in ast.walk(cell.tree))
    imports = (ast.unparse(node) for node in nodes if isinstance(node, ast.Import | ast.ImportFrom))
    return module.suffix == ".py" and any(name in re.findall(r"\w+", line) for line in imports)


def why_not_marked(files: dict[Path, str], marked: list[Path], lessons: list[str]) -> list[str]:
    """A note on each of the other files. `files` gives the student's own name for each."""
    return [f"Not marked: {name}." for path, name in files.items() if path not in marked]


def lessons_in(files: list[Path]) -> set[str]:
    """The lessons that these files say they are."""
    sources = (source for source in map(_read, files) if isinstance(source, Source))
    return {source.lesson for source in sources if source.lesson}
