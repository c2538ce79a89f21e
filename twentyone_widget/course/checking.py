"""`check`: is this function right?"""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache
from random import Random
from types import FunctionType
from typing import Any

from twentyone_widget import classic, table
from twentyone_widget.cards import Card, Hand
from twentyone_widget.course import explaining
from twentyone_widget.course.cases import Case
from twentyone_widget.course.diagnosis import Trial, diagnose, is_stub, wording
from twentyone_widget.course.exercises import EXERCISES, Exercise, find
from twentyone_widget.course.games import hard_games
from twentyone_widget.course.judging import RUNAWAY, Attempt, Fault, attempt, attempt_once, judge
from twentyone_widget.course.shown import Shown, box, paragraphs
from twentyone_widget.guard import Guard

LESSON_SEED = 21  # fixed, so that a check says the same thing until the code changes
_ENGINES = (classic.Game.bet, table.Game.deal)


@dataclass(repr=False)
class Verdict(Shown):
    """What `check` found. It is true if the function passed."""

    passed: bool
    message: str
    mistake: str | None = None
    _cards: dict[str, Hand | Card] = field(default_factory=dict)

    def __bool__(self) -> bool:
        return self.passed

    def __repr__(self) -> str:
        return self.message

    def _repr_html_(self) -> str:
        if self.mistake == "not-attempted":
            return box("plain", "○ Not attempted", paragraphs(self.message))
        if self.passed:
            return box("pass", "✓ Passed", paragraphs(self.message))
        figures = "".join(
            f"<figure>{cards._repr_html_()}<figcaption>{name}</figcaption></figure>"
            for name, cards in self._cards.items()
        )
        return box("fail", "✗ Not yet", f"<div>{figures}</div>{paragraphs(self.message)}")


def check(function: Callable[..., Any]) -> Verdict:
    """Try an exercise's function on many cases, and explain the smallest that it gets wrong."""
    try:
        exercise = find(None if isinstance(function, str) else function)
    except ValueError as error:
        return Verdict(False, str(error), "unknown-exercise")._show()
    trials = _lesson_trials(exercise.name)
    verdict = examine(exercise, function, trials)
    case, model = trials[0]
    if verdict and case.answers and not exercise.prints:
        printed = attempt_once(function, case).run.printed
        verdict.message += explaining.question_note(printed, model.run.printed)
    elif not verdict and verdict.mistake not in (*RUNAWAY, "helper-not-written"):
        verdict.message = _blame_a_helper(function) + verdict.message
    return verdict._show()


def _blame_a_helper(function: object) -> str:
    for name, helper in _helpers(function).items():
        is_theirs = name in EXERCISES and helper not in (function, EXERCISES[name].model)
        if is_theirs and not examine(EXERCISES[name], helper, _lesson_trials(name)):
            return f"This uses {name}, which is not right yet. Start with check({name}).\n"
    return ""


def make_trials(exercise: Exercise, seed: int) -> list[Trial]:
    cases = (exercise.cases or hard_games)(Random(seed))
    with Guard(exercise.model) as guard:
        return [(case, attempt(guard, case)) for case in cases]


@cache
def _lesson_trials(name: str) -> list[Trial]:
    return make_trials(EXERCISES[name], LESSON_SEED)


def borrowed(name: str) -> Verdict:
    message = f"That runs the package's own answer to {name}. Write yours without it."
    return Verdict(False, message, "borrowed")


def examine(exercise: Exercise, function: Callable[..., Any], trials: list[Trial]) -> Verdict:
    if is_stub(function):
        message = f"{exercise.name} is not attempted yet: write its body."
        return Verdict(False, message, "not-attempted")
    answers = {id(each.__code__) for each in (exercise.model, *_ENGINES)}
    with Guard(function) as guard:
        for trial in trials:
            theirs = attempt(guard, trial[0])
            if answers & theirs.run.borrowed.keys():
                return borrowed(exercise.name)
            if fault := judge(exercise, theirs, trial[1]):
                break
        else:
            return Verdict(True, f"{exercise.name} is right on all {len(trials)} cases.")
    mistake = diagnose(exercise, function, fault, [trial, *trials])
    return _failure(exercise, function, trial[0], theirs, fault, mistake)


def _failure(
    exercise: Exercise, function: object, case: Case, theirs: Attempt, fault: Fault, mistake: str
) -> Verdict:
    advice = (
        "" if theirs.run.problem and mistake == theirs.run.problem.kind else wording(mistake)[1]
    )
    if unwritten := [name for name, helper in _helpers(function).items() if is_stub(helper)]:
        advice = f"It uses {unwritten[0]}, which has no body yet. Write that one first."
        mistake = "helper-not-written"
    happened = explaining.what_happened(exercise, case, theirs, fault)
    lines = [happened, advice, explaining.replay(exercise, case, fault.kind in RUNAWAY)]
    named = zip(exercise.parameters, case.args, strict=True)
    cards = {name: arg for name, arg in named if isinstance(arg, Hand | Card)}
    if "deck" in exercise.parameters:
        deck = case.args[0]
        cards["top of the deck"] = Hand(deck._cards[: max(theirs.args[0]._drawn, 4)])
    return Verdict(False, "\n".join(filter(None, lines)), mistake, cards)


def _helpers(function: object) -> dict[str, FunctionType]:
    if not isinstance(function, FunctionType):
        return {}
    used = {name: function.__globals__.get(name) for name in function.__code__.co_names}
    return {name: value for name, value in used.items() if isinstance(value, FunctionType)}
