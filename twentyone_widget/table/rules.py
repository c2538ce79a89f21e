"""The rules of the table game. A card is just a number from 1 to 10."""

from collections.abc import Callable, Sequence

COMPUTERS = ("Manny", "Moe", "Jack")
CARDS = (1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 10, 10, 10)  # each entry is equally likely
LIMIT = 21
PASSES_ON = 17

Strategy = Callable[[int, tuple[int, ...]], object]


def take_below_17(total: int, _showing: tuple[int, ...]) -> bool:
    """How a computer player plays, unless it is given another strategy."""
    return total < PASSES_ON


def is_bust(total: int) -> bool:
    """A total over 21 cannot win."""
    return total > LIMIT


def leaders(totals: Sequence[int]) -> list[int]:
    """Return the seats with the best total that is not bust."""
    best = max((total for total in totals if not is_bust(total)), default=None)
    return [seat for seat, total in enumerate(totals) if total == best]


def winner(totals: Sequence[int]) -> int | None:
    """Return the seat that leads alone. On a tie, or if all are bust, return None."""
    seats = leaders(totals)
    return seats[0] if len(seats) == 1 else None
