"""`play`: the classic game in a panel, run by the built-in program or by the student's own."""

from collections.abc import Callable, Iterable
from typing import Any, overload

from twentyone_widget.cards import Deck
from twentyone_widget.classic import STANDARD, Game, HouseRules
from twentyone_widget.classic.rules import STARTING_BANKROLL
from twentyone_widget.panel.classic import ClassicPanel
from twentyone_widget.panel.program import ProgramPanel
from twentyone_widget.panel.program_versions import Program
from twentyone_widget.panel.student_functions import StudentFunctions


@overload
def play(
    seed: int | None = ...,
    *,
    bankroll: int = ...,
    deck: Deck | str | None = ...,
    using: Iterable[Callable[..., Any]] = ...,
    coach: bool = ...,
    rules: HouseRules = ...,
) -> ClassicPanel: ...
@overload
def play(
    seed: int | None = ...,
    *,
    program: Program,
    deck: Deck | str | None = ...,
    rules: HouseRules = ...,
) -> ProgramPanel: ...
def play(
    seed: int | None = None,
    *,
    bankroll: int = STARTING_BANKROLL,
    deck: Deck | str | None = None,
    using: Iterable[Callable[..., Any]] = (),
    coach: bool = False,
    rules: HouseRules = STANDARD,
    program: Program | None = None,
) -> ClassicPanel | ProgramPanel:
    """Play twenty-one against the dealer. The same seed deals the same cards.

    `using` lists your own functions from lessons 02 and 03, which the game then calls.
    `program` is a whole game of your own: its `main`, or the name of its file.
    `deck` chooses the cards, as in "A 9 K 7". `coach=True` shows the odds of each move.
    `rules` changes when the dealer draws, or who wins a tie.
    """
    if isinstance(deck, str):
        deck = Deck.stacked(deck)
    if program is None:
        return ClassicPanel(seed, bankroll, deck, StudentFunctions(using, rules), coach)
    if using or coach or bankroll != STARTING_BANKROLL:
        raise ValueError(
            "Your program runs the whole game, so leave out `using`, `coach` and `bankroll`."
        )
    # This game is never played. It checks the arguments, and picks a seed if none was given.
    seed = Game(seed, deck=deck, rules=rules).seed
    stacked_cards = deck.order[deck.drawn :] if deck and deck.seed is None else ()
    return ProgramPanel(program, seed, stacked_cards, rules)
