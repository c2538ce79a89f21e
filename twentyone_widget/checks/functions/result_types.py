"""The kinds of result that an exercise can ask for."""

from collections.abc import Callable
from dataclasses import dataclass
from numbers import Real
from typing import Any

from twentyone_widget.cards import Hand
from twentyone_widget.classic import transcript
from twentyone_widget.student_code.running import as_bool


@dataclass(frozen=True)
class ResultType:
    """A kind of result, such as a whole number."""

    wanted: str  # completes the sentence "The result must be ..."
    read: Callable[[Any], Any]  # returns a result in its plain form, or None for another kind


def _whole_number(value: Any) -> int | None:
    is_number = isinstance(value, int | Real)
    if is_number and not isinstance(value, bool) and abs(value) < 10**18 and value % 1 == 0:
        return int(value)
    return None


def _outcome(value: Any) -> str | None:
    return value if isinstance(value, str) and value in transcript.RESULTS else None


def _two_hands(value: Any) -> tuple[Hand, ...] | None:
    is_pair = isinstance(value, tuple | list) and len(value) == 2
    return tuple(value) if is_pair and all(isinstance(hand, Hand) for hand in value) else None


NUMBER = ResultType("a whole number", _whole_number)
BOOLEAN = ResultType("`True` or `False`", as_bool)
OUTCOME = ResultType('exactly `"win"`, `"lose"` or `"push"`', _outcome)
HANDS = ResultType("two hands, each made with `Hand()`", _two_hands)
