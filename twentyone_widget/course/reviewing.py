"""The public `review`, which says how well a program is broken into functions."""

import inspect
import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from types import FunctionType
from typing import Any

from twentyone_widget.checks.design import Finding, Review, review_functions
from twentyone_widget.checks.functions import LESSON_SEED
from twentyone_widget.course.games import (
    LIBRARY,
    ClassicGame,
    TableGame,
    is_the_table_game,
    review_file,
)
from twentyone_widget.student_code.reading import (
    Unreadable,
    is_blank,
    program_from_function,
    read_source,
    sources_with_imports,
)
from twentyone_widget.student_code.running import program_of


def review(program: Callable[..., Any] | str | os.PathLike[str], *, run: bool = False) -> Review:
    """Review a function with the helpers that it reaches, or a .py or .ipynb file.

    With `run=True` it also plays the program, which must be one of the two games, and maps the
    game's jobs to its functions. Without it, nothing is run.
    """
    if isinstance(program, str | os.PathLike):
        review_path = _review_by_running if run else _review_by_reading
        return review_path(Path(program)).show()
    function = inspect.unwrap(program) if callable(program) else program
    if not isinstance(function, FunctionType):
        raise TypeError(
            "Give `review` a function, such as `main` with no `( )`, or the name of a file."
        )
    if is_blank(function):
        blank = Finding("no-function", None, 0, f"`{function.__name__}` has no body yet.", cost=10)
        return Review([blank], 0, (), [], has_line_numbers=False, is_attempted=False).show()
    if run:
        return _game_played_by(function).review().show()
    code, top_function = program_from_function(function, LIBRARY)
    return review_functions(code, code.reached([top_function])).show()


def review_each(paths: Sequence[Path]) -> Iterator[str]:
    """Yield each program's review as text. A file that another imports is reviewed as its part."""
    imported = set()
    for path in paths:
        with suppress(Unreadable, OSError):  # the reason is told below, in place of a review
            names = sources_with_imports(path, read_source(path))
            imported |= {path.parent / name for name in names if name != path.name}
    programs = [path for path in paths if path not in imported]
    for path in programs or paths[:1]:  # if the files all import each other, start at the first
        try:
            yield f"{path}\n{_review_by_reading(path)}"
        except (ValueError, OSError) as reason:
            if len(paths) == 1:
                raise
            yield f"{path}\n{reason}"


def _game_played_by(function: Callable[..., Any]) -> ClassicGame | TableGame:
    parameters = list(inspect.signature(function).parameters)
    if function.__name__ == "play_round" or parameters == ["cards"]:
        return TableGame.one_round(function)
    if len(parameters) > 1:
        raise ValueError(
            "`run=True` plays a whole game, so give `review` a function such as `main(seed)` "
            "or `play_round(cards)`."
        )
    program = program_of(function)
    return TableGame(program) if is_the_table_game(program) else ClassicGame(program)


def _review_by_reading(path: Path) -> Review:
    source = read_source(path)
    if not source.is_notebook and source.cells[0].error:
        raise ValueError(f"{path.name}: {source.cells[0].error}")
    return review_file(path, source)


def _review_by_running(path: Path) -> Review:
    from twentyone_widget.grading.check_file import FileCheck

    check = FileCheck(path, None, LESSON_SEED)
    check.run()
    if not check.reviews:
        raise ValueError(" ".join(check.marks.all_notes) or f"{path.name} has no game to play.")
    return check.reviews[-1]
