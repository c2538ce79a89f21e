"""The classic game: you against the dealer, with $100."""

from twentyone_widget.classic.game import Game
from twentyone_widget.classic.house_rules import STANDARD, HouseRules
from twentyone_widget.support.moves import IllegalMove

__all__ = ["Game", "HouseRules", "IllegalMove"]
