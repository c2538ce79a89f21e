"""`check` and `review`, as the lessons use them."""

import inspect
import os
from collections.abc import Callable
from functools import cache
from pathlib import Path
from types import FunctionType
from typing import Any

from twentyone_widget import design
from twentyone_widget.checks import (
    Flaw,
    Trial,
    Verdict,
    attempt_once,
    examine,
    helpers_of,
    make_trials,
    messages,
)
from twentyone_widget.course.exercises import EXERCISES, LIBRARY, find
from twentyone_widget.source import read_source

LESSON_SEED = 21  # fixed, so that a check says the same thing until the code changes


def check(function: Callable[..., Any]) -> Verdict:
    """Try an exercise's function on many cases, and explain the smallest that it gets wrong."""
    try:
        exercise = find(None if isinstance(function, str) else function)
    except ValueError as error:
        return Verdict(False, str(error), Flaw.UNKNOWN_EXERCISE).show()
    trials = _lesson_trials(exercise.name)
    verdict = examine(exercise, function, trials)
    case, model = trials[0]
    if verdict and case.answers and not exercise.prints:
        printed = attempt_once(function, case).run.printed
        verdict.message += messages.question_note(printed, model.run.printed)
    elif not verdict and not verdict.ran_away and verdict.mistake != Flaw.HELPER_NOT_WRITTEN:
        verdict.message = _blame_a_helper(function) + verdict.message
    return verdict.show()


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


def _blame_a_helper(function: object) -> str:
    for name, helper in helpers_of(function).items():
        is_theirs = name in EXERCISES and helper not in (function, EXERCISES[name].model)
        if is_theirs and not examine(EXERCISES[name], helper, _lesson_trials(name)):
            return f"This uses {name}, which is not right yet. Start with check({name}).\n"
    return ""


@cache
def _lesson_trials(name: str) -> list[Trial]:
    return make_trials(EXERCISES[name], LESSON_SEED)
