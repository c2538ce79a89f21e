"""Which of a student's files to mark for a lesson, and why not the others."""

import ast
import re
from collections.abc import Iterator
from enum import IntEnum
from itertools import chain
from pathlib import Path

from twentyone_widget.course.lesson import GAMES, Lesson
from twentyone_widget.grading.intake.kinds import (
    defines,
    holds_a_program,
    is_a_starter,
    is_joined_game,
    is_one_round,
    lesson_in,
)
from twentyone_widget.grading.intake.names import is_code, restored, version
from twentyone_widget.student_code.reading import (
    Damage,
    Source,
    Unreadable,
    is_blank,
    read_source,
    with_imports,
)

Sources = dict[Path, Source | Unreadable]


class Fit(IntEnum):
    NONE = 0
    UNLIKELY = 1  # another lesson's notebook, or a file that cannot be read
    BLANK = 2
    BESIDE = 3  # a helper module, a test, or code in a text file
    EXPORT = 4  # of a notebook that is there too
    WORK = 5


_REASONS = {
    Fit.BLANK: "its exercises are blank",
    Fit.BESIDE: "it is a helper, a test or a text file beside the work",
    Fit.EXPORT: "it is an export, and the notebook was marked",
    Fit.WORK: "a newer file for the same lesson was marked",
}


def choose(files: list[Path], lesson: Lesson, only_lesson: bool) -> tuple[Path, Source]:
    """The newest of the files that best fit the lesson. If it cannot be read, this raises why."""
    if not files:
        raise Unreadable(Damage.EMPTY, "No .py or .ipynb file", "was handed in")
    sources = {path: _read(path) for path in files}
    fits = _fits(sources, lesson, only_lesson)
    best = max(files, key=fits.__getitem__)
    source = sources[best]
    if isinstance(source, Unreadable):
        raise source
    if fits[best] == Fit.NONE:
        asked = f"lesson {lesson.name}, which asks for {', '.join(lesson.names)}"
        problem = f"holds the {lesson.game} game" if lesson.game else f"is for {asked}"
        raise Unreadable(Damage.WRONG_FILE, "No file", problem)
    return best, source


def why_not_marked(files: dict[Path, str], marked: list[Path], lessons: list[Lesson]) -> list[str]:
    """A note on each of the other files. `files` gives the student's own name for each."""
    if len(files) == len(marked):
        return []
    readable = [(path, each) for path in marked if isinstance(each := _read(path), Source)]
    parts = {path.parent / name for path, each in readable for name in with_imports(path, each)}
    others = [path for path in files if path not in {*marked, *parts}]
    if not others:
        return []
    sources = {path: _read(path) for path in files}
    if not marked and len(files) == 1 and isinstance(sources[others[0]], Unreadable):
        return []  # the status has said why
    fits = [_fits(sources, lesson, len(lessons) == 1) for lesson in lessons]
    notes = []
    for path in others:
        best_fit = max(each[path] for each in fits)
        reason = _reason(path, sources[path], best_fit, lessons)
        if not marked and best_fit in _REASONS and isinstance(sources[path], Source):
            reason = "a newer file counts, and it cannot be read"
        notes.append(f"Not marked: {files[path]}, as {reason}.")
    return notes


def _reason(path: Path, source: Source | Unreadable, fit: Fit, lessons: list[Lesson]) -> str:
    if path.suffix.lower() == ".zip":
        return "it is a zip that is damaged, is too large or holds no code"
    if isinstance(source, Unreadable):
        return f"it {source.problem}"
    if fit in _REASONS:
        return _REASONS[fit]
    lesson = lesson_in(source)
    if lesson and not any(each.goes_by(lesson) for each in lessons):
        is_a_game = lesson in GAMES and not source.lesson
        return f"it is the {GAMES[lesson]} game" if is_a_game else f"it is lesson {lesson}"
    if fit == Fit.UNLIKELY:
        return "another file fits the lesson better"
    titles = (f"the {e.game} game" if e.game else f"lesson {e.name}" for e in lessons)
    return f"it is not work on {' or '.join(titles)}"


def passed_over(files: list[Path], lessons: list[Lesson]) -> bool:
    """Whether more than one of these files is work on the same lesson."""
    if len(files) < 2:
        return False
    sources = {path: _read(path) for path in files}
    fits = (_fits(sources, lesson, len(lessons) == 1) for lesson in lessons)
    return any(list(each.values()).count(Fit.WORK) > 1 for each in fits)


def lessons_in(files: list[Path]) -> set[str]:
    """The lessons that these files are."""
    sources = (source for source in map(_read, files) if isinstance(source, Source))
    return set(filter(None, map(lesson_in, sources)))


def _read(path: Path) -> Source | Unreadable:
    try:
        return read_source(path)
    except Unreadable as reason:
        return reason


