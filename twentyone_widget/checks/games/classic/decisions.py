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

    OFFER = auto()  # whether to offer the player a card
    DRAW = auto()  # whether the dealer draws
    RESULT = auto()  # who won
    PAY = auto()  # how much the bankroll changes, in bets


@dataclass(frozen=True)
class HandEnd:
    """How a hand ended, going by what the program printed. None means that it did not show."""

    result: str | None = None  # "win", "lose", "push" or CRASH
    pays: float | None = None  # in bets


@dataclass(frozen=True)
class Decision:
    """One thing that a program decided, with the two hands as they were at that moment.

    For a dealer who stands on 10, 6, the `kind` is DRAW, `actual` is False and `expected` is True.
    """

    kind: DecisionKind
    player: Hand
    dealer: Hand
    actual: object
    expected: object

    @property
    def is_right(self) -> bool:
        return self.actual == self.expected

    @property
    def hands_that_matter(self) -> list[Hand]:
        """Return the hands that the decision should depend on."""
        if self.kind is DecisionKind.OFFER or is_bust(self.player):
            return [self.player]
        return [self.player, self.dealer]

    @property
    def rule_of_totals(self) -> str:
        """Return the rule that settles this decision, once the two totals are known."""
        if self.kind is DecisionKind.PAY:
            return "money"
        if is_bust(self.player):
            return "after-bust" if self.kind is DecisionKind.DRAW else "bust"
        if self.kind is DecisionKind.OFFER:
            return "draw"
        if self.kind is DecisionKind.DRAW:
            return "dealer"
        if is_bust(self.dealer):
            return "dealer-bust"
        return "tie" if hand_value(self.player) == hand_value(self.dealer) else "higher"

    @property
    def rule_of_cards(self) -> str | None:
        """Return the rule about aces or faces that also applies, or None for plain cards."""
        ranks = {card.rank for hand in self.hands_that_matter for card in hand}
        if is_ace_and_ten(self.player) or is_ace_and_ten(self.dealer):
            return "twenty-one"
        if "Ace" in ranks:
            return "aces"
        return "faces" if ranks & FACES else None

    @property
    def complaint(self) -> str:
        """Return a sentence that says what was wrong with this decision."""
        if self.kind is DecisionKind.OFFER and self.actual:
            return f"Your program offered you another card on {with_total(self.player)}."
        if self.kind is DecisionKind.OFFER:
            return f"Your program ended your turn on {with_total(self.player)}, without asking you."
        if self.kind is DecisionKind.DRAW and is_bust(self.player):
            return "The dealer drew, but you were already bust."
        if self.kind is DecisionKind.DRAW:
            did = "drew" if self.actual else "did not draw"
            return f"The dealer {did} on {with_total(self.dealer)}."
        if self.kind is DecisionKind.RESULT:
            expected, actual = VERBS[str(self.expected)], VERBS[str(self.actual)]
            return f"You should {expected}, but your program made you {actual}."
        return (
            f"Your bankroll changed by {self.actual:+.3g} times the bet. "
            f"The change should be {self.expected:+g} times the bet."
        )


def decisions_in(hand: PlayedHand, house: HouseRules, end: HandEnd | None) -> Iterator[Decision]:
    """Yield a hand's decisions in order. With no `end`, the hand is still being played."""
    player, dealer = Hand(hand.held_by(PLAYER)), Hand(hand.held_by(DEALER))
    has_crashed = end is not None and end.result == CRASH

    for count in range(2, len(player)):
        so_far = player[:count]
        yield Decision(DecisionKind.OFFER, so_far, dealer[:2], True, not is_bust(so_far))
    if has_crashed and not (hand.stood or is_bust(player) or len(dealer) > 2):
        yield Decision(DecisionKind.OFFER, player, dealer, CRASH, True)
        return
    # A player who stood was offered one more card. If the hand just ended, there was no offer.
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


def with_total(cards: Hand) -> str:
    """Return the cards and their total, such as "Ace, 6, which is a soft 17"."""
    return f"{rank_names(cards)}, which is {'a soft ' if is_soft(cards) else ''}{hand_value(cards)}"


def rank_names(cards: Hand | list[Card]) -> str:
    return ", ".join(card.rank for card in cards) or "no cards"


def describe_hand(hand: PlayedHand) -> str:
    """Return two sentences that say which cards each side really got."""
    player, dealer = hand.held_by(PLAYER), hand.held_by(DEALER)
    hits = f" and take {rank_names(player[2:])}" if len(player) > 2 else ""
    draws = f" and draws {rank_names(dealer[2:8])}" if len(dealer) > 2 else ""
    return (
        f"You get {rank_names(player[:2])}{hits}. The dealer has {rank_names(dealer[:2])}{draws}."
    )
