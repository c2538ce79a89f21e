"""A playing card, and the short forms for writing cards down."""

from collections import Counter
from dataclasses import dataclass

from twentyone_widget.cards import drawing
from twentyone_widget.support.display.assets import image

SUITS = ("clubs", "diamonds", "hearts", "spades")
RANKS = ("Ace", "2", "3", "4", "5", "6", "7", "8", "9", "10", "Jack", "Queen", "King")
POINTS = {rank: min(place, 10) for place, rank in enumerate(RANKS, start=1)}

_SPELLINGS = {form.lower(): rank for rank in RANKS for form in (rank, drawing.corner(rank))}


@dataclass(frozen=True, init=False, repr=False)
class Card:
    """One card, such as `Card("Queen:hearts")`. `Card("Q")` is the queen of clubs."""

    rank: str
    suit: str

    def __init__(self, name: str) -> None:
        rank, suit = _split(name)
        object.__setattr__(self, "rank", rank)
        object.__setattr__(self, "suit", suit or SUITS[0])

    def __str__(self) -> str:
        return f"{self.rank}:{self.suit}"

    def __repr__(self) -> str:
        return f'Card("{self}")'

    def _repr_svg_(self) -> str:
        return drawing.row([drawing.face(self.rank, self.suit)])

    def _repr_html_(self) -> str:
        return image(self._repr_svg_(), str(self))


def parse_cards(text: str) -> list[Card]:
    """Read cards such as "A K 5". A card with no suit takes the next unused one of its rank."""
    written = [_split(name) for name in text.replace(",", " ").split()]
    used = Counter(written)
    cards = []
    for rank, suit in written:
        if not suit:
            suit = _least_used_suit(rank, used)
            used[rank, suit] += 1
        cards.append(Card(f"{rank}:{suit}"))
    return cards


def _least_used_suit(rank: str, used: Counter[tuple[str, str]]) -> str:
    return min(SUITS, key=lambda suit: used[rank, suit])


def _split(name: str) -> tuple[str, str]:
    """Return the rank and suit in a card's name. The suit is empty if the name gives none."""
    if not isinstance(name, str):
        raise TypeError(f'Name a card in quotes, such as "Q" or "10:hearts", not {name!r}.')
    rank, colon, suit = name.strip().lower().partition(":")
    if rank not in _SPELLINGS:
        raise ValueError(f"{name!r} is not a card. The ranks are A, 2 to 10, J, Q and K.")
    if colon and suit not in SUITS:
        raise ValueError(f"{name!r} is not a card. The suits are {', '.join(SUITS)}.")
    return _SPELLINGS[rank], suit
