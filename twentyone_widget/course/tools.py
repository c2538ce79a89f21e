"""`check`, as the lessons use it."""

from collections.abc import Callable
from functools import cache
from typing import Any

from twentyone_widget.checks import Exercise, Flaw, Kind, Trial, Verdict, examine, make_trials
from twentyone_widget.course import kernel
from twentyone_widget.course.exercises import find
from twentyone_widget.course.games import behaviour_of
from twentyone_widget.guard import Trouble
from twentyone_widget.marks import Behaviour

_NO_GAME = (Flaw.NOT_ATTEMPTED, Flaw.BORROWED, Trouble.ERROR, *(t for t in Trouble if t.is_runaway))
LESSON_SEED = 21  # fixed, so that a check says the same thing until the code changes


def check(function: Callable[..., Any]) -> Verdict:
    """Try an exercise's function on many cases, and explain the smallest that it gets wrong."""
    try:
        exercise = find(None if isinstance(function, str) else function)
    except ValueError as error:
        return Verdict(False, str(error), Flaw.UNKNOWN_EXERCISE).show()
    verdict = examine(exercise, function, _lesson_trials)
    if exercise.kind is Kind.GAME:
        kernel.limit_output_of(function)
        has_a_cause = "\nLook at line" in verdict.message  # which may break several rules at once
        if not verdict and not has_a_cause and verdict.mistake not in _NO_GAME:
            verdict.message += _broken_rules(behaviour_of(function, exercise.house, verdict))
    return verdict.show()


def _broken_rules(behaviour: Behaviour) -> str:
    """When most rules break at once, one fault is behind them, and that has been shown."""
    rules = [rule for rule in behaviour.broken if rule.id not in ("wording", "other")]
    if len(rules) > len(behaviour.rules) / 2:
        return ""
    return "".join(
        f"\nA rule that it does not keep yet: {each.words} {each.failure}" for each in rules
    )


@cache
def _lesson_trials(exercise: Exercise) -> list[Trial]:
    return make_trials(exercise, LESSON_SEED)
