"""Comparing one call of a function with the same call of the exercise's model."""

import re
from collections.abc import Callable
from dataclasses import FrozenInstanceError, dataclass, field, replace
from enum import StrEnum
from itertools import zip_longest
from typing import Any

from twentyone_widget.cards import Deck, Hand
from twentyone_widget.checks.cases import Case
from twentyone_widget.checks.exercise import Exercise, Kind
from twentyone_widget.classic.transcript import BROKE
from twentyone_widget.moves import OutOfCards
from twentyone_widget.running import Guard, Problem, Run, Trouble, brief

NO_WINNER = "  No one wins"


class Flaw(StrEnum):
    """What a check can find wrong, apart from a known mistake or the guard's trouble."""

    WRONG_ANSWER = "wrong-answer"
    WRONG_TYPE = "wrong-type"
    NO_RETURN = "no-return"
    PRINTS_INSTEAD = "prints-instead"
    CHANGES_ARGUMENT = "changes-argument"
    HAND_NOT_CHANGED = "hand-not-changed"
    WRONG_DRAWS = "wrong-draws"
    OUT_OF_CARDS = "out-of-cards"
    SHUFFLE_COUNT = "shuffle-count"
    STRAY_SHUFFLE = "stray-shuffle"
    READS_TOO_EARLY = "reads-too-early"
    WRONG_QUESTION = "wrong-question"
    TOO_SLOW = "too-slow"
    WRONG_TRANSCRIPT = "wrong-transcript"
    WRONG_SPACES = "wrong-spaces"
    PROMPT_NEWLINE = "prompt-newline"
    NOT_ATTEMPTED = "not-attempted"
    HELPER_NOT_WRITTEN = "helper-not-written"
    BORROWED = "borrowed"
    UNKNOWN_EXERCISE = "unknown-exercise"
    SYNTAX_ERROR = "syntax-error"
    STOPPED = "stopped"


@dataclass(frozen=True)
class Attempt:
    """A call, and its arguments as it left them."""

    run: Run
    args: list[Any]


Trial = tuple[Case, Attempt]  # a case, and what the model does with it


@dataclass(frozen=True)
class Fault:
    """How a call went wrong. Two calls that go wrong in the same way give equal faults."""

    kind: Flaw | Trouble
    got: Any = None
    expected: Any = field(default=None, compare=False)
    line: int = 0  # in a transcript, counted from 1
    asked: int = 0

    @property
    def ran_away(self) -> bool:
        return isinstance(self.kind, Trouble) and self.kind.is_runaway


_ABOUT_CARDS: dict[type, tuple[Any, str, str]] = {
    OutOfCards: (Flaw.OUT_OF_CARDS, "drew cards until the deck was empty.", ""),
    FrozenInstanceError: (Flaw.CHANGES_ARGUMENT, "tried to change a card.", "Only read it."),
}


def in_the_games_words(problem: Problem) -> Problem:
    _, summary, detail = _ABOUT_CARDS.get(type(problem.error), (0, problem.summary, problem.detail))
    return replace(problem, summary=summary, detail=detail)


def attempt(guard: Guard, case: Case) -> Attempt:
    args = case.fresh_args()
    return Attempt(guard.run(*args, answers=case.answers), args)


def attempt_once(function: Callable[..., Any], case: Case) -> Attempt:
    with Guard(function) as guard:
        return attempt(guard, case)


def judge(exercise: Exercise, theirs: Attempt, model: Attempt) -> Fault | None:
    """The first thing wrong with a call, if anything is."""
    problem = theirs.run.problem
    difference = None
    if exercise.prints:
        printed, expected = exercise.judged(theirs.run.printed), model.run.printed
        difference = first_difference(printed, expected, exercise.ending_is_open)
    # After a wrong line, the scripted answers no longer fit the questions and errors follow.
    if difference and not (problem and (problem.kind.is_runaway or difference.got is None)):
        return difference
    if problem:
        return Fault(_ABOUT_CARDS.get(type(problem.error), [problem.kind])[0])
    for mine, right in zip(theirs.args, model.args, strict=True):
        if isinstance(right, Hand) and mine != right:
            kind = Flaw.CHANGES_ARGUMENT if exercise.kind is Kind.RULE else Flaw.HAND_NOT_CHANGED
            return Fault(kind, mine, right)
    if fault := _wrong_result(exercise, theirs.run, model.run.value):
        return fault
    for mine, right in zip(theirs.args, model.args, strict=True):
        if isinstance(right, Deck) and mine.drawn != right.drawn:
            return Fault(Flaw.WRONG_DRAWS, mine.drawn, right.drawn)
        if isinstance(right, Deck) and mine.shuffles != right.shuffles:
            return Fault(
                Flaw.SHUFFLE_COUNT if right.shuffles else Flaw.STRAY_SHUFFLE, mine.shuffles
            )
    return _wrong_asking(exercise, theirs, model.run)


def _wrong_asking(exercise: Exercise, theirs: Attempt, model: Run) -> Fault | None:
    """An answer that is read before its question is out, or a question with the wrong amount."""
    reads = theirs.run.reads
    # A program that buffers its own input or output shows nothing of their order.
    if theirs.run.read_ahead or (exercise.is_script and not any(reads[:3])):
        return None
    # Where the words are free, any new ones will do. The question's newline may come after.
    earliest = [at - 1 for at in model.reads] if exercise.prints else [at + 1 for at in [0, *reads]]
    for number, (at, soonest) in enumerate(zip(reads, earliest, strict=False)):
        if at < soonest:
            return Fault(Flaw.READS_TOO_EARLY, number)
    if reads and exercise.parameters == ["bankroll"]:
        question = theirs.run.printed[: reads[0]]
        amounts = set(re.findall(r"\d+", question.replace(",", "")))
        if "{" in question or (amounts - {"0", "1"} and str(theirs.args[0]) not in amounts):
            return Fault(Flaw.WRONG_QUESTION, question, model.printed[: model.reads[0]])
    return None


def _wrong_result(exercise: Exercise, run: Run, expected: object) -> Fault | None:
    if exercise.returns is None:
        return None
    answer = exercise.returns.read(run.value)
    if run.value is None:
        printed_it = not exercise.prints and not run.reads and run.printed.strip()
        return Fault(Flaw.PRINTS_INSTEAD if printed_it else Flaw.NO_RETURN, "None", expected)
    if answer is None:
        return Fault(Flaw.WRONG_TYPE, brief(run.value), expected)
    return (
        None
        if answer == expected
        else Fault(Flaw.WRONG_ANSWER, brief(answer), expected, asked=len(run.reads))
    )


def first_difference(printed: str, expected: str, ending_is_open: bool = True) -> Fault | None:
    """The first line that differs. A line that is missing is None."""
    if printed == expected:
        return None
    got, right = printed.splitlines(keepends=True), expected.splitlines(keepends=True)
    if ending_is_open and right[-1:] == [f"{BROKE}\n"]:
        right[-1:] = got[len(right) - 1 : len(right)]
    for number, (mine, theirs) in enumerate(zip_longest(got, right), start=1):
        both_say_no_winner = all((line or "").startswith(NO_WINNER) for line in (mine, theirs))
        if mine != theirs and not both_say_no_winner:
            return Fault(Flaw.WRONG_TRANSCRIPT, mine, theirs, number)
    return None
