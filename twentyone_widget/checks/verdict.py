"""The verdict on a function, and the steps that lead to it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from random import Random
from types import FunctionType
from typing import Any

from twentyone_widget import classic, table
from twentyone_widget.cards import Card, Hand
from twentyone_widget.checks import messages
from twentyone_widget.checks.cases import Case
from twentyone_widget.checks.comparison import Attempt, Fault, Flaw, attempt, judge
from twentyone_widget.checks.diagnosis import Trial, diagnose, wording
from twentyone_widget.checks.exercise import Exercise
from twentyone_widget.display import Shown, box, paragraphs
from twentyone_widget.guard import Guard
from twentyone_widget.source import is_blank

_ENGINES = (classic.Game.bet, table.Game.deal)


@dataclass(repr=False)
class Verdict(Shown):
    """What `check` found. It is true if the function passed."""

    passed: bool
    message: str
    mistake: str | None = None
    _cards: dict[str, Hand | Card] = field(default_factory=dict)
    ran_away: bool = False

    def __post_init__(self) -> None:
        self.mistake = self.mistake and str(self.mistake)  # a plain id, whichever kind it is

    def __bool__(self) -> bool:
        return self.passed

    def __repr__(self) -> str:
        return self.message

    def _repr_html_(self) -> str:
        if self.mistake == Flaw.NOT_ATTEMPTED:
            return box("plain", "○ Not attempted", paragraphs(self.message))
        if self.passed:
            return box("pass", "✓ Passed", paragraphs(self.message))
        figures = "".join(
            f"<figure>{cards._repr_html_()}<figcaption>{name}</figcaption></figure>"
            for name, cards in self._cards.items()
        )
        return box("fail", "✗ Not yet", f"<div>{figures}</div>{paragraphs(self.message)}")


def make_trials(exercise: Exercise, seed: int) -> list[Trial]:
    cases = exercise.cases(Random(seed))
    with Guard(exercise.model) as guard:
        return [(case, attempt(guard, case)) for case in cases]


def borrowed(name: str) -> Verdict:
    message = f"That runs the package's own answer to {name}. Write yours without it."
    return Verdict(False, message, Flaw.BORROWED)


def examine(exercise: Exercise, function: Callable[..., Any], trials: list[Trial]) -> Verdict:
    if is_blank(function):
        message = f"{exercise.name} is not attempted yet: write its body."
        return Verdict(False, message, Flaw.NOT_ATTEMPTED)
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
        ""
        if theirs.run.problem and mistake == fault.kind and fault.got is None
        else wording(mistake)[1]
    )
    if unwritten := [name for name, helper in helpers_of(function).items() if is_blank(helper)]:
        advice = f"It uses {unwritten[0]}, which has no body yet. Write that one first."
        mistake = Flaw.HELPER_NOT_WRITTEN
    happened = messages.what_happened(exercise, case, theirs, fault)
    lines = [happened, advice, messages.replay(exercise, case, fault.ran_away)]
    named = zip(exercise.parameters, case.args, strict=True)
    cards = {name: arg for name, arg in named if isinstance(arg, Hand | Card)}
    if "deck" in exercise.parameters:
        deck = case.args[0]
        cards["top of the deck"] = Hand(deck.order[: max(theirs.args[0].drawn, 4)])
    return Verdict(False, "\n".join(filter(None, lines)), mistake, cards, fault.ran_away)


def helpers_of(function: object) -> dict[str, FunctionType]:
    if not isinstance(function, FunctionType):
        return {}
    used = {name: function.__globals__.get(name) for name in function.__code__.co_names}
    return {name: value for name, value in used.items() if isinstance(value, FunctionType)}
