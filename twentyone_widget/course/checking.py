"""`check`, as a notebook uses it."""

from collections.abc import Mapping
from inspect import isfunction
from typing import Any

from twentyone_widget.checks.design import assess
from twentyone_widget.checks.functions import AnyFunction, CheckResult, Exercise, Symptom
from twentyone_widget.course.exercises import (
    EXERCISES,
    find_exercise,
    game_in,
    has_design_mark,
    is_a_game,
)
from twentyone_widget.course.games import LIBRARY
from twentyone_widget.student_code.reading import from_function


def check(function: AnyFunction, *, assignment: Mapping[str, Any] | None = None) -> CheckResult:
    """Try an exercise's function on many cases, and explain the smallest that it gets wrong.

    With `assignment`, the tables of an assignment.toml, it marks a `main` as that homework.
    """
    if assignment is not None:
        from twentyone_widget.grading.homework import check_homework

        return check_homework(function, assignment).show()
    try:
        exercise = find_exercise(None if isinstance(function, str) else function)
    except ValueError as error:
        return CheckResult(False, str(error), Symptom.UNKNOWN_EXERCISE).show()
    verdict = exercise.check_in_a_lesson(function)
    if verdict and (loss := _loss_for_design(exercise, function)):
        verdict.message += f"\n{loss}"
    return verdict.show()


def _loss_for_design(exercise: Exercise, function: AnyFunction) -> str:
    """Return what a right answer would lose for design when its lesson is marked, or ""."""
    if not exercise.is_marked or not has_design_mark(exercise.lesson) or not isfunction(function):
        return ""
    game = game_in(exercise, function)
    if not game and any(is_a_game(e) for e in EXERCISES.values() if e.lesson == exercise.lesson):
        return ""  # in such a lesson, only the whole game has a mark for design
    try:
        if game:
            review = game.review()
        else:
            program, read = from_function(function, LIBRARY)
            review = assess(program, program.reached([read]))
    except ValueError:  # it has no def to read
        return ""
    if review.score == 10:
        return ""
    words = f"But its design gets {review.score} out of 10, and that is part of this lesson's mark."
    return "\n".join([words, *(each.words for each in review.advice() if each.cost)])
