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

BATCH = 2**15  # with more hands than this, a third of the time is spent on allocating memory
RESULTS = ("lose", "push", "win")
# Each state has a row in the table of moves. Column `card` is the state after drawing that card.
# Column `REPEAT + card` is for a card that is already out, and leads back to the same state.
ROW = 128
REPEAT = 64
START = len(RESULTS) * ROW  # the first rows are the results, and the next is the empty deal
MIN_CARDS_DEALT = 4  # no hand can end sooner

Moves = NDArray[np.intp]
Values = tuple[int, ...]  # the values of the cards in a hand

_CARD_OF_VALUE = {rules.card_value(card): card for card in NEW_DECK}
_examples: dict[tuple[int, bool, bool], Values] = {}  # see `_with_card`


class HandState(NamedTuple):
    player: Values
    dealer: Values
    players_turn: bool


def table_of_moves(chart: Chart) -> Moves:
    """Return where each card leads from each state. A state is the index where its row starts."""
    states: list[HandState | str] = [*RESULTS, HandState((), (), False)]
    row_starts = {state: number * ROW for number, state in enumerate(states)}
    by_value = []
    for state in states:  # this list grows as new states are reached
        next_states = [_next_state(state, value, chart) for value in range(1, 11)]
        for next_state in next_states:
            if next_state not in row_starts:
                row_starts[next_state] = len(states) * ROW
                states.append(next_state)
        by_value.append([row_starts[next_state] for next_state in next_states])
    moves = np.repeat(np.arange(len(states)) * ROW, ROW).reshape(-1, ROW)
    value_columns = [rules.card_value(card) - 1 for card in NEW_DECK]
    moves[:, : len(NEW_DECK)] = np.array(by_value)[:, value_columns]
    return moves.ravel()


def deal_batch(moves: Moves, hands: int, rng: np.random.Generator) -> NDArray[np.int64]:
    """Deal this many hands, and return how many are lost, pushed and won.

    Each hand has its own deck, kept as one bit for each card that is out. Picking any of the 52,
    and picking again if that card is already out, is the same as drawing from a fair shuffle.
    """
    state = np.full(hands, START)
    cards_out = np.zeros(hands, dtype=np.uint64)
    counts = np.zeros(len(RESULTS), dtype=np.int64)
    picks = 0
    while len(state):
        card = rng.integers(len(NEW_DECK), size=len(state), dtype=np.uint16)
        with_card = cards_out | np.left_shift(1, card, dtype=np.uint64, casting="unsafe")
        card += (with_card == cards_out) * np.uint16(REPEAT)  # only where the card was already out
        state = moves.take(state + card)
        cards_out = with_card
        picks += 1
        if picks >= MIN_CARDS_DEALT:
            counts += [np.count_nonzero(state == result) for result in range(0, START, ROW)]
            playing = np.flatnonzero(state >= START)
            state = state.take(playing)
            cards_out = cards_out.take(playing)
    return counts


def _next_state(state: HandState | str, value: int, chart: Chart) -> HandState | str:
    """Return the state, or the result, after a card of this value.

    The dealer's upcard comes first, and their second card after the player's turn. That order
    changes no odds.
    """
    if isinstance(state, str):
        return state
    player, dealer, players_turn = state
    if not players_turn:
        dealer = _with_card(dealer, value)
        return _result(player, dealer) or HandState(player, dealer, players_turn=not player)
    player = _with_card(player, value)
    total, soft, bust = _score(player)
    if bust:
        return "lose"
    takes_a_card = len(player) < 2 or bool(chart[dealer[0] - 1, int(soft), total])
    return HandState(player, dealer, players_turn=takes_a_card)


def _hand(values: Values) -> Hand:
    return Hand(_CARD_OF_VALUE[value] for value in values)


@cache
def _with_card(values: Values, value: int) -> Values:
    """Return a hand after one more card. Hands that the rules treat alike share one example."""
    longer = (*values, value)
    total, soft, _ = _score(longer)
    return _examples.setdefault((total, soft, len(longer) < 2), longer)


@cache
def _score(values: Values) -> tuple[int, bool, bool]:
    """Return a hand's total, whether it is soft, and whether it is bust."""
    hand = _hand(values)
    return rules.hand_value(hand), rules.is_soft(hand), rules.is_bust(hand)


@cache
def _result(player: Values, dealer: Values) -> str | None:
    """Return the outcome, or None if the dealer must still draw."""
    if rules.dealer_should_hit(_hand(dealer)):
        return None
    return rules.outcome(_hand(player), _hand(dealer))
