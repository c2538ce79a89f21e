"""Following a classic program hand by hand, from its draws and its questions alone.

We see each call of `deck.draw()`, but not where the card goes. So we work that out. A card that is
drawn just after the player says yes is the player's. The first four cards of a hand go in the
order of the deal. Every other card is the dealer's.
"""

from collections.abc import Collection
from dataclasses import dataclass, field

from twentyone_widget.cards import Card
from twentyone_widget.checks.games.questions import Place, Question, QuestionKind

PLAYER, DEALER = "p", "d"
RIGHT_ORDER = "pdpd"  # of the deal: player, dealer, player, dealer


@dataclass
class PlayedHand:
    """What happened in one hand."""

    first_card: int = 0  # how many cards were drawn before this hand
    cards: list[Card] = field(default_factory=list)
    places: list[Place] = field(default_factory=list)  # where each was drawn
    owners: str = ""  # PLAYER or DEALER, for each card
    bet: str | None = None
    opening: int | None = None  # how many cards were out when the player was first offered one
    hits: int = 0
    stood: bool = False
    turn_ends_at: int = 0  # how much was printed when we last answered about a bet or a card

    def held_by(self, owner: str) -> list[Card]:
        return [card for card, whose in zip(self.cards, self.owners, strict=True) if whose == owner]


@dataclass
class HandFollower:
    """Splits one run into hands. It must be told of each draw and question, before and after."""

    order: str  # who gets each card of the deal
    # Where later deals start, if not where the first one did. Each has the two innermost calls.
    deal_places: Collection[Place] = ()
    hands: list[PlayedHand] = field(default_factory=lambda: [PlayedHand()])
    drawn: int = 0
    _wants_a_card: bool = False
    _may_be_over: bool = False  # whether the program has asked "Play again?"
    _dealt_before_the_bet: int = 0

    @property
    def hand(self) -> PlayedHand:
        return self.hands[-1]

    def drawing(self, place: Place) -> str:
        """Return who gets the card that is about to be drawn. That card may start a new hand."""
        if self._wants_a_card:
            return PLAYER
        is_dealt = self.hand.opening is not None or len(self.hand.cards) >= len(self.order)
        is_where_deals_start = place in self.hands[0].places[:1] or place[-2:] in self.deal_places
        if is_dealt and (self._may_be_over or is_where_deals_start):
            self._start_a_hand()
        dealt = len(self.hand.cards) - self.hand.hits
        return self.order[dealt] if dealt < len(self.order) else DEALER

    def drew(self, card: Card, owner: str, place: Place) -> None:
        self.hand.places.append(place)
        self.hand.cards.append(card)
        self.hand.owners += owner
        if self._wants_a_card:
            self.hand.hits += 1
        self.drawn += 1
        self._wants_a_card = False

    def asking(self, question: Question) -> None:
        """Note a question that is about to be answered.

        A bet starts a new hand, unless the program deals before the bet, or is asking again because
        it refused a bet.
        """
        hand = self.hand
        if question.kind is QuestionKind.BET:
            is_played = hand.bet is not None and len(hand.cards) > self._dealt_before_the_bet
            if hand.cards and (is_played or hand.opening is not None):
                self._start_a_hand()
        elif question.kind is QuestionKind.CARD and hand.opening is None:
            hand.opening = len(hand.cards)

    def answered(self, question: Question, answer: str, position: int) -> None:
        """Note our answer. `position` is how much the program had printed by then."""
        if question.kind is QuestionKind.AGAIN:
            self._may_be_over = True
        elif question.kind is QuestionKind.BET:
            self._dealt_before_the_bet = len(self.hand.cards)
            self.hand.bet = answer
            self.hand.turn_ends_at = position
        elif question.kind is QuestionKind.CARD:
            self._wants_a_card = answer in question.yes
            self._may_be_over = False
            self.hand.stood = not self._wants_a_card
            self.hand.turn_ends_at = position

    def _start_a_hand(self) -> None:
        self.hands.append(PlayedHand(self.drawn))
        self._may_be_over = self._wants_a_card = False
