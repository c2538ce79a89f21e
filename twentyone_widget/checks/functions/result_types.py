"""The kinds of result that an exercise can ask for."""

from collections.abc import Callable
from dataclasses import dataclass
from numbers import Real
from typing import Any

from twentyone_widget.cards import Hand
from twentyone_widget.classic import transcript
from twentyone_widget.student_code.running import as_bool


@dataclass(frozen=True)
class Returns:
    """`read` gives a result's plain form, or None if it is of another kind."""

    wanted: str
    read: Callable[[Any], Any]


def _whole(value: Any) -> int | None:
    is_number = isinstance(value, int | Real)
    if is_number and not isinstance(value, bool) and abs(value) < 10**18 and value % 1 == 0:
        return int(value)
    return None


def _word(value: Any) -> str | None:
    return value if isinstance(value, str) and value in transcript.RESULTS else None


def _two_hands(value: Any) -> tuple[Hand, ...] | None:
    is_pair = isinstance(value, tuple | list) and len(value) == 2
    return tuple(value) if is_pair and all(isinstance(hand, Hand) for hand in value) else None


NUMBER = Returns("a whole number", _whole)
TRUTH = Returns("True or False", as_bool)
RESULT = Returns('"win", "lose" or "push", spelt just so', _word)
HANDS = Returns("two hands, each made with Hand()", _two_hands)
