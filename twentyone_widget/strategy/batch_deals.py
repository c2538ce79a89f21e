"""Dealing many classic hands at once, by the game's own rule functions and none of the solver's.

A hand is a small state machine, and each card moves it on. The rules are consulted once, to make
the table of moves. After that, a card for every hand in a batch is a few array operations.
"""

from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from twentyone_widget.cards import Hand
from twentyone_widget.cards.deck import NEW_DECK
from twentyone_widget.classic import rules
from twentyone_widget.strategy.answer_table import Chart

BATCH = 2**15  # any larger, and a third of the time goes on getting fresh memory for each step
RESULTS = ("lose", "push", "win")
ROW = 128  # a state's moves: one for each card, and from REPEAT on, one for each card already out
REPEAT = 64
START = len(RESULTS) * ROW
FEWEST_CARDS = 4

Moves = NDArray[np.intp]
Values = tuple[int, ...]

_CARD_WORTH = {rules.card_value(card): card for card in NEW_DECK}
_examples: dict[tuple[int, bool, bool], Values] = {}


class HandState(NamedTuple):
    player: Values
    dealer: Values
    players_turn: bool


def table_of_moves(chart: Chart) -> Moves:
    """Where each card leads from each state. A state is the place where its row starts."""
    states: list[HandState | str] = [*RESULTS, HandState((), (), False)]
    places = {state: number * ROW for number, state in enumerate(states)}
    by_value = []
    for state in states:
        onward = [_next(state, value, chart) for value in range(1, 11)]
        for each in onward:
            if each not in places:
                places[each] = len(states) * ROW
                states.append(each)
        by_value.append([places[each] for each in onward])
    moves = np.repeat(np.arange(len(states)) * ROW, ROW).reshape(-1, ROW)
    moves[:, : len(NEW_DECK)] = np.array(by_value)[:, [rules.card_value(c) - 1 for c in NEW_DECK]]
    return moves.ravel()


def deal_batch(moves: Moves, hands: int, rng: np.random.Generator) -> NDArray[np.int64]:
    """How many of the hands are lost, pushed and won.

    Each hand has its own deck, kept as one bit for each card that is out. Picking any of the 52,
    and staying put if it is already out, is the same as drawing from a fair shuffle.
    """
    state = np.full(hands, START)
    out = np.zeros(hands, dtype=np.uint64)
    counts = np.zeros(len(RESULTS), dtype=np.int64)
    picks = 0
    while len(state):
        card = rng.integers(len(NEW_DECK), size=len(state), dtype=np.uint16)
        with_card = out | np.left_shift(1, card, dtype=np.uint64, casting="unsafe")
        card += (with_card == out) * np.uint16(REPEAT)
        state, out = moves.take(state + card), with_card
        picks += 1
        if picks >= FEWEST_CARDS:
            counts += [np.count_nonzero(state == result) for result in range(0, START, ROW)]
            playing = np.flatnonzero(state >= START)
            state, out = state.take(playing), out.take(playing)
    return counts


def _next(state: HandState | str, value: int, chart: Chart) -> HandState | str:
    """The dealer's second card comes after the player's turn, which changes no odds."""
    if isinstance(state, str):
        return state
    player, dealer, players_turn = state
    if not players_turn:
        dealer = _with(dealer, value)
        return _result(player, dealer) or HandState(player, dealer, players_turn=not player)
    player = _with(player, value)
    total, soft, bust = _score(player)
    if bust:
        return "lose"
    return HandState(
        player, dealer, len(player) < 2 or bool(chart[dealer[0] - 1, int(soft), total])
    )


def _hand(values: Values) -> Hand:
    return Hand(_CARD_WORTH[value] for value in values)


@cache
def _with(values: Values, value: int) -> Values:
    """A hand after one more card. Hands that the rules cannot tell apart share one example."""
    longer = (*values, value)
    total, soft, _ = _score(longer)
    return _examples.setdefault((total, soft, len(longer) < 2), longer)


@cache
def _score(values: Values) -> tuple[int, bool, bool]:
    hand = _hand(values)
    return rules.hand_value(hand), rules.is_soft(hand), rules.is_bust(hand)


@cache
def _result(player: Values, dealer: Values) -> str | None:
    if rules.dealer_should_hit(_hand(dealer)):
        return None
    return rules.outcome(_hand(player), _hand(dealer))
