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
    Results,
    numbers_in,
)
from twentyone_widget.checks.games.questions import DEALT, QuestionKind
from twentyone_widget.student_code.running import Memory, Pointer

Variable = tuple[str, str]  # the name of a function, and code such as `self.money` inside it


@dataclass(frozen=True)
class HeldHand:
    name: str  # the student's, such as `mine` or `hands[0]`
    cards: list[Card]
    owners: str  # PLAYER, DEALER, both or neither, by which cards of the deal it holds


def is_among(card: Card, cards: Sequence[Card]) -> bool:
    """Whether it is the very card. An earlier hand may have had one with the same name."""
    return any(card is other for other in cards)


def hands_in(memory: Memory, hand: PlayedHand) -> list[HeldHand]:
    """Return the collections that hold any card of this hand, each under its outermost name."""
    found: dict[Pointer, HeldHand] = {}
    dealt = list(zip(hand.cards, hand.owners, strict=True))[: hand.opening or DEALT]
    for _, path, value in memory.paths():
        if isinstance(value, Pointer) and value not in found:
            stored = memory.objects[value.number]
            cards = [] if stored.base is Deck else stored.cards
            if any(is_among(card, hand.cards) for card in cards):
                owners = {owner for card, owner in dealt if is_among(card, cards)}
                whose = "".join(owner for owner in (DEALER, PLAYER) if owner in owners)
                found[value] = HeldHand(path, cards, whose)
    return list(found.values())


def numbers_held(memory: Memory) -> dict[Variable, float]:
    """Return every number in memory. If a function has called itself, its latest call counts."""
    numbers = {}
    for scope, path, value in memory.paths():
        if isinstance(value, int | float) and not isinstance(value, bool):
            numbers[scope.name, path] = value
    return numbers


def holds_our_cards(driver: ClassicDriver) -> bool:
    """Whether it keeps the cards that it draws, and does not turn them into its own kind."""
    game = driver.play_with_memory(WIN)
    return any(hands_in(memory, game.hands[0]) for memory in game.memories or ())


def find_bankroll(driver: ClassicDriver, results: Results) -> Variable | None:
    if not results.bets:
        return None
    high, low = results.bets
    for deal in (LOSS, WIN, BUST, DEALER_BUST):
        games = [driver.play_with_memory(replace(deal, bet=bet)) for bet in (high, low)]
        if not all(game.waiting and game.waiting.hand for game in games):
            continue
        one, other = (numbers_held(game.memories[-1]) for game in games if game.memories)
        for variable, value in one.items():
            pays = (value - other.get(variable, value)) / (high - low)
            if pays and abs(value - pays * high) > 2:  # or else it is the bet, or the winnings
                return variable
    return _printed_before_the_bet(driver)


def _printed_before_the_bet(driver: ClassicDriver) -> Variable | None:
    """No variable moves with the bet. Take the one with the largest number that is printed."""
    game = driver.play_with_memory(WIN)
    for asked, memory in zip(game.asked, game.memories or (), strict=False):
        if asked.kind is QuestionKind.BET:
            printed, held = numbers_in(game.run.printed[: asked.position]), numbers_held(memory)
            shown = [each for each in held if held[each] in printed and not each[1].isupper()]
            return max(
                (each for each in shown if held[each] > 21), key=held.__getitem__, default=None
            )
    return None
