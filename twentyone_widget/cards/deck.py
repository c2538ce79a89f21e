"""The assignment's deck, and a stacked one for trying out a particular hand."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from copy import copy

from twentyone_widget.cards.card import RANKS, SUITS, Card
from twentyone_widget.cards.hand import Hand
from twentyone_widget.cards.java_random import JavaRandom
from twentyone_widget.support.moves import OutOfCards

NEW_DECK = tuple(Card(f"{rank}:{suit}") for suit in SUITS for rank in RANKS)


class Deck:
    """52 cards. The same seed gives the same shuffles; `Deck()` picks one and keeps it."""

    def __init__(self, seed: int | None = None) -> None:
        self._random: JavaRandom | None = JavaRandom(seed)
        self.order = NEW_DECK
        self.drawn = 0
        self.shuffles: list[int] = []  # for a stacked deck, `drawn` at each shuffle

    @classmethod
    def stacked(cls, cards: str | Iterable[Card]) -> "Deck":
        """Return a deck that deals these cards in order, and ignores every shuffle."""
        deck = cls(0)
        deck._random = None
        deck.order = tuple(Hand(cards))
        return deck

    @property
    def seed(self) -> int | None:
        """The number that replays this deck. A stacked deck has none."""
        return self._random.seed if self._random else None

    def shuffle(self) -> None:
        """Gather all the cards and shuffle them."""
        if self._random is None:
            self.shuffles = [*self.shuffles, self.drawn]
            return
        cards = list(self.order)
        # Swapping with any position is slightly biased, but it is what the Java deck does.
        for here, there in enumerate(self._random.next_ints(len(cards), bound=len(cards))):
            cards[here], cards[there] = cards[there], cards[here]
        self.order = tuple(cards)
        self.drawn = 0

    def draw(self) -> Card:
        """Take the next card."""
        if self.drawn == len(self.order):
            kind = "deck" if self._random else "stacked deck"
            raise OutOfCards(f"The {kind} is empty: it has run out after {self.drawn} cards.")
        self.drawn += 1
        return self.order[self.drawn - 1]

    def __repr__(self) -> str:
        if self._random:
            return f"Deck({self.seed})"
        return f'Deck.stacked("{" ".join(map(str, self.order[self.drawn :]))}")'


@contextmanager
def put_back_on_error(deck: Deck) -> Iterator[None]:
    """Undo the block's shuffles and draws if it fails."""
    before = copy(deck._random), deck.order, deck.drawn
    try:
        yield
    except BaseException:
        deck._random, deck.order, deck.drawn = before
        raise
