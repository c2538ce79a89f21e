"""How one call of a student's function differs from the same call of the model.

Each `in_...` function compares one aspect of the two calls. It returns the `Difference`, or None if
there is none. Import the module as `differ`, and a call reads `differ.in_result(...)`.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

from twentyone_widget.cards import Deck, Hand
from twentyone_widget.checks.functions.cases import Case
from twentyone_widget.checks.functions.result_types import ResultType
from twentyone_widget.student_code.running import RUNAWAY_ENDINGS, Ending, Guard, Run, snapshot


class Symptom(StrEnum):
    """What a check can see to be wrong. An `Ending` covers calls that crash or are stopped."""

    WRONG_ANSWER = "wrong-answer"
    WRONG_TYPE = "wrong-type"
    NO_RETURN = "no-return"
    PRINTS_INSTEAD = "prints-instead"
    CHANGES_ARGUMENT = "changes-argument"
    HAND_NOT_CHANGED = "hand-not-changed"
    WRONG_ARGUMENT = "wrong-argument"
    FAILED_TEST = "failed-test"
    UNSEEN_CASE = "unseen-case"
    BROKEN_RULE = "broken-rule"
    WRONG_DRAWS = "wrong-draws"
    SHUFFLE_COUNT = "shuffle-count"
    STRAY_SHUFFLE = "stray-shuffle"
    READS_TOO_EARLY = "reads-too-early"
    WRONG_QUESTION = "wrong-question"
    WRONG_TRANSCRIPT = "wrong-transcript"
    TOO_SLOW = "too-slow"
    NOT_ATTEMPTED = "not-attempted"
    HELPER_NOT_WRITTEN = "helper-not-written"
    BORROWED = "borrowed"
    UNKNOWN_EXERCISE = "unknown-exercise"
    SYNTAX_ERROR = "syntax-error"
    STOPPED = "stopped"


@dataclass(frozen=True)
class Attempt:
    """One call on one case. `args` are the arguments as they were after the call."""

    case: Case
    run: Run
    args: list[Any]


@dataclass(frozen=True)
class Difference:
    """The first thing that is wrong with a call.

    Two calls that go wrong in the same way have equal differences. That is how we recognise a known
    mistake.
    """

    kind: Symptom | Ending
    actual: Any = None
    expected: Any = field(default=None, compare=False)
    line: int = 0  # the number of the first wrong printed line, counted from 1
    answers_read: int = 0  # this tells apart two mistakes that give the same wrong answer
    place: str = field(default="", compare=False)  # a sentence on where two long values differ


@dataclass(frozen=True)
class Failure:
    """A case that a function got wrong."""

    function: Callable[..., Any]
    actual: Attempt
    expected: Attempt
    difference: Difference
    passed_before: bool = False  # whether another call got this same case right
    start: Callable[..., Any] | None = None  # what to call instead, to start a whole program

    @property
    def ran_away(self) -> bool:
        return self.difference.kind in RUNAWAY_ENDINGS


def attempt(guard: Guard, case: Case) -> Attempt:
    """Call the guard's function on a copy of the case's arguments, or run the case's test."""
    args = case.fresh_args()
    test = case.test.for_answer(guard.function) if case.test else None
    return Attempt(case, guard.run(*args, answers=case.answers, test=test), args)


def attempt_once(function: Callable[..., Any], case: Case) -> Attempt:
    """Return the attempt on one case. For many cases, `attempt` with one `Guard` is faster."""
    with Guard(function) as guard:
        return attempt(guard, case)


def in_ending(actual: Attempt) -> Difference | None:
    """Return a difference if the call crashed or had to be stopped."""
    return Difference(actual.run.error.kind) if actual.run.error else None


def in_result(actual: Attempt, expected: Attempt, returns: ResultType | None) -> Difference | None:
    """Compare the results, if the exercise asks for a result."""
    if returns is None:
        return None
    run = actual.run
    if run.value is None:
        return Difference(symptom_of_none(actual, expected), None, expected.run.value)
    answer = returns.read(run.value)
    if answer is None:
        return Difference(Symptom.WRONG_TYPE, snapshot(run.value), expected.run.value)
    if answer != expected.run.value:
        return Difference(
            Symptom.WRONG_ANSWER, snapshot(answer), expected.run.value, answers_read=len(run.reads)
        )
    return None


def symptom_of_none(actual: Attempt, expected: Attempt) -> Symptom:
    """Return the symptom of a call that gave None when it should have given a result."""
    if actual.run.printed.strip() and not expected.run.printed:
        return Symptom.PRINTS_INSTEAD
    return Symptom.NO_RETURN


def in_hands(actual: Attempt, expected: Attempt) -> Difference | None:
    """Compare the hands that were passed in, as the two calls left them."""
    for before, hand, expected_hand in zip(
        expected.case.args, actual.args, expected.args, strict=True
    ):
        if type(expected_hand) is Hand and hand != expected_hand:
            kind = Symptom.HAND_NOT_CHANGED if hand == before else Symptom.CHANGES_ARGUMENT
            return Difference(kind, hand, expected_hand)
    return None


def in_decks(actual: Attempt, expected: Attempt) -> Difference | None:
    """Compare the draws and shuffles of the decks that were passed in."""
    for deck, expected_deck in zip(actual.args, expected.args, strict=True):
        if type(expected_deck) is Deck and deck.drawn != expected_deck.drawn:
            return Difference(Symptom.WRONG_DRAWS, deck.drawn, expected_deck.drawn)
        if type(expected_deck) is Deck and deck.shuffles != expected_deck.shuffles:
            kind = Symptom.SHUFFLE_COUNT if expected_deck.shuffles else Symptom.STRAY_SHUFFLE
            return Difference(kind, deck.shuffles)
    return None


def in_timing(run: Run, earliest: list[int]) -> Difference | None:
    """Return a difference if an answer was read before its question was printed.

    `earliest` holds, for each answer, how many characters must be printed before it is read.
    """
    if run.read_ahead:  # a program that reads all its answers at once shows no order
        return None
    for number, (position, soonest) in enumerate(zip(run.reads, earliest, strict=False), start=1):
        if position < soonest:
            return Difference(Symptom.READS_TOO_EARLY, number)
    return None
