"""The assignment's `cards` package: a card, a hand and a deck."""

from twentyone_widget.cards.card import Card
from twentyone_widget.cards.deck import Deck
from twentyone_widget.cards.hand import Hand

__all__ = ["Card", "Deck", "Hand"]
