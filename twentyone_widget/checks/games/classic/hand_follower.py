"""Following a classic program of any design, hand by hand, from its draws and its questions."""

from collections.abc import Collection
from dataclasses import dataclass, field

from twentyone_widget.cards import Card
from twentyone_widget.checks.games.questions import Place, Question, QuestionKind

PLAYER, DEALER = "p", "d"
RIGHT_ORDER = "pdpd"


@dataclass
class PlayedHand:
    """What happened in one hand."""

    first_card: int = 0  # how many were drawn before this hand's
    cards: list[Card] = field(default_factory=list)
    places: list[Place] = field(default_factory=list)  # where each was drawn
    owners: str = ""  # of each card
    bet: str | None = None
    opening: int | None = None  # how many cards were out when the player was first offered one
    hits: int = 0
    stood: bool = False
    turn_ends_at: int = 0  # how much was printed by its last answer about the bet or a card

    def held_by(self, owner: str) -> list[Card]:
        return [card for card, whose in zip(self.cards, self.owners, strict=True) if whose == owner]


@dataclass
class Follower:
    order: str  # who gets each card of the deal
    starts: Collection[Place] = ()  # the two innermost calls, if later deals begin elsewhere
    hands: list[PlayedHand] = field(default_factory=lambda: [PlayedHand()])
    drawn: int = 0
    _wants_a_card: bool = False
    _may_be_over: bool = False
    _dealt_before_the_bet: int = 0

    @property
    def hand(self) -> PlayedHand:
        return self.hands[-1]

    def drawing(self, place: Place) -> str:
        """Whose card is about to be drawn. It may be the first of a new hand."""
        if self._wants_a_card:
            return PLAYER
        is_dealt = self.hand.opening is not None or len(self.hand.cards) >= len(self.order)
        is_a_start = place in self.hands[0].places[:1] or place[-2:] in self.starts
        if is_dealt and (self._may_be_over or is_a_start):
            self._begin()
        dealt = len(self.hand.cards) - self.hand.hits
        return self.order[dealt] if dealt < len(self.order) else DEALER

    def drew(self, card: Card, owner: str, place: Place) -> None:
        self.hand.places.append(place)
        self.hand.cards.append(card)
        self.hand.owners += owner
        self.hand.hits += self._wants_a_card
        self.drawn += 1
        self._wants_a_card = False

    def asking(self, question: Question) -> None:
        hand = self.hand
        if question.kind is QuestionKind.BET:
            is_played = hand.bet is not None and len(hand.cards) > self._dealt_before_the_bet
            if hand.cards and (is_played or hand.opening is not None):
                self._begin()
        elif question.kind is QuestionKind.CARD and hand.opening is None:
            hand.opening = len(hand.cards)

    def answered(self, question: Question, answer: str, position: int) -> None:
        if question.kind is QuestionKind.AGAIN:
            self._may_be_over = True
        elif question.kind is QuestionKind.BET:
            self._dealt_before_the_bet = len(self.hand.cards)
            self.hand.bet, self.hand.turn_ends_at = answer, position
        elif question.kind is QuestionKind.CARD:
            self._wants_a_card, self._may_be_over = answer in question.yes, False
            self.hand.stood, self.hand.turn_ends_at = not self._wants_a_card, position

    def _begin(self) -> None:
        self.hands.append(PlayedHand(self.drawn))
        self._may_be_over = self._wants_a_card = False
