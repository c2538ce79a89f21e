"""Finding the hands and the bankroll among a classic program's own variables.

A hand is a collection that holds our `Card` objects. The bankroll is the variable that differs when
the same hand is played for another bet.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from twentyone_widget.cards import Card, Deck
from twentyone_widget.checks.games.classic.driver import ClassicDriver
from twentyone_widget.checks.games.classic.hand_follower import DEALER, PLAYER, PlayedHand
from twentyone_widget.checks.games.classic.results import (
    BUST,
    DEALER_BUST,
    LOSS,
    WIN,
    ResultReader,
    numbers_in,
)
from twentyone_widget.checks.games.questions import CARDS_IN_A_DEAL, QuestionKind
from twentyone_widget.student_code.running import Memory, Pointer

Variable = tuple[str, str]  # the name of a function, and code such as `self.money` inside it


@dataclass(frozen=True)
class HeldHand:
    """A collection of cards that the program holds in a variable."""

    name: str  # the student's, such as `mine` or `hands[0]`
    cards: list[Card]
    owners: str  # PLAYER, DEALER, both or neither, by which cards of the deal it holds


def is_among(card: Card, cards: Sequence[Card]) -> bool:
    """Return whether this very object is there. An earlier hand may have had an equal card."""
    return any(card is other for other in cards)


def hands_in(memory: Memory, hand: PlayedHand) -> list[HeldHand]:
    """Return the collections that hold any card of this hand, each under its outermost name."""
    hands: dict[Pointer, HeldHand] = {}
    dealt = list(zip(hand.cards, hand.owners, strict=True))[: hand.opening or CARDS_IN_A_DEAL]
    for _, path, value in memory.paths():
        if isinstance(value, Pointer) and value not in hands:
            stored = memory.objects[value.number]
            cards = [] if stored.base is Deck else stored.cards
            if any(is_among(card, hand.cards) for card in cards):
                owners = {owner for card, owner in dealt if is_among(card, cards)}
                whose = "".join(owner for owner in (DEALER, PLAYER) if owner in owners)
                hands[value] = HeldHand(path, cards, whose)
    return list(hands.values())


def numbers_held(memory: Memory) -> dict[Variable, float]:
    """Return every number in memory. If a function has called itself, its latest call counts."""
    numbers = {}
    for scope, path, value in memory.paths():
        if isinstance(value, int | float) and not isinstance(value, bool):
            numbers[scope.name, path] = value
    return numbers


def holds_our_cards(driver: ClassicDriver) -> bool:
    """Return whether the program keeps our `Card` objects, and not its own kind of card."""
    game = driver.play_with_memory(WIN)
    return any(hands_in(memory, game.hands[0]) for memory in game.memories or ())


def find_bankroll(driver: ClassicDriver, results: ResultReader) -> Variable | None:
    """Return the variable that changes with the bet, or else our best guess, or None."""
    if not results.bets:
        return None
    high, low = results.bets
    for deal in (LOSS, WIN, BUST, DEALER_BUST):
        games = [driver.play_with_memory(replace(deal, bet=bet)) for bet in (high, low)]
        if not all(game.waiting and game.waiting.hand for game in games):
            continue
        with_high, with_low = (numbers_held(game.memories[-1]) for game in games if game.memories)
        for variable, value in with_high.items():
            pays = (value - with_low.get(variable, value)) / (high - low)
            start = value - pays * high
            if pays and abs(start) > 2:  # the bet and the winnings also change, but start from 0
                return variable
    return _printed_before_the_bet(driver)


def _printed_before_the_bet(driver: ClassicDriver) -> Variable | None:
    """Return the variable with the largest number that is printed before the bet.

    This is for a program that never pays. A constant, or a number that could be a hand's total,
    does not count.
    """
    game = driver.play_with_memory(WIN)
    for prompt, memory in zip(game.prompts, game.memories or (), strict=False):
        if prompt.kind is QuestionKind.BET:
            printed = numbers_in(game.run.printed[: prompt.position])
            candidates = {
                (function, name): value
                for (function, name), value in numbers_held(memory).items()
                if value in printed and value > 21 and not name.isupper()
            }
            return max(candidates, key=candidates.__getitem__, default=None)
    return None
