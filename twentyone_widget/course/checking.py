"""The public `check`, which finds a function's exercise, runs it, and shows the result."""

from collections.abc import Mapping
from inspect import isfunction
from typing import Any

from twentyone_widget.checks.design import review_functions
from twentyone_widget.checks.functions import AnyFunction, CheckResult, Exercise, Symptom
from twentyone_widget.course.exercises import (
    EXERCISES,
    find_exercise,
    game_in,
    has_design_mark,
    is_a_game,
)
from twentyone_widget.course.games import LIBRARY
from twentyone_widget.student_code.reading import program_from_function


def check(function: AnyFunction, *, assignment: Mapping[str, Any] | None = None) -> CheckResult:
    """Try an exercise's function on many cases, and explain the smallest that it gets wrong.

    To mark a `main` as homework, give `assignment`: a dict with the keys of assignment.toml.
    """
    if assignment is not None:
        from twentyone_widget.grading.homework import check_homework

        return check_homework(function, assignment).show()
    try:
        # A name in quotes is enough for `hint`, but `check` needs a function to call.
        exercise = find_exercise(None if isinstance(function, str) else function)
    except ValueError as error:
        return CheckResult(False, str(error), Symptom.UNKNOWN_EXERCISE).show()
    result = exercise.check_in_a_lesson(function)
    if result and (warning := _design_warning(exercise, function)):
        result.message += f"\n{warning}"
    return result.show()


def _design_warning(exercise: Exercise, function: AnyFunction) -> str:
    """Return what a right answer would lose for design when its lesson is marked, or ""."""
    in_lesson = [other for other in EXERCISES.values() if other.lesson == exercise.lesson]
    if not exercise.is_marked or not has_design_mark(in_lesson) or not isfunction(function):
        return ""
    game = game_in(exercise, function)
    if not game and any(map(is_a_game, in_lesson)):
        return ""  # in a lesson with a whole game, only that game has a mark for design
    try:
        if game:
            review = game.review()
        else:
            program, top_function = program_from_function(function, LIBRARY)
            review = review_functions(program, program.reached([top_function]))
    except ValueError:  # the function has no def to read
        return ""
    if review.score == 10:
        return ""
    score = f"But its design gets {review.score} out of 10, and that is part of this lesson's mark."
    return "\n".join([score, *(advice.words for advice in review.advice() if advice.cost)])
