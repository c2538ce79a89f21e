"""`review`: how well is this program broken into functions?"""

import inspect
import os
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from types import FunctionType
from typing import Any

from twentyone_widget.checks.design import Finding, Review, assess
from twentyone_widget.checks.functions import LESSON_SEED
from twentyone_widget.course.games import LIBRARY, game_of, review_file
from twentyone_widget.student_code.reading import (
    Unreadable,
    from_function,
    is_blank,
    read_source,
    with_imports,
)


def review(program: Callable[..., Any] | str | os.PathLike[str], *, run: bool = False) -> Review:
    """Review a function with the helpers that it reaches, or a .py or .ipynb file.

    With `run=True` it also plays the program, which must be one of the two games, and maps the
    game's jobs to its functions. Without it, nothing is run.
    """
    if isinstance(program, str | os.PathLike):
        return (_run_file(Path(program)) if run else _read(Path(program))).show()
    function = inspect.unwrap(program) if callable(program) else program
    if not isinstance(function, FunctionType):
        raise TypeError("Give review a function, such as main with no ( ), or the name of a file.")
    if is_blank(function):
        blank = Finding("no-function", None, 0, f"{function.__name__} has no body yet.", cost=10)
        return Review([blank], 0, (), [], has_line_numbers=False, is_attempted=False).show()
    if run:
        return game_of(function).review().show()
    whole, root = from_function(function, LIBRARY)
    return assess(whole, whole.reached([root])).show()


def review_each(paths: Sequence[Path]) -> Iterator[str]:
    """A review for each program. A file that another one imports is a part of that one."""
    parts = {
        path.parent / name for path in paths for name in _readable_parts(path) if name != path.name
    }
    for path in [each for each in paths if each not in parts] or paths[:1]:
        try:
            yield f"{path}\n{_read(path)}"
        except (ValueError, OSError) as reason:
            if len(paths) == 1:
                raise
            yield f"{path}\n{reason}"


def _read(path: Path) -> Review:
    source = read_source(path)
    if not source.is_notebook and source.cells[0].error:
        raise ValueError(f"{path.name}: {source.cells[0].error}")
    return review_file(path, source)


def _readable_parts(path: Path) -> list[str]:
    try:
        return list(with_imports(path, read_source(path)))
    except (Unreadable, OSError):
        return []


def _run_file(path: Path) -> Review:
    from twentyone_widget.grading.check_file import FileCheck

    check = FileCheck(path, None, LESSON_SEED)
    check.run()
    if not check.reviews:
        raise ValueError(" ".join(check.marks.all_notes) or f"{path.name} holds no game to play.")
    return check.reviews[-1]
