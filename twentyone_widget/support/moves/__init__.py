"""What both games share: the record of their moves, and the errors of a move that is refused."""

from twentyone_widget.support.moves.errors import IllegalMove, OutOfCards
from twentyone_widget.support.moves.history import History
