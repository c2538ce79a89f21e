"""The cards that one person holds."""

from collections.abc import Iterable, Iterator, Sequence
from typing import overload

from twentyone_widget.cards import drawing
from twentyone_widget.cards.card import POINTS, Card, parse_cards
from twentyone_widget.support.display.assets import image


class Hand(Sequence[Card]):
    """A sequence of cards. `Hand()` is empty, and `Hand("A K 5")` holds three."""

    def __init__(self, cards: str | Iterable[Card] = ()) -> None:
        self._cards: list[Card] = []
        for card in parse_cards(cards) if isinstance(cards, str) else cards:
            self.add(card)

    def add(self, card: Card) -> None:
        """Put one more card in the hand."""
        if not isinstance(card, Card):
            raise TypeError(
                "A hand holds cards, such as the result of `deck.draw()`. "
                f"It cannot hold a value of type `{type(card).__name__}`."
            )
        self._cards.append(card)

    def show_one(self) -> str:
        """Return the first card alone, as the dealer shows it."""
        if not self._cards:
            raise ValueError("This hand is empty, so it has no card to show.")
        return f"{self._cards[0]} "

    def value_ace1(self) -> int:
        """Return the total with every ace as 1."""
        return sum(POINTS[card.rank] for card in self._cards)

    def value_ace11(self) -> int:
        """Return the total with one ace as 11, even if that passes 21."""
        has_ace = any(card.rank == "Ace" for card in self._cards)
        return self.value_ace1() + (10 if has_ace else 0)

    @overload
    def __getitem__(self, index: int) -> Card: ...
    @overload
    def __getitem__(self, index: slice) -> "Hand": ...
    def __getitem__(self, index: int | slice) -> "Card | Hand":
        return Hand(self._cards[index]) if isinstance(index, slice) else self._cards[index]

    def __iter__(self) -> Iterator[Card]:
        return iter(self._cards)

    def __len__(self) -> int:
        return len(self._cards)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Hand) and self._cards == other._cards

    def __copy__(self) -> "Hand":
        hand = Hand([])
        hand._cards = list(self._cards)
        return hand

    def __str__(self) -> str:
        return "".join([f"{card}  " for card in self._cards])

    def __repr__(self) -> str:
        return f'Hand("{" ".join(map(str, self._cards))}")'

    def _repr_svg_(self) -> str:
        return drawing.row([drawing.face(card.rank, card.suit) for card in self._cards])

    def _repr_html_(self) -> str:
        return image(self._repr_svg_(), str(self).strip() or "an empty hand")
