"""`check`, as a notebook uses it."""

from collections.abc import Mapping
from typing import Any

from twentyone_widget.checks.functions import Function, Symptom, Verdict
from twentyone_widget.course.exercises import find


def check(function: Function, *, assignment: Mapping[str, Any] | None = None) -> Verdict:
    """Try an exercise's function on many cases, and explain the smallest that it gets wrong.

    With `assignment`, the tables of an assignment.toml, it marks a `main` as that homework.
    """
    if assignment is not None:
        from twentyone_widget.grading.homework import check_homework

        return check_homework(function, assignment).show()
    try:
        exercise = find(None if isinstance(function, str) else function)
    except ValueError as error:
        return Verdict(False, str(error), Symptom.UNKNOWN_EXERCISE).show()
    verdict = exercise.check(function)
    remark = exercise.remark(function, verdict)
    if remark:
        verdict.message += f"\n{remark}"
    return verdict.show()
