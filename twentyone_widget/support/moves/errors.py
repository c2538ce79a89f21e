"""The errors that both games raise."""


class IllegalMove(ValueError):
    """A move or bet that the rules do not allow now. The game is as it was before."""


class OutOfCards(IllegalMove):
    """A move needs a card, and none is left."""
