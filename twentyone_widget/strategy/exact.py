"""`odds` and `expected_value`, and the best chart by totals."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache

import numpy as np

from twentyone_widget.cards import Card, Hand
from twentyone_widget.classic import STANDARD, HouseRules, rules
from twentyone_widget.strategy.answer_table import TOTALS, Chart, Strategy, chart_of
from twentyone_widget.strategy.solver import Floats, solved


@dataclass(frozen=True, repr=False)
class Odds:
    """What each move wins on average for $1 bet, and the chance that the next card busts."""

    stand: float
    hit: float
    bust: float

    @property
    def best(self) -> str:
        return "hit" if self.hit > self.stand else "stand"

    def __repr__(self) -> str:
        values = f"stand={self.stand:+.4f}, hit={self.hit:+.4f}, bust={self.bust:.4f}"
        return f"Odds({values}, best={self.best!r})"


def odds(hand: Iterable[Card] | str, upcard: Card | str) -> Odds:
    """Return a hand's exact odds against the dealer's card. Perfect play follows a hit."""
    if not isinstance(hand, Iterable):
        raise TypeError(
            '`odds` takes the cards, not their total, as in `odds(Hand("10 6"), Card("K"))`.'
        )
    return odds_under(STANDARD, hand, upcard if isinstance(upcard, Card) else Card(upcard))


def odds_under(house: HouseRules, cards: Iterable[Card] | str, upcard: Card) -> Odds:
    """Return the odds as `odds` does, but under these house rules."""
    hand = Hand(cards)
    if len(hand) < 2:
        raise ValueError(f"A hand starts with two cards, and this one has {len(hand)}.")
    [(rank, count)] = Counter(card.rank for card in (*hand, upcard)).most_common(1)
    if count > 4:
        raise ValueError(f"These cards include {count} {rank}s, but a deck has only four.")
    if rules.is_bust(hand):
        raise ValueError(
            f"That hand is bust at {rules.hand_value(hand)}, so it cannot hit or stand."
        )
    solver = solved(house)
    index = solver.find([rules.card_value(card) for card in hand])
    position = rules.card_value(upcard) - 1, index
    bust = min(float(solver.chance[position] @ solver.busts[index]), 1.0)
    return Odds(float(solver.stand[position]), float(solver.perfect_hit[position]), bust)


def expected_value(strategy: Strategy | None = None) -> float:
    """Return what `strategy(total, soft, upcard)` wins on average for a $1 bet.

    With no strategy, return what perfect play wins.
    """
    return value_of(None if strategy is None else chart_of(strategy))


def value_of(chart: Chart | None) -> float:
    """Return what a chart, or with None, perfect play, wins on average for a $1 bet."""
    return float(solved(STANDARD).value_by_upcard(chart).sum())


def gain_from_switching(chart: Chart, total: int, soft: bool) -> Floats:
    """Return, for each upcard, what the other move on this one total adds to a chart's value."""
    switched = chart.copy()
    switched[:, int(soft), total] ^= True
    return solved(STANDARD).value_by_upcard(switched) - solved(STANDARD).value_by_upcard(chart)


@cache
def best_chart() -> Chart:
    """Return the best chart: start as the dealer plays, and switch moves until none gains."""
    chart = chart_of(lambda total, soft, upcard: total < rules.DEALER_STANDS_ON)
    while True:
        before = chart.copy()
        for total, soft in reversed(TOTALS):
            chart[:, int(soft), total] ^= gain_from_switching(chart, total, soft) > 1e-15
        if np.array_equal(chart, before):
            return chart
