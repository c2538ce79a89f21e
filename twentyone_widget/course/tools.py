"""`check`, as the lessons use it."""

from twentyone_widget.checks import Function, Symptom, Verdict
from twentyone_widget.course.exercises import find


def check(function: Function) -> Verdict:
    """Try an exercise's function on many cases, and explain the smallest that it gets wrong."""
    try:
        exercise = find(None if isinstance(function, str) else function)
    except ValueError as error:
        return Verdict(False, str(error), Symptom.UNKNOWN_EXERCISE).show()
    verdict = exercise.check(function)
    remark = exercise.remark(function, verdict)
    if remark:
        verdict.message += f"\n{remark}"
    return verdict.show()
