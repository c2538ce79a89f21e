"""What an exercise asks for."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto
from numbers import Real
from random import Random
from typing import Any

from twentyone_widget.cards import Hand
from twentyone_widget.checks.cases import Case
from twentyone_widget.classic import STANDARD, HouseRules, transcript
from twentyone_widget.running import truth


@dataclass(frozen=True)
class Returns:
    """A kind of result. `read` gives its plain form, or None if it is of another kind."""

    wanted: str
    read: Callable[[Any], Any]


def _whole(value: Any) -> int | None:
    number: Any = value if isinstance(value, Real) and not isinstance(value, bool) else 0.5
    return int(number) if abs(number) < 10**18 and number % 1 == 0 else None


def _word(value: Any) -> str | None:
    return value if isinstance(value, str) and value in transcript.RESULTS else None


def _two_hands(value: Any) -> tuple[Hand, ...] | None:
    is_pair = isinstance(value, tuple | list) and len(value) == 2
    return tuple(value) if is_pair and all(isinstance(hand, Hand) for hand in value) else None


NUMBER = Returns("a whole number", _whole)
TRUTH = Returns("True or False", truth)
RESULT = Returns('"win", "lose" or "push", spelt just so', _word)
HANDS = Returns("two hands, each made with Hand()", _two_hands)


class Kind(Enum):
    RULE = auto()  # only works out an answer, so the panel can run on it
    STEP = auto()  # draws cards or asks the player
    GAME = auto()  # plays from start to end
    STRATEGY = auto()
    DESIGN = auto()  # examples, a plan or a cut


@dataclass(frozen=True)
class Exercise:
    name: str
    lesson: str
    kind: Kind
    model: Callable[..., Any]
    cases: Callable[[Random], list[Case]]
    returns: Returns | None = None
    prints: bool = False  # whether what it prints is judged
    is_script: bool = False  # if so, its name is the file's
    builds_on: tuple["Exercise", ...] = ()  # the exercises before it in its lesson
    uses: tuple[str, ...] = ()  # the lesson says to call one of these
    house: HouseRules = STANDARD
    # For work that is not compared with a model, such as a plan. It gives the Verdict.
    judge: Callable[[Callable[..., Any]], Any] | None = None
    is_marked: bool = True
    grows_from_stubs: bool = False  # if so, its helpers may be written in any order
    ending_is_open: bool = True  # the assignment does not say what going broke prints
    judged_lines: str = ""  # if set, only printed lines that start with this count

    @property
    def parameters(self) -> list[str]:
        return list(inspect.signature(self.model).parameters)

    def judged(self, printed: str) -> str:
        lines = printed.splitlines(keepends=True)
        return "".join(line for line in lines if line.startswith(self.judged_lines))
