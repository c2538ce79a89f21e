"""The dealer, who hands out cards and does not play."""

from twentyone_widget.cards.java_random import JavaRandom
from twentyone_widget.support.moves import OutOfCards
from twentyone_widget.table.rules import CARDS

_BY_NAME = {str(card): card for card in CARDS}


class Dealer:
    """A dealer who makes up cards from a seed, or deals scripted `cards` such as "5 2 9"."""

    def __init__(self, seed: int | None = None, *, cards: str | None = None) -> None:
        if seed is not None and cards is not None:
            raise ValueError("Give a seed or cards, not both: scripted cards need no seed.")
        self._script = None if cards is None else _parse(cards)
        self._random = JavaRandom(seed)
        self.seed = self._random.seed if cards is None else None

    def deal(self, count: int) -> list[int]:
        """Return the next `count` cards. If too few are left, raise an error and deal none."""
        if self._script is None:
            return [CARDS[place] for place in self._random.next_ints(count, bound=len(CARDS))]
        if count > len(self._script):
            raise OutOfCards(
                f"The scripted cards have run out: {count} needed, {len(self._script)} left."
            )
        dealt, self._script = self._script[:count], self._script[count:]
        return dealt


def _parse(cards: str) -> list[int]:
    if not isinstance(cards, str):
        raise TypeError(f'Write the cards in quotes, such as "5 2 9", not {cards!r}.')
    names = cards.replace(",", " ").split()
    for name in names:
        if name not in _BY_NAME:
            raise ValueError(f"{name[:20]!r} is not a card: cards are the numbers 1 to 10.")
    return [_BY_NAME[name] for name in names]