def _fits(sources: Sources, lesson: Lesson, only_lesson: bool) -> dict[Path, Fit]:
    readable = {path: each for path, each in sources.items() if isinstance(each, Source)}
    imports = {path: _imported(each) for path, each in readable.items()}
    fits = {}
    for path, source in sources.items():
        if isinstance(source, Unreadable):
            fits[path] = _fit_of_unreadable(path, source, lesson, only_lesson)
            if any(_stem(path) in names for names in imports.values()):
                fits[path] = min(fits[path], Fit.UNLIKELY)
        elif source.is_notebook:
            fits[path] = _fit_of_notebook(source, lesson)
        else:
            fits[path] = _fit_of_script(path, source, lesson, only_lesson)
            if fits[path] == Fit.WORK and _is_side_file(path, source, imports):
                fits[path] = Fit.BESIDE
    work = {path: each for path, each in readable.items() if fits[path] == Fit.WORK}
    return fits | dict.fromkeys(_exports(work), Fit.EXPORT)


def _exports(work: dict[Path, Source]) -> Iterator[Path]:
    """The scripts that were saved from a notebook which is there too."""
    notebooks = {_stem(path) for path, s in work.items() if s.is_notebook and not s.is_export}
    for path, source in work.items():
        is_namesake = not source.is_notebook and _stem(path) in notebooks
        if (source.is_export and notebooks) or (is_namesake and not source.takes_a_seed):
            yield path


def _fit_of_unreadable(path: Path, reason: Unreadable, lesson: Lesson, only_lesson: bool) -> Fit:
    """A damaged resubmission still counts, but it may be for any lesson unless its name says."""
    if reason.kind == Damage.WRONG_FILE or path.name.lower().startswith(("untitled", "__init__")):
        return Fit.NONE
    named = re.match(r"\d\d[a-z]?(?=_)", path.name)
    if named:
        return Fit.WORK if lesson.goes_by(named[0]) else Fit.NONE
    return Fit.WORK if only_lesson else Fit.UNLIKELY


def _fit_of_notebook(source: Source, lesson: Lesson) -> Fit:
    names = lesson.names
    if lesson.game and not source.lesson and holds_a_program(source):
        return _fit_of_program(source, lesson)
    cells = [cell for cell in source.cells if any(defines(cell.text, name) for name in names)]
    statements = chain.from_iterable(cell.tree.body for cell in source.cells)
    functions = [s for s in statements if isinstance(s, ast.FunctionDef) and s.name in names]
    if not lesson.goes_by(source.lesson) and not cells and not functions:
        return Fit.NONE
    if source.homework or (source.lesson and not lesson.goes_by(source.lesson)):
        return Fit.UNLIKELY
    written = any(cell.error for cell in cells) or any(not is_blank(each) for each in functions)
    return Fit.WORK if written else Fit.BLANK


def _fit_of_program(source: Source, lesson: Lesson) -> Fit:
    if lesson.game == "classic" and is_joined_game(source):
        return Fit.NONE
    return Fit.BLANK if is_a_starter(source) else Fit.WORK


def _fit_of_script(path: Path, source: Source, lesson: Lesson, only_lesson: bool) -> Fit:
    text = source.cells[0].text
    if lesson.game:
        is_whole = is_code(path.name) and not is_one_round(source)
        return min(_fit_of_program(source, lesson), Fit.WORK if is_whole else Fit.BESIDE)
    if "play_round" in lesson.names:
        return Fit.WORK if defines(text, "play_round") else Fit.NONE
    # A whole program and its helpers have functions with the names of earlier lessons' exercises.
    could_be = not source.takes_a_seed and (only_lesson or path.suffix == ".ipynb")
    has_one = any(defines(text, name) for name in lesson.names)
    return Fit.BESIDE if could_be and has_one else Fit.NONE


def _is_side_file(path: Path, source: Source, imports: dict[Path, set[str]]) -> bool:
    """The program itself is the file that reads the seed from the command line."""
    if source.takes_a_seed:
        return False
    others = [other for other in imports if _stem(other) != _stem(path)]
    modules = [other for other in others if restored(other.name).suffix == ".py"]
    imports_one = any(_stem(other) in imports[path] for other in modules)
    is_imported = any(_stem(path) in imports[other] for other in others)
    return imports_one or is_imported or path.name.startswith(("test_", "__init__"))


def _imported(source: Source) -> set[str]:
    """Every word of its imports."""
    nodes = chain.from_iterable(ast.walk(cell.tree) for cell in source.cells)
    imports = (ast.unparse(node) for node in nodes if isinstance(node, ast.Import | ast.ImportFrom))
    return set(re.findall(r"\w+", " ".join(imports)))


def _stem(path: Path) -> str:
    """The same for every version of a file."""
    return Path(version(re.sub(r" \(older \d+\)", "", path.name))[0]).stem
