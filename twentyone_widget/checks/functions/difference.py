"""How one call of a function differs from the same call of its model."""

from collections.abc import Callable
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

from twentyone_widget.cards import Deck, Hand
from twentyone_widget.checks.functions.cases import Case
from twentyone_widget.checks.functions.result_types import Returns
from twentyone_widget.student_code.running import RUNAWAYS, Ending, Guard, Run, snapshot


class Symptom(StrEnum):
    """What a check can see to be wrong, apart from a call that does not end well."""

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
    """A call on a case, and its arguments as it left them."""

    case: Case
    run: Run
    args: list[Any]


@dataclass(frozen=True)
class Difference:
    """Two calls that go wrong in the same way give equal differences."""

    kind: Symptom | Ending
    got: Any = None
    expected: Any = field(default=None, compare=False)
    line: int = 0  # of the printed lines, counted from 1
    answers_read: int = 0  # which tells apart two ways to give one wrong answer
    place: str = field(default="", compare=False)  # a sentence on where two long values differ


@dataclass(frozen=True)
class Failure:
    """A case that a function got wrong."""

    function: Callable[..., Any]
    actual: Attempt
    model: Attempt
    difference: Difference
    passed_before: bool = False  # whether it had got this very case right
    start: Callable[..., Any] | None = None  # what to call, if the function needs a fresh start

    @property
    def ran_away(self) -> bool:
        return self.difference.kind in RUNAWAYS


def attempt(guard: Guard, case: Case) -> Attempt:
    args = case.fresh_args()
    test = case.test.trying(guard.function) if case.test else None
    return Attempt(case, guard.run(*args, answers=case.answers, test=test), args)


def attempt_once(function: Callable[..., Any], case: Case) -> Attempt:
    with Guard(function) as guard:
        return attempt(guard, case)


def in_ending(theirs: Attempt) -> Difference | None:
    return Difference(theirs.run.error.kind) if theirs.run.error else None


def in_result(theirs: Attempt, model: Attempt, returns: Returns | None) -> Difference | None:
    run, expected = theirs.run, model.run.value
    if returns is None:
        return None
    if run.value is None:
        printed_it = run.printed.strip() and not model.run.printed
        return Difference(
            Symptom.PRINTS_INSTEAD if printed_it else Symptom.NO_RETURN, None, expected
        )
    answer = returns.read(run.value)
    if answer is None:
        return Difference(Symptom.WRONG_TYPE, snapshot(run.value), expected)
    if answer != expected:
        return Difference(
            Symptom.WRONG_ANSWER, snapshot(answer), expected, answers_read=len(run.reads)
        )
    return None


def in_hands(theirs: Attempt, model: Attempt) -> Difference | None:
    for before, mine, right in zip(model.case.args, theirs.args, model.args, strict=True):
        if type(right) is Hand and mine != right:
            kind = Symptom.HAND_NOT_CHANGED if mine == before else Symptom.CHANGES_ARGUMENT
            return Difference(kind, mine, right)
    return None


def in_decks(theirs: Attempt, model: Attempt) -> Difference | None:
    for mine, right in zip(theirs.args, model.args, strict=True):
        if type(right) is Deck and mine.drawn != right.drawn:
            return Difference(Symptom.WRONG_DRAWS, mine.drawn, right.drawn)
        if type(right) is Deck and mine.shuffles != right.shuffles:
            kind = Symptom.SHUFFLE_COUNT if right.shuffles else Symptom.STRAY_SHUFFLE
            return Difference(kind, mine.shuffles)
    return None


def in_timing(run: Run, earliest: list[int]) -> Difference | None:
    """An answer that is read before enough has been printed to ask for it."""
    if run.read_ahead:  # which shows nothing of the order
        return None
    for number, (position, soonest) in enumerate(zip(run.reads, earliest, strict=False), start=1):
        if position < soonest:
            return Difference(Symptom.READS_TOO_EARLY, number)
    return None
