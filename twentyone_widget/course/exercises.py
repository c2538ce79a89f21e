"""The exercises: what each is called, what it must do, and what it is tried on."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass
from numbers import Real
from random import Random
from typing import Any

from twentyone_widget import supplied, table
from twentyone_widget.cards import Hand
from twentyone_widget.classic import rules, transcript
from twentyone_widget.course import cases
from twentyone_widget.guard import name_of, truth
from twentyone_widget.guard.problems import nearest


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


@dataclass(frozen=True)
class Exercise:
    name: str
    lesson: str
    model: Callable[..., Any]
    cases: Callable[[Random], list[cases.Case]] | None  # None for a whole game: see `games`
    returns: Returns | None = None
    prints: bool = False  # whether what it prints is judged

    @property
    def parameters(self) -> list[str]:
        return list(inspect.signature(self.model).parameters)

    @property
    def is_rule(self) -> bool:
        """Whether the panel can run on it."""
        return self.lesson in ("02", "03")


def _play_round(cards: list[int]) -> None:
    game = table.Game(name=None, cards=" ".join(map(str, cards)))
    game.deal()
    while game.can_step:
        game.step()
    print(game.transcript, end="")


def _like_the_dealer(total: int, soft: bool, upcard: int) -> bool:
    return total < rules.DEALER_STANDS_ON


def _watchful(total: int, soft: bool, upcard: int) -> bool:
    return total < (18 if soft else 13 if 2 <= upcard <= 6 else 17)


EXERCISES = {
    exercise.name: exercise
    for exercise in [
        Exercise("card_value", "02", supplied.card_value, cases.cards, NUMBER),
        Exercise("hand_value", "02", supplied.hand_value, cases.player_hands, NUMBER),
        Exercise("is_bust", "02", supplied.is_bust, cases.player_hands, TRUTH),
        Exercise("dealer_should_hit", "03", supplied.dealer_should_hit, cases.dealer_hands, TRUTH),
        Exercise("outcome", "03", supplied.outcome, cases.showdowns, RESULT),
        Exercise("settle", "03", supplied.settle, cases.bets, NUMBER),
        Exercise("deal", "04", supplied.deal, cases.decks, HANDS),
        Exercise("dealer_turn", "04", supplied.dealer_turn, cases.dealer_turns, prints=True),
        Exercise("ask_bet", "05", supplied.ask_bet, cases.typed_bets, NUMBER),
        Exercise("wants_card", "05", supplied.wants_card, cases.yes_and_no, TRUTH),
        Exercise("player_turn", "05", supplied.player_turn, cases.player_turns, prints=True),
        Exercise("play_hand", "06", supplied.play_hand, cases.whole_hands, RESULT, prints=True),
        Exercise("main", "06", supplied.main, None, prints=True),
        Exercise("untangled", "07", supplied.main, None, prints=True),
        Exercise("play_round", "08", _play_round, cases.table_rounds, prints=True),
        Exercise("like_the_dealer", "09", _like_the_dealer, cases.situations, TRUTH),
        Exercise("watchful", "09", _watchful, cases.situations, TRUTH),
    ]
}


def find(function: object) -> Exercise:
    """The exercise that a function, or a name in quotes, stands for."""
    if not callable(function) and not isinstance(function, str):
        raise ValueError("Give the function itself, such as hand_value, with no ( ) after it.")
    name = function if isinstance(function, str) else name_of(function)
    aliases = [
        key for key, value in getattr(function, "__globals__", {}).items() if value is function
    ]
    for candidate in (name, *aliases):
        if candidate in EXERCISES:
            return EXERCISES[candidate]
    suggestion = nearest(name, EXERCISES) or f" The exercises are {', '.join(EXERCISES)}."
    raise ValueError(f"No exercise is called {name[:60]}.{suggestion}")
