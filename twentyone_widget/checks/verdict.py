"""The verdict on a function, and the steps that lead to it."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field
from itertools import takewhile
from random import Random
from typing import Any

from twentyone_widget import classic, supplied, table
from twentyone_widget.cards import Card, Hand
from twentyone_widget.checks import messages
from twentyone_widget.checks.cases import Case
from twentyone_widget.checks.comparison import (
    Attempt,
    Fault,
    Flaw,
    Trial,
    attempt,
    attempt_once,
    judge,
)
from twentyone_widget.checks.diagnosis import Diagnosis
from twentyone_widget.checks.exercise import Exercise, Kind
from twentyone_widget.checks.wording import Cause
from twentyone_widget.display import Feedback, Picture, Shown
from twentyone_widget.reading import functions_reached, is_blank
from twentyone_widget.running import Guard, Trouble

_ENGINES = (classic.Game.bet, table.Game.deal)
MAX_SECONDS = 5  # of processor time, for all of an exercise's cases

Failure = tuple[Trial, Attempt, Fault]


@dataclass(repr=False)
class Verdict(Shown):
    """What `check` found. It is true if the function passed."""

    passed: bool
    message: str
    mistake: str | None = None
    cards: dict[str, list[str]] = field(default_factory=dict)  # to draw, by their captions
    cause: str = ""  # the part of the message that says why

    def __post_init__(self) -> None:
        self.mistake = self.mistake and str(self.mistake)  # a plain id, whichever kind it is

    def __bool__(self) -> bool:
        return self.passed

    def feedback(self) -> Feedback:
        if self.mistake == Flaw.NOT_ATTEMPTED:
            return Feedback([self.message], "plain", "○ Not attempted")
        if self.passed:
            return Feedback([self.message], "pass", "✓ Passed")
        hands = {name: Hand(" ".join(cards)) for name, cards in self.cards.items()}
        pictures = [Picture(hand._repr_svg_(), str(hand), name) for name, hand in hands.items()]
        return Feedback([*pictures, self.message], "fail", "✗ Not yet")


Trials = Callable[[Exercise], list[Trial]]


def make_trials(exercise: Exercise, seed: int) -> list[Trial]:
    return [trial_of(exercise, case) for case in exercise.cases(Random(seed))]


def trial_of(exercise: Exercise, case: Case) -> Trial:
    with Guard(exercise.model, steps=None) as guard:
        return case, attempt(guard, case)


def borrowed(name: str) -> Verdict:
    message = f"That runs the package's own answer to {name}. Write yours without it."
    return Verdict(False, message, Flaw.BORROWED)


def examine(exercise: Exercise, function: Callable[..., Any], trials_of: Trials) -> Verdict:
    """Try a function on its exercise's cases, and explain the first that it gets wrong."""
    if exercise.judge and not is_blank(function):
        verdict: Verdict = exercise.judge(function)
        return verdict
    found = try_cases(exercise, function, trials_of(exercise))
    if isinstance(found, Verdict):
        return found
    failure = _shortened(exercise, function, found)
    if exercise.grows_from_stubs:
        return _progress(exercise, function, failure, trials_of(exercise))
    helpers_fault = _blame_a_helper(exercise, function, failure, trials_of)
    if helpers_fault is not None:
        return helpers_fault
    return _explained(exercise, function, failure, trials_of(exercise))


def try_cases(
    exercise: Exercise, function: Callable[..., Any], trials: list[Trial]
) -> Verdict | Failure:
    """The first case that fails, or else a verdict that needs no explaining."""
    name = exercise.name
    if is_blank(function):
        return Verdict(False, f"{name} is not attempted yet: write its body.", Flaw.NOT_ATTEMPTED)
    own_answer = getattr(supplied, exercise.model.__name__, exercise.model)
    answers = {id(each.__code__) for each in (own_answer, *_ENGINES)}
    deadline, note = time.process_time() + MAX_SECONDS, ""
    with Guard(function) as guard:
        for done, trial in enumerate(trials):
            theirs = attempt(guard, trial[0])
            if answers & theirs.run.borrowed.keys():
                return borrowed(name)
            if fault := judge(exercise, theirs, trial[1]):
                break
            if time.process_time() > deadline:
                message = (
                    f"{name} was right on {done + 1} cases of {len(trials)}, but took over "
                    f"{MAX_SECONDS} seconds. Does it do far more work than it needs to?"
                )
                return Verdict(False, message, Flaw.TOO_SLOW)
            if trial[0].answers and not exercise.prints:
                note = note or messages.question_note(theirs.run, trial[1].run)
        else:
            cases = f" on all {len(trials)} cases" if len(trials) > 1 else ""
            return Verdict(True, f"{name} is right{cases}.{note}")
    return trial, theirs, fault


