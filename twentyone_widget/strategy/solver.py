"""The classic game solved exactly: one deck, a fair shuffle, and no peek.

A hand is a row of ten counts, one for each card value. Every array covers all the hands that are
not bust, so that NumPy does the looping.

A hand's *key* is its counts read as the digits of one number in base 8, the aces last: two aces
and a 3 are 0o102. No hand holds eight of a value, so no digit overflows. Drawing a card adds that
value's place to the key, and a search in the sorted keys finds the new hand's row.
"""

from collections import Counter
from functools import cache, cached_property

import numpy as np
from numpy.typing import NDArray

from twentyone_widget.classic import HouseRules
from twentyone_widget.classic.rules import ACE_BONUS, LIMIT
from twentyone_widget.strategy.answer_table import Chart

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]

VALUES = np.arange(1, 11)
DECK = np.array([4] * 9 + [16])  # how many cards have each value
DIGITS = 8 ** np.arange(10)  # what one card of each value adds to a key
IMPOSSIBLE = -80.0  # stands for log(0), which a matrix product would turn into NaN


class Solver:
    """The values of standing and of hitting, for every hand against every upcard.

    An array that depends on the upcard is indexed [upcard - 1, hand]. One that depends on the next
    card has that card's value - 1 as its last index.
    """

    def __init__(self, house: HouseRules) -> None:
        self.counts = _all_hands()
        self.keys = self.counts @ DIGITS
        hard = self.counts @ VALUES
        self.soft = (self.counts[:, 0] > 0) & (hard + ACE_BONUS <= LIMIT)
        self.total = hard + ACE_BONUS * self.soft
        self.busts = hard[:, None] + VALUES > LIMIT
        # `after` is the hand that each next card leads to.
        # A bust leads to an extra hand at the end, which is worth -1.
        after = np.searchsorted(self.keys, self.keys[:, None] + DIGITS)
        self.after = np.where(self.busts, len(self.keys), after)
        # A card only raises the hard total, so hands can be solved from the highest total down.
        self.highest_first = [np.flatnonzero(hard == total) for total in range(LIMIT, -1, -1)]

        # The cards of each value that are in neither the hand nor the upcard.
        unseen = np.maximum(DECK - self.counts - np.eye(10, dtype=int)[:, None], 0)
        self.chance = unseen / unseen.sum(axis=2, keepdims=True)
        upcards = VALUES.tolist()
        self.stand = np.array(
            [_value_of_standing(house, up, unseen[up - 1], self.total) for up in upcards]
        )

    def find(self, values: list[int]) -> int:
        """Return the index of the hand with these card values."""
        return int(np.searchsorted(self.keys, sum(DIGITS[value - 1] for value in values)))

    @cached_property
    def perfect_hit(self) -> Floats:
        return self.hit(None)

    def hit(self, chart: Chart | None) -> Floats:
        """Return the value of a hit, with later moves by the chart, or perfect if it is None."""
        hit = np.zeros_like(self.stand)
        value = np.full((len(VALUES), len(self.keys) + 1), -1.0)
        still_dealing = self.counts.sum(axis=1) < 2
        for hands in self.highest_first:
            hit[:, hands] = (self.chance[:, hands] * value[:, self.after[hands]]).sum(axis=2)
            if chart is None:
                hits = hit[:, hands] > self.stand[:, hands]
            else:
                hits = chart[:, self.soft[hands].astype(int), self.total[hands]]
            hits |= still_dealing[hands]
            value[:, hands] = np.where(hits, hit[:, hands], self.stand[:, hands])
        return hit

    def value_by_upcard(self, chart: Chart | None) -> Floats:
        """Return each upcard's share of a hand's value. The deal is hits on an empty hand."""
        shares: Floats = self.hit(chart)[:, 0] * DECK / DECK.sum()
        return shares


@cache
def solved(house: HouseRules) -> Solver:
    return Solver(house)


def _all_hands() -> Ints:
    """Return every hand that is not bust, in the order of their keys. The first is empty."""
    hands = np.zeros((1, len(VALUES)), dtype=np.int64)
    for one_card, in_the_deck in zip(np.eye(10, dtype=np.int64), DECK, strict=True):
        hands = np.concatenate([hands + count * one_card for count in range(in_the_deck + 1)])
        hands = hands[hands @ VALUES <= LIMIT]
    return hands


def _dealer_endings(house: HouseRules, upcard: int) -> tuple[Ints, Ints, Ints]:
    """Return each set of cards that the dealer can draw and then stand on.

    The three arrays have each set's counts, the dealer's total, and the number of orders in which
    the set can be drawn.
    """
    endings: Counter[tuple[int, int]] = Counter()
    # For each hand that must still draw, by key and hard total, the orders that reach it.
    drawing = Counter({(0, upcard): 1})
    while drawing:
        before = drawing
        drawing = Counter()
        for (key, hard), orderings in before.items():
            for value in range(1, 11):
                digit = 8 ** (value - 1)
                if key // digit % 8 == 4:  # never a fifth card of one value
                    continue
                new_key = key + digit
                new_hard = hard + value
                soft = (upcard == 1 or new_key % 8 > 0) and new_hard + ACE_BONUS <= LIMIT
                total = new_hard + ACE_BONUS if soft else new_hard
                if house.draws_on(total, soft):
                    drawing[new_key, new_hard] += orderings
                elif total <= LIMIT:
                    endings[new_key, total] += orderings
    keys, totals = np.array(list(endings)).T
    return keys[:, None] // DIGITS % 8, totals, np.array(list(endings.values()))


def _value_of_standing(house: HouseRules, upcard: int, unseen: Ints, totals: Ints) -> Floats:
    """Return the value of standing on each hand.

    The chance of one ordering of the dealer's cards is a product: for each card, how many like it
    are left, over how many cards are left. For 5, 5, 9 from 49 cards that is 4/49 * 3/48 * 4/47.
    A row of `logs` has the logarithm of every factor that a hand could need, and a row of `factors`
    says which of them an ending uses. Adding logarithms multiplies, so one matrix product weighs
    every ending against every hand.
    """
    drawn, dealer_totals, orderings = _dealer_endings(house, int(upcard))
    nth_of_value = np.arange(drawn.max())
    nth_card = np.arange(drawn.sum(axis=1).max())
    of_value_left = (unseen[:, :, None] - nth_of_value).reshape(len(unseen), -1)
    cards_left = unseen.sum(axis=1, keepdims=True) - nth_card
    log_of_value_left = np.where(
        of_value_left > 0, np.log(np.maximum(of_value_left, 1)), IMPOSSIBLE
    )
    logs = np.hstack([log_of_value_left, -np.log(cards_left)])
    of_value_drawn = (drawn[:, :, None] > nth_of_value).reshape(len(drawn), -1)
    factors = np.hstack([of_value_drawn, drawn.sum(axis=1, keepdims=True) > nth_card])

    used = factors.any(axis=0)
    chances = logs[:, used] @ factors[:, used].T.astype(float)
    np.exp(chances, out=chances)
    final_totals = np.arange(house.dealer_stands_on, LIMIT + 1)
    ends_on = chances @ (orderings[:, None] * (dealer_totals[:, None] == final_totals)).astype(
        float
    )
    busts = 1 - ends_on.sum(axis=1)
    payouts = np.sign(totals[:, None] - final_totals)
    if house.ties == "dealer":
        payouts[payouts == 0] = -1
    values: Floats = busts + (ends_on * payouts).sum(axis=1)
    return values
