"""Where one played hand departs from the rules."""

from collections.abc import Iterator
from dataclasses import dataclass

from twentyone_widget.cards import Card, Hand
from twentyone_widget.checks.games.following import DEALER, PLAYER, PlayedHand
from twentyone_widget.checks.games.probes import Stage
from twentyone_widget.classic import HouseRules, rules

VERBS = {"win": "win", "lose": "lose", "push": "neither win nor lose"}


@dataclass(frozen=True)
class Fault:
    stage: Stage
    words: str


def faults_in_play(hand: PlayedHand, house: HouseRules, is_over: bool) -> Iterator[Fault]:
    """In the two turns, on the cards that it really drew. A hand under way may lack some."""
    player, dealer = Hand(hand.held_by(PLAYER)), Hand(hand.held_by(DEALER))
    is_bust = rules.is_bust(player)
    if is_bust and (hand.stood or rules.is_bust(player[:-1])):
        yield Fault(Stage.PLAYER, f"It offered you another card on {_bust_total(player)}.")
    elif is_over and not is_bust and not hand.stood:
        yield Fault(Stage.PLAYER, f"It ended your turn on {told(player)}, without asking you.")
    for count in range(2, len(dealer)):
        if is_bust:
            yield Fault(Stage.DEALER, "The dealer drew, though you were bust.")
            return
        if not house.dealer_should_hit(dealer[:count]):
            yield Fault(Stage.DEALER, f"The dealer drew on {told(dealer[:count])}.")
            return
    if is_over and not is_bust and house.dealer_should_hit(dealer):
        yield Fault(Stage.DEALER, f"The dealer did not draw on {told(dealer)}.")


def told(cards: Hand) -> str:
    """Such as "Ace, 6, which is a soft 17"."""
    soft = "a soft " if rules.is_soft(cards) else ""
    return f"{ranks(cards)}, which is {soft}{rules.hand_value(cards)}"


def ranks(cards: Hand | list[Card]) -> str:
    return ", ".join(card.rank for card in cards) or "no cards"


def _bust_total(player: Hand) -> str:
    stages = (player[:count] for count in range(2, len(player) + 1))
    return told(next(filter(rules.is_bust, stages)))