def _shortened(exercise: Exercise, function: Callable[..., Any], failure: Failure) -> Failure:
    """A game that quits after the hand that goes wrong, if it still goes wrong then."""
    (case, _), theirs, fault = failure
    if exercise.kind is Kind.GAME and fault.line:
        start = len("".join(theirs.run.printed.splitlines(keepends=True)[: fault.line]))
        read = sum(at < start for at in theirs.run.reads)
        rest = takewhile(str.isalpha, case.answers[read:])
        trial = trial_of(exercise, Case(case.args, (*case.answers[:read], *rest, "0")))
        again = attempt_once(function, trial[0])
        if len(trial[0].answers) < len(case.answers) and judge(exercise, again, trial[1]) == fault:
            return trial, again, fault
    return failure


def _progress(
    exercise: Exercise, function: Callable[..., Any], failure: Failure, trials: list[Trial]
) -> Verdict:
    """Stubs are expected, and so are their odd lines. A crash comes before either."""
    trial, theirs, fault = failure
    if theirs.run.problem and theirs.run.problem.kind is Trouble.ERROR:
        fault = Fault(Trouble.ERROR) if fault.kind is Flaw.WRONG_TRANSCRIPT else fault
    verdict = _explained(exercise, function, (trial, theirs, fault), trials)
    if blank := [each.__name__ for each in functions_reached(function)[1:] if is_blank(each)]:
        verdict.message += f"\nStill without a body: {', '.join(blank)}."
    return verdict


def _blame_a_helper(
    exercise: Exercise, function: Callable[..., Any], failure: Failure, trials_of: Trials
) -> Verdict | None:
    """An earlier exercise is to blame if it is wrong, and the case passes with a right one."""
    (case, model), _, _ = failure
    helpers = {each.__name__: each for each in functions_reached(function)[1:]}
    for name in (name for name in helpers if is_blank(helpers[name])):
        message = (
            f"{exercise.name} uses {name}, which has no body yet. Write that one first, "
            "and run its cell."
        )
        return Verdict(False, message, Flaw.HELPER_NOT_WRITTEN)
    for earlier in exercise.builds_on:
        if earlier.name in helpers:
            helper = helpers[earlier.name]
            before = helper.__globals__.get(earlier.name)
            helper.__globals__[earlier.name] = earlier.model
            try:
                is_mended = not judge(exercise, attempt_once(function, case), model)
            finally:
                helper.__globals__[earlier.name] = before
            if is_mended and not (verdict := examine(earlier, helper, trials_of)):
                start = f"This uses {earlier.name}, which is not right yet. Start with that one."
                verdict.message = f"{start}\n{verdict.message}"
                return verdict
    return None


def _explained(
    exercise: Exercise, function: Callable[..., Any], failure: Failure, trials: list[Trial]
) -> Verdict:
    trial, theirs, fault = failure
    case = trial[0]
    try:
        cause = Diagnosis(exercise, function, trial, theirs.run.printed, fault, trials).cause()
    except Exception:  # it handles the student's own objects, which can raise at any touch
        cause = Cause(fault.kind, "")
    happened = messages.what_happened(exercise, trial, theirs, fault)
    if theirs.run.problem and f"Look at {theirs.run.problem.line}" in cause.words:
        happened = happened.removesuffix(f"\nLook at {theirs.run.problem.line}")
    elif cause.words.count("Look at "):
        happened = happened.replace("\nLook at ", "\nIt stopped at ")
    named = zip(exercise.parameters, case.args, strict=True)
    cards = {name: str(arg).split() for name, arg in named if isinstance(arg, Hand | Card)}
    if "deck" in exercise.parameters:
        top = case.args[0].order[: max(theirs.args[0].drawn, 4)]
        cards["top of the deck"] = list(map(str, top))
    lines = [happened, cause.words, messages.replay(exercise, case)]
    return Verdict(False, "\n".join(filter(None, lines)), cause.mistake, cards, cause.words)
