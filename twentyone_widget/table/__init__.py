"""The table game: Manny, Moe, Jack and you, with a dealer who only deals."""

from twentyone_widget.support.moves import IllegalMove
from twentyone_widget.table.dealer import Dealer
from twentyone_widget.table.game import Game
from twentyone_widget.table.player import Player

__all__ = ["Dealer", "Game", "IllegalMove", "Player"]
