"""`check`, as the lessons use it."""

from collections.abc import Callable
from functools import cache
from typing import Any

from twentyone_widget.checks import Exercise, Flaw, Kind, Trial, Verdict, examine, make_trials
from twentyone_widget.course import changes, kernel
from twentyone_widget.course.exercises import find
from twentyone_widget.course.games import behaviour_of
from twentyone_widget.reading import holders
from twentyone_widget.running import Trouble

_NO_GAME = (Flaw.NOT_ATTEMPTED, Flaw.BORROWED, *(t for t in Trouble if t.is_runaway))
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
    remark = _on_a_pass(exercise, function) if verdict else _on_a_game(exercise, function, verdict)
    verdict.message += remark and f"\n{remark}"
    return verdict.show()


def _on_a_pass(exercise: Exercise, function: Callable[..., Any]) -> str:
    if exercise.name in changes.CHANGES:
        return changes.edits(exercise.name, function)
    if exercise.uses and not {holder.name for holder in holders(function)} & {*exercise.uses}:
        helper = exercise.uses[0]
        return (
            f"But it does not call {helper}, and does that work again itself. Call {helper}, "
            "so that the rule is written in only one place."
        )
    return ""


def _on_a_game(exercise: Exercise, function: Callable[..., Any], verdict: Verdict) -> str:
    """Its progress rule by rule. One slip can break many rules, so then none of them is blamed."""
    if exercise.kind is not Kind.GAME or verdict.mistake in _NO_GAME:
        return ""
    every = behaviour_of(function, exercise.house, verdict).rules
    if any(rule.id == "other" for rule in every):
        return ""  # no rule's own games show the fault, so a count would say that all is well
    rules = [rule for rule in every if rule.cost >= 1]
    broken = [rule for rule in rules if rule.failure]
    lines = [f"Rules kept so far: {len(rules) - len(broken)} of {len(rules)}."]
    if exercise.name == "play_round":
        lines += [f"✓ {rule.words}" for rule in rules if not rule.failure]
    if not broken:
        lines += [f"✗ Still to do: {rule.words}" for rule in every if rule.failure]
    elif "\nLook at line" not in verdict.message:
        shown = broken if len(broken) <= len(rules) / 2 else broken[:1]
        lines += [f"✗ Not yet: {rule.words} {rule.failure}" for rule in shown]
    return "\n".join(lines)


@cache
def _lesson_trials(exercise: Exercise) -> list[Trial]:
    return make_trials(exercise, LESSON_SEED)
