"""A played hand as a list of decisions, each beside what the rules say.

A program decides whether to offer you a card, whether the dealer draws, who won, and what to pay.
The marker and the panel both judge a hand through `decisions_in`.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto

from twentyone_widget.cards import Card, Hand
from twentyone_widget.checks.games.classic.hand_follower import DEALER, PLAYER, PlayedHand
from twentyone_widget.classic import HouseRules
from twentyone_widget.classic.rules import LIMIT, hand_value, is_bust, is_soft

PAYS = {"win": 1, "lose": -1, "push": 0}  # in bets
VERBS = {"win": "win", "lose": "lose", "push": "neither win nor lose"}
FACES = {"Jack", "Queen", "King"}
CRASH = "crash"  # what a program did, if it stopped with an error where a decision was due


class DecisionKind(Enum):
    """What a decision is about."""

    OFFER = auto()
    DRAW = auto()
    RESULT = auto()
    PAY = auto()


@dataclass(frozen=True)
class HandEnd:
    """How a hand ended, by the program's own account. None stands for what it does not show."""

    result: str | None = None  # "win", "lose", "push" or CRASH
    pays: float | None = None  # in bets


@dataclass(frozen=True)
class Decision:
    choice: DecisionKind
    player: Hand
    dealer: Hand
    did: object
    should: object

    @property
    def is_right(self) -> bool:
        return self.did == self.should

    @property
    def hands_that_matter(self) -> list[Hand]:
        if self.choice is DecisionKind.OFFER or is_bust(self.player):
            return [self.player]
        return [self.player, self.dealer]

    @property
    def rule_of_totals(self) -> str:
        """The rule that settles this decision, once the two totals are known."""
        if self.choice is DecisionKind.PAY:
            return "money"
        if is_bust(self.player):
            return "after-bust" if self.choice is DecisionKind.DRAW else "bust"
        if self.choice is not DecisionKind.RESULT:
            return "draw" if self.choice is DecisionKind.OFFER else "dealer"
        if is_bust(self.dealer):
            return "dealer-bust"
        return "tie" if hand_value(self.player) == hand_value(self.dealer) else "higher"

    @property
    def rule_of_cards(self) -> str | None:
        """The rule about special cards that it also rests on, or None if its cards are plain."""
        ranks = {card.rank for hand in self.hands_that_matter for card in hand}
        if is_ace_and_ten(self.player) or is_ace_and_ten(self.dealer):
            return "twenty-one"
        if "Ace" in ranks:
            return "aces"
        return "faces" if ranks & FACES else None

    @property
    def complaint(self) -> str:
        """Say what a wrong decision did."""
        if self.choice is DecisionKind.OFFER and self.did:
            return f"It offered you another card on {told(self.player)}."
        if self.choice is DecisionKind.OFFER:
            return f"It ended your turn on {told(self.player)}, without asking you."
        if self.choice is DecisionKind.DRAW and is_bust(self.player):
            return "The dealer drew, though you were bust."
        if self.choice is DecisionKind.DRAW:
            return f"The dealer {'drew' if self.did else 'did not draw'} on {told(self.dealer)}."
        if self.choice is DecisionKind.RESULT:
            return f"You should {VERBS[str(self.should)]}, but it made you {VERBS[str(self.did)]}."
        return f"Your bankroll moved by {self.did:+.3g} times the bet, and not by {self.should:+g}."


def decisions_in(hand: PlayedHand, house: HouseRules, end: HandEnd | None) -> Iterator[Decision]:
    """Yield a hand's decisions in order. With no `end`, the hand is still being played."""
    player, dealer = Hand(hand.held_by(PLAYER)), Hand(hand.held_by(DEALER))
    has_crashed = end is not None and end.result == CRASH

    for count in range(2, len(player)):
        yield Decision(
            DecisionKind.OFFER, player[:count], dealer[:2], True, not is_bust(player[:count])
        )
    if has_crashed and not (hand.stood or is_bust(player) or dealer[2:]):
        yield Decision(DecisionKind.OFFER, player, dealer, CRASH, True)
        return
    if hand.stood or (end and not has_crashed):
        yield Decision(DecisionKind.OFFER, player, dealer[:2], hand.stood, not is_bust(player))

    def should_draw(cards: Hand) -> bool:
        return not is_bust(player) and house.dealer_should_hit(cards)

    for count in range(2, len(dealer)):
        yield Decision(DecisionKind.DRAW, player, dealer[:count], True, should_draw(dealer[:count]))
    if end is None:
        return
    if has_crashed and should_draw(dealer):
        yield Decision(DecisionKind.DRAW, player, dealer, CRASH, True)
        return
    yield Decision(DecisionKind.DRAW, player, dealer, False, should_draw(dealer))

    result = house.outcome(player, dealer)
    if end.result:
        yield Decision(DecisionKind.RESULT, player, dealer, end.result, result)
    if end.result == result and end.pays is not None:
        yield Decision(DecisionKind.PAY, player, dealer, round(end.pays, 3), PAYS[result])


def is_ace_and_ten(hand: Hand) -> bool:
    return len(hand) == 2 and hand_value(hand) == LIMIT


def told(cards: Hand) -> str:
    """Return, for example, "Ace, 6, which is a soft 17"."""
    return f"{ranks(cards)}, which is {'a soft ' if is_soft(cards) else ''}{hand_value(cards)}"


def ranks(cards: Hand | list[Card]) -> str:
    return ", ".join(card.rank for card in cards) or "no cards"


def story_of(hand: PlayedHand) -> str:
    """Say which cards each side really got."""
    player, dealer = hand.held_by(PLAYER), hand.held_by(DEALER)
    hits = f" and take {ranks(player[2:])}" if player[2:] else ""
    draws = f" and draws {ranks(dealer[2:8])}" if dealer[2:] else ""
    return f"You get {ranks(player[:2])}{hits}. The dealer has {ranks(dealer[:2])}{draws}."
