"""The models, which are our right answers, for exercises that `supplied` has no function for."""

from twentyone_widget import table
from twentyone_widget.classic import rules


def outline() -> int:
    """Print what lesson 01's stubs print when they are called correctly."""
    for bankroll in (100, 110, 120):
        print(f"  (asking for a bet of up to {bankroll} dollars)")
        print("  (dealing, both turns, and deciding who won)")
        print("  (settling a win of 10 dollars)")
    return bankroll + 10


def play_round(cards: list[int]) -> None:
    game = table.Game(name=None, cards=" ".join(map(str, cards)))
    game.deal()
    while game.can_step:
        game.step()
    print(game.transcript, end="")


def like_the_dealer(total: int, soft: bool, upcard: int) -> bool:
    return total < rules.DEALER_STANDS_ON


def watchful(total: int, soft: bool, upcard: int) -> bool:
    if soft:
        return total < 18
    if 2 <= upcard <= 6:
        return total < 13
    return total < 17
