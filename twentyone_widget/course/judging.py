"""Comparing one call of a function with the same call of the exercise's model."""

from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import zip_longest
from typing import Any

from twentyone_widget.cards import Deck, Hand
from twentyone_widget.classic.transcript import BROKE
from twentyone_widget.course.cases import Case
from twentyone_widget.course.exercises import Exercise
from twentyone_widget.guard import Guard, Run, brief

RUNAWAY = ("endless-loop", "print-flood", "recursion")
NO_WINNER = "  No one wins"


@dataclass(frozen=True)
class Attempt:
    """A call, and its arguments as it left them."""

    run: Run
    args: list[Any]


@dataclass(frozen=True)
class Fault:
    """How a call went wrong. Two calls that go wrong in the same way give equal faults."""

    kind: str
    got: Any = None
    expected: Any = field(default=None, compare=False)
    line: int = 0  # in a transcript, counted from 1
    asked: int = 0


def attempt(guard: Guard, case: Case) -> Attempt:
    args = case.fresh_args()
    return Attempt(guard.run(*args, answers=case.answers), args)


def attempt_once(function: Callable[..., Any], case: Case) -> Attempt:
    with Guard(function) as guard:
        return attempt(guard, case)


def judge(exercise: Exercise, theirs: Attempt, model: Attempt) -> Fault | None:
    """The first thing wrong with a call, if anything is."""
    problem = theirs.run.problem
    difference = _difference(theirs.run.printed, model.run.printed) if exercise.prints else None
    # After a wrong line, the scripted answers no longer fit the questions and errors follow.
    if difference and not (problem and (problem.kind in RUNAWAY or difference.got is None)):
        return difference
    if problem:
        return Fault(problem.kind)
    for mine, right in zip(theirs.args, model.args, strict=True):
        if isinstance(right, Hand) and mine != right:
            kind = "changes-argument" if exercise.is_rule else "hand-not-changed"
            return Fault(kind, mine, right)
    if fault := _wrong_result(exercise, theirs.run, model.run.value):
        return fault
    for mine, right in zip(theirs.args, model.args, strict=True):
        if isinstance(right, Deck) and mine._drawn != right._drawn:
            return Fault("wrong-draws", mine._drawn, right._drawn)
    return None


def _wrong_result(exercise: Exercise, run: Run, expected: object) -> Fault | None:
    if exercise.returns is None:
        return None
    answer = exercise.returns.read(run.value)
    if run.value is None:
        printed_it = not exercise.prints and not run.asked and run.printed.strip()
        return Fault("prints-instead" if printed_it else "no-return", "None", expected)
    if answer is None:
        return Fault("wrong-type", brief(run.value), expected)
    return (
        None
        if answer == expected
        else Fault("wrong-answer", brief(answer), expected, asked=run.asked)
    )


def _difference(printed: str, expected: str) -> Fault | None:
    """The first line that differs. A line that is missing is None."""
    if printed == expected:
        return None
    got, right = printed.splitlines(keepends=True), expected.splitlines(keepends=True)
    if right[-1:] == [f"{BROKE}\n"]:  # the assignment leaves this last line open
        right[-1:] = got[len(right) - 1 : len(right)]
    for number, (mine, theirs) in enumerate(zip_longest(got, right), start=1):
        both_say_no_winner = all((line or "").startswith(NO_WINNER) for line in (mine, theirs))
        if mine != theirs and not both_say_no_winner:
            return Fault("wrong-transcript", mine, theirs, number)
    return None
