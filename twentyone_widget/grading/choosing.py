"""Which of a student's files to mark for a lesson."""

import re
from pathlib import Path

from twentyone_widget.course.source import Source, Unreadable, read_source
from twentyone_widget.grading.results import exercises_of

WHOLE_PROGRAM = "06"


def choose(files: list[Path], lesson: str, only_lesson: bool) -> tuple[Path, Source]:
    """The newest file that is about the lesson. If none is, this raises the likeliest reason."""
    sources = {path: _read(path) for path in files}
    code = "\n".join(c.text for s in sources.values() if isinstance(s, Source) for c in s.cells)
    for path, source in sources.items():
        if isinstance(source, Source):
            is_a_module = re.search(rf"^\s*(from|import) {re.escape(path.stem)}\b", code, re.M)
            if _is_about(source, lesson) and not (is_a_module and _has_rival(path, files)):
                return path, source
        elif source.kind != "wrong-file":
            # A damaged file might be for any lesson, unless its name says which.
            named = re.match(r"\d\d(?=_)", path.name)
            if named[0] == lesson if named else only_lesson:
                raise source
    for source in sources.values():
        if isinstance(source, Unreadable):
            raise source
    names = ", ".join(exercises_of(lesson))
    raise Unreadable("wrong-file", f"Nothing here is for lesson {lesson}, which asks for {names}.")


def defines(text: str, name: str) -> bool:
    """By the text, so that it also works where the text is not valid Python."""
    return bool(re.search(rf"\bdef\s+{name}\b|^{name}\s*=", text, re.M))


def _read(path: Path) -> Source | Unreadable:
    try:
        return read_source(path)
    except Unreadable as reason:
        return reason


def _has_rival(path: Path, files: list[Path]) -> bool:
    return any(other != path and other.suffix.lower() in (".py", ".ipynb") for other in files)


def _is_about(source: Source, lesson: str) -> bool:
    if not source.is_notebook:
        return lesson == WHOLE_PROGRAM
    code = "\n".join(cell.text for cell in source.cells)
    return source.lesson == lesson or any(defines(code, name) for name in exercises_of(lesson))
