"""`check` and `review`, as the lessons use them."""

import inspect
import os
from collections.abc import Callable
from functools import cache
from pathlib import Path
from types import FunctionType
from typing import Any

from twentyone_widget import design
from twentyone_widget.checks import Exercise, Flaw, Kind, Trial, Verdict, examine, make_trials
from twentyone_widget.course import kernel
from twentyone_widget.course.exercises import LIBRARY, find
from twentyone_widget.source import read_source

LESSON_SEED = 21  # fixed, so that a check says the same thing until the code changes


def check(function: Callable[..., Any]) -> Verdict:
    """Try an exercise's function on many cases, and explain the smallest that it gets wrong."""
    try:
        exercise = find(None if isinstance(function, str) else function)
    except ValueError as error:
        return Verdict(False, str(error), Flaw.UNKNOWN_EXERCISE).show()
    if exercise.kind is Kind.GAME:
        kernel.limit_output_of(function)
    return examine(exercise, function, _lesson_trials).show()


def review(program: Callable[..., Any] | str | os.PathLike[str]) -> design.Review:
    """Review a function with the helpers that it reaches, or a .py or .ipynb file."""
    if isinstance(program, str | os.PathLike):
        source = read_source(Path(program))
        if not source.is_notebook and source.cells[0].error:
            raise ValueError(f"{Path(program).name}: {source.cells[0].error}")
        return design.assess(design.from_source(source, LIBRARY)).show()
    function = inspect.unwrap(program) if callable(program) else program
    if not isinstance(function, FunctionType):
        raise TypeError("Give review a function, such as main with no ( ), or the name of a file.")
    return design.assess(design.from_function(function, LIBRARY)).show()


@cache
def _lesson_trials(exercise: Exercise) -> list[Trial]:
    return make_trials(exercise, LESSON_SEED)
